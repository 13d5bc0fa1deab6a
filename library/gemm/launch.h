/* Turns a problem and a kernel into launches, within the limits on items and grids. */
#ifndef CROC_LAUNCH_H
#define CROC_LAUNCH_H

#include "catalog.h"
#include "group_args.h"
#include "problem.h"

typedef struct {
    croc_function *function;
    const croc_kernel_traits *traits;
    uint32_t layout;   /* CROC_ANY_LAYOUT for every portable kernel */
    croc_type type;    /* of a generated kernel */
    bool has_partials; /* D is workspace of the accumulator type, for another kernel to reduce */
    uint32_t splits, k_per_split;
    int64_t split_stride;
    uint32_t parts, row_bits, team_bits; /* see croc_portable_args */
    const croc_group_table *groups;      /* for a kernel with CROC_TAKES_GROUPS. The problem is then their model */
} croc_launch;

/* The problem's extents must be at most CROC_GEMM_MAX_EXTENT, and the kernel must serve it as it stands. */
croc_result croc_launch_run(const croc_queue *queue, const croc_launch *launch, const croc_problem *problem);

#endif
