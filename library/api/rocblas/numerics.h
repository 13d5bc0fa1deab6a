/* ROCBLAS_CHECK_NUMERICS. A core first runs dry, which shows the operands that it would use, and their shapes. */
#ifndef CROC_NUMERICS_H
#define CROC_NUMERICS_H

#include "blas_call.h"
#include "descriptor.h"

typedef struct croc_census croc_census;

/* Notes the operands of a call that is about to run, as they are stored. */
void croc_census_take(croc_census *census, const croc_blas_call *blas);

/* For a call whose layouts are none of the BLAS's. */
void croc_census_forget(croc_census *census);

/* Checks the inputs, runs the call, and checks the outputs. The handle's device must be current. */
rocblas_status croc_run_checked(const croc_entry *entry);

#endif
