/* laswp: the row interchanges that a list of pivots names. */
#ifndef CROC_LASWP_H
#define CROC_LASWP_H

#include "lu_panel.h"

/* Swaps follow one another, so each thread traces one of the rows that a round of them touches back to its source. */
KERNEL croc_laswp(const croc_laswp_args args) {
    enum { ROUND = THREADS / 2 };
    SHARED_STORAGE uint32_t pairs[ROUND][2];
    task work = begin(&args.grid);
    uint64_t start = start_of(&args.a, work.batch);
    int64_t first_column = work.item * CROC_SWAP_COLUMNS;
    for (uint32_t done = 0; done < (uint32_t)args.count; done += ROUND) {
        uint32_t left = (uint32_t)args.count - done;
        uint32_t swap = thread_id() / 2;
        uint32_t row = 0;
        if (swap < left) {
            uint32_t index = args.is_backward ? left - 1 - swap : done + swap;
            row = thread_id() % 2 ? (uint32_t)*pivot_at(&args.pivots, work.batch, index) - 1
                                  : (uint32_t)args.first + index;
            pairs[swap][thread_id() % 2] = row;
        }
        barrier();
        uint32_t source = row;
#pragma unroll 4
        for (uint32_t later = swap >= left ? 0 : left < ROUND ? left : ROUND; later > 0; later--) {
            source = position_after_swap(source, pairs[later - 1][0], pairs[later - 1][1]);
        }
        acc_t values[CROC_SWAP_COLUMNS];
#pragma unroll
        for (uint32_t i = 0; i < CROC_SWAP_COLUMNS; i++) {
            bool moves = source != row && first_column + i < args.columns;
            values[i] = load_if(moves, element_at(&args.a, start, source, first_column + i));
        }
        global_barrier();
#pragma unroll
        for (uint32_t i = 0; i < CROC_SWAP_COLUMNS; i++) {
            if (source != row && first_column + i < args.columns) {
                write_element((uint64_t)element_at(&args.a, start, row, first_column + i), ACC_TYPE, values[i]);
            }
        }
        global_barrier();
    }
}

#endif
