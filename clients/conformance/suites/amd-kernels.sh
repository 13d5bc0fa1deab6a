# AMD's own rocBLAS 6.4 on the simulator: its Tensile kernels must give exact results, with no unexplained finding
# shellcheck shell=bash

# Prints the simulator's and the driver's lines, with one that starts each target and one that ends each process.
run_cases() {
    local target type
    for target; do
        echo "target $target"
        for type in $("$driver" types); do
            "$gfxsim" --arch "$target" --trace --max-instructions 20000000 -- \
                "${with_amd[@]}" "$driver" check "$type" "${sample:-400}" "$seed" "$filter" 2>&1
            echo "exit $? $type"
        done
    done
}

run_suite() {
    local targets target
    [ -x "$driver" ] || die "$driver is missing. Build the project first."
    use_amd_rocblas
    split_list targets "${arch:-gfx900,gfx906,gfx908,gfx90a,gfx1030,gfx1100}"
    for target in "${targets[@]}"; do
        need_amd_target "$target"
    done
    echo "AMD's rocBLAS $amd_version, unmodified, on simulated GPUs"
    run_cases "${targets[@]}" | awk -f "$here/suites/amd-kernels.awk" "$here/suites/amd-kernels.explained" -
}
