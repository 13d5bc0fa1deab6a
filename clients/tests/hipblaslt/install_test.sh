#!/usr/bin/env bash
# install_test.sh BIN TARGET CATALOG LIBDIR CC CXX: the component goes over AMD's hipBLASLt and loses nothing. Once it is
# moved, programs build against it and run. Its headers compile in C and C++, with and without HIP and hipblas-common.
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
source "$here/../expect.sh"
libdir=$4 cc=$5 cxx=$6
runtime=$(realpath "$bin/../lib/gfxsim/libamdhip64.so.7")

mkdir -p first/{include/hipblaslt,include/hipblas-common,"$libdir"/cmake/hipblaslt}
for file in include/hipblaslt/hipblaslt.h "$libdir"/{libhipblaslt.so.1.2,cmake/hipblaslt/hipblaslt-config.cmake}; do
    echo "AMD's" >"first/$file"
done
ln -s libhipblaslt.so.1.2 "first/$libdir/libhipblaslt.so.1"
# This one stands for AMD's, with a mark of its own.
{ echo '#define THEIR_COMMON' && sed -n '/^#define HIPBLAS_COMMON_H/,/^} hipblasComputeType_t/p' \
    "$bin/../include/hipblaslt/hipblaslt-common.h"; } >first/include/hipblas-common/hipblas-common.h
cp -a first before

expect 0 'Setting aside: .*/libhipblaslt.so.1.2$' cmake --install "$bin/.." --prefix first --component hipblaslt
also 'Setting aside' 4
also "/$target-fused_gemm-f32.co\$"
also "rocblas\.h|librocblas|magma|/$target(\.dat|-f32)" 0
expect 0 "/$target.dat\$" cmake --install "$bin/.." --prefix first --component data
also -fused_ 0
mv first moved

# A kernel that was not installed would have a warning.
runs() {
    expect 0 '^product 0 35 1 47$' env -u CROCBLAS_CATALOG LD_LIBRARY_PATH="$scratch/moved/$libdir" "$bin/gfxsim" --arch "$target" -- "$1"
    also . 1
}
strict=(-Wall -Wextra -Wpedantic -Wconversion -Werror)
compiles() { "$@" >output 2>&1 || fail "$*"; }
read -ra flags < <(PKG_CONFIG_PATH=moved/$libdir/pkgconfig pkg-config --cflags --libs hipblaslt)
compiles "$cc" -std=c99 "${strict[@]}" "$here/program/bias.c" "${flags[@]}" "$runtime" -o by-pkg-config
runs ./by-pkg-config
compiles cmake -S "$here/program" -B by-cmake -DCMAKE_PREFIX_PATH="$scratch/moved" -DCMAKE_C_COMPILER="$cc" -DHIP_RUNTIME="$runtime"
compiles cmake --build by-cmake
runs by-cmake/bias
expect 0 THEIR_COMMON "$cc" -E -dM -Imoved/include "$here/program/bias.c"

ours=("-I$bin/../include" -fsyntax-only)
for header in "$bin"/../include/hipblaslt/*.h; do
    compiles "$cc" -x c -std=c99 "${strict[@]}" "${ours[@]}" -include "$header" - <<<'typedef int not_empty;'
done
compiles "$cxx" -x c++ -std=c++14 "${strict[@]}" "${ours[@]}" -include rocblas/rocblas.h - <<<'#include <hipblaslt/hipblaslt-ext.hpp>'
if [[ -e /usr/include/hip/hip_runtime.h ]]; then
    compiles "$cc" -D__HIP_PLATFORM_AMD__ "${ours[@]}" "$here/program/bias.c"
fi

expect 0 'put back 4 files' moved/bin/crocblas-uninstall
diff -r --no-dereference before moved >output || fail 'the tree differs after the uninstall'
finish
