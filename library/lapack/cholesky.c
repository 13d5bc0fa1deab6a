/* An upper triangle is factored as the lower one of its transpose, which is Hermitian too. */
#include "cholesky.h"

#include "level3_args.h"
#include "panels.h"
#include "rank_k.h"
#include "trsm.h"

_Static_assert((int)CROC_CHOLESKY_ORDER == (int)CROC_PANEL_ORDER, "halving must leave whole squares, but for the last");

/* C -= A * A^H, in the lower triangle. GEMM transposes a C that is stored by rows, and so its triangle. */
static croc_result subtract_square(const croc_factorization *job, const croc_matrix *a, const croc_matrix *c) {
    croc_type type = c->view.type;
    const croc_product product = {
        job->batches, croc_value_minus_one(type), croc_value_one(type), type, *a, croc_adjoint_of(a), .c = *c};
    return croc_dense_product(job->context, &product,
                              c->view.at.row_stride > c->view.at.column_stride ? CROC_UPPER : CROC_LOWER);
}

static const croc_portable block_kernel = {"solver_dense", "croc_cholesky_block", croc_lapack_bundles};

static int64_t strips_of(const croc_factorization *job, int64_t rows) {
    return croc_ceil(rows, CROC_CHOLESKY_STRIP_ROWS((size_t)croc_types[job->a.view.type].bytes));
}

/* Each strip factors its panel's square again, which pays while the device takes them all in two rounds. */
static bool uses_strips(const croc_factorization *job) {
    int64_t units = job->context->queue.device->units;
    return job->batches * strips_of(job, job->a.rows - CROC_CHOLESKY_ORDER) <= 2 * units;
}

static croc_result factor_panel(const croc_factorization *job, croc_range columns, croc_range below) {
    static const croc_portable narrow = {"solver_dense", "croc_cholesky_panel", croc_lapack_bundles};
    static const croc_portable strips = {"solver_dense", "croc_cholesky_strips", croc_lapack_bundles};
    if (below.count > 0 && uses_strips(job)) {
        const croc_matrix panel = croc_panel_of(&job->a, columns);
        return croc_launch_panel(job, &strips, &panel, columns.first, strips_of(job, below.count));
    }
    const croc_matrix square = croc_block_of(&job->a, columns, columns);
    const croc_matrix divisor = croc_matrix_conjugated(croc_triangle_of(&square, CROC_LOWER, false));
    const croc_matrix dividend = croc_matrix_transposed(croc_block_of(&job->a, below, columns));
    croc_result result = columns.count <= CROC_PANEL_COLUMNS
                             ? croc_launch_teams(job, &narrow, &square, columns.first)
                             : croc_launch_panel(job, &block_kernel, &square, columns.first, 1);
    return result || below.count == 0 ? result
                                      : croc_trsm(job->context, job->batches, croc_value_one(square.view.type),
                                                  &divisor, &dividend, CROC_NO_ZEROS);
}

/* Strips leave their squares as they were. No later column needs those, so one launch takes them all. */
static croc_result factor_squares(croc_factorization job) {
    const croc_range first = {0, CROC_CHOLESKY_ORDER};
    const croc_matrix square = croc_block_of(&job.a, first, first);
    job.infos = 0;
    return croc_launch_panel(&job, &block_kernel, &square, 0, (job.a.rows - 1) / CROC_CHOLESKY_ORDER);
}

/* Factors these columns, down to the last row. */
static croc_result factor(const croc_factorization *job, croc_range columns) {
    const croc_range below = {columns.first + columns.count, job->a.rows - columns.first - columns.count};
    if (columns.count <= CROC_CHOLESKY_ORDER) {
        return factor_panel(job, columns, below);
    }
    const croc_halves halves = croc_halve_columns(columns);
    const croc_matrix beside = croc_block_of(&job->a, halves.late, halves.early);
    const croc_matrix mirror = croc_adjoint_of(&beside);
    const croc_matrix square = croc_block_of(&job->a, halves.late, halves.late);
    const croc_matrix lower = croc_block_of(&job->a, below, halves.early);
    const croc_matrix rest = croc_block_of(&job->a, below, halves.late);
    croc_result result = factor(job, halves.early);
    result = result ? result : subtract_square(job, &beside, &square);
    result = result ? result : croc_subtract_product(job->context, job->batches, &lower, &mirror, &rest);
    return result ? result : factor(job, halves.late);
}

croc_result croc_potrf(croc_context *context, int64_t batches, const croc_matrix *a, croc_triangle triangle,
                       uint64_t infos) {
    const croc_factorization job = {context, batches, triangle == CROC_LOWER ? *a : croc_matrix_transposed(*a),
                                    .infos = infos};
    croc_result result = factor(&job, (croc_range){0, a->columns});
    return result || a->rows <= CROC_CHOLESKY_ORDER || !uses_strips(&job) ? result : factor_squares(job);
}

/* A = L * L^H. */
static croc_matrix lower_factor(const croc_matrix *factor, croc_triangle triangle) {
    const croc_matrix stored = croc_triangle_of(factor, triangle, false);
    return triangle == CROC_LOWER ? stored : croc_adjoint_of(&stored);
}

croc_result croc_potrs(croc_context *context, int64_t batches, const croc_matrix *factor, croc_triangle triangle,
                       const croc_matrix *b) {
    const croc_value one = croc_value_one(b->view.type);
    const croc_matrix lower = lower_factor(factor, triangle);
    const croc_matrix upper = croc_adjoint_of(&lower);
    croc_result result = croc_trsm(context, batches, one, &lower, b, croc_zeros_of_solve(triangle != CROC_LOWER));
    return result ? result : croc_trsm(context, batches, one, &upper, b, croc_zeros_of_solve(triangle == CROC_LOWER));
}

/* The inverse goes to workspace, since making it clears the other triangle. The caller returns the scratch. */
static croc_result invert_apart(croc_context *context, const croc_matrix *triangle, croc_matrix *inverse,
                                croc_scratch *scratch) {
    croc_result result =
        croc_take_matrix(context, 1, triangle->view.type, triangle->rows, triangle->rows, inverse, scratch);
    return result ? result : croc_trtri(context, 1, triangle, inverse);
}

croc_result croc_potri(croc_context *context, const croc_matrix *factor, croc_triangle triangle) {
    croc_type type = factor->view.type;
    croc_product product = {1, croc_value_one(type), .accumulator = type,
                            .c = croc_triangle_of(factor, triangle, false), .skipped_zeros = CROC_ZEROS_OF_BOTH};
    croc_matrix inverse;
    croc_scratch scratch;
    croc_result result = invert_apart(context, &product.c, &inverse, &scratch);
    product.a = triangle == CROC_LOWER ? croc_adjoint_of(&inverse) : inverse;
    product.b = croc_adjoint_of(&product.a);
    product.c.mirror = croc_types[type].is_complex ? CROC_HERMITIAN : CROC_SYMMETRIC;
    return croc_return_after(&context->queue, &scratch, result ? result : croc_rank_k(context, &product, false));
}

croc_result croc_trtri_in_place(croc_context *context, const croc_matrix *triangle) {
    croc_matrix inverse;
    croc_scratch scratch;
    croc_result result = invert_apart(context, triangle, &inverse, &scratch);
    croc_matrix written = *triangle;
    *(croc_is_lower(triangle) ? &written.above : &written.below) -= triangle->has_unit_diagonal;
    return croc_return_after(&context->queue, &scratch, result ? result : croc_lacpy(context, 1, &inverse, &written));
}
