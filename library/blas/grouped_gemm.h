/* Grouped GEMM: groups of products that differ in sizes, transposes and scalars, and find their matrices in pointer
 * arrays. Those that gain by it share a launch, and each other group is a batched GEMM. */
#ifndef CROC_GROUPED_GEMM_H
#define CROC_GROUPED_GEMM_H

#include "blas_call.h"
#include "grouped_args.h"

typedef struct {
    int64_t sizes[CROC_SIZE_COUNT], batches;
    croc_operation operations[2];
    croc_value alpha, beta;
} croc_gemm_group;

typedef struct croc_group_list {
    int64_t count;
    void (*read)(const struct croc_group_list *list, int64_t index, croc_gemm_group *group);
    const void *source; /* for `read` */

    /* What all groups share: types, roundings and options, and in each view's base the pointer array, which has the
     * products of one group after another's. A and B have one type. */
    croc_problem model;

    /* 0, or the sizes again, as arrays of int32_t on the device, from where the kernels then read them. Each group must
     * then be one product, and all must have the same operations and scalars. */
    uint64_t sizes[CROC_SIZE_COUNT];
} croc_group_list;

/* Queues groups that have passed their checks. Any may be empty. */
croc_result croc_grouped_gemm_run(croc_context *context, const croc_group_list *list);

#endif
