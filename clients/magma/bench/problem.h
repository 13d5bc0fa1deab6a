/* A problem of crocblas-solver-bench: its input, the device's arrays, and the check of a result. */
#ifndef SOLVER_BENCH_PROBLEM_H
#define SOLVER_BENCH_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { POTRF, GETRF, GEQRF, SYEVD, GESVD, GETRF_BATCHED, SOLVER_COUNT } solver;

/* What a solver returns besides the matrices: for each matrix, n pivots, n scalars (tau or values) and an info. */
typedef struct {
    int *pivots;
    double *scalars;
    int *infos;
    double *vectors; /* gesvd's U, and then its VT */
} side_results;

/* `count` matrices of order n, one after another. Symmetric ones are used by their lower triangles. */
typedef struct {
    solver solver;
    int n, count;
    double *input, *output, *norms; /* on the host */
    double *device_input, *device_matrices;
    double **device_pointers;
    int **device_pivot_pointers;
    side_results host, device;
} solver_problem;

solver_problem solver_problem_create(solver which, int n, int count);
void solver_problem_destroy(solver_problem *p);

/* Restores the input, which for gesvd is in `output` too, since MAGMA's takes it on the host. It also
 * spoils the results of the last run. */
void solver_problem_reset(const solver_problem *p);

/* The largest of LAPACK's scaled residuals, estimated with a random vector. It is infinite for an info other than 0. */
double solver_problem_check(const solver_problem *p, bool has_device_side_results);

#endif
