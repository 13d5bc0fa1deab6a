/* Variable-size batched GEMM, for the small products. */
#ifndef CROC_GEMM_VBATCHED_H
#define CROC_GEMM_VBATCHED_H

#include "collectives.h"
#include "dense_args.h"

enum { SIDE = CROC_VBATCHED_TILE, SWEEP = THREADS / SIDE, OUTPUTS = SIDE / SWEEP };

/* Rows of A or columns of B, with k running across. */
typedef struct {
    croc_view view;
    uint64_t start;
    int32_t lines;
} operand_strip;

INLINE int32_t size_of(const croc_vbatched_args *args, croc_vbatched_size which, int64_t batch) {
    return ((GLOBAL const int32_t *)args->sizes[which])[batch];
}

INLINE operand_strip strip_of(croc_view view, int32_t ld, int64_t batch, int32_t first, int32_t lines) {
    int64_t stride = ld * (int64_t)sizeof(acc_t);
    view.at.row_stride = view.at.row_stride ? view.at.row_stride : stride;
    view.at.column_stride = view.at.column_stride ? view.at.column_stride : stride;
    return (operand_strip){view, start_of(&view, batch) + (uint64_t)(first * view.at.row_stride), lines - first};
}

/* Adjacent threads read adjacent elements. */
INLINE void stage_strip(const operand_strip *strip, int64_t first_k, int32_t k, SHARED acc_t (*tile)[SIDE + 1]) {
    bool runs_down = strip->view.at.row_stride == sizeof(acc_t);
#pragma unroll
    for (uint32_t i = 0; i < OUTPUTS; i++) {
        uint32_t fast = thread_id() % SIDE;
        uint32_t slow = thread_id() / SIDE + i * SWEEP;
        uint32_t line = runs_down ? fast : slow;
        uint32_t depth = runs_down ? slow : fast;
        bool is_there = (int32_t)line < strip->lines && first_k + depth < k;
        acc_t value = load_if(is_there, element_at(&strip->view, strip->start, line, first_k + depth));
        tile[depth][line] = conjugate_if(strip->view.is_conjugate, value);
    }
}

/* Its `b` is the transpose of B. */
KERNEL croc_gemm_vbatched(const croc_vbatched_args args) {
    SHARED_STORAGE acc_t tiles[2][SIDE][SIDE + 1];
    task work = begin(&args.grid);
    int32_t m = size_of(&args, CROC_VBATCHED_M, work.batch);
    int32_t n = size_of(&args, CROC_VBATCHED_N, work.batch);
    int32_t k = size_of(&args, CROC_VBATCHED_K, work.batch);
    int32_t top = (int32_t)((uint32_t)work.item % args.tile_rows * SIDE);
    int32_t left = (int32_t)((uint32_t)work.item / args.tile_rows * SIDE);
    if (top >= m || left >= n || croc_is_large_product(m, n, k)) {
        return;
    }
    acc_t alpha = read_value(&args.alpha, work.batch);
    acc_t beta = read_value(&args.beta, work.batch);
    uint32_t row = thread_id() % SIDE;
    uint32_t column = thread_id() / SIDE * OUTPUTS;
    acc_t totals[OUTPUTS] = {0};
    if (!is_zero(alpha) && k > 0) {
        const operand_strip a = strip_of(args.a, size_of(&args, CROC_VBATCHED_LDA, work.batch), work.batch, top, m);
        const operand_strip b = strip_of(args.b, size_of(&args, CROC_VBATCHED_LDB, work.batch), work.batch, left, n);
        for (int64_t first_k = 0; first_k < k; first_k += SIDE) {
            stage_strip(&a, first_k, k, tiles[0]);
            stage_strip(&b, first_k, k, tiles[1]);
            barrier();
#pragma unroll 4
            for (uint32_t depth = 0; depth < SIDE; depth++) {
#pragma unroll
                for (uint32_t i = 0; i < OUTPUTS; i++) {
                    totals[i] = multiply_add(tiles[0][depth][row], tiles[1][depth][column + i], totals[i]);
                }
            }
            barrier();
        }
    } else {
        alpha = from_real(0);
    }
    const operand_strip c = strip_of(args.c, size_of(&args, CROC_VBATCHED_LDC, work.batch), work.batch, top, m);
#pragma unroll
    for (uint32_t i = 0; i < OUTPUTS; i++) {
        if ((int32_t)row < c.lines && left + (int32_t)(column + i) < n) {
            GLOBAL acc_t *element = element_at(&c.view, c.start, row, left + (int32_t)(column + i));
            acc_t product = scale(alpha, totals[i]);
            *element = is_zero(beta) ? product : add(product, scale(beta, *element));
        }
    }
}

#endif
