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
