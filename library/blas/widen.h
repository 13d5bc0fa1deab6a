/* Lets routines whose kernels take only the sum type serve a narrower one. */
#ifndef CROC_WIDEN_H
#define CROC_WIDEN_H

#include "run.h"
#include "structure.h"

/* Copies one whole matrix into workspace, in its sum type. It is dense, or a triangle that may be packed, with no
 * mirror and no unit diagonal, and the copy has the same structure. The caller returns the scratch, after a failure
 * too. */
croc_result croc_widen(croc_context *context, const croc_matrix *narrow, croc_matrix *wide, croc_scratch *scratch);

#endif
