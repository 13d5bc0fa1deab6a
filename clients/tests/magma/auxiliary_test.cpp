// Copies, norms, swaps, transposes and conversions.
#include "cases.h"
#include "harness.h"

namespace {

constexpr Shape shapes[] = {{0, 3}, {3, 0}, {1, 1}, {5, 9}, {33, 32}, {300, 3}, {2, 270}};

void try_lacpy_and_laset(const Precision &p, magma_uplo_t uplo, Shape shape) {
    const auto [m, n] = shape;
    const Trace trace("uplo %d, %d by %d", uplo, m, n);
    const Matrix source = random_matrix(p, m, n), old = random_matrix(p, m, n);
    const Operand a(p, source), b(p, old, on_device, 1);
    MAGMABLAS(lacpy)(p, uplo, m, n, a, a.ld, b, b.ld, queue);
    expect_equal("lacpy's B", b.read(), merged(uplo, source, old));

    const Number others = p.round({2, -1}), on_diagonal = p.round({-3, 5});
    MAGMABLAS(laset)(p, uplo, m, n, Scalar{others}, Scalar{on_diagonal}, a, a.ld, queue);
    expect_equal("laset's A", a.read(),
                 merged(uplo, Matrix(m, n, others) + (on_diagonal - others) * identity(m, n), source));
}

void expect_norm(const Precision &p, double found, const Matrix &a, magma_norm_t kind) {
    const Trace trace("norm %d, %d by %d", kind, a.rows, a.columns);
    const double expected = norm(a, kind);
    if (std::isfinite(expected)) {
        expect_small(p, "the norm", std::abs(found - expected), expected);
    } else {
        expect_equal("the norm", Matrix(1, 1, found), Matrix(1, 1, expected));
    }
}

void try_lange(const Precision &p, const Matrix &matrix) {
    const int size = std::max(matrix.rows, matrix.columns);
    const Operand a(p, matrix), work = output(p.real(), size, 1);
    for (const magma_norm_t kind : {MagmaOneNorm, MagmaInfNorm, MagmaMaxNorm, MagmaFrobeniusNorm}) {
        expect_norm(p, MAGMABLAS(lange)(p, kind, a.rows, a.columns, a, a.ld, work, size, queue), matrix, kind);
    }
}

void try_lanhe(const Precision &p, const Matrix &matrix) {
    for (const magma_uplo_t uplo : triangles) {
        const Trace trace("lanhe, uplo %d", uplo);
        const Operand a(p, hermitian_input(p, uplo, matrix)), work = output(p.real(), matrix.rows, 1);
        for (const magma_norm_t kind : {MagmaOneNorm, MagmaInfNorm, MagmaMaxNorm}) {
            expect_norm(p, FAMILY(magmablas_, lansy, lanhe)(p, kind, uplo, a.rows, a, a.ld, work, a.rows, queue),
                        hermitian(uplo, matrix), kind);
        }
    }
}

// Swaps rows `first` to `last`, from 1. Any row may be a partner, and some are partners many times.
void try_laswp(const Precision &p, Shape shape, int first, int last, int step) {
    const auto [m, n] = shape;
    const Trace trace("%d by %d, rows %d to %d, step %d", m, n, first, last, step);
    std::vector<int> pivots, spread(static_cast<size_t>((last - 1) * step + 1), INT32_MIN);
    for (int row = 1; row <= last; row++) {
        pivots.push_back(row < first ? row : row % 3 ? 1 + row * row * 7 % m : m);
        spread[(pivots.size() - 1) * static_cast<size_t>(step)] = row < first ? INT32_MIN : pivots.back();
    }
    const Matrix matrix = random_matrix(p, m, n), expected = rows_swapped(matrix, pivots);
    const Matrix by_rows = op(MagmaTrans, matrix), expected_by_rows = op(MagmaTrans, expected);
    const Operand a(p, by_rows), b(p, by_rows), c(p, matrix), d(p, by_rows);
    MAGMABLAS(laswp)(p, n, a, a.ld, first, last, spread.data(), step, queue);
    expect_equal("laswp's A", a.read(), expected_by_rows);
    MAGMABLAS(laswpx)(p, n, b, b.ld, 1, first, last, spread.data(), step, queue);
    expect_equal("laswpx's A, by rows,", b.read(), expected_by_rows);
    MAGMABLAS(laswpx)(p, n, c, 1, c.ld, first, last, spread.data(), step, queue);
    expect_equal("laswpx's A, by columns,", c.read(), expected);
    // From a later row, MAGMA's laswp2 does not do what its manual says.
    if (first == 1) {
        const Integers resident(spread);
        MAGMABLAS(laswp2)(p, n, d, d.ld, first, last, resident, step, queue);
        expect_equal("laswp2's A", d.read(), expected_by_rows);
    }
}

void try_transposes(const Precision &p, Shape shape) {
    const auto [m, n] = shape;
    for (const magma_trans_t trans : {MagmaTrans, MagmaConjTrans}) {
        const Trace trace("trans %d, %d by %d", trans, m, n);
        const bool is_plain = trans == MagmaTrans;
        const Matrix matrix = random_matrix(p, m, n);
        const Operand a(p, matrix, on_device, 1), b = output(p, n, m);
        (is_plain ? MAGMABLAS(transpose) : FAMILY(magmablas_, transpose, transpose_conj))(p, m, n, a, a.ld, b, b.ld,
                                                                                          queue);
        expect_equal("the transpose", b.read(), op(trans, matrix));
        if (m == n) {
            (is_plain ? MAGMABLAS(transpose_inplace)
                      : FAMILY(magmablas_, transpose_inplace, transpose_conj_inplace))(p, n, a, a.ld, queue);
            expect_equal("the transpose in place", a.read(), op(trans, matrix));
        }
    }
}

void try_conversions(const Precision &p, const Matrix &matrix, int expected) {
    const int m = matrix.rows, n = matrix.columns;
    const Trace trace("%d by %d", m, n);
    const Operand a(p, matrix, on_device, 1), narrow = output(p.single(), m, n);
    int info = INT32_MIN;
    lag2_single(p, m, n, a, a.ld, narrow, narrow.ld, queue, &info);
    if (expect_equal("info", info, expected) && !expected) {
        expect_equal("the narrow matrix", narrow.read(), rounded(p.single(), matrix));
        info = INT32_MIN;
        lag2_double(p, m, n, narrow, narrow.ld, a, a.ld, queue, &info);
        expect_equal("info", info, 0);
        expect_equal("the wide matrix", a.read(), rounded(p.single(), matrix));
    }
}

} // namespace

using Auxiliary = PrecisionTest;
IN_EVERY_PRECISION(Auxiliary);

TEST_P(Auxiliary, CopyAndSet) {
    for (const magma_uplo_t uplo : {MagmaFull, MagmaLower, MagmaUpper}) {
        for (const Shape shape : shapes) {
            try_lacpy_and_laset(p, uplo, shape);
        }
    }
}

TEST_P(Auxiliary, Norms) {
    for (const Shape shape : shapes) {
        try_lange(p, random_matrix(p, shape.m, shape.n));
    }
    for (const int n : {0, 1, 67}) {
        try_lanhe(p, hermitian(MagmaLower, random_matrix(p, n, n)));
    }
    for (const Kind kind : {near_underflow, near_overflow, nan_diagonal}) {
        const Case c = hermitian_case(p, 9, kind);
        const Trace trace("%s", c.name);
        try_lange(p, c.a);
        try_lanhe(p, c.a);
    }
    for (const double special : {NAN, -INFINITY}) {
        Matrix a = random_matrix(p, 300, 3);
        a(130, 1) = special;
        try_lange(p, a);
    }
}

TEST_P(Auxiliary, Swaps) {
    try_laswp(p, {1, 1}, 1, 1, 1);
    try_laswp(p, {9, 0}, 1, 4, 1);
    try_laswp(p, {9, 300}, 1, 9, 2);
    try_laswp(p, {40, 5}, 7, 33, 3);
    try_laswp(p, {140, 3}, 1, 128, 1);
    try_laswp(p, {140, 3}, 1, 129, 1);
    try_laswp(p, {300, 2}, 5, 290, 1);
}

TEST_P(Auxiliary, Transposes) {
    for (const Shape shape : shapes) {
        try_transposes(p, shape);
    }
    for (const int n : {0, 32, 33, 70}) {
        try_transposes(p, {n, n});
    }
}

TEST_P(Auxiliary, BlockSizes) {
    for (const int n : {0, 1, 100, 20000}) {
        const int sizes[] = {MAGMA_GET_NB(potrf)(p, n),
                             MAGMA_GET_NB(getrf)(p, n, n),
                             MAGMA_GET_NB(getri)(p, n),
                             MAGMA_GET_NB(geqrf)(p, n, n),
                             FAMILY(magma_get_, sytrd_nb, hetrd_nb)(p, n),
                             MAGMA_GET_NB(gebrd)(p, n, n),
                             MAGMA_GET_NB(gesvd)(p, n, n)};
        for (const int size : sizes) {
            expect_true("a block size can size a workspace", size >= 1 && size <= 1024);
        }
    }
}

using Conversions = PrecisionTest;
IN_PRECISIONS(Conversions, precision_d, precision_z);

TEST_P(Conversions, RoundOrReportOverflow) {
    for (const Shape shape : shapes) {
        try_conversions(p, random_matrix(p, shape.m, shape.n), 0);
    }
    const double largest = std::numeric_limits<float>::max();
    Matrix a = random_matrix(p, 300, 3);
    for (const Number direction : {Number(1), p.is_complex ? Number(0, -1) : -1}) {
        a(299, 1) = direction * 2.0 * largest;
        try_conversions(p, a, 1);
        a(299, 1) = direction * largest;
        try_conversions(p, a, 0);
    }
}

using HardwareAuxiliary = HardwareTest;
IN_EVERY_PRECISION(HardwareAuxiliary);

// Past the 65,535 of a grid's second dimension.
TEST_P(HardwareAuxiliary, LargeShapes) {
    for (const Shape shape : {Shape{2100, 2100}, {3, 70000}, {70000, 3}}) {
        try_lacpy_and_laset(p, MagmaUpper, shape);
        try_transposes(p, shape);
        try_laswp(p, shape, 1, std::min(shape.m, 1000), 1);
        // Sums of small integers are exact in any order.
        try_lange(p, integer_matrix(precision_d, shape.m, shape.n));
    }
}
