/* RDNA's hazards, which particular instructions resolve, not distance. Most are errata that only LLVM's
 * GCNHazardRecognizer and AMDGPUWaitSGPRHazards describe; the RDNA4 ISA has those of sections 5.7 and 7.12.1. */
#include "hazards.h"

#include <inttypes.h>

typedef enum { KEEP_LOOKING, FOUND, RESOLVED } verdict;

typedef struct {
    const sim_instruction *later;
    uint32_t vector_count, transcendental_count; /* of the instructions between the two */
} search;

static bool awaits(const sim_instruction *instruction, uint32_t dependency) {
    return (instruction->awaited_dependencies & dependency) != 0;
}

static bool writes_exec(const sim_instruction *instruction) {
    return sim_writes(instruction, REG_EXEC, REG_EXEC + 2);
}

static verdict wmma_result(const search *s, const sim_instruction *earlier) {
    if (!(s->later->traits & IS_WMMA) || s->vector_count > 0) {
        return RESOLVED;
    }
    return (earlier->traits & IS_WMMA) && sim_feeds(earlier, s->later, ROLE_PLAIN, 0, REG_SGPR) ? FOUND : KEEP_LOOKING;
}

static verdict transcendental_result(const search *s, const sim_instruction *earlier) {
    if (!(s->later->traits & IS_VALU) || s->vector_count > 5 || s->transcendental_count > 1 ||
        (earlier->traits & (IS_VMEM | IS_LDS)) || awaits(earlier, DEPEND_VA_VDST)) {
        return RESOLVED;
    }
    return (earlier->traits & IS_TRANSCENDENTAL) && sim_feeds(earlier, s->later, ROLE_ANY, 0, REG_SGPR) ? FOUND
                                                                                                        : KEEP_LOOKING;
}

static verdict exec_to_permute(const search *s, const sim_instruction *earlier) {
    if ((s->later->traits & (IS_VALU | IS_PERMLANE)) != (IS_VALU | IS_PERMLANE)) {
        return RESOLVED;
    }
    if (!(earlier->traits & IS_VALU) || (earlier->traits & IS_VECTOR_NOP)) {
        return KEEP_LOOKING;
    }
    return writes_exec(earlier) ? FOUND : RESOLVED;
}

static verdict address_overwritten(const search *s, const sim_instruction *earlier) {
    bool waits_for_all = (earlier->traits & IS_WAIT) && !earlier->control.argument && !earlier->control.immediate;
    if (!(s->later->traits & (IS_SALU | IS_SMEM)) || s->vector_count > 0 || waits_for_all ||
        awaits(earlier, DEPEND_VM_VSRC)) {
        return RESOLVED;
    }
    bool is_read = (s->later->write_count && s->later->writes[0].reg == REG_EXEC) ||
                   sim_feeds(s->later, earlier, ROLE_ANY, REG_SGPR, REG_COUNT);
    return (earlier->traits & (IS_VMEM | IS_LDS)) && is_read ? FOUND : KEEP_LOOKING;
}

static verdict scalar_address_overwritten(const search *s, const sim_instruction *earlier) {
    if (!(s->later->traits & IS_VALU) || (earlier->traits & IS_SALU) ||
        ((earlier->traits & IS_WAIT) && earlier->control.counts[QUEUE_SCALAR] == 0)) {
        return RESOLVED;
    }
    return (earlier->traits & IS_SMEM) && sim_feeds(s->later, earlier, ROLE_ANY, REG_SGPR, REG_COUNT) ? FOUND
                                                                                                      : KEEP_LOOKING;
}

static verdict exec_overwritten(const search *s, const sim_instruction *earlier) {
    if (!(s->later->traits & IS_VALU) || !writes_exec(s->later) || awaits(earlier, DEPEND_SA_SDST) ||
        ((earlier->traits & IS_VALU) && sim_writes(earlier, REG_SGPR, REG_COUNT))) {
        return RESOLVED;
    }
    bool reads_exec = (earlier->traits & (IS_VMEM | IS_LDS)) || sim_reads(earlier, REG_EXEC, REG_EXEC + 2);
    return reads_exec && !(earlier->traits & IS_VALU) ? FOUND : KEEP_LOOKING;
}

static const struct {
    sim_family first, last;
    verdict (*look)(const search *s, const sim_instruction *earlier);
    const char *remedy;
} rules[] = {
    {SIM_GFX11, SIM_GFX12, wmma_result, "a WMMA that takes a WMMA's result as A or B needs a vector instruction"},
    {SIM_GFX11, SIM_GFX11, transcendental_result, "a transcendental result needs a wait for va_vdst"},
    {SIM_GFX10_1, SIM_GFX10_1, exec_to_permute, "a permute needs a vector instruction other than v_nop"},
    {SIM_GFX10_1, SIM_GFX10_1, address_overwritten, "overwriting an SGPR needs a wait for vm_vsrc"},
    {SIM_GFX10_1, SIM_GFX10_1, scalar_address_overwritten, "overwriting an SGPR needs a scalar instruction"},
    {SIM_GFX10_1, SIM_GFX10_1, exec_overwritten, "overwriting exec needs a wait for sa_sdst"},
};

void sim_check_rdna_hazards(sim_wave *wave, const sim_instruction *instruction) {
    sim_family family = wave->group->arch->family;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        search s = {.later = instruction};
        verdict result = family >= rules[i].first && family <= rules[i].last ? KEEP_LOOKING : RESOLVED;
        const sim_instruction *earlier;
        for (uint32_t back = 1; result == KEEP_LOOKING && (earlier = sim_earlier(wave, back)); back++) {
            result = rules[i].look(&s, earlier);
            if (result == FOUND) {
                sim_report(wave, SIM_HAZARD, -1, "%s after `%s` at 0x%" PRIx64, rules[i].remedy, earlier->text,
                           earlier->address);
            }
            s.vector_count += (earlier->traits & IS_VALU) != 0;
            s.transcendental_count += (earlier->traits & IS_TRANSCENDENTAL) != 0;
        }
    }
}

/* LLVM's LdsBranchVmemWAR holds at any distance, so it cannot be found in the history. */
void sim_check_memory_switch(sim_wave *wave, const sim_instruction *instruction) {
    const sim_instruction *earlier = wave->last_memory;
    uint32_t kind = instruction->traits & (IS_VMEM | IS_LDS);
    if (kind) {
        if (earlier && wave->has_branched && (earlier->traits & (IS_VMEM | IS_LDS)) != kind) {
            sim_report(wave, SIM_HAZARD, -1,
                       "a change between LDS and memory across a branch needs vscnt 0 after `%s` at 0x%" PRIx64,
                       earlier->text, earlier->address);
        }
        wave->last_memory = instruction;
        wave->has_branched = false;
    } else if ((instruction->traits & IS_WAIT) && instruction->control.counts[QUEUE_STORE] == 0) {
        wave->last_memory = NULL;
    }
    wave->has_branched |= (instruction->traits & IS_BRANCH) != 0;
}

static const sim_sgpr_set vcc_set = (sim_sgpr_set)3 << (REG_VCC - REG_SGPR);

static sim_sgpr_set sgprs_in(const sim_range *ranges, uint32_t count) {
    sim_sgpr_set set = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (ranges[i].reg >= REG_SGPR && ranges[i].reg < REG_M0) {
            set |= (sim_sgpr_set)low_bits(ranges[i].count) << (ranges[i].reg - REG_SGPR);
        }
    }
    return set;
}

static sim_sgpr_set whole_pairs(sim_sgpr_set set) {
    const sim_sgpr_set even = ~(sim_sgpr_set)0 / 3;
    return ((set | set >> 1) & even) * 3;
}

/* Once a vector instruction has read either SGPR of a pair, later values of the pair must be waited for. */
void sim_check_sgpr_hazards(sim_wave *wave, const sim_instruction *instruction) {
    sim_sgpr_hazards *state = &wave->sgpr_hazards;
    if (instruction->traits & (IS_VMEM | IS_SMEM)) {
        state->written_by_salu = state->written_by_valu = 0;
        return;
    }
    if (instruction->awaited_dependencies) {
        state->written_by_salu &= awaits(instruction, DEPEND_SA_SDST) ? 0 : ~(sim_sgpr_set)0;
        state->written_by_valu &=
            (awaits(instruction, DEPEND_VA_VCC) ? 0 : vcc_set) | (awaits(instruction, DEPEND_VA_SDST) ? 0 : ~vcc_set);
    }
    if (!instruction->word_count || instruction->words[instruction->word_count - 1] < REG_SGPR / 64) {
        return;
    }
    bool is_vector = instruction->traits & IS_VALU;
    sim_sgpr_set read = sgprs_in(instruction->reads, instruction->read_count);
    sim_sgpr_set written = sgprs_in(instruction->writes, instruction->write_count);
    sim_sgpr_set early = read & (state->written_by_salu | (is_vector ? state->written_by_valu : 0));
    if (early) {
        uint32_t bit = (uint64_t)early ? sim_first_lane((uint64_t)early) : 64 + sim_first_lane((uint64_t)(early >> 64));
        sim_report(wave, SIM_HAZARD, -1,
                   "%s was rewritten after a vector instruction read its pair, and needs a wait for %s",
                   sim_name_register(REG_SGPR + bit).text,
                   state->written_by_salu >> bit & 1 ? "sa_sdst"
                   : vcc_set >> bit & 1              ? "va_vcc"
                                                     : "va_sdst");
        state->written_by_salu = state->written_by_valu = 0;
    }
    if (is_vector) {
        state->read_by_valu |= whole_pairs(read);
        state->written_by_valu |= written & state->read_by_valu;
        state->written_by_salu &= ~(written & vcc_set);
    } else {
        /* A scalar instruction that reads an SGPR waits for the vector unit's SGPR writes by itself. LLVM counts on
         * that for pairs which a vector instruction reads on any path, taken or not, so it must hold for all. */
        state->written_by_valu &= (read & vcc_set ? 0 : vcc_set) | (read & ~vcc_set ? 0 : ~vcc_set);
        state->written_by_valu &= ~(written & vcc_set);
        state->written_by_salu |= written & state->read_by_valu;
    }
}
