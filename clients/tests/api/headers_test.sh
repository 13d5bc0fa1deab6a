#!/usr/bin/env bash
# headers_test.sh INCLUDE_FOLDER COMPILER...: a program that uses rocBLAS's macros compiles without a warning in old and
# new C and C++, and each public header compiles alone.
set -euo pipefail
include=$1
shift
flags=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -DCL_TARGET_OPENCL_VERSION=120 "-I$include")
for compiler in "$@"; do
    for standard in c99 c17 c++11 c++20; do
        "$compiler" -x "${standard%%[0-9]*}" "-std=$standard" "${flags[@]}" "$(dirname "$0")/headers_test.c"
    done
done
for header in "$include"/*.h "$include"/rocblas/*.h "$include"/rocblas/internal/*; do
    [[ $header != */rocblas-exported-templates.hpp ]] || continue # a part of rocblas-exported-proto.hpp
    [[ $header == *.hpp || $header == */clblast.h ]] && standard=c++11 || standard=c99
    "$1" -x "${standard%%[0-9]*}" "-std=$standard" "${flags[@]}" -include "$header" - <<<'typedef int not_empty;'
done
