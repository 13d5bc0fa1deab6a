/* A team of threads holds a panel in registers, a row each. Registers cannot be indexed, so a loop takes a few columns
 * from the front of the rows, and then turns them until the next few are in front. */
#ifndef CROC_TEAM_H
#define CROC_TEAM_H

#include "cooperate.h"
#include "dense_args.h"

enum { WIDTH = CROC_PANEL_COLUMNS, TURN = 1 << CROC_LEAST_TEAM_BITS, GROUP_BITS = 8 };

typedef struct {
    int64_t batch;
    uint64_t start;
    uint32_t row, first_thread;
    bool has_row; /* the other threads take part with zeros */
} member;

INLINE member join_team(const croc_panel_args *args) {
    task work = begin(&args->grid);
    uint32_t team = thread_id() >> args->team_bits;
    member me = {work.item * (THREADS >> args->team_bits) + team, .first_thread = team << args->team_bits};
    me.row = thread_id() - me.first_thread;
    me.has_row = me.batch < args->batches && me.row < args->rows;
    me.start = me.has_row ? start_of(&args->a, me.batch) : 0;
    return me;
}

INLINE void load_row(const croc_panel_args *args, const member *me, uint32_t columns, sum row[WIDTH]) {
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        row[k] = load_if(me->has_row && k < columns, element_at(&args->a, me->start, me->row, k));
    }
}

INLINE void store_row(const croc_panel_args *args, const member *me, uint32_t place, uint32_t columns, uint32_t turned,
                      const sum row[WIDTH]) {
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        uint32_t column = (k + turned) % WIDTH;
        if (me->has_row && column < columns) {
            *element_at(&args->a, me->start, place, column) = row[k];
        }
    }
}

INLINE void turn_row(sum row[WIDTH]) {
    sum front[TURN];
#pragma unroll
    for (uint32_t k = 0; k < TURN; k++) {
        front[k] = row[k];
    }
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        row[k] = k + TURN < WIDTH ? row[k + TURN] : front[k % TURN];
    }
}

/* Subtracts a multiple of `other` from the columns after `column`, of which `left` are in use from the front. */
INLINE void subtract_row(sum row[WIDTH], uint32_t column, uint32_t left, sum factor, SHARED const sum *other,
                         bool conjugates) {
#pragma unroll
    for (uint32_t first = 0; first < WIDTH; first += TURN) {
        if (first < left) {
#pragma unroll
            for (uint32_t k = first; k < first + TURN; k++) {
                row[k] = k > column ? multiply_add(negate(factor), conjugate_if(conjugates, other[k]), row[k]) : row[k];
            }
        }
    }
}

/* `failure` counts from 1 in the panel, or is 0. */
INLINE void record_failure(uint64_t infos, int64_t batch, bool is_first, int32_t offset, uint32_t failure) {
    GLOBAL int32_t *info = (GLOBAL int32_t *)infos + batch;
    if (is_first || (failure && *info == 0)) {
        *info = failure ? offset + (int32_t)failure : 0;
    }
}

/* The best has the greatest order, and among equals the first place. */
typedef struct {
    real_bits order;
    uint32_t place;
} candidate;

#define NO_CANDIDATE ((candidate){0, ~0U})

INLINE candidate better(candidate a, candidate b) {
    bool takes_b = b.order > a.order || (b.order == a.order && b.place < a.place);
    return (candidate){takes_b ? b.order : a.order, takes_b ? b.place : a.place};
}

/* Every thread of the workgroup makes the call. A barrier must lie between two calls with the same `leaders`. */
INLINE candidate best_of_team(candidate best, uint32_t team_bits, SHARED candidate *leaders) {
#pragma unroll
    for (uint32_t bit = 0; bit < LANE_BITS; bit++) {
        if (bit < team_bits) {
            uint64_t order = exchange_word((uint32_t)best.order, 1U << bit);
            if (sizeof(real_bits) > sizeof(uint32_t)) {
                order |= (uint64_t)exchange_word((uint32_t)((uint64_t)best.order >> 32), 1U << bit) << 32;
            }
            best = better(best, (candidate){(real_bits)order, exchange_word(best.place, 1U << bit)});
        }
    }
    if (team_bits > LANE_BITS) {
        uint32_t warp = thread_id() / LANES;
        if (thread_id() % LANES == 0) {
            leaders[warp].order = best.order;
            leaders[warp].place = best.place;
        }
        barrier();
#pragma nounroll
        for (uint32_t other = 1; other < 1U << (team_bits - LANE_BITS); other++) {
            best = better(best, (candidate){leaders[warp ^ other].order, leaders[warp ^ other].place});
        }
    }
    return best;
}

#endif
