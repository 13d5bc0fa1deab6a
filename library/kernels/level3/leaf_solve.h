/* The leaves of triangular solves and inverses. */
#ifndef CROC_LEAF_SOLVE_H
#define CROC_LEAF_SOLVE_H

#include "global_barrier.h"
#include "tile.h"

enum {
    GROUPS = CROC_PANEL_ORDER / TILE,
    STEP = LINES,                       /* the rows that a solve finishes at a time */
    PANELS = sizeof(acc_t) < 16 ? 2 : 1 /* a second saves a barrier in each step, where it fits */
};

/* What is left of a right-hand side after the terms of the first `count` unknowns, which are in `b_column`. */
INLINE acc_t rest_skipping(const croc_leaf_solve_args *args, uint64_t a_row, uint64_t b_column, uint32_t count,
                           acc_t right_side) {
    return negate(add_terms(args->skipped_zeros, 1, row_from(&args->a, a_row), column_from(&args->b, b_column), count,
                            negate(right_side)));
}

INLINE acc_t divided(const croc_leaf_solve_args *args, acc_t rest, uint64_t diagonal) {
    bool stays = args->has_unit_diagonal || (args->skipped_zeros & CROC_ZEROS_OF_B && is_zero(rest));
    return stays ? rest : quotient(rest, read_operand(&args->a, diagonal));
}

INLINE void solve_skipping(const croc_leaf_solve_args *args, uint64_t a, uint64_t b_column, uint32_t first,
                           acc_t alpha) {
#pragma unroll 1
    for (uint32_t row = first; row < args->order; row++) {
        uint64_t b = b_column + distance(&args->b, row, 0);
        acc_t rest =
            rest_skipping(args, a + distance(&args->a, row, 0), b_column, row, scale(alpha, read_element(b, ACC_TYPE)));
        write_element(b, ACC_TYPE, divided(args, rest, a + distance(&args->a, row, row)));
    }
}

/* One thread's way down a column. Newer results come first in `x`, which moves along, since indexing it would put it in
 * memory. */
typedef struct {
    uint64_t diagonal, b;
    uint32_t row, written;
    acc_t x[CROC_THREAD_ORDER - 1];
} column_solve;

/* The rows before `end`, a constant, which bounds their terms. */
INLINE void solve_rows(const croc_leaf_solve_args *args, acc_t alpha, uint32_t end, column_solve *solve) {
    acc_t *x = solve->x;
#pragma unroll 1
    for (; solve->row < end && solve->row < args->order; solve->row++) {
        acc_t rest = read_element(solve->b, ACC_TYPE);
        acc_t divisor = args->has_unit_diagonal ? from_real(1) : read_operand(&args->a, solve->diagonal);
        acc_t coefficients[CROC_THREAD_ORDER - 1] = {0};
#pragma unroll
        for (uint32_t i = 0; i < end - 1; i++) {
            if (i < solve->row) {
                coefficients[i] = read_element(solve->diagonal - distance(&args->a, 0, i + 1), ACC_TYPE);
            }
        }
        rest = scale(alpha, rest);
        if (end < CROC_THREAD_ORDER) {
            x[end - 1] = x[end - 2];
        }
#pragma unroll
        for (uint32_t i = end - 1; i-- > 0;) {
            rest = multiply_add(negate(conjugate_if(args->a.is_conjugate, coefficients[i])), x[i], rest);
            x[i] = x[i > 0 ? i - 1 : 0];
        }
        x[0] = args->has_unit_diagonal ? rest : quotient(rest, divisor);
        if (!has_nan(x[0])) {
            write_element(solve->b, ACC_TYPE, x[0]);
            solve->written++;
        }
        solve->b += distance(&args->b, 1, 0);
        solve->diagonal += distance(&args->a, 1, 1);
    }
}

KERNEL croc_solve_columns(const croc_leaf_solve_args args) {
    task work = begin(&args.grid);
    uint64_t number = (uint64_t)work.item * THREADS + thread_id();
    if (number >= (uint64_t)args.columns * (uint64_t)args.batches) {
        return;
    }
    uint64_t batch = args.batches == 1 ? 0 : number / (uint64_t)args.columns;
    uint64_t b = start_of(&args.b, (int64_t)batch) + far_distance(&args.b, 0, number - batch * (uint64_t)args.columns);
    acc_t alpha = read_value(&args.alpha, (int64_t)batch);
    if (is_zero(alpha)) {
        for (uint32_t row = 0; row < args.order; row++) {
            write_element(b + distance(&args.b, row, 0), ACC_TYPE, from_real(0));
        }
        return;
    }

    column_solve solve = {start_of(&args.a, (int64_t)batch), .b = b};
    solve_rows(&args, alpha, CROC_THREAD_ORDER / 2, &solve);
    solve_rows(&args, alpha, CROC_THREAD_ORDER, &solve);

    /* A NaN reaches all later rows, and their right-hand sides are still there. */
    if (__builtin_expect(solve.written < args.order, false)) {
        solve_skipping(&args, solve.diagonal - distance(&args.a, args.order, args.order),
                       solve.b - distance(&args.b, args.order, 0), solve.written, alpha);
    }
}

/* A strip of B stays in registers, as GROUPS tiles of which each thread has FRAGMENT neighbours in one row. A step
 * solves STEP rows with one thread a column, and then all threads subtract those rows from the ones below. */
typedef struct {
    uint64_t a, b; /* of the first elements */
    uint32_t order, columns;
    bool inverts; /* a constant */
} strip;

typedef struct {
    acc_t panels[PANELS][STEP]
                [CROC_PANEL_ORDER + BLOCK]; /* the negated STEP columns of A, from the top of the step's tile */
    acc_t right_sides[STEP][TILE + BLOCK], solved[STEP][TILE + BLOCK];
    acc_t reciprocals[CROC_PANEL_ORDER]; /* of the diagonal, or NaN where that must divide */
} solve_storage;

typedef SHARED acc_t (*panel_of_a)[CROC_PANEL_ORDER + BLOCK];

INLINE panel_of_a panel_at(SHARED solve_storage *storage, uint32_t first) {
    return storage->panels[first / STEP % PANELS];
}

INLINE void fetch_panel(const croc_view *a, const strip *work, uint32_t first, acc_t fragment[GROUPS]) {
    place at = place_in(a);
    uint32_t top = first / TILE * TILE;
    uint32_t row = top + at.row;
    uint64_t address = work->a + distance(a, top, first) + distance(a, at.row, at.column);
#pragma unroll
    for (uint32_t group = 0; group < GROUPS; group++, row += TILE, address += distance(a, TILE, 0)) {
        bool is_below = group > 0 || row > first + at.column;
        fragment[group] = row < work->order && is_below ? read_element(address, ACC_TYPE) : from_real(0);
    }
}

INLINE void store_panel(panel_of_a panel, const croc_view *a, const acc_t fragment[GROUPS]) {
    place at = place_in(a);
#pragma unroll
    for (uint32_t group = 0; group < GROUPS; group++) {
        panel[at.column][at.row + group * TILE] = negate(conjugate_if(a->is_conjugate, fragment[group]));
    }
}

/* Returns false if an unknown is not finite, which shows in the last. */
INLINE bool substitute(SHARED solve_storage *storage, uint32_t first) {
    acc_t x[STEP];
#pragma unroll
    for (uint32_t i = 0; i < STEP; i++) {
        x[i] = storage->right_sides[i][thread_id()];
    }
#pragma unroll
    for (uint32_t k = 0; k < STEP; k++) {
        x[k] = multiply(x[k], storage->reciprocals[first + k]);
        storage->solved[k][thread_id()] = x[k];
#pragma unroll
        for (uint32_t i = k + 1; i < STEP; i++) {
            x[i] = multiply_add(panel_at(storage, first)[k][first % TILE + i], x[k], x[i]);
        }
    }
    return is_finite(x[STEP - 1]);
}

/* Right for any numbers. The unknowns of earlier steps are in B by now, and this step's right-hand sides still are. */
INLINE void substitute_dividing(SHARED solve_storage *storage, const croc_leaf_solve_args *args, const strip *work,
                                uint32_t first) {
#pragma unroll 1
    for (uint32_t i = 0, row = first; i < STEP && row < work->order; i++, row++) {
        acc_t x = storage->right_sides[i][thread_id()];
        uint64_t a_row = work->a + distance(&args->a, row, 0);
        if (has_nan(x) && args->skipped_zeros) {
            uint64_t b_column = work->b + distance(&args->b, 0, thread_id());
            x = work->inverts
                    ? from_real(row == thread_id() ? 1 : 0)
                    : scale(read_value(&args->alpha, 0), read_element(b_column + distance(&args->b, row, 0), ACC_TYPE));
            x = rest_skipping(args, a_row, b_column, first, x);
        }
#pragma unroll 1
        for (uint32_t k = 0; k < i; k++) {
            x = add_term(args->skipped_zeros, 1, panel_at(storage, first)[k][first % TILE + i],
                         storage->solved[k][thread_id()], x);
        }
        storage->solved[i][thread_id()] = divided(args, x, a_row + distance(&args->a, 0, row));
    }
}

/* `groups` is a constant, so that the loop has no branch to keep its loads from overlapping. */
INLINE void subtract_solved(SHARED solve_storage *storage, uint32_t first, place mine, uint32_t groups,
                            acc_t rest[GROUPS][FRAGMENT]) {
#pragma unroll 2
    for (uint32_t k = 0; k < STEP; k++) {
#pragma unroll
        for (uint32_t i = 0; i < GROUPS * FRAGMENT; i++) {
            if (i / FRAGMENT < groups) {
                rest[i / FRAGMENT][i % FRAGMENT] =
                    multiply_add(panel_at(storage, first)[k][mine.row + i / FRAGMENT * TILE],
                                 storage->solved[k][mine.column + i % FRAGMENT], rest[i / FRAGMENT][i % FRAGMENT]);
            }
        }
    }
}

INLINE void read_strip(const croc_leaf_solve_args *args, const strip *work, place mine, acc_t alpha,
                       acc_t rest[GROUPS][FRAGMENT]) {
    uint64_t address = work->b + distance(&args->b, mine.row, mine.column);
#pragma unroll
    for (uint32_t group = 0; group < GROUPS; group++, address += distance(&args->b, TILE, 0)) {
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            rest[group][i] = from_real(work->inverts && group == 0 && mine.row == mine.column + i ? 1 : 0);
        }
        if (!work->inverts && mine.row + group * TILE < work->order) {
#pragma unroll
            for (uint32_t i = 0; i < FRAGMENT; i++) {
                if (mine.column + i < work->columns) {
                    rest[group][i] = read_element(address + distance(&args->b, 0, i), ACC_TYPE);
                }
            }
        }
    }
    if (!is_one(alpha)) {
#pragma unroll
        for (uint32_t i = 0; i < GROUPS * FRAGMENT; i++) {
            rest[i / FRAGMENT][i % FRAGMENT] = scale(alpha, rest[i / FRAGMENT][i % FRAGMENT]);
        }
    }
}

/* Each thread writes one element of the step. */
INLINE void write_solved(SHARED solve_storage *storage, const croc_leaf_solve_args *args, const strip *work,
                         uint32_t first) {
    place at = is_row_major(&args->b) ? (place){thread_id() / TILE, thread_id() % TILE}
                                      : (place){thread_id() % STEP, thread_id() / STEP};
    if (first + at.row < work->order && at.column < work->columns) {
        acc_t value = storage->solved[at.row][at.column];
        write_element(work->b + distance(&args->b, first, 0) + distance(&args->b, at.row, at.column), ACC_TYPE,
                      work->inverts && first + at.row < at.column ? from_real(0) : value);
    }
}

INLINE void solve_strip(SHARED solve_storage *storage, const croc_leaf_solve_args *args, const strip *work,
                        acc_t alpha) {
    const place mine = {thread_id() % TILE, thread_id() / TILE * FRAGMENT};
    acc_t ahead[GROUPS];
    acc_t rest[GROUPS][FRAGMENT];
    acc_t divisor = from_real(1);
    if (thread_id() < work->order && !args->has_unit_diagonal) {
        divisor = read_operand(&args->a, work->a + distance(&args->a, thread_id(), thread_id()));
    }
    fetch_panel(&args->a, work, 0, ahead);
    read_strip(args, work, mine, alpha, rest);
    if (thread_id() < CROC_PANEL_ORDER) {
        storage->reciprocals[thread_id()] =
            has_normal_reciprocal(divisor) ? quotient(from_real(1), divisor) : from_real((real)float_of(0x7fc00000));
    }
    for (uint32_t first = 0; first < work->order; first += STEP) {
        uint32_t top = first / TILE * TILE;
        bool has_more = first + STEP < work->order;
        store_panel(panel_at(storage, first), &args->a, ahead);
        if (top + mine.row - first < STEP) {
#pragma unroll
            for (uint32_t i = 0; i < FRAGMENT; i++) {
                storage->right_sides[mine.row % STEP][mine.column + i] = rest[0][i];
            }
        }
        global_barrier();
        if (has_more) {
            fetch_panel(&args->a, work, first + STEP, ahead);
        }
        if (thread_id() < work->columns && __builtin_expect(!substitute(storage, first), false)) {
            substitute_dividing(storage, args, work, first);
        }
        barrier();
        write_solved(storage, args, work, first);
        bool subtracts = has_more && mine.column < work->columns && (!work->inverts || mine.column < first + STEP);
        uint32_t live_groups = subtracts ? (work->order - top + TILE - 1) / TILE : 0;
#pragma unroll
        for (uint32_t groups = 1; groups <= GROUPS; groups++) {
            if (groups == live_groups) {
                subtract_solved(storage, first, mine, groups, rest);
            }
        }
        if ((first + STEP) % TILE == 0) {
#pragma unroll
            for (uint32_t i = FRAGMENT; i < GROUPS * FRAGMENT; i++) {
                rest[i / FRAGMENT - 1][i % FRAGMENT] = rest[i / FRAGMENT][i % FRAGMENT];
            }
        }
        if (PANELS == 1 || (work->inverts && !has_more)) {
            barrier();
        }
    }
}

/* It holds a part of the device for long, and a GEMM that started meanwhile would crowd onto the rest. */
KERNEL croc_solve_strips(const croc_leaf_solve_args args) {
    SHARED_STORAGE solve_storage storage;
    task item = begin_alone(&args.grid);
    acc_t alpha = read_value(&args.alpha, item.batch);
    strip work = {.b = start_of(&args.b, item.batch) + far_distance(&args.b, 0, (uint64_t)item.item * TILE),
                  .order = args.order,
                  .columns = within_tile(args.columns - item.item * TILE)};
    if (is_zero(alpha)) {
        place at = place_in(&args.b);
        for (uint32_t row = at.row; row < work.order; row += TILE) {
            for (uint32_t column = at.column; column < work.columns; column += LINES) {
                write_element(work.b + distance(&args.b, row, column), ACC_TYPE, from_real(0));
            }
        }
        return;
    }
    work.a = start_of(&args.a, item.batch);
    solve_strip(&storage, &args, &work, alpha);
}

/* A strip of the inverse needs no column of A to its left, so the strips may overwrite A in this order. */
KERNEL croc_invert_strips(const croc_leaf_solve_args args) {
    SHARED_STORAGE solve_storage storage;
    int64_t batch = begin(&args.grid).batch;
    uint64_t a = start_of(&args.a, batch);
    uint64_t b = start_of(&args.b, batch);
    for (uint32_t first = 0; first < args.order; first += TILE) {
        const strip work = {a + distance(&args.a, first, first), b + distance(&args.b, first, first),
                            args.order - first, within_tile(args.order - first), .inverts = true};
        solve_strip(&storage, &args, &work, from_real(1));
    }
}

#endif
