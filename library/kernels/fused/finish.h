/* The whole of contract/epilogue.h, for a tile of which each thread has 4 by 4 elements. */
#ifndef CROC_FINISH_H
#define CROC_FINISH_H

#include "input.h"

enum { QUADS = CROC_FUSED_TILE / QUAD };

typedef struct {
    int64_t batch, top, left; /* of the tile */
    uint32_t row, column;     /* of the thread's elements, in the tile */
} fragment_place;

/* Neighbouring threads go the way that the matrix lies. */
INLINE fragment_place place_in(const croc_operand *matrix, int64_t batch, int64_t top, int64_t left) {
    uint32_t fast = thread_id() % QUADS * QUAD;
    uint32_t slow = thread_id() / QUADS * QUAD;
    bool across = runs_across(matrix);
    return (fragment_place){batch, top, left, across ? slow : fast, across ? fast : slow};
}

INLINE uint64_t broadcast_address(const croc_broadcast *vector, int64_t batch, int64_t index) {
    return vector->address + (uint64_t)(batch * vector->batch_stride + index * vector->increment);
}

INLINE real read_broadcast(const croc_broadcast *vector, int64_t batch, int64_t index, real if_absent) {
    return vector->address ? read_number(broadcast_address(vector, batch, index), vector->type) : if_absent;
}

CONSTANT real gelu_linear = (real)CROC_GELU_LINEAR;
CONSTANT real gelu_cubic = (real)CROC_GELU_CUBIC;

INLINE real gate_of(uint32_t activation, real x) {
    return 1 / (1 + exponential(activation == CROC_GELU ? -x * (gelu_linear + gelu_cubic * x * x) : -x));
}

/* A NaN stays one. Under a gradient, `x` is aux and the result is the derivative. */
INLINE real activate(const croc_epilogue *parts, real x) {
    uint32_t activation = parts->activation;
    if (activation == CROC_IDENTITY) {
        return x;
    }
    if (activation == CROC_RELU) {
        return x <= 0 ? 0 : parts->is_gradient && x > 0 ? 1 : x;
    }
    if (activation == CROC_CLAMP) {
        real capped = x > parts->limits[1] ? parts->limits[1] : x;
        return capped < parts->limits[0] ? parts->limits[0] : capped;
    }
    real gate = gate_of(activation, x);
    real slope = gate * (1 - gate);
    if (parts->is_gradient) {
        return slope == 0 ? gate : gate + x * slope * (gelu_linear + 3 * gelu_cubic * x * x);
    }
    return activation == CROC_SIGMOID || gate == 0 ? gate : x * gate;
}

/* What a thread keeps from one of its columns to the next. */
typedef struct {
    real alpha, beta, c_scale, d_scale, aux_scale;
    real factors[QUAD], biases[QUAD];
    real sums[QUAD], largest;
} row_state;

/* Rows past the edge repeat the last, and are not stored. */
INLINE int64_t row_of(const croc_fused_problem *problem, int64_t top, uint32_t i) {
    return top + i < problem->m ? top + i : problem->m - 1;
}

INLINE void open_rows(const croc_fused_problem *problem, int64_t batch, int64_t top, row_state *rows) {
    const croc_epilogue *parts = &problem->epilogue;
    rows->beta = read_scalar_number(&problem->beta);
    rows->c_scale = read_broadcast(&parts->c_scale, batch, 0, 1);
    rows->d_scale = read_broadcast(&parts->d_scale, batch, 0, 1);
    rows->aux_scale = read_broadcast(&parts->aux_scale, batch, 0, 1);
#pragma unroll
    for (uint32_t i = 0; i < QUAD; i++) {
        int64_t row = row_of(problem, top, i);
        rows->factors[i] = rows->alpha * read_broadcast(&parts->row_scales[0], batch, row, 1) *
                           read_broadcast(&parts->row_scales[1], batch, row, 1);
        rows->biases[i] = read_broadcast(&parts->bias, batch, row, 0);
    }
}

INLINE void finish_column(const croc_fused_problem *problem, int64_t batch, int64_t top, int64_t column,
                          const real products[QUAD], row_state *rows) {
    const croc_epilogue *parts = &problem->epilogue;
    real column_scale = read_broadcast(&parts->column_scale, batch, column, 1);
    real values[QUAD];
    real aux[QUAD];
#pragma unroll
    for (uint32_t i = 0; i < QUAD; i++) {
        int64_t row = row_of(problem, top, i);
        real x = rows->alpha == 0 ? 0 : products[i] * column_scale * rows->factors[i];
        if (rows->beta != 0) {
            x += rows->beta * rows->c_scale *
                 read_number(address_in(&problem->c.at, batch, row, column), problem->c.type);
        }
        x += rows->biases[i];
        aux[i] = x * rows->aux_scale;
        real y = activate(
            parts, parts->is_gradient ? read_number(address_in(&parts->aux, batch, row, column), parts->aux_type) : x);
        y = parts->is_gradient ? x * y : y;
        rows->largest = top + i < problem->m ? larger_magnitude(rows->largest, y) : rows->largest;
        values[i] = y * rows->d_scale;
        rows->sums[i] += values[i];
    }
    if (parts->aux.base && !parts->is_gradient) {
        write_quad(address_in(&parts->aux, batch, top, column), parts->aux.row_stride, parts->aux_type, aux,
                   problem->m - top);
    }
    write_quad(address_in(&problem->d.at, batch, top, column), problem->d.at.row_stride, problem->d.type, values,
               problem->m - top);
}

INLINE void store_row_sums(const croc_fused_problem *problem, const croc_operand *row_sums, fragment_place at,
                           const real sums[QUAD], SHARED real (*shared)[CROC_FUSED_TILE]) {
    barrier();
#pragma unroll
    for (uint32_t i = 0; i < QUAD; i++) {
        shared[at.column / QUAD][at.row + i] = sums[i];
    }
    barrier();
    int64_t row = at.top + thread_id();
    if (thread_id() < CROC_FUSED_TILE && row < problem->m) {
        real total = 0;
        for (uint32_t quad = 0; quad < QUADS; quad++) {
            total += shared[quad][thread_id()];
        }
        *(GLOBAL real *)address_in(row_sums, at.batch, row, at.left / CROC_FUSED_TILE) = total;
    }
}

/* All of a workgroup makes the call. `alpha` is 0 if there is no product. The products are used up: they move down,
 * since indexing them would spill them to memory. */
INLINE void finish_tile(const croc_fused_problem *problem, const croc_operand *row_sums, fragment_place at, real alpha,
                        real products[QUAD * QUAD], SHARED real (*shared)[CROC_FUSED_TILE]) {
    int64_t top = at.top + at.row;
    int64_t left = at.left + at.column;
    row_state rows = {.alpha = alpha};
    if (top < problem->m && left < problem->n) {
        open_rows(problem, at.batch, top, &rows);
#pragma unroll 1
        for (int64_t column = left; column < left + QUAD && column < problem->n; column++) {
            finish_column(problem, at.batch, top, column, products, &rows);
#pragma unroll
            for (uint32_t i = QUAD; i < QUAD * QUAD; i++) {
                products[i - QUAD] = products[i];
            }
        }
    }
    if (problem->epilogue.amax) {
        raise_maximum(problem->epilogue.amax, rows.largest);
    }
    if (row_sums->base) {
        store_row_sums(problem, row_sums, at, rows.sums, shared);
    }
}

#endif
