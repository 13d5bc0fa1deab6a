/* The panel steps of hetrd and gebrd, as in latrd and labrd. */
#ifndef CROC_LATRD_LABRD_H
#define CROC_LATRD_LABRD_H

#include "collectives.h"
#include "spectral_args.h"

enum {
    ROWS = CROC_REDUCTION_ROWS,
    TERMS = CROC_REDUCTION_TERMS,
    LANE_ROWS = ROWS / LANES,
    WARP_TERMS = TERMS / WARPS,
    TERM_LANES = LANES / WARP_TERMS,
    ROW_WARPS = ROWS / LANES /* that have a thread for each row, and each leave a partial result */
};

/* The host scales the matrix, so that no sum of squares overflows. Where one may have lost digits to underflow, that
 * of the magnified elements takes its place. */
enum { PLAIN, MAGNIFIED, SQUARE_SUMS };
CONSTANT real least_safe_square = BY_PRECISION(0x1p-80F, 0x1p-900);
CONSTANT real magnifier = BY_PRECISION(0x1p100F, 0x1p600);

/* A thread's part of a panel: every LANES-th row of the work item, in every WARPS-th column. */
typedef struct {
    acc_t at[WARP_TERMS][LANE_ROWS];
} fragment;

typedef acc_t row_sums[ROWS];

INLINE GLOBAL acc_t *vector_at(uint64_t address) {
    return (GLOBAL acc_t *)address;
}

INLINE GLOBAL acc_t *term_at(const croc_reduction_args *args, uint64_t panel, uint32_t term) {
    return vector_at(panel) + term * args->panel_ld;
}

INLINE GLOBAL acc_t *in_column(const croc_reduction_args *args, int32_t row) {
    return element_at(&args->a, start_of(&args->a, 0), row, args->column);
}

INLINE uint32_t my_term(uint32_t i) {
    return thread_id() / LANES + i * WARPS;
}

INLINE int32_t row_in(const croc_reduction_args *args, uint32_t item, uint32_t place) {
    return args->top + (int32_t)(item * ROWS + place);
}

INLINE int32_t shared_row(const croc_reduction_args *args, uint32_t item, uint32_t i) {
    return row_in(args, item, thread_id() % LANES + i * LANES);
}

/* Reading the nearest row that counts spares a load its branch. */
INLINE int32_t nearest_row(const croc_reduction_args *args, int32_t row) {
    int32_t from_first = row < args->first ? args->first : row;
    return from_first < args->end ? from_first : args->end - 1;
}

INLINE acc_t difference(acc_t a, acc_t b) {
    return add(a, negate(b));
}

INLINE real squared(acc_t a) {
    return real_part(a) * real_part(a) + imaginary_part(a) * imaginary_part(a);
}

/* Kernels do this first, so that the loads are in flight while they add up the partial results. */
INLINE void load_fragment(const croc_reduction_args *args, uint64_t panel, uint32_t terms, uint32_t item,
                          fragment *part) {
    *part = (fragment){0};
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

/* Each warp adds up the first `width` elements of `count` partial results, which are `stride` apart. */
INLINE void add_partials(GLOBAL const acc_t *partials, uint32_t count, uint32_t stride, uint32_t width,
                         acc_t totals[]) {
#pragma unroll
    for (uint32_t i = 0; i < width; i++) {
        totals[i] = from_real(0);
    }
#pragma unroll 2
    for (uint32_t partial = thread_id() % LANES; partial < count; partial += LANES) {
#pragma unroll
        for (uint32_t i = 0; i < width; i++) {
            totals[i] = add(totals[i], partials[(uint64_t)partial * stride + i]);
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < width; i++) {
        totals[i] = warp_sum(totals[i]);
    }
}

/* The ROW_WARPS call this. */
INLINE void store_partial(uint64_t partials, uint32_t item, uint32_t stride, uint32_t place, acc_t value) {
    acc_t total = warp_sum(value);
    if (thread_id() % LANES == 0) {
        vector_at(partials)[(item * ROW_WARPS + thread_id() / LANES) * stride + place] = total;
    }
}

/* The panel times a vector, of which each warp has its own terms' weights, plus all warps' `starts`. Thread i gets row
 * i % ROWS. */
INLINE acc_t panel_times_vector(const fragment *part, const acc_t weights[WARP_TERMS], const acc_t starts[LANE_ROWS],
                                SHARED row_sums *warp_sums) {
#pragma unroll
    for (uint32_t i = 0; i < LANE_ROWS; i++) {
        acc_t total = starts[i];
#pragma unroll
        for (uint32_t t = 0; t < WARP_TERMS; t++) {
            total = multiply_add(part->at[t][i], weights[t], total);
        }
        warp_sums[thread_id() / LANES][thread_id() % LANES + i * LANES] = total;
    }
    barrier();
    acc_t total = from_real(0);
#pragma unroll
    for (uint32_t warp = 0; warp < WARPS; warp++) {
        total = add(total, warp_sums[warp][thread_id() % ROWS]);
    }
    return total;
}

/* A reflection of both sides subtracts v * w^H + w * v^H, where w is `w_vector`, less a multiple of v that needs a sum
 * over all rows. Completes those two terms in one row, and returns what they take from the column, in whose own row v
 * is 1. */
INLINE acc_t complete_pair(const croc_reduction_args *args, int32_t row, bool counts) {
    uint32_t term = args->terms - 2;
    acc_t v = term_at(args, args->own, term)[row];
    acc_t w_vector = vector_at(args->w_vector)[row];
    acc_t leading_w = vector_at(args->w_vector)[args->column];
    acc_t w_dot;
    add_partials(vector_at(args->w_dots), args->earlier_items * ROW_WARPS, 1, 1, &w_dot);
    acc_t multiple = from_real(-real_part(w_dot) / 2);
    acc_t w = add(w_vector, scale(multiple, v));
    if (counts) {
        term_at(args, args->own, term + 1)[row] = w;
        term_at(args, args->other, term)[row] = w;
        term_at(args, args->other, term + 1)[row] = v;
    }
    return multiply_add(v, conjugate(add(leading_w, multiple)), w);
}

/* Makes the current column, and leaves partial sums of its squares below the pivot. */
KERNEL croc_update_column(const croc_reduction_args args) {
    SHARED_STORAGE row_sums warp_sums[WARPS];
    uint32_t item = (uint32_t)begin(&args.grid).item;
    bool has_open_pair = args.is_hermitian && args.terms > 0;
    uint32_t terms = has_open_pair ? args.terms - 2 : args.terms;
    fragment part;
    load_fragment(&args, args.own, terms, item, &part);
    acc_t weights[WARP_TERMS] = {0};
#pragma unroll
    for (uint32_t t = 0; t < WARP_TERMS; t++) {
        if (my_term(t) < terms) {
            weights[t] = conjugate(term_at(&args, args.other, my_term(t))[args.column]);
        }
    }
    int32_t row = row_in(&args, item, thread_id() % ROWS), nearest = nearest_row(&args, row);
    bool counts = row == nearest && thread_id() < ROWS;
    acc_t value = conjugate_if(args.a.is_conjugate, *in_column(&args, nearest));
    if (has_open_pair && thread_id() < ROWS) {
        value = difference(value, complete_pair(&args, nearest, counts));
    }
    value = difference(value, panel_times_vector(&part, weights, (const acc_t[LANE_ROWS]){0}, warp_sums));
    if (thread_id() >= ROWS) {
        return;
    }
    if (counts) {
        vector_at(args.current)[row] = value;
    }
    if (args.is_hermitian && row == args.column) {
        *(GLOBAL double *)args.diagonal = real_part(value);
    }
    acc_t below = counts && row > args.pivot ? value : from_real(0);
    store_partial(args.squares, item, SQUARE_SUMS, PLAIN, from_real(squared(below)));
    store_partial(args.squares, item, SQUARE_SUMS, MAGNIFIED, from_real(squared(multiply_by_real(magnifier, below))));
}

/* As LAPACK's larfg makes it. Below the pivot, v is the column times `factor`, and then times `reciprocal`. */
typedef struct {
    acc_t tau, reciprocal;
    real beta, factor;
} reflector;

INLINE reflector reflector_of(acc_t alpha, const acc_t squares[SQUARE_SUMS]) {
    if (real_part(squares[MAGNIFIED]) == 0 && imaginary_part(alpha) == 0) {
        return (reflector){from_real(0), from_real(0), real_part(alpha), 1};
    }
    bool is_tiny = real_part(squares[PLAIN]) + squared(alpha) < least_safe_square;
    real factor = is_tiny ? magnifier : 1;
    alpha = multiply_by_real(factor, alpha);
    real norm = square_root(real_part(is_tiny ? squares[MAGNIFIED] : squares[PLAIN]) + squared(alpha));
    real beta = real_part(alpha) < 0 ? norm : -norm;
    acc_t head = difference(alpha, from_real(beta));
    return (reflector){from_parts(-real_part(head) / beta, -imaginary_part(head) / beta), quotient(from_real(1), head),
                       is_tiny ? beta * (1 / magnifier) : beta, factor};
}

/* The element of v, from that of the current column. */
INLINE acc_t in_reflector(const croc_reduction_args *args, const reflector *h, int32_t row, acc_t current) {
    return row > args->pivot && row < args->end ? multiply(multiply_by_real(h->factor, current), h->reciprocal)
                                                : from_real(row == args->pivot ? 1 : 0);
}

/* Every workgroup makes the same reflector, and keeps v in the rows of a fragment. */
INLINE reflector make_reflector(const croc_reduction_args *args, uint32_t item, acc_t v[LANE_ROWS]) {
#pragma unroll
    for (uint32_t i = 0; i < LANE_ROWS; i++) {
        v[i] = vector_at(args->current)[nearest_row(args, shared_row(args, item, i))];
    }
    acc_t alpha = vector_at(args->current)[args->pivot];
    acc_t squares[SQUARE_SUMS];
    add_partials(vector_at(args->squares), args->earlier_items * ROW_WARPS, SQUARE_SUMS, SQUARE_SUMS, squares);
    const reflector h = reflector_of(alpha, squares);
#pragma unroll
    for (uint32_t i = 0; i < LANE_ROWS; i++) {
        v[i] = in_reflector(args, &h, shared_row(args, item, i), v[i]);
    }
    return h;
}

/* The term whose total a lane gets from dot_with. */
INLINE uint32_t lane_term(void) {
    return thread_id() % LANES / TERM_LANES;
}

INLINE acc_t dot_with(const fragment *part, const acc_t v[LANE_ROWS]) {
    acc_t dots[WARP_TERMS] = {0};
#pragma unroll
    for (uint32_t t = 0; t < WARP_TERMS; t++) {
#pragma unroll
        for (uint32_t i = 0; i < LANE_ROWS; i++) {
            dots[t] = multiply_add(conjugate(part->at[t][i]), v[i], dots[t]);
        }
    }
    warp_sum_each(dots, WARP_TERMS, thread_id());
    return dots[0];
}

/* Writes v below the pivot in A, and in full as the next term of the own panel. Stores partial sums of own^H * v. */
INLINE void keep_reflector(const croc_reduction_args *args, uint32_t item) {
    fragment part;
    load_fragment(args, args->own, args->terms, item, &part);
    acc_t v[LANE_ROWS];
    const reflector h = make_reflector(args, item, v);
    if (item == 0 && thread_id() == 0) {
        *(GLOBAL double *)args->beta = h.beta;
        *vector_at(args->tau) = h.tau;
    }
#pragma unroll
    for (uint32_t i = 0; i < LANE_ROWS; i++) {
        int32_t row = shared_row(args, item, i);
        if (thread_id() / LANES == i && row < args->end) {
            term_at(args, args->own, args->terms)[row] = v[i];
            if (row > args->pivot) {
                *in_column(args, row) = conjugate_if(args->a.is_conjugate, v[i]);
            }
        }
    }
    acc_t dot = dot_with(&part, v);
    if (thread_id() % TERM_LANES == 0) {
        vector_at(args->dots)[item * TERMS + thread_id() / TERM_LANES] = dot;
    }
}

/* A tile of the lower triangle has the rows of a work item, and a panel's width. */
typedef struct {
    uint32_t item, strip;
} tile;

enum { STRIPS_AN_ITEM = ROWS / TERMS };

/* Tiles count up the columns from the last. On every other column they count back, and so start with those that the
 * cache still has. */
INLINE tile tile_at(const croc_reduction_args *args, uint32_t items, uint32_t number) {
    number = args->column % 2 ? STRIPS_AN_ITEM * items * (items + 1) / 2 - 1 - number : number;
    uint32_t squares_before = number / STRIPS_AN_ITEM;
    uint32_t height = (uint32_t)__builtin_sqrtf(2 * (float)squares_before);
    height += height * (height + 1) / 2 <= squares_before;
    uint32_t place = number - STRIPS_AN_ITEM * height * (height - 1) / 2;
    return (tile){items - 1 - place % height, STRIPS_AN_ITEM * (items - height) + place / height};
}

INLINE int32_t column_in(const croc_reduction_args *args, tile at, uint32_t term) {
    return args->top + (int32_t)(at.strip * TERMS + my_term(term));
}

/* Outside the matrix it reads the nearest element, which meets a 0 of v or goes to a sum that nobody reads. */
INLINE void read_tile(const croc_reduction_args *args, tile at, fragment *part) {
#pragma unroll
    for (uint32_t t = 0; t < WARP_TERMS; t++) {
        GLOBAL const acc_t *column =
            element_at(&args->a, start_of(&args->a, 0), 0, nearest_row(args, column_in(args, at, t)));
#pragma unroll
        for (uint32_t i = 0; i < LANE_ROWS; i++) {
            part->at[t][i] = column[nearest_row(args, shared_row(args, at.item, i))];
        }
    }
}

/* The diagonal is halved, since it counts both for its row and for its column. */
INLINE void keep_lower(const croc_reduction_args *args, tile at, fragment *part) {
#pragma unroll
    for (uint32_t k = 0; k < WARP_TERMS * LANE_ROWS; k++) {
        acc_t *element = &part->at[k / LANE_ROWS][k % LANE_ROWS];
        int32_t row = shared_row(args, at.item, k % LANE_ROWS), column = column_in(args, at, k / LANE_ROWS);
        acc_t stored = row == column ? from_real(real_part(*element) / 2) : *element;
        *element = column <= row && column >= args->first && row < args->end ? stored : from_real(0);
    }
}

/* The rows of work item i get a part of the product from each strip up to their own, and then one from the mirror image
 * of each item from i on. */
INLINE uint32_t part_from_item(uint32_t own_item, uint32_t item) {
    return STRIPS_AN_ITEM * (own_item + 1) + item - own_item;
}

INLINE void multiply_tile(const croc_reduction_args *args, tile at) {
    SHARED_STORAGE row_sums warp_sums[WARPS];
    fragment part;
    read_tile(args, at, &part);
    int32_t column = column_in(args, at, lane_term());
    acc_t weight = vector_at(args->current)[nearest_row(args, column)];
    acc_t v[LANE_ROWS];
    const reflector h = make_reflector(args, at.item, v);
    weight = in_reflector(args, &h, column, weight);
    if (at.strip / STRIPS_AN_ITEM == at.item) {
        keep_lower(args, at, &part);
    }
    acc_t dot = dot_with(&part, v);
    if (thread_id() % TERM_LANES == 0 && column < args->end) {
        term_at(args, args->product, part_from_item(at.strip / STRIPS_AN_ITEM, at.item))[column] = dot;
    }
    acc_t weights[WARP_TERMS];
#pragma unroll
    for (uint32_t t = 0; t < WARP_TERMS; t++) {
        weights[t] = shuffle_xor(weight, (thread_id() % LANES) ^ (t * TERM_LANES));
    }
    acc_t total = panel_times_vector(&part, weights, (const acc_t[LANE_ROWS]){0}, warp_sums);
    int32_t row = row_in(args, at.item, thread_id());
    if (thread_id() < ROWS && row < args->end) {
        term_at(args, args->product, at.strip)[row] = total;
    }
}

/* For a Hermitian matrix, further work items multiply it by v, a tile each. */
KERNEL croc_make_reflector(const croc_reduction_args args) {
    uint32_t item = (uint32_t)begin(&args.grid).item;
    uint32_t items = (uint32_t)(args.end - args.top + ROWS - 1) / ROWS;
    if (item < items) {
        keep_reflector(&args, item);
    } else {
        multiply_tile(&args, tile_at(&args, items, item - items));
    }
}

/* w_vector = tau * (product - other * own^H * v). For a Hermitian matrix, leaves partial sums of tau * w_vector^H * v.
 */
KERNEL croc_make_w(const croc_reduction_args args) {
    SHARED_STORAGE row_sums warp_sums[WARPS];
    uint32_t item = (uint32_t)begin(&args.grid).item;
    fragment part;
    load_fragment(&args, args.other, args.terms, item, &part);
    int32_t row = row_in(&args, item, thread_id() % ROWS), nearest = nearest_row(&args, row);
    acc_t v = args.is_hermitian ? term_at(&args, args.own, args.terms)[nearest] : from_real(0);
    acc_t tau = *vector_at(args.tau);
    acc_t products[LANE_ROWS] = {0};
    uint32_t parts = args.is_hermitian ? part_from_item(item, args.earlier_items) : 1;
#pragma unroll 8
    for (uint32_t each = thread_id() / LANES; each < parts; each += WARPS) {
#pragma unroll
        for (uint32_t i = 0; i < LANE_ROWS; i++) {
            acc_t term = term_at(&args, args.product, each)[nearest_row(&args, shared_row(&args, item, i))];
            products[i] = difference(products[i], term);
        }
    }
    acc_t dots[WARP_TERMS];
    add_partials(vector_at(args.dots) + (int64_t)(thread_id() / LANES) * WARP_TERMS, args.earlier_items, TERMS,
                 WARP_TERMS, dots);
    acc_t w_vector = multiply(negate(tau), panel_times_vector(&part, dots, products, warp_sums));
    if (thread_id() >= ROWS) {
        return;
    }
    if (row == nearest) {
        vector_at(args.w_vector)[row] = w_vector;
    }
    if (args.is_hermitian) {
        acc_t w_dot = multiply(tau, multiply(conjugate(w_vector), v));
        store_partial(args.w_dots, item, 1, 0, row == nearest ? w_dot : from_real(0));
    }
}

#endif
