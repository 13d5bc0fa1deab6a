/* A barrier that orders the workgroup's accesses to global memory too. */
#ifndef CROC_GLOBAL_BARRIER_H
#define CROC_GLOBAL_BARRIER_H

#include "gpu.h"

/* opencl_c.h has OpenCL's. */
#if !defined(__OPENCL_C_VERSION__)

INLINE void global_barrier(void) {
#if defined(__AMDGPU__)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
#else
    barrier();
#endif
}

#endif
#endif
