#include "staging.h"

static const croc_staging *staging_of(const croc_device *device) {
    return device->driver->staging;
}

static croc_result describe_place(const croc_driver *driver, const croc_place *place, croc_device **device) {
    croc_place previous = {0};
    croc_result result = croc_driver_check(driver, driver->enter(place, &previous), "switch to the chosen device");
    if (result) {
        return result;
    }
    croc_place found = {0};
    result = croc_driver_check(driver, driver->locate(&found), "find the chosen device");
    result = result ? result : croc_device_at(driver, &found, device);
    croc_result left = croc_driver_check(driver, driver->leave(place, &previous), "switch back to the caller's device");
    return result ? result : left;
}

static struct {
    const char *missing;
    int count_error, device_count;
} bound;

static void bind_once(void) {
    const croc_driver *driver = croc_driver_bind_any();
    bound.missing = driver->staging->bind();
    bound.count_error = bound.missing ? 0 : driver->staging->count_devices(&bound.device_count);
}

croc_result croc_staging_bind(const croc_driver *driver, int *device_count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, bind_once);
    *device_count = bound.device_count;
    if (bound.missing) {
        return croc_fail(CROC_FAILED, "%s lacks %s. Install a newer one.", driver->libraries[0], bound.missing);
    }
    return croc_driver_check(driver, bound.count_error, "count the devices");
}

croc_result croc_staging_select(const croc_driver *driver, int ordinal) {
    if (ordinal < 0 || ordinal >= bound.device_count) {
        return croc_fail(CROC_FAILED, "there is no device %d. Give a number from 0 to %d.", ordinal,
                         bound.device_count - 1);
    }
    croc_place place = {0};
    croc_place previous = {0};
    int error = driver->staging->find_place(ordinal, &place);
    return croc_driver_check(driver, error ? error : driver->enter(&place, &previous), "switch to the chosen device");
}

croc_result croc_staging_choose(uint32_t rank, croc_device **device) {
    const croc_driver *driver = croc_driver_bind_any();
    int count = 0;
    if (!driver || croc_staging_bind(driver, &count)) {
        return CROC_FAILED;
    }
    int mode = croc_capture_relax(driver);
    croc_place place = {0};
    int error = count > 0 ? driver->staging->find_place((int)(rank % (uint32_t)count), &place) : DRIVER_NO_DEVICE;
    croc_result result = croc_driver_check(driver, error, "choose a device");
    result = result ? result : describe_place(driver, &place, device);
    croc_capture_restore(driver, mode);
    return result;
}

croc_result croc_staging_enter(const croc_device *device, croc_visit *visit) {
    croc_result result = croc_device_enter(device, &visit->place);
    visit->capture_mode = result ? 0 : croc_capture_relax(device->driver);
    return result;
}

void croc_staging_leave(const croc_device *device, const croc_visit *visit) {
    croc_capture_restore(device->driver, visit->capture_mode);
    croc_device_leave(device, &visit->place);
}

croc_result croc_staging_measure(const croc_device *device, size_t *free_bytes, size_t *total_bytes) {
    return croc_driver_check(device->driver, staging_of(device)->measure_memory(free_bytes, total_bytes),
                             "measure the device's memory");
}

bool croc_staging_allocate(const croc_device *device, size_t bytes, uint64_t *address) {
    return croc_succeeds_quietly(device->driver, staging_of(device)->allocate(address, bytes));
}

croc_result croc_staging_release(const croc_device *device, uint64_t address) {
    return croc_driver_check(device->driver, staging_of(device)->release(address), "free device memory");
}

bool croc_staging_pin(const croc_device *device, size_t bytes, void **memory) {
    return croc_succeeds_quietly(device->driver, staging_of(device)->pin(memory, bytes, 0));
}

bool croc_staging_pin_portable(const croc_device *device, size_t bytes, void **memory) {
    return croc_succeeds_quietly(device->driver, staging_of(device)->pin(memory, bytes, DRIVER_PIN_PORTABLE));
}

croc_result croc_staging_unpin(const croc_device *device, void *memory) {
    return croc_driver_check(device->driver, staging_of(device)->unpin(memory), "free pinned memory");
}

croc_result croc_staging_create_stream(croc_queue *queue, unsigned flags) {
    return croc_driver_check(queue->device->driver, staging_of(queue->device)->create_stream(&queue->stream, flags),
                             "create a stream");
}

croc_result croc_staging_open_queue(croc_device *device, croc_queue *queue) {
    croc_queue_open(queue, device);
    return croc_staging_create_stream(queue, DRIVER_STREAM_NON_BLOCKING);
}

void croc_staging_close_queue(croc_queue *queue, bool destroys_stream) {
    const croc_device *device = queue->device;
    croc_place previous = {0};
    bool has_entered = device->driver->enter(&device->place, &previous) == 0;
    if (destroys_stream) {
        staging_of(device)->destroy_stream(queue->stream);
    }
    croc_queue_close(queue);
    if (has_entered) {
        device->driver->leave(&device->place, &previous);
    }
}

croc_result croc_staging_create_event(const croc_device *device, unsigned flags, void **event) {
    return croc_driver_check(device->driver, staging_of(device)->create_event(event, flags), "create an event");
}

croc_result croc_staging_destroy_event(const croc_device *device, void *event) {
    return croc_driver_check(device->driver, staging_of(device)->destroy_event(event), "destroy an event");
}

croc_result croc_staging_memset(const croc_queue *queue, void *memory, unsigned char value, size_t bytes) {
    int error = bytes ? staging_of(queue->device)->fill(memory, value, bytes, queue->stream) : 0;
    return croc_driver_check(queue->device->driver, error, "fill device memory");
}

croc_result croc_staging_copy(const croc_queue *queue, void *host, uint64_t address, size_t bytes, bool is_upload) {
    const croc_staging *staging = staging_of(queue->device);
    if (is_upload && staging->upload) {
        return croc_driver_check(queue->device->driver, staging->upload(address, host, bytes, queue->stream),
                                 "copy to the device");
    }
    const croc_copy copy = {is_upload ? (void *)address : host, is_upload ? host : (void *)address, .width = bytes,
                            .height = 1, .is_upload = is_upload};
    return croc_queue_copy(queue, &copy);
}

croc_result croc_staging_record(const croc_queue *queue, void **event) {
    const croc_staging *staging = staging_of(queue->device);
    int error = *event ? 0 : staging->create_event(event, DRIVER_EVENT_DISABLE_TIMING);
    return croc_driver_check(queue->device->driver, error ? error : staging->record_event(*event, queue->stream),
                             "record an event");
}

croc_result croc_staging_follow(const croc_queue *queue, void *event) {
    return croc_driver_check(queue->device->driver,
                             staging_of(queue->device)->stream_wait_event(queue->stream, event, 0),
                             "make a stream wait for an event");
}

croc_result croc_staging_await(const croc_device *device, void *event) {
    return croc_driver_check(device->driver, staging_of(device)->synchronize_event(event), "wait for an event");
}
