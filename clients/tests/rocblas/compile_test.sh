#!/usr/bin/env bash
# With no catalog at all, the library compiles its own kernels through the system's comgr, and keeps them.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"
export CROCBLAS_CATALOG=$scratch/none CROCBLAS_KERNEL_CACHE=$scratch/deep/cache

run() {
    "$bin/gfxsim" --arch "$target" -- "$@"
}

racers=()
for racer in 1 2 3; do
    run "$bin/crocblas-example-gemm" >"racer-$racer" 2>&1 &
    racers+=($!)
done
for racer in 1 2 3; do
    expect 0 '' eval "wait ${racers[racer - 1]} && cat racer-$racer"
    also ': right$'
    also '^crocBLAS: ' 1
done
expect 0 "^[0-9a-f]{16}-$target-portable-f32.co\$" ls deep/cache
also . 1

module=(deep/cache/*)
before=$(stat -c %i "$module")
expect 0 ': right$' run "$bin/crocblas-example-gemm"
expect 0 "^$before\$" stat -c %i "$module"
truncate --size 5000 "$module"
expect 0 ': right$' run "$bin/crocblas-example-gemm"
expect 0 '^[0-9]{5}' stat -c %s "$module"

touch blocked
CROCBLAS_KERNEL_CACHE=$scratch/blocked/cache expect 0 ': right$' run "$bin/crocblas-example-gemm"

expect 0 '^Self-test passed' eval 'run "$bin/crocblas-info" --self-test | tail -1'
finish
