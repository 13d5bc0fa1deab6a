/* From a call's arguments to the views and values of the layers below. */
#ifndef CROC_OPERANDS_H
#define CROC_OPERANDS_H

#include "call.h"
#include "handle.h"
#include "structure.h"

/* CROC_TYPE_COUNT for a type that no routine takes. The functions below need a type that this one knows. */
croc_type croc_type_of(rocblas_handle handle, rocblas_datatype datatype);

bool croc_is_operation(rocblas_operation operation);
bool croc_is_triangle(rocblas_fill uplo);
bool croc_is_side(rocblas_side side);
bool croc_is_diagonal(rocblas_diagonal diag);

/* op(operand). */
croc_view croc_view_of(const croc_call *call, const croc_call_operand *operand);

/* op(operand), which is `rows` by `columns` as it is stored. It is a band of kl and ku if the call's traits say so. */
croc_matrix croc_general_of(const croc_call *call, const croc_call_operand *operand, int64_t rows, int64_t columns);

/* The view of croc_general_of, without a band. Writing it in place spares every GEMM several copies. */
void croc_read_dense(const croc_call *call, const croc_call_operand *operand, int64_t rows, int64_t columns,
                     croc_view *view);

/* op(operand), which is n by n, and has the triangle `uplo` stored: whole, packed or a band of k, as the call's traits
 * say. Its diagonal is as `diag` says. */
croc_matrix croc_triangular_of(const croc_call *call, const croc_call_operand *operand, int64_t n);

/* Likewise, but symmetric, or Hermitian if the traits say so. */
croc_matrix croc_mirrored_of(const croc_call *call, const croc_call_operand *operand, int64_t n);

/* One column. Under a negative increment its first entry is the last in memory. */
croc_matrix croc_vector_of(const croc_call *call, const croc_call_operand *operand, int64_t length);

/* A scalar of `type` for arithmetic in `sum`, under the handle's pointer mode. A null pointer gives 0. A size query
 * takes every scalar to be on the device, where its value is unknown. */
croc_value croc_scalar_value(rocblas_handle handle, const void *pointer, croc_type type, croc_type sum);
croc_value croc_value_of(const croc_call *call, const croc_call_scalar *scalar, croc_type sum);

/* Brings a value on the device to the host, and waits for the stream to do so. Only for a check that turns on the
 * value, since an operand is null. The value stays where it is in a size query, if it differs from problem to problem,
 * and while the stream is being captured. */
croc_result croc_scalar_fetch(rocblas_handle handle, croc_type sum, croc_value *value);

#endif
