/* What gpu.h gives, in OpenCL C 1.2. The kernels keep to that language: they have no pointers to functions, and each
 * declares its own shared storage. */
#ifndef CROC_OPENCL_C_H
#define CROC_OPENCL_C_H

#define GLOBAL global
#define SHARED local
#define SHARED_STORAGE local __attribute__((aligned(16)))
#define CONSTANT constant

/* No threads are known to run in lockstep, so there is no shuffle_xor_word, and workgroups cannot wait for each other.
 */
#define HAS_WARPS 0

INLINE void grid_dependency_wait(void) {
}

INLINE void launch_dependents(void) {
}

INLINE uint32_t thread_id(void) {
    return (uint32_t)get_local_id(0);
}

INLINE uint32_t group_id(void) {
    return (uint32_t)get_group_id(0);
}

INLINE void croc_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void global_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* These two convert without cl_khr_fp16. */
INLINE float widen_half(uint16_t bits) {
    return vload_half(0, (const half *)&bits);
}

INLINE uint16_t round_to_half(float value) {
    uint16_t bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return bits;
}

/* The language has its own functions of these names. */
#undef barrier
#undef distance
#define barrier croc_barrier
#define distance croc_distance

/* Not every device's compiler can lower Clang's names. */
#define __builtin_copysign copysign
#define __builtin_fabs fabs
#define __builtin_fabsf fabs
#define __builtin_floorf floor
#define __builtin_fmin fmin
#define __builtin_fminf fmin
#define __builtin_rintf rint
#define __builtin_sqrt sqrt
#define __builtin_sqrtf sqrt

#endif
