/* What sets a routine apart from the others that share its algorithm. The API tables name these, and calls carry them.
 */
#ifndef CROC_TRAITS_H
#define CROC_TRAITS_H

typedef enum {
    CROC_HERMITIAN_CALL = 1 << 0, /* where its twin is symmetric */
    CROC_BAND_CALL = 1 << 1,
    CROC_PACKED_CALL = 1 << 2,
    CROC_CONJUGATE_CALL = 1 << 3,   /* dotc and gerc */
    CROC_HOST_NUMBERS = 1 << 4,     /* results and the numbers of a rotation lie on the host */
    CROC_ZERO_BASED_INDEX = 1 << 5, /* rather than from 1 */
    CROC_64_BIT_INDEX = 1 << 6,
    CROC_FIRST_FACE_TRAIT = 1 << 8 /* the bits from here on are each face's own */
} croc_trait;

#endif
