/* Whose memory a handle works in, and size queries. */
#include "handle.h"

static _Thread_local size_t next_handles_bytes;

void rocblas_device_malloc_set_default_memory_size(size_t size) {
    next_handles_bytes = size;
}

static void set(rocblas_handle handle, uint64_t address, size_t bytes) {
    handle->workspace.address = handle->context.queue.workspace = address;
    handle->workspace.bytes = handle->context.queue.workspace_bytes = bytes;
}

void croc_workspace_configure(rocblas_handle handle) {
    uint64_t uses_pool = 0;
    croc_read_setting("ROCBLAS_STREAM_ORDER_ALLOC", UINT64_MAX, &uses_pool);
    handle->context.queue.uses_pool = uses_pool;
    uint64_t bytes = 0;
    if (croc_read_setting("ROCBLAS_DEVICE_MEMORY_SIZE", SIZE_MAX, &bytes)) {
        rocblas_set_device_memory_size(handle, bytes);
    } else {
        set(handle, 0, croc_max(next_handles_bytes, CROC_DEFAULT_WORKSPACE_BYTES));
    }
    handle->own_bytes = handle->workspace.bytes;
    next_handles_bytes = 0;
}

rocblas_status rocblas_set_workspace(rocblas_handle handle, void *addr, size_t size) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (handle->blocks) {
        return croc_status_of(croc_fail(CROC_FAILED, "the workspace cannot change while it is in use. Call "
                                                     "rocblas_device_malloc_free first."));
    }
    bool is_lent = addr && size;
    set(handle, is_lent ? (uintptr_t)addr : 0, is_lent ? size : CROC_DEFAULT_WORKSPACE_BYTES);
    handle->has_sized_workspace = false;
    return rocblas_status_success;
}

rocblas_status rocblas_set_device_memory_size(rocblas_handle handle, size_t size) {
    rocblas_status status = rocblas_set_workspace(handle, NULL, 0);
    if (!status && size) {
        set(handle, 0, size);
        handle->has_sized_workspace = true;
    }
    return status;
}

rocblas_status rocblas_get_device_memory_size(rocblas_handle handle, size_t *size) {
    rocblas_status status = croc_check_getter(handle, size);
    if (!status) {
        *size = handle->workspace.bytes;
    }
    return status;
}

bool rocblas_is_managing_device_memory(rocblas_handle handle) {
    return handle && !handle->workspace.address && !handle->has_sized_workspace;
}

bool rocblas_is_user_managing_device_memory(rocblas_handle handle) {
    return handle && handle->has_sized_workspace;
}

bool rocblas_is_device_memory_size_query(rocblas_handle handle) {
    return handle && handle->is_query;
}

rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (handle->is_query) {
        return rocblas_status_size_query_mismatch;
    }
    handle->is_query = handle->context.queue.is_dry = true;
    handle->context.queue.peak_bytes = 0;
    return rocblas_status_success;
}

rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t *size) {
    if (handle && !handle->is_query) {
        return rocblas_status_size_query_mismatch;
    }
    rocblas_status status = croc_check_getter(handle, size);
    if (!status) {
        *size = handle->context.queue.peak_bytes;
        handle->is_query = handle->context.queue.is_dry = false;
    }
    return status;
}
