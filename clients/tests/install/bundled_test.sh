#!/usr/bin/env bash
# The steps of docs/programs.md, on a mock of PyTorch's wheel: a client with an RPATH, and its own rocBLAS and HIP
# under names without a version. It runs without gfxsim, so that the bundle's HIP is the only one to be found.
source "$(dirname "$(realpath "$0")")/../expect.sh"
ours=$(realpath "$bin/../lib")
export GFXSIM_ARCH=$target CROCBLAS_CATALOG=''

cat >theirs.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int rocblas_create_handle(void **handle) { puts("the bundled rocBLAS"); exit(0); }
END
cat >client.c <<'END'
#include <rocblas/rocblas.h>
#include <stdio.h>
int hipMalloc(void *, size_t), hipMemcpy(void *, const void *, size_t, int);
int run(void) {
    float host[12] = {1, 2, 3, 4, 5, 6, 7, 8}, *a, one = 1, zero = 0;
    rocblas_operation plain = rocblas_operation_none;
    rocblas_handle handle;
    int failed = hipMalloc(&a, sizeof host) || hipMemcpy(a, host, sizeof host, 4) || rocblas_create_handle(&handle) ||
                 rocblas_sgemm(handle, plain, plain, 2, 2, 2, &one, a, 2, a + 4, 2, &zero, a + 8, 2) ||
                 hipMemcpy(host, a, sizeof host, 4);
    printf("product %g %g %g %g\n", host[8], host[9], host[10], host[11]);
    return failed;
}
END
cat >interpreter.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int count, char **arguments) {
    void *client = dlopen(arguments[1], RTLD_LAZY);
    return client ? ((int (*)(void))dlsym(client, "run"))() : puts(dlerror()) >= 0;
}
END
mkdir wheel
set -e
# Linked against files without a soname, the client asks for them by file name.
cc -shared -x c /dev/null -o wheel/librocblas.so
cp wheel/librocblas.so wheel/libamdhip64.so
# shellcheck disable=SC2016 # The loader expands $ORIGIN.
cc -shared -fPIC -I"$ours/../include" client.c -o wheel/libclient.so -Lwheel \
    -Wl,--no-as-needed,-z,lazy,--disable-new-dtags,-rpath,'$ORIGIN' -lrocblas -lamdhip64
cc -shared -fPIC theirs.c -Wl,-soname,librocblas.so.5 -o wheel/librocblas.so
cp "$ours/gfxsim/libamdhip64.so.7" wheel/libamdhip64.so
cc interpreter.c -o interpreter -ldl
set +e
program=(./interpreter wheel/libclient.so) product='^product 23 34 31 46$'

expect 0 'the bundled rocBLAS' "${program[@]}"
expect 0 'the bundled rocBLAS' env LD_LIBRARY_PATH="$ours" "${program[@]}"
expect 0 "$product" env LD_PRELOAD="$ours/librocblas.so.5" "${program[@]}"

soname=$(objdump -p wheel/librocblas.so | awk '$1 == "SONAME" { print $2 }')
ln -s --backup=numbered "$ours/$soname" wheel/librocblas.so
expect 0 "$product" env LD_DEBUG=libs ROCBLAS_LAYER=1 "${program[@]}"
also 'calling init: .*wheel/librocblas.so$' 1
also 'calling init: .*libamdhip64' 1
also '^rocblas_sgemm,N,N,2,2,2,'

mv wheel/librocblas.so.~1~ wheel/librocblas.so
expect 0 'the bundled rocBLAS' "${program[@]}"
finish
