/* What release 0.1.0 stored for its cost model, and only `crocblas-calibrate --migrate` now uses. */
#ifndef KERNELGEN_VERSION1_H
#define KERNELGEN_VERSION1_H

#include <stdint.h>

/* Keys of a logic file's row. Each is 0 where the row is silent. */
typedef struct {
    uint32_t start_cycles;              /* what a launch takes besides its work items */
    uint32_t wide_cycles;               /* what an item takes more for partial sums or unaligned columns */
    uint32_t load_cycles, store_cycles; /* the parts of a step and of an item that shrink with an overhanging tile */
    uint32_t unaligned_cycles;          /* what a step takes more if A and B are not aligned */
    uint32_t tail_percent;              /* the part of a step that shrinks where k ends within it */
    uint32_t reread_percent;            /* hundredths of a cycle for each workgroup that reads one cache line */
    uint32_t uneven_percent;            /* of an item, that the busiest unit has more in a partial wave */
    uint32_t traffic_percent;           /* the time of its memory traffic, against the machine's rate */
    uint32_t exposed_percent;           /* in place of the machine's */
} retired_kernel_costs;

/* Keys of its `machine`. */
typedef struct {
    uint32_t sum_cycles;      /* what the split-K reduction takes beyond a launch */
    uint32_t exposed_percent; /* of compute or memory traffic, whichever is shorter, that the other does not hide */
    uint32_t repeat_percent;  /* what a byte costs that another tile has read too */
} retired_machine_costs;

enum { RETIRED_EXPOSED_PERCENT = 12 };

/* Corrections of version 1: a network that ran once for each plan, and gave the base-2 logarithm of one factor. */
enum { VERSION1_FEATURES = 36, VERSION1_FIRST_LAYER = 64, VERSION1_SECOND_LAYER = 32 };

typedef struct {
    int16_t first[VERSION1_FEATURES][VERSION1_FIRST_LAYER];
    int16_t second[VERSION1_FIRST_LAYER][VERSION1_SECOND_LAYER], second_biases[VERSION1_SECOND_LAYER];
} version1_shared_weights;

typedef struct {
    int16_t first_biases[VERSION1_FIRST_LAYER];
    int16_t last[VERSION1_SECOND_LAYER], last_bias;
} version1_own_weights;

#endif
