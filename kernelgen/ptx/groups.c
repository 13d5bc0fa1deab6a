/* The tile scheduler of a grouped GEMM, and the arguments that a group's record changes. group_args.h has the contract.
 *
 * The items of all groups are numbered in turn. Each warp keeps a window of 32 groups, one in each lane, with the
 * number of its first item, and moves that on as its own items pass it. So no kernel has to count the tiles beforehand.
 */
#include "kernel.h"

#define TABLE(member) offsetof(croc_gemm_grouped_args, groups.member)

enum { OPERAND_C = 2, OPERANDS = 4, CODE_BITS = 4, CODES = 16 };

static ptx_value emit_field_address(const ptx_writer *w, ptx_value group, uint32_t field) {
    ptx_code *c = w->code;
    const ptx_value address = declare(c, PTX_B64, "field");
    const ptx_value word = declare(c, PTX_B32, "word");
    OP(c, "ld.param.u64", address, parameter(TABLE(records)));
    OP(c, "ld.param.u32", word, parameter(TABLE(offsets) + field * sizeof(uint32_t)));
    OP(c, "mad.wide.u32", address, word, imm(1), address);
    OP(c, "ld.param.u32", word, parameter(TABLE(record_bytes)));
    OP(c, "mad.wide.u32", address, group, word, address);
    return address;
}

static void emit_field(const ptx_writer *w, ptx_value guard, ptx_value into, ptx_value group, uint32_t field) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value address = emit_field_address(w, group, field);
    if (field >= CROC_GROUP_MATRIX) {
        const ptx_value halves = declare_array(c, PTX_B32, "half", 2);
        OP(c, "ld.global.b32", nth(halves, 0), at(address, 0));
        OP(c, "ld.global.b32", nth(halves, 1), at(address, WORD_BYTES));
        OP(c, "mov.b64", into, halves);
    } else {
        OP_IF(c, guard, "ld.global.b32", into, at(address, 0));
    }
    end_block(c);
}

/* C and D have the element size that the model's row stride shows. */
static void emit_stride(const ptx_writer *w, ptx_value into, uint32_t operand, uint32_t first_field) {
    ptx_code *c = w->code;
    const ptx_value elements = declare(c, PTX_B32, "elements");
    const ptx_value bytes = declare(c, PTX_B32, "bytes");
    emit_field(w, NOTHING, elements, w->item.group, first_field + operand);
    OP(c, operand < OPERAND_C ? "mov.u32" : "ld.param.u32", bytes,
       operand < OPERAND_C ? imm(w->plan->element_bytes) : parameter(ARGUMENT(d.row_stride)));
    OP(c, "mad.wide.u32", into, elements, bytes, imm(0));
}

static void emit_translation(const ptx_writer *w, ptx_value into, uint32_t field, size_t table) {
    ptx_code *c = w->code;
    const ptx_value meanings = declare(c, PTX_B64, "meanings");
    emit_field(w, NOTHING, into, w->item.group, field);
    OP(c, "ld.param.u64", meanings, parameter(table));
    OP(c, "rem.u32", into, into, imm(CODES));
    OP(c, "mul.lo.u32", into, into, imm(CODE_BITS));
    OP(c, "bfe.u64", meanings, meanings, into, imm(CODE_BITS));
    OP(c, "cvt.u32.u64", into, meanings);
}

/* The arguments that are a field as it stands. Those with a flag come first. */
static const struct {
    size_t argument;
    uint32_t field, flag;
} plain_fields[] = {{FUSION(scalars[0]), CROC_GROUP_FIRST_SCALAR, CROC_GEMM_FIRST_SCALAR},
                    {FUSION(scalars[1]), CROC_GROUP_SECOND_SCALAR, CROC_GEMM_SECOND_SCALAR},
                    {FUSION(row_scale.address), CROC_GROUP_ROW_SCALE, CROC_GEMM_ROW_SCALE},
                    {FUSION(column_scale.address), CROC_GROUP_COLUMN_SCALE, CROC_GEMM_COLUMN_SCALE},
                    {FUSION(bias.address), CROC_GROUP_BIAS, CROC_GEMM_BIAS},
                    {FUSION(limits[0]), .field = CROC_GROUP_LOWER_LIMIT},
                    {FUSION(limits[1]), .field = CROC_GROUP_UPPER_LIMIT},
                    {ARGUMENT(alpha), .field = CROC_GROUP_ALPHA},
                    {ARGUMENT(beta), .field = CROC_GROUP_BETA},
                    {ARGUMENT(a.base), .field = CROC_GROUP_MATRIX},
                    {ARGUMENT(b.base), .field = CROC_GROUP_MATRIX + 1},
                    {ARGUMENT(c.base), .field = CROC_GROUP_MATRIX + 2},
                    {ARGUMENT(d.base), .field = CROC_GROUP_MATRIX + 3}};

bool ptx_group_argument(const ptx_writer *w, ptx_value into, size_t argument) {
    for (size_t i = 0; i < sizeof plain_fields / sizeof *plain_fields; i++) {
        if (argument == plain_fields[i].argument) {
            emit_field(w, NOTHING, into, w->item.group, plain_fields[i].field);
            return true;
        }
    }
    const size_t line_strides[OPERANDS] = {w->plan->a.stride_argument, w->plan->b.stride_argument,
                                           ARGUMENT(c.column_stride), ARGUMENT(d.column_stride)};
    uint32_t operand = (uint32_t)(argument / sizeof(croc_operand));
    if (operand < OPERANDS && argument == line_strides[operand]) {
        emit_stride(w, into, operand, CROC_GROUP_LINE_STRIDE);
    } else if (operand < OPERANDS && argument % sizeof(croc_operand) == offsetof(croc_operand, batch_stride)) {
        emit_stride(w, into, operand, CROC_GROUP_BATCH_STRIDE);
    } else if (argument == FUSION(bias.type)) {
        emit_translation(w, into, CROC_GROUP_BIAS_CODE, TABLE(bias_types));
    } else if (argument == FUSION(activation)) {
        emit_translation(w, into, CROC_GROUP_ACTIVATION_CODE, TABLE(activations));
    } else {
        return false;
    }
    return true;
}

void ptx_group_flags(const ptx_writer *w) {
    ptx_code *c = w->code;
    begin_block(c, "the parts of the fusion that this group has");
    const ptx_value is_absent = declare(c, PTX_PRED, "is_absent");
    OP(c, "ld.param.u32", w->flags, parameter(ARGUMENT(flags)));
    OP(c, "or.b32", w->flags, w->flags, imm(1U << CROC_GEMM_ACTIVATION));
    for (size_t i = 0; plain_fields[i].flag; i++) {
        const ptx_value address = ptx_argument(w, PTX_B64, "address", plain_fields[i].argument);
        OP(c, "setp.eq.u64", is_absent, address, imm(0));
        OP_IF(c, is_absent, "and.b32", w->flags, w->flags, imm(~(1U << plain_fields[i].flag)));
    }
    const ptx_value activation = ptx_argument(w, PTX_B32, "activation", FUSION(activation));
    OP(c, "setp.eq.u32", is_absent, activation, imm(CROC_IDENTITY));
    OP_IF(c, is_absent, "and.b32", w->flags, w->flags, imm(~(1U << CROC_GEMM_ACTIVATION)));
    ptx_make_uniform(w, w->flags);
    end_block(c);
}

void ptx_group_coordinates(const ptx_writer *w, ptx_coordinates into, const ptx_mapped_matrix *matrix,
                           ptx_value mapped) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    const ptx_value address = ptx_matrix_address(w, matrix->argument, matrix->array_flag);
    const ptx_value stride = ptx_argument(w, PTX_B64, "stride", matrix->stride_argument);
    const ptx_value model_stride = declare(c, PTX_B64, "model_stride");
    const ptx_value model_length = declare(c, PTX_B32, "model_length");
    const ptx_value lines_before = declare(c, PTX_B64, "lines_before");
    OP(c, "ld.param.u64", model_stride, parameter(matrix->stride_argument));
    OP(c, "ld.param.u32", model_length, parameter(matrix->length_argument));
    OP(c, "setp.eq.and.u64", mapped, stride, model_stride, mapped);
    OP(c, "setp.eq.and.u32", mapped, matrix->length, model_length, mapped);
    OP(c, "setp.le.and.u32", mapped, matrix->lines, imm(CROC_GROUP_LINES), mapped);
    OP(c, "sub.u32", into.first_line, imm(CROC_GROUP_LINES), matrix->lines);
    OP(c, "cvt.u64.u32", lines_before, into.first_line);
    OP(c, "mul.lo.s64", lines_before, lines_before, stride);
    OP(c, "sub.s64", address, address, lines_before);
    ptx_address_coordinates(w, into, address, TABLE(records), mapped);
    OP(c, "vote.sync.all.pred", mapped, mapped, imm(ALL_LANES));
    end_block(c);
}

/* Right for any extent of 32 bits, and 0 for 0. `tiles` must be another register. */
static void emit_tile_count(ptx_code *c, ptx_value tiles, ptx_value extent, uint32_t tile) {
    OP(c, "sub.u32", tiles, extent, imm(1));
    OP(c, "div.u32", tiles, tiles, imm(tile));
    OP(c, "add.u32", tiles, tiles, imm(1));
    OP(c, "min.u32", tiles, tiles, extent);
}

void ptx_clip_extent(ptx_code *c, ptx_value clipped, ptx_value extent, ptx_value origin, ptx_value reach) {
    OP(c, "sub.u32", clipped, extent, origin);
    OP(c, "min.u32", clipped, clipped, reach);
    OP(c, "add.u32", clipped, clipped, origin);
}

/* The items of the group in this lane. One that is past the end has none. */
static ptx_value emit_item_count(const ptx_writer *w, ptx_value group, ptx_value exists) {
    ptx_code *c = w->code;
    const ptx_value items = declare(c, PTX_B32, "items");
    const ptx_value sizes = declare_array(c, PTX_B32, "size", CROC_GROUP_BATCHES + 1);
    for (uint32_t field = CROC_GROUP_M; field <= CROC_GROUP_BATCHES; field++) {
        OP(c, "mov.u32", nth(sizes, field), imm(0));
        emit_field(w, exists, nth(sizes, field), group, field);
    }
    const ptx_value columns = declare(c, PTX_B32, "tile_columns");
    emit_tile_count(c, items, nth(sizes, CROC_GROUP_M), w->plan->spec.tile_m);
    emit_tile_count(c, columns, nth(sizes, CROC_GROUP_N), w->plan->spec.tile_n);
    OP(c, "mul.lo.u32", items, items, columns);
    OP(c, "mul.lo.u32", items, items, nth(sizes, CROC_GROUP_BATCHES));
    return items;
}

/* Moves the window on until it holds the item, or leaves the loop after the last group. */
static void emit_window(const ptx_writer *w, const ptx_item_loop *loop) {
    ptx_code *c = w->code;
    begin_block(c, "the window of groups");
    const ptx_value holds = declare(c, PTX_PRED, "holds");
    const ptx_value found = declare_label(c, "FOUND");
    const ptx_value count = declare(c, PTX_B32, "count");
    const ptx_value group = declare(c, PTX_B32, "lane_group");
    const ptx_value sum = declare(c, PTX_B32, "sum");
    const ptx_value before = declare(c, PTX_B32, "before");
    const ptx_value search = begin_loop(c, "WINDOW");
    OP(c, "setp.lt.u32", holds, loop->item, loop->end);
    OP_IF(c, holds, "bra.uni", found);
    OP(c, "add.u32", loop->window, loop->window, imm(WARP_THREADS));
    OP(c, "ld.param.u32", count, parameter(TABLE(count)));
    OP(c, "setp.ge.u32", holds, loop->window, count);
    OP_IF(c, holds, "bra.uni", loop->done);
    OP(c, "add.u32", group, loop->window, w->lane);
    OP(c, "setp.lt.u32", holds, group, count);
    const ptx_value items = emit_item_count(w, group, holds);
    OP(c, "mov.u32", sum, items);
    for (uint32_t distance = 1; distance < WARP_THREADS; distance *= 2) {
        OP(c, "shfl.sync.up.b32", before, sum, imm(distance), imm(0), imm(ALL_LANES));
        OP(c, "setp.ge.u32", holds, w->lane, imm(distance));
        OP_IF(c, holds, "add.u32", sum, sum, before);
    }
    OP(c, "add.u32", sum, sum, loop->end);
    OP(c, "sub.u32", loop->first_item, sum, items);
    OP(c, "shfl.sync.idx.b32", loop->end, sum, imm(WARP_THREADS - 1), imm(WARP_THREADS - 1), imm(ALL_LANES));
    OP(c, "bra.uni", search);
    place(c, found);
    end_block(c);
}

/* Sets the group, and returns the item's number in it. */
static ptx_value emit_group(const ptx_writer *w, const ptx_item_loop *loop) {
    ptx_code *c = w->code;
    const ptx_value has_begun = declare(c, PTX_PRED, "has_begun");
    const ptx_value owner = declare(c, PTX_B32, "owner");
    const ptx_value item = declare(c, PTX_B32, "item_in_group");
    OP(c, "setp.le.u32", has_begun, loop->first_item, loop->item);
    OP(c, "vote.sync.ballot.b32", owner, has_begun, imm(ALL_LANES));
    OP(c, "bfind.u32", owner, owner);
    OP(c, "add.u32", w->item.group, loop->window, owner);
    ptx_make_uniform(w, w->item.group);
    OP(c, "shfl.sync.idx.b32", item, loop->first_item, owner, imm(WARP_THREADS - 1), imm(ALL_LANES));
    OP(c, "sub.u32", item, loop->item, item);
    return item;
}

/* As for one product, items run across a rasterization group before they run down it. The origin is left in tiles. */
static void emit_rasterization(const ptx_writer *w, ptx_value item, ptx_value columns) {
    ptx_code *c = w->code;
    const ptx_value rows = declare(c, PTX_B32, "rows");
    const ptx_value tiles = declare(c, PTX_B32, "tiles");
    const ptx_value band = declare(c, PTX_B32, "band");
    const ptx_value width = declare(c, PTX_B32, "band_width");
    emit_tile_count(c, rows, w->extents[ROWS], w->plan->spec.tile_m);
    OP(c, "mul.lo.u32", tiles, rows, columns);
    OP(c, "div.u32", w->item.batch, item, tiles);
    OP(c, "rem.u32", item, item, tiles);
    OP(c, "mul.lo.u32", tiles, rows, imm(BAND_TILES));
    OP(c, "div.u32", band, item, tiles);
    OP(c, "rem.u32", item, item, tiles);
    OP(c, "mul.lo.u32", band, band, imm(BAND_TILES));
    OP(c, "sub.u32", width, columns, band);
    OP(c, "min.u32", width, width, imm(BAND_TILES));
    OP(c, "div.u32", w->item.origin[ROWS], item, width);
    OP(c, "rem.u32", w->item.origin[COLUMNS], item, width);
    OP(c, "add.u32", w->item.origin[COLUMNS], w->item.origin[COLUMNS], band);
}

/* Where B's lines are its columns, a group's tiles share them equally, and the matrix ends where the tile does. A few
 * narrow tiles among wide ones would all fall to the same workgroups. */
static void emit_columns(const ptx_writer *w, ptx_value columns) {
    ptx_code *c = w->code;
    const ptx_value origin = w->item.origin[COLUMNS];
    const ptx_value width = declare(c, PTX_B32, "tile_width");
    if (!w->plan->b.k_major) {
        OP(c, "mul.lo.u32", origin, origin, imm(w->plan->spec.tile_n));
        ptx_clip_extent(c, w->extents[COLUMNS], w->extents[COLUMNS], origin, imm(CROC_GEMM_MAX_EXTENT));
        return;
    }
    OP(c, "sub.u32", width, w->extents[COLUMNS], imm(1));
    OP(c, "div.u32", width, width, columns);
    OP(c, "div.u32", width, width, imm(w->plan->width_step));
    OP(c, "mad.lo.u32", width, width, imm(w->plan->width_step), imm(w->plan->width_step));
    OP(c, "mul.lo.u32", origin, origin, width);
    ptx_clip_extent(c, w->extents[COLUMNS], w->extents[COLUMNS], origin, width);
}

void ptx_group_item(const ptx_writer *w, const ptx_item_loop *loop) {
    ptx_code *c = w->code;
    emit_window(w, loop);
    begin_block(c, "the item's group, tile and batch");
    const ptx_value item = emit_group(w, loop);
    const ptx_value columns = declare(c, PTX_B32, "columns");
    emit_field(w, NOTHING, w->extents[ROWS], w->item.group, CROC_GROUP_M);
    emit_field(w, NOTHING, w->extents[COLUMNS], w->item.group, CROC_GROUP_N);
    emit_field(w, NOTHING, w->k, w->item.group, CROC_GROUP_K);
    ptx_drop_product_without_alpha(w);
    emit_tile_count(c, columns, w->extents[COLUMNS], w->plan->spec.tile_n);
    emit_rasterization(w, item, columns);
    OP(c, "mul.lo.u32", w->item.origin[ROWS], w->item.origin[ROWS], imm(w->plan->spec.tile_m));
    ptx_clip_extent(c, w->extents[ROWS], w->extents[ROWS], w->item.origin[ROWS], imm(CROC_GEMM_MAX_EXTENT));
    emit_columns(w, columns);
    for (size_t side = 0; side < 2; side++) {
        ptx_make_uniform(w, w->extents[side]);
        ptx_make_uniform(w, w->item.origin[side]);
    }
    ptx_make_uniform(w, w->item.batch);
    emit_tile_count(c, w->item.steps, w->k, w->plan->spec.tile_k);
    OP(c, "mov.u32", w->item.split, imm(0));
    OP(c, "mov.u32", w->item.k_offset, imm(0));
    end_block(c);
}
