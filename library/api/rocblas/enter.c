/* From a wrapper's arguments to its family's core. */
#include "handle.h"
#include "log.h"
#include "numerics.h"

#include <stdarg.h>
#include <string.h>

static void unpack(croc_entry *entry, va_list arguments) {
    croc_call *call = &entry->call;
    const rocblas_datatype *types = entry->precision->types;
    const croc_form form = call->form;
    const bool is_wide = call->is_wide;
    const croc_parameter *end = entry->family->parameters + entry->family->count;
    for (const croc_parameter *parameter = entry->family->parameters; parameter < end; parameter++) {
        void *member = (char *)call + parameter->offset;
        if (!croc_form_has(form, parameter)) {
            continue;
        }
        switch ((croc_parameter_kind)parameter->kind) {
        case CROC_INTEGER_PARAMETER:
        case CROC_COUNT_PARAMETER:
            *(int64_t *)member = is_wide ? va_arg(arguments, int64_t) : (int64_t)va_arg(arguments, int32_t);
            break;
        case CROC_STRIDE_PARAMETER:
        case CROC_LONG_PARAMETER:
            *(int64_t *)member = va_arg(arguments, int64_t);
            break;
        case CROC_WORD_PARAMETER:
        case CROC_LETTER_PARAMETER:
        case CROC_TYPE_PARAMETER:
            memcpy(member, &(int32_t){va_arg(arguments, int32_t)}, sizeof(int32_t));
            break;
        case CROC_POINTER_PARAMETER:
            memcpy(member, (const void *)&(const void *){va_arg(arguments, const void *)}, sizeof(void *));
            break;
        case CROC_SCALAR_PARAMETER:
            ((croc_call_scalar *)member)->pointer = va_arg(arguments, const void *);
            ((croc_call_scalar *)member)->type |= types[parameter->type];
            break;
        case CROC_OPERAND_PARAMETER:
            ((croc_call_operand *)member)->pointer = va_arg(arguments, const void *);
            ((croc_call_operand *)member)->type |= types[parameter->type];
            break;
        }
    }
}

static rocblas_status run_observed(const croc_entry *entry) {
    rocblas_handle handle = entry->call.handle;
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
        handle->check_numerics ? croc_run_checked(entry) : croc_dispatch(entry->family->core, &entry->call);
    croc_device_leave(device, &previous);
    return status;
}

rocblas_status croc_enter(unsigned code, ...) {
    const croc_family *family = &croc_families[code >> 8];
    /* NOLINTBEGIN(bugprone-invalid-enum-default-initialization): what a call lacks is 0 */
    croc_entry entry = {family,
                        &croc_precisions[code >> 3 & 31],
                        {.form = code >> 1 & 3, .traits = family->traits, .is_wide = code & 1, .batch_count = 1}};
    /* NOLINTEND(bugprone-invalid-enum-default-initialization) */
    va_list arguments;
    va_start(arguments, code);
    unpack(&entry, arguments);
    va_end(arguments);

    croc_call *call = &entry.call;
    if (family->parameters->offset != offsetof(croc_call, handle)) {
        return family->core(call);
    }
    rocblas_handle handle = call->handle;
    if (handle && (family->habits & CROC_STRIDES_SCALARS)) {
        call->alpha.stride = handle->alpha_stride;
        call->beta.stride = handle->beta_stride;
    }
    bool is_observed = handle && (handle->layers || handle->check_numerics) && !handle->is_query && !handle->fitness &&
                       !(family->habits & CROC_ONLY_ASKS);
    return is_observed ? run_observed(&entry) : croc_dispatch(family->core, call);
}
