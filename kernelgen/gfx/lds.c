/* Where a tile lies in LDS, and the search for a layout free of bank conflicts. */
#include "bits.h"
#include "plan.h"

enum { MAX_LANES = 64, MAX_BANKS = 64 };
enum { NARROW_BANKS = 32 }; /* where there are more, only wide reads use them */

/* Swaps the field of `low` values that starts at weight `grain` with the field of `high` values above it. */
static uint32_t swap_fields(uint32_t value, uint32_t grain, uint32_t low, uint32_t high) {
    const uint32_t both = value / grain % (low * high);
    return value + (both % low * high + both / low - both) * grain;
}

uint32_t position_of_line(const side_plan *side, uint32_t line) {
    return swap_fields(line, side->read_lines, side->run / side->read_lines, side->lanes);
}

uint32_t line_at_position(const side_plan *side, uint32_t position) {
    return swap_fields(position, side->read_lines, side->lanes, side->run / side->read_lines);
}

uint32_t lds_address(const side_plan *side, uint32_t position, uint32_t k) {
    const uint32_t plane = k / side->k_pack;
    const uint32_t offset = position * side->k_pack_bytes + k % side->k_pack * side->lds_bits / 8;
    const uint32_t flips = (plane << side->plane_shift | offset) >> side->swizzle_shift & side->swizzle_mask;
    return (plane * side->pitch + offset) ^ flips;
}

/* LDS serves neighbouring lanes together, as many as fill its banks once. Such a group takes as many cycles as its
 * busiest bank has different words. */
static uint32_t access_cycles(const plan *shape, const uint32_t addresses[MAX_LANES], uint32_t bytes, uint32_t banks) {
    const uint32_t together = croc_min_u32(shape->isa->wave, banks * 4 / bytes);
    uint32_t cycles = 0;
    for (uint32_t first = 0; first < shape->isa->wave; first += together) {
        uint32_t words[MAX_BANKS] = {0};
        uint32_t busiest = 0;
        for (uint32_t lane = first; lane < first + together; lane++) {
            uint32_t first_alike = first;
            while (addresses[first_alike] != addresses[lane]) {
                first_alike++;
            }
            if (first_alike == lane) {
                busiest = croc_max_u32(busiest, ++words[addresses[lane] / 4 % banks]);
            }
        }
        cycles += busiest;
    }
    return cycles;
}

/* The layout is linear, so the first access of the first wave stands for all. */
static void count_cycles(const plan *shape, side_plan *side) {
    uint32_t reads[MAX_LANES] = {0};
    uint32_t writes[MAX_LANES] = {0};
    /* CDNA serves a 16-byte read's lanes 0 to 3 with 20 to 23, and so on; with 64 banks, 12 to 15 and 24 to 27 join
     * them (measured in the HipKittens paper, arXiv 2511.08083). */
    static const uint8_t quad_order[] = {0, 4, 6, 2, 5, 1, 3, 7};
    const bool crosses_halves = (shape->family->id & ANY_CDNA) && side->read_lines * side->k_pack_bytes == ACCESS_BYTES;
    for (uint32_t lane = 0; lane < shape->isa->wave; lane++) {
        const uint32_t served = crosses_halves ? lane / 32 * 32 + quad_order[lane / 4 % 8] * 4 + lane % 4 : lane;
        reads[served] = lds_address(side, (lane >> side->lane_shift) % side->lanes * side->read_lines,
                                    lane / side->lanes % shape->atom->groups * side->group_k);
        const uint32_t adjacent = side->adjacent_threads;
        const uint32_t line = lane / adjacent % side->threads_along_lines * side->block_lines;
        const uint32_t block = lane % adjacent + lane / adjacent / side->threads_along_lines * adjacent;
        writes[lane] = lds_address(side, side->along_k ? line : position_of_line(side, line), block * side->block_k);
    }
    const uint32_t line_bytes = fragment_bytes(side, shape->spec->tile_k);
    const struct {
        const uint32_t *addresses;
        uint32_t bytes, bytes_per_step;
        bool is_write;
    } accesses[] = {
        {reads, side->read_lines * side->k_pack_bytes, side->repeats * line_bytes / shape->atom->groups, false},
        {writes, side->write_lines * side->write_k * side->lds_bits / 8,
         side->lines * fragment_bytes(side, side->copied_k) / shape->threads, true},
    };
    side->lds_cycles = side->conflict_cycles = 0;
    for (size_t i = 0; i < sizeof accesses / sizeof accesses[0]; i++) {
        const uint32_t bytes = accesses[i].bytes;
        const uint32_t count = accesses[i].bytes_per_step / bytes;
        const uint32_t banks = accesses[i].is_write || bytes == 4 ? NARROW_BANKS : shape->family->lds_banks;
        const uint32_t cycles = access_cycles(shape, accesses[i].addresses, bytes, banks);
        /* A write's address and data reach LDS a register at a time, for half a wave64. */
        const uint32_t delivery = accesses[i].is_write ? (1 + bytes / 4) * shape->isa->wave / 32 : 0;
        side->lds_cycles += count * croc_max_u32(cycles, delivery);
        side->conflict_cycles += count * (cycles - croc_ceil_u32(shape->isa->wave * bytes / 4, banks));
    }
}

void choose_swizzle(const plan *shape, side_plan *side) {
    /* Offsets beyond this may carry from a wave's part into an instruction's, and must stay out of the swizzle. */
    const uint32_t linear_bytes =
        is_power_of_two(side->repeats) ? UINT32_MAX : binary_factor(side->repeats) * side->lanes * side->k_pack_bytes;
    const bool is_padded = side->pitch > side->lines * side->k_pack_bytes;
    const uint32_t mask_limit =
        croc_min_u32(linear_bytes, is_padded ? binary_factor(side->pitch) : shape->family->lds_banks * 4);
    while (1U << side->plane_shift < side->pitch) {
        side->plane_shift++;
    }
    count_cycles(shape, side);
    side_plan trial = *side;
    /* Narrow masks come first, since each bit doubles the address registers. */
    for (uint32_t span = 2; span * ACCESS_BYTES <= mask_limit; span *= 2) {
        for (uint32_t low = ACCESS_BYTES; low * span <= mask_limit; low *= 2) {
            trial.swizzle_mask = (span - 1) * low;
            for (trial.swizzle_shift = 1; trial.swizzle_shift < side->plane_shift + 4; trial.swizzle_shift++) {
                count_cycles(shape, &trial);
                const uint32_t offset_bits = (trial.swizzle_mask << trial.swizzle_shift) % (1U << side->plane_shift);
                if (offset_bits < linear_bytes && trial.conflict_cycles < side->conflict_cycles) {
                    *side = trial;
                }
            }
        }
    }
}
