/* What differs between the sonames in the code that they share. */
#ifndef CROC_VERSION_H
#define CROC_VERSION_H

#include <stdbool.h>

/* The n of librocblas.so.n. */
extern const unsigned croc_soname;

static inline bool croc_allows_atomics_at_first(void) {
    return croc_soname < 5;
}

#endif
