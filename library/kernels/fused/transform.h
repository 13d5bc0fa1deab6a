/* C = alpha * A + beta * B by tiles, for any strides and types. */
#ifndef CROC_TRANSFORM_H
#define CROC_TRANSFORM_H

#include "number.h"
#include "ops_args.h"

/* Neighbouring threads lie along a line of the tile, and a thread's fragment is its place in every LINES-th line. */
enum { TILE = CROC_TRANSFORM_TILE, LINES = THREADS / TILE, FRAGMENT = TILE / LINES };

/* What there is of a tile, as lines of elements. */
typedef struct {
    uint64_t start;
    int64_t element_stride, line_stride;
    uint32_t length, lines;
} tile_lines;

typedef struct {
    int64_t batch, row, column;
    uint32_t rows, columns;
} tile_place;

INLINE uint32_t at_most(int64_t value, uint32_t most) {
    return value < most ? (uint32_t)value : most;
}

INLINE tile_place place_of(const croc_transform_args *args, task work) {
    uint64_t height = ((uint64_t)args->rows + TILE - 1) / TILE;
    uint64_t across = (uint64_t)work.item / height;
    int64_t row = (work.item - (int64_t)(across * height)) * TILE;
    int64_t column = (int64_t)across * TILE;
    return (tile_place){work.batch, row, column, at_most(args->rows - row, TILE),
                        at_most(args->columns - column, TILE)};
}

INLINE tile_lines lines_of(const croc_view *view, tile_place place, bool are_rows) {
    int64_t down = view->at.row_stride;
    int64_t across = view->at.column_stride;
    uint64_t start = start_of(view, place.batch) + (uint64_t)(place.row * down + place.column * across);
    return (tile_lines){start, are_rows ? across : down, are_rows ? down : across,
                        are_rows ? place.columns : place.rows, are_rows ? place.rows : place.columns};
}

INLINE uint32_t my_line(uint32_t i) {
    return thread_id() / TILE + i * LINES;
}

INLINE uint64_t my_first_address(tile_lines tile) {
    return tile.start + at_most(thread_id() % TILE, tile.length - 1) * (uint64_t)tile.element_stride +
           at_most(my_line(0), tile.lines - 1) * (uint64_t)tile.line_stride;
}

/* Beyond an edge it reads an element again, so that there is no branch, and no load waits for the one before. */
INLINE void read_as(tile_lines tile, uint32_t type, real fragment[FRAGMENT]) {
    uint64_t address = my_first_address(tile);
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        fragment[i] = read_number(address, type);
        address += my_line(i + 1) < tile.lines ? LINES * (uint64_t)tile.line_stride : 0;
    }
}

INLINE void write_as(tile_lines tile, uint32_t type, const real fragment[FRAGMENT]) {
    uint64_t address = my_first_address(tile);
    uint32_t lines = thread_id() % TILE < tile.length ? tile.lines : 0;
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        real value = is_integer(type) ? BY_PRECISION(__builtin_truncf, __builtin_trunc)(fragment[i]) : fragment[i];
        if (my_line(i) < lines) {
            write_number(address + (uint64_t)i * LINES * (uint64_t)tile.line_stride, type, value);
        }
    }
}

/* The loop over the module's types unrolls, so that each has its own loads or stores. */
CONSTANT uint32_t transform_types[] = {CROC_F32, CROC_I8, BY_PRECISION(CROC_F16, CROC_F64),
                                       BY_PRECISION(CROC_BF16, CROC_I32)};

INLINE void move_fragment(tile_lines tile, uint32_t type, bool is_write, real fragment[FRAGMENT]) {
#pragma unroll
    for (uint32_t i = 0; i < sizeof transform_types / sizeof *transform_types; i++) {
        if (type == transform_types[i] && is_write) {
            write_as(tile, transform_types[i], fragment);
        } else if (type == transform_types[i]) {
            read_as(tile, transform_types[i], fragment);
        }
    }
}

/* Threads read along the shorter stride. Where that is the rows', the tile is transposed in shared memory. */
INLINE void add_term(real factor, const croc_view *view, tile_place place, real sums[FRAGMENT]) {
    SHARED_STORAGE real transposed[TILE][TILE + 1];
    if (factor == 0) {
        return;
    }
    bool is_row_major = magnitude_of(view->at.column_stride) < magnitude_of(view->at.row_stride);
    real fragment[FRAGMENT] = {0};
    move_fragment(lines_of(view, place, is_row_major), view->type, false, fragment);
    if (is_row_major) {
        barrier();
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            transposed[thread_id() % TILE][my_line(i)] = fragment[i];
        }
        barrier();
#pragma unroll
        for (uint32_t i = 0; i < FRAGMENT; i++) {
            fragment[i] = transposed[my_line(i)][thread_id() % TILE];
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        sums[i] += factor * fragment[i];
    }
}

KERNEL croc_transform(const croc_transform_args args) {
    tile_place place = place_of(&args, begin(&args.grid));
    real alpha = read_scalar_number(&args.alpha);
    real beta = read_scalar_number(&args.beta);
    real sums[FRAGMENT];
#pragma unroll
    for (uint32_t i = 0; i < FRAGMENT; i++) {
        sums[i] = alpha == 0 && beta == 0 ? 0 : (real)-0.0; /* so that a copy keeps the sign of a zero */
    }
    add_term(alpha, &args.a, place, sums);
    add_term(beta, &args.b, place, sums);
    move_fragment(lines_of(&args.c, place, false), args.c.type, true, sums);
}

#endif
