/* A call whose operands all go to the device at once, in one copy each way. */
#ifndef CROC_OFFLOAD_WHOLE_H
#define CROC_OFFLOAD_WHOLE_H

#include "blas_call.h"
#include "stage.h"

size_t offload_whole_bytes(const croc_blas_call *call);

/* On failure the caller's memory is as it was. */
croc_result offload_run_whole(offload_stage *stage, const croc_blas_call *call);

#endif
