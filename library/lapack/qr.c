/* In the compact WY form, a block of reflectors is I - V * T * V^H, where T = inverse(I + D * S) * D, D has tau on its
 * diagonal, and S is the strict upper triangle of V^H * V. Solving with that triangle takes the place of forming T.
 * T^H is the same with the lower triangle and the conjugate of tau. */
#include "qr.h"

#include "matrices.h"
#include "panels.h"
#include "teams.h"
#include "trsm.h"

#include <math.h>

/* The k of the large GEMMs. A wider block wastes more work on V^H * V. */
enum { BLOCK = 256 };

_Static_assert((int)BLOCK <= (int)CROC_PORTABLE_THREADS, "one workgroup of croc_scale_by_tau has a whole column");

/* The columns whose T factors are formed in one batch, from a copy of their reflectors. */
enum { LARFT_COLUMNS = 1024 };

/* Row i of A times tau[i]. */
static croc_result scale_rows(croc_context *context, int64_t batches, const croc_matrix *tau, const croc_matrix *a) {
    croc_matrix spread = croc_submatrix_as_whole(tau);
    spread.columns = a->columns;
    spread.view.at.column_stride = 0;
    return croc_hadamard(context, batches, &spread, a, a);
}

typedef struct {
    croc_matrix v, weights; /* V with its ones and zeros, and V^H * [V C] */
} block_workspace;

static croc_result scale_by_tau(croc_context *context, int64_t batches, const block_workspace *work,
                                const croc_matrix *tau, bool is_adjoint, const croc_matrix *c) {
    static const croc_portable kernel = {"solver_dense", "croc_scale_by_tau", croc_lapack_bundles};
    const croc_matrix factors = is_adjoint ? croc_matrix_conjugated(*tau) : *tau;
    croc_scale_by_tau_args args = {.v = croc_matrix_view(&work->v),
                                   .tau = croc_matrix_view(&factors),
                                   .weights = croc_matrix_view(&work->weights),
                                   .c = croc_matrix_view(c),
                                   .rows = c->rows,
                                   .reflectors = work->v.columns,
                                   .columns = c->columns,
                                   .row_bits = croc_bits_for(work->v.columns, UINT32_MAX),
                                   .is_adjoint = is_adjoint};
    return croc_portable_launch(&context->queue, &kernel, c->view.type, &args.grid, sizeof args,
                                croc_ceil(work->weights.columns << args.row_bits, CROC_PORTABLE_THREADS), batches);
}

static croc_result reflect_through(croc_context *context, int64_t batches, const block_workspace *work,
                                   const croc_matrix *tau, bool is_adjoint, const croc_matrix *c) {
    croc_type type = c->view.type;
    int64_t count = work->v.columns;
    const croc_value one = croc_value_one(type);
    const croc_matrix gram = croc_matrix_block(work->weights, 0, 0, count, count);
    const croc_matrix w = croc_matrix_block(work->weights, 0, count, count, c->columns);
    const croc_product square = {batches, one, .accumulator = type, .a = croc_adjoint_of(&work->v), work->v, gram};
    const croc_product projection = {batches, one, .accumulator = type, .a = square.a, *c, w};
    const croc_matrix divisor = croc_triangle_of(&gram, is_adjoint ? CROC_LOWER : CROC_UPPER, true);
    croc_result result = croc_dense_product(context, &square, CROC_WHOLE);
    result = result ? result : croc_dense_product(context, &projection, CROC_WHOLE);
    result = result ? result : scale_by_tau(context, batches, work, tau, is_adjoint, c);
    result = result ? result : croc_trsm(context, batches, one, &divisor, &w, CROC_NO_ZEROS);
    return result ? result : croc_subtract_product(context, batches, &work->v, &w, c);
}

static croc_result larfb(croc_context *context, int64_t batches, const croc_matrix *v, const croc_matrix *tau,
                         bool is_adjoint, const croc_matrix *c) {
    croc_type type = c->view.type;
    const croc_matrix trapezoid = croc_triangle_of(v, CROC_LOWER, true);
    block_workspace work;
    croc_scratch scratches[2] = {0};
    croc_result result = croc_take_matrix(context, batches, type, v->rows, v->columns, &work.v, &scratches[0]);
    if (!result) {
        result =
            croc_take_matrix(context, batches, type, v->columns, v->columns + c->columns, &work.weights, &scratches[1]);
    }
    result = result ? result : croc_lacpy(context, batches, &trapezoid, &work.v);
    result = result ? result : reflect_through(context, batches, &work, tau, is_adjoint, c);
    return croc_return_after(&context->queue, &scratches[0], croc_return_after(&context->queue, &scratches[1], result));
}

static croc_range block_at(int64_t index, int64_t columns) {
    return (croc_range){index * BLOCK, croc_min(BLOCK, columns - index * BLOCK)};
}

/* Applies the reflectors in some columns of V to the rows of C that they reach. */
static croc_result reflect_by(croc_context *context, int64_t batches, const croc_matrix *v, const croc_matrix *tau,
                              croc_range columns, bool is_adjoint, const croc_matrix *c) {
    const croc_matrix panel = croc_panel_of(v, columns);
    const croc_matrix own_tau = croc_rows_of(tau, columns);
    const croc_matrix reached = croc_rows_of(c, (croc_range){columns.first, panel.rows});
    return c->columns ? larfb(context, batches, &panel, &own_tau, is_adjoint, &reached) : CROC_OK;
}

croc_result croc_unmqr(croc_context *context, int64_t batches, const croc_matrix *v, const croc_matrix *tau,
                       bool is_adjoint, const croc_matrix *c) {
    int64_t blocks = croc_ceil(v->columns, BLOCK);
    croc_result result = CROC_OK;
    for (int64_t i = 0; i < blocks && !result; i++) {
        result =
            reflect_by(context, batches, v, tau, block_at(is_adjoint ? i : blocks - 1 - i, v->columns), is_adjoint, c);
    }
    return result;
}

/* The transpose of Q is the adjoint of its conjugate. */
croc_result croc_unmqr_right(croc_context *context, const croc_matrix *v, const croc_matrix *tau, bool is_adjoint,
                             const croc_matrix *c) {
    const croc_matrix conjugate_v = croc_matrix_conjugated(*v), conjugate_tau = croc_matrix_conjugated(*tau);
    const croc_matrix transpose = croc_matrix_transposed(*c);
    return croc_unmqr(context, 1, &conjugate_v, &conjugate_tau, !is_adjoint, &transpose);
}

static croc_result update(const croc_factorization *job, croc_halves halves) {
    const croc_matrix late = croc_block_of(&job->a, (croc_range){0, job->a.rows}, halves.late);
    return reflect_by(job->context, job->batches, &job->a, &job->results, halves.early, true, &late);
}

static croc_result factor(const croc_factorization *job, croc_range columns) {
    static const croc_portable whole = {"solver_dense", "croc_qr_panel", croc_lapack_bundles};
    static const croc_portable cooperative = {"solver_dense", "croc_qr_cooperative", croc_lapack_bundles};
    static const croc_portable step = {"solver_dense", "croc_qr_column", croc_lapack_bundles};
    if (columns.count > CROC_PANEL_COLUMNS) {
        const croc_halves halves = croc_halve_columns(columns);
        croc_result result = factor(job, halves.early);
        result = result ? result : update(job, halves);
        return result ? result : factor(job, halves.late);
    }
    const croc_matrix panel = croc_panel_of(&job->a, columns);
    if (panel.rows <= CROC_PANEL_ROWS) {
        return croc_launch_panel(job, &whole, &panel, columns.first, 1);
    }
    size_t partial_bytes = (size_t)CROC_QR_PARTIAL_ELEMENTS * croc_types[panel.view.type].bytes;
    croc_factorization rest;
    croc_result result = croc_launch_cooperative_panel(job, &cooperative, columns, &rest);
    return result || !rest.batches ? result : croc_launch_columns(&rest, &step, columns, partial_bytes, 0);
}

croc_result croc_geqrf(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *tau) {
    croc_factorization job = {context, batches, *a, .results = *tau};
    int64_t factored = a->rows && a->columns <= CROC_PANEL_COLUMNS ? a->columns : croc_min(a->rows, a->columns);
    croc_result result = croc_open_mailboxes(&job);
    for (int64_t i = 0; i < croc_ceil(factored, BLOCK) && !result; i++) {
        const croc_range block = block_at(i, factored);
        int64_t end = block.first + block.count;
        result = factor(&job, block);
        result = result ? result : update(&job, (croc_halves){block, {end, a->columns - end}});
    }
    return croc_return_after(&context->queue, &job.mailboxes, result);
}

/* From the last block back, so that each meets columns of the identity to its left, which it leaves alone. */
static croc_result form_q(croc_context *context, const croc_matrix *a, const croc_matrix *tau) {
    croc_type type = a->view.type;
    const croc_matrix whole = croc_submatrix_as_whole(a);
    const croc_matrix reflectors = croc_matrix_block(whole, 0, 0, a->rows, tau->rows);
    croc_matrix v;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, type, a->rows, tau->rows, &v, &scratch);
    result = result ? result : croc_lacpy(context, 1, &reflectors, &v);
    result = result ? result : croc_laset(context, 1, (croc_value){0}, croc_value_one(type), &whole);
    for (int64_t i = croc_ceil(tau->rows, BLOCK) - 1; i >= 0 && !result; i--) {
        const croc_range block = block_at(i, tau->rows);
        const croc_matrix right = croc_matrix_block(whole, 0, block.first, a->rows, a->columns - block.first);
        result = reflect_by(context, 1, &v, tau, block, false, &right);
    }
    return croc_return_after(&context->queue, &scratch, result);
}

/* The number of reflectors before the first that is not finite. */
static int64_t count_finite(const croc_matrix *tau, const void *host_tau) {
    croc_type type = tau->view.type;
    int64_t parts = 1 + croc_types[type].is_complex, i = 0;
    while (i < parts * tau->rows &&
           isfinite(croc_is_single(type) ? ((const float *)host_tau)[i] : ((const double *)host_tau)[i])) {
        i++;
    }
    return i / parts;
}

/* A reflector that is not finite spoils the columns from its own on, and a block of them would spoil more. */
croc_result croc_ungqr(croc_context *context, const croc_matrix *a, const croc_matrix *tau, const void *host_tau) {
    const croc_matrix finite = croc_rows_of(tau, (croc_range){0, count_finite(tau, host_tau)});
    const croc_matrix spoiled = croc_matrix_block(*a, 0, finite.rows, a->rows, a->columns - finite.rows);
    const croc_value not_a_number = {.bits.words = {UINT64_MAX, UINT64_MAX}, .type = a->view.type};
    croc_result result = form_q(context, a, &finite);
    return result || finite.rows == tau->rows ? result : croc_laset(context, 1, not_a_number, not_a_number, &spoiled);
}

/* A block as the first of a batch, whose members lie so many rows and columns apart. */
static croc_matrix repeated(croc_matrix block, int64_t rows, int64_t columns) {
    block = croc_submatrix_as_whole(&block);
    block.view.at.batch_stride = rows * block.view.at.row_stride + columns * block.view.at.column_stride;
    return block;
}

/* For these columns, as blocks of one width. */
static croc_result form_t(croc_context *context, const croc_qr_blocks *qr, croc_range columns, int64_t width) {
    croc_type type = qr->factors.view.type;
    const croc_value one = croc_value_one(type);
    const croc_range first = {columns.first, width}, top = {0, width};
    const croc_matrix panel = croc_panel_of(&qr->factors, columns);
    const croc_matrix trapezoid = croc_triangle_of(&panel, CROC_LOWER, true);
    const croc_matrix tau = repeated(croc_rows_of(&qr->tau, first), width, 0);
    const croc_matrix t = repeated(croc_block_of(&qr->t, top, first), 0, width);
    const croc_matrix inverse = repeated(croc_block_of(&qr->inverses, top, first), 0, width);
    const croc_matrix r =
        croc_matrix_triangle(repeated(croc_block_of(&qr->factors, first, first), width, width), CROC_UPPER);
    const croc_matrix divisor = croc_triangle_of(&inverse, CROC_UPPER, true); /* V^H * V waits in the inverse's place */
    int64_t blocks = columns.count / width;
    croc_matrix copy;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, type, panel.rows, panel.columns, &copy, &scratch);
    const croc_matrix v = repeated(croc_matrix_block(copy, 0, 0, panel.rows, width), 0, width);
    const croc_product square = {blocks, one, .accumulator = type, .a = croc_adjoint_of(&v), v, inverse};
    result = result ? result : croc_lacpy(context, 1, &trapezoid, &copy);
    result = result ? result : croc_dense_product(context, &square, CROC_WHOLE);
    result = result ? result : scale_rows(context, blocks, &tau, &inverse);
    result = result ? result : croc_laset(context, blocks, (croc_value){0}, one, &t);
    result = result ? result : scale_rows(context, blocks, &tau, &t);
    result = result ? result : croc_trsm(context, blocks, one, &divisor, &t, CROC_NO_ZEROS);
    result = result ? result : croc_trtri(context, blocks, &r, &inverse);
    return croc_return_after(&context->queue, &scratch, result);
}

croc_result croc_larft_blocks(croc_context *context, const croc_qr_blocks *qr) {
    croc_result result = CROC_OK;
    for (int64_t done = 0; done < qr->tau.rows && !result;) {
        int64_t left = qr->tau.rows - done, width = croc_min(qr->t.rows, left);
        const croc_range columns = {done, croc_min(left, LARFT_COLUMNS) / width * width};
        result = form_t(context, qr, columns, width);
        done += columns.count;
    }
    return result;
}
