#!/usr/bin/env bash
# The library on the machine's first OpenCL device: a few routines, the disk cache, and the choice of runtime.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
export CROCBLAS_RUNTIME=OpenCL CROCBLAS_KERNEL_CACHE=$scratch/cache

# check FUNCTION TYPE [OPTION]...
check() {
    expect 0 'norm_error' "$bin/rocblas-bench" -f "$1" -r "$2" -m 70 -n 70 -k 33 -v 1 -i 1 -j 0 "${@:3}"
}

check axpy s
expect 0 '^[0-9a-f]{16}-opencl-croc_axpy-f32-[0-9a-f]{16}$' ls cache
also . 1
kernel=(cache/*)
before=$(stat -c '%i %s' "$kernel")
check axpy s
expect 0 "^$before\$" stat -c '%i %s' "$kernel"
truncate --size 100 "$kernel"
check axpy s
expect 0 '^[0-9]{4}' stat -c %s "$kernel"
touch blocked
CROCBLAS_KERNEL_CACHE=$scratch/blocked/cache check axpy s

# These are the kernels that differ where there are no warp shuffles.
check nrm2 d -n 100000
check iamax s --incx 3
check trsv_strided_batched d --batch_count 3
check trsm s
check swap z -n 4001

expect 0 'PASSED.* 3 tests' "$bin/rocblas-test" --gtest_filter='OpenCl.*'
expect 0 'target: +opencl' "$bin/crocblas-info" --device 0

mkdir none
OCL_ICD_VENDORS=$scratch/none expect 1 'no GPU: libOpenCL.so.1 finds no device' "$bin/crocblas-info"
CROCBLAS_RUNTIME=vulkan expect 1 "CROCBLAS_RUNTIME is 'vulkan'" "$bin/crocblas-info"
CROCBLAS_RUNTIME=hip expect 0 "target: +$target" "$bin/gfxsim" --arch "$target" -- "$bin/crocblas-info"
finish
