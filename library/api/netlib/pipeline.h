/* Runs the steps of a tiling on the device, while the tiles before and after them are being copied. */
#ifndef CROC_NETLIB_PIPELINE_H
#define CROC_NETLIB_PIPELINE_H

#include "stage.h"
#include "tiling.h"

typedef struct {
    netlib_tiling tiling;
    int64_t finished; /* the tiles before this one have their result in the caller's memory; the rest are untouched */
} netlib_progress;

croc_result netlib_run_tiled(netlib_stage *stage, const netlib_call *call, netlib_progress *progress);

#endif
