# AMD's rocSOLVER 6.4 with its own tests, and its hipBLAS 6.4, on our librocblas.so.4
# shellcheck shell=bash source=../lib/rocsolver_test.sh
. "$here/lib/rocsolver_test.sh"

release=forky package=librocsolver0-tests program=rocsolver-test soname=4 hipblas=2
