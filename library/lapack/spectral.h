/* Eigenvalues and singular values. The device reduces the matrix and does the work on the vectors, and the host finds
 * the values of the tridiagonal or bidiagonal form. All matrices are on the device and stored by columns. `values`
 * is on the host, and of A's real type. `info` is 1, and the values NaN, if A is not finite or the iteration did not
 * converge. */
#ifndef CROC_SPECTRAL_H
#define CROC_SPECTRAL_H

#include "run.h"
#include "structure.h"

/* A is a dense square, of which one triangle of a Hermitian matrix is read. With vectors, they replace all of A.
 * Without, only that triangle is destroyed. The values ascend. */
croc_result croc_heevd(croc_context *context, const croc_matrix *a, croc_triangle triangle, bool wants_vectors,
                       void *values, int32_t *info);

/* A = U * diag(values) * VT, and is destroyed. U has 0, min(m, n) or m columns, and VT 0, min(m, n) or n rows. Neither
 * overlaps A, but one may be NULL, and then its min(m, n) vectors replace A. The values descend. */
croc_result croc_gesvd(croc_context *context, const croc_matrix *a, const croc_matrix *u, const croc_matrix *vt,
                       void *values, int32_t *info);

#endif
