#include "ops.h"

#include "portable.h"
#include "problem.h"

/* A team of fewer threads would not fill a 32-byte sector with each access. */
enum { LEAST_TEAM = 8 };

/* One workgroup reads this many steps in about the time of a second launch. */
enum { AMAX_STEP = CROC_PORTABLE_THREADS * CROC_HELD_ELEMENTS, AMAX_LEAST_STEPS = 4, AMAX_WORKGROUPS_PER_UNIT = 8 };

bool croc_transform_serves(croc_type accumulator, croc_type matrix) {
    return matrix == CROC_F32 || matrix == CROC_I8 ||
           (accumulator == CROC_F32 ? matrix == CROC_F16 || matrix == CROC_BF16
                                    : matrix == CROC_F64 || matrix == CROC_I32);
}

croc_result croc_transform(const croc_queue *queue, const croc_transformation *problem) {
    static const croc_portable kernel = {"fused_ops", .symbol = "croc_transform", .bundles = croc_fused_bundles};
    croc_transform_args args = {.alpha = problem->alpha,
                                .beta = problem->beta,
                                .a = problem->a,
                                .b = problem->b,
                                .c = problem->c,
                                .rows = problem->rows,
                                .columns = problem->columns};
    if (args.rows == 1 || (args.columns > 1 && args.c.at.row_stride > args.c.at.column_stride)) {
        args.a = croc_view_transposed(args.a);
        args.b = croc_view_transposed(args.b);
        args.c = croc_view_transposed(args.c);
        args.rows = problem->columns;
        args.columns = problem->rows;
    }
    int64_t tiles = 0;
    if (__builtin_mul_overflow(croc_ceil(args.rows, CROC_TRANSFORM_TILE), croc_ceil(args.columns, CROC_TRANSFORM_TILE),
                               &tiles)) {
        return croc_fail(CROC_FAILED, "the matrix to transform has more than 2^63 tiles. Check its layout.");
    }
    return croc_portable_launch(queue, &kernel, problem->accumulator, &args.grid, sizeof args, tiles, problem->batches);
}

/* The team is the smallest that holds a row in registers, or else the workgroup. */
static croc_result launch_rows(const croc_queue *queue, const croc_portable *kernel, croc_rows_args *args) {
    int64_t length = args->rows.length;
    int64_t wanted = croc_max(croc_ceil(length, CROC_HELD_ELEMENTS), croc_min(length, LEAST_TEAM));
    while (1 << args->team_bits < croc_min(wanted, CROC_PORTABLE_THREADS)) {
        args->team_bits++;
    }
    int64_t items = croc_ceil(args->rows.count, CROC_PORTABLE_THREADS >> args->team_bits);
    return croc_portable_launch(queue, kernel, CROC_F32, &args->grid, sizeof *args, items, 1);
}

croc_result croc_softmax(const croc_queue *queue, croc_rows rows) {
    static const croc_portable kernel = {"fused_ops", .symbol = "croc_softmax", .bundles = croc_fused_bundles};
    return launch_rows(queue, &kernel, &(croc_rows_args){.rows = rows});
}

croc_result croc_layer_norm(const croc_queue *queue, croc_rows rows, croc_normalization normalization) {
    static const croc_portable kernel = {"fused_ops", .symbol = "croc_layer_norm", .bundles = croc_fused_bundles};
    return launch_rows(queue, &kernel, &(croc_rows_args){.rows = rows, .normalization = normalization});
}

static croc_result launch_amax(const croc_queue *queue, croc_amax_args args) {
    static const croc_portable kernel = {"fused_ops", .symbol = "croc_amax", .bundles = croc_fused_bundles};
    return croc_portable_launch(queue, &kernel, CROC_F32, &args.grid, sizeof args, args.workgroups, 1);
}

/* Workgroups leave their maxima in workspace, and one more takes the maximum of those. With no workspace it does all.
 */
croc_result croc_amax(croc_queue *queue, int64_t length, uint64_t input, croc_type input_type, uint64_t output,
                      croc_type output_type) {
    croc_amax_args last = {.input = input,
                           .output = output,
                           .length = length,
                           .workgroups = 1,
                           .input_type = input_type,
                           .output_type = output_type};
    int64_t steps = croc_ceil(length, AMAX_STEP);
    int64_t workgroups = croc_min(steps, (int64_t)queue->device->units * AMAX_WORKGROUPS_PER_UNIT);
    croc_scratch maxima;
    if (steps <= AMAX_LEAST_STEPS || !croc_workspace_take(queue, (size_t)workgroups * sizeof(float), &maxima)) {
        return launch_amax(queue, last);
    }
    croc_amax_args first = last;
    first.workgroups = last.length = workgroups;
    first.output = last.input = maxima.address;
    first.output_type = last.input_type = CROC_F32;
    croc_result result = launch_amax(queue, first);
    return croc_return_after(queue, &maxima, result ? result : launch_amax(queue, last));
}
