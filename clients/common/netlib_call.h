/* A problem's namesake in the system's BLAS. */
#ifndef CLIENTS_NETLIB_CALL_H
#define CLIENTS_NETLIB_CALL_H

#include "blas_problem.h"

/* Computes one problem of a batch, whose operands are on the host. Returns false if there is no such routine. */
bool netlib_call(const blas_problem *problem, const blas_pointers *pointers);

#endif
