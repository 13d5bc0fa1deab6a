/* Triangular products and solves in place. Without workspace they sweep: a kernel for each block on the diagonal, and
 * croc_gemv beside it. */
#include "block_product.h"
#include "level2.h"
#include "teams.h"

enum {
    BLOCK = CROC_PORTABLE_THREADS,
    SMALL_PRODUCT = 64, /* up to these rows, one team is faster than a second launch */
    SMALL_SOLVE = 32    /* and up to these, the narrow panel wastes less */
};

static bool is_lower(const croc_matrix *a) {
    return a->above == 0;
}

static int64_t band_of(const croc_matrix *a) {
    return croc_min(is_lower(a) ? a->below : a->above, a->rows);
}

/* The rows and columns in the opposite order. Index i becomes -1 - i, for which i * (i + 1) / 2 is the same. */
static croc_matrix reversed(croc_matrix matrix) {
    croc_view_advance(&matrix.view, -1, -1, 0);
    matrix.view.at.row_stride = (int64_t)-(uint64_t)matrix.view.at.row_stride;
    matrix.view.at.column_stride = (int64_t)-(uint64_t)matrix.view.at.column_stride;
    matrix.first_row = -matrix.first_row - matrix.rows;
    matrix.first_column = -matrix.first_column - matrix.columns;
    int64_t below = matrix.below;
    matrix.below = matrix.above;
    matrix.above = below;
    return matrix;
}

static int64_t panel_of(const croc_queue *queue, const croc_matrix *a) {
    return a->rows <= SMALL_SOLVE || queue->device->lacks_warps ? CROC_NARROW_PANEL
                                                                : CROC_WIDE_PANEL(croc_types[a->view.type].bytes);
}

/* The threads that one launch needs for a whole solve. */
static int64_t team_for(const croc_queue *queue, const croc_matrix *a) {
    return croc_min(a->rows, band_of(a) + panel_of(queue, a));
}

static croc_result substitute(const croc_queue *queue, int64_t batches, const croc_matrix *a, const croc_matrix *x) {
    static const croc_portable wide = {"level2", .symbol = "croc_substitute"};
    static const croc_portable narrow = {"level2", .symbol = "croc_substitute_narrow"};
    const croc_matrix unknowns = is_lower(a) ? *x : reversed(*x);
    croc_substitution_args args = {
        {.batches = batches, .row_bits = croc_bits_for(team_for(queue, a), CROC_THREAD_BITS)},
        croc_matrix_view(&unknowns),
        is_lower(a) ? *a : reversed(*a)};
    args.a.below = band_of(a);
    return croc_teams_launch(queue, panel_of(queue, a) == CROC_NARROW_PANEL ? &narrow : &wide, a->view.type,
                             &args.teams, sizeof args, 1, 1);
}

/* Leaves `is_done` false if the workspace has no room for the mailboxes, the counter cannot number the links, or the
 * device cannot chain. */
static croc_result run_chain(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *x,
                             bool *is_done) {
    static const croc_portable opening = {"level2", .symbol = "croc_open_chain"};
    static const croc_portable kernel = {"level2", .symbol = "croc_substitute_chained"};
    croc_queue *queue = &context->queue;
    int64_t links = croc_ceil(a->rows, 2 * panel_of(queue, a));
    if (links > INT32_MAX / batches || queue->device->lacks_warps) {
        return CROC_OK;
    }
    int64_t bytes = CROC_WORKSPACE_ALIGNMENT + 2 * batches * a->rows * croc_types[a->view.type].bytes;
    croc_scratch mail = {0};
    *is_done = croc_workspace_take(queue, (size_t)bytes, &mail);
    if (!*is_done) {
        return CROC_OK;
    }
    const croc_matrix unknowns = is_lower(a) ? *x : reversed(*x);
    croc_chain_args args = {.x = croc_matrix_view(&unknowns),
                            .a = is_lower(a) ? *a : reversed(*a),
                            .counter = mail.address,
                            .mailboxes = mail.address + CROC_WORKSPACE_ALIGNMENT,
                            .batches = croc_divisor_of((uint64_t)batches)};
    args.a.below = a->rows;
    croc_result result = croc_portable_launch(queue, &opening, a->view.type, &args.grid, sizeof args,
                                              croc_ceil(batches * a->rows, BLOCK), 1);
    result = result ? result
                    : croc_portable_launch(queue, &kernel, a->view.type, &args.grid, sizeof args, links * batches, 1);
    return croc_return_after(&context->queue, &mail, result);
}

/* Adds alpha times the rest of the columns [first, first + size) to the rows of x that they reach. */
static croc_result add_columns(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                               const croc_matrix *x, int64_t first, int64_t size) {
    int64_t rows = croc_min(band_of(a), is_lower(a) ? a->rows - first - size : first);
    int64_t row = is_lower(a) ? first + size : first - rows;
    const croc_matrix columns = croc_matrix_block(*a, row, first, rows, size);
    const croc_matrix from = croc_matrix_block(*x, first, 0, size, 1);
    const croc_matrix to = croc_matrix_block(*x, row, 0, rows, 1);
    return croc_gemv(context, batches, alpha, &columns, &from, croc_value_one(a->view.type), &to);
}

/* A solve starts at the triangle's tip, and a product at its base, where it reads x before any block changes it. */
static croc_result sweep(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *x,
                         bool solves) {
    int64_t blocks = croc_ceil(a->rows, BLOCK);
    croc_result result = CROC_OK;
    for (int64_t i = 0; i < blocks && !result; i++) {
        int64_t first = (is_lower(a) == solves ? i : blocks - 1 - i) * BLOCK;
        int64_t size = croc_min(BLOCK, a->rows - first);
        const croc_matrix block = croc_matrix_block(*a, first, first, size, size);
        const croc_matrix part = croc_matrix_block(*x, first, 0, size, 1);
        if (solves) {
            result = substitute(&context->queue, batches, &block, &part);
            result =
                result ? result : add_columns(context, batches, croc_value_minus_one(a->view.type), a, x, first, size);
        } else {
            result = add_columns(context, batches, croc_value_one(a->view.type), a, x, first, size);
            result = result ? result : croc_product_in_place(&context->queue, batches, &block, &part);
        }
    }
    return result;
}

croc_result croc_trmv(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *x) {
    if (a->rows == 0 || batches == 0) {
        return CROC_OK;
    }
    bool is_one_launch = a->rows <= (batches < context->queue.device->units ? SMALL_PRODUCT : BLOCK);
    bool is_done = false;
    croc_result result = is_one_launch ? CROC_OK : croc_product_staged(&context->queue, batches, a, x, &is_done);
    return is_done ? result : sweep(context, batches, a, x, false);
}

croc_result croc_trsv(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *x) {
    if (a->rows == 0 || batches == 0) {
        return CROC_OK;
    }
    if (team_for(&context->queue, a) <= BLOCK) {
        return substitute(&context->queue, batches, a, x);
    }
    bool is_done = false;
    croc_result result = band_of(a) >= a->rows - 1 ? run_chain(context, batches, a, x, &is_done) : CROC_OK;
    return is_done ? result : sweep(context, batches, a, x, true);
}
