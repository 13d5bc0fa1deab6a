#!/usr/bin/env bash
# exports_test.sh CC INCLUDE_FOLDER DENSE_LIBRARY SPARSE_LIBRARY: each library exports just what its header declares, and
# needs no vendor's library to load.
set -euo pipefail
export LC_ALL=C
cc=$1 include=$2 dense=$3 sparse=$4

declared() {
    "$cc" -E -P "-I$include" -x c "$include/$1" | tr '\n' ' ' |
        grep -oP 'visibility\("default"\)\)\)[^(;]*?\K\w+(?=\()' | sort
}

exported() {
    nm --dynamic --defined-only --format=just-symbols "$1" | sort
}

diff <(declared magma_v2.h) <(exported "$dense")
diff <(comm -13 <(declared magma_v2.h) <(declared magmasparse.h)) <(exported "$sparse")
readelf --dynamic "$dense" | grep -F 'Library soname: [libmagma.so.0]'
readelf --dynamic "$sparse" | grep -F 'Library soname: [libmagma_sparse.so.0]'
! readelf --dynamic "$dense" "$sparse" | grep NEEDED | grep -iE 'hip|cuda|blas|lapack'
