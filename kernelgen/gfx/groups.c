/* The tile scheduler of a grouped GEMM. group_args.h has the contract.
 *
 * The items of all groups are numbered in turn, and a workgroup takes every so many. A wave keeps a window of groups,
 * one in each lane, and moves that on as its items pass it. So no kernel has to count the tiles beforehand.
 *
 * A record may have a stride that is too long for a tile's buffer offsets. Its tiles then have a single line, or its
 * steps a single k, along that stride. */
#include "bits.h"
#include "emit.h"

enum { BAND_HEIGHT = 8 }; /* as many as there are XCDs, so that one of them gets a row of tiles */
enum { AXIS_K = SIDES, OPERANDS = SIDES + OUTPUTS };
enum { SIZES = CROC_GROUP_BATCHES + 1, WINDOW_FIELDS = SIZES + OPERANDS };

_Static_assert(CROC_GROUP_M == 0 && CROC_GROUP_N == 1 && (int)CROC_GROUP_LINE_STRIDE == SIZES,
               "the window's fields are the first, and start with the sides");

/* Lanes beyond the last group get zeros. */
static void load_window(const kernel *k, operand fields) {
    program *code = k->code;
    open_scope(code);
    const operand offsets = allocate(code, SGPR, WINDOW_FIELDS);
    const operand descriptor = allocate(code, SGPR, 4);
    const operand record_bytes = allocate(code, SGPR, 1);
    const operand record = allocate(code, VGPR, 1);
    const operand offset = allocate(code, VGPR, 1);
    const operand size = at(descriptor, DESCRIPTOR_SIZE);
    const operand remains = new_label(code);
    load_arguments(k, offsets, GROUP_TABLE(offsets));
    load_arguments(k, slice(descriptor, 0, 2), GROUP_TABLE(records));
    load_arguments(k, size, GROUP_TABLE(count));
    load_arguments(k, record_bytes, GROUP_TABLE(record_bytes));
    EMIT(code, S_BELOW, k->groups.window, size);
    EMIT(code, S_BRANCH_IF, remains);
    EMIT(code, S_END, none);
    place_label(code, remains);
    EMIT(code, S_SUB, size, size, k->groups.window);
    EMIT(code, S_MIN, size, size, imm(k->shape->isa->wave));
    EMIT(code, S_MUL, size, size, record_bytes);
    add_product(code, descriptor, descriptor, k->groups.window, record_bytes);
    trim_address(code, descriptor);
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_FORMAT), imm(k->shape->isa->buffer_format));
    scaled_field(k, record, 0, k->shape->isa->wave, 1);
    EMIT(code, V_MUL, record, record_bytes, record);
    for (uint32_t field = 0; field < WINDOW_FIELDS; field++) {
        if (field != CROC_GROUP_K) {
            EMIT(code, V_ADD, offset, at(offsets, field), record);
            EMIT(code, LOAD_4, at(fields, field), offset, descriptor);
        }
    }
    close_scope(code);
}

static void find_thin_axes(const kernel *k, operand strides) {
    program *code = k->code;
    const plan *shape = k->shape;
    open_scope(code);
    const operand limit = allocate(code, SGPR, 1);
    const operand axis_bit = allocate(code, VGPR, 1);
    EMIT(code, V_MOV, k->groups.thin_axes, imm(0));
    for (uint32_t i = 0; i < OPERANDS; i++) {
        const uint32_t axis = i >= SIDES ? SIDE_B : shape->sides[i].along_k ? i : AXIS_K;
        if (i == 0) {
            EMIT(code, S_MOV, limit, imm(largest_stride(shape) / shape->type->bytes));
        } else if (i == SIDES) {
            find_output_shift(k, limit);
            EMIT(code, S_SHIFT_RIGHT, limit, imm(largest_stride(shape)), limit);
        }
        EMIT(code, V_BELOW, vcc, limit, at(strides, i));
        EMIT(code, V_SELECT, axis_bit, imm(0), imm(1U << axis), vcc);
        EMIT(code, V_OR, k->groups.thin_axes, axis_bit, k->groups.thin_axes);
    }
    close_scope(code);
}

/* (extent - 1) / lines + 1 cannot overflow, and the minimum makes it right for 0. */
static void count_items(const kernel *k, operand sizes) {
    program *code = k->code;
    const operand items = k->groups.ends;
    const operand tiles = at(sizes, CROC_GROUP_K);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        const operand extent = at(sizes, side);
        EMIT(code, V_AND, tiles, imm(1U << side), k->groups.thin_axes);
        EMIT(code, V_BELOW, vcc, imm(0), tiles);
        EMIT(code, V_ADD, tiles, imm(UINT32_MAX), extent);
        EMIT(code, V_SHIFT_RIGHT, tiles, imm(log2_of(k->shape->sides[side].lines)), tiles);
        EMIT(code, V_ADD, tiles, imm(1), tiles);
        EMIT(code, V_MIN_UNSIGNED, tiles, tiles, extent);
        EMIT(code, V_SELECT, tiles, tiles, extent, vcc);
        EMIT(code, V_MUL, items, tiles, side == SIDE_A ? at(sizes, CROC_GROUP_BATCHES) : items);
    }
}

static void sum_prefixes(const kernel *k, operand values) {
    program *code = k->code;
    open_scope(code);
    const operand lane = allocate(code, VGPR, 1); /* times 4, as the permutation counts */
    const operand source = allocate(code, VGPR, 1);
    const operand earlier = allocate(code, VGPR, 1);
    scaled_field(k, lane, 0, k->shape->isa->wave, 4);
    for (uint32_t distance = 1; distance < k->shape->isa->wave; distance *= 2) {
        EMIT(code, V_ADD, source, imm(0 - 4 * distance), lane);
        EMIT(code, V_LESS, vcc, imm(UINT32_MAX), source);
        EMIT(code, LDS_PERMUTE, earlier, source, values);
        EMIT(code, V_SELECT, earlier, imm(0), earlier, vcc);
        EMIT(code, V_ADD, values, values, earlier);
    }
    close_scope(code);
}

void start_groups(kernel *k) {
    program *code = k->code;
    group_scheduler *groups = &k->groups;
    *groups = (group_scheduler){.search = new_label(code), .record = allocate(code, SGPR, 2)};
    groups->window = allocate(code, SGPR, 1);
    groups->item = allocate(code, SGPR, 1);
    groups->depth_mask = allocate(code, SGPR, 1);
    groups->ends = allocate(code, VGPR, 1);
    groups->thin_axes = allocate(code, VGPR, 1);
    const operand load = new_label(code);
    const operand pass = new_label(code);
    open_scope(code);
    const operand fields = allocate(code, VGPR, WINDOW_FIELDS);
    const operand passed = allocate(code, SGPR, 1);
    EMIT(code, S_MOV, groups->item, k->origin[SIDE_A]);
    EMIT(code, S_MOV, groups->window, imm(0));
    EMIT(code, S_BRANCH, load);
    comment(code, "Move the window on until it holds the item");
    place_label(code, pass);
    EMIT(code, V_READ_LANE, passed, groups->ends, imm(k->shape->isa->wave - 1));
    EMIT(code, S_SUB, groups->item, groups->item, passed);
    EMIT(code, S_ADD, groups->window, groups->window, imm(k->shape->isa->wave));
    place_label(code, load);
    load_arguments(k, k->flags, offsetof(croc_gemm_args, flags));
    load_window(k, fields);
    find_thin_axes(k, slice(fields, SIZES, OPERANDS));
    count_items(k, fields);
    sum_prefixes(k, groups->ends);
    place_label(code, groups->search);
    EMIT(code, V_BELOW, vcc, groups->item, groups->ends);
    EMIT(code, S_BRANCH_IF_NO_LANE, pass);
    close_scope(code);
}

/* Finds the record of the first lane in vcc, the item's number in its group, and that group's thin axes. */
static void enter_group(const kernel *k, operand item, operand thin_axes) {
    program *code = k->code;
    const group_scheduler *groups = &k->groups;
    open_scope(code);
    const operand lane = allocate(code, SGPR, 1);
    const operand before = allocate(code, SGPR, 1);
    const operand record_bytes = allocate(code, SGPR, 1);
    EMIT(code, S_FIRST_LANE_SET, lane, vcc);
    load_arguments(k, groups->record, GROUP_TABLE(records));
    load_arguments(k, record_bytes, GROUP_TABLE(record_bytes));
    load_arguments(k, k->flags, offsetof(croc_gemm_args, flags));
    EMIT(code, S_SUB, before, lane, imm(1));
    EMIT(code, S_MAX, before, before, imm(0));
    EMIT(code, V_READ_LANE, thin_axes, groups->thin_axes, lane);
    EMIT(code, V_READ_LANE, item, groups->ends, before);
    EMIT(code, S_EQUAL, lane, imm(0));
    EMIT(code, S_SELECT, item, imm(0), item);
    EMIT(code, S_SUB, item, groups->item, item);
    EMIT(code, S_ADD, lane, lane, groups->window);
    add_product(code, groups->record, groups->record, lane, record_bytes);
    close_scope(code);
}

/* Each turn finds one set bit of the quotient. Leaves the remainder in `value`. */
static void divide(program *code, operand quotient, operand value, operand divisor) {
    open_scope(code);
    const operand shift = allocate(code, SGPR, 1);
    const operand multiple = allocate(code, SGPR, 1);
    const operand again = new_label(code);
    const operand done = new_label(code);
    EMIT(code, S_MOV, quotient, imm(0));
    place_label(code, again);
    EMIT(code, S_BELOW, value, divisor);
    EMIT(code, S_BRANCH_IF, done);
    EMIT(code, S_LEADING_ZEROS, shift, divisor);
    EMIT(code, S_LEADING_ZEROS, multiple, value);
    EMIT(code, S_SUB, shift, shift, multiple);
    EMIT(code, S_SHIFT_LEFT, multiple, divisor, shift);
    EMIT(code, S_BELOW, value, multiple);
    EMIT(code, S_SUB_BORROW, shift, shift, imm(0));
    EMIT(code, S_SHIFT_LEFT, multiple, divisor, shift);
    EMIT(code, S_SUB, value, value, multiple);
    EMIT(code, S_SHIFT_LEFT, multiple, imm(1), shift);
    EMIT(code, S_OR, quotient, quotient, multiple);
    EMIT(code, S_BRANCH, again);
    place_label(code, done);
    close_scope(code);
}

/* Items are numbered as those of one product are. `item` becomes the row of the tile. */
static void rasterize(const kernel *k, operand item, operand tiles, operand column) {
    program *code = k->code;
    open_scope(code);
    const operand divisor = allocate(code, SGPR, 1);
    const operand height = allocate(code, SGPR, 1);
    const operand band = allocate(code, SGPR, 1);
    EMIT(code, S_MUL, divisor, at(tiles, SIDE_A), at(tiles, SIDE_B));
    divide(code, k->batch, item, divisor);
    EMIT(code, S_MIN, height, at(tiles, SIDE_A), imm(BAND_HEIGHT));
    EMIT(code, S_MUL, divisor, height, at(tiles, SIDE_B));
    divide(code, band, item, divisor);
    EMIT(code, S_MUL, band, band, height);
    EMIT(code, S_SUB, divisor, at(tiles, SIDE_A), band);
    EMIT(code, S_MIN, divisor, divisor, height);
    divide(code, column, item, divisor);
    EMIT(code, S_ADD, item, item, band);
    close_scope(code);
}

/* From here on an extent only tells whether a vector fits, which in a thin tile none does. */
void find_group_tile(const kernel *k, operand matrices) {
    program *code = k->code;
    open_scope(code);
    const operand thin_axes = allocate(code, SGPR, 1);
    const operand shifts = allocate(code, SGPR, SIDES);
    const operand tiles = allocate(code, SGPR, SIDES);
    comment(code, "Find the item's group, batch and tile");
    enter_group(k, k->origin[SIDE_A], thin_axes);
    load_group_inputs(k, matrices);
    EMIT(code, S_MOV, k->split_k_index, imm(0));
    EMIT(code, S_BIT_TEST, thin_axes, imm(AXIS_K));
    EMIT(code, S_SELECT, k->groups.depth_mask, imm(0), imm(k->shape->spec->tile_k - 1));
    for (side_index side = SIDE_A; side < SIDES; side++) {
        EMIT(code, S_BIT_TEST, thin_axes, imm(side));
        EMIT(code, S_SELECT, at(shifts, side), imm(0), imm(log2_of(k->shape->sides[side].lines)));
        EMIT(code, S_SUB, at(tiles, side), k->extent[side], imm(1));
        EMIT(code, S_SHIFT_RIGHT, at(tiles, side), at(tiles, side), at(shifts, side));
        EMIT(code, S_ADD, at(tiles, side), at(tiles, side), imm(1));
    }
    rasterize(k, k->origin[SIDE_A], tiles, k->origin[SIDE_B]);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        const operand lines = at(tiles, side);
        EMIT(code, S_SHIFT_LEFT, lines, imm(1), at(shifts, side));
        EMIT(code, S_MUL, k->origin[side], k->origin[side], lines);
        EMIT(code, S_SUB, k->remaining[side], k->extent[side], k->origin[side]);
        EMIT(code, S_MIN, k->remaining[side], k->remaining[side], lines);
        EMIT(code, S_MIN, k->extent[side], k->extent[side], lines);
    }
    close_scope(code);
}

/* No wave may fill LDS for the next item while another still reads this one's last tile. */
void take_next_item(const kernel *k) {
    program *code = k->code;
    open_scope(code);
    const operand workgroups = allocate(code, SGPR, 1);
    load_arguments(k, workgroups, offsetof(croc_gemm_unmapped_grouped_args, workgroups));
    barrier(k);
    EMIT(code, S_ADD, k->groups.item, k->groups.item, workgroups);
    EMIT(code, S_BRANCH, k->groups.search);
    close_scope(code);
}
