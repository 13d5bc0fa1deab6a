/* Lets routines whose kernels take only the compute type serve a narrower one. */
#ifndef CROC_WIDEN_H
#define CROC_WIDEN_H

#include "blas_call.h"

/* Runs a column-major call of one problem on copies of its operands in workspace, and rounds the result once. */
croc_result croc_run_widened(croc_context *context, const croc_blas_call *call);

#endif
