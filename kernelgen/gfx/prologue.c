/* The scalar prologue: the tile scheduler, which finds this workgroup's item, and where its operands start. */
#include "bits.h"
#include "emit.h"
#include "gemm_args.h"

#define WORD(member, first) ((uint32_t)((offsetof(croc_gemm_args, member) - offsetof(croc_gemm_args, first)) / 4))

enum { SIZE_WORDS = 8, DIVISOR_WORDS = 16, MOST_LOADED_WORDS = 16 };

void load_arguments(const kernel *k, operand words, size_t offset) {
    for (uint32_t done = 0; done < words.count; done += MOST_LOADED_WORDS) {
        const uint32_t count = croc_min_u32(words.count - done, MOST_LOADED_WORDS);
        EMIT(k->code, wider_access(S_LOAD_4, count), slice(words, done, count), k->arguments,
             imm((uint32_t)offset + 4 * done));
    }
}

void branch_on_flag(const kernel *k, opcode branch, uint32_t flag, operand label) {
    EMIT(k->code, S_BIT_TEST, k->flags, imm(flag));
    EMIT(k->code, branch, label);
}

void branch_on_any_flag(const kernel *k, opcode branch, uint32_t flags, operand label) {
    open_scope(k->code);
    EMIT(k->code, S_AND, allocate(k->code, SGPR, 1), k->flags, imm(flags));
    EMIT(k->code, branch, label);
    close_scope(k->code);
}

static void add_64(program *code, operand sum, operand start, operand low, operand high) {
    EMIT(code, S_ADD, at(sum, 0), at(start, 0), low);
    EMIT(code, S_ADD_CARRY, at(sum, 1), at(start, 1), high);
}

void add_to_address(program *code, operand address, operand unsigned_bytes) {
    add_64(code, address, address, unsigned_bytes, imm(0));
}

/* sum = start + index * stride. The index is unsigned; so is the stride, unless it has two words. */
void add_product(program *code, operand sum, operand start, operand index, operand stride) {
    open_scope(code);
    const operand product = allocate(code, SGPR, 2);
    const operand low = stride.kind == SGPR ? at(stride, 0) : stride;
    EMIT(code, S_MUL_HIGH, at(product, 1), index, low);
    if (stride.count == 2) {
        EMIT(code, S_MUL, at(product, 0), index, at(stride, 1));
        EMIT(code, S_ADD, at(product, 1), at(product, 1), at(product, 0));
    }
    EMIT(code, S_MUL, at(product, 0), index, low);
    add_64(code, sum, start, at(product, 0), at(product, 1));
    close_scope(code);
}

/* Leaves the remainder in `value`. */
static void divide(program *code, operand quotient, operand value, operand divisor) {
    open_scope(code);
    const operand scratch = allocate(code, SGPR, 1);
    EMIT(code, S_SHIFT_LEFT, scratch, value, imm(1));
    EMIT(code, S_MUL_HIGH, scratch, scratch, at(divisor, 1));
    EMIT(code, S_SHIFT_RIGHT, quotient, scratch, at(divisor, 2));
    EMIT(code, S_MUL, scratch, quotient, at(divisor, 0));
    EMIT(code, S_SUB, value, value, scratch);
    close_scope(code);
}

/* Workgroups go round-robin to the XCDs. This remaps them so that each XCD gets neighbouring items, which then share
 * its L2. */
static void remap_by_xcd(const kernel *k, operand item) {
    program *code = k->code;
    const uint32_t dies = k->shape->family->dies;
    open_scope(code);
    const operand each = allocate(code, SGPR, 1);
    const operand turn = allocate(code, SGPR, 1);
    const operand moved = allocate(code, SGPR, 1);
    EMIT(code, S_SHIFT_RIGHT, each, at(k->sizes, WORD(item_count, m)), imm(log2_of(dies)));
    EMIT(code, S_SHIFT_RIGHT, turn, item, imm(log2_of(dies)));
    EMIT(code, S_AND, moved, item, imm(dies - 1));
    EMIT(code, S_MUL, moved, moved, each);
    EMIT(code, S_ADD, moved, moved, turn);
    EMIT(code, S_LESS, turn, each);
    EMIT(code, S_SELECT, item, moved, item);
    close_scope(code);
}

static void find_tile(const kernel *k, operand divisors) {
    program *code = k->code;
    const operand row = k->origin[SIDE_A]; /* the workgroup's id, at first */
    const operand raster_group = k->remaining[SIDE_A];
    const operand height = slice(divisors, WORD(band_height, tiles), 3);
    const operand last_height = slice(divisors, WORD(last_band_height, tiles), 3);

    comment(code, "Find the item's batch, split-K index and tile");
    if (k->shape->family->dies > 1) {
        remap_by_xcd(k, row);
    }
    EMIT(code, S_ADD, row, row, at(k->sizes, WORD(first_item, m)));
    divide(code, k->split_k_index, row, slice(divisors, WORD(tiles, tiles), 3));
    divide(code, k->batch, k->split_k_index, slice(divisors, WORD(splits, tiles), 3));
    divide(code, raster_group, row, slice(divisors, WORD(band_tiles, tiles), 3));
    EMIT(code, S_EQUAL, raster_group, at(k->sizes, WORD(full_bands, m)));
    EMIT(code, S_MUL, raster_group, raster_group, at(height, 0));
    for (uint32_t word = 0; word < height.count; word++) {
        EMIT(code, S_SELECT, at(height, word), at(last_height, word), at(height, word));
    }
    divide(code, k->origin[SIDE_B], row, height);
    EMIT(code, S_ADD, row, row, raster_group);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        const operand lines = imm(k->shape->sides[side].lines);
        EMIT(code, S_MUL, k->origin[side], k->origin[side], lines);
        EMIT(code, S_SUB, k->remaining[side], k->extent[side], k->origin[side]);
        EMIT(code, S_MIN, k->remaining[side], k->remaining[side], lines);
    }
}

static void leave_if_outside_triangle(const kernel *k) {
    static const croc_gemm_flag needs_late_lines[SIDES] = {CROC_GEMM_LOWER, CROC_GEMM_UPPER};
    program *code = k->code;
    open_scope(code);
    const operand end = allocate(code, SGPR, 1);
    const operand inside = new_label(code);
    const operand outside = new_label(code);
    comment(code, "A tile outside the triangle has nothing to do");
    EMIT(code, S_AND, end, k->flags, imm(1U << CROC_GEMM_LOWER | 1U << CROC_GEMM_UPPER));
    EMIT(code, S_BRANCH_UNLESS, inside);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        EMIT(code, S_ADD, end, k->origin[side], k->remaining[side]);
        EMIT(code, S_BIT_TEST, k->flags, imm(needs_late_lines[side]));
        EMIT(code, S_SELECT, end, end, imm(CROC_GEMM_MAX_EXTENT));
        EMIT(code, S_LESS, k->origin[SIDES - 1 - side], end);
        EMIT(code, side == SIDE_A ? S_BRANCH_UNLESS : S_BRANCH_IF, side == SIDE_A ? outside : inside);
    }
    place_label(code, outside);
    EMIT(code, S_END, none);
    place_label(code, inside);
    close_scope(code);
}

static uint32_t scalar_words(const kernel *k) {
    return k->shape->accumulator_words * k->shape->parts;
}

/* A scalar load would read the two bytes beside an f16 too. `descriptor` holds its address. */
static void fetch_half(const kernel *k, operand scalar, operand descriptor) {
    program *code = k->code;
    const operand offset = allocate(code, VGPR, 1);
    const operand half = allocate(code, VGPR, 1);
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_SIZE), imm(2));
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_FORMAT), imm(k->shape->isa->buffer_format));
    EMIT(code, V_MOV, offset, imm(0));
    EMIT(code, LOAD_2, half, offset, descriptor);
    EMIT(code, V_F32_FROM_F16, half, half);
    EMIT(code, V_FIRST_LANE, at(scalar, 0), half);
}

/* Turns a croc_scalar into its value, and leaves `nonzero` 0 only if that is zero, of either sign. */
static void resolve_scalar(const kernel *k, operand scalar, croc_gemm_flag is_address, operand nonzero) {
    program *code = k->code;
    const croc_type type = k->shape->type->accumulator;
    const uint32_t words = scalar_words(k);
    open_scope(code);
    const operand address = allocate(code, SGPR, 4);
    const operand known = new_label(code);
    branch_on_flag(k, S_BRANCH_UNLESS, is_address, known);
    EMIT(code, S_MOV_64, slice(address, 0, 2), slice(scalar, 0, 2));
    if (k->shape->spec->type == CROC_F16) {
        const operand full = new_label(code);
        branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_ADDRESSED_HALVES, full);
        fetch_half(k, scalar, address);
        EMIT(code, S_BRANCH, known);
        place_label(code, full);
    }
    EMIT(code, wider_access(S_LOAD_4, words), slice(scalar, 0, words), slice(address, 0, 2), imm(0));
    place_label(code, known);
    for (uint32_t word = 0; word < words; word++) {
        const bool has_sign = type != CROC_I32 && (word + 1) % k->shape->accumulator_words == 0;
        const operand bits = word == 0 ? nonzero : at(address, 2);
        EMIT(code, S_SHIFT_LEFT, bits, at(scalar, word), imm(has_sign));
        if (word > 0) {
            EMIT(code, S_OR, nonzero, nonzero, bits);
        }
    }
    close_scope(code);
}

/* Sets the address in `descriptor` to element (0, 0) of this batch. With `needed` 0, no pointer array is read. */
static void locate_matrix(const kernel *k, operand descriptor, operand matrix, croc_gemm_flag is_array,
                          operand needed) {
    program *code = k->code;
    const operand address = slice(descriptor, 0, 2);
    const operand base = slice(matrix, OPERAND_WORD(base), 2);
    const operand stride = slice(matrix, OPERAND_WORD(batch_stride), 2);
    const operand offset = slice(matrix, OPERAND_WORD(offset), 2);
    const operand started = new_label(code);
    EMIT(code, S_BIT_TEST, k->flags, imm(is_array));
    EMIT(code, S_SELECT_64, stride, imm(sizeof(uint64_t)), stride);
    add_product(code, base, base, k->batch, stride);
    branch_on_flag(k, S_BRANCH_UNLESS, is_array, started);
    if (needed.kind != NO_OPERAND) {
        EMIT(code, S_EQUAL, needed, imm(0));
        EMIT(code, S_BRANCH_IF, started);
    }
    EMIT(code, S_MOV_64, stride, base);
    EMIT(code, S_LOAD_8, base, stride, imm(0));
    place_label(code, started);
    add_64(code, address, base, at(offset, 0), at(offset, 1));
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_FORMAT), imm(k->shape->isa->buffer_format));
}

/* The upper bits of the second word select other kinds of buffer, and an unused operand's address may be anything. */
void trim_address(program *code, operand descriptor) {
    EMIT(code, S_AND, at(descriptor, 1), at(descriptor, 1), imm(0xffff));
}

void skip_along_k(const kernel *k, side_index which, operand sum, operand start, operand skipped) {
    const side_plan *side = &k->shape->sides[which];
    open_scope(k->code);
    const operand grains = side->grain > 1 ? allocate(k->code, SGPR, 1) : skipped;
    if (side->grain > 1) {
        EMIT(k->code, S_SHIFT_RIGHT, grains, skipped, imm(log2_of(side->grain)));
    }
    add_product(k->code, sum, start, grains, side->along_k ? imm(side->grain_bytes) : k->inputs[which].long_stride);
    close_scope(k->code);
}

/* The library bounds every stride but a group's. */
static operand stride_of(const kernel *k, operand matrix, uint32_t word) {
    return slice(matrix, word, takes_groups(k->shape) ? 2 : 1);
}

static void locate_input(const kernel *k, side_index side, operand matrix, operand first_k) {
    program *code = k->code;
    const input *in = &k->inputs[side];
    const bool along_k = k->shape->sides[side].along_k;
    const bool has_column_stride = along_k == (side == SIDE_B);
    const operand element = imm(k->shape->type->bytes);
    comment(code, side == SIDE_A ? "Where the item's part of A starts" : "Where its part of B starts");
    locate_matrix(k, in->descriptor, matrix, side == SIDE_A ? CROC_GEMM_A_IS_ARRAY : CROC_GEMM_B_IS_ARRAY,
                  k->k_remaining);
    const operand stride =
        stride_of(k, matrix, has_column_stride ? OPERAND_WORD(column_stride) : OPERAND_WORD(row_stride));
    EMIT(code, S_MOV, in->stride, at(stride, 0));
    if (in->long_stride.count == 2) {
        EMIT(code, S_MOV_64, in->long_stride, stride);
        EMIT(code, S_EQUAL, k->groups.depth_mask, imm(0));
        EMIT(code, S_SELECT, in->stride, imm(0), in->stride);
    }
    add_product(code, in->descriptor, in->descriptor, k->origin[side], along_k ? stride : element);
    skip_along_k(k, side, in->descriptor, in->descriptor, first_k);
    add_64(code, in->descriptor, in->descriptor, imm((uint32_t)-ACCESS_BYTES), imm(UINT32_MAX));
    trim_address(code, in->descriptor);
}

void find_first_k(const kernel *k, operand first_k) {
    EMIT(k->code, S_MUL, first_k, k->split_k_index, k->split_depth);
}

static void cut_split_k_range(const kernel *k, operand first_k) {
    program *code = k->code;
    find_first_k(k, first_k);
    EMIT(code, S_SUB, k->k_remaining, k->depth, first_k);
    EMIT(code, S_MIN, k->k_remaining, k->k_remaining, k->split_depth);
}

static void find_split_k_range(const kernel *k, operand first_k) {
    program *code = k->code;
    comment(code, "With alpha = 0 the range of k is empty, and with an empty range alpha counts as 0");
    resolve_scalar(k, k->alpha, CROC_GEMM_ALPHA_IS_ADDRESS, first_k);
    EMIT(code, S_EQUAL, first_k, imm(0));
    EMIT(code, S_SELECT, k->split_depth, imm(0), k->split_depth);
    cut_split_k_range(k, first_k);
    EMIT(code, S_EQUAL, k->k_remaining, imm(0));
    for (uint32_t word = 0; word < k->alpha.count; word += 2) {
        EMIT(code, S_SELECT_64, slice(k->alpha, word, 2), imm(0), slice(k->alpha, word, 2));
    }
}

void start_kernel(kernel *k) {
    program *code = k->code;
    const encoding *isa = k->shape->isa;
    k->arguments = allocate(code, SGPR, 2);
    k->thread = allocate(code, VGPR, 1);
    k->accumulators = allocate(code, k->shape->atom->accumulates_in_agprs ? AGPR : VGPR, k->shape->accumulators);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        k->origin[side] = allocate(code, SGPR, 1);
        k->remaining[side] = allocate(code, SGPR, 1);
    }
    EMIT(code, S_MOV, k->origin[SIDE_A],
         (operand){isa->id_in_ttmp ? GROUP_ID_TTMP : SGPR, isa->user_sgprs, !isa->id_in_ttmp, false});
    k->sizes = allocate(code, SGPR, SIZE_WORDS);
    k->extent[SIDE_A] = at(k->sizes, WORD(m, m));
    k->extent[SIDE_B] = at(k->sizes, WORD(n, m));
    k->depth = at(k->sizes, WORD(k, m));
    k->split_depth = at(k->sizes, WORD(k_per_split, m));
    k->flags = at(k->sizes, WORD(flags, m));
    k->batch = allocate(code, SGPR, 1);
    k->split_k_index = allocate(code, SGPR, 1);
    k->alpha = allocate(code, SGPR, croc_max_u32(scalar_words(k), 2));
    k->beta = allocate(code, SGPR, k->alpha.count);
    k->has_beta = allocate(code, SGPR, 1);
    for (output_index which = OUTPUT_C; which < OUTPUTS; which++) {
        k->output[which] = allocate(code, SGPR, 4);
        k->column_stride[which] = allocate(code, SGPR, 1);
    }
}

/* The addresses in LDS fill the wait for the arguments. */
static void find_item(const kernel *k, operand matrices) {
    program *code = k->code;
    open_scope(code);
    const operand divisors = allocate(code, SGPR, DIVISOR_WORDS);
    load_arguments(k, k->sizes, offsetof(croc_gemm_args, m));
    load_arguments(k, divisors, offsetof(croc_gemm_args, tiles));
    load_arguments(k, k->alpha, offsetof(croc_gemm_args, alpha));
    load_arguments(k, matrices, offsetof(croc_gemm_args, a));
    for (side_index side = SIDE_A; side < SIDES; side++) {
        compute_lds_addresses(k, side);
    }
    find_tile(k, divisors);
    close_scope(code);
    leave_if_outside_triangle(k);
}

void locate_inputs(kernel *k) {
    program *code = k->code;
    open_scope(code);
    const operand matrices = allocate(code, SGPR, SIDES * OPERAND_WORDS);
    if (takes_groups(k->shape)) {
        find_group_tile(k, matrices);
        compute_lds_addresses(k, SIDE_A);
        compute_lds_addresses(k, SIDE_B);
    } else {
        find_item(k, matrices);
    }
    const operand first_k = allocate(code, SGPR, 1);
    find_split_k_range(k, first_k);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        locate_input(k, side, slice(matrices, side * OPERAND_WORDS, OPERAND_WORDS), first_k);
        if (!k->shape->sides[side].along_k) {
            EMIT(code, S_MUL, k->inputs[side].advance, k->inputs[side].stride, imm(k->shape->spec->tile_k));
        }
        compute_load_offsets(k, side);
    }
    close_scope(code);
}

void locate_inputs_again(kernel *k) {
    program *code = k->code;
    k->k_remaining = allocate(code, SGPR, 1);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        k->inputs[side] = (input){.descriptor = allocate(code, SGPR, 4)};
        k->inputs[side].stride = k->inputs[side].long_stride = allocate(code, SGPR, 1);
    }
    open_scope(code);
    const operand matrices = allocate(code, SGPR, SIDES * OPERAND_WORDS);
    const operand first_k = allocate(code, SGPR, 1);
    load_arguments(k, matrices, offsetof(croc_gemm_args, a));
    cut_split_k_range(k, first_k);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        locate_input(k, side, slice(matrices, side * OPERAND_WORDS, OPERAND_WORDS), first_k);
    }
    close_scope(code);
}

void locate_outputs(kernel *k) {
    program *code = k->code;
    open_scope(code);
    const operand matrices = allocate(code, SGPR, OUTPUTS * OPERAND_WORDS);
    const operand split_stride = allocate(code, SGPR, 2);
    const operand element = allocate(code, SGPR, 1);
    const operand column_bytes = allocate(code, SGPR, 1);
    comment(code, "Where the tiles of C and D start and end");
    if (!takes_groups(k->shape)) {
        load_arguments(k, k->beta, offsetof(croc_gemm_args, beta));
        load_arguments(k, matrices, offsetof(croc_gemm_args, c));
    }
    load_arguments(k, split_stride, offsetof(croc_gemm_args, split_stride));
    find_output_shift(k, element);
    EMIT(code, S_SHIFT_LEFT, element, imm(1), element);
    EMIT(code, S_MUL, column_bytes, k->remaining[SIDE_A], element);
    if (takes_groups(k->shape)) {
        load_group_outputs(k, matrices, element);
    }
    resolve_scalar(k, k->beta, CROC_GEMM_BETA_IS_ADDRESS, k->has_beta);
    for (output_index which = OUTPUT_C; which < OUTPUTS; which++) {
        const operand matrix = slice(matrices, which * OPERAND_WORDS, OPERAND_WORDS);
        const operand descriptor = k->output[which];
        const operand size = at(descriptor, DESCRIPTOR_SIZE);
        if (which == OUTPUT_C) {
            locate_matrix(k, descriptor, matrix, CROC_GEMM_C_IS_ARRAY, k->has_beta);
        } else {
            locate_matrix(k, descriptor, matrix, CROC_GEMM_D_IS_ARRAY, none);
            add_product(code, descriptor, descriptor, k->split_k_index, split_stride);
        }
        EMIT(code, S_MOV, k->column_stride[which], at(matrix, OPERAND_WORD(column_stride)));
        add_product(code, descriptor, descriptor, k->origin[SIDE_A], element);
        add_product(code, descriptor, descriptor, k->origin[SIDE_B], stride_of(k, matrix, OPERAND_WORD(column_stride)));
        trim_address(code, descriptor);
        EMIT(code, S_SUB, size, k->remaining[SIDE_B], imm(1));
        EMIT(code, S_MUL, size, size, k->column_stride[which]);
        EMIT(code, S_ADD, size, size, column_bytes);
        /* A lone column may have any stride, but the columns beside it must fall out of range. */
        EMIT(code, S_EQUAL, k->remaining[SIDE_B], imm(1));
        EMIT(code, S_SELECT, k->column_stride[which], column_bytes, k->column_stride[which]);
    }
    close_scope(code);
}
