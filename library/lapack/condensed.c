#include "condensed.h"

#include "auxiliary.h"
#include "bdsqr.h"
#include "norms.h"
#include "stedc.h"
#include "teams.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void set_value(const croc_spectrum *spectrum, int64_t i, double value) {
    if (croc_is_single(spectrum->type)) {
        ((float *)spectrum->values)[i] = (float)value;
    } else {
        ((double *)spectrum->values)[i] = value;
    }
}

static void set_not_finite(croc_spectrum *spectrum) {
    spectrum->info = 1;
    for (int64_t i = 0; i < spectrum->order; i++) {
        set_value(spectrum, i, NAN);
    }
}

/* As in LAPACK's gesvd, a norm is raised to sqrt(the least normal number) / epsilon. It is lowered only until no sum of
 * squares overflows, which spares a small block beside a large one. */
static int exponent_for(const croc_matrix *a, double norm) {
    bool is_single = croc_is_single(a->view.type);
    int least = is_single ? -40 : -459;
    int most =
        (is_single ? FLT_MAX_EXP : DBL_MAX_EXP) / 2 - 3 - (int)croc_bits_for(croc_max(a->rows, a->columns), UINT32_MAX);
    return croc_exponent_into(norm, least, most);
}

croc_result croc_begin_spectrum(croc_context *context, const croc_matrix *a, croc_spectrum *spectrum) {
    double norm = 0;
    croc_result result =
        croc_lapack_prepare(spectrum->routine, spectrum->routine == CROC_STEDC ? CROC_LEAF_ORDER : spectrum->order);
    result = result ? result : croc_lange(context, CROC_MAX_NORM, a, &norm);
    if (!isfinite(norm)) {
        set_not_finite(spectrum);
    }
    spectrum->exponent = exponent_for(a, norm);
    return result;
}

/* The bands take the room of four columns, which is enough in any type. */
croc_result croc_take_condensed(croc_context *context, const croc_spectrum *spectrum, croc_condensed *condensed) {
    const croc_value zero = {.type = spectrum->type};
    croc_matrix both;
    croc_result result = croc_take_matrix(context, 1, spectrum->type, spectrum->order, 6, &both, &condensed->scratch);
    condensed->bands = croc_matrix_at(condensed->scratch.address, CROC_F64, spectrum->order, 2);
    condensed->taus = croc_matrix_block(both, 0, 4, spectrum->order, 2);
    return result ? result : croc_laset(context, 1, zero, zero, &condensed->taus);
}

static bool is_finite(const croc_band_problem *problem) {
    for (int64_t i = 0; i < problem->order; i++) {
        if (!isfinite(problem->diagonal[i]) || (i > 0 && !isfinite(problem->off_diagonals[i - 1]))) {
            return false;
        }
    }
    return true;
}

/* LAPACK's test, in the caller's precision. Without it a small block would get only the accuracy of a large one. */
static void split_tridiagonal(const croc_band_problem *problem, croc_type type) {
    double epsilon = (croc_is_single(type) ? FLT_EPSILON : DBL_EPSILON) / 2;
    for (int64_t i = 0; i + 1 < problem->order; i++) {
        if (fabs(problem->off_diagonals[i]) <=
            epsilon * sqrt(fabs(problem->diagonal[i])) * sqrt(fabs(problem->diagonal[i + 1]))) {
            problem->off_diagonals[i] = 0;
        }
    }
}

static croc_result solve(croc_context *context, const croc_band_problem *problem, const croc_matrix vectors[2],
                         croc_spectrum *spectrum) {
    if (problem->routine != CROC_BDSQR) {
        split_tridiagonal(problem, spectrum->type);
    }
    if (problem->routine == CROC_STEDC) {
        return croc_stedc(context, problem, vectors, &spectrum->info);
    }
    return problem->routine == CROC_BDSQR && (vectors[0].columns || vectors[1].rows)
               ? croc_bdsqr(context, problem, vectors, &spectrum->info)
               : croc_lapack_solve(problem, &spectrum->info);
}

croc_result croc_solve_condensed(croc_context *context, const croc_condensed *condensed, const croc_matrix vectors[2],
                                 croc_spectrum *spectrum) {
    double *bands = calloc((size_t)spectrum->order, 2 * sizeof *bands);
    if (!bands) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    const croc_band_problem problem = {spectrum->routine, spectrum->order, bands,
                                       .off_diagonals = bands + spectrum->order};
    croc_result result = croc_download(context, &condensed->bands, bands, spectrum->order);
    spectrum->info = !result && !is_finite(&problem);
    result = result || spectrum->info ? result : solve(context, &problem, vectors, spectrum);
    for (int64_t i = 0; i < problem.order && !result; i++) {
        set_value(spectrum, i, ldexp(problem.diagonal[i], -spectrum->exponent));
    }
    if (spectrum->info) {
        set_not_finite(spectrum);
    }
    free(bands);
    return result;
}
