/* MAGMA's queue, and how a routine gets the context to run in. */
#ifndef CROC_MAGMA_QUEUE_H
#define CROC_MAGMA_QUEUE_H

#include "magma_types.h"
#include "run.h"

struct magma_queue {
    croc_context context;
    magma_device_t device;
    bool owns_stream;
    bool is_spare;            /* it stands in for a null queue */
    struct magma_queue *next; /* among the spares that are idle */
};

typedef struct {
    croc_context *context;
    croc_place previous;
} magma_visit;

/* Makes the queue's device current. With no queue, the visit has a context to itself, on the null stream of the current
 * device. Returns MAGMA_SUCCESS, or an error after a message. */
magma_int_t magma_enter(magma_queue_t queue, magma_visit *visit);
void magma_leave(const magma_visit *visit);

static inline magma_int_t magma_status_of(croc_result result) {
    return result == CROC_OK ? MAGMA_SUCCESS : result == CROC_NO_MEMORY ? MAGMA_ERR_DEVICE_ALLOC : MAGMA_ERR_UNKNOWN;
}

#endif
