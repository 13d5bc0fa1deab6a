#include "handle.h"
#include "opencl.h"
#include "preload.h"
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

rocblas_status crocblas_preload(rocblas_handle handle) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    croc_device *device = handle->context.queue.device;
    croc_place previous = {0};
    croc_result result = croc_device_enter(device, &previous);
    if (!result) {
        result = croc_preload(device);
        croc_device_leave(device, &previous);
    }
    return croc_status_of(result);
}

rocblas_status crocblas_opencl_select(rocblas_int device, void **command_queue) {
    cl_command_queue commands = NULL;
    if (!command_queue) {
        return rocblas_status_invalid_pointer;
    }
    croc_result result = croc_opencl_select(device, &commands);
    *command_queue = commands;
    return croc_status_of(result);
}

rocblas_status crocblas_opencl_lend(void *buffer, void **pointer) {
    uint64_t address = 0;
    if (!buffer || !pointer) {
        return rocblas_status_invalid_pointer;
    }
    croc_result result = croc_opencl_lend(buffer, &address);
    *pointer = (void *)(uintptr_t)address;
    return croc_status_of(result);
}

void *crocblas_opencl_buffer(const void *pointer, size_t *offset) {
    int64_t distance = 0;
    cl_mem buffer = croc_opencl_buffer_at((uintptr_t)pointer, &distance);
    if (offset) {
        *offset = (size_t)distance;
    }
    return buffer;
}

void crocblas_opencl_revoke(void *pointer) {
    croc_opencl_revoke((uintptr_t)pointer);
}
