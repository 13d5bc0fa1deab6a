/* Arithmetic on sizes. */
#ifndef KERNELGEN_GFX_BITS_H
#define KERNELGEN_GFX_BITS_H

#include "minmax.h"

#include <stdbool.h>
#include <stdint.h>

/* a - b, but not below 0. */
static inline uint32_t excess(uint32_t a, uint32_t b) {
    return a > b ? a - b : 0;
}

/* The largest power of two that divides `value`. */
static inline uint32_t binary_factor(uint32_t value) {
    return value & (~value + 1);
}

static inline bool is_power_of_two(uint32_t value) {
    return value != 0 && binary_factor(value) == value;
}

static inline uint32_t log2_of(uint32_t power_of_two) {
    return (uint32_t)__builtin_ctz(power_of_two);
}

#endif
