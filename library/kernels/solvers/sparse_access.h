/* How the sparse kernels reach their arrays. */
#ifndef CROC_SPARSE_ACCESS_H
#define CROC_SPARSE_ACCESS_H

#include "collectives.h"
#include "sparse_args.h"

INLINE GLOBAL uint32_t *indices_at(uint64_t address) {
    return (GLOBAL uint32_t *)address;
}

INLINE GLOBAL acc_t *values_at(uint64_t address) {
    return (GLOBAL acc_t *)address;
}

INLINE acc_t value_of(const croc_scalar *bits) {
    acc_t number;
    __builtin_memcpy(&number, bits, sizeof number);
    return number;
}

/* A product reads its matrix once, so these loads are the first to leave the caches, and the vector stays. */
#if defined(__AMDGPU__)

INLINE uint32_t stream_index(GLOBAL const uint32_t *address) {
    return __builtin_nontemporal_load(address);
}

INLINE real stream_real(GLOBAL const real *address) {
    return __builtin_nontemporal_load(address);
}

#else

INLINE uint32_t stream_index(GLOBAL const uint32_t *address) {
    uint32_t index = 0;
    __asm__ volatile("ld.global.cs.u32 %0, [%1];" : "=r"(index) : "l"(address));
    return index;
}

INLINE real stream_real(GLOBAL const real *address) {
    real value = 0;
    __asm__ volatile(BY_PRECISION("ld.global.cs.f32 %0, [%1];", "ld.global.cs.f64 %0, [%1];")
                     : BY_PRECISION("=f", "=d")(value)
                     : "l"(address));
    return value;
}

#endif

INLINE acc_t stream_value(GLOBAL const acc_t *address) {
    GLOBAL const real *parts = (GLOBAL const real *)address;
    return from_parts(stream_real(parts), IS_COMPLEX ? stream_real(parts + 1) : 0);
}

#endif
