#include "formats.h"

#include <math.h>
#include <pthread.h>

uint32_t sim_round_to_half(float value, sim_rounding rounding) {
    uint32_t half = to_half(value);
    float rounded = from_half(half);
    if (rounding == ROUND_NEAREST || isnan(value) || rounded == value) {
        return half;
    }
    bool wants_larger = rounding == (value < 0 ? ROUND_DOWN : ROUND_UP);
    bool is_larger = fabsf(rounded) > fabsf(value);
    return half + (uint32_t)wants_larger - (uint32_t)is_larger;
}

float sim_round_to_odd(double value) {
    float rounded = (float)value;
    if (isnan(value) || (double)rounded == value) {
        return rounded;
    }
    return as_float((float_bits(rounded) - (uint32_t)(fabs((double)rounded) > fabs(value))) | 1);
}

/* CDNA3 ISA, table 30, and CDNA4 ISA, section 7.3. That NaN becomes FP4's largest value is from Composable Kernel's
 * test_mx_fp4, which expects it of the device. */
static const struct {
    int mantissa_bits;
    int bias;
    uint32_t sign, largest, overflow, nan; /* codes */
} byte_formats[FORMAT_BYTE_COUNT] = {
    [FORMAT_FP8] = {3, 7, 0x80, 0x7e, 0x7f, 0x7f},      [FORMAT_BF8] = {2, 15, 0x80, 0x7b, 0x7c, 0x7e},
    [FORMAT_FP8_FNUZ] = {3, 8, 0x80, 0x7f, 0x80, 0x80}, [FORMAT_BF8_FNUZ] = {2, 16, 0x80, 0x7f, 0x80, 0x80},
    [FORMAT_FP6] = {3, 1, 0x20, 0x1f, 0x1f, 0x1f},      [FORMAT_BF6] = {2, 3, 0x20, 0x1f, 0x1f, 0x1f},
    [FORMAT_FP4] = {1, 1, 0x8, 0x7, 0x7, 0x7},
};

static float byte_values[FORMAT_BYTE_COUNT][256];

static void fill_byte_values(void) {
    for (int format = 0; format < FORMAT_BYTE_COUNT; format++) {
        int bits = byte_formats[format].mantissa_bits;
        for (uint32_t code = 0; code < byte_formats[format].sign; code++) {
            int exponent = (int)(code >> bits);
            uint32_t mantissa = (code & ((1U << bits) - 1)) | (exponent ? 1U << bits : 0);
            float value = ldexpf((float)mantissa, (exponent ? exponent : 1) - byte_formats[format].bias - bits);
            if (code > byte_formats[format].largest) {
                value = format == FORMAT_BF8 && code == byte_formats[format].overflow ? INFINITY : NAN;
            }
            byte_values[format][code] = value;
            byte_values[format][code | byte_formats[format].sign] = -value;
        }
        if (byte_formats[format].nan > byte_formats[format].largest) {
            byte_values[format][byte_formats[format].nan] = NAN;
        }
    }
}

const float *sim_byte_values(sim_byte_format format) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_byte_values);
    return byte_values[format];
}

uint32_t sim_to_byte_format(float value, sim_byte_format format, bool saturate) {
    uint32_t sign = signbit(value) ? byte_formats[format].sign : 0;
    if (isnan(value)) {
        return byte_formats[format].nan | sign;
    }
    int bits = byte_formats[format].mantissa_bits;
    int least = 1 - byte_formats[format].bias;
    float size = fminf(fabsf(value), 0x1p20F);
    int exponent = size < ldexpf(1, least) ? least : ilogbf(size);
    uint32_t code = (uint32_t)roundevenf(ldexpf(size, bits - exponent)) + ((uint32_t)(exponent - least) << bits);
    if (code > byte_formats[format].largest) {
        code = saturate ? byte_formats[format].largest : byte_formats[format].overflow;
    }
    return code == 0 && sign == byte_formats[format].nan ? 0 : code | sign;
}
