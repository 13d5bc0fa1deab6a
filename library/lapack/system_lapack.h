/* The real tridiagonal and bidiagonal problems, as the system's LAPACK solves them on the host. */
#ifndef CROC_SYSTEM_LAPACK_H
#define CROC_SYSTEM_LAPACK_H

#include "result.h"
#include "types.h"

typedef enum { CROC_STERF, CROC_STEDC, CROC_BDSQR, CROC_BDSDC, CROC_BAND_ROUTINE_COUNT } croc_band_routine;

typedef struct {
    croc_band_routine routine;
    croc_type type; /* CROC_F32 or CROC_F64 */
    int64_t order;
    void *diagonal, *neighbours; /* finite, or LAPACK may stop the process. The values replace the diagonal */
    void *vectors[2];            /* squares with no gaps: stedc's Z, or bdsdc's U and VT */
} croc_band_problem;

/* Fails if the order is too large for LAPACK's integers, or if there is no LAPACK. The first call loads it. */
croc_result croc_lapack_admit(croc_band_routine routine, int64_t order);

/* The problem must have been admitted, and not be empty. */
croc_result croc_lapack_solve(const croc_band_problem *problem, int32_t *info);

#endif
