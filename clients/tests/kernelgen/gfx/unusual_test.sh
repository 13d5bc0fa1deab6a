#!/usr/bin/env bash
# Builds unusual.yaml into a catalog of its own, and runs each of its kernels. Usage: unusual_test.sh BIN CATALOG TARGET
set -euo pipefail
bin=$1 catalog=$2 target=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp "$catalog/$target"-portable-* "$scratch"
"$bin/kernelgen" --target "$target" --logic "$(dirname "$0")/unusual.yaml" --output "$scratch"
CROCBLAS_CATALOG=$scratch "$bin/gfxsim" --arch "$target" -- \
    "$bin/rocblas-test" --gtest_brief=1 --gtest_filter='Kernel.gemm_*' --rounds=1
