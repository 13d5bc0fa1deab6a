#include "teams.h"

uint32_t croc_bits_for(int64_t count, uint32_t limit) {
    return count > 1 ? croc_min_u32(64 - (uint32_t)__builtin_clzll((uint64_t)count - 1), limit) : 0;
}

int64_t croc_patch_run(croc_type accumulator) {
    return CROC_CHUNK_BYTES / croc_types[accumulator].bytes;
}

int64_t croc_patch_lines(croc_type accumulator) {
    return CROC_PATCH_LINES(croc_types[accumulator].bytes);
}

croc_matrix croc_matrix_bounded(croc_matrix matrix) {
    matrix.below = croc_min(matrix.below, matrix.first_row + matrix.rows);
    matrix.above = croc_min(matrix.above, matrix.first_column + matrix.columns);
    return matrix;
}

croc_result croc_teams_launch(const croc_queue *queue, const croc_portable *kernel, croc_type accumulator,
                              croc_teams *teams, size_t bytes, int64_t row_lanes, int64_t parts) {
    uint32_t spare_bits = CROC_THREAD_BITS - teams->row_bits - teams->column_bits;
    int64_t tiles = croc_ceil(row_lanes, 1 << teams->row_bits);
    teams->tile_bits = croc_bits_for(tiles, spare_bits);
    teams->row_groups = croc_ceil(tiles, 1 << teams->tile_bits);
    int64_t items = 0;
    if (__builtin_mul_overflow(teams->row_groups, parts, &items)) {
        return croc_fail(CROC_FAILED, "a matrix needs more than 2^63 workgroups. Check its extents.");
    }
    return croc_portable_launch(queue, kernel, accumulator, &teams->grid, bytes, items,
                                croc_ceil(teams->batches, 1 << (spare_bits - teams->tile_bits)));
}
