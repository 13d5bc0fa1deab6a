/* Work in stream order: launches, copies and workspace. */
#include "driver.h"

void croc_queue_open(croc_queue *queue, croc_device *device) {
    *queue = (croc_queue){.device = device, .workspace_bytes = CROC_DEFAULT_WORKSPACE_BYTES};
    pthread_mutex_lock(&device->lock);
    device->open_queues++;
    pthread_mutex_unlock(&device->lock);
}

void croc_queue_close(croc_queue *queue) {
    croc_device *device = queue->device;
    pthread_mutex_lock(&device->lock);
    if (--device->open_queues == 0 && device->pool && device->driver->destroy_pool) {
        /* The runtime keeps the pool until its queued frees have run. Failure is not reported, since handles are
         * often destroyed at exit, after the runtime has shut down. */
        int mode = croc_capture_relax(device->driver);
        device->driver->destroy_pool(atomic_exchange(&device->pool, NULL));
        croc_capture_restore(device->driver, mode);
    }
    pthread_mutex_unlock(&device->lock);
}

croc_result croc_queue_launch(const croc_queue *queue, croc_function *function, uint32_t groups, void *arguments,
                              size_t argument_bytes) {
    croc_result result = queue->is_dry ? CROC_OK : croc_device_load(queue->device, function);
    if (result || queue->is_dry) {
        return result;
    }
    const croc_driver *driver = queue->device->driver;
    return croc_driver_check(driver, driver->launch(function, groups, queue->stream, arguments, argument_bytes),
                             "launch a kernel on the handle's stream");
}

croc_result croc_queue_copy(const croc_queue *queue, const croc_copy *copy) {
    const croc_driver *driver = queue->device->driver;
    croc_copy line = *copy;
    if (copy->to_pitch == copy->width && copy->from_pitch == copy->width) {
        line.width *= line.height;
        line.height = 1;
    }
    int error = 0;
    /* HIP and CUDA report the largest pitch as an int. */
    if (line.height > 1 && driver->copy_lines && copy->to_pitch <= INT32_MAX && copy->from_pitch <= INT32_MAX) {
        error = driver->copy_lines(copy, queue->stream);
    } else {
        for (size_t i = 0; i < line.height && !error; i++) {
            line.to = (char *)copy->to + i * copy->to_pitch;
            line.from = (const char *)copy->from + i * copy->from_pitch;
            error = driver->copy_line(&line, queue->stream);
        }
    }
    return croc_driver_check(driver, error, copy->is_upload ? "copy to the device" : "copy from the device");
}

croc_result croc_queue_record(const croc_queue *queue, void *event) {
    const croc_driver *driver = queue->device->driver;
    return croc_driver_check(driver, driver->record_event(event, queue->stream), "record an event");
}

croc_result croc_queue_wait(const croc_queue *queue) {
    const croc_driver *driver = queue->device->driver;
    return croc_driver_check(driver, driver->synchronize(queue->stream), "wait for the stream");
}

bool croc_device_reaches(const croc_device *device, const void *pointer) {
    const void *on_device = NULL;
    const croc_driver *driver = device->driver;
    int error = driver->get_pointer_attribute((void *)&on_device, DRIVER_POINTER_ON_DEVICE, pointer);
    return croc_succeeds_quietly(driver, error) && on_device && on_device == pointer;
}

bool croc_queue_is_capturing(const croc_queue *queue) {
    int status = 0;
    const croc_driver *driver = queue->device->driver;
    return !croc_succeeds_quietly(driver, driver->is_capturing(queue->stream, &status)) || status != 0;
}

/* The runtime's default pool gives its memory back at every synchronisation, and is the program's to configure. */
static int create_pool(croc_device *device) {
    const croc_driver *driver = device->driver;
    int error = 0;
    pthread_mutex_lock(&device->lock);
    if (!device->pool) {
        const croc_pool_properties properties = {.allocation_type = DRIVER_ALLOCATION_PINNED,
                                                 .location_type = DRIVER_LOCATION_DEVICE,
                                                 .location_id = device->place.ordinal};
        void *pool = NULL;
        error = driver->create_pool(&pool, &properties);
        if (!error) {
            uint64_t kept_bytes = CROC_DEFAULT_WORKSPACE_BYTES;
            device->pool = pool;
            error = driver->set_pool_attribute(pool, DRIVER_POOL_RELEASE_THRESHOLD, &kept_bytes);
        }
    }
    pthread_mutex_unlock(&device->lock);
    return error;
}

static bool allocate(const croc_queue *queue, size_t bytes, uint64_t *address) {
    croc_device *device = queue->device;
    const croc_driver *driver = device->driver;
    int mode = croc_capture_relax(driver);
    int error = device->pool ? 0 : create_pool(device);
    error = error ? error : driver->allocate(address, bytes, device->pool, queue->stream);
    croc_capture_restore(driver, mode);
    return croc_succeeds_quietly(driver, error);
}

static size_t misalignment(const croc_queue *queue) {
    return -queue->workspace % CROC_WORKSPACE_ALIGNMENT;
}

size_t croc_workspace_room(const croc_queue *queue) {
    size_t size = queue->is_dry ? CROC_DEFAULT_WORKSPACE_BYTES : queue->workspace_bytes;
    size_t used = queue->taken_bytes + (queue->is_dry ? 0 : misalignment(queue));
    return size > used ? (size - used) / CROC_WORKSPACE_ALIGNMENT * CROC_WORKSPACE_ALIGNMENT : 0;
}

bool croc_workspace_take(croc_queue *queue, size_t bytes, croc_scratch *scratch) {
    *scratch =
        (croc_scratch){queue->workspace ? queue->workspace + misalignment(queue) + queue->taken_bytes : 0, .bytes = 0};
    if (bytes == 0) {
        return true;
    }
    if (bytes > croc_workspace_room(queue)) {
        return false;
    }
    bytes += -bytes % CROC_WORKSPACE_ALIGNMENT;
    scratch->is_pooled = !queue->is_dry && !queue->workspace;
    if (scratch->is_pooled && !allocate(queue, bytes, &scratch->address)) {
        scratch->is_pooled = false;
        return false;
    }
    scratch->bytes = bytes;
    queue->taken_bytes += bytes;
    if (queue->taken_bytes > queue->peak_bytes) {
        queue->peak_bytes = queue->taken_bytes;
    }
    return true;
}

croc_result croc_workspace_insist(croc_queue *queue, size_t bytes, croc_scratch *scratch) {
    if (croc_workspace_take(queue, bytes, scratch) || queue->is_dry) {
        return CROC_OK;
    }
    scratch->is_pooled = allocate(queue, bytes, &scratch->address);
    return scratch->is_pooled
               ? CROC_OK
               : croc_fail(CROC_NO_MEMORY,
                           "cannot allocate %zu bytes on the device. Free some memory, or lend the handle a workspace.",
                           bytes);
}

croc_result croc_workspace_return(croc_queue *queue, const croc_scratch *scratch) {
    queue->taken_bytes -= scratch->bytes;
    if (!scratch->is_pooled) {
        return CROC_OK;
    }
    const croc_driver *driver = queue->device->driver;
    int mode = croc_capture_relax(driver);
    int error = driver->release(scratch->address, queue->stream);
    croc_capture_restore(driver, mode);
    return croc_driver_check(driver, error, "free workspace");
}

croc_result croc_return_after(croc_queue *queue, const croc_scratch *scratch, croc_result result) {
    croc_result returned = croc_workspace_return(queue, scratch);
    return result ? result : returned;
}
