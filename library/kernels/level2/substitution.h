/* Forward substitution, a panel of columns at a time. Each thread has a row. The threads that cross the panel's
 * triangle solve it by warp shuffles, while the others load their part of the panel, which they then subtract. A thread
 * whose row is solved takes the row one team further down, so one team can follow a band of any length. */
#ifndef CROC_SUBSTITUTION_H
#define CROC_SUBSTITUTION_H

#include "patch.h"
#include "vote.h"

enum { WIDE_PANEL = CROC_WIDE_PANEL(sizeof(acc_t)) };

/* What a row has stored in a panel, left of the diagonal. */
typedef struct {
    uint32_t present;
    acc_t at[WIDE_PANEL];
} strip;

INLINE void read_strip(const croc_matrix *a, uint64_t start, int64_t row, int64_t column, int32_t panel, bool is_whole,
                       strip *s) {
    s->present = bits_between(clamped(row - a->below - column, 0, panel), clamped(row - column, 0, panel));
    cursor across = cursor_across(a, address_of(a, start, row, column), column);
#pragma unroll
    for (int32_t j = 0; j < panel; j++) {
        uint64_t address = advance(&across);
        s->at[j] = is_whole || has_bit(s->present, j) ? read_element(address, ACC_TYPE) : from_real(0);
    }
}

/* The next panel waits for this, so it is several short sums and not one long one. */
INLINE acc_t strip_times(const strip *s, SHARED const acc_t *unknowns, int32_t panel, bool is_whole) {
    acc_t sums[4] = {0};
#pragma unroll
    for (int32_t j = 0; j < panel; j++) {
        acc_t next = multiply_add(s->at[j], unknowns[j], sums[j % 4]);
        sums[j % 4] = is_whole || has_bit(s->present, j) ? next : sums[j % 4];
    }
    return add(add(sums[0], sums[1]), add(sums[2], sums[3]));
}

/* A row's terms in every `step`-th column of [first, end), without those whose unknown is 0. `unknowns` starts at
 * column `first`. Only a sum that is not finite can differ for that, so this is rare, and reads A again to spare
 * registers. */
INLINE acc_t terms_skipping_zeros(const croc_matrix *a, uint64_t start, int64_t row, int64_t first, int64_t end,
                                  uint32_t step, SHARED const acc_t *unknowns) {
    acc_t total = from_real(0);
#pragma unroll 1
    for (int64_t column = first; column < end; column += step, unknowns += step) {
        if (!is_zero(*unknowns) && row - column <= a->below) {
            total = multiply_add(read_element(address_of(a, start, row, column), ACC_TYPE), *unknowns, total);
        }
    }
    return total;
}

/* A row within its own panel. Each unknown waits for the one before, so the divisions are done beforehand, all at once.
 * A diagonal whose reciprocal would overflow or lose bits is first multiplied by a power of two, `prescale`. So is what
 * it divides, but only once that is complete, since its terms may be far larger. */
typedef struct {
    strip left;
    acc_t reciprocal;
    real prescale;
    bool needs_care; /* it is prescaled, or a term is not finite */
} equation;

INLINE void read_equation(const croc_matrix *a, uint64_t start, int64_t row, int32_t panel, equation *own) {
    acc_t diagonal = a->has_unit_diagonal ? from_real(1) : read_element(address_of(a, start, row, row), ACC_TYPE);
    read_strip(a, start, row, row & -panel, panel, false, &own->left);
    acc_t totals[4] = {0};
#pragma unroll
    for (int32_t j = 0; j < panel - 1; j++) {
        totals[j % 4] = j < 4 ? own->left.at[j] : add(totals[j % 4], own->left.at[j]);
    }
    own->prescale = 1;
    if (!has_normal_reciprocal(diagonal)) {
        bool is_tiny = absolute(real_part(diagonal)) + absolute(imaginary_part(diagonal)) < 1;
        own->prescale = is_tiny ? BY_PRECISION(0x1p24F, 0x1p53) : 0x1p-4F;
    }
    own->reciprocal = quotient(from_real(1), multiply_by_real(own->prescale, diagonal));
    own->needs_care = own->prescale != 1 || !is_finite(add(add(totals[0], totals[1]), add(totals[2], totals[3])));
}

INLINE acc_t divided(const croc_matrix *a, const equation *own, acc_t rest) {
    return IS_COMPLEX && a->has_unit_diagonal ? rest : multiply(rest, own->reciprocal);
}

INLINE acc_t divided_with_care(const croc_matrix *a, const equation *own, acc_t rest) {
    return a->skips_zeros && is_zero(rest) ? rest : divided(a, own, multiply_by_real(own->prescale, rest));
}

/* Broadcasts the unknown of thread j to its `width` neighbours. */
INLINE acc_t broadcast(acc_t unknown, uint32_t j, uint32_t width, UNUSED SHARED acc_t *scratch) {
    uint32_t partner = (thread_id() ^ j) & (width - 1);
#if HAS_WARPS
    return shuffle_xor(unknown, partner);
#else
    if (partner == 0) {
        scratch[thread_id()] = unknown;
    }
    barrier();
    return scratch[thread_id() ^ partner];
#endif
}

/* A whole warp calls this, or else the whole workgroup, with shared memory for scratch. Teams narrower than the panel
 * share a warp. */
INLINE acc_t solve_triangle(const croc_matrix *a, const equation *own, acc_t rest, int32_t panel, uint32_t team,
                            SHARED acc_t *scratch) {
    int32_t width = panel == WIDE_PANEL ? panel : (int32_t)least(team, panel);
#if HAS_WARPS
    /* Prescaling would lengthen each step by a multiplication, and skipping zeros by a comparison. */
    if (__builtin_expect(!warp_any(own->needs_care), true)) {
#pragma unroll
        for (int32_t j = 0; j < panel - 1; j++) {
            if (j < width - 1) {
                acc_t unknown = broadcast(divided(a, own, rest), (uint32_t)j, (uint32_t)width, scratch);
                rest = has_bit(own->left.present, j) ? multiply_add(negate(own->left.at[j]), unknown, rest) : rest;
            }
        }
        return divided(a, own, rest);
    }
#endif
    /* Comparisons pick each term, since an index would put them all in memory. The steps are as many for any width,
     * since PoCL's time to compile grows exponentially with the barriers that lie in branches. */
#pragma unroll 1
    for (int32_t j = 0; j < panel - 1; j++) {
        acc_t unknown = broadcast(divided_with_care(a, own, rest), (uint32_t)j, (uint32_t)width, scratch);
        acc_t term = own->left.at[0];
#pragma unroll
        for (int32_t i = 1; i < panel - 1; i++) {
            term = i == j ? own->left.at[i] : term;
        }
        bool counts = has_bit(own->left.present, j) && !(a->skips_zeros && is_zero(unknown));
        rest = counts ? multiply_add(negate(term), unknown, rest) : rest;
    }
    return divided_with_care(a, own, rest);
}

/* conj(A) * z = x is solved as A * conj(z) = conj(x). */
INLINE void substitute(const croc_substitution_args *args, int32_t panel, SHARED acc_t *solved) {
    const croc_matrix *a = &args->a;
    coordinates me = locate_thread(&args->teams);
    uint32_t team = 1U << args->teams.row_bits;
    bool is_warp_live = me.batch - (thread_id() % WARP >> args->teams.row_bits) < args->teams.batches;
    int64_t rows = me.batch < args->teams.batches ? a->rows : 0;
    uint64_t start = rows ? start_of(&a->view, me.batch) : 0;
    const vector x = rows ? open_vector(&args->x, me.batch, rows) : (vector){0};
    int64_t row = me.row_lane;
    bool is_new_row = true;
    acc_t rest = from_real(0);
    equation own = {.prescale = 1};
    for (int64_t first = 0;; first += panel) {
        if (is_new_row && row < rows) {
            rest = conjugate_if(a->view.is_conjugate, read_element(address_in(&x, row), ACC_TYPE));
            read_equation(a, start, row, panel, &own);
        }
        bool has_turn = row < first + panel;
        bool subtracts = !has_turn && row < rows && row - a->below < first + panel;
        bool is_whole = a->below >= a->rows - 1;
        strip other = {0};
        if (subtracts && is_whole) {
            read_strip(a, start, row, opaque_index(first, a->columns), panel, true, &other);
        } else if (subtracts) {
            read_strip(a, start, row, opaque_index(first, a->columns), panel, false, &other);
        }
        if (!HAS_WARPS || (is_warp_live && (((uint32_t)first ^ me.row_lane) & (team - 1)) < WARP)) {
            acc_t unknown = solve_triangle(a, &own, rest, panel, team, solved + THREADS);
            if (has_turn && row < rows) {
                solved[thread_id()] = unknown;
                write_element(address_in(&x, row), ACC_TYPE, conjugate_if(a->view.is_conjugate, unknown));
            }
        }
        if (first + panel >= a->rows) {
            return;
        }
        barrier();
        if (subtracts) {
            SHARED const acc_t *unknowns = &solved[thread_id() - me.row_lane + ((uint32_t)first & (team - 1))];
            acc_t known =
                is_whole ? strip_times(&other, unknowns, panel, true) : strip_times(&other, unknowns, panel, false);
            if (__builtin_expect(!is_finite(known) && a->skips_zeros, false)) {
                known = terms_skipping_zeros(a, start, row, first, first + panel, 1, unknowns);
            }
            rest = add(rest, negate(known));
        }
        is_new_row = has_turn;
        row += has_turn ? team : 0;
    }
}

#if HAS_WARPS

KERNEL croc_substitute(const croc_substitution_args args) {
    SHARED_STORAGE acc_t solved[THREADS];
    substitute(&args, WIDE_PANEL, solved);
}

#endif

/* Needs far fewer registers, so more problems of a batch run at once. */
KERNEL croc_substitute_narrow(const croc_substitution_args args) {
    SHARED_STORAGE acc_t solved[HAS_WARPS ? THREADS : 2 * THREADS];
    substitute(&args, CROC_NARROW_PANEL, solved);
}

#endif
