/* What crocBLAS adds to the rocBLAS API. Strings belong to the library, and last as long as it is loaded. */
#ifndef CROCBLAS_H
#define CROCBLAS_H

#include "rocblas.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/** More flags of rocblas_gemm_ex, for f32, f64 and complex inputs. A term is left out if its factor from that operand
 *  is 0, so that it makes no NaN of an Inf or a NaN in the other. They rule out xf32. */
enum { crocblas_gemm_flags_skip_zeros_of_a = 1 << 16, crocblas_gemm_flags_skip_zeros_of_b = 1 << 17 };

/** The name that the runtime gives the handle's device, or NULL for a null handle. */
ROCBLAS_EXPORT const char *crocblas_device_name(rocblas_handle handle);

/** The device's architecture, such as "gfx942" or "sm_90a", or NULL for a null handle. */
ROCBLAS_EXPORT const char *crocblas_device_target(rocblas_handle handle);

/** The name of a GEMM kernel of the handle's device. Indices count from 1, are the solution indices of
 *  rocblas_gemm_ex, and hold for one catalog; NULL marks the end. A name starts gemm_<type>_<layout>_<m>x<n>x<k>,
 *  with the type of A and B, the transposes (NN, NT, TN, TT or "any") and the tile. */
ROCBLAS_EXPORT const char *crocblas_kernel_name(rocblas_handle handle, rocblas_int index);

/** Makes the handle's GEMM calls use kernel `index`, with k cut into `splits` ranges, or as many as k and the
 *  workspace allow. 0 leaves either choice to the library. While a kernel is pinned, a problem that it cannot
 *  serve returns rocblas_status_invalid_value. */
ROCBLAS_EXPORT rocblas_status crocblas_pin_kernel(rocblas_handle handle, rocblas_int index, rocblas_int splits);

/** The kernel that the handle's latest GEMM launched, and into how many ranges it cut k. Both are 0 before the
 *  first launch. Either pointer may be NULL. */
ROCBLAS_EXPORT rocblas_status crocblas_last_kernel(rocblas_handle handle, rocblas_int *index, rocblas_int *splits);

/** Writes a few lines on the handle's device, its runtime and its catalog, and checks each file of that. Returns
 *  rocblas_status_internal_error if one is missing or damaged. The text is for people, and may change. */
ROCBLAS_EXPORT rocblas_status crocblas_describe(rocblas_handle handle, FILE *out);

/** Makes each later GEMM of the handle write to `out` why it gets its kernel, in a size query too, and also within
 *  other routines. NULL stops that. The text is for people, and may change. */
ROCBLAS_EXPORT rocblas_status crocblas_explain(rocblas_handle handle, FILE *out);

/** rocblas_initialize for the handle's device, with a status. What must be compiled goes into the disk cache. */
ROCBLAS_EXPORT rocblas_status crocblas_preload(rocblas_handle handle);

/* With CROCBLAS_RUNTIME=opencl, a stream is a cl_command_queue, and device pointers come from crocblas_opencl_lend. */

/** Makes the calling thread's new handles use OpenCL's device number `device`, and gives the cl_command_queue that a
 *  null stream stands for there. Buffers and other queues must belong to its context. */
ROCBLAS_EXPORT rocblas_status crocblas_opencl_select(rocblas_int device, void **command_queue);

/** A device pointer to the start of a cl_mem. It may be moved within the buffer, but not read or put in an array. */
ROCBLAS_EXPORT rocblas_status crocblas_opencl_lend(void *buffer, void **pointer);

/** The cl_mem that a pointer lies in, or NULL if it lies in none. `offset`, unless NULL, receives its place in bytes.
 */
ROCBLAS_EXPORT void *crocblas_opencl_buffer(const void *pointer, size_t *offset);

/** Ends the use of a pointer, as soon as no call is to take it. Work that is queued goes on. */
ROCBLAS_EXPORT void crocblas_opencl_revoke(void *pointer);

#ifdef __cplusplus
}
#endif

#endif
