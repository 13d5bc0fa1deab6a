/* The step of larfb that the BLAS cannot take: scaling V^H * C by tau. */
#ifndef CROC_LARFB_H
#define CROC_LARFB_H

#include "collectives.h"
#include "dense_args.h"

/* V's zeros above the diagonal go through GEMM, where they must not meet an Inf or a NaN. So a reflector that is the
 * identity gets weights of 0. So does one that is not finite, whose own column of V then spoils the rows that it
 * reaches. */
KERNEL croc_scale_by_tau(const croc_scale_by_tau_args args) {
    task work = begin(&args.grid);
    uint64_t index = (uint64_t)work.item * THREADS + thread_id();
    int64_t row = (int64_t)(index & ((1U << args.row_bits) - 1)), column = (int64_t)(index >> args.row_bits);
    if (row >= args.reflectors || column >= args.columns) {
        return;
    }
    GLOBAL acc_t *weight = element_at(&args.w, start_of(&args.w, work.batch), row, column);
    acc_t tau = conjugate_if(args.tau.is_conjugate, *element_at(&args.tau, start_of(&args.tau, work.batch), row, 0));
    bool is_tau_finite = is_finite(tau);
    acc_t scaled = multiply(tau, *weight);
    write_element((uint64_t)weight, ACC_TYPE, is_tau_finite && !is_zero(tau) ? scaled : from_real(0));
    for (int64_t i = row; !is_tau_finite && column == 0 && i < args.rows; i++) {
        *element_at(&args.v, start_of(&args.v, work.batch), i, row) = tau;
    }
}

#endif
