/* ROCBLAS_CHECK_NUMERICS. A core first runs dry, which shows the operands that it would use, and their shapes. */
#ifndef CROC_NUMERICS_H
#define CROC_NUMERICS_H

#include "descriptor.h"
#include "structure.h"

typedef struct croc_census croc_census;

/* Notes an operand as it is stored. If it is a bare view, it has no rows. */
void croc_census_add(croc_census *census, const croc_call *call, const croc_call_operand *operand,
                     const croc_matrix *stored);

/* Checks the inputs, runs the call, and checks the outputs. The handle's device must be current. */
rocblas_status croc_run_checked(const croc_entry *entry);

#endif
