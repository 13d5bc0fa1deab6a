/* QR on a panel whose workgroups cannot all run at once, with a launch for each column. */
#ifndef CROC_QR_COLUMN_H
#define CROC_QR_COLUMN_H

#include "qr_panel.h"

/* After a partial result's products comes the row on the diagonal. */
enum { PARTIAL_TOPS = CROC_PANEL_COLUMNS, PARTIAL_SQUARES = 2 * CROC_PANEL_COLUMNS, PARTIAL_EXPONENT };

INLINE GLOBAL acc_t *qr_partial(const croc_column_args *args, int64_t batch, uint32_t column, int64_t group) {
    return (GLOBAL acc_t *)args->partials +
           ((2 * batch + column % 2) * args->groups + group) * CROC_QR_PARTIAL_ELEMENTS;
}

INLINE reflector read_partials(const croc_column_args *args, int64_t batch, uint32_t column) {
    column_sums sums = {.exponent = 1};
    for (uint32_t group = own_row(0); group < args->groups; group += LANES) {
        GLOBAL const acc_t *partial = qr_partial(args, batch, column, group);
        column_sums part = {.squares = real_part(partial[PARTIAL_SQUARES]),
                            (int32_t)real_part(partial[PARTIAL_EXPONENT])};
#pragma unroll
        for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
            part.products[c] = partial[own_column(c)];
        }
        add_sums(&sums, part);
    }
    GLOBAL const acc_t *top_row = qr_partial(args, batch, column, 0) + PARTIAL_TOPS;
    acc_t tops[OWN_COLUMNS];
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        tops[c] = top_row[own_column(c)];
    }
    sum_over_warp(&sums);
    return make_reflector(&sums, top_row[column], tops);
}

KERNEL croc_qr_column(const croc_column_args args) {
    SHARED_STORAGE acc_t published[2][CROC_PANEL_ROWS];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    uint32_t before = args.column ? args.column - 1 : 0;
    reflector made = {0};
    if (args.column) {
        made = read_partials(&args, work.batch, before);
    }
    if (args.column && work.item == 0 && thread_id() == 0) {
        *element_at(&args.results, start_of(&args.results, work.batch), before, 0) = made.tau;
    }
    GLOBAL acc_t *partial = qr_partial(&args, work.batch, args.column, work.item);
    column_sums sums = {.exponent = 1};
    for (int64_t row = work.item * CROC_PANEL_ROWS; row < args.rows; row += (int64_t)args.groups * CROC_PANEL_ROWS) {
        panel_tile tile = {.first_row = (uint32_t)row, .rows = (uint32_t)(args.rows - row)};
        move_tile(&tile, &args.a, start, before, args.columns, false);
        publish_column(&tile, before, published[0]);
        if (args.column) {
            reflect_tile(&tile, &made, before, published[0]);
            move_tile(&tile, &args.a, start, before, args.columns, true);
        }
        publish_column(&tile, args.column, published[1]);
        if (args.column < args.columns) {
            add_tile(&sums, &tile, args.column, published[1]);
        }
        if (row + own_row(0) == args.column) {
#pragma unroll
            for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
                partial[PARTIAL_TOPS + own_column(c)] = tile.at[c][0];
            }
        }
    }
    sum_over_warp(&sums);
    if (own_row(0) == 0) {
#pragma unroll
        for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
            partial[own_column(c)] = sums.products[c];
        }
    }
    if (thread_id() == 0) {
        partial[PARTIAL_SQUARES] = from_real(sums.squares);
        partial[PARTIAL_EXPONENT] = from_real((real)sums.exponent);
    }
}

#endif
