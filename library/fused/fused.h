/* GEMM with block scales, narrow inputs and an epilogue. An algorithm is a kernel of the catalog with the stages that
 * it needs around it, or else the portable fused kernel, which needs none and serves every problem.
 *
 * Everything here needs the device to be current. The queue's `workspace_bytes` is the limit, and none is enough. */
#ifndef CROC_FUSED_H
#define CROC_FUSED_H

#include "fused_args.h"
#include "run.h"

/* Kernels count from 1, as in the catalog, and the portable fused kernel is the last. */
uint32_t croc_fused_kernel_count(const croc_catalog *catalog);

/* NULL if there is no such kernel. */
const char *croc_fused_kernel_name(const croc_catalog *catalog, uint32_t kernel);

typedef struct {
    croc_choice choice;
    size_t workspace_bytes;
    float waves;
} croc_algorithm;

/* The next two launch nothing, and take an address only for its alignment, or for whether an optional part is there. */

/* Up to `most` algorithms, the fastest first. The first is what croc_fused_run chooses by itself, though that may also
 * cut off a tail. `count` is at least 1 unless `most` is 0. */
croc_result croc_fused_rank(croc_context *context, const croc_fused_problem *problem, uint32_t most,
                            croc_algorithm *algorithms, uint32_t *count);

/* Whether the algorithm's kernel serves the problem, with its split-K if that is not 0. If so the rest is filled in. */
bool croc_fused_accepts(croc_context *context, const croc_catalog *catalog, const croc_fused_problem *problem,
                        croc_algorithm *algorithm);

/* A preferred kernel that cannot serve these operands in this workspace gives way to the selector's choice. */
croc_result croc_fused_run(croc_context *context, const croc_fused_problem *problem, croc_choice preferred);

#endif
