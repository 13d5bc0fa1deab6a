#include "givens_sweeps.h"

#include "auxiliary.h"
#include "portable.h"
#include "teams.h"

#include <stdlib.h>

/* Enough that a launch and its copy cost little beside the host's time for its rotations. */
enum { LEAST_TILES = 128, TILE_DOUBLES = sizeof(croc_rotation_tile) / sizeof(double) };

/* A column is stored one tile after it is loaded. */
static int64_t tiles_for(int64_t columns) {
    return croc_ceil(columns, CROC_TILE_SWEEPS) + 1;
}

croc_result croc_open_sweeps(croc_context *context, int64_t order, int32_t first_side, int32_t sides,
                             croc_sweeps *sweeps) {
    *sweeps =
        (croc_sweeps){context, .first_side = first_side, sides, .capacity = croc_max(tiles_for(order), LEAST_TILES)};
    sweeps->tiles = malloc((size_t)sweeps->capacity * sizeof *sweeps->tiles);
    if (!sweeps->tiles) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    croc_result result =
        croc_take_matrix(context, sides, CROC_F64, order, order, &sweeps->vectors, &sweeps->scratches[0]);
    result = result ? result
                    : croc_take_matrix(context, 1, CROC_F64, sweeps->capacity * TILE_DOUBLES, 1, &sweeps->device_tiles,
                                       &sweeps->scratches[1]);
    return result ? result : croc_laset(context, sides, (croc_value){0}, croc_value_one(CROC_F64), &sweeps->vectors);
}

croc_result croc_close_sweeps(croc_sweeps *sweeps, croc_result result) {
    croc_queue *queue = &sweeps->context->queue;
    free(sweeps->tiles);
    return croc_return_after(queue, &sweeps->scratches[0], croc_return_after(queue, &sweeps->scratches[1], result));
}

croc_result croc_apply_sweeps(croc_sweeps *sweeps) {
    static const croc_portable kernel = {"solver_spectral", "croc_apply_sweeps", croc_lapack_bundles};
    const croc_matrix tiles = croc_matrix_at(sweeps->scratches[1].address, CROC_F64, sweeps->used * TILE_DOUBLES, 1);
    croc_sweep_args args = {.vectors = croc_matrix_view(&sweeps->vectors),
                            .tiles = tiles.view.at.base,
                            .rows = sweeps->vectors.rows,
                            .count = (uint32_t)sweeps->used,
                            .first_side = sweeps->first_side};
    sweeps->used = 0;
    croc_result result = croc_upload_and_wait(sweeps->context, sweeps->tiles, &tiles);
    return result ? result
                  : croc_portable_launch(&sweeps->context->queue, &kernel, CROC_F64, &args.grid, sizeof args,
                                         croc_ceil(args.rows, CROC_PORTABLE_THREADS), sweeps->sides);
}

static void begin_group(croc_sweeps *sweeps, croc_sweep_range path) {
    sweeps->group = path;
    sweeps->group_tile = sweeps->used;
    sweeps->group_sweeps = 0;
    for (int64_t done = 0; done < path.count + CROC_TILE_SWEEPS; done += CROC_TILE_SWEEPS) {
        croc_rotation_tile *tile = &sweeps->tiles[sweeps->used++];
        tile->column = (int32_t)(path.start + path.direction * done);
        tile->direction = path.direction;
        tile->loads = (int32_t)(path.count - done);
        tile->stores = done ? tile->loads + CROC_TILE_SWEEPS : 0;
        for (size_t i = 0; i < sizeof *tile->rotations / sizeof **tile->rotations; i++) {
            tile->rotations[0][i] = tile->rotations[1][i] = (croc_rotation){.cosine = 1};
        }
    }
}

croc_result croc_begin_sweep(croc_sweeps *sweeps, croc_sweep_range path, croc_sweep *sweep) {
    int64_t skipped = (path.start - sweeps->group.start) * path.direction;
    croc_result result = CROC_OK;
    if (!sweeps->used || sweeps->group_sweeps == CROC_TILE_SWEEPS || path.direction != sweeps->group.direction ||
        skipped < 0 || skipped + path.count > sweeps->group.count) {
        result = sweeps->used + tiles_for(path.count) > sweeps->capacity ? croc_apply_sweeps(sweeps) : CROC_OK;
        begin_group(sweeps, path);
        skipped = 0;
    }
    uint64_t number = (uint64_t)sweeps->group_sweeps++;
    *sweep = (croc_sweep){sweeps->tiles + sweeps->group_tile, number, (uint64_t)skipped + number + 1};
    return result;
}
