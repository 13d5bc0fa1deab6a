/* The argument block of the kernels of grouped.c, whose products find their matrices in pointer arrays.
 *
 *     croc_grouped_gemm   multiplies. A work item is a tile of D
 *     croc_store_groups   copies the block's groups to `destination`, for a launch of more than one block holds
 *     croc_write_records  writes a croc_product_record for each product, for a kernel with CROC_TAKES_GROUPS
 *
 * Groups travel in the block, so they need no copy from the host, and a graph keeps them. */
#ifndef CROC_GROUPED_ARGS_H
#define CROC_GROUPED_ARGS_H

#include "portable_args.h"

enum { CROC_GROUPED_TILE = 32 /* along m, n and k */, CROC_GROUPS_IN_BLOCK = 48, CROC_GROUPED_OPERANDS = 4 };

typedef enum {
    CROC_SIZE_M,
    CROC_SIZE_N,
    CROC_SIZE_K,
    CROC_SIZE_LDA,
    CROC_SIZE_LDB,
    CROC_SIZE_LDC,
    CROC_SIZE_LDD,
    CROC_SIZE_COUNT
} croc_group_size;

typedef struct {
    croc_scalar alpha, beta;
    uint32_t sizes[CROC_SIZE_COUNT], batches;
    uint32_t first_pointer; /* its place in the pointer arrays */
    uint32_t first_item;    /* the tiles of the groups before it, or for croc_write_records their products */
    uint32_t flags;         /* of croc_gemm_flag, for its scalars and conjugates */
    uint32_t transposes;    /* bit 0 for A, and bit 1 for B */
} croc_packed_group;

/* What a group asks of croc_grouped_gemm. Its work is its tiles times their steps, of which the epilogue is one. */
typedef enum { CROC_WORK, CROC_TILES, CROC_STEPS, CROC_MEASURE_COUNT } croc_measure;

typedef struct {
    uint64_t of[CROC_MEASURE_COUNT];
} croc_measures;

typedef struct {
    croc_grid grid;
    uint64_t arrays[CROC_GROUPED_OPERANDS]; /* of A, B, C and D */

    /* 0, or arrays of int32_t that give each product of the one group its own sizes. A product is then a batch of the
     * grid, and croc_grouped_gemm passes over those that exceed the limits. */
    uint64_t sizes[CROC_SIZE_COUNT];
    croc_measures limits;

    uint64_t stored_groups; /* 0, or where croc_grouped_gemm finds them in place of the block's */
    uint64_t destination;
    uint32_t input_type, output_type, rounding, rounding_mode; /* as in croc_portable_args */
    uint32_t count;
    croc_packed_group groups[CROC_GROUPS_IN_BLOCK];
} croc_grouped_args;

_Static_assert(sizeof(croc_grouped_args) <= 4096, "HIP and CUDA take no larger block");

typedef struct {
    uint64_t matrices[CROC_GROUPED_OPERANDS];
    uint64_t zero; /* for every other field of croc_group_table */
    uint32_t sizes[CROC_SIZE_COUNT], batches;
    float alpha, beta;
} croc_product_record;

static inline uint32_t croc_grouped_tiles(uint32_t extent) {
    return extent / CROC_GROUPED_TILE + (extent % CROC_GROUPED_TILE != 0);
}

/* The work wraps around only where the tiles are far beyond any limit. */
static inline croc_measures croc_measures_of(uint32_t m, uint32_t n, uint32_t k, uint32_t batches) {
    uint64_t tiles = (uint64_t)croc_grouped_tiles(m) * croc_grouped_tiles(n);
    tiles = tiles >> 32 ? tiles : tiles * batches;
    uint32_t steps = croc_grouped_tiles(k) + 1;
    return (croc_measures){{[CROC_WORK] = tiles * steps, [CROC_TILES] = tiles, [CROC_STEPS] = steps}};
}

static inline bool croc_is_within(croc_measures measures, croc_measures limits) {
    return measures.of[CROC_WORK] <= limits.of[CROC_WORK] && measures.of[CROC_TILES] <= limits.of[CROC_TILES] &&
           measures.of[CROC_STEPS] <= limits.of[CROC_STEPS];
}

#endif
