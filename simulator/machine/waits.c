/* The s_waitcnt counters. A load delivers at once, and its registers stay pending until a wait proves it done. */
#include "wave.h"

#include <inttypes.h>

/* A full counter stalls the next operation (RDNA4 ISA, section 5.7.1), which bounds what can be in flight. */
uint32_t sim_queue_capacity(const sim_arch *arch, sim_queue_kind kind) {
    return kind == QUEUE_LDS && !sim_is_rdna(arch) ? 15 : QUEUE_LENGTH - 1;
}

void sim_wait(sim_wave *wave, sim_queue_kind kind, uint32_t remaining) {
    sim_queue *queue = &wave->queues[kind];
    while (queue->issued - queue->done > remaining) {
        sim_range result = queue->flights[queue->done++ % QUEUE_LENGTH].result;
        for (uint32_t reg = result.reg; reg < result.reg + result.count; reg++) {
            wave->pending[reg / 64] ^= (uint64_t)(--wave->pending_counts[reg] == 0) << reg % 64;
        }
    }
}

void sim_issue(sim_wave *wave, sim_queue_kind kind, uint64_t lanes) {
    const sim_instruction *instruction = wave->current;
    sim_queue *queue = &wave->queues[kind];
    sim_wait(wave, kind, sim_queue_capacity(wave->group->arch, kind) - 1);
    sim_range result = instruction->write_count ? instruction->writes[0] : (sim_range){0};
    queue->flights[queue->issued++ % QUEUE_LENGTH] = (sim_flight){instruction, lanes, result};
    for (uint32_t reg = result.reg; reg < result.reg + result.count; reg++) {
        wave->pending_counts[reg]++;
        wave->pending[reg / 64] |= 1ULL << reg % 64;
    }
}

/* Whether a load may take a register that an earlier one in the same queue has yet to write. Scalar loads return in any
 * order, and gfx12's vector loads may write in any order (RDNA4 ISA, section 5.7.1). */
static bool overwrites_in_order(const sim_wave *wave, sim_queue_kind kind) {
    return kind == QUEUE_LDS || (kind == QUEUE_LOAD && wave->group->arch->family < SIM_GFX12);
}

static void check_flight(sim_wave *wave, const sim_range *range, bool is_write, sim_queue_kind kind,
                         const sim_flight *flight) {
    const sim_instruction *instruction = wave->current;
    const sim_range *result = &flight->result;
    if (range->reg >= result->reg + result->count || result->reg >= range->reg + range->count) {
        return;
    }
    bool is_vector = range->reg < REG_SGPR;
    uint64_t lanes =
        flight->lanes & (is_vector && !(instruction->traits & IS_CROSS_LANE) ? sim_exec(wave) : UINT64_MAX);
    bool is_next_load = is_write && (instruction->traits & (IS_VMEM | IS_LDS)) && instruction->queue == kind;
    bool shares_bits = (range->halves & result->halves) || wave->group->kernel->module->clears_halves;
    if (!lanes || (is_next_load && overwrites_in_order(wave, kind)) || (!shares_bits && (is_next_load || !is_write))) {
        return;
    }
    sim_report(wave, SIM_MISSING_WAIT, is_vector ? (int32_t)sim_first_lane(lanes) : -1,
               "%s is %s before a wait covers `%s` at 0x%" PRIx64,
               sim_name_register(range->reg > result->reg ? range->reg : result->reg).text,
               is_write ? "written" : "read", flight->instruction->text, flight->instruction->address);
}

void sim_check_waits(sim_wave *wave, const sim_instruction *instruction) {
    for (sim_queue_kind kind = 0; kind < QUEUE_COUNT; kind++) {
        const sim_queue *queue = &wave->queues[kind];
        for (uint32_t serial = queue->done; serial != queue->issued; serial++) {
            const sim_flight *flight = &queue->flights[serial % QUEUE_LENGTH];
            for (uint32_t i = 0; i < instruction->read_count; i++) {
                check_flight(wave, &instruction->reads[i], false, kind, flight);
            }
            for (uint32_t i = 0; i < instruction->write_count; i++) {
                check_flight(wave, &instruction->writes[i], true, kind, flight);
            }
        }
    }
}
