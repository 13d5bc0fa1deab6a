/* A square system of equations, solved by LU or by Cholesky. */
#ifndef CROC_LINEAR_SYSTEM_H
#define CROC_LINEAR_SYSTEM_H

#include "block_product.h"

typedef struct {
    int64_t batches;
    croc_matrix a, pivots;             /* A is dense, and its factors replace it */
    croc_triangle triangle;            /* of a positive definite A; CROC_WHOLE stands for LU */
    bool is_transposed, is_conjugated; /* what LU's equations have for A */
    uint64_t infos;
} croc_system;

croc_result croc_system_factor(croc_context *context, const croc_system *system);

/* Replaces B with the solution. */
croc_result croc_system_solve(croc_context *context, const croc_system *system, const croc_matrix *b);

/* The matrix of the equations, before it is factored. */
croc_matrix croc_system_matrix(const croc_system *system);

/* Why refinement gave way to double precision. These are LAPACK's values of `iter`. */
enum { CROC_MOST_REFINEMENTS = 30, CROC_SINGLE_OVERFLOWS = -2, CROC_SINGLE_FAILS = -3, CROC_NO_CONVERGENCE = -31 };

/* Solves one system of double precision from factors in single, refining X until its residual is as small as double
 * precision makes it. A is kept then. Otherwise `iterations` is negative, and A is factored as it is. Waits for the
 * queue. */
croc_result croc_iterative_refinement(croc_context *context, const croc_system *system, const croc_matrix *b,
                                      const croc_matrix *x, int32_t *iterations, int32_t *info);

#endif
