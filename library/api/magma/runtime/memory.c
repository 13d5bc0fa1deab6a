/* Memory on the device and on the host. */
#include "devices.h"
#include "magma_auxiliary.h"
#include "queue.h"

#include <stdlib.h>

enum { HOST_ALIGNMENT = 64 };

/* MAGMA gives even an empty array an address, with room for one element. */
static size_t padded(size_t bytes) {
    return bytes ? bytes : sizeof(magmaDoubleComplex);
}

/* The runtimes round sizes up, which must not wrap. */
static bool is_possible(size_t bytes) {
    return bytes <= PTRDIFF_MAX;
}

magma_int_t magma_malloc(magma_ptr *memory, size_t bytes) {
    const croc_device *device = magma_current_device();
    uint64_t address = 0;
    bool is_made = device && is_possible(bytes) && croc_staging_allocate(device, padded(bytes), &address);
    *memory = is_made ? (void *)address : NULL;
    return is_made ? MAGMA_SUCCESS : MAGMA_ERR_DEVICE_ALLOC;
}

magma_int_t magma_malloc_cpu(void **memory, size_t bytes) {
    if (is_possible(bytes) && posix_memalign(memory, HOST_ALIGNMENT, padded(bytes)) == 0) {
        return MAGMA_SUCCESS;
    }
    *memory = NULL;
    return MAGMA_ERR_HOST_ALLOC;
}

magma_int_t magma_malloc_pinned(void **memory, size_t bytes) {
    const croc_device *device = magma_current_device();
    if (device && is_possible(bytes) && croc_staging_pin_portable(device, padded(bytes), memory)) {
        return MAGMA_SUCCESS;
    }
    *memory = NULL;
    return MAGMA_ERR_HOST_ALLOC;
}

static magma_int_t release(void *memory, bool is_pinned) {
    if (!memory) {
        return MAGMA_SUCCESS;
    }
    const croc_device *device = magma_current_device();
    if (!device || (is_pinned ? croc_staging_unpin(device, memory) : croc_staging_release(device, (uintptr_t)memory))) {
        return MAGMA_ERR_INVALID_PTR;
    }
    return MAGMA_SUCCESS;
}

magma_int_t magma_free(magma_ptr memory) {
    return release(memory, false);
}

magma_int_t magma_free_pinned(void *memory) {
    return release(memory, true);
}

magma_int_t magma_free_cpu(void *memory) {
    free(memory);
    return MAGMA_SUCCESS;
}

static magma_int_t measure(magma_queue_t queue, size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = *total_bytes = 0;
    magma_visit visit;
    magma_int_t status = magma_enter(queue, &visit);
    return status ? status
                  : magma_leave(&visit, croc_staging_measure(visit.context->queue.device, free_bytes, total_bytes));
}

magma_int_t magma_mem_info(size_t *free_bytes, size_t *total_bytes) {
    return measure(NULL, free_bytes, total_bytes);
}

size_t magma_mem_size(magma_queue_t queue) {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    measure(queue, &free_bytes, &total_bytes);
    return free_bytes;
}

magma_int_t magma_memset_async(void *memory, int value, size_t bytes, magma_queue_t queue) {
    magma_visit visit;
    magma_int_t status = magma_enter(queue, &visit);
    return status
               ? status
               : magma_leave(&visit, croc_staging_memset(&visit.context->queue, memory, (unsigned char)value, bytes));
}

/* As in HIP and CUDA, this is work on the null stream, for which the host does not wait. */
magma_int_t magma_memset(void *memory, int value, size_t bytes) {
    return magma_memset_async(memory, value, bytes, NULL);
}
