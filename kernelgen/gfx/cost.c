/* What the selector knows of a kernel: its limits, and cycle counts that follow from its plan. */
#include "bits.h"
#include "emit.h"
#include "passes.h"

/* Round figures that match the simulator's cycle model. */
enum {
    LOAD_CYCLES = 480,          /* from the L2 */
    FILL_CYCLES = 2500,         /* from a group's start to its first multiply, and from its last store to its end */
    WAVE_START_CYCLES = 150,    /* that a wave's prologue takes of the unit */
    EPILOGUE_INSTRUCTIONS = 4,  /* for each register of sums */
    RECORD_CYCLES = 1500,       /* to find an item's group, and read its record */
    STORE_BYTES_PER_CYCLE = 10, /* of a unit, while all store */
};
enum { BAND_ROWS = 1024, MOST_BAND_HEIGHT = 8, MOST_RESIDENT = 64 };

static uint32_t resident_groups(const plan *shape, const program *code) {
    const chip *target = code->chip;
    const uint32_t registers = croc_round_up_u32(vector_registers(code), target->register_block);
    const uint32_t simd_waves = croc_min_u32(target->simd_registers / registers, shape->family->simd_waves);
    return croc_min_u32(croc_min_u32(simd_waves * UNIT_SIMDS / (shape->threads / shape->isa->wave), MOST_RESIDENT),
                        shape->family->unit_lds_bytes / shape->lds_bytes);
}

uint32_t largest_stride(const plan *shape) {
    uint32_t lines = shape->spec->tile_n;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        lines = croc_max_u32(lines, shape->sides[which].along_k ? shape->sides[which].lines : shape->spec->tile_k);
    }
    const uint32_t line_bytes = ACCESS_BYTES * (croc_max_u32(shape->spec->tile_m, shape->spec->tile_k) + 1);
    return (OUT_OF_RANGE - line_bytes) / lines;
}

/* In one step. A chunk of MX scales fills only half of a cache line. */
static uint32_t loaded_bytes(const plan *shape) {
    uint32_t bytes = 0;
    for (const side_plan *side = shape->sides; side < shape->sides + SIDES; side++) {
        bytes += side->lines * (memory_bytes(side, shape->spec->tile_k) + 2 * 4 * shape->scales.step_words);
    }
    return bytes;
}

void estimate_traits(const plan *shape, const program *code, croc_kernel_traits *traits) {
    const kernel_spec *spec = shape->spec;
    const uint32_t waves = shape->threads / shape->isa->wave;
    const uint32_t wave_cycles = shape->multiplies * shape->atom->cycles;
    const uint32_t lds_cycles =
        waves * (shape->sides[SIDE_A].lds_cycles + shape->sides[SIDE_B].lds_cycles) / shape->family->lds_ports;
    const uint32_t load_cycles = loaded_bytes(shape) / shape->family->cache_bytes_per_cycle;
    const uint32_t busiest =
        croc_max_u32(croc_ceil_u32(wave_cycles * waves, UNIT_SIMDS), croc_max_u32(lds_cycles, load_cycles));
    /* The units overlap the less, the nearer the others come to the busiest. Loads also have a price of their
     * own, since real caches miss where the model's do not. */
    const uint64_t others = (uint64_t)lds_cycles * lds_cycles + (uint64_t)load_cycles * load_cycles;
    const uint32_t step_cycles = busiest + (uint32_t)(others / busiest / 6) + load_cycles / 16;
    const uint32_t resident = resident_groups(shape, code);
    const uint32_t output_bytes = spec->tile_m * spec->tile_n * croc_types[shape->type->output].bytes;
    *traits = (croc_kernel_traits){
        .tile_m = spec->tile_m,
        .tile_n = spec->tile_n,
        .tile_k = spec->tile_k,
        .band_height = croc_min_u32(croc_ceil_u32(BAND_ROWS, spec->tile_m), MOST_BAND_HEIGHT),
        .threads = shape->threads,
        .cluster = 1,
        .reach_percent = 100,
        .persistent = takes_groups(shape),
        .alignment = shape->type->bytes,
        .max_stride = largest_stride(shape),
        .capabilities = (fuses(shape) ? CROC_FUSES : 0) | (narrows(shape) ? CROC_NARROWS : 0) |
                        (quantizes(shape) ? CROC_QUANTIZES : 0) |
                        (mixed_forms(shape->atom) || is_microscaled(shape) ? CROC_MIXES : 0) | shape->modes,
        .resident = resident,
        .step_cycles = step_cycles,
        .latency_cycles =
            croc_max_u32(croc_max_u32(step_cycles, wave_cycles + lds_cycles / 4), LOAD_CYCLES + busiest / 2),
        .tile_cycles = croc_max_u32(FILL_CYCLES, WAVE_START_CYCLES * waves * resident) +
                       (takes_groups(shape) ? RECORD_CYCLES : 0) + output_bytes / STORE_BYTES_PER_CYCLE +
                       EPILOGUE_INSTRUCTIONS * shape->accumulators * shape->isa->issue_cycles,
    };
}
