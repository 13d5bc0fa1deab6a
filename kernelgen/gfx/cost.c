/* What the selector knows of a kernel: its limits, and cycle counts that follow from its plan. */
#include "bits.h"
#include "emit.h"
#include "passes.h"

/* Round figures, in cycles, that match the simulator's cycle model. */
enum { MEMORY_LATENCY = 800, BARRIER_CYCLES = 150, PROLOGUE_CYCLES = 1200, CACHE_BYTES_PER_CYCLE = 64 };
enum { BAND_ROWS = 1024, MOST_BAND_HEIGHT = 8 };

static uint32_t resident_groups(const plan *shape, const program *code) {
    const chip *target = code->chip;
    const uint32_t registers = round_up(vector_registers(code), target->register_block);
    const uint32_t simd_waves = smaller(target->simd_registers / registers, shape->family->simd_waves);
    return smaller(simd_waves * UNIT_SIMDS / (shape->threads / shape->isa->wave),
                   shape->family->unit_lds_bytes / shape->lds_bytes);
}

/* Every offset within a tile must stay below OUT_OF_RANGE. */
static uint32_t largest_stride(const plan *shape) {
    uint32_t lines = shape->spec->tile_n;
    for (side_index which = SIDE_A; which < SIDES; which++) {
        lines = larger(lines, shape->sides[which].along_k ? shape->sides[which].lines : shape->spec->tile_k);
    }
    const uint32_t line_bytes = ACCESS_BYTES * (larger(shape->spec->tile_m, shape->spec->tile_k) + 1);
    return (OUT_OF_RANGE - line_bytes) / lines;
}

void estimate_traits(const plan *shape, const program *code, croc_kernel_traits *traits) {
    const kernel_spec *spec = shape->spec;
    const uint32_t waves = shape->threads / shape->isa->wave;
    const uint32_t wave_cycles = shape->multiplies * shape->atom->cycles;
    const uint32_t lds_ports = shape->family->lds_bytes_per_cycle / (4 * shape->family->lds_banks);
    const uint32_t lds_cycles = waves * (shape->sides[SIDE_A].lds_cycles + shape->sides[SIDE_B].lds_cycles) / lds_ports;
    const uint32_t load_cycles =
        (spec->tile_m + spec->tile_n) * spec->tile_k * shape->type->bytes / CACHE_BYTES_PER_CYCLE;
    const uint32_t busiest = larger(wave_cycles * waves / UNIT_SIMDS, larger(lds_cycles, load_cycles));
    const uint32_t step_cycles = busiest + (lds_cycles + load_cycles) / 8;
    *traits = (croc_kernel_traits){
        .tile_m = spec->tile_m,
        .tile_n = spec->tile_n,
        .tile_k = spec->tile_k,
        .band_height = smaller(divide_up(BAND_ROWS, spec->tile_m), MOST_BAND_HEIGHT),
        .threads = shape->threads,
        .cluster = 1,
        .alignment = shape->type->bytes,
        .max_stride = largest_stride(shape),
        .resident = resident_groups(shape, code),
        .step_cycles = larger(step_cycles, 1),
        .latency_cycles = larger(larger(step_cycles, wave_cycles) + BARRIER_CYCLES, MEMORY_LATENCY),
        .tile_cycles =
            PROLOGUE_CYCLES + 4 * shape->accumulators * shape->isa->issue_cycles * divide_up(waves, UNIT_SIMDS),
    };
}
