/* The wait states of gfx9 and CDNA. They are from each ISA manual's "Manually Inserted Wait States" and "Dependency
 * Resolution", read beside LLVM's GCNHazardRecognizer. */
#include "hazards.h"
#include "vector.h"

#include <inttypes.h>

enum { LONGEST_DISTANCE = 20, COMPILER_LOOKBACK = 5 };

const sim_instruction *sim_earlier(const sim_wave *wave, uint32_t distance) {
    bool is_kept = distance <= wave->executed && distance < HISTORY_LENGTH;
    return is_kept ? wave->history[(wave->executed - distance) % HISTORY_LENGTH] : NULL;
}

static bool overlaps(const sim_range *ranges, uint32_t count, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < count; i++) {
        if (ranges[i].reg < to && from < ranges[i].reg + ranges[i].count) {
            return true;
        }
    }
    return false;
}

bool sim_writes(const sim_instruction *instruction, uint32_t from, uint32_t to) {
    return overlaps(instruction->writes, instruction->write_count, from, to);
}

bool sim_reads(const sim_instruction *instruction, uint32_t from, uint32_t to) {
    return overlaps(instruction->reads, instruction->read_count, from, to);
}

bool sim_feeds(const sim_instruction *first, const sim_instruction *second, uint32_t roles, uint32_t from,
               uint32_t to) {
    for (uint32_t i = 0; i < second->read_count; i++) {
        const sim_range *read = &second->reads[i];
        if ((read->role & roles) && read->reg >= from && read->reg < to &&
            sim_writes(first, read->reg, read->reg + read->count)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    sim_family family;
    const sim_instruction *first, *second;
    uint32_t needed;
    const char *cause;
} pair;

static void require(pair *p, bool applies, uint32_t wait_states, const char *cause) {
    if (applies && wait_states > p->needed) {
        p->needed = wait_states;
        p->cause = cause;
    }
}

static bool feeds_vector(const pair *p, uint32_t roles) {
    return sim_feeds(p->first, p->second, roles, 0, REG_SGPR);
}

static bool feeds_scalar(const pair *p, uint32_t roles) {
    return sim_feeds(p->first, p->second, roles, REG_SGPR, REG_COUNT);
}

static bool overwrites_input(const pair *p, sim_role role) {
    return sim_feeds(p->second, p->first, role, 0, REG_SGPR);
}

static bool overwrites_result(const pair *p) {
    const sim_range *result = &p->first->writes[0];
    return p->first->write_count && result->reg < REG_SGPR &&
           sim_writes(p->second, result->reg, result->reg + result->count);
}

static bool writes_exec(const pair *p) {
    return sim_writes(p->first, REG_EXEC, REG_EXEC + 2);
}

static bool is_gfx94x(const pair *p) {
    return p->family >= SIM_GFX942;
}

static void after_scalar(pair *p) {
    const sim_instruction *first = p->first, *second = p->second;
    require(p, (second->traits & IS_EARLY_M0_READER) && sim_writes(first, REG_M0, REG_M0 + 1), 1, "m0");
    require(p,
            (first->traits & IS_SETREG) && (second->traits & (IS_SETREG | IS_GETREG)) &&
                (first->control.immediate & 63) == (second->control.immediate & 63),
            2, "a hardware register");
}

static void after_store(pair *p) {
    const sim_memory_part *store = &p->first->memory;
    bool has_scalar_offset = store->space == SPACE_BUFFER && store->scalar_offset.kind == OPERAND_SCALAR;
    require(p, (p->second->traits & IS_VALU) && !has_scalar_offset && overwrites_input(p, ROLE_STORE_DATA),
            is_gfx94x(p) ? 2 : 1, "the data of a wide store");
}

static void after_vector(pair *p) {
    uint32_t first = p->first->traits, second = p->second->traits;
    require(p, (second & IS_VMEM) && feeds_scalar(p, ROLE_ANY), 5, "an SGPR");
    require(p, feeds_scalar(p, ROLE_LANE_SELECT), 4, "the lane select");
    require(p, (second & IS_DIV_FMAS) && feeds_scalar(p, ROLE_MASK), 4, "vcc");
    require(p, (second & IS_DPP) && feeds_vector(p, ROLE_ANY), 2, "a DPP source");
    require(p, (second & IS_DPP) && writes_exec(p), 5, "exec");
    require(p, (second & IS_MFMA) && writes_exec(p), 4, "exec");
    if (!is_gfx94x(p) || !(second & IS_VALU)) {
        return;
    }
    require(p, feeds_scalar(p, ROLE_ANY), 2, "an SGPR");
    require(p, (second & (IS_READLANE | IS_WRITELANE | IS_PERMLANE)) && writes_exec(p), 4, "exec");
    require(p, (second & IS_READLANE) && feeds_vector(p, ROLE_ANY), 1, "a VGPR");
    require(p, (second & IS_PERMLANE) && feeds_vector(p, ROLE_ANY), 2, "a VGPR");
    require(p, (first & IS_TRANSCENDENTAL) && !(second & IS_TRANSCENDENTAL) && feeds_vector(p, ROLE_ANY), 1,
            "a transcendental result");
    require(p, (first & IS_SHIFTED_WRITE) && (feeds_vector(p, ROLE_ANY) || overwrites_result(p)), 1,
            "a shifted result");
}

static bool continues_sum(const pair *p) {
    const sim_range *result = &p->first->writes[0], *sum = &p->second->reads[2];
    return sum->role == ROLE_ACCUMULATOR && result->reg == sum->reg && result->count == sum->count;
}

static void on_gfx908(pair *p) {
    uint32_t first = p->first->traits, second = p->second->traits, passes = p->first->passes;
    if (first & IS_MFMA) {
        require(p, (second & IS_MFMA) && feeds_vector(p, ROLE_PLAIN), 4, "a matrix result");
        require(p, (second & IS_MFMA) && feeds_vector(p, ROLE_ACCUMULATOR) && !continues_sum(p), 2, "a matrix result");
        require(p, (second & IS_ACCVGPR_READ) && feeds_vector(p, ROLE_ANY), passes + 2, "a matrix result");
        require(p, (second & IS_ACCVGPR_WRITE) && overwrites_result(p), passes - 1, "a matrix result");
        require(p, (second & IS_ACCVGPR_WRITE) && passes > 2 && overwrites_input(p, ROLE_ACCUMULATOR), passes - 3,
                "a matrix input");
    } else if (first & IS_ACCVGPR_WRITE) {
        require(p, feeds_vector(p, ROLE_ACCUMULATOR), 1, "an AGPR");
        require(p, feeds_vector(p, ROLE_PLAIN), 3, "an AGPR");
    } else {
        require(p, (second & (IS_MFMA | IS_ACCVGPR_WRITE)) && feeds_vector(p, ROLE_ANY), 2, "a VGPR");
        require(p, (second & IS_ACCVGPR_WRITE) && writes_exec(p), 4, "exec");
        require(p, (first & IS_ACCVGPR_READ) && (second & (IS_VMEM | IS_LDS)) && feeds_vector(p, ROLE_ANY), 2,
                "a VGPR");
    }
}

/* Until an MFMA's result is in its registers. */
static uint32_t result_latency(const pair *p) {
    uint32_t passes = p->first->passes;
    if (p->first->traits & IS_DGEMM) {
        return passes == 4 ? 6 : passes + 3;
    }
    if (!(p->first->traits & IS_XDL)) {
        return passes + 2;
    }
    return passes + 3 + (p->family == SIM_GFX950 && passes > 2);
}

/* Until another MFMA may take that result, or a part of it, as its C. */
static uint32_t accumulator_latency(const pair *p) {
    uint32_t first = p->first->traits, second = p->second->traits, passes = p->first->passes;
    if (continues_sum(p)) {
        return (first & second & IS_DGEMM) && passes == 4 ? 4 : is_gfx94x(p) && passes == 2 ? 2 : 0;
    }
    if ((second & IS_XDL) && !(first & IS_XDL)) {
        return 0;
    }
    if (first & IS_DGEMM) {
        return passes == 4 ? 4 : passes + 1;
    }
    if (!is_gfx94x(p) || !(first & IS_XDL)) {
        return passes + (!is_gfx94x(p) && (second & IS_DGEMM));
    }
    return passes + 1 + (p->family == SIM_GFX950 && (passes > 2 || (second & IS_XDL)));
}

static void after_mfma(pair *p) {
    uint32_t first = p->first->traits, second = p->second->traits, passes = p->first->passes;
    if (second & IS_MFMA) {
        require(p, feeds_vector(p, ROLE_PLAIN), result_latency(p), "a matrix result");
        require(p, feeds_vector(p, ROLE_ACCUMULATOR), accumulator_latency(p), "a matrix result");
        return;
    }
    bool is_double = first & IS_DGEMM, is_memory = second & (IS_VMEM | IS_LDS);
    uint32_t double_to_memory = passes == 4 ? 9 : 18, double_overwritten = passes == 4 ? 6 : 11;
    require(p, feeds_vector(p, ROLE_ANY), is_double && is_memory ? double_to_memory : result_latency(p),
            "a matrix result");
    require(p, overwrites_result(p), is_double ? double_overwritten : result_latency(p), "a matrix result");
    require(p, (first & IS_XDL) && overwrites_input(p, ROLE_ACCUMULATOR), passes - 1, "a matrix input");
    require(p, is_double && (second & IS_DOUBLE_FMA), 2, "the double-precision unit");
}

static void from_gfx90a(pair *p) {
    uint32_t first = p->first->traits, second = p->second->traits;
    if (first & IS_MFMA) {
        after_mfma(p);
    } else if (!(first & IS_DOT)) {
        require(p, (second & IS_MFMA) && feeds_vector(p, ROLE_ANY), 2, "a VGPR");
    } else if (p->first->opcode == p->second->opcode) {
        require(p, feeds_vector(p, ROLE_PLAIN), 3, "a dot product");
    } else if (!(second & IS_MFMA)) {
        require(p, feeds_vector(p, ROLE_ANY) || overwrites_result(p), 3, "a dot product");
    }
}

static void examine(pair *p) {
    uint32_t first = p->first->traits;
    if (first & IS_SALU) {
        after_scalar(p);
    } else if (first & IS_VMEM) {
        after_store(p);
    } else if (first & IS_VALU) {
        after_vector(p);
        if (p->family == SIM_GFX908) {
            on_gfx908(p);
        } else if (p->family >= SIM_GFX90A) {
            from_gfx90a(p);
        }
    }
}

/* With XNACK, a clause of loads may be replayed from its start, so none of them may overwrite what one of them reads.
 */
static void check_clause(sim_wave *wave, const sim_instruction *instruction) {
    uint32_t unit = instruction->traits & (IS_SMEM | IS_VMEM);
    if (!unit || !instruction->write_count || !wave->group->kernel->module->may_replay) {
        return;
    }
    /* LLVM looks back no further than this, so its longer clauses are at fault only on a device that does replay. */
    uint32_t reach = strstr(wave->group->arch->features, "xnack+") ? HISTORY_LENGTH : COMPILER_LOOKBACK;
    const sim_instruction *earlier;
    for (uint32_t back = 1; back <= reach && (earlier = sim_earlier(wave, back)) && (earlier->traits & unit); back++) {
        if (earlier->write_count && (sim_feeds(instruction, earlier, ROLE_ANY, 0, REG_COUNT) ||
                                     sim_feeds(instruction, instruction, ROLE_ANY, 0, REG_COUNT))) {
            sim_report(wave, SIM_HAZARD, -1,
                       "with XNACK on, a replay from `%s` at 0x%" PRIx64
                       " would find an address overwritten by this load",
                       earlier->text, earlier->address);
        }
    }
}

/* Hardware keeps a memory instruction two wait states behind a vector result, but miscounts across these. */
static bool hides_a_result(sim_family family, const sim_instruction *between) {
    return family == SIM_GFX908 ? between->traits & (IS_ACCVGPR_READ | IS_ACCVGPR_WRITE)
                                : family == SIM_GFX90A && (between->traits & IS_DGEMM);
}

static void check_errata(sim_wave *wave, const sim_instruction *instruction) {
    const sim_group *group = wave->group;
    const sim_instruction *between = sim_earlier(wave, 1), *first = sim_earlier(wave, 2);
    if (first && (instruction->traits & (IS_VMEM | IS_LDS)) && hides_a_result(group->arch->family, between) &&
        (first->traits & IS_VALU) && sim_feeds(first, instruction, ROLE_ANY, 0, REG_SGPR)) {
        sim_report(wave, SIM_HAZARD, -1, "a VGPR needs 2 wait states after `%s` at 0x%" PRIx64 " when `%s` is between",
                   first->text, first->address, between->text);
    }
    if (group->arch->family == SIM_GFX90A && instruction->run == sim_run_vector &&
        instruction->vector.op >= OP_LONG_SHIFT_LEFT && instruction->vector.op <= OP_LONG_SHIFT_SIGNED &&
        instruction->vector.sources[0].from.reg + 1U == group->kernel->info.vgprs) {
        sim_report(wave, SIM_HAZARD, -1, "gfx90a misreads a 64-bit shift's count from the last VGPR of the wave");
    }
}

/* An MFMA cannot start until the one before it has made its passes. LLVM gives no credit for that, but AMD's kernels
 * take it, on the targets for which they could be run. */
static uint32_t wait_states_before(sim_family family, const sim_instruction *between, const sim_instruction *later) {
    bool share_a_pipe = (between->traits & later->traits & IS_MFMA) && !((between->traits ^ later->traits) & IS_DGEMM);
    return share_a_pipe && family <= SIM_GFX90A ? between->passes : between->wait_states;
}

void sim_check_hazards(sim_wave *wave, const sim_instruction *instruction) {
    if (sim_is_rdna(wave->group->arch)) {
        sim_check_rdna_hazards(wave, instruction);
        return;
    }
    check_clause(wave, instruction);
    check_errata(wave, instruction);
    const sim_instruction *earlier;
    uint32_t distance = 0;
    for (uint32_t back = 1; distance < LONGEST_DISTANCE && (earlier = sim_earlier(wave, back)); back++) {
        pair p = {.family = wave->group->arch->family, .first = earlier, .second = instruction};
        examine(&p);
        if (p.needed > distance) {
            sim_report(wave, SIM_HAZARD, -1, "%s needs %u wait states after `%s` at 0x%" PRIx64 ", and has %u", p.cause,
                       p.needed, earlier->text, earlier->address, distance);
            return;
        }
        distance += wait_states_before(p.family, earlier, instruction);
    }
}
