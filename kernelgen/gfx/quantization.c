/* The end of an FP8 kernel's epilogue: the scales of C and D, amax, and the conversion to 8 bits. */
#include "bits.h"
#include "emit.h"
#include "epilogue.h"

#define QUANTIZATION(member) offsetof(croc_gemm_quantizing_args, quantization.member)

enum { D_SCALE, AMAX };          /* the words of epilogue_batch.quantization */
enum { FINITE_CLASSES = 0x1f8 }; /* of v_cmp_class_f32: normals, subnormals and zeros */
enum { LARGEST_E4M3 = 448, LARGEST_E4M3_FNUZ = 240, LARGEST_E5M2 = 57344 };

bool quantizes(const plan *shape) {
    return narrows(shape) && !takes_groups(shape);
}

uint32_t quantization_flags(const plan *shape) {
    return quantizes(shape) ? 1U << CROC_GEMM_C_SCALE | 1U << CROC_GEMM_D_SCALE | 1U << CROC_GEMM_AMAX : 0;
}

/* Jumps to `absent` if the flag is not set. */
static void load_scale(const kernel *k, operand scale, croc_gemm_flag flag, size_t argument, operand absent) {
    open_scope(k->code);
    const operand address = allocate(k->code, SGPR, 2);
    branch_on_flag(k, S_BRANCH_UNLESS, flag, absent);
    load_arguments(k, address, argument);
    EMIT(k->code, S_LOAD_4, scale, address, imm(0));
    close_scope(k->code);
}

void prepare_quantization(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    const operand scale = at(stores->quantization, D_SCALE);
    const operand has_no_c_scale = new_label(code);
    const operand has_no_d_scale = new_label(code);
    open_scope(code);
    const operand product = allocate(code, VGPR, 1);
    EMIT(code, S_MOV, at(stores->quantization, AMAX), imm(0));
    load_scale(k, scale, CROC_GEMM_C_SCALE, QUANTIZATION(c_scale), has_no_c_scale);
    EMIT(code, V_MOV, product, at(k->beta, 0));
    EMIT(code, V_MUL_F32, product, scale, product);
    EMIT(code, V_FIRST_LANE, at(k->beta, 0), product);
    place_label(code, has_no_c_scale);
    load_scale(k, scale, CROC_GEMM_D_SCALE, QUANTIZATION(d_scale), has_no_d_scale);
    place_label(code, has_no_d_scale);
    close_scope(code);
}

/* Replaces each line by the bits of a magnitude, or by none if it lies outside the matrix. */
static void mask_lines(const kernel *k, side_index side, operand lines) {
    undo_edge_shift(k, side, lines);
    for (uint32_t i = 0; i < lines.count; i++) {
        EMIT(k->code, V_BELOW, vcc, at(lines, i), k->remaining[side]);
        EMIT(k->code, V_SELECT, at(lines, i), imm(0), imm(UINT32_MAX), vcc);
        EMIT(k->code, V_SHIFT_RIGHT, at(lines, i), imm(1), at(lines, i));
    }
}

/* Each turn takes the first lane that is still larger. Few are, so this is shorter than a tree. */
static void raise_to_largest_lane(program *code, operand maximum, operand values) {
    const operand lane = allocate(code, SGPR, 1);
    const operand again = new_label(code);
    const operand done = new_label(code);
    place_label(code, again);
    EMIT(code, V_LESS, vcc, maximum, values);
    EMIT(code, S_BRANCH_IF_NO_LANE, done);
    EMIT(code, S_FIRST_LANE_SET, lane, vcc);
    EMIT(code, V_READ_LANE, maximum, values, lane);
    EMIT(code, S_BRANCH, again);
    place_label(code, done);
}

/* Magnitudes are compared as integers, among which a NaN is the largest. The values lie column after column. */
static void measure(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    open_scope(code);
    const operand rows = allocate(code, VGPR, k->shape->sides[SIDE_A].repeats);
    const operand columns = allocate(code, VGPR, stores->columns);
    find_rows(k, rows);
    mask_lines(k, SIDE_A, rows);
    find_columns(k, stores, columns);
    mask_lines(k, SIDE_B, columns);
    const operand magnitude = allocate(code, VGPR, 1);
    const operand of_column = allocate(code, VGPR, 1);
    const operand largest = at(columns, 0);
    for (uint32_t column = 0; column < columns.count; column++) {
        EMIT(code, V_AND, of_column, at(rows, 0), at(stores->values, column * rows.count));
        for (uint32_t row = 1; row < rows.count; row++) {
            EMIT(code, V_AND, magnitude, at(rows, row), at(stores->values, column * rows.count + row));
            EMIT(code, V_MAX, of_column, of_column, magnitude);
        }
        EMIT(code, V_AND, at(columns, column), at(columns, column), of_column);
        if (column > 0) {
            EMIT(code, V_MAX, largest, largest, at(columns, column));
        }
    }
    raise_to_largest_lane(code, at(stores->quantization, AMAX), largest);
    close_scope(code);
}

void measure_and_scale(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    const operand measured = new_label(code);
    const operand scaled = new_label(code);
    comment(code, "amax, and the scale of D");
    branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_AMAX, measured);
    measure(k, stores);
    place_label(code, measured);
    branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_D_SCALE, scaled);
    for (uint32_t i = 0; i < stores->values.count; i++) {
        EMIT(code, V_MUL_F32, at(stores->values, i), at(stores->quantization, D_SCALE), at(stores->values, i));
    }
    place_label(code, scaled);
}

/* The buffer holds only the first lane's word. */
void store_amax(const kernel *k, const epilogue_batch *stores) {
    program *code = k->code;
    const operand absent = new_label(code);
    open_scope(code);
    const operand descriptor = allocate(code, SGPR, 4);
    const operand offset = allocate(code, VGPR, 1);
    const operand value = allocate(code, VGPR, 1);
    branch_on_flag(k, S_BRANCH_UNLESS, CROC_GEMM_AMAX, absent);
    load_arguments(k, slice(descriptor, 0, 2), QUANTIZATION(amax));
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_SIZE), imm(sizeof(float)));
    EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_FORMAT), imm(k->shape->isa->buffer_format));
    scaled_field(k, offset, 0, k->shape->isa->wave, sizeof(float));
    EMIT(code, V_MOV, value, at(stores->quantization, AMAX));
    trim_address(code, descriptor);
    EMIT(code, k->shape->isa->split_counters ? ATOMIC_MAX_SCOPED : ATOMIC_MAX, value, offset, descriptor);
    place_label(code, absent);
    close_scope(code);
}

/* Converts each `step` of the values into the first of them, by the op for the format of C and D. */
static void convert(const kernel *k, opcode for_e4m3, opcode for_e5m2, operand values, uint32_t step) {
    program *code = k->code;
    const operand ends[] = {new_label(code), new_label(code)};
    branch_on_flag(k, S_BRANCH_IF, CROC_GEMM_OUTPUT_IS_E5M2, ends[0]);
    for (size_t is_e5m2 = 0; is_e5m2 < 2; is_e5m2++) {
        for (uint32_t i = 0; i < values.count; i += step) {
            EMIT(code, is_e5m2 ? for_e5m2 : for_e4m3, at(values, i), at(values, i),
                 step > 1 ? at(values, croc_min_u32(i + 1, values.count - 1U)) : none);
        }
        if (!is_e5m2) {
            EMIT(code, S_BRANCH, ends[1]);
        }
        place_label(code, ends[is_e5m2]);
    }
}

void widen_bytes(const kernel *k, operand values, uint32_t rows) {
    for (uint32_t i = values.count; i-- > 0;) {
        const uint32_t byte = i % rows;
        if (byte > 0) {
            EMIT(k->code, V_SHIFT_RIGHT, at(values, i), imm(byte % 4 * 8), at(values, i - byte + byte / 4));
        }
    }
    convert(k, V_F32_FROM_E4M3, V_F32_FROM_E5M2, values, 1);
}

/* The conversion would turn what overflows into a NaN or an infinity, as it should only what is not finite. */
void round_to_pairs(const kernel *k, operand values) {
    program *code = k->code;
    open_scope(code);
    const operand clamped = allocate(code, VGPR, 1);
    const operand largest = allocate(code, SGPR, 1);
    const operand finite = constant(code, FINITE_CLASSES);
    EMIT(code, S_MOV, largest, float_constant(croc_is_fnuz(k->shape->spec->type) ? LARGEST_E4M3_FNUZ : LARGEST_E4M3));
    EMIT(code, S_BIT_TEST, k->flags, imm(CROC_GEMM_OUTPUT_IS_E5M2));
    EMIT(code, S_SELECT, largest, float_constant(LARGEST_E5M2), largest);
    for (uint32_t i = 0; i < values.count; i++) {
        EMIT(code, V_IS_IN_CLASSES, vcc, at(values, i), finite);
        EMIT(code, V_MEDIAN_F32, clamped, at(values, i), negative(largest), largest);
        EMIT(code, V_SELECT, at(values, i), at(values, i), clamped, vcc);
    }
    convert(k, V_E4M3_PAIR, V_E5M2_PAIR, values, 2);
    close_scope(code);
}

void join_pairs(program *code, operand values, uint32_t first, uint32_t rows, operand low_halves) {
    if (first % 2 != 0) {
        EMIT(code, V_SHIFT_RIGHT, at(values, first), imm(8), at(values, first - 1));
    }
    for (uint32_t i = 0; i + 2 < rows; i += 4) {
        EMIT(code, V_PERMUTE, at(values, first + i / 4), at(values, first + i + 2), at(values, first + i), low_halves);
    }
}
