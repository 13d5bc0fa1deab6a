// The solvers of equations at the ends of the range, and with Inf, NaN and subnormal numbers.
#include "harness.h"
#include "properties.h"
#include "residuals.h"
#include "trials.h"

#include <numeric>

namespace {

// Its reciprocal overflows.
double tiny_pivot(const Precision &p) {
    return p.round(p.is_single ? 1e-40 : 1e-309).real();
}

enum Driver { gesv, gesv_batched, gels, posv, posv_batched };

Matrix solution(const Precision &p, const Matrix &a, const Matrix &b, Driver driver) {
    const Batch<Operand> as = batch_of(p, {a}), bs = batch_of(p, {b});
    const Operand &factors = as.members[0], &x = bs.members[0], work = output(p, 1, 1, on_host);
    const int n = a.rows, ld = x.ld;
    const Batch<Integers> pivots({Integers(n)});
    const Integers infos(std::vector<int>{0});
    int info = 0;
    expect_status(driver == gesv           ? MAGMA(gesv_gpu)(p, n, 1, factors, ld, Integers(n, on_host), x, ld, &info)
                  : driver == gesv_batched ? MAGMA(gesv_batched)(p, n, 1, as, ld, pivots, bs, ld, infos, 1, queue)
                  : driver == gels ? MAGMA(gels_gpu)(p, MagmaNoTrans, n, n, 1, factors, ld, x, ld, work, 1, &info)
                  : driver == posv ? MAGMA(posv_gpu)(p, MagmaLower, n, 1, factors, ld, x, ld, &info)
                                   : MAGMA(posv_batched)(p, MagmaUpper, n, 1, as, ld, bs, ld, infos, 1, queue));
    expect_equal("the batch's info", infos.read(), {0});
    return x.read();
}

void expect_near(const Precision &p, const char *what, const Matrix &found, const Matrix &expected) {
    expect_small(p, what, norm(found - expected, MagmaMaxNorm), norm(expected, MagmaMaxNorm));
}

void try_one_odd_pivot(const Precision &p, int n, Number pivot) {
    const Trace trace("order %d, a pivot of %g", n, pivot.real());
    Matrix a = identity(n, n), b(n, 1, 1);
    a(8, 8) = b(8, 0) = pivot;
    for (const Driver driver : {gesv, gesv_batched, gels, posv, posv_batched}) {
        const Trace which("driver %d", driver);
        if (driver < posv || pivot.imag() == 0) {
            expect_near(p, "X less ones", solution(p, a, b, driver), Matrix(n, 1, 1));
        }
    }
}

// A power of 2 in a column changes only that column of U or R. The integers stay exact when they are subnormal.
void try_scaled_columns(const Precision &p, Shape shape) {
    const Trace trace("%d by %d", shape.m, shape.n);
    Matrix plain = integer_matrix(p, shape.m, shape.n), a = plain;
    plain(0, 0) = a(0, 0) = 3;
    a.set_block(0, 0, scaled(p, plain.block(0, 0, shape.m, 1), std::ilogb(p.least())));
    const auto factors = [&](const Matrix &input, bool is_lu) {
        const Operand copy(p, input);
        const Info info;
        info.expect(is_lu
                        ? MAGMA(getrf_gpu)(p, shape.m, shape.n, copy, copy.ld, Integers(shape.n, on_host), info)
                        : MAGMA(geqrf2_gpu)(p, shape.m, shape.n, copy, copy.ld, output(p, shape.n, 1, on_host), info));
        Matrix both = copy.read();
        both(0, 0) = 0;
        return both;
    };
    expect_near(p, "the change in LU", factors(a, true), factors(plain, true));
    expect_near(p, "the change in QR", factors(a, false), factors(plain, false));
}

// Two blocks lie on the diagonal, after a first column that needs no reflector. An Inf in the first row, or in one
// block, leaves the factors of the rest as they were.
void try_qr_beside_an_infinity(const Precision &p, Shape shape, int split) {
    Matrix plain = random_matrix(p, shape.m, shape.n);
    plain.set_block(1, 0, Matrix(shape.m - 1, 1));
    plain.set_block(split, 0, Matrix(shape.m - split, split));
    plain.set_block(1, split, Matrix(split - 1, shape.n - split));
    plain(0, 0) = 1;
    const auto factors = [&](const Matrix &input) {
        const Operand copy(p, input);
        const Info info;
        info.expect(MAGMA(geqrf2_gpu)(p, shape.m, shape.n, copy, copy.ld, output(p, shape.n, 1, on_host), info));
        return copy.read();
    };
    const Matrix expected = factors(plain);
    const struct {
        int row, column, first_spoiled, end_spoiled;
    } cases[] = {{0, shape.n - 1, 0, 1}, {2, 1, 1, split}, {split + 1, shape.n - 1, split, shape.m}};
    for (const auto &[row, column, first, end] : cases) {
        const Trace trace("%d by %d, an Inf at (%d, %d)", shape.m, shape.n, row, column);
        Matrix a = plain;
        a(row, column) = INFINITY;
        Matrix found = factors(a);
        expect_true("the Inf shows", !std::isfinite(norm(found.block(first, column, end - first, 1))));
        found.set_block(first, column, expected.block(first, column, end - first, shape.n - column));
        expect_near(p, "the change in the rest", found, expected);
    }
}

// An unknown is 0, so LAPACK never uses its column of the factors.
void try_solves_beside_a_nan(const Precision &p, int n) {
    const Trace trace("order %d", n);
    Matrix factors = identity(n, n), b(n, 1, 1);
    factors.set_block(0, n - 1, Matrix(n, 1, NAN));
    factors.set_block(1, 0, Matrix(n - 1, 1, INFINITY));
    b(0, 0) = b(n - 1, 0) = 0;
    std::vector<int> rows(static_cast<size_t>(n));
    std::iota(rows.begin(), rows.end(), 1);
    const Operand a(p, factors), x(p, b);
    const Info info;
    info.expect(MAGMA(getrs_gpu)(p, MagmaNoTrans, n, 1, a, a.ld, Integers(rows, on_host), x, x.ld, info));
    expect_equal("X", x.read(), b);
}

} // namespace

using Range = PrecisionTest;
IN_EVERY_PRECISION(Range);

// trsm changes its method after 16, 32 and 128 rows, and the panels after 32 and 128.
TEST_P(Range, TinyAndHugePivots) {
    for (const int n : {16, 17, 33}) {
        try_one_odd_pivot(p, n, tiny_pivot(p));
        try_one_odd_pivot(p, n, p.round(Number(0.6, 0.6) * p.largest()));
    }
}

// Its unknown is 0, and the others solve the rest. In row 32 it has been through GEMM.
TEST_P(Range, InfinitePivot) {
    for (const int n : {32, 33}) {
        const Matrix rest = hermitian_case(p, n - 1).a, b = random_matrix(p, n, 1);
        Matrix a = hermitian(MagmaLower, random_matrix(p, n, n));
        a.set_block(0, 0, rest);
        a.set_block(n - 1, 0, 0x1p-6 * a.block(n - 1, 0, 1, n));
        a = hermitian(MagmaLower, a);
        a(n - 1, n - 1) = INFINITY;
        for (const Driver driver : {gesv, gesv_batched, posv, posv_batched}) {
            const Matrix x = solution(p, a, b, driver);
            expect_equal("its unknown", x.block(n - 1, 0, 1, 1), Matrix(1, 1));
            expect_near(p, "the others' residual", rest * x.block(0, 0, n - 1, 1), b.block(0, 0, n - 1, 1));
        }
    }
}

TEST_P(Range, SolvesSkipZeros) {
    for (const int n : {16, 17, 129}) {
        try_solves_beside_a_nan(p, n);
    }
}

TEST_P(Range, SubnormalColumn) {
    for (const Shape shape : {Shape{5, 3}, {256, 3}, {257, 3}}) {
        try_scaled_columns(p, shape);
    }
}

// A panel has 32 columns, and one workgroup takes 256 rows of it.
TEST_P(Range, QrConfinesAnInfinity) {
    for (const Shape shape : {Shape{12, 9}, {40, 36}, {260, 9}}) {
        try_qr_beside_an_infinity(p, shape, 5);
    }
}

// The multiple of the first column that the second loses is out of range, though the factor is not.
TEST_P(Range, CholeskyAcrossTheRange) {
    const double small = std::sqrt(p.least() * (p.is_single ? 2 : 4)), large = std::exp2(std::ilogb(p.largest()) / 2);
    for (const int n : {2, 32, 33}) {
        Matrix factor = identity(n, n);
        factor(0, 0) = small;
        factor(n - 1, 0) = factor(n - 1, n - 1) = large / 2;
        const Operand a(p, factor * adjoint(factor));
        const Info info;
        info.expect(MAGMA(potrf_gpu)(p, MagmaLower, n, a, a.ld, info));
        expect_equal("the factor", triangle(MagmaLower, a.read()), factor);
    }
}

// The columns' products with one another overflow unless the reflector's length is near 1.
TEST_P(Range, TallQrNearOverflow) {
    for (const int m : {256, 257}) {
        const int exponent = std::ilogb(p.largest()) - 6;
        const Matrix plain = rounded(p, Matrix(m, 2, 1.5) + 0.25 * random_matrix(p, m, 2));
        const Operand a(p, scaled(p, plain, exponent)), tau = output(p, 2, 1, on_host);
        const Info info;
        info.expect(MAGMA(geqrf2_gpu)(p, m, 2, a, a.ld, tau, info));
        expect_qr(p, plain, merged(MagmaUpper, scaled(p, a.read(), -exponent), a.read()), tau.read());
    }
}

TEST_P(Range, GelsScales) {
    for (const int n : {4, 33}) {
        const Matrix a = rounded(p, Matrix(n, n, 0.1) + p.largest() * identity(n, n));
        const Operand factors(p, a, on_host), b(p, Matrix(n, 1, 1), on_host);
        const Info info;
        info.expect(
            MAGMA(gels)(p, MagmaNoTrans, n, n, 1, factors, factors.ld, b, b.ld, output(p, 1, 1, on_host), 1, info));
        expect_near(p, "X times the diagonal", p.largest() * b.read(), Matrix(n, 1, 1));
        expect_near(p, "R's corner", factors.read().block(0, 0, 1, 1), Matrix(1, 1, -p.largest()));
    }
    // The rows below X keep the residual's norm, in B's own scale.
    for (const int exponent : {std::ilogb(p.largest()), std::ilogb(p.least()) + 3}) {
        Matrix column(3, 1), right(3, 1, 1.5);
        column(1, 0) = 1;
        right(2, 0) = 0;
        const Operand a(p, scaled(p, column, exponent)), b(p, scaled(p, right, exponent));
        const Info info;
        info.expect(MAGMA(gels_gpu)(p, MagmaNoTrans, 3, 1, 1, a, a.ld, b, b.ld, output(p, 1, 1, on_host), 1, info));
        expect_equal("X", b.read().block(0, 0, 1, 1), Matrix(1, 1, 1.5));
        expect_equal("the residual", scaled(p, b.read(), -exponent).block(1, 0, 1, 1), Matrix(1, 1, -1.5));
    }
}

TEST_P(Range, Norms) {
    for (const int exponent : {std::ilogb(p.largest()) - 3, std::ilogb(p.least())}) {
        Matrix plain(2, 2);
        plain(0, 0) = -4;
        plain(1, 0) = p.is_complex ? Number(0, 3) : 3;
        const Operand a(p, scaled(p, plain, exponent)), work = output(p, 2, 1);
        for (const magma_norm_t kind : {MagmaMaxNorm, MagmaOneNorm, MagmaInfNorm, MagmaFrobeniusNorm}) {
            const double found = MAGMABLAS(lange)(p, kind, 2, 2, a, a.ld, work, 2, queue);
            expect_true("lange is exact", std::ldexp(found, -exponent) == norm(plain, kind));
        }
        const double found = FAMILY(magmablas_, lansy, lanhe)(p, MagmaInfNorm, MagmaLower, 2, a, a.ld, work, 2, queue);
        expect_true("lanhe is exact", std::ldexp(found, -exponent) == 7);
    }
}

TEST_P(Range, BesideLapack) {
    try_solvers_beside_lapack(p, {1, 2, 3, 5, 9, 16, 17, 33, 35}, 3);
}

using MixedRange = PrecisionTest;
IN_PRECISIONS(MixedRange, precision_d, precision_z);

TEST_P(MixedRange, NanHidesNoOverflow) {
    for (const double other : {1e38, 1e39}) {
        Matrix wide(2, 2, NAN);
        wide(1, 0) = other;
        const Operand a(p, wide), narrow = output(p.single(), 2, 2);
        int info = -1;
        lag2_single(p, 2, 2, a, a.ld, narrow, narrow.ld, queue, &info);
        expect_equal("info", info, other > 1e38);
    }
}

using LongRange = PrecisionTest;
IN_EVERY_PRECISION(LongRange);

TEST_P(LongRange, TinyAndHugePivots) {
    for (const int n : {128, 129, 257}) {
        try_one_odd_pivot(p, n, tiny_pivot(p));
        try_one_odd_pivot(p, n, p.round(Number(0.6, 0.6) * p.largest()));
    }
}

TEST_P(LongRange, QrConfinesAnInfinity) {
    try_qr_beside_an_infinity(p, {290, 270}, 100);
}

TEST_P(LongRange, SmallBesideLapack) {
    try_solvers_beside_lapack(p, {1, 2, 3, 4, 7, 12, 16, 17, 32, 33, 40}, 40);
}

TEST_P(LongRange, LargeBesideLapack) {
    try_solvers_beside_lapack(p, {5, 65, 128, 129, 140, 260}, 2);
}
