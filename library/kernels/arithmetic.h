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

INLINE real absolute(real a) {
    return _Generic(a, float: __builtin_fabsf, double: __builtin_fabs)(a);
}

INLINE real square_root(real a) {
    return _Generic(a, float: __builtin_sqrtf, double: __builtin_sqrt)(a);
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

/* Smith's method, which does not square the divisor, and so overflows only with the quotient. */
INLINE sum quotient(sum a, sum b) {
    bool is_flat = absolute(b.re) >= absolute(b.im);
    real ratio = is_flat ? b.im / b.re : b.re / b.im;
    real divisor = is_flat ? b.re + b.im * ratio : b.im + b.re * ratio;
    return is_flat ? (sum){(a.re + a.im * ratio) / divisor, (a.im - a.re * ratio) / divisor}
                   : (sum){(a.re * ratio + a.im) / divisor, (a.im * ratio - a.re) / divisor};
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

/* A real factor scales each part alone, so that an infinite part does not turn the other into NaN. */
INLINE sum scale(sum factor, sum a) {
    return IS_COMPLEX && imaginary_part(factor) == 0 ? multiply_by_real(real_part(factor), a) : multiply(factor, a);
}

/* Memory may hold the sum type or a narrower one: f16 or bf16 for f32, f32 for f64, and for a complex type its real
 * one. A kernel that is given SUM_TYPE as a constant is left with one plain access. */
INLINE sum read_element(uint64_t address, uint32_t type) {
    if (type == SUM_TYPE) {
        return *(GLOBAL const sum *)address;
    }
#if defined(SUM_f32)
    uint16_t bits = *(GLOBAL const uint16_t *)address;
    return type == CROC_F16 ? decode(bits, CROC_F16) : decode(bits, CROC_BF16);
#elif defined(SUM_f64)
    return *(GLOBAL const float *)address;
#else
    return from_real(*(GLOBAL const real *)address);
#endif
}

INLINE void write_element(uint64_t address, uint32_t type, sum value) {
    if (type == SUM_TYPE) {
        *(GLOBAL sum *)address = value;
        return;
    }
#if defined(SUM_f32)
    const dither none = {0};
    *(GLOBAL uint16_t *)address =
        (uint16_t)(type == CROC_F16 ? encode(value, CROC_F16, none) : encode(value, CROC_BF16, none));
#elif defined(SUM_f64)
    *(GLOBAL float *)address = (float)value;
#else
    *(GLOBAL real *)address = real_part(value);
#endif
}

#endif
