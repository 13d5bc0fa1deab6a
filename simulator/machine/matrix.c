/* Runs MFMA and WMMA. Each sum is a chain of fused multiply-adds in the order of k; AMD documents no other order.
 * With scales, each block of k has a chain of its own. */
#include "wave.h"

#include <math.h>

typedef struct {
    const sim_matrix_part *part;
    uint32_t lanes;
    bool flushes_inputs;
    bool saturates; /* MODE.FP16_OVFL keeps a scaled sum finite (CDNA4 ISA, section 7.1.5) */
    const sim_row *sources[MATRIX_MAX_SOURCES];
} product;

typedef union {
    sim_row items[MATRIX_MAX_ITEMS];
    float elements[MATRIX_MAX_ITEMS * MAX_LANES];
} unpacked;

/* Integers become floats too: no sum of their products needs more than 24 bits. */
SIM_INLINE void unpack_item(const product *p, uint32_t side, const sim_row *from, uint32_t shift,
                            sim_row *restrict to) {
    const sim_matrix_part *part = p->part;
    uint32_t lanes = p->lanes;
    sim_type type = part->types[side];
    bool is_negated = (shift ? part->negate_high : part->negate_low) >> side & 1;
    if (type == TYPE_F16) {
        uint32_t flipped = is_negated ? 0x8000 : 0;
        EACH_LANE(uint32_t half = from->u[l] >> shift ^ flipped;
                  to->f[l] = from_half(pick(p->flushes_inputs, flush_half(half), half)))
    } else if (type == TYPE_FP8 || type == TYPE_BF8) {
        const float *values = sim_byte_values(sim_byte_format_of(type, part->uses_fnuz));
        EACH_LANE(to->f[l] = values[from->u[l] >> shift & 0xff])
    } else if (sim_types[type].is_float) {
        uint32_t kept = type == TYPE_BF16 ? 0xffff0000 : type == TYPE_XF32 ? 0xffffe000 : UINT32_MAX;
        uint32_t raise = type == TYPE_BF16 ? 16 - shift : 0, flipped = is_negated ? 0x80000000 : 0;
        EACH_LANE(uint32_t bits = (from->u[l] << raise & kept) ^ flipped;
                  to->u[l] = pick(p->flushes_inputs, flush_single(bits), bits))
    } else {
        uint32_t bits = sim_types[type].bits, mask = (1U << bits) - 1;
        uint32_t sign = (uint32_t)(sim_types[type].is_signed || (part->negate_low >> side & 1)) << (bits - 1);
        EACH_LANE(to->f[l] = (float)(int32_t)(((from->u[l] >> shift & mask) ^ sign) - sign))
    }
}

/* B's patterns are in the CDNA4 ISA, section 7.1.6. A follows AMD's calculator, which differs from that section: one
 * block of each run of 2^cbsz serves the run. */
static void broadcast(const sim_matrix_part *part, uint32_t side, sim_row *row) {
    static const uint8_t patterns[8][2] = {{63, 0}, {31, 0}, {31, 32}, {63, 16}, {15, 0}, {15, 16}, {15, 32}, {15, 48}};
    uint32_t varying = ((1U << part->broadcast_size) - 1) * part->size;
    uint32_t kept = side ? patterns[part->lane_pattern & 7][0] : ~varying;
    uint32_t added = side ? patterns[part->lane_pattern & 7][1] : (uint32_t)part->size * part->broadcast_block;
    sim_row from = *row;
    for (uint32_t l = 0; l < MAX_LANES; l++) {
        row->u[l] = from.u[((l & kept) + added) % MAX_LANES];
    }
}

SIM_INLINE void unpack(const product *p, uint32_t side, sim_row *items) {
    const sim_matrix_part *part = p->part;
    uint32_t bits = sim_types[part->types[side]].bits;
    for (uint32_t item = 0; item < part->input_items; item++) {
        unpack_item(p, side, &p->sources[side][item * bits / 32], item * bits % 32, &items[item]);
        if (side ? part->lane_pattern : part->broadcast_size) {
            broadcast(part, side, &items[item]);
        }
    }
}

/* Four runs of lanes at once, so that their chains overlap. With 32 lanes they span two items. */
SIM_INLINE void multiply_runs(const sim_matrix_part *part, const float *a, const float *b, uint32_t depth,
                              uint32_t item, uint32_t first_run, uint32_t runs_per_item, size_t width, sim_row *sums) {
    float sum[4][16];
    const float *rows[4], *columns[4];
    float *places[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t own = item + i / runs_per_item, run = first_run + i % runs_per_item;
        rows[i] = a + part->row[own][run];
        columns[i] = b + part->column[own][run];
        places[i] = &sums[own].f[run * width];
        memcpy(sum[i], places[i], width * sizeof(float));
    }
    for (uint32_t k = 0; k < depth; k++) {
        size_t offset = part->depth_offset[k];
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
#pragma GCC unroll 1
            for (size_t j = 0; j < width; j++) {
                sum[i][j] = fmaf(rows[i][offset], columns[i][offset + j], sum[i][j]);
            }
        }
    }
    for (uint32_t i = 0; i < 4; i++) {
        memcpy(places[i], sum[i], width * sizeof(float));
    }
}

SIM_INLINE void multiply(const product *p, const float *a, const float *b, uint32_t depth, sim_row *sums) {
    const sim_matrix_part *part = p->part;
    for (uint32_t item = 0; item < part->output_items; item += MAX_LANES / p->lanes) {
        if (part->size >= 16) {
            multiply_runs(part, a, b, depth, item, 0, p->lanes / 16, 16, sums);
            continue;
        }
        for (uint32_t run = 0; run < 16; run += 4) {
            multiply_runs(part, a, b, depth, item, run, 4, 4, sums);
        }
    }
}

SIM_INLINE uint32_t output_shift(const sim_matrix_part *part, uint32_t item) {
    return (part->packs_output ? item % 2 : part->high_half) * 16;
}

SIM_INLINE void start_sums(const product *p, sim_row *restrict sums) {
    const sim_matrix_part *part = p->part;
    uint32_t lanes = p->lanes;
    uint32_t kept = part->negate_high & 4 ? INT32_MAX : UINT32_MAX, flipped = part->negate_low & 4 ? 0x80000000 : 0;
    for (uint32_t item = 0; item < part->output_items; item++) {
        const sim_row *from = &p->sources[2][item >> part->packs_output];
        uint32_t shift = output_shift(part, item);
        if (part->types[2] == TYPE_F32) {
            EACH_LANE(sums[item].u[l] = (from->u[l] & kept) ^ flipped)
        } else if (part->types[2] == TYPE_F16) {
            EACH_LANE(sums[item].u[l] = (float_bits(from_half(from->u[l] >> shift)) & kept) ^ flipped)
        } else if (part->types[2] == TYPE_BF16) {
            EACH_LANE(sums[item].u[l] = (from->u[l] >> shift << 16 & kept) ^ flipped)
        } else {
            EACH_LANE(sums[item].u[l] = 0)
        }
    }
}

static uint32_t saturating_sum(int32_t a, int32_t b) {
    int64_t sum = (int64_t)a + b;
    return (uint32_t)(sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum);
}

SIM_INLINE void finish_sums(const product *p, sim_row *sums) {
    const sim_matrix_part *part = p->part;
    uint32_t lanes = p->lanes;
    for (uint32_t item = 0; item < part->output_items; item++) {
        sim_row *sum = &sums[item], *packed = &sums[item >> part->packs_output];
        uint32_t shift = output_shift(part, item), kept = part->packs_output && shift ? 0xffff : 0;
        if (part->types[2] == TYPE_I32 && part->clamp) {
            EACH_LANE(sum->u[l] = saturating_sum((int32_t)sum->f[l], p->sources[2][item].i[l]))
        } else if (part->types[2] == TYPE_I32) {
            EACH_LANE(sum->u[l] = (uint32_t)(int32_t)sum->f[l] + p->sources[2][item].u[l])
        } else if (part->types[2] == TYPE_F16) {
            EACH_LANE(packed->u[l] = (packed->u[l] & kept) | to_half(sum->f[l]) << shift)
        } else if (part->types[2] == TYPE_BF16) {
            EACH_LANE(packed->u[l] = (packed->u[l] & kept) | to_bfloat(sum->f[l]) << shift)
        } else if (part->flushes) {
            EACH_LANE(sum->u[l] = flush_single(sum->u[l]))
        }
    }
}

SIM_INLINE void join_doubles(const sim_row *rows, bool is_negated, sim_wide_row *restrict wide) {
    for (size_t l = 0; l < MAX_LANES; l++) {
        wide->u[l] = rows[0].u[l] | (uint64_t)(rows[1].u[l] ^ (is_negated ? 0x80000000 : 0)) << 32;
    }
}

SIM_INLINE void multiply_doubles(const product *p, size_t width, sim_row *restrict result) {
    const sim_matrix_part *part = p->part;
    sim_wide_row a, b, sum;
    join_doubles(p->sources[0], part->negate_low & 1, &a);
    join_doubles(p->sources[1], part->negate_low & 2, &b);
    for (size_t item = 0; item < part->output_items; item++) {
        join_doubles(&p->sources[2][2 * item], part->negate_low & 4, &sum);
        for (size_t run = 0; run < MAX_LANES / width; run++) {
            /* Both shapes have a depth of 4, with k in the lane's upper bits. */
            const double *row = &a.f[part->row[item][run]], *column = &b.f[part->column[item][run]];
#pragma GCC unroll 1
            for (size_t j = 0; j < width; j++) {
                double value = fma(row[16], column[16 + j], fma(row[0], column[j], sum.f[run * width + j]));
                sum.f[run * width + j] = fma(row[48], column[48 + j], fma(row[32], column[32 + j], value));
            }
        }
        for (size_t l = 0; l < MAX_LANES; l++) {
            result[2 * item].u[l] = (uint32_t)sum.u[l];
            result[2 * item + 1].u[l] = (uint32_t)(sum.u[l] >> 32);
        }
    }
}

enum { SCALE_DEPTH = 32 };

/* Leaves block g of k in the g-th group of lanes, an item for each k. FP6 and FP4 come so, packed from the lowest bit.
 * FP8 comes in two halves of k, four registers each, of which each group has a run of 16. These maps are in
 * Composable Kernel's mx_mfma_op test and in rocjitsu's mma_exec.h, and in part in ROCm's article on CDNA4's matrix
 * cores. */
SIM_INLINE void unpack_blocks(const product *p, uint32_t side, sim_row *items) {
    const sim_matrix_part *part = p->part;
    sim_type type = part->types[side];
    const float *values = sim_byte_values(sim_byte_format_of(type, false));
    uint32_t lanes = MAX_LANES, bits = sim_types[type].bits, mask = (1U << bits) - 1;
    for (uint32_t item = 0; item < SCALE_DEPTH; item++) {
        const sim_row *low = &p->sources[side][item * bits / 32],
                      *high = &p->sources[side][((item + 1) * bits - 1) / 32];
        uint32_t shift = item * bits % 32;
        sim_row row;
        EACH_LANE(row.f[l] = values[(low->u[l] >> shift | high->u[l] << (31 - shift) << 1) & mask])
        for (uint32_t lane = 0; lane < MAX_LANES; lane += 16) {
            uint32_t group = lane / part->size;
            uint32_t k =
                bits == 8 ? item / 16 * (part->depth / 2U) + group * 16 + item % 16 : group * SCALE_DEPTH + item;
            memcpy(&items[k % SCALE_DEPTH].f[k / SCALE_DEPTH * part->size + lane % part->size], &row.f[lane],
                   16 * sizeof(float));
        }
    }
}

SIM_INLINE void unpack_scales(const product *p, uint32_t side, sim_wide_row *restrict scales) {
    const sim_operand *source = &p->part->sources[MATRIX_FIRST_SCALE + side];
    const sim_row *row = p->sources[MATRIX_FIRST_SCALE + side];
    uint32_t lanes = MAX_LANES, shift = p->part->scale_shifts[side];
    EACH_LANE(scales->f[l] = from_scale((row ? row->u[l] : (uint32_t)source->value) >> shift))
}

/* CDNA4 ISA, sections 7.1.5 and 7.2.1: the g-th group of lanes holds the scales of block g. Hardware adds exponents, so
 * a scale cannot overflow an element; doubles have the range for that. */
SIM_VECTORISED static void compute_scaled(const product *p, sim_row *restrict result) {
    const sim_matrix_part *part = p->part;
    uint32_t lanes = MAX_LANES;
    unpacked inputs[2];
    sim_wide_row scales[2], sums[MATRIX_MAX_ITEMS / 2];
    for (uint32_t side = 0; side < 2; side++) {
        unpack_blocks(p, side, inputs[side].items);
        unpack_scales(p, side, &scales[side]);
    }
    for (uint32_t item = 0; item < part->output_items; item++) {
        EACH_LANE(sums[item].f[l] = p->sources[2][item].f[l])
    }
    for (size_t first = 0; first < MAX_LANES; first += part->size) {
        memset(result, 0, part->output_items * sizeof *result);
        multiply(p, inputs[0].elements + first, inputs[1].elements + first, SCALE_DEPTH, result);
        for (uint32_t item = 0; item < part->output_items; item++) {
            for (size_t run = 0; run < MAX_LANES / 16; run++) {
                double row = scales[0].f[first + part->row[item][run]];
                const double *columns = &scales[1].f[first + part->column[item][run]];
                for (size_t j = 0; j < 16; j++) {
                    sums[item].f[run * 16 + j] += row * columns[j] * result[item].f[run * 16 + j];
                }
            }
        }
    }
    for (uint32_t item = 0; item < part->output_items; item++) {
        const double *sum = sums[item].f;
        EACH_LANE(result[item].f[l] = (float)sum[l])
        if (p->saturates) {
            EACH_LANE(result[item].u[l] -= isinf(result[item].f[l]) && isfinite(sum[l]))
        }
    }
}

SIM_VECTORISED static void compute(const product *p, sim_row *restrict result) {
    if (p->part->is_scaled) {
        compute_scaled(p, result);
        return;
    }
    if (p->part->types[2] == TYPE_F64) {
        if (p->part->size == 16) {
            multiply_doubles(p, 16, result);
        } else {
            multiply_doubles(p, 4, result);
        }
        return;
    }
    unpacked a, b;
    unpack(p, 0, a.items);
    unpack(p, 1, b.items);
    start_sums(p, result);
    multiply(p, a.elements, b.elements, p->part->depth, result);
    finish_sums(p, result);
}

/* Zeros, NaNs and large numbers in place of the garbage show which results depend on it. */
SIM_VECTORISED static void find_garbage(const sim_wave *wave, const product *p, const sim_row *actual,
                                        sim_row *shadows) {
    static const uint32_t patterns[] = {0, UINT32_MAX, 0x80808080};
    const sim_matrix_part *part = p->part;
    uint32_t lanes = p->lanes;
    sim_row changed[MATRIX_MAX_SOURCES][MATRIX_MAX_ITEMS], other[MATRIX_MAX_ITEMS], shadow;
    memset(shadows, 0, part->result.count * sizeof *shadows);
    for (size_t probe = 0; probe < (part->uses_fnuz ? 3U : 2U); probe++) {
        product probed = *p;
        for (uint32_t side = 0; side < MATRIX_MAX_SOURCES; side++) {
            const sim_operand *source = &part->sources[side];
            for (uint32_t i = 0; source->kind == OPERAND_VECTOR && i < source->count; i++) {
                sim_get_shadow(wave, source->reg + i, &shadow);
                EACH_LANE(changed[side][i].u[l] =
                              (wave->v[source->reg + i].u[l] & ~shadow.u[l]) | (patterns[probe] & shadow.u[l]))
                probed.sources[side] = changed[side];
            }
        }
        compute(&probed, other);
        for (uint32_t i = 0; i < part->result.count; i++) {
            EACH_LANE(shadows[i].u[l] |= other[i].u[l] ^ actual[i].u[l])
        }
    }
}

/* RDNA3 ISA, section 7.9: every run of 16 lanes must hold the same A and B. */
static void check_repeats(sim_wave *wave, const sim_matrix_part *part) {
    for (uint32_t side = 0; side < 2; side++) {
        const sim_operand *source = &part->sources[side];
        for (uint32_t reg = source->reg; reg < source->reg + source->count; reg++) {
            const uint32_t *row = wave->v[reg].u;
            if (memcmp(row, row + 16, (wave->lanes - 16) * sizeof *row) == 0) {
                continue;
            }
            uint64_t dirty = wave->dirty[reg];
            for (uint32_t l = 16; l < wave->lanes; l++) {
                if (row[l] != row[l % 16] && !(dirty >> l % 16 & 1)) {
                    sim_report(wave, SIM_GARBAGE, (int32_t)l, "%s differs from lane %u, so the product is undefined",
                               sim_name_register(reg).text, l % 16);
                }
            }
        }
    }
}

static void fill_constant(const sim_wave *wave, const sim_matrix_part *part, sim_row *rows) {
    uint32_t lanes = wave->lanes, bits = sim_types[part->types[2]].bits;
    uint64_t value = sim_scalar_value(wave, &part->sources[2]);
    value = bits == 16 ? (value & 0xffff) * 0x10001 : value;
    for (uint32_t i = 0; i < part->result.count; i++) {
        EACH_LANE(rows[i].u[l] = (uint32_t)(value >> (bits == 64 ? i % 2 * 32 : 0)))
    }
}

/* Matrix instructions ignore EXEC. */
SIM_VECTORISED void sim_run_matrix(sim_wave *wave, const sim_instruction *instruction) {
    const sim_matrix_part *part = instruction->matrix;
    sim_row constants[MATRIX_MAX_ITEMS], result[MATRIX_MAX_ITEMS], shadows[MATRIX_MAX_ITEMS];
    bool obeys_mode = part->types[0] == TYPE_F32;
    product p = {part,
                 wave->lanes,
                 part->flushes || (obeys_mode && !(wave->mode & 0x10)),
                 wave->mode & MODE_HALF_SATURATES,
                 {0}};
    uint64_t dirty = 0;
    for (uint32_t side = 0; side < (part->is_scaled ? MATRIX_MAX_SOURCES : MATRIX_FIRST_SCALE); side++) {
        if (side < 2 || part->sources[side].kind == OPERAND_VECTOR) {
            p.sources[side] = &wave->v[part->sources[side].reg];
            dirty |= sim_dirty_lanes(wave, &part->sources[side]) & wave->all_lanes;
        } else if (side == 2) {
            fill_constant(wave, part, memset(constants, 0, sizeof constants));
            p.sources[side] = constants;
        }
    }
    if (part->repeats_inputs) {
        check_repeats(wave, part);
    }
    compute(&p, result);
    if (dirty) {
        find_garbage(wave, &p, result, shadows);
    }
    bool keeps_half = sim_types[part->types[2]].bits == 16 && !part->packs_output;
    uint32_t kept = !keeps_half ? 0 : part->high_half ? 0xffff : 0xffff0000, lanes = wave->lanes;
    for (uint32_t i = 0; i < part->result.count; i++) {
        uint32_t reg = part->result.reg + i;
        if (dirty || kept) {
            sim_write_row(wave, reg, wave->all_lanes, &result[i], dirty ? &shadows[i] : NULL, kept);
        } else {
            EACH_LANE(wave->v[reg].u[l] = result[i].u[l])
            wave->dirty[reg] = 0;
        }
    }
}
