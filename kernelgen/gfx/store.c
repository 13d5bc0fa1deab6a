/* Adds beta * C to a batch and stores it: by vectors where the tile allows, or else by elements, each with its own test
 * against the edges and the triangle. */
#include "bits.h"
#include "emit.h"
#include "gemm_args.h"

/* One of the variants of the store code. */
typedef struct {
    const epilogue_batch *stores;
    croc_type type;
    bool is_whole;
    uint32_t rows; /* of one access */

    operand column_offset; /* scalar when whole */
    operand first_row, row_count;
    operand offset, scratch;
    operand rounding, halves; /* constants for narrow results */
} variant;

/* A type that C and D may have, and the flag that asks for it. The first has none. */
typedef struct {
    croc_type type;
    croc_gemm_flag flag;
} output_choice;

enum { MOST_OUTPUT_CHOICES = 4 };

bool narrows(const plan *shape) {
    return croc_is_fp8(shape->spec->type);
}

static size_t list_outputs(const plan *shape, output_choice choices[MOST_OUTPUT_CHOICES]) {
    size_t count = 0;
    choices[count++] = (output_choice){.type = shape->type->output};
    if (shape->type->output != shape->type->accumulator) {
        choices[count++] = (output_choice){shape->type->accumulator, CROC_GEMM_ACCUMULATOR_OUTPUT};
    } else if (narrows(shape)) {
        choices[count++] = (output_choice){CROC_F16, CROC_GEMM_F16_OUTPUT};
        choices[count++] = (output_choice){CROC_BF16, CROC_GEMM_BF16_OUTPUT};
    }
    if (quantizes(shape)) {
        choices[count++] = (output_choice){CROC_F8, CROC_GEMM_FP8_OUTPUT}; /* stands for every 8-bit float */
    }
    return count;
}

void find_output_shift(const kernel *k, operand log2_of_bytes) {
    output_choice choices[MOST_OUTPUT_CHOICES];
    const size_t count = list_outputs(k->shape, choices);
    EMIT(k->code, S_MOV, log2_of_bytes, imm(log2_of(croc_types[choices[0].type].bytes)));
    for (size_t i = 1; i < count; i++) {
        EMIT(k->code, S_BIT_TEST, k->flags, imm(choices[i].flag));
        EMIT(k->code, S_SELECT, log2_of_bytes, imm(log2_of(croc_types[choices[i].type].bytes)), log2_of_bytes);
    }
}

/* Turns a line of the tile as it was loaded into the matrix's line that it holds. Only a vector that
 * compute_load_offsets() moved back differs; the lines that it repeats, like those beyond it, come out as `remaining`
 * or more. */
void undo_edge_shift(const kernel *k, side_index side, operand lines) {
    program *code = k->code;
    const uint32_t vector = k->shape->sides[side].block_lines;
    if (vector == 1) {
        return;
    }
    open_scope(code);
    const operand whole = allocate(code, SGPR, 1);
    const operand shift = allocate(code, SGPR, 1);
    const operand moved = allocate(code, VGPR, 1);
    EMIT(code, S_AND_NOT, whole, k->remaining[side], imm(vector - 1));
    EMIT(code, S_SUB, shift, whole, k->remaining[side]);
    EMIT(code, S_ADD, shift, shift, imm(vector));
    for (uint32_t i = 0; i < lines.count; i++) {
        EMIT(code, V_SUB, moved, at(lines, i), shift);
        EMIT(code, V_LESS, vcc, moved, whole);
        EMIT(code, V_SELECT, moved, moved, imm(UINT32_MAX), vcc);
        EMIT(code, V_LESS, vcc, at(lines, i), whole);
        EMIT(code, V_SELECT, at(lines, i), moved, at(lines, i), vcc);
    }
    close_scope(code);
}

/* Column j may touch the tile's rows from j + triangle[0] up to, but not including, j + triangle[1]. */
static void classify_tile(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    const side_plan *a = &k->shape->sides[SIDE_A];
    const operand low = at(stores->triangle, 0);
    const operand high = at(stores->triangle, 1);
    open_scope(code);
    const operand scratch = allocate(code, SGPR, 1);
    EMIT(code, S_SUB, low, k->origin[SIDE_B], k->origin[SIDE_A]);
    EMIT(code, S_ADD, high, low, imm(1));
    EMIT(code, S_BIT_TEST, k->flags, imm(CROC_GEMM_LOWER));
    EMIT(code, S_SELECT, low, low, imm((uint32_t)-CROC_GEMM_MAX_EXTENT));
    EMIT(code, S_BIT_TEST, k->flags, imm(CROC_GEMM_UPPER));
    EMIT(code, S_SELECT, high, high, imm(CROC_GEMM_MAX_EXTENT));

    EMIT(code, S_AND, stores->is_whole, k->remaining[SIDE_A], imm(croc_max_u32(a->run, a->block_lines) - 1));
    EMIT(code, S_AND, scratch, k->remaining[SIDE_B], imm(k->shape->sides[SIDE_B].block_lines - 1));
    EMIT(code, S_OR, scratch, scratch, stores->is_whole);
    EMIT(code, S_SELECT, stores->is_whole, imm(0), imm(1));
    EMIT(code, S_ADD, scratch, low, k->remaining[SIDE_B]);
    EMIT(code, S_LESS, imm(1), scratch);
    EMIT(code, S_SELECT, stores->is_whole, imm(0), stores->is_whole);
    EMIT(code, S_LESS, high, k->remaining[SIDE_A]);
    EMIT(code, S_SELECT, stores->is_whole, imm(0), stores->is_whole);
    close_scope(code);
}

/* Columns beyond the matrix need no test here: they lie past the end of the buffer. */
static void find_run_offsets(const kernel *k, const epilogue_batch *stores, operand first_row) {
    program *code = k->code;
    const side_plan *a = &k->shape->sides[SIDE_A];
    open_scope(code);
    const operand shift = allocate(code, SGPR, 1);
    const operand row = allocate(code, VGPR, 1);
    const operand outside = allocate(code, VGPR, 1);
    const operand columns = allocate(code, VGPR, OUTPUTS);
    EMIT(code, V_MOV, outside, imm(OUT_OF_RANGE));
    find_output_shift(k, shift);
    for (output_index which = OUTPUT_C; which < OUTPUTS; which++) {
        EMIT(code, V_MUL, at(columns, which), k->column_stride[which], stores->lane_column);
    }
    for (uint32_t run = 0; run < a->repeats / a->run; run++) {
        EMIT(code, V_ADD, row, imm(line_of_repeat(a, run * a->run)), first_row);
        EMIT(code, V_LESS, vcc, row, k->remaining[SIDE_A]);
        for (output_index which = OUTPUT_C; which < OUTPUTS; which++) {
            EMIT(code, V_SHIFT_ADD, at(stores->row_table, run * OUTPUTS + which), row, shift, at(columns, which));
        }
        for (output_index which = OUTPUT_C; which < OUTPUTS; which++) {
            const operand offset = at(stores->row_table, run * OUTPUTS + which);
            EMIT(code, V_SELECT, offset, outside, offset, vcc);
        }
    }
    close_scope(code);
}

void prepare_stores(const kernel *k, epilogue_batch *stores) {
    program *code = k->code;
    const side_plan *a = &k->shape->sides[SIDE_A];
    stores->row_table = allocate(code, VGPR, croc_max_u32(a->repeats, a->repeats / a->run * OUTPUTS));
    stores->lane_column = allocate(code, VGPR, 1);
    stores->is_whole = allocate(code, SGPR, 1);
    stores->triangle = allocate(code, SGPR, 2);
    const operand first_row = at(stores->values, 0);
    const operand ragged = new_label(code);
    const operand prepared = new_label(code);

    comment(code, "Epilogue: where the lane's rows and columns lie");
    first_line_of_lane(k, SIDE_A, first_row, a->run);
    first_line_of_lane(k, SIDE_B, stores->lane_column, k->shape->atom->run * k->shape->sides[SIDE_B].run);
    classify_tile(k, stores);
    EMIT(code, S_EQUAL, stores->is_whole, imm(0));
    EMIT(code, S_BRANCH_IF, ragged);
    find_run_offsets(k, stores, first_row);
    EMIT(code, S_BRANCH, prepared);
    place_label(code, ragged);
    for (uint32_t repeat = 0; repeat < a->repeats; repeat++) {
        EMIT(code, V_ADD, at(stores->row_table, repeat), imm(line_of_repeat(a, repeat)), first_row);
    }
    undo_edge_shift(k, SIDE_A, slice(stores->row_table, 0, a->repeats));
    place_label(code, prepared);
}

static void enter_column(const kernel *k, const variant *v, output_index which, uint32_t index) {
    program *code = k->code;
    const epilogue_batch *stores = v->stores;
    const operand from_first = imm(column_of_lane(k->shape, index));
    if (v->is_whole) {
        EMIT(code, S_ADD, v->column_offset, stores->first_column, from_first);
        EMIT(code, S_MUL, v->column_offset, v->column_offset, k->column_stride[which]);
        return;
    }
    const operand column = v->column_offset;
    EMIT(code, V_ADD, column, stores->first_column, stores->lane_column);
    if (index > 0) {
        EMIT(code, V_ADD, column, from_first, column);
    }
    undo_edge_shift(k, SIDE_B, column);
    EMIT(code, V_BELOW, vcc, column, k->remaining[SIDE_B]);
    EMIT(code, V_ADD, v->first_row, at(stores->triangle, 0), column);
    EMIT(code, V_MAX, v->first_row, imm(0), v->first_row);
    EMIT(code, V_ADD, v->row_count, at(stores->triangle, 1), column);
    EMIT(code, V_MIN, v->row_count, k->remaining[SIDE_A], v->row_count);
    EMIT(code, V_SUB, v->row_count, v->row_count, v->first_row);
    EMIT(code, V_MAX, v->row_count, imm(0), v->row_count);
    EMIT(code, V_SELECT, v->row_count, imm(0), v->row_count, vcc);
    EMIT(code, V_MUL, column, k->column_stride[which], column);
}

/* Loads C or stores D, from the lane's row number `repeat` on, in the column last entered. */
static void transfer(const kernel *k, const variant *v, output_index which, uint32_t repeat, operand data) {
    program *code = k->code;
    const uint32_t run = k->shape->sides[SIDE_A].run;
    const uint32_t bytes = croc_types[v->type].bytes;
    const operand table = v->stores->row_table;
    if (!v->is_whole) {
        EMIT(code, V_SUB, v->offset, at(table, repeat), v->first_row);
        EMIT(code, V_BELOW, vcc, v->offset, v->row_count);
        EMIT(code, V_SHIFT_ADD, v->offset, at(table, repeat), imm(log2_of(bytes)), v->column_offset);
        EMIT(code, V_SELECT, v->offset, imm(MASKED_OFFSET), v->offset, vcc);
    } else if (repeat % run == 0) {
        EMIT(code, V_ADD, v->offset, v->column_offset, at(table, repeat / run * OUTPUTS + which));
    }
    const uint32_t access_bytes = v->rows * bytes;
    const opcode op = wider_access(which == OUTPUT_C ? LOAD_1 : STORE_1, access_bytes);
    instruction *access = EMIT(code, op, slice(data, 0, croc_ceil_u32(access_bytes, 4)), v->offset, k->output[which]);
    access->offset = v->is_whole ? repeat % run * bytes : 0;
}

/* A real beta skips this, so that an infinite part of C does not turn the other into NaN. */
static void add_imaginary_multiple(const kernel *k, operand values, operand c) {
    program *code = k->code;
    const uint32_t words = 2 * k->shape->accumulator_words;
    const operand bits = allocate(code, SGPR, 1);
    const operand added = new_label(code);
    EMIT(code, S_SHIFT_LEFT, bits, at(k->beta, words - 1), imm(1));
    if (k->shape->accumulator_words > 1) {
        EMIT(code, S_OR, bits, bits, at(k->beta, words - 2));
    }
    EMIT(code, S_EQUAL, bits, imm(0));
    EMIT(code, S_BRANCH_IF, added);
    for (uint32_t first = 0; first < values.count; first += words) {
        add_scaled_by_part(k, slice(values, first, words), k->beta, 1, slice(c, first, words), false);
    }
    place_label(code, added);
}

static void add_c(const kernel *k, const variant *v) {
    program *code = k->code;
    const operand values = v->stores->values;
    const uint32_t rows = k->shape->sides[SIDE_A].repeats;
    const uint32_t count = v->stores->columns * rows;
    const uint32_t words = values.count / count;
    open_scope(code);
    const operand c = allocate(code, VGPR, values.count);
    for (uint32_t i = 0; i < count; i += v->rows) {
        if (i % rows == 0) {
            enter_column(k, v, OUTPUT_C, i / rows);
        }
        transfer(k, v, OUTPUT_C, i % rows, at(c, i * words));
    }
    if (v->type == CROC_F8) {
        widen_bytes(k, c, v->rows);
    }
    for (uint32_t i = 0; i < count; i++) {
        operand term = slice(c, i * words, words);
        if (croc_types[v->type].bytes == 2) {
            const uint32_t in_access = i % v->rows;
            widen(code, v->type, v->scratch, at(c, i - in_access + in_access / 2), in_access % 2 * 2);
            term = v->scratch;
        }
        add_scaled_by_part(k, slice(values, i * words, words), k->beta, 0, term, false);
    }
    if (k->shape->parts > 1) {
        add_imaginary_multiple(k, values, c);
    }
    close_scope(code);
}

/* Rounds to nearest even in place. An f16 ends up in the lower half, a bf16 in the upper. */
static void round_to_half(const kernel *k, const variant *v, operand value) {
    program *code = k->code;
    if (v->type == CROC_F16) {
        EMIT(code, V_F16_FROM_F32, value, value);
        return;
    }
    EMIT(code, V_IS_NUMBER, vcc, value, value);
    EMIT(code, V_FIELD, v->scratch, value, imm(16), imm(1));
    EMIT(code, V_ADD3, value, value, v->scratch, v->rounding);
    EMIT(code, V_SELECT, value, imm(UINT32_MAX), value, vcc);
}

/* Packs one access's values into its first registers. */
static void narrow(const kernel *k, const variant *v, operand values) {
    program *code = k->code;
    for (uint32_t i = 0; i < v->rows; i += 2) {
        const operand low = at(values, i);
        const operand high = at(values, croc_min_u32(i + 1, v->rows - 1));
        if (v->type == CROC_BF16 && k->shape->family->rounds_bf16) {
            EMIT(code, V_BF16_PAIR, at(values, i / 2), low, high);
            continue;
        }
        round_to_half(k, v, low);
        if (v->rows > 1) {
            round_to_half(k, v, high);
            EMIT(code, V_PERMUTE, at(values, i / 2), high, low, v->halves);
        } else if (v->type == CROC_BF16) {
            EMIT(code, V_SHIFT_RIGHT, low, imm(16), low);
        }
    }
}

static void store_d(const kernel *k, const variant *chosen) {
    program *code = k->code;
    const epilogue_batch *stores = chosen->stores;
    const uint32_t rows = k->shape->sides[SIDE_A].repeats;
    const uint32_t count = stores->columns * rows;
    const bool is_narrow = croc_types[chosen->type].bytes == 2;
    variant v = *chosen;
    v.rounding = constant(code, v.type == CROC_BF16 ? 0x7fff : 0);
    if (croc_types[v.type].bytes < 4 && v.rows > 1) {
        v.halves = constant(code, v.type == CROC_BF16 ? 0x07060302 : 0x05040100);
    }
    for (uint32_t i = 0; i < count; i += v.rows) {
        const operand values = at(stores->values, i * (stores->values.count / count));
        if (i % rows == 0) {
            enter_column(k, &v, OUTPUT_D, i / rows);
        }
        if (is_narrow) {
            narrow(k, &v, values);
        } else if (v.type == CROC_F8) {
            join_pairs(code, stores->values, i, v.rows, v.halves);
        }
        transfer(k, &v, OUTPUT_D, i % rows, values);
    }
}

static void emit_variant(const kernel *k, const epilogue_batch *stores, output_index which, croc_type type,
                         bool is_whole) {
    static const char *const comments[OUTPUTS][2] = {{"Add beta * C by elements", "Add beta * C by vectors"},
                                                     {"Store by elements", "Store by vectors"}};
    program *code = k->code;
    open_scope(code);
    variant v = {.stores = stores, .type = type, .is_whole = is_whole};
    v.rows = is_whole ? croc_min_u32(k->shape->sides[SIDE_A].run, ACCESS_BYTES / croc_types[type].bytes) : 1;
    v.column_offset = allocate(code, is_whole ? SGPR : VGPR, 1);
    v.first_row = allocate(code, VGPR, 1);
    v.row_count = allocate(code, VGPR, 1);
    v.offset = allocate(code, VGPR, 1);
    v.scratch = allocate(code, VGPR, 1);
    comment(code, comments[which][is_whole]);
    (which == OUTPUT_C ? add_c : store_d)(k, &v);
    close_scope(code);
}

/* Emits the variants of each type, and the branches that pick one. Each ends in a jump to `done`. */
static void emit_variants(const kernel *k, const epilogue_batch *stores, output_index which, operand done) {
    program *code = k->code;
    output_choice choices[MOST_OUTPUT_CHOICES];
    const size_t count = list_outputs(k->shape, choices);
    operand entries[MOST_OUTPUT_CHOICES];
    for (size_t i = 0; i < count; i++) {
        entries[i] = new_label(code);
        if (i > 0) {
            branch_on_flag(k, S_BRANCH_IF, choices[i].flag, entries[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const operand ragged = new_label(code);
        place_label(code, entries[i]);
        if (which == OUTPUT_D && choices[i].type == CROC_F8) {
            round_to_pairs(k, stores->values);
        }
        EMIT(code, S_EQUAL, stores->is_whole, imm(0));
        EMIT(code, S_BRANCH_IF, ragged);
        emit_variant(k, stores, which, choices[i].type, true);
        EMIT(code, S_BRANCH, done);
        place_label(code, ragged);
        emit_variant(k, stores, which, choices[i].type, false);
        EMIT(code, S_BRANCH, done);
    }
}

/* A plain GEMM with beta = 0 goes to its stores in one jump. */
void store_batch(const kernel *k, const epilogue_batch *stores, operand done) {
    program *code = k->code;
    const operand added = new_label(code);
    const operand finished = new_label(code);
    if (fuses(k->shape)) {
        branch_if_plain(k, finished);
        scale_and_bias(k, stores);
    }
    EMIT(code, S_EQUAL, k->has_beta, imm(0));
    EMIT(code, S_BRANCH_IF, added);
    emit_variants(k, stores, OUTPUT_C, added);
    place_label(code, added);
    if (fuses(k->shape)) {
        activate(k, stores);
    }
    if (quantizes(k->shape)) {
        measure_and_scale(k, stores);
    }
    place_label(code, finished);
    emit_variants(k, stores, OUTPUT_D, done);
}
