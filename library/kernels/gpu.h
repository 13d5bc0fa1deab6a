/* All that differs between GPU vendors in freestanding C, and between that and OpenCL C.
 *
 * A kernel starts with the line `KERNEL name(const block args) {` and ends with a brace in the first column, since the
 * OpenCL binding compiles each alone, under a first line of its own. device/opencl/blocks.c must know its block. */
#ifndef CROC_GPU_H
#define CROC_GPU_H

#include "portable_args.h"

#define INLINE static inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))

#if defined(__OPENCL_C_VERSION__)
#include "opencl_c.h"
#else

#define GLOBAL __attribute__((address_space(1)))
#define SHARED __attribute__((address_space(3)))
#define SHARED_STORAGE static SHARED __attribute__((loader_uninitialized, aligned(16)))
#define CONSTANT static const
#define HAS_WARPS 1

INLINE float widen_half(uint16_t bits) {
    return (float)__builtin_bit_cast(_Float16, bits);
}

INLINE uint16_t round_to_half(float value) {
    return __builtin_bit_cast(uint16_t, (_Float16)value);
}

#if defined(__AMDGPU__)

#if __has_attribute(device_kernel)
#define ENTRY device_kernel
#else
#define ENTRY amdgpu_kernel
#endif
/* CMakeLists.txt gives the workgroup size, since LLVM 19 refuses the attribute for it in C. */
#define KERNEL __attribute__((ENTRY, visibility("protected"))) void

INLINE void grid_dependency_wait(void) {
}

INLINE void launch_dependents(void) {
}

INLINE uint32_t thread_id(void) {
    return __builtin_amdgcn_workitem_id_x();
}

INLINE uint32_t group_id(void) {
    return __builtin_amdgcn_workgroup_id_x();
}

/* Orders shared memory only, so that global loads stay in flight across it. An older ROCm's compiler orders all. */
#if __clang_major__ >= 19
#define FENCED "workgroup", "local"
#else
#define FENCED "workgroup"
#endif

INLINE void barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, FENCED);
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, FENCED);
}

enum { AGENT_SCOPE = 4 }; /* HIP's name for it is a macro of that language alone */

/* A butterfly shuffle: the word of lane (own ^ lane_mask), where the mask is below 32. All 32 lanes must make the call.
 */
INLINE uint32_t shuffle_xor_word(uint32_t word, uint32_t lane_mask) {
    return (uint32_t)__builtin_amdgcn_ds_bpermute((int)((thread_id() ^ lane_mask) * 4), (int)word);
}

/* Relaxed atomics at device scope, for words that workgroups share while they run. They order nothing else. */
INLINE uint64_t load_relaxed(GLOBAL const uint64_t *word) {
    return __hip_atomic_load(word, __ATOMIC_RELAXED, AGENT_SCOPE);
}

/* NOLINTBEGIN(readability-non-const-parameter): the check does not see that these builtins write */
INLINE void store_relaxed(GLOBAL uint64_t *word, uint64_t value) {
    __hip_atomic_store(word, value, __ATOMIC_RELAXED, AGENT_SCOPE);
}

/* Returns the count before. */
INLINE uint32_t atomic_increment(GLOBAL uint32_t *counter) {
    return __hip_atomic_fetch_add(counter, 1, __ATOMIC_RELAXED, AGENT_SCOPE);
}
/* NOLINTEND(readability-non-const-parameter) */

/* Sleeps for about a microsecond, between two polls. */
INLINE void back_off(void) {
    __builtin_amdgcn_s_sleep(24);
}

#else

#define KERNEL __attribute__((nvptx_kernel, visibility("default"))) void

INLINE void grid_dependency_wait(void) {
#ifdef DEPENDENT_LAUNCH
    __asm__ volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

INLINE void launch_dependents(void) {
#ifdef DEPENDENT_LAUNCH
    __asm__ volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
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

INLINE uint32_t shuffle_xor_word(uint32_t word, uint32_t lane_mask) {
    return (uint32_t)__nvvm_shfl_sync_bfly_i32(~0U, (int)word, (int)lane_mask, 31);
}

INLINE uint64_t load_relaxed(GLOBAL const uint64_t *word) {
    uint64_t value = 0;
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

INLINE void store_relaxed(GLOBAL uint64_t *word, uint64_t value) {
    __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(word), "l"(value) : "memory");
}

INLINE uint32_t atomic_increment(GLOBAL uint32_t *counter) {
    return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

INLINE void back_off(void) {
    __asm__ volatile("nanosleep.u32 700;");
}

#endif
#endif

/* Under programmatic dependent launch a kernel starts while the one before it still runs, so each waits first. Only
 * then may the next start, which may be the program's own and count on all but its predecessor being done. */
INLINE void grid_dependency_sync(void) {
    grid_dependency_wait();
    launch_dependents();
}

#endif
