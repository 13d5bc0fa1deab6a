/* Forward substitution, a panel of columns at a time. Each thread has a row. The threads that cross the panel's
 * triangle solve it by exchanges, while the others load their part of the panel, which they then subtract. A thread
 * whose row is solved takes the row one team further down, so one team can follow a band of any length. */
#ifndef CROC_SUBSTITUTION_H
#define CROC_SUBSTITUTION_H

#include "patch.h"

enum { WIDE_PANEL = CROC_WIDE_PANEL(sizeof(sum)) };

SHARED_STORAGE sum solved[THREADS];

/* What a row has stored in a panel, left of the diagonal. */
typedef struct {
    uint32_t present;
    sum at[WIDE_PANEL];
} strip;

INLINE void read_strip(const croc_matrix *a, uint64_t start, int64_t row, int64_t column, int32_t panel, strip *s) {
    s->present = bits_between(clamped(row - a->below - column, 0, panel), clamped(row - column, 0, panel));
    cursor across = cursor_across(a, address_of(a, start, row, column), column);
#pragma unroll
    for (int32_t j = 0; j < panel; j++) {
        uint64_t address = advance(&across);
        s->at[j] = s->present >> j & 1 ? read_element(address, SUM_TYPE) : from_real(0);
    }
}

INLINE sum eliminate(const strip *s, int32_t j, sum unknown, sum rest) {
    return s->present >> j & 1 ? multiply_add(negate(s->at[j]), unknown, rest) : rest;
}

/* Each unknown waits for the one before, so the divisions are done beforehand, all at once. `lift` is a power of two
 * that keeps the reciprocal of a tiny diagonal finite. */
typedef struct {
    sum reciprocal;
    real lift;
} divisor;

INLINE divisor divisor_of(sum diagonal) {
    const real lift = (real)0x1p64;
    bool is_tiny = absolute(real_part(diagonal)) + absolute(imaginary_part(diagonal)) < 1 / lift;
    divisor by = {.lift = is_tiny ? lift : 1};
    by.reciprocal = quotient(from_real(1), multiply_by_real(by.lift, diagonal));
    return by;
}

INLINE sum divided(const croc_matrix *a, sum rest, divisor by) {
    return a->has_unit_diagonal ? rest : multiply(multiply_by_real(by.lift, rest), by.reciprocal);
}

/* A whole warp calls this. `width` is a power of two, and is below `panel` where several teams share the warp. */
INLINE sum solve_triangle(const croc_matrix *a, const strip *own, sum rest, divisor by, int32_t panel, int32_t width) {
#pragma unroll
    for (int32_t j = 0; j < panel - 1; j++) {
        if (j < width - 1) {
            uint32_t partner = (thread_id() ^ (uint32_t)j) & (uint32_t)(width - 1);
            rest = eliminate(own, j, exchange(divided(a, rest, by), partner), rest);
        }
    }
    return divided(a, rest, by);
}

/* conj(A) * z = x is solved as A * conj(z) = conj(x). */
INLINE void substitute(const croc_substitution_args *args, int32_t panel) {
    const croc_matrix *a = &args->a;
    seat me = take_seat(&args->teams);
    uint32_t team = 1U << args->teams.row_bits;
    int32_t width = (int32_t)least(team, panel);
    bool is_warp_live = me.batch - (thread_id() % WARP >> args->teams.row_bits) < args->teams.batches;
    int64_t rows = me.batch < args->teams.batches ? a->rows : 0;
    uint64_t start = rows ? start_of(&a->view, me.batch) : 0;
    const vector x = rows ? open_vector(&args->x, me.batch, rows) : (vector){0};
    int64_t row = me.row_lane;
    bool is_new_row = true;
    sum rest = from_real(0);
    divisor by = {0};
    strip own = {0};
    for (int64_t first = 0;; first += panel) {
        if (is_new_row && row < rows) {
            rest = conjugate_if(a->view.is_conjugate, read_element(address_in(&x, row), SUM_TYPE));
            sum diagonal = a->has_unit_diagonal ? from_real(1) : read_element(address_of(a, start, row, row), SUM_TYPE);
            read_strip(a, start, row, row & -panel, panel, &own);
            by = divisor_of(diagonal);
        }
        bool has_turn = row < first + panel;
        bool subtracts = !has_turn && row < rows && row - a->below < first + panel;
        strip other = {0};
        if (subtracts) {
            read_strip(a, start, row, first, panel, &other);
        }
        if (is_warp_live && (((uint32_t)first ^ me.row_lane) & (team - 1)) < WARP) {
            sum unknown = solve_triangle(a, &own, rest, by, panel, width);
            if (has_turn && row < rows) {
                solved[thread_id()] = unknown;
                write_element(address_in(&x, row), SUM_TYPE, conjugate_if(a->view.is_conjugate, unknown));
            }
        }
        if (first + panel >= a->rows) {
            return;
        }
        barrier();
        if (subtracts) {
            uint32_t unknowns = thread_id() - me.row_lane + ((uint32_t)first & (team - 1));
#pragma unroll
            for (int32_t j = 0; j < panel; j++) {
                rest = eliminate(&other, j, solved[unknowns + (uint32_t)j], rest);
            }
        }
        is_new_row = has_turn;
        row += has_turn ? team : 0;
    }
}

KERNEL croc_substitute(const croc_substitution_args args) {
    substitute(&args, WIDE_PANEL);
}

/* Needs far fewer registers, so more problems of a batch run at once. */
KERNEL croc_substitute_narrow(const croc_substitution_args args) {
    substitute(&args, CROC_NARROW_PANEL);
}

#endif
