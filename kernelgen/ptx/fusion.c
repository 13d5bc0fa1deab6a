/* The fused scales and bias, which come before beta * C is added. A plain GEMM branches past each. */
#include "kernel.h"

#define MINUS_ZERO "0f80000000"

enum {
    VECTOR_FLAGS = 1U << CROC_GEMM_ROW_SCALE | 1U << CROC_GEMM_COLUMN_SCALE | 1U << CROC_GEMM_BIAS,
    SECTOR_BYTES = 32
};

/* Only a group's record can name these. They are converted as they are loaded. */
static const struct {
    croc_type type;
    ptx_type loaded;
    const char *load, *conversion;
} rare_bias_types[] = {{CROC_F64, PTX_F64, "ld.global.f64", "cvt.rn.f32.f64"},
                       {CROC_I32, PTX_S32, "ld.global.s32", "cvt.rn.f32.s32"},
                       {CROC_I8, PTX_S32, "ld.global.s8", "cvt.rn.f32.s32"}};

/* A croc_broadcast, in the item's batch. */
typedef struct {
    size_t side;
    ptx_value start, increment;
    ptx_value first, last; /* the thread's first line, and the matrix's last */
    ptx_value line, address;
} vector;

/* A thread loads the elements of its own rows, but a warp's lanes share out the columns. */
static uint32_t element_count(const ptx_plan *plan, size_t side) {
    return side == ROWS ? 2 * plan->atoms_m : (plan->warp_tile_n + WARP_THREADS - 1) / WARP_THREADS;
}

typedef struct {
    uint32_t flag;
    size_t argument;
} vector_part;

static vector_part scale_of(const ptx_plan *plan, size_t side) {
    static const vector_part scales[] = {{CROC_GEMM_ROW_SCALE, FUSION(row_scale)},
                                         {CROC_GEMM_COLUMN_SCALE, FUSION(column_scale)}};
    return scales[ptx_stated_side(plan, side)];
}

static vector emit_vector(const ptx_writer *w, size_t argument, size_t side) {
    ptx_code *c = w->code;
    vector made = {side, .start = ptx_argument(w, PTX_B64, "start", argument + offsetof(croc_broadcast, address))};
    made.increment = ptx_argument(w, PTX_B32, "increment", argument + offsetof(croc_broadcast, increment));
    made.address = ptx_argument(w, PTX_B64, "address", argument + offsetof(croc_broadcast, batch_stride));
    made.first = declare(c, PTX_B32, "first");
    made.last = declare(c, PTX_B32, "last");
    made.line = declare(c, PTX_B32, "line");
    const ptx_value batch = declare(c, PTX_B64, "wide_batch");
    OP(c, "cvt.u64.u32", batch, w->item.batch);
    OP(c, "mad.lo.s64", made.start, batch, made.address, made.start);
    OP(c, "add.u32", made.first, w->item.origin[side],
       side == ROWS ? w->consumer.lane_origin[ROWS] : w->consumer.warp_tile_origin[COLUMNS]);
    if (side == COLUMNS) {
        OP(c, "add.u32", made.first, made.first, w->lane);
    }
    OP(c, "sub.u32", made.last, w->extents[side], imm(1));
    return made;
}

/* The thread's i-th element. A line outside the matrix gets the last one's. */
static ptx_value emit_element(const ptx_writer *w, const vector *from, uint32_t i) {
    ptx_code *c = w->code;
    OP(c, "add.u32", from->line, from->first, imm(from->side == ROWS ? ptx_row_of(w->plan, i) : i * WARP_THREADS));
    OP(c, "min.u32", from->line, from->line, from->last);
    OP(c, "mad.wide.u32", from->address, from->line, from->increment, from->start);
    return at(from->address, 0);
}

static void emit_scalars(const ptx_writer *w) {
    ptx_code *c = w->code;
    begin_block(c, "the product of the scalars");
    const ptx_value scalars = declare_array(c, PTX_F32, "scalar", 2);
    const ptx_value multiplies = declare(c, PTX_PRED, "multiplies");
    OP(c, "setp.ne.u32", multiplies, w->k, imm(0));
    for (uint32_t i = 0; i < 2; i++) {
        const ptx_value is_there = ptx_read_flag(w, "is_there", CROC_GEMM_FIRST_SCALAR + i);
        const ptx_value address = ptx_argument(w, PTX_B64, "address", FUSION(scalars) + i * sizeof(uint64_t));
        OP(c, "and.pred", is_there, is_there, multiplies);
        ptx_set_float(c, nth(scalars, i), 1);
        OP_IF(c, is_there, "ld.global.f32", nth(scalars, i), at(address, 0));
    }
    const ptx_scalar alpha = ptx_read_scalar(w, "alpha", ARGUMENT(alpha), CROC_GEMM_ALPHA_IS_ADDRESS);
    line(c, "// An empty product is 0 whatever alpha is.");
    OP(c, "selp.f32", w->fusion.factor, nth(alpha.parts, 0), literal("0.0"), multiplies);
    OP(c, "mul.rn.f32", w->fusion.factor, w->fusion.factor, nth(scalars, 0));
    OP(c, "mul.rn.f32", w->fusion.factor, w->fusion.factor, nth(scalars, 1));
    ptx_make_uniform(w, w->fusion.factor);
    end_block(c);
}

void ptx_fusion_setup(ptx_writer *w) {
    if (!w->plan->fuses) {
        return;
    }
    w->fusion.factor = declare(w->code, PTX_F32, "factor");
    w->fusion.biases = declare_array(w->code, PTX_F32, "bias", element_count(w->plan, ptx_stated_side(w->plan, ROWS)));
    if (!w->plan->takes_groups) {
        emit_scalars(w);
    }
}

static void emit_rare_biases(const ptx_writer *w, const vector *from, ptx_value type, ptx_value loaded_all) {
    ptx_code *c = w->code;
    for (size_t kind = 0; kind < sizeof rare_bias_types / sizeof *rare_bias_types; kind++) {
        begin_block(c, NULL);
        const ptx_value other = declare_label(c, "OTHER_TYPE");
        const ptx_value loaded = declare(c, rare_bias_types[kind].loaded, "loaded");
        const ptx_value differs = declare(c, PTX_PRED, "differs");
        OP(c, "setp.ne.u32", differs, type, imm(rare_bias_types[kind].type));
        OP_IF(c, differs, "bra.uni", other);
        OP(c, "mov.u32", from->increment, imm(croc_types[rare_bias_types[kind].type].bytes));
        for (uint32_t i = 0; i < w->fusion.biases.count; i++) {
            OP(c, rare_bias_types[kind].load, loaded, emit_element(w, from, i));
            OP(c, rare_bias_types[kind].conversion, nth(w->fusion.biases, i), loaded);
        }
        OP(c, "bra.uni", loaded_all);
        ptx_end_part(c, other);
    }
}

/* Loads the bits alone, so that nothing waits for them yet. */
static void emit_bias_loads(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value biases = w->fusion.biases;
    for (uint32_t i = 0; i < biases.count; i++) {
        OP(c, "mov.f32", nth(biases, i), literal(MINUS_ZERO));
    }
    const ptx_value absent = ptx_begin_part(w, "bias", 1U << CROC_GEMM_BIAS);
    const vector from = emit_vector(w, FUSION(bias), ptx_stated_side(w->plan, ROWS));
    const ptx_value type = ptx_argument(w, PTX_B32, "type", FUSION(bias.type));
    const ptx_value is_single = declare(c, PTX_PRED, "is_single");
    const ptx_value bits = declare(c, PTX_B32, "bits");
    OP(c, "setp.eq.u32", is_single, type, imm(CROC_F32));
    if (w->plan->takes_groups) {
        emit_rare_biases(w, &from, type, absent);
        OP(c, "selp.b32", from.increment, imm(4), imm(2), is_single);
    }
    for (uint32_t i = 0; i < biases.count; i++) {
        const ptx_value element = emit_element(w, &from, i);
        OP(c, "mov.b32", bits, imm(0));
        OP_IF(c, is_single, "ld.global.b32", bits, element);
        OP_IF(c, unless(is_single), "ld.global.u16", bits, element);
        OP(c, "mov.b32", nth(biases, i), bits);
    }
    ptx_end_part(c, absent);
}

/* A warp's lanes take a sector each. */
static void emit_vector_prefetch(const ptx_writer *w, vector_part part, size_t side) {
    ptx_code *c = w->code;
    const ptx_value absent = ptx_begin_part(w, NULL, 1U << part.flag);
    const vector from = emit_vector(w, part.argument, side);
    OP(c, "mad.lo.u32", from.first, w->lane, imm(SECTOR_BYTES / sizeof(float)), w->item.origin[side]);
    OP(c, "prefetch.global.L1", emit_element(w, &from, 0));
    ptx_end_part(c, absent);
}

void ptx_fusion_prefetch(const ptx_writer *w) {
    if (w->plan->takes_groups) {
        emit_scalars(w);
    }
    if (w->plan->loads_bias_early) {
        emit_bias_loads(w);
    }
    if (w->plan->fuses && w->plan->atom->math == MATH_WGMMA) {
        const ptx_value plain = ptx_begin_part(w, "bring the epilogue's vectors near meanwhile", VECTOR_FLAGS);
        emit_vector_prefetch(w, scale_of(w->plan, ROWS), ROWS);
        emit_vector_prefetch(w, scale_of(w->plan, COLUMNS), COLUMNS);
        if (!w->plan->loads_bias_early) {
            emit_vector_prefetch(w, (vector_part){CROC_GEMM_BIAS, FUSION(bias)}, ptx_stated_side(w->plan, ROWS));
        }
        ptx_end_part(w->code, plain);
    }
}

static void emit_bias_conversion(const ptx_writer *w) {
    ptx_code *c = w->code;
    const ptx_value type = ptx_argument(w, PTX_B32, "type", FUSION(bias.type));
    const ptx_value is_f16 = ptx_read_flag(w, "is_f16", CROC_GEMM_BIAS);
    const ptx_value is_bf16 = declare(c, PTX_PRED, "is_bf16");
    const ptx_value halves = declare_array(c, PTX_B16, "half", 2);
    OP(c, "setp.eq.and.u32", is_bf16, type, imm(CROC_BF16), is_f16);
    OP(c, "setp.eq.and.u32", is_f16, type, imm(CROC_F16), is_f16);
    for (uint32_t i = 0; i < w->fusion.biases.count; i++) {
        OP(c, "mov.b32", halves, nth(w->fusion.biases, i));
        OP_IF(c, is_f16, "cvt.f32.f16", nth(w->fusion.biases, i), nth(halves, 0));
        OP_IF(c, is_bf16, "cvt.f32.bf16", nth(w->fusion.biases, i), nth(halves, 0));
    }
}

static void emit_row_scales(const ptx_writer *w, ptx_value factors) {
    ptx_code *c = w->code;
    const ptx_value absent = ptx_begin_part(w, "row scale", 1U << scale_of(w->plan, ROWS).flag);
    const vector from = emit_vector(w, scale_of(w->plan, ROWS).argument, ROWS);
    const ptx_value scale = declare(c, PTX_F32, "scale");
    for (uint32_t i = 0; i < factors.count; i++) {
        OP(c, "ld.global.f32", scale, emit_element(w, &from, i));
        OP(c, "mul.rn.f32", nth(factors, i), nth(factors, i), scale);
    }
    ptx_end_part(c, absent);
}

/* A warp has loaded the elements of 32 columns at a time, and each lane picks out that of its j-th. */
static void emit_pick(const ptx_writer *w, ptx_value into, ptx_value loaded, uint32_t j) {
    ptx_code *c = w->code;
    uint32_t column = ptx_column_of(w->plan, j);
    begin_block(c, NULL);
    const ptx_value owner = declare(c, PTX_B32, "owner");
    OP(c, "sub.u32", owner, w->consumer.lane_origin[COLUMNS], w->consumer.warp_tile_origin[COLUMNS]);
    OP(c, "add.u32", owner, owner, imm(column % WARP_THREADS));
    OP(c, "shfl.sync.idx.b32", into, nth(loaded, column / WARP_THREADS), owner, imm(WARP_THREADS - 1), imm(ALL_LANES));
    end_block(c);
}

static void emit_column_scales(const ptx_writer *w, ptx_value results, ptx_value addends, ptx_value is_there) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    begin_block(c, "column scale");
    const ptx_value absent = declare_label(c, "ABSENT");
    OP_IF(c, unless(is_there), "bra.uni", absent);
    const vector from = emit_vector(w, scale_of(plan, COLUMNS).argument, COLUMNS);
    const ptx_value scale = declare(c, PTX_F32, "scale");
    const ptx_value loaded = declare_array(c, PTX_F32, "loaded", element_count(plan, COLUMNS));
    for (uint32_t i = 0; i < loaded.count; i++) {
        OP(c, "ld.global.f32", nth(loaded, i), emit_element(w, &from, i));
    }
    for (uint32_t j = 0; j < 2 * plan->atoms_n; j++) {
        emit_pick(w, scale, loaded, j);
        for (uint32_t i = 0; i < 2 * plan->atoms_m; i++) {
            const ptx_value result = nth(results, ptx_accumulator_at(plan, i, j));
            OP(c, "fma.rn.f32", result, result, scale, plan->is_swapped ? literal(MINUS_ZERO) : nth(addends, i));
        }
    }
    ptx_end_part(c, absent);
}

static void emit_column_biases(const ptx_writer *w, ptx_value results) {
    ptx_code *c = w->code;
    const ptx_value absent = ptx_begin_part(w, "bias", 1U << CROC_GEMM_BIAS);
    const ptx_value bias = declare(c, PTX_F32, "bias");
    emit_bias_loads(w);
    emit_bias_conversion(w);
    for (uint32_t j = 0; j < 2 * w->plan->atoms_n; j++) {
        emit_pick(w, bias, w->fusion.biases, j);
        for (uint32_t i = 0; i < 2 * w->plan->atoms_m; i++) {
            const ptx_value result = nth(results, ptx_accumulator_at(w->plan, i, j));
            OP(c, "add.rn.f32", result, result, bias);
        }
    }
    ptx_end_part(c, absent);
}

/* Adding -0 changes nothing, not even a zero's sign, so a plain GEMM takes the same one instruction for an element.
 * That instruction lies on every path: ptxas copies and spills accumulators that a branch may or may not change. */
void ptx_fused_scaling(const ptx_writer *w, ptx_value results, ptx_value factor) {
    ptx_code *c = w->code;
    const ptx_plan *plan = w->plan;
    const ptx_value biases = w->fusion.biases;
    begin_block(c, NULL);
    const ptx_value factors = declare_array(c, PTX_F32, "row_factor", element_count(plan, ROWS));
    const ptx_value is_empty = declare(c, PTX_PRED, "is_empty");
    OP(c, "setp.eq.u32", is_empty, w->k, imm(0));
    for (uint32_t i = 0; i < factors.count; i++) {
        OP(c, "mov.f32", nth(factors, i), factor);
        if (!plan->loads_bias_early && !plan->is_swapped) {
            OP(c, "mov.f32", nth(biases, i), literal(MINUS_ZERO));
        }
    }
    const ptx_value plain =
        ptx_begin_part(w, "the rows' bias and scale", 1U << CROC_GEMM_BIAS | 1U << scale_of(plan, ROWS).flag);
    if (!plan->is_swapped) {
        if (!plan->loads_bias_early) {
            emit_bias_loads(w);
        }
        emit_bias_conversion(w);
    }
    OP_IF(c, is_empty, "bra.uni", plain);
    emit_row_scales(w, factors);
    ptx_end_part(c, plain);
    const ptx_value scales_columns = ptx_read_flag(w, "scales_columns", scale_of(plan, COLUMNS).flag);
    const ptx_value addend = declare(c, PTX_F32, "addend");
    OP(c, "and.pred", scales_columns, scales_columns, unless(is_empty));
    for (uint32_t i = 0; i < factors.count; i++) {
        OP(c, "selp.f32", addend, literal(MINUS_ZERO), plan->is_swapped ? literal(MINUS_ZERO) : nth(biases, i),
           scales_columns);
        for (uint32_t j = 0; j < 2 * plan->atoms_n; j++) {
            const ptx_value result = nth(results, ptx_accumulator_at(plan, i, j));
            OP(c, "fma.rn.f32", result, result, nth(factors, i), addend);
        }
    }
    emit_column_scales(w, results, biases, scales_columns);
    if (plan->is_swapped) {
        emit_column_biases(w, results);
    }
    end_block(c);
}
