/* The arguments of any entry point, as its generated wrapper hands them to the family's core function. */
#ifndef CROC_CALL_H
#define CROC_CALL_H

#include "blas_call.h"
#include "names.h"
#include "rocblas_traits.h"

#include <rocblas/rocblas.h>

/* Distances count elements. */
typedef struct {
    const void *pointer;
    int64_t offset; /* from each problem's pointer to its lowest element */
    union {
        int64_t ld, inc;
    };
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
    unsigned traits; /* bits of croc_trait, and those of rocblas_traits.h */
    bool is_64;      /* a _64 form */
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

/* The cores that the table's rows name. */
#pragma GCC visibility push(hidden)
croc_api_core croc_api_axpy, croc_api_scal, croc_api_copy, croc_api_swap, croc_api_rot, croc_api_rotm, croc_api_rotg,
    croc_api_rotmg, croc_api_dot, croc_api_asum, croc_api_nrm2, croc_api_iamax, croc_api_iamin;
croc_api_core croc_api_gemv, croc_api_symv, croc_api_trmv, croc_api_trsv, croc_api_ger, croc_api_syr, croc_api_syr2;
croc_api_core croc_api_symm, croc_api_syrk, croc_api_syrkx, croc_api_syr2k, croc_api_syrk_ex, croc_api_trmm,
    croc_api_trsm, croc_api_trsm_ex, croc_api_trtri, croc_api_geam, croc_api_geam_ex, croc_api_dgmm;
croc_api_core croc_api_gemm, croc_api_gemmt, croc_api_gemm_ex, croc_api_gemm_ex3, croc_api_gemm_solutions,
    croc_api_gemm_solutions_by_type;
croc_api_core croc_api_copy_vector, croc_api_copy_matrix;
croc_api_core croc_api_trmm_in_place, croc_api_gemm_ex_packed, croc_api_gemm_ext2, croc_api_gemm_kernel_name;

/* What several cores share. wrappers.c.in makes those, each with its routine. */
typedef rocblas_status croc_shared_core(const croc_call *call, croc_blas_routine routine);
croc_shared_core croc_api_move, croc_api_make_rotations, croc_api_reduce, croc_api_vector_product, croc_api_triangular,
    croc_api_rank_update, croc_api_rank_k;
#pragma GCC visibility pop

#endif
