# AMD's hipBLAS 7.2 with its own tests, and its rocSOLVER, on our librocblas.so.5
# shellcheck shell=bash source=../lib/rocblas_test.sh
. "$here/lib/rocblas_test.sh"

release=experimental package=libhipblas3-tests soname=5
program=$cache/$release/root/usr/libexec/rocm/$package/hipblas-test
data=${program%/*}/data/hipblas_gtest.data
explanations=$here/lib/rocsolver-findings.tsv
