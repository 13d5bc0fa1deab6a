// Matrices on the host. Every precision is held as complex double, so that one copy of a test serves all four.
#ifndef MAGMA_TESTS_MATRIX_H
#define MAGMA_TESTS_MATRIX_H

#include <magma_v2.h>

#include <complex>
#include <vector>

using Number = std::complex<double>;

struct Precision {
    char letter;
    bool is_complex, is_single;

    size_t bytes() const;
    double epsilon() const; // the unit roundoff, as lamch gives it
    double tiny() const;    // LAPACK's norm of a matrix near underflow; its reciprocal is near overflow
    double least() const;   // subnormal
    double largest() const;
    Precision real() const;
    Precision single() const;
    Number round(Number value) const;
    // What a routine takes for the adjoint: the real forms of unmqr refuse MagmaConjTrans.
    magma_trans_t adjoint() const;
};

constexpr Precision precision_s = {'s', false, true}, precision_d = {'d', false, false};
constexpr Precision precision_c = {'c', true, true}, precision_z = {'z', true, false};

// By columns, without gaps.
struct Matrix {
    Matrix(int row_count, int column_count, Number value = 0);
    Number &operator()(int row, int column);
    const Number &operator()(int row, int column) const;

    Matrix block(int row, int column, int row_count, int column_count) const;
    void set_block(int row, int column, const Matrix &source);

    int rows, columns;
    std::vector<Number> values;
};

Matrix identity(int rows, int columns);
Matrix operator+(Matrix a, const Matrix &b);
Matrix operator-(Matrix a, const Matrix &b);
Matrix operator*(Number factor, Matrix a);
Matrix operator*(const Matrix &a, const Matrix &b);
// op(a) b, without a copy of a.
Matrix product(magma_trans_t trans, const Matrix &a, const Matrix &b);
Matrix op(magma_trans_t trans, const Matrix &a);
Matrix adjoint(const Matrix &a);
Matrix rounded(const Precision &p, Matrix a);

// With zeros on the other side of the diagonal.
Matrix triangle(magma_uplo_t uplo, Matrix a, magma_diag_t diag = MagmaNonUnit);
// The Hermitian matrix that one triangle stands for.
Matrix hermitian(magma_uplo_t uplo, Matrix a);
// `inside` in a triangle with its diagonal, or for MagmaFull everywhere, and `outside` in the rest.
Matrix merged(magma_uplo_t uplo, const Matrix &inside, Matrix outside);
// The other triangle alternates NaN, which shows a read, with a number, which shows an update.
Matrix only_triangle(magma_uplo_t uplo, const Matrix &a);

// NaN if an element is.
double norm(const Matrix &a, magma_norm_t kind = MagmaOneNorm);

// LAPACK's own routines. Pivots count from 1.
Matrix rows_swapped(Matrix a, const std::vector<int> &pivots);
std::vector<int> lapack_pivots(Matrix a);
// An estimate in the 1-norm.
double lapack_condition(Matrix a);
// Overwrites `a` with geqrf's factors, and returns tau.
Matrix lapack_qr(const Precision &p, Matrix &a);
// Applies the Q of geqrf's factors, with a reflector for each row of tau.
Matrix lapack_apply_q(magma_side_t side, magma_trans_t trans, const Matrix &factors, const Matrix &tau, Matrix c);

// What follows draws on one sequence of random numbers. Its matrices are rounded to the precision.
void seed_matrices(unsigned seed);

// Parts are uniform in (-1, 1).
Matrix random_matrix(const Precision &p, int rows, int columns);

// Parts are integers from -3 to 3.
Matrix integer_matrix(const Precision &p, int rows, int columns);

// The arguments of latms.
struct Spectrum {
    char symmetry = 'N'; // 'H' is Hermitian with eigenvalues of either sign, and 'P' positive definite
    double condition = 2, largest = 1;
    int below = -1, above = -1; // bandwidths; -1 is full
    int mode = 3;               // the values fall geometrically
};

// `values` receives the singular values or the eigenvalues, in no particular order.
Matrix latms(const Precision &p, int rows, int columns, const Spectrum &spectrum = {},
             std::vector<double> *values = nullptr);

// The leading block of the Kronecker product of two matrices from latms. It is dense, takes only quadratic time, and
// has the spectrum's symmetry. If both extents are squares, it has its condition and its norm too.
Matrix large_latms(const Precision &p, int rows, int columns, const Spectrum &spectrum = {});

#endif
