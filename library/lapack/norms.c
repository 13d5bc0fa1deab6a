#include "norms.h"

#include "auxiliary.h"
#include "dense_args.h"
#include "level1.h"
#include "teams.h"

#include <float.h>
#include <math.h>

/* Adjacent threads take adjacent columns where those are adjacent in memory, or are short. */
static croc_result launch(croc_context *context, croc_norm_kind kind, const croc_matrix *a, uint64_t norms) {
    enum { GROUP_BITS = 8, LINE_BITS = 4 };
    static const croc_portable kernel = {"solver_dense", "croc_column_norms", croc_lapack_bundles};
    bool lies_across = a->view.at.row_stride > a->view.at.column_stride;
    uint32_t row_bits = croc_bits_for(a->rows, GROUP_BITS - (lies_across ? croc_bits_for(a->columns, LINE_BITS) : 0));
    croc_norm_args args = {.a = *a,
                           .norms = norms,
                           .column_bits = GROUP_BITS - row_bits,
                           .adds = kind == CROC_ONE_NORM,
                           .skips_nan = kind == CROC_LARGEST_NUMBER};
    return croc_portable_launch(&context->queue, &kernel, a->view.type, &args.grid, sizeof args,
                                croc_ceil(a->columns, (int64_t)1 << args.column_bits), 1);
}

/* Writes the norm of each column of A at `norms`. */
static croc_result measure_columns(croc_context *context, croc_norm_kind kind, const croc_matrix *a, uint64_t norms) {
    if (kind != CROC_FROBENIUS_NORM) {
        return launch(context, kind, a, norms);
    }
    croc_matrix column = croc_matrix_dense(croc_matrix_view(a), a->rows, 1);
    column.view.at.batch_stride = column.view.at.column_stride;
    croc_type real = croc_real_type(a->view.type);
    const croc_results results = {(void *)norms, real, .bytes = croc_types[real].bytes};
    return croc_reduce(context, CROC_NRM2, a->view.type, a->columns, &column, &column, &results);
}

croc_result croc_lange(croc_context *context, croc_norm_kind kind, const croc_matrix *a, double *norm) {
    croc_type real = croc_real_type(a->view.type);
    size_t bytes = croc_types[real].bytes;
    croc_scratch scratch;
    croc_result result = croc_workspace_insist(&context->queue, (size_t)(a->columns + 1) * bytes, &scratch);
    const croc_matrix whole = croc_matrix_at(scratch.address, real, 1, 1);
    const croc_matrix parts = croc_matrix_at(scratch.address + bytes, real, a->columns, 1);
    union {
        float f32;
        double f64;
    } found = {.f64 = 0};
    result = result ? result : measure_columns(context, kind, a, parts.view.at.base);
    result = result ? result
                    : measure_columns(context, kind == CROC_ONE_NORM ? CROC_MAX_NORM : kind, &parts, scratch.address);
    result = result ? result : croc_download(context, &whole, &found, 1);
    *norm = real == CROC_F32 ? found.f32 : found.f64;
    return croc_return_after(&context->queue, &scratch, result);
}

int croc_exponent_into(double norm, int least, int most) {
    if (norm == 0 || !isfinite(norm)) {
        return 0;
    }
    int exponent = ilogb(norm);
    return exponent < least ? least - exponent : exponent > most ? most - exponent : 0;
}

croc_result croc_column_maxima(croc_context *context, const croc_matrix *a, double *maxima) {
    croc_matrix found;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, CROC_F64, a->columns, 1, &found, &scratch);
    result = result ? result : launch(context, CROC_MAX_NORM, a, scratch.address);
    return croc_return_after(&context->queue, &scratch,
                             result ? result : croc_download(context, &found, maxima, found.rows));
}

static croc_matrix parts_of(const croc_matrix *a) {
    croc_matrix parts = croc_submatrix_as_whole(a);
    parts.rows *= 1 + croc_types[a->view.type].is_complex;
    parts.view.type = croc_real_type(a->view.type);
    parts.view.at.row_stride = croc_types[parts.view.type].bytes;
    return parts;
}

/* Both matrices are taken as real, since it is a part that overflows. */
croc_result croc_lag2s(croc_context *context, const croc_matrix *a, const croc_matrix *b, int32_t *info) {
    const croc_matrix wide = parts_of(a), narrow = parts_of(b);
    double largest = 0;
    croc_result result = croc_lag2(context, &wide, &narrow);
    result = result ? result : croc_lange(context, CROC_LARGEST_NUMBER, &wide, &largest);
    *info = largest > FLT_MAX;
    return result;
}
