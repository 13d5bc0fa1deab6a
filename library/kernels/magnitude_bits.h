/* Magnitudes as integers, which have the same order, with NaN above all. */
#ifndef CROC_MAGNITUDE_BITS_H
#define CROC_MAGNITUDE_BITS_H

#include "arithmetic.h"

typedef BY_PRECISION(uint32_t, uint64_t) real_bits;

INLINE real_bits magnitude_bits(real value) {
    return __builtin_bit_cast(real_bits, absolute(value));
}

#endif
