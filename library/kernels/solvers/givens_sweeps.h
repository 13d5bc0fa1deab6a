/* Applies the rotations of QR sweeps to singular vectors. */
#ifndef CROC_GIVENS_SWEEPS_H
#define CROC_GIVENS_SWEEPS_H

#include "collectives.h"
#include "spectral_args.h"

#if defined(ACC_f64)

enum { SWEEPS = CROC_TILE_SWEEPS };

_Static_assert(SWEEPS *SWEEPS == THREADS, "each thread stages one rotation of a tile");

/* Registers cannot be indexed, so each sweep takes its element from the front of `held`, and leaves one at the back. */
INLINE void pass_through_sweeps(double passing[SWEEPS], double held[SWEEPS], SHARED const croc_rotation *rotations) {
#pragma nounroll
    for (uint32_t sweep = 0; sweep < SWEEPS; sweep++) {
        double earlier = held[0];
#pragma unroll
        for (uint32_t step = 0; step < SWEEPS; step++) {
            SHARED const croc_rotation *by = &rotations[sweep * SWEEPS + step];
            double later = passing[step];
            passing[step] = by->cosine * earlier + by->sine * later;
            earlier = __builtin_fma(-by->sine, earlier, by->cosine * later);
        }
#pragma unroll
        for (uint32_t i = 0; i < SWEEPS; i++) {
            held[i] = i + 1 < SWEEPS ? held[i + 1] : earlier;
        }
    }
}

/* A thread takes one row through all the tiles. A batch is a side. */
KERNEL croc_apply_sweeps(const croc_sweep_args args) {
    SHARED_STORAGE croc_rotation staged[2][THREADS];
    task work = begin(&args.grid);
    int64_t row = work.item * THREADS + thread_id();
    uint64_t start = start_of(&args.vectors, work.batch);
    double held[SWEEPS] = {0};
    for (uint32_t i = 0; i < args.count; i++) {
        GLOBAL const croc_rotation_tile *tile = (GLOBAL const croc_rotation_tile *)args.tiles + i;
        GLOBAL const croc_rotation *own = &tile->rotations[args.first_side + work.batch][thread_id()];
        int32_t column = tile->column, direction = tile->direction;
        int32_t loads = row < args.rows ? tile->loads : 0, stores = tile->stores;
        double passing[SWEEPS];
#pragma unroll
        for (int32_t step = 0; step < SWEEPS; step++) {
            passing[step] = load_if(step < loads, element_at(&args.vectors, start, row, column + direction * step));
        }
        staged[i % 2][thread_id()].cosine = own->cosine;
        staged[i % 2][thread_id()].sine = own->sine;
        barrier();
        if (row < args.rows) {
            pass_through_sweeps(passing, held, staged[i % 2]);
#pragma unroll
            for (int32_t step = 0; step < SWEEPS; step++) {
                if (step < stores) {
                    *element_at(&args.vectors, start, row, column + direction * (step - SWEEPS)) = passing[step];
                }
            }
        }
    }
}

#endif
#endif
