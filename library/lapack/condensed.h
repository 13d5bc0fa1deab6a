/* What the eigenvalue and SVD drivers share: the scaling before a reduction, and the way from the condensed form
 * through the host and back. */
#ifndef CROC_CONDENSED_H
#define CROC_CONDENSED_H

#include "host_lapack.h"
#include "run.h"
#include "structure.h"

typedef struct {
    croc_band_routine routine;
    croc_type type; /* A's */
    int64_t order;
    void *values;
    int32_t info;
    int exponent; /* of the power of 2 that A is scaled by */
} croc_spectrum;

/* Prepares the problem, and chooses the exponent that brings A's norm away from underflow and overflow. If A is not
 * finite, the info becomes 1 and the values NaN. */
croc_result croc_begin_spectrum(croc_context *context, const croc_matrix *a, croc_spectrum *spectrum);

/* What a reduction leaves beside its reflectors. */
typedef struct {
    croc_matrix bands, taus; /* of two columns each. The taus start as 0 */
    croc_scratch scratch;
} croc_condensed;

/* The caller returns the scratch, after a failure too. */
croc_result croc_take_condensed(croc_context *context, const croc_spectrum *spectrum, croc_condensed *condensed);

/* Sets the values and the info. Unless that is positive, the vectors of the condensed form go to those of the two
 * dense squares that are not empty, which may be complex or stored by rows. */
croc_result croc_solve_condensed(croc_context *context, const croc_condensed *condensed, const croc_matrix vectors[2],
                                 croc_spectrum *spectrum);

#endif
