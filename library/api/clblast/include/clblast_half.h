/* Conversions on the host between float and the 16 bits of a cl_half. */
#ifndef CLBLAST_HALF_H_
#define CLBLAST_HALF_H_

#include <string.h>

typedef unsigned short half;

/* To nearest, with ties to even, as the kernels round. */
static inline half FloatToHalf(float value) {
    unsigned bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const unsigned sign = bits >> 16 & 0x8000U;
    const unsigned magnitude = bits & 0x7fffffffU;
    const unsigned exponent = magnitude >> 23;
    if (exponent > 142) {
        return (half)(sign | (magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U));
    }
    if (exponent < 102) {
        return (half)sign;
    }
    /* Below 2^-14 the leading one joins the fraction. A carry out of the fraction raises the exponent, as it should. */
    const unsigned dropped = exponent < 113 ? 126 - exponent : 13;
    const unsigned exact = exponent < 113 ? (magnitude & 0x7fffffU) | 0x800000U : magnitude - (112U << 23);
    return (half)(sign | (exact + (1U << (dropped - 1)) - 1 + (exact >> dropped & 1)) >> dropped);
}

static inline float HalfToFloat(half value) {
    const unsigned magnitude = value & 0x7fffU;
    float result = (float)magnitude / 16777216.0F;
    if (magnitude >= 0x400) {
        const unsigned bits = (magnitude << 13) + ((magnitude >= 0x7c00 ? 224U : 112U) << 23);
        memcpy(&result, &bits, sizeof result);
    }
    return value & 0x8000U ? -result : result;
}

#endif
