/* A column-major Level 3 call as steps on square tiles. Each step is itself a call on the caller's memory, so the host
 * can take over from the device between any two tiles of the result. */
#ifndef CROC_OFFLOAD_TILING_H
#define CROC_OFFLOAD_TILING_H

#include "blas_call.h"

typedef struct {
    const croc_blas_call *call;
    int64_t edge;
    int64_t rows, columns, depth; /* the tiles of the result each way, and along a sum */
    int64_t band;                 /* the rows of tiles that are finished before the next start */
} offload_tiling;

/* With one band. */
offload_tiling offload_tiling_of(const croc_blas_call *call, int64_t edge);

typedef croc_result offload_step_visitor(const croc_blas_call *step, void *state);

/* Visits the steps that make one tile of the result. The tiles are numbered, below rows * columns, in an order in which
 * trmm and trsm can work in place. One outside the stored triangle has no steps. */
croc_result offload_visit_steps(const offload_tiling *tiling, int64_t tile, offload_step_visitor *visit, void *state);

#endif
