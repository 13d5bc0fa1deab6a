/* Arithmetic on sizes that stops at SIZE_MAX, so that one too large for memory stays so. */
#ifndef CROC_SATURATING_H
#define CROC_SATURATING_H

#include <stddef.h>
#include <stdint.h>

static inline size_t croc_size_plus(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t croc_size_times(size_t a, size_t b) {
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t croc_size_padded(size_t bytes, size_t alignment) {
    return croc_size_plus(bytes, (alignment - bytes % alignment) % alignment);
}

#endif
