/* The singular vectors of a bidiagonal matrix, by Demmel and Kahan's QR iteration, which is gesvd's method. Unlike
 * divide and conquer, it finds the small values to full relative accuracy. The host chases the bulges, and the device
 * rotates the vectors, which is nearly all of the work. */
#ifndef CROC_BDSQR_H
#define CROC_BDSQR_H

#include "host_lapack.h"
#include "run.h"
#include "structure.h"

/* As bdsqr, with U and VT in dense squares of any type on the device, of which one may be empty. The problem must have
 * been prepared. */
croc_result croc_bdsqr(croc_context *context, const croc_band_problem *problem, const croc_matrix vectors[2],
                       int32_t *info);

#endif
