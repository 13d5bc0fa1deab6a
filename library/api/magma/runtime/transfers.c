/* Copies of vectors and matrices. A vector is a matrix of one row. */
#include "magma_auxiliary.h"
#include "queue.h"

enum { UPLOAD = 1, DOWNLOAD = 2, WITHIN = 4, WAITS = 8, VECTOR = 16 };

typedef struct {
    magma_int_t m, n, element_bytes;
    const void *from;
    magma_int_t from_ld;
    void *to;
    magma_int_t to_ld;
} transfer;

/* The position of the first bad argument in a matrix's routine, or 0. */
static int first_fault(const transfer *given) {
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

static void move(const char *routine, unsigned form, transfer given, magma_queue_t queue) {
    int fault = first_fault(&given);
    if (fault) {
        magma_xerbla(routine, form & VECTOR ? fault - 1 : fault);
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
                            .is_upload = form & UPLOAD,
                            .is_device_to_device = form & WITHIN};
    if (copy.width && copy.height) {
        croc_queue_copy(&visit.context->queue, &copy);
    }
    if (form & WAITS) {
        croc_queue_wait(&visit.context->queue);
    }
    magma_leave(&visit);
}

void magma_setvector(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_inc, void *to,
                     magma_int_t to_inc, magma_queue_t queue) {
    move(__func__, UPLOAD | WAITS | VECTOR, (transfer){1, n, element_bytes, from, from_inc, to, to_inc}, queue);
}

void magma_setmatrix(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_ld,
                     void *to, magma_int_t to_ld, magma_queue_t queue) {
    move(__func__, UPLOAD | WAITS, (transfer){m, n, element_bytes, from, from_ld, to, to_ld}, queue);
}

void magma_getvector(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_inc, void *to,
                     magma_int_t to_inc, magma_queue_t queue) {
    move(__func__, DOWNLOAD | WAITS | VECTOR, (transfer){1, n, element_bytes, from, from_inc, to, to_inc}, queue);
}

void magma_getmatrix(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_ld,
                     void *to, magma_int_t to_ld, magma_queue_t queue) {
    move(__func__, DOWNLOAD | WAITS, (transfer){m, n, element_bytes, from, from_ld, to, to_ld}, queue);
}

void magma_copyvector(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_inc, void *to,
                      magma_int_t to_inc, magma_queue_t queue) {
    move(__func__, WITHIN | WAITS | VECTOR, (transfer){1, n, element_bytes, from, from_inc, to, to_inc}, queue);
}

void magma_copymatrix(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_ld,
                      void *to, magma_int_t to_ld, magma_queue_t queue) {
    move(__func__, WITHIN | WAITS, (transfer){m, n, element_bytes, from, from_ld, to, to_ld}, queue);
}

void magma_setvector_async(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_inc, void *to,
                           magma_int_t to_inc, magma_queue_t queue) {
    move(__func__, UPLOAD | VECTOR, (transfer){1, n, element_bytes, from, from_inc, to, to_inc}, queue);
}

void magma_setmatrix_async(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                           magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue) {
    move(__func__, UPLOAD, (transfer){m, n, element_bytes, from, from_ld, to, to_ld}, queue);
}

void magma_getvector_async(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_inc, void *to,
                           magma_int_t to_inc, magma_queue_t queue) {
    move(__func__, DOWNLOAD | VECTOR, (transfer){1, n, element_bytes, from, from_inc, to, to_inc}, queue);
}

void magma_getmatrix_async(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                           magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue) {
    move(__func__, DOWNLOAD, (transfer){m, n, element_bytes, from, from_ld, to, to_ld}, queue);
}

void magma_copyvector_async(magma_int_t n, magma_int_t element_bytes, const void *from, magma_int_t from_inc, void *to,
                            magma_int_t to_inc, magma_queue_t queue) {
    move(__func__, WITHIN | VECTOR, (transfer){1, n, element_bytes, from, from_inc, to, to_inc}, queue);
}

void magma_copymatrix_async(magma_int_t m, magma_int_t n, magma_int_t element_bytes, const void *from,
                            magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue) {
    move(__func__, WITHIN, (transfer){m, n, element_bytes, from, from_ld, to, to_ld}, queue);
}
