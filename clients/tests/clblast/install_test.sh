#!/usr/bin/env bash
# install_test.sh CMAKE BUILD LIBDIR CC CXX: programs that only clear the cache build against the installed component,
# after it has been moved, by pkg-config and by CMake. They link no OpenCL, and run on our library.
set -euo pipefail
cmake=$1 build=$2 libdir=$3 cc=$4 cxx=$5
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$cmake" --install "$build" --component clblast --prefix "$work/first"
mv first moved

cat >clear.c <<END
#include <clblast_c.h>
#include <clblast_half.h>
int main(void) { return CLBlastClearCache(); }
END
cat >clear.cpp <<END
#include <clblast.h>
#include <clblast_half.h>
int main() { return static_cast<int>(clblast::ClearCache()); }
END
echo '#include <clblast.h>' >second.cpp
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(clear CXX)
find_package(CLBlast 1.5 REQUIRED)
add_executable(clear clear.cpp)
target_link_libraries(clear clblast)
END

read -ra flags < <(PKG_CONFIG_PATH=moved/$libdir/pkgconfig pkg-config --cflags --libs clblast)
flags+=(-Wall -Wextra -Wpedantic -Wconversion -Werror -DCL_TARGET_OPENCL_VERSION=120)
"$cc" -std=c99 clear.c "${flags[@]}" -o by-c
"$cxx" -std=c++11 clear.cpp second.cpp "${flags[@]}" -o by-cpp
"$cmake" -S . -B by-cmake -DCMAKE_PREFIX_PATH="$work/moved" -DCMAKE_CXX_COMPILER="$cxx"
"$cmake" --build by-cmake

export LD_LIBRARY_PATH=$work/moved/$libdir
for program in by-c by-cpp by-cmake/clear; do
    ldd "$program" | grep -F "libclblast.so.1 => $work/moved/"
    "./$program"
done
