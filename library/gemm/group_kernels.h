/* The catalog's kernels with CROC_TAKES_GROUPS. The model is the largest group, as group_args.h describes it. */
#ifndef CROC_GROUP_KERNELS_H
#define CROC_GROUP_KERNELS_H

#include "group_args.h"
#include "select.h"

/* The batches of all groups that are not empty, and the sums of their m and n. They decide only the speed. */
typedef struct {
    double products, rows, columns;
} croc_group_totals;

/* The preferred kernel if that serves, or else the fastest. The plan's is 0 if none does. */
croc_plan croc_select_for_groups(const croc_device *device, const croc_catalog *catalog, const croc_problem *model,
                                 croc_group_totals totals, uint32_t preferred);

/* Whether the model's tensor map reaches a group's matrix, which a kernel otherwise copies far more slowly. `extents`
 * are the matrix's rows and columns in the group, and then in the model. */
bool croc_map_reaches(const croc_view *view, const croc_view *model, int64_t batches, const int64_t extents[2][2]);

croc_result croc_launch_groups(const croc_queue *queue, croc_kernel *kernel, const croc_problem *model,
                               const croc_fusion *fusion, const croc_group_table *table);

#endif
