/* Bit operations that the scalar and the vector unit share. */
#ifndef SIM_BITS_H
#define SIM_BITS_H

#include "formats.h"

/* These give -1 where there is no such bit. */
static inline uint32_t trailing_zeros(uint64_t value) {
    return value ? (uint32_t)__builtin_ctzll(value) : UINT32_MAX;
}

static inline uint32_t leading_zeros(uint64_t value, uint32_t bits) {
    value &= low_bits(bits);
    return value ? (uint32_t)__builtin_clzll(value) - (64 - bits) : UINT32_MAX;
}

static inline uint32_t leading_signs(uint64_t value, uint32_t bits) {
    return leading_zeros(value >> (bits - 1) & 1 ? ~value : value, bits);
}

static inline uint64_t reverse_bits(uint64_t value, uint32_t bits) {
    uint64_t reversed = 0;
    for (uint32_t bit = 0; bit < bits; bit++) {
        reversed = reversed << 1 | (value >> bit & 1);
    }
    return reversed;
}

#endif
