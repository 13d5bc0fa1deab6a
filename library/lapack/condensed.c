#include "condensed.h"

#include "auxiliary.h"
#include "norms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As in LAPACK's gesvd, norms are kept within epsilon / sqrt(the least normal number), and its reciprocal. */
enum { SAFE_SINGLE_EXPONENT = 40, SAFE_DOUBLE_EXPONENT = 459 };

static const size_t vector_sets[CROC_BAND_ROUTINE_COUNT] = {[CROC_STEDC] = 1, [CROC_BDSDC] = 2};

static croc_type real_type(const croc_spectrum *spectrum) {
    return spectrum->type == CROC_F32 || spectrum->type == CROC_C32 ? CROC_F32 : CROC_F64;
}

static double real_at(croc_type type, const void *reals, int64_t i) {
    return type == CROC_F32 ? ((const float *)reals)[i] : ((const double *)reals)[i];
}

static void set_real(croc_type type, void *reals, int64_t i, double value) {
    if (type == CROC_F32) {
        ((float *)reals)[i] = (float)value;
    } else {
        ((double *)reals)[i] = value;
    }
}

static void give_up(croc_spectrum *spectrum) {
    spectrum->info = 1;
    for (int64_t i = 0; i < spectrum->order; i++) {
        set_real(real_type(spectrum), spectrum->values, i, NAN);
    }
}

croc_result croc_begin_spectrum(croc_context *context, const croc_matrix *a, croc_spectrum *spectrum) {
    double norm = 0;
    croc_result result = croc_lapack_admit(spectrum->routine, spectrum->order);
    result = result ? result : croc_norm(context, CROC_MAX_NORM, a, &norm);
    if (!isfinite(norm)) {
        give_up(spectrum);
    } else if (norm > 0) {
        int limit = real_type(spectrum) == CROC_F32 ? SAFE_SINGLE_EXPONENT : SAFE_DOUBLE_EXPONENT;
        int exponent = ilogb(norm);
        spectrum->exponent = abs(exponent) > limit ? (exponent < 0 ? -limit : limit) - exponent : 0;
    }
    return result;
}

croc_value croc_spectrum_scale(const croc_spectrum *spectrum) {
    croc_value scale = {.type = spectrum->type};
    const double wide = ldexp(1, spectrum->exponent);
    if (real_type(spectrum) == CROC_F32) {
        memcpy(&scale.bits, &(float){(float)wide}, sizeof(float));
    } else {
        memcpy(&scale.bits, &wide, sizeof wide);
    }
    return scale;
}

croc_result croc_take_condensed(croc_context *context, const croc_spectrum *spectrum, croc_condensed *condensed) {
    const croc_value zero = {.type = spectrum->type};
    croc_matrix both;
    croc_result result = croc_take_matrix(context, 1, spectrum->type, spectrum->order, 4, &both, &condensed->scratch);
    condensed->bands = croc_matrix_at(condensed->scratch.address, real_type(spectrum), spectrum->order, 2);
    condensed->taus = croc_matrix_block(both, 0, 2, spectrum->order, 2);
    return result ? result : croc_fill(context, 1, zero, zero, &condensed->taus);
}

static croc_result place_vectors(croc_context *context, croc_type real, const void *host, const croc_matrix *to) {
    if (to->view.type == real && to->view.at.row_stride == croc_types[real].bytes) {
        return croc_upload(context, host, to->rows, to);
    }
    croc_matrix stage;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, real, to->rows, to->columns, &stage, &scratch);
    result = result ? result : croc_upload(context, host, to->rows, &stage);
    return croc_return_after(context, &scratch, result ? result : croc_copy_matrix(context, 1, &stage, to));
}

static bool is_finite(const croc_band_problem *problem) {
    for (int64_t i = 0; i < problem->order; i++) {
        if (!isfinite(real_at(problem->type, problem->diagonal, i)) ||
            (i > 0 && !isfinite(real_at(problem->type, problem->neighbours, i - 1)))) {
            return false;
        }
    }
    return true;
}

static croc_result solve_on_host(croc_context *context, const croc_band_problem *problem, const croc_matrix vectors[2],
                                 croc_spectrum *spectrum) {
    if (!is_finite(problem)) {
        give_up(spectrum);
        return CROC_OK;
    }
    croc_result result = croc_lapack_solve(problem, &spectrum->info);
    if (result) {
        return result;
    }
    for (int64_t i = 0; i < problem->order; i++) {
        double value = real_at(problem->type, problem->diagonal, i);
        set_real(problem->type, spectrum->values, i, ldexp(value, -spectrum->exponent));
    }
    for (size_t i = 0; i < vector_sets[problem->routine] && !result && !spectrum->info; i++) {
        if (vectors[i].rows > 0 && vectors[i].columns > 0) {
            result = place_vectors(context, problem->type, problem->vectors[i], &vectors[i]);
        }
    }
    /* An upload may still be reading the host's memory. */
    croc_result waited = croc_queue_wait(&context->queue);
    return result ? result : waited;
}

croc_result croc_solve_condensed(croc_context *context, const croc_condensed *condensed, const croc_matrix vectors[2],
                                 croc_spectrum *spectrum) {
    size_t order = (size_t)spectrum->order, sets = vector_sets[spectrum->routine];
    size_t column_bytes = order * croc_types[real_type(spectrum)].bytes;
    size_t bytes = (2 + sets * order) * column_bytes;
    char *host = malloc(bytes);
    if (!host) {
        return croc_fail(CROC_NO_MEMORY, "the host lacks %zu bytes for LAPACK's results.", bytes);
    }
    croc_band_problem problem = {spectrum->routine, real_type(spectrum), spectrum->order, host,
                                 .neighbours = host + column_bytes};
    for (size_t i = 0; i < sets; i++) {
        problem.vectors[i] = host + (2 + i * order) * column_bytes;
    }
    croc_result result = croc_download(context, &condensed->bands, host, spectrum->order);
    result = result ? result : solve_on_host(context, &problem, vectors, spectrum);
    free(host);
    return result;
}
