#!/usr/bin/env bash
# With no catalog, each of MAGMA's two libraries compiles its kernels from the sources that it embeds.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
export CROCBLAS_CATALOG=$scratch/none CROCBLAS_KERNEL_CACHE=$scratch/cache

expect 0 'PASSED.* 1 test' "$bin/gfxsim" --arch "$target" -- "$bin/magma-test" --gtest_filter=Cholesky.ChangesOfMethod/s
expect 0 'PASSED.* 1 test' "$bin/gfxsim" --arch "$target" -- "$bin/magma-sparse-test" --gtest_filter=Product/0.Regular
expect 0 "$target-solver_dense-f32" ls cache
also "$target-solver_sparse-f32"
finish
