/* LU with partial pivoting on a panel. A row stays where it is while the panel is factored, and only its `position`,
 * where LAPACK would have it by then, changes. */
#ifndef CROC_LU_PANEL_H
#define CROC_LU_PANEL_H

#include "grid_exchange.h"
#include "register_panel.h"

/* As in LAPACK, a NaN becomes the pivot only from the diagonal. Until then it spoils no other row. */
INLINE candidate pivot_candidate(acc_t value, uint32_t position, uint32_t column) {
    real size = absolute(real_part(value)) + absolute(imaginary_part(value));
    return __builtin_isnan(size) && position != column ? NO_CANDIDATE : (candidate){magnitude_bits(size), position};
}

INLINE uint32_t position_after_swap(uint32_t position, uint32_t a, uint32_t b) {
    return position == a ? b : position == b ? a : position;
}

INLINE GLOBAL int32_t *pivot_at(const croc_view *pivots, int64_t batch, int64_t index) {
    return (GLOBAL int32_t *)(start_of(pivots, batch) + (uint64_t)(index * pivots->at.row_stride));
}

INLINE void publish_row(const acc_t row[WIDTH], uint32_t left, SHARED acc_t *to) {
#pragma unroll
    for (uint32_t first = 0; first < WIDTH; first += UNROLL) {
        if (first < left) {
#pragma unroll
            for (uint32_t k = first; k < first + UNROLL; k++) {
                aligned_run(to)[k] = row[k];
            }
        }
    }
}

/* These two return the position of the column's pivot, and leave the first `left` elements of its row in `pivot_row`.
 */

INLINE uint32_t find_pivot_in_team(const croc_panel_args *args, candidate own, const acc_t row[WIDTH], uint32_t left,
                                   SHARED acc_t *pivot_row) {
    SHARED_STORAGE candidate leaders[WARPS];
    uint32_t best = best_of_team(own, args->team_bits, leaders).position;
    if (own.position == best) {
        publish_row(row, left, pivot_row);
    }
    if (args->team_bits > LANE_BITS) {
        barrier();
    } else {
        warp_barrier();
    }
    return best;
}

/* Below its position, a candidate has its row's number, which tells the workgroup and the warp that hold it. Each
 * workgroup posts its best candidate and that row. The candidates come first in the box, with like words together. */
enum { ROW_BITS = 16, CANDIDATE_WORDS = sizeof(real) / sizeof(uint32_t) + 1, ROW_WORDS = WIDTH * WORDS };

_Static_assert(CANDIDATE_WORDS + ROW_WORDS <= CROC_MAILBOX_SLOTS, "the host allocates the mailboxes");
_Static_assert(CROC_MOST_PANEL_GROUPS *THREADS < 1 << ROW_BITS, "a place and a row share a word");

typedef union {
    acc_t elements[WIDTH];
    uint32_t words[ROW_WORDS];
} row_in_words;

INLINE uint32_t row_slot(const croc_panel_args *args, uint32_t group) {
    return CANDIDATE_WORDS * args->groups + group * ROW_WORDS + thread_id();
}

INLINE candidate best_posted(const croc_panel_args *args, mailbox box) {
    candidate best = NO_CANDIDATE;
    for (uint32_t group = thread_id() % LANES; group < args->groups; group += LANES) {
        uint32_t words[CANDIDATE_WORDS];
        receive(box, group, args->groups, CANDIDATE_WORDS, words);
        candidate other;
        __builtin_memcpy(&other, words, sizeof words);
        best = better(best, other);
    }
    return best_of_warp(best);
}

INLINE uint32_t find_pivot_in_grid(const croc_panel_args *args, const member *me, mailbox box, candidate own,
                                   const acc_t row[WIDTH], uint32_t left, SHARED row_in_words *pivot_row) {
    SHARED_STORAGE row_in_words offered[WARPS];
    SHARED_STORAGE candidate leaders[WARPS];
    SHARED_STORAGE uint32_t elected;
    uint32_t warp = thread_id() / LANES;
    uint32_t group = me->row / THREADS;
    own.position = own.position << ROW_BITS | me->row;
    if (best_of_warp(own).position == own.position) {
        leaders[warp].magnitude = own.magnitude;
        leaders[warp].position = own.position;
        publish_row(row, left, offered[warp].elements);
    }
    barrier();
    if (thread_id() < ROW_WORDS) {
        candidate best =
            best_of_warp((candidate){leaders[thread_id() % WARPS].magnitude, leaders[thread_id() % WARPS].position});
        if (thread_id() == 0) {
            uint32_t words[CANDIDATE_WORDS];
            __builtin_memcpy(words, &best, sizeof words);
            post(box, group, args->groups, CANDIDATE_WORDS, words);
        }
        bool has_word = thread_id() < left * WORDS;
        if (has_word) {
            post(box, row_slot(args, group), 0, 1,
                 &(uint32_t){offered[best.position % THREADS / LANES].words[thread_id()]});
        }
        best = best_posted(args, box);
        uint32_t word = 0;
        if (has_word) {
            receive(box, row_slot(args, best.position % (1U << ROW_BITS) / THREADS), 0, 1, &word);
        }
        pivot_row->words[thread_id()] = word;
        if (thread_id() == 0) {
            elected = best.position >> ROW_BITS;
        }
    }
    barrier();
    return elected;
}

INLINE void factor_rows(const croc_panel_args *args, const member *me, bool is_cooperative) {
    SHARED_STORAGE acc_t team_rows[2][THREADS];
    SHARED_STORAGE row_in_words grid_row_words;
    acc_t row[WIDTH];
    load_row(args, me, args->columns, row);
    uint32_t steps = min_u32(args->rows, args->columns);
    uint32_t position = me->row;
    uint32_t own_pivot = 0;
    uint32_t failure = 0;
    uint32_t rotated = 0;
    for (; rotated < steps; rotated += UNROLL) {
        uint32_t left = args->columns - rotated;
#pragma unroll
        for (uint32_t i = 0; i < UNROLL; i++) {
            uint32_t column = rotated + i;
            bool is_step = column < steps;
            const candidate own =
                position >= column && position < args->rows ? pivot_candidate(row[i], position, column) : NO_CANDIDATE;
            SHARED acc_t *pivot_row = is_cooperative ? grid_row_words.elements : &team_rows[i % 2][me->first_thread];
            uint32_t best = column;
            if (is_step) {
                best = is_cooperative ? find_pivot_in_grid(args, me, mailbox_for(args, me->batch, column), own, row,
                                                           left, &grid_row_words)
                                      : find_pivot_in_team(args, own, row, left, pivot_row);
            }
            position = position_after_swap(position, column, best);
            own_pivot = me->row == column ? best : own_pivot;
            acc_t pivot = is_step ? pivot_row[i] : from_real(0);
            failure = failure || !is_step || !is_zero(pivot) ? failure : column + 1;
            bool changes = !is_zero(pivot) && position > column;
            acc_t factor = quotient(changes ? row[i] : from_real(1), changes ? pivot : from_real(1));
            row[i] = changes ? factor : row[i];
            subtract_row(row, i, changes ? left : 0, factor, pivot_row, false);
        }
        rotate_row(row);
    }
    /* A row's new position was another thread's to load. In a cooperative panel, each had used all its row by the last
     * pivot search. */
    global_barrier();
    store_row(args, me, position, args->columns, rotated, row);
    if (me->has_row && me->row < steps) {
        *pivot_at(&args->results, me->batch, me->row) = args->offset + (int32_t)own_pivot + 1;
    }
    if (me->has_row && me->row == 0) {
        record_failure(args->infos, me->batch, args->offset == 0, args->offset, failure);
    }
}

KERNEL croc_lu_panel(const croc_panel_args args) {
    const member me = join_team(&args);
    factor_rows(&args, &me, false);
}

KERNEL croc_lu_cooperative(const croc_panel_args args) {
    task work = begin(&args.grid);
    member me = {work.batch, start_of(&args.a, work.batch), .row = (uint32_t)work.item * THREADS + thread_id()};
    me.has_row = me.row < args.rows;
    factor_rows(&args, &me, true);
}

#endif
