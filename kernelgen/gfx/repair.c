/* CROC_GEMM_SKIPS_ZEROS_OF_A and _OF_B: sums anew each element of the tile that came out as NaN, from global memory and
 * without the terms that a flagged zero is in. That is rare, so the code is short rather than fast: it works on a
 * lane's first element, and rotates all of them through that place. An alpha that is not finite would spoil a sum whose
 * terms are all left out, so then every sum is made anew, with alpha in each term. */
#include "bits.h"
#include "emit.h"
#include "gemm_args.h"

typedef struct {
    operand starts[SIDES];  /* scalar: the addresses of the item's first k, as input.descriptor has them */
    operand repeats[SIDES]; /* scalar: which of the lane's rows and columns the element is in */
    operand unflagged[SIDES];
    operand weight;  /* scalar, of each term: 1, or a part of alpha that is not finite */
    operand sums;    /* its real products, A's part being the major index */
    operand offsets; /* of its row of A and its column of B */
    operand pending; /* 1 in the lanes that have more to sum, and else 0 */
} repair;

bool skips_zeros(const plan *shape) {
    return shape->type->bytes >= 4 && shape->spec->type != CROC_XF32;
}

static uint32_t products(const plan *shape) {
    return shape->parts * shape->parts;
}

static uint32_t lines_of_lane(const plan *shape, side_index side) {
    return shape->sides[side].repeats * (side == SIDE_B ? shape->atom_accumulators : 1);
}

static operand real_at(const kernel *k, operand run, uint32_t index) {
    return slice(run, index * k->shape->accumulator_words, k->shape->accumulator_words);
}

static void test_for_numbers(const kernel *k, operand a, operand b) {
    EMIT(k->code, a.count == 1 ? V_IS_NUMBER : V_IS_NUMBER_F64, vcc, a, b);
}

/* Sets vcc where the real or the imaginary part of the element is no NaN. Each is made of two products. */
static void test_part(const kernel *k, const repair *r, uint32_t part) {
    test_for_numbers(k, real_at(k, r->sums, part), real_at(k, r->sums, products(k->shape) - 1 - part));
}

static void select_words(const kernel *k, operand to, const operand *chosen) {
    for (uint32_t word = 0; word < to.count; word++) {
        EMIT(k->code, S_SELECT, at(to, word), chosen[word], at(to, word));
    }
}

/* Where alpha gives the weight, it becomes 1. */
static operand take_weight(const kernel *k) {
    program *code = k->code;
    const uint32_t words = k->shape->accumulator_words;
    const operand exponent = imm(words == 1 ? 0x7f800000 : 0x7ff00000);
    const operand zero[] = {imm(0), imm(0)};
    const operand one[] = {imm(words == 1 ? 0x3f800000 : 0), imm(0x3ff00000)};
    const operand weight = allocate(code, SGPR, words);
    open_scope(code);
    const operand bits = allocate(code, SGPR, 1);
    for (uint32_t word = 0; word < words; word++) {
        EMIT(code, S_MOV, at(weight, word), one[word]);
    }
    for (uint32_t part = 0; part < k->shape->parts; part++) {
        const operand number = real_at(k, k->alpha, part);
        EMIT(code, S_AND, bits, at(number, words - 1), exponent);
        EMIT(code, S_EQUAL, bits, exponent);
        select_words(k, weight, (const operand[]){at(number, 0), at(number, words - 1)});
        for (uint32_t cleared = 0; cleared < k->shape->parts; cleared++) {
            select_words(k, real_at(k, k->alpha, cleared), cleared == 0 ? one : zero);
        }
    }
    close_scope(code);
    return weight;
}

/* Makes the sum NaN if the weight is not finite. */
static void spoil_under_weight(const kernel *k, operand sum, operand weight) {
    EMIT(k->code, sum.count == 1 ? V_FMA_F32 : V_FMA_F64, sum, weight, imm(0), sum);
}

/* The total is also NaN for infinities of both signs, which only costs the time to find nothing. */
static void branch_unless_nan(const kernel *k, operand weight, operand label) {
    program *code = k->code;
    const uint32_t words = k->shape->accumulator_words;
    open_scope(code);
    const operand total = allocate(code, VGPR, words);
    const operand copy = allocate(code, VGPR, words);
    move_registers(k, total, real_at(k, k->accumulators, 0));
    for (uint32_t i = 1; i < k->accumulators.count / words; i++) {
        operand term = real_at(k, k->accumulators, i);
        if (term.kind == AGPR) {
            move_registers(k, copy, term);
            term = copy;
        }
        EMIT(code, words == 1 ? V_ADD_F32 : V_ADD_F64, total, total, term);
    }
    spoil_under_weight(k, total, weight);
    test_for_numbers(k, total, total);
    EMIT(code, V_SELECT, at(copy, 0), imm(1), imm(0), vcc);
    EMIT(code, V_BELOW, vcc, imm(0), at(copy, 0));
    EMIT(code, S_BRANCH_IF_NO_LANE, label);
    close_scope(code);
}

/* line_of_repeat() and column_of_lane() at run time. A line outside the matrix is not pending, and loads nothing. */
static void find_line(const kernel *k, const repair *r, side_index side) {
    program *code = k->code;
    const plan *shape = k->shape;
    const uint32_t row_lanes = shape->sides[SIDE_A].lanes;
    const uint32_t run = shape->sides[side].run * (side == SIDE_B ? shape->atom->run : 1);
    const operand line = at(r->offsets, side);
    open_scope(code);
    const operand distance = allocate(code, SGPR, 1);
    EMIT(code, S_AND_NOT, distance, r->repeats[side], imm(run - 1));
    EMIT(code, S_MUL, distance, distance, imm((side == SIDE_A ? row_lanes : shape->isa->wave / row_lanes) - 1));
    EMIT(code, S_ADD, distance, distance, r->repeats[side]);
    first_line_of_lane(k, side, line, run);
    EMIT(code, V_ADD, line, distance, line);
    undo_edge_shift(k, side, line);
    EMIT(code, V_BELOW, vcc, line, k->remaining[side]);
    EMIT(code, V_SELECT, r->pending, imm(0), r->pending, vcc);
    EMIT(code, V_MUL, line, shape->sides[side].along_k ? k->inputs[side].stride : imm(shape->type->bytes), line);
    EMIT(code, V_ADD, line, imm(ACCESS_BYTES), line);
    EMIT(code, V_SELECT, line, imm(MASKED_OFFSET), line, vcc);
    close_scope(code);
}

/* Sets vcc in the pending lanes whose term counts. It looks at bits, so that no mode makes a subnormal 0. */
static void test_term(const kernel *k, const repair *r, const operand factors[SIDES]) {
    program *code = k->code;
    open_scope(code);
    const operand bits = allocate(code, VGPR, SIDES);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        for (uint32_t word = 0; word < factors[side].count; word++) {
            const bool has_sign = (word + 1) % k->shape->accumulator_words == 0;
            EMIT(code, V_SHIFT_OR, at(bits, side), at(factors[side], word), imm(has_sign),
                 word == 0 ? r->unflagged[side] : at(bits, side));
        }
    }
    EMIT(code, V_MIN_UNSIGNED, at(bits, 0), at(bits, 0), at(bits, 1));
    EMIT(code, V_MIN_UNSIGNED, at(bits, 0), at(bits, 0), r->pending);
    EMIT(code, V_BELOW, vcc, imm(0), at(bits, 0));
    close_scope(code);
}

/* The epilogue conjugates, when it combines the products. */
static void add_next_term(const kernel *k, const repair *r) {
    program *code = k->code;
    const plan *shape = k->shape;
    const uint32_t bytes = shape->type->bytes;
    open_scope(code);
    operand factors[SIDES];
    for (side_index side = SIDE_A; side < SIDES; side++) {
        const input *in = &k->inputs[side];
        factors[side] = allocate(code, VGPR, bytes / 4);
        EMIT(code, wider_access(LOAD_1, bytes), factors[side], at(r->offsets, side), in->descriptor);
        add_to_address(code, in->descriptor, shape->sides[side].along_k ? imm(bytes) : in->stride);
    }
    test_term(k, r, factors);
    for (uint32_t part = 0; part < shape->parts; part++) {
        const operand number = real_at(k, factors[SIDE_A], part);
        EMIT(code, number.count == 1 ? V_MUL_F32 : V_MUL_F64, number, r->weight, number);
    }
    const operand added = allocate(code, VGPR, shape->accumulator_words);
    for (uint32_t product = 0; product < products(shape); product++) {
        const operand sum = real_at(k, r->sums, product);
        EMIT(code, sum.count == 1 ? V_FMA_F32 : V_FMA_F64, added, real_at(k, factors[SIDE_A], product / shape->parts),
             real_at(k, factors[SIDE_B], product % shape->parts), sum);
        for (uint32_t word = 0; word < sum.count; word++) {
            EMIT(code, V_SELECT, at(sum, word), at(sum, word), at(added, word), vcc);
        }
    }
    comment(code, "A lane is done once all its parts are NaN");
    for (uint32_t part = 0; part < shape->parts; part++) {
        test_part(k, r, part);
        EMIT(code, V_SELECT, part + 1 == shape->parts ? r->pending : at(added, 0), part == 0 ? imm(0) : at(added, 0),
             r->pending, vcc);
    }
    close_scope(code);
}

static void sum_anew(const kernel *k, const repair *r) {
    program *code = k->code;
    const operand next = new_label(code);
    const operand done = new_label(code);
    open_scope(code);
    const operand terms = allocate(code, SGPR, 1);
    for (uint32_t part = 0; part < k->shape->parts; part++) {
        test_part(k, r, part);
        EMIT(code, V_SELECT, r->pending, imm(1), part == 0 ? imm(0) : r->pending, vcc);
    }
    for (side_index side = SIDE_A; side < SIDES; side++) {
        find_line(k, r, side);
        EMIT(code, S_MOV_64, slice(k->inputs[side].descriptor, 0, 2), r->starts[side]);
    }
    EMIT(code, V_BELOW, vcc, imm(0), r->pending);
    for (uint32_t word = 0; word < r->sums.count; word++) {
        EMIT(code, V_SELECT, at(r->sums, word), at(r->sums, word), imm(0), vcc);
    }
    EMIT(code, S_MOV, terms, imm(0));
    place_label(code, next);
    EMIT(code, V_BELOW, vcc, imm(0), r->pending);
    EMIT(code, S_BRANCH_IF_NO_LANE, done);
    add_next_term(k, r);
    EMIT(code, S_ADD, terms, terms, imm(1));
    EMIT(code, S_LESS, terms, k->k_remaining);
    EMIT(code, S_BRANCH_IF, next);
    place_label(code, done);
    close_scope(code);
}

/* A lane's elements are counted down its columns. */
static operand product_of_element(const kernel *k, uint32_t element, uint32_t product) {
    const uint32_t rows = lines_of_lane(k->shape, SIDE_A);
    return accumulator_of(k, element % rows, element / rows, product);
}

static void repair_first_and_rotate(const kernel *k, const repair *r) {
    const uint32_t last = lines_of_lane(k->shape, SIDE_A) * lines_of_lane(k->shape, SIDE_B) - 1;
    for (uint32_t product = 0; product < products(k->shape); product++) {
        move_registers(k, real_at(k, r->sums, product), product_of_element(k, 0, product));
    }
    spoil_under_weight(k, real_at(k, r->sums, 0), r->weight);
    sum_anew(k, r);
    comment(k->code, "Rotate the accumulators");
    for (uint32_t element = 0; element <= last; element++) {
        for (uint32_t product = 0; product < products(k->shape); product++) {
            move_registers(k, product_of_element(k, element, product),
                           element < last ? product_of_element(k, element + 1, product) : real_at(k, r->sums, product));
        }
    }
}

void emit_repair(kernel *k, operand done) {
    program *code = k->code;
    comment(code, "Where zeros are to be skipped, sum anew what is NaN");
    open_scope(code);
    repair r = {.weight = take_weight(k)};
    branch_unless_nan(k, r.weight, done);
    r.sums = allocate(code, VGPR, products(k->shape) * k->shape->accumulator_words);
    r.offsets = allocate(code, VGPR, SIDES);
    r.pending = allocate(code, VGPR, 1);
    locate_inputs_again(k);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        const operand descriptor = k->inputs[side].descriptor;
        r.starts[side] = allocate(code, SGPR, 2);
        r.repeats[side] = allocate(code, SGPR, 1);
        r.unflagged[side] = allocate(code, SGPR, 1);
        EMIT(code, S_MOV_64, r.starts[side], slice(descriptor, 0, 2));
        EMIT(code, S_MOV, at(descriptor, DESCRIPTOR_SIZE), imm(OUT_OF_RANGE));
        EMIT(code, S_MOV, r.repeats[side], imm(0));
        EMIT(code, S_BIT_TEST, k->flags, imm(CROC_GEMM_SKIPS_ZEROS_OF_A + side));
        EMIT(code, S_SELECT, r.unflagged[side], imm(0), imm(1));
    }
    const operand next = new_label(code);
    place_label(code, next);
    repair_first_and_rotate(k, &r);
    for (side_index side = SIDE_A; side < SIDES; side++) {
        EMIT(code, S_ADD, r.repeats[side], r.repeats[side], imm(1));
        EMIT(code, S_LESS, r.repeats[side], imm(lines_of_lane(k->shape, side)));
        EMIT(code, S_SELECT, r.repeats[side], r.repeats[side], imm(0));
        EMIT(code, S_BRANCH_IF, next);
    }
    EMIT(code, S_BRANCH, done);
    close_scope(code);
}
