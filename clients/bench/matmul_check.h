/* Checks samples of a product's outputs against the formula of docs/hipblaslt.md, in double precision. */
#ifndef BENCH_MATMUL_CHECK_H
#define BENCH_MATMUL_CHECK_H

#include "matmul_data.h"

typedef struct matmul_samples matmul_samples;

/* Chooses the samples and computes them. `has_short_sums`: the device's FP8 matrix unit is Hopper's. */
matmul_samples *matmul_samples_create(const matmul_data *data, bool has_short_sums);
void matmul_samples_destroy(matmul_samples *self);

/* As workload_check. Any slack also allows a GELU by the hardware's approximate tanh. */
trial_verdict matmul_check(const matmul_samples *self, int library, int64_t copies, double slack);

#endif
