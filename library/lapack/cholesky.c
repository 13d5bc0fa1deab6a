/* An upper triangle is factored as the lower one of its transpose, which is Hermitian too. */
#include "cholesky.h"

#include "block_solve.h"
#include "panels.h"
#include "rank_k.h"

/* C -= A * A^H, in the lower triangle. GEMM turns a C that is stored by rows, and so its triangle. */
static croc_result subtract_square(const croc_factoring *job, const croc_matrix *a, const croc_matrix *c) {
    croc_type type = c->view.type;
    const croc_product product = {
        job->batches, croc_value_minus_one(type), croc_value_one(type), type, *a, croc_adjoint_of(a), *c};
    return croc_dense_product(job->context, &product,
                              c->view.at.row_stride > c->view.at.column_stride ? CROC_UPPER : CROC_LOWER);
}

static croc_result factor_panel(const croc_factoring *job, croc_range columns, croc_range below) {
    static const croc_portable narrow = {"solver_dense", "croc_cholesky_panel"};
    static const croc_portable wide = {"solver_dense", "croc_cholesky_block"};
    const croc_matrix square = croc_block_of(&job->a, columns, columns);
    const croc_matrix divisor = croc_matrix_conjugated(croc_triangle_of(&square, CROC_LOWER, false));
    const croc_matrix dividend = croc_matrix_transposed(croc_block_of(&job->a, below, columns));
    bool is_narrow = columns.count <= CROC_PANEL_COLUMNS;
    croc_result result = croc_launch_panel(job, is_narrow ? &narrow : &wide, &square, columns.first, is_narrow);
    return result || below.count == 0
               ? result
               : croc_block_solve(job->context, job->batches, croc_value_one(square.view.type), &divisor, &dividend);
}

/* Factors these columns, down to the last row. */
static croc_result factor(const croc_factoring *job, croc_range columns) {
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

croc_result croc_cholesky(croc_context *context, int64_t batches, const croc_matrix *a, croc_triangle triangle,
                          uint64_t infos) {
    const croc_factoring job = {context, batches, triangle == CROC_LOWER ? *a : croc_matrix_transposed(*a),
                                .infos = infos};
    return factor(&job, (croc_range){0, a->columns});
}

/* A = L * L^H. */
static croc_matrix lower_factor(const croc_matrix *factor, croc_triangle triangle) {
    const croc_matrix stored = croc_triangle_of(factor, triangle, false);
    return triangle == CROC_LOWER ? stored : croc_adjoint_of(&stored);
}

croc_result croc_cholesky_solve(croc_context *context, int64_t batches, const croc_matrix *factor,
                                croc_triangle triangle, const croc_matrix *b) {
    const croc_value one = croc_value_one(b->view.type);
    const croc_matrix lower = lower_factor(factor, triangle);
    const croc_matrix upper = croc_adjoint_of(&lower);
    croc_result result = croc_block_solve(context, batches, one, &lower, b);
    return result ? result : croc_block_solve(context, batches, one, &upper, b);
}

/* The inverse goes to workspace, since making it clears the other triangle. The caller returns the scratch. */
static croc_result invert_apart(croc_context *context, const croc_matrix *triangle, croc_matrix *inverse,
                                croc_scratch *scratch) {
    croc_result result =
        croc_take_matrix(context, 1, triangle->view.type, triangle->rows, triangle->rows, inverse, scratch);
    return result ? result : croc_block_invert(context, 1, triangle, inverse);
}

croc_result croc_cholesky_invert(croc_context *context, const croc_matrix *factor, croc_triangle triangle) {
    croc_type type = factor->view.type;
    croc_product product = {1, croc_value_one(type), .sum = type, .c = croc_triangle_of(factor, triangle, false)};
    croc_matrix inverse;
    croc_scratch scratch;
    croc_result result = invert_apart(context, &product.c, &inverse, &scratch);
    product.a = triangle == CROC_LOWER ? croc_adjoint_of(&inverse) : inverse;
    product.b = croc_adjoint_of(&product.a);
    product.c.mirror = croc_types[type].is_complex ? CROC_HERMITIAN : CROC_SYMMETRIC;
    return croc_return_after(&context->queue, &scratch, result ? result : croc_rank_k(context, &product, false));
}

croc_result croc_invert_triangle(croc_context *context, const croc_matrix *triangle) {
    croc_matrix inverse;
    croc_scratch scratch;
    croc_result result = invert_apart(context, triangle, &inverse, &scratch);
    croc_matrix written = *triangle;
    *(croc_is_lower(triangle) ? &written.above : &written.below) -= triangle->has_unit_diagonal;
    return croc_return_after(&context->queue, &scratch,
                             result ? result : croc_copy_matrix(context, 1, &inverse, &written));
}
