/* The tiled GEMM's epilogue: a thread adds beta * C to its block, and writes it to D. */
#ifndef CROC_TILED_STORE_H
#define CROC_TILED_STORE_H

#include "tiled_shape.h"

typedef struct {
    acc_t at[BLOCK_N][BLOCK_M];
} block;

/* Where a block starts, and `out` points there too. */
typedef struct {
    output out;
    uint32_t row, column;
} block_place;

/* Every load comes before the first store, since C may be D, and a load would wait behind a store. */
INLINE void epilogue_by_vectors(const croc_gemm_args *args, const output *out, block *values) {
    if (!is_zero(out->beta)) {
#pragma unroll
        for (uint32_t j = 0; j < BLOCK_N; j++) {
            GLOBAL const acc_t *c = (GLOBAL const acc_t *)(out->c + column_offset(j) * (uint64_t)args->c.column_stride);
#pragma unroll
            for (uint32_t i = 0; i < BLOCK_M; i += RUN_M) {
                const run_m run = *(GLOBAL const run_m *)&c[row_offset(i)];
#pragma unroll
                for (uint32_t r = 0; r < RUN_M; r++) {
                    values->at[j][i + r] = add_scaled(out->beta, run.at[r], values->at[j][i + r]);
                }
            }
        }
    }
#pragma unroll
    for (uint32_t j = 0; j < BLOCK_N; j++) {
        GLOBAL acc_t *d = (GLOBAL acc_t *)(out->d + column_offset(j) * (uint64_t)args->d.column_stride);
#pragma unroll
        for (uint32_t i = 0; i < BLOCK_M; i += RUN_M) {
            run_m run;
#pragma unroll
            for (uint32_t r = 0; r < RUN_M; r++) {
                run.at[r] = values->at[j][i + r];
            }
            *(GLOBAL run_m *)&d[row_offset(i)] = run;
        }
    }
}

/* The rows of one column that a call touches, counted from the block's first. `first` may wrap around. */
typedef struct {
    uint32_t first, count;
} row_range;

INLINE row_range touched_rows(const croc_gemm_args *args, const block_place *place, uint32_t j) {
    uint32_t column = place->column + column_offset(j);
    uint32_t first = has(args, CROC_GEMM_LOWER) ? column : 0;
    uint32_t end = has(args, CROC_GEMM_UPPER) ? min(column + 1, args->m) : args->m;
    return (row_range){first - place->row, column < args->n && first < end ? end - first : 0};
}

INLINE void epilogue_by_elements(const croc_gemm_args *args, const block_place *place, block *values, uint32_t type) {
    const output *out = &place->out;
    const dither to_even = {CROC_TO_EVEN, 0, 0};
    if (!is_zero(out->beta)) {
#pragma unroll
        for (uint32_t j = 0; j < BLOCK_N; j++) {
            const row_range rows = touched_rows(args, place, j);
            uint64_t c = out->c + column_offset(j) * (uint64_t)args->c.column_stride;
#pragma unroll
            for (uint32_t i = 0; i < BLOCK_M; i++) {
                stored element = {0};
                if (row_offset(i) - rows.first < rows.count) {
                    element = load(c + row_offset(i) * (uint64_t)bytes_of(type), type);
                }
                values->at[j][i] = add_scaled(out->beta, decode(element, type), values->at[j][i]);
            }
        }
    }
#pragma unroll
    for (uint32_t j = 0; j < BLOCK_N; j++) {
        const row_range rows = touched_rows(args, place, j);
        uint64_t d = out->d + column_offset(j) * (uint64_t)args->d.column_stride;
#pragma unroll
        for (uint32_t i = 0; i < BLOCK_M; i++) {
            if (row_offset(i) - rows.first < rows.count) {
                store(d + row_offset(i) * (uint64_t)bytes_of(type), type, encode(values->at[j][i], type, to_even));
            }
        }
    }
}

INLINE void epilogue_block(const croc_gemm_args *args, item work, uint32_t row, uint32_t column, block *values) {
    block_place place = {open_output(args, work), row, column};
    place.out.c += distance(&args->c, row, column);
    place.out.d += distance(&args->d, row, column);
    uint32_t last_row = row + row_offset(BLOCK_M - 1);
    uint32_t last_column = column + column_offset(BLOCK_N - 1);
    uint64_t bits_of_c = is_zero(place.out.beta) ? 0 : place.out.c | (uint64_t)args->c.column_stride;
    bool is_aligned = (bits_of_c | place.out.d | (uint64_t)args->d.column_stride) % sizeof(run_m) == 0;
    if (IS_HALF && !has(args, CROC_GEMM_ACCUMULATOR_OUTPUT)) {
        epilogue_by_elements(args, &place, values, CROC_F16);
    } else if (is_aligned && is_touched(args, row, last_column) && is_touched(args, last_row, column)) {
        epilogue_by_vectors(args, &place.out, values);
    } else {
        epilogue_by_elements(args, &place, values, CROC_F32);
    }
}

#endif
