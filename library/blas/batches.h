/* Calls whose problems differ by more than a stride. */
#ifndef CROC_BATCHES_H
#define CROC_BATCHES_H

#include "blas_call.h"

/* If the problems' offsets, in elements, lie at even distances, makes them the operand's offset and stride. */
bool croc_blas_take_offsets(croc_blas_operand *operand, const size_t *offsets, size_t count);

/* Runs a GEMM whose problems each have their own alpha and beta, of `type` and on the host. */
croc_result croc_blas_run_with_scalars(croc_context *context, const croc_blas_call *call, const void *alphas,
                                       const void *betas, croc_type type);

#endif
