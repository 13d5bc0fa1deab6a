/* More arithmetic on the floating-point accumulator types, and their elements in memory. */
#ifndef CROC_ARITHMETIC_H
#define CROC_ARITHMETIC_H

#include "element.h"

/* ACC_TYPE names the accumulator type, and REAL_TYPE that of its parts. */
#if defined(ACC_f32)
enum { ACC_TYPE = CROC_F32, REAL_TYPE = CROC_F32 };
#elif defined(ACC_f64)
enum { ACC_TYPE = CROC_F64, REAL_TYPE = CROC_F64 };
#elif defined(ACC_c32)
enum { ACC_TYPE = CROC_C32, REAL_TYPE = CROC_F32 };
#else
enum { ACC_TYPE = CROC_C64, REAL_TYPE = CROC_F64 };
#endif

#if defined(ACC_f32) || defined(ACC_c32)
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

#if defined(ACC_c32) || defined(ACC_c64)

enum { IS_COMPLEX = 1 };

INLINE acc_t from_parts(real re, real im) {
    return (acc_t){re, im};
}

INLINE real real_part(acc_t a) {
    return a.re;
}

INLINE real imaginary_part(acc_t a) {
    return a.im;
}

INLINE acc_t multiply(acc_t a, acc_t b) {
    return (acc_t){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* A power of two that moves a number away from the ends of the range. */
INLINE real safe_scale(acc_t a) {
    real size = absolute(a.re) + absolute(a.im);
    if (size < BY_PRECISION(0x1p-50F, 0x1p-500)) {
        return BY_PRECISION(0x1p75F, 0x1p600);
    }
    return size > BY_PRECISION(0x1p126F, 0x1p1022) ? (real)0.25 : 1;
}

/* Smith's method on scaled operands, so nothing overflows or underflows unless the quotient does. */
INLINE acc_t quotient(acc_t a, acc_t b) {
    real a_factor = safe_scale(a), b_factor = safe_scale(b);
    bool is_flat = absolute(b.re) >= absolute(b.im);
    a = (acc_t){(is_flat ? a.re : a.im) * a_factor, (is_flat ? a.im : -a.re) * a_factor};
    b = (acc_t){(is_flat ? b.re : b.im) * b_factor, (is_flat ? b.im : -b.re) * b_factor};
    real ratio = b.im / b.re;
    real divisor = b.re + b.im * ratio;
    if (b.im == 0) {
        divisor = b.re;
    } else if (absolute(ratio) < least_normal) {
        a = (acc_t){a.re + a.im / b.re * b.im, a.im - a.re / b.re * b.im};
    } else {
        a = (acc_t){a.re + a.im * ratio, a.im - a.re * ratio};
    }
    real factor = a_factor == 1 ? b_factor : b_factor * (a_factor < 1 ? 4 : BY_PRECISION(0x1p-75F, 0x1p-600));
    return (acc_t){a.re / divisor * factor, a.im / divisor * factor};
}

#else

enum { IS_COMPLEX = 0 };

INLINE acc_t from_parts(real re, UNUSED real im) {
    return re;
}

INLINE real real_part(acc_t a) {
    return a;
}

INLINE real imaginary_part(UNUSED acc_t a) {
    return 0;
}

INLINE acc_t multiply(acc_t a, acc_t b) {
    return a * b;
}

INLINE acc_t quotient(acc_t a, acc_t b) {
    return a / b;
}

#endif

INLINE acc_t from_real(real a) {
    return from_parts(a, 0);
}

INLINE acc_t multiply_by_real(real a, acc_t b) {
    return from_parts(a * real_part(b), a * imaginary_part(b));
}

INLINE acc_t negate(acc_t a) {
    return from_parts(-real_part(a), -imaginary_part(a));
}

INLINE bool is_one(acc_t a) {
    return real_part(a) == 1 && imaginary_part(a) == 0;
}

INLINE acc_t conjugate_if(bool is_conjugate, acc_t a) {
    return from_parts(real_part(a), is_conjugate ? -imaginary_part(a) : imaginary_part(a));
}

INLINE bool is_finite(acc_t a) {
    return absolute(real_part(a)) < (real)__builtin_inff() && absolute(imaginary_part(a)) < (real)__builtin_inff();
}

INLINE bool is_all_nan(acc_t a) {
    return __builtin_isnan(real_part(a)) && (!IS_COMPLEX || __builtin_isnan(imaginary_part(a)));
}

/* Whether multiplying by 1 / a is as good as dividing by a. Otherwise the reciprocal overflows, or has lost bits. */
INLINE bool has_normal_reciprocal(acc_t a) {
    real size = absolute(real_part(a)) + absolute(imaginary_part(a));
    return size >= least_normal && size <= BY_PRECISION(0x1p125F, 0x1p1021);
}

/* A real factor scales each part alone, so that an infinite part does not turn the other into NaN. */
INLINE acc_t scale(acc_t factor, acc_t a) {
    return IS_COMPLEX && imaginary_part(factor) == 0 ? multiply_by_real(real_part(factor), a) : multiply(factor, a);
}

#if HAS_WARPS

/* shuffle_xor_word for a whole value. */
INLINE acc_t shuffle_xor(acc_t value, uint32_t lane_mask) {
    uint32_t words[sizeof value / sizeof(uint32_t)];
    __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
    for (uint32_t i = 0; i < sizeof words / sizeof *words; i++) {
        words[i] = shuffle_xor_word(words[i], lane_mask);
    }
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

/* A warp reduction of several values at once. It leaves in sums[0] the total of sums[lane / (32 / count)] over 32
 * lanes, where `count` is a constant power of 2. Each pair of lanes divides the sums between them, so the first rounds
 * halve the work. */
INLINE void warp_sum_each(acc_t sums[], uint32_t count, uint32_t lane) {
#pragma unroll
    for (uint32_t round = 1; round <= 5; round++) {
        uint32_t partner = 32U >> round, kept = count >> round;
        bool keeps_second = lane & partner;
#pragma unroll
        for (uint32_t i = 0; i < kept; i++) {
            acc_t first = sums[i], second = sums[i + kept];
            sums[i] = add(keeps_second ? second : first, shuffle_xor(keeps_second ? first : second, partner));
        }
        if (kept == 0) {
            sums[0] = add(sums[0], shuffle_xor(sums[0], partner));
        }
    }
}

#endif

/* Memory may hold the accumulator type or one of half its size: f16 or bf16 for f32, f32 for f64, and for a complex
 * type its real one. */
#if defined(ACC_f32)

typedef uint16_t narrow;

INLINE acc_t widen(narrow element, uint32_t type) {
    return type == CROC_F16 ? decode(element, CROC_F16) : decode(element, CROC_BF16);
}

INLINE narrow to_narrow(acc_t value, uint32_t type) {
    const dither none = {0};
    return (narrow)(type == CROC_F16 ? encode(value, CROC_F16, none) : encode(value, CROC_BF16, none));
}

#else

#if defined(ACC_f64)
typedef float narrow;
#else
typedef real narrow;
#endif

INLINE acc_t widen(narrow element, UNUSED uint32_t type) {
    return from_real(element);
}

INLINE narrow to_narrow(acc_t value, UNUSED uint32_t type) {
    return (narrow)real_part(value);
}

#endif

/* A kernel that gives ACC_TYPE as a constant is left with one plain access. */
INLINE acc_t read_element(uint64_t address, uint32_t type) {
    return type == ACC_TYPE ? *(GLOBAL const acc_t *)address : widen(*(GLOBAL const narrow *)address, type);
}

INLINE void write_element(uint64_t address, uint32_t type, acc_t value) {
    if (type == ACC_TYPE) {
        *(GLOBAL acc_t *)address = value;
    } else {
        *(GLOBAL narrow *)address = to_narrow(value, type);
    }
}

INLINE uint32_t element_bytes(uint32_t type) {
    return type == ACC_TYPE ? sizeof(acc_t) : sizeof(narrow);
}

/* RUN neighbours in one access. The address must be a multiple of their bytes. */
INLINE chunk read_chunk(uint64_t address, uint32_t type) {
    if (type == ACC_TYPE) {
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
    if (type == ACC_TYPE) {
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
