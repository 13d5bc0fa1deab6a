/* How a kernel reads its argument block: its work item, its operands and its scalars. */
#ifndef CROC_ITEM_H
#define CROC_ITEM_H

#include "address.h"
#include "element.h"

typedef struct {
    uint32_t tile_row, tile_column, split, batch;
} item;

INLINE bool has(const croc_gemm_args *args, croc_gemm_flag flag) {
    return args->flags >> flag & 1;
}

INLINE item locate(const croc_gemm_args *args) {
    uint32_t number = args->first_item + group_id();
    uint32_t rest = divide(number, args->tiles);
    uint32_t tile = number - rest * args->tiles.value;
    uint32_t batch = divide(rest, args->splits);
    uint32_t band = divide(tile, args->band_tiles);
    uint32_t place = tile - band * args->band_tiles.value;
    croc_divisor height = args->band_height;
    if (band == args->full_bands) {
        height = args->last_band_height;
    }
    uint32_t column = divide(place, height);
    return (item){band * args->band_height.value + place - column * height.value, column,
                  rest - batch * args->splits.value, batch};
}

INLINE uint64_t distance(const croc_operand *operand, uint32_t row, uint32_t column) {
    return row * (uint64_t)operand->row_stride + column * (uint64_t)operand->column_stride;
}

INLINE acc_t read_scalar(const croc_gemm_args *args, croc_scalar scalar, croc_gemm_flag is_address) {
    if (has(args, is_address)) {
        uint32_t type = has(args, CROC_GEMM_ADDRESSED_HALVES) ? CROC_F16 : CROC_F32;
        return decode(load(scalar.words[0], type), type);
    }
    acc_t value;
    __builtin_memcpy(&value, &scalar, sizeof value);
    return value;
}

INLINE acc_t read_alpha(const croc_gemm_args *args) {
    return read_scalar(args, args->alpha, CROC_GEMM_ALPHA_IS_ADDRESS);
}

/* Whether a call touches this element of C and D. */
INLINE bool is_touched(const croc_gemm_args *args, uint32_t row, uint32_t column) {
    return row < args->m && column < args->n && !(has(args, CROC_GEMM_LOWER) && row < column) &&
           !(has(args, CROC_GEMM_UPPER) && row > column);
}

typedef struct {
    acc_t beta;
    uint64_t c, d;
} output;

INLINE output open_output(const croc_gemm_args *args, item work) {
    acc_t beta = read_scalar(args, args->beta, CROC_GEMM_BETA_IS_ADDRESS);
    return (output){beta, is_zero(beta) ? 0 : origin(&args->c, has(args, CROC_GEMM_C_IS_ARRAY), work.batch),
                    origin(&args->d, has(args, CROC_GEMM_D_IS_ARRAY), work.batch) +
                        work.split * (uint64_t)args->split_stride};
}

/* Stores a whole chunk at once, where its type and address allow. */
INLINE bool store_vector(uint64_t address, uint32_t type, const stored elements[RUN]) {
    uint32_t bytes = bytes_of(type);
    if (bytes == sizeof(acc_t) && address % CROC_CHUNK_BYTES == 0) {
        chunk whole;
        __builtin_memcpy(&whole, elements, sizeof whole);
        *(GLOBAL chunk *)address = whole;
        return true;
    }
#if defined(ACC_f32)
    if (bytes == 2 && address % 8 == 0) {
        *(GLOBAL uint64_t *)address =
            (uint64_t)(elements[3] << 16 | elements[2]) << 32 | elements[1] << 16 | elements[0];
        return true;
    }
#endif
    return false;
}

/* value + beta * c. A real beta scales each part alone, so that an infinite one does not turn the other into NaN. */
INLINE acc_t add_scaled(acc_t beta, acc_t c, acc_t value) {
#if defined(ACC_c32) || defined(ACC_c64)
    if (beta.im == 0) {
        return (acc_t){beta.re * c.re + value.re, beta.re * c.im + value.im};
    }
#endif
    return multiply_add(beta, c, value);
}

/* The epilogue: D = values + beta * C, for the RUN elements from (row, column) down. */
INLINE void epilogue(const croc_portable_args *all, const output *out, uint32_t row, uint32_t column,
                     const acc_t values[RUN]) {
    const croc_gemm_args *args = &all->common;
    uint32_t type = all->output_type;
    stored elements[RUN] = {0};
#pragma unroll
    for (uint32_t i = 0; i < RUN; i++) {
        if (!is_zero(out->beta) && is_touched(args, row + i, column)) {
            elements[i] = load(out->c + distance(&args->c, row + i, column), type);
        }
    }
#pragma unroll
    for (uint32_t i = 0; i < RUN; i++) {
        acc_t value = is_zero(out->beta) ? values[i] : add_scaled(out->beta, decode(elements[i], type), values[i]);
        elements[i] = encode(value, type, (dither){all->rounding_mode, row + i, column});
    }
    uint64_t address = out->d + distance(&args->d, row, column);
    if (args->d.row_stride == bytes_of(type) && is_touched(args, row, column) &&
        is_touched(args, row + RUN - 1, column) && store_vector(address, type, elements)) {
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < RUN; i++) {
        if (is_touched(args, row + i, column)) {
            store(address + distance(&args->d, i, 0), type, elements[i]);
        }
    }
}

#endif
