/* What the functions of wrappers.c.in hand their calls to. */
#ifndef CROC_MAGMA_RUNTIME_CALL_H
#define CROC_MAGMA_RUNTIME_CALL_H

#include "magma_auxiliary.h"
#include "types.h"

/* With neither of the first two, a transfer is a download. */
enum { MAGMA_UPLOAD = 1, MAGMA_WITHIN = 2, MAGMA_WAITS = 4, MAGMA_VECTOR = 8 };

typedef struct {
    magma_int_t m, n, element_bytes;
    const void *from;
    magma_int_t from_ld;
    void *to;
    magma_int_t to_ld;
} magma_transfer;

void magma_move(const char *routine, unsigned form, magma_transfer given, magma_queue_t queue);

void magma_print(const char *routine, croc_type type, magma_int_t m, magma_int_t n, const void *a, magma_int_t lda);
void magma_fetch_and_print(const char *routine, croc_type type, magma_int_t m, magma_int_t n, const void *a,
                           magma_int_t lda, magma_queue_t queue);

/* The option from `first` to `last` whose word starts with the letter, or after a message the first. */
int magma_option_of(const char *routine, char letter, int first, int last);

#endif
