/* What AMD's bench prints for each routine: the columns of its arguments, and its counts of flops and bytes. */
#ifndef BENCH_COUNTS_H
#define BENCH_COUNTS_H

#include "blas_problem.h"

/* Of the strided batched form, with commas between. A null string if the bench does not have the routine. */
const char *routine_columns(routine_id routine);

/* Of all batches. Negative where AMD's bench has no such count. */
double problem_flops(const blas_problem *problem);
double problem_bytes(const blas_problem *problem);

#endif
