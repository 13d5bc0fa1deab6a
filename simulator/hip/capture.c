#include "capture.h"

#include <stdlib.h>

typedef struct capture {
    uint64_t id;
    hipStreamCaptureMode mode;
    pthread_t thread;
    stream *origin;
    graph *graph;
    bool is_invalidated;
} capture;

static hipError_t invalidate(capture *broken, hipError_t status) {
    broken->is_invalidated = true;
    return status;
}

typedef bool capture_rule(const stream *captured, const void *context);

static bool any_capture(capture_rule *forbids, const void *context) {
    const stream *other = streams;
    while (other && !(other->capture && forbids(other, context))) {
        other = other->next;
    }
    return other != NULL;
}

/* Invalidates each capture for which `forbids` holds, and then gives `refusal`. */
static hipError_t check(capture_rule *forbids, const void *context, hipError_t refusal) {
    hipError_t status = hipSuccess;
    for (stream *other = streams; other; other = other->next) {
        if (other->capture && forbids(other, context)) {
            status = invalidate(other->capture, refusal);
        }
    }
    return status;
}

static bool forbids_unsafe_call(const stream *captured, const void *context) {
    (void)context;
    hipStreamCaptureMode theirs = captured->capture->mode;
    hipStreamCaptureMode ours = this_thread.capture_mode;
    if (pthread_equal(captured->capture->thread, pthread_self())) {
        return ours != hipStreamCaptureModeRelaxed && theirs != hipStreamCaptureModeRelaxed;
    }
    return ours == hipStreamCaptureModeGlobal && theirs == hipStreamCaptureModeGlobal;
}

static bool forbids_pool_change(const stream *captured, const void *context) {
    (void)context;
    const capture *running = captured->capture;
    return running->mode == hipStreamCaptureModeGlobal ||
           (running->mode == hipStreamCaptureModeThreadLocal && pthread_equal(running->thread, pthread_self()));
}

static bool forbids_always(const stream *captured, const void *context) {
    (void)captured;
    (void)context;
    return true;
}

static bool is_blocking_on_device(const stream *captured, const void *runner) {
    return captured->device == runner && stream_is_blocking(captured);
}

static bool holds_event(const stream *captured, const void *awaited) {
    return captured->capture->id == ((const event *)awaited)->capture_id;
}

hipError_t capture_check_unsafe_call(void) {
    return check(forbids_unsafe_call, NULL, hipErrorStreamCaptureUnsupported);
}

hipError_t capture_check_newly_unsafe_call(void) {
    return hip_major >= 7 ? capture_check_unsafe_call() : hipSuccess;
}

hipError_t capture_check_blocking_call(hipError_t refusal) {
    return check(forbids_always, NULL, refusal);
}

hipError_t capture_check_null_stream(const stream *target) {
    return target->role == STREAM_NULL ? check(is_blocking_on_device, target->device, hipErrorStreamCaptureImplicit)
                                       : hipSuccess;
}

hipError_t capture_check_wait(stream *target) {
    if (target->capture) {
        return invalidate(target->capture, hipErrorStreamCaptureUnsupported);
    }
    return target->role == STREAM_NULL ? capture_check_null_stream(target) : capture_check_unsafe_call();
}

hipError_t capture_check_event(const event *awaited) {
    return check(holds_event, awaited, hipErrorCapturedEvent);
}

/* HIP refuses `call` from version `first_major` on. */
static hipError_t refuse_pool_call(const char *call, int first_major, const char *occasion) {
    if (hip_major >= first_major) {
        note("cannot call %s %s", call, occasion);
        return hipErrorStreamCaptureUnsupported;
    }
    note("capture: HIP 7 would refuse %s %s", call, occasion);
    tally_finding();
    return hipSuccess;
}

hipError_t capture_check_pool_access(const char *call) {
    if (!any_capture(forbids_unsafe_call, NULL)) {
        return hipSuccess;
    }
    capture_check_newly_unsafe_call();
    return refuse_pool_call(call, 7, "during a capture, unless the capture or the thread is in the relaxed mode");
}

hipError_t capture_check_pool_change(const char *call) {
    if (!any_capture(forbids_pool_change, NULL)) {
        return hipSuccess;
    }
    capture_check_newly_unsafe_call();
    return refuse_pool_call(call, 7, "during a capture that is not relaxed, whatever the thread's mode");
}

hipError_t capture_check_pool_order(const char *call, const stream *target) {
    return target && !target->capture && any_capture(is_blocking_on_device, target->device)
               ? refuse_pool_call(call, 6, "outside a capture while a blocking stream of the device is in one")
               : hipSuccess;
}

hipError_t capture_add(stream *target, work *item) {
    if (target->capture->is_invalidated) {
        return hipErrorStreamCaptureInvalidated;
    }
    node *added = graph_add(target->capture->graph, item, &target->captured);
    node_set_clear(&target->captured);
    return added && node_set_add(&target->captured, added) ? hipSuccess
                                                           : invalidate(target->capture, hipErrorOutOfMemory);
}

hipError_t capture_record(stream *target, event *recorded) {
    if (target->capture->is_invalidated) {
        return hipErrorStreamCaptureInvalidated;
    }
    recorded->capture_id = target->capture->id;
    recorded->stream = NULL;
    node_set_clear(&recorded->captured);
    return node_set_merge(&recorded->captured, &target->captured) ? hipSuccess
                                                                  : invalidate(target->capture, hipErrorOutOfMemory);
}

hipError_t capture_wait(stream *waiter, const event *awaited) {
    const stream *source = streams;
    while (source && !(source->capture && holds_event(source, awaited))) {
        source = source->next;
    }
    if (!source) {
        return waiter->capture && awaited->stream ? invalidate(waiter->capture, hipErrorStreamCaptureIsolation)
                                                  : hipSuccess;
    }
    if (waiter->role == STREAM_NULL) {
        return invalidate(source->capture, hipErrorStreamCaptureImplicit);
    }
    if (waiter->capture && waiter->capture != source->capture) {
        return invalidate(waiter->capture, invalidate(source->capture, hipErrorStreamCaptureMerge));
    }
    waiter->capture = source->capture;
    return node_set_merge(&waiter->captured, &awaited->captured) ? hipSuccess
                                                                 : invalidate(waiter->capture, hipErrorOutOfMemory);
}

static void detach(stream *target) {
    target->capture = NULL;
    node_set_clear(&target->captured);
}

/* Ends the capture on all its streams, and gives its graph. */
static graph *dissolve(capture *ended) {
    graph *result = ended->graph;
    result->capturing = false;
    for (stream *other = streams; other; other = other->next) {
        if (other->capture == ended) {
            detach(other);
        }
    }
    free(ended);
    return result;
}

void capture_abandon(stream *target) {
    if (target->capture && target->capture->origin == target) {
        graph_free(dissolve(target->capture));
    } else {
        detach(target);
    }
}

static hipError_t begin(stream *target, hipStreamCaptureMode mode) {
    static uint64_t last_id;
    if (!target) {
        return hipErrorContextIsDestroyed;
    }
    if (target->role == STREAM_NULL) {
        return hipErrorStreamCaptureUnsupported;
    }
    if ((unsigned)mode > hipStreamCaptureModeRelaxed) {
        return hipErrorInvalidValue;
    }
    if (target->capture) {
        return hipErrorIllegalState;
    }
    capture *begun = malloc(sizeof *begun);
    graph *empty = begun ? graph_new(HANDLE_GRAPH) : NULL;
    if (!empty) {
        free(begun);
        return hipErrorOutOfMemory;
    }
    empty->capturing = true;
    *begun = (capture){++last_id, mode, pthread_self(), target, empty, false};
    target->capture = begun;
    return hipSuccess;
}

hipError_t hipStreamBeginCapture(hipStream_t handle, hipStreamCaptureMode mode) {
    return leave(enter() ? begin(stream_named(handle), mode) : hipErrorNoDevice);
}

/* Whether the origin stream comes after the last work of every stream that it forked. */
static bool is_joined(const capture *ended) {
    graph_mark_ancestors(ended->graph, &ended->origin->captured);
    for (size_t index = 0; index < ended->graph->nodes.count; index++) {
        const node *member = ended->graph->nodes.members[index];
        if (!member->marked && !member->added_by_hand) {
            return false;
        }
    }
    return true;
}

static hipError_t end(stream *target, hipGraph_t *result) {
    if (!result) {
        return hipErrorInvalidValue;
    }
    if (!target || !target->capture) {
        return target ? hipErrorIllegalState : hipErrorContextIsDestroyed;
    }
    capture *ended = target->capture;
    if (ended->origin != target) {
        return hipErrorStreamCaptureUnmatched;
    }
    if (ended->mode != hipStreamCaptureModeRelaxed && !pthread_equal(ended->thread, pthread_self())) {
        return hipErrorStreamCaptureWrongThread;
    }
    hipError_t status = ended->is_invalidated ? hipErrorStreamCaptureInvalidated
                        : is_joined(ended)    ? hipSuccess
                                              : hipErrorStreamCaptureUnjoined;
    *result = dissolve(ended);
    if (status) {
        graph_free(*result);
        *result = NULL;
    }
    return status;
}

hipError_t hipStreamEndCapture(hipStream_t handle, hipGraph_t *result) {
    return leave(enter() ? end(stream_named(handle), result) : hipErrorNoDevice);
}

static hipError_t describe(const stream *target, hipStreamCaptureStatus *state) {
    if (!target || !state) {
        return state ? hipErrorContextIsDestroyed : hipErrorInvalidValue;
    }
    for (const stream *other = streams; other && target->role == STREAM_NULL; other = other->next) {
        if (other->capture && stream_is_blocking(other)) {
            return hipErrorStreamCaptureImplicit;
        }
    }
    *state = !target->capture                  ? hipStreamCaptureStatusNone
             : target->capture->is_invalidated ? hipStreamCaptureStatusInvalidated
                                               : hipStreamCaptureStatusActive;
    return hipSuccess;
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t handle, hipStreamCaptureStatus *state, unsigned long long *id,
                                      hipGraph_t *partial, const hipGraphNode_t **last_nodes, size_t *last_count) {
    if (!enter()) {
        return leave(hipErrorNoDevice);
    }
    const stream *target = stream_named(handle);
    hipError_t status = describe(target, state);
    if (!status && *state == hipStreamCaptureStatusActive) {
        give(id, &target->capture->id, sizeof *id);
        give(partial, &target->capture->graph, sizeof(hipGraph_t));
        give(last_nodes, &target->captured.members, sizeof *last_nodes);
        give(last_count, &target->captured.count, sizeof *last_count);
    }
    return leave(status);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t handle, hipStreamCaptureStatus *state, unsigned long long *id) {
    return hipStreamGetCaptureInfo_v2(handle, state, id, NULL, NULL, NULL);
}

hipError_t hipStreamIsCapturing(hipStream_t handle, hipStreamCaptureStatus *state) {
    return hipStreamGetCaptureInfo(handle, state, NULL);
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    enter();
    if (!mode || (unsigned)*mode > hipStreamCaptureModeRelaxed) {
        return leave(hipErrorInvalidValue);
    }
    hipStreamCaptureMode before = this_thread.capture_mode;
    this_thread.capture_mode = *mode;
    *mode = before;
    return leave(hipSuccess);
}
