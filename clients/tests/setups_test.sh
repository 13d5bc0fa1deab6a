#!/usr/bin/env bash
# A machine that is set up wrongly gives a status and a message, never an abort or a wrong result.
source "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

example() {
    "$bin/gfxsim" --arch "$target" -- "$bin/crocblas-example-gemm" "$@"
}

fresh_catalog() {
    rm -rf copy
    mkdir copy
    cp "$catalog/$target"[._-]* copy
}

expect_refusal() {
    expect 1 'returned rocblas_status_' example
    also "$1"
}

expect 0 ': right$' example
also "^Device: .*$target"
also '^Kernel: +gemm_f32_'
expect 0 "^$target\$" example --target

if [[ ! -e /dev/kfd && ! -e /dev/nvidiactl ]]; then
    expect 1 'rocblas_create_handle returned rocblas_status_' "$bin/crocblas-example-gemm"
    also 'GPU'
    expect 1 'rocblas_create_handle returned rocblas_status_' "$bin/gfxsim" --arch none -- "$bin/crocblas-example-gemm"
    also 'GPU'
fi

export CROCBLAS_CATALOG=$scratch/copy
expect_refusal "$CROCBLAS_CATALOG"

# To the library, this is a GPU that it has no table for.
fresh_catalog
expect 0 ': right$' example
rm "copy/$target.dat"
expect_refusal "$target"

for bytes in 0 1 200; do
    head -c $bytes "$catalog/$target.dat" >"copy/$target.dat"
    expect_refusal "$target\.dat"
done
echo "not a table" >"copy/$target.dat"
expect_refusal "$target\.dat"

fresh_catalog
truncate --size 100 copy/*.co
expect_refusal '\.co'
rm copy/*.co
expect_refusal '\.co'
finish
