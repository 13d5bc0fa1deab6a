/* A call's first error, and the memory of its matrices and vectors, with their moves between host and device. */
#include "sparse_call.h"

#include <stdarg.h>
#include <string.h>

void sparse_fail(sparse_call *call, int status, const char *format, ...) {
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

bool sparse_on_host(sparse_call *call, croc_result result) {
    if (result && !call->status) {
        call->status = result == CROC_NO_MEMORY ? call->face->no_host_memory : call->face->bad_value;
    }
    return !call->status;
}

bool sparse_on_device(sparse_call *call, croc_result result) {
    if (result && !call->status) {
        call->status = result == CROC_NO_MEMORY ? call->face->no_device_memory : call->face->device_failed;
    }
    return !call->status;
}

bool sparse_enter(sparse_call *call) {
    if (sparse_needs(call, call->context, "the queue") && !call->has_entered) {
        call->has_entered = sparse_on_device(call, croc_device_enter(call->context->queue.device, &call->previous));
    }
    return call->context && !call->status;
}

sparse_operand sparse_hold(sparse_call *call, sparse_operand held) {
    return call->held[call->held_count++] = held;
}

int sparse_end(sparse_call *call) {
    if (call->has_entered && call->held_count > 0) {
        sparse_on_device(call, croc_queue_wait(&call->context->queue));
    }
    while (call->held_count > 0) {
        sparse_free(call, &call->held[--call->held_count]);
    }
    if (call->has_entered) {
        croc_device_leave(call->context->queue.device, &call->previous);
    }
    return call->status;
}

static size_t values_bytes(const sparse_operand *given) {
    return (size_t)given->at.entries * croc_types[given->at.type].bytes;
}

static size_t starts_bytes(const sparse_operand *given) {
    return given->is_dense ? 0 : ((size_t)croc_sparse_lines(&given->at) + 1) * sizeof(int32_t);
}

static size_t indices_bytes(const sparse_operand *given) {
    return given->is_dense ? 0 : (size_t)given->at.entries * sizeof(int32_t);
}

void sparse_check_extents(sparse_call *call, const sparse_operand *given, const char *name) {
    const croc_sparse *at = &given->at;
    int64_t elements = given->is_dense ? (int64_t)at->rows * at->columns : at->entries;
    if (at->rows < 0 || at->columns < 0 || elements < 0 || at->rows > CROC_SPARSE_LIMIT ||
        elements > CROC_SPARSE_LIMIT) {
        sparse_fail(call, call->face->bad_value, "%s is %d by %d with %lld entries. Each must be from 0 to %d", name,
                    at->rows, at->columns, (long long)elements, CROC_SPARSE_LIMIT);
    }
}

void sparse_check_arrays(sparse_call *call, const sparse_operand *given, const char *name) {
    const croc_sparse *at = &given->at;
    if ((!given->is_dense && !at->starts) || (at->entries > 0 && (!at->values || (!given->is_dense && !at->indices)))) {
        sparse_fail(call, call->face->null_pointer, "an array of %s is null", name);
    }
}

void sparse_check_apart(sparse_call *call, const sparse_operand *read, const sparse_operand *written) {
    uintptr_t first = (uintptr_t)read->at.values;
    uintptr_t second = (uintptr_t)written->at.values;
    if (first < second + values_bytes(written) && second < first + values_bytes(read)) {
        sparse_fail(call, call->face->bad_value, "the vector that is read overlaps the one that is written");
    }
}

void sparse_free(const sparse_call *call, sparse_operand *owned) {
    void *arrays[] = {owned->at.starts, owned->at.indices, owned->at.values};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        (owned->is_on_device ? call->face->device : call->face->host).release(arrays[i]);
    }
    owned->at.values = owned->at.starts = owned->at.indices = NULL;
}

static void *allocate(sparse_call *call, bool is_on_device, size_t bytes) {
    void *memory = NULL;
    if (is_on_device ? sparse_enter(call) : !call->status) {
        int status = (is_on_device ? call->face->device : call->face->host).allocate(&memory, bytes);
        if (status) {
            sparse_fail(call, status, "cannot allocate %zu bytes on the %s", bytes, is_on_device ? "device" : "host");
        }
    }
    return memory;
}

/* Copies bytes, and waits for them. */
static void move(sparse_call *call, void *to, bool to_device, const void *from, bool from_device, size_t bytes) {
    if (call->status || bytes == 0) {
        return;
    }
    if (!to_device && !from_device) {
        memmove(to, from, bytes);
    } else if (sparse_enter(call)) {
        const croc_copy copy = {to,
                                from,
                                .width = bytes,
                                .height = 1,
                                .is_upload = to_device,
                                .is_device_to_device = to_device && from_device};
        sparse_on_device(call, croc_queue_copy(&call->context->queue, &copy));
        sparse_on_device(call, croc_queue_wait(&call->context->queue));
    }
}

void *sparse_upload(sparse_call *call, const void *from, size_t bytes) {
    void *memory = allocate(call, true, bytes);
    move(call, memory, true, from, false, bytes);
    if (call->status) {
        call->face->device.release(memory);
    }
    return call->status ? NULL : memory;
}

static sparse_operand unless_failed(const sparse_call *call, sparse_operand made) {
    if (call->status) {
        sparse_free(call, &made);
    }
    return made;
}

sparse_operand sparse_allocate(sparse_call *call, sparse_operand shape) {
    sparse_check_extents(call, &shape, "the result");
    shape.at.starts = shape.is_dense ? NULL : allocate(call, shape.is_on_device, starts_bytes(&shape));
    shape.at.indices = shape.is_dense ? NULL : allocate(call, shape.is_on_device, indices_bytes(&shape));
    shape.at.values = allocate(call, shape.is_on_device, values_bytes(&shape));
    return unless_failed(call, shape);
}

sparse_operand sparse_fill(sparse_call *call, sparse_operand shape, croc_value value) {
    const sparse_operand made = sparse_allocate(call, shape);
    if (made.is_on_device && sparse_enter(call)) {
        const croc_sparse_fill_args fill = {.n = made.at.entries, 1, (uintptr_t)made.at.values, value};
        sparse_on_device(call, croc_sparse_fill(&call->context->queue, made.at.type, fill));
    }
    size_t bytes = croc_types[made.at.type].bytes;
    for (size_t done = 0; !made.is_on_device && made.at.values && done < values_bytes(&made); done += bytes) {
        memcpy((char *)made.at.values + done, &value.bits, bytes);
    }
    return unless_failed(call, made);
}

void sparse_assign(sparse_call *call, const sparse_operand *to, const sparse_operand *from) {
    if (to->at.values != from->at.values) {
        move(call, to->at.values, to->is_on_device, from->at.values, from->is_on_device, values_bytes(from));
    }
}

sparse_operand sparse_measure(sparse_call *call, sparse_operand given) {
    if (given.is_dense || call->status) {
        return given;
    }
    move(call, &given.at.entries, false, given.at.starts + croc_sparse_lines(&given.at), given.is_on_device,
         sizeof given.at.entries);
    sparse_check_extents(call, &given, "the matrix");
    sparse_check_arrays(call, &given, "the matrix");
    if (!call->status && !given.is_on_device) {
        sparse_on_host(call, croc_sparse_check(&given.at));
    }
    return given;
}

sparse_operand sparse_copy_measured(sparse_call *call, sparse_operand from, bool to_device) {
    const sparse_operand to = sparse_allocate(call, (sparse_operand){from.at, from.is_dense, to_device});
    move(call, to.at.starts, to_device, from.at.starts, from.is_on_device, starts_bytes(&from));
    move(call, to.at.indices, to_device, from.at.indices, from.is_on_device, indices_bytes(&from));
    sparse_assign(call, &to, &from);
    if (!from.is_dense && !call->status && from.is_on_device && !to_device) {
        sparse_on_host(call, croc_sparse_check(&to.at));
    }
    return unless_failed(call, to);
}

sparse_operand sparse_copy(sparse_call *call, sparse_operand from, bool to_device) {
    return sparse_copy_measured(call, sparse_measure(call, from), to_device);
}

sparse_operand sparse_convert(sparse_call *call, sparse_operand from, int32_t slice_rows, int32_t alignment) {
    sparse_operand made = sparse_copy(call, from, false);
    if (!call->status) {
        sparse_on_host(call, croc_sparse_convert(&made.at, slice_rows, alignment));
    }
    return unless_failed(call, made);
}

sparse_operand sparse_stage(sparse_call *call, const sparse_operand *given) {
    return given->is_on_device ? *given : sparse_hold(call, sparse_copy(call, *given, true));
}
