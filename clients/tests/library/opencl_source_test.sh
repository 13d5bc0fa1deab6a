#!/usr/bin/env bash
# Every kernel is OpenCL C 1.2, and in single precision needs no extension. Arguments: clang, the writer, the modules.
set -euo pipefail
clang=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"${@:2}"
check=("$clang" -x cl -cl-std=CL1.2 --target=spir64 -w -fsyntax-only)
"${check[@]}" -Xclang -cl-ext=-all ./*32.cl
"${check[@]}" -Xclang -cl-ext=-all,+cl_khr_fp64 ./*64.cl
