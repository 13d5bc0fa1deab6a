/* A grouped GEMM in one launch, whose sizes only the device knows. */
#ifndef CROC_GROUPS_H
#define CROC_GROUPS_H

#include "fused.h"

typedef struct {
    croc_fused_problem model; /* with no bias gradient, amax, packing, swizzle or block scales */
    croc_groups table;

    /* What the host expects of the records. It decides only the speed. */
    const croc_fused_problem *largest;
    double products, rows, columns; /* the batches of all groups that are not empty, and the sums of their m and n */
} croc_grouped;

/* The catalog's kernel for the groups: the preferred one if that serves, or else the fastest. Its kernel is 0 if only
 * the portable one serves. */
croc_plan croc_plan_groups(const croc_queue *queue, const croc_catalog *catalog, const croc_grouped *groups,
                           uint32_t preferred);

/* Whether such a kernel's tensor maps reach this group's matrices, which it otherwise copies far more slowly. */
bool croc_group_is_mapped(const croc_grouped *groups, const croc_fused_problem *group);

/* `records` is the device address of the table's. */
croc_result croc_run_groups(croc_context *context, const croc_grouped *groups, uint64_t records, uint32_t preferred);

#endif
