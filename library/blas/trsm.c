/* Halving leaves most of the work to GEMM. The leaves substitute, since multiplying by the inverse of a block loses
 * accuracy where the block is ill-conditioned. */
#include "trsm.h"

#include "level3_args.h"
#include "matrices.h"
#include "portable.h"
#include "symm_trmm.h"

static void reverse_rows(croc_view *view, int64_t rows) {
    croc_view_advance(view, rows - 1, 0, 0);
    view->at.row_stride = -view->at.row_stride;
}

static void reverse_columns(croc_view *view, int64_t columns) {
    croc_view_advance(view, 0, columns - 1, 0);
    view->at.column_stride = -view->at.column_stride;
}

typedef struct {
    croc_portable early, late; /* one kernel, for each way to launch it */
    uint32_t most_order;
} leaf_kernel;

static const leaf_kernel by_strips = {
    {"level3", .symbol = "croc_solve_strips"}, {"level3", .symbol = "croc_solve_strips"}, CROC_PANEL_ORDER};
static const leaf_kernel by_columns = {
    {"level3", .symbol = "croc_solve_columns"}, {"level3", .symbol = "croc_solve_columns"}, CROC_THREAD_ORDER};

/* Placed early, one or two workgroups for each compute unit would crowd onto those that the kernel before has left.
 * That costs a long leaf more than a late start does. */
static croc_result launch_leaf(const croc_queue *queue, const leaf_kernel *kernel, croc_leaf_solve_args *args,
                               int64_t items, int64_t batches) {
    double per_unit = (double)items * (double)batches / queue->device->units;
    if (args->order > kernel->most_order / 2 && per_unit > 0.5 && per_unit < 2) {
        return croc_late_launch(queue, &kernel->late, args->b.type, &args->grid, sizeof *args, items, batches);
    }
    return croc_portable_launch(queue, &kernel->early, args->b.type, &args->grid, sizeof *args, items, batches);
}

/* An upper triangle is a lower one, read from its last element back. */
static croc_result run_leaf(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                            const croc_matrix *b, croc_zeros skipped, bool inverts) {
    static const croc_portable inversion = {"level3", .symbol = "croc_invert_strips"};
    croc_leaf_solve_args args = {.alpha = alpha,
                                 .a = croc_matrix_view(a),
                                 .b = croc_matrix_view(b),
                                 .columns = b->columns,
                                 .batches = batches,
                                 .order = (uint32_t)a->rows,
                                 .has_unit_diagonal = a->has_unit_diagonal,
                                 .skipped_zeros = (uint8_t)skipped};
    if (!croc_is_lower(a)) {
        reverse_rows(&args.a, a->rows);
        reverse_columns(&args.a, a->rows);
        reverse_rows(&args.b, a->rows);
        if (inverts) {
            reverse_columns(&args.b, a->rows);
        }
    }
    if (inverts) {
        return croc_portable_launch(&context->queue, &inversion, b->view.type, &args.grid, sizeof args, 1, batches);
    }
    int64_t strips = croc_ceil(b->columns, CROC_LEVEL3_TILE);

    /* A strip with a compute unit to itself ends sooner than a thread with a long column. */
    bool has_many_strips = (double)strips * (double)batches > context->queue.device->units;
    int64_t threads = 0;
    if (a->rows <= (has_many_strips ? CROC_THREAD_ORDER : CROC_THREAD_ORDER / 2) &&
        !__builtin_mul_overflow(b->columns, batches, &threads)) {
        return launch_leaf(&context->queue, &by_columns, &args, croc_ceil(threads, CROC_PORTABLE_THREADS), 1);
    }
    return launch_leaf(&context->queue, &by_strips, &args, strips, batches);
}

/* The first step to touch a row of B scales it by alpha. */
static croc_result solve(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                         const croc_matrix *b, croc_zeros skipped, const croc_derived_scalars *derived) {
    if (a->rows <= CROC_PANEL_ORDER) {
        return run_leaf(context, batches, alpha, a, b, skipped, false);
    }
    const croc_halves halves = croc_halves_of(a);
    const croc_matrix early = croc_block_of(a, halves.early, halves.early);
    const croc_matrix late = croc_block_of(a, halves.late, halves.late);
    const croc_product update = {batches,
                                 derived->minus_one,
                                 alpha,
                                 b->view.type,
                                 croc_block_of(a, halves.late, halves.early),
                                 croc_rows_of(b, halves.early),
                                 croc_rows_of(b, halves.late),
                                 skipped};
    croc_result result = solve(context, batches, alpha, &early, &update.b, skipped, derived);
    result = result ? result : croc_dense_product(context, &update, CROC_WHOLE);
    return result ? result : solve(context, batches, derived->one, &late, &update.c, skipped, derived);
}

croc_result croc_trsm(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                      const croc_matrix *b, croc_zeros skipped) {
    if (a->rows <= CROC_PANEL_ORDER) {
        return run_leaf(context, batches, alpha, a, b, skipped, false);
    }
    if (croc_value_is_zero(&alpha, b->view.type)) {
        return croc_assign(context, batches, alpha, b, b);
    }
    croc_derived_scalars derived;
    croc_result result =
        croc_derive_scalars(context, &(croc_product){.alpha = alpha, .accumulator = b->view.type}, &derived);
    return result ? result
                  : croc_return_after(&context->queue, &derived.scratch,
                                      solve(context, batches, alpha, a, b, skipped, &derived));
}

/* The block off the diagonal is -inverse(late) * block * inverse(early). As in LAPACK, the late inverse multiplies and
 * the early block divides, which it does before it is overwritten. `inverse` has A's structure. */
static croc_result invert(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *inverse) {
    croc_type accumulator = a->view.type;
    if (a->rows <= CROC_PANEL_ORDER) {
        return run_leaf(context, batches, croc_value_one(accumulator), a, inverse, CROC_ZEROS_OF_BOTH, true);
    }
    const croc_halves halves = croc_halves_of(a);
    const croc_matrix early = croc_block_of(a, halves.early, halves.early);
    const croc_matrix early_inverse = croc_block_of(inverse, halves.early, halves.early);
    const croc_matrix late = croc_block_of(a, halves.late, halves.late);
    const croc_product product = {batches,
                                  croc_value_minus_one(accumulator),
                                  .accumulator = accumulator,
                                  .a = croc_block_of(inverse, halves.late, halves.late),
                                  .b = croc_block_of(a, halves.late, halves.early),
                                  .c = croc_block_of(inverse, halves.late, halves.early),
                                  .skipped_zeros = CROC_ZEROS_OF_BOTH};
    const croc_matrix divisor = croc_matrix_transposed(early);
    const croc_matrix dividend = croc_matrix_transposed(product.c);
    croc_result result = invert(context, batches, &late, &product.a);
    result = result ? result : croc_symm_trmm(context, &product);
    result = result ? result
                    : croc_trsm(context, batches, croc_value_one(accumulator), &divisor, &dividend, CROC_ZEROS_OF_BOTH);
    return result ? result : invert(context, batches, &early, &early_inverse);
}

croc_result croc_trtri(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *inverse) {
    const croc_matrix triangle = croc_matrix_triangle(*inverse, croc_is_lower(a) ? CROC_LOWER : CROC_UPPER);
    croc_result result = invert(context, batches, a, &triangle);
    if (result || a->rows <= CROC_LEVEL3_TILE) {
        return result;
    }
    croc_matrix other = *inverse;
    *(croc_is_lower(a) ? &other.below : &other.above) = -1;
    return croc_assign(context, batches, (croc_value){0}, &other, &other);
}
