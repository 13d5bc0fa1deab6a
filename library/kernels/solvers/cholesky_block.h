/* Cholesky on a square that one workgroup holds in registers. The threads form a grid that repeats over the square, so
 * all stay busy as it shrinks. A smaller square lies at the end, where no work is spent on what it lacks. */
#ifndef CROC_CHOLESKY_BLOCK_H
#define CROC_CHOLESKY_BLOCK_H

#include "team.h"

enum { GRID = 16, REPEATS = CROC_CHOLESKY_ORDER / GRID };

typedef struct {
    sum at[REPEATS][REPEATS]; /* none above the diagonal is used */
} scattered;

INLINE uint32_t grid_row(uint32_t repeat) {
    return thread_id() % GRID + repeat * GRID;
}

INLINE uint32_t grid_column(uint32_t repeat) {
    return thread_id() / GRID + repeat * GRID;
}

INLINE void move_square(scattered *own, const croc_view *a, uint64_t start, uint32_t first, bool stores) {
    uint64_t corner = (uint64_t)element_at(a, start, (int64_t)grid_row(0) - first, (int64_t)grid_column(0) - first);
#pragma unroll
    for (uint32_t j = 0; j < REPEATS; j++) {
#pragma unroll
        for (uint32_t i = j; i < REPEATS; i++) {
            bool is_there = grid_column(j) >= first && (i > j || grid_row(0) >= grid_column(0));
            GLOBAL sum *element = element_at(a, corner, (int64_t)i * GRID, (int64_t)j * GRID);
            if (!stores) {
                own->at[i][j] = load_if(is_there, element);
            } else if (is_there) {
                *element = own->at[i][j];
            }
        }
    }
}

/* Finishes a column in repeat `front` of the grid, and returns whether its pivot is positive. */
INLINE bool take_column(scattered *own, uint32_t front, uint32_t column, SHARED sum *published) {
    if (grid_column(front) == column) {
#pragma unroll
        for (uint32_t i = front; i < REPEATS; i++) {
            published[grid_row(i)] = own->at[i][front];
        }
    }
    barrier();
    real square = real_part(published[column]);
    real root = square_root(square);
    real inverse = 1 / root;
    sum left[REPEATS];
#pragma unroll
    for (uint32_t i = front; i < REPEATS; i++) {
        left[i] = multiply_by_real(inverse, published[grid_row(i)]);
    }
#pragma unroll
    for (uint32_t j = front; j < REPEATS; j++) {
        sum right = conjugate(multiply_by_real(-inverse, published[grid_column(j)]));
#pragma unroll
        for (uint32_t i = j; i < REPEATS; i++) {
            bool is_later = j > front || grid_column(front) > column;
            own->at[i][j] = is_later ? multiply_add(left[i], right, own->at[i][j]) : own->at[i][j];
        }
    }
    if (grid_column(front) == column) {
        left[front] = grid_row(front) == column ? from_real(square > 0 ? root : square) : left[front];
#pragma unroll
        for (uint32_t i = front; i < REPEATS; i++) {
            own->at[i][front] = left[i];
        }
    }
    return square > 0;
}

KERNEL croc_cholesky_block(const croc_panel_args args) {
    SHARED_STORAGE sum published[2][CROC_CHOLESKY_ORDER];
    int64_t batch = begin(&args.grid).batch;
    uint64_t start = start_of(&args.a, batch);
    uint32_t first = CROC_CHOLESKY_ORDER - args.columns;
    scattered own;
    move_square(&own, &args.a, start, first, false);
    uint32_t failure = 0;
    uint32_t column = first;
#pragma unroll
    for (uint32_t front = 0; front < REPEATS; front++) {
#pragma nounroll
        for (; column < (front + 1) * GRID; column++) {
            bool is_positive = take_column(&own, front, column, published[column % 2]);
            failure = failure || is_positive ? failure : column - first + 1;
        }
    }
    move_square(&own, &args.a, start, first, true);
    if (thread_id() == 0) {
        record_failure(args.infos, batch, args.offset == 0, args.offset, failure);
    }
}

#endif
