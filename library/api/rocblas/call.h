/* The arguments of any entry point, as its generated wrapper hands them to the family's core function. */
#ifndef CROC_CALL_H
#define CROC_CALL_H

#include <rocblas/rocblas.h>

typedef enum { CROC_PLAIN, CROC_BATCHED, CROC_STRIDED } croc_form;

typedef struct {
    const void *pointer;
    int64_t step; /* a leading dimension or an increment */
    int64_t stride;
    rocblas_datatype type;
    rocblas_operation operation;
} croc_call_operand;

typedef struct {
    const void *pointer;
    rocblas_datatype type;
} croc_call_scalar;

/* What an entry point lacks is 0, but for batch_count, which is then 1. */
typedef struct {
    rocblas_handle handle;
    hipStream_t stream;
    croc_form form;
    rocblas_fill uplo;
    int64_t m, n, k, batch_count, element_bytes;
    croc_call_scalar alpha, beta;
    croc_call_operand a, b, c, d, x, y;
    rocblas_datatype compute_type;
    rocblas_computetype fp8_compute_type;
    rocblas_gemm_algo algo;
    int32_t solution_index;
    uint32_t flags;
    rocblas_int *list_array, *list_size;
} croc_call;

typedef rocblas_status croc_api_core(const croc_call *call);

croc_api_core croc_api_gemm, croc_api_gemmt, croc_api_gemm_ex, croc_api_gemm_ex3;
croc_api_core croc_api_gemm_solutions, croc_api_gemm_solutions_by_type;
croc_api_core croc_api_set_vector, croc_api_get_vector, croc_api_set_vector_async, croc_api_get_vector_async;
croc_api_core croc_api_set_matrix, croc_api_get_matrix, croc_api_set_matrix_async, croc_api_get_matrix_async;

#endif
