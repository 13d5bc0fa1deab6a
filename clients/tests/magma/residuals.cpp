#include "residuals.h"

#include "checks.h"

#include <algorithm>

namespace {

// Leaves a small matrix as it is, and multiplies a large one by a random unit vector. For errors of random sign, the
// product's norm is that of a typical column.
class Probe {
  public:
    Probe(int rows, int columns)
        : is_whole_(std::max(rows, columns) <= largest_full_order), vector_(columns, is_whole_ ? 0 : 1) {
        if (!is_whole_) {
            vector_ = random_matrix(precision_d, columns, 1);
            vector_ = 1 / norm(vector_, MagmaFrobeniusNorm) * vector_;
        }
    }

    Matrix operator()(const Matrix &a, magma_trans_t trans = MagmaNoTrans) const {
        return is_whole_ ? op(trans, a) : product(trans, a, vector_);
    }

    Matrix of_identity() const {
        return is_whole_ ? identity(vector_.rows, vector_.rows) : vector_;
    }

  private:
    bool is_whole_;
    Matrix vector_;
};

Matrix column(const Matrix &a, int j) {
    return a.block(0, j, a.rows, 1);
}

Matrix normalized(const Matrix &a) {
    return 1 / norm(a) * a;
}

} // namespace

bool expect_pivots_in_range(const std::vector<int> &pivots, int rows) {
    int row = 0;
    return expect_true("each pivot is a row from its own to the last",
                       std::all_of(pivots.begin(), pivots.end(), [&](int to) { return to >= ++row && to <= rows; }));
}

void expect_lu(const Precision &p, const Matrix &a, const Matrix &factors, const std::vector<int> &pivots) {
    if (!expect_pivots_in_range(pivots, a.rows)) {
        return;
    }
    const int k = std::min(a.rows, a.columns);
    const Probe probe(a.rows, a.columns);
    const Matrix upper = probe(triangle(MagmaUpper, factors.block(0, 0, k, a.columns)));
    const Matrix lower = triangle(MagmaLower, factors.block(0, 0, a.rows, k), MagmaUnit);
    // get01 divides by the columns alone, which a tall matrix's norm makes up for.
    expect_small(p, "get01, PA - LU,", norm(rows_swapped(probe(a), pivots) - lower * upper), a.columns * norm(a));
    expect_true("each pivot was the largest of its column",
                norm(lower, MagmaMaxNorm) <= (p.is_complex ? std::sqrt(2) : 1) + 8 * p.epsilon());
}

void expect_cholesky(const Precision &p, magma_uplo_t uplo, const Matrix &a, const Matrix &factor) {
    const bool is_lower = uplo == MagmaLower;
    const Probe probe(a.rows, a.rows);
    const Matrix t = triangle(uplo, factor);
    const Matrix whole =
        product(is_lower ? MagmaNoTrans : MagmaConjTrans, t, probe(t, is_lower ? MagmaConjTrans : MagmaNoTrans));
    expect_small(p, "pot01, A - L L^H,", norm(probe(a) - whole), a.rows * norm(a));
    bool is_positive = true;
    for (int i = 0; i < a.rows; i++) {
        is_positive &= t(i, i).real() > 0 && t(i, i).imag() == 0;
    }
    expect_true("the factor's diagonal is real and positive", is_positive);
}

void expect_qr(const Precision &p, const Matrix &a, const Matrix &factors, const Matrix &tau) {
    const Probe probe(a.rows, a.columns);
    const Matrix r = lapack_apply_q(MagmaLeft, MagmaConjTrans, factors, tau, probe(a));
    expect_small(p, "qrt01, R - Q^H A,", norm(probe(triangle(MagmaUpper, factors)) - r), a.rows * norm(a));
    const Matrix start = Probe(a.rows, a.rows).of_identity();
    const Matrix q = lapack_apply_q(MagmaLeft, MagmaNoTrans, factors, tau, start);
    expect_small(p, "qrt01, I - Q^H Q,", norm(start - lapack_apply_q(MagmaLeft, MagmaConjTrans, factors, tau, q)),
                 a.rows);
    bool is_real = true;
    for (int i = 0; i < tau.rows; i++) {
        is_real &= factors(i, i).imag() == 0;
    }
    expect_true("R's diagonal is real", is_real);
}

void expect_solution(const Precision &p, const Matrix &a, const System &system, const Matrix &x) {
    if (x.values.empty()) {
        return;
    }
    const Matrix residual = system.b - product(system.trans, a, x);
    const double scale = norm(a, system.trans == MagmaNoTrans ? MagmaOneNorm : MagmaInfNorm);
    const double condition = lapack_condition(op(system.trans, a));
    bool holds = true;
    for (int j = 0; j < x.columns && holds; j++) {
        const Trace trace("right side %d", j);
        const Matrix found = column(x, j), exact = column(system.x, j);
        holds = expect_small(p, "get02, B - AX,", norm(column(residual, j)) / scale, norm(found));
        holds &= expect_small(p, "get04, the error of X,", norm(found - exact, MagmaMaxNorm),
                              condition * norm(exact, MagmaMaxNorm));
    }
}

void expect_inverses(const Precision &p, const Matrix &left, const Matrix &right) {
    const Probe probe(left.rows, left.rows);
    expect_small(p, "get03, I - inverse * matrix,", norm(probe.of_identity() - left * probe(right)),
                 norm(left) * norm(right) * left.rows);
}

void expect_least_squares(const Precision &p, const Matrix &a, const Matrix &b, const Matrix &x, bool is_consistent) {
    const Matrix top = x.block(0, 0, a.columns, x.columns);
    if (top.values.empty()) {
        return;
    }
    const Matrix residual = b - a * top;
    if (is_consistent) {
        expect_small(p, "qrt16, B - AX,", norm(residual) / norm(a), a.rows * norm(top));
    } else {
        const Matrix projection = product(MagmaConjTrans, 1 / norm(b) * residual, normalized(a));
        expect_small(p, "qrt17, (B - AX)^H A,", norm(projection), std::max(a.rows, b.columns));
    }
}

void expect_other_triangle_kept(magma_uplo_t uplo, const Matrix &found) {
    expect_equal("the other triangle", found, only_triangle(uplo, found));
}
