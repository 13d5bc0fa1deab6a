/* From ROCm 7.2, rocSOLVER sizes its launches by the properties that it gets here. */
#include "handle.h"
#include "hip_properties.h"

#if CROC_SONAME >= 5

ROCBLAS_EXPORT const void *
croc_get_properties(rocblas_handle handle) __asm__("_Z32rocblas_internal_get_device_propP15_rocblas_handle");

const void *croc_get_properties(rocblas_handle handle) {
    return handle ? croc_hip_properties(handle->context.queue.device) : NULL;
}

#endif
