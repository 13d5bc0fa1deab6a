/* More arithmetic on the floating-point sum types, and their elements in memory. */
#ifndef CROC_ARITHMETIC_H
#define CROC_ARITHMETIC_H

#include "element.h"

/* SUM_TYPE names the sum type, and REAL_TYPE that of its parts. */
#if defined(SUM_f32)
enum { SUM_TYPE = CROC_F32, REAL_TYPE = CROC_F32 };
#elif defined(SUM_f64)
enum { SUM_TYPE = CROC_F64, REAL_TYPE = CROC_F64 };
#elif defined(SUM_c32)
enum { SUM_TYPE = CROC_C32, REAL_TYPE = CROC_F32 };
#else
enum { SUM_TYPE = CROC_C64, REAL_TYPE = CROC_F64 };
#endif

#if defined(SUM_f32) || defined(SUM_c32)
#define BY_PRECISION(for_float, for_double) for_float
#else
#define BY_PRECISION(for_float, for_double) for_double
#endif

CONSTANT real least_normal = BY_PRECISION(0x1p-126F, 0x1p-1022);

INLINE real absolute(real a) {
    return BY_PRECISION(__builtin_fabsf, __builtin_fabs)(a);
}

INLINE real square_root(real a) {
    return BY_PRECISION(__builtin_sqrtf, __builtin_sqrt)(a);
}

#if defined(SUM_c32) || defined(SUM_c64)

enum { IS_COMPLEX = 1 };

INLINE sum from_parts(real re, real im) {
    return (sum){re, im};
}

INLINE real real_part(sum a) {
    return a.re;
}

INLINE real imaginary_part(sum a) {
    return a.im;
}

INLINE sum multiply(sum a, sum b) {
    return (sum){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* A power of two that moves a number away from the ends of the range. */
INLINE real taming_factor(sum a) {
    real size = absolute(a.re) + absolute(a.im);
    if (size < BY_PRECISION(0x1p-50F, 0x1p-500)) {
        return BY_PRECISION(0x1p75F, 0x1p600);
    }
    return size > BY_PRECISION(0x1p126F, 0x1p1022) ? (real)0.25 : 1;
}

/* Smith's method on tamed operands, so nothing overflows or underflows unless the quotient does. */
INLINE sum quotient(sum a, sum b) {
    real a_factor = taming_factor(a), b_factor = taming_factor(b);
    bool is_flat = absolute(b.re) >= absolute(b.im);
    a = (sum){(is_flat ? a.re : a.im) * a_factor, (is_flat ? a.im : -a.re) * a_factor};
    b = (sum){(is_flat ? b.re : b.im) * b_factor, (is_flat ? b.im : -b.re) * b_factor};
    real ratio = b.im / b.re;
    real divisor = b.re + b.im * ratio;
    if (b.im == 0) {
        divisor = b.re;
    } else if (absolute(ratio) < least_normal) {
        a = (sum){a.re + a.im / b.re * b.im, a.im - a.re / b.re * b.im};
    } else {
        a = (sum){a.re + a.im * ratio, a.im - a.re * ratio};
    }
    real factor = a_factor == 1 ? b_factor : b_factor * (a_factor < 1 ? 4 : BY_PRECISION(0x1p-75F, 0x1p-600));
    return (sum){a.re / divisor * factor, a.im / divisor * factor};
}

#else

enum { IS_COMPLEX = 0 };

INLINE sum from_parts(real re, UNUSED real im) {
    return re;
}

INLINE real real_part(sum a) {
    return a;
}

INLINE real imaginary_part(UNUSED sum a) {
    return 0;
}

INLINE sum multiply(sum a, sum b) {
    return a * b;
}

INLINE sum quotient(sum a, sum b) {
    return a / b;
}

#endif

INLINE sum from_real(real a) {
    return from_parts(a, 0);
}

INLINE sum multiply_by_real(real a, sum b) {
    return from_parts(a * real_part(b), a * imaginary_part(b));
}

INLINE sum negate(sum a) {
    return from_parts(-real_part(a), -imaginary_part(a));
}

INLINE bool is_one(sum a) {
    return real_part(a) == 1 && imaginary_part(a) == 0;
}

INLINE sum conjugate_if(bool is_conjugate, sum a) {
    return from_parts(real_part(a), is_conjugate ? -imaginary_part(a) : imaginary_part(a));
}

INLINE bool is_finite(sum a) {
    return absolute(real_part(a)) < (real)__builtin_inff() && absolute(imaginary_part(a)) < (real)__builtin_inff();
}

/* Whether multiplying by 1 / a is as good as dividing by a. Otherwise the reciprocal overflows, or has lost bits. */
INLINE bool has_normal_reciprocal(sum a) {
    real size = absolute(real_part(a)) + absolute(imaginary_part(a));
    return size >= least_normal && size <= BY_PRECISION(0x1p125F, 0x1p1021);
}

/* A real factor scales each part alone, so that an infinite part does not turn the other into NaN. */
INLINE sum scale(sum factor, sum a) {
    return IS_COMPLEX && imaginary_part(factor) == 0 ? multiply_by_real(real_part(factor), a) : multiply(factor, a);
}

#if HAS_WARPS

/* exchange_word for a whole value. */
INLINE sum exchange(sum value, uint32_t lane_mask) {
    uint32_t words[sizeof value / sizeof(uint32_t)];
    __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
    for (uint32_t i = 0; i < sizeof words / sizeof *words; i++) {
        words[i] = exchange_word(words[i], lane_mask);
    }
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

/* Leaves in sums[0] the total of sums[lane / (32 / count)] over 32 lanes, where `count` is a constant power of 2.
 * Partners split the sums between them, so the first rounds halve the work. */
INLINE void sum_each_over_warp(sum sums[], uint32_t count, uint32_t lane) {
#pragma unroll
    for (uint32_t round = 1; round <= 5; round++) {
        uint32_t partner = 32U >> round, kept = count >> round;
        bool keeps_second = lane & partner;
#pragma unroll
        for (uint32_t i = 0; i < kept; i++) {
            sum first = sums[i], second = sums[i + kept];
            sums[i] = add(keeps_second ? second : first, exchange(keeps_second ? first : second, partner));
        }
        if (kept == 0) {
            sums[0] = add(sums[0], exchange(sums[0], partner));
        }
    }
}

#endif

/* Memory may hold the sum type or one of half its size: f16 or bf16 for f32, f32 for f64, and for a complex type its
 * real one. */
#if defined(SUM_f32)

typedef uint16_t narrow;

INLINE sum widen(narrow element, uint32_t type) {
    return type == CROC_F16 ? decode(element, CROC_F16) : decode(element, CROC_BF16);
}

INLINE narrow to_narrow(sum value, uint32_t type) {
    const dither none = {0};
    return (narrow)(type == CROC_F16 ? encode(value, CROC_F16, none) : encode(value, CROC_BF16, none));
}

#else

#if defined(SUM_f64)
typedef float narrow;
#else
typedef real narrow;
#endif

INLINE sum widen(narrow element, UNUSED uint32_t type) {
    return from_real(element);
}

INLINE narrow to_narrow(sum value, UNUSED uint32_t type) {
    return (narrow)real_part(value);
}

#endif

/* A kernel that gives SUM_TYPE as a constant is left with one plain access. */
INLINE sum read_element(uint64_t address, uint32_t type) {
    return type == SUM_TYPE ? *(GLOBAL const sum *)address : widen(*(GLOBAL const narrow *)address, type);
}

INLINE void write_element(uint64_t address, uint32_t type, sum value) {
    if (type == SUM_TYPE) {
        *(GLOBAL sum *)address = value;
    } else {
        *(GLOBAL narrow *)address = to_narrow(value, type);
    }
}

INLINE uint32_t element_bytes(uint32_t type) {
    return type == SUM_TYPE ? sizeof(sum) : sizeof(narrow);
}

/* RUN neighbours in one access. The address must be a multiple of their bytes. */
INLINE chunk read_chunk(uint64_t address, uint32_t type) {
    if (type == SUM_TYPE) {
        return *(GLOBAL const chunk *)address;
    }
    uint64_t bits = *(GLOBAL const uint64_t *)address;
    chunk values;
#pragma unroll
    for (uint32_t i = 0; i < RUN; i++) {
        narrow element;
        __builtin_memcpy(&element, (const char *)&bits + i * sizeof element, sizeof element);
        values.at[i] = widen(element, type);
    }
    return values;
}

INLINE void write_chunk(uint64_t address, uint32_t type, chunk values) {
    if (type == SUM_TYPE) {
        *(GLOBAL chunk *)address = values;
        return;
    }
    uint64_t bits = 0;
#pragma unroll
    for (uint32_t i = 0; i < RUN; i++) {
        narrow element = to_narrow(values.at[i], type);
        __builtin_memcpy((char *)&bits + i * sizeof element, &element, sizeof element);
    }
    *(GLOBAL uint64_t *)address = bits;
}

#endif
