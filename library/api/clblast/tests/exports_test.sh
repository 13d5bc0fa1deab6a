#!/usr/bin/env bash
# exports_test.sh LIBRARY HEADER LIST: the library exports what the list names and nothing else, and the header declares
# just that. It needs no OpenCL or BLAS to load. The list is the C functions that nm -D shows of Debian's CLBlast 1.5.3.
set -euo pipefail
export LC_ALL=C

diff <(sort "$3") <(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
diff <(sort "$3") <(grep -oP '^CLBlastStatusCode PUBLIC_API \K\w+(?=\()' "$2" | sort)
readelf --dynamic "$1" | grep -F 'Library soname: [libclblast.so.1]'
! readelf --dynamic "$1" | grep NEEDED | grep -iE 'opencl|hip|cuda|blas'
