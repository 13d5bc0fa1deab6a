#include "stedc.h"

#include "auxiliary.h"
#include "secular.h"
#include "teams.h"

#include <math.h>
#include <stdlib.h>

enum { COLUMN_DOUBLES = sizeof(croc_merged_column) / sizeof(double) };

typedef struct {
    croc_context *context;
    double *diagonal, *off_diagonals;
    int32_t info;

    /* On the host. `room` holds a leaf's vectors, or a merge's z. */
    double *room;
    croc_merged_column *columns;

    /* On the device. Each solved part's vectors are a block on the diagonal of `vectors`, which is 0 elsewhere. */
    croc_matrix vectors, gathered, secular;
    uint64_t plan;
} stedc_state;

static croc_result gather_columns(croc_context *context, const croc_matrix *from, uint64_t columns,
                                  const croc_matrix *to) {
    static const croc_portable kernel = {"solver_spectral", "croc_gather_columns", croc_lapack_bundles};
    croc_merge_args args = {.from = croc_matrix_view(from), croc_matrix_view(to), columns, (int32_t)to->rows};
    return croc_portable_launch(&context->queue, &kernel, to->view.type, &args.grid, sizeof args,
                                croc_ceil(to->rows, CROC_PORTABLE_THREADS), to->columns);
}

croc_result croc_place_columns(croc_context *context, const croc_matrix *from, const croc_merged_column *columns,
                               const croc_matrix *to) {
    croc_matrix plan;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, CROC_F64, to->columns * COLUMN_DOUBLES, 1, &plan, &scratch);
    result = result ? result : croc_upload_and_wait(context, columns, &plan);
    return croc_return_after(&context->queue, &scratch,
                             result ? result : gather_columns(context, from, scratch.address, to));
}

static croc_result send_plan(const stedc_state *d, int64_t order) {
    const croc_matrix plan = croc_matrix_at(d->plan, CROC_F64, order * COLUMN_DOUBLES, 1);
    return croc_upload_and_wait(d->context, d->columns, &plan);
}

static croc_result solve_leaf(stedc_state *d, croc_range part) {
    const croc_band_problem leaf = {CROC_STEDC, part.count, d->diagonal + part.first, d->off_diagonals + part.first,
                                    d->room};
    const croc_matrix block = croc_block_of(&d->vectors, part, part);
    croc_result result = croc_lapack_solve(&leaf, &d->info);
    return result ? result : croc_upload_and_wait(d->context, d->room, &block);
}

/* z joins the rows of the halves' vectors that meet at the cut. */
static croc_result fetch_z(const stedc_state *d, croc_range part, croc_halves halves) {
    const croc_matrix z = croc_matrix_block(d->gathered, 0, 0, part.count, 1);
    const croc_range sides[2] = {halves.early, halves.late};
    croc_result result = CROC_OK;
    for (int64_t i = 0; i < 2 && !result; i++) {
        const croc_matrix row =
            croc_matrix_transposed(croc_block_of(&d->vectors, (croc_range){halves.late.first - 1 + i, 1}, sides[i]));
        const croc_matrix half = croc_rows_of(&z, (croc_range){sides[i].first - part.first, sides[i].count});
        result = croc_lacpy(d->context, 1, &row, &half);
    }
    return result ? result : croc_download(d->context, &z, d->room, part.count);
}

static croc_result launch(const stedc_state *d, const croc_portable *kernel, const croc_matrix *block,
                          const croc_rank_one_update *update, int64_t items) {
    croc_merge_args args = {
        .from = croc_matrix_view(block), croc_matrix_view(&d->secular), d->plan, update->order, update->kept};
    return croc_portable_launch(&d->context->queue, kernel, CROC_F64, &args.grid, sizeof args, items, 1);
}

static croc_result make_secular_vectors(const stedc_state *d, const croc_rank_one_update *update,
                                        const croc_matrix *secular) {
    static const croc_portable weights = {"solver_spectral", "croc_recompute_z", croc_lapack_bundles};
    static const croc_portable vectors = {"solver_spectral", "croc_secular_vectors", croc_lapack_bundles};
    if (update->kept <= CROC_SMALL_SECULAR_ORDER) {
        return croc_upload_and_wait(d->context, update->small_vectors, secular);
    }
    int64_t items = croc_ceil(update->kept, CROC_MERGE_ROOTS);
    croc_result result = launch(d, &weights, secular, update, items);
    return result ? result : launch(d, &vectors, secular, update, items);
}

static croc_result merge_vectors(const stedc_state *d, const croc_rank_one_update *update, const croc_matrix *block) {
    static const croc_portable rotate = {"solver_spectral", "croc_rotate_deflated", croc_lapack_bundles};
    const croc_range all = {0, update->order}, kept = {0, update->kept}, rest = {kept.count, all.count - kept.count};
    const croc_matrix gathered = croc_block_of(&d->gathered, all, all);
    const croc_matrix deflated = croc_block_of(&gathered, all, rest), last = croc_block_of(block, all, rest);
    const croc_product product = {1,
                                  croc_value_one(CROC_F64),
                                  {.type = CROC_F64},
                                  CROC_F64,
                                  croc_block_of(&gathered, all, kept),
                                  croc_block_of(&d->secular, kept, kept),
                                  .c = croc_block_of(block, all, kept)};
    croc_result result = send_plan(d, all.count);
    if (!result && update->has_rotations) {
        result = launch(d, &rotate, block, update, croc_ceil(all.count, CROC_PORTABLE_THREADS));
    }
    result = result ? result : gather_columns(d->context, block, d->plan, &gathered);
    result = result ? result : croc_lacpy(d->context, 1, &deflated, &last);
    if (result || kept.count == 0) {
        return result;
    }
    result = make_secular_vectors(d, update, &product.b);
    return result ? result : croc_dense_product(d->context, &product, CROC_WHOLE);
}

static croc_result merge(stedc_state *d, croc_range part, croc_halves halves, double link) {
    croc_result result = fetch_z(d, part, halves);
    if (result) {
        return result;
    }
    for (int64_t i = 0; i < part.count; i++) {
        d->room[i] *= i < halves.early.count ? M_SQRT1_2 : copysign(M_SQRT1_2, link);
    }
    croc_rank_one_update update = {(int32_t)part.count, 2 * fabs(link), d->diagonal + part.first, d->room,
                                   .columns = d->columns};
    const croc_matrix block = croc_block_of(&d->vectors, part, part);
    result = croc_deflate_and_solve(&update);
    d->info = !result && !update.has_converged;
    return result || d->info ? result : merge_vectors(d, &update, &block);
}

/* Leaves the part's values on its diagonal, in the order of its vectors. */
static croc_result solve_part(stedc_state *d, croc_range part) {
    if (part.count <= CROC_LEAF_ORDER) {
        return solve_leaf(d, part);
    }
    int64_t early = croc_ceil(part.count, CROC_LEAF_ORDER) / 2 * CROC_LEAF_ORDER, cut = part.first + early;
    const croc_halves halves = {{part.first, early}, {cut, part.count - early}};
    double link = d->off_diagonals[cut - 1];
    d->diagonal[cut - 1] -= fabs(link);
    d->diagonal[cut] -= fabs(link);
    croc_result result = solve_part(d, halves.early);
    result = result || d->info ? result : solve_part(d, halves.late);
    return result || d->info ? result : merge(d, part, halves, link);
}

/* A merge's tolerance is that of a norm near 1. */
static croc_result solve_block(stedc_state *d, croc_range block) {
    double *diagonal = d->diagonal + block.first, *off_diagonals = d->off_diagonals + block.first;
    double largest = 0;
    for (int64_t i = 0; i < block.count; i++) {
        largest = fmax(largest, fmax(fabs(diagonal[i]), fabs(off_diagonals[i])));
    }
    int exponent = ilogb(largest);
    for (int64_t i = 0; i < block.count; i++) {
        diagonal[i] = ldexp(diagonal[i], -exponent);
        off_diagonals[i] = ldexp(off_diagonals[i], -exponent);
    }
    croc_result result = solve_part(d, block);
    for (int64_t i = 0; i < block.count; i++) {
        diagonal[i] = ldexp(diagonal[i], exponent);
    }
    return result;
}

/* One block, or as many as fit in a leaf, which LAPACK splits and scales itself. */
static croc_range blocks_from(const stedc_state *d, int64_t first, int64_t order) {
    croc_range blocks = {first, 0};
    for (int64_t i = first; i < order && (blocks.count == 0 || i < first + CROC_LEAF_ORDER); i++) {
        blocks.count = d->off_diagonals[i] == 0 ? i + 1 - first : blocks.count;
    }
    return blocks;
}

static croc_result solve_whole(stedc_state *d, const croc_matrix *vectors) {
    const croc_value zero = {.type = CROC_F64};
    int64_t order = vectors->rows;
    d->off_diagonals[order - 1] = 0;
    croc_result result = croc_laset(d->context, 1, zero, zero, &d->vectors);
    for (int64_t first = 0; first < order && !result && !d->info;) {
        const croc_range blocks = blocks_from(d, first, order);
        result = blocks.count <= CROC_LEAF_ORDER ? solve_leaf(d, blocks) : solve_block(d, blocks);
        first += blocks.count;
    }
    if (result || d->info) {
        return result;
    }
    croc_sort_columns(d->diagonal, (int32_t)order, d->columns);
    for (int64_t i = 0; i < order; i++) {
        d->diagonal[i] = d->columns[i].pole;
    }
    return croc_place_columns(d->context, &d->vectors, d->columns, vectors);
}

croc_result croc_stedc(croc_context *context, const croc_band_problem *problem, const croc_matrix *vectors,
                       int32_t *info) {
    int64_t n = problem->order;
    croc_matrix work;
    croc_scratch scratch;
    croc_result result = croc_take_matrix(context, 1, CROC_F64, n, 3 * n + COLUMN_DOUBLES, &work, &scratch);
    stedc_state d = {context,
                     problem->diagonal,
                     problem->off_diagonals,
                     .room = malloc((size_t)croc_max(n, (int64_t)CROC_LEAF_ORDER * CROC_LEAF_ORDER) * sizeof(double)),
                     .columns = malloc((size_t)n * sizeof(croc_merged_column)),
                     .vectors = croc_matrix_block(work, 0, 0, n, n),
                     .gathered = croc_matrix_block(work, 0, n, n, n),
                     .secular = croc_matrix_block(work, 0, 2 * n, n, n),
                     .plan = scratch.address + (uint64_t)(3 * n * work.view.at.column_stride)};
    if (!result) {
        result = d.room && d.columns ? solve_whole(&d, vectors) : croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    free(d.room);
    free(d.columns);
    *info = d.info;
    return croc_return_after(&context->queue, &scratch, result);
}
