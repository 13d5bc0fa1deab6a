# AMD's rocSOLVER 5.5 with its own tests, and its hipBLAS 5.5, on our librocblas.so.0
# shellcheck shell=bash source=../lib/rocsolver_test.sh
. "$here/lib/rocsolver_test.sh"

release=trixie package=librocsolver0-tests program=rocsolver-test soname=0 hipblas=0
