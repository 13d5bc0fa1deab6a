/* Level scheduling for ILU(0) and its triangular solves: the analysis of a pattern, on the host. */
#ifndef CROC_LEVEL_SCHEDULE_H
#define CROC_LEVEL_SCHEDULE_H

#include "sparse.h"

/* Rows order[bounds[l]] up to order[bounds[l + 1]] are level l, and depend only on rows of earlier levels. */
typedef struct {
    int32_t count;
    int32_t *bounds; /* behind the order */
    int32_t order[];
} croc_levels;

static inline size_t croc_levels_bytes(const croc_levels *levels) {
    return (size_t)(levels->bounds + levels->count + 1 - levels->order) * sizeof(int32_t);
}

/* The patterns of a square CSR matrix's triangles, each with the diagonal, sorted, and with zeros for values. A row
 * with no diagonal entry is CROC_UNSUITED. A's values are not read. The caller frees both, whatever the result. */
croc_result croc_split_pattern(const croc_sparse *a, croc_sparse *lower, croc_sparse *upper);

/* For `free`, or NULL after a message. */
croc_levels *croc_find_levels(const croc_sparse *triangle, bool is_upper);

#endif
