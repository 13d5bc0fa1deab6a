/* What the generated rocblas_internal_ functions and grouped GEMMs call. */
#ifndef CROC_INTERNAL_H
#define CROC_INTERNAL_H

#include "call.h"

/* The bytes that a caller must bring. Every routine takes its workspace from the handle, or does without. */
enum { CROC_CALLERS_WORKSPACE = 0 };

/* Sets each size to that. */
rocblas_status croc_internal_sizes(size_t *const *sizes, size_t count);

/* Like croc_dispatch, but as lenient as rocBLAS's templates, which check nothing. */
rocblas_status croc_internal_dispatch(const char *name, croc_api_core *core, croc_call *call);

/* trtri of k matrices in each problem. b.stride leads from one to the next, and d.stride likewise for the inverses. */
croc_api_core croc_internal_trtri;

/* trsv of alpha * x, where a null alpha stands for 1. */
croc_api_core croc_internal_scaled_trsv;

/* The arrays of grouped GEMM have an entry for each group. Their integers are rocblas_int, or int64_t in a _64 form. */
typedef struct {
    const void *pointers; /* on the device, with an entry for each problem */
    rocblas_datatype type;
    const void *lds;
    const rocblas_operation *operations;
} croc_grouped_operand;

typedef struct {
    rocblas_handle handle;
    const void *m, *n, *k, *alpha, *beta, *sizes;
    int64_t count;
    bool is_64;
    croc_grouped_operand a, b, c, d;
    rocblas_datatype compute_type;
    rocblas_gemm_algo algo;
    uint32_t flags;
} croc_grouped_call;

rocblas_status croc_grouped_gemm(const croc_grouped_call *all);

#endif
