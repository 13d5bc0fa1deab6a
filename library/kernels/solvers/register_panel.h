/* A team of threads holds a panel in registers, a row each. Registers cannot be indexed, so a loop takes UNROLL columns
 * from the front of the rows, and then rotates them until the next few are in front. A branch around a whole row makes
 * the compilers copy it, so the unrolled steps past the last column are idle ones. */
#ifndef CROC_REGISTER_PANEL_H
#define CROC_REGISTER_PANEL_H

#include "collectives.h"
#include "dense_args.h"

enum { WIDTH = CROC_PANEL_COLUMNS, UNROLL = 1 << CROC_LEAST_TEAM_BITS, GROUP_BITS = 8 };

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

INLINE void store_row(const croc_panel_args *args, const member *me, uint32_t position, uint32_t columns,
                      uint32_t rotated, const acc_t row[WIDTH]) {
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        uint32_t column = (k + rotated) % WIDTH;
        if (me->has_row && column < columns) {
            *element_at(&args->a, me->start, position, column) = row[k];
        }
    }
}

INLINE void rotate_row(acc_t row[WIDTH]) {
    acc_t front[UNROLL];
#pragma unroll
    for (uint32_t k = 0; k < UNROLL; k++) {
        front[k] = row[k];
    }
#pragma unroll
    for (uint32_t k = 0; k < WIDTH; k++) {
        row[k] = k + UNROLL < WIDTH ? row[k + UNROLL] : front[k % UNROLL];
    }
}

/* A team's part of shared memory starts on a multiple of UNROLL, which allows wide accesses. */
INLINE SHARED acc_t *aligned_run(SHARED acc_t *first) {
    return __builtin_align_down(first, CROC_CHUNK_BYTES);
}

/* Subtracts a multiple of `other` from the columns after `column`, of which `left` are in use from the front. */
INLINE void subtract_row(acc_t row[WIDTH], uint32_t column, uint32_t left, acc_t factor, SHARED acc_t *other,
                         bool conjugates) {
#pragma unroll
    for (uint32_t first = 0; first < WIDTH; first += UNROLL) {
        if (first < left) {
#pragma unroll
            for (uint32_t k = first; k < first + UNROLL; k++) {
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

/* The best has the greatest magnitude, and among equals the first position. */
typedef struct {
    real_bits magnitude;
    uint32_t position;
} candidate;

#define NO_CANDIDATE ((candidate){0, ~0U})

INLINE candidate better(candidate a, candidate b) {
    bool takes_b = b.magnitude > a.magnitude || (b.magnitude == a.magnitude && b.position < a.position);
    return (candidate){takes_b ? b.magnitude : a.magnitude, takes_b ? b.position : a.position};
}

INLINE candidate best_of_warp(candidate own) {
    uint32_t low = (uint32_t)own.magnitude;
    uint64_t magnitude = 0;
    if (sizeof(real_bits) > sizeof low) {
        uint32_t high = (uint32_t)((uint64_t)own.magnitude >> 32);
        magnitude = (uint64_t)warp_max(high) << 32;
        low = high == magnitude >> 32 ? low : 0;
    }
    magnitude |= warp_max(low);
    return (candidate){(real_bits)magnitude, ~warp_max(own.magnitude == magnitude ? ~own.position : 0)};
}

/* Every thread of the workgroup makes the call. A barrier must lie between two calls with the same `leaders`. */
INLINE candidate best_of_team(candidate best, uint32_t team_bits, SHARED candidate *leaders) {
    if (team_bits < LANE_BITS) {
#pragma nounroll
        for (uint32_t mask = 1; mask < 1U << team_bits; mask *= 2) {
            real other = real_part(shuffle_xor(from_real(__builtin_bit_cast(real, best.magnitude)), mask));
            best =
                better(best, (candidate){__builtin_bit_cast(real_bits, other), shuffle_xor_word(best.position, mask)});
        }
        return best;
    }
    best = best_of_warp(best);
    if (team_bits == LANE_BITS) {
        return best;
    }
    uint32_t warp = thread_id() / LANES;
    if (thread_id() % LANES == 0) {
        leaders[warp].magnitude = best.magnitude;
        leaders[warp].position = best.position;
    }
    barrier();
    uint32_t other = warp ^ (thread_id() & ((1U << (team_bits - LANE_BITS)) - 1));
    return best_of_warp((candidate){leaders[other].magnitude, leaders[other].position});
}

#endif
