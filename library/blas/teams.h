/* What the Level 2 routines share in planning their launches. */
#ifndef CROC_TEAMS_H
#define CROC_TEAMS_H

#include "level2_args.h"
#include "portable.h"

/* The bits that number `count` things, but no more than `limit`. */
uint32_t croc_bits_for(int64_t count, uint32_t limit);

/* The rows and columns of a patch that is not turned. */
int64_t croc_patch_run(croc_type accumulator);
int64_t croc_patch_lines(croc_type accumulator);

/* The same matrix, with the limits on `below` and `above` that the kernels need. */
croc_matrix croc_matrix_bounded(croc_matrix matrix);

/* Runs `parts` teams for each tile of each problem. The caller has chosen row_bits and column_bits, and the rows need
 * `row_lanes` in all. `teams` is the first member of an argument block of `bytes`. */
croc_result croc_teams_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                              croc_teams *teams, size_t bytes, int64_t row_lanes, int64_t parts);

/* x = A * x in one launch with no workspace, for at most CROC_PORTABLE_THREADS rows. */
croc_result croc_product_in_place(const croc_queue *queue, int64_t batches, const croc_matrix *a, const croc_matrix *x);

/* x = A * x through workspace. If there is too little, it does nothing, and clears `is_done`. */
croc_result croc_product_staged(croc_queue *queue, int64_t batches, const croc_matrix *a, const croc_matrix *x,
                                bool *is_done);

#endif
