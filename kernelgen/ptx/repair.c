/* Sums anew each accumulator that holds a NaN, without the terms that CROC_GEMM_SKIPS_ZEROS_OF_A and _B leave out. It
 * reads A and B from global memory, one element at a time, since only a rare input comes here. An alpha that is not
 * finite would spoil a sum whose terms are all left out, so then every sum is made anew, with alpha in each term. */
#include "kernel.h"

/* An operand, as one accumulator's sum walks along its k. */
typedef struct {
    ptx_value address, step;
    ptx_value skips, conjugates;
    ptx_value parts; /* of the current element, in f64 */
} factor;

static ptx_value part_of(const ptx_writer *w, uint32_t index, uint32_t part) {
    return nth(w->consumer.accumulators, part * w->plan->accumulators + index);
}

static void emit_leave_unless_any(ptx_code *c, ptx_value found, ptx_value repaired) {
    OP(c, "vote.sync.any.pred", found, found, imm(ALL_LANES));
    OP_IF(c, unless(found), "bra.uni", repaired);
}

/* Returns whether alpha is not finite, by its bits, since the f64 unit is busy. */
static ptx_value emit_alpha_test(const ptx_writer *w, ptx_value alpha) {
    ptx_code *c = w->code;
    bool is_double = w->plan->atom->compute->type == PTX_F64;
    const ptx_value exponent = imm(is_double ? 0x7ff00000 : 0x7f800000);
    const ptx_value words = declare_array(c, PTX_B32, "alpha_word", 2);
    const ptx_value is_special = declare(c, PTX_PRED, "is_special");
    OP(c, "mov.pred", is_special, imm(0));
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        OP(c, is_double ? "mov.b64" : "mov.b32", is_double ? words : nth(words, 1), nth(alpha, part));
        OP(c, "and.b32", nth(words, 1), nth(words, 1), exponent);
        OP(c, "setp.eq.or.u32", is_special, nth(words, 1), exponent, is_special);
    }
    return is_special;
}

/* Returns the weight of each term: 1, or else the sum of alpha's parts, and then alpha becomes 1. */
static ptx_value emit_weight(const ptx_writer *w, ptx_value alpha, ptx_value is_special) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    const ptx_value weight = declare(c, PTX_F64, "weight");
    const ptx_value widened = declare(c, PTX_F64, "widened");
    OP(c, "mov.f64", weight, literal("1.0"));
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        OP(c, conversion_to_f64(w->plan), widened, nth(alpha, part));
        OP_IF(c, is_special, "add.rn.f64", weight, weight, widened);
        OP_IF(c, is_special, spell(c, "mov.%s", compute->name), nth(alpha, part), literal(part ? "0.0" : "1.0"));
    }
    return weight;
}

/* The f64 unit is busy with other warps' products. But the high word of a NaN is one in f32 too, as is little else. */
static void emit_quick_test(const ptx_writer *w, ptx_value found) {
    ptx_code *c = w->code;
    const ptx_value words = declare_array(c, PTX_F32, "word", 2);
    const ptx_value largest = declare_array(c, PTX_F32, "largest", 2);
    for (uint32_t i = 0; i < w->consumer.accumulators.count; i++) {
        const ptx_value chain = nth(largest, i % largest.count);
        OP(c, "mov.b64", words, nth(w->consumer.accumulators, i));
        OP(c, i < largest.count ? "mov.f32" : "max.NaN.f32", chain, nth(words, 1), i < largest.count ? NOTHING : chain);
    }
    OP(c, "setp.nan.f32", found, nth(largest, 0), nth(largest, 1));
}

/* Past the matrix's edge a stage holds stale bits, which may be NaN. So a second test, with the edges, follows the
 * quick one. */
static void emit_tests(const ptx_writer *w, const ptx_value first[2], ptx_value is_special, ptx_value repaired) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value found = declare(c, PTX_PRED, "found");
    const ptx_value is_nan = declare(c, PTX_PRED, "is_nan");
    const ptx_value in_row = declare(c, PTX_PRED, "in_row");
    const ptx_value left = declare_array(c, PTX_B32, "left", 2);
    emit_quick_test(w, found);
    OP(c, "or.pred", found, found, is_special);
    emit_leave_unless_any(c, found, repaired);
    OP(c, "mov.pred", found, is_special);
    OP(c, "sub.s32", nth(left, ROWS), w->extents[ROWS], first[ROWS]);
    OP(c, "sub.s32", nth(left, COLUMNS), w->extents[COLUMNS], first[COLUMNS]);
    for (uint32_t i = 0; i < 2 * plan->atoms_m; i++) {
        OP(c, "mov.pred", in_row, imm(0));
        for (uint32_t j = 0; j < 2 * plan->atoms_n; j++) {
            uint32_t index = ptx_accumulator_at(plan, i, j);
            OP(c, "setp.gt.s32", is_nan, nth(left, COLUMNS), imm(ptx_column_of(plan, j)));
            OP_IF(c, is_nan, "setp.nan.or.f64", in_row, part_of(w, index, 0), part_of(w, index, plan->parts - 1),
                  in_row);
        }
        OP(c, "setp.gt.and.s32", in_row, nth(left, ROWS), imm(ptx_row_of(plan, i)), in_row);
        OP(c, "or.pred", found, found, in_row);
    }
    emit_leave_unless_any(c, found, repaired);
}

/* The row and column of accumulator `index`, which is a register here. */
static void emit_place(const ptx_writer *w, const ptx_value first[2], ptx_value index, ptx_value place_of) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value atom = declare(c, PTX_B32, "atom");
    const ptx_value digit = declare(c, PTX_B32, "digit");
    OP(c, "shr.u32", atom, index, imm(2));
    OP(c, "div.u32", digit, atom, imm(plan->atoms_n));
    OP(c, "mad.lo.u32", nth(place_of, ROWS), digit, imm(plan->atom->m), first[ROWS]);
    OP(c, "bfe.u32", digit, index, imm(1), imm(1));
    OP(c, "mad.lo.u32", nth(place_of, ROWS), digit, imm(8), nth(place_of, ROWS));
    OP(c, "rem.u32", digit, atom, imm(plan->atoms_n));
    OP(c, "mad.lo.u32", nth(place_of, COLUMNS), digit, imm(8), first[COLUMNS]);
    OP(c, "and.b32", digit, index, imm(1));
    OP(c, "mad.lo.u32", nth(place_of, COLUMNS), digit, imm(plan->column_gap), nth(place_of, COLUMNS));
}

static factor emit_factor(const ptx_writer *w, const ptx_operand *operand, ptx_value position, ptx_value first_k) {
    ptx_code *c = w->code;
    bool is_a = operand->side == ROWS;
    factor made = {ptx_matrix_address(w, operand->argument, operand->array_flag), .step = declare(c, PTX_B64, "step")};
    const ptx_value stride = declare(c, PTX_B64, "stride");
    const ptx_value count = declare(c, PTX_B64, "count");
    OP(c, "ld.param.u64", stride, parameter(operand->stride_argument));
    OP(c, "cvt.u64.u32", count, operand->k_major ? position : first_k);
    OP(c, "mad.lo.s64", made.address, count, stride, made.address);
    OP(c, "mad.wide.u32", made.address, operand->k_major ? first_k : position, imm(w->plan->element_bytes),
       made.address);
    OP(c, "mov.b64", made.step, operand->k_major ? imm(w->plan->element_bytes) : stride);
    made.skips = ptx_read_flag(w, "skips", is_a ? CROC_GEMM_SKIPS_ZEROS_OF_A : CROC_GEMM_SKIPS_ZEROS_OF_B);
    made.conjugates = ptx_read_flag(w, "conjugates", is_a ? CROC_GEMM_CONJUGATE_A : CROC_GEMM_CONJUGATE_B);
    made.parts = declare_array(c, PTX_F64, "part", w->plan->parts);
    return made;
}

/* Reads the next element, and sets `is_skipped` if that is a zero to skip. */
static void emit_element(const ptx_writer *w, const factor *from, ptx_value is_skipped) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    const ptx_value loaded = declare(c, compute->type, "loaded");
    const ptx_value is_zero = declare(c, PTX_PRED, "is_zero");
    OP(c, "mov.pred", is_zero, from->skips);
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        OP(c, spell(c, "ld.global.%s", compute->name), loaded, at(from->address, (size_t)part * compute->bytes));
        OP(c, conversion_to_f64(w->plan), nth(from->parts, part), loaded);
        OP(c, "setp.eq.and.f64", is_zero, nth(from->parts, part), literal("0.0"), is_zero);
    }
    if (w->plan->parts > 1) {
        OP_IF(c, from->conjugates, "neg.f64", nth(from->parts, 1), nth(from->parts, 1));
    }
    OP(c, "or.pred", is_skipped, is_skipped, is_zero);
    OP(c, "add.s64", from->address, from->address, from->step);
}

/* Into the first accumulator. It stops once that is NaN again, as it soon is where much of the input is. */
static void emit_sum(const ptx_writer *w, ptx_value place_of, ptx_value weight) {
    ptx_code *c = w->code;
    uint32_t parts = w->plan->parts;
    const ptx_value first_k = declare(c, PTX_B32, "first_k");
    const ptx_value terms = declare(c, PTX_B32, "terms");
    const ptx_value most_terms = declare(c, PTX_B32, "k_per_split");
    const ptx_value is_skipped = declare(c, PTX_PRED, "is_skipped");
    const ptx_value goes_on = declare(c, PTX_PRED, "goes_on");
    OP(c, "ld.param.u32", most_terms, parameter(ARGUMENT(k_per_split)));
    OP(c, "mul.lo.u32", first_k, w->item.split, most_terms);
    OP(c, "sub.u32", terms, w->k, first_k);
    OP(c, "min.u32", terms, terms, most_terms);
    const factor a = emit_factor(w, &w->plan->a, nth(place_of, ROWS), first_k);
    const factor b = emit_factor(w, &w->plan->b, nth(place_of, COLUMNS), first_k);
    for (uint32_t part = 0; part < parts; part++) {
        OP(c, "mov.f64", part_of(w, 0, part), literal("0.0"));
    }
    const ptx_value term = begin_loop(c, "TERM");
    OP(c, "mov.pred", is_skipped, imm(0));
    emit_element(w, &a, is_skipped);
    emit_element(w, &b, is_skipped);
    for (uint32_t part = 0; part < parts; part++) {
        OP(c, "mul.rn.f64", nth(a.parts, part), nth(a.parts, part), weight);
    }
    for (uint32_t pair = 0; pair < parts * parts; pair++) {
        const ptx_value sum = part_of(w, 0, pair / 2 ^ pair % 2);
        if (pair == 3) {
            OP(c, "neg.f64", nth(a.parts, 1), nth(a.parts, 1));
        }
        OP_IF(c, unless(is_skipped), "fma.rn.f64", sum, nth(a.parts, pair / 2), nth(b.parts, pair % 2), sum);
    }
    OP(c, "sub.u32", terms, terms, imm(1));
    OP(c, "setp.num.f64", goes_on, part_of(w, 0, 0), part_of(w, 0, 0));
    OP(c, "setp.num.or.f64", goes_on, part_of(w, 0, parts - 1), part_of(w, 0, parts - 1), goes_on);
    OP(c, "setp.ne.and.u32", goes_on, terms, imm(0), goes_on);
    OP_IF(c, goes_on, "bra", term);
}

/* Registers cannot be indexed, so each accumulator in turn moves to the front. */
static void emit_rotation(const ptx_writer *w) {
    ptx_code *c = w->code;
    uint32_t last = w->plan->accumulators - 1;
    const ptx_value front = declare(c, PTX_F64, "front");
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        OP(c, "mov.f64", front, part_of(w, 0, part));
        for (uint32_t i = 0; i < last; i++) {
            OP(c, "mov.f64", part_of(w, i, part), part_of(w, i + 1, part));
        }
        OP(c, "mov.f64", part_of(w, last, part), front);
    }
}

void ptx_repair(const ptx_writer *w, const ptx_value first[2], ptx_value alpha) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    if (plan->atom->accumulator->type != PTX_F64) {
        return;
    }
    begin_block(c, "repair NaN from skipped zeros");
    const ptx_value repaired = declare_label(c, "REPAIRED");
    const ptx_value summed = declare_label(c, "SUMMED");
    const ptx_value index = declare(c, PTX_B32, "index");
    const ptx_value place_of = declare_array(c, PTX_B32, "place", 2);
    const ptx_value holds =
        ptx_read_flags(w, "holds", 1U << CROC_GEMM_SKIPS_ZEROS_OF_A | 1U << CROC_GEMM_SKIPS_ZEROS_OF_B);
    OP_IF(c, unless(holds), "bra.uni", repaired);
    const ptx_value is_special = emit_alpha_test(w, alpha);
    emit_tests(w, first, is_special, repaired);
    const ptx_value weight = emit_weight(w, alpha, is_special);
    OP(c, "mov.u32", index, imm(0));
    const ptx_value next = begin_loop(c, "ACCUMULATOR");
    emit_place(w, first, index, place_of);
    OP(c, "setp.nan.or.f64", holds, part_of(w, 0, 0), part_of(w, 0, plan->parts - 1), is_special);
    OP(c, "setp.lt.and.s32", holds, nth(place_of, ROWS), w->extents[ROWS], holds);
    OP(c, "setp.lt.and.s32", holds, nth(place_of, COLUMNS), w->extents[COLUMNS], holds);
    OP_IF(c, unless(holds), "bra", summed);
    emit_sum(w, place_of, weight);
    place(c, summed);
    OP(c, "bar.warp.sync", imm(ALL_LANES));
    emit_rotation(w);
    OP(c, "add.u32", index, index, imm(1));
    OP(c, "setp.lt.u32", holds, index, imm(plan->accumulators));
    OP_IF(c, holds, "bra.uni", next);
    place(c, repaired);
    end_block(c);
}
