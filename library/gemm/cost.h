/* The cost model: a plan's time in cycles, from a few traits of its kernel. */
#ifndef CROC_COST_H
#define CROC_COST_H

#include "kernel_vector.h"
#include "minmax.h"
#include "select.h"

#include <math.h>

enum { CROC_SPLIT_CHOICES = 10 };

/* A shape as one vector's kernels meet it. */
typedef struct croc_workload {
    float m, n, k, batches, units;
    float triangle, needs_partials; /* 1 or 0 */
    float splits;                   /* of k, if the caller demands them; else 0 */
    float most_splits;              /* that the workspace holds */
    float launch_cycles, packing_cycles;
    float input_cycles, output_cycles, partial_cycles; /* to move A and B, C and D, and one split's partial sums */
    float line_cycles;                                 /* to load one row of A or column of B from the L2 */
} croc_workload;

/* The best of the kernels that have been priced. */
typedef struct {
    uint32_t kernel; /* counts from 1; 0 for none yet */
    float splits, cycles;
    croc_bulk bulk;
} croc_leader;

/* One vector while it is priced. The caller sets the first three members. Cycles are FLT_MAX where there is no plan. */
typedef struct {
    const croc_kernel_vector *vector;
    croc_workload work;
    croc_term_lanes factors;

    float tiles[CROC_LANES], slots[CROC_LANES], steps[CROC_LANES], most_splits[CROC_LANES], loaded_lines[CROC_LANES];
    float splits_per_wave[CROC_LANES];
    float cycles[CROC_LANES], splits[CROC_LANES]; /* of the latest plan */
    float bound[CROC_LANES];                      /* below which no later plan comes */
} croc_pricing;

/* Prices the kernels of the lanes from `first` to before `end`, with the demanded split of k or with none. */
void croc_price_first_plans(croc_pricing *lanes, uint32_t first, uint32_t end, croc_leader *leader);

/* Then prices their bulks, and each split that might take the lead. The better the leader, the sooner that is done. */
void croc_price_other_plans(croc_pricing *lanes, croc_leader *leader);

/* The splits that the selector tries, in rising order. Returns their count. */
size_t croc_split_choices(const croc_kernel_vector *vector, uint32_t lane, const croc_workload *work,
                          uint32_t choices[CROC_SPLIT_CHOICES]);

/* The terms of the demanded split, with no correction. Returns how many ranges k then has. */
uint32_t croc_model_terms(const croc_kernel_vector *vector, uint32_t lane, const croc_workload *work,
                          float terms[CROC_TERM_COUNT]);

static inline float croc_serial_cycles(const float terms[CROC_TERM_COUNT]) {
    return terms[CROC_TERM_LAUNCH] + terms[CROC_TERM_PACKING] + terms[CROC_TERM_EPILOGUE] +
           terms[CROC_TERM_REDUCTION_LAUNCH] + terms[CROC_TERM_REDUCTION_MEMORY];
}

static inline float croc_compute_cycles(const float terms[CROC_TERM_COUNT]) {
    return terms[CROC_TERM_MAINLOOP] + terms[CROC_TERM_STALLS];
}

static inline float croc_traffic_cycles(const float terms[CROC_TERM_COUNT]) {
    return terms[CROC_TERM_MEMORY] + terms[CROC_TERM_CACHE];
}

/* The longer hides the shorter, but the less well the nearer they are. The scale keeps the squares from overflowing. */
static inline float croc_overlap(float compute, float traffic) {
    compute *= 0x1p-40F;
    traffic *= 0x1p-40F;
    return sqrtf(compute * compute + traffic * traffic) * 0x1p40F;
}

static inline float croc_total_cycles(const float terms[CROC_TERM_COUNT]) {
    return croc_serial_cycles(terms) + croc_overlap(croc_compute_cycles(terms), croc_traffic_cycles(terms));
}

#endif
