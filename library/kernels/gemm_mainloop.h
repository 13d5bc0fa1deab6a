/* The mainloop that serves any strides, types and alignment. Tiles pass through shared memory, and the next pair is
 * loaded while this one is multiplied. */
#ifndef CROC_GEMM_MAINLOOP_H
#define CROC_GEMM_MAINLOOP_H

#include "gemm_tiles.h"
#include "item.h"

/* A thread's part of the tiles of A, or of B transposed. Load i is at line + i * line_increment, depth + i *
 * depth_increment. */
typedef struct {
    uint64_t address, load_stride, tile_stride;
    uint32_t line, line_increment, depth, depth_increment;
    uint32_t first_line, lines;
    uint32_t type, rounding;
    bool is_conjugate;
    stored elements[LOADS];
} loader;

/* Neighbouring threads go along whichever stride is shorter, so that loads coalesce. */
INLINE void start_loader(loader *from, uint64_t start, int64_t line_stride, int64_t depth_stride, uint32_t first_k) {
    bool along_k = magnitude_of(depth_stride) < magnitude_of(line_stride);
    from->line = along_k ? thread_id() / DEPTH : thread_id() % TILE;
    from->depth = along_k ? thread_id() % DEPTH : thread_id() / TILE;
    from->line_increment = along_k ? CROC_PORTABLE_THREADS / DEPTH : 0;
    from->depth_increment = along_k ? 0 : CROC_PORTABLE_THREADS / TILE;
    from->address = start + (from->first_line + from->line) * (uint64_t)line_stride +
                    (first_k + from->depth) * (uint64_t)depth_stride;
    from->load_stride = from->line_increment * (uint64_t)line_stride + from->depth_increment * (uint64_t)depth_stride;
    from->tile_stride = DEPTH * (uint64_t)depth_stride;
}

/* All bits clear is zero in every type, and pads the edges. */
INLINE void fetch(loader *from, uint32_t k_left) {
#pragma unroll
    for (uint32_t i = 0; i < LOADS; i++) {
        from->elements[i] = (stored){0};
        if (from->first_line + from->line + i * from->line_increment < from->lines &&
            from->depth + i * from->depth_increment < k_left) {
            from->elements[i] = load(from->address + i * from->load_stride, from->type);
        }
    }
    from->address += from->tile_stride;
}

INLINE void store_to_shared(const loader *from, SHARED acc_t (*tile)[PITCH], uint32_t rounding_mode, uint32_t k) {
#pragma unroll
    for (uint32_t i = 0; i < LOADS; i++) {
        uint32_t line = from->line + i * from->line_increment;
        uint32_t depth = from->depth + i * from->depth_increment;
        acc_t value = decode_rounded(from->elements[i], from->type, from->rounding,
                                     (dither){rounding_mode, from->first_line + line, k + depth});
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it does not know how many threads there are */
        tile[depth][line] = from->is_conjugate ? conjugate(value) : value;
    }
}

/* `row` and `column` are where the thread's block lies in the tile. */
INLINE void accumulate(const croc_portable_args *all, SHARED tile_pair *tiles, item work, uint32_t row, uint32_t column,
                       acc_t accumulators[BLOCK * BLOCK]) {
    const croc_gemm_args *args = &all->common;
    uint32_t k = work.split * args->k_per_split;
    uint32_t end = args->k - k < args->k_per_split ? args->k : k + args->k_per_split;
    loader a = {.first_line = work.tile_row * TILE,
                .lines = args->m,
                .type = all->a_type,
                .rounding = all->a_rounding,
                .is_conjugate = has(args, CROC_GEMM_CONJUGATE_A)};
    loader b = {.first_line = work.tile_column * TILE,
                .lines = args->n,
                .type = all->b_type,
                .rounding = all->b_rounding,
                .is_conjugate = has(args, CROC_GEMM_CONJUGATE_B)};
    start_loader(&a, origin(&args->a, has(args, CROC_GEMM_A_IS_ARRAY), work.batch), args->a.row_stride,
                 args->a.column_stride, k);
    start_loader(&b, origin(&args->b, has(args, CROC_GEMM_B_IS_ARRAY), work.batch), args->b.column_stride,
                 args->b.row_stride, k);
    bool is_inside = a.first_line + row < args->m && b.first_line + column < args->n;

    /* The first pass only fetches, and the last only multiplies. */
    for (uint32_t shared_depth = 0;; k += DEPTH) {
        uint32_t k_left = k < end ? end - k : 0;
        fetch(&a, k_left);
        fetch(&b, k_left);
        if (is_inside) {
            multiply_tiles(tiles, accumulators, row, column, shared_depth);
        }
        if (k_left == 0) {
            return;
        }
        barrier();
        store_to_shared(&a, tiles->a, all->rounding_mode, k);
        store_to_shared(&b, tiles->b, all->rounding_mode, k);
        barrier();
        shared_depth = k_left < DEPTH ? k_left : DEPTH;
    }
}

#endif
