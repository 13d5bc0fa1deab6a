/* Bad arguments, reported as Netlib's library reports them. */
#ifndef CROC_NETLIB_ERRORS_H
#define CROC_NETLIB_ERRORS_H

#include "call.h"

/* Calls xerbla. `position` is that in the column-major Fortran call. */
void netlib_report(const netlib_call *call, int position);

/* Calls cblas_xerbla. `position` counts the layout. */
void netlib_report_enum(const netlib_routine *routine, int position, bool is_row_major);

#endif
