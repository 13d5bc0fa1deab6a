/* Cholesky on a square that one workgroup holds in registers. The threads form a grid that repeats over the square, so
 * all stay busy as it shrinks. A smaller square lies at the end, where no work is spent on what it lacks. The grid may
 * go on over a strip of the rows below. */
#ifndef CROC_CHOLESKY_BLOCK_H
#define CROC_CHOLESKY_BLOCK_H

#include "register_panel.h"

enum {
    GRID = 16,
    REPEATS = CROC_CHOLESKY_ORDER / GRID,
    STRIP_ROWS = CROC_CHOLESKY_STRIP_ROWS(sizeof(acc_t)),
    MOST_REPEATS = REPEATS + STRIP_ROWS / GRID
};

typedef struct {
    acc_t at[MOST_REPEATS][REPEATS]; /* none above the diagonal is used */
} scattered;

INLINE uint32_t grid_row(uint32_t repeat) {
    return thread_id() % GRID + repeat * GRID;
}

INLINE uint32_t grid_column(uint32_t repeat) {
    return thread_id() / GRID + repeat * GRID;
}

INLINE void move_element(acc_t *held, GLOBAL acc_t *element, bool is_there, bool stores) {
    if (!stores) {
        *held = load_if(is_there, element);
    } else if (is_there) {
        *element = *held;
    }
}

INLINE void move_square(scattered *own, const croc_view *a, uint64_t start, uint32_t first, bool stores) {
    uint64_t corner = (uint64_t)element_at(a, start, (int64_t)grid_row(0) - first, (int64_t)grid_column(0) - first);
#pragma unroll
    for (uint32_t j = 0; j < REPEATS; j++) {
#pragma unroll
        for (uint32_t i = j; i < REPEATS; i++) {
            move_element(&own->at[i][j], element_at(a, corner, (int64_t)i * GRID, (int64_t)j * GRID),
                         grid_column(j) >= first && (i > j || grid_row(0) >= grid_column(0)), stores);
        }
    }
}

INLINE void move_strip(scattered *own, const croc_panel_args *args, uint64_t start, uint32_t top, bool stores) {
    uint64_t corner = (uint64_t)element_at(&args->a, start, top + grid_row(0), grid_column(0));
#pragma unroll
    for (uint32_t i = 0; i < STRIP_ROWS / GRID; i++) {
#pragma unroll
        for (uint32_t j = 0; j < REPEATS; j++) {
            move_element(&own->at[REPEATS + i][j], element_at(&args->a, corner, (int64_t)i * GRID, (int64_t)j * GRID),
                         top + grid_row(i) < args->rows, stores);
        }
    }
}

/* Finishes a column in repeat `front` of the grid, and returns whether its pivot is positive. */
INLINE bool take_column(scattered *own, uint32_t height, uint32_t front, uint32_t column, SHARED acc_t *published) {
    if (grid_column(front) == column) {
#pragma unroll
        for (uint32_t i = front; i < height; i++) {
            published[grid_row(i)] = own->at[i][front];
        }
    }
    barrier();
    real square = real_part(published[column]);
    real root = square_root(square);
    real inverse = 1 / root;
    acc_t left[MOST_REPEATS];
#pragma unroll
    for (uint32_t i = front; i < height; i++) {
        left[i] = multiply_by_real(inverse, published[grid_row(i)]);
    }
#pragma unroll
    for (uint32_t j = front; j < REPEATS; j++) {
        acc_t right = conjugate(multiply_by_real(-inverse, published[grid_column(j)]));
#pragma unroll
        for (uint32_t i = j; i < height; i++) {
            bool is_later = j > front || grid_column(front) > column;
            own->at[i][j] = is_later ? multiply_add(left[i], right, own->at[i][j]) : own->at[i][j];
        }
    }
    if (grid_column(front) == column) {
        left[front] = grid_row(front) == column ? from_real(square > 0 ? root : square) : left[front];
#pragma unroll
        for (uint32_t i = front; i < height; i++) {
            own->at[i][front] = left[i];
        }
    }
    return square > 0;
}

/* `height` counts repeats. Returns the first column, from 1, whose pivot is not positive, or 0. */
INLINE uint32_t take_columns(scattered *own, uint32_t height, uint32_t first) {
    SHARED_STORAGE acc_t published[2][MOST_REPEATS * GRID];
    uint32_t failure = 0;
    uint32_t column = first;
#pragma unroll
    for (uint32_t front = 0; front < REPEATS; front++) {
#pragma nounroll
        for (; column < (front + 1) * GRID; column++) {
            bool is_positive = take_column(own, height, front, column, published[column % 2]);
            failure = failure || is_positive ? failure : column - first + 1;
        }
    }
    return failure;
}

/* A work item is one of the squares along the diagonal. */
KERNEL croc_cholesky_block(const croc_panel_args args) {
    task work = begin(&args.grid);
    int64_t corner = work.item * CROC_CHOLESKY_ORDER;
    uint64_t start = (uint64_t)element_at(&args.a, start_of(&args.a, work.batch), corner, corner);
    uint32_t first = CROC_CHOLESKY_ORDER - args.columns;
    scattered own;
    move_square(&own, &args.a, start, first, false);
    uint32_t failure = take_columns(&own, REPEATS, first);
    move_square(&own, &args.a, start, first, true);
    if (thread_id() == 0 && args.infos) {
        record_failure(args.infos, work.batch, args.offset == 0, args.offset, failure);
    }
}

/* A work item is a strip below a whole square. Each factors the square for itself, so none may store it. */
KERNEL croc_cholesky_strips(const croc_panel_args args) {
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    uint32_t top = CROC_CHOLESKY_ORDER + (uint32_t)work.item * STRIP_ROWS;
    scattered own;
    move_square(&own, &args.a, start, 0, false);
    move_strip(&own, &args, start, top, false);
    uint32_t failure = take_columns(&own, MOST_REPEATS, 0);
    move_strip(&own, &args, start, top, true);
    if (thread_id() == 0 && work.item == 0) {
        record_failure(args.infos, work.batch, args.offset == 0, args.offset, failure);
    }
}

#endif
