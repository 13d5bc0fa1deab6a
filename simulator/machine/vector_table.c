#include "vector_table.h"

enum {
    U16 = 1 << TYPE_U16,
    I16 = 1 << TYPE_I16,
    U24 = 1 << TYPE_U24,
    I24 = 1 << TYPE_I24,
    U32 = 1 << TYPE_U32,
    I32 = 1 << TYPE_I32,
    U64 = 1 << TYPE_U64,
    I64 = 1 << TYPE_I64,
    F16 = 1 << TYPE_F16,
    BF16 = 1 << TYPE_BF16,
    F32 = 1 << TYPE_F32,
    F64 = 1 << TYPE_F64,
    U8 = 1 << TYPE_U8,
    UNSIGNED = U16 | U24 | U32,
    SIGNED = I16 | I24 | I32,
    INTEGER = UNSIGNED | SIGNED,
    SINGLE = F16 | F32,
    REAL = SINGLE | F64,
    BYTE_FLOAT = 1 << TYPE_FP8 | 1 << TYPE_BF8,
    SMALL = U8 | 1 << TYPE_I8 | 1 << TYPE_IU8 | 1 << TYPE_U4 | 1 << TYPE_I4 | 1 << TYPE_IU4,
    MINIMUM3 = THEN_MINIMUM,
    MAXIMUM3 = FIRST_MAXIMUM | THEN_MAXIMUM,
    MIN_MAX = THEN_MAXIMUM,
    MAX_MIN = FIRST_MAXIMUM | THEN_MINIMUM
};

static const sim_vector_row rows[] = {
    {"mov", UNSIGNED, "ds", OP_MOV, 0, 0, 0},
    {"mov", U64, "ds", OP_LONG_MOV, 0, 0, 0},
    {"accvgpr_read", U32, "ds", OP_MOV, 0, 0, IS_ACCVGPR_READ},
    {"accvgpr_write", U32, "ds", OP_MOV, 0, 0, IS_ACCVGPR_WRITE},
    {"accvgpr_mov", U32, "ds", OP_MOV, 0, 0, 0},
    {"movrels", U32, "ds", OP_MOV, 1, IS_RELATIVE, 0},
    {"movreld", U32, "ds", OP_MOV, 8, IS_RELATIVE, 0},
    {"movrelsd", U32, "ds", OP_MOV, 9, IS_RELATIVE, 0},
    {"cndmask", UNSIGNED, "dssm", OP_SELECT, 0, 0, 0},
    {"not", UNSIGNED, "ds", OP_NOT, 0, 0, 0},
    {"and", UNSIGNED, "dss", OP_AND, 0, 0, 0},
    {"or", UNSIGNED, "dss", OP_OR, 0, 0, 0},
    {"xor", UNSIGNED, "dss", OP_XOR, 0, 0, 0},
    {"xnor", U32, "dss", OP_XNOR, 0, 0, 0},
    {"or3", U32, "dsss", OP_OR3, 0, 0, 0},
    {"xor3", U32, "dsss", OP_XOR3, 0, 0, 0},
    {"and_or", U32, "dsss", OP_AND_OR, 0, 0, 0},
    {"bitop3", UNSIGNED, "dsss", OP_TRUTH_TABLE, 0, 0, 0},
    {"bfi", U32, "dsss", OP_INSERT, 0, 0, 0},
    {"bfe", U32, "dsss", OP_EXTRACT, 0, 0, 0},
    {"bfe", I32, "dsss", OP_EXTRACT_SIGNED, 0, 0, 0},
    {"bfm", U32, "dss", OP_MASK, 0, 0, 0},
    {"lshlrev", UNSIGNED, "dss", OP_SHIFT_LEFT, 0, 0, 0},
    {"lshrrev", UNSIGNED, "dss", OP_SHIFT_RIGHT, 0, 0, 0},
    {"ashrrev", SIGNED, "dss", OP_SHIFT_SIGNED, 0, 0, 0},
    {"lshlrev", U64, "dws", OP_LONG_SHIFT_LEFT, 0, 0, 0},
    {"lshrrev", U64, "dws", OP_LONG_SHIFT_RIGHT, 0, 0, 0},
    {"ashrrev", I64, "dws", OP_LONG_SHIFT_SIGNED, 0, 0, 0},
    {"lshl_or", U32, "dsss", OP_SHIFT_OR, 0, 0, 0},
    {"lshl_add", U32, "dsss", OP_SHIFT_ADD, 0, 0, 0},
    {"lshl_add", U64, "dsws", OP_LONG_SHIFT_ADD, 0, 0, 0},
    {"add_lshl", U32, "dsss", OP_ADD_SHIFT, 0, 0, 0},
    {"alignbit", U32, "dsss", OP_ALIGN_BITS, 0, 0, 0},
    {"alignbyte", U32, "dsss", OP_ALIGN_BYTES, 0, 0, 0},
    {"perm", U32, "dsss", OP_PERMUTE, 0, 0, 0},
    {"pack", F16, "dss", OP_PACK, 0, MOVES_BITS, 0},
    {"bcnt", U32, "dss", OP_COUNT_ONES, 0, 0, 0},
    {"mbcnt_lo", U32, "dss", OP_COUNT_BELOW, 0, 0, 0},
    {"mbcnt_hi", U32, "dss", OP_COUNT_ABOVE, 0, 0, 0},
    {"bfrev", U32, "ds", OP_REVERSE, 0, 0, 0},
    {"ffbh", U32, "ds", OP_LEADING_ZEROS, 0, 0, 0},
    {"clz", U32, "ds", OP_LEADING_ZEROS, 0, 0, 0},
    {"ffbh", I32, "ds", OP_LEADING_SIGNS, 0, 0, 0},
    {"cls", I32, "ds", OP_LEADING_SIGNS, 0, 0, 0},
    {"ffbl", U32, "ds", OP_TRAILING_ZEROS, 0, 0, 0},
    {"ctz", U32, "ds", OP_TRAILING_ZEROS, 0, 0, 0},

    {"add", INTEGER, "dss", OP_ADD, 0, 0, 0},
    {"sub", INTEGER, "dss", OP_SUBTRACT, 0, 0, 0},
    {"subrev", INTEGER, "dss", OP_SUBTRACT, 0, SWAPS_SOURCES, 0},
    {"add3", U32, "dsss", OP_ADD3, 0, 0, 0},
    {"xad", U32, "dsss", OP_XOR_ADD, 0, 0, 0},
    {"add_co", U32, "dcss", OP_ADD_CARRY, 0, 0, 0},
    {"addc_co", U32, "dcssm", OP_ADD_CARRY, 0, 0, 0},
    {"add_co_ci", U32, "dcssm", OP_ADD_CARRY, 0, 0, 0},
    {"sub_co", U32, "dcss", OP_SUBTRACT_BORROW, 0, 0, 0},
    {"subb_co", U32, "dcssm", OP_SUBTRACT_BORROW, 0, 0, 0},
    {"sub_co_ci", U32, "dcssm", OP_SUBTRACT_BORROW, 0, 0, 0},
    {"subrev_co", U32, "dcss", OP_SUBTRACT_BORROW, 0, SWAPS_SOURCES, 0},
    {"subbrev_co", U32, "dcssm", OP_SUBTRACT_BORROW, 0, SWAPS_SOURCES, 0},
    {"subrev_co_ci", U32, "dcssm", OP_SUBTRACT_BORROW, 0, SWAPS_SOURCES, 0},
    {"mul", U24 | I24, "dss", OP_MULTIPLY, 0, 0, 0},
    {"mul_lo", U16, "dss", OP_MULTIPLY, 0, 0, 0},
    {"mul_lo", U32 | I32, "dss", OP_MULTIPLY, 0, 0, IS_SLOW_INTEGER},
    {"mul_hi", UNSIGNED, "dss", OP_MULTIPLY_HIGH, 0, 0, IS_SLOW_INTEGER},
    {"mul_hi", SIGNED, "dss", OP_MULTIPLY_HIGH_SIGNED, 0, 0, IS_SLOW_INTEGER},
    {"mad", U16 | I16 | U24 | I24, "dsst", OP_MULTIPLY_ADD, 0, COUNTS_FLOPS, 0},
    {"mad_legacy", U16 | I16, "dsst", OP_MULTIPLY_ADD, 0, COUNTS_FLOPS, 0},
    {"mad", U32, "dcsst", OP_LONG_MULTIPLY_ADD, 0, 0, IS_SLOW_INTEGER},
    {"mad", I32, "dcsst", OP_LONG_MULTIPLY_ADD, 1, 0, IS_SLOW_INTEGER},
    {"mad_co", U32, "dcsst", OP_LONG_MULTIPLY_ADD, 0, 0, IS_SLOW_INTEGER},
    {"mad_co", I32, "dcsst", OP_LONG_MULTIPLY_ADD, 1, 0, IS_SLOW_INTEGER},
    {"min", UNSIGNED, "dss", OP_MINIMUM, 0, 0, 0},
    {"max", UNSIGNED, "dss", OP_MAXIMUM, 0, 0, 0},
    {"min", SIGNED, "dss", OP_MINIMUM_SIGNED, 0, 0, 0},
    {"max", SIGNED, "dss", OP_MAXIMUM_SIGNED, 0, 0, 0},
    {"min3", INTEGER, "dsss", OP_ORDER, MINIMUM3, 0, 0},
    {"max3", INTEGER, "dsss", OP_ORDER, MAXIMUM3, 0, 0},
    {"med3", INTEGER, "dsss", OP_ORDER, MEDIAN, 0, 0},
    {"minmax", INTEGER, "dsss", OP_ORDER, MIN_MAX, 0, 0},
    {"maxmin", INTEGER, "dsss", OP_ORDER, MAX_MIN, 0, 0},
    {"sad", U8, "dwww", OP_ABSOLUTE_DIFFERENCES, 8, PACKS_RESULT, 0},
    {"sad", U16, "dwww", OP_ABSOLUTE_DIFFERENCES, 16, PACKS_RESULT, 0},
    {"sad", U32, "dwww", OP_ABSOLUTE_DIFFERENCES, 32, 0, 0},
    {"msad", U8, "dwww", OP_MASKED_DIFFERENCES, 8, PACKS_RESULT, 0},
    {"lerp", U8, "dwww", OP_AVERAGE_BYTES, 0, PACKS_RESULT, 0},

    {"add", SINGLE, "dss", OP_SINGLE_ADD, 0, 0, 0},
    {"sub", SINGLE, "dss", OP_SINGLE_SUBTRACT, 0, 0, 0},
    {"subrev", SINGLE, "dss", OP_SINGLE_SUBTRACT, 0, SWAPS_SOURCES, 0},
    {"mul", SINGLE, "dss", OP_SINGLE_MULTIPLY, 0, 0, 0},
    {"add", F64, "dss", OP_REAL_ADD, 0, 0, 0},
    {"mul", F64, "dss", OP_REAL_MULTIPLY, 0, 0, 0},
    {"fma", REAL, "dsss", OP_SINGLE_FMA, 0, COUNTS_FLOPS, 0},
    {"fmaak", SINGLE, "dsss", OP_SINGLE_FMA, 0, COUNTS_FLOPS, 0},
    {"fmamk", SINGLE, "dsss", OP_SINGLE_FMA, 0, COUNTS_FLOPS, 0},
    {"fmac", REAL, "dssa", OP_SINGLE_FMA, 0, COUNTS_FLOPS, 0},
    {"fma_legacy", F16, "dsss", OP_SINGLE_FMA, 0, COUNTS_FLOPS, 0},
    {"mad", SINGLE, "dsss", OP_SINGLE_MAD, 0, COUNTS_FLOPS | FLUSHES, 0},
    {"madak", SINGLE, "dsss", OP_SINGLE_MAD, 0, COUNTS_FLOPS | FLUSHES, 0},
    {"madmk", SINGLE, "dsss", OP_SINGLE_MAD, 0, COUNTS_FLOPS | FLUSHES, 0},
    {"mac", SINGLE, "dssa", OP_SINGLE_MAD, 0, COUNTS_FLOPS | FLUSHES, 0},
    {"mad_legacy", F16, "dsss", OP_SINGLE_MAD, 0, COUNTS_FLOPS | FLUSHES, 0},
    {"fma_mix", F32, "dsss", OP_SINGLE_FMA, 0, COUNTS_FLOPS | MIXES, 0},
    {"fma_mixlo", F16, "dsss", OP_SINGLE_FMA, 0, COUNTS_FLOPS | MIXES, 0},
    {"fma_mixhi", F16, "dsss", OP_SINGLE_FMA, 0, COUNTS_FLOPS | MIXES | WRITES_HIGH, 0},
    {"mad_mix", F32, "dsss", OP_SINGLE_MAD, 0, COUNTS_FLOPS | MIXES, 0},
    {"mad_mixlo", F16, "dsss", OP_SINGLE_MAD, 0, COUNTS_FLOPS | MIXES, 0},
    {"mad_mixhi", F16, "dsss", OP_SINGLE_MAD, 0, COUNTS_FLOPS | MIXES | WRITES_HIGH, 0},
    {"mul_legacy", F32, "dss", OP_LEGACY_FMA, 0, 0, 0},
    {"mul_dx9_zero", F32, "dss", OP_LEGACY_FMA, 0, 0, 0},
    {"fma_legacy", F32, "dsss", OP_LEGACY_FMA, 0, 0, 0},
    {"fma_dx9_zero", F32, "dsss", OP_LEGACY_FMA, 0, 0, 0},
    {"fmac_legacy", F32, "dssa", OP_LEGACY_FMA, 0, 0, 0},
    {"fmac_dx9_zero", F32, "dssa", OP_LEGACY_FMA, 0, 0, 0},
    {"min", REAL, "dss", OP_REAL_ORDER, 0, 0, 0},
    {"max", REAL, "dss", OP_REAL_ORDER, FIRST_MAXIMUM, 0, 0},
    {"min3", SINGLE, "dsss", OP_REAL_ORDER, MINIMUM3, 0, 0},
    {"max3", SINGLE, "dsss", OP_REAL_ORDER, MAXIMUM3, 0, 0},
    {"med3", SINGLE, "dsss", OP_REAL_ORDER, MEDIAN, 0, 0},
    {"minmax", SINGLE, "dsss", OP_REAL_ORDER, MIN_MAX, 0, 0},
    {"maxmin", SINGLE, "dsss", OP_REAL_ORDER, MAX_MIN, 0, 0},
    {"minimum", REAL, "dss", OP_REAL_ORDER, NAN_WINS, 0, 0},
    {"maximum", REAL, "dss", OP_REAL_ORDER, NAN_WINS | FIRST_MAXIMUM, 0, 0},
    {"minimum3", SINGLE, "dsss", OP_REAL_ORDER, NAN_WINS | MINIMUM3, 0, 0},
    {"maximum3", SINGLE, "dsss", OP_REAL_ORDER, NAN_WINS | MAXIMUM3, 0, 0},
    {"minimummaximum", SINGLE, "dsss", OP_REAL_ORDER, NAN_WINS | MIN_MAX, 0, 0},
    {"maximumminimum", SINGLE, "dsss", OP_REAL_ORDER, NAN_WINS | MAX_MIN, 0, 0},
    {"rcp", REAL, "ds", OP_RECIPROCAL, 0, FLUSHES_SINGLE, IS_TRANSCENDENTAL},
    {"rcp_iflag", F32, "ds", OP_RECIPROCAL, 0, FLUSHES_SINGLE, IS_TRANSCENDENTAL},
    {"sqrt", REAL, "ds", OP_ROOT, 0, FLUSHES_SINGLE, IS_TRANSCENDENTAL},
    {"rsq", REAL, "ds", OP_RECIPROCAL_ROOT, 0, FLUSHES_SINGLE, IS_TRANSCENDENTAL},
    {"exp", SINGLE, "ds", OP_EXP2, 0, FLUSHES_SINGLE, IS_TRANSCENDENTAL},
    {"log", SINGLE, "ds", OP_LOG2, 0, FLUSHES_SINGLE, IS_TRANSCENDENTAL},
    {"sin", SINGLE, "ds", OP_SINE, 0, 0, IS_TRANSCENDENTAL},
    {"cos", SINGLE, "ds", OP_COSINE, 0, 0, IS_TRANSCENDENTAL},
    {"floor", REAL, "ds", OP_FLOOR, 0, 0, 0},
    {"ceil", REAL, "ds", OP_CEILING, 0, 0, 0},
    {"trunc", REAL, "ds", OP_TRUNCATE, 0, 0, 0},
    {"rndne", REAL, "ds", OP_ROUND, 0, 0, 0},
    {"fract", REAL, "ds", OP_FRACTION, 0, 0, 0},
    {"frexp_mant", REAL, "ds", OP_MANTISSA, 0, 0, 0},
    {"frexp_exp", REAL, "ds", OP_EXPONENT, 0, 0, 0},
    {"ldexp", REAL, "dsi", OP_LDEXP, 0, 0, 0},
    {"div_scale", F32 | F64, "dcsss", OP_DIV_SCALE, 0, 0, 0},
    {"div_fmas", F32 | F64, "dsssm", OP_DIV_FMAS, 0, 0, IS_DIV_FMAS},
    {"div_fixup", REAL, "dsss", OP_DIV_FIXUP, 0, 0, 0},
    {"div_fixup_legacy", F16, "dsss", OP_DIV_FIXUP, 0, 0, 0},
    {"trig_preop", F64, "dsw", OP_TRIG_PREOP, 0, 0, 0},

    {"dot2", F16, "dppt", OP_HALF_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot2c", F16, "dppa", OP_HALF_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot2acc", F16, "dppa", OP_HALF_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot2", BF16, "dppt", OP_BFLOAT_DOT, 0, COUNTS_FLOPS | FLUSHES, IS_DOT},
    {"dot2c", BF16, "dppa", OP_BFLOAT_DOT, 0, COUNTS_FLOPS | FLUSHES, IS_DOT},
    {"dot2acc", BF16, "dppa", OP_BFLOAT_DOT, 0, COUNTS_FLOPS | FLUSHES, IS_DOT},
    {"dot2", U16 | I16, "dppt", OP_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot2c", I16, "dppa", OP_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot4", SMALL, "dwwt", OP_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot4c", SMALL, "dwwa", OP_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot8", SMALL, "dwwt", OP_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot8c", SMALL, "dwwa", OP_DOT, 0, COUNTS_FLOPS, IS_DOT},
    {"dot4", BYTE_FLOAT, "dwwt", OP_BYTE_DOT, 0, COUNTS_FLOPS | NEVER_FLUSHES, IS_DOT},

    {"cvt", BYTE_FLOAT, "dw", OP_FROM_BYTE, 0, 0, 0},
    {"cvt_pk", BYTE_FLOAT, "dw", OP_FROM_BYTE, 0, IS_PACKED, 0},
    {"cvt_pk", I32, "dss", OP_PACK_SATURATED, 1, PACKS_RESULT, 0},
    {"cvt_pk", U32, "dss", OP_PACK_SATURATED, 0, PACKS_RESULT, 0},
    {"ashr_pk", I32, "dsss", OP_SHIFT_TO_BYTES, 0, PACKS_BYTES, 0},
    {"sat_pk", I16, "dw", OP_HALVES_TO_BYTES, 0, PACKS_BYTES, 0},
    {"cvt_pkrtz", F32, "dss", OP_PACK_HALVES, ROUND_TO_ZERO, PACKS_RESULT, 0},
    {"cvt_pk_rtz", F32, "dss", OP_PACK_HALVES, ROUND_TO_ZERO, PACKS_RESULT, 0},
    {"cvt_pknorm", SINGLE, "dss", OP_PACK_NORMALISED, 0, PACKS_RESULT, 0},
    {"cvt_pk_norm", SINGLE, "dss", OP_PACK_NORMALISED, 0, PACKS_RESULT, 0},
    {"cvt_flr", F32, "ds", OP_FLOOR_TO_INTEGER, 0, 0, 0},
    {"cvt_floor", F32, "ds", OP_FLOOR_TO_INTEGER, 0, 0, 0},
    {"cvt_rpi", F32, "ds", OP_FLOOR_TO_INTEGER, 1, 0, 0},
    {"cvt_nearest", F32, "ds", OP_FLOOR_TO_INTEGER, 1, 0, 0},
    {"cvt_hi", F16, "ds", OP_MOV, 0, 0, 0},
    {"cvt_ubyte0", F32, "dw", OP_FROM_INTEGER, 0, 0, 0},
    {"cvt_ubyte1", F32, "dw", OP_FROM_INTEGER, 1, 0, 0},
    {"cvt_ubyte2", F32, "dw", OP_FROM_INTEGER, 2, 0, 0},
    {"cvt_ubyte3", F32, "dw", OP_FROM_INTEGER, 3, 0, 0},
};

static bool find_comparison(const char *relation, sim_type type, sim_vector_row *row) {
    const sim_type_info *info = &sim_types[type];
    *row = (sim_vector_row){.form = "css"};
    if (strcmp(relation, "class") == 0) {
        *row = (sim_vector_row){.form = "csi", .op = OP_CLASS, .argument = info->bits, .flags = MOVES_BITS};
        return true;
    }
    if (info->bits == 64) {
        row->op = info->is_float ? OP_REAL_COMPARE : info->is_signed ? OP_LONG_COMPARE_SIGNED : OP_LONG_COMPARE;
    } else {
        row->op = info->is_float ? OP_SINGLE_COMPARE : info->is_signed ? OP_COMPARE_SIGNED : OP_COMPARE;
    }
    return sim_predicate_named(relation, &row->argument);
}

/* Between floats, or between integers, the pipeline's own widening and narrowing are the whole conversion. */
static sim_op conversion(sim_type to, sim_type from) {
    if (sim_types[to].is_float != sim_types[from].is_float) {
        return sim_types[to].is_float ? OP_FROM_INTEGER : OP_TO_INTEGER;
    }
    return to == TYPE_F64 || from == TYPE_F64 ? OP_LONG_MOV : OP_MOV;
}

static bool find_scaled_conversion(sim_type to, sim_type from, sim_vector_row *row) {
    bool packs = from == TYPE_F32;
    *row = packs ? (sim_vector_row){.form = "dsss", .op = OP_PACK_SCALED, .flags = PACKS_BYTES}
                 : (sim_vector_row){.form = "dwt", .op = OP_FROM_SCALED, .flags = IS_PACKED};
    return (packs || to == TYPE_F32) && ((BYTE_FLOAT | 1 << TYPE_FP4) >> (packs ? to : from) & 1);
}

bool sim_find_vector_row(const char *stem, sim_type first, sim_type last, sim_vector_row *row) {
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if ((rows[i].types >> last & 1) && strcmp(stem, rows[i].stem) == 0) {
            *row = rows[i];
            if (row->op == OP_SINGLE_FMA && !(row->flags & MIXES)) {
                row->op = last == TYPE_F16 ? OP_HALF_FMA : last == TYPE_F64 ? OP_REAL_FMA : OP_SINGLE_FMA;
                row->traits = last == TYPE_F64 ? IS_DOUBLE_FMA : 0;
            }
            return true;
        }
    }
    if (sim_starts_with(stem, "cmp_") || sim_starts_with(stem, "cmpx_")) {
        return find_comparison(strchr(stem, '_') + 1, last, row);
    }
    if (strcmp(stem, "cvt") == 0) {
        *row = (sim_vector_row){
            .form = "ds", .op = conversion(first, last), .flags = last == TYPE_BF16 ? NEVER_FLUSHES : 0};
        return true;
    }
    if (strcmp(stem, "cvt_pk") == 0 && last == TYPE_F32 && sim_types[first].is_float) {
        sim_op op = first == TYPE_F16 ? OP_PACK_HALVES : first == TYPE_BF16 ? OP_PACK_BFLOATS : OP_PACK_BYTES;
        *row = (sim_vector_row){.form = "dss", .op = op, .flags = op == OP_PACK_BYTES ? PACKS_BYTES : PACKS_RESULT};
        return true;
    }
    return strcmp(stem, "cvt_scalef32_pk") == 0 && find_scaled_conversion(first, last, row);
}
