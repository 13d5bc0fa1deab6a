/* A step of the portable GEMMs: the product of two tiles in shared memory. */
#ifndef CROC_GEMM_TILES_H
#define CROC_GEMM_TILES_H

#include "element.h"

enum {
    TILE = CROC_PORTABLE_TILE,
    DEPTH = CROC_PORTABLE_TILE_K,
    BLOCK = 4, /* a thread accumulates BLOCK by BLOCK elements of D */
    LOADS = TILE * DEPTH / CROC_PORTABLE_THREADS,
    PITCH = TILE + RUN /* the padding avoids bank conflicts */
};

typedef struct {
    acc_t a[DEPTH][PITCH], b[DEPTH][PITCH];
} tile_pair;

INLINE void multiply_tiles(SHARED const tile_pair *tiles, acc_t accumulators[BLOCK * BLOCK], uint32_t row,
                           uint32_t column, uint32_t depth) {
#pragma unroll 1
    for (uint32_t first = 0; first < depth; first += BLOCK) {
#pragma unroll
        for (uint32_t k = first; k < first + BLOCK; k++) {
#pragma unroll
            for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
                accumulators[i] =
                    multiply_add(tiles->a[k][row + i % BLOCK], tiles->b[k][column + i / BLOCK], accumulators[i]);
            }
        }
    }
}

#endif
