#include "element.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const element_info elements[NO_TYPE + 1] = {
    [F16] = {"f16", "f16_r", "h", rocblas_datatype_f16_r, 2, 1, ENCODING_IEEE, 10, 15, F32, F16},
    [BF16] = {"bf16", "bf16_r", "", rocblas_datatype_bf16_r, 2, 1, ENCODING_IEEE, 7, 127, F32, BF16},
    [F32] = {"f32", "f32_r", "s", rocblas_datatype_f32_r, 4, 1, ENCODING_IEEE, 23, 127, F32, F32},
    [F64] = {"f64", "f64_r", "d", rocblas_datatype_f64_r, 8, 1, ENCODING_IEEE, 52, 1023, F64, F64},
    [C32] = {"c32", "f32_c", "c", rocblas_datatype_f32_c, 8, 2, ENCODING_IEEE, 23, 127, C32, C32},
    [C64] = {"c64", "f64_c", "z", rocblas_datatype_f64_c, 16, 2, ENCODING_IEEE, 52, 1023, C64, C64},
    [I8] = {"i8", "i8_r", "", rocblas_datatype_i8_r, 1, 1, ENCODING_INTEGER, 0, 0, I32, I32},
    [I32] = {"i32", "i32_r", "", rocblas_datatype_i32_r, 4, 1, ENCODING_INTEGER, 0, 0, I32, I32},
    [F8] = {"f8", "f8_r", "", rocblas_datatype_f8_r, 1, 1, ENCODING_FINITE, 3, 7, F32, F32},
    [BF8] = {"bf8", "bf8_r", "", rocblas_datatype_bf8_r, 1, 1, ENCODING_IEEE, 2, 15, F32, F32},
    [F8_FNUZ] = {"f8fnuz", "f8_r", "", rocblas_datatype_f8_r, 1, 1, ENCODING_FNUZ, 3, 8, F32, F32},
    [BF8_FNUZ] = {"bf8fnuz", "bf8_r", "", rocblas_datatype_bf8_r, 1, 1, ENCODING_FNUZ, 2, 16, F32, F32},
    [I64] = {"i64", "i64", "", rocblas_datatype_invalid, 8, 1, ENCODING_INTEGER, 0, 0, I64, I64},
    [NO_TYPE] = {"invalid", "invalid", "", rocblas_datatype_invalid, 4, 1, ENCODING_INTEGER, 0, 0, NO_TYPE, NO_TYPE},
};

element_type element_named(const char *name) {
    for (element_type type = F16; type < I64 && *name; type++) {
        const element_info *info = &elements[type];
        if (strcasecmp(name, info->name) == 0 || strcasecmp(name, info->rocblas_name) == 0 ||
            strcasecmp(name, info->letter) == 0) {
            return type;
        }
    }
    return NO_TYPE;
}

static unsigned sign_bit(const element_info *info) {
    return 1U << (8 * info->bytes - 1);
}

static unsigned largest_finite(const element_info *info) {
    unsigned ones = sign_bit(info) - 1;
    if (info->encoding == ENCODING_IEEE) {
        return ones - (1U << info->mantissa_bits);
    }
    return info->encoding == ENCODING_FINITE ? ones - 1 : ones;
}

static double decode_short_float(const element_info *info, unsigned bits) {
    unsigned magnitude = bits & (sign_bit(info) - 1);
    unsigned one = 1U << info->mantissa_bits;
    int exponent = (int)(magnitude / one);
    double value = exponent ? ldexp(one + magnitude % one, exponent - info->bias - info->mantissa_bits)
                            : ldexp(magnitude, 1 - info->bias - info->mantissa_bits);
    if (magnitude > largest_finite(info)) {
        value = magnitude % one ? NAN : INFINITY;
    } else if (info->encoding == ENCODING_FNUZ && bits == sign_bit(info)) {
        value = NAN;
    }
    return bits == magnitude ? value : -value;
}

static unsigned encode_short_float(const element_info *info, double value) {
    if (isnan(value)) {
        return info->encoding == ENCODING_FNUZ ? sign_bit(info) : sign_bit(info) - 1;
    }
    double magnitude = fabs(value);
    uint64_t wide = 0;
    memcpy(&wide, &magnitude, sizeof wide);
    int dropped = elements[F64].mantissa_bits - info->mantissa_bits;
    wide += (UINT64_C(1) << (dropped - 1)) - 1 + (wide >> dropped & 1);
    int64_t bits = (int64_t)(wide >> dropped) - ((int64_t)(elements[F64].bias - info->bias) << info->mantissa_bits);
    if (bits < INT64_C(1) << info->mantissa_bits) {
        bits = llrint(ldexp(magnitude, info->mantissa_bits + info->bias - 1));
    }
    if (bits > largest_finite(info)) {
        bits = largest_finite(info) + (info->encoding == ENCODING_IEEE);
    }
    return (unsigned)bits | (value < 0 && bits ? sign_bit(info) : 0);
}

typedef union {
    int8_t i8;
    int32_t i32;
    int64_t i64;
    uint16_t bits;
    float f32[2];
    double f64[2];
} any_element;

number element_read(element_type type, const void *bits) {
    any_element element = {.f64 = {0, 0}};
    memcpy(&element, bits, elements[type].bytes);
    switch (type) {
    case F32:
    case C32:
        return (number){element.f32[0], element.f32[1]};
    case F64:
    case C64:
        return (number){element.f64[0], element.f64[1]};
    case I8:
        return (number){element.i8, 0};
    case I64:
        return (number){(double)element.i64, 0};
    case I32:
    case NO_TYPE:
        return (number){element.i32, 0};
    default:
        return (number){decode_short_float(&elements[type], element.bits), 0};
    }
}

void element_write(element_type type, void *bits, number value) {
    any_element element = {.f64 = {value.re, value.im}};
    if (elements[type].encoding == ENCODING_INTEGER) {
        element.i64 = llrint(value.re);
    } else if (type == F32 || type == C32) {
        element = (any_element){.f32 = {(float)value.re, (float)value.im}};
    } else if (type != F64 && type != C64) {
        element.bits = (uint16_t)encode_short_float(&elements[type], value.re);
    }
    memcpy(bits, &element, elements[type].bytes);
}

number element_round(element_type type, number value) {
    any_element bits;
    element_write(type, &bits, value);
    return element_read(type, &bits);
}

double element_roundoff(element_type type) {
    return elements[type].encoding == ENCODING_INTEGER ? 0 : ldexp(1, -elements[type].mantissa_bits - 1);
}

/* A term loses less than 2^-13 of the running sum, or of the largest term beside it. Where signs are random, that sum
 * grows as the root of the run. Where they agree, it is half the run's total on average, and no loss cancels. */
double truncation_bound(int64_t run, double magnitude, double sum) {
    return 0x1p-13 * ((2 * sqrt((double)run) + 8) * magnitude + (double)run / 2 * fabs(sum));
}

unsigned char element_poison(element_type type) {
    static const unsigned char poisons[] = {
        [ENCODING_INTEGER] = 0x6B, [ENCODING_IEEE] = 0xFF, [ENCODING_FINITE] = 0xFF, [ENCODING_FNUZ] = 0x80};
    return poisons[elements[type].encoding];
}

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t random_next(uint64_t *state) {
    *state += 0x9E3779B97F4A7C15U;
    uint64_t mixed = (*state ^ (*state >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}

static double random_part(const element_info *info, data_kind kind, uint64_t *state) {
    uint64_t bits = random_next(state);
    if (kind == DATA_ZERO || kind == DATA_BITS) {
        return kind == DATA_BITS ? (double)(bits % 2) : 0;
    }
    if (info->encoding == ENCODING_INTEGER) {
        return (double)(bits % 256) - 128;
    }
    if (kind == DATA_INTEGERS) {
        return (double)(bits % 9) - 4;
    }
    double uniform = 0x1p-53 * (double)((bits >> 11) + 1);
    double value = uniform - 0.5;
    if (kind == DATA_TRIGONOMETRIC) {
        value = sin(2 * M_PI * uniform);
    } else if (kind == DATA_NORMAL) {
        value = sqrt(-2 * log(uniform)) * cos(2 * M_PI * 0x1p-64 * (double)random_next(state));
    }
    return value != 0 && ilogb(value) > -info->bias ? value : 0;
}

number element_random(element_type type, data_kind kind, uint64_t *state) {
    number value = {random_part(&elements[type], kind, state), 0};
    if (elements[type].parts == 2) {
        value.im = random_part(&elements[type], kind, state);
    }
    return kind == DATA_INTEGERS ? value : element_round(type, value);
}
