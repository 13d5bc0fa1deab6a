/* Mixed-precision refinement, with the stopping rule of LAPACK's dsgesv. */
#include "auxiliary.h"
#include "level2.h"
#include "linear_system.h"
#include "matrices.h"
#include "norms.h"
#include "symm_trmm.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    croc_context *context;
    croc_system single;
    croc_matrix a, b, x;
    croc_matrix residual, correction; /* in double and in single precision */
    double tolerance;                 /* of a column's residual, for a solution of size 1 */
    double *maxima;                   /* of each column of the residual, and then of X */
} refinement;

static croc_result find_residual(const refinement *job) {
    croc_type type = job->x.view.type;
    const croc_product product = {1,      croc_value_minus_one(type), croc_value_one(type), type, job->a,
                                  job->x, .c = job->residual};
    croc_result result = croc_lacpy(job->context, 1, &job->b, &job->residual);
    if (result) {
        return result;
    }
    if (job->x.columns == 1) {
        return croc_gemv(job->context, 1, product.alpha, &product.a, &product.b, product.beta, &product.c);
    }
    return job->a.mirror ? croc_symm_trmm(job->context, &product)
                         : croc_dense_product(job->context, &product, CROC_WHOLE);
}

/* Adds to X the solution for the residual, or in the first round for B, and measures the new residual. */
static croc_result correct(const refinement *job, bool is_first) {
    croc_context *context = job->context;
    const croc_value one = croc_value_one(job->x.view.type);
    croc_result result = croc_lag2(context, is_first ? &job->b : &job->residual, &job->correction);
    result = result ? result : croc_system_solve(context, &job->single, &job->correction);
    result = result ? result : croc_lag2(context, &job->correction, is_first ? &job->x : &job->residual);
    result = result || is_first ? result : croc_add(context, 1, one, &job->residual, one, &job->x, &job->x);
    result = result ? result : find_residual(job);
    result = result ? result : croc_column_maxima(context, &job->residual, job->maxima);
    return result ? result : croc_column_maxima(context, &job->x, job->maxima + job->x.columns);
}

static croc_result iterate(const refinement *job, int32_t *iterations) {
    for (int32_t round = 0; round <= CROC_MOST_REFINEMENTS; round++) {
        croc_result result = correct(job, round == 0);
        bool fits = true;
        bool has_converged = true;
        for (int64_t i = 0; i < job->x.columns && !result; i++) {
            fits &= job->maxima[i] <= FLT_MAX;
            has_converged &= job->maxima[i] <= job->maxima[job->x.columns + i] * job->tolerance;
        }
        if (result || !fits || has_converged) {
            *iterations = fits ? round : CROC_SINGLE_OVERFLOWS;
            return result;
        }
    }
    *iterations = CROC_NO_CONVERGENCE;
    return CROC_OK;
}

static croc_result try_single(refinement *job, const croc_system *system, int32_t *iterations) {
    croc_context *context = job->context;
    const croc_matrix by_rows = croc_matrix_transposed(job->a);
    double a_norm = 0;
    double a_largest = 0;
    double b_largest = 0;
    croc_result result = croc_lange(context, CROC_ONE_NORM, &by_rows, &a_norm);
    if (!result && !(a_norm <= FLT_MAX)) {
        result = croc_lange(context, CROC_MAX_NORM, &job->a, &a_largest);
    }
    result = result ? result : croc_lange(context, CROC_MAX_NORM, &job->b, &b_largest);
    *iterations = CROC_SINGLE_OVERFLOWS;
    if (result || !(a_largest <= FLT_MAX && b_largest <= FLT_MAX)) {
        return result;
    }
    job->tolerance = a_norm * (DBL_EPSILON / 2) * sqrt((double)job->a.rows);
    const croc_matrix stored = croc_triangle_of(&job->single.a, system->triangle, false);
    int32_t info = 0;
    result = croc_lag2(context, &system->a, &stored);
    result = result ? result : croc_system_factor(context, &job->single);
    result = result ? result : croc_read_info(context, system->infos, &info);
    *iterations = CROC_SINGLE_FAILS;
    return result || info ? result : iterate(job, iterations);
}

static croc_result refine_in_workspace(refinement *job, const croc_system *system, int32_t *iterations) {
    croc_context *context = job->context;
    croc_type type = job->x.view.type;
    int64_t order = job->x.rows;
    int64_t columns = job->x.columns;
    croc_matrix singles;
    croc_scratch scratches[2] = {0};
    croc_result result = croc_take_matrix(context, 1, type == CROC_F64 ? CROC_F32 : CROC_C32, order, order + columns,
                                          &singles, &scratches[0]);
    const croc_matrix correction = croc_matrix_block(singles, 0, order, order, columns);
    job->correction = croc_submatrix_as_whole(&correction);
    job->single.a = croc_matrix_block(singles, 0, 0, order, order);
    result = result ? result : croc_take_matrix(context, 1, type, order, columns, &job->residual, &scratches[1]);
    result = result ? result : try_single(job, system, iterations);
    return croc_return_after(&context->queue, &scratches[0], croc_return_after(&context->queue, &scratches[1], result));
}

croc_result croc_iterative_refinement(croc_context *context, const croc_system *system, const croc_matrix *b,
                                      const croc_matrix *x, int32_t *iterations, int32_t *info) {
    refinement job = {context, *system, croc_system_matrix(system),
                      *b,      *x,      .maxima = calloc(2 * (size_t)x->columns + 1, sizeof(double))};
    if (!job.maxima) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    croc_result result = refine_in_workspace(&job, system, iterations);
    free(job.maxima);
    *info = 0;
    if (result || *iterations >= 0) {
        return result;
    }
    result = croc_system_factor(context, system);
    result = result ? result : croc_read_info(context, system->infos, info);
    result = result || *info ? result : croc_lacpy(context, 1, b, x);
    return result || *info ? result : croc_system_solve(context, system, x);
}
