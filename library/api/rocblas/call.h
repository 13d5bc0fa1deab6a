/* The arguments of any entry point, as its generated wrapper hands them to the family's core function. */
#ifndef CROC_CALL_H
#define CROC_CALL_H

#include "names.h"
#include "traits.h"

#include <rocblas/rocblas.h>

/* Distances count elements. */
typedef struct {
    const void *pointer;
    int64_t offset; /* from each problem's pointer to its lowest element */
    int64_t step;   /* a leading dimension or an increment */
    int64_t stride;
    rocblas_datatype type;
    rocblas_operation operation;
} croc_call_operand;

typedef struct {
    const void *pointer;
    int64_t stride; /* elements from one problem's scalar to the next, if they are on the device */
    rocblas_datatype type;
} croc_call_scalar;

/* What an entry point lacks is 0, but for batch_count, which is then 1. */
typedef struct {
    rocblas_handle handle;
    hipStream_t stream;
    croc_form form;
    unsigned traits; /* bits of croc_trait */
    bool is_wide;    /* a _64 form */
    rocblas_side side;
    rocblas_fill uplo;
    rocblas_diagonal diag;
    int64_t m, n, k, kl, ku, batch_count, element_bytes;
    croc_call_scalar alpha, beta, result;
    croc_call_operand a, b, c, d, x, y;
    rocblas_datatype compute_type;
    rocblas_computetype fp8_compute_type;
    rocblas_geam_ex_operation geam_ex_op;
    rocblas_gemm_algo algo;
    int32_t solution_index;
    uint32_t flags;
    rocblas_int *list_array, *list_size;
} croc_call;

/* Checks a family's arguments in rocBLAS's order, and runs it. If the handle's queue is dry, it writes nothing. */
typedef rocblas_status croc_api_core(const croc_call *call);

/* Runs a core with a handle that is not null, and with the handle's device current. In a size query the core sees no
 * null pointer and no scalar's value, and so needs no case of its own. */
rocblas_status croc_dispatch(croc_api_core *core, const croc_call *call);

#include "cores.h"

#endif
