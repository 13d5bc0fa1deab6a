/* Turns the accumulators into D: scale by alpha, add beta * C, then store. All loads come before all stores, so C may
 * be D and the loads can still overlap. */
#include "kernel.h"

enum { WORD_BITS = 32 };

typedef struct {
    uint32_t index; /* of the accumulator */
    uint32_t row;
} element;

typedef void element_part(ptx_writer *w, element at, bool narrow);

static bool has_narrow_output(const ptx_plan *plan) {
    return croc_types[plan->spec->type].output != croc_types[plan->spec->type].sum;
}

static uint32_t output_bytes(const ptx_plan *plan, bool narrow) {
    const croc_type_info *type = &croc_types[plan->spec->type];
    return croc_types[narrow ? type->output : type->sum].bytes;
}

static uint32_t row_of(const ptx_plan *plan, uint32_t row_index) {
    return row_index / 2 * plan->atom->m + row_index % 2 * 8;
}

/* Turns a distance from the thread's first column into the number of its columns that lie before that. */
static void put_column_count(ptx_writer *w, const char *name) {
    put(w,
        "max.s32 %s, %s, 0;\n"
        "add.u32 count_left, %s, 7;\n"
        "add.u32 %s, %s, %u;\n"
        "shr.u32 count_left, count_left, 3;\n"
        "shr.u32 %s, %s, 3;\n"
        "add.u32 %s, %s, count_left;",
        name, name, name, name, name, 7 - w->plan->column_step, name, name, name, name);
}

static uint32_t mask_words(const ptx_plan *plan) {
    return (2 * plan->atoms_n + WORD_BITS - 1) / WORD_BITS;
}

/* For each of the thread's rows, a bit for each of its columns that lies inside the matrix and the triangle. An
 * element's predicate then takes one instruction. */
static void put_column_masks(ptx_writer *w) {
    uint32_t rows = 2 * w->plan->atoms_m;
    uint32_t words = mask_words(w->plan);
    put(w,
        ".reg .b32 mask<%u>, least, beyond, count_left, room, bits;\n"
        ".reg .pred lower, upper, row_outside;\n"
        "sub.s32 room, n, column;",
        rows * words);
    put_flag(w, "lower", CROC_GEMM_LOWER);
    put_flag(w, "upper", CROC_GEMM_UPPER);
    for (uint32_t i = 0; i < rows; i++) {
        put(w,
            "add.s32 least, row, %u;\n"
            "setp.ge.s32 row_outside, least, m;\n"
            "sub.s32 least, least, column;\n"
            "add.s32 beyond, least, 1;\n"
            "selp.b32 least, least, 0, upper;\n"
            "selp.b32 beyond, beyond, room, lower;\n"
            "min.s32 beyond, beyond, room;\n"
            "selp.b32 beyond, 0, beyond, row_outside;",
            row_of(w->plan, i));
        put_column_count(w, "least");
        put_column_count(w, "beyond");
        for (uint32_t word = i * words; word < (i + 1) * words; word++) {
            put(w,
                "shl.b32 mask%u, 0xffffffff, least;\n"
                "shl.b32 bits, 0xffffffff, beyond;\n"
                "not.b32 bits, bits;\n"
                "and.b32 mask%u, mask%u, bits;\n"
                "sub.s32 least, least, %d;\n"
                "max.s32 least, least, 0;\n"
                "sub.s32 beyond, beyond, %d;\n"
                "max.s32 beyond, beyond, 0;",
                word, word, word, WORD_BITS, WORD_BITS);
        }
    }
}

/* Runs `part` for each element, with `at` on its column and `inside` saying whether it exists. */
static void put_walk(ptx_writer *w, bool narrow, element_part *part) {
    const ptx_plan *plan = w->plan;
    uint32_t column_step = plan->column_step;
    put(w, "mad.wide.u32 at, row, %u, at;", output_bytes(plan, narrow));
    for (uint32_t j = 0; j < 2 * plan->atoms_n; j++) {
        for (uint32_t i = 0; i < 2 * plan->atoms_m; i++) {
            element at = {4 * (i / 2 * plan->atoms_n + j / 2) + i % 2 * 2 + j % 2, row_of(plan, i)};
            put(w,
                "and.b32 bits, mask%u, %u;\n"
                "setp.ne.u32 inside, bits, 0;",
                i * mask_words(plan) + j / WORD_BITS, 1U << j % WORD_BITS);
            part(w, at, narrow);
        }
        put(w, "mad.lo.s64 at, stride, %u, at;", j % 2 ? 8 - column_step : column_step);
    }
}

static void put_matrix_walk(ptx_writer *w, size_t argument, uint32_t array_flag, element_part *part) {
    const ptx_plan *plan = w->plan;
    put(w,
        "{\n"
        ".reg .b64 at, stride, count;\n"
        ".reg .pred inside, wide;\n"
        ".reg .b16 half;\n"
        ".reg .%s old<2>;",
        plan->atom->sum->name);
    put_column_masks(w);
    put_matrix_address(w, "at", argument, array_flag);
    put(w,
        "ld.param.u64 stride, [args + %zu];\n"
        "cvt.u64.u32 count, split;\n"
        "mad.lo.s64 at, count, stride, at;\n"
        "ld.param.u64 stride, [args + %zu];\n"
        "cvt.u64.u32 count, column;\n"
        "mad.lo.s64 at, count, stride, at;",
        ARGUMENT(split_stride), argument + offsetof(croc_operand, column_stride));
    if (has_narrow_output(plan)) {
        put_flag(w, "wide", CROC_GEMM_WIDE_OUTPUT);
        put(w, "@wide bra.uni WIDE;");
        put_walk(w, true, part);
        put(w, "bra.uni WALKED;\n"
               "WIDE:");
    }
    put_walk(w, false, part);
    put(w, "WALKED:\n"
           "}");
}

/* Adds `scalar` times the value in <factor>0 and <factor>1 to a result, or replaces the result by that. */
static void put_product(ptx_writer *w, uint32_t index, const char *scalar, const char *factor, bool replaces) {
    const ptx_number *sum = w->plan->atom->sum;
    for (uint32_t part = 0; part < w->plan->parts; part++) {
        uint32_t to = part * w->plan->accumulators + index;
        if (replaces) {
            put(w, "%s result%u, %s%u, %s0;", sum->multiply, to, factor, part, scalar);
        } else {
            put(w, "%s result%u, %s%u, %s0, result%u;", sum->multiply_add, to, factor, part, scalar, to);
        }
        if (w->plan->parts > 1) {
            put(w, "%s result%u, %s%u, %s%s, result%u;", sum->multiply_add, to, factor, 1 - part, scalar,
                part ? "1" : "_negated", to);
        }
    }
}

static void put_factor(ptx_writer *w, const char *scalar, size_t argument, uint32_t address_flag) {
    put_scalar(w, scalar, argument, address_flag);
    if (w->plan->parts > 1) {
        const char *sum = w->plan->atom->sum->name;
        put(w,
            ".reg .%s %s_negated;\n"
            "neg.%s %s_negated, %s1;",
            sum, scalar, sum, scalar, scalar);
    }
}

static void put_addition(ptx_writer *w, element at, bool narrow) {
    const ptx_atom *atom = w->plan->atom;
    uint32_t offset = at.row * output_bytes(w->plan, narrow);
    if (narrow) {
        put(w,
            "mov.b16 half, 0;\n"
            "@inside ld.global.b16 half, [at + %u];\n"
            "cvt.f32.%s old0, half;",
            offset, atom->input);
    }
    for (uint32_t part = 0; !narrow && part < w->plan->parts; part++) {
        put(w,
            "mov.%s old%u, %s;\n"
            "@inside ld.global.%s old%u, [at + %u];",
            atom->sum->name, part, atom->sum->zero, atom->sum->name, part, offset + part * atom->sum->bytes);
    }
    put_product(w, at.index, "beta", "old", false);
}

static void put_store(ptx_writer *w, element at, bool narrow) {
    const ptx_atom *atom = w->plan->atom;
    uint32_t offset = at.row * output_bytes(w->plan, narrow);
    if (narrow) {
        put(w,
            "cvt.rn.%s.f32 half, result%u;\n"
            "@inside st.global.b16 [at + %u], half;",
            atom->input, at.index, offset);
    }
    for (uint32_t part = 0; !narrow && part < w->plan->parts; part++) {
        put(w, "@inside st.global.%s [at + %u], result%u;", atom->sum->name, offset + part * atom->sum->bytes,
            part * w->plan->accumulators + at.index);
    }
}

static void put_scaling(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    const ptx_number *sum = plan->atom->sum;
    put_factor(w, "alpha", ARGUMENT(alpha), CROC_GEMM_ALPHA_IS_ADDRESS);
    put(w,
        ".reg .%s product<2>;\n"
        "// An empty product is 0 whatever alpha is.\n"
        "setp.eq.u32 alpha_is_zero, steps, 0;\n"
        "@alpha_is_zero mov.%s alpha0, %s;",
        sum->name, sum->name, sum->zero);
    if (plan->parts > 1) {
        put(w,
            "@alpha_is_zero mov.%s alpha1, alpha0;\n"
            "@alpha_is_zero mov.%s alpha_negated, alpha0;",
            sum->name, sum->name);
    }
    for (uint32_t i = 0; i < plan->accumulators; i++) {
        for (uint32_t part = 0; part < plan->parts; part++) {
            if (sum == plan->atom->accumulator) {
                put(w, "mov.%s product%u, acc%u;", sum->name, part, part * plan->accumulators + i);
            } else {
                put(w, "cvt.rn.f32.f64 product%u, acc%u;", part, part * plan->accumulators + i);
            }
        }
        put_product(w, i, "alpha", "product", true);
    }
}

void put_epilogue(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put_held_pieces(w);
    put(w,
        "{ // epilogue\n"
        ".reg .%s result<%u>;\n"
        ".reg .b32 row, column;\n"
        "add.u32 row, row0, lane_row;\n"
        "add.u32 column, column0, lane_column;",
        plan->atom->sum->name, plan->parts * plan->accumulators);
    put_scaling(w);
    put_factor(w, "beta", ARGUMENT(beta), CROC_GEMM_BETA_IS_ADDRESS);
    put(w, "@beta_is_zero bra.uni STORE;");
    put_mapped_addition(w);
    put_matrix_walk(w, ARGUMENT(c), CROC_GEMM_C_IS_ARRAY, put_addition);
    put(w, "STORE:");
    if (plan->store_lines) {
        put_mapped_store(w);
    }
    put_matrix_walk(w, ARGUMENT(d), CROC_GEMM_D_IS_ARRAY, put_store);
    put_nothing_held(w);
    put(w, "}");
}
