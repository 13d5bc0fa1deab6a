/* What every routine does around its core. */
#include "call.h"
#include "handle.h"

/* rocBLAS answers most size queries before it looks at any argument. */
static rocblas_status query(croc_api_core *core, const croc_call *call) {
    croc_call filled = *call;
    const void **pointers[] = {&filled.alpha.pointer, &filled.beta.pointer, &filled.result.pointer,
                               &filled.a.pointer,     &filled.b.pointer,    &filled.c.pointer,
                               &filled.d.pointer,     &filled.x.pointer,    &filled.y.pointer};
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
        if (!*pointers[i]) {
            *pointers[i] = (const void *)((i + 1) * CROC_WORKSPACE_ALIGNMENT);
        }
    }
    size_t peak = call->handle->context.queue.peak_bytes;
    core(&filled);
    return croc_status_after(call->handle, CROC_OK, peak);
}

/* A GEMM is planned, and not run. */
static rocblas_status report_fitness(croc_api_core *core, const croc_call *call) {
    rocblas_handle handle = call->handle;
    handle->is_query = handle->context.queue.is_dry = true;
    query(core, call);
    handle->is_query = handle->context.queue.is_dry = false;
    *handle->fitness = 0;
    return rocblas_status_success;
}

static rocblas_status run_between_events(croc_api_core *core, const croc_call *call) {
    rocblas_handle handle = call->handle;
    const croc_queue *queue = &handle->context.queue;
    rocblas_status status =
        croc_status_of(handle->start_event ? croc_queue_record(queue, handle->start_event) : CROC_OK);
    status = status ? status : core(call);
    return status || !handle->stop_event ? status : croc_status_of(croc_queue_record(queue, handle->stop_event));
}

rocblas_status croc_dispatch(croc_api_core *core, const croc_call *call) {
    rocblas_handle handle = call->handle;
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (handle->is_query) {
        return call->traits & CROC_ANSWERS_QUERIES ? core(call) : query(core, call);
    }
    if (handle->fitness && (core == croc_api_gemm || core == croc_api_gemm_ex)) {
        return report_fitness(core, call);
    }
    const croc_device *device = handle->context.queue.device;
    croc_place previous = {0};
    croc_result result = croc_device_enter(device, &previous);
    if (result) {
        return croc_status_of(result);
    }
    rocblas_status status = run_between_events(core, call);
    croc_device_leave(device, &previous);
    return status;
}
