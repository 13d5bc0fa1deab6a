/* The real tridiagonal and bidiagonal problems, as the system's LAPACK solves them on the host, in double precision. */
#ifndef CROC_HOST_LAPACK_H
#define CROC_HOST_LAPACK_H

#include "result.h"
#include "spectral_args.h"

#include <stdint.h>

typedef enum { CROC_STERF, CROC_STEDC, CROC_BDSQR, CROC_BAND_ROUTINE_COUNT } croc_band_routine;

typedef struct {
    croc_band_routine routine;
    int64_t order;
    double *diagonal, *off_diagonals; /* each of `order`. Finite, or LAPACK may stop the process */
    double *vectors;                  /* stedc's, in a square with no gaps */
} croc_band_problem;

/* Fails if the order is too large for LAPACK's integers, or if there is no LAPACK. The first call loads it. */
croc_result croc_lapack_prepare(croc_band_routine routine, int64_t order);

/* The values replace the diagonal. The problem must have been prepared, and not be empty. */
croc_result croc_lapack_solve(const croc_band_problem *problem, int32_t *info);

/* LAPACK's laed4: the root after pole `index`, from 0, of the secular equation of diag(poles) + rho * weights *
 * weights^T. `deltas` gets each pole less the root, or up to order 2 the eigenvector. Returns LAPACK's info. Many
 * threads may call it, once a problem has been prepared. */
int32_t croc_lapack_laed4(int32_t order, int32_t index, const double *poles, const double *weights, double rho,
                          double *deltas, double *root);

typedef struct {
    double larger, smaller; /* either may be negative */
    croc_rotation left, right;
} croc_svd_2x2;

/* LAPACK's lasv2: the SVD of [first off_diagonal; 0 second]. A problem must have been prepared. */
croc_svd_2x2 croc_lapack_lasv2(double first, double off_diagonal, double second);

#endif
