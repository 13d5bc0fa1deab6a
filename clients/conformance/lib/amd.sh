# What the suites share that run AMD's own library, to test the simulator.
# shellcheck shell=bash

# judge_on_amd_targets FUNCTION: FUNCTION prints the lines that lib/judge.awk reads, for the one target that it is given.
judge_on_amd_targets() {
    local targets target
    split_list targets "${arch:-gfx900,gfx906,gfx908,gfx90a,gfx1030,gfx1100}"
    for target in "${targets[@]}"; do
        need_amd_target "$target"
    done
    echo "AMD's rocBLAS $amd_version, unmodified, on simulated GPUs"
    for target in "${targets[@]}"; do
        echo "target $target"
        "$1" "$target"
    done | awk -f "$here/lib/judge.awk" "$here/lib/explained-findings.tsv" -
}

# traced TARGET PROGRAM...: runs it with the simulator's lines among its own, and then gives its status.
traced() {
    "$gfxsim" --arch "$1" --trace --max-instructions 100000000 -- "${@:2}" 2>&1 </dev/null
    echo "exit $?"
}
