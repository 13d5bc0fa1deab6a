/* The GEMM that serves any strides, types and alignment. */
#ifndef CROC_KERNEL_GEMM_H
#define CROC_KERNEL_GEMM_H

#include "gemm_mainloop.h"

#if !defined(ACC_i32)
#include "gemm_skipping.h"
#endif

KERNEL croc_gemm(const croc_portable_args all) {
    SHARED_STORAGE tile_pair tiles;
    grid_dependency_sync();
    const croc_gemm_args *args = &all.common;
    item work = locate(args);
    if ((has(args, CROC_GEMM_LOWER) && work.tile_row < work.tile_column) ||
        (has(args, CROC_GEMM_UPPER) && work.tile_row > work.tile_column)) {
        return;
    }
    uint32_t row = thread_id() % (TILE / BLOCK) * BLOCK;
    uint32_t column = thread_id() / (TILE / BLOCK) * BLOCK;
    acc_t accumulators[BLOCK * BLOCK] = {0};
    acc_t alpha = args->k == 0 ? (acc_t){0} : read_alpha(args);
    if (!is_zero(alpha)) {
        accumulate(&all, &tiles, work, row, column, accumulators);
    }
    row += work.tile_row * TILE;
    column += work.tile_column * TILE;
    if (row >= args->m || column >= args->n) {
        return;
    }

#if !defined(ACC_i32)
    const scaling by = scaling_by(skipped_zeros(args), alpha);
    alpha = by.of_sum;
#endif

    /* The accumulators move down, since indexing them would spill them to memory, and unrolling would take long to
     * compile. */
    output out = open_output(args, work);
#pragma unroll 1
    for (uint32_t first = 0; first < BLOCK * BLOCK; first += RUN) {
        acc_t values[RUN];
#pragma unroll
        for (uint32_t i = 0; i < RUN; i++) {
#if !defined(ACC_i32)
            if (skipped_zeros(args)) {
                accumulators[i] = without_zeros(args, work, row + first % BLOCK + i, column + first / BLOCK,
                                                by.of_terms, accumulators[i]);
            }
#endif
            values[i] = multiply_add(alpha, accumulators[i], (acc_t){0});
        }
        epilogue(&all, &out, row + first % BLOCK, column + first / BLOCK, values);
#pragma unroll
        for (uint32_t i = RUN; i < BLOCK * BLOCK; i++) {
            accumulators[i - RUN] = accumulators[i];
        }
    }
}

#endif
