/* A warp vote. */
#ifndef CROC_VOTE_H
#define CROC_VOTE_H

#include "gpu.h"

#if HAS_WARPS

/* Whether it holds in any lane. All 32 must make the call, and on AMD any others of the wave that make it count too. */
INLINE bool warp_any(bool condition) {
#if defined(__AMDGPU__)
    enum { NOT_EQUAL = 33 }; /* LLVM's number for the comparison */
    return __builtin_amdgcn_uicmp(condition, 0, NOT_EQUAL) != 0;
#else
    return __nvvm_vote_any_sync(~0U, condition);
#endif
}

#endif
#endif
