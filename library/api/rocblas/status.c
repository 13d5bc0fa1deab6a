#include "handle.h"

#define NAMED(status) [status] = #status

const char *rocblas_status_to_string(rocblas_status status) {
    static const char *const names[] = {
        NAMED(rocblas_status_success),
        NAMED(rocblas_status_invalid_handle),
        NAMED(rocblas_status_not_implemented),
        NAMED(rocblas_status_invalid_pointer),
        NAMED(rocblas_status_invalid_size),
        NAMED(rocblas_status_memory_error),
        NAMED(rocblas_status_internal_error),
        NAMED(rocblas_status_perf_degraded),
        NAMED(rocblas_status_size_query_mismatch),
        NAMED(rocblas_status_size_increased),
        NAMED(rocblas_status_size_unchanged),
        NAMED(rocblas_status_invalid_value),
        NAMED(rocblas_status_continue),
        NAMED(rocblas_status_check_numerics_fail),
        NAMED(rocblas_status_excluded_from_build),
        NAMED(rocblas_status_arch_mismatch),
    };
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "<undefined rocblas_status value>";
}

rocblas_status croc_status_of(croc_result result) {
    static const rocblas_status statuses[CROC_RESULT_COUNT] = {
        [CROC_OK] = rocblas_status_success,
        [CROC_FAILED] = rocblas_status_internal_error,
        [CROC_NO_MEMORY] = rocblas_status_memory_error,
        [CROC_NO_CATALOG] = rocblas_status_excluded_from_build,
        [CROC_DAMAGED] = rocblas_status_internal_error,
        [CROC_UNSUITED] = rocblas_status_invalid_value,
    };
    return statuses[result];
}

rocblas_status croc_status_after(rocblas_handle handle, croc_result result, size_t peak_before) {
    const croc_queue *queue = &handle->context.queue;
    if (result || !handle->is_query) {
        return croc_status_of(result);
    }
    return queue->peak_bytes > peak_before ? rocblas_status_size_increased : rocblas_status_size_unchanged;
}
