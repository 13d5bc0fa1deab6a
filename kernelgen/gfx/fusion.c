/* The fused part of the epilogue: scales and a bias before beta * C is added, and an activation after. A plain GEMM
 * branches past each. */
#include "bits.h"
#include "emit.h"
#include "epilogue.h"

#define FUSION(member) offsetof(croc_gemm_fused_args, fusion.member)
#define BROADCAST_WORD(member) ((uint32_t)(offsetof(croc_broadcast, member) / 4))

enum { BROADCAST_WORDS = 8 }; /* a load's width, which covers a croc_broadcast */
enum { ACTIVATION_WORD = (FUSION(activation) - FUSION(limits)) / 4 };

enum {
    SCALAR_FLAGS = 1U << CROC_GEMM_FIRST_SCALAR | 1U << CROC_GEMM_SECOND_SCALAR,
    VECTOR_SCALE_FLAGS = 1U << CROC_GEMM_ROW_SCALE | 1U << CROC_GEMM_COLUMN_SCALE,
    VECTOR_FLAGS = VECTOR_SCALE_FLAGS | 1U << CROC_GEMM_BIAS,
    FUSED_FLAGS = SCALAR_FLAGS | VECTOR_FLAGS | 1U << CROC_GEMM_ACTIVATION
};

#define LOG2_E 1.4426950408889634

bool fuses(const plan *shape) {
    return shape->type->accumulator == CROC_F32;
}

/* The last needs no test. Only a group's record can name the first three. */
static const croc_type bias_types[] = {CROC_F64, CROC_I32, CROC_I8, CROC_BF16, CROC_F16, CROC_F32};

enum { BIAS_TYPES = sizeof bias_types / sizeof *bias_types, RARE_BIAS_TYPES = 3 };

static void load_as_f32(program *code, croc_type type, operand lines, operand increment, operand descriptor) {
    const uint32_t bytes = croc_types[type].bytes;
    open_scope(code);
    const operand offset = allocate(code, VGPR, 1);
    const operand wide = type == CROC_F64 ? allocate(code, VGPR, 2) : none;
    for (uint32_t i = 0; i < lines.count; i++) {
        EMIT(code, V_MUL_24, offset, increment, at(lines, i));
        EMIT(code, wider_access(LOAD_1, bytes), type == CROC_F64 ? wide : at(lines, i), offset, descriptor);
        if (type == CROC_F64) {
            EMIT(code, V_F32_FROM_F64, at(lines, i), wide);
        }
    }
    for (uint32_t i = 0; i < lines.count; i++) {
        if (bytes < 4) {
            widen(code, type, at(lines, i), at(lines, i), 0);
        }
        if (croc_types[type].accumulator == CROC_I32) {
            EMIT(code, V_F32_FROM_I32, at(lines, i), at(lines, i));
        }
    }
    close_scope(code);
}

/* Replaces each of the tile's `lines` by the vector's element for it. A line outside the matrix gets the nearest. */
static void load_elements(const kernel *k, size_t argument, croc_gemm_flag part, side_index side, operand lines) {
    program *code = k->code;
    open_scope(code);
    const operand vector = allocate(code, SGPR, BROADCAST_WORDS);
    const operand descriptor = allocate(code, SGPR, 4);
    const operand last = allocate(code, SGPR, 1);
    const operand increment = at(vector, BROADCAST_WORD(increment));
    const operand type = at(vector, BROADCAST_WORD(type));
    load_arguments(k, vector, argument);
    if (takes_groups(k->shape)) {
        load_group_vector(k, part, slice(vector, BROADCAST_WORD(address), 2), increment, type);
    }
    undo_edge_shift(k, side, lines);
    EMIT(code, S_SUB, last, k->remaining[side], imm(1));
    for (uint32_t i = 0; i < lines.count; i++) {
        EMIT(code, V_MIN_UNSIGNED, at(lines, i), last, at(lines, i));
    }
    add_product(code, descriptor, slice(vector, BROADCAST_WORD(address), 2), k->batch,
                slice(vector, BROADCAST_WORD(batch_stride), 2));
    add_product(code, descriptor, descriptor, k->origin[side], increment);
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_SIZE), imm(OUT_OF_RANGE));
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_FORMAT), imm(k->shape->isa->buffer_format));
    trim_address(code, descriptor);

    const operand loaded = new_label(code);
    for (size_t t = takes_groups(k->shape) ? 0 : RARE_BIAS_TYPES; t + 1 < BIAS_TYPES && part == CROC_GEMM_BIAS; t++) {
        const operand other = new_label(code);
        EMIT(code, S_EQUAL, type, imm(bias_types[t]));
        EMIT(code, S_BRANCH_UNLESS, other);
        load_as_f32(code, bias_types[t], lines, increment, descriptor);
        EMIT(code, S_BRANCH, loaded);
        place_label(code, other);
    }
    load_as_f32(code, CROC_F32, lines, increment, descriptor);
    place_label(code, loaded);
    close_scope(code);
}

static const struct {
    croc_gemm_flag flag;
    size_t argument;
    opcode op;
} row_vectors[ROW_VECTORS] = {{CROC_GEMM_ROW_SCALE, FUSION(row_scale), V_MUL_F32},
                              {CROC_GEMM_BIAS, FUSION(bias), V_ADD_F32}};

void find_rows(const kernel *k, operand rows) {
    const side_plan *a = &k->shape->sides[SIDE_A];
    first_line_of_lane(k, SIDE_A, at(rows, 0), a->run);
    for (uint32_t repeat = 1; repeat < a->repeats; repeat++) {
        EMIT(k->code, V_ADD, at(rows, repeat), imm(line_of_repeat(a, repeat)), at(rows, 0));
    }
}

void find_columns(const kernel *k, const epilogue_batch *stores, operand columns) {
    EMIT(k->code, V_ADD, at(columns, 0), stores->first_column, stores->lane_column);
    for (uint32_t column = 1; column < stores->columns; column++) {
        EMIT(k->code, V_ADD, at(columns, column), imm(column_of_lane(k->shape, column)), at(columns, 0));
    }
}

static void load_rows(const kernel *k, size_t which, operand rows) {
    find_rows(k, rows);
    load_elements(k, row_vectors[which].argument, row_vectors[which].flag, SIDE_A, rows);
}

/* With alpha = 0 no scale counts, so that one that is not finite makes no NaN. */
static void fold_scalars_into_alpha(const kernel *k) {
    program *code = k->code;
    const operand alpha = at(k->alpha, 0);
    open_scope(code);
    const operand addresses = allocate(code, SGPR, 4);
    const operand scale = allocate(code, SGPR, 1);
    const operand product = allocate(code, VGPR, 1);
    if (takes_groups(k->shape)) {
        load_group_scalars(k, addresses);
    } else {
        load_arguments(k, addresses, FUSION(scalars));
    }
    EMIT(code, S_SHIFT_LEFT, scale, alpha, imm(1));
    EMIT(code, S_SELECT, scale, imm(0), imm(SCALAR_FLAGS | VECTOR_SCALE_FLAGS));
    EMIT(code, S_AND_NOT, k->flags, k->flags, scale);
    EMIT(code, V_MOV, product, alpha);
    for (uint32_t i = 0; i < 2; i++) {
        const operand absent = new_label(code);
        branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_FIRST_SCALAR + i, absent);
        EMIT(code, S_LOAD_4, scale, slice(addresses, 2 * i, 2), imm(0));
        EMIT(code, V_MUL_F32, product, scale, product);
        place_label(code, absent);
    }
    EMIT(code, V_FIRST_LANE, alpha, product);
    close_scope(code);
}

void prepare_fusion(const kernel *k, epilogue_batch *stores, bool holds_rows) {
    program *code = k->code;
    const operand plain = new_label(code);
    stores->activation = allocate(code, SGPR, 4);
    stores->quantization = quantizes(k->shape) ? allocate(code, SGPR, 2) : none;
    for (size_t which = 0; which < ROW_VECTORS && holds_rows; which++) {
        stores->held_rows[which] = allocate(code, VGPR, k->shape->sides[SIDE_A].repeats);
    }
    comment(code, "What a fused epilogue keeps for the whole tile");
    branch_on_any_flag(k, S_BRANCH_UNLESS, FUSED_FLAGS | quantization_flags(k->shape), plain);
    if (quantizes(k->shape)) {
        prepare_quantization(k, stores);
    }
    if (takes_groups(k->shape)) {
        load_group_activation(k, stores->activation, at(stores->activation, ACTIVATION_WORD));
    } else {
        load_arguments(k, stores->activation, FUSION(limits));
    }
    fold_scalars_into_alpha(k);
    for (size_t which = 0; which < ROW_VECTORS && holds_rows; which++) {
        const operand absent = new_label(code);
        branch_on_flag(k, S_BRANCH_UNLESS, row_vectors[which].flag, absent);
        load_rows(k, which, stores->held_rows[which]);
        place_label(code, absent);
    }
    place_label(code, plain);
}

static void scale_columns(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    const uint32_t rows = k->shape->sides[SIDE_A].repeats;
    const operand absent = new_label(code);
    branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_COLUMN_SCALE, absent);
    open_scope(code);
    const operand scales = allocate(code, VGPR, stores->columns);
    find_columns(k, stores, scales);
    load_elements(k, FUSION(column_scale), CROC_GEMM_COLUMN_SCALE, SIDE_B, scales);
    for (uint32_t i = 0; i < stores->values.count; i++) {
        EMIT(code, V_MUL_F32, at(stores->values, i), at(scales, i / rows), at(stores->values, i));
    }
    close_scope(code);
    place_label(code, absent);
}

void branch_if_plain(const kernel *k, operand label) {
    open_scope(k->code);
    const operand parts = allocate(k->code, SGPR, 1);
    EMIT(k->code, S_AND, parts, k->flags,
         imm(VECTOR_FLAGS | 1U << CROC_GEMM_ACTIVATION | quantization_flags(k->shape)));
    EMIT(k->code, S_OR, parts, parts, k->has_beta);
    EMIT(k->code, S_BRANCH_UNLESS, label);
    close_scope(k->code);
}

void scale_and_bias(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    const uint32_t count = k->shape->sides[SIDE_A].repeats;
    const operand plain = new_label(code);
    comment(code, "Scale the batch by columns and by rows, and add the bias");
    branch_on_any_flag(k, S_BRANCH_UNLESS, VECTOR_FLAGS, plain);
    scale_columns(k, stores);
    for (size_t which = 0; which < ROW_VECTORS; which++) {
        const operand absent = new_label(code);
        branch_on_flag(k, S_BRANCH_UNLESS, row_vectors[which].flag, absent);
        open_scope(code);
        operand rows = stores->held_rows[which];
        if (rows.kind == NO_OPERAND) {
            rows = allocate(code, VGPR, count);
            load_rows(k, which, rows);
        }
        for (uint32_t i = 0; i < stores->values.count; i++) {
            EMIT(code, row_vectors[which].op, at(stores->values, i), at(rows, i % count), at(stores->values, i));
        }
        close_scope(code);
        place_label(code, absent);
    }
    place_label(code, plain);
}

/* result = a op b, for each register. An operand that is one register or a constant serves them all. */
static void for_each(program *code, opcode op, operand result, operand a, operand b) {
    for (uint32_t i = 0; i < result.count; i++) {
        EMIT(code, op, at(result, i), a.count > 1 ? at(a, i) : a, b.count > 1 ? at(b, i) : b);
    }
}

/* The median would drop a NaN. */
static void clamp(const kernel *k, operand values, operand limits) {
    program *code = k->code;
    open_scope(code);
    const operand upper = allocate(code, VGPR, 1);
    const operand clamped = allocate(code, VGPR, 1);
    EMIT(code, V_MOV, upper, at(limits, 1));
    if (takes_groups(k->shape)) {
        EMIT(code, V_MAX_F32, upper, at(limits, 0), upper); /* a record's limits may be out of order */
    }
    for (uint32_t i = 0; i < values.count; i++) {
        EMIT(code, V_IS_NUMBER, vcc, at(values, i), at(values, i));
        EMIT(code, V_MEDIAN_F32, clamped, at(values, i), at(limits, 0), upper);
        EMIT(code, V_SELECT, at(values, i), at(values, i), clamped, vcc);
    }
    close_scope(code);
}

/* The gate is 1 / (1 + 2^t), with t linear in x, or for GELU cubic. A gate of 0 gives 0 even for an infinite x. */
static void gate(const kernel *k, operand values, operand activation) {
    program *code = k->code;
    open_scope(code);
    const operand gates = allocate(code, VGPR, values.count);
    const operand linear = new_label(code);
    const operand exponentiate = new_label(code);
    const operand alone = new_label(code);
    const operand done = new_label(code);
    const operand factor = allocate(code, SGPR, 1);
    const operand first_term = allocate(code, VGPR, 1);
    EMIT(code, S_EQUAL, activation, imm(CROC_GELU));
    EMIT(code, S_BRANCH_UNLESS, linear);
    EMIT(code, S_MOV, factor, float_constant(-LOG2_E * CROC_GELU_CUBIC));
    EMIT(code, V_MOV, first_term, float_constant(-LOG2_E * CROC_GELU_LINEAR));
    for_each(code, V_MUL_F32, gates, values, values);
    for (uint32_t i = 0; i < values.count; i++) {
        EMIT(code, V_FMA_F32, at(gates, i), factor, at(gates, i), first_term);
    }
    for_each(code, V_MUL_F32, gates, values, gates);
    EMIT(code, S_BRANCH, exponentiate);
    place_label(code, linear);
    EMIT(code, S_MOV, factor, float_constant(-LOG2_E));
    for_each(code, V_MUL_F32, gates, factor, values);
    place_label(code, exponentiate);
    for_each(code, V_EXP2_F32, gates, gates, none);
    for_each(code, V_ADD_F32, gates, float_constant(1), gates);
    for_each(code, V_RECIPROCAL_F32, gates, gates, none);
    EMIT(code, S_EQUAL, activation, imm(CROC_SIGMOID));
    EMIT(code, S_BRANCH_IF, alone);
    for_each(code, V_MUL_ZERO_WINS, values, values, gates);
    EMIT(code, S_BRANCH, done);
    place_label(code, alone);
    for_each(code, V_MOV, values, gates, none);
    place_label(code, done);
    close_scope(code);
}

void activate(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    const operand activation = at(stores->activation, ACTIVATION_WORD);
    const operand gated = new_label(code);
    const operand done = new_label(code);
    comment(code, "The activation");
    branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_ACTIVATION, done);
    EMIT(code, S_EQUAL, activation, imm(CROC_CLAMP));
    EMIT(code, S_BRANCH_UNLESS, gated);
    clamp(k, stores->values, stores->activation);
    EMIT(code, S_BRANCH, done);
    place_label(code, gated);
    gate(k, stores->values, activation);
    place_label(code, done);
}
