/* A call of MAGMA's BLAS, which is one of Netlib's on the device's memory. */
#ifndef CROC_MAGMA_CALL_H
#define CROC_MAGMA_CALL_H

#include "../../../offload/call.h"

enum { MAGMA_LEAST_CALL = 1 << 16 }; /* a trait that makes iamax into iamin */

typedef struct {
    netlib_call call;
    const char *name;
    int info;
} magma_call;

struct magma_queue;

/* Checks the call and queues it, or waits for a function's value. Returns info. */
int magma_serve(magma_call *given, struct magma_queue *queue, void *value);

#endif
