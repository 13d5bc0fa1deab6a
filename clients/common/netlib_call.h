/* A problem's namesake in the system's BLAS. */
#ifndef CLIENTS_NETLIB_CALL_H
#define CLIENTS_NETLIB_CALL_H

#include "blas_problem.h"

/* Computes one problem of a batch, whose operands are on the host. Returns false if there is no such routine. */
bool netlib_call(const blas_problem *problem, const blas_pointers *pointers);

/* OpenBLAS skips other zeros than the reference, turns some NaNs into zeros, and pivots on others. So it is no
 * reference for input that is not finite. */
bool netlib_is_openblas(void);

#endif
