#include "least_squares.h"

#include "auxiliary.h"
#include "norms.h"
#include "qr.h"
#include "trsm.h"

#include <float.h>

static croc_result rescale(croc_context *context, int exponent, const croc_matrix *a) {
    return exponent ? croc_lascl(context, exponent, a, a) : CROC_OK;
}

/* LAPACK's range starts at the least normal number over epsilon. */
static croc_result scale_into_range(croc_context *context, const croc_matrix *a, int *exponent) {
    int limit = croc_is_single(a->view.type) ? 2 - FLT_MIN_EXP - FLT_MANT_DIG : 2 - DBL_MIN_EXP - DBL_MANT_DIG;
    double norm = 0;
    croc_result result = a->columns ? croc_lange(context, CROC_MAX_NORM, a, &norm) : CROC_OK;
    *exponent = croc_exponent_into(norm, -limit, limit);
    return result ? result : rescale(context, *exponent, a);
}

static croc_matrix r_of(const croc_matrix *factors) {
    const croc_matrix square = croc_rows_of(factors, (croc_range){0, factors->columns});
    return croc_triangle_of(&square, CROC_UPPER, false);
}

/* The factors are those of 2^a_exponent * A. */
static croc_result solve(croc_context *context, const croc_least_squares *problem, int a_exponent, int32_t *info) {
    const croc_matrix r = r_of(&problem->a), *b = &problem->b;
    const croc_matrix x = croc_rows_of(b, (croc_range){0, r.rows});
    const croc_matrix residual = croc_rows_of(b, (croc_range){r.rows, b->rows - r.rows});
    croc_result result = croc_find_zero_pivot(context, 1, &r, problem->infos);
    result = result ? result : croc_read_info(context, problem->infos, info);
    if (result || *info) {
        return result;
    }
    int b_exponent = 0;
    result = scale_into_range(context, b, &b_exponent);
    result = result ? result : croc_unmqr(context, 1, &problem->a, &problem->tau, true, b);
    result = result ? result : croc_trsm(context, 1, croc_value_one(x.view.type), &r, &x, CROC_ZEROS_OF_B);
    result = result ? result : rescale(context, a_exponent - b_exponent, &x);
    return result ? result : rescale(context, -b_exponent, &residual);
}

croc_result croc_geqrs(croc_context *context, const croc_least_squares *problem, int32_t *info) {
    return solve(context, problem, 0, info);
}

croc_result croc_gels(croc_context *context, const croc_least_squares *problem, int32_t *info) {
    const croc_matrix r = r_of(&problem->a);
    int exponent = 0;
    croc_result result = scale_into_range(context, &problem->a, &exponent);
    result = result ? result : croc_geqrf(context, 1, &problem->a, &problem->tau);
    result = result ? result : solve(context, problem, exponent, info);
    return result ? result : rescale(context, -exponent, &r);
}
