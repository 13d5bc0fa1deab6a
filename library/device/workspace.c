/* A queue's workspace: the caller's memory, the device's allocator or the runtime's pool. */
#include "driver.h"

/* Gives the runtime's error code. */
static int allocate(const croc_queue *queue, size_t bytes, bool is_optional, croc_scratch *scratch) {
    croc_device *device = queue->device;
    const croc_driver *driver = device->driver;
    if (!queue->uses_pool && driver->allocate_plain) {
        return croc_allocator_take(device, queue->stream, bytes, is_optional, &scratch->block, &scratch->address);
    }
    int mode = croc_capture_relax(driver);
    int error = driver->allocate(&scratch->address, bytes, device->pool, queue->stream);
    croc_capture_restore(driver, mode);
    scratch->is_pooled = !error;
    return error;
}

static size_t aligned(size_t bytes) {
    return bytes > SIZE_MAX - CROC_WORKSPACE_ALIGNMENT ? bytes : bytes + -bytes % CROC_WORKSPACE_ALIGNMENT;
}

static size_t misalignment(const croc_queue *queue) {
    return -queue->workspace % CROC_WORKSPACE_ALIGNMENT;
}

size_t croc_workspace_room(const croc_queue *queue) {
    size_t size = queue->is_dry ? CROC_DEFAULT_WORKSPACE_BYTES : queue->workspace_bytes;
    size_t used = queue->taken_bytes + (queue->is_dry ? 0 : misalignment(queue));
    return size > used ? (size - used) / CROC_WORKSPACE_ALIGNMENT * CROC_WORKSPACE_ALIGNMENT : 0;
}

/* The size must fit. */
static int take(croc_queue *queue, size_t bytes, bool is_optional, croc_scratch *scratch) {
    bytes = aligned(bytes);
    *scratch =
        (croc_scratch){queue->workspace ? queue->workspace + misalignment(queue) + queue->taken_bytes : 0, .bytes = 0};
    int error = bytes && !queue->is_dry && !queue->workspace ? allocate(queue, bytes, is_optional, scratch) : 0;
    if (error || !bytes) {
        return error;
    }
    scratch->bytes = bytes;
    queue->taken_bytes += bytes;
    if (queue->taken_bytes > queue->peak_bytes) {
        queue->peak_bytes = queue->taken_bytes;
    }
    return 0;
}

bool croc_workspace_take(croc_queue *queue, size_t bytes, croc_scratch *scratch) {
    *scratch = (croc_scratch){0};
    return bytes <= croc_workspace_room(queue) &&
           croc_succeeds_quietly(queue->device->driver, take(queue, bytes, true, scratch));
}

croc_result croc_workspace_insist(croc_queue *queue, size_t bytes, croc_scratch *scratch) {
    *scratch = (croc_scratch){0};
    int error = 0;
    if (bytes <= croc_workspace_room(queue)) {
        error = take(queue, bytes, false, scratch);
    } else if (!queue->is_dry) {
        error = allocate(queue, aligned(bytes), false, scratch);
    }
    const croc_driver *driver = queue->device->driver;
    if (error != DRIVER_OUT_OF_MEMORY && !driver->build) {
        return croc_stream_check(driver, queue->stream, error, "take workspace on the handle's stream");
    }
    return croc_succeeds_quietly(driver, error)
               ? CROC_OK
               : croc_fail(CROC_NO_MEMORY,
                           "cannot allocate %zu bytes on the device. Free some memory, or lend the handle a workspace.",
                           bytes);
}

croc_result croc_workspace_follow(const croc_queue *queue, const croc_scratch *scratch) {
    int error = scratch->block ? croc_allocator_follow(queue->device, queue->stream, scratch->block) : 0;
    return croc_stream_check(queue->device->driver, queue->stream, error, "move workspace to the handle's stream");
}

croc_result croc_workspace_return(croc_queue *queue, const croc_scratch *scratch) {
    queue->taken_bytes -= scratch->bytes;
    if (scratch->block) {
        croc_allocator_return(queue->device, scratch->block);
    }
    if (!scratch->is_pooled) {
        return CROC_OK;
    }
    const croc_driver *driver = queue->device->driver;
    int mode = croc_capture_relax(driver);
    int error = driver->release(scratch->address, queue->stream);
    croc_capture_restore(driver, mode);
    return croc_stream_check(driver, queue->stream, error, "free workspace");
}

croc_result croc_return_after(croc_queue *queue, const croc_scratch *scratch, croc_result result) {
    croc_result returned = croc_workspace_return(queue, scratch);
    return result ? result : returned;
}
