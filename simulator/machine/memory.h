/* Memory instructions. Each address space turns the lanes' addresses into host pointers, and checks them; the moving
 * of bytes to and from registers is then the same for all. */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include "wave.h"

enum {
    WIDEST_ACCESS = 16,
    SCRATCH_BASE = 1 << 24,    /* what the scratch descriptor claims; it is never dereferenced */
    BUFFER_ADDS_LANE = 1 << 23 /* in a descriptor's last word */
};

typedef struct {
    sim_action action;
    uint32_t bytes;
    uint64_t dirty;   /* the lanes whose `shadow` is in use; the others' bytes are clean */
    uint64_t spilled; /* the lanes whose store is staged, and only in part in range */
    uint8_t spilled_bytes[MAX_LANES];
    uint64_t address[MAX_LANES];
    uint8_t *at[MAX_LANES];
    uint8_t shadow[MAX_LANES][WIDEST_ACCESS];
    uint8_t staging[MAX_LANES][WIDEST_ACCESS]; /* stands in for memory that a lane does not reach */
} sim_access;

/* Each sets `at` for the lanes. Before a store, `dirty` and `shadow` describe the data; a load adds to them. */
void sim_reach_global(sim_wave *wave, sim_access *access, uint64_t lanes);
void sim_reach_scratch(sim_wave *wave, sim_access *access, uint64_t lanes);
void sim_reach_buffer(sim_wave *wave, const sim_memory_part *part, sim_access *access, uint64_t active);
/* `queue` says which counter tells when the access is over. */
void sim_reach_lds(sim_wave *wave, sim_access *access, uint64_t lanes, sim_queue_kind queue);

typedef struct {
    uint64_t first, last;
    uint64_t bits; /* set in any address */
} sim_span;

/* When a whole wave takes part, one test of its addresses' span can stand for all of theirs. */
SIM_INLINE bool sim_span_of(const sim_wave *wave, const sim_access *access, uint64_t active, sim_span *span) {
    uint32_t lanes = wave->lanes;
    uint64_t first = UINT64_MAX, last = 0, bits = 0;
    if (active != wave->all_lanes) {
        return false;
    }
    EACH_LANE(uint64_t address = access->address[l]; first = address < first ? address : first;
              last = address > last ? address : last; bits |= address)
    *span = (sim_span){first, last, bits};
    return true;
}

SIM_INLINE void sim_point_into(sim_access *access, uintptr_t base, uint32_t lanes) {
    EACH_LANE(access->at[l] = (uint8_t *)(base + access->address[l]))
}

/* Gives a lane zeros to read, and drops what it writes. */
void sim_stand_in(sim_access *access, uint32_t lane);

/* The allocation that holds `address`, or an empty one. */
sim_allocation sim_find_allocation(sim_group *group, uint64_t address);
void sim_report_outside(sim_wave *wave, int32_t lane, uint64_t address, uint32_t bytes);

void sim_reset_lds(sim_group *group);
void sim_forget_lds(sim_wave *wave);
/* At a barrier, a wave tells which of its accesses are over, and learns the same of the others. */
void sim_publish_lds(sim_wave *wave);
void sim_acquire_lds(sim_wave *wave);

/* What an access costs, for the cycle model. */
void sim_count_banks(sim_wave *wave, const sim_access *access, uint64_t lanes);
void sim_count_sectors(sim_wave *wave, const sim_access *access, uint64_t lanes);

void sim_run_memory(sim_wave *wave, const sim_instruction *instruction);
void sim_run_scalar_load(sim_wave *wave, const sim_instruction *instruction);
void sim_run_cache_control(sim_wave *wave, const sim_instruction *instruction);

bool sim_atomic_named(const char *name, uint8_t *atomic);
bool sim_atomic_compares(uint8_t atomic);
uint64_t sim_apply_atomic(const sim_memory_part *part, uint64_t old, uint64_t data, uint64_t other);

#endif
