/* What kernelgen must know of library/kernels/tiled.c, to check a row and count its shared memory. */
#ifndef CROC_TILED_LAYOUT_H
#define CROC_TILED_LAYOUT_H

enum {
    /* A wave is a unit of layout alone. Only the matrix unit needs the hardware's to be the same. */
    CROC_TILED_LANES_M = 8,
    CROC_TILED_LANES_N = 4,
    CROC_TILED_WAVE = CROC_TILED_LANES_M * CROC_TILED_LANES_N,

    CROC_TILED_MMA_K = 4,
    CROC_TILED_RUN_BYTES = 16, /* of sums, which one thread loads together */
    CROC_TILED_STAGES = 2,
    CROC_TILED_PADDING_BYTES = 32 /* after each k of a stage, so that four of them start in different banks */
};

#endif
