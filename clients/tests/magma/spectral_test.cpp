// heevd and gesvd.
#include "decompositions.h"
#include "properties.h"
#include "reference.h"
#include "residuals.h"

#include <algorithm>

namespace {

Matrix second_difference(int n) {
    Matrix a = 2.0 * identity(n, n);
    for (int i = 1; i < n; i++) {
        a(i, i - 1) = a(i - 1, i) = -1;
    }
    return a;
}

// Of the Taylor polynomial of the exponential. All but four of its singular values are 1.
Matrix companion(const Precision &p, int n) {
    Matrix a(n, n);
    double coefficient = -1;
    for (int j = 0; j < n; j++) {
        a(0, j) = coefficient *= n - j;
        a(std::min(j + 1, n - 1), std::min(j, n - 2)) = 1;
    }
    return rounded(p, a);
}

Matrix ascending(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    Matrix column(static_cast<int>(values.size()), 1);
    column.values.assign(values.begin(), values.end());
    return column;
}

using Heevd = PrecisionTest;

// A panel has 32 reflectors, and above order 64 the tridiagonal problem is divided.
TEST_P(Heevd, SmallOrders) {
    for (const int n : {1, 2, 3, 17, 33, 34}) {
        const Matrix a = latms(p, n, n, {'H', 100});
        check_heevd(p, n % 2 ? on_host : on_device, MagmaLower, a);
        check_heevd(p, n % 2 ? on_device : on_host, MagmaUpper, a);
    }
}

TEST_P(Heevd, EmptyMatrix) {
    for (const Place place : {on_host, on_device}) {
        expect_equal("info", heevd(p, place, MagmaVec, MagmaLower, Matrix(0, 0)).info, 0);
    }
}

TEST_P(Heevd, TwoHalves) {
    check_heevd(p, on_device, MagmaLower, latms(p, 67, 67, {'H', 100}));
}

TEST_P(Heevd, Spectra) {
    for (const NamedSpectrum &kind : spectra(p, 'H')) {
        const Trace trace("%s", kind.name);
        std::vector<double> values;
        const Matrix found = check_heevd(p, on_device, MagmaLower, latms(p, 27, 27, kind.spectrum, &values));
        expect_same_values(p, found, ascending(values));
    }
}

TEST_P(Heevd, DegenerateMatrices) {
    int number = 0;
    for (const Matrix &a : degenerate_matrices(p, 27, 27, 'H')) {
        const Trace trace("matrix %d", number++);
        check_heevd(p, on_device, MagmaUpper, a);
    }
}

TEST_P(Heevd, MatricesThatAreNotFinite) {
    for (const double bad : {NAN, INFINITY}) {
        for (const int n : {1, 30}) {
            Matrix a = latms(p, n, n, {'H'});
            a(n - 1, n / 2) = bad;
            expect_no_values(heevd(p, on_device, MagmaVec, MagmaLower, a));
            expect_no_values(heevd(p, on_host, MagmaNoVec, MagmaLower, a));
        }
    }
}

// LAPACK reduces each triangle from its own end, so the grading must suit the triangle.
TEST_P(Heevd, GradedMatrices) {
    constexpr int n = 12;
    for (const magma_uplo_t uplo : triangles) {
        Matrix grades(n, n);
        for (int i = 0; i < n; i++) {
            grades(i, i) = std::exp2((p.is_single ? -2 : -8) * (uplo == MagmaLower ? i : n - 1 - i));
        }
        expect_lapacks_values(p, uplo, grades * rounded(p, Matrix(n, n, 1) + latms(p, n, n, {'P'})) * grades, 10 * n);
    }
}

TEST_P(Heevd, BesideLapack) {
    for (int round = 0; round < 4; round++) {
        try_random_spectrum(p, triangles[round % 2], {1, 2, 3, 7, 26});
    }
}

TEST_P(Heevd, QueriesGiveWhatLapackNeeds) {
    // In single precision, the last order's lengths lie above the nearest float.
    for (const int n : {1, 2, 7, 100, 4100}) {
        for (const bool vectors : {false, true}) {
            const Trace trace("order %d, vectors %d", n, vectors);
            const Operand work = output(p, 1, 1, on_host), rwork = output(p.real(), 1, 1, on_host);
            const Integers iwork(1, on_host);
            const Info info;
            info.expect(heevd_on_host(p, vectors ? MagmaVec : MagmaNoVec, MagmaLower, n, work, n, work, work, -1, rwork,
                                      -1, iwork, -1, info));
            const int k = n > 1 ? n : 0, nb = FAMILY(magma_get_, sytrd_nb, hetrd_nb)(p, n);
            const int for_vectors = p.is_complex ? 2 * k + k * k : 1 + 6 * k + 2 * k * k;
            expect_true("lwork is enough", work.read()(0, 0).real() >= std::max({1, (p.is_complex ? k : 2 * k) + k * nb,
                                                                                 vectors * for_vectors}));
            expect_true("lrwork is enough",
                        !p.is_complex || rwork.read()(0, 0).real() >= (vectors ? 1 + 5 * k + 2 * k * k : n));
            expect_true("liwork is enough", iwork.read()[0] >= (vectors && k ? 3 + 5 * k : 1));
        }
    }
}

IN_EVERY_PRECISION(Heevd);

// Blocks of up to 64 rows share a leaf, and a larger one is divided.
using HeevdBlocks = PrecisionTest;

TEST_P(HeevdBlocks, EachHasItsOwnScale) {
    const Matrix one(1, 1, 1);
    for (const int n : {20, 64, 65, 100}) {
        const Matrix small = rounded(p, 1e-16 * second_difference(n - 1));
        Matrix a = n % 2 ? beside(small, one) : beside(one, small);
        // Beside 1 and 2e-16, this coupling is negligible only in the precision of the call.
        a(1, 0) = a(0, 1) = n == 100 ? 1e-9 * p.epsilon() : a(0, 1);
        const Matrix found = heevd(p, on_device, MagmaVec, triangles[n / 4 % 2], a).values;
        Matrix expected(n, 1, 1);
        for (int i = 0; i < n - 1; i++) {
            expected(i, 0) = 2.0 * small(0, 0) * std::pow(std::sin((i + 1) * M_PI / (2 * n)), 2);
        }
        expect_each_value(p, found, expected, n * n / 8.0);
    }
    expect_lapacks_values(p, MagmaLower, beside(latms(p, 66, 66, {'H'}), rounded(p, 1e20 * identity(3, 3))), 16);
}

IN_PRECISIONS(HeevdBlocks, precision_s, precision_z);

// Merging is the same in every precision.
using HeevdMerges = PrecisionTest;

TEST_P(HeevdMerges, EveryKindOfDeflation) {
    constexpr int cut = 64, n = 70;
    const struct {
        const char *name;
        double (*diagonal)(int), (*neighbour)(int);
    } cases[] = {
        {"all deflated", [](int i) { return 1.0 * i; }, [](int i) { return i == cut ? 0.0 : 1; }},
        {"one root", [](int) { return 1.0; }, [](int i) { return i == cut ? 0.5 : 0; }},
        {"two roots", [](int i) { return 1.0 * i; }, [](int i) { return i == cut ? -3.0 : 0; }},
        {"three roots", [](int i) { return 1.0 * i; }, [](int i) { return i == cut || i == cut + 1 ? 2.0 : 0; }},
        {"none deflated", [](int) { return 2.0; }, [](int) { return -1.0; }},
        {"glued copies", [](int i) { return std::abs(i % 8 - 3.5); }, [](int i) { return i % 8 ? 1 : 1e-13; }}};
    for (const auto &tridiagonal : cases) {
        const Trace trace("%s", tridiagonal.name);
        Matrix a(n, n);
        for (int i = 0; i < n; i++) {
            a(i, std::max(i - 1, 0)) = tridiagonal.neighbour(i);
            a(i, i) = tridiagonal.diagonal(i);
        }
        check_heevd(p, on_device, MagmaLower, a);
    }
}

IN_PRECISIONS(HeevdMerges, precision_d);

using Gesvd = PrecisionTest;

// From 8 rows for 5 columns, QR comes first.
TEST_P(Gesvd, SmallShapes) {
    const int shapes[][2] = {{1, 1}, {2, 1}, {2, 2}, {3, 2}, {15, 10}, {16, 10}, {35, 33}};
    for (const auto &[m, n] : shapes) {
        check_gesvd(p, m % 2 ? MagmaAllVec : MagmaSomeVec, latms(p, m, n, {'N', 100}));
        check_gesvd(p, m % 2 ? MagmaSomeVec : MagmaAllVec, latms(p, n, m, {'N', 100}));
    }
}

TEST_P(Gesvd, EmptyMatrices) {
    for (const Matrix &a : {Matrix(0, 0), Matrix(3, 0), Matrix(0, 3)}) {
        expect_equal("info", gesvd(p, MagmaAllVec, MagmaAllVec, a).info, 0);
    }
}

// One side's vectors do not depend on what is asked of the other.
TEST_P(Gesvd, Jobs) {
    const magma_vec_t jobs[][2] = {{MagmaAllVec, MagmaNoVec},         {MagmaNoVec, MagmaAllVec},
                                   {MagmaOverwriteVec, MagmaSomeVec}, {MagmaSomeVec, MagmaOverwriteVec},
                                   {MagmaOverwriteVec, MagmaNoVec},   {MagmaNoVec, MagmaOverwriteVec}};
    for (const Matrix &a : {latms(p, 5, 4), latms(p, 4, 5), latms(p, 9, 3), latms(p, 3, 9)}) {
        const Decomposition all = gesvd(p, MagmaAllVec, MagmaAllVec, a);
        expect_decomposition(p, a, all);
        for (const auto &[jobu, jobvt] : jobs) {
            const Trace trace("%d by %d, jobs %d and %d", a.rows, a.columns, jobu, jobvt);
            const Decomposition found = gesvd(p, jobu, jobvt, a);
            expect_singular_values(found);
            expect_same_values(p, found.values, all.values);
            expect_small(p, "the change in U", norm(found.left - all.left.block(0, 0, a.rows, found.left.columns)),
                         a.rows);
            expect_small(p, "the change in VT", norm(found.right - all.right.block(0, 0, found.right.rows, a.columns)),
                         a.columns);
        }
    }
}

TEST_P(Gesvd, Spectra) {
    const int shapes[][2] = {{28, 26}, {12, 30}, {12, 14}};
    size_t turn = 0;
    for (const NamedSpectrum &kind : spectra(p, 'N')) {
        const Trace trace("%s", kind.name);
        const auto [m, n] = shapes[turn++ % std::size(shapes)];
        std::vector<double> values;
        Matrix found = check_gesvd(p, MagmaSomeVec, latms(p, m, n, kind.spectrum, &values));
        std::reverse(found.values.begin(), found.values.end());
        expect_same_values(p, found, ascending(values));
    }
}

TEST_P(Gesvd, DegenerateMatrices) {
    for (const int m : {13, 24}) {
        int number = 0;
        for (const Matrix &a : degenerate_matrices(p, m, 12, 'N')) {
            const Trace trace("matrix %d", number++);
            check_gesvd(p, MagmaAllVec, a);
        }
    }
}

TEST_P(Gesvd, MatricesThatAreNotFinite) {
    for (const double bad : {NAN, -INFINITY}) {
        for (Matrix a : {latms(p, 1, 1), latms(p, 30, 30), latms(p, 4, 30)}) {
            a(a.rows / 2, a.columns - 1) = bad;
            expect_no_values(gesvd(p, MagmaSomeVec, MagmaSomeVec, a));
            expect_no_values(gesvd(p, MagmaNoVec, MagmaNoVec, a));
        }
    }
}

// Divide and conquer, which LAPACK's gesdd starts at order 26, makes the middle values 6.1e10.
TEST_P(Gesvd, SmallValuesBesideHugeOnes) {
    for (const int n : {25, 26}) {
        const Matrix a = companion(p, n);
        expect_each_value(p, gesvd(p, MagmaAllVec, MagmaAllVec, a).values.block(2, 0, n - 4, 1), Matrix(n - 4, 1, 1),
                          1);
    }
}

// Sweeps start from the large end, and 16 of them go through 16 columns at a time.
TEST_P(Gesvd, GradedBidiagonals) {
    for (const int n : {3, 16, 17, 33}) {
        Matrix a = merged(MagmaUpper, rounded(p, Matrix(n, n, 2) + random_matrix(p, n, n)), Matrix(n, n));
        for (int i = 0; i < n; i++) {
            const int distance = n == 33 ? std::abs(i - 12) : n % 2 ? n - i : i;
            a.set_block(i, 0, scaled(p, a.block(i, 0, 1, n), -3 * distance));
            a.set_block(i, std::min(i + 2, n), Matrix(1, std::max(n - i - 2, 0)));
        }
        expect_lapacks_values(p, MagmaFull, a, n);
    }
}

TEST_P(Gesvd, BesideLapack) {
    for (int round = 0; round < 4; round++) {
        try_random_spectrum(p, MagmaFull, {1, 2, 3, 7, 18});
    }
}

TEST_P(Gesvd, QueriesGiveWhatLapackNeeds) {
    for (const auto [m, n] : {Shape{1, 1}, {7, 7}, {3, 900}, {900, 3}}) {
        const Operand work = output(p, 1, 1, on_host);
        const Info info;
        info.expect(
            any_gesvd(p, MagmaAllVec, MagmaAllVec, m, n, work, m, work, work, m, work, n, work, -1, work, info));
        const int least = 3 * std::min(m, n) + (m + n) * MAGMA_GET_NB(gesvd)(p, m, n);
        expect_true("lwork is enough", work.read()(0, 0).real() >= least);
    }
}

IN_EVERY_PRECISION(Gesvd);

TEST(GesvdLimit, AnOrderThatLapackCannotCountIsRefused) {
    const auto query = [](magma_vec_t job, int n) {
        double work = 0;
        magma_int_t info = 1;
        magma_dgesvd(job, job, n, n, nullptr, n, nullptr, nullptr, n, nullptr, n, &work, -1, &info);
        return info;
    };
    EXPECT_EQ(query(MagmaAllVec, INT32_MAX / 4), 0);
    EXPECT_EQ(query(MagmaNoVec, INT32_MAX / 4 + 1), MAGMA_ERR_NOT_SUPPORTED);
}

using FaultsSpectral = PrecisionTest;

TEST_P(FaultsSpectral, Gesvd) {
    survive_a_failure([&] {
        const Matrix a = latms(p, 2, 2);
        const Decomposition found = gesvd(p, MagmaAllVec, MagmaAllVec, a);
        expect_status(found.info);
        expect_decomposition(p, a, found);
    });
}

IN_PRECISIONS(FaultsSpectral, precision_d);

// A workgroup has 128 rows. Above 256, reflectors come in several blocks, and threads share the roots of a merger.
using LongSpectral = PrecisionTest;

TEST_P(LongSpectral, Heevd) {
    for (const int n : {32, 64, 65, 128, 129, 257, 290}) {
        check_heevd(p, on_device, n % 2 ? MagmaLower : MagmaUpper, latms(p, n, n, {'H', 10}));
    }
}

TEST_P(LongSpectral, Spectra) {
    for (const NamedSpectrum &kind : spectra(p, 'H')) {
        const Trace trace("%s", kind.name);
        check_heevd(p, on_device, MagmaLower, latms(p, 136, 136, kind.spectrum));
    }
}

TEST_P(LongSpectral, Gesvd) {
    const int shapes[][2] = {{32, 32}, {66, 65}, {130, 129}, {100, 150}, {300, 34}, {34, 300}, {260, 258}};
    for (const auto &[m, n] : shapes) {
        check_gesvd(p, MagmaAllVec, latms(p, m, n, {'N', 1e4}));
    }
}

TEST_P(LongSpectral, DegenerateMatrices) {
    for (const Matrix &a : degenerate_matrices(p, 70, 70, 'H')) {
        check_heevd(p, on_device, MagmaLower, a);
        check_gesvd(p, MagmaSomeVec, a);
    }
}

TEST_P(LongSpectral, BesideLapack) {
    for (int round = 0; round < 60; round++) {
        try_random_spectrum(p, round % 2 ? MagmaFull : random_of(triangles),
                            round < 54 ? std::vector{1, 2, 3, 4, 7, 16, 26} : std::vector{1, 30, 64, 70});
    }
}

IN_EVERY_PRECISION(LongSpectral);

using HardwareSpectral = HardwareTest;

TEST_P(HardwareSpectral, Heevd) {
    for (const int n : {1000, 4225}) {
        check_heevd(p, on_host, MagmaUpper, large_latms(p, n, n, {'H', 1 / p.epsilon()}));
    }
}

TEST_P(HardwareSpectral, Gesvd) {
    const int shapes[][2] = {{1000, 1000}, {4225, 4100}, {1500, 2000}, {20000, 600}, {600, 20000}};
    for (const auto &[m, n] : shapes) {
        check_gesvd(p, MagmaSomeVec, large_latms(p, m, n, {'N', 1 / p.epsilon()}));
    }
}

IN_EVERY_PRECISION(HardwareSpectral);

using HardwareLargestSpectral = HardwareTest;

TEST_P(HardwareLargestSpectral, Heevd) {
    for (const int n : {8192, 16384}) {
        check_heevd(p, on_device, MagmaLower, large_latms(p, n, n, {'H', 1e6}));
    }
}

IN_PRECISIONS(HardwareLargestSpectral, precision_d);

} // namespace
