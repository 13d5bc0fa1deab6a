# AMD's rocblas-test 7.2 on our librocblas.so.5
# shellcheck shell=bash source=../lib/rocblas_test.sh
. "$here/lib/rocblas_test.sh"

release=experimental package=librocblas5-tests soname=5
program=$cache/$release/root/usr/libexec/rocm/$package/rocblas-test
data=$cache/$release/root/usr/share/$package/data/rocblas_gtest.data
