/* Rank-1 and rank-2 updates: ger, syr and their kin. Each thread changes one patch. */
#ifndef CROC_UPDATE_H
#define CROC_UPDATE_H

#include "patch.h"

/* Returns a bit for each column whose factor is 0. */
INLINE uint32_t add_outer_product(patch *p, acc_t alpha, const acc_t of_rows[RUN], const acc_t of_columns[LINES]) {
    uint32_t zeros = 0;
#pragma unroll
    for (uint32_t line = 0; line < LINES; line++) {
        zeros |= (uint32_t)is_zero(of_columns[line]) << line;
        acc_t factor = IS_COMPLEX && is_zero(of_columns[line]) ? from_real(0) : scale(alpha, of_columns[line]);
#pragma unroll
        for (uint32_t k = 0; k < RUN; k++) {
            p->values[line * RUN + k] = multiply_add(of_rows[k], factor, p->values[line * RUN + k]);
        }
    }
    return zeros;
}

/* As in the reference, a column whose factors are all 0 stays as it is, even beside an Inf or a NaN. */
INLINE void update_patch(const croc_update_args *args, patch *p, int64_t batch, acc_t alpha, bool is_whole) {
    const croc_matrix *a = &args->a;
    vector x = open_vector(&args->x, batch, a->rows);
    vector y = open_vector(&args->y, batch, a->columns);
    acc_t of_rows[RUN], of_columns[LINES];
    read_entries(&x, p->row, RUN, ACC_TYPE, is_whole, of_rows);
    read_entries(&y, p->column, LINES, ACC_TYPE, is_whole, of_columns);
    read_patch(a, p, is_whole);
    uint32_t skipped = add_outer_product(p, alpha, of_rows, of_columns);
    if (args->is_rank_2) {
        bool is_hermitian = a->mirror == CROC_HERMITIAN;
        x.is_conjugate ^= is_hermitian;
        y.is_conjugate ^= is_hermitian;
        read_entries(&y, p->row, RUN, ACC_TYPE, is_whole, of_rows);
        read_entries(&x, p->column, LINES, ACC_TYPE, is_whole, of_columns);
        skipped &= add_outer_product(p, conjugate_if(is_hermitian, alpha), of_rows, of_columns);
    }
    write_patch(a, p, is_whole, skipped);
}

KERNEL croc_update(const croc_update_args args) {
    const croc_matrix *a = &args.a;
    coordinates me = locate_thread(&args.teams);
    int64_t row = ((me.tile << args.teams.row_bits) + me.row_lane) * RUN;
    int64_t column = ((me.part << args.teams.column_bits) + me.column_lane) * LINES;
    int64_t diagonal = diagonal_of(a, row, column);
    if (me.batch >= args.teams.batches || row >= a->rows || column >= a->columns || diagonal - LINES >= a->below ||
        -diagonal - RUN >= a->above) {
        return;
    }
    acc_t alpha = read_value(&args.alpha, me.batch);
    if (is_zero(alpha)) {
        return;
    }
    patch p = locate_patch(a, start_of(&a->view, me.batch), row, column, (shape){LINES, RUN, false, ACC_TYPE});
    if (p.is_whole) {
        update_patch(&args, &p, me.batch, alpha, true);
    } else {
        update_patch(&args, &p, me.batch, alpha, false);
    }
}

#endif
