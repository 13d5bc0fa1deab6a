#include "cost.h"

enum { CACHE_LINE_BYTES = 128, STORE_UNIT_BYTES = 16, WORD_BYTES = 4 };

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

static uint64_t line_stride_of(const croc_shape *shape, const croc_plan *plan, size_t side) {
    return plan->packs[side].bytes ? plan->packs[side].line_stride : shape->factors[side].line_stride;
}

/* The rows or columns of the average tile that lie inside the matrix. */
static double filled(uint32_t extent, uint32_t tile) {
    return (double)extent / (double)croc_ceil(extent, tile);
}

/* The addresses in a pointer array are unknown, and count as aligned. */
static double step_cycles(const croc_kernel_traits *traits, const croc_shape *shape, const croc_plan *plan) {
    double lines = traits->tile_m + traits->tile_n;
    double unaligned_lines = 0;
    for (size_t side = 0; side < 2 && traits->fast_alignment; side++) {
        const croc_operand_shape *factor = &shape->factors[side];
        uint64_t bits = plan->packs[side].bytes ? plan->packs[side].line_stride : factor->alignment;
        if (bits % traits->fast_alignment) {
            double share = traits->word_percent && bits % WORD_BYTES == 0 ? traits->word_percent / 100.0 : 1;
            unaligned_lines += share * (side == 0 ? traits->tile_m : traits->tile_n);
        }
    }
    double idle_lines = lines - filled(shape->m, traits->tile_m) - filled(shape->n, traits->tile_n);
    return traits->step_cycles +
           (traits->unaligned_cycles * unaligned_lines - traits->load_cycles * idle_lines) / lines;
}

static double item_cycles(const croc_kernel_traits *traits, const croc_shape *shape, const croc_plan *plan) {
    double share =
        filled(shape->m, traits->tile_m) / traits->tile_m * filled(shape->n, traits->tile_n) / traits->tile_n;
    bool is_wide = plan->partials.bytes || shape->output_stride % STORE_UNIT_BYTES;
    return traits->tile_cycles - traits->store_cycles * (1 - share) + (is_wide ? traits->wide_cycles * share : 0);
}

/* A round is the life of the groups that share a compute unit. */
static double arithmetic_cycles(const croc_kernel_traits *traits, uint32_t units, const croc_shape *shape,
                                const croc_plan *plan) {
    double whole_steps = (double)plan->k_per_split / traits->tile_k;
    double unfilled = whole_steps - (double)shape->k / plan->splits / traits->tile_k;
    double steps = whole_steps - unfilled * traits->tail_percent / 100;
    uint64_t items = live_tiles(traits, shape) * plan->splits;
    uint64_t on_busiest = croc_ceil(items, croc_places(traits, units));
    uint64_t full_rounds = on_busiest / traits->resident;
    uint64_t left_over = on_busiest % traits->resident;
    double step = step_cycles(traits, shape, plan);
    double item = item_cycles(traits, shape, plan);
    double last_groups =
        (double)left_over + (items > croc_places(traits, units) / 2 ? traits->uneven_percent / 100.0 : 0);
    return (double)full_rounds * (steps * croc_max(traits->resident * step, traits->latency_cycles) + item) +
           (left_over ? steps * croc_max(last_groups * step, traits->latency_cycles) + item : 0);
}

/* Every tile across from a factor reads it again. */
static uint64_t readers_of(const croc_kernel_traits *traits, const croc_shape *shape, size_t side) {
    return side == 0 ? croc_ceil(shape->n, traits->tile_n) : croc_ceil(shape->m, traits->tile_m);
}

/* With a small factor and many tiles, they queue for its few lines. */
static double reread_cycles(const croc_kernel_traits *traits, const croc_shape *shape, const croc_plan *plan,
                            size_t side) {
    double lines =
        CACHE_LINE_BYTES / (double)croc_min(croc_max(line_stride_of(shape, plan, side), 1), CACHE_LINE_BYTES);
    return (double)readers_of(traits, shape, side) * (shape->factors[side].is_shared ? shape->batches : 1) * lines *
           traits->reread_percent / 100;
}

double croc_cost(const croc_machine *machine, uint32_t units, const croc_kernel *kernel, const croc_shape *shape,
                 const croc_plan *plan) {
    const croc_kernel_traits *traits = &kernel->traits;
    double rate = machine->bytes_per_cycle;
    double bytes = 0;                     /* that the GEMM kernel moves to and from memory */
    double repeats = 0;                   /* and reads again */
    double around = traits->start_cycles; /* and the cycles of the kernels before and after it */
    double queueing = 0;
    for (size_t side = 0; side < 2; side++) {
        const croc_operand_shape *factor = &shape->factors[side];
        double elements =
            (double)(side == 0 ? shape->m : shape->n) * shape->k * (factor->is_shared ? 1 : shape->batches);
        double loads = (double)readers_of(traits, shape, side) * (side == 0 ? shape->m : shape->n) * shape->k *
                       shape->batches * (shape->is_triangle ? 0.5 : 1);
        bytes += elements * croc_types[kernel->type].bytes;
        repeats += (loads - elements) * croc_types[kernel->type].bytes;
        queueing = croc_max(queueing, reread_cycles(traits, shape, plan, side));
        if (plan->packs[side].bytes) {
            around += machine->launch_cycles +
                      (elements * croc_types[factor->type].bytes + (double)plan->packs[side].bytes) / rate;
        }
    }
    double output = (double)shape->m * shape->n * shape->batches * croc_types[shape->output_type].bytes *
                    (shape->reads_c ? 2 : 1) * (shape->is_triangle ? 0.5 : 1);
    if (plan->partials.bytes) {
        around += (double)machine->launch_cycles + machine->sum_cycles + ((double)plan->partials.bytes + output) / rate;
        output = (double)plan->partials.bytes;
    }
    double traffic = (bytes + output) * (traits->traffic_percent ? traits->traffic_percent : 100) +
                     repeats * machine->repeat_percent;
    double memory = traffic / 100 / rate;
    double arithmetic = arithmetic_cycles(traits, units, shape, plan);
    double longer = croc_max(memory, arithmetic);
    uint32_t exposed_percent = traits->exposed_percent ? traits->exposed_percent : machine->exposed_percent;
    return around + queueing + longer + (memory + arithmetic - longer) * exposed_percent / 100;
}
