# AMD's rocBLAS 6.4 on the simulator: random GEMMs on its Tensile kernels must be exact, with no unexplained finding
# shellcheck shell=bash source=../lib/amd.sh
. "$here/lib/amd.sh"

run_target() {
    local type
    for type in $("$driver" types); do
        traced "$1" "${with_amd[@]}" "$driver" check "$type" "${sample:-400}" "$seed" "$filter"
    done
}

run_suite() {
    need_files "$driver"
    use_amd_rocblas
    judge_on_amd_targets run_target
}
