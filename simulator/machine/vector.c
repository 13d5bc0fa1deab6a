/* Runs a vector instruction: reads its registers, follows garbage through it, and writes its results. */
#include "vector.h"

typedef struct {
    uint64_t active;
    bool has_garbage;
    uint64_t mask, mask_shadow;
    sim_result value;
    sim_row shadows[2];
} outcome;

typedef struct {
    sim_raw_sources raw;
    sim_row storage[4][2];
} operands;

SIM_INLINE uint32_t word_count(const sim_source *source) {
    return sim_types[source->type].bits == 64 || source->word[0] || source->word[1] ? 2 : 1;
}

SIM_INLINE uint32_t result_words(const sim_vector_part *part) {
    return part->result.count < 2 ? part->result.count : 2;
}

SIM_INLINE void broadcast(const sim_source *source, uint64_t value, uint32_t word, uint32_t lanes, sim_row *row) {
    if (source->type == TYPE_MASK) {
        sim_spread_mask(value, lanes, row);
    } else {
        EACH_LANE(row->u[l] = (uint32_t)(value >> 32 * word))
    }
}

SIM_INLINE void permute(const sim_row *from, const sim_row *source_lanes, uint32_t lanes, sim_row *restrict row){
    EACH_LANE(row -> u[l] = source_lanes->i[l] < 0 ? 0 : from->u[source_lanes->i[l]])}

/* Returns whether any source may hold garbage. */
SIM_INLINE bool read_values(const sim_wave *wave, const sim_vector_part *part, const sim_row *source_lanes,
                            uint64_t active, operands *values) {
    uint64_t garbage = 0;
    for (uint32_t i = 0; i < part->source_count; i++) {
        const sim_source *source = &part->sources[i];
        for (uint32_t word = 0; word < word_count(source); word++) {
            sim_row *storage = &values->storage[i][word];
            values->raw.rows[i][word] = storage;
            if (source->from.kind != OPERAND_VECTOR) {
                broadcast(source, sim_scalar_value(wave, &source->from), word, wave->lanes, storage);
                garbage |= sim_scalar_shadow(wave, &source->from);
            } else if (source->is_permuted && source_lanes) {
                permute(&wave->v[source->from.reg + word], source_lanes, wave->lanes, storage);
                garbage |= wave->dirty[source->from.reg + word] & wave->all_lanes;
            } else {
                values->raw.rows[i][word] = &wave->v[source->from.reg + word];
                garbage |= wave->dirty[source->from.reg + word] & active;
            }
        }
    }
    return garbage != 0;
}

SIM_INLINE uint32_t used_bits(const sim_source *source) {
    return (uint32_t)(low_bits(source->field[0].bits) << source->field[0].shift | low_bits(source->field[1].bits)
                                                                                      << source->field[1].shift);
}

/* Returns the lanes with garbage in bits that the instruction looks at. */
SIM_INLINE uint64_t read_shadows(const sim_wave *wave, const sim_vector_part *part, const sim_row *source_lanes,
                                 sim_row shadows[4][2]) {
    uint32_t lanes = wave->lanes;
    uint64_t dirty = 0;
    for (uint32_t i = 0; i < part->source_count; i++) {
        const sim_source *source = &part->sources[i];
        for (uint32_t word = 0; word < word_count(source); word++) {
            sim_row *shadow = &shadows[i][word], unmoved;
            if (source->from.kind != OPERAND_VECTOR) {
                broadcast(source, sim_scalar_shadow(wave, &source->from), word, lanes, shadow);
            } else if (source->is_permuted && source_lanes) {
                sim_get_shadow(wave, source->from.reg + word, &unmoved);
                permute(&unmoved, source_lanes, lanes, shadow);
            } else {
                sim_get_shadow(wave, source->from.reg + word, shadow);
            }
            uint32_t used = used_bits(source);
            EACH_LANE(shadow->u[l] &= used)
            dirty |= sim_gather_mask(shadow, lanes);
        }
    }
    return dirty;
}

/* A register that is read twice holds the same garbage both times. */
static uint32_t first_reader(const sim_vector_part *part, uint32_t index) {
    uint32_t first = 0;
    while (part->sources[first].from.reg != part->sources[index].from.reg ||
           part->sources[first].from.kind != part->sources[index].from.kind) {
        first++;
    }
    return first;
}

SIM_INLINE void probe_once(const sim_wave *wave, const sim_vector_part *part, const operands *values,
                           sim_row shadows[4][2], const uint32_t patterns[4], outcome *out) {
    uint32_t lanes = wave->lanes;
    operands changed;
    for (uint32_t i = 0; i < part->source_count; i++) {
        uint32_t pattern = patterns[first_reader(part, i)];
        pattern = part->sources[i].type == TYPE_MASK ? all_if(pattern & 1) : pattern;
        for (uint32_t word = 0; word < word_count(&part->sources[i]); word++) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): read_values has set the same words
            const sim_row *value = values->raw.rows[i][word], *shadow = &shadows[i][word];
            EACH_LANE(changed.storage[i][word].u[l] = (value->u[l] & ~shadow->u[l]) | (pattern & shadow->u[l]))
            changed.raw.rows[i][word] = &changed.storage[i][word];
        }
    }
    sim_result other;
    sim_compute(wave, part, &changed.raw, &other);
    for (uint32_t word = 0; word < result_words(part); word++) {
        EACH_LANE(out->shadows[word].u[l] |= other.words[word].u[l] ^ out->value.words[word].u[l])
    }
    if (part->mask_result.kind == OPERAND_SCALAR) {
        out->mask_shadow |= sim_gather_mask(&other.flags, lanes) ^ out->mask;
    }
}

SIM_VECTORISED static void find_garbage(const sim_wave *wave, const sim_vector_part *part, const sim_row *source_lanes,
                                        const operands *values, outcome *out) {
    sim_row shadows[4][2];
    uint64_t dirty = read_shadows(wave, part, source_lanes, shadows) & out->active;
    if (!dirty) {
        return;
    }
    out->has_garbage = true;
    memset(out->shadows, 0, sizeof out->shadows);
    if (part->type == TYPE_MASK) {
        /* No few probes could find the one value that a comparison looks for. */
        out->mask_shadow = dirty;
        return;
    }
    uint32_t probes = part->op == OP_MOV ? 2 : PROBE_COUNT;
    for (uint32_t probe = 0; probe < probes; probe++) {
        probe_once(wave, part, values, shadows, sim_probes[probe], out);
    }
}

SIM_INLINE void evaluate(const sim_wave *wave, const sim_vector_part *part, outcome *out) {
    sim_row dpp_lanes;
    const sim_row *source_lanes = NULL;
    out->active = part->result.kind == OPERAND_SCALAR || part->mask_result.reg == REG_SCC ? 1 : sim_exec(wave);
    if (part->dpp.pattern) {
        out->active = sim_dpp_lanes(wave, &part->dpp, &dpp_lanes);
        source_lanes = &dpp_lanes;
    }
    out->has_garbage = false;
    out->mask = out->mask_shadow = 0;
    if (!out->active) {
        return;
    }
    operands values;
    bool may_hold_garbage = read_values(wave, part, source_lanes, out->active, &values);
    sim_compute(wave, part, &values.raw, &out->value);
    if (part->mask_result.kind == OPERAND_SCALAR || part->writes_exec) {
        out->mask = sim_gather_mask(&out->value.flags, wave->lanes);
    }
    if (may_hold_garbage) {
        find_garbage(wave, part, source_lanes, &values, out);
    }
}

/* In halves of a constant size, or the compiler calls on a slow string instruction. */
SIM_INLINE void copy_row(sim_row *restrict into, const sim_row *from, uint32_t lanes) {
    typedef uint32_t half_row __attribute__((vector_size(sizeof(sim_row) / 2), aligned(64), may_alias));
    ((half_row *)into)[0] = ((const half_row *)from)[0];
    if (lanes == MAX_LANES) {
        ((half_row *)into)[1] = ((const half_row *)from)[1];
    }
}

SIM_INLINE void commit_masks(sim_wave *wave, const sim_vector_part *part, uint64_t mask, uint64_t shadow) {
    if (part->mask_result.kind == OPERAND_SCALAR) {
        sim_write_scalar(wave, &part->mask_result, mask, shadow);
    }
    if (part->writes_exec) {
        sim_operand exec = sim_scalar_operand(REG_EXEC, wave->lanes / 32);
        sim_write_scalar(wave, &exec, mask, shadow);
    }
}

SIM_INLINE void commit(sim_wave *wave, const sim_vector_part *part, const outcome *out) {
    uint32_t lanes = wave->lanes;
    if (part->result.kind == OPERAND_SCALAR && out->active) {
        sim_write_scalar(wave, &part->result, out->value.words[0].u[0], out->has_garbage ? out->shadows[0].u[0] : 0);
    }
    for (uint32_t word = 0; part->result.kind == OPERAND_VECTOR && word < result_words(part) && out->active; word++) {
        uint32_t reg = part->result.reg + word;
        if (out->active == wave->all_lanes && !out->has_garbage && part->fill != FILL_PRESERVE) {
            copy_row(&wave->v[reg], &out->value.words[word], lanes);
            wave->dirty[reg] = 0;
        } else {
            uint32_t kept =
                part->fill == FILL_PRESERVE ? ~(uint32_t)(low_bits(part->field.bits) << part->field.shift) : 0;
            sim_write_row(wave, reg, out->active, &out->value.words[word],
                          out->has_garbage ? &out->shadows[word] : NULL, kept);
        }
    }
    commit_masks(wave, part, out->mask & out->active, out->mask_shadow & out->active);
}

/* Most instructions need none of the pipeline. Returns false, with nothing done, if a source may hold garbage. */
SIM_INLINE bool run_directly(sim_wave *wave, const sim_vector_part *part, uint32_t lanes) {
    static const sim_row zeros;
    sim_row spread[4], value, flags;
    sim_inputs inputs;
    uint64_t active = sim_exec(wave), garbage = 0;
    inputs.part = part;
    inputs.lanes = lanes;
    inputs.mode = wave->mode;
    for (uint32_t i = 0; i < COUNT_OF(inputs.words); i++) {
        const sim_source *source = &part->sources[i];
        if (i >= part->source_count) {
            inputs.words[i] = &zeros;
        } else if (source->from.kind == OPERAND_VECTOR) {
            inputs.words[i] = &wave->v[source->from.reg];
            garbage |= wave->dirty[source->from.reg] & active;
        } else {
            broadcast(source, sim_scalar_value(wave, &source->from), 0, lanes, &spread[i]);
            inputs.words[i] = &spread[i];
            garbage |= sim_scalar_shadow(wave, &source->from);
        }
    }
    if (garbage) {
        return false;
    }
    (part->op < OP_FIRST_SINGLE ? sim_integer_op : sim_single_op)(&inputs, &value, &flags);
    if (part->result.kind == OPERAND_VECTOR && active == wave->all_lanes) {
        copy_row(&wave->v[part->result.reg], &value, lanes);
        wave->dirty[part->result.reg] = 0;
    } else if (part->result.kind == OPERAND_VECTOR) {
        sim_write_row(wave, part->result.reg, active, &value, NULL, 0);
    }
    if (part->mask_result.kind == OPERAND_SCALAR || part->writes_exec) {
        commit_masks(wave, part, sim_gather_mask(&flags, lanes) & active, 0);
    }
    return true;
}

SIM_VECTORISED static bool try_directly(sim_wave *wave, const sim_vector_part *part) {
    return wave->lanes == MAX_LANES ? run_directly(wave, part, MAX_LANES) : run_directly(wave, part, MAX_LANES / 2);
}

SIM_VECTORISED static void run_parts(sim_wave *wave, const sim_vector_part *first, const sim_vector_part *second) {
    const sim_vector_part *parts[2] = {first, second};
    outcome outcomes[2];
    uint32_t count = second ? 2 : 1;
    for (uint32_t i = 0; i < count; i++) {
        evaluate(wave, parts[i], &outcomes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        commit(wave, parts[i], &outcomes[i]);
    }
}

/* `which` has a bit for each of three sources, then one for the result. */
static void run_indexed(sim_wave *wave, const sim_vector_part *part, uint32_t which, uint32_t index) {
    const sim_kernel *kernel = wave->group->kernel;
    sim_vector_part moved = *part;
    for (uint32_t i = 0; i < 4; i++) {
        sim_operand *operand = i < 3 ? &moved.sources[i].from : &moved.result;
        if (!(which >> i & 1) || operand->kind != OPERAND_VECTOR) {
            continue;
        }
        if ((uint64_t)operand->reg + operand->count + index >
            (operand->reg < REG_AGPR ? kernel->vgpr_limit : REG_AGPR + kernel->agpr_limit)) {
            sim_report(wave, SIM_BEYOND_DESCRIPTOR, -1, "an index of %u selects a register that is not granted", index);
            return;
        }
        operand->reg = (uint16_t)(operand->reg + index);
    }
    run_parts(wave, &moved, NULL);
}

void sim_run_vector(sim_wave *wave, const sim_instruction *instruction) {
    /* MODE's fields for rounding, and for f32's denormals. */
    enum { SINGLE_FIELDS = 0x3f, ROUNDS_TO_NEAREST_AND_KEEPS = 0x30 };
    bool is_direct = instruction->vector.is_direct && !instruction->dual &&
                     (wave->mode & SINGLE_FIELDS) == ROUNDS_TO_NEAREST_AND_KEEPS;
    if (wave->index_mode) {
        run_indexed(wave, &instruction->vector, wave->index_mode, wave->s[REG_M0] & 0xff);
    } else if (!is_direct || !try_directly(wave, &instruction->vector)) {
        run_parts(wave, &instruction->vector, instruction->dual);
    }
}

void sim_run_relative_vector(sim_wave *wave, const sim_instruction *instruction) {
    sim_operand m0 = sim_scalar_operand(REG_M0, 1);
    sim_require_defined(wave, &m0, 1, "which register is used");
    run_indexed(wave, &instruction->vector, instruction->vector.argument, wave->s[REG_M0]);
}
