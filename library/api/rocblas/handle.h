#ifndef CROC_HANDLE_H
#define CROC_HANDLE_H

#include "multiply.h"

#include <rocblas/rocblas.h>

struct _rocblas_handle { /* NOLINT(bugprone-reserved-identifier): the tag is part of rocBLAS's interface */
    /* AMD's own test programs read and write their library's fields here. */
    unsigned char reserved[256];

    rocblas_pointer_mode pointer_mode;
    rocblas_atomics_mode atomics_mode;
    rocblas_math_mode math_mode;
    rocblas_performance_metric metric;
    bool has_sized_workspace; /* by rocblas_set_device_memory_size */
    bool is_query;            /* of the workspace's size. The queue is then dry */
    croc_choice pinned;
    croc_context context;
};

/* The checks of a function that writes its answer through a pointer. */
static inline rocblas_status croc_check_getter(rocblas_handle handle, const void *answer) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    return answer ? rocblas_status_success : rocblas_status_invalid_pointer;
}

rocblas_status croc_status_of(croc_result result);

/* What a routine returns once it has run: in a size query, whether it needs more than `peak_before` bytes. */
rocblas_status croc_status_after(rocblas_handle handle, croc_result result, size_t peak_before);

#endif
