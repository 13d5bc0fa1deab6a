/* Makes anew the elements of a product that the zeros beside a triangle have turned into NaN. */
#ifndef CROC_MEND_H
#define CROC_MEND_H

#include "tile.h"

typedef struct {
    uint32_t first, count;
} stretch;

/* The columns of a triangle's row that are read. */
INLINE stretch stored_in_row(const croc_matrix *a, uint32_t row) {
    uint32_t first = a->above ? row + a->has_unit_diagonal : 0;
    return (stretch){first, (a->above ? (uint32_t)a->columns : row + !a->has_unit_diagonal) - first};
}

/* Row `row` of a triangle times a column of B. It stops once it is NaN, as it soon is if much of B is. */
INLINE acc_t stored_row_times(const croc_tile_product_args *args, int64_t batch, uint32_t row, int64_t column) {
    const croc_view *a = &args->a.view;
    uint64_t a_row = address_of(&args->a, start_of(a, batch), row, 0);
    uint64_t b_column = start_of(&args->b, batch) + far_distance(&args->b, 0, (uint64_t)column);
    const stretch terms = stored_in_row(&args->a, row);
    uint32_t end = terms.first + terms.count;
    acc_t total =
        args->a.has_unit_diagonal ? read_operand(&args->b, b_column + distance(&args->b, row, 0)) : from_real(0);
    for (uint32_t first = terms.first; first < end && !is_all_nan(total); first += TILE) {
#pragma unroll 4
        for (uint32_t k = first; k < first + within_tile(end - first); k++) {
            total = multiply_add(read_operand(a, a_row + distance(a, 0, k)),
                                 read_operand(&args->b, b_column + distance(&args->b, k, 0)), total);
        }
    }
    return total;
}

/* The triangle's one full row has no zeros that could have made a NaN, and is not finite in any column where B is not.
 * Each thread looks at that row in one column, and almost always that is all. Otherwise it takes one row of each such
 * column. */
KERNEL croc_mend_product(const croc_tile_product_args args) {
    SHARED_STORAGE union {
        uint8_t each[THREADS];
        uint64_t words[THREADS / sizeof(uint64_t)];
    } suspects;
    task work = begin(&args.grid);
    const croc_matrix *c = &args.c;
    int64_t strip = args.tile_rows == 1 ? work.item : (int64_t)((uint64_t)work.item / (uint64_t)args.tile_rows);
    int64_t left = strip * THREADS;
    int64_t full_row = args.a.above ? 0 : c->rows - 1;
    uint64_t start = start_of(&c->view, work.batch);
    suspects.each[thread_id()] = left + thread_id() < c->columns &&
                                 !is_finite(read_element(address_of(c, start, full_row, left + thread_id()), ACC_TYPE));
    barrier();
    uint64_t any = 0;
#pragma unroll
    for (uint32_t i = 0; i < THREADS / sizeof(uint64_t); i++) {
        any |= suspects.words[i];
    }
    uint32_t row = (uint32_t)(work.item - strip * args.tile_rows) * THREADS + thread_id();
    if (!any || row >= c->rows || row == full_row) {
        return;
    }
    acc_t alpha = read_value(&args.alpha, work.batch);
#pragma unroll 1
    for (uint32_t i = 0; i < THREADS && is_finite(alpha); i++) {
        uint64_t address = address_of(c, start, row, left + i);
        if (suspects.each[i] && is_all_nan(read_element(address, ACC_TYPE))) {
            write_element(address, ACC_TYPE, scale(alpha, stored_row_times(&args, work.batch, row, left + i)));
        }
    }
}

#endif
