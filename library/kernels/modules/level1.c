#include "level1/map.h"
#include "level1/reduce.h"
#include "rotation.h"

KERNEL croc_dot(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(DOT, &args, warp_partials);
}

KERNEL croc_asum(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(ASUM, &args, warp_partials);
}

KERNEL croc_nrm2(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(NRM2, &args, warp_partials);
}

KERNEL croc_iamax(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(IAMAX, &args, warp_partials);
}

KERNEL croc_iamin(const croc_reduce_args args) {
    SHARED_STORAGE partial warp_partials[WARPS];
    reduce(IAMIN, &args, warp_partials);
}

KERNEL croc_make_rotations(const croc_rotation_args args) {
    int64_t batch = begin(&args.grid).item * THREADS + thread_id();
    if (batch >= args.count) {
        return;
    }
    cell cells[CROC_ROTATION_CELLS] = {0};
#pragma unroll
    for (uint32_t i = 0; i < CROC_ROTATION_CELLS; i++) {
        if (i < rotation_inputs(!IS_COMPLEX && args.is_modified)) {
            acc_t value = read_element(start_of(&args.cells[i], batch), ACC_TYPE);
            cells[i] = (cell){real_part(value), imaginary_part(value)};
        }
    }
    uint32_t written = make_rotation(cells, IS_COMPLEX, sizeof(real) == sizeof(float), args.is_modified);
#pragma unroll
    for (uint32_t i = 0; i < CROC_ROTATION_CELLS; i++) {
        if (written >> i & 1) {
            write_element(start_of(&args.cells[i], batch), i == CELL_C ? REAL_TYPE : ACC_TYPE,
                          from_parts((real)cells[i].re, (real)cells[i].im));
        }
    }
}
