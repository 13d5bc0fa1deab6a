/* One product of hipBLASLt's API, with its epilogue. */
#ifndef BENCH_MATMUL_PROBLEM_H
#define BENCH_MATMUL_PROBLEM_H

#include "bound_call.h"
#include "options.h"

typedef struct {
    const char *name; /* as hipblaslt-bench spells it */
    int code;         /* hipDataType, which is cudaDataType too where CUDA has the type */
    int bits;         /* 0 if nothing is stored in it */
} matmul_type;

extern const matmul_type matmul_types[TYPE_COUNT];

/* They follow OPERAND_A to OPERAND_D. */
enum {
    BUFFER_SCALE_A = MATRIX_COUNT,
    BUFFER_SCALE_B,
    BUFFER_SCALE_C,
    BUFFER_SCALE_D,
    BUFFER_SCALE_AUX,
    BUFFER_AUX,
    BUFFER_BIAS,
    BUFFER_AMAX,
    BUFFER_ALPHAS,
    BUFFER_COUNT
};

/* By columns. A vector is one column, which all batches share. */
typedef struct {
    int type;
    int64_t rows, columns, ld, stride;
    int64_t swizzle; /* the r of COL16_4Rr, or 0 */
    bool is_read, is_written;
} matmul_buffer;

typedef struct {
    blas_problem gemm; /* inside it. FP8 stands in for FP6 and FP4 there */
    matmul_buffer buffers[BUFFER_COUNT];
    matmul_options options;
    int compute_type;
    element_type scalar_type, accumulator;
    element_type roundings[2]; /* what A and B are rounded to first, or NO_TYPE */
    int epilogue;              /* hipblasLtEpilogue_t, which is cublasLtEpilogue_t too where cuBLASLt has it */
} matmul_problem;

typedef struct {
    void *buffers[BUFFER_COUNT]; /* null where the problem has none */
} matmul_pointers;

static inline bool is_used(const matmul_buffer *buffer) {
    return buffer->is_read || buffer->is_written;
}

bool is_matmul(const bench_options *options);

/* Ends the program if the settings do not make a call. */
matmul_problem matmul_from_job(const bench_job *job);

/* Where an element is, and how many elements all batches span. */
int64_t buffer_index(const matmul_buffer *self, int64_t batch, int64_t row, int64_t column);
int64_t buffer_span(const matmul_buffer *self, int64_t batches);

/* Whether the elements of A or B are adjacent along k. */
bool matmul_runs_along_k(const matmul_problem *self, int side);

/* Where the scale is of element `depth` of a row of op(A) or a column of op(B). */
int64_t matmul_scale_index(const matmul_problem *self, int side, int64_t batch, int64_t line, int64_t depth);

/* hipblasLtMatmulMatrixScale_t, which is cublasLtMatmulMatrixScale_t too. */
int32_t matmul_scale_code(const matmul_problem *self, int side);

/* Adds the arguments from alpha to D's layout, which hipblasLtMatmul and cublasLtMatmul have alike. */
void matmul_add_operands(bound_call *call, const matmul_problem *self, const matmul_pointers *pointers,
                         void *const layouts[MATRIX_COUNT]);

problem_text matmul_describe(const matmul_problem *self);

#endif
