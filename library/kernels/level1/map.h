/* The elementwise kernels: each new (x[i], y[i]) depends only on the old one. */
#ifndef CROC_LEVEL1_MAP_H
#define CROC_LEVEL1_MAP_H

#include "span.h"

/* x is always read. */
enum { READS_Y = 1, WRITES_X = 2, WRITES_Y = 4, USES_ALL = READS_Y | WRITES_X | WRITES_Y };

typedef enum { AXPY, SCAL, SWAP, ROTATE } rule;

/* The coefficients are alpha, or for a rotation a 2 by 2 matrix, by columns. A swap changes nothing here, but
 * writes crosswise, since NVIDIA's OpenCL gets an exchange of double complex structs wrong. */
INLINE void apply(rule kind, const acc_t coefficients[], acc_t *x, acc_t *y) {
    acc_t old_x = *x;
    if (kind == AXPY) {
        *y = multiply_add(*coefficients, old_x, *y);
    } else if (kind == SCAL) {
        *x = scale(*coefficients, old_x);
    } else if (kind == ROTATE) {
        *x = add(scale(coefficients[0], old_x), scale(coefficients[2], *y));
        *y = add(scale(coefficients[1], old_x), scale(coefficients[3], *y));
    }
}

INLINE void map(const croc_map_args *args, task work, uint32_t uses, rule kind, const acc_t coefficients[]) {
    int64_t first = work.item * SPAN;
    int64_t end = args->is_serial || args->n - first < SPAN ? args->n : first + SPAN;
    if (first + thread_id() >= end || (args->is_serial && thread_id() > 0)) {
        return;
    }
    vector x = open_vector(&args->x, work.batch);
    vector y = uses & (READS_Y | WRITES_Y) ? open_vector(&args->y, work.batch) : x;
    if (end - first == SPAN && takes_chunks(x) && takes_chunks(y)) {
        chunk xs[SPAN_CHUNKS] = {0};
        chunk ys[SPAN_CHUNKS] = {0};
        read_span(x, first, xs);
        if (uses & READS_Y) {
            read_span(y, first, ys);
        }
#pragma unroll
        for (uint32_t i = 0; i < SPAN_CHUNKS; i++) {
#pragma unroll
            for (uint32_t j = 0; j < RUN; j++) {
                apply(kind, coefficients, &xs[i].at[j], &ys[i].at[j]);
            }
            if (uses & WRITES_X) {
                write_chunk(address_in(x, chunk_at(first, i)), x.type, (kind == SWAP ? ys : xs)[i]);
            }
            if (uses & WRITES_Y) {
                write_chunk(address_in(y, chunk_at(first, i)), x.type, (kind == SWAP ? xs : ys)[i]);
            }
        }
        return;
    }
#pragma unroll 1
    for (int64_t i = first + thread_id(); i < end; i += args->is_serial ? 1 : THREADS) {
        acc_t x_i = read_element(address_in(x, i), x.type);
        acc_t y_i = uses & READS_Y ? read_element(address_in(y, i), x.type) : x_i;
        apply(kind, coefficients, &x_i, &y_i);
        if (uses & WRITES_X) {
            write_element(address_in(x, i), x.type, kind == SWAP ? y_i : x_i);
        }
        if (uses & WRITES_Y) {
            write_element(address_in(y, i), x.type, kind == SWAP ? x_i : y_i);
        }
    }
}

KERNEL croc_axpy(const croc_map_args args) {
    task work = begin(&args.grid);
    acc_t alpha = read_value(&args.alpha, work.batch);
    if (!is_zero(alpha)) {
        map(&args, work, READS_Y | WRITES_Y, AXPY, &alpha);
    }
}

KERNEL croc_scal(const croc_map_args args) {
    task work = begin(&args.grid);
    acc_t alpha = read_value(&args.alpha, work.batch);
    if (!is_one(alpha)) {
        map(&args, work, WRITES_X, SCAL, &alpha);
    }
}

KERNEL croc_copy(const croc_map_args args) {
    map(&args, begin(&args.grid), WRITES_Y, SWAP, 0);
}

KERNEL croc_swap(const croc_map_args args) {
    map(&args, begin(&args.grid), USES_ALL, SWAP, 0);
}

KERNEL croc_rot(const croc_map_args args) {
    task work = begin(&args.grid);
    acc_t c = from_real(real_part(read_value(&args.alpha, work.batch)));
    acc_t s = read_value(&args.beta, work.batch);
    const acc_t h[] = {c, negate(conjugate(s)), s, c};
    map(&args, work, USES_ALL, ROTATE, h);
}

#if defined(ACC_f32) || defined(ACC_f64)

INLINE real parameter(const croc_rotm_args *args, int64_t batch, uint32_t number) {
    if (!args->parameters.at.base) {
        real value = 0;
        __builtin_memcpy(&value, &args->values[number], sizeof value);
        return value;
    }
    return read_element(start_of(&args->parameters, batch) + number * sizeof(real), ACC_TYPE);
}

/* host/rotation.h explains the flag. What it implies is not read, since rotmg leaves it unwritten. */
KERNEL croc_rotm(const croc_rotm_args args) {
    task work = begin(&args.map.grid);
    real flag = parameter(&args, work.batch, 0);
    if (flag != -2) {
        const real h[] = {
            flag == 0 ? 1 : parameter(&args, work.batch, 1), flag > 0 ? -1 : parameter(&args, work.batch, 2),
            flag > 0 ? 1 : parameter(&args, work.batch, 3), flag == 0 ? 1 : parameter(&args, work.batch, 4)};
        map(&args.map, work, USES_ALL, ROTATE, h);
    }
}

#endif
#endif
