#!/usr/bin/env bash
# exports_test.sh LIBRARY INCLUDE_FOLDER: the library exports exactly what its headers declare, and needs no GPU
# runtime or BLAS to load.
set -euo pipefail
diff <(grep -rhoP '^ROCBLAS_EXPORT [^(]*\b\K\w+(?=\()' "$2" | sort) \
    <(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
if readelf --dynamic "$1" | grep NEEDED | grep -E 'hip|cuda|blas'; then
    exit 1
fi
