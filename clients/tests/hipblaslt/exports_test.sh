#!/usr/bin/env bash
# exports_test.sh LIBRARY HEADERS LIST: the library exports all that the list names and every C function of the headers.
# Beyond those it has only what the compiler makes for the C++ classes. It needs no GPU runtime or BLAS to load.
set -euo pipefail
export LC_ALL=C

declared=$(cat "$2"/*.h | grep -oP '^HIPBLASLT_EXPORT [^(]*\b\K\w+(?=\()|^hipblas[Ll]t\w+(?=\()')
diff <(sort -u "$3" - <<<"$declared") \
    <(nm --dynamic --defined-only --format=just-symbols "$1" | sort |
        grep -vE '^_Z(T[VIS]N13hipblaslt_ext.*|N13hipblaslt_ext(4Gemm|11GroupedGemm|12GemmInstance)D[012]Ev)$')
diff <(grep -v '^_Z' "$3" | sort) <(grep -vE '^hipblaslt[GS]et' <<<"$declared" | sort)
readelf --dynamic "$1" | grep -F 'Library soname: [libhipblaslt.so.1]'
! readelf --dynamic "$1" | grep NEEDED | grep -iE 'hip|cuda|blas'
