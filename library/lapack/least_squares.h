/* Least squares by QR, for one matrix that is not wide. As in LAPACK's gels, what is near underflow or overflow is
 * scaled on the way, here by powers of 2. Both routines wait for the queue. */
#ifndef CROC_LEAST_SQUARES_H
#define CROC_LEAST_SQUARES_H

#include "run.h"
#include "structure.h"

typedef struct {
    croc_matrix a, tau, b;
    uint64_t infos; /* room for one */
} croc_least_squares;

/* From the factors in A. B's first rows become the X for which A * X is nearest to B, and the others have the
 * residual's norm. If `info` is positive, it is the place of the first 0 on R's diagonal, and B is kept. */
croc_result croc_geqrs(croc_context *context, const croc_least_squares *problem, int32_t *info);

/* The same, after replacing A with its factors. */
croc_result croc_gels(croc_context *context, const croc_least_squares *problem, int32_t *info);

#endif
