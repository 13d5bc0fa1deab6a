/* The vector unit's floating-point ops. Where hardware only promises one ulp, these are correctly rounded. */
#include "vector.h"

#include <float.h>
#include <math.h>

/* Rounded to odd, so that rounding it again to f16 is right. The product of two f16 values is exact. */
SIM_INLINE uint32_t half_fma(float a, float b, float c) {
    float product = a * b, sum = product + c, part = sum - product;
    uint32_t error = float_bits((product - (sum - part)) + (c - part)), bits = float_bits(sum);
    bool is_inexact = (error << 1) - 1 < 0xfeffffffU;
    return pick(is_inexact, (bits - ((error ^ bits) >> 31)) | 1, bits);
}

SIM_INLINE float flushed(float value) {
    return as_float(flush_single(float_bits(value)));
}

SIM_INLINE float dot_half(uint32_t half, bool flushes) {
    return from_half(pick(flushes, flush_half(half), half));
}

static float byte_dot(uint32_t formats, uint32_t a, uint32_t b, float sum) {
    const float *left = sim_byte_values(formats & 3), *right = sim_byte_values(formats >> 2);
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        sum += left[a >> shift & 0xff] * right[b >> shift & 0xff];
    }
    return sum;
}

/* The quotient is exact wherever the format can tell. */
static uint32_t pack_scaled(sim_byte_format format, bool saturates, float a, float b, uint32_t scale_bits) {
    double scale = from_scale(scale_bits >> SCALE_SHIFT_IN_F32);
    return sim_to_byte_format((float)(a / scale), format, saturates) |
           sim_to_byte_format((float)(b / scale), format, saturates) << (format == FORMAT_FP4 ? 4 : 8);
}

static uint32_t normalise(float value, bool is_signed) {
    float clamped = isnan(value) ? 0 : fminf(fmaxf(value, is_signed ? -1.0F : 0.0F), 1.0F);
    return (uint16_t)(int32_t)roundeven((double)clamped * (is_signed ? INT16_MAX : UINT16_MAX));
}

SIM_VECTORISED void sim_single_op(const sim_inputs *inputs, sim_row *restrict d, sim_row *restrict flags) {
    const sim_row *a = inputs->words[0], *b = inputs->words[1], *c = inputs->words[2];
    uint32_t lanes = inputs->lanes, argument = inputs->part->argument;
    bool flushes = inputs->part->always_flushes, saturates = inputs->mode & MODE_HALF_SATURATES;
    switch (inputs->part->op) {
    case OP_SINGLE_ADD:
        EACH_LANE(d->f[l] = a->f[l] + b->f[l])
        break;
    case OP_SINGLE_SUBTRACT:
        EACH_LANE(d->f[l] = a->f[l] - b->f[l])
        break;
    case OP_SINGLE_MULTIPLY:
        EACH_LANE(d->f[l] = a->f[l] * b->f[l])
        break;
    case OP_SINGLE_FMA:
        EACH_LANE(d->f[l] = fmaf(a->f[l], b->f[l], c->f[l]))
        break;
    case OP_HALF_FMA:
        EACH_LANE(d->u[l] = half_fma(a->f[l], b->f[l], c->f[l]))
        break;
    case OP_SINGLE_MAD:
        if (argument == 16) {
            EACH_LANE(d->f[l] = from_half(flush_half(to_half(a->f[l] * b->f[l]))) + c->f[l])
        } else {
            EACH_LANE(d->f[l] = flushed(a->f[l] * b->f[l]) + c->f[l])
        }
        break;
    case OP_SINGLE_COMPARE:
        EACH_LANE(flags->u[l] = argument & sim_relation(a->f[l] < b->f[l], a->f[l] == b->f[l], b->f[l] < a->f[l]))
        break;
    case OP_HALF_DOT:
        EACH_LANE(d->f[l] = c->f[l] + dot_half(a->u[l], flushes) * dot_half(b->u[l], flushes) +
                            dot_half(a->u[l] >> 16, flushes) * dot_half(b->u[l] >> 16, flushes))
        break;
    case OP_BFLOAT_DOT:
        EACH_LANE(d->f[l] = c->f[l] + flushed(as_float(a->u[l] << 16)) * flushed(as_float(b->u[l] << 16)) +
                            flushed(as_float(a->u[l] & 0xffff0000)) * flushed(as_float(b->u[l] & 0xffff0000)))
        break;
    case OP_BYTE_DOT:
        EACH_LANE(d->f[l] = byte_dot(argument, a->u[l], b->u[l], c->f[l]))
        break;
    case OP_PACK_HALVES:
        EACH_LANE(d->u[l] = sim_round_to_half(a->f[l], argument) | sim_round_to_half(b->f[l], argument) << 16)
        break;
    case OP_PACK_BFLOATS:
        EACH_LANE(d->u[l] = to_bfloat(a->f[l]) | to_bfloat(b->f[l]) << 16)
        break;
    case OP_PACK_BYTES:
        EACH_LANE(d->u[l] = sim_to_byte_format(a->f[l], argument, saturates) |
                            sim_to_byte_format(b->f[l], argument, saturates) << 8)
        break;
    case OP_FROM_BYTE:
        EACH_LANE(d->f[l] = sim_byte_values(argument)[a->u[l] & 0xff])
        break;
    case OP_PACK_SCALED:
        EACH_LANE(d->u[l] = pack_scaled(argument, saturates, a->f[l], b->f[l], c->u[l]))
        break;
    case OP_FROM_SCALED:
        EACH_LANE(d->f[l] = (float)(sim_byte_values(argument)[a->u[l]] * from_scale(b->u[l] >> SCALE_SHIFT_IN_F32)))
        break;
    default:
        EACH_LANE(d->u[l] = normalise(a->f[l], argument) | normalise(b->f[l], argument) << 16)
    }
}

static double extreme(double a, double b, bool wants_maximum, bool nan_wins) {
    if (isnan(a) || isnan(b)) {
        return (bool)isnan(a) == nan_wins ? a : b;
    }
    bool is_less = a < b || (a == b && signbit(a));
    return is_less == wants_maximum ? b : a;
}

static double order(uint32_t rule, double a, double b, double c) {
    bool nan_wins = rule & NAN_WINS;
    double first = extreme(a, b, rule & FIRST_MAXIMUM, nan_wins);
    if (rule & MEDIAN) {
        bool has_nan = isnan(a) || isnan(b) || isnan(c);
        return has_nan ? extreme(first, c, false, false)
                       : extreme(first, extreme(extreme(a, b, true, false), c, false, false), true, false);
    }
    return rule & (THEN_MINIMUM | THEN_MAXIMUM) ? extreme(first, c, rule & THEN_MAXIMUM, nan_wins) : first;
}

static int64_t to_integer(double value, sim_type type) {
    uint32_t bits = sim_types[type].bits - (uint32_t)sim_types[type].is_signed;
    double most = (double)low_bits(bits), least = sim_types[type].is_signed ? -most - 1 : 0;
    return isnan(value) ? 0 : (int64_t)(value < least ? least : value > most ? most : value);
}

/* The argument is in turns. */
static double sine(double turns, double phase) {
    double within = remainder(remainder(turns, 1) + phase, 1);
    return fabs(within) == 0.5 ? 0 : turns == 0 && phase == 0 ? turns : sin(2 * M_PI * within);
}

/* The steps of a division, from the ISA manuals' V_DIV_SCALE, V_DIV_FMAS and V_DIV_FIXUP. Scaling keeps every value
 * of the Newton iteration normal; where only one side is scaled, the flag makes V_DIV_FMAS undo it. */
typedef struct {
    int scale, largest_gap, tiny_exponent;
    double least_normal;
} division;

static const division single_division = {64, 96, 23 - 127, FLT_MIN}, double_division = {128, 768, 53 - 1023, DBL_MIN};

static int exponent(double value, const division *format) {
    return fabs(value) < format->least_normal ? ilogb(format->least_normal) - 1 : ilogb(value);
}

static double divide_scale(const division *format, double value, double below, double above, uint32_t *flag) {
    *flag = 0;
    if (above == 0 || below == 0 || !isfinite(above) || !isfinite(below)) {
        return above == 0 || below == 0 ? (double)NAN : value;
    }
    bool has_tiny_reciprocal = 1 / fabs(below) < format->least_normal;
    bool has_tiny_quotient = fabs(above / below) < format->least_normal;
    if (exponent(above, format) - exponent(below, format) >= format->largest_gap) {
        *flag = 1;
        return value == below ? ldexp(value, format->scale) : value;
    }
    if (fabs(below) < format->least_normal) {
        return ldexp(value, format->scale);
    }
    *flag = has_tiny_quotient;
    if (has_tiny_reciprocal) {
        return !has_tiny_quotient || value == below ? ldexp(value, -format->scale) : value;
    }
    if (has_tiny_quotient) {
        return value == above ? ldexp(value, format->scale) : value;
    }
    return exponent(above, format) <= format->tiny_exponent ? ldexp(value, format->scale) : value;
}

static double divide_fmas(const division *format, double a, double b, double c, bool is_scaled) {
    if (!is_scaled) {
        return format == &single_division ? (double)fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    }
    if (fabs(c) >= 1 || format == &single_division) {
        return ldexp(fma(a, b, c), fabs(c) >= 1 ? format->scale : -format->scale);
    }
    /* Scaling first would lose the product, and rounding first would round twice; so the first rounding is to odd. */
    double sum = fma(a, b, c), error = fma(a, b, c - sum);
    if (error != 0 && isfinite(sum) && fabs(sum) < ldexp(DBL_MIN, format->scale)) {
        return (double)ldexpl((long double)sum + copysignl(ldexpl(sum, -60), error), -format->scale);
    }
    return ldexp(sum, -format->scale);
}

static double divide_fixup(double quotient, double below, double above) {
    if (above == 0 || below == 0 || !isfinite(above) || !isfinite(below) || !isfinite(quotient)) {
        return above / below;
    }
    return copysign(quotient, copysign(1, above) * copysign(1, below));
}

/* 53 bits of 2 / pi, chosen by the segment and the argument's exponent. */
static double trig_preop(double value, uint32_t segment) {
    static const uint64_t two_over_pi[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    uint32_t biased = double_bits(value) >> 52 & 0x7ff;
    uint32_t shift = (segment & 31) * 53 + (biased > 1077 ? biased - 1077 : 0);
    uint64_t bits = 0;
    for (uint32_t bit = shift; bit < shift + 53; bit++) {
        bits = bits << 1 | (bit <= 1200 ? two_over_pi[bit / 64] >> (63 - bit % 64) & 1 : 0);
    }
    return ldexp((double)bits, -53 - (int)shift + (biased >= 1968 ? 128 : 0));
}

static double unary(sim_op op, sim_type type, double a) {
    int unused;
    switch (op) {
    case OP_RECIPROCAL:
        return 1 / a;
    case OP_ROOT:
        return sqrt(a);
    case OP_RECIPROCAL_ROOT:
        return 1 / sqrt(a);
    case OP_EXP2:
        return exp2(a);
    case OP_LOG2:
        return log2(a);
    case OP_SINE:
        return sine(a, 0);
    case OP_COSINE:
        return sine(a, 0.25);
    case OP_FLOOR:
        return floor(a);
    case OP_CEILING:
        return ceil(a);
    case OP_TRUNCATE:
        return trunc(a);
    case OP_ROUND:
        return roundeven(a);
    case OP_FRACTION:
        return extreme(a - floor(a), 1 - ldexp(1, type == TYPE_F16 ? -11 : type == TYPE_F32 ? -24 : -53), false, true);
    default:
        return frexp(a, &unused);
    }
}

static void rare(const sim_inputs *inputs, sim_wide_row *d, sim_row *flags) {
    const sim_wide_row *a = inputs->wides[0], *b = inputs->wides[1], *c = inputs->wides[2];
    const sim_vector_part *part = inputs->part;
    const division *format = part->type == TYPE_F64 ? &double_division : &single_division;
    uint32_t lanes = inputs->lanes;
    switch (part->op) {
    case OP_TO_INTEGER:
        EACH_LANE(d->i[l] = to_integer(a->f[l], part->type))
        break;
    case OP_FLOOR_TO_INTEGER:
        EACH_LANE(d->i[l] = to_integer(floor(a->f[l] + 0.5 * part->argument), part->type))
        break;
    case OP_REAL_ORDER:
        EACH_LANE(d->f[l] = order(part->argument, a->f[l], b->f[l], c->f[l]))
        break;
    case OP_EXPONENT:
        EACH_LANE(d->i[l] = isfinite(a->f[l]) && a->f[l] != 0 ? ilogb(a->f[l]) + 1 : 0)
        break;
    case OP_LDEXP:
        EACH_LANE(d->f[l] = ldexp(a->f[l], (int)b->i[l]))
        break;
    case OP_LEGACY_FMA:
        EACH_LANE(d->f[l] = a->f[l] == 0 || b->f[l] == 0 ? c->f[l] : fma(a->f[l], b->f[l], c->f[l]))
        break;
    case OP_DIV_SCALE:
        EACH_LANE(d->f[l] = divide_scale(format, a->f[l], b->f[l], c->f[l], &flags->u[l]))
        break;
    case OP_DIV_FMAS:
        EACH_LANE(d->f[l] = divide_fmas(format, a->f[l], b->f[l], c->f[l], inputs->wides[3]->u[l]))
        break;
    case OP_DIV_FIXUP:
        EACH_LANE(d->f[l] = divide_fixup(a->f[l], b->f[l], c->f[l]))
        break;
    case OP_TRIG_PREOP:
        EACH_LANE(d->f[l] = trig_preop(a->f[l], (uint32_t)b->u[l]))
        break;
    default:
        EACH_LANE(d->f[l] = unary(part->op, part->type, a->f[l]))
    }
}

SIM_VECTORISED void sim_real_op(const sim_inputs *inputs, sim_wide_row *restrict d, sim_row *restrict flags) {
    const sim_wide_row *a = inputs->wides[0], *b = inputs->wides[1], *c = inputs->wides[2];
    uint32_t lanes = inputs->lanes, predicate = inputs->part->argument;
    switch (inputs->part->op) {
    case OP_REAL_ADD:
        EACH_LANE(d->f[l] = a->f[l] + b->f[l])
        break;
    case OP_REAL_MULTIPLY:
        EACH_LANE(d->f[l] = a->f[l] * b->f[l])
        break;
    case OP_REAL_FMA:
        EACH_LANE(d->f[l] = fma(a->f[l], b->f[l], c->f[l]))
        break;
    case OP_REAL_COMPARE:
        EACH_LANE(flags->u[l] = predicate & sim_relation(a->f[l] < b->f[l], a->f[l] == b->f[l], b->f[l] < a->f[l]))
        break;
    case OP_FROM_INTEGER:
        EACH_LANE(d->f[l] = (double)a->i[l])
        break;
    default:
        rare(inputs, d, flags);
    }
}
