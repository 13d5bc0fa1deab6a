/* Householder QR on a panel. A warp holds whole columns of a tile, so it sums their products with the reflector by
 * itself. One sum gives both the norm and the products, since the reflector is a multiple of its column. That column is
 * first divided by a power of two near its largest element, so that neither overflows or underflows. */
#ifndef CROC_QR_PANEL_H
#define CROC_QR_PANEL_H

#include "cooperate.h"
#include "dense_args.h"

enum {
    OWN_COLUMNS = CROC_PANEL_COLUMNS / WARPS,
    OWN_ROWS = CROC_PANEL_ROWS / LANES,
    FRACTION_BITS = BY_PRECISION(23, 52),
    BIAS = BY_PRECISION(127, 1023),
    REPORT_TOPS = CROC_PANEL_COLUMNS, /* after the products comes the row on the diagonal */
    REPORT_SQUARES = 2 * CROC_PANEL_COLUMNS,
    REPORT_EXPONENT
};

typedef struct {
    sum at[OWN_COLUMNS][OWN_ROWS];
    uint32_t first_row, rows; /* rows past the panel's last hold zeros */
} panel_tile;

/* Sums over some of the rows below the diagonal, with the column divided by 2^(exponent - BIAS). */
typedef struct {
    int32_t exponent;
    real squares;
    sum products[OWN_COLUMNS];
} column_sums;

typedef struct {
    sum tau, factor; /* the reflector is factor * shrink * the column */
    real beta, shrink;
    sum multiples[OWN_COLUMNS]; /* of the reflector, that the columns gain */
} reflector;

INLINE uint32_t own_column(uint32_t i) {
    return thread_id() / LANES + i * WARPS;
}

INLINE uint32_t own_row(uint32_t i) {
    return thread_id() % LANES + i * LANES;
}

/* Biased, and kept to where a power of two and its inverse are both normal. */
INLINE int32_t exponent_of(sum value) {
    real_bits re = order_of(real_part(value));
    real_bits im = order_of(imaginary_part(value));
    int32_t exponent = (int32_t)((re > im ? re : im) >> FRACTION_BITS);
    return exponent < 1 ? 1 : exponent < 2 * BIAS ? exponent : 2 * BIAS - 1;
}

INLINE int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

INLINE real power_of_two(int32_t power) {
    return __builtin_bit_cast(real, (real_bits)greater(power + BIAS, 0) << FRACTION_BITS);
}

INLINE real squared_modulus(sum value) {
    return real_part(multiply(conjugate(value), value));
}

INLINE void raise_exponent(column_sums *sums, int32_t exponent) {
    real ratio = power_of_two(sums->exponent - exponent);
    sums->exponent = exponent;
    sums->squares *= ratio * ratio;
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        sums->products[c] = multiply_by_real(ratio, sums->products[c]);
    }
}

INLINE void sum_over_warp(column_sums *sums) {
    int32_t exponent = sums->exponent;
#pragma unroll
    for (uint32_t mask = 1; mask < LANES; mask *= 2) {
        exponent = greater(exponent, (int32_t)exchange_word((uint32_t)exponent, mask));
    }
    raise_exponent(sums, exponent);
    sums->squares = real_part(warp_sum(from_real(sums->squares)));
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        sums->products[c] = warp_sum(sums->products[c]);
    }
}

/* Loads or stores the columns from `first_column` up to `columns`. */
INLINE void move_tile(panel_tile *tile, const croc_view *a, uint64_t start, uint32_t first_column, uint32_t columns,
                      bool stores) {
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
#pragma unroll
        for (uint32_t r = 0; r < OWN_ROWS; r++) {
            bool is_there = own_column(c) >= first_column && own_column(c) < columns && own_row(r) < tile->rows;
            GLOBAL sum *element = element_at(a, start, tile->first_row + own_row(r), own_column(c));
            if (!stores) {
                tile->at[c][r] = load_if(is_there, element);
            } else if (is_there) {
                *element = tile->at[c][r];
            }
        }
    }
}

INLINE void publish_column(const panel_tile *tile, uint32_t column, SHARED sum *to) {
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        if (own_column(c) == column) {
#pragma unroll
            for (uint32_t r = 0; r < OWN_ROWS; r++) {
                to[own_row(r)] = tile->at[c][r];
            }
        }
    }
    barrier();
}

INLINE void add_tile(column_sums *sums, const panel_tile *tile, uint32_t column, SHARED const sum *published) {
    sum below[OWN_ROWS];
    int32_t exponent = sums->exponent;
#pragma unroll
    for (uint32_t r = 0; r < OWN_ROWS; r++) {
        below[r] = tile->first_row + own_row(r) > column ? published[own_row(r)] : from_real(0);
        exponent = greater(exponent, exponent_of(below[r]));
    }
    raise_exponent(sums, exponent);
#pragma unroll
    for (uint32_t r = 0; r < OWN_ROWS; r++) {
        sum scaled = conjugate(multiply_by_real(power_of_two(BIAS - exponent), below[r]));
        sums->squares += squared_modulus(scaled);
#pragma unroll
        for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
            sums->products[c] = multiply_add(scaled, tile->at[c][r], sums->products[c]);
        }
    }
}

/* As LAPACK's larfg. `alpha` and `tops` are the diagonal's row, in the column and in the warp's own. */
INLINE reflector make_reflector(const column_sums *sums, sum alpha, const sum tops[OWN_COLUMNS]) {
    reflector made = {.beta = real_part(alpha)};
    if (sums->squares == 0 && imaginary_part(alpha) == 0) {
        return made;
    }
    int32_t exponent = greater(sums->exponent, exponent_of(alpha));
    real ratio = power_of_two(sums->exponent - exponent);
    sum scaled = multiply_by_real(power_of_two(BIAS - exponent), alpha);
    real norm = square_root(sums->squares * ratio * ratio + squared_modulus(scaled));
    real beta = real_part(alpha) < 0 ? norm : -norm;
    sum gap = add(scaled, from_real(-beta));
    made.tau = multiply_by_real(-1 / beta, gap);
    made.factor = multiply_by_real(ratio / squared_modulus(gap), conjugate(gap));
    made.beta = beta * power_of_two(exponent - BIAS);
    made.shrink = power_of_two(BIAS - sums->exponent);
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        made.multiples[c] =
            multiply(negate(conjugate(made.tau)), multiply_add(conjugate(made.factor), sums->products[c], tops[c]));
    }
    return made;
}

INLINE void reflect_tile(panel_tile *tile, const reflector *by, uint32_t column, SHARED const sum *published) {
#pragma unroll
    for (uint32_t r = 0; r < OWN_ROWS; r++) {
        uint32_t row = tile->first_row + own_row(r);
        if (row >= column && own_row(r) < tile->rows) {
            sum v = row == column ? from_real(1)
                                  : multiply(by->factor, multiply_by_real(by->shrink, published[own_row(r)]));
            sum kept = row == column ? from_real(by->beta) : v;
#pragma unroll
            for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
                sum updated = own_column(c) == column ? kept : multiply_add(by->multiples[c], v, tile->at[c][r]);
                tile->at[c][r] = own_column(c) >= column ? updated : tile->at[c][r];
            }
        }
    }
}

KERNEL croc_qr_panel(const croc_panel_args args) {
    SHARED_STORAGE sum published[2][CROC_PANEL_ROWS];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    uint64_t taus = start_of(&args.results, work.batch);
    panel_tile tile = {.rows = args.rows};
    move_tile(&tile, &args.a, start, 0, args.columns, false);
    for (uint32_t column = 0; column < args.columns && column < args.rows; column++) {
        publish_column(&tile, column, published[column % 2]);
        column_sums sums = {.exponent = 1};
        add_tile(&sums, &tile, column, published[column % 2]);
        sum_over_warp(&sums);
        sum tops[OWN_COLUMNS];
#pragma unroll
        for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
            tops[c] = exchange(tile.at[c][0], own_row(0) ^ column);
        }
        const reflector made = make_reflector(&sums, published[column % 2][column], tops);
        reflect_tile(&tile, &made, column, published[column % 2]);
        if (thread_id() == 0) {
            *element_at(&args.results, taus, column, 0) = made.tau;
        }
    }
    move_tile(&tile, &args.a, start, 0, args.columns, true);
}

INLINE GLOBAL sum *qr_report(const croc_step_args *args, int64_t batch, uint32_t column, int64_t group) {
    return (GLOBAL sum *)args->reports + ((2 * batch + column % 2) * args->groups + group) * CROC_QR_REPORT_ELEMENTS;
}

INLINE reflector read_reports(const croc_step_args *args, int64_t batch, uint32_t column) {
    column_sums sums = {.exponent = 1};
    for (uint32_t group = own_row(0); group < args->groups; group += LANES) {
        GLOBAL const sum *report = qr_report(args, batch, column, group);
        int32_t exponent = (int32_t)real_part(report[REPORT_EXPONENT]);
        raise_exponent(&sums, greater(sums.exponent, exponent));
        real ratio = power_of_two(exponent - sums.exponent);
        sums.squares += real_part(report[REPORT_SQUARES]) * ratio * ratio;
#pragma unroll
        for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
            sums.products[c] = add(sums.products[c], multiply_by_real(ratio, report[own_column(c)]));
        }
    }
    GLOBAL const sum *top_row = qr_report(args, batch, column, 0) + REPORT_TOPS;
    sum tops[OWN_COLUMNS];
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        tops[c] = top_row[own_column(c)];
    }
    sum_over_warp(&sums);
    return make_reflector(&sums, top_row[column], tops);
}

KERNEL croc_qr_step(const croc_step_args args) {
    SHARED_STORAGE sum published[2][CROC_PANEL_ROWS];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    uint32_t before = args.column ? args.column - 1 : 0;
    reflector made = {0};
    if (args.column) {
        made = read_reports(&args, work.batch, before);
    }
    if (args.column && work.item == 0 && thread_id() == 0) {
        *element_at(&args.results, start_of(&args.results, work.batch), before, 0) = made.tau;
    }
    GLOBAL sum *report = qr_report(&args, work.batch, args.column, work.item);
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
                report[REPORT_TOPS + own_column(c)] = tile.at[c][0];
            }
        }
    }
    sum_over_warp(&sums);
    if (own_row(0) == 0) {
#pragma unroll
        for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
            report[own_column(c)] = sums.products[c];
        }
    }
    if (thread_id() == 0) {
        report[REPORT_SQUARES] = from_real(sums.squares);
        report[REPORT_EXPONENT] = from_real((real)sums.exponent);
    }
}

#endif
