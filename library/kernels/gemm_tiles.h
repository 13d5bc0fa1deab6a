/* A step of the portable GEMMs: the product of two tiles in shared memory. */
#ifndef CROC_GEMM_TILES_H
#define CROC_GEMM_TILES_H

#include "element.h"

/* A module may choose another shape. */
#ifndef TILE_SIDE
#define TILE_SIDE CROC_PORTABLE_TILE
#define TILE_DEPTH CROC_PORTABLE_TILE_K
#endif

enum {
    TILE = TILE_SIDE,
    DEPTH = TILE_DEPTH,
    BLOCK = TILE / 16, /* a thread accumulates BLOCK by BLOCK elements of D */
    UNROLLED = 4,
    LOADS = TILE * DEPTH / CROC_PORTABLE_THREADS,
    PITCH = TILE + RUN /* the padding avoids bank conflicts */
};

typedef struct {
    acc_t a[DEPTH][PITCH], b[DEPTH][PITCH];
} tile_pair;

INLINE void multiply_tiles(SHARED const tile_pair *tiles, acc_t accumulators[BLOCK * BLOCK], uint32_t row,
                           uint32_t column, uint32_t depth) {
#pragma unroll 1
    for (uint32_t first = 0; first < depth; first += UNROLLED) {
#pragma unroll
        for (uint32_t k = first; k < first + UNROLLED; k++) {
#pragma unroll
            for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
                accumulators[i] =
                    multiply_add(tiles->a[k][row + i % BLOCK], tiles->b[k][column + i / BLOCK], accumulators[i]);
            }
        }
    }
}

#endif
