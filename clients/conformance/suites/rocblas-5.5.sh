# AMD's rocblas-test 5.5 on our librocblas.so.0
# shellcheck shell=bash source=../lib/rocblas_test.sh
. "$here/lib/rocblas_test.sh"

release=trixie package=librocblas0-tests soname=0
program=$cache/$release/root/usr/libexec/rocm/$package/rocblas-test
data=$cache/$release/root/usr/share/rocblas/2.47.0/test/rocblas_gtest.data
