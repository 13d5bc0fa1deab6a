/* From the bits of a vector instruction's sources to the bits of its result, with no other effect. */
#include "vector.h"

#include <fenv.h>

static const sim_row zero_row;
static const sim_wide_row zero_wide_row;

/* MODE has a field for f32, and above it one for f16 and f64. */
SIM_INLINE uint32_t mode_field(uint32_t fields, sim_type type) {
    return fields >> (type == TYPE_F32 ? 0 : 2) & 3;
}

enum { KEEPS_INPUTS = 1, KEEPS_OUTPUTS = 2 };

SIM_INLINE bool flushes(const sim_inputs *inputs, sim_type type, uint32_t side) {
    const sim_vector_part *part = inputs->part;
    return part->always_flushes || (!part->never_flushes && !(mode_field(inputs->mode >> 4, type) & side));
}

SIM_INLINE uint64_t flush_double(uint64_t bits) {
    return bits & ((0 - (uint64_t)((bits >> 52 & 0x7ff) != 0)) | 1ULL << 63);
}

SIM_INLINE void select_field(const sim_source *source, uint32_t pass, const sim_row *raw, sim_row *restrict row,
                             uint32_t lanes) {
    uint32_t left = 32U - source->field[pass].shift - source->field[pass].bits, right = 32U - source->field[pass].bits;
    uint32_t sign = sim_types[source->type].bits == 16 ? 0x8000 : 0x80000000;
    uint32_t kept = source->from.absolute ? ~sign : UINT32_MAX, flipped = source->negate[pass] ? sign : 0;
    if (source->is_pair) {
        uint32_t low = source->field[0].shift, high = source->field[1].shift;
        flipped = (source->negate[0] ? 0x8000 : 0) | (source->negate[1] ? 0x80000000 : 0);
        EACH_LANE(row->u[l] = ((raw->u[l] >> low & 0xffff) | raw->u[l] >> high << 16) ^ flipped)
    } else if (source->is_signed) {
        EACH_LANE(row->i[l] = (int32_t)(raw->u[l] << left) >> right)
    } else {
        EACH_LANE(row->u[l] = (raw->u[l] << left >> right & kept) ^ flipped)
    }
}

SIM_INLINE const sim_row *fetch_word(const sim_inputs *inputs, const sim_source *source, uint32_t pass,
                                     const sim_row *const raw[2], sim_row *restrict row) {
    uint32_t lanes = inputs->lanes;
    const sim_row *word = raw[source->word[pass]];
    bool is_flushed = sim_types[source->type].is_float && flushes(inputs, source->type, KEEPS_INPUTS);
    if (source->is_plain && !is_flushed) {
        return word;
    }
    select_field(source, pass, word, row, lanes);
    if (source->type == TYPE_F16) {
        EACH_LANE(row->f[l] = from_half(pick(is_flushed, flush_half(row->u[l]), row->u[l])))
    } else if (source->type == TYPE_BF16) {
        EACH_LANE(row->u[l] <<= 16)
    } else if (is_flushed) {
        EACH_LANE(row->u[l] = flush_single(row->u[l]))
    }
    return row;
}

SIM_INLINE void fetch_wide(const sim_inputs *inputs, const sim_source *source, uint32_t pass,
                           const sim_row *const raw[2], sim_wide_row *restrict wide) {
    uint32_t lanes = inputs->lanes;
    const sim_type_info *type = &sim_types[source->type];
    if (type->bits == 64) {
        const sim_row *low = raw[0], *high = raw[1];
        uint32_t kept = source->from.absolute ? INT32_MAX : UINT32_MAX, flipped = source->negate[0] ? 0x80000000 : 0;
        EACH_LANE(wide->u[l] = low->u[l] | (uint64_t)((high->u[l] & kept) ^ flipped) << 32)
        if (type->is_float && flushes(inputs, TYPE_F64, KEEPS_INPUTS)) {
            EACH_LANE(wide->u[l] = flush_double(wide->u[l]))
        }
        return;
    }
    sim_row temporary;
    const sim_row *word = fetch_word(inputs, source, pass, raw, &temporary);
    if (type->is_float) {
        EACH_LANE(wide->f[l] = word->f[l])
    } else if (type->is_signed) {
        EACH_LANE(wide->i[l] = word->i[l])
    } else {
        EACH_LANE(wide->u[l] = word->u[l])
    }
}

static double scale_and_clamp(const sim_inputs *inputs, double value) {
    value *= inputs->part->scale;
    bool keeps_nan = inputs->part->keeps_nan_in_clamp && !(inputs->mode & MODE_DX10_CLAMP);
    if (!inputs->part->clamp || (keeps_nan && __builtin_isnan(value))) {
        return value;
    }
    return value > 1 ? 1 : value > 0 ? value : 0;
}

static void round_halves_slowly(const sim_inputs *inputs, sim_row *row) {
    for (uint32_t l = 0; l < inputs->lanes; l++) {
        uint32_t half = sim_round_to_half(row->f[l], mode_field(inputs->mode, TYPE_F16));
        bool has_overflowed = (half & 0x7fff) == 0x7c00 && __builtin_isfinite(row->f[l]);
        row->u[l] = half - (uint32_t)(has_overflowed && (inputs->mode & MODE_HALF_SATURATES));
    }
}

SIM_INLINE void narrow_float(const sim_inputs *inputs, sim_row *row) {
    const sim_vector_part *part = inputs->part;
    uint32_t lanes = inputs->lanes;
    if (part->clamp || part->scale != 1) {
        EACH_LANE(row->f[l] = (float)scale_and_clamp(inputs, row->f[l]))
    }
    bool is_flushed = flushes(inputs, part->type, KEEPS_OUTPUTS);
    if (part->type == TYPE_F16) {
        if (mode_field(inputs->mode, TYPE_F16) != ROUND_NEAREST || (inputs->mode & MODE_HALF_SATURATES)) {
            round_halves_slowly(inputs, row);
        } else {
            EACH_LANE(row->u[l] = to_half(row->f[l]))
        }
        EACH_LANE(row->u[l] = pick(is_flushed, flush_half(row->u[l]), row->u[l]))
        return;
    }
    if (is_flushed) {
        EACH_LANE(row->u[l] = flush_single(row->u[l]))
    }
    if (part->type == TYPE_BF16) {
        EACH_LANE(row->u[l] = to_bfloat(row->f[l]))
    }
}

SIM_INLINE void narrow_wide(const sim_inputs *inputs, sim_wide_row *restrict wide, sim_row *row, sim_row *upper) {
    const sim_vector_part *part = inputs->part;
    const sim_type_info *type = &sim_types[part->type];
    uint32_t lanes = inputs->lanes;
    if (part->type == TYPE_F64 && (part->clamp || part->scale != 1)) {
        EACH_LANE(wide->f[l] = scale_and_clamp(inputs, wide->f[l]))
    }
    if (part->type == TYPE_F64 && flushes(inputs, TYPE_F64, KEEPS_OUTPUTS)) {
        EACH_LANE(wide->u[l] = flush_double(wide->u[l]))
    }
    if (type->bits == 64) {
        EACH_LANE(row->u[l] = (uint32_t)wide->u[l]; upper->u[l] = (uint32_t)(wide->u[l] >> 32))
    } else if (part->type == TYPE_F32) {
        EACH_LANE(row->f[l] = (float)wide->f[l])
    } else if (type->is_float) {
        EACH_LANE(row->f[l] = sim_round_to_odd(wide->f[l]))
    } else if (part->clamp) {
        int64_t most = (int64_t)low_bits(type->bits - (uint32_t)type->is_signed), least = type->is_signed ? ~most : 0;
        EACH_LANE(row->u[l] = (uint32_t)(wide->i[l] < least ? least : wide->i[l] > most ? most : wide->i[l]))
    } else {
        EACH_LANE(row->u[l] = (uint32_t)wide->u[l])
    }
}

typedef union {
    sim_row words[4];
    sim_wide_row wides[4];
} fetched_sources;

SIM_INLINE void run_pass(sim_inputs *inputs, const sim_raw_sources *raw, uint32_t pass, fetched_sources *fetched,
                         sim_result *result) {
    const sim_vector_part *part = inputs->part;
    sim_row *row = &result->words[pass];
    if (part->is_64_bit) {
        sim_wide_row wide;
        for (uint32_t i = 0; i < part->source_count; i++) {
            fetch_wide(inputs, &part->sources[i], pass, raw->rows[i], &fetched->wides[i]);
            inputs->wides[i] = &fetched->wides[i];
        }
        (part->op < OP_FIRST_REAL ? sim_long_op : sim_real_op)(inputs, &wide, &result->flags);
        if (part->type != TYPE_MASK) {
            narrow_wide(inputs, &wide, row, &result->words[1]);
        }
    } else {
        for (uint32_t i = 0; i < part->source_count; i++) {
            inputs->words[i] = fetch_word(inputs, &part->sources[i], pass, raw->rows[i], &fetched->words[i]);
        }
        (part->op < OP_FIRST_SINGLE ? sim_integer_op : sim_single_op)(inputs, row, &result->flags);
    }
    if (sim_types[part->type].is_float && part->type != TYPE_F64) {
        narrow_float(inputs, row);
    }
}

SIM_INLINE void place(const sim_vector_part *part, sim_row *words, uint32_t lanes) {
    uint32_t shift = part->field.shift, spare = 32U - part->field.bits;
    uint32_t mask = (uint32_t)low_bits(sim_types[part->type].bits);
    if (part->passes == 2 && mask == 0xffff) {
        EACH_LANE(words[0].u[l] = (words[0].u[l] & 0xffff) | words[1].u[l] << 16)
    } else if (part->fill == FILL_SIGN) {
        EACH_LANE(words[0].u[l] = (uint32_t)((int32_t)(words[0].u[l] << spare) >> spare) << shift)
    } else if (spare) {
        EACH_LANE(words[0].u[l] = (words[0].u[l] & mask) << spare >> (spare - shift))
    }
}

SIM_VECTORISED void sim_compute(const sim_wave *wave, const sim_vector_part *part, const sim_raw_sources *raw,
                                sim_result *result) {
    static const int host_roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    sim_inputs inputs = {part,
                         wave->lanes,
                         wave->mode,
                         {&zero_row, &zero_row, &zero_row, &zero_row},
                         {&zero_wide_row, &zero_wide_row, &zero_wide_row, &zero_wide_row}};
    /* An f16 result is rounded twice, which is harmless when both go the same way. */
    bool is_directed = (wave->mode & 15) && sim_types[part->type].is_float && part->type != TYPE_BF16;
    if (is_directed) {
        fesetround(host_roundings[mode_field(wave->mode, part->type)]);
    }
    fetched_sources fetched;
    for (uint32_t pass = 0; pass < (part->passes == 2 ? 2U : 1U); pass++) {
        run_pass(&inputs, raw, pass, &fetched, result);
    }
    if (is_directed) {
        fesetround(FE_TONEAREST);
    }
    if (part->type != TYPE_MASK) {
        place(part, result->words, wave->lanes);
    }
}
