/* Turns the accumulators into D: scale by alpha, add beta * C, then store, with fusion.c's parts between. All loads
 * come before all stores, so C may be D and the loads can still overlap. */
#include "kernel.h"

enum { WORD_BITS = 32 };

/* A scalar that is ready to multiply by. */
typedef struct {
    ptx_scalar value;
    ptx_value negated;    /* its imaginary part, if it has one */
    ptx_value is_complex; /* a real beta must skip its imaginary part: 0 times an infinite C is NaN */
} scale;

typedef struct {
    ptx_value results;
    ptx_value first[2]; /* the thread's row and column */
    scale beta;
} tile;

/* The registers of one pass over C or D. */
typedef struct {
    const tile *over;
    ptx_value address, stride; /* of the current column */
    ptx_value masks, bits;
    ptx_value inside; /* whether the current element exists */
    ptx_value half, old;
    uint32_t bytes; /* of an element */
} walk;

typedef void element_part(const ptx_writer *w, const walk *r, uint32_t index, size_t offset);

/* Whether C and D have the accumulator's type this time, in a kernel that has a 16-bit output too. */
static ptx_value emit_is_wide(const ptx_writer *w) {
    return w->plan->narrows
               ? unless(ptx_read_flags(w, "narrow", 1U << CROC_GEMM_F16_OUTPUT | 1U << CROC_GEMM_BF16_OUTPUT))
               : ptx_read_flag(w, "wide", CROC_GEMM_ACCUMULATOR_OUTPUT);
}

/* Turns a distance from the thread's first column into the number of its columns that lie before that. */
static void emit_column_count(const ptx_writer *w, ptx_value distance, ptx_value scratch) {
    ptx_code *c = w->code;
    OP(c, "max.s32", distance, distance, imm(0));
    OP(c, "add.u32", scratch, distance, imm(7));
    OP(c, "add.u32", distance, distance, imm(7 - w->plan->column_gap));
    OP(c, "shr.u32", scratch, scratch, imm(3));
    OP(c, "shr.u32", distance, distance, imm(3));
    OP(c, "add.u32", distance, distance, scratch);
}

static uint32_t mask_words(const ptx_plan *plan) {
    return (2 * plan->atoms_n + WORD_BITS - 1) / WORD_BITS;
}

/* For each of the thread's rows, a bit for each of its columns that lies inside the matrix and the triangle. An
 * element's predicate then takes one instruction. */
static void emit_column_masks(const ptx_writer *w, walk *r) {
    ptx_code *c = w->code;
    uint32_t rows = 2 * w->plan->atoms_m;
    uint32_t words = mask_words(w->plan);
    r->masks = declare_array(c, PTX_B32, "mask", rows * words);
    const ptx_value least = declare(c, PTX_B32, "least");
    const ptx_value beyond = declare(c, PTX_B32, "beyond");
    const ptx_value scratch = declare(c, PTX_B32, "scratch");
    const ptx_value room = declare(c, PTX_B32, "room");
    r->bits = declare(c, PTX_B32, "bits");
    OP(c, "sub.s32", room, w->extents[COLUMNS], r->over->first[COLUMNS]);
    const ptx_value lower = ptx_read_flag(w, "lower", CROC_GEMM_LOWER);
    const ptx_value upper = ptx_read_flag(w, "upper", CROC_GEMM_UPPER);
    const ptx_value row_outside = declare(c, PTX_PRED, "row_outside");
    for (uint32_t i = 0; i < rows; i++) {
        OP(c, "add.s32", least, r->over->first[ROWS], imm(ptx_row_of(w->plan, i)));
        OP(c, "sub.s32", scratch, w->extents[ROWS], least);
        OP(c, "setp.le.s32", row_outside, scratch, imm(0));
        OP(c, "sub.s32", least, least, r->over->first[COLUMNS]);
        OP(c, "add.s32", beyond, least, imm(1));
        OP(c, "selp.b32", least, least, imm(0), upper);
        OP(c, "selp.b32", beyond, beyond, room, lower);
        OP(c, "min.s32", beyond, beyond, room);
        OP(c, "selp.b32", beyond, imm(0), beyond, row_outside);
        emit_column_count(w, least, scratch);
        emit_column_count(w, beyond, scratch);
        for (uint32_t word = i * words; word < (i + 1) * words; word++) {
            const ptx_value mask = nth(r->masks, word);
            OP(c, "shl.b32", mask, imm(UINT32_MAX), least);
            OP(c, "shl.b32", r->bits, imm(UINT32_MAX), beyond);
            OP(c, "not.b32", r->bits, r->bits);
            OP(c, "and.b32", mask, mask, r->bits);
            OP(c, "sub.s32", least, least, imm(WORD_BITS));
            OP(c, "max.s32", least, least, imm(0));
            OP(c, "sub.s32", beyond, beyond, imm(WORD_BITS));
            OP(c, "max.s32", beyond, beyond, imm(0));
        }
    }
}

/* For the thread's i-th row and j-th column. */
static void emit_inside(const ptx_writer *w, const walk *r, uint32_t i, uint32_t j) {
    OP(w->code, "and.b32", r->bits, nth(r->masks, i * mask_words(w->plan) + j / WORD_BITS), imm(1U << j % WORD_BITS));
    OP(w->code, "setp.ne.u32", r->inside, r->bits, imm(0));
}

/* Runs `part` for each element. */
static void emit_walk(const ptx_writer *w, const walk *r, element_part *part) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    uint32_t (*const places[])(const ptx_plan *, uint32_t) = {ptx_row_of, ptx_column_of};
    const uint32_t counts[] = {2 * plan->atoms_m, 2 * plan->atoms_n};
    size_t down = ptx_stated_side(plan, ROWS);
    size_t across = ptx_stated_side(plan, COLUMNS);
    uint32_t at_side[2];
    OP(c, "mad.wide.u32", r->address, r->over->first[down], imm(r->bytes), r->address);
    for (at_side[across] = 0; at_side[across] < counts[across]; at_side[across]++) {
        for (at_side[down] = 0; at_side[down] < counts[down]; at_side[down]++) {
            uint32_t i = at_side[ROWS];
            uint32_t j = at_side[COLUMNS];
            emit_inside(w, r, i, j);
            part(w, r, ptx_accumulator_at(plan, i, j), (size_t)places[down](plan, at_side[down]) * r->bytes);
        }
        OP(c, "mad.lo.s64", r->address, r->stride,
           imm(places[across](plan, at_side[across] + 1) - places[across](plan, at_side[across])), r->address);
    }
}

static void emit_matrix_walk(const ptx_writer *w, const tile *over, size_t argument, uint32_t array_flag,
                             element_part *part) {
    ptx_code *c = w->code;
    begin_block(c, NULL);
    walk r = {.over = over};
    const ptx_value split_stride = ptx_argument(w, PTX_B64, "split_stride", ARGUMENT(split_stride));
    const ptx_value count = declare(c, PTX_B64, "count");
    const ptx_value walked = declare_label(c, "WALKED");
    r.inside = declare(c, PTX_PRED, "inside");
    r.half = declare(c, PTX_B16, "half");
    r.old = declare_array(c, w->plan->atom->compute->type, "old", 2);
    emit_column_masks(w, &r);
    r.address = ptx_matrix_address(w, argument, array_flag);
    OP(c, "cvt.u64.u32", count, w->item.split);
    OP(c, "mad.lo.s64", r.address, count, split_stride, r.address);
    r.stride = ptx_argument(w, PTX_B64, "stride", argument + offsetof(croc_operand, column_stride));
    OP(c, "cvt.u64.u32", count, over->first[ptx_stated_side(w->plan, COLUMNS)]);
    OP(c, "mad.lo.s64", r.address, count, r.stride, r.address);
    if (w->plan->quantizes) {
        const ptx_value wider = ptx_begin_part(w, "8-bit elements", 1U << CROC_GEMM_FP8_OUTPUT);
        r.bytes = 1;
        emit_walk(w, &r, part);
        OP(c, "bra.uni", walked);
        ptx_end_part(c, wider);
    }
    if (w->plan->output_bytes == 2) {
        const ptx_value wide = declare_label(c, "WIDE");
        const ptx_value stores_accumulator_type = emit_is_wide(w);
        OP_IF(c, stores_accumulator_type, "bra.uni", wide);
        r.bytes = 2;
        emit_walk(w, &r, part);
        OP(c, "bra.uni", walked);
        place(c, wide);
    }
    r.bytes = w->plan->parts * w->plan->atom->compute->bytes;
    emit_walk(w, &r, part);
    place(c, walked);
    end_block(c);
}

/* Adds the scalar times `value` to a result, or replaces the result by that. */
static void emit_product(const ptx_writer *w, const tile *into, uint32_t index, const scale *scalar, ptx_value value,
                         bool replaces) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        const ptx_value result = nth(into->results, part * w->plan->accumulators + index);
        OP(c, replaces ? compute->multiply : compute->multiply_add, result, nth(value, part),
           nth(scalar->value.parts, 0), replaces ? NOTHING : result);
        if (w->plan->parts > 1) {
            OP_IF(c, replaces ? NOTHING : scalar->is_complex, compute->multiply_add, result, nth(value, 1 - part),
                  part ? nth(scalar->value.parts, 1) : scalar->negated, result);
        }
    }
}

static scale emit_scale(const ptx_writer *w, ptx_scalar value) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    scale made = {.value = value};
    if (w->plan->parts > 1) {
        made.negated = declare(c, compute->type, "negated");
        OP(c, spell(c, "neg.%s", compute->name), made.negated, nth(made.value.parts, 1));
        made.is_complex = declare(c, PTX_PRED, "is_complex");
        OP(c, spell(c, "setp.neu.%s", compute->name), made.is_complex, made.negated, literal(compute->zero));
    }
    return made;
}

static void emit_addition(const ptx_writer *w, const walk *r, uint32_t index, size_t offset) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    if (r->bytes <= 2) {
        OP(c, "mov.b16", r->half, imm(0));
        OP_IF(c, r->inside, r->bytes == 1 ? "ld.global.u8" : "ld.global.b16", r->half, at(r->address, offset));
    }
    if (r->bytes == 1) {
        ptx_decode_fp8(w, nth(r->old, 0), r->half);
    } else if (r->bytes == 2) {
        ptx_convert_narrow(w, "cvt.f32.", "", nth(r->old, 0), r->half, NOTHING);
    }
    for (uint32_t part = 0; r->bytes > 2 && part < w->plan->parts; part++) {
        OP(c, spell(c, "mov.%s", compute->name), nth(r->old, part), literal(compute->zero));
        OP_IF(c, r->inside, spell(c, "ld.global.%s", compute->name), nth(r->old, part),
              at(r->address, offset + (size_t)part * compute->bytes));
    }
    emit_product(w, r->over, index, &r->over->beta, r->old, false);
}

static void emit_store(const ptx_writer *w, const walk *r, uint32_t index, size_t offset) {
    ptx_code *c = w->code;
    const ptx_number *compute = w->plan->atom->compute;
    if (r->bytes == 1) {
        /* From a register of floats, ptxas would convert the value, and not take its low bits. */
        OP(c, "mov.b32", r->bits, nth(r->over->results, index));
        OP_IF(c, r->inside, "st.global.u8", at(r->address, offset), r->bits);
    } else if (r->bytes == 2) {
        ptx_convert_narrow(w, "cvt.rn.", ".f32", r->half, nth(r->over->results, index), NOTHING);
        OP_IF(c, r->inside, "st.global.b16", at(r->address, offset), r->half);
    }
    for (uint32_t part = 0; r->bytes > 2 && part < w->plan->parts; part++) {
        OP_IF(c, r->inside, spell(c, "st.global.%s", compute->name),
              at(r->address, offset + (size_t)part * compute->bytes),
              nth(r->over->results, part * w->plan->accumulators + index));
    }
}

static void emit_scaling(const ptx_writer *w, const tile *into) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_number *compute = plan->atom->compute;
    const ptx_scalar value = ptx_read_scalar(w, "alpha", ARGUMENT(alpha), CROC_GEMM_ALPHA_IS_ADDRESS);
    const ptx_value product = declare_array(c, compute->type, "product", 2);
    const ptx_value is_empty = value.is_zero;
    line(c, "// An empty product is 0 whatever alpha is.");
    OP(c, "setp.eq.u32", is_empty, w->item.steps, imm(0));
    for (uint32_t part = 0; part < plan->parts; part++) {
        OP_IF(c, is_empty, spell(c, "mov.%s", compute->name), nth(value.parts, part), literal(compute->zero));
    }
    ptx_repair(w, into->first, value.parts);
    const scale alpha = emit_scale(w, value);
    for (uint32_t i = 0; i < plan->accumulators; i++) {
        for (uint32_t part = 0; part < plan->parts; part++) {
            OP(c, compute == plan->atom->accumulator ? spell(c, "mov.%s", compute->name) : "cvt.rn.f32.f64",
               nth(product, part), nth(w->consumer.accumulators, part * plan->accumulators + i));
        }
        emit_product(w, into, i, &alpha, product, true);
    }
}

static void emit_fused_scaling(const ptx_writer *w, const tile *into) {
    const ptx_atom *atom = w->plan->atom;
    const ptx_value factor = declare_array(w->code, PTX_F32, "tile_factor", 1);
    OP(w->code, "mov.f32", nth(factor, 0), w->fusion.factor);
    ptx_repair(w, into->first, factor);
    for (uint32_t i = 0; i < into->results.count; i++) {
        OP(w->code, atom->compute == atom->accumulator ? "mov.f32" : "cvt.rn.f32.f64", nth(into->results, i),
           nth(w->consumer.accumulators, i));
    }
    ptx_fused_scaling(w, into->results, nth(factor, 0));
}

/* Results beyond the edges hold a bias, and must not count. */
static void emit_amax(const ptx_writer *w, const tile *over) {
    ptx_code *c = w->code;
    const ptx_value absent = ptx_begin_part(w, "amax", 1U << CROC_GEMM_AMAX);
    walk r = {over, .inside = declare(c, PTX_PRED, "inside")};
    const ptx_value magnitude = declare(c, PTX_F32, "magnitude");
    const ptx_value largest = declare(c, PTX_F32, "largest");
    emit_column_masks(w, &r);
    OP(c, "mov.f32", largest, literal("0.0"));
    for (uint32_t i = 0; i < 2 * w->plan->atoms_m; i++) {
        for (uint32_t j = 0; j < 2 * w->plan->atoms_n; j++) {
            emit_inside(w, &r, i, j);
            OP(c, "abs.f32", magnitude, nth(over->results, ptx_accumulator_at(w->plan, i, j)));
            OP_IF(c, r.inside, "max.NaN.f32", largest, largest, magnitude);
        }
    }
    ptx_raise_amax(w, largest);
    ptx_end_part(c, absent);
}

void ptx_epilogue(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    ptx_deferred_stores(w);
    begin_block(c, "epilogue");
    tile output = {.results = declare_array(c, plan->atom->compute->type, "result", plan->parts * plan->accumulators)};
    output.first[ROWS] = declare(c, PTX_B32, "row");
    output.first[COLUMNS] = declare(c, PTX_B32, "column");
    const ptx_value store = declare_label(c, "STORE");
    OP(c, "add.u32", output.first[ROWS], w->item.origin[ROWS], w->consumer.lane_origin[ROWS]);
    OP(c, "add.u32", output.first[COLUMNS], w->item.origin[COLUMNS], w->consumer.lane_origin[COLUMNS]);
    (plan->fuses ? emit_fused_scaling : emit_scaling)(w, &output);
    output.beta = emit_scale(w, ptx_read_scalar(w, "beta", ARGUMENT(beta), CROC_GEMM_BETA_IS_ADDRESS));
    OP_IF(c, output.beta.value.is_zero, "bra.uni", store);
    if (plan->quantizes) {
        ptx_scale_beta(w, output.beta.value.parts);
    }
    ptx_mapped_addition(w, output.results, nth(output.beta.value.parts, 0), store);
    emit_matrix_walk(w, &output, ARGUMENT(c), CROC_GEMM_C_IS_ARRAY, emit_addition);
    place(c, store);
    if (plan->fuses) {
        ptx_activation(w, output.results);
    }
    if (plan->quantizes) {
        emit_amax(w, &output);
        ptx_quantize(w, output.results);
    }
    if (plan->store_lines) {
        ptx_mapped_store(w, output.results);
    }
    emit_matrix_walk(w, &output, ARGUMENT(d), CROC_GEMM_D_IS_ARRAY, emit_store);
    ptx_nothing_deferred(w);
    end_block(c);
}
