#include "matrix.h"

#include "launch.h"
#include "portable_args.h"
#include "shape.h"

enum {
    THREAD_BITS = 8,
    MOST_TEAM_BITS = 5,
    LEAST_PARTS_PER_TEAM = 4, /* which one thread loads at once */
    BUSY_THREADS_PER_UNIT = 1024
};

_Static_assert(1 << THREAD_BITS == CROC_PORTABLE_THREADS, "tiles are cut from the bits of a thread's number");

static croc_result launch_tiles(const croc_queue *queue, croc_launch launch, const croc_problem *problem,
                                uint32_t tile_m, uint32_t tile_n) {
    const croc_kernel_traits traits = {.tile_m = tile_m, .tile_n = tile_n, .band_height = UINT32_MAX, .cluster = 1};
    launch.traits = &traits;
    launch.layout = CROC_ANY_LAYOUT;
    launch.splits = 1;
    return croc_launch_run(queue, &launch, problem);
}

/* Each thread takes `run` elements of a column. A tile is as tall as it can be without leaving many idle. */
static croc_result launch_chunks(const croc_queue *queue, croc_launch launch, const croc_problem *problem,
                                 uint32_t run) {
    uint64_t chunks = croc_ceil((uint64_t)problem->m, run);
    uint32_t place_bits = THREAD_BITS - launch.team_bits;
    while (launch.row_bits < place_bits && (uint64_t)1 << launch.row_bits < chunks) {
        launch.row_bits++;
    }
    while (launch.row_bits > 3 && 1U << (place_bits - launch.row_bits) < problem->n &&
           -chunks % (1U << launch.row_bits) > chunks / 8) {
        launch.row_bits--;
    }
    return launch_tiles(queue, launch, problem, run << launch.row_bits, 1U << (place_bits - launch.row_bits));
}

croc_result croc_matrix_map(const croc_queue *queue, croc_catalog *catalog, const croc_problem *problem, uint32_t parts,
                            int64_t part_stride) {
    croc_type accumulator = croc_types[problem->d.type].accumulator;
    uint32_t run = CROC_CHUNK_BYTES / croc_types[accumulator].bytes;
    croc_launch launch = {.function = &catalog->matrix[accumulator].map, .split_stride = part_stride, .parts = parts};

    /* A small matrix with many split-K partials would leave a few threads with a long chain of loads each. */
    double threads = (double)croc_ceil((uint64_t)problem->m, run) * (double)problem->n * (double)problem->batches;
    while (launch.team_bits < MOST_TEAM_BITS && parts >> launch.team_bits > LEAST_PARTS_PER_TEAM &&
           threads * (2U << launch.team_bits) <= queue->device->units * BUSY_THREADS_PER_UNIT) {
        launch.team_bits++;
    }
    return launch_chunks(queue, launch, problem, run);
}

croc_result croc_matrix_pack(const croc_queue *queue, croc_catalog *catalog, const croc_problem *problem) {
    const croc_type_info *type = &croc_types[problem->a.type];
    croc_matrix_kernels *kernels = &catalog->matrix[type->accumulator];
    if (problem->a.type == problem->d.type && problem->a.at.row_stride == type->bytes) {
        return launch_chunks(queue, (croc_launch){.function = &kernels->copy}, problem, CROC_CHUNK_BYTES / type->bytes);
    }
    return launch_tiles(queue, (croc_launch){.function = &kernels->pack}, problem, CROC_PACK_TILE, CROC_PACK_TILE);
}
