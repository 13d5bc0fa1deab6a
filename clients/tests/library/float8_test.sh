#!/usr/bin/env bash
# float8_test.sh CLANG BUILD TARGET...: runs float8_test.hip on the targets together, and on each alone.
# It uses the build's clang, since a distribution's hipcc may be too old for the targets that have OCP's formats.
set -euo pipefail
clang=$1 build=$2 targets=("${@:3}")
program=$(mktemp)
trap 'rm -f "$program"' EXIT

# HIP 5's headers read a macro that clang no longer defines.
"$clang" --driver-mode=g++ -x hip -std=c++17 -O1 -nogpulib -mcode-object-version=4 --rocm-path="$(hipconfig --path)" \
    -Wno-macro-redefined -D__AMDGCN_WAVEFRONT_SIZE=64 "${targets[@]/#/--offload-arch=}" -I"$build/include" \
    "$(dirname "${BASH_SOURCE[0]}")/float8_test.hip" -L"$build/lib" -Wl,-rpath,"$build/lib" -lrocblas -lamdhip64 -o "$program"
for devices in "$(IFS=, && echo "${targets[*]}")" "${targets[@]}"; do
    "$build/bin/gfxsim" --arch "$devices" -- "$program"
done
