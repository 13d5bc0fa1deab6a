#include "handle.h"
#include "report.h"

#include <rocblas/crocblas.h>

const char *crocblas_device_name(rocblas_handle handle) {
    return handle ? handle->context.queue.device->name : NULL;
}

const char *crocblas_device_target(rocblas_handle handle) {
    return handle ? handle->context.queue.device->target : NULL;
}

const char *crocblas_kernel_name(rocblas_handle handle, rocblas_int index) {
    croc_catalog *catalog = NULL;
    if (!handle || index < 1 || croc_catalog_of(handle->context.queue.device, &catalog) != CROC_OK) {
        return NULL;
    }
    return (uint32_t)index <= catalog->count ? catalog->kernels[index - 1].name : NULL;
}

rocblas_status crocblas_pin_kernel(rocblas_handle handle, rocblas_int index, rocblas_int splits) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (splits < 0 || (index != 0 && !crocblas_kernel_name(handle, index))) {
        return rocblas_status_invalid_value;
    }
    handle->pinned = (croc_choice){(uint32_t)index, (uint32_t)splits};
    return rocblas_status_success;
}

rocblas_status crocblas_last_kernel(rocblas_handle handle, rocblas_int *index, rocblas_int *splits) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (index) {
        *index = (rocblas_int)handle->context.last.kernel;
    }
    if (splits) {
        *splits = (rocblas_int)handle->context.last.splits;
    }
    return rocblas_status_success;
}

rocblas_status crocblas_describe(rocblas_handle handle, FILE *out) {
    rocblas_status status = croc_check_getter(handle, out);
    return status ? status : croc_status_of(croc_report_device(handle->context.queue.device, out));
}

rocblas_status crocblas_explain(rocblas_handle handle, FILE *out) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    handle->context.explanation = out;
    return rocblas_status_success;
}
