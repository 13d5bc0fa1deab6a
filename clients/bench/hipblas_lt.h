/* libhipblaslt, which only a run that has a matmul loads: it is in a package of its own. */
#ifndef BENCH_HIPBLAS_LT_H
#define BENCH_HIPBLAS_LT_H

#include "matmul_problem.h"
#include "peer.h"

typedef struct hipblas_lt hipblas_lt;

/* A handle for the current device. Ends the program if there is no library. */
hipblas_lt *hipblas_lt_open(void);
void hipblas_lt_close(hipblas_lt *self);
void hipblas_lt_print_version(void);
const char *hipblas_lt_status_name(int status);

/* Makes the descriptors, and asks the heuristic for every algorithm. Returns null, or the refusal. */
const char *hipblas_lt_describe(hipblas_lt *self, const matmul_problem *problem, const matmul_pointers *pointers,
                                size_t workspace_bytes);

/* The algorithms in the heuristic's order, from 0. Past the last there is no kernel. */
kernel_choice hipblas_lt_algorithm(const hipblas_lt *self, int rank);

/* No kernel is the heuristic's first algorithm, which leaves the selector free. */
const char *hipblas_lt_bind(hipblas_lt *self, bound_call *call, const matmul_pointers *pointers, kernel_choice choice,
                            const peer_resources *lent);

#endif
