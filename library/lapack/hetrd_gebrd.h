/* Householder reductions to real tridiagonal and bidiagonal form, with no wait for the device. The matrix is not empty,
 * and the sum of its squares does not overflow. `bands` holds doubles, with the diagonal in one column and the
 * off-diagonal in the next. A reflector lies in A as in LAPACK's layout, and its tau in the row that has its 1. */
#ifndef CROC_HETRD_GEBRD_H
#define CROC_HETRD_GEBRD_H

#include "run.h"
#include "structure.h"

/* A = Q * T * Q^H, for a Hermitian A whose lower triangle is stored by columns. */
croc_result croc_hetrd(croc_context *context, const croc_matrix *a, const croc_matrix *bands, const croc_matrix *tau);

/* A = Q * B * P^H, where A is dense and not wide, and B is upper. Q's tau is the first column of `taus`, and P's the
 * second. P's reflectors are columns of A^H. */
croc_result croc_gebrd(croc_context *context, const croc_matrix *a, const croc_matrix *bands, const croc_matrix *taus);

#endif
