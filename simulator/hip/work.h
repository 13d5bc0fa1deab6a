/* One piece of work for a device. It never changes once made, so streams and graphs share it. */
#ifndef SIM_WORK_H
#define SIM_WORK_H

#include "heap.h"

/* Rows of `width` bytes, `pitch` bytes apart. */
typedef struct {
    char *start;
    size_t pitch, width, height;
} region;

typedef struct work {
    hipGraphNodeType type;
    int references;
    union {
        struct {
            hipFunction_t function;
            sim_launch launch;
        } kernel;
        struct {
            region to, from;
        } copy;
        struct {
            region to;
            uint32_t value;
            uint32_t value_bytes;
        } fill;
        struct {
            hipHostFn_t function;
            hipStreamCallback_t callback; /* used where `function` is NULL */
            hipStream_t stream;
            void *data;
        } host;
        struct {
            hipStream_t stream;
            uint64_t ticket;
        } wait;
        hipEvent_t event;
        allocation *memory;
    };
    void *owned; /* kernel arguments, or a copy's staged source */
} work;

/* Makes a copy of `value` with one reference, and holds what it refers to. NULL, with `owned` freed, if memory is out.
 */
work *work_new(work value);
work *work_hold(work *item);
void work_release(work *item);

/* Does anything but a wait or a host function, which are the queue's business. */
void work_run(const work *item, device *runner, uint64_t ticket);

region region_of(const void *start, size_t bytes);
/* The width is SIZE_MAX if it overflows. */
region region_of_elements(const void *start, size_t count, size_t element_bytes);
/* From a region's first byte to its last; SIZE_MAX if that overflows. */
size_t region_span(region area);

/* These check the program's arguments, and describe the work without holding anything. */
hipError_t describe_copy(region to, region from, hipMemcpyKind kind, work *item);
hipError_t describe_fill(region to, uint32_t value, uint32_t value_bytes, work *item);

#endif
