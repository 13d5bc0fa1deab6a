/* Number formats. The 16-bit conversions have no branches, so that loops over lanes vectorise. */
#ifndef SIM_FORMATS_H
#define SIM_FORMATS_H

#include "syntax.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define SIM_INLINE static inline __attribute__((always_inline))

/* For the functions that loop over lanes: one build for any x86-64, and others for wider vectors. */
#ifdef __x86_64__
#define SIM_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define SIM_VECTORISED
#endif

/* The order of the MODE register's rounding fields. */
typedef enum { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO } sim_rounding;

SIM_INLINE float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

SIM_INLINE uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SIM_INLINE double as_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

SIM_INLINE uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SIM_INLINE uint32_t all_if(bool condition) {
    return 0U - (uint32_t)condition;
}

SIM_INLINE uint32_t pick(bool condition, uint32_t if_true, uint32_t if_false) {
    return (all_if(condition) & if_true) | (~all_if(condition) & if_false);
}

SIM_INLINE uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

SIM_INLINE int32_t sign_extend(uint32_t value, uint32_t bits) {
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

SIM_INLINE uint32_t flush_single(uint32_t bits) {
    return bits & pick((bits & 0x7f800000U) != 0, UINT32_MAX, 0x80000000U);
}

SIM_INLINE uint32_t flush_half(uint32_t bits) {
    return bits & pick((bits & 0x7c00U) != 0, 0xffffU, 0x8000U);
}

/* Ignores the upper 16 bits. */
SIM_INLINE float from_half(uint32_t half) {
    uint32_t shifted = (half & 0x7fffU) << 13;
    uint32_t exponent = half & 0x7c00U;
    uint32_t normal = shifted + pick(exponent == 0x7c00U, 224U << 23, 112U << 23);
    uint32_t subnormal = float_bits(as_float(shifted + (113U << 23)) - 0x1p-14F) & 0x7fffffffU;
    return as_float(pick(exponent == 0, subnormal, normal) | (half & 0x8000U) << 16);
}

/* To nearest even. */
SIM_INLINE uint32_t to_half(float value) {
    uint32_t bits = float_bits(value);
    uint32_t size = bits & 0x7fffffffU;
    uint32_t normal = (size - (112U << 23) + 0xfffU + (size >> 13 & 1)) >> 13;
    uint32_t subnormal = float_bits(as_float(size) + 0.5F) - float_bits(0.5F);
    uint32_t special = pick(size > 0x7f800000U, 0x7e00U | (size >> 13 & 0x3ffU), 0x7c00U);
    uint32_t finite = pick(size < 113U << 23, subnormal, normal);
    return pick(size >= 143U << 23, special, finite) | (bits >> 16 & 0x8000U);
}

/* To nearest even. */
SIM_INLINE uint32_t to_bfloat(float value) {
    uint32_t bits = float_bits(value);
    return pick((bits & 0x7fffffffU) > 0x7f800000U, bits >> 16 | 0x40U, (bits + 0x7fffU + (bits >> 16 & 1)) >> 16);
}

uint32_t sim_round_to_half(float value, sim_rounding rounding);

/* A float that any narrower format rounds as it would round `value` itself. */
float sim_round_to_odd(double value);

/* The floats of a byte or less. */
typedef enum {
    FORMAT_FP8,
    FORMAT_BF8,
    FORMAT_FP8_FNUZ,
    FORMAT_BF8_FNUZ,
    FORMAT_FP6,
    FORMAT_BF6,
    FORMAT_FP4,
    FORMAT_BYTE_COUNT
} sim_byte_format;

SIM_INLINE sim_byte_format sim_byte_format_of(sim_type type, bool is_fnuz) {
    if (type == TYPE_FP6 || type == TYPE_BF6 || type == TYPE_FP4) {
        return type == TYPE_FP6 ? FORMAT_FP6 : type == TYPE_BF6 ? FORMAT_BF6 : FORMAT_FP4;
    }
    return (is_fnuz ? FORMAT_FP8_FNUZ : FORMAT_FP8) + (type == TYPE_BF8);
}

/* The values of all its codes. */
const float *sim_byte_values(sim_byte_format format);

/* To nearest even. Too large a value becomes the largest one if `saturate`, else infinity or NaN. A format
 * with neither always saturates, and takes NaN as too large. */
uint32_t sim_to_byte_format(float value, sim_byte_format format, bool saturate);

/* Where an f32 serves as a scale, its exponent is the E8M0 code (CDNA4 ISA, sections 6.7.1 and 7.2.1). */
enum { SCALE_SHIFT_IN_F32 = 23 };

/* An E8M0 scale, from the low byte: a power of two with a bias of 127, or NaN. It has no zero. */
SIM_INLINE double from_scale(uint32_t code) {
    code &= 0xff;
    return as_double((uint64_t)pick(code == 0xff, 0x7ff80000, (code + 1023 - 127) << 20) << 32);
}

#endif
