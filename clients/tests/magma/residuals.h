// The scaled residual tests of LAPACK's TESTING/LIN, whose names they bear in their failures. All are in the 1-norm.
#ifndef MAGMA_TESTS_RESIDUALS_H
#define MAGMA_TESTS_RESIDUALS_H

#include "cases.h"

// Also that the pivots lie in the matrix, and that no multiplier is larger than partial pivoting allows.
void expect_lu(const Precision &p, const Matrix &a, const Matrix &factors, const std::vector<int> &pivots);
bool expect_pivots_in_range(const std::vector<int> &pivots, int rows);
// Also that the diagonal is real and positive.
void expect_cholesky(const Precision &p, magma_uplo_t uplo, const Matrix &a, const Matrix &factor);
// With Q as LAPACK applies it.
void expect_qr(const Precision &p, const Matrix &a, const Matrix &factors, const Matrix &tau);

// The residual and the error of each column.
void expect_solution(const Precision &p, const Matrix &a, const System &system, const Matrix &x);
// That left * right = I, where one is the computed inverse of the other.
void expect_inverses(const Precision &p, const Matrix &left, const Matrix &right);
// That the residual is small or, if the system is not consistent, orthogonal to A. X is the top of `x`.
void expect_least_squares(const Precision &p, const Matrix &a, const Matrix &b, const Matrix &x, bool is_consistent);

// That the triangle opposite to uplo is what only_triangle made it.
void expect_other_triangle_kept(magma_uplo_t uplo, const Matrix &found);

#endif
