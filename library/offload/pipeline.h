/* Runs the steps of a tiling on the device, while the tiles before and after them are being copied. */
#ifndef CROC_OFFLOAD_PIPELINE_H
#define CROC_OFFLOAD_PIPELINE_H

#include "stage.h"
#include "tiling.h"

typedef struct {
    offload_tiling tiling;
    int64_t finished; /* the tiles before this one have their result in the caller's memory; the rest are untouched */
} offload_progress;

croc_result offload_run_tiled(offload_stage *stage, const croc_blas_call *call, offload_progress *progress);

#endif
