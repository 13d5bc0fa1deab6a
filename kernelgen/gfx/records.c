/* The arguments that a group's record changes. Each function leaves them as load_arguments() would have. */
#include "bits.h"
#include "emit.h"

enum { MOST_REQUESTS = 10, CODE_BITS = 4, INFINITY_BITS = 0x7f800000 };

/* Fields are fetched together, since each takes two scalar loads in turn. */
typedef struct {
    struct {
        uint32_t field;
        operand into;
    } of[MOST_REQUESTS];
    size_t count;
} requests;

static void request(requests *list, uint32_t field, operand into) {
    list->of[list->count].field = field;
    list->of[list->count++].into = into;
}

static void fetch(const kernel *k, const requests *list) {
    program *code = k->code;
    operand offsets[MOST_REQUESTS];
    open_scope(code);
    for (size_t i = 0; i < list->count; i++) {
        offsets[i] = allocate(code, SGPR, 1);
        load_arguments(k, offsets[i], GROUP_TABLE(offsets) + list->of[i].field * sizeof(uint32_t));
    }
    for (size_t i = 0; i < list->count; i++) {
        EMIT(code, wider_access(S_LOAD_4, list->of[i].into.count), list->of[i].into, k->groups.record, offsets[i]);
    }
    close_scope(code);
}

static operand member_of(operand matrices, uint32_t index, uint32_t word) {
    return slice(matrices, index * OPERAND_WORDS + word, 2);
}

/* Of A and B, or of C and D. The strides come in elements, by way of the offset. */
static void request_matrices(requests *list, uint32_t first, operand matrices) {
    for (uint32_t i = 0; i < 2; i++) {
        request(list, CROC_GROUP_MATRIX + first + i, member_of(matrices, i, OPERAND_WORD(base)));
        request(list, CROC_GROUP_LINE_STRIDE + first + i, at(member_of(matrices, i, OPERAND_WORD(offset)), 0));
        request(list, CROC_GROUP_BATCH_STRIDE + first + i, at(member_of(matrices, i, OPERAND_WORD(offset)), 1));
    }
}

/* Both the row stride and the column stride get that of the lines. */
static void complete_matrices(program *code, operand matrices, operand element_bytes) {
    static const uint32_t strides[] = {OPERAND_WORD(row_stride), OPERAND_WORD(batch_stride)};
    for (uint32_t i = 0; i < 2; i++) {
        const operand elements = member_of(matrices, i, OPERAND_WORD(offset));
        for (uint32_t which = 0; which < 2; which++) {
            const operand bytes = member_of(matrices, i, strides[which]);
            EMIT(code, S_MUL, at(bytes, 0), at(elements, which), element_bytes);
            EMIT(code, S_MUL_HIGH, at(bytes, 1), at(elements, which), element_bytes);
        }
        EMIT(code, S_MOV_64, member_of(matrices, i, OPERAND_WORD(column_stride)), member_of(matrices, i, strides[0]));
        EMIT(code, S_MOV_64, elements, imm(0));
    }
}

void load_group_inputs(const kernel *k, operand matrices) {
    requests list = {0};
    request(&list, CROC_GROUP_M, k->extent[SIDE_A]);
    request(&list, CROC_GROUP_N, k->extent[SIDE_B]);
    request(&list, CROC_GROUP_K, k->depth);
    request(&list, CROC_GROUP_ALPHA, at(k->alpha, 0));
    request_matrices(&list, 0, matrices);
    fetch(k, &list);
    EMIT(k->code, S_MOV, at(k->alpha, 1), imm(0));
    EMIT(k->code, S_MOV, k->split_depth, k->depth);
    complete_matrices(k->code, matrices, imm(k->shape->type->bytes));
}

void load_group_outputs(const kernel *k, operand matrices, operand element_bytes) {
    requests list = {0};
    request(&list, CROC_GROUP_BETA, at(k->beta, 0));
    request_matrices(&list, SIDES, matrices);
    fetch(k, &list);
    complete_matrices(k->code, matrices, element_bytes);
}

/* Fetches the list, and with it the meaning of a code. The shift counts modulo 64. */
static void fetch_with_code(const kernel *k, requests *list, uint32_t field, size_t table, operand meaning) {
    program *code = k->code;
    open_scope(code);
    const operand meanings = allocate(code, SGPR, 2);
    load_arguments(k, meanings, table);
    request(list, field, meaning);
    fetch(k, list);
    EMIT(code, S_MUL, meaning, meaning, imm(CODE_BITS));
    EMIT(code, S_SHIFT_RIGHT_64, meanings, meanings, meaning);
    EMIT(code, S_AND, meaning, at(meanings, 0), imm((1U << CODE_BITS) - 1));
    close_scope(code);
}

/* The parts of a fusion that have an address lie in the same order among the fields and among the flags. */
static uint32_t field_of(croc_gemm_flag part) {
    _Static_assert(CROC_GROUP_BIAS - CROC_GROUP_FIRST_SCALAR == CROC_GEMM_BIAS - CROC_GEMM_FIRST_SCALAR, "see above");
    return CROC_GROUP_FIRST_SCALAR + (part - CROC_GEMM_FIRST_SCALAR);
}

void find_group_flags(const kernel *k) {
    program *code = k->code;
    requests list = {0};
    open_scope(code);
    const operand word = allocate(code, SGPR, 1);
    comment(code, "The parts of the fusion that this group has");
    for (croc_gemm_flag part = CROC_GEMM_FIRST_SCALAR; part <= CROC_GEMM_BIAS; part++) {
        request(&list, field_of(part), allocate(code, SGPR, 2));
    }
    fetch_with_code(k, &list, CROC_GROUP_ACTIVATION_CODE, GROUP_TABLE(activations), word);
    EMIT(code, S_OR, k->flags, k->flags, imm(1U << CROC_GEMM_ACTIVATION));
    for (croc_gemm_flag part = CROC_GEMM_ACTIVATION; part >= CROC_GEMM_FIRST_SCALAR; part--) {
        const operand given = list.of[part - CROC_GEMM_FIRST_SCALAR].into;
        _Static_assert(CROC_IDENTITY == 0 && CROC_GEMM_ACTIVATION == CROC_GEMM_BIAS + 1, "it is as an address of 0");
        EMIT(code, S_OR, word, at(given, 0), at(given, given.count - 1U));
        EMIT(code, S_SELECT, word, imm(0), imm(1U << part));
        EMIT(code, S_AND_NOT, k->flags, k->flags, word);
    }
    close_scope(code);
}

void load_group_scalars(const kernel *k, operand addresses) {
    requests list = {0};
    request(&list, CROC_GROUP_FIRST_SCALAR, slice(addresses, 0, 2));
    request(&list, CROC_GROUP_SECOND_SCALAR, slice(addresses, 2, 2));
    fetch(k, &list);
}

void load_group_vector(const kernel *k, croc_gemm_flag part, operand address, operand increment, operand type) {
    requests list = {0};
    request(&list, field_of(part), address);
    if (part != CROC_GEMM_BIAS) {
        fetch(k, &list);
        return;
    }
    fetch_with_code(k, &list, CROC_GROUP_BIAS_CODE, GROUP_TABLE(bias_types), type);
    uint32_t sizes = 0;
    for (croc_type each = CROC_F16; each <= CROC_I32; each++) {
        sizes |= croc_types[each].is_complex ? 0 : croc_types[each].bytes << each * CODE_BITS;
    }
    EMIT(k->code, S_MUL, increment, type, imm(CODE_BITS));
    EMIT(k->code, S_SHIFT_RIGHT, increment, imm(sizes), increment);
    EMIT(k->code, S_AND, increment, increment, imm((1U << CODE_BITS) - 1));
}

void load_group_activation(const kernel *k, operand limits, operand activation) {
    program *code = k->code;
    requests list = {0};
    request(&list, CROC_GROUP_LOWER_LIMIT, at(limits, 0));
    request(&list, CROC_GROUP_UPPER_LIMIT, at(limits, 1));
    fetch_with_code(k, &list, CROC_GROUP_ACTIVATION_CODE, GROUP_TABLE(activations), activation);
    EMIT(code, S_EQUAL, activation, imm(CROC_RELU));
    EMIT(code, S_SELECT, at(limits, 0), imm(0), at(limits, 0));
    EMIT(code, S_SELECT, at(limits, 1), imm(INFINITY_BITS), at(limits, 1));
    EMIT(code, S_SELECT, activation, imm(CROC_CLAMP), activation);
}
