/* Records the Givens rotations of QR sweeps on the host, and applies them to vectors on the device, as lasr does, while
 * the host goes on. */
#ifndef CROC_GIVENS_SWEEPS_H
#define CROC_GIVENS_SWEEPS_H

#include "block_product.h"
#include "spectral_args.h"

/* Adjacent columns, in the order in which a sweep passes them. */
typedef struct {
    int64_t start, count;
    int32_t direction; /* 1 or -1 */
} croc_sweep_range;

typedef struct {
    croc_context *context;
    croc_matrix vectors; /* squares of doubles: a batch for each side that is wanted */
    int32_t first_side, sides;
    croc_rotation_tile *tiles; /* on the host */
    croc_matrix device_tiles;
    int64_t capacity, used;

    /* The last tiles hold a group of sweeps, which keep within the path of the first. */
    croc_sweep_range group;
    int64_t group_tile;
    int32_t group_sweeps;
    croc_scratch scratches[2];
} croc_sweeps;

/* Where one sweep's rotations go. */
typedef struct {
    croc_rotation_tile *tiles;
    uint64_t number, first_step;
} croc_sweep;

/* The vectors start as the identity. Side 0 is the left, and 1 the right. The caller closes the sweeps, after a failure
 * too. */
croc_result croc_open_sweeps(croc_context *context, int64_t order, int32_t first_side, int32_t sides,
                             croc_sweeps *sweeps);
croc_result croc_close_sweeps(croc_sweeps *sweeps, croc_result result);

croc_result croc_begin_sweep(croc_sweeps *sweeps, croc_sweep_range path, croc_sweep *sweep);

/* Rotates the path's columns x and y, at `place` and after it, into cosine * x + sine * y and cosine * y - sine * x. */
static inline void croc_record_rotation(const croc_sweep *sweep, int32_t side, int64_t place, croc_rotation rotation) {
    uint64_t step = sweep->first_step + (uint64_t)place;
    sweep->tiles[step / CROC_TILE_SWEEPS].rotations[side][sweep->number * CROC_TILE_SWEEPS + step % CROC_TILE_SWEEPS] =
        rotation;
}

/* Queues all that has been recorded. */
croc_result croc_apply_sweeps(croc_sweeps *sweeps);

#endif
