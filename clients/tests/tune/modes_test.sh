#!/usr/bin/env bash
# The tuner's rows for 8-bit floats, by mode and by pair of types, on a catalog whose costs mislead the selector.
source "$(dirname "$0")/../expect.sh"

large=gemm_f8fnuz_TN_128x128x64_w2x2
small=gemm_f8fnuz_TN_32x32x64_w1x1
cat >logic.yaml <<END
version: 1
targets: [$target]
source: modelled
machine: {bytes_per_cycle: 1000, launch_cycles: 1000000}
kernels:
  - {types: [f8fnuz], layouts: [TN], tile: 128x128x64, waves: 2x2, step_cycles: 1, latency_cycles: 1, tile_cycles: 1}
  - {types: [f8fnuz], layouts: [TN], tile: 32x32x64, waves: 1x1}
END
mkdir catalog
ln -s "$catalog/$target"-*-*.co catalog
generate=("$bin/kernelgen" --target "$target" --logic logic.yaml --output catalog)
"${generate[@]}" || exit
export CROCBLAS_CATALOG=$PWD/catalog

tune() {
    "$bin/gfxsim" --arch "$target" --estimate -- "$bin/rocblas-gemm-tune" --yaml products.log "$@"
}
# After a kernel for each product, in their order.
products=("--b_type f8_fnuz_r" "--b_type f8_fnuz_r --fast_accum" "--b_type bf8_fnuz_r")
runs() {
    for flags in "${products[@]}"; do
        read -ra words <<<"$flags"
        HIPBLASLT_LOG_MASK=40 expect 0 "kernel=$1 " "$bin/gfxsim" --arch "$target" -- "$bin/hipblaslt-bench" -v -i 1 -j 0 \
            -m 64 -n 64 -k 512 --transA T --a_type f8_fnuz_r --c_type f32_r --d_type f32_r "${words[@]}"
        also crocBLAS: 0
        cat output >>products.log
        shift
    done
}

runs $large $large $large
expect 0 '^3 tuned, 0 done before' tune --output tuned.csv
also 'f8 by bf8 TN 64x64x512, batch 1, plain: ' 1
expect 0 '^0 tuned, 3 done before' tune --output tuned.csv --logic exact.yaml
ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=tuned.csv runs $small $small $small
grep -v ',plain,f8_r,f8_r,' tuned.csv >some.csv
ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=some.csv runs $large $small $small

sed -i '/mode: fast/d' exact.yaml
"${generate[@]}" --exact exact.yaml || exit
runs $small $large $small
finish
