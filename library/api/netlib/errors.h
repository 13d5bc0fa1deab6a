/* Bad arguments, reported as Netlib's library reports them. */
#ifndef CROC_NETLIB_ERRORS_H
#define CROC_NETLIB_ERRORS_H

#include "call.h"

/* Gives a bad argument to the program's xerbla or cblas_xerbla, and then returns false. */
bool netlib_check(const netlib_routine *routine, bool is_cblas, const croc_blas_call *call);

#endif
