/* The step of larfb that the BLAS cannot take: scaling V^H * V and V^H * C by tau. */
#ifndef CROC_LARFB_H
#define CROC_LARFB_H

#include "collectives.h"
#include "dense_args.h"

SHARED_STORAGE acc_t warp_weights[WARPS];
SHARED_STORAGE uint32_t spoiled_columns[THREADS];

INLINE acc_t tau_of(const croc_scale_by_tau_args *args, int64_t batch, int64_t reflector) {
    return conjugate_if(args->tau.is_conjugate, *element_at(&args->tau, start_of(&args->tau, batch), reflector, 0));
}

/* The workgroup applies one reflector to one column of C, in the rows that it reaches. Each row keeps its thread. */
INLINE void reflect_column(const croc_scale_by_tau_args *args, int64_t batch, int64_t reflector, int64_t column) {
    uint64_t v = start_of(&args->v, batch), c = start_of(&args->c, batch);
    acc_t weight = from_real(0);
    for (int64_t row = thread_id(); row < args->rows; row += THREADS) {
        acc_t part = *element_at(&args->v, v, row, reflector);
        weight = is_zero(part) ? weight : multiply_add(conjugate(part), *element_at(&args->c, c, row, column), weight);
    }
    weight = warp_sum(weight);
    if (thread_id() % LANES == 0) {
        warp_weights[thread_id() / LANES] = weight;
    }
    barrier();
    weight = from_real(0);
    for (uint32_t warp = 0; warp < WARPS; warp++) {
        weight = add(weight, warp_weights[warp]);
    }
    barrier();
    weight = negate(multiply(tau_of(args, batch, reflector), weight));
    for (int64_t row = thread_id(); row < args->rows; row += THREADS) {
        acc_t part = *element_at(&args->v, v, row, reflector);
        GLOBAL acc_t *element = element_at(&args->c, c, row, column);
        if (!is_zero(part)) {
            write_element((uint64_t)element, ACC_TYPE, multiply_add(part, weight, *element));
        }
    }
}

/* V's zeros go through GEMM, where they must not meet an Inf or a NaN. So a column of C with a weight that is not
 * finite takes the reflectors here, one at a time, and leaves weights of 0. A reflector that is not finite sends every
 * column that way, so such elements of V^H * V are not needed either. */
KERNEL croc_scale_by_tau(const croc_scale_by_tau_args args) {
    task work = begin(&args.grid);
    uint32_t columns = (uint32_t)THREADS >> args.row_bits, own = thread_id() >> args.row_bits;
    int64_t row = thread_id() & ((1U << args.row_bits) - 1), first = work.item * columns;
    bool is_inside = row < args.reflectors && first + own < args.reflectors + args.columns;
    GLOBAL acc_t *weight = element_at(&args.weights, start_of(&args.weights, work.batch), row, first + own);
    acc_t scaled = is_inside ? multiply(tau_of(&args, work.batch, row), *weight) : from_real(0);
    spoiled_columns[thread_id()] = 0;
    barrier();
    if (!is_finite(scaled)) {
        __atomic_fetch_or(&spoiled_columns[own], 1, __ATOMIC_RELAXED);
    }
    barrier();
    if (is_inside) {
        write_element((uint64_t)weight, ACC_TYPE, spoiled_columns[own] ? from_real(0) : scaled);
    }
    for (uint32_t i = 0; i < columns; i++) {
        for (int64_t step = 0; spoiled_columns[i] && first + i >= args.reflectors && step < args.reflectors; step++) {
            int64_t reflector = args.is_adjoint ? step : args.reflectors - 1 - step;
            if (!is_zero(tau_of(&args, work.batch, reflector))) {
                reflect_column(&args, work.batch, reflector, first + i - args.reflectors);
            }
        }
    }
}

#endif
