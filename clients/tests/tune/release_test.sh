#!/usr/bin/env bash
# The files of release 0.1.0 open whole. The last argument is the program of release_test.c.
old=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/release-0.1.0
logic=$old/../../../../logic
source "$old/../../expect.sh"
check=$4

generate() {
    "$bin/kernelgen" --ptxas '' --output . --target "$@"
}
migrate() {
    "$bin/crocblas-calibrate" --table "$1.dat" --units 132 --migrate "${@:2}"
}
names() {
    "$bin/kernelgen" --target "$1" --logic "$2" --list | sort
}

hopper=(sm_90a --logic "$old/hopper.yaml" --exact "$old/exact.yaml")
expect 0 "hopper.yaml:5: 'sum_cycles' and keys like it count again .*--migrate" generate "${hopper[@]}"
expect 0 'corrections.yaml: corrections of version 1 count again .*--migrate' \
    generate "${hopper[@]}" --corrections "$old/corrections.yaml"
expect 0 '^f64: [0-9]+ problems, 18 kernels' migrate sm_90a "$old/hopper.yaml" "$old/corrections.yaml" --output new.yaml
generate "${hopper[@]}" --corrections new.yaml >output 2>&1 || fail 'the migrated corrections were refused'
also . 0
ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=$old/overrides.csv expect 0 '^20 exact rows and 5 overrides count' \
    "$check" sm_90a sm_90a.dat "$old/sm_90a-choices.csv" "$old/hopper.yaml" "$old/corrections.yaml"
also 'loses' 4

# A logic file alone.
opencl=(opencl-nvidia-h100 "$old/opencl-nvidia-h100.yaml")
expect 0 'keys like it' generate "${opencl[0]}" --logic "${opencl[1]}"
expect 0 '^f32: ' migrate "${opencl[@]}" --output opencl.yaml
generate "${opencl[0]}" --logic "${opencl[1]}" --corrections opencl.yaml
expect 0 '^f64 loses' "$check" "${opencl[0]}" "${opencl[0]}.dat" "$old/${opencl[0]}-choices.csv" "${opencl[1]}"

# Users' rows name these kernels.
comm -23 <(names sm_90a "$old/hopper.yaml") <(names sm_90a "$logic/hopper.yaml") >output
comm -23 <(names "${opencl[@]}") <(names "${opencl[0]}" "$logic/${opencl[0]}.yaml") >>output
also . 0

cp "$old/corrections.yaml" mine.yaml
expect 1 'mine.yaml is of version 1, and is left as it is' migrate sm_90a "$old/hopper.yaml" mine.yaml --output mine.yaml
cmp "$old/corrections.yaml" mine.yaml || fail 'the old corrections changed'
expect 1 'needs no migration' migrate sm_90a "$old/hopper.yaml" new.yaml
expect 1 'nothing that needs a migration' migrate sm_90a "$logic/hopper.yaml"
expect 1 'go together' "$bin/crocblas-calibrate" --table sm_90a.dat --migrate "$old/hopper.yaml"
finish
