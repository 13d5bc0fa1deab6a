/* From a call's arguments to the views and values of the layers below. */
#ifndef CROC_OPERANDS_H
#define CROC_OPERANDS_H

#include "call.h"
#include "handle.h"

/* CROC_TYPE_COUNT for a type that no routine takes. */
croc_type croc_type_of(rocblas_handle handle, rocblas_datatype datatype);

bool croc_is_operation(rocblas_operation operation);

/* op(matrix), whose type must be one that croc_type_of knows. */
croc_view croc_matrix_view(const croc_call *call, const croc_call_operand *matrix);

/* A scalar of `type`, in its sum type, under the handle's pointer mode. A null pointer gives 0. */
croc_value croc_scalar_value(rocblas_handle handle, const void *pointer, croc_type type);

/* Brings a value on the device to the host, and waits for the stream to do so. Only for a check that turns on the
 * value, since an operand is null. A stream that is being captured cannot be waited for, and the value stays. */
croc_result croc_scalar_fetch(rocblas_handle handle, croc_type type, croc_value *value);

#endif
