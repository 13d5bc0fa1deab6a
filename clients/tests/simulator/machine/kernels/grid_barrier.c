/* A kernel in which every workgroup waits for all the others, round after round. */
#include "grid_barrier.h"

static __attribute__((address_space(3), loader_uninitialized)) uint32_t own_value;

static void barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/* A value starts as its workgroup's number. Each round multiplies it by three, and adds the sum of them all. */
__attribute__((amdgpu_kernel, visibility("default"))) void cross_grid_barrier(grid_barrier m) {
    uint32_t group = __builtin_amdgcn_workgroup_id_x(), item = __builtin_amdgcn_workitem_id_x(), value = group;
    uint32_t awaited = m.groups + !!(m.flaws & GRID_BARRIER_AWAITS_ONE_TOO_MANY);
    for (uint32_t round = 0; round < GRID_BARRIER_ROUNDS; round++) {
        uint32_t *slots = m.slots + (m.flaws & GRID_BARRIER_REUSES_SLOTS ? 0 : round % 2 * m.groups);
        if (item == GRID_BARRIER_GROUP_SIZE - 1) {
            own_value = 3 * value;
            __atomic_store_n(&slots[group], value, __ATOMIC_RELAXED);
            __atomic_fetch_add(m.arrivals, 1, __ATOMIC_RELEASE);
            while (__atomic_load_n(m.arrivals, __ATOMIC_ACQUIRE) < (round + 1) * awaited) {
                if (!(m.flaws & GRID_BARRIER_SPINS)) {
                    __builtin_amdgcn_s_sleep(1);
                }
            }
        }
        barrier();
        value = own_value;
        for (uint32_t other = 0; other < m.groups; other++) {
            value += __atomic_load_n(&slots[other], __ATOMIC_RELAXED);
        }
        if (!(m.flaws & GRID_BARRIER_LACKS_LOCAL_BARRIER)) {
            barrier();
        }
    }
    m.results[group * GRID_BARRIER_GROUP_SIZE + item] = value;
}
