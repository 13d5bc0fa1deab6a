/* What follows from the parameters of the tiled GEMM, which kernelgen/opencl/backend.c checks and writes as macros:
 * TILE_M, TILE_N, TILE_K, WAVES_M, WAVES_N, A_IS_TRANSPOSED, B_IS_TRANSPOSED, IS_HALF and USES_MMA. */
#ifndef CROC_TILED_SHAPE_H
#define CROC_TILED_SHAPE_H

#include "item.h"
#include "tiled_layout.h"

enum {
    THREADS = WAVES_M * WAVES_N * CROC_TILED_WAVE,
    WAVE_M = TILE_M / WAVES_M,
    WAVE_N = TILE_N / WAVES_N,

    /* A thread accumulates BLOCK_M by BLOCK_N elements of D. */
    BLOCK_M = WAVE_M / CROC_TILED_LANES_M,
    BLOCK_N = WAVE_N / CROC_TILED_LANES_N,

    /* A slice is the k that a wave multiplies at once. For it a thread reads BLOCK_M elements of A and READS_N of B,
     * in runs of neighbours. A matrix unit gives it two columns for each element of B. */
    SLICE_K = USES_MMA ? CROC_TILED_MMA_K : 1,
    SLICES = TILE_K / SLICE_K,
    COLUMNS_PER_READ = USES_MMA ? 2 : 1,
    READS_N = BLOCK_N / COLUMNS_PER_READ,
    RUN_M = BLOCK_M < (int)RUN ? BLOCK_M : (int)RUN,
    RUN_N = READS_N < (int)RUN ? READS_N : (int)RUN,
    COLUMN_RUN = RUN_N * COLUMNS_PER_READ,

    /* In shared memory a stage has TILE_K rows of A, and then as many of B. */
    PITCH_A = TILE_M + CROC_TILED_PADDING_BYTES / sizeof(acc_t),
    PITCH_B = TILE_N + CROC_TILED_PADDING_BYTES / sizeof(acc_t),
    START_OF_B = TILE_K * PITCH_A,
    STAGE = TILE_K * (PITCH_A + PITCH_B)
};

typedef struct {
    acc_t at[RUN_M];
} __attribute__((aligned(RUN_M * sizeof(acc_t)))) run_m;

typedef struct {
    acc_t at[RUN_N];
} __attribute__((aligned(RUN_N * sizeof(acc_t)))) run_n;

/* The runs of a wave's lanes are interleaved. These give where a block's row i and column j lie from its first. */
INLINE uint32_t row_offset(uint32_t i) {
    return i / RUN_M * RUN_M * CROC_TILED_LANES_M + i % RUN_M;
}

INLINE uint32_t column_offset(uint32_t j) {
    return j / COLUMN_RUN * COLUMN_RUN * CROC_TILED_LANES_N + j % COLUMN_RUN;
}

#endif
