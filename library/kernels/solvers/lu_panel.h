/* LU with partial pivoting on a panel. A row stays where it is while the panel is factored, and only its `place`, where
 * LAPACK would have it by then, changes. */
#ifndef CROC_LU_PANEL_H
#define CROC_LU_PANEL_H

#include "team.h"

INLINE candidate offer(sum value, uint32_t place) {
    return (candidate){order_of(absolute(real_part(value)) + absolute(imaginary_part(value))), place};
}

INLINE uint32_t place_after_swap(uint32_t place, uint32_t a, uint32_t b) {
    return place == a ? b : place == b ? a : place;
}

INLINE GLOBAL int32_t *pivot_at(const croc_view *pivots, int64_t batch, int64_t index) {
    return (GLOBAL int32_t *)(start_of(pivots, batch) + (uint64_t)(index * pivots->at.row_stride));
}

INLINE void publish_row(const sum row[WIDTH], uint32_t left, SHARED sum *to) {
#pragma unroll
    for (uint32_t first = 0; first < WIDTH; first += TURN) {
        if (first < left) {
#pragma unroll
            for (uint32_t k = first; k < first + TURN; k++) {
                to[k] = row[k];
            }
        }
    }
}

KERNEL croc_lu_panel(const croc_panel_args args) {
    SHARED_STORAGE sum pivot_rows[2][THREADS];
    SHARED_STORAGE candidate leaders[WARPS];
    const member me = join_team(&args);
    sum row[WIDTH];
    load_row(&args, &me, args.columns, row);
    uint32_t steps = args.rows < args.columns ? args.rows : args.columns;
    uint32_t place = me.row;
    uint32_t own_pivot = 0;
    uint32_t failure = 0;
    uint32_t turned = 0;
    for (; turned < steps; turned += TURN) {
#pragma unroll
        for (uint32_t i = 0; i < TURN; i++) {
            uint32_t column = turned + i;
            if (column < steps) {
                bool competes = place >= column && place < args.rows;
                uint32_t best =
                    best_of_team(competes ? offer(row[i], place) : NO_CANDIDATE, args.team_bits, leaders).place;
                SHARED sum *pivot_row = &pivot_rows[i % 2][me.first_thread];
                if (place == best) {
                    publish_row(row, args.columns - turned, pivot_row);
                }
                barrier();
                place = place_after_swap(place, column, best);
                own_pivot = me.row == column ? best : own_pivot;
                if (is_zero(pivot_row[i])) {
                    failure = failure ? failure : column + 1;
                } else if (place > column) {
                    row[i] = quotient(row[i], pivot_row[i]);
                    subtract_row(row, i, args.columns - turned, row[i], pivot_row, false);
                }
            }
        }
        turn_row(row);
    }
    /* A row's new place was another thread's to load. */
    global_barrier();
    store_row(&args, &me, place, args.columns, turned, row);
    if (me.has_row && me.row < steps) {
        *pivot_at(&args.results, me.batch, me.row) = args.offset + (int32_t)own_pivot + 1;
    }
    if (me.has_row && me.row == 0) {
        record_failure(args.infos, me.batch, args.offset == 0, args.offset, failure);
    }
}

typedef struct {
    uint64_t order;
    uint32_t place, row;
} lu_report;

INLINE GLOBAL lu_report *lu_reports(const croc_step_args *args, int64_t batch, uint32_t column) {
    return (GLOBAL lu_report *)args->reports + (2 * batch + column % 2) * args->groups;
}

/* Finds the pivot of the column before, and puts its row in `pivot_row`. Returns its place. */
INLINE uint32_t fetch_pivot(const croc_step_args *args, task work, uint64_t start, SHARED sum *pivot_row) {
    SHARED_STORAGE candidate leaders[WARPS];
    SHARED_STORAGE uint32_t chosen_row;
    uint32_t column = args->column - 1;
    lu_report report = {0, NO_CANDIDATE.place, 0};
    if (thread_id() < args->groups) {
        report = lu_reports(args, work.batch, column)[thread_id()];
    }
    uint32_t place = best_of_team((candidate){(real_bits)report.order, report.place}, GROUP_BITS, leaders).place;
    if (report.place == place) {
        chosen_row = report.row;
    }
    barrier();
    if (thread_id() < args->columns) {
        pivot_row[thread_id()] = *element_at(&args->a, start, chosen_row, thread_id());
    }
    barrier();
    if (work.item == 0 && thread_id() == 0) {
        *pivot_at(&args->results, work.batch, column) = args->offset + (int32_t)place + 1;
        record_failure(args->infos, work.batch, args->offset == 0 && column == 0, args->offset,
                       is_zero(pivot_row[column]) ? column + 1 : 0);
    }
    return place;
}

/* Returns the row's new element in the launch's own column. A run is loaded whole, so that its loads overlap. */
INLINE sum eliminate(const croc_step_args *args, uint64_t start, int64_t row, SHARED const sum *pivot_row) {
    enum { RUN_COLUMNS = 16 };
    GLOBAL sum *multiplier = element_at(&args->a, start, row, args->column - 1);
    sum factor = quotient(*multiplier, pivot_row[args->column - 1]);
    *multiplier = factor;
    sum head = from_real(0);
    for (uint32_t first = args->column; first < args->columns; first += RUN_COLUMNS) {
        sum run[RUN_COLUMNS];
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

KERNEL croc_lu_step(const croc_step_args args) {
    SHARED_STORAGE sum pivot_row[WIDTH];
    SHARED_STORAGE candidate leaders[WARPS];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    GLOBAL uint32_t *places = (GLOBAL uint32_t *)args.places + work.batch * args.rows;
    uint32_t pivot_place = args.column ? fetch_pivot(&args, work, start, pivot_row) : 0;
    bool eliminates = args.column && !is_zero(pivot_row[args.column - 1]);
    bool searches = args.column < args.columns;
    candidate own = NO_CANDIDATE;
    uint32_t best_row = 0;
    for (int64_t row = work.item * THREADS + thread_id(); row < args.rows; row += (int64_t)args.groups * THREADS) {
        uint32_t place = args.column ? place_after_swap(places[row], args.column - 1, pivot_place) : (uint32_t)row;
        places[row] = place;
        if (place >= args.column && (eliminates || searches)) {
            sum head =
                eliminates ? eliminate(&args, start, row, pivot_row) : *element_at(&args.a, start, row, args.column);
            own = better(own, offer(head, place));
            best_row = own.place == place ? (uint32_t)row : best_row;
        }
    }
    if (searches && best_of_team(own, GROUP_BITS, leaders).place == own.place) {
        lu_reports(&args, work.batch, args.column)[work.item] = (lu_report){own.order, own.place, best_row};
    }
}

/* Swaps follow one another, so each thread traces one of the rows that a round of them touches back to its source. */
KERNEL croc_swap_rows(const croc_swap_args args) {
    enum { ROUND = THREADS / 2 };
    SHARED_STORAGE uint32_t pairs[ROUND][2];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    int64_t first_column = work.item * CROC_SWAP_COLUMNS;
    for (uint32_t done = 0; done < (uint32_t)args.count; done += ROUND) {
        uint32_t left = (uint32_t)args.count - done;
        uint32_t swap = thread_id() / 2;
        uint32_t row = 0;
        if (swap < left) {
            uint32_t index = args.is_backward ? left - 1 - swap : done + swap;
            row = thread_id() % 2 ? (uint32_t)*pivot_at(&args.pivots, work.batch, index) - 1
                                  : (uint32_t)args.first + index;
            pairs[swap][thread_id() % 2] = row;
        }
        barrier();
        uint32_t source = row;
#pragma unroll 4
        for (uint32_t later = swap >= left ? 0 : left < ROUND ? left : ROUND; later > 0; later--) {
            source = place_after_swap(source, pairs[later - 1][0], pairs[later - 1][1]);
        }
        sum values[CROC_SWAP_COLUMNS];
#pragma unroll
        for (uint32_t i = 0; i < CROC_SWAP_COLUMNS; i++) {
            bool moves = source != row && first_column + i < args.columns;
            values[i] = load_if(moves, element_at(&args.a, start, source, first_column + i));
        }
        global_barrier();
#pragma unroll
        for (uint32_t i = 0; i < CROC_SWAP_COLUMNS; i++) {
            if (source != row && first_column + i < args.columns) {
                write_element((uint64_t)element_at(&args.a, start, row, first_column + i), SUM_TYPE, values[i]);
            }
        }
        global_barrier();
    }
}

#endif
