#include "matmul_problem.h"

#include "formula.h"
#include "support.h"

#include <hipblaslt/hipblaslt.h>
#include <inttypes.h>
#include <string.h>

enum { SWIZZLE_COLUMNS = 16, SWIZZLE_BYTES = 16, SWIZZLE_RUNS = 4, MX_DEPTH = 32, BLOCK = 128 };

static const double most_elements = 0x1p48;

const matmul_type matmul_types[TYPE_COUNT] = {
    [F16] = {"f16_r", HIP_R_16F, 16},
    [BF16] = {"bf16_r", HIP_R_16BF, 16},
    [F32] = {"f32_r", HIP_R_32F, 32},
    [F64] = {"f64_r", HIP_R_64F, 64},
    [I8] = {"i8_r", HIP_R_8I, 8},
    [I32] = {"i32_r", HIP_R_32I, 32},
    [F8] = {"f8_r", HIP_R_8F_E4M3, 8},
    [BF8] = {"bf8_r", HIP_R_8F_E5M2, 8},
    [F8_FNUZ] = {"f8_fnuz_r", HIP_R_8F_E4M3_FNUZ, 8},
    [BF8_FNUZ] = {"bf8_fnuz_r", HIP_R_8F_E5M2_FNUZ, 8},
    [TYPE_F6] = {"f6_r", HIP_R_6F_E2M3_EXT, 6},
    [TYPE_BF6] = {"bf6_r", HIP_R_6F_E3M2_EXT, 6},
    [TYPE_F4] = {"f4_r", HIP_R_4F_E2M1_EXT, 4},
    [TYPE_E8M0] = {"e8m0_r", 0, 8},
    [TYPE_XF32] = {"xf32_r", 0, 0},
    [TYPE_FAST_F16] = {"f32_f16_r", 0, 0},
    [TYPE_FAST_BF16] = {"f32_bf16_r", 0, 0},
};

static const struct {
    int compute_type;
    element_type scalar_type, accumulator, rounding;
} computes[] = {{F32, F32, F32, NO_TYPE},        {F16, F16, F32, F16},           {F64, F64, F64, NO_TYPE},
                {I32, I32, I32, NO_TYPE},        {TYPE_XF32, F32, F32, NO_TYPE}, {TYPE_FAST_F16, F32, F32, F16},
                {TYPE_FAST_BF16, F32, F32, BF16}};

/* Each activation's epilogue: alone, with aux, and its gradient. 0 if there is none. A bias adds one bit. */
static const int epilogues[][3] = {
    [ACTIVATION_NONE] = {HIPBLASLT_EPILOGUE_DEFAULT},
    [ACTIVATION_RELU] = {HIPBLASLT_EPILOGUE_RELU, HIPBLASLT_EPILOGUE_RELU_AUX, HIPBLASLT_EPILOGUE_DRELU},
    [ACTIVATION_GELU] = {HIPBLASLT_EPILOGUE_GELU, HIPBLASLT_EPILOGUE_GELU_AUX, HIPBLASLT_EPILOGUE_DGELU},
    [ACTIVATION_SWISH] = {HIPBLASLT_EPILOGUE_SWISH_EXT},
    [ACTIVATION_CLAMP] = {HIPBLASLT_EPILOGUE_CLAMP_EXT, HIPBLASLT_EPILOGUE_CLAMP_AUX_EXT},
    [ACTIVATION_SIGMOID] = {HIPBLASLT_EPILOGUE_SIGMOID_EXT},
};

bool is_matmul(const bench_options *options) {
    return strcmp(options->function, "matmul") == 0;
}

int64_t buffer_index(const matmul_buffer *self, int64_t batch, int64_t row, int64_t column) {
    int64_t run = self->swizzle;
    if (!run) {
        return batch * self->stride + column * self->ld + row;
    }
    int64_t within = column % SWIZZLE_COLUMNS;
    return batch * self->stride + (column - within) * self->ld + (row / run * SWIZZLE_COLUMNS + within) * run +
           row % run;
}

int64_t buffer_span(const matmul_buffer *self, int64_t batches) {
    int64_t columns = self->swizzle ? croc_round_up(self->columns, SWIZZLE_COLUMNS) : self->columns;
    return self->ld * columns + croc_max(batches - 1, 0) * self->stride;
}

bool matmul_runs_along_k(const matmul_problem *self, int side) {
    return side == OPERAND_A ? self->gemm.trans_a != rocblas_operation_none
                             : self->gemm.trans_b == rocblas_operation_none;
}

int64_t matmul_scale_index(const matmul_problem *self, int side, int64_t batch, int64_t line, int64_t depth) {
    const matmul_buffer *scales = &self->buffers[BUFFER_SCALE_A + side];
    switch (self->options.scale_modes[side]) {
    case SCALE_VECTOR:
        return line;
    case SCALE_MX:
        return matmul_runs_along_k(self, side) ? buffer_index(scales, batch, depth / MX_DEPTH, line)
                                               : buffer_index(scales, batch, line, depth / MX_DEPTH);
    case SCALE_128:
        return buffer_index(scales, batch, line, depth / BLOCK);
    case SCALE_128X128:
        return buffer_index(scales, batch, depth / BLOCK, line / BLOCK);
    default:
        return 0;
    }
}

int32_t matmul_scale_code(const matmul_problem *self, int side) {
    static const int32_t codes[] = {[SCALE_VECTOR] = HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F,
                                    [SCALE_MX] = HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0,
                                    [SCALE_128] = HIPBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F,
                                    [SCALE_128X128] = HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F};
    return codes[self->options.scale_modes[side]];
}

void matmul_add_operands(bound_call *call, const matmul_problem *self, const matmul_pointers *pointers,
                         void *const layouts[MATRIX_COUNT]) {
    void *const *at = pointers->buffers;
    element_write(self->scalar_type, &call->alpha, self->gemm.alpha);
    element_write(self->scalar_type, &call->beta, self->gemm.beta);
    CALL_ADD_WORDS(call, (intptr_t)(at[BUFFER_ALPHAS] ? at[BUFFER_ALPHAS] : &call->alpha));
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_A], (intptr_t)layouts[OPERAND_A]);
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_B], (intptr_t)layouts[OPERAND_B], (intptr_t)&call->beta);
    /* In place, C must have the very layout of D. */
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_C],
                   (intptr_t)layouts[at[OPERAND_C] == at[OPERAND_D] ? OPERAND_D : OPERAND_C]);
    CALL_ADD_WORDS(call, (intptr_t)at[OPERAND_D], (intptr_t)layouts[OPERAND_D]);
}

static int stored_type(int64_t type, const char *name, origin where) {
    if (!matmul_types[type].bits) {
        die_at(where, "%s is not a type that matmul can store", name);
    }
    return (int)type;
}

static bool is_fp8(int type) {
    return type >= F8 && type <= BF8_FNUZ;
}

/* Only A and B can be FP6 or FP4. */
static element_type element_of(int type) {
    return type > NO_TYPE ? F8 : (element_type)type;
}

static void choose_types(matmul_problem *p, const bench_job *job) {
    static const char *const names[MATRIX_COUNT] = {"a_type", "b_type", "c_type", "d_type"};
    const bench_options *o = &job->options;
    int64_t output = given_or(o->types[OPERAND_C], o->precision > NO_TYPE ? F32 : o->precision);
    output = given_or(o->types[OPERAND_D], output);
    for (int i = 0; i < MATRIX_COUNT; i++) {
        p->buffers[i].type =
            stored_type(given_or(o->types[i], i < OPERAND_C ? o->precision : output), names[i], job->where);
        p->gemm.operands[i].type = element_of(p->buffers[i].type);
    }
    p->compute_type = (int)given_or(o->compute_type, elements[p->gemm.operands[OPERAND_A].type].accumulator);
    size_t row = 0;
    while (row < COUNT_OF(computes) && computes[row].compute_type != p->compute_type) {
        row++;
    }
    if (row == COUNT_OF(computes)) {
        die_at(job->where, "compute_type must be f32_r, xf32_r, f32_f16_r, f32_bf16_r, f16_r, f64_r or i32_r");
    }
    p->scalar_type = computes[row].scalar_type;
    p->accumulator = computes[row].accumulator;
    int64_t scale_type = given_or(o->matmul.scale_type, p->scalar_type);
    if (scale_type != p->scalar_type && scale_type != p->accumulator) {
        die_at(job->where, "scale_type must be %s, as the compute type says", matmul_types[p->scalar_type].name);
    }
    for (int side = OPERAND_A; side <= OPERAND_B; side++) {
        int64_t asked = o->matmul.input_types[side];
        int type =
            asked == NOT_GIVEN ? (int)computes[row].rounding : stored_type(asked, "a compute input type", job->where);
        /* A compute type rounds only what is wider. */
        int bits = matmul_types[type].bits + (asked == NOT_GIVEN);
        bool rounds = type != p->buffers[side].type && bits <= matmul_types[p->buffers[side].type].bits;
        p->roundings[side] = rounds && type < NO_TYPE ? (element_type)type : NO_TYPE;
    }
}

/* As in AMD's bench, what is not given is as small as it can be, and a leading dimension is raised to that. */
static void lay_out(matmul_buffer *self, int64_t rows, int64_t columns, const int64_t given[2], const bench_job *job) {
    const bench_options *o = &job->options;
    self->rows = rows;
    self->columns = columns;
    self->ld = self->swizzle ? croc_round_up(rows, SWIZZLE_RUNS * self->swizzle)
                             : croc_max(given_or(given[0], rows), croc_max(rows, 1));
    double one = (double)self->ld * (double)(columns + SWIZZLE_COLUMNS);
    if (fmax(one, (double)given[1]) * fmax((double)o->batch_count, 1) > most_elements) {
        die_at(job->where, "a matrix has more than the limit of 2^48 elements");
    }
    int64_t whole = buffer_span(self, 1);
    self->stride = given_or(given[1], whole);
    if (self->stride < 0) {
        die_at(job->where, "matmul takes no negative stride");
    }
    if ((self->is_written || (self->swizzle && self->stride)) && !o->any_stride) {
        self->stride = croc_max(self->stride, whole);
    }
}

static void lay_out_matrices(matmul_problem *p, const bench_job *job) {
    const bench_options *o = &job->options;
    blas_problem *gemm = &p->gemm;
    bool reads_c = o->beta != 0;
    for (int i = 0; i < MATRIX_COUNT; i++) {
        matmul_buffer *x = &p->buffers[i];
        int64_t lines = i == OPERAND_B ? gemm->n : gemm->m;
        int64_t across = i < OPERAND_C ? gemm->k : gemm->n;
        bool turns = i < OPERAND_C && matmul_runs_along_k(p, i);
        if (i < OPERAND_C && p->options.swizzles[i]) {
            x->swizzle = SWIZZLE_BYTES / (int64_t)elements[gemm->operands[i].type].bytes;
        }
        x->is_written = i == OPERAND_D;
        x->is_read = i < OPERAND_C || (reads_c && i == (p->options.c_equal_d ? OPERAND_D : OPERAND_C));
        lay_out(x, turns ? across : lines, turns ? lines : across, (int64_t[]){o->lds[i], o->strides[i]}, job);
        gemm->operands[i].ld = x->ld;
        gemm->operands[i].stride = x->stride;
    }
    if (p->options.c_equal_d) {
        if (p->buffers[OPERAND_C].type != p->buffers[OPERAND_D].type) {
            die_at(job->where, "c_equal_d needs c_type and d_type to be the same");
        }
        p->buffers[OPERAND_C] = p->buffers[OPERAND_D];
        p->buffers[OPERAND_C].is_read = p->buffers[OPERAND_C].is_written = false;
    }
    gemm->separate_d = !p->options.c_equal_d;
    problem_alias_input(gemm);
}

static matmul_buffer vector_of(int type, int64_t length, bool is_read) {
    return (matmul_buffer){type, length, 1, length, .is_read = is_read};
}

static matmul_buffer blocks_of(int type, int64_t rows, int64_t columns) {
    return (matmul_buffer){type, rows, columns, rows, rows * columns, .is_read = true};
}

static matmul_buffer scales_of(const matmul_problem *p, int side, origin where) {
    int64_t lines = side == OPERAND_A ? p->gemm.m : p->gemm.n;
    int64_t mx_blocks = croc_ceil(p->gemm.k, MX_DEPTH);
    int64_t blocks = croc_ceil(p->gemm.k, BLOCK);
    switch (p->options.scale_modes[side]) {
    case SCALE_MX:
        /* AMD gives a block's rows and columns, and its defaults are 32 by 1 for A and 1 by 32 for B. */
        if (given_or(p->options.scale_blocks[side][side], MX_DEPTH) != MX_DEPTH ||
            given_or(p->options.scale_blocks[side][!side], 1) != 1) {
            die_at(where, "scale%cBlockRowSize and ColSize must be %s; scale%c 4 and 5 have blocks of 128", 'A' + side,
                   side ? "1 and 32" : "32 and 1", 'A' + side);
        }
        return matmul_runs_along_k(p, side) ? blocks_of(TYPE_E8M0, mx_blocks, lines)
                                            : blocks_of(TYPE_E8M0, lines, mx_blocks);
    case SCALE_128:
        return blocks_of(F32, lines, blocks);
    case SCALE_128X128:
        return blocks_of(F32, croc_round_up(blocks, 4), croc_ceil(lines, BLOCK));
    default:
        return vector_of(p->accumulator, p->options.scale_modes[side] == SCALE_VECTOR ? lines : 1,
                         p->options.scale_modes[side] != SCALE_NONE);
    }
}

static int epilogue_of(const matmul_options *o, origin where) {
    bool sums_an_input = o->gradient && o->bias_vector && o->bias_source != OPERAND_D;
    if (sums_an_input && !o->activation && !o->use_e) {
        return o->bias_source == OPERAND_A ? HIPBLASLT_EPILOGUE_BGRADA : HIPBLASLT_EPILOGUE_BGRADB;
    }
    int code = epilogues[o->activation][o->gradient ? 2 : o->use_e];
    if (o->gradient && (!code || sums_an_input)) {
        die_at(where, "gradient needs relu or gelu, or else bias_vector with bias_source a or b and nothing more");
    }
    if (!code) {
        die_at(where, "use_e needs the activation relu, gelu or clamp");
    }
    if (!o->bias_vector) {
        return code;
    }
    if (o->gradient) {
        return o->activation == ACTIVATION_RELU ? HIPBLASLT_EPILOGUE_DRELU_BGRAD : HIPBLASLT_EPILOGUE_DGELU_BGRAD;
    }
    return (o->activation ? code : 0) | HIPBLASLT_EPILOGUE_BIAS;
}

/* hipBLASLt's default. */
static int usual_bias_type(const matmul_problem *p) {
    int d = p->buffers[OPERAND_D].type;
    if (p->accumulator == I32) {
        return I32;
    }
    if (d == F32 && is_fp8(p->buffers[OPERAND_A].type) && is_fp8(p->buffers[OPERAND_B].type)) {
        return BF16;
    }
    return is_fp8(d) ? F16 : d;
}

static void lay_out_epilogue(matmul_problem *p, const bench_job *job) {
    const matmul_options *o = &p->options;
    matmul_buffer *x = p->buffers;
    p->epilogue = epilogue_of(o, job->where);
    x[BUFFER_AUX] = (matmul_buffer){stored_type(given_or(o->aux_type, x[OPERAND_D].type), "aux_type", job->where),
                                    .is_read = o->gradient && o->activation, .is_written = o->use_e && !o->gradient};
    lay_out(&x[BUFFER_AUX], p->gemm.m, p->gemm.n, (int64_t[]){o->lde, o->stride_e}, job);
    x[BUFFER_AUX].stride = x[BUFFER_AUX].stride ? x[BUFFER_AUX].stride : buffer_span(&x[BUFFER_AUX], 1);
    x[BUFFER_BIAS] =
        vector_of(stored_type(given_or(o->bias_type, usual_bias_type(p)), "bias_type", job->where),
                  p->epilogue == HIPBLASLT_EPILOGUE_BGRADB ? p->gemm.n : p->gemm.m, o->bias_vector && !o->gradient);
    x[BUFFER_BIAS].is_written = o->bias_vector && o->gradient;
    x[BUFFER_SCALE_A] = scales_of(p, OPERAND_A, job->where);
    x[BUFFER_SCALE_B] = scales_of(p, OPERAND_B, job->where);
    x[BUFFER_SCALE_C] = vector_of(p->accumulator, 1, o->scale_c);
    x[BUFFER_SCALE_D] = vector_of(p->accumulator, 1, o->scale_d);
    x[BUFFER_SCALE_AUX] = vector_of(p->accumulator, 1, o->scale_e && x[BUFFER_AUX].is_written);
    x[BUFFER_ALPHAS] = vector_of(p->scalar_type, p->gemm.m, o->alpha_vector);
    x[BUFFER_AMAX] = vector_of(p->accumulator, 1, false);
    x[BUFFER_AMAX].is_written = o->amax;
}

matmul_problem matmul_from_job(const bench_job *job) {
    const bench_options *o = &job->options;
    matmul_problem p = {.gemm = problem_of(routine_at(GEMM_EX)->entries), .options = o->matmul};
    blas_problem *gemm = &p.gemm;
    gemm->form = FORM_STRIDED;
    gemm->trans_a = (rocblas_operation)o->trans_a;
    gemm->trans_b = (rocblas_operation)o->trans_b;
    gemm->m = o->m;
    gemm->n = given_or(o->n, AMD_DEFAULT_N);
    gemm->k = o->k;
    gemm->batch_count = o->batch_count;
    const int64_t sizes[] = {gemm->m, gemm->n, gemm->k, gemm->batch_count};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i] < 0 || sizes[i] > INT32_MAX) {
            die_at(job->where, "the size %" PRId64 " is not from 0 to 2147483647", sizes[i]);
        }
    }
    choose_types(&p, job);
    gemm->compute = p.scalar_type;
    gemm->xf32 = p.compute_type == TYPE_XF32 && p.buffers[OPERAND_A].type == F32;
    gemm->alpha = element_round(p.scalar_type, (number){o->matmul.alpha_vector ? 1 : o->alpha, 0});
    gemm->beta = element_round(p.scalar_type, (number){o->beta, 0});
    lay_out_matrices(&p, job);
    lay_out_epilogue(&p, job);
    return p;
}

problem_text matmul_describe(const matmul_problem *self) {
    const blas_problem *p = &self->gemm;
    problem_text out = {""};
    append(out.text, sizeof out.text, "matmul transA=%c transB=%c m=%" PRId64 " n=%" PRId64 " k=%" PRId64,
           option_letter(p->trans_a), option_letter(p->trans_b), p->m, p->n, p->k);
    append(out.text, sizeof out.text, " batch_count=%" PRId64, p->batch_count);
    for (int i = 0; i < MATRIX_COUNT; i++) {
        append(out.text, sizeof out.text, " %c_type=%s", 'a' + i, matmul_types[self->buffers[i].type].name);
    }
    append(out.text, sizeof out.text, " epilogue=%d scaleA=%" PRId64 " scaleB=%" PRId64 "%s", self->epilogue,
           self->options.scale_modes[OPERAND_A], self->options.scale_modes[OPERAND_B],
           self->options.fast_accum ? " fast_accum" : "");
    return out;
}
