#include "level2.h"
#include "teams.h"

croc_result croc_rank_update(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *x,
                             const croc_matrix *y, const croc_matrix *a, bool is_rank_2) {
    static const croc_portable kernel = {"level2", .symbol = "croc_update"};
    croc_type accumulator = a->view.type;
    int64_t row_lanes = croc_ceil(a->rows, croc_patch_run(accumulator));
    int64_t column_lanes = croc_ceil(a->columns, croc_patch_lines(accumulator));
    croc_update_args args = {{.batches = batches, .row_bits = croc_bits_for(row_lanes, CROC_WARP_BITS)},
                             alpha,
                             croc_matrix_view(x),
                             croc_matrix_view(y),
                             croc_matrix_bounded(*a),
                             is_rank_2};
    args.teams.column_bits = croc_bits_for(column_lanes, CROC_THREAD_BITS - args.teams.row_bits);
    return croc_teams_launch(&context->queue, &kernel, accumulator, &args.teams, sizeof args, row_lanes,
                             croc_ceil(column_lanes, 1 << args.teams.column_bits));
}
