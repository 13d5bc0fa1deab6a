/* A step of a tiled call, on the system's BLAS. */
#ifndef CROC_OFFLOAD_HOST_STEP_H
#define CROC_OFFLOAD_HOST_STEP_H

#include "tiling.h"

/* A visitor whose state is the address of a pointer to another, which calls the system's BLAS. It leaves out the zeros
 * that a GEMM step skips, which the system's gemm would multiply. */
offload_step_visitor offload_run_step_on_host;

#endif
