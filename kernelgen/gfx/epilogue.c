/* The epilogue: from the accumulators to alpha * A * B. A lane's columns are stored in batches, which share one copy of
 * the code that scales and stores: only the moves out of the accumulators are written for each. */
#include "bits.h"
#include "emit.h"
#include "gemm_args.h"

enum { MOST_BATCH_WORDS = 32, STORE_SCRATCH = 10, REGISTERS_WITHOUT_COST = 40 };

static const struct {
    opcode add, multiply, fused;
} float_ops[] = {[1] = {V_ADD_F32, V_MUL_F32, V_FMA_F32}, [2] = {V_ADD_F64, V_MUL_F64, V_FMA_F64}};

/* A lane's columns are counted through a run of B first, then through the atom's accumulators, then through the runs.
 */
uint32_t column_of_lane(const plan *shape, uint32_t index) {
    const side_plan *b = &shape->sides[SIDE_B];
    const uint32_t run = shape->atom->run;
    const uint32_t in_atom = index / b->run % shape->atom_accumulators;
    const uint32_t atom_column = in_atom % run + in_atom / run * run * (shape->isa->wave / shape->sides[SIDE_A].lanes);
    return index / (b->run * shape->atom_accumulators) * b->run * b->lanes + atom_column * b->run + index % b->run;
}

void add_scaled_by_part(const kernel *k, operand sum, operand scalar, uint32_t part, operand value, bool is_first) {
    program *code = k->code;
    const uint32_t words = k->shape->accumulator_words;
    if (k->shape->type->accumulator == CROC_I32) {
        EMIT(code, V_MUL, is_first ? sum : value, at(scalar, 0), value);
        if (!is_first) {
            EMIT(code, V_ADD, sum, sum, value);
        }
        return;
    }
    const operand factor = slice(scalar, part * words, words);
    for (uint32_t into = 0; into < k->shape->parts; into++) {
        const operand result = slice(sum, into * words, words);
        const operand term = slice(value, (into ^ part) * words, words);
        if (is_first) {
            EMIT(code, float_ops[words].multiply, result, factor, term);
        } else {
            EMIT(code, float_ops[words].fused, result, factor, part > into ? negative(term) : term, result);
        }
    }
}

static void scale_by_alpha(const kernel *k, operand to, operand value) {
    for (uint32_t part = 0; part < k->shape->parts; part++) {
        add_scaled_by_part(k, to, k->alpha, part, value, part == 0);
    }
}

/* The epilogue may use the registers that the main loop did, but no more, or occupancy would fall. */
static uint32_t spare_registers(const kernel *k) {
    const uint32_t in_use = (k->accumulators.kind == VGPR ? k->accumulators.count : 0) +
                            2 * k->shape->sides[SIDE_A].repeats + STORE_SCRATCH +
                            (takes_groups(k->shape) ? SCHEDULER_VGPRS : 0);
    return excess(croc_max_u32(k->code->used[VGPR], REGISTERS_WITHOUT_COST), in_use);
}

static uint32_t batch_columns(const plan *shape, uint32_t room, uint32_t column_words) {
    const uint32_t most_words = croc_min_u32(room / (1 + shape->parts), MOST_BATCH_WORDS);
    uint32_t columns = binary_factor(shape->sides[SIDE_B].repeats * shape->atom_accumulators);
    while (columns > 1 && columns * column_words > most_words) {
        columns /= 2;
    }
    return columns;
}

/* Real accumulators in VGPRs are scaled by the instruction that moves them. */
static bool scales_while_moving(const kernel *k) {
    return k->accumulators.kind == VGPR && k->shape->parts == 1;
}

void move_registers(const kernel *k, operand to, operand from) {
    static const opcode moves[2][2] = {{V_MOV, V_ACC_READ}, {V_ACC_WRITE, V_ACC_MOV}};
    program *code = k->code;
    const opcode op = moves[to.kind == AGPR][from.kind == AGPR];
    for (uint32_t word = 0; word < from.count; word++) {
        if (op != V_ACC_MOV || k->shape->family->unified_registers) {
            EMIT(code, op, at(to, word), at(from, word));
            continue;
        }
        open_scope(code);
        const operand between = allocate(code, VGPR, 1);
        EMIT(code, V_ACC_READ, between, at(from, word));
        EMIT(code, V_ACC_WRITE, at(to, word), between);
        close_scope(code);
    }
}

operand accumulator_of(const kernel *k, uint32_t row, uint32_t column, uint32_t product) {
    const plan *shape = k->shape;
    const uint32_t run = shape->sides[SIDE_B].run;
    const uint32_t parts = shape->parts;
    const uint32_t repeat = column / (run * shape->atom_accumulators) * run + column % run;
    const uint32_t in_atom = column / run % shape->atom_accumulators * shape->accumulator_words;
    const uint32_t first = accumulator_index(shape, row * parts + product / parts, repeat * parts + product % parts);
    return slice(k->accumulators, first + in_atom, shape->accumulator_words);
}

static void move_accumulators(const kernel *k, uint32_t first_column, uint32_t columns, operand raw) {
    const plan *shape = k->shape;
    uint32_t moved = 0;
    for (uint32_t column = first_column; column < first_column + columns; column++) {
        for (uint32_t row = 0; row < shape->sides[SIDE_A].repeats; row++) {
            for (uint32_t product = 0; product < shape->parts * shape->parts; product++) {
                (scales_while_moving(k) ? scale_by_alpha : move_registers)(
                    k, slice(raw, moved, shape->accumulator_words), accumulator_of(k, row, column, product));
                moved += shape->accumulator_words;
            }
        }
    }
}

/* Signs for the products real * imaginary, imaginary * real and imaginary * imaginary. */
static operand conjugation_signs(const kernel *k) {
    program *code = k->code;
    const operand signs = allocate(code, SGPR, 3);
    EMIT(code, S_SHIFT_LEFT, at(signs, 0), k->flags, imm(31 - CROC_GEMM_CONJUGATE_B));
    EMIT(code, S_SHIFT_LEFT, at(signs, 1), k->flags, imm(31 - CROC_GEMM_CONJUGATE_A));
    EMIT(code, S_AND, at(signs, 0), at(signs, 0), imm(1U << 31));
    EMIT(code, S_AND, at(signs, 1), at(signs, 1), imm(1U << 31));
    EMIT(code, S_XOR, at(signs, 2), at(signs, 0), at(signs, 1));
    return signs;
}

static void scale_values(const kernel *k, operand values, operand raw, operand signs) {
    const uint32_t words = k->shape->accumulator_words;
    const uint32_t parts = k->shape->parts;
    for (uint32_t first = 0; first < values.count; first += words * parts) {
        const operand products = slice(raw, first * parts, words * parts);
        if (parts == 2) {
            for (uint32_t i = 0; i < signs.count; i++) {
                const operand top = at(products, (i + 2) * words - 1);
                EMIT(k->code, V_XOR, top, at(signs, i), top);
            }
            const operand real = slice(products, 0, words);
            const operand imaginary = slice(products, words, words);
            EMIT(k->code, float_ops[words].add, real, real, negative(slice(products, 3 * words, words)));
            EMIT(k->code, float_ops[words].add, imaginary, imaginary, slice(products, 2 * words, words));
        }
        scale_by_alpha(k, slice(values, first, words * parts), products);
    }
}

/* Each batch's moves end at `moved`. Returns the label that goes on to the next batch, or ends the item. */
static operand dispatch_batches(const kernel *k, const epilogue_batch *stores, operand raw, operand moved) {
    program *code = k->code;
    const uint32_t batches = k->shape->sides[SIDE_B].repeats * k->shape->atom_accumulators / stores->columns;
    const operand next = new_label(code);
    const uint32_t first_label = code->labels;
    for (uint32_t i = 0; i < batches; i++) {
        new_label(code);
    }
    EMIT(code, S_BRANCH, (operand){LABEL, first_label, 0, false});
    place_label(code, next);
    for (uint32_t i = 1; i < batches; i++) {
        EMIT(code, S_EQUAL, stores->first_column, imm(column_of_lane(k->shape, (i - 1) * stores->columns)));
        EMIT(code, S_BRANCH_IF, (operand){LABEL, croc_min_u32(first_label + i, MAX_LABELS - 1), 0, false});
    }
    if (quantizes(k->shape)) {
        store_amax(k, stores);
    }
    if (takes_groups(k->shape)) {
        take_next_item(k);
    } else {
        EMIT(code, S_END, none);
    }
    for (uint32_t i = 0; i < batches; i++) {
        place_label(code, (operand){LABEL, croc_min_u32(first_label + i, MAX_LABELS - 1), 0, false});
        EMIT(code, S_MOV, stores->first_column, imm(column_of_lane(k->shape, i * stores->columns)));
        move_accumulators(k, i * stores->columns, stores->columns, raw);
        if (i + 1 < batches) {
            EMIT(code, S_BRANCH, moved);
        }
    }
    return next;
}

void emit_epilogue(const kernel *k) {
    program *code = k->code;
    const plan *shape = k->shape;
    const uint32_t column_words = shape->sides[SIDE_A].repeats * shape->accumulator_words * shape->parts;
    open_scope(code);
    const uint32_t room = spare_registers(k);
    epilogue_batch stores = {.columns = batch_columns(shape, room, column_words)};
    stores.values = allocate(code, VGPR, stores.columns * column_words);
    stores.first_column = allocate(code, SGPR, 1);
    prepare_stores(k, &stores);
    if (fuses(shape)) {
        prepare_fusion(k, &stores, room >= 2U * stores.values.count + ROW_VECTORS * column_words);
    }
    const operand signs = shape->parts == 2 ? conjugation_signs(k) : none;

    open_scope(code);
    const operand raw = shape->parts == 2 ? allocate(code, VGPR, 2U * stores.values.count) : stores.values;
    const operand moved = new_label(code);
    comment(code, "Move the next batch of columns out of the accumulators");
    const operand next = dispatch_batches(k, &stores, raw, moved);
    place_label(code, moved);
    if (!scales_while_moving(k)) {
        comment(code, "Scale it by alpha");
        scale_values(k, stores.values, raw, signs);
    }
    close_scope(code);

    store_batch(k, &stores, next);
    close_scope(code);
}
