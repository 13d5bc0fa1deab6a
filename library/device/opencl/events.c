/* The event that stands for a call. Programs time a call by it, and a marker would take no time. */
#include "binding.h"

static _Thread_local bool is_watching;
static _Thread_local cl_event latest;

void croc_opencl_watch(void) {
    is_watching = true;
}

cl_event *croc_next_event(void) {
    if (latest) {
        croc_cl.release_event(latest);
        latest = NULL;
    }
    return is_watching ? &latest : NULL;
}

croc_result croc_opencl_mark(const croc_queue *queue, cl_event *event) {
    const croc_cl_context *entry = queue->device->place.context;
    cl_int error = CL_SUCCESS;
    if (event && latest) {
        *event = latest;
        latest = NULL;
    } else if (event) {
        error = croc_cl.marker(queue->stream ? queue->stream : entry->commands, 0, NULL, event);
    }
    is_watching = false;
    croc_next_event();
    return croc_driver_check(&croc_opencl_driver, croc_opencl_note(error), "make an event");
}
