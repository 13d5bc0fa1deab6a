// The types of matrices in LAPACK's TESTING/LIN, and a few more.
#ifndef MAGMA_TESTS_CASES_H
#define MAGMA_TESTS_CASES_H

#include "matrix.h"

constexpr magma_uplo_t triangles[] = {MagmaLower, MagmaUpper};
constexpr magma_trans_t operations[] = {MagmaNoTrans, MagmaTrans, MagmaConjTrans};

struct Shape {
    int m, n;
};

struct Case {
    const char *name;
    Matrix a;
    int info = 0; // of its LU or Cholesky factorization
    bool has_nan = false;
};

enum Kind {
    well_conditioned,
    zero_first_column,
    diagonal_matrix,
    ill_conditioned, // the root of the next
    nearly_singular, // a condition of a tenth of 1 / epsilon
    zero_last_column,
    near_underflow,
    near_overflow,
    zero_half, // the later half of the columns; of a Hermitian matrix, the middle row and column
    // Of general matrices alone.
    upper_triangular,
    lower_triangular,
    // Of Hermitian matrices alone.
    negative_diagonal,
    indefinite, // with a positive diagonal
    nan_diagonal,
};

constexpr Kind general_kinds[] = {well_conditioned, zero_first_column, diagonal_matrix, ill_conditioned,
                                  nearly_singular,  zero_last_column,  near_underflow,  near_overflow,
                                  zero_half,        upper_triangular,  lower_triangular};
constexpr Kind hermitian_kinds[] = {well_conditioned, zero_first_column, diagonal_matrix, ill_conditioned,
                                    nearly_singular,  zero_last_column,  near_underflow,  near_overflow,
                                    zero_half,        negative_diagonal, indefinite,      nan_diagonal};

// Past this order, matrices come from large_latms, and residuals are estimated from a product with a random vector.
constexpr int largest_full_order = 1200;

Case general_case(const Precision &p, int rows, int columns, Kind kind = well_conditioned);
// Positive definite, unless its info says otherwise.
Case hermitian_case(const Precision &p, int order, Kind kind = well_conditioned);

// What a routine is given of a Hermitian matrix: one triangle, with imaginary parts on the diagonal that it must
// ignore.
Matrix hermitian_input(const Precision &p, magma_uplo_t uplo, const Matrix &a);

// The largest elements of each of the first `tied` columns are equal and far apart, and elimination keeps them so.
Matrix tied_matrix(const Precision &p, int rows, int columns, int tied);

// B = op(A) X, for a random X.
struct System {
    System(const Precision &p, const Matrix &a, int count, magma_trans_t operation = MagmaNoTrans);

    magma_trans_t trans;
    Matrix x, b;
};

#endif
