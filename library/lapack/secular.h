/* The host's part in a merge of divide and conquer, as laed2 and laed4: deflation, the eigenvalues of
 * diag(values) + rho * z * z^T, and the plan from which the device makes the vectors. */
#ifndef CROC_SECULAR_H
#define CROC_SECULAR_H

#include "result.h"
#include "spectral_args.h"

enum { CROC_SMALL_SECULAR_ORDER = 2 };

typedef struct {
    int32_t order;
    double rho;                  /* not negative. The whole matrix is scaled to a norm near 1 */
    double *values;              /* in any order. The new ones replace them, in the order of the columns */
    double *z;                   /* of length 1, and destroyed */
    croc_merged_column *columns; /* this and what follows are results */
    int32_t kept;
    bool has_rotations, has_converged;

    /* The secular equation's vectors, with no gaps, if it is so small. The columns then have no roots. */
    double small_vectors[CROC_SMALL_SECULAR_ORDER * CROC_SMALL_SECULAR_ORDER];
} croc_rank_one_update;

croc_result croc_deflate_and_solve(croc_rank_one_update *update);

/* Makes the columns' poles the values in ascending order, and their sources the places that those came from. */
void croc_sort_columns(const double *values, int32_t order, croc_merged_column *columns);

#endif
