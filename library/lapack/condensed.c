#include "condensed.h"

#include "auxiliary.h"
#include "division.h"
#include "norms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As in LAPACK's gesvd, norms are kept within epsilon / sqrt(the least normal number), and its reciprocal. */
enum { SAFE_SINGLE_EXPONENT = 40, SAFE_DOUBLE_EXPONENT = 459 };

static void set_value(const croc_spectrum *spectrum, int64_t i, double value) {
    if (croc_is_single(spectrum->type)) {
        ((float *)spectrum->values)[i] = (float)value;
    } else {
        ((double *)spectrum->values)[i] = value;
    }
}

static void give_up(croc_spectrum *spectrum) {
    spectrum->info = 1;
    for (int64_t i = 0; i < spectrum->order; i++) {
        set_value(spectrum, i, NAN);
    }
}

croc_result croc_begin_spectrum(croc_context *context, const croc_matrix *a, croc_spectrum *spectrum) {
    double norm = 0;
    croc_result result =
        croc_lapack_admit(spectrum->routine, spectrum->routine == CROC_STEDC ? CROC_LEAF_ORDER : spectrum->order);
    result = result ? result : croc_norm(context, CROC_MAX_NORM, a, &norm);
    if (!isfinite(norm)) {
        give_up(spectrum);
    } else if (norm > 0) {
        int limit = croc_is_single(spectrum->type) ? SAFE_SINGLE_EXPONENT : SAFE_DOUBLE_EXPONENT;
        int exponent = ilogb(norm);
        spectrum->exponent = abs(exponent) > limit ? (exponent < 0 ? -limit : limit) - exponent : 0;
    }
    return result;
}

croc_value croc_spectrum_scale(const croc_spectrum *spectrum) {
    croc_value scale = {.type = spectrum->type};
    const double wide = ldexp(1, spectrum->exponent);
    if (croc_is_single(spectrum->type)) {
        memcpy(&scale.bits, &(float){(float)wide}, sizeof(float));
    } else {
        memcpy(&scale.bits, &wide, sizeof wide);
    }
    return scale;
}

/* The bands take the room of four columns, which is enough in any type. */
croc_result croc_take_condensed(croc_context *context, const croc_spectrum *spectrum, croc_condensed *condensed) {
    const croc_value zero = {.type = spectrum->type};
    croc_matrix both;
    croc_result result = croc_take_matrix(context, 1, spectrum->type, spectrum->order, 6, &both, &condensed->scratch);
    condensed->bands = croc_matrix_at(condensed->scratch.address, CROC_F64, spectrum->order, 2);
    condensed->taus = croc_matrix_block(both, 0, 4, spectrum->order, 2);
    return result ? result : croc_fill(context, 1, zero, zero, &condensed->taus);
}

static croc_result place_vectors(croc_context *context, const double *host, const croc_matrix *to) {
    if (to->rows == 0 || to->columns == 0) {
        return CROC_OK;
    }
    croc_matrix stage;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, CROC_F64, to->rows, to->columns, &stage, &scratch);
    result = result ? result : croc_upload_and_wait(context, host, &stage);
    return croc_return_after(&context->queue, &scratch, result ? result : croc_gather_columns(context, &stage, 0, to));
}

static bool is_finite(const croc_band_problem *problem) {
    for (int64_t i = 0; i < problem->order; i++) {
        if (!isfinite(problem->diagonal[i]) || (i > 0 && !isfinite(problem->neighbours[i - 1]))) {
            return false;
        }
    }
    return true;
}

static croc_result solve(croc_context *context, const croc_band_problem *problem, const croc_matrix vectors[2],
                         croc_spectrum *spectrum) {
    if (!is_finite(problem)) {
        give_up(spectrum);
        return CROC_OK;
    }
    croc_result result = problem->routine == CROC_STEDC
                             ? croc_divide_and_conquer(context, problem, vectors, &spectrum->info)
                             : croc_lapack_solve(problem, &spectrum->info);
    for (int64_t i = 0; i < problem->order && !result; i++) {
        set_value(spectrum, i, ldexp(problem->diagonal[i], -spectrum->exponent));
    }
    for (size_t i = 0; i < 2 && problem->vectors[i] && !result && !spectrum->info; i++) {
        result = place_vectors(context, problem->vectors[i], &vectors[i]);
    }
    return result;
}

croc_result croc_solve_condensed(croc_context *context, const croc_condensed *condensed, const croc_matrix vectors[2],
                                 croc_spectrum *spectrum) {
    size_t order = (size_t)spectrum->order, squares = spectrum->routine == CROC_BDSDC ? 2 : 0;
    size_t bytes = (2 + squares * order) * order * sizeof(double);
    double *host = malloc(bytes);
    if (!host) {
        return croc_fail(CROC_NO_MEMORY, "the host lacks %zu bytes for LAPACK's results.", bytes);
    }
    croc_band_problem problem = {spectrum->routine, spectrum->order, host, .neighbours = host + order};
    for (size_t i = 0; i < squares; i++) {
        problem.vectors[i] = host + (2 + i * order) * order;
    }
    croc_result result = croc_download(context, &condensed->bands, host, spectrum->order);
    result = result ? result : solve(context, &problem, vectors, spectrum);
    free(host);
    return result;
}
