/* Work in stream order: launches and copies. */
#include "driver.h"

void croc_queue_open(croc_queue *queue, croc_device *device) {
    *queue = (croc_queue){.device = device, .workspace_bytes = CROC_DEFAULT_WORKSPACE_BYTES};
    pthread_mutex_lock(&device->lock);
    device->open_queues++;
    pthread_mutex_unlock(&device->lock);
}

void croc_queue_close(croc_queue *queue) {
    croc_device *device = queue->device;
    bool has_allocator = device->driver->allocate_plain; /* OpenCL's device may be forgotten once it has no queue */
    device->open_queues--;
    if (has_allocator) {
        croc_allocator_trim(device);
    }
}

croc_result croc_queue_launch(const croc_queue *queue, croc_function *function, uint32_t groups, void *arguments,
                              size_t argument_bytes) {
    croc_result result = queue->is_dry ? CROC_OK : croc_device_load(queue->device, function);
    if (result || queue->is_dry) {
        return result;
    }
    const croc_driver *driver = queue->device->driver;
    int error = driver->launch(function, groups, queue->stream, arguments, argument_bytes);
    if (function->is_cooperative) {
        return croc_succeeds_quietly(driver, error) ? CROC_OK : CROC_UNSUITED;
    }
    return croc_stream_check(driver, queue->stream, error, "launch a kernel on the handle's stream");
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
    const char *action = copy->is_upload ? "copy to the device" : "copy from the device";
    return croc_stream_check(driver, queue->stream, error, copy->is_device_to_device ? "copy on the device" : action);
}

croc_result croc_queue_record(const croc_queue *queue, void *event) {
    const croc_driver *driver = queue->device->driver;
    return croc_stream_check(driver, queue->stream, driver->record_event(event, queue->stream), "record an event");
}

croc_result croc_queue_wait(const croc_queue *queue) {
    const croc_driver *driver = queue->device->driver;
    return croc_stream_check(driver, queue->stream, driver->synchronize(queue->stream), "wait for the stream");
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
