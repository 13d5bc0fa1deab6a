#include "auxiliary.h"
#include "condensed.h"
#include "hetrd_gebrd.h"
#include "qr.h"
#include "spectral.h"

static croc_matrix hermitian(const croc_matrix *block) {
    croc_matrix matrix = croc_triangle_of(block, CROC_LOWER, false);
    matrix.mirror = CROC_HERMITIAN;
    return matrix;
}

static croc_matrix upside_down(const croc_matrix *block) {
    croc_matrix matrix = croc_submatrix_as_whole(block);
    croc_view_advance(&matrix.view, matrix.rows - 1, 0, 0);
    matrix.view.at.row_stride = -matrix.view.at.row_stride;
    return matrix;
}

/* As in LAPACK, an upper triangle is reduced from its last column back, which keeps the small values of a matrix that
 * is graded that way. It is the lower triangle of the matrix with its rows and columns reversed. */
static croc_matrix lower_source(const croc_matrix *a, croc_triangle triangle) {
    const croc_matrix transpose = croc_matrix_transposed(upside_down(a));
    const croc_matrix reversed = croc_matrix_transposed(upside_down(&transpose));
    return hermitian(triangle == CROC_LOWER ? a : &reversed);
}

static croc_result reverse_rows(croc_context *context, const croc_matrix *a, const croc_matrix *room) {
    const croc_matrix reversed = upside_down(a);
    const croc_matrix square = croc_matrix_block(*room, 0, 0, a->rows, a->rows);
    croc_result result = croc_lacpy(context, 1, &reversed, &square);
    return result ? result : croc_lacpy(context, 1, &square, a);
}

/* The reduction works on a lower triangle in `copy`, from its second column on. A first column of zeros, whose tau is
 * 0, then puts the reflectors where QR has them, and spares GEMM blocks that start at an odd row. */
static croc_result decompose(croc_context *context, const croc_matrix *a, const croc_matrix *source,
                             const croc_matrix *copy, croc_spectrum *spectrum) {
    int64_t n = a->rows;
    const croc_matrix square = croc_matrix_block(*copy, 0, 1, n, n);
    const croc_matrix lower = hermitian(&square);
    const croc_matrix vectors[2] = {*a};
    croc_condensed form;
    croc_result result = croc_take_condensed(context, spectrum, &form);
    const croc_matrix tau = croc_matrix_block(form.taus, 0, 0, n, 1);
    result = result ? result : croc_lascl(context, spectrum->exponent, source, &lower);
    result = result ? result : croc_hetrd(context, &lower, &form.bands, &tau);
    result = result ? result : croc_solve_condensed(context, &form, vectors, spectrum);
    if (!result && !spectrum->info && spectrum->routine == CROC_STEDC) {
        const croc_value zero = {.type = spectrum->type};
        const croc_matrix first = croc_matrix_block(*copy, 0, 0, n, 1);
        const croc_matrix reflectors = croc_matrix_block(*copy, 0, 0, n, n);
        result = croc_laset(context, 1, zero, zero, &first);
        result = result ? result : croc_unmqr(context, 1, &reflectors, &tau, false, a);
    }
    return croc_return_after(&context->queue, &form.scratch, result);
}

croc_result croc_heevd(croc_context *context, const croc_matrix *a, croc_triangle triangle, bool wants_vectors,
                       void *values, int32_t *info) {
    croc_spectrum spectrum = {wants_vectors ? CROC_STEDC : CROC_STERF, a->view.type, a->rows, .values = values};
    const croc_matrix source = lower_source(a, triangle);
    croc_result result = a->rows ? croc_begin_spectrum(context, &source, &spectrum) : CROC_OK;
    if (a->rows && !result && !spectrum.info) {
        croc_matrix copy;
        croc_scratch scratch;
        result = croc_take_matrix(context, 1, a->view.type, a->rows, a->rows + 1, &copy, &scratch);
        result = result ? result : decompose(context, a, &source, &copy, &spectrum);
        if (!result && !spectrum.info && wants_vectors && triangle == CROC_UPPER) {
            result = reverse_rows(context, a, &copy);
        }
        result = croc_return_after(&context->queue, &scratch, result);
    }
    *info = spectrum.info;
    return result;
}
