/* Only compiled, as C and as C++. */
#define ROCBLAS_BETA_FEATURES_API
#include <rocblas.h>

#if ROCBLAS_VERSION_MAJOR * 100 + ROCBLAS_VERSION_MINOR < 502 || !defined(ROCBLAS_VERSION_PATCH)
#error "programs choose their code paths by these"
#endif

typedef char has_rocblas_sizes[sizeof(rocblas_f8) == 1 && sizeof(rocblas_half) == 2 && sizeof(rocblas_bfloat16) == 2 &&
                                       sizeof(rocblas_float_complex) == 8 && sizeof(rocblas_union_t) == 16
                                   ? 1
                                   : -1];

ROCBLAS_DEPRECATED_MSG("for an example") rocblas_status solve(rocblas_handle handle, hipEvent_t event, float *a);

rocblas_status solve(rocblas_handle handle, hipEvent_t event, float *a) {
    const rocblas_float_complex alpha = {1, 0};
    size_t workspace_bytes = 0;
    (void)workspace_bytes;
    rocblas_status status = rocblas_status_success;

    /* The last three arguments are of rocBLAS 2's time. */
    ROCBLAS_INVOKE_START_STOP_EVENTS(handle, event, event,
                                     status = rocblas_trsm_ex(handle, rocblas_side_left, rocblas_fill_lower,
                                                              rocblas_operation_none, rocblas_diagonal_unit, 1, 1,
                                                              &alpha.x, a, 1, a, 1, NULL, 0, rocblas_datatype_f32_r, 0,
                                                              &workspace_bytes, NULL));
    return status;
}
