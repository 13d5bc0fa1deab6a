/* How Level 3's kernels share a tile among their threads, and reach its elements. */
#ifndef CROC_TILE_H
#define CROC_TILE_H

#include "access.h"
#include "level3_args.h"
#include "skipping.h"

enum {
    TILE = CROC_LEVEL3_TILE,
    LINES = THREADS / TILE,
    FRAGMENT = TILE / LINES,
    BLOCK = 2 /* a thread of a product accumulates BLOCK by BLOCK elements */
};

typedef struct {
    uint32_t row, column;
} place;

INLINE bool is_row_major(const croc_view *view) {
    return magnitude_of(view->at.column_stride) < magnitude_of(view->at.row_stride);
}

/* A thread's place among TILE rows and LINES columns. Its neighbours lie along the shorter stride. */
INLINE place place_in(const croc_view *view) {
    return is_row_major(view) ? (place){thread_id() / LINES, thread_id() % LINES}
                              : (place){thread_id() % TILE, thread_id() / TILE};
}

INLINE uint64_t far_distance(const croc_view *view, uint64_t row, uint64_t column) {
    return row * (uint64_t)view->at.row_stride + column * (uint64_t)view->at.column_stride;
}

INLINE uint64_t distance(const croc_view *view, uint32_t row, uint32_t column) {
    return far_distance(view, row, column);
}

INLINE uint32_t within_tile(int64_t extent) {
    return extent < TILE ? (uint32_t)extent : TILE;
}

/* Only herk_ex keeps complex numbers in a narrower type than the accumulator's. */
INLINE acc_t read_widened(uint64_t address, uint32_t type) {
    if (type == ACC_TYPE || !IS_COMPLEX || sizeof(real) == sizeof(float)) {
        return read_element(address, sizeof(real) == sizeof(float) ? ACC_TYPE : type);
    }
    return from_parts(((GLOBAL const float *)address)[0], ((GLOBAL const float *)address)[1]);
}

INLINE void write_narrowed(uint64_t address, uint32_t type, acc_t value) {
    if (type == ACC_TYPE || !IS_COMPLEX || sizeof(real) == sizeof(float)) {
        write_element(address, sizeof(real) == sizeof(float) ? ACC_TYPE : type, value);
        return;
    }
    ((GLOBAL float *)address)[0] = (float)real_part(value);
    ((GLOBAL float *)address)[1] = (float)imaginary_part(value);
}

INLINE factors row_from(const croc_view *a, uint64_t address) {
    return (factors){address, a->at.column_stride, a->is_conjugate};
}

INLINE factors column_from(const croc_view *b, uint64_t address) {
    return (factors){address, b->at.row_stride, b->is_conjugate};
}

INLINE acc_t read_operand(const croc_view *a, uint64_t address) {
    return conjugate_if(a->is_conjugate, read_element(address, ACC_TYPE));
}

#endif
