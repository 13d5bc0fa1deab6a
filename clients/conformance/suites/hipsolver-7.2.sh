# AMD's hipSOLVER 7.2 with its own tests, and its rocSOLVER, on our librocblas.so.5
# shellcheck shell=bash source=../lib/rocsolver_test.sh
. "$here/lib/rocsolver_test.sh"

release=experimental package=libhipsolver1-tests program=hipsolver-test soname=5
more_packages=(libcholmod5) # Its sparse solvers open this.
export HIPSOLVER_TEST_DATA=$cache/$release/root/usr/share/$package/data
