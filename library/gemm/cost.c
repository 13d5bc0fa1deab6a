/* The loops over lanes have no branches and no conditional loads, so that the compiler makes SIMD code of them. */
#include "cost.h"

#include <float.h>

/* Work items are counted in 31 bits. The margin covers the rounding of floats. */
#define MOST_ITEMS 2.147e9F

/* Even a hidden load costs this part of its latency. The corrections find the true one. */
#define LEAST_STALL_SHARE 0.125F

/* Time is least just where the work items fill a whole number of waves or, when the partial sums cost more, a part of
 * one. The 0 stands for no split. */
static const float waves_to_fill[CROC_SPLIT_CHOICES] = {0, 0.25F, 0.5F, 0.75F, 1, 2, 3, 4, 6, 8};

typedef struct {
    float tiles; /* that have work to do, in all batches */
    float slots; /* as croc_slots gives them */
    float steps, most_splits;
    float loaded_lines; /* the rows of A and columns of B in the average tile */
} tiling;

CROC_INLINE tiling tiling_of(const croc_kernel_vector *vector, size_t lane, const croc_workload *work) {
    float rows = ceilf(work->m / vector->tile_m[lane]);
    float columns = ceilf(work->n / vector->tile_n[lane]);
    float grid = rows * columns;
    float steps = croc_max(ceilf(work->k / vector->tile_k[lane]), 1);
    float live = work->triangle > 0 ? floorf((grid + croc_max(rows, columns)) / 2) : grid;
    return (tiling){live * work->batches,
                    croc_max(floorf(work->units * vector->reach_percent[lane] / (100 * vector->cluster[lane])), 1),
                    steps, croc_min(croc_min(steps, work->most_splits), floorf(MOST_ITEMS / grid)),
                    (work->m * columns + work->n * rows) / grid};
}

/* The small addend keeps a whole quotient from rounding down. */
CROC_INLINE float splits_to_fill(float waves, float splits_per_wave) {
    return floorf(waves * splits_per_wave + 0x1p-10F);
}

typedef struct {
    float splits;
    float terms[CROC_TERM_COUNT];
    float even_mainloop; /* if all compute units had equal shares */
} estimate;

/* k is cut into equal ranges of whole steps, none of them empty. `share` is of the tiles that are counted. */
CROC_INLINE estimate estimate_of(const croc_kernel_vector *vector, size_t lane, const croc_workload *work, tiling cut,
                                 float wanted_splits, float share) {
    float steps = ceilf(cut.steps / croc_max(croc_min(wanted_splits, cut.most_splits), 1));
    float splits = ceilf(cut.steps / steps);
    float on_busiest = ceilf(cut.tiles * splits / cut.slots);
    float resident = vector->resident[lane];
    float earlier_waves = ceilf(on_busiest / resident) - 1;
    float step = vector->step_cycles[lane];
    float latency = vector->latency_cycles[lane];
    float stall = croc_max(latency - resident * step, LEAST_STALL_SHARE * latency);
    float last_stall = croc_max(latency - (on_busiest - earlier_waves * resident) * step, LEAST_STALL_SHARE * latency);
    float reduces = croc_max(croc_min(splits - 1, 1), work->needs_partials);
    float partials = splits * work->partial_cycles;
    return (estimate){
        splits,
        {[CROC_TERM_LAUNCH] = work->launch_cycles,
         [CROC_TERM_PACKING] = share * work->packing_cycles,
         [CROC_TERM_EPILOGUE] = (earlier_waves + 1) * vector->tile_cycles[lane],
         [CROC_TERM_REDUCTION_LAUNCH] = reduces * work->launch_cycles,
         [CROC_TERM_REDUCTION_MEMORY] = share * reduces * (partials + work->output_cycles),
         [CROC_TERM_MAINLOOP] = steps * step * on_busiest,
         [CROC_TERM_STALLS] = steps * (earlier_waves * stall + last_stall),
         [CROC_TERM_MEMORY] = share * (work->input_cycles + reduces * partials + (1 - reduces) * work->output_cycles),
         [CROC_TERM_CACHE] = cut.tiles * cut.loaded_lines * work->line_cycles},
        cut.steps * step * cut.tiles / cut.slots};
}

CROC_INLINE estimate corrected(estimate plan, const croc_term_lanes *factors, size_t lane) {
#pragma GCC unroll 16
    for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
        plan.terms[term] *= factors->of[term][lane];
    }
    plan.even_mainloop *= factors->of[CROC_TERM_MAINLOOP][lane];
    return plan;
}

/* No plan with this many splits or more takes less, however evenly its work is spread. */
CROC_INLINE float lower_bound(estimate plan) {
    return croc_serial_cycles(plan.terms) + croc_max(plan.even_mainloop, croc_traffic_cycles(plan.terms));
}

CROC_INLINE tiling tiling_in(const croc_pricing *lanes, size_t lane) {
    return (tiling){lanes->tiles[lane], lanes->slots[lane], lanes->steps[lane], lanes->most_splits[lane],
                    lanes->loaded_lines[lane]};
}

CROC_INLINE float least_of(const float values[CROC_LANES]) {
    float least = FLT_MAX;
#pragma GCC unroll 1
    for (size_t lane = 0; lane < CROC_LANES; lane++) {
        least = croc_min(least, values[lane]);
    }
    return least;
}

CROC_INLINE float greatest_of(const float values[CROC_LANES]) {
    float greatest = 0;
#pragma GCC unroll 1
    for (size_t lane = 0; lane < CROC_LANES; lane++) {
        greatest = croc_max(greatest, values[lane]);
    }
    return greatest;
}

CROC_INLINE size_t lane_of(const float values[CROC_LANES], float value) {
    size_t lane = 0;
    while (lane < CROC_LANES - 1 && values[lane] != value) {
        lane++;
    }
    return lane;
}

CROC_INLINE void take_lead(const croc_pricing *lanes, croc_leader *leader) {
    float least = least_of(lanes->cycles);
    if (least < leader->cycles) {
        size_t lane = lane_of(lanes->cycles, least);
        leader->kernel = lanes->vector->kernels[lane];
        leader->splits = lanes->splits[lane];
        leader->cycles = least;
    }
}

CROC_SIMD void croc_price_first_plans(croc_pricing *restrict lanes, uint32_t first, uint32_t end,
                                      croc_leader *restrict leader) {
    const croc_kernel_vector *restrict vector = lanes->vector;
#pragma GCC unroll 1
    for (uint32_t lane = 0; lane < CROC_LANES; lane++) {
        tiling cut = tiling_of(vector, lane, &lanes->work);
        cut.most_splits = (lane >= first) & (lane < end) ? cut.most_splits : 0;
        lanes->tiles[lane] = cut.tiles;
        lanes->slots[lane] = cut.slots;
        lanes->steps[lane] = cut.steps;
        lanes->most_splits[lane] = cut.most_splits;
        lanes->loaded_lines[lane] = cut.loaded_lines;
        lanes->splits_per_wave[lane] = cut.slots / cut.tiles;
        const estimate plan =
            corrected(estimate_of(vector, lane, &lanes->work, cut, lanes->work.splits, 1), &lanes->factors, lane);
        float absent = cut.most_splits >= 1 ? 0 : FLT_MAX;
        lanes->cycles[lane] = croc_max(croc_total_cycles(plan.terms), absent);
        lanes->splits[lane] = plan.splits;
        lanes->bound[lane] = croc_max(lower_bound(plan), absent);
    }
    take_lead(lanes, leader);
}

/* The plan with no split, less its last wave. */
CROC_INLINE void price_bulk(const croc_pricing *lanes, croc_bulk *leader) {
    float shares[CROC_LANES];
    float paces[CROC_LANES];
#pragma GCC unroll 1
    for (size_t lane = 0; lane < CROC_LANES; lane++) {
        tiling cut = tiling_in(lanes, lane);
        cut.tiles = floorf(cut.tiles / cut.slots) * cut.slots;
        float share = cut.tiles / lanes->tiles[lane];
        const estimate plan =
            corrected(estimate_of(lanes->vector, lane, &lanes->work, cut, 1, share), &lanes->factors, lane);
        float absent = (cut.most_splits >= 1) & (share > 0) & (share < 1) ? 0 : FLT_MAX;
        shares[lane] = share;
        paces[lane] = croc_max(croc_total_cycles(plan.terms) / croc_max(share, 0.5F), absent);
    }
    float pace = least_of(paces);
    if (pace < (leader->kernel ? leader->cycles / leader->share : FLT_MAX)) {
        size_t lane = lane_of(paces, pace);
        *leader = (croc_bulk){lanes->vector->kernels[lane], pace * shares[lane], shares[lane]};
    }
}

/* From here on, every plan has a reduction. */
CROC_INLINE void bound_splits(croc_pricing *lanes) {
    float launch = (1 - lanes->work.needs_partials) * lanes->work.launch_cycles;
#pragma GCC unroll 1
    for (size_t lane = 0; lane < CROC_LANES; lane++) {
        float bound = lanes->bound[lane] + launch * lanes->factors.of[CROC_TERM_REDUCTION_LAUNCH][lane];
        lanes->bound[lane] = croc_max(bound, lanes->most_splits[lane] > 1 ? 0 : FLT_MAX);
    }
}

CROC_INLINE void price_split(croc_pricing *lanes, float waves) {
#pragma GCC unroll 1
    for (size_t lane = 0; lane < CROC_LANES; lane++) {
        const tiling cut = tiling_in(lanes, lane);
        float wanted = splits_to_fill(waves, lanes->splits_per_wave[lane]);
        const estimate plan =
            corrected(estimate_of(lanes->vector, lane, &lanes->work, cut, wanted, 1), &lanes->factors, lane);
        lanes->cycles[lane] = croc_max(croc_total_cycles(plan.terms), plan.splits > 1 ? 0 : FLT_MAX);
        lanes->splits[lane] = plan.splits;
        lanes->bound[lane] =
            croc_max(croc_max(lanes->bound[lane], lower_bound(plan)), cut.most_splits > wanted ? 0 : FLT_MAX);
    }
}

CROC_SIMD void croc_price_other_plans(croc_pricing *restrict lanes, croc_leader *restrict leader) {
    if (lanes->work.splits > 0 || least_of(lanes->bound) >= leader->cycles) {
        return;
    }
    if (least_of(lanes->splits_per_wave) < 1) {
        price_bulk(lanes, &leader->bulk);
    }
    bound_splits(lanes);
    float most_per_wave = greatest_of(lanes->splits_per_wave);
    for (size_t choice = 1; choice < CROC_SPLIT_CHOICES && least_of(lanes->bound) < leader->cycles; choice++) {
        if (splits_to_fill(waves_to_fill[choice], most_per_wave) > 1) {
            price_split(lanes, waves_to_fill[choice]);
            take_lead(lanes, leader);
        }
    }
}

size_t croc_split_choices(const croc_kernel_vector *vector, uint32_t lane, const croc_workload *work,
                          uint32_t choices[CROC_SPLIT_CHOICES]) {
    const tiling cut = tiling_of(vector, lane, work);
    size_t count = 0;
    for (size_t choice = 0; choice < CROC_SPLIT_CHOICES; choice++) {
        float wanted = splits_to_fill(waves_to_fill[choice], cut.slots / cut.tiles);
        choices[count] = (uint32_t)estimate_of(vector, lane, work, cut, wanted, 1).splits;
        count += count == 0 || choices[count] > choices[count - 1];
    }
    return count;
}

uint32_t croc_model_terms(const croc_kernel_vector *vector, uint32_t lane, const croc_workload *work,
                          float terms[CROC_TERM_COUNT]) {
    const estimate plan = estimate_of(vector, lane, work, tiling_of(vector, lane, work), work->splits, 1);
    for (size_t term = 0; term < CROC_TERM_COUNT; term++) {
        terms[term] = plan.terms[term];
    }
    return (uint32_t)plan.splits;
}
