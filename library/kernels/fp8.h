/* The four 8-bit floating-point formats, in software, so that every chip has them. OCP's are in its "8-bit Floating
 * Point Specification"; the FNUZ ones, in the CDNA 3 ISA manual. */
#ifndef CROC_FP8_H
#define CROC_FP8_H

#include "gpu.h"

typedef struct {
    uint32_t mantissa_bits, bias;
    uint32_t largest; /* the code of the largest finite value */
    bool is_fnuz;     /* 0x80 is the only NaN, and there is no infinity or negative zero */
    bool has_infinity;
} fp8_format;

INLINE float float_of(uint32_t bits) {
    float value = 0;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE uint32_t bits_of(float value) {
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE fp8_format fp8_format_of(uint32_t type) {
    bool is_fnuz = type == CROC_F8_FNUZ || type == CROC_BF8_FNUZ;
    bool is_e4m3 = type == CROC_F8 || type == CROC_F8_FNUZ;
    uint32_t largest_ocp = is_e4m3 ? 0x7e : 0x7b;
    return (fp8_format){is_e4m3 ? 3 : 2, (is_e4m3 ? 7U : 15U) + is_fnuz, is_fnuz ? 0x7f : largest_ocp, is_fnuz,
                        type == CROC_BF8};
}

INLINE float fp8_decode(uint32_t code, uint32_t type) {
    fp8_format format = fp8_format_of(type);
    uint32_t magnitude = code & 0x7f;
    /* Shifted into an f32, the code is right but for its bias, denormals too. */
    float value = float_of(magnitude << (23 - format.mantissa_bits)) * float_of((254 - format.bias) << 23);
    if (format.is_fnuz ? code == 0x80 : magnitude > format.largest) {
        value = format.has_infinity && magnitude == format.largest + 1 ? __builtin_inff() : __builtin_nanf("");
    }
    return float_of(bits_of(value) | (code & 0x80) << 24);
}

/* Finite values saturate. With `noise` in [0, 1) the rounding is stochastic; with a negative one, to nearest even. */
INLINE uint32_t fp8_encode(float value, uint32_t type, float noise) {
    fp8_format format = fp8_format_of(type);
    uint32_t sign = bits_of(value) >> 24 & 0x80;
    uint32_t magnitude = bits_of(value) & 0x7fffffff;
    if (magnitude >= 0x7f800000) {
        bool stays_infinite = format.has_infinity && magnitude == 0x7f800000;
        return format.is_fnuz ? 0x80 : sign | (stays_infinite ? format.largest + 1 : 0x7f);
    }
    uint32_t least_exponent = 128 - format.bias;
    uint32_t exponent = magnitude >> 23 > least_exponent ? magnitude >> 23 : least_exponent;
    float units = float_of(magnitude) * float_of((254 + format.mantissa_bits - exponent) << 23);
    float rounded = noise < 0 ? __builtin_rintf(units) : __builtin_floorf(units + noise);
    uint32_t code = ((exponent - least_exponent) << format.mantissa_bits) + (uint32_t)rounded;
    code = code < format.largest ? code : format.largest;
    return format.is_fnuz && code == 0 ? 0 : sign | code;
}

/* A hash of an element's place and value, so that stochastic rounding too gives the same bits each time. It has 16
 * bits, which add to any value's units without rounding up a whole one. */
INLINE float fp8_noise(float value, uint32_t row, uint32_t column) {
    uint32_t hash = bits_of(value) ^ (row * 0x9e3779b1U + column * 0x85ebca77U);
    hash = (hash ^ hash >> 16) * 0x7feb352dU;
    hash = (hash ^ hash >> 15) * 0x846ca68bU;
    return (float)(hash >> 16) * 0x1p-16F;
}

#endif
