/* What a row of the API table tells its core function, which serves several rows. */
#ifndef CROC_TRAITS_H
#define CROC_TRAITS_H

typedef enum {
    CROC_HERMITIAN_CALL = 1 << 0, /* where its twin is symmetric */
    CROC_BAND_CALL = 1 << 1,
    CROC_PACKED_CALL = 1 << 2,
    CROC_CONJUGATE_CALL = 1 << 3, /* dotc and gerc */
    CROC_MIXED_CALL = 1 << 8,     /* the types of a Level 1 call are among its arguments */
    CROC_ANSWERS_QUERIES = 1 << 4 /* the core sees a size query's own arguments, and gives its status */
} croc_trait;

#endif
