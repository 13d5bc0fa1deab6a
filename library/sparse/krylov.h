/* Krylov solvers of A * x = b. Vectors and scalars stay on the device, and the host only decides when to stop. */
#ifndef CROC_KRYLOV_H
#define CROC_KRYLOV_H

#include "preconditioner.h"
#include "run.h"

typedef enum { CROC_CG, CROC_BICGSTAB, CROC_GMRES, CROC_IDR } croc_method;

enum { CROC_MOST_SUBSPACE_VECTORS = 4096 };

typedef enum {
    CROC_CONVERGED,
    CROC_OUT_OF_ITERATIONS,
    CROC_STALLED, /* rounding keeps the true residual above the tolerance */
    CROC_BROKE_DOWN,
    CROC_INDEFINITE, /* in CG */
    CROC_NOT_FINITE
} croc_outcome;

typedef struct {
    croc_method method;
    int32_t width; /* GMRES's restart, or the size of IDR's shadow space: 1 to CROC_MOST_SUBSPACE_VECTORS */
    int32_t most_iterations;
    double relative, absolute; /* the tolerance is the greater of relative * |b| and absolute. |b| = 0 counts as 1 */

    /* If not NULL, it hears of the residual at the start, and after each iteration. */
    void (*observe)(void *observer, int32_t iteration, double residual);
    void *observer;
} croc_iteration;

/* Residuals are 2-norms, which may lie beyond the range of A's type. The first and the final are those of the exact
 * b - A * x. The estimate is the recurrence's, or after a failure the final one. */
typedef struct {
    croc_outcome outcome;
    int32_t iterations;
    int64_t products;
    long double first_residual, estimate, final_residual, tolerance;
} croc_progress;

/* x is the first guess, and becomes the best iterate that was verified. A is square. */
croc_result croc_krylov_solve(croc_context *context, const croc_iteration *plan, const croc_sparse *a,
                              const croc_preconditioner *m, uint64_t b, uint64_t x, croc_progress *progress);

/* The 2-norm of the exact b - A * x. */
croc_result croc_residual_norm(croc_context *context, const croc_sparse *a, uint64_t b, uint64_t x, double *norm);

#endif
