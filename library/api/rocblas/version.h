/* What differs between the sonames in the code that they share. */
#ifndef CROC_VERSION_H
#define CROC_VERSION_H

/* The n of librocblas.so.n. */
extern const unsigned croc_soname;

#endif
