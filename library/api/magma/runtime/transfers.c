/* Copies of vectors and matrices. A vector is a matrix of one row. */
#include "queue.h"
#include "runtime_call.h"

/* The position of the first bad argument in a matrix's routine, or 0. */
static int first_fault(const magma_transfer *given) {
    bool is_empty = given->m == 0 || given->n == 0;
    const bool faults[] = {given->m < 0,
                           given->n < 0,
                           given->element_bytes < 1,
                           !is_empty && !given->from,
                           !is_empty && given->from_ld < given->m,
                           !is_empty && !given->to,
                           !is_empty && given->to_ld < given->m};
    for (int i = 0; i < (int)(sizeof faults / sizeof *faults); i++) {
        if (faults[i]) {
            return i + 1;
        }
    }
    return 0;
}

void magma_move(const char *routine, unsigned form, magma_transfer given, magma_queue_t queue) {
    int fault = first_fault(&given);
    if (fault) {
        magma_xerbla(routine, form & MAGMA_VECTOR ? fault - 1 : fault);
        return;
    }
    magma_visit visit;
    if (magma_enter(queue, &visit) != MAGMA_SUCCESS) {
        return;
    }
    size_t bytes = (size_t)given.element_bytes;
    const croc_copy copy = {given.to,
                            given.from,
                            (size_t)given.to_ld * bytes,
                            (size_t)given.from_ld * bytes,
                            (size_t)given.m * bytes,
                            (size_t)given.n,
                            .is_upload = form & MAGMA_UPLOAD,
                            .is_device_to_device = form & MAGMA_WITHIN};
    if (copy.width && copy.height) {
        croc_queue_copy(&visit.context->queue, &copy);
    }
    magma_leave(&visit, form & MAGMA_WAITS ? croc_queue_wait(&visit.context->queue) : CROC_OK);
}
