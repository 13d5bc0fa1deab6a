/* From a call in rocBLAS's types to one of library/blas. */
#ifndef CROC_OPERANDS_H
#define CROC_OPERANDS_H

#include "call.h"
#include "handle.h"

/* CROC_TYPE_COUNT for a type that no routine takes. The functions below need a type that this one knows. */
croc_type croc_type_of(rocblas_handle handle, rocblas_datatype datatype);

#define CONTINUE rocblas_status_continue

static inline bool croc_is_operation(rocblas_operation operation) {
    return operation >= rocblas_operation_none && operation <= rocblas_operation_conjugate_transpose;
}

static inline bool croc_is_triangle(rocblas_fill uplo) {
    return uplo == rocblas_fill_lower || uplo == rocblas_fill_upper;
}

static inline bool croc_is_side(rocblas_side side) {
    return side == rocblas_side_left || side == rocblas_side_right;
}

static inline bool croc_is_diagonal(rocblas_diagonal diag) {
    return diag == rocblas_diagonal_unit || diag == rocblas_diagonal_non_unit;
}

/* Whether the leading dimension is too short for an op(matrix) of this shape. */
static inline bool croc_is_too_short(const croc_call_operand *matrix, int64_t rows, int64_t columns) {
    return matrix->ld < (matrix->operation > rocblas_operation_none ? columns : rows);
}

/* What follows the options in Levels 2 and 3: a bad size is refused, and then an empty call returns. */
static inline rocblas_status croc_check_sizes(const croc_call *call, int64_t rows, bool has_other_fault) {
    if (rows < 0 || call->n < 0 || call->k < 0 || call->batch_count < 0 || has_other_fault) {
        return rocblas_status_invalid_size;
    }
    return rows && call->n && call->batch_count ? CONTINUE : rocblas_status_success;
}

/* A scalar of `type` for arithmetic in `compute`, under the handle's pointer mode. A null pointer gives 0. A size query
 * takes every scalar to be on the device, where its value is unknown. */
croc_value croc_scalar_value(rocblas_handle handle, const void *pointer, croc_type type, croc_type compute);
croc_value croc_value_of(const croc_call *call, const croc_call_scalar *scalar, croc_type compute);

/* croc_value_fetch, except in a size query. Only for a check that turns on the value, since an operand is null. */
croc_result croc_scalar_fetch(rocblas_handle handle, croc_type compute, croc_value *value);

/* What the checks of a call have read. */
typedef struct {
    croc_type compute;
    croc_value alpha, beta;
} croc_scalars;

/* croc_scalar_fetch for both. Returns CONTINUE unless it fails. */
rocblas_status croc_scalars_fetch(rocblas_handle handle, croc_scalars *scalars);

/* Both take a checked call, and tell the numerical checks of its operands. */
void croc_translate(const croc_call *call, croc_blas_routine routine, const croc_scalars *scalars,
                    croc_blas_call *blas);
rocblas_status croc_api_run(const croc_call *call, croc_blas_routine routine, const croc_scalars *scalars);

#endif
