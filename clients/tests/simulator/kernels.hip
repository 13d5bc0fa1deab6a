/* Kernels for the runtime's tests. They need no HIP header, so the project's own clang builds them for any target. */
#define KERNEL extern "C" __attribute__((global))

__attribute__((device)) int bias = 5;

KERNEL void add(int *values, char amount, long count) {
    long index = (long)__builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
    if (index < count) {
        values[index] += amount;
    }
}

KERNEL void read_bias(int *result) {
    *result = bias;
}

KERNEL void store_byte(char *place) {
    *place = 1;
}

KERNEL __attribute__((amdgpu_flat_work_group_size(1, 64))) void narrow() {
}

KERNEL void spin(const volatile int *flag) {
    while (*flag != 0) {
    }
}

struct gathering {
    int *counts; /* of arrivals, and then of the rounds that each workgroup has seen complete */
    int groups, rounds;
};

KERNEL void gather(gathering g) {
    for (int round = 1; round <= g.rounds && __builtin_amdgcn_workitem_id_x() == 0; round++) {
        __hip_atomic_fetch_add(g.counts, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
        while (__hip_atomic_load(g.counts, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) < round * g.groups) {
            __builtin_amdgcn_s_sleep(1);
        }
        g.counts[1 + __builtin_amdgcn_workgroup_id_x()]++;
    }
}
