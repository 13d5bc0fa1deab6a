#include "stream.h"

#include "capture.h"

#include <stdlib.h>

enum { LEAST_PRIORITY = 1, GREATEST_PRIORITY = -1 };

static stream *stream_new(stream_role role, unsigned flags, int priority) {
    stream *made = streams;
    while (made && made->role != STREAM_DESTROYED) {
        made = made->next;
    }
    if (!made) {
        made = calloc(1, sizeof *made);
        if (!made) {
            return NULL;
        }
        made->next = streams;
        streams = made;
    }
    *made = (stream){made->next, role, current_device(), pthread_self(), .flags = flags, .priority = priority};
    return made;
}

stream *stream_named(hipStream_t handle) {
    stream_role role = !handle || handle == hipStreamLegacy ? STREAM_NULL
                       : handle == hipStreamPerThread       ? STREAM_PER_THREAD
                                                            : STREAM_CREATED;
    for (stream *known = streams; known; known = known->next) {
        bool ours =
            known->device == current_device() && (role == STREAM_NULL || pthread_equal(known->thread, pthread_self()));
        if (known->role == role && (role == STREAM_CREATED ? known == handle : ours)) {
            return known;
        }
    }
    if (role != STREAM_CREATED) {
        return stream_new(role, 0, 0);
    }
    /* HIP 7 no longer looks a stream up, so there the call reads freed memory. */
    if (hip_major >= 7) {
        note("lifetime: a call names the stream %p, which is destroyed or never was one", (void *)handle);
        tally_finding();
    }
    return NULL;
}

hipError_t stream_add(stream *target, work *item) {
    if (target->capture) {
        return capture_add(target, item);
    }
    hipError_t status = capture_check_null_stream(target);
    return status ? status : queue_push(target, item);
}

hipError_t stream_submit(stream *target, work value) {
    work *item = work_new(value);
    if (!item) {
        return hipErrorOutOfMemory;
    }
    hipError_t status = target ? stream_add(target, item) : hipErrorContextIsDestroyed;
    work_release(item);
    return status;
}

static hipError_t create(hipStream_t *handle, unsigned flags, int priority) {
    if (!handle || flags > hipStreamNonBlocking) {
        return hipErrorInvalidValue;
    }
    *handle = stream_new(STREAM_CREATED, flags, (priority > 0) - (priority < 0));
    return *handle ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipStreamCreateWithPriority(hipStream_t *handle, unsigned flags, int priority) {
    return leave(enter() ? create(handle, flags, priority) : hipErrorNoDevice);
}

hipError_t hipStreamCreateWithFlags(hipStream_t *handle, unsigned flags) {
    return hipStreamCreateWithPriority(handle, flags, 0);
}

hipError_t hipStreamCreate(hipStream_t *handle) {
    return hipStreamCreateWithPriority(handle, 0, 0);
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
    give_int(least, LEAST_PRIORITY);
    give_int(greatest, GREATEST_PRIORITY);
    return leave(enter() ? hipSuccess : hipErrorNoDevice);
}

static hipError_t destroy(stream *target) {
    if (!target) {
        return hipErrorContextIsDestroyed;
    }
    if (target->role != STREAM_CREATED) {
        return hipErrorInvalidHandle;
    }
    capture_abandon(target);
    queue_run(target, UINT64_MAX);
    target->role = target->head ? target->role : STREAM_DESTROYED;
    return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t handle) {
    return leave(enter() ? destroy(stream_named(handle)) : hipErrorNoDevice);
}

static hipError_t synchronize(stream *target, bool only_poll) {
    if (!target) {
        return hipErrorContextIsDestroyed;
    }
    hipError_t status = capture_check_wait(target);
    if (status) {
        return status;
    }
    /* The first poll fails, as it may on a device. The second succeeds, so that a polling loop ends. */
    if (only_poll && !target->polled && queue_pending(target, UINT64_MAX)) {
        target->polled = true;
        return hipErrorNotReady;
    }
    target->polled = false;
    return queue_finish(target);
}

hipError_t hipStreamSynchronize(hipStream_t handle) {
    return leave(enter() ? synchronize(stream_named(handle), false) : hipErrorNoDevice);
}

hipError_t hipStreamQuery(hipStream_t handle) {
    return leave(enter() ? synchronize(stream_named(handle), true) : hipErrorNoDevice);
}

hipError_t hipStreamGetFlags(hipStream_t handle, unsigned *flags) {
    const stream *target = enter() ? stream_named(handle) : NULL;
    return leave(target ? give(flags, &target->flags, sizeof *flags) : hipErrorContextIsDestroyed);
}

hipError_t hipStreamGetPriority(hipStream_t handle, int *priority) {
    const stream *target = enter() ? stream_named(handle) : NULL;
    return leave(target ? give_int(priority, target->priority) : hipErrorContextIsDestroyed);
}

hipError_t hipStreamGetDevice(hipStream_t handle, int *id) {
    const stream *target = enter() ? stream_named(handle) : NULL;
    return leave(target ? give_int(id, target->device->id) : hipErrorContextIsDestroyed);
}

int hipGetStreamDeviceId(hipStream_t handle) {
    int id = -1;
    hipStreamGetDevice(handle, &id);
    return id;
}

static hipError_t submit_host(hipStream_t handle, work item) {
    bool given = item.host.function || item.host.callback;
    return given ? stream_submit(stream_named(handle), item) : hipErrorInvalidValue;
}

hipError_t hipLaunchHostFunc(hipStream_t handle, hipHostFn_t function, void *data) {
    work item = {hipGraphNodeTypeHost, .host = {.function = function, .data = data}};
    return leave(enter() ? submit_host(handle, item) : hipErrorNoDevice);
}

hipError_t hipStreamAddCallback(hipStream_t handle, hipStreamCallback_t callback, void *data, unsigned flags) {
    work item = {hipGraphNodeTypeHost, .host = {.callback = flags ? NULL : callback, .stream = handle, .data = data}};
    return leave(enter() ? submit_host(handle, item) : hipErrorNoDevice);
}
