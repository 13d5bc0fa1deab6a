/* Element arithmetic in acc_t, the accumulator type that this module is built for, which is also that of its scalars:
 * one of ACC_f32, ACC_f64, ACC_c32, ACC_c64 and ACC_i32. Loading and decoding are apart, so that a load can be in
 * flight while other work goes on. */
#ifndef CROC_ELEMENT_H
#define CROC_ELEMENT_H

#include "fp8.h"

#if defined(ACC_f64) || defined(ACC_c64)
typedef double real;
#elif defined(ACC_i32)
typedef uint32_t real; /* wraps around, as the matrix units do */
#else
typedef float real;
#endif

#if defined(ACC_c32) || defined(ACC_c64)

/* Aligned as one real, which is all that callers promise. */
typedef struct {
    real re, im;
} acc_t;

INLINE acc_t add(acc_t a, acc_t b) {
    return (acc_t){a.re + b.re, a.im + b.im};
}

INLINE acc_t multiply_add(acc_t a, acc_t b, acc_t c) {
    return (acc_t){a.re * b.re + (c.re - a.im * b.im), a.re * b.im + (c.im + a.im * b.re)};
}

INLINE acc_t conjugate(acc_t a) {
    return (acc_t){a.re, -a.im};
}

INLINE bool is_zero(acc_t a) {
    return a.re == 0 && a.im == 0;
}

#else

typedef real acc_t;

INLINE acc_t add(acc_t a, acc_t b) {
    return a + b;
}

INLINE acc_t multiply_add(acc_t a, acc_t b, acc_t c) {
    return a * b + c;
}

INLINE acc_t conjugate(acc_t a) {
    return a;
}

INLINE bool is_zero(acc_t a) {
    return a == 0;
}

#endif

#if defined(ACC_f32) || defined(ACC_i32)

/* An element as it lies in memory. */
typedef uint32_t stored;

INLINE uint32_t bytes_of(uint32_t type) {
    if (type == CROC_F32 || type == CROC_XF32 || type == CROC_I32) {
        return 4;
    }
    return type == CROC_F16 || type == CROC_BF16 ? 2 : 1;
}

INLINE stored load(uint64_t address, uint32_t type) {
    if (bytes_of(type) == 4) {
        return *(GLOBAL const uint32_t *)address;
    }
    return bytes_of(type) == 2 ? *(GLOBAL const uint16_t *)address : *(GLOBAL const uint8_t *)address;
}

INLINE void store(uint64_t address, uint32_t type, stored element) {
    if (bytes_of(type) == 4) {
        *(GLOBAL uint32_t *)address = element;
    } else if (bytes_of(type) == 2) {
        *(GLOBAL uint16_t *)address = (uint16_t)element;
    } else {
        *(GLOBAL uint8_t *)address = (uint8_t)element;
    }
}

#else

typedef acc_t stored;

INLINE uint32_t bytes_of(UNUSED uint32_t type) {
    return sizeof(acc_t);
}

INLINE stored load(uint64_t address, UNUSED uint32_t type) {
    return *(GLOBAL const acc_t *)address;
}

INLINE void store(uint64_t address, UNUSED uint32_t type, stored element) {
    *(GLOBAL acc_t *)address = element;
}

#endif

enum { RUN = CROC_CHUNK_BYTES / sizeof(acc_t) };

/* Neighbours in a column, which fill one vectorized load or store. */
typedef struct {
    _Alignas(CROC_CHUNK_BYTES) acc_t at[RUN];
} chunk;

/* How to round, and where an element lies, for stochastic rounding. */
typedef struct {
    uint32_t mode;
    uint32_t row, column;
} dither;

#if defined(ACC_f32)

INLINE acc_t decode(stored element, uint32_t type) {
    if (bytes_of(type) == 1) {
        return fp8_decode(element, type);
    }
    if (type == CROC_F16) {
        return widen_half((uint16_t)element);
    }
    return float_of(type == CROC_BF16 ? element << 16 : element);
}

INLINE float noise_at(float value, dither place) {
    return place.mode == CROC_STOCHASTIC ? fp8_noise(value, place.row, place.column) : -1;
}

INLINE stored encode(acc_t value, uint32_t type, dither place) {
    uint32_t bits = bits_of(value);
    if (bytes_of(type) == 1) {
        return fp8_encode(value, type, noise_at(value, place));
    }
    if (type == CROC_F16) {
        return round_to_half(value);
    }
    if (type == CROC_BF16) {
        return __builtin_isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    }
    return bits;
}

/* An element of `type`, rounded to the type `rounding` and widened again. */
INLINE acc_t decode_rounded(stored element, uint32_t type, uint32_t rounding, dither place) {
    acc_t value = decode(element, type);
    if (rounding == type) {
        return value;
    }
    if (rounding == CROC_BF16) {
        uint32_t bits = bits_of(value) + (place.mode == CROC_TIES_TO_ZERO ? 0x7fff : 0);
        return __builtin_isnan(value) ? value : float_of(bits & 0xffff0000);
    }
    return fp8_decode(fp8_encode(value, rounding, noise_at(value, place)), rounding);
}

#else

INLINE acc_t decode(stored element, UNUSED uint32_t type) {
#if defined(ACC_i32)
    return type == CROC_I8 ? (acc_t)(int8_t)element : element;
#else
    return element;
#endif
}

INLINE stored encode(acc_t value, UNUSED uint32_t type, UNUSED dither place) {
    return value;
}

INLINE acc_t decode_rounded(stored element, uint32_t type, UNUSED uint32_t rounding, UNUSED dither place) {
    return decode(element, type);
}

#endif
#endif
