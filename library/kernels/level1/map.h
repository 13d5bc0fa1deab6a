/* The kernels that make each (x[i], y[i]) from itself alone. */
#ifndef CROC_LEVEL1_MAP_H
#define CROC_LEVEL1_MAP_H

#include "span.h"

/* x is always read. */
enum { READS_Y = 1, WRITES_X = 2, WRITES_Y = 4, USES_ALL = READS_Y | WRITES_X | WRITES_Y };

typedef void rule(const sum factors[], sum *x, sum *y);

INLINE void map(const croc_map_args *args, task work, uint32_t uses, rule *apply, const sum factors[]) {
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
                apply(factors, &xs[i].at[j], &ys[i].at[j]);
            }
            if (uses & WRITES_X) {
                write_chunk(address_in(x, chunk_at(first, i)), x.type, xs[i]);
            }
            if (uses & WRITES_Y) {
                write_chunk(address_in(y, chunk_at(first, i)), x.type, ys[i]);
            }
        }
        return;
    }
#pragma unroll 1
    for (int64_t i = first + thread_id(); i < end; i += args->is_serial ? 1 : THREADS) {
        sum x_i = read_element(address_in(x, i), x.type);
        sum y_i = uses & READS_Y ? read_element(address_in(y, i), x.type) : x_i;
        apply(factors, &x_i, &y_i);
        if (uses & WRITES_X) {
            write_element(address_in(x, i), x.type, x_i);
        }
        if (uses & WRITES_Y) {
            write_element(address_in(y, i), x.type, y_i);
        }
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): rules share one signature */

INLINE void axpy_rule(const sum alpha[], sum *x, sum *y) {
    *y = multiply_add(*alpha, *x, *y);
}

KERNEL croc_axpy(const croc_map_args args) {
    task work = begin(&args.grid);
    sum alpha = read_value(&args.alpha, work.batch);
    if (!is_zero(alpha)) {
        map(&args, work, READS_Y | WRITES_Y, axpy_rule, &alpha);
    }
}

INLINE void scal_rule(const sum alpha[], sum *x, UNUSED sum *y) {
    *x = scale(*alpha, *x);
}

KERNEL croc_scal(const croc_map_args args) {
    task work = begin(&args.grid);
    sum alpha = read_value(&args.alpha, work.batch);
    if (!is_one(alpha)) {
        map(&args, work, WRITES_X, scal_rule, &alpha);
    }
}

INLINE void swap_rule(UNUSED const sum none[], sum *x, sum *y) {
    sum old_x = *x;
    *x = *y;
    *y = old_x;
}

/* NOLINTEND(readability-non-const-parameter) */

KERNEL croc_copy(const croc_map_args args) {
    map(&args, begin(&args.grid), WRITES_Y, swap_rule, 0);
}

KERNEL croc_swap(const croc_map_args args) {
    map(&args, begin(&args.grid), USES_ALL, swap_rule, 0);
}

/* h is a 2 by 2 matrix, by columns. */
INLINE void rotation_rule(const sum h[], sum *x, sum *y) {
    sum old_x = *x;
    *x = add(scale(h[0], old_x), scale(h[2], *y));
    *y = add(scale(h[1], old_x), scale(h[3], *y));
}

KERNEL croc_rot(const croc_map_args args) {
    task work = begin(&args.grid);
    sum c = from_real(real_part(read_value(&args.alpha, work.batch)));
    sum s = read_value(&args.beta, work.batch);
    map(&args, work, USES_ALL, rotation_rule, (const sum[]){c, negate(conjugate(s)), s, c});
}

#if defined(SUM_f32) || defined(SUM_f64)

INLINE real parameter(const croc_rotm_args *args, int64_t batch, uint32_t number) {
    if (!args->parameters.at.base) {
        return (real)args->values[number];
    }
    return read_element(start_of(&args->parameters, batch) + number * sizeof(real), SUM_TYPE);
}

/* host/rotation.h explains the flag. What it implies is not read, since rotmg leaves it unwritten. */
KERNEL croc_rotm(const croc_rotm_args args) {
    task work = begin(&args.map.grid);
    real flag = parameter(&args, work.batch, 0);
    if (flag != -2) {
        const real h[] = {
            flag == 0 ? 1 : parameter(&args, work.batch, 1), flag > 0 ? -1 : parameter(&args, work.batch, 2),
            flag > 0 ? 1 : parameter(&args, work.batch, 3), flag == 0 ? 1 : parameter(&args, work.batch, 4)};
        map(&args.map, work, USES_ALL, rotation_rule, h);
    }
}

#endif
#endif
