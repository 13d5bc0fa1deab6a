/* From a wrapper's arguments to its family's core. */
#include "handle.h"
#include "log.h"
#include "numerics.h"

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
