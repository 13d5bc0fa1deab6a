/* A product with any structure and no workspace, for small matrices. */
#ifndef CROC_TILE_PRODUCT_H
#define CROC_TILE_PRODUCT_H

#include "tile.h"

typedef struct {
    acc_t left[TILE][TILE + BLOCK], right[TILE][TILE + BLOCK];
} tile_pair;

/* A thread's fragment of a tile is every LINES-th element of one row. What lies outside is 0. */
INLINE void read_dense(const croc_view *view, uint64_t corner, uint32_t rows, uint32_t columns,
                       acc_t fragment[FRAGMENT]) {
    place at = place_in(view);
    uint64_t address = corner + distance(view, at.row, at.column);
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        if (at.row < rows && at.column + i * LINES < columns) {
            fragment[i] = read_widened(address + distance(view, 0, i * LINES), view->type);
        }
    }
}

/* The tile of A at (top, first), as tiles->left[column][row]. */
INLINE void store_left_tile(SHARED tile_pair *tiles, const croc_matrix *a, uint64_t start, int64_t top, int64_t first) {
    uint32_t rows = within_tile(a->rows - top);
    uint32_t depth = within_tile(a->columns - first);
    place at = place_in(&a->view);
    bool is_dense = a->below == INT64_MAX && a->above == INT64_MAX;
    acc_t fragment[FRAGMENT] = {0};
    if (is_dense) {
        read_dense(&a->view, address_of(a, start, top, first), rows, depth, fragment);
    } else {
/* PoCL 5's compiler crashes on the unrolled loop. */
#ifndef __OPENCL_C_VERSION__
#pragma unroll
#endif
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            if (at.row < rows && at.column + i * LINES < depth) {
                fragment[i] = element_of(a, start, top + at.row, first + (at.column + i * LINES));
            }
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        tiles->left[at.column + i * LINES][at.row] = conjugate_if(is_dense && a->view.is_conjugate, fragment[i]);
    }
}

INLINE void add_tile_skipping(uint32_t skipped, real weight, SHARED tile_pair *tiles, place mine,
                              acc_t accumulators[BLOCK * BLOCK]) {
#pragma unroll 1
    for (uint32_t k = 0; k < TILE; k++) {
#pragma unroll
        for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
            accumulators[i] = add_term(skipped, weight, tiles->left[k][mine.row + i % BLOCK],
                                       tiles->right[k][mine.column + i / BLOCK], accumulators[i]);
        }
    }
}

INLINE void add_tile(uint32_t skipped, real weight, SHARED tile_pair *tiles, uint32_t depth, place mine,
                     acc_t accumulators[BLOCK * BLOCK]) {
    acc_t sums[BLOCK * BLOCK] = {0};
    for (uint32_t step = 0; step < depth; step += FRAGMENT) {
#pragma unroll
        for (uint32_t k = step; k < step + FRAGMENT; k++) {
#pragma unroll
            for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
                sums[i] = multiply_add(tiles->left[k][mine.row + i % BLOCK], tiles->right[k][mine.column + i / BLOCK],
                                       sums[i]);
            }
        }
    }
    /* What is not finite in a row of A or a column of B shows on the block's diagonal. */
    if (__builtin_expect(!is_finite(add(multiply_by_real(weight, sums[0]), sums[BLOCK + 1])) && skipped, false)) {
        add_tile_skipping(skipped, weight, tiles, mine, accumulators);
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
        accumulators[i] = add(accumulators[i], sums[i]);
    }
}

INLINE bool has_stored_elements(const croc_matrix *matrix, int64_t corner_diagonal) {
    return corner_diagonal - TILE < matrix->below && -corner_diagonal - TILE < matrix->above;
}

INLINE void accumulate(const croc_tile_product_args *args, SHARED tile_pair *tiles, int64_t batch, int64_t top,
                       int64_t left, place mine, real weight, acc_t accumulators[BLOCK * BLOCK]) {
    uint64_t a_start = start_of(&args->a.view, batch);
    uint64_t b_start = start_of(&args->b, batch);
    uint32_t columns = within_tile(args->c.columns - left);
    bool is_inside = mine.row < within_tile(args->c.rows - top) && mine.column < columns;
    place at = place_in(&args->b);
    for (int64_t first = 0; first < args->a.columns; first += TILE) {
        int64_t corner_diagonal = diagonal_of(&args->a, top, first);
        if (!args->a.mirror && !has_stored_elements(&args->a, corner_diagonal)) {
            continue;
        }
        uint32_t depth = within_tile(args->a.columns - first);
        acc_t fragment[FRAGMENT] = {0};
        read_dense(&args->b, b_start + far_distance(&args->b, (uint64_t)first, (uint64_t)left), depth, columns,
                   fragment);
        store_left_tile(tiles, &args->a, a_start, top, first);
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            tiles->right[at.row][at.column + i * LINES] = conjugate_if(args->b.is_conjugate, fragment[i]);
        }
        barrier();
        if (is_inside) {
            add_tile(args->skipped_zeros, weight, tiles, depth, mine, accumulators);
        }
        barrier();
    }
}

KERNEL croc_tile_product(const croc_tile_product_args args) {
    SHARED_STORAGE tile_pair tiles;
    task work = begin(&args.grid);
    const croc_matrix *c = &args.c;
    int64_t strip = args.tile_rows == 1 ? work.item : (int64_t)((uint64_t)work.item / (uint64_t)args.tile_rows);
    int64_t top = (work.item - strip * args.tile_rows) * TILE;
    int64_t left = strip * TILE;
    int64_t corner_diagonal = diagonal_of(c, top, left);
    acc_t alpha = conjugate_if(args.conjugates_alpha, read_value(&args.alpha, work.batch));
    acc_t beta = read_value(&args.beta, work.batch);
    if (!has_stored_elements(c, corner_diagonal) || (is_zero(alpha) && is_one(beta))) {
        return;
    }
    uint32_t fast = thread_id() % (TILE / BLOCK) * BLOCK;
    uint32_t slow = thread_id() / (TILE / BLOCK) * BLOCK;
    place mine = is_row_major(&c->view) ? (place){slow, fast} : (place){fast, slow};
    acc_t accumulators[BLOCK * BLOCK] = {0};
    const scaling by = scaling_by(args.skipped_zeros, alpha);
    if (!is_zero(alpha)) {
        accumulate(&args, &tiles, work.batch, top, left, mine, by.of_terms, accumulators);
    }
    uint32_t rows = within_tile(c->rows - top);
    uint32_t columns = within_tile(c->columns - left);
    if (mine.row >= rows || mine.column >= columns) {
        return;
    }
    uint64_t corner =
        address_of(c, start_of(&c->view, work.batch), top, left) + distance(&c->view, mine.row, mine.column);
#pragma unroll
    for (uint32_t i = 0; i < BLOCK * BLOCK; i++) {
        place at = {mine.row + i % BLOCK, mine.column + i / BLOCK};
        int64_t diagonal = corner_diagonal + at.row - at.column;
        if (at.row < rows && at.column < columns && is_stored(c, diagonal)) {
            uint64_t address = corner + distance(&c->view, i % BLOCK, i / BLOCK);
            bool is_real = diagonal == 0 && c->mirror == CROC_HERMITIAN;
            acc_t value = scale(by.of_sum, accumulators[i]);
            if (!is_zero(beta)) {
                value = add(value, scale(beta, read_widened(address, c->view.type)));
            }
            write_narrowed(address, c->view.type, is_real ? from_real(real_part(value)) : value);
        }
    }
}

#endif
