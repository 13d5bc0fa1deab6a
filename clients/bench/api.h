/* What differs between timing one of rocBLAS's routines and one of hipBLASLt's products. */
#ifndef BENCH_API_H
#define BENCH_API_H

#include "timing.h"

/* Each function that returns a text returns null, or the refusal. */
struct bench_api {
    /* Sets up the operands. Each library's outputs must be reset before their first use. */
    void (*load)(bench *self, const bench_case *item, const workload_spec *spec);
    void (*reset)(bench *self, library_id library);
    /* Whether a call changes its own inputs, so that a second one on the same copy cannot be checked. */
    bool (*accumulates)(const bench *self);

    /* Finds the peer's algorithms beside its default, and returns their count. */
    int (*find_peer_algorithms)(bench *self, const blas_problem *problem);

    /* The kernels that may serve the problem, in turn, from a cursor of 0. Returns 0 after the last. */
    rocblas_int (*next_kernel)(const bench *self, const bench_case *item, int *cursor);
    const char *(*pin)(bench *self, kernel_choice choice);
    kernel_choice (*last_kernel)(const bench *self);

    const char *(*bind)(const contender *who, int64_t copy, bound_call *call);
    const char *(*status_name)(int status);
    trial_verdict (*check)(const contender *who, int64_t copies, double slack);
    problem_text (*describe)(const bench *self, const blas_problem *problem);
};

extern const bench_api rocblas_api, matmul_api;

/* The refusal of a kernel that cannot serve the problem. */
extern const char unsuited_kernel[];

/* Gives the bench a state for hipBLASLt's products if it has none, and that state the case's problem. */
void matmul_configure(bench *self, const bench_case *item);
void matmul_close(bench *self);

/* The library's choice for that problem, which needs no operands. 0 if it has none. */
rocblas_int matmul_first_kernel(bench *self);

#endif
