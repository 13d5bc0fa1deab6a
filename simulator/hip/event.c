#include "capture.h"

#include <stdlib.h>

static hipError_t create(hipEvent_t *handle, unsigned flags) {
    if (!handle) {
        return hipErrorInvalidValue;
    }
    event *made = malloc(sizeof *made);
    if (made) {
        *made = (event){.references = 1, .flags = flags, .device = current_device()};
    }
    if (!made || !handle_add(made, HANDLE_EVENT)) {
        free(made);
        return hipErrorOutOfMemory;
    }
    *handle = made;
    return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *handle, unsigned flags) {
    return leave(enter() ? create(handle, flags) : hipErrorNoDevice);
}

hipError_t hipEventCreate(hipEvent_t *handle) {
    return hipEventCreateWithFlags(handle, 0);
}

void event_release(event *released) {
    if (--released->references == 0) {
        node_set_clear(&released->captured);
        free(released);
    }
}

hipError_t hipEventDestroy(hipEvent_t handle) {
    if (!enter() || !handle_is(handle, HANDLE_EVENT)) {
        return leave(hipErrorInvalidHandle);
    }
    handle_remove(handle);
    event_release(handle);
    return leave(hipSuccess);
}

hipError_t event_record(hipEvent_t recorded, stream *target) {
    if (!target) {
        return hipErrorContextIsDestroyed;
    }
    if (!handle_is(recorded, HANDLE_EVENT) || recorded->device != target->device) {
        return hipErrorInvalidHandle;
    }
    if (target->capture) {
        return capture_record(target, recorded);
    }
    hipError_t status = capture_check_null_stream(target);
    if (status) {
        return status;
    }
    recorded->capture_id = 0;
    recorded->stream = target;
    recorded->ticket = queue_next_ticket();
    return stream_submit(target, (work){hipGraphNodeTypeEventRecord, .event = recorded});
}

hipError_t hipEventRecord(hipEvent_t handle, hipStream_t target) {
    return leave(enter() ? event_record(handle, stream_named(target)) : hipErrorNoDevice);
}

static bool is_pending(const event *awaited) {
    return awaited->stream && queue_has_work(awaited->stream, awaited->ticket);
}

static hipError_t synchronize(hipEvent_t awaited, bool only_poll) {
    if (!handle_is(awaited, HANDLE_EVENT)) {
        return hipErrorInvalidHandle;
    }
    hipError_t status = capture_check_event(awaited);
    status = status ? status : capture_check_newly_unsafe_call();
    if (status) {
        return status;
    }
    device *runner = awaited->device;
    if (is_pending(awaited)) {
        if (only_poll && !awaited->stream->polled) {
            awaited->stream->polled = true;
            return hipErrorNotReady;
        }
        queue_run(awaited->stream, awaited->ticket);
    }
    return take_fault(runner);
}

hipError_t hipEventSynchronize(hipEvent_t handle) {
    return leave(enter() ? synchronize(handle, false) : hipErrorNoDevice);
}

hipError_t hipEventQuery(hipEvent_t handle) {
    return leave(enter() ? synchronize(handle, true) : hipErrorNoDevice);
}

static bool is_timed(const event *mark) {
    return handle_is(mark, HANDLE_EVENT) && mark->stream && !mark->capture_id && !(mark->flags & hipEventDisableTiming);
}

static hipError_t elapsed(float *milliseconds, const event *start, const event *stop) {
    if (!is_timed(start) || !is_timed(stop) || start->device != stop->device) {
        return hipErrorInvalidHandle;
    }
    if (is_pending(start) || is_pending(stop)) {
        return hipErrorNotReady;
    }
    return give(milliseconds, &(float){(float)((stop->seconds - start->seconds) * 1e3)}, sizeof *milliseconds);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
    return leave(enter() ? elapsed(milliseconds, start, stop) : hipErrorNoDevice);
}

static hipError_t wait_for(stream *waiter, event *awaited) {
    if (!waiter || !handle_is(awaited, HANDLE_EVENT)) {
        return hipErrorInvalidHandle;
    }
    if (waiter->capture || awaited->capture_id) {
        return capture_wait(waiter, awaited);
    }
    work item = {hipGraphNodeTypeWaitEvent, .wait = {awaited->stream, awaited->ticket}};
    return is_pending(awaited) ? stream_submit(waiter, item) : hipSuccess;
}

hipError_t hipStreamWaitEvent(hipStream_t waiter, hipEvent_t handle, unsigned flags) {
    return leave(!enter() ? hipErrorNoDevice : flags ? hipErrorInvalidValue : wait_for(stream_named(waiter), handle));
}
