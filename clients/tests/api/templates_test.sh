#!/usr/bin/env bash
# templates_test.sh LIBRARY INCLUDE_FOLDER COMPILER: a program that takes every C++ function of the library from
# rocblas-exported-proto.hpp imports exactly the symbols that the library exports.
set -euo pipefail
export LC_ALL=C
object=$(mktemp)
trap 'rm -f "$object"' EXIT
exported=$(nm --dynamic --defined-only --format=just-symbols "$1" | grep '^_Z' | sort)

"$3" -x c++ -std=c++17 -c -Wall -Wextra -Werror "-I$2" -o "$object" - <<END
// What HIP and rocSOLVER would define.
#define HIP_VERSION_MAJOR 7
struct hipDeviceProp_t;
template <typename T> class rocblas_complex_num;
template <typename T, typename = void> struct rocblas_real_t_impl;
template <typename T> struct rocblas_real_t_impl<rocblas_complex_num<T>> { using type = T; };

#include <rocblas/internal/rocblas-exported-proto.hpp>

void *functions[] = {$(c++filt --no-params <<<"$exported" | sed 's/.*/(void *)\&&,/')};
END
diff <(nm --undefined-only --format=just-symbols "$object" | sort) - <<<"$exported"
