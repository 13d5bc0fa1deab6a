/* From a wrapper's arguments to its family's core, and what every routine does around that. */
#include "handle.h"
#include "log.h"
#include "numerics.h"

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

static rocblas_status run_observed(const croc_entry *entry) {
    rocblas_handle handle = entry->call->handle;
    const croc_device *device = handle->context.queue.device;
    croc_place previous = {0};
    croc_result result = croc_device_enter(device, &previous);
    if (result) {
        return croc_status_of(result);
    }
    if (handle->layers) {
        croc_log_call(entry);
    }
    rocblas_status status =
        handle->check_numerics ? croc_run_checked(entry) : croc_dispatch(entry->family->core, entry->call);
    croc_device_leave(device, &previous);
    return status;
}

rocblas_status croc_enter(size_t row, unsigned variant, croc_call *call) {
    const croc_family *family = &croc_families[row];
    call->form = variant >> 1 & 3;
    call->is_64 = variant & 1;
    call->traits = family->traits;
    if (family->parameters->offset != offsetof(croc_call, handle)) {
        return family->core(call);
    }
    rocblas_handle handle = call->handle;
    if (handle && (family->traits & CROC_STRIDES_SCALARS)) {
        call->alpha.stride = handle->alpha_stride;
        call->beta.stride = handle->beta_stride;
    }
    bool is_observed = handle && (handle->layers || handle->check_numerics) && !handle->is_query && !handle->fitness &&
                       !(family->traits & CROC_ONLY_ASKS);
    return is_observed ? run_observed(&(croc_entry){family, &croc_precisions[variant >> 3], call})
                       : croc_dispatch(family->core, call);
}
