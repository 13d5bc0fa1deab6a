#!/usr/bin/env bash
# A machine that is set up wrongly gives a status and a message, never an abort or a wrong result.
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"

example() {
    "$bin/gfxsim" --arch "$target" -- "$bin/crocblas-example-gemm" "$@"
}

fresh_catalog() {
    rm -rf copy
    mkdir copy
    cp "$catalog/$target"[._-]* copy
}

info() {
    "$bin/gfxsim" --arch "$target" -- "$bin/crocblas-info" "$@"
}

# The file is found to be lost before any launch. With no compiler, only the generated kernels can be done without.
expect_lost() {
    expect "$2" "cannot use .*$1: " example
    also 'cannot use' 1
    if (($2)); then
        also 'cannot compile .*libamd_comgr cannot be loaded'
        also 'returned rocblas_status_excluded_from_build'
    else
        also '^Kernel: +gemm_f32_any_'
        also ': right$'
    fi
    expect 1 "(lost: +$1|table: +none)" info
    fresh_catalog
}

flip_a_bit() {
    local place=$(($(stat -c %s "$1") / 2))
    printf "\\$(printf %o $(($(od -An -tu1 -j$place -N1 "$1") ^ 4)))" | dd of="$1" bs=1 seek=$place conv=notrunc status=none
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

expect 0 '^  modules: +([0-9]+) of \1 whole' info
expect 0 '^Self-test passed' info --self-test
also '^GEMM kernels: ([1-9][0-9]+) of \1 right'
also '^Functions: ([1-9][0-9]{2,}) of \1 right'
expect 0 'The cost model has chosen' info --explain -r h -m 100000 -n 100000 -k 100000
expect 0 'The caller has named the kernel' info --explain -r s -f gemm_ex --algo 1 --solution_index "$(
    "$bin/kernelgen" --dump "$catalog/$target.dat" | grep ' name: ' | grep -n -m1 gemm_f32_NN | cut -d: -f1)"
expect 1 'see --help' info -m 4

# Libraries by the compiler's names that are not the compiler.
mkdir decoys
for name in libamd_comgr.so.{2,3}; do
    ln -s "$(realpath "$bin/../lib/librocblas.so.0")" "decoys/$name"
done
export LD_LIBRARY_PATH=$scratch/decoys CROCBLAS_CATALOG=$scratch/copy CROCBLAS_KERNEL_CACHE=$scratch/cache
expect_lost "$target.dat" 1
expect 0 ': right$' example
also 'crocBLAS:' 0

for damage in rm flip_a_bit 'truncate --size 0' 'truncate --size 200' 'truncate --size -1' 'truncate --size +1'; do
    for file in "$target.dat" "$target-f32.co"; do
        $damage "copy/$file"
        expect_lost "$file" 0
    done
    rm "copy/$target.dat"
    $damage "copy/$target-portable-f32.co"
    expect_lost "$target.dat" 1
done

# As the packages have it.
"$bin/../libexec/pack" "copy/$target.dat" "copy/$target"-*
expect 0 ': right$' example
also 'crocBLAS:|_any_' 0
expect 0 '^  modules: +([0-9]+) of \1 whole' info
expect 1 '^0$' grep -c ELF <(head -c4 "copy/$target-f32.co")
flip_a_bit "copy/$target-f32.co"
expect_lost "$target-f32.co" 0

# Whole files that do not belong together.
cp "copy/$target-f64.co" "copy/$target-f32.co"
expect_lost "$target-f32.co" 0
cat >logic.yaml <<END
{version: 1, targets: [$target], source: modelled, machine: {bytes_per_cycle: 1000, launch_cycles: 1000},
 kernels: [{types: [f32], tile: 32x32x16, waves: 1x1}]}
END
"$bin/kernelgen" --target "$target" --logic logic.yaml --output other
cp "other/$target.dat" copy
expect_lost "$target-f32.co" 0
cp "other/$target-f32.co" copy
expect_lost "$target-f32.co" 0
finish
