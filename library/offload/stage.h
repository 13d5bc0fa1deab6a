/* The process's device, with the streams and memory that operands pass through. One call holds it at a time. */
#ifndef CROC_OFFLOAD_STAGE_H
#define CROC_OFFLOAD_STAGE_H

#include "run.h"
#include "staging.h"

#include <fenv.h>

enum { OFFLOAD_BUFFERS = 4, OFFLOAD_STEP_EVENTS = 64 };

/* What a call ends with if its caller has left it. No kernel is chosen by name here, so it means nothing else. */
#define OFFLOAD_ABANDONED CROC_UNSUITED

/* Pinned memory, and the event of the latest copy that used it. */
typedef struct {
    void *memory;
    size_t bytes;
    void *copied;
} offload_buffer;

typedef struct {
    croc_device *device;
    croc_context context; /* whose queue computes */
    croc_queue uploads, downloads;
    offload_buffer inbound[OFFLOAD_BUFFERS], outbound[OFFLOAD_BUFFERS];
    void *step_events[OFFLOAD_STEP_EVENTS];
    uint64_t arena;
    size_t arena_bytes;

    /* The holder's own, to be put back. */
    croc_visit visit;
    fenv_t floating_point;
    int cancel_state;
} offload_stage;

/* False once the device is known to be missing, or has failed. */
bool offload_stage_is_open(void);

/* Only for a task of worker.h. Makes the stage's device current, and returns NULL if the stage is not open. */
offload_stage *offload_stage_hold(void);

/* After any failure but OFFLOAD_ABANDONED or a shortage of memory, the device is not used again. */
void offload_stage_yield(offload_stage *stage, croc_result result);

/* Makes the arena `wanted` bytes long, or as long as the device and the settings allow. */
croc_result offload_stage_reserve(offload_stage *stage, size_t wanted);

/* Waits for the buffer's latest copy, and makes it `bytes` long. CROC_NO_MEMORY prints nothing. */
croc_result offload_stage_take_buffer(const offload_stage *stage, offload_buffer *buffer, size_t bytes);

/* NULL until a call has used one. */
const croc_device *offload_stage_device(void);

#endif
