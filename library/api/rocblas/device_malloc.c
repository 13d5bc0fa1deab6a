/* Blocks of a handle's workspace for libraries that build on rocBLAS, such as rocSOLVER. */
#include "handle.h"

#include <stdarg.h>
#include <stdlib.h>

enum { PIECE_ALIGNMENT = 64 };

typedef struct rocblas_device_malloc_base {
    rocblas_handle handle; /* NULL once that is destroyed */
    struct rocblas_device_malloc_base *older;
    size_t counted_bytes; /* against the workspace that the program has set */
    croc_scratch scratch;
    bool is_freed;
    size_t count;
    void *pieces[];
} block;

/* Sizes saturate, so that one too large for memory stays so. */
static size_t padded_sum(size_t total, size_t bytes, size_t alignment) {
    bool overflows = __builtin_add_overflow(total, bytes, &total);
    return overflows || __builtin_add_overflow(total, -total % alignment, &total) ? SIZE_MAX : total;
}

static size_t total_of(size_t count, va_list sizes) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total = padded_sum(total, va_arg(sizes, size_t), PIECE_ALIGNMENT);
    }
    return total;
}

rocblas_status rocblas_set_optimal_device_memory_size_impl(rocblas_handle handle, size_t count, ...) {
    if (!handle) {
        return rocblas_status_invalid_handle;
    }
    if (!handle->is_query) {
        return rocblas_status_size_query_mismatch;
    }
    va_list sizes;
    va_start(sizes, count);
    size_t total = padded_sum(total_of(count, sizes), 0, CROC_WORKSPACE_ALIGNMENT);
    va_end(sizes);
    size_t peak = handle->context.queue.peak_bytes;
    handle->context.queue.peak_bytes = total > peak ? total : peak;
    return croc_status_after(handle, CROC_OK, peak);
}

/* The callers cannot do without, so only a limit that the program has set holds them back. The memory is real in a size
 * query too.
 *
 * A workspace that blocks are taken from was sized for them alone, and hipSOLVER lends more bytes than it has. So the
 * blocks lie exactly where rocBLAS's would, and from here on the routines take the library's own memory. */
static croc_result take(rocblas_handle handle, size_t bytes, block *made) {
    handle->context.queue.workspace = 0;
    handle->context.queue.workspace_bytes = handle->own_bytes;
    made->counted_bytes = rocblas_is_managing_device_memory(handle) ? 0 : bytes;
    if (made->counted_bytes > handle->workspace.bytes - handle->workspace.taken_bytes) {
        return croc_fail(CROC_NO_MEMORY, "%zu bytes do not fit in the handle's workspace of %zu. Give it more.", bytes,
                         handle->workspace.bytes);
    }
    croc_result result = CROC_OK;
    if (handle->workspace.address) {
        made->scratch.address = handle->workspace.address + handle->workspace.taken_bytes;
    } else {
        croc_queue queue = handle->context.queue;
        queue.is_dry = false;
        queue.workspace_bytes = 0;
        result = croc_workspace_insist(&queue, bytes, &made->scratch);
    }
    handle->workspace.taken_bytes += result ? 0 : made->counted_bytes;
    return result;
}

rocblas_status rocblas_device_malloc_alloc(rocblas_handle handle, block **res, size_t count, ...) {
    rocblas_status status = croc_check_getter(handle, (const void *)res);
    if (status || count == 0 || count > SIZE_MAX / 2 / sizeof(void *)) {
        return status ? status : rocblas_status_invalid_size;
    }
    *res = NULL;
    block *made = malloc(sizeof *made + count * sizeof *made->pieces);
    if (!made) {
        return croc_status_of(croc_fail(CROC_NO_MEMORY, "out of host memory."));
    }
    *made = (block){handle, handle->blocks, .count = count};
    va_list sizes;
    va_start(sizes, count);
    size_t total = total_of(count, sizes);
    va_end(sizes);

    croc_place previous = {0};
    croc_result result = croc_device_enter(handle->context.queue.device, &previous);
    if (!result) {
        result = take(handle, total, made);
        croc_device_leave(handle->context.queue.device, &previous);
    }
    if (result) {
        free(made);
        return croc_status_of(result);
    }
    va_start(sizes, count);
    for (size_t i = 0, offset = 0; i < count; i++) {
        size_t bytes = va_arg(sizes, size_t);
        made->pieces[i] = bytes ? (void *)(made->scratch.address + offset) : NULL;
        offset = padded_sum(offset, bytes, PIECE_ALIGNMENT);
    }
    va_end(sizes);
    *res = handle->blocks = made;
    return rocblas_status_success;
}

bool rocblas_device_malloc_success(block *ptr) {
    return ptr && ptr->handle;
}

rocblas_status rocblas_device_malloc_get(block *ptr, size_t index, void **res) {
    if (!rocblas_device_malloc_success(ptr) || !res || index >= ptr->count) {
        return rocblas_status_invalid_pointer;
    }
    *res = ptr->pieces[index];
    return rocblas_status_success;
}

rocblas_status rocblas_device_malloc_ptr(block *ptr, void **res) {
    return ptr && ptr->count == 1 ? rocblas_device_malloc_get(ptr, 0, res) : rocblas_status_invalid_pointer;
}

/* A program may destroy its stream before its handle, so an abandoned block does not look at the stream. */
static croc_result give_back(rocblas_handle handle, const block *used, bool is_abandoned) {
    croc_queue *queue = &handle->context.queue;
    handle->workspace.taken_bytes -= used->counted_bytes;
    croc_place previous = {0};
    croc_result result = croc_device_enter(queue->device, &previous);
    if (!result) {
        result = croc_return_after(queue, &used->scratch,
                                   is_abandoned ? CROC_OK : croc_workspace_follow(queue, &used->scratch));
        croc_device_leave(queue->device, &previous);
    }
    return result;
}

/* A lent workspace is a stack, so a freed block stays in it until the newer ones are gone. */
rocblas_status rocblas_device_malloc_free(block *ptr) {
    if (!rocblas_device_malloc_success(ptr)) {
        free(ptr);
        return rocblas_status_success;
    }
    rocblas_handle handle = ptr->handle;
    ptr->is_freed = true;
    croc_result result = CROC_OK;
    for (block **link = &handle->blocks; *link;) {
        block *used = *link;
        if (used->is_freed && (used == handle->blocks || !handle->workspace.address)) {
            croc_result returned = give_back(handle, used, false);
            result = result ? result : returned;
            *link = used->older;
            free(used);
        } else {
            link = &used->older;
        }
    }
    return croc_status_of(result);
}

/* Only a stream's order protects the library's own memory from the work that used it before. */
croc_result croc_blocks_move(rocblas_handle handle, void *stream) {
    croc_queue queue = handle->context.queue;
    croc_place previous = {0};
    if (!handle->blocks || handle->workspace.address) {
        return CROC_OK;
    }
    croc_result result = croc_device_enter(queue.device, &previous);
    if (result) {
        return result;
    }
    result = croc_queue_is_capturing(&queue) ? CROC_OK : croc_queue_wait(&queue);
    queue.stream = stream;
    for (const block *used = handle->blocks; used && !result; used = used->older) {
        result = croc_workspace_follow(&queue, &used->scratch);
    }
    croc_device_leave(queue.device, &previous);
    return result;
}

void croc_blocks_abandon(rocblas_handle handle) {
    while (handle->blocks) {
        block *used = handle->blocks;
        handle->blocks = used->older;
        give_back(handle, used, true);
        used->handle = NULL;
        if (used->is_freed) {
            free(used);
        }
    }
}
