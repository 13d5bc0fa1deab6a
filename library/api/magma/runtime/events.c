/* Events and clocks. */
#include "devices.h"
#include "magma_auxiliary.h"
#include "queue.h"

#include <time.h>

static magma_event_t create_event(unsigned flags) {
    const croc_device *device = magma_current_device();
    void *event = NULL;
    return device && croc_staging_create_event(device, flags, &event) == CROC_OK ? event : NULL;
}

void magma_event_create(magma_event_t *event) {
    *event = create_event(0);
}

void magma_event_create_untimed(magma_event_t *event) {
    *event = create_event(DRIVER_EVENT_DISABLE_TIMING);
}

void magma_event_destroy(magma_event_t event) {
    const croc_device *device = event ? magma_current_device() : NULL;
    if (device) {
        croc_staging_destroy_event(device, event);
    }
}

void magma_event_sync(magma_event_t event) {
    const croc_device *device = magma_current_device();
    if (device) {
        croc_staging_await(device, event);
    }
}

static void enqueue(croc_result (*action)(const croc_queue *queue, void *event), magma_queue_t queue, void *event) {
    magma_visit visit;
    if (magma_enter(queue, &visit) == MAGMA_SUCCESS) {
        magma_leave(&visit, action(&visit.context->queue, event));
    }
}

void magma_event_record(magma_event_t event, magma_queue_t queue) {
    enqueue(croc_queue_record, queue, event);
}

void magma_queue_wait_event(magma_queue_t queue, magma_event_t event) {
    enqueue(croc_staging_follow, queue, event);
}

real_Double_t magma_wtime(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

real_Double_t magma_sync_wtime(magma_queue_t queue) {
    magma_queue_sync(queue);
    return magma_wtime();
}
