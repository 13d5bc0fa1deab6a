/* Barriers and warp reductions for the solvers. A warp is 32 threads here, on every target. */
#ifndef CROC_COLLECTIVES_H
#define CROC_COLLECTIVES_H

#include "access.h"
#include "global_barrier.h"
#include "magnitude_bits.h"

enum { LANE_BITS = 5, LANES = 1 << LANE_BITS, WARPS = THREADS / LANES };

/* Orders a warp's accesses to shared memory. */
INLINE void warp_barrier(void) {
#if defined(__AMDGPU__)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
    __nvvm_bar_warp_sync(~0U);
#endif
}

INLINE uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

INLINE uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* All 32 lanes make the call. */
INLINE uint32_t warp_max(uint32_t word) {
#if defined(__AMDGPU__)
    enum { SWAP_LANES = 0xb1, SWAP_PAIRS = 0x4e, MIRROR_EIGHT = 0x141, MIRROR_SIXTEEN = 0x140, ALL = 15 };
    word = max_u32(word, (uint32_t)__builtin_amdgcn_update_dpp(0, (int)word, SWAP_LANES, ALL, ALL, true));
    word = max_u32(word, (uint32_t)__builtin_amdgcn_update_dpp(0, (int)word, SWAP_PAIRS, ALL, ALL, true));
    word = max_u32(word, (uint32_t)__builtin_amdgcn_update_dpp(0, (int)word, MIRROR_EIGHT, ALL, ALL, true));
    word = max_u32(word, (uint32_t)__builtin_amdgcn_update_dpp(0, (int)word, MIRROR_SIXTEEN, ALL, ALL, true));
    return max_u32(word, shuffle_xor_word(word, LANES / 2));
#else
    return __nvvm_redux_sync_umax(word, -1);
#endif
}

INLINE acc_t warp_sum(acc_t value) {
#pragma unroll
    for (uint32_t mask = 1; mask < LANES; mask *= 2) {
        value = add(value, shuffle_xor(value, mask));
    }
    return value;
}

/* Or 0. It goes by parts, since clang may keep a struct that it copies whole in memory. */
INLINE acc_t load_if(bool is_there, GLOBAL const acc_t *element) {
    GLOBAL const real *parts = (GLOBAL const real *)element;
    return is_there ? from_parts(parts[0], parts[IS_COMPLEX]) : from_real(0);
}

/* The address of an element of a dense view, from the start of its batch. */
INLINE GLOBAL acc_t *element_at(const croc_view *view, uint64_t start, int64_t row, int64_t column) {
    return (GLOBAL acc_t *)(start + (uint64_t)(row * view->at.row_stride + column * view->at.column_stride));
}

#endif
