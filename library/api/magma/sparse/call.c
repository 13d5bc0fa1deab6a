#include "call.h"

#include "queue.h"

#include <stdarg.h>
#include <string.h>

void call_fail(sparse_call *call, magma_int_t status, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!call->status) {
        croc_fail(CROC_FAILED, "%s: %s.", call->routine, cause);
        call->status = status;
    }
}

bool call_on_host(sparse_call *call, croc_result result) {
    if (result && !call->status) {
        call->status = result == CROC_NO_MEMORY ? MAGMA_ERR_HOST_ALLOC : MAGMA_ERR_ILLEGAL_VALUE;
    }
    return !call->status;
}

bool call_on_device(sparse_call *call, croc_result result) {
    call->status = call->status ? call->status : magma_status_of(result);
    return !call->status;
}

bool call_enter(sparse_call *call) {
    if (call_needs(call, call->queue, "the queue") && !call->context &&
        call_on_device(call, croc_device_enter(call->queue->context.queue.device, &call->previous))) {
        call->context = &call->queue->context;
    }
    return call->context && !call->status;
}

operand call_hold(sparse_call *call, operand held) {
    return call->staged[call->staged_count++] = held;
}

magma_int_t call_end(sparse_call *call) {
    if (call->context && call->staged_count > 0) {
        call_on_device(call, croc_queue_wait(&call->context->queue));
    }
    while (call->staged_count > 0) {
        operand_free(&call->staged[--call->staged_count]);
    }
    if (call->context) {
        croc_device_leave(call->context->queue.device, &call->previous);
    }
    return call->status;
}

void call_move(sparse_call *call, void *to, magma_location_t to_location, const void *from,
               magma_location_t from_location, size_t bytes) {
    if (call->status || bytes == 0) {
        return;
    }
    if (to_location == Magma_CPU && from_location == Magma_CPU) {
        memmove(to, from, bytes);
    } else if (call_enter(call)) {
        const croc_copy copy = {to,
                                from,
                                .width = bytes,
                                .height = 1,
                                .is_upload = to_location == Magma_DEV,
                                .is_device_to_device = to_location == from_location};
        call_on_device(call, croc_queue_copy(&call->context->queue, &copy));
        call_on_device(call, croc_queue_wait(&call->context->queue));
    }
}
