/* Fills the ring through the tensor memory accelerator, from one thread. The tensor maps supply the zeros past the end
 * of k. They would do so past m and n too, but far more slowly than they load, so boxes that lie wholly there are
 * skipped: what the stage holds in their place reaches only results that are not stored. */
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
        "max.s32 boxes, left_%s, 0;\n"
        "min.u32 boxes, boxes, %u;\n"
        "add.u32 boxes, boxes, %u;\n"
        "div.u32 boxes, boxes, %u;\n"
        "mad.lo.u32 expected, boxes, %u, expected;",
        name, name, operand->limit, operand->origin, name, position_count(plan, operand), positions - 1, positions,
        positions * plan->spec->tile_k * plan->element_bytes);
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
            "@inside cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes%s "
            "[to + %u], [map_%s, {along, across, batch_%s}], [full]%s;",
            operand->k_major ? "k_at" : operand->origin, element, map_elements,
            operand->k_major ? operand->origin : "k_at", LINE_BYTES, shared ? ".multicast::cluster" : "",
            operand->stage_offset + chunk * operand->lines * LINE_BYTES, operand->name, operand->name,
            shared ? ", everyone" : "");
    }
    put(w, "}");
}

static void put_stage(ptx_writer *w) {
    put(w, "mbarrier.arrive.expect_tx.shared::cta.b64 _, [full], expected;");
    put_boxes(w, &w->plan->a);
    put_boxes(w, &w->plan->b);
}

static void put_item(ptx_writer *w) {
    put_tensor_map(w, "map_a", "batch_a", w->plan->a.argument, w->plan->a.map_argument);
    put_tensor_map(w, "map_b", "batch_b", w->plan->b.argument, w->plan->b.map_argument);
    put(w, ".reg .b32 expected, boxes;\n"
           "mov.u32 expected, 0;");
    put_reach(w, &w->plan->a);
    put_reach(w, &w->plan->b);
    put_fill_loop(w, put_stage);
}

void put_map_prefetch(ptx_writer *w) {
    put(w,
        "{\n"
        ".reg .pred elsewhere, elected;\n"
        "setp.ne.u32 elsewhere, warp, %u;\n"
        "@elsewhere bra.uni PREFETCHED;\n"
        "elect.sync _|elected, 0xffffffff;\n"
        "@elected prefetch.tensormap [arguments + %zu];\n"
        "@elected prefetch.tensormap [arguments + %zu];",
        w->plan->math_warps, w->plan->a.map_argument, w->plan->b.map_argument);
    if (w->plan->store_lines) {
        put(w, "@elected prefetch.tensormap [arguments + %zu];", offsetof(croc_gemm_mapped_args, d));
    }
    put(w, "PREFETCHED:\n"
           "}");
}

void put_tma_loader(ptx_writer *w) {
    put(w,
        "{\n"
        ".reg .pred idle, elected;\n"
        "setp.ne.u32 idle, warp, %u;\n"
        "@idle ret;\n"
        "elect.sync _|elected, 0xffffffff;\n"
        "@!elected ret;\n"
        "}",
        w->plan->math_warps);
    put_item_loop(w, put_item);
    if (w->plan->cluster > 1) {
        put(w, "// The other workgroups still write to this one's barriers, which must outlive that.");
        put_ring_teardown(w);
    }
}
