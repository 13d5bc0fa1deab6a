/* What one instruction costs: by its kind, and for memory by its coalescing and its bank conflicts. */
#include "memory.h"
#include "model.h"

enum { LARGEST_PHASE = 32 };

/* CDNA serves a 16-byte read in phases that pair lanes 0-3 with 20-23, 4-7 with 16-19, and so on (Composable Kernel's
 * notes on LDS bank conflicts). gfx950 joins those two by two (the HipKittens paper, arXiv 2511.08083). All other
 * phases are runs of lanes. */
static uint32_t lane_in_phase(const sim_arch *arch, const sim_access *access, uint32_t place) {
    if (sim_is_rdna(arch) || access->bytes < 12 || access->action != ACTION_LOAD) {
        return place;
    }
    static const uint8_t quads[] = {0, 3, 1, 2};
    uint32_t quad = quads[place / 8 % 4];
    return (place & 32) + (place & 4 ? 16 + (quad ^ 1) * 4 : quad * 4) + place % 4;
}

/* A phase is as many lanes as would fill the banks. It takes a cycle for each different address in its busiest bank. */
void sim_count_banks(sim_wave *wave, const sim_access *access, uint64_t lanes) {
    const sim_arch *arch = wave->group->arch;
    uint32_t banks = arch->family == SIM_GFX950 && access->action == ACTION_LOAD && access->bytes > 4 ? 64 : 32;
    /* A wide access takes a run of banks, which can count as one wide bank. */
    uint32_t width_log2 = access->bytes > 8 ? 4 : access->bytes > 4 ? 3 : 2, phase = banks * 4 >> width_log2;
    for (uint32_t first = 0; first < wave->lanes; first += phase) {
        uint32_t held[LARGEST_PHASE][LARGEST_PHASE], cycles = 0;
        uint8_t counts[LARGEST_PHASE] = {0};
        for (uint32_t i = 0; i < phase; i++) {
            uint32_t lane = lane_in_phase(arch, access, first + i);
            if (!(lanes >> lane & 1)) {
                continue;
            }
            uint32_t word = (uint32_t)access->address[lane] >> width_log2, bank = word & (phase - 1), known = 0;
            while (known < counts[bank] && (held[bank][known] != word || access->action == ACTION_ATOMIC)) {
                known++;
            }
            if (known == counts[bank]) {
                held[bank][counts[bank]++] = word;
                cycles = counts[bank] > cycles ? counts[bank] : cycles;
            }
        }
        wave->step.lds_cycles += (uint16_t)(cycles + !cycles);
        wave->step.lds_conflicts += (uint16_t)(cycles - !!cycles);
    }
}

static void note_misses(sim_group *group, uint64_t address, bool is_store, uint32_t misses) {
    sim_traffic *traffic = group->traffic;
    sim_allocation allocation = sim_find_allocation(group, address);
    uint32_t i = 0;
    while (i < traffic->allocation_count && traffic->allocations[i].base != allocation.base) {
        i++;
    }
    if (i == KNOWN_ALLOCATIONS) {
        traffic->allocations[--i].bytes = UINT64_MAX;
    } else if (i == traffic->allocation_count) {
        traffic->allocations[traffic->allocation_count++] = allocation;
    }
    traffic->misses[i][is_store] += misses;
}

/* The L1 cache is taken as 16 KiB for each workgroup, direct-mapped by a hash. Stores write through it. */
void sim_count_sectors(sim_wave *wave, const sim_access *access, uint64_t lanes) {
    uint64_t sectors[2 * MAX_LANES];
    uint32_t count = 0, misses = 0;
    for (uint64_t left = lanes; left; left &= left - 1) {
        uint64_t address = access->address[sim_first_lane(left)], last = (address + access->bytes - 1) / SECTOR_BYTES;
        for (uint64_t sector = address / SECTOR_BYTES; sector <= last; sector++) {
            uint32_t known = count;
            while (known > 0 && sectors[known - 1] != sector) {
                known--;
            }
            sectors[count] = sector;
            count += known == 0;
        }
    }
    bool is_store = access->action != ACTION_LOAD;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *slot = &wave->group->cached[(sectors[i] * 0x9e3779b97f4a7c15ULL >> 32) % CACHED_SECTORS];
        misses += is_store || *slot != sectors[i];
        *slot = is_store ? *slot : sectors[i];
    }
    if (misses) {
        note_misses(wave->group, access->address[sim_first_lane(lanes)], is_store, misses);
    }
    wave->step.sectors += (uint16_t)count;
    wave->step.misses += (uint16_t)misses;
}

/* Latencies that AMD does not publish. They are round figures of the size that public microbenchmarks report, the same
 * for every kernel and target. */
enum { LDS_LATENCY = 64, SCALAR_MEMORY_LATENCY = 160, CACHE_HIT_LATENCY = 120, BRANCH_CYCLES = 12 };

static sim_cost cost_of(sim_pipe pipe, uint32_t issue, uint32_t busy, uint32_t vector, uint32_t latency) {
    return (sim_cost){(uint16_t)pipe, (uint16_t)issue, (uint16_t)busy, (uint16_t)vector, (uint16_t)latency};
}

/* Cycles for each one of an f32 instruction, from the products' ratios of FP64 to FP32 peak. */
static uint32_t double_slowdown(const sim_arch *arch) {
    if (sim_has_unified_registers(arch)) {
        return 1;
    }
    if (arch->family == SIM_GFX908 || strcmp(arch->name, "gfx906") == 0) {
        return 2;
    }
    return arch->major >= 11 ? 32 : 16;
}

/* gfx9 gives each wave a turn every four cycles, and runs it through 16 lanes. RDNA issues every cycle to 32 lanes, and
 * a result takes five (AMD's GCN and RDNA white papers). gfx11's second ALU serves a dual issue or a wave of 64. */
static sim_cost vector_cost(const sim_arch *arch, uint32_t wave_size, const sim_instruction *instruction) {
    uint32_t traits = instruction->traits, turn = sim_is_rdna(arch) ? 1 : 4;
    if (traits & IS_MATRIX) {
        /* AMD's calculator: only XDL instructions leave the vector pipe free, after their issue. */
        uint32_t cycles = 4U * instruction->passes;
        return cost_of(PIPE_MATRIX, turn, cycles, traits & IS_XDL ? turn : cycles, cycles);
    }
    bool uses_both_alus = arch->major >= 11 && instruction->flops && instruction->vector.passes == 1;
    uint32_t issue = sim_is_rdna(arch) && wave_size == 64 && !uses_both_alus ? 2 : turn;
    uint32_t busy = issue * (traits & IS_DOUBLE ? double_slowdown(arch) : 1) *
                    (traits & (IS_TRANSCENDENTAL | IS_SLOW_INTEGER) ? 4 : 1);
    if (!sim_is_rdna(arch)) {
        return cost_of(PIPE_VECTOR, busy, busy, 0, busy);
    }
    return cost_of(traits & IS_TRANSCENDENTAL ? PIPE_TRANSCENDENTAL : PIPE_VECTOR, issue, busy, 0, busy + 4);
}

sim_cost sim_instruction_cost(const sim_arch *arch, uint32_t wave_size, const sim_instruction *instruction) {
    uint32_t traits = instruction->traits, turn = sim_is_rdna(arch) ? 1 : 4;
    if (traits & IS_VALU) {
        return vector_cost(arch, wave_size, instruction);
    }
    if (traits & (IS_LDS | IS_VMEM)) {
        uint32_t issue = sim_is_rdna(arch) ? wave_size / 32 : turn;
        return cost_of(traits & IS_LDS ? PIPE_LDS : PIPE_MEMORY, issue, issue, 0,
                       traits & IS_LDS ? LDS_LATENCY : CACHE_HIT_LATENCY);
    }
    if (traits & (IS_SALU | IS_SMEM)) {
        return cost_of(PIPE_SCALAR, turn, turn, 0, traits & IS_SMEM ? SCALAR_MEMORY_LATENCY : 2);
    }
    return cost_of(PIPE_NONE, turn * instruction->wait_states, 0, 0, traits & IS_BRANCH ? BRANCH_CYCLES : 0);
}
