/* From a call in rocBLAS's types to one of library/blas. */
#ifndef CROC_OPERANDS_H
#define CROC_OPERANDS_H

#include "blas_call.h"
#include "call.h"
#include "handle.h"

/* CROC_TYPE_COUNT for a type that no routine takes. The functions below need a type that this one knows. */
croc_type croc_type_of(rocblas_handle handle, rocblas_datatype datatype);

bool croc_is_operation(rocblas_operation operation);
bool croc_is_triangle(rocblas_fill uplo);
bool croc_is_side(rocblas_side side);
bool croc_is_diagonal(rocblas_diagonal diag);

/* A scalar of `type` for arithmetic in `compute`, under the handle's pointer mode. A null pointer gives 0. A size query
 * takes every scalar to be on the device, where its value is unknown. */
croc_value croc_scalar_value(rocblas_handle handle, const void *pointer, croc_type type, croc_type compute);
croc_value croc_value_of(const croc_call *call, const croc_call_scalar *scalar, croc_type compute);

/* Brings a value on the device to the host, and waits for the stream to do so. Only for a check that turns on the
 * value, since an operand is null. The value stays where it is in a size query, if it differs from problem to problem,
 * and while the stream is being captured. */
croc_result croc_scalar_fetch(rocblas_handle handle, croc_type compute, croc_value *value);

/* What the checks of a call have read. */
typedef struct {
    croc_type compute;
    croc_value alpha, beta;
} croc_scalars;

/* Both take a checked call, and tell the numerical checks of its operands. */
void croc_translate(const croc_call *call, croc_blas_routine routine, const croc_scalars *scalars,
                    croc_blas_call *blas);
rocblas_status croc_api_run(const croc_call *call, croc_blas_routine routine, const croc_scalars *scalars);

#endif
