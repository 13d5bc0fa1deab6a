/* LU on a panel whose workgroups cannot all run at once, with a launch for each column. */
#ifndef CROC_LU_COLUMN_H
#define CROC_LU_COLUMN_H

#include "lu_panel.h"

typedef struct {
    uint64_t magnitude;
    uint32_t position, row;
} lu_partial;

INLINE GLOBAL lu_partial *lu_partials(const croc_column_args *args, int64_t batch, uint32_t column) {
    return (GLOBAL lu_partial *)args->partials + (2 * batch + column % 2) * args->groups;
}

/* Finds the pivot of the column before, and puts its row in `pivot_row`. Returns its position. */
INLINE uint32_t fetch_pivot(const croc_column_args *args, task work, uint64_t start, SHARED acc_t *pivot_row) {
    SHARED_STORAGE candidate leaders[WARPS];
    SHARED_STORAGE uint32_t chosen_row;
    uint32_t column = args->column - 1;
    lu_partial partial = {0, NO_CANDIDATE.position, 0};
    if (thread_id() < args->groups) {
        partial = lu_partials(args, work.batch, column)[thread_id()];
    }
    uint32_t position =
        best_of_team((candidate){(real_bits)partial.magnitude, partial.position}, GROUP_BITS, leaders).position;
    if (partial.position == position) {
        chosen_row = partial.row;
    }
    barrier();
    if (thread_id() < args->columns) {
        pivot_row[thread_id()] = *element_at(&args->a, start, chosen_row, thread_id());
    }
    barrier();
    if (work.item == 0 && thread_id() == 0) {
        *pivot_at(&args->results, work.batch, column) = args->offset + (int32_t)position + 1;
        record_failure(args->infos, work.batch, args->offset == 0 && column == 0, args->offset,
                       is_zero(pivot_row[column]) ? column + 1 : 0);
    }
    return position;
}

/* Returns the row's new element in the launch's own column. A run is loaded whole, so that its loads overlap. */
INLINE acc_t eliminate(const croc_column_args *args, uint64_t start, int64_t row, SHARED const acc_t *pivot_row) {
    enum { RUN_COLUMNS = 16 };
    GLOBAL acc_t *multiplier = element_at(&args->a, start, row, args->column - 1);
    acc_t factor = quotient(*multiplier, pivot_row[args->column - 1]);
    *multiplier = factor;
    acc_t head = from_real(0);
    for (uint32_t first = args->column; first < args->columns; first += RUN_COLUMNS) {
        acc_t run[RUN_COLUMNS];
#pragma unroll
        for (uint32_t i = 0; i < RUN_COLUMNS; i++) {
            uint32_t column = first + i < args->columns ? first + i : first;
            run[i] = multiply_add(negate(factor), pivot_row[column], *element_at(&args->a, start, row, column));
        }
#pragma unroll
        for (uint32_t i = 0; i < RUN_COLUMNS; i++) {
            if (first + i < args->columns) {
                *element_at(&args->a, start, row, first + i) = run[i];
            }
        }
        head = first == args->column ? run[0] : head;
    }
    return head;
}

KERNEL croc_lu_column(const croc_column_args args) {
    SHARED_STORAGE acc_t pivot_row[WIDTH];
    SHARED_STORAGE candidate leaders[WARPS];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    GLOBAL uint32_t *positions = (GLOBAL uint32_t *)args.positions + work.batch * args.rows;
    uint32_t pivot_position = args.column ? fetch_pivot(&args, work, start, pivot_row) : 0;
    bool eliminates = args.column && !is_zero(pivot_row[args.column - 1]);
    bool searches = args.column < args.columns;
    candidate own = NO_CANDIDATE;
    uint32_t best_row = 0;
    for (int64_t row = work.item * THREADS + thread_id(); row < args.rows; row += (int64_t)args.groups * THREADS) {
        uint32_t position =
            args.column ? position_after_swap(positions[row], args.column - 1, pivot_position) : (uint32_t)row;
        positions[row] = position;
        if (position >= args.column && (eliminates || searches)) {
            acc_t head =
                eliminates ? eliminate(&args, start, row, pivot_row) : *element_at(&args.a, start, row, args.column);
            own = better(own, pivot_candidate(head, position, args.column));
            best_row = own.position == position ? (uint32_t)row : best_row;
        }
    }
    if (searches && best_of_team(own, GROUP_BITS, leaders).position == own.position) {
        lu_partials(&args, work.batch, args.column)[work.item] = (lu_partial){own.magnitude, own.position, best_row};
    }
}

#endif
