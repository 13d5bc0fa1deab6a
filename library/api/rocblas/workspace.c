/* Whose memory a handle works in, size queries, and blocks of it for libraries that build on rocBLAS. */
#include "handle.h"
#include "setting.h"

static _Thread_local size_t next_handles_bytes;

void rocblas_device_malloc_set_default_memory_size(size_t size) {
    next_handles_bytes = size;
}

void croc_workspace_configure(rocblas_handle handle) {
    handle->workspace.queue = &handle->context.queue;
    uint64_t uses_pool = 0;
    croc_read_setting("ROCBLAS_STREAM_ORDER_ALLOC", UINT64_MAX, &uses_pool);
    handle->context.queue.uses_pool = uses_pool;
    uint64_t bytes = 0;
    if (croc_read_setting("ROCBLAS_DEVICE_MEMORY_SIZE", SIZE_MAX, &bytes)) {
        rocblas_set_device_memory_size(handle, bytes);
    } else {
        croc_arena_set(&handle->workspace, 0, croc_max(next_handles_bytes, CROC_DEFAULT_WORKSPACE_BYTES), false);
    }
    handle->workspace.own_bytes = handle->workspace.bytes;
    next_handles_bytes = 0;
}

rocblas_status rocblas_set_workspace(rocblas_handle handle, void *addr, size_t size) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (handle->workspace.leases) {
        return croc_status_of(croc_fail(CROC_FAILED, "the workspace cannot change while it is in use. Call "
                                                     "rocblas_device_malloc_free first."));
    }
    bool is_lent = addr && size;
    croc_arena_set(&handle->workspace, is_lent ? (uintptr_t)addr : 0, is_lent ? size : CROC_DEFAULT_WORKSPACE_BYTES,
                   false);
    return rocblas_status_success;
}

rocblas_status rocblas_set_device_memory_size(rocblas_handle handle, size_t size) {
    rocblas_status status = rocblas_set_workspace(handle, NULL, 0);
    if (!status && size) {
        croc_arena_set(&handle->workspace, 0, size, true);
    }
    return status;
}

bool rocblas_is_managing_device_memory(rocblas_handle handle) {
    return handle && !handle->workspace.address && !handle->workspace.is_sized;
}

bool rocblas_is_user_managing_device_memory(rocblas_handle handle) {
    return handle && handle->workspace.is_sized;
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

rocblas_status rocblas_set_optimal_device_memory_size_impl(rocblas_handle handle, size_t count, ...) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (!handle->is_query) {
        return rocblas_status_size_query_mismatch;
    }
    size_t peak = handle->context.queue.peak_bytes;
    va_list sizes;
    va_start(sizes, count);
    croc_lease_note(&handle->context.queue, count, sizes);
    va_end(sizes);
    return croc_status_after(handle, CROC_OK, peak);
}

/* It is never defined, and stands for a croc_lease. */
typedef struct rocblas_device_malloc_base block;

rocblas_status rocblas_device_malloc_alloc(rocblas_handle handle, block **res, size_t count, ...) {
    rocblas_status status = croc_check_getter(handle, (const void *)res);
    if (status || count == 0 || count > CROC_MOST_PIECES) {
        return status ? status : rocblas_status_invalid_size;
    }
    croc_lease *lease = NULL;
    va_list sizes;
    va_start(sizes, count);
    croc_result result = croc_lease_begin(&handle->workspace, count, sizes, &lease);
    va_end(sizes);
    *res = (block *)lease;
    return croc_status_of(result);
}

bool rocblas_device_malloc_success(block *ptr) {
    return ptr && ((const croc_lease *)ptr)->arena;
}

rocblas_status rocblas_device_malloc_get(block *ptr, size_t index, void **res) {
    const croc_lease *lease = (const croc_lease *)ptr;
    if (!rocblas_device_malloc_success(ptr) || !res || index >= lease->count) {
        return rocblas_status_invalid_pointer;
    }
    *res = lease->pieces[index];
    return rocblas_status_success;
}

rocblas_status rocblas_device_malloc_ptr(block *ptr, void **res) {
    bool has_one_piece = ptr && ((const croc_lease *)ptr)->count == 1;
    return has_one_piece ? rocblas_device_malloc_get(ptr, 0, res) : rocblas_status_invalid_pointer;
}

rocblas_status rocblas_device_malloc_free(block *ptr) {
    return croc_status_of(croc_lease_end((croc_lease *)ptr));
}
