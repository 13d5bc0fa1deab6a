/* All that differs between GPU vendors in freestanding C. */
#ifndef CROC_GPU_H
#define CROC_GPU_H

#include "portable_args.h"

#define INLINE static inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))
#define GLOBAL __attribute__((address_space(1)))
#define SHARED __attribute__((address_space(3)))
#define SHARED_STORAGE static SHARED __attribute__((loader_uninitialized, aligned(16)))

#if defined(__AMDGPU__)

#if __has_attribute(device_kernel)
#define ENTRY device_kernel
#else
#define ENTRY amdgpu_kernel
#endif
#define KERNEL                                                                                                         \
    __attribute__((ENTRY, visibility("protected"),                                                                     \
                   amdgpu_flat_work_group_size(CROC_PORTABLE_THREADS, CROC_PORTABLE_THREADS))) void

INLINE void await_earlier_kernels(void) {
}

INLINE uint32_t thread_id(void) {
    return __builtin_amdgcn_workitem_id_x();
}

INLINE uint32_t group_id(void) {
    return __builtin_amdgcn_workgroup_id_x();
}

/* Orders shared memory only, so that global loads stay in flight across it. */
INLINE void barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
}

/* The word of lane (own ^ lane_mask), where the mask is below 32. All 32 lanes must make the call. */
INLINE uint32_t exchange_word(uint32_t word, uint32_t lane_mask) {
    return (uint32_t)__builtin_amdgcn_ds_bpermute((int)((thread_id() ^ lane_mask) * 4), (int)word);
}

#else

#define KERNEL __attribute__((nvptx_kernel, visibility("default"))) void

/* The library lets a kernel start while the one before it still runs, so each calls this first. */
INLINE void await_earlier_kernels(void) {
    __asm__ volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
}

INLINE uint32_t thread_id(void) {
    return (uint32_t)__nvvm_read_ptx_sreg_tid_x();
}

INLINE uint32_t group_id(void) {
    return (uint32_t)__nvvm_read_ptx_sreg_ctaid_x();
}

INLINE void barrier(void) {
    __syncthreads();
}

INLINE uint32_t exchange_word(uint32_t word, uint32_t lane_mask) {
    return (uint32_t)__nvvm_shfl_sync_bfly_i32(~0U, (int)word, (int)lane_mask, 31);
}

#endif
#endif
