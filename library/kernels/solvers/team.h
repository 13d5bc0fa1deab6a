/* A team of threads holds a panel in registers, a row each. Registers cannot be indexed, so a loop takes a few columns
 * from the front of the rows, and then turns them until the next few are in front. A branch around a whole row makes
 * the compilers copy it, so a turn's steps past the last column are idle ones. */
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

INLINE void load_row(const croc_panel_args *args, const member *me, uint32_t columns, acc_t row[WIDTH]) {
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        row[k] = load_if(me->has_row && k < columns, element_at(&args->a, me->start, me->row, k));
    }
}

INLINE void store_row(const croc_panel_args *args, const member *me, uint32_t place, uint32_t columns, uint32_t turned,
                      const acc_t row[WIDTH]) {
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        uint32_t column = (k + turned) % WIDTH;
        if (me->has_row && column < columns) {
            *element_at(&args->a, me->start, place, column) = row[k];
        }
    }
}

INLINE void turn_row(acc_t row[WIDTH]) {
    acc_t front[TURN];
#pragma unroll
    for (uint32_t k = 0; k < TURN; k++) {
        front[k] = row[k];
    }
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        row[k] = k + TURN < WIDTH ? row[k + TURN] : front[k % TURN];
    }
}

/* A team's part of shared memory starts on a whole turn, which allows wide accesses. */
INLINE SHARED acc_t *aligned_run(SHARED acc_t *first) {
    return __builtin_align_down(first, CROC_CHUNK_BYTES);
}

/* Subtracts a multiple of `other` from the columns after `column`, of which `left` are in use from the front. */
INLINE void subtract_row(acc_t row[WIDTH], uint32_t column, uint32_t left, acc_t factor, SHARED acc_t *other,
                         bool conjugates) {
#pragma unroll
    for (uint32_t first = 0; first < WIDTH; first += TURN) {
        if (first < left) {
#pragma unroll
            for (uint32_t k = first; k < first + TURN; k++) {
                row[k] = k > column
                             ? multiply_add(negate(factor), conjugate_if(conjugates, aligned_run(other)[k]), row[k])
                             : row[k];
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

INLINE candidate best_of_warp(candidate own) {
    uint32_t low = (uint32_t)own.order;
    uint64_t order = 0;
    if (sizeof(real_bits) > sizeof low) {
        uint32_t high = (uint32_t)((uint64_t)own.order >> 32);
        order = (uint64_t)warp_max(high) << 32;
        low = high == order >> 32 ? low : 0;
    }
    order |= warp_max(low);
    return (candidate){(real_bits)order, ~warp_max(own.order == order ? ~own.place : 0)};
}

/* Every thread of the workgroup makes the call. A barrier must lie between two calls with the same `leaders`. */
INLINE candidate best_of_team(candidate best, uint32_t team_bits, SHARED candidate *leaders) {
    if (team_bits < LANE_BITS) {
#pragma nounroll
        for (uint32_t mask = 1; mask < 1U << team_bits; mask *= 2) {
            real other = real_part(shuffle_xor(from_real(__builtin_bit_cast(real, best.order)), mask));
            best = better(best, (candidate){__builtin_bit_cast(real_bits, other), shuffle_xor_word(best.place, mask)});
        }
        return best;
    }
    best = best_of_warp(best);
    if (team_bits == LANE_BITS) {
        return best;
    }
    uint32_t warp = thread_id() / LANES;
    if (thread_id() % LANES == 0) {
        leaders[warp].order = best.order;
        leaders[warp].place = best.place;
    }
    barrier();
    uint32_t other = warp ^ (thread_id() & ((1U << (team_bits - LANE_BITS)) - 1));
    return best_of_warp((candidate){leaders[other].order, leaders[other].place});
}

#endif
