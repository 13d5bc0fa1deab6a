#ifndef CROC_HANDLE_H
#define CROC_HANDLE_H

#include "arena.h"
#include "multiply.h"

#include <rocblas/rocblas.h>

/* A share in an object of the caller's, which the handle holds until it dies. */
typedef struct {
    void *object, *control;
    void (*release)(void *control);
} croc_attachment;

struct _rocblas_handle { /* NOLINT(bugprone-reserved-identifier): the tag is part of rocBLAS's interface */
    /* AMD's own test programs read and write their library's fields in the first 1,688 bytes, its size in 7.2. */
    unsigned char reserved[32];
    uint32_t check_numerics; /* bits of rocblas_check_numerics_mode, where those programs look for them */
    unsigned char also_reserved[1652];

    rocblas_pointer_mode pointer_mode;
    rocblas_atomics_mode atomics_mode;
    rocblas_math_mode math_mode;
    rocblas_performance_metric metric;
    uint32_t forced_flags, cleared_flags; /* of rocblas_gemm_flags, by variables */
    uint32_t layers;                      /* bits of rocblas_layer_mode */
    int trace_file, bench_file, profile_file;
    struct croc_census *census; /* while a call runs dry to show its operands */
    rocblas_int8_type_for_hipblas int8_type;
    croc_attachment attachment;
    rocblas_stride alpha_stride, beta_stride;
    hipEvent_t start_event, stop_event;
    double *fitness;
    croc_arena workspace; /* whose leases are the blocks of rocblas_device_malloc_alloc */
    bool is_query;        /* of the workspace's size. The queue is then dry */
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

void croc_workspace_configure(rocblas_handle handle);

rocblas_status croc_status_of(croc_result result);

/* What a routine returns once it has run: in a size query, whether it needs more than `peak_before` bytes. */
rocblas_status croc_status_after(rocblas_handle handle, croc_result result, size_t peak_before);

#endif
