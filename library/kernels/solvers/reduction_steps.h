/* The steps between the matrix-vector products that reduce a matrix to tridiagonal or bidiagonal form. */
#ifndef CROC_REDUCTION_STEPS_H
#define CROC_REDUCTION_STEPS_H

#include "cooperate.h"
#include "spectral_args.h"

enum {
    ROWS = CROC_REDUCTION_ROWS,
    TERMS = CROC_REDUCTION_TERMS,
    LANE_ROWS = ROWS / LANES,
    WARP_TERMS = TERMS / WARPS,
    ROW_WARPS = ROWS / LANES /* that have a thread for each row, and each leave a report */
};

/* The host scales the matrix, so that no sum of squares overflows. Where one may have lost digits to underflow, that
 * of the magnified elements takes its place. */
enum { PLAIN, MAGNIFIED, SQUARE_SUMS };
CONSTANT real least_safe_square = BY_PRECISION(0x1p-80F, 0x1p-900);
CONSTANT real magnifier = BY_PRECISION(0x1p100F, 0x1p600);

/* A thread's part of a panel: every LANES-th row of the work item, in every WARPS-th column. */
typedef struct {
    sum at[WARP_TERMS][LANE_ROWS];
} share;

typedef sum row_sums[ROWS];

INLINE GLOBAL sum *vector_at(uint64_t address) {
    return (GLOBAL sum *)address;
}

INLINE GLOBAL sum *term_at(const croc_reduction_args *args, uint64_t panel, uint32_t term) {
    return vector_at(panel) + term * args->panel_step;
}

INLINE GLOBAL sum *in_column(const croc_reduction_args *args, int64_t row) {
    return element_at(&args->a, start_of(&args->a, 0), row, args->column);
}

INLINE uint32_t my_term(uint32_t i) {
    return thread_id() / LANES + i * WARPS;
}

INLINE int64_t row_in(const croc_reduction_args *args, int64_t item, uint32_t place) {
    return args->top + item * ROWS + place;
}

INLINE int64_t shared_row(const croc_reduction_args *args, int64_t item, uint32_t i) {
    return row_in(args, item, thread_id() % LANES + i * LANES);
}

/* Reading the nearest row that counts spares a load its branch. */
INLINE int64_t nearest_row(const croc_reduction_args *args, int64_t row) {
    int64_t from_first = row < args->first ? args->first : row;
    return from_first < args->end ? from_first : args->end - 1;
}

INLINE sum difference(sum a, sum b) {
    return add(a, negate(b));
}

INLINE real squared(sum a) {
    return real_part(a) * real_part(a) + imaginary_part(a) * imaginary_part(a);
}

/* Kernels do this first, so that the loads are in flight while they add up the reports. */
INLINE void read_share(const croc_reduction_args *args, uint64_t panel, uint32_t terms, int64_t item, share *part) {
    *part = (share){0};
#pragma unroll
    for (uint32_t t = 0; t < WARP_TERMS; t++) {
        if (my_term(t) < terms) {
#pragma unroll
            for (uint32_t i = 0; i < LANE_ROWS; i++) {
                part->at[t][i] = term_at(args, panel, my_term(t))[nearest_row(args, shared_row(args, item, i))];
            }
        }
    }
}

/* Each warp adds up the first `width` elements of `count` reports, which are `step` apart. */
INLINE void add_reports(GLOBAL const sum *reports, uint32_t count, uint32_t step, uint32_t width, sum totals[]) {
#pragma unroll
    for (uint32_t i = 0; i < width; i++) {
        totals[i] = from_real(0);
    }
#pragma unroll 2
    for (uint32_t report = thread_id() % LANES; report < count; report += LANES) {
#pragma unroll
        for (uint32_t i = 0; i < width; i++) {
            totals[i] = add(totals[i], reports[(uint64_t)report * step + i]);
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < width; i++) {
        totals[i] = warp_sum(totals[i]);
    }
}

/* The ROW_WARPS call this. */
INLINE void report_sum(uint64_t reports, int64_t item, uint32_t step, uint32_t place, sum value) {
    sum total = warp_sum(value);
    if (thread_id() % LANES == 0) {
        vector_at(reports)[(item * ROW_WARPS + thread_id() / LANES) * step + place] = total;
    }
}

/* The panel times a vector, of which each warp has its own terms' weights. Thread i gets row i % ROWS. */
INLINE sum weigh(const share *part, const sum weights[WARP_TERMS], SHARED row_sums *board) {
#pragma unroll
    for (uint32_t i = 0; i < LANE_ROWS; i++) {
        sum total = from_real(0);
#pragma unroll
        for (uint32_t t = 0; t < WARP_TERMS; t++) {
            total = multiply_add(part->at[t][i], weights[t], total);
        }
        board[thread_id() / LANES][thread_id() % LANES + i * LANES] = total;
    }
    barrier();
    sum total = from_real(0);
#pragma unroll
    for (uint32_t warp = 0; warp < WARPS; warp++) {
        total = add(total, board[warp][thread_id() % ROWS]);
    }
    return total;
}

/* A reflection of both sides subtracts v * w^H + w * v^H, where w is the partner, less a multiple of v that needs a sum
 * over all rows. Completes those two terms in one row, and returns what they take from the column, in whose own row v
 * is 1. */
INLINE sum complete_pair(const croc_reduction_args *args, int64_t row, bool counts) {
    uint32_t term = args->terms - 2;
    sum v = term_at(args, args->own, term)[row];
    sum partner = vector_at(args->partner)[row];
    sum leading_partner = vector_at(args->partner)[args->column];
    sum curvature;
    add_reports(vector_at(args->curvatures), args->earlier_items * ROW_WARPS, 1, 1, &curvature);
    sum multiple = from_real(-real_part(curvature) / 2);
    sum w = add(partner, scale(multiple, v));
    if (counts) {
        term_at(args, args->own, term + 1)[row] = w;
        term_at(args, args->other, term)[row] = w;
        term_at(args, args->other, term + 1)[row] = v;
    }
    return multiply_add(v, conjugate(add(leading_partner, multiple)), w);
}

/* Makes the current column, and reports its squares below the pivot. */
KERNEL croc_update_column(const croc_reduction_args args) {
    SHARED_STORAGE row_sums board[WARPS];
    int64_t item = begin(&args.grid).item;
    bool has_open_pair = args.is_hermitian && args.terms > 0;
    uint32_t terms = has_open_pair ? args.terms - 2 : args.terms;
    share part;
    read_share(&args, args.own, terms, item, &part);
    sum weights[WARP_TERMS] = {0};
#pragma unroll
    for (uint32_t t = 0; t < WARP_TERMS; t++) {
        if (my_term(t) < terms) {
            weights[t] = conjugate(term_at(&args, args.other, my_term(t))[args.column]);
        }
    }
    int64_t row = row_in(&args, item, thread_id() % ROWS), nearest = nearest_row(&args, row);
    bool counts = row == nearest && thread_id() < ROWS;
    sum value = conjugate_if(args.a.is_conjugate, *in_column(&args, nearest));
    if (has_open_pair && thread_id() < ROWS) {
        value = difference(value, complete_pair(&args, nearest, counts));
    }
    value = difference(value, weigh(&part, weights, board));
    if (thread_id() >= ROWS) {
        return;
    }
    if (counts) {
        vector_at(args.current)[row] = value;
    }
    if (args.is_hermitian && row == args.column) {
        *(GLOBAL double *)args.diagonal = real_part(value);
    }
    sum below = counts && row > args.pivot ? value : from_real(0);
    report_sum(args.squares, item, SQUARE_SUMS, PLAIN, from_real(squared(below)));
    report_sum(args.squares, item, SQUARE_SUMS, MAGNIFIED, from_real(squared(multiply_by_real(magnifier, below))));
}

/* As LAPACK's larfg makes it. Below the pivot, v is the column times `factor`, and then times `reciprocal`. */
typedef struct {
    sum tau, reciprocal;
    real beta, factor;
} reflector;

INLINE reflector reflector_of(sum alpha, const sum squares[SQUARE_SUMS]) {
    if (real_part(squares[MAGNIFIED]) == 0 && imaginary_part(alpha) == 0) {
        return (reflector){from_real(0), from_real(0), real_part(alpha), 1};
    }
    bool is_tiny = real_part(squares[PLAIN]) + squared(alpha) < least_safe_square;
    real factor = is_tiny ? magnifier : 1;
    alpha = multiply_by_real(factor, alpha);
    real norm = square_root(real_part(is_tiny ? squares[MAGNIFIED] : squares[PLAIN]) + squared(alpha));
    real beta = real_part(alpha) < 0 ? norm : -norm;
    sum head = difference(alpha, from_real(beta));
    return (reflector){from_parts(-real_part(head) / beta, -imaginary_part(head) / beta), quotient(from_real(1), head),
                       is_tiny ? beta * (1 / magnifier) : beta, factor};
}

/* Writes v below the pivot in A, and in full as the next term of the own panel. Reports own^H * v. */
KERNEL croc_make_reflector(const croc_reduction_args args) {
    int64_t item = begin(&args.grid).item;
    share part;
    read_share(&args, args.own, args.terms, item, &part);
    sum v[LANE_ROWS];
#pragma unroll
    for (uint32_t i = 0; i < LANE_ROWS; i++) {
        v[i] = vector_at(args.current)[nearest_row(&args, shared_row(&args, item, i))];
    }
    sum alpha = vector_at(args.current)[args.pivot];
    sum squares[SQUARE_SUMS];
    add_reports(vector_at(args.squares), args.earlier_items * ROW_WARPS, SQUARE_SUMS, SQUARE_SUMS, squares);
    const reflector h = reflector_of(alpha, squares);
    if (item == 0 && thread_id() == 0) {
        *(GLOBAL double *)args.beta = h.beta;
        *vector_at(args.tau) = h.tau;
    }
#pragma unroll
    for (uint32_t i = 0; i < LANE_ROWS; i++) {
        int64_t row = shared_row(&args, item, i);
        bool is_below = row > args.pivot && row < args.end;
        v[i] =
            is_below ? multiply(multiply_by_real(h.factor, v[i]), h.reciprocal) : from_real(row == args.pivot ? 1 : 0);
        if (thread_id() / LANES == i && row < args.end) {
            term_at(&args, args.own, args.terms)[row] = v[i];
            if (is_below) {
                *in_column(&args, row) = conjugate_if(args.a.is_conjugate, v[i]);
            }
        }
    }
    GLOBAL sum *report = vector_at(args.dots) + item * TERMS + (int64_t)(thread_id() / LANES) * WARP_TERMS;
#pragma unroll
    for (uint32_t t = 0; t < WARP_TERMS; t++) {
        sum dot = from_real(0);
#pragma unroll
        for (uint32_t i = 0; i < LANE_ROWS; i++) {
            dot = multiply_add(conjugate(part.at[t][i]), v[i], dot);
        }
        dot = warp_sum(dot);
        if (thread_id() % LANES == 0) {
            report[t] = dot;
        }
    }
}

/* partner = tau * (product - other * own^H * v). For a Hermitian matrix, reports the curvature tau * partner^H * v. */
KERNEL croc_make_partner(const croc_reduction_args args) {
    SHARED_STORAGE row_sums board[WARPS];
    int64_t item = begin(&args.grid).item;
    share part;
    read_share(&args, args.other, args.terms, item, &part);
    int64_t row = row_in(&args, item, thread_id() % ROWS), nearest = nearest_row(&args, row);
    sum product = vector_at(args.product)[nearest];
    sum v = args.is_hermitian ? term_at(&args, args.own, args.terms)[nearest] : from_real(0);
    sum tau = *vector_at(args.tau);
    sum dots[WARP_TERMS];
    add_reports(vector_at(args.dots) + (int64_t)(thread_id() / LANES) * WARP_TERMS, args.earlier_items, TERMS,
                WARP_TERMS, dots);
    sum partner = multiply(tau, difference(product, weigh(&part, dots, board)));
    if (thread_id() >= ROWS) {
        return;
    }
    if (row == nearest) {
        vector_at(args.partner)[row] = partner;
    }
    if (args.is_hermitian) {
        sum curvature = multiply(tau, multiply(conjugate(partner), v));
        report_sum(args.curvatures, item, 1, 0, row == nearest ? curvature : from_real(0));
    }
}

#endif
