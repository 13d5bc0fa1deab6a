/* What Netlib's routines do before they compute. */
#ifndef CROC_NETLIB_CHECKS_H
#define CROC_NETLIB_CHECKS_H

#include "call.h"

/* Makes a row-major call the column-major one on the transposes. A bad argument goes to the program's xerbla or
 * cblas_xerbla, and gives false. */
bool netlib_check(netlib_call *call);

/* Where a row-major caller has what lies at `position` of the column-major call. Both count from 1, in Fortran. */
int netlib_row_major_position(const netlib_routine *routine, int position);

/* Whether the call returns at once. A function's value is then 0. */
bool netlib_changes_nothing(const netlib_call *call);

#endif
