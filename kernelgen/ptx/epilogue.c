/* Turns the accumulators into D: scale by alpha, add beta * C, then store. All loads come before all stores, so C may
 * be D and the loads can still overlap. */
#include "kernel.h"

typedef struct {
    uint32_t index;     /* of the accumulator */
    uint32_t row_index; /* among the thread's rows */
    uint32_t row, column;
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

/* For each of the thread's rows, the columns from `least` up to `beyond` lie inside the matrix and the triangle. */
static void put_column_ranges(ptx_writer *w) {
    uint32_t rows = 2 * w->plan->atoms_m;
    put(w,
        ".reg .b32 least<%u>, beyond<%u>, diagonal, room;\n"
        ".reg .pred lower, upper, row_outside;\n"
        "sub.s32 room, n, column;",
        rows, rows);
    put_flag(w, "lower", CROC_GEMM_LOWER);
    put_flag(w, "upper", CROC_GEMM_UPPER);
    for (uint32_t i = 0; i < rows; i++) {
        put(w,
            "add.s32 diagonal, row, %u;\n"
            "setp.ge.s32 row_outside, diagonal, m;\n"
            "sub.s32 diagonal, diagonal, column;\n"
            "selp.b32 least%u, diagonal, 0, upper;\n"
            "add.s32 diagonal, diagonal, 1;\n"
            "selp.b32 diagonal, diagonal, room, lower;\n"
            "min.s32 diagonal, diagonal, room;\n"
            "selp.b32 beyond%u, 0, diagonal, row_outside;",
            row_of(w->plan, i), i, i);
    }
}

/* Runs `part` for each element, with `at` on its column and `inside` saying whether it exists. */
static void put_walk(ptx_writer *w, bool narrow, element_part *part) {
    const ptx_plan *plan = w->plan;
    uint32_t column_step = plan->column_step;
    put(w, "mad.wide.u32 at, row, %u, at;", output_bytes(plan, narrow));
    for (uint32_t j = 0; j < 2 * plan->atoms_n; j++) {
        for (uint32_t i = 0; i < 2 * plan->atoms_m; i++) {
            element at = {4 * (i / 2 * plan->atoms_n + j / 2) + i % 2 * 2 + j % 2, i, row_of(plan, i),
                          j / 2 * 8 + j % 2 * column_step};
            put(w,
                "setp.le.s32 inside, least%u, %u;\n"
                "setp.gt.and.s32 inside, beyond%u, %u, inside;",
                i, at.column, i, at.column);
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
    put_column_ranges(w);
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

void put_epilogue_setup(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    if (!plan->store_lines) {
        return;
    }
    put(w,
        ".reg .b32 staging, slot, lane_staging, team_barrier;\n"
        ".reg .pred stores;\n"
        "{ // where a lane points stmatrix: a column is a line, and each warp has two 16-byte units of it\n"
        ".reg .b32 line, unit, part;\n"
        "shr.u32 part, warp, 2;\n"
        "add.u32 team_barrier, part, 1;\n"
        "mad.lo.u32 staging, part, %u, base;\n"
        "add.u32 staging, staging, %u;\n"
        "mov.u32 slot, 0;\n"
        "and.b32 part, tid, %d;\n"
        "setp.eq.u32 stores, part, 0;\n"
        "and.b32 line, lane, 7;\n"
        "bfe.u32 unit, lane, 3, 1;\n"
        "and.b32 part, warp, 3;\n"
        "mad.lo.u32 unit, part, 2, unit;\n"
        "xor.b32 unit, unit, line;\n"
        "shr.u32 part, lane, 4;\n"
        "mad.lo.u32 line, part, 8, line;\n"
        "shl.b32 unit, unit, 4;\n"
        "mad.lo.u32 lane_staging, line, %d, unit;\n"
        "}",
        plan->store_slots * plan->store_lines * LINE_BYTES, plan->store_offset, WARPGROUP_THREADS - 1, LINE_BYTES);
}

/* Stages 64 rows by store_lines columns in the next slot, and has the TMA store them. */
static void put_mapped_piece(ptx_writer *w, uint32_t atom_row, uint32_t first_column) {
    const ptx_plan *plan = w->plan;
    put(w,
        "mad.lo.u32 from, slot, %u, staging;\n"
        "add.u32 to, from, lane_staging;",
        plan->store_lines * LINE_BYTES);
    for (uint32_t line = 0; line < plan->store_lines; line += 16) {
        uint32_t first = 4 * (atom_row * plan->atoms_n + (first_column + line) / 8);
        for (uint32_t i = 0; i < 4; i++) {
            put(w, "cvt.rn.%sx2.f32 pair%u, result%u, result%u;", plan->atom->input, i, first + 2 * i + 1,
                first + 2 * i);
        }
        put(w, "stmatrix.sync.aligned.x4.trans.m8n8.shared.b16 [to + %u], %s;", line * LINE_BYTES,
            registers("pair", 0, 4).text);
    }
    put(w,
        "fence.proxy.async.shared::cta;\n"
        "// The barrier also says that the next slot's last store has left it.\n"
        "@stores cp.async.bulk.wait_group.read %u;\n"
        "bar.sync team_barrier, %d;\n"
        "add.u32 along, row0, team_row;\n"
        "add.u32 along, along, %u;\n"
        "add.u32 across, column0, team_column;\n"
        "add.u32 across, across, %u;\n"
        "@stores cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [map_d, {along, across, batch_d}], [from];\n"
        "@stores cp.async.bulk.commit_group;\n"
        "add.u32 slot, slot, 1;\n"
        "setp.eq.u32 wraps, slot, %u;\n"
        "@wraps mov.u32 slot, 0;",
        plan->store_slots - 2, WARPGROUP_THREADS, atom_row * plan->atom->m, first_column, plan->store_slots);
}

static void put_mapped_store(ptx_writer *w) {
    const ptx_plan *plan = w->plan;
    put(w, "{ // through shared memory and the tensor map, which clips the edges\n"
           ".reg .pred mapped, wraps, whole_units;\n"
           ".reg .b32 from, to, along, across, pair<4>;");
    put_flag(w, "mapped", CROC_GEMM_D_IS_MAPPED);
    put(w,
        "// The map clips a column to whole 16-byte units, so it would write past a ragged last row.\n"
        "and.b32 along, m, %u;\n"
        "setp.eq.u32 whole_units, along, 0;\n"
        "add.u32 along, row0, %u;\n"
        "setp.le.or.u32 whole_units, along, m, whole_units;\n"
        "and.pred mapped, mapped, whole_units;\n"
        "@!mapped bra.uni UNMAPPED;",
        UNIT_BYTES / output_bytes(plan, true) - 1, plan->block_m);
    put_tensor_map(w, "map_d", "batch_d", ARGUMENT(d), offsetof(croc_gemm_mapped_args, d));
    for (uint32_t i = 0; i < plan->atoms_m; i++) {
        for (uint32_t column = 0; column < plan->team_n; column += plan->store_lines) {
            put_mapped_piece(w, i, column);
        }
    }
    put(w, "bra.uni NEXT_ITEM;\n"
           "UNMAPPED:\n"
           "}");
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
    put_matrix_walk(w, ARGUMENT(c), CROC_GEMM_C_IS_ARRAY, put_addition);
    put(w, "STORE:");
    if (plan->store_lines) {
        put_mapped_store(w);
    }
    put_matrix_walk(w, ARGUMENT(d), CROC_GEMM_D_IS_ARRAY, put_store);
    put(w, "}");
}

void put_epilogue_teardown(ptx_writer *w) {
    if (w->plan->store_lines) {
        put(w, "// Shared memory must outlive the stores that read it.\n"
               "@stores cp.async.bulk.wait_group.read 0;");
    }
}
