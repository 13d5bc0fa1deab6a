/* A call of MAGMA's BLAS, which is one of the reference BLAS on the device's memory. */
#ifndef CROC_MAGMA_CALL_H
#define CROC_MAGMA_CALL_H

#include "reference.h"

struct magma_queue;

/* Checks the call and queues it, or waits for a function's value. Returns info. */
int magma_serve(const char *name, const reference_routine *routine, croc_blas_call *call, struct magma_queue *queue);

#endif
