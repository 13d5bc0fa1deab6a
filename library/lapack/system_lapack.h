/* The real tridiagonal and bidiagonal problems, as the system's LAPACK solves them on the host, in double precision. */
#ifndef CROC_SYSTEM_LAPACK_H
#define CROC_SYSTEM_LAPACK_H

#include "result.h"

#include <stdint.h>

typedef enum { CROC_STERF, CROC_STEDC, CROC_BDSQR, CROC_BDSDC, CROC_BAND_ROUTINE_COUNT } croc_band_routine;

typedef struct {
    croc_band_routine routine;
    int64_t order;
    double *diagonal, *neighbours; /* finite, or LAPACK may stop the process. The values replace the diagonal */
    double *vectors[2];            /* squares with no gaps: stedc's Z, or bdsdc's U and VT */
} croc_band_problem;

/* Fails if the order is too large for LAPACK's integers, or if there is no LAPACK. The first call loads it. */
croc_result croc_lapack_admit(croc_band_routine routine, int64_t order);

/* The problem must have been admitted, and not be empty. */
croc_result croc_lapack_solve(const croc_band_problem *problem, int32_t *info);

/* LAPACK's laed4: the root after pole `index`, from 0, of the secular equation of diag(poles) + rho * weights *
 * weights^T. `deltas` gets each pole less the root, or up to order 2 the eigenvector. Returns LAPACK's info. Many
 * threads may call it, once a problem has been admitted. */
int32_t croc_lapack_secular_root(int32_t order, int32_t index, const double *poles, const double *weights, double rho,
                                 double *deltas, double *root);

#endif
