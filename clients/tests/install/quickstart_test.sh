#!/usr/bin/env bash
# What quickstart.sh installs, builds and runs on machines that are made up: their GPUs, package managers and LLVMs.
source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
source "$source_dir/clients/tests/expect.sh"

# mock FILE BODY
mock() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# mock_llvm FOLDER VERSION TARGET...: with no libLLVM and no llvm-config, as ROCm's has none.
mock_llvm() {
    mock "$1/clang" "[ \$1 = -dumpversion ] && echo $2.0.0git || printf '\t%s\n' ${*:3} >&2"
    mock "$1/llvm-mc" :
    mock "$1/ld.lld" :
}

# No real LLVM knows these targets, so those of this machine cannot win.
mock_llvm rocm/lib/llvm/bin 20 gfx9990 gfx9991
mock_llvm old 18 gfx9990 gfx9992
mock_llvm newer 21 gfx9990
mock_llvm untested 99 gfx9990 gfx9993
find_llvm() { PATH=$scratch/old:$scratch/untested:$scratch/newer:$PATH ROCM_PATH=$scratch/rocm "$source_dir/cmake/find-llvm" "$@"; }
expect 0 '/rocm/lib/llvm/bin$' find_llvm gfx9991
expect 0 '/newer$' find_llvm gfx9990
expect 0 '/untested$' find_llvm gfx9993
expect 1 '/rocm/lib/llvm/bin$' find_llvm gfx9991 simulator
expect 1 '/' find_llvm gfx9992
also '/old$' 0

# A clang that names gfx12 has it only if its code has the waits.
mock_llvm careless 19 gfx1100 gfx1201
expect 0 '^gfx1100$' "$source_dir/cmake/llvm-chips" careless/clang
also gfx1201 0
mock careful/clang 'printf "\t%s\n" gfx1201 s_wait_alu'
expect 0 '^gfx1201$' "$source_dir/cmake/llvm-chips" careful/clang

# The script sees only these programs, so it can reach no real package manager.
mkdir -p checkout/cmake common
cp "$source_dir/quickstart.sh" checkout
cp "$source_dir/cmake/packages.sh" checkout/cmake
ln -s "$source_dir/logic" checkout/logic
for program in awk bash comm dirname env grep nproc paste sed sort; do
    ln -s "$(command -v $program)" common
done
for program in common/{cmake,ctest} apt/apt-get arch/pacman fedora/dnf checkout/build/bin/gfxsim; do
    mock $program "echo \"${program##*/} \$*\""
done
mock common/sudo 'exec "$@"'
mock common/nvidia-smi '[ "$NVIDIA" ] && printf "%s\n" $NVIDIA'
mock apt/dpkg-query 'for name; do case " $INSTALLED " in *" $name "*) printf "<installed>" ;; esac; done'
mock apt/apt-cache 'case " $OFFERED " in *" $2 "*) echo "$2" ;; esac'
mock checkout/build/bin/crocblas-example-gemm '[ ! "$NO_RUNTIME" ] && echo "example $*"'
mock checkout/cmake/find-llvm 'echo "$LLVM"; [ "$LLVM" ] && case " $* " in *" $LACKS "*) false ;; esac'

# quickstart SYSTEM 'GFX_VERSION...' [VARIABLE=VALUE...] -- WORD...
quickstart() {
    local system=$1 version node=0 variables=()
    rm -rf topology
    for version in 0 $2; do
        mkdir -p topology/nodes/$node
        printf 'simd_count 4\ngfx_target_version %s\n' "$version" >topology/nodes/$((node++))/properties
    done
    shift 2
    while [[ $1 != -- ]]; do
        variables+=("$1")
        shift
    done
    env -i PATH="$scratch/common:$scratch/$system" KFD_TOPOLOGY="$scratch/topology" ROCM_PATH="$scratch/rocm" LACKS=nothing \
        "${variables[@]}" checkout/quickstart.sh "${@:2}"
}

rocm=LLVM=/opt/rocm/lib/llvm/bin
expect 0 'GPU_TARGETS=gfx1036;gfx1100;gfx90a;sm_90a$' quickstart apt '110000 90010 110000 100306 80003' NVIDIA='9.0 8.6 9.0' $rocm --
also "no kernels .* (gfx803|sm_86);" 2
also "^Running on this machine's GPU"
also 'llvm-|gfxsim' 0
expect 0 'GPU_TARGETS=gfx1030;gfx1031$' quickstart apt 100301 HSA_OVERRIDE_GFX_VERSION=10.3.0 $rocm --
expect 0 'GPU_TARGETS=.*gfx942;.*sm_90a;.*gfx1100;.*;gfx1151$' quickstart apt '110501 90402' $rocm -- test
also 'gfx942.*gfx942' 0
also '^ctest'
expect 0 '^gfxsim --arch gfx942' quickstart apt '' $rocm --
expect 0 '^gfxsim --arch gfx1201' quickstart apt 110000 GPU_TARGETS=gfx1201 $rocm --
expect 0 "^Running on this machine's GPU" quickstart apt 110000 GPU_TARGETS=all $rocm --
expect 0 '^gfxsim --arch gfx1100' quickstart apt 110000 NO_RUNTIME=1 $rocm --
also 'no runtime opens it'
expect 1 'neither a GPU here nor the simulator' quickstart apt '' $rocm -- -DGPU_TARGETS=sm_90a

# An LLVM is installed only for a need that none meets, and Debian's is completed before another is added.
expect 0 'install.* libmsgpack-dev ' quickstart apt 110000 $rocm LACKS=simulator OFFERED=lld-22 --
also 'llvm-' 0
expect 0 'install.* llvm-21 llvm-21-dev clang-21 lld-21$' quickstart apt '' $rocm LACKS=simulator OFFERED='lld-19 lld-21' --
expect 0 'install.* libmsgpack-c-dev ' quickstart apt '' OFFERED='lld-22 lld-23 libmsgpack-c-dev' --
also '^apt-get.* lld-22$'
also '^apt-get.* update' 1
debian=(LLVM=/usr/lib/llvm-19/bin INSTALLED='llvm-19 clang-19 lld-19 libmsgpack-dev' OFFERED=lld-22)
expect 0 'recommends llvm-19-dev clang-tools-19$' quickstart apt '' "${debian[@]}" LACKS=tests -- test
also 'msgpack|comgr' 0
also '^apt-get.* hipcc'
expect 0 'install.* lld-22$' quickstart apt 90500 "${debian[@]}" LACKS=gfx950 --
expect 0 '^apt offers no LLVM 19' quickstart apt '' OFFERED=lld-18 --
expect 0 '^cmake .* -DCROCBLAS_LLVM_DIR=/mine$' quickstart apt '' OFFERED=lld-22 -- -DCROCBLAS_LLVM_DIR=/mine
also 'lld-' 0
mock rocm/bin/hipcc :
expect 0 'install.* libgtest-dev' quickstart apt '' $rocm -- test
also 'hipcc' 0

expect 0 '^ctest' quickstart apt '' -- --no-install test
also 'apt-get' 0
expect 0 '^ +sudo pacman -S .* msgpack-c .* lld$' quickstart arch '' --
also '^pacman' 0
expect 0 '^ +sudo dnf install .* msgpack-devel .* gtest-devel ' quickstart fedora '' -- test
expect 0 'equivalents of: .* lld-22' quickstart other '' --
expect 2 '^usage' quickstart apt '' -- tests
finish
