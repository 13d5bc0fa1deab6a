/* Brings the block scales of a step into the pipeline: one f32 for each row of the workgroup's tile, and then one for
 * each column. Spare warps of the producer warpgroup gather them, so they may lie in any order and alignment. */
#include "kernel.h"

#define BLOCKS(side, member)                                                                                           \
    (offsetof(croc_gemm_scaled_args, blocks) + ptx_stated_side(w->plan, side) * sizeof(croc_block_scales) +            \
     offsetof(croc_block_scales, member))

static uint32_t scale_count(const ptx_plan *plan, size_t side) {
    return (side == ROWS ? plan->block_m : plan->spec.tile_n) / ptx_scale_spacing(plan, side);
}

/* The addresses of the thread's scales in the item's first step. A line outside the matrix gets the last one's. */
static ptx_value emit_addresses(const ptx_writer *w, size_t side, ptx_value thread) {
    ptx_code *c = w->code;
    const ptx_value addresses =
        declare_array(c, PTX_B64, "from", (scale_count(w->plan, side) + SCALE_THREADS - 1) / SCALE_THREADS);
    begin_block(c, NULL);
    const ptx_value start = ptx_argument(w, PTX_B64, "start", BLOCKS(side, at.base));
    const ptx_value offset = ptx_argument(w, PTX_B64, "offset", BLOCKS(side, at.offset));
    const ptx_value batch_stride = ptx_argument(w, PTX_B64, "batch_stride", BLOCKS(side, at.batch_stride));
    const ptx_value depth_stride = ptx_argument(w, PTX_B64, "depth_stride", BLOCKS(side, at.column_stride));
    const ptx_value line_stride = ptx_argument(w, PTX_B64, "line_stride", BLOCKS(side, at.row_stride));
    const ptx_value shift = ptx_argument(w, PTX_B32, "shift", BLOCKS(side, line_shift));
    const ptx_value first_line = ptx_argument(w, PTX_B32, "first_line", BLOCKS(side, first_line));
    const ptx_value count = declare(c, PTX_B64, "count");
    const ptx_value own_line = declare(c, PTX_B32, "line");
    const ptx_value last = declare(c, PTX_B32, "last");
    OP(c, "add.s64", start, start, offset);
    OP(c, "cvt.u64.u32", count, w->item.batch);
    OP(c, "mad.lo.s64", start, count, batch_stride, start);
    OP(c, "cvt.u64.u32", count, w->item.k_offset);
    OP(c, "shr.u64", count, count, imm(CROC_SCALED_DEPTH_SHIFT));
    OP(c, "mad.lo.s64", start, count, depth_stride, start);
    OP(c, "sub.u32", last, w->extents[side], imm(1));
    for (uint32_t i = 0; i < addresses.count; i++) {
        OP(c, "add.u32", own_line, thread, imm((int64_t)i * SCALE_THREADS));
        OP(c, "mad.lo.u32", own_line, own_line, imm(ptx_scale_spacing(w->plan, side)), w->item.origin[side]);
        OP(c, "min.u32", own_line, own_line, last);
        OP(c, "add.u32", own_line, own_line, first_line);
        OP(c, "shr.u32", own_line, own_line, shift);
        OP(c, "cvt.u64.u32", count, own_line);
        OP(c, "mad.lo.s64", nth(addresses, i), count, line_stride, start);
    }
    end_block(c);
    return addresses;
}

static void emit_gather(const ptx_writer *w, size_t side, ptx_value thread, ptx_value addresses) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    begin_block(c, NULL);
    const ptx_value depth_stride = ptx_argument(w, PTX_B64, "depth_stride", BLOCKS(side, at.column_stride));
    const ptx_value to = declare(c, PTX_B32, "to");
    const ptx_value in_tile = declare(c, PTX_PRED, "in_tile");
    OP(c, "mad.lo.u32", to, w->pipeline.stage, imm(plan->scale_bytes), w->shared);
    OP(c, "mad.lo.u32", to, thread, imm(WORD_BYTES), to);
    for (uint32_t i = 0; i < addresses.count; i++) {
        uint32_t left = scale_count(plan, side) - i * SCALE_THREADS;
        OP(c, "setp.lt.u32", in_tile, thread, imm(left));
        OP_IF(c, left < SCALE_THREADS ? in_tile : NOTHING, "cp.async.ca.shared.global",
              at(to, ptx_scale_offset(plan, side, i * SCALE_THREADS * ptx_scale_spacing(plan, side))),
              at(nth(addresses, i), 0), imm(WORD_BYTES));
        OP(c, "add.s64", nth(addresses, i), nth(addresses, i), depth_stride);
    }
    end_block(c);
}

void ptx_scale_producer(ptx_writer *w) {
    ptx_code *c = w->code;
    begin_block(c, "the warps that load block scales");
    const ptx_value thread = declare(c, PTX_B32, "thread");
    const ptx_value is_other = declare(c, PTX_PRED, "is_other");
    const ptx_value others = declare_label(c, "OTHERS");
    OP(c, "sub.u32", thread, w->tid, imm(w->plan->threads - SCALE_THREADS));
    OP(c, "setp.lt.u32", is_other, w->warp, imm((w->plan->threads - SCALE_THREADS) / WARP_THREADS));
    OP_IF(c, is_other, "bra.uni", others);
    const ptx_item_loop items = begin_items(w);
    const ptx_value of_rows = emit_addresses(w, ROWS, thread);
    const ptx_value of_columns = emit_addresses(w, COLUMNS, thread);
    const ptx_step_loop steps = begin_steps(w, PRODUCER);
    emit_gather(w, ROWS, thread, of_rows);
    emit_gather(w, COLUMNS, thread, of_columns);
    OP(c, "cp.async.mbarrier.arrive.noinc.shared::cta.b64", at(w->pipeline.full, 0));
    end_steps(w, &steps);
    end_items(w, &items);
    OP(c, "cp.async.wait_all", NOTHING);
    OP(c, "ret", NOTHING);
    place(c, others);
    end_block(c);
}
