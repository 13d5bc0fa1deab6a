#!/usr/bin/env bash
# Sets up, builds, and runs one checked GEMM; with the word "test", runs the test suites instead.
# GPU_TARGETS chooses what to build for. Further words go to CMake.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
source cmake/packages.sh

action=example
case "${1:-}" in
test)
    action=test
    shift
    ;;
"" | -D*) ;;
*)
    echo "usage: ./quickstart.sh [test] [-DCMAKE_SETTING=VALUE...]" >&2
    exit 2
    ;;
esac

simulated_target=gfx942
# One target for each logic file, which is to say each family.
test_targets=$(sed -nE 's/^targets: *\[((gfx|sm_)\w+).*/\1/p' logic/*.yaml | paste -sd ';')

# Prints the target of the first GPU that a kernel driver shows, or nothing.
find_gpu() {
    local version
    version=$(awk '$1 == "gfx_target_version" && $2 > 0 { print $2; exit }' \
        /sys/class/kfd/kfd/topology/nodes/*/properties 2>/dev/null) || true
    if [[ -n $version ]]; then
        printf 'gfx%d%x%x\n' $((version / 10000)) $((version / 100 % 100)) $((version % 100))
    elif version=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader 2>/dev/null); then
        echo "sm_${version/./}a"
    fi
}

build() {
    cmake -S . -B build -G Ninja "$@"
    cmake --build build --parallel "$(nproc)"
}

gpu=$(find_gpu)
if [[ -n $gpu ]] && ! grep -qE "^targets:.*\b$gpu\b" logic/*.yaml; then
    echo "crocBLAS has no kernels for this machine's GPU, $gpu."
    gpu=
fi

if [[ $action == test ]]; then
    install_missing "${build_packages[@]}" "${test_packages[@]}"
    build -DBUILD_TESTING=ON -DGPU_TARGETS="${GPU_TARGETS:-$test_targets${gpu:+;$gpu}}" "$@"
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
    exit
fi

install_missing "${build_packages[@]}"
targets=${GPU_TARGETS:-${gpu:-$simulated_target}}
build -DBUILD_TESTING=OFF -DGPU_TARGETS="$targets" "$@"

if [[ -n $gpu && ($targets == all || $targets == *"$gpu"*) ]]; then
    echo "Running on this machine's GPU, $gpu."
    exec build/bin/crocblas-example-gemm
fi
if [[ $targets != all && $targets != *$simulated_target* ]]; then
    if [[ ! $targets =~ gfx[0-9a-f]+ ]]; then
        echo "Built for $targets, which neither a GPU here nor the simulator can run." >&2
        exit 1
    fi
    simulated_target=${BASH_REMATCH[0]}
fi
echo "No GPU to run on: running on a simulated $simulated_target."
exec build/bin/gfxsim --arch "$simulated_target" -- build/bin/crocblas-example-gemm
