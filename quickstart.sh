#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
source cmake/packages.sh

usage="usage: ./quickstart.sh [test] [--no-install] [-DCMAKE_SETTING=VALUE...]
Installs what is missing, builds for this machine's GPUs, and runs one checked GEMM. With no GPU it uses the simulator.

  test          also build one target of each family, and run the test suites instead
  --no-install  install no packages
  GPU_TARGETS   this variable chooses other targets: 'all', or a list such as 'gfx942;sm_90a'"

tests= installs=yes settings=()
for word; do
    case $word in
    test) tests=tests ;;
    --no-install) installs= ;;
    -DGPU_TARGETS=*) GPU_TARGETS=${word#*=} ;;
    -D?*) settings+=("$word") ;;
    -h | --help) echo "$usage" && exit ;;
    *) echo "$usage" >&2 && exit 2 ;;
    esac
done

# Prints the target of each GPU that a kernel driver shows.
find_gpus() {
    awk '$1 == "gfx_target_version" && $2 > 0 { printf "gfx%d%x%x\n", $2 / 10000, $2 / 100 % 100, $2 % 100 }' \
        "${KFD_TOPOLOGY:-/sys/class/kfd/kfd/topology}"/nodes/*/properties 2>/dev/null || true
    # Under this variable HIP reports another target than the driver's.
    if [[ ${HSA_OVERRIDE_GFX_VERSION:-} =~ ^([0-9]+)\.([0-9]+)\.([0-9]+)$ ]]; then
        printf 'gfx%d%x%x\n' "${BASH_REMATCH[@]:1}"
    fi
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        sed -nE 's/^9\.0$/sm_90a/p; s/^([0-9]+)\.([0-9])$/sm_\1\2/p' || true
}

# install_llvm NEED...: unless an installed one meets the needs, completes Debian's that is here, or installs its newest.
install_llvm() {
    local folder version
    if [[ ${settings[*]} == *-DCROCBLAS_LLVM_* ]] || cmake/find-llvm "$@" >/dev/null; then
        return
    fi
    if folder=$(cmake/find-llvm "${chosen[@]}") && [[ $folder =~ ^/usr/lib/llvm-([0-9]+)/bin$ ]]; then
        version=${BASH_REMATCH[1]}
    else
        update_index_once
        version=$(first_offered lld-{22,23,24,25,21,20,19} none)
        version=${version#lld-}
    fi
    if [[ $version == none ]]; then
        echo "apt offers no LLVM 19 or newer. ROCm has one from 6.4 on, and apt.llvm.org one that can build the simulator too."
        return
    fi
    # shellcheck disable=SC2046 # It prints a list.
    install_missing $(llvm_packages "$version" $tests)
}

install_packages() {
    local manager
    if command -v apt-get >/dev/null; then
        install_missing "${build_packages[@]}" ${tests:+"${test_packages[@]}"}
        install_llvm "$@"
        return
    fi
    for manager in "${!build_command_with[@]}"; do
        if command -v "$manager" >/dev/null; then
            echo "Nothing is installed for you on this system. If a package is missing, this command adds it:"
            echo "    sudo ${build_command_with[$manager]}${tests:+ ${test_words_with[$manager]}}"
            return
        fi
    done
    install_missing "${build_packages[@]}" ${tests:+"${test_packages[@]}"} "$(llvm_packages 22 $tests)"
}

gpus=()
for gpu in $(find_gpus | sort -u); do
    if grep -qE "^targets:.*\b$gpu\b" logic/*.yaml; then
        gpus+=("$gpu")
    else
        echo "crocBLAS has no kernels of its own for this machine's $gpu; see docs/troubleshooting.md."
    fi
done

# The LLVM must know the chosen targets. The families that only the tests add are left out where it does not.
simulated=gfx942
mapfile -t chosen < <(grep -oE '\ball\b|(gfx|sm_)\w+' <<<"${GPU_TARGETS:-${gpus[*]:-$simulated}}")
[[ ${chosen[*]} != all ]] || chosen=("${gpus[@]}")
targets=${GPU_TARGETS:-$(
    {
        [[ ! $tests ]] || sed -nE 's/^targets: *\[((gfx|sm_)\w+).*/\1/p' logic/*.yaml
        printf '%s\n' "${chosen[@]}"
    } | awk '!seen[$0]++' | paste -sd ';'
)}
built_gpus=$(comm -12 <(printf '%s\n' "${gpus[@]}") <(printf '%s\n' "${chosen[@]}" | sort -u) | paste -sd ' ')

needs=("${chosen[@]}" $tests)
[[ $built_gpus ]] || needs+=(simulator)
[[ ! $installs ]] || install_packages "${needs[@]}"

PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin
cmake -S . -B build -G Ninja -DBUILD_TESTING="$([[ $tests ]] && echo ON || echo OFF)" -DGPU_TARGETS="$targets" "${settings[@]}"
cmake --build build --parallel "$(nproc)"

if [[ $tests ]]; then
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
    exit
fi

if [[ $built_gpus ]]; then
    if gpu=$(build/bin/crocblas-example-gemm --target); then
        echo "Running on this machine's GPU, $gpu."
        exec build/bin/crocblas-example-gemm
    fi
    echo "The driver shows $built_gpus, but no runtime opens it. An AMD GPU needs ROCm's HIP, and the right to use /dev/kfd."
fi
if [[ $targets != all && $targets != *$simulated* ]]; then
    if [[ ! $targets =~ gfx[0-9a-f]+ ]]; then
        echo "Built for $targets, which neither a GPU here nor the simulator can run." >&2
        exit 1
    fi
    simulated=${BASH_REMATCH[0]}
fi
if [[ ! -x build/bin/gfxsim ]]; then
    echo "There is no GPU to run on, and the simulator was left out: it needs an LLVM with libLLVM and its headers." >&2
    exit 1
fi
echo "No GPU to run on: running on a simulated $simulated."
exec build/bin/gfxsim --arch "$simulated" -- build/bin/crocblas-example-gemm
