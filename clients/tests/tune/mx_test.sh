#!/usr/bin/env bash
# The tuner's rows for MX operands name their bits, and so leave other products of the same size alone.
source "$(dirname "$0")/../expect.sh"

simulated=("$bin/gfxsim" --arch "$target")
bench() {
    HIPBLASLT_LOG_MASK=40 "${simulated[@]}" -- "$bin/hipblaslt-bench" -v -i 1 -j 0 -m 32 -n 32 -k 128 --transA T \
        --a_type "$1" --b_type "$2" --c_type f32_r --d_type f32_r --compute_type f32_r --scaleA "$3" --scaleB "$3"
}
products=("f4_r bf6_r 3 mx4x6" "f6_r f8_r 3 mx6x8" "f8_r f8_r 3 mx8x8")
for product in "${products[@]}"; do
    read -r a b scales _ <<<"$product"
    bench "$a" "$b" "$scales" >>products.log 2>&1
done
expect 0 '^3 tuned' "${simulated[@]}" --estimate -- "$bin/rocblas-gemm-tune" --yaml products.log --output tuned.csv

# Each row gets the largest tile of its mode, which the selector would never choose here.
awk -F, -v OFS=, 'NR > 1 { $15 = "gemm_f8_TN_256x256x128_w2x2_lanes32_" $11 } 1' tuned.csv >large.csv
export ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=large.csv
for product in "${products[@]}"; do
    read -r a b scales mode <<<"$product"
    expect 0 "kernel=gemm_f8_TN_256x256x128_w2x2_lanes32_$mode " bench "$a" "$b" "$scales"
done
expect 0 'kernel=gemm_f8_TN' bench f8_r f8_r 0
also '_mx|256x256' 0
finish
