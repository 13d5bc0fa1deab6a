/* MAGMA's queue, and how a routine gets the context to run in. */
#ifndef CROC_MAGMA_QUEUE_H
#define CROC_MAGMA_QUEUE_H

#include "magma_types.h"
#include "run.h"

struct magma_queue {
    croc_context context;
    bool owns_stream;
};

typedef struct {
    croc_context *context;
    bool is_spare; /* it stands in for a null queue */
    croc_place previous;
} magma_visit;

/* Makes the queue's device current. With no queue, the visit has a context to itself, on the null stream of the current
 * device. Returns MAGMA_SUCCESS, or an error after a message. */
magma_int_t magma_enter(magma_queue_t queue, magma_visit *visit);

/* Returns the status for what the visit did. */
magma_int_t magma_leave(const magma_visit *visit, croc_result result);

#endif
