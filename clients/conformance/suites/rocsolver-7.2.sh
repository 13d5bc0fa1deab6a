# AMD's rocSOLVER 7.2 with its own tests, on our librocblas.so.5
# shellcheck shell=bash source=../lib/rocsolver_test.sh
. "$here/lib/rocsolver_test.sh"

release=experimental package=librocsolver0-tests program=rocsolver-test soname=5
# Its sparse routines open rocSPARSE. Debian ships their matrices only with hipSOLVER's tests, which use the same.
more_packages=(librocsparse1 libhipsolver1-tests-data)
export ROCSOLVER_TEST_DATA=$cache/$release/root/usr/share/libhipsolver1-tests/data
