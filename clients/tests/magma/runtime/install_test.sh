#!/usr/bin/env bash
# Programs written for MAGMA build through pkg-config against the installed component, after it has been moved, and run.
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
source "$here/../../expect.sh"
libdir=$4 cc=$5 cxx=$6

expect 0 "$target.dat" cmake --install "$bin/.." --prefix "$scratch/first" --component data
also 'solver_' 0
expect 0 "$target-solver_dense-f64" cmake --install "$bin/.." --prefix "$scratch/first" --component magma
also 'include/rocblas|librocblas|clblast' 0
mv first moved
export PKG_CONFIG_PATH=$scratch/moved/$libdir/pkgconfig LD_LIBRARY_PATH=$scratch/moved/$libdir
export CROCBLAS_KERNEL_CACHE=$scratch/cache
expect 0 '^2\.7\.1$' pkg-config --modversion magma

read -ra flags < <(pkg-config --cflags --libs magma)
flags+=(-Wall -Wextra -Wpedantic -Wconversion -Werror)
"$cc" -std=c99 "$here/solve.c" "${flags[@]}" -o by-c >output 2>&1 || fail 'C with pkg-config'
"$cxx" -std=c++11 -include magmasparse.h -x c++ "$here/solve.c" "${flags[@]}" -o by-cpp >output 2>&1 || fail 'C++ with pkg-config'
for program in by-c by-cpp; do
    expect 0 "libmagma.so.0 => $scratch/moved/" ldd $program
    expect 0 '^Solved' "$bin/gfxsim" --arch "$target" -- ./$program
    also 'crocBLAS:' 0
done
finish
