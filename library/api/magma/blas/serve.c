#include "magma_call.h"

#include "magma_auxiliary.h"
#include "queue.h"

#include <string.h>

int magma_serve(const char *name, const reference_routine *routine, croc_blas_call *call, magma_queue_t queue) {
    int position = reference_bad_argument(routine, call);
    if (position) {
        magma_xerbla(name, position);
    }
    if (position || reference_changes_nothing(routine, call)) {
        return -position;
    }
    void *value = (void *)call->result.pointer;
    magma_visit visit;
    magma_int_t status = magma_enter(queue, &visit);
    if (status == MAGMA_SUCCESS) {
        call->traits |= CROC_HOST_NUMBERS;
        croc_result result = croc_blas_run(visit.context, call);
        /* A stream that is being captured gives no value, and this wait says so. */
        status = magma_leave(&visit, result || !value ? result : croc_queue_wait(&visit.context->queue));
    }
    /* A norm of 0 would pass for convergence. These bits are NaN, or -1. */
    if (status != MAGMA_SUCCESS && value) {
        memset(value, 0xff, croc_types[call->result.type].bytes);
    }
    return status;
}
