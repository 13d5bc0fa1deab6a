#!/usr/bin/env bash
# The tiled GEMM on the machine's first OpenCL device: some of its rows, the choice of table, the tuner and the bench.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
export CROCBLAS_RUNTIME=opencl CROCBLAS_KERNEL_CACHE=$scratch/cache
problem=(-r s -m 70 -n 50 -k 300 --transposeB T --flush_batch_count 2)
bench() { "$bin/rocblas-bench" "${problem[@]}" "$@"; }

expect 0 'file: +opencl.*\.dat' "$bin/crocblas-info" --device 0

# Each type and each layout, from the default table. PoCL takes seconds to compile a row.
mkdir default
cp "$catalog/opencl.dat" default
CROCBLAS_CATALOG=default expect 0 'PASSED.* 5 tests' "$bin/rocblas-test" \
    --gtest_filter='Kernel.*_f16_TN_32x*:Kernel.*_f32_NT_128x*:Kernel.*_f64_TT_64x8x*:Kernel.*_c32_NN_16x*:Kernel.*_c64_TN_16x*'

# table ROW...
table() {
    printf '%s\n' 'version: 1' 'targets: [opencl]' 'source: modelled' \
        'machine: {bytes_per_cycle: 400, launch_cycles: 10000}' 'kernels:' >logic.yaml
    printf '  - {types: [f32], layouts: [NT], %s}\n' "$@" >>logic.yaml
    "$bin/kernelgen" --target opencl --logic logic.yaml --output own >output 2>&1 || fail "kernelgen on $*"
}
export CROCBLAS_CATALOG=own

# The model is told to like the first row, so that only an override can bring the second.
table 'tile: 8x4x4, waves: 1x1, step_cycles: 1, latency_cycles: 1, tile_cycles: 1' 'tile: 128x64x8, waves: 2x2'
expect 0 ',0,gemm_f32_NT_8x4x4_w1x1,' bench --splits 1 --time_ms 0
expect 0 '^1 tuned' "$bin/rocblas-gemm-tune" "${problem[@]}" --kernels _w --splits 1 --time_ms 1 --output tuned.csv
also 'batch 1: [3-9] timed'
expect 0 '^2,opencl,N,T,70,50,300,' cat tuned.csv
{ head -n 1 tuned.csv && echo 2,opencl,N,T,70,50,300,1,0,0,any,f32_r,f32_r,f32_r,gemm_f32_NT_128x64x8_w2x2,1,0,0; } >rows.csv
ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=rows.csv expect 0 ',0,gemm_f32_NT_128x64x8_w2x2,1,[0-9]' bench --splits 1 --time_ms 0

expect 0 'times the speed of CLBlast' bench --compare clblast --time_ms 1
also ',clblast_us,clblast_tflops,clblast_error,ratio$'
CROCBLAS_BENCH_CLBLAST=$bin/../lib/librocblas.so.5 expect 1 'is not the original CLBlast' bench --compare clblast
CROCBLAS_BENCH_CLBLAST=absent.so expect 1 'cannot load CLBlast' bench --compare clblast

# Only NVIDIA's compiler takes this row.
table 'tile: 32x32x16, waves: 1x1, multiplier: mma, step_cycles: 1, latency_cycles: 1, tile_cycles: 1'
if ! "$bin/crocblas-info" --device 0 | grep -q NVIDIA; then
    expect 0 ',0,gemm_f32_any_64x64x16,[0-9]+,[0-9]' bench --splits 1 --time_ms 1
    also 'a slower kernel will stand in for gemm_f32_NT_32x32x16_w1x1_mma' 1
fi

rm own/opencl.dat
expect 0 ',0,gemm_f32_any_64x64x16,[0-9]+,[0-9]' bench --splits 1 --time_ms 0
also 'cannot use own/opencl.dat' 1
finish
