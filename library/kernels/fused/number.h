/* Elements of any type as the module's `real`. The f32 module knows every real type of 32 bits or fewer, and the f64
 * module f64, f32 and the integers. */
#ifndef CROC_NUMBER_H
#define CROC_NUMBER_H

#include "access.h"
#include "item.h"
#include "magnitude_bits.h"

INLINE bool is_integer(uint32_t type) {
    return type == CROC_I8 || type == CROC_I32;
}

INLINE uint32_t number_bytes(uint32_t type) {
#if defined(ACC_f32)
    return bytes_of(type);
#else
    return type == CROC_F64 ? 8 : type == CROC_I8 ? 1 : 4;
#endif
}

INLINE real read_number(uint64_t address, uint32_t type) {
    if (is_integer(type)) {
        return (real)(type == CROC_I8 ? *(GLOBAL const int8_t *)address : *(GLOBAL const int32_t *)address);
    }
    return BY_PRECISION(decode(load(address, type), type), read_element(address, type));
}

/* To nearest, with ties to even. It saturates, and NaN becomes 0. */
INLINE int32_t to_integer(real value, uint32_t type) {
    int32_t most = type == CROC_I8 ? 127 : 2147483647;
    real rounded = BY_PRECISION(__builtin_rintf, __builtin_rint)(value);
    if (absolute(rounded) < (real)most + 1) {
        return (int32_t)rounded;
    }
    return rounded > 0 ? most : rounded < 0 ? -most - 1 : 0;
}

#if defined(ACC_f32)

INLINE stored to_stored(real value, uint32_t type) {
    return is_integer(type) ? (stored)to_integer(value, type) : encode(value, type, (dither){0});
}

INLINE void write_number(uint64_t address, uint32_t type, real value) {
    store(address, type, to_stored(value, type));
}

#else

INLINE void write_number(uint64_t address, uint32_t type, real value) {
    if (type == CROC_I8) {
        *(GLOBAL int8_t *)address = (int8_t)to_integer(value, type);
    } else if (type == CROC_I32) {
        *(GLOBAL int32_t *)address = to_integer(value, type);
    } else {
        write_element(address, type, value);
    }
}

#endif

enum { QUAD = 4 };

/* Writes the first `count` values, `stride` bytes apart, and in one access where that is possible. */
INLINE void write_quad(uint64_t address, int64_t stride, uint32_t type, const real values[QUAD], int64_t count) {
#if defined(ACC_f32)
    stored elements[QUAD];
#pragma unroll
    for (uint32_t i = 0; i < QUAD; i++) {
        elements[i] = to_stored(values[i], type);
    }
    if (count >= QUAD && stride == bytes_of(type) && store_vector(address, type, elements)) {
        return;
    }
#endif
#pragma unroll
    for (uint32_t i = 0; i < QUAD; i++) {
        if (i < count) {
            BY_PRECISION(store, write_number)(address + i * (uint64_t)stride, type, BY_PRECISION(elements, values)[i]);
        }
    }
}

/* A scalar of the type that it names. */
INLINE real read_scalar_number(const croc_value *value) {
    uint64_t word = value->bits.words[0];
    if (value->is_address) {
        return read_number(word, value->type);
    }
    return value->type == CROC_I32 ? (real)(int32_t)word : __builtin_bit_cast(real, (real_bits)word);
}

INLINE real power_of_two(int32_t exponent) {
    return __builtin_bit_cast(real, (real_bits)(exponent + BY_PRECISION(127, 1023)) << BY_PRECISION(23, 52));
}

/* Within about 2 units in the last place: 2^n times Taylor's series on what is left, with ln 2 in two parts. */
INLINE real exponential(real x) {
    const real limit = BY_PRECISION(110, 750);
    real bounded = absolute(x) < limit ? x : x > 0 ? limit : -limit;
    real n = BY_PRECISION(__builtin_rintf, __builtin_rint)(bounded * (real)1.4426950408889634);
    real rest = bounded - n * BY_PRECISION(0x1.62e4p-1F, 0x1.62e42feep-1);
    rest -= n * BY_PRECISION(0x1.7f7d1cp-20F, 0x1.a39ef35793c76p-33);
    real series = 1;
#pragma unroll
    for (int32_t term = BY_PRECISION(7, 13); term > 0; term--) {
        series = 1 + series * (rest * (1 / (real)term));
    }
    int32_t half = (int32_t)n / 2;
    return __builtin_isnan(x) ? x : series * power_of_two(half) * power_of_two((int32_t)n - half);
}

/* The one of larger magnitude, or a NaN. */
INLINE real larger_magnitude(real a, real b) {
    return magnitude_bits(a) > magnitude_bits(b) ? a : b;
}

/* Raises the `real` at `address` to the largest magnitude of 32 lanes, which all make the call. A maximum is the same
 * in any order, so the atomic keeps results repeatable. */
INLINE void raise_maximum(uint64_t address, real value) {
#pragma unroll
    for (uint32_t mask = 1; mask < 32; mask *= 2) {
        value = larger_magnitude(value, shuffle_xor(value, mask));
    }
    GLOBAL real_bits *maximum = (GLOBAL real_bits *)address;
    if (thread_id() % 32 == 0 && magnitude_bits(value) > *(GLOBAL volatile real_bits *)maximum) {
#if defined(__AMDGPU__)
        __hip_atomic_fetch_max(maximum, magnitude_bits(value), __ATOMIC_RELAXED, AGENT_SCOPE);
#else
        __atomic_fetch_max(maximum, magnitude_bits(value), __ATOMIC_RELAXED);
#endif
    }
}

#endif
