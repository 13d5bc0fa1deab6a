#include "decompositions.h"

#include "properties.h"
#include "reference.h"
#include "residuals.h"

#include <algorithm>
#include <cfloat>

namespace {

template <typename Routine> auto as_heevd_gpu(Routine syevd) {
    return [=](auto jobz, auto uplo, int n, auto &a, int lda, auto &w, auto &wa, int ldwa, auto &work, int lwork,
               auto &, int, auto &...rest) { return syevd(jobz, uplo, n, a, lda, w, wa, ldwa, work, lwork, rest...); };
}

int info_of(int returned, int stored) {
    expect_equal("the returned value", returned, stored);
    return stored;
}

// The work arrays have one element, which is enough.
int call_heevd(const Precision &p, Place place, magma_vec_t jobz, magma_uplo_t uplo, int n, const Operand &a, int lda,
               const Operand &w) {
    const auto on_the_device =
        family(as_heevd_gpu(magma_ssyevd_gpu), as_heevd_gpu(magma_dsyevd_gpu), magma_cheevd_gpu, magma_zheevd_gpu);
    const Operand work = output(p, 1, 1, on_host), rwork = output(p.real(), 1, 1, on_host);
    const Integers iwork(1, on_host);
    int info = INT32_MIN;
    const int returned =
        place == on_host ? heevd_on_host(p, jobz, uplo, n, a, lda, w, work, 1, rwork, 1, iwork, 1, &info)
                         : on_the_device(p, jobz, uplo, n, a, lda, w, work, lda, work, 1, rwork, 1, iwork, 1, &info);
    return info_of(returned, info);
}

Matrix scaled_columns(Matrix a, const Matrix &factors) {
    for (int j = 0; j < a.columns; j++) {
        for (int i = 0; i < a.rows; i++) {
            a(i, j) *= factors(j, 0).real();
        }
    }
    return a;
}

// Products of large matrices take the host too long, so those are judged by what they do to random vectors.
Matrix probes(const Precision &p, int rows) {
    if (rows <= largest_full_order) {
        return identity(rows, rows);
    }
    const Matrix x = random_matrix(p, rows, 8);
    return (1 / norm(x)) * x;
}

void expect_unitary(const Precision &p, const Matrix &q) {
    const Matrix x = probes(p, q.columns);
    expect_small(p, "I - Q^H Q", norm(x - product(MagmaConjTrans, q, q * x)), q.rows);
}

bool is_less(const Number &a, const Number &b) {
    return a.real() < b.real();
}

} // namespace

Decomposition heevd(const Precision &p, Place place, magma_vec_t jobz, magma_uplo_t uplo, const Matrix &a) {
    const Operand operand(p, hermitian_input(p, uplo, a), place), w = output(p.real(), a.rows, 1, on_host);
    const int info = call_heevd(p, place, jobz, uplo, a.rows, operand, operand.ld, w);
    const Matrix z = operand.read();
    if (jobz == MagmaNoVec) {
        expect_other_triangle_kept(uplo, z);
    }
    return {info, w.read(), z, adjoint(z)};
}

Decomposition gesvd(const Precision &p, magma_vec_t jobu, magma_vec_t jobvt, const Matrix &a) {
    const int m = a.rows, n = a.columns, order = std::min(m, n);
    const auto count = [&](magma_vec_t job, int all) {
        return job == MagmaAllVec ? all : job == MagmaSomeVec ? order : 0;
    };
    const Operand operand(p, a, on_host), s = output(p.real(), order, 1, on_host);
    const Operand u = output(p, m, count(jobu, m), on_host), vt = output(p, count(jobvt, n), n, on_host);
    const Operand work = output(p, 1, 1, on_host), rwork = output(p.real(), 1, 1, on_host);
    int info = INT32_MIN;
    const int returned =
        any_gesvd(p, jobu, jobvt, m, n, operand, operand.ld, s, u, u.ld, vt, vt.ld, work, 1, rwork, &info);
    const Matrix after = operand.read();
    return {info_of(returned, info), s.read(), jobu == MagmaOverwriteVec ? after.block(0, 0, m, order) : u.read(),
            jobvt == MagmaOverwriteVec ? after.block(0, 0, order, n) : vt.read()};
}

void expect_decomposition(const Precision &p, const Matrix &a, const Decomposition &found) {
    const int order = found.values.rows;
    const Matrix x = probes(p, a.columns), left = scaled_columns(found.left.block(0, 0, a.rows, order), found.values);
    expect_small(p, "A less the product of its factors",
                 norm(a * x - left * (found.right.block(0, 0, order, a.columns) * x)) / std::max(a.rows, a.columns),
                 norm(a));
    expect_unitary(p, found.left);
    expect_unitary(p, adjoint(found.right));
}

void expect_same_values(const Precision &p, const Matrix &found, const Matrix &expected) {
    expect_small(p, "the difference of the values", norm(found - expected, MagmaMaxNorm) / std::sqrt(expected.rows),
                 norm(expected, MagmaMaxNorm));
}

Matrix check_heevd(const Precision &p, Place place, magma_uplo_t uplo, const Matrix &a) {
    const Trace trace("order %d, uplo %d, place %d", a.rows, uplo, place);
    const Decomposition with = heevd(p, place, MagmaVec, uplo, a), without = heevd(p, place, MagmaNoVec, uplo, a);
    for (const Decomposition *found : {&with, &without}) {
        expect_equal("info", found->info, 0);
        const std::vector<Number> &w = found->values.values;
        expect_true("the values ascend", std::is_sorted(w.begin(), w.end(), is_less));
    }
    expect_decomposition(p, hermitian(uplo, a), with);
    expect_same_values(p, without.values, with.values);
    return with.values;
}

void expect_singular_values(const Decomposition &found) {
    const std::vector<Number> &s = found.values.values;
    expect_equal("info", found.info, 0);
    expect_true("the values descend", std::is_sorted(s.rbegin(), s.rend(), is_less));
    expect_true("no value is negative", s.empty() || s.back().real() >= 0);
}

Matrix check_gesvd(const Precision &p, magma_vec_t job, const Matrix &a) {
    const Trace trace("%d by %d, job %d", a.rows, a.columns, job);
    const Decomposition with = gesvd(p, job, job, a), without = gesvd(p, MagmaNoVec, MagmaNoVec, a);
    expect_singular_values(with);
    expect_singular_values(without);
    expect_decomposition(p, a, with);
    expect_same_values(p, without.values, with.values);
    return with.values;
}

void expect_no_values(const Decomposition &found) {
    expect_true("info is positive", found.info > 0);
    expect_equal("the values", found.values, Matrix(found.values.rows, 1, NAN));
}

std::vector<NamedSpectrum> spectra(const Precision &p, char symmetry) {
    const double worst = 1 / p.epsilon();
    return {{"even", {symmetry, worst, 1, -1, -1, 4}},
            {"ill-conditioned", {symmetry, worst}},
            {"clustered at the bottom", {symmetry, worst, 1, -1, -1, 1}},
            {"clustered at the top", {symmetry, worst, 1, -1, -1, 2}},
            {"diagonal", {symmetry, worst, 1, 0, 0}},
            {"near underflow", {symmetry, 100, p.tiny()}},
            {"near overflow", {symmetry, 100, 1 / p.tiny()}}};
}

void expect_each_value(const Precision &p, const Matrix &found, const Matrix &expected, double growth) {
    bool holds = true;
    for (int i = 0; i < expected.rows && holds; i++) {
        const Trace trace("value %d, which is %g and should be %g", i, found(i, 0).real(), expected(i, 0).real());
        const double noise = std::max(std::abs(expected(i, 0)) * p.epsilon(), p.least());
        holds = expect_small(p, "the error", std::abs(found(i, 0) - expected(i, 0)) / noise * p.epsilon(), growth);
    }
}

void expect_lapacks_values(const Precision &p, magma_uplo_t uplo, const Matrix &a, double growth) {
    for (const magma_vec_t job : {MagmaNoVec, uplo == MagmaFull ? MagmaSomeVec : MagmaVec}) {
        const Trace trace("%d by %d, uplo %d, job %d", a.rows, a.columns, uplo, job);
        Decomposition found = uplo == MagmaFull ? gesvd(p, job, job, a) : heevd(p, on_device, job, uplo, a);
        expect_equal("info", found.info, 0);
        expect_each_value(p, found.values, uplo == MagmaFull ? lapack_gesvd(p, job, a) : lapack_heevd(p, job, uplo, a),
                          growth);
        // The test's own sums must stay in range, and a subnormal value has too few digits.
        const double largest = norm(found.values, MagmaMaxNorm);
        if (job != MagmaNoVec && largest * p.epsilon() > p.least()) {
            found.values = scaled(precision_d, found.values, -std::ilogb(largest));
            expect_decomposition(p, scaled(precision_z, a, -std::ilogb(largest)), found);
        }
    }
}

Matrix beside(const Matrix &first, const Matrix &second) {
    Matrix a(first.rows + second.rows, first.columns + second.columns);
    a.set_block(0, 0, first);
    a.set_block(first.rows, first.columns, second);
    return a;
}

void try_random_spectrum(const Precision &p, magma_uplo_t uplo, const std::vector<int> &extents) {
    const bool is_general = uplo == MagmaFull, is_odd = random_below(4) == 0;
    const int top = random_exponent(p, 1), floor = std::min(top, std::ilogb(p.least() / p.epsilon()));
    const int blocks = 1 + random_below(3), largest = random_below(blocks);
    Matrix a(0, 0);
    for (int i = 0; i < blocks; i++) {
        const int m = random_of(extents), n = is_general && blocks == 1 ? random_of(extents) : m;
        const int exponent = i == largest ? top : std::max(floor, top - random_below(std::ilogb(p.largest()) * 2 / 3));
        a = beside(a, scaled(p, latms(p, m, n, {is_general ? 'N' : 'H'}), exponent));
    }
    const int row = random_below(a.rows), column = random_below(a.columns);
    const double odd = is_odd ? random_odd_number(p) : 0;
    const Trace trace("%d blocks, up to 2^%d, with %g at (%d, %d)", blocks, top, odd, row, column);
    if (is_odd) {
        a(row, column) = a(is_general ? row : column, is_general ? column : row) = odd;
    }
    if (!std::isfinite(odd)) {
        expect_no_values(is_general ? gesvd(p, MagmaSomeVec, MagmaNoVec, a) : heevd(p, on_host, MagmaVec, uplo, a));
    } else if (is_odd) {
        // It may couple two blocks, or make one singular.
        const Matrix found =
            (is_general ? gesvd(p, MagmaSomeVec, MagmaNoVec, a) : heevd(p, on_host, MagmaVec, uplo, a)).values;
        const Matrix expected = is_general ? lapack_gesvd(p, MagmaSomeVec, a) : lapack_heevd(p, MagmaVec, uplo, a);
        expect_small(p, "the difference of the values", norm(found - expected, MagmaMaxNorm) / std::sqrt(a.rows),
                     std::max(norm(expected, MagmaMaxNorm), p.least() / p.epsilon()));
    } else {
        expect_lapacks_values(p, uplo, a, 2 * std::sqrt(std::max(a.rows, a.columns)));
    }
}

std::vector<Matrix> degenerate_matrices(const Precision &p, int rows, int columns, char symmetry) {
    const Matrix thin = random_matrix(p, std::max(rows, columns), 3);
    const Matrix deficient = rounded(p, thin * adjoint(thin)).block(0, 0, rows, columns);
    std::vector<Matrix> all = {Matrix(rows, columns), Matrix(rows, columns, 1), deficient};
    const double least = p.is_single ? FLT_MIN : DBL_MIN;
    for (const double scale : {std::sqrt(least) / 16, least / 1024}) {
        all.push_back(rounded(p, scale * latms(p, rows, columns, {symmetry})));
        all.back()(0, 0) = 1;
    }
    return all;
}
