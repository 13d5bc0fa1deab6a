#!/usr/bin/env bash
# exports_test.sh LIBRARY HEADERS LIST...: the library exports all that the lists name, and beyond that only crocblas_*
# and C++ rocblas_internal_*. Its C functions are those that HEADERS, a colon-separated list, declare. It needs no GPU
# runtime or BLAS to load.
#
# The lists in abi/ are what nm -D shows of Debian's rocBLAS and rocSOLVER 5.5.1, 6.4 and 7.2, and what later source adds.
set -euo pipefail
export LC_ALL=C
library=$1
IFS=: read -ra headers <<<"$2"
shift 2

exported=$(nm --dynamic --defined-only --format=just-symbols "$library" | sort)
wanted=$(sort -u "$@")
missing=$(comm -13 <(echo "$exported") <(echo "$wanted"))
stray=$(comm -23 <(echo "$exported") <(echo "$wanted") | sed -E '/^(crocblas_|_Z[0-9]+rocblas_internal_)/d')
if [[ $missing$stray ]]; then
    printf 'Missing:\n%s\nStray:\n%s\n' "$missing" "$stray"
    exit 1
fi

diff <(grep -hoP '^ROCBLAS_EXPORT [^(]*\b\K\w+(?=\()' "${headers[@]}" | sort) <(grep -v '^_Z' <<<"$exported")
readelf --dynamic "$library" | grep -F "Library soname: [$(basename "$library")]"
if readelf --dynamic "$library" | grep NEEDED | grep -E 'hip|cuda|blas'; then
    exit 1
fi
