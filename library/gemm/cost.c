#include "cost.h"

/* Arithmetic and memory traffic overlap, but not perfectly: this much of the shorter still counts. */
#define EXPOSED_SHARE 0.125

/* Workgroups in a cluster start and end together, which costs this much of a launch (measured on an H100). */
#define CLUSTER_SHARE 0.3

/* The tiles that have work to do, in all batches. */
static uint64_t live_tiles(const croc_kernel_traits *traits, const croc_shape *shape) {
    uint64_t rows = croc_ceil(shape->m, traits->tile_m);
    uint64_t columns = croc_ceil(shape->n, traits->tile_n);
    uint64_t tiles = shape->is_triangle ? (rows * columns + croc_max(rows, columns)) / 2 : rows * columns;
    return tiles * shape->batches;
}

/* Time is least just where the items fill the device a whole number of times, or, when the partial sums are the
 * larger cost, a part of it. */
size_t croc_split_choices(const croc_kernel_traits *traits, uint32_t units, const croc_shape *shape,
                          uint64_t choices[CROC_SPLIT_CHOICES]) {
    static const uint8_t eighths_filled[CROC_SPLIT_CHOICES - 1] = {1, 2, 4, 6, 8, 16, 24, 32, 40, 48, 64};
    uint64_t tiles = live_tiles(traits, shape);
    size_t count = 0;
    choices[count++] = 1;
    for (size_t i = 0; i < sizeof eighths_filled; i++) {
        uint64_t splits = croc_places(traits, units) * eighths_filled[i] / 8 / tiles;
        if (splits > choices[count - 1]) {
            choices[count++] = splits;
        }
    }
    return count;
}

/* The addresses in a pointer array are unknown, and count as aligned. */
static double step_cycles(const croc_kernel_traits *traits, const croc_shape *shape, const croc_plan *plan) {
    double unaligned_lines = 0;
    for (size_t side = 0; side < 2 && traits->fast_alignment; side++) {
        const croc_operand_shape *factor = &shape->factors[side];
        uint64_t bits = factor->line_stride | (factor->is_mappable ? factor->alignment : 0);
        if ((plan->packs[side].bytes ? plan->packs[side].line_stride : bits) % traits->fast_alignment) {
            unaligned_lines += side == 0 ? traits->tile_m : traits->tile_n;
        }
    }
    return traits->step_cycles + traits->unaligned_cycles * unaligned_lines / (traits->tile_m + traits->tile_n);
}

/* A round is the life of the groups that share a compute unit. */
static double round_cycles(const croc_kernel_traits *traits, double busy_step, uint64_t steps) {
    return (double)steps * (busy_step > traits->latency_cycles ? busy_step : traits->latency_cycles) +
           traits->tile_cycles;
}

static double arithmetic_cycles(const croc_kernel_traits *traits, uint32_t units, const croc_shape *shape,
                                const croc_plan *plan) {
    uint64_t steps = plan->k_per_split / traits->tile_k;
    uint64_t on_busiest = croc_ceil(live_tiles(traits, shape) * plan->splits, croc_places(traits, units));
    uint64_t full_rounds = on_busiest / traits->resident;
    uint64_t left_over = on_busiest % traits->resident;
    double step = step_cycles(traits, shape, plan);
    return (double)full_rounds * round_cycles(traits, traits->resident * step, steps) +
           (left_over ? round_cycles(traits, (double)left_over * step, steps) : 0);
}

double croc_cost(const croc_machine *machine, uint32_t units, const croc_kernel *kernel, const croc_shape *shape,
                 const croc_plan *plan) {
    double rate = machine->bytes_per_cycle;
    double bytes = 0;  /* that the GEMM kernel moves, if caches serve every repeat */
    double around = 0; /* cycles of the kernels before and after it */
    for (size_t side = 0; side < 2; side++) {
        const croc_operand_shape *factor = &shape->factors[side];
        double elements =
            (double)(side == 0 ? shape->m : shape->n) * shape->k * (factor->is_shared ? 1 : shape->batches);
        bytes += elements * croc_types[kernel->type].bytes;
        if (plan->packs[side].bytes) {
            around += machine->launch_cycles +
                      (elements * croc_types[factor->type].bytes + (double)plan->packs[side].bytes) / rate;
        }
    }
    double output = (double)shape->m * shape->n * shape->batches * croc_types[shape->output_type].bytes *
                    (shape->reads_c ? 2 : 1) * (shape->is_triangle ? 0.5 : 1);
    if (plan->partials.bytes) {
        around += machine->launch_cycles + ((double)plan->partials.bytes + output) / rate;
        output = (double)plan->partials.bytes;
    }
    around += kernel->traits.cluster > 1 ? CLUSTER_SHARE * machine->launch_cycles : 0;
    double memory = (bytes + output) / rate;
    double arithmetic = arithmetic_cycles(&kernel->traits, units, shape, plan);
    return around + (memory > arithmetic ? memory + EXPOSED_SHARE * arithmetic : arithmetic + EXPOSED_SHARE * memory);
}
