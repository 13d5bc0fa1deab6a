// Calls heevd and gesvd, and judges them by the ratios of LAPACK's own tests.
#ifndef MAGMA_TESTS_DECOMPOSITIONS_H
#define MAGMA_TESTS_DECOMPOSITIONS_H

#include "harness.h"

// The real routines are the complex ones without rwork.
template <typename Routine> constexpr auto as_heevd(Routine syevd) {
    return [=](auto jobz, auto uplo, int n, auto &a, int lda, auto &w, auto &work, int lwork, auto &, int,
               auto &...rest) { return syevd(jobz, uplo, n, a, lda, w, work, lwork, rest...); };
}

template <typename Routine> constexpr auto as_complex_gesvd(Routine gesvd) {
    return [=](auto jobu, auto jobvt, int m, int n, auto &a, int lda, auto &s, auto &u, int ldu, auto &vt, int ldvt,
               auto &work, int lwork, auto &,
               auto &info) { return gesvd(jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork, info); };
}

constexpr auto heevd_on_host = family(as_heevd(magma_ssyevd), as_heevd(magma_dsyevd), magma_cheevd, magma_zheevd);
constexpr auto any_gesvd =
    family(as_complex_gesvd(magma_sgesvd), as_complex_gesvd(magma_dgesvd), magma_cgesvd, magma_zgesvd);

// What a call gave: A = left * diag(values) * right, as far as those were asked for.
struct Decomposition {
    int info;
    Matrix values, left, right;
};

struct NamedSpectrum {
    const char *name;
    Spectrum spectrum;
};

Decomposition heevd(const Precision &p, Place place, magma_vec_t jobz, magma_uplo_t uplo, const Matrix &a);
Decomposition gesvd(const Precision &p, magma_vec_t jobu, magma_vec_t jobvt, const Matrix &a);
void expect_decomposition(const Precision &p, const Matrix &a, const Decomposition &found);
void expect_same_values(const Precision &p, const Matrix &found, const Matrix &expected);

// Returns the values.
Matrix check_heevd(const Precision &p, Place place, magma_uplo_t uplo, const Matrix &a);

void expect_singular_values(const Decomposition &found);
Matrix check_gesvd(const Precision &p, magma_vec_t job, const Matrix &a);
void expect_no_values(const Decomposition &found);

// `symmetry` is latms's.
std::vector<NamedSpectrum> spectra(const Precision &p, char symmetry);

// Each value on its own scale, since the residuals are blind to all but the largest. `growth` is what a value's
// condition may make of a rounding error.
void expect_each_value(const Precision &p, const Matrix &found, const Matrix &expected, double growth);

// With vectors and without. MagmaFull stands for gesvd.
void expect_lapacks_values(const Precision &p, magma_uplo_t uplo, const Matrix &a, double growth);

Matrix beside(const Matrix &first, const Matrix &second);

// Blocks that are well conditioned, each at a scale of its own, and now and then with one odd number.
void try_random_spectrum(const Precision &p, magma_uplo_t uplo, const std::vector<int> &extents);

// Matrices whose columns vanish on the way, or are so small beside the largest that their squares do.
std::vector<Matrix> degenerate_matrices(const Precision &p, int rows, int columns, char symmetry);

#endif
