#!/usr/bin/env bash
# The steps of docs/programs.md, on a mock of PyTorch's wheel: a client with an RPATH, and its own rocBLAS, hipBLASLt
# and HIP under names without a version. It runs without gfxsim, so that the bundle's HIP is the only one to be found.
tests=$(dirname "$(realpath "$0")")/..
source "$tests/expect.sh"
ours=$(realpath "$bin/../lib")
export GFXSIM_ARCH=$target CROCBLAS_CATALOG=''

cat >theirs.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int rocblas_create_handle(void **handle) { puts("the bundled rocBLAS"); exit(0); }
int hipblasLtCreate(void **handle) { puts("the bundled hipBLASLt"); exit(0); }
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
cp wheel/librocblas.so wheel/libhipblaslt.so
# shellcheck disable=SC2016 # The loader expands $ORIGIN.
client=(-shared -fPIC -I"$ours/../include" -Lwheel '-Wl,--no-as-needed,-z,lazy,--disable-new-dtags,-rpath,$ORIGIN')
cc "${client[@]}" client.c -o wheel/libclient.so -lrocblas -lamdhip64
cc "${client[@]}" -Dmain=run "$tests/hipblaslt/program/bias.c" -o wheel/liblinear.so -lhipblaslt -lamdhip64
cc -shared -fPIC theirs.c -Wl,-soname,libhipblaslt.so.1 -o wheel/libhipblaslt.so
cc -shared -fPIC theirs.c -Wl,-soname,librocblas.so.5 -o wheel/librocblas.so
cp "$ours/gfxsim/libamdhip64.so.7" wheel/libamdhip64.so
cc interpreter.c -o interpreter -ldl
set +e

# stand_in LIBRARY SONAME CLIENT PRODUCT LOGGED: the client's product is ours with the preload or the link, and only then.
stand_in() {
    local theirs=wheel/$1 program=(./interpreter "wheel/$3") product="^product $4\$" soname
    expect 0 'the bundled' "${program[@]}"
    expect 0 'the bundled' env LD_LIBRARY_PATH="$ours" "${program[@]}"
    expect 0 "$product" env LD_PRELOAD="$ours/$2" "${program[@]}"

    soname=$(objdump -p "$theirs" | awk '$1 == "SONAME" { print $2 }')
    ln -s --backup=numbered "$ours/$soname" "$theirs"
    expect 0 "$product" env LD_DEBUG=libs ROCBLAS_LAYER=1 HIPBLASLT_LOG_MASK=32 "${program[@]}"
    also "calling init: .*$theirs\$" 1
    also 'calling init: .*libamdhip64' 1
    also "$5"
    also '^crocBLAS' 0 # a warning of lost kernels

    mv "$theirs.~1~" "$theirs"
    expect 0 'the bundled' "${program[@]}"
}
stand_in librocblas.so librocblas.so.5 libclient.so '23 34 31 46' '^rocblas_sgemm,N,N,2,2,2,'
stand_in libhipblaslt.so libhipblaslt.so.1 liblinear.so '0 35 1 47' '^hipblaslt-bench .* -m 2 -n 2 -k 2 '
finish
