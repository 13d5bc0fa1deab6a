#include "call.h"

#include "level1.h"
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

/* Every array here is made of 32-bit words, which a copy of floats leaves as they are. */
static croc_result copy_within(croc_context *context, void *to, const void *from, size_t bytes) {
    const croc_matrix source = croc_matrix_at((uintptr_t)from, CROC_F32, (int64_t)(bytes / sizeof(float)), 1);
    const croc_matrix target = croc_matrix_at((uintptr_t)to, CROC_F32, source.rows, 1);
    croc_result result = croc_map(context, CROC_COPY, 1, (croc_value){0}, (croc_value){0}, &source, &target);
    return result ? result : croc_queue_wait(&context->queue);
}

void call_move(sparse_call *call, void *to, magma_location_t to_location, const void *from,
               magma_location_t from_location, size_t bytes) {
    if (call->status || bytes == 0) {
        return;
    }
    if (to_location == Magma_CPU && from_location == Magma_CPU) {
        memmove(to, from, bytes);
    } else if (call_enter(call)) {
        call_on_device(call, to_location == from_location
                                 ? copy_within(call->context, to, from, bytes)
                                 : croc_sparse_copy(&call->context->queue, to, from, bytes, to_location == Magma_DEV));
    }
}
