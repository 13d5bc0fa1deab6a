/* Householder QR on a panel. A warp holds whole columns of a tile, so it sums their products with the reflector by
 * itself. One sum gives both the norm and the products, since the reflector is a multiple of its column. That column is
 * first divided by a power of two near its norm, so that neither overflows or underflows. */
#ifndef CROC_QR_PANEL_H
#define CROC_QR_PANEL_H

#include "grid_exchange.h"

enum {
    OWN_COLUMNS = CROC_PANEL_COLUMNS / WARPS,
    OWN_ROWS = CROC_PANEL_ROWS / LANES,
    FRACTION_BITS = BY_PRECISION(23, 52),
    BIAS = BY_PRECISION(127, 1023),
    UNIT = BIAS + FRACTION_BITS /* the exponent of 1, where the least subnormal number has 1 */
};

typedef struct {
    acc_t at[OWN_COLUMNS][OWN_ROWS];
    uint32_t first_row, rows; /* rows past the panel's last hold zeros */
} panel_tile;

/* Sums over some of the rows below the diagonal, with the column divided by 2^(exponent - UNIT). */
typedef struct {
    acc_t products[OWN_COLUMNS];
    real squares;
    int32_t exponent;
} column_sums;

typedef struct {
    acc_t tau, factor; /* the reflector is factor * shrink * the column */
    real beta, shrink;
    acc_t multiples[OWN_COLUMNS]; /* of the reflector, that the columns gain */
} reflector;

INLINE uint32_t own_column(uint32_t i) {
    return thread_id() / LANES + i * WARPS;
}

INLINE uint32_t own_row(uint32_t i) {
    return thread_id() % LANES + i * LANES;
}

INLINE real_bits larger_part(real_bits bits, acc_t value) {
    real_bits re = magnitude_bits(real_part(value)), im = magnitude_bits(imaginary_part(value));
    real_bits own = re > im ? re : im;
    return own > bits ? own : bits;
}

INLINE int32_t exponent_of(real_bits bits) {
    int32_t biased = (int32_t)(bits >> FRACTION_BITS);
    int32_t length = 8 * (int32_t)sizeof bits - BY_PRECISION(__builtin_clz, __builtin_clzll)(bits | 1);
    return biased ? biased + FRACTION_BITS : length;
}

/* A column of this many rows has a norm of at most 2^headroom times the power of two below its largest element. */
INLINE int32_t headroom_for(uint32_t rows) {
    return (35 - __builtin_clz(rows)) / 2;
}

INLINE int32_t max_exponent(int32_t a, int32_t b) {
    return a > b ? a : b;
}

INLINE real power_of_two(int32_t power) {
    return __builtin_bit_cast(real, (real_bits)max_exponent(power + BIAS, 0) << FRACTION_BITS);
}

/* In two steps, since the power itself may be out of range. */
INLINE acc_t times_power(int32_t power, acc_t value) {
    return multiply_by_real(power_of_two(power - (power >> 1)), multiply_by_real(power_of_two(power >> 1), value));
}

INLINE real squared_modulus(acc_t value) {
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

INLINE void add_sums(column_sums *sums, column_sums part) {
    raise_exponent(sums, max_exponent(sums->exponent, part.exponent));
    raise_exponent(&part, sums->exponent);
    sums->squares += part.squares;
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        sums->products[c] = add(sums->products[c], part.products[c]);
    }
}

INLINE void sum_over_warp(column_sums *sums) {
    raise_exponent(sums, (int32_t)warp_max((uint32_t)sums->exponent));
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
            GLOBAL acc_t *element = element_at(a, start, tile->first_row + own_row(r), own_column(c));
            if (!stores) {
                tile->at[c][r] = load_if(is_there, element);
            } else if (is_there) {
                *element = tile->at[c][r];
            }
        }
    }
}

INLINE void publish_column(const panel_tile *tile, uint32_t column, SHARED acc_t *to) {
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

INLINE void add_tile(column_sums *sums, const panel_tile *tile, uint32_t column, SHARED const acc_t *published) {
    acc_t below[OWN_ROWS];
    real_bits largest = 0;
#pragma unroll
    for (uint32_t r = 0; r < OWN_ROWS; r++) {
        below[r] = tile->first_row + own_row(r) > column ? published[own_row(r)] : from_real(0);
        largest = larger_part(largest, below[r]);
    }
    int32_t exponent = max_exponent(sums->exponent, exponent_of(largest) + headroom_for(tile->first_row + tile->rows));
    raise_exponent(sums, exponent);
#pragma unroll
    for (uint32_t r = 0; r < OWN_ROWS; r++) {
        acc_t scaled = conjugate(times_power(UNIT - exponent, below[r]));
        sums->squares += squared_modulus(scaled);
#pragma unroll
        for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
            /* A row that the reflector does not reach, such as a finished one, may hold an Inf. */
            sums->products[c] =
                multiply_add(scaled, is_zero(below[r]) ? from_real(0) : tile->at[c][r], sums->products[c]);
        }
    }
}

/* As LAPACK's larfg. `alpha` and `tops` are the diagonal's row, in the column and in the warp's own. */
INLINE reflector make_reflector(const column_sums *sums, acc_t alpha, const acc_t tops[OWN_COLUMNS]) {
    reflector made = {.beta = real_part(alpha)};
    if (sums->squares == 0 && imaginary_part(alpha) == 0) {
        return made;
    }
    int32_t exponent = max_exponent(sums->exponent, exponent_of(larger_part(0, alpha)));
    real ratio = power_of_two(sums->exponent - exponent);
    acc_t scaled = times_power(UNIT - exponent, alpha);
    real norm = square_root(sums->squares * ratio * ratio + squared_modulus(scaled));
    real beta = real_part(alpha) < 0 ? norm : -norm;
    acc_t gap = add(scaled, from_real(-beta));
    /* An Inf on the diagonal takes the limit, which is to change only its own row's sign. */
    bool is_unbounded = __builtin_isinf(norm);
    made.tau = is_unbounded && __builtin_isfinite(sums->squares) ? from_real(2) : multiply_by_real(-1 / beta, gap);
    acc_t factor = is_unbounded ? from_real(0) : multiply_by_real(1 / squared_modulus(gap), conjugate(gap));
    int32_t power = UNIT - exponent;
    made.beta = real_part(times_power(exponent - UNIT, from_real(beta)));
    made.shrink = power_of_two(power >> 1);
    made.factor = multiply_by_real(power_of_two(power - (power >> 1)), factor);
    factor = multiply_by_real(ratio, factor);
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        made.multiples[c] =
            multiply(negate(conjugate(made.tau)), multiply_add(conjugate(factor), sums->products[c], tops[c]));
    }
    return made;
}

/* Rows where the reflector is 0 stay as they are, even if its multiples are not finite. */
INLINE void reflect_tile(panel_tile *tile, const reflector *by, uint32_t column, SHARED const acc_t *published) {
    acc_t below[OWN_ROWS];
#pragma unroll
    for (uint32_t r = 0; r < OWN_ROWS; r++) {
        below[r] = published[own_row(r)];
    }
#pragma unroll
    for (uint32_t r = 0; r < OWN_ROWS; r++) {
        uint32_t row = tile->first_row + own_row(r);
        if (row == column || (row > column && !is_zero(below[r]))) {
            acc_t v = row == column ? from_real(1) : multiply(by->factor, multiply_by_real(by->shrink, below[r]));
            acc_t kept = row == column ? from_real(by->beta) : v;
#pragma unroll
            for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
                acc_t updated = own_column(c) == column ? kept : multiply_add(by->multiples[c], v, tile->at[c][r]);
                tile->at[c][r] = own_column(c) >= column ? updated : tile->at[c][r];
            }
        }
    }
}

/* Each warp posts its own sums, with like words together. After all those comes the row on the diagonal. */
enum { SUM_WORDS = (OWN_COLUMNS * sizeof(acc_t) + sizeof(real)) / sizeof(uint32_t) + 1 };

_Static_assert(WARPS *SUM_WORDS + CROC_PANEL_COLUMNS * WORDS <= CROC_MAILBOX_SLOTS, "the host allocates the mailboxes");

INLINE uint32_t top_slot(const croc_panel_args *args, uint32_t column) {
    return WARPS * SUM_WORDS * args->groups + column * WORDS;
}

INLINE void post_tops(const croc_panel_args *args, mailbox box, const panel_tile *tile) {
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        uint32_t words[WORDS];
        __builtin_memcpy(words, &tile->at[c][0], sizeof words);
        post(box, top_slot(args, own_column(c)), 1, WORDS, words);
    }
}

/* The lanes share the reading of the diagonal's row, which has most likely arrived before the sums. */
INLINE reflector reflector_across_grid(const croc_panel_args *args, mailbox box, uint32_t group, uint32_t column,
                                       column_sums sums) {
    uint32_t lane = own_row(0);
    uint32_t first_slot = own_column(0) * SUM_WORDS * args->groups;
    uint32_t words[SUM_WORDS];
    __builtin_memcpy(words, &sums, sizeof words);
    if (lane == 0) {
        post(box, first_slot + group, args->groups, SUM_WORDS, words);
    }
    uint32_t slot = top_slot(args, lane < OWN_COLUMNS * WORDS ? own_column(lane / WORDS) : column) + lane % WORDS;
    uint32_t top_word = 0;
    bool has_top = poll(box, slot, 0, 1, &top_word);
    sums = (column_sums){.exponent = 1};
    for (uint32_t other = lane; other < args->groups; other += LANES) {
        receive(box, first_slot + other, args->groups, SUM_WORDS, words);
        column_sums part;
        __builtin_memcpy(&part, words, sizeof words);
        add_sums(&sums, part);
    }
    if (!has_top) {
        receive(box, slot, 0, 1, &top_word);
    }
    sum_over_warp(&sums);
    uint32_t top_words[(OWN_COLUMNS + 1) * WORDS];
#pragma unroll
    for (uint32_t i = 0; i < (OWN_COLUMNS + 1) * WORDS; i++) {
        top_words[i] = shuffle_xor_word(top_word, lane ^ i);
    }
    acc_t tops[OWN_COLUMNS + 1];
    __builtin_memcpy(tops, top_words, sizeof tops);
    return make_reflector(&sums, tops[OWN_COLUMNS], tops);
}

INLINE reflector reflector_in_group(const panel_tile *tile, uint32_t column, const column_sums *sums, acc_t alpha) {
    acc_t tops[OWN_COLUMNS];
#pragma unroll
    for (uint32_t c = 0; c < OWN_COLUMNS; c++) {
        tops[c] = shuffle_xor(tile->at[c][0], own_row(0) ^ column);
    }
    return make_reflector(sums, alpha, tops);
}

INLINE void factor_tile(const croc_panel_args *args, bool is_cooperative) {
    SHARED_STORAGE acc_t published[2][CROC_PANEL_ROWS];
    task work = begin(&args->grid);
    uint64_t start = start_of(&args->a, work.batch);
    uint64_t taus = start_of(&args->results, work.batch);
    uint32_t group = is_cooperative ? (uint32_t)work.item : 0;
    panel_tile tile = {.first_row = group * CROC_PANEL_ROWS, .rows = args->rows - group * CROC_PANEL_ROWS};
    move_tile(&tile, &args->a, start, 0, args->columns, false);
    for (uint32_t column = 0; column < args->columns && column < args->rows; column++) {
        publish_column(&tile, column, published[column % 2]);
        const mailbox box = mailbox_for(args, work.batch, column);
        if (is_cooperative && tile.first_row + own_row(0) == column) {
            post_tops(args, box, &tile);
        }
        column_sums sums = {.exponent = 1};
        add_tile(&sums, &tile, column, published[column % 2]);
        sum_over_warp(&sums);
        const reflector made = is_cooperative ? reflector_across_grid(args, box, group, column, sums)
                                              : reflector_in_group(&tile, column, &sums, published[column % 2][column]);
        reflect_tile(&tile, &made, column, published[column % 2]);
        if (group == 0 && thread_id() == 0) {
            *element_at(&args->results, taus, column, 0) = made.tau;
        }
    }
    move_tile(&tile, &args->a, start, 0, args->columns, true);
}

KERNEL croc_qr_panel(const croc_panel_args args) {
    factor_tile(&args, false);
}

KERNEL croc_qr_cooperative(const croc_panel_args args) {
    factor_tile(&args, true);
}

#endif
