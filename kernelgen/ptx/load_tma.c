/* Fills the ring through the tensor memory accelerator, from one thread. The tensor maps supply the zeros past the
 * edges. */
#include "kernel.h"

static void put_boxes(ptx_writer *w, const ptx_operand *operand) {
    const ptx_plan *plan = w->plan;
    uint32_t box_lines = operand->lines / operand->sharers;
    uint32_t map_elements = plan->element_bytes > 8 ? 2 : 1; /* a map has no 16-byte type */
    bool shared = operand->sharers > 1;
    put(w,
        "{ // %s\n"
        ".reg .b32 along, across, to;\n"
        ".reg .b16 everyone;\n"
        "mul.lo.u32 along, %s, %u;\n"
        "mov.u32 across, %s;\n"
        "add.u32 to, stage_base, %u;",
        operand->name, operand->k_major ? "k_at" : operand->origin, map_elements,
        operand->k_major ? operand->origin : "k_at", operand->stage_offset);
    if (shared) {
        put(w,
            "mad.lo.u32 across, rank, %u, across;\n"
            "mad.lo.u32 to, rank, %u, to;\n"
            "mov.b16 everyone, %u;",
            box_lines, box_lines * LINE_BYTES, (1U << operand->sharers) - 1);
    }
    for (uint32_t chunk = 0; chunk < operand->chunks; chunk++) {
        put(w,
            "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes%s "
            "[to + %u], [map_%s, {along, across, batch_%s}], [full]%s;\n"
            "add.u32 along, along, %u;",
            shared ? ".multicast::cluster" : "", chunk * operand->lines * LINE_BYTES, operand->name, operand->name,
            shared ? ", everyone" : "", LINE_BYTES / plan->element_bytes * map_elements);
    }
    put(w, "}");
}

static void put_stage(ptx_writer *w) {
    put(w, "mbarrier.arrive.expect_tx.shared::cta.b64 _, [full], %u;", w->plan->stage_bytes);
    put_boxes(w, &w->plan->a);
    put_boxes(w, &w->plan->b);
}

static void put_item(ptx_writer *w) {
    put_tensor_map(w, "map_a", "batch_a", w->plan->a.argument, w->plan->a.map_argument);
    put_tensor_map(w, "map_b", "batch_b", w->plan->b.argument, w->plan->b.map_argument);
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
