#!/usr/bin/env bash
# exports_test.sh LIBRARY HEADER C_LIST CPP_LIST: the library exports what the lists name and nothing else, and the header
# declares just the first. It needs no OpenCL or BLAS to load. The lists are from nm -D, and are the same for Debian's
# CLBlast 1.5.3 and 1.7.0: its C functions; and what clblast.h declares, with the 58 others that its tests import.
set -euo pipefail
export LC_ALL=C

diff <(sort "$3" "$4") <(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
diff <(sort "$3") <(grep -oP '^CLBlastStatusCode PUBLIC_API \K\w+(?=\()' "$2" | sort)
readelf --dynamic "$1" | grep -F 'Library soname: [libclblast.so.1]'
! readelf --dynamic "$1" | grep NEEDED | grep -iE 'opencl|hip|cuda|blas'
