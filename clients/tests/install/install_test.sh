#!/usr/bin/env bash
# An installed tree works after it is moved: its tools, and a HIP program that finds it by CMake or by pkg-config.
samples=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../samples")
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"

expect 0 'librocblas.so.5' env DESTDIR="$scratch/staged" cmake --install "$bin/.." --prefix /opt/rocm
mv staged/opt/rocm moved
tree=$scratch/moved
simulate() { "$tree/bin/gfxsim" --arch "$target" -- "$@"; }

expect 0 ',[0-9.e-]+$' simulate "$tree/bin/rocblas-bench" -f gemm -r s -m 33 -n 17 -k 9 -v 1
expect 0 "$tree/bin/../lib/librocblas.so.5" ldd "$tree/bin/rocblas-bench"
expect 0 'PASSED' simulate "$tree/bin/rocblas-test" --gtest_filter='Legacy.*'
expect 0 'gemm_f32_NN' "$tree/bin/kernelgen" --dump "$tree/lib/rocblas/library/$target.dat"
expect 0 '^gfxsim \\- run HIP programs' cat "$tree/share/man/man1/gfxsim.1"
expect 0 '^librocblas.so$' ls "$tree/lib"
also 'amdhip64|netlib|clblast|hipblaslt|magma' 0
expect 0 '/rocblas.h$' find "$tree/include" "$tree/lib"
also '/(lib)?(magma|hipblaslt)|-(solver|fused)_' 0

expect 0 'netlib/libblas.so.3' cmake --install "$bin/.." --prefix "$tree" --component netlib
expect 0 '^crocBLAS: 2 calls ran on device 0' simulate env CROCBLAS_OFFLOAD_MIN_FLOPS=0 CROCBLAS_OFFLOAD_REPORT=1 \
    "$bin/../libexec/netlib-timer" "$tree/lib/netlib/libblas.so.3" 33 17 9 1 1

expect 0 "rocblas 5.2.0 in $tree/include" cmake -S "$samples/project" -B project -G Ninja \
    -DCMAKE_PREFIX_PATH="$tree" -DCMAKE_CXX_COMPILER=hipcc -DCMAKE_CXX_FLAGS="--offload-arch=$target"
expect 0 'Linking' cmake --build project
expect 0 '^0 of 6000 elements are wrong' simulate project/example

read -ra flags < <(PKG_CONFIG_PATH="$tree/lib/pkgconfig" pkg-config --cflags --libs rocblas)
hipcc --offload-arch="$target" "$samples/example_hip.hip" "${flags[@]}" -o example >output 2>&1 || fail 'hipcc with pkg-config'
LD_LIBRARY_PATH=$tree/lib expect 0 '^0 of 6000 elements are wrong' simulate ./example
if [[ -d $tree/rocblas/lib ]]; then
    LD_LIBRARY_PATH=$tree/rocblas/lib expect 0 '^0 of 6000 elements are wrong' simulate ./example
fi
finish
