/* Recursive LU, as getrf2. Halving the columns leaves most of the work to a few large GEMMs. */
#include "lu.h"

#include "panels.h"
#include "teams.h"
#include "trsm.h"

#include <stdlib.h>

croc_result croc_laswp(croc_context *context, int64_t batches, const croc_matrix *a, int64_t first,
                       const croc_matrix *pivots, bool is_backward) {
    static const croc_portable kernel = {"solver_dense", "croc_laswp", croc_lapack_bundles};
    croc_laswp_args args = {.a = croc_matrix_view(a),
                            .pivots = croc_matrix_view(pivots),
                            .columns = a->columns,
                            .first = (int32_t)first,
                            .count = (int32_t)pivots->rows,
                            .is_backward = is_backward};
    return croc_portable_launch(&context->queue, &kernel, a->view.type, &args.grid, sizeof args,
                                croc_ceil(a->columns, CROC_SWAP_COLUMNS), batches);
}

/* Gives some columns the interchanges that were chosen in others. */
static croc_result swap(const croc_factorization *job, croc_range chosen, croc_range columns) {
    const croc_matrix block = croc_block_of(&job->a, (croc_range){0, job->a.rows}, columns);
    const croc_matrix pivots = croc_rows_of(&job->results, chosen);
    return croc_laswp(job->context, job->batches, &block, chosen.first, &pivots, false);
}

static croc_result factor_panel(const croc_factorization *job, croc_range columns) {
    static const croc_portable whole = {"solver_dense", "croc_lu_panel", croc_lapack_bundles};
    static const croc_portable cooperative = {"solver_dense", "croc_lu_cooperative", croc_lapack_bundles};
    static const croc_portable step = {"solver_dense", "croc_lu_column", croc_lapack_bundles};
    const croc_matrix panel = croc_panel_of(&job->a, columns);
    if (panel.rows <= CROC_PANEL_ROWS) {
        return croc_launch_teams(job, &whole, &panel, columns.first);
    }
    croc_factorization rest;
    croc_result result = croc_launch_cooperative_panel(job, &cooperative, columns, &rest);
    if (result || !rest.batches) {
        return result;
    }
    result = croc_launch_columns(&rest, &step, columns, CROC_LU_PARTIAL_BYTES, sizeof(int32_t));
    return result ? result : swap(&rest, columns, columns);
}

/* Brings the late columns up to date with the early ones. */
static croc_result update(const croc_factorization *job, croc_halves halves) {
    const croc_range below = {halves.late.first, job->a.rows - halves.late.first};
    const croc_matrix square = croc_block_of(&job->a, halves.early, halves.early);
    const croc_matrix triangle = croc_triangle_of(&square, CROC_LOWER, true);
    const croc_matrix upper = croc_block_of(&job->a, halves.early, halves.late);
    const croc_matrix lower = croc_block_of(&job->a, below, halves.early);
    const croc_matrix rest = croc_block_of(&job->a, below, halves.late);
    croc_result result = swap(job, halves.early, halves.late);
    if (!result) {
        result =
            croc_trsm(job->context, job->batches, croc_value_one(upper.view.type), &triangle, &upper, CROC_ZEROS_OF_B);
    }
    return result ? result : croc_subtract_product(job->context, job->batches, &lower, &upper, &rest);
}

static croc_result factor(const croc_factorization *job, croc_range columns) {
    if (columns.count <= CROC_PANEL_COLUMNS) {
        return factor_panel(job, columns);
    }
    const croc_halves halves = croc_halve_columns(columns);
    croc_result result = factor(job, halves.early);
    result = result ? result : update(job, halves);
    result = result ? result : factor(job, halves.late);
    return result ? result : swap(job, halves.late, halves.early);
}

croc_result croc_getrf(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *pivots,
                       uint64_t infos) {
    croc_factorization job = {context, batches, *a, *pivots, .infos = infos};
    int64_t factored = a->columns <= CROC_PANEL_COLUMNS ? a->columns : croc_min(a->rows, a->columns);
    const croc_halves parts = {{0, factored}, {factored, a->columns - factored}};
    croc_result result = croc_open_mailboxes(&job);
    result = result ? result : factor(&job, parts.early);
    result = result || parts.late.count == 0 ? result : update(&job, parts);
    return croc_return_after(&context->queue, &job.mailboxes, result);
}

croc_result croc_getrs(croc_context *context, int64_t batches, const croc_matrix *factors, const croc_matrix *pivots,
                       bool is_transposed, const croc_matrix *b) {
    const croc_value one = croc_value_one(b->view.type);
    const croc_matrix lower = croc_triangle_of(factors, CROC_LOWER, !is_transposed);
    const croc_matrix upper = croc_triangle_of(factors, CROC_UPPER, is_transposed);
    croc_result result = is_transposed ? CROC_OK : croc_laswp(context, batches, b, 0, pivots, false);
    result = result ? result : croc_trsm(context, batches, one, &lower, b, croc_zeros_of_solve(is_transposed));
    result = result ? result : croc_trsm(context, batches, one, &upper, b, croc_zeros_of_solve(is_transposed));
    return result || !is_transposed ? result : croc_laswp(context, batches, b, 0, pivots, true);
}

/* As LAPACK does, it solves X * L = inverse(U), which keeps X * A near the identity. */
croc_result croc_getri(croc_context *context, int64_t batches, const croc_matrix *factors, const croc_matrix *pivots,
                       const croc_matrix *inverse) {
    const croc_matrix upper = croc_triangle_of(factors, CROC_UPPER, false);
    const croc_matrix divisor = croc_matrix_transposed(croc_triangle_of(factors, CROC_LOWER, true));
    const croc_matrix transpose = croc_matrix_transposed(*inverse);
    croc_result result = croc_trtri(context, batches, &upper, inverse);
    result = result
                 ? result
                 : croc_trsm(context, batches, croc_value_one(upper.view.type), &divisor, &transpose, CROC_ZEROS_OF_A);
    return result ? result : croc_laswp(context, batches, &transpose, 0, pivots, true);
}

croc_result croc_pivots_to_permutation(croc_context *context, const croc_matrix *pivots, bool is_inverse,
                                       uint64_t permutation) {
    int32_t order = (int32_t)pivots->rows;
    int32_t *swaps = malloc(2 * (size_t)order * sizeof *swaps);
    if (!swaps) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    int32_t *rows = swaps + order;
    for (int32_t i = 0; i < order; i++) {
        rows[i] = i;
    }
    croc_result result = croc_download(context, pivots, swaps, order);
    for (int32_t step = 0; step < order && !result; step++) {
        int32_t i = is_inverse ? order - 1 - step : step, row = rows[i];
        rows[i] = rows[swaps[i] - 1];
        rows[swaps[i] - 1] = row;
    }
    const croc_matrix target = croc_matrix_at(permutation, CROC_I32, order, 1);
    result = result ? result : croc_upload_and_wait(context, rows, &target);
    free(swaps);
    return result;
}
