/* Copies and fills. When each returns follows ihipMemcpy and ihipMemset in ROCm/clr's hip_memory.cpp. */
#include "capture.h"
#include "module.h"

#include <stdlib.h>
#include <string.h>

/* HIP takes a private copy of a pageable source up to this size, and waits for a larger one. */
enum { STAGED_BYTES = 1 << 20 };

typedef enum { BLOCKING, ASYNC } call_style;

region region_of(const void *start, size_t bytes) {
    return (region){(char *)start, bytes, bytes, 1};
}

region region_of_elements(const void *start, size_t count, size_t element_bytes) {
    return region_of(start, count > SIZE_MAX / element_bytes ? SIZE_MAX : count * element_bytes);
}

/* Ordinary host memory passes, since its extent is unknown. */
static bool fits(region area) {
    size_t span = region_span(area);
    return span == 0 || (area.start && span != SIZE_MAX && (!heap_near(area.start) || heap_holding(area.start, span)));
}

hipError_t describe_copy(region to, region from, hipMemcpyKind kind, work *item) {
    if ((unsigned)kind > hipMemcpyDefault && kind != hipMemcpyDeviceToDeviceNoCU) {
        return hipErrorInvalidMemcpyDirection;
    }
    if (to.width > to.pitch || from.width > from.pitch) {
        return hipErrorInvalidPitchValue;
    }
    bool all_pageable = region_span(to) > 0 && !heap_near(to.start) && !heap_near(from.start);
    if (!fits(to) || !fits(from) || (all_pageable && kind != hipMemcpyHostToHost && kind != hipMemcpyDefault)) {
        return hipErrorInvalidValue;
    }
    *item = (work){region_span(to) ? hipGraphNodeTypeMemcpy : hipGraphNodeTypeEmpty, .copy = {to, from}};
    return hipSuccess;
}

hipError_t describe_fill(region to, uint32_t value, uint32_t value_bytes, work *item) {
    size_t span = region_span(to);
    if (to.width > to.pitch || (span > 0 && !heap_holding(to.start, span))) {
        return hipErrorInvalidValue;
    }
    *item = (work){span ? hipGraphNodeTypeMemset : hipGraphNodeTypeEmpty, .fill = {to, value, value_bytes}};
    return hipSuccess;
}

static bool stage(work *item) {
    region *from = &item->copy.from;
    char *staged = region_span(*from) <= STAGED_BYTES ? malloc(from->width * from->height) : NULL;
    if (!staged) {
        return false;
    }
    for (size_t row = 0; row < from->height; row++) {
        memcpy(staged + row * from->width, from->start + row * from->pitch, from->width);
    }
    item->owned = from->start = staged;
    from->pitch = from->width;
    return true;
}

static hipError_t check_call(const stream *target, call_style style) {
    if (!target) {
        return hipErrorContextIsDestroyed;
    }
    return style == BLOCKING ? capture_check_blocking_call(hipErrorStreamCaptureImplicit) : hipSuccess;
}

static hipError_t submit(stream *target, work item, bool then_wait) {
    hipError_t status = stream_submit(target, item);
    return !status && then_wait ? queue_finish(target) : status;
}

static hipError_t copy(region to, region from, hipMemcpyKind kind, stream *target, call_style style) {
    work item;
    hipError_t status = check_call(target, style);
    status = status ? status : describe_copy(to, from, kind, &item);
    if (status || item.type == hipGraphNodeTypeEmpty) {
        return status;
    }
    const allocation *written = heap_near(to.start);
    const allocation *read = heap_near(from.start);
    bool on_one_device = heap_on_device(written) && heap_on_device(read) && written->device == read->device;
    bool returns_early = target->capture || on_one_device || (style == ASYNC && written && (read || stage(&item)));
    return submit(target, item, !returns_early);
}

static hipError_t copy_call(region to, region from, hipMemcpyKind kind, hipStream_t target, call_style style) {
    return leave(enter() ? copy(to, from, kind, stream_named(target), style) : hipErrorNoDevice);
}

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t target) {
    return copy_call(region_of(to, bytes), region_of(from, bytes), kind, target, BLOCKING);
}

hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
    return hipMemcpyWithStream(to, from, bytes, kind, NULL);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t target) {
    return copy_call(region_of(to, bytes), region_of(from, bytes), kind, target, ASYNC);
}

hipError_t hipMemcpyHtoD(void *to, const void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}

hipError_t hipMemcpyDtoH(void *to, const void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}

hipError_t hipMemcpyDtoD(void *to, const void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

hipError_t hipMemcpyHtoDAsync(void *to, const void *from, size_t bytes, hipStream_t target) {
    return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, target);
}

hipError_t hipMemcpyDtoHAsync(void *to, const void *from, size_t bytes, hipStream_t target) {
    return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, target);
}

hipError_t hipMemcpyDtoDAsync(void *to, const void *from, size_t bytes, hipStream_t target) {
    return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, target);
}

hipError_t hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                              hipStream_t target) {
    bool valid = enter() && device_numbered(to_device) && device_numbered(from_device);
    return leave(
        valid ? copy(region_of(to, bytes), region_of(from, bytes), hipMemcpyDeviceToDevice, stream_named(target), ASYNC)
              : hipErrorInvalidDevice);
}

hipError_t hipMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes) {
    bool valid = enter() && device_numbered(to_device) && device_numbered(from_device);
    return leave(valid ? copy(region_of(to, bytes), region_of(from, bytes), hipMemcpyDeviceToDevice, stream_named(NULL),
                              BLOCKING)
                       : hipErrorInvalidDevice);
}

hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                       hipMemcpyKind kind) {
    return copy_call((region){to, to_pitch, width, height}, (region){(char *)from, from_pitch, width, height}, kind,
                     NULL, BLOCKING);
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t target) {
    return copy_call((region){to, to_pitch, width, height}, (region){(char *)from, from_pitch, width, height}, kind,
                     target, ASYNC);
}

typedef struct {
    const void *symbol;
    size_t offset;
    region other;
    bool to_symbol;
} symbol_copy;

static hipError_t copy_symbol(symbol_copy request, hipMemcpyKind kind, hipStream_t target, call_style style) {
    region variable;
    hipError_t status = enter() ? variable_find(request.symbol, &variable) : hipErrorNoDevice;
    if (status || request.offset > variable.width || request.other.width > variable.width - request.offset) {
        return leave(status ? status : hipErrorInvalidValue);
    }
    region part = region_of(variable.start + request.offset, request.other.width);
    return leave(copy(request.to_symbol ? part : request.other, request.to_symbol ? request.other : part, kind,
                      stream_named(target), style));
}

hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind) {
    return copy_symbol((symbol_copy){symbol, offset, region_of(from, bytes), true}, kind, NULL, BLOCKING);
}

hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind,
                                  hipStream_t target) {
    return copy_symbol((symbol_copy){symbol, offset, region_of(from, bytes), true}, kind, target, ASYNC);
}

hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind) {
    return copy_symbol((symbol_copy){symbol, offset, region_of(to, bytes), false}, kind, NULL, BLOCKING);
}

hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind,
                                    hipStream_t target) {
    return copy_symbol((symbol_copy){symbol, offset, region_of(to, bytes), false}, kind, target, ASYNC);
}

static hipError_t fill(region to, uint32_t value, uint32_t value_bytes, stream *target, call_style style) {
    work item;
    hipError_t status = check_call(target, style);
    status = status ? status : describe_fill(to, value, value_bytes, &item);
    if (status || item.type == hipGraphNodeTypeEmpty) {
        return status;
    }
    const allocation *written = heap_near(to.start);
    return submit(target, item, style == BLOCKING && !(heap_on_device(written) && written->base == to.start));
}

static hipError_t fill_call(region to, uint32_t value, uint32_t value_bytes, hipStream_t target, call_style style) {
    return leave(enter() ? fill(to, value, value_bytes, stream_named(target), style) : hipErrorNoDevice);
}

hipError_t hipMemset(void *to, int value, size_t bytes) {
    return fill_call(region_of(to, bytes), (uint8_t)value, 1, NULL, BLOCKING);
}

hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t target) {
    return fill_call(region_of(to, bytes), (uint8_t)value, 1, target, ASYNC);
}

hipError_t hipMemsetD8(void *to, unsigned char value, size_t count) {
    return hipMemset(to, value, count);
}

hipError_t hipMemsetD8Async(void *to, unsigned char value, size_t count, hipStream_t target) {
    return hipMemsetAsync(to, value, count, target);
}

hipError_t hipMemsetD16(void *to, unsigned short value, size_t count) {
    return fill_call(region_of_elements(to, count, 2), value, 2, NULL, BLOCKING);
}

hipError_t hipMemsetD16Async(void *to, unsigned short value, size_t count, hipStream_t target) {
    return fill_call(region_of_elements(to, count, 2), value, 2, target, ASYNC);
}

hipError_t hipMemsetD32(void *to, int value, size_t count) {
    return fill_call(region_of_elements(to, count, 4), (uint32_t)value, 4, NULL, BLOCKING);
}

hipError_t hipMemsetD32Async(void *to, int value, size_t count, hipStream_t target) {
    return fill_call(region_of_elements(to, count, 4), (uint32_t)value, 4, target, ASYNC);
}

hipError_t hipMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
    return fill_call((region){to, pitch, width, height}, (uint8_t)value, 1, NULL, BLOCKING);
}

hipError_t hipMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, hipStream_t target) {
    return fill_call((region){to, pitch, width, height}, (uint8_t)value, 1, target, ASYNC);
}
