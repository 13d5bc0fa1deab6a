#!/usr/bin/env bash
# assemble_test.sh KERNELGEN PTXAS LOGIC: ptxas takes every kernel of the file.
set -euo pipefail
kernelgen=$1 ptxas=$2 logic=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$kernelgen" --target sm_90a --logic "$logic" --ptxas "$ptxas" --output "$scratch"
diff <("$kernelgen" --target sm_90a --logic "$logic" --list | sort -u) \
    <(readelf -sW "$scratch"/*.cubin 2>/dev/null | awk '$4 == "FUNC" && $NF ~ /^gemm_/ { print $NF }' | sort -u)
