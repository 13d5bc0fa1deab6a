/* The persistent tile scheduler: from a work item's number to its tile, batch and split-K range. */
#include "kernel.h"

/* A croc_divisor, and room to divide by it. */
typedef struct {
    ptx_value value, magic, shift, scratch;
} divisor;

static void emit_divisor(ptx_code *c, ptx_value guard, const divisor *by, size_t argument) {
    OP_IF(c, guard, "ld.param.u32", by->value, parameter(argument + offsetof(croc_divisor, value)));
    OP_IF(c, guard, "ld.param.u32", by->magic, parameter(argument + offsetof(croc_divisor, magic)));
    OP_IF(c, guard, "ld.param.u32", by->shift, parameter(argument + offsetof(croc_divisor, shift)));
}

static void emit_division(ptx_code *c, ptx_value quotient, ptx_value remainder, ptx_value dividend, const divisor *by) {
    OP(c, "shl.b32", by->scratch, dividend, imm(1));
    OP(c, "mul.hi.u32", by->scratch, by->scratch, by->magic);
    OP(c, "shr.u32", quotient, by->scratch, by->shift);
    OP(c, "mul.lo.u32", by->scratch, quotient, by->value);
    OP(c, "sub.u32", remainder, dividend, by->scratch);
}

/* Moves a tile from its place in a folded triangle to its own. */
static void emit_unfolding(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value row = w->item.origin[ROWS];
    const ptx_value column = w->item.origin[COLUMNS];
    begin_block(c, NULL);
    const ptx_value order = declare(c, PTX_B32, "order");
    const ptx_value even = declare(c, PTX_B32, "even");
    const ptx_value down = declare(c, PTX_B32, "down");
    const ptx_value across = declare(c, PTX_B32, "across");
    const ptx_value folded = ptx_read_flag(w, "folded", CROC_GEMM_FOLDED);
    const ptx_value upper = ptx_read_flag(w, "upper", CROC_GEMM_UPPER);
    const ptx_value turned = declare(c, PTX_PRED, "turned");
    const ptx_value unfolded = declare_label(c, "UNFOLDED");
    OP_IF(c, unless(folded), "bra.uni", unfolded);
    OP(c, "add.u32", order, w->extents[ROWS], imm(w->plan->spec.tile_m - 1));
    OP(c, "div.u32", order, order, imm(w->plan->spec.tile_m));
    OP(c, "not.b32", even, order);
    OP(c, "and.b32", even, even, imm(1));
    OP(c, "sub.s32", down, row, even);
    OP(c, "mov.u32", across, column);
    OP(c, "setp.lt.s32", turned, down, across);
    OP_IF(c, turned, "sub.u32", down, order, row);
    OP_IF(c, turned, "sub.u32", down, down, imm(1));
    OP_IF(c, turned, "sub.u32", across, order, column);
    OP_IF(c, turned, "sub.u32", across, across, even);
    OP(c, "selp.b32", row, across, down, upper);
    OP(c, "selp.b32", column, down, across, upper);
    place(c, unfolded);
    end_block(c);
}

/* Leaves the origin in units of tiles. Items run across a rasterization group before they run down it. */
static void emit_rasterization(const ptx_writer *w, ptx_value item) {
    ptx_code *c = w->code;
    divisor by = {.value = declare(c, PTX_B32, "divisor")};
    by.magic = declare(c, PTX_B32, "magic");
    by.shift = declare(c, PTX_B32, "shift");
    by.scratch = declare(c, PTX_B32, "scratch");
    const ptx_value rest = declare(c, PTX_B32, "rest");
    const ptx_value tile = declare(c, PTX_B32, "tile");
    const ptx_value group = declare(c, PTX_B32, "group");
    const ptx_value in_group = declare(c, PTX_B32, "in_group");
    const ptx_value group_column = declare(c, PTX_B32, "group_column");
    const ptx_value is_last = declare(c, PTX_PRED, "in_last_group");
    emit_divisor(c, NOTHING, &by, ARGUMENT(tiles));
    emit_division(c, rest, tile, item, &by);
    emit_divisor(c, NOTHING, &by, ARGUMENT(splits));
    emit_division(c, w->item.batch, w->item.split, rest, &by);
    emit_divisor(c, NOTHING, &by, ARGUMENT(band_tiles));
    emit_division(c, group, in_group, tile, &by);
    emit_divisor(c, NOTHING, &by, ARGUMENT(band_height));
    OP(c, "mul.lo.u32", group_column, group, by.value);
    OP(c, "ld.param.u32", by.scratch, parameter(ARGUMENT(full_bands)));
    OP(c, "setp.eq.u32", is_last, group, by.scratch);
    emit_divisor(c, is_last, &by, ARGUMENT(last_band_height));
    const ptx_value column = w->item.origin[ptx_stated_side(w->plan, COLUMNS)];
    emit_division(c, w->item.origin[ptx_stated_side(w->plan, ROWS)], column, in_group, &by);
    OP(c, "add.u32", column, column, group_column);
}

static void emit_item_position(const ptx_writer *w, ptx_value item) {
    ptx_code *c = w->code;
    const kernel_spec *spec = &w->plan->spec;
    const ptx_value steps = w->item.steps;
    begin_block(c, "the item's tile, batch and range of k");
    emit_rasterization(w, item);
    const ptx_value k_per_split = declare(c, PTX_B32, "k_per_split");
    if (spec->tile_m == spec->tile_n) {
        emit_unfolding(w);
    }
    OP(c, "mul.lo.u32", w->item.origin[ROWS], w->item.origin[ROWS], imm(spec->tile_m));
    OP(c, "mul.lo.u32", w->item.origin[COLUMNS], w->item.origin[COLUMNS], imm(spec->tile_n));
    OP(c, "ld.param.u32", k_per_split, parameter(ARGUMENT(k_per_split)));
    OP(c, "mul.lo.u32", w->item.k_offset, w->item.split, k_per_split);
    OP(c, "sub.s32", steps, w->k, w->item.k_offset);
    OP(c, "max.s32", steps, steps, imm(0));
    OP(c, "min.u32", steps, steps, k_per_split);
    OP(c, "add.u32", steps, steps, imm(spec->tile_k - 1));
    OP(c, "div.u32", steps, steps, imm(spec->tile_k));
    end_block(c);
}

static void emit_triangle_skip(const ptx_writer *w) {
    ptx_code *c = w->code;
    begin_block(c, "skip a tile outside the triangle");
    const ptx_value above = ptx_read_flag(w, "above", CROC_GEMM_LOWER);
    const ptx_value below = ptx_read_flag(w, "below", CROC_GEMM_UPPER);
    const ptx_value distance = declare(c, PTX_B32, "distance");
    OP(c, "sub.s32", distance, w->item.origin[ROWS], w->item.origin[COLUMNS]);
    OP(c, "setp.le.and.s32", above, distance, imm(-(int64_t)w->plan->spec.tile_m), above);
    OP(c, "setp.ge.and.s32", below, distance, imm(w->plan->spec.tile_n), below);
    OP(c, "or.pred", above, above, below);
    OP_IF(c, above, "bra.uni", w->item.next);
    end_block(c);
}

void ptx_skip_if_empty(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value is_empty = declare(c, PTX_PRED, "no_product");
    OP(c, "setp.eq.u32", is_empty, w->item.steps, imm(0));
    OP_IF(c, is_empty, "bra.uni", w->item.next);
}

ptx_item_loop begin_items(ptx_writer *w) {
    ptx_code *c = w->code;
    bool is_clustered = w->plan->cluster > 1;
    begin_block(c, NULL);
    ptx_item_loop loop = {.start = declare_label(c, "ITEM")};
    loop.item = declare(c, PTX_B32, "item");
    loop.end = declare(c, PTX_B32, "item_end");
    loop.stride = declare(c, PTX_B32, "item_stride");
    w->item.origin[ROWS] = declare(c, PTX_B32, "tile_row");
    w->item.origin[COLUMNS] = declare(c, PTX_B32, "tile_column");
    w->item.group = declare(c, PTX_B32, "group");
    w->item.batch = declare(c, PTX_B32, "batch");
    w->item.split = declare(c, PTX_B32, "split");
    w->item.k_offset = declare(c, PTX_B32, "k_at");
    w->item.steps = declare(c, PTX_B32, "steps");
    w->item.next = declare_label(c, "NEXT_ITEM");
    OP(c, "ld.param.u32", loop.item, parameter(ARGUMENT(first_item)));
    OP(c, "ld.param.u32", loop.end, parameter(ARGUMENT(item_count)));
    OP(c, "add.u32", loop.end, loop.end, loop.item);
    OP(c, "mov.u32", loop.stride, literal(is_clustered ? "%clusterid.x" : "%ctaid.x"));
    OP(c, "add.u32", loop.item, loop.item, loop.stride);
    OP(c, "mov.u32", loop.stride, literal(is_clustered ? "%nclusterid.x" : "%nctaid.x"));
    if (w->plan->takes_groups) {
        loop.window = declare(c, PTX_B32, "window");
        loop.first_item = declare(c, PTX_B32, "first_item");
        loop.done = declare_label(c, "ITEMS_DONE");
        OP(c, "mov.u32", loop.window, imm(-WARP_THREADS));
        OP(c, "mov.u32", loop.first_item, imm(0));
        place(c, loop.start);
        ptx_group_item(w, &loop);
    } else {
        place(c, loop.start);
        emit_item_position(w, loop.item);
        emit_triangle_skip(w);
    }
    if (is_clustered) {
        OP(c, "mad.lo.u32", w->item.origin[ROWS], w->rank, imm(w->plan->block_m), w->item.origin[ROWS]);
    }
    return loop;
}

void end_items(const ptx_writer *w, const ptx_item_loop *loop) {
    ptx_code *c = w->code;
    place(c, w->item.next);
    const ptx_value has_more = declare(c, PTX_PRED, "more_items");
    OP(c, "add.u32", loop->item, loop->item, loop->stride);
    OP(c, "setp.lt.u32", has_more, loop->item, loop->end);
    OP_IF(c, w->plan->takes_groups ? NOTHING : has_more, "bra.uni", loop->start);
    if (w->plan->takes_groups) {
        place(c, loop->done);
    }
    end_block(c);
}
