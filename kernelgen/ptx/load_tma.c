/* Fills the ring through the tensor memory accelerator, from one thread. The tensor maps supply the zeros past the end
 * of k. They would do so past m and n too, but far more slowly than they load, so boxes that lie wholly there are
 * skipped: what the stage holds in their place reaches only results that are not stored.
 *
 * The host cannot see whether the matrices of a pointer array are aligned. So for arrays the whole warpgroup stays, and
 * copies by elements any that is not. */
#include "kernel.h"

/* How many rows or columns one box covers. */
static uint32_t box_positions(const ptx_plan *plan, const ptx_operand *operand) {
    return operand->k_major ? operand->box_lines : LINE_BYTES / plan->element_bytes;
}

static uint32_t position_count(const ptx_plan *plan, const ptx_operand *operand) {
    return operand->k_major ? operand->lines : operand->chunks * box_positions(plan, operand);
}

/* Sets left_<operand> to the rows or columns that the matrix has from the tile on, and adds the bytes of the boxes that
 * reach into them to `expected`. */
static void put_reach(ptx_writer *w, const ptx_operand *operand) {
    const ptx_plan *plan = w->plan;
    const char *name = operand->name;
    uint32_t positions = box_positions(plan, operand);
    put(w,
        ".reg .b32 left_%s;\n"
        "sub.s32 left_%s, %s, %s;\n"
        "selp.b32 left_%s, left_%s, 0, mapped_%s;\n"
        "max.s32 boxes, left_%s, 0;\n"
        "min.u32 boxes, boxes, %u;\n"
        "add.u32 boxes, boxes, %u;\n"
        "div.u32 boxes, boxes, %u;\n"
        "min.u32 box_positions, %s, %u;\n"
        "mul.lo.u32 boxes, boxes, box_positions;\n"
        "mad.lo.u32 expected, boxes, %u, expected;",
        name, name, operand->limit, operand->origin, name, name, name, name, position_count(plan, operand),
        positions - 1, positions, operand->k_major ? operand->limit : "0xffffffff", positions,
        plan->spec->tile_k * plan->element_bytes);
}

static void put_boxes(ptx_writer *w, const ptx_operand *operand) {
    const ptx_plan *plan = w->plan;
    uint32_t map_elements = plan->element_bytes > 8 ? 2 : 1; /* a map has no 16-byte type */
    uint32_t boxes_a_chunk = operand->lines / operand->box_lines;
    bool shared = operand->sharers > 1;
    put(w,
        "{ // %s\n"
        ".reg .b32 along, across, line, to;\n"
        ".reg .b16 everyone;\n"
        ".reg .pred inside;\n"
        "mov.b16 everyone, %u;",
        operand->name, (1U << operand->sharers) - 1);
    for (uint32_t box = 0; box < boxes_a_chunk * operand->chunks; box += operand->sharers) {
        uint32_t chunk = box / boxes_a_chunk;
        uint32_t element = chunk * LINE_BYTES / plan->element_bytes;
        put(w, "mad.lo.u32 line, rank, %u, %u;", shared ? operand->box_lines : 0,
            box % boxes_a_chunk * operand->box_lines);
        if (operand->k_major) {
            put(w, "setp.gt.s32 inside, left_%s, line;", operand->name);
        } else {
            put(w, "setp.gt.s32 inside, left_%s, %u;", operand->name, element);
        }
        put(w,
            "add.u32 along, %s, %u;\n"
            "mul.lo.u32 along, along, %u;\n"
            "add.u32 across, %s, line;\n"
            "mad.lo.u32 to, line, %d, stage_base;\n"
            "@inside cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes%s "
            "[to + %u], [map_%s, {along, across, low_%s, high_%s}], [full]%s;",
            operand->k_major ? "k_at" : operand->origin, element, map_elements,
            operand->k_major ? operand->origin : "k_at", LINE_BYTES, shared ? ".multicast::cluster" : "",
            operand->stage_offset + chunk * operand->lines * LINE_BYTES, operand->name, operand->name, operand->name,
            shared ? ", everyone" : "");
    }
    put(w, "}");
}

static void put_stage(ptx_writer *w) {
    put(w, "mbarrier.arrive.expect_tx.shared::cta.b64 _, [full], expected;");
    put_boxes(w, &w->plan->a);
    put_boxes(w, &w->plan->b);
}

static void put_maps(ptx_writer *w, bool has_arrays) {
    put(w, ".reg .b32 expected, boxes, box_positions;\n"
           "mov.u32 expected, 0;");
    for (size_t side = 0; side < 2; side++) {
        const ptx_operand *operand = side == 0 ? &w->plan->a : &w->plan->b;
        const char *name = operand->name;
        put(w,
            ".reg .b64 map_%s;\n"
            ".reg .b32 low_%s, high_%s;\n"
            ".reg .pred mapped_%s;\n"
            "add.s64 map_%s, arguments, %zu;\n"
            "mov.pred mapped_%s, 1;",
            name, name, name, name, name, operand->map_argument, name);
        put_batch_coordinates(w, name, operand->argument);
        if (has_arrays) {
            put_array_coordinates(w, name, operand->argument, operand->array_flag, side == 0 ? "mapped_a" : "mapped_b");
        }
        put_reach(w, operand);
    }
}

static void put_item(ptx_writer *w) {
    put_maps(w, false);
    put_fill_loop(w, put_stage);
    put_addend_fill(w);
}

/* All but one thread of the warpgroup leave by `exit`. */
static void put_election(ptx_writer *w, const char *exit) {
    put(w,
        "{\n"
        ".reg .pred idle, elected;\n"
        "setp.ne.u32 idle, warp, %u;\n"
        "@idle %s;\n"
        "elect.sync _|elected, 0xffffffff;\n"
        "@!elected %s;\n"
        "}",
        w->plan->math_warps, exit, exit);
}

static void put_unless_mapped(ptx_writer *w, const ptx_operand *operand) {
    put(w,
        "{\n"
        "@mapped_%s bra.uni COPIED;",
        operand->name);
    put_slow_copy(w, operand);
    put(w, "fence.proxy.async.shared::cta;\n"
           "COPIED:\n"
           "}");
}

static void put_array_stage(ptx_writer *w) {
    put_unless_mapped(w, &w->plan->a);
    put_unless_mapped(w, &w->plan->b);
    put(w, "bar.sync 0, %d;", WARPGROUP_THREADS);
    put_election(w, "bra ISSUED");
    put_stage(w);
    put(w, "ISSUED:\n"
           "bar.warp.sync 0xffffffff;");
}

static void put_array_item(ptx_writer *w) {
    put_skip_if_empty(w);
    put_maps(w, true);
    put_fill_loop(w, put_array_stage);
}

void put_map_prefetch(ptx_writer *w) {
    put(w, "{");
    put_election(w, "bra PREFETCHED");
    put(w,
        "prefetch.tensormap [arguments + %zu];\n"
        "prefetch.tensormap [arguments + %zu];",
        w->plan->a.map_argument, w->plan->b.map_argument);
    if (w->plan->store_lines) {
        put(w, "prefetch.tensormap [arguments + %zu];", offsetof(croc_gemm_mapped_args, d));
    }
    put(w, "PREFETCHED:\n"
           "bar.warp.sync 0xffffffff;\n"
           "}");
}

static void put_items(ptx_writer *w, ptx_part *item) {
    put_item_loop(w, item);
    if (w->plan->cluster > 1) {
        put(w, "// The other workgroups still write to this one's barriers, which must outlive that.");
        put_ring_teardown(w);
    }
}

void put_tma_loader(ptx_writer *w) {
    put(w, ".reg .pred a_is_array, has_arrays;");
    put_flag(w, "a_is_array", CROC_GEMM_A_IS_ARRAY);
    put_flag(w, "has_arrays", CROC_GEMM_B_IS_ARRAY);
    put(w, "or.pred has_arrays, has_arrays, a_is_array;\n"
           "@has_arrays bra.uni ARRAYS;");
    put_election(w, "ret");
    put_items(w, put_item);
    put(w, "ret;\n"
           "ARRAYS:");
    put_items(w, put_array_item);
}
