# AMD's rocblas-test 6.4 on our librocblas.so.4
# shellcheck shell=bash source=../lib/rocblas_test.sh
. "$here/lib/rocblas_test.sh"

release=forky package=librocblas4-tests soname=4
program=$cache/$release/root/usr/libexec/rocm/$package/rocblas-test
data=$cache/$release/root/usr/share/$package/data/rocblas_gtest.data
