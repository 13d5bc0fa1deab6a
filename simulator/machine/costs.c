/* What one access costs the LDS and the memory system, from its lanes' addresses. */
#include "memory.h"

enum { SECTOR_BYTES = 64, LARGEST_BANK_COUNT = 64 };

/* CDNA serves a 16-byte read in phases that pair lanes 0-3 with 20-23, 4-7 with 16-19, and so on (Composable Kernel's
 * notes on LDS bank conflicts). All other phases are runs of lanes. */
static uint32_t lane_in_phase(const sim_arch *arch, const sim_access *access, uint32_t place) {
    if (sim_is_rdna(arch) || access->bytes < 12 || access->action != ACTION_LOAD) {
        return place;
    }
    uint32_t quad = place / 8 % 4;
    return (place & 32) + (place & 4 ? 16 + (quad ^ 1) * 4 : quad * 4) + place % 4;
}

/* A phase is as many lanes as would fill the banks. It takes a cycle for each different dword in its busiest bank. */
void sim_count_banks(sim_wave *wave, const sim_access *access, uint64_t lanes) {
    const sim_arch *arch = wave->group->arch;
    uint32_t banks = arch->family == SIM_GFX950 && access->action == ACTION_LOAD && access->bytes > 4 ? 64 : 32;
    uint32_t words = (access->bytes + 3) / 4, phase = banks / (words == 3 ? 4 : words);
    for (uint32_t first = 0; first < wave->lanes; first += phase) {
        uint32_t held[LARGEST_BANK_COUNT][MAX_LANES], counts[LARGEST_BANK_COUNT] = {0}, cycles = 0;
        for (uint32_t i = 0; i < phase * words; i++) {
            uint32_t lane = lane_in_phase(arch, access, first + i / words);
            if (!(lanes >> lane & 1)) {
                continue;
            }
            uint32_t word = (uint32_t)access->address[lane] / 4 + i % words, bank = word % banks, known = 0;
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

void sim_count_sectors(sim_wave *wave, const sim_access *access, uint64_t lanes) {
    uint64_t sectors[2 * MAX_LANES];
    uint32_t count = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint64_t address = access->address[sim_first_lane(lanes)];
        for (uint64_t sector = address / SECTOR_BYTES; sector <= (address + access->bytes - 1) / SECTOR_BYTES;
             sector++) {
            uint32_t known = count;
            while (known > 0 && sectors[known - 1] != sector) {
                known--;
            }
            if (known == 0) {
                sectors[count++] = sector;
            }
        }
    }
    wave->step.sectors += (uint16_t)count;
}
