// The routines on batches. Each batch mixes every kind of matrix, so that one that fails has neighbours to spoil.
#include "harness.h"
#include "residuals.h"

#include <algorithm>

namespace {

using Cases = std::vector<Case>;

// The kinds in turn, from one that depends on the shape. Every fifth general matrix has a NaN.
Cases mixed_cases(const Precision &p, Shape shape, int count, bool is_hermitian) {
    Cases cases;
    for (int i = 0; i < count; i++) {
        const auto turn = static_cast<size_t>(shape.m) * 3 + static_cast<size_t>(i);
        Case c = is_hermitian ? hermitian_case(p, shape.n, hermitian_kinds[turn % std::size(hermitian_kinds)])
                              : general_case(p, shape.m, shape.n, general_kinds[turn % std::size(general_kinds)]);
        if (!is_hermitian && i % 5 == 1 && !c.a.values.empty()) {
            c.has_nan = true;
            c.a.set_block(i % 2 * (shape.m - 1), 0, Matrix(i % 2 ? 1 : shape.m, 1, NAN));
        }
        cases.push_back(c);
    }
    return cases;
}

// What make(case) gives for each case, on the device.
Batch<Operand> batch_from(const Precision &p, const Cases &cases, const std::function<Matrix(const Case &)> &make) {
    std::vector<Matrix> matrices;
    std::transform(cases.begin(), cases.end(), std::back_inserter(matrices), make);
    return batch_of(p, matrices);
}

Batch<Operand> matrices_of(const Precision &p, const Cases &cases) {
    return batch_from(p, cases, [](const Case &c) { return c.a; });
}

Batch<Integers> pivots_for(const Cases &cases) {
    std::vector<Integers> pivots;
    for (const Case &c : cases) {
        pivots.emplace_back(std::min(c.a.rows, c.a.columns));
    }
    return Batch<Integers>(pivots);
}

// Checks the infos, if there are any, and then calls check(case, index) for each case without a NaN.
void check_each(const char *routine, const Cases &cases, const Integers *infos,
                const std::function<void(const Case &, size_t)> &check) {
    const std::vector<int> found = infos ? infos->read() : std::vector<int>();
    for (size_t i = 0; i < cases.size() && !testing::Test::HasFailure(); i++) {
        const Case &c = cases[i];
        const Trace trace("%s, %d by %d, member %zu of %zu, %s", routine, c.a.rows, c.a.columns, i, cases.size(),
                          c.name);
        if (infos) {
            expect_equal("info", found[i], c.has_nan ? std::clamp(found[i], 0, c.a.columns) : c.info);
        }
        if (!c.has_nan) {
            check(c, i);
        }
    }
}

// A right side for each case.
class Systems {
  public:
    Systems(const Precision &p, const Cases &cases, int count, magma_trans_t trans = MagmaNoTrans)
        : b(batch_from(p, cases, [&](const Case &c) { return all_.emplace_back(p, c.a, count, trans).b; })) {
    }

    void expect_solved(const Precision &p, const Case &c, size_t i) const {
        const Matrix x = b.members[i].read();
        if (!c.info) {
            expect_solution(p, c.a, all_[i], x);
        }
    }

  private:
    std::vector<System> all_;

  public:
    const Batch<Operand> b;
};

int size_of(const Cases &cases) {
    return static_cast<int>(cases.size());
}

int ld_of(const Batch<Operand> &batch) {
    return batch.members[0].ld;
}

struct BatchedLu {
    Batch<Operand> a;
    Batch<Integers> pivots;
};

BatchedLu try_getrf(const Precision &p, const Cases &cases) {
    const int m = cases[0].a.rows, n = cases[0].a.columns;
    BatchedLu lu = {matrices_of(p, cases), pivots_for(cases)};
    const Integers infos(size_of(cases));
    expect_status(MAGMA(getrf_batched)(p, m, n, lu.a, ld_of(lu.a), lu.pivots, infos, size_of(cases), queue));
    check_each("getrf", cases, &infos, [&](const Case &c, size_t i) {
        expect_lu(p, c.a, lu.a.members[i].read(), lu.pivots.members[i].read());
    });
    for (const Integers &pivots : lu.pivots.members) {
        expect_pivots_in_range(pivots.read(), m);
    }
    return lu;
}

void try_lu_chain(const Precision &p, int n, int size, magma_trans_t trans, int count) {
    const Trace trace("trans %d, %d right sides", trans, count);
    const Cases cases = mixed_cases(p, {n, n}, size, false);
    const BatchedLu lu = try_getrf(p, cases);
    const Systems systems(p, cases, count, trans);
    expect_status(MAGMA(getrs_batched)(p, trans, n, count, lu.a, ld_of(lu.a), lu.pivots, systems.b, ld_of(systems.b),
                                       size, queue));
    check_each("getrs", cases, nullptr, [&](const Case &c, size_t i) { systems.expect_solved(p, c, i); });

    const Batch<Operand> inverses = batch_from(p, cases, [&](const Case &) { return Matrix(n, n, NAN); });
    const Integers infos(size);
    expect_status(MAGMA(getri_outofplace_batched)(p, n, lu.a, ld_of(lu.a), lu.pivots, inverses, ld_of(inverses), infos,
                                                  size, queue));
    check_each("getri", cases, &infos, [&](const Case &c, size_t i) {
        const Matrix inverse = inverses.members[i].read();
        if (!c.info) {
            expect_inverses(p, c.a, inverse);
        }
        expect_lu(p, c.a, lu.a.members[i].read(), lu.pivots.members[i].read());
    });
}

void try_gesv(const Precision &p, int n, int size, int count) {
    const Cases cases = mixed_cases(p, {n, n}, size, false);
    const BatchedLu lu = {matrices_of(p, cases), pivots_for(cases)};
    const Systems systems(p, cases, count);
    const Integers infos(size);
    expect_status(MAGMA(gesv_batched)(p, n, count, lu.a, ld_of(lu.a), lu.pivots, systems.b, ld_of(systems.b), infos,
                                      size, queue));
    check_each("gesv", cases, &infos, [&](const Case &c, size_t i) {
        expect_lu(p, c.a, lu.a.members[i].read(), lu.pivots.members[i].read());
        systems.expect_solved(p, c, i);
    });
}

// With posv, or else with potrf and potrs.
void try_cholesky(const Precision &p, magma_uplo_t uplo, int n, int size, int count, bool is_one_call) {
    const Trace trace("uplo %d, %d right sides", uplo, count);
    const Cases cases = mixed_cases(p, {n, n}, size, true);
    const Batch<Operand> a = batch_from(p, cases, [&](const Case &c) { return hermitian_input(p, uplo, c.a); });
    const Systems systems(p, cases, count);
    const Integers infos(size);
    if (is_one_call) {
        expect_status(
            MAGMA(posv_batched)(p, uplo, n, count, a, ld_of(a), systems.b, ld_of(systems.b), infos, size, queue));
    } else {
        expect_status(MAGMA(potrf_batched)(p, uplo, n, a, ld_of(a), infos, size, queue));
        expect_status(MAGMA(potrs_batched)(p, uplo, n, count, a, ld_of(a), systems.b, ld_of(systems.b), size, queue));
    }
    check_each(is_one_call ? "posv" : "potrf and potrs", cases, &infos, [&](const Case &c, size_t i) {
        const Matrix factor = a.members[i].read();
        expect_other_triangle_kept(uplo, factor);
        if (!c.info) {
            expect_cholesky(p, uplo, c.a, factor);
        }
        systems.expect_solved(p, c, i);
    });
}

void try_geqrf(const Precision &p, Shape shape, int size) {
    const Cases cases = mixed_cases(p, shape, size, false);
    const Batch<Operand> a = matrices_of(p, cases);
    const Batch<Operand> tau =
        batch_from(p, cases, [&](const Case &) { return Matrix(std::min(shape.m, shape.n), 1, NAN); });
    const Integers infos(size);
    expect_status(MAGMA(geqrf_batched)(p, shape.m, shape.n, a, ld_of(a), tau, infos, size, queue));
    expect_equal("info", infos.read(), std::vector<int>(cases.size()));
    check_each("geqrf", cases, nullptr,
               [&](const Case &c, size_t i) { expect_qr(p, c.a, a.members[i].read(), tau.members[i].read()); });
}

void try_order(const Precision &p, int n, int size) {
    try_lu_chain(p, n, size, operations[n % 3], 1 + n % 4);
    try_cholesky(p, triangles[n % 2], n, size, 1 + n % 3, n / 2 % 2);
    try_geqrf(p, {n, n}, size);
}

void try_trsm(const Precision &p, magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,
              Shape shape) {
    const Trace trace("side %d, uplo %d, trans %d, diag %d, %d by %d", side, uplo, trans, diag, shape.m, shape.n);
    const int order = side == MagmaLeft ? shape.m : shape.n;
    const Number alpha = p.round({-2, 0.5});
    const Kind kind = uplo == MagmaUpper ? upper_triangular : lower_triangular;
    const Cases cases = {general_case(p, order, order, kind), general_case(p, order, order, kind)};
    const std::vector<Matrix> right = {random_matrix(p, shape.m, shape.n), random_matrix(p, shape.m, shape.n)};
    const Batch<Operand> a = batch_from(p, cases, [&](const Case &c) { return only_triangle(uplo, c.a); }),
                         b = batch_of(p, right);
    MAGMABLAS(trsm_batched)(p, side, uplo, trans, diag, shape.m, shape.n, Scalar{alpha}, a, ld_of(a), b, ld_of(b), 2,
                            queue);
    check_each("trsm", cases, nullptr, [&](const Case &c, size_t i) {
        const Matrix t = op(trans, triangle(uplo, c.a, diag)), x = b.members[i].read();
        expect_small(p, "trt02, alpha B - AX,", norm(alpha * right[i] - (side == MagmaLeft ? t * x : x * t)),
                     norm(t) * norm(x));
    });
}

struct Extents {
    int m, n, k;
};

// Products of small integers, which are exact. What a scalar of 0 makes unused is NaN.
struct Products {
    Products(const Precision &p, const std::vector<Extents> &all, magma_trans_t trans_a, magma_trans_t trans_b,
             Number alpha, Number beta) {
        for (const Extents e : all) {
            const Matrix left = integer_matrix(p, e.m, e.k), right = integer_matrix(p, e.k, e.n),
                         old = integer_matrix(p, e.m, e.n);
            a.push_back(op(trans_a, alpha == 0.0 ? Matrix(e.m, e.k, NAN) : left));
            b.push_back(op(trans_b, right));
            c.push_back(beta == 0.0 ? Matrix(e.m, e.n, NAN) : old);
            expected.push_back(alpha * (left * right) + beta * old);
        }
    }

    void expect_in(const Batch<Operand> &found) const {
        for (size_t i = 0; i < expected.size(); i++) {
            const Trace trace("member %zu", i);
            expect_equal("C", found.members[i].read(), expected[i]);
        }
    }

    std::vector<Matrix> a, b, c, expected;
};

// Side by side, with a column between them.
Matrix joined(const std::vector<Matrix> &parts) {
    const int step = parts[0].columns + 1;
    Matrix whole(parts[0].rows, step * static_cast<int>(parts.size()) - 1, 99);
    for (size_t i = 0; i < parts.size(); i++) {
        whole.set_block(0, step * static_cast<int>(i), parts[i]);
    }
    return whole;
}

void try_gemm(const Precision &p, magma_trans_t trans_a, magma_trans_t trans_b, Extents e, Number alpha, Number beta) {
    const Trace trace("gemm, trans %d and %d, %d by %d by %d", trans_a, trans_b, e.m, e.n, e.k);
    const Products products(p, {e, e, e}, trans_a, trans_b, alpha, beta);
    const Batch<Operand> a = batch_of(p, products.a), b = batch_of(p, products.b);
    for (const auto gemm : {MAGMA(gemm_batched), MAGMABLAS(gemm_batched)}) {
        const Batch<Operand> c = batch_of(p, products.c);
        gemm(p, trans_a, trans_b, e.m, e.n, e.k, Scalar{alpha}, a, ld_of(a), b, ld_of(b), Scalar{beta}, c, ld_of(c), 3,
             queue);
        products.expect_in(c);
    }
    const Operand x(p, joined(products.a)), y(p, joined(products.b)), z(p, joined(products.c));
    const auto stride = [](const Operand &whole) { return whole.ld * (whole.columns + 1) / 3; };
    MAGMABLAS(gemm_batched_strided)(p, trans_a, trans_b, e.m, e.n, e.k, Scalar{alpha}, x, x.ld, stride(x), y, y.ld,
                                    stride(y), Scalar{beta}, z, z.ld, stride(z), 3, queue);
    expect_equal("the strided C", z.read(), joined(products.expected));
}

// MAGMA's arrays of sizes have a spare element at the end.
Integers sizes_of(const Batch<Operand> &batch, int Operand::*size) {
    std::vector<int> sizes(batch.members.size() + 1, INT32_MIN);
    std::transform(batch.members.begin(), batch.members.end(), sizes.begin(), std::mem_fn(size));
    return Integers(sizes);
}

void try_vbatched(const Precision &p, magma_trans_t trans_a, magma_trans_t trans_b, const std::vector<Extents> &all,
                  Number alpha, Number beta) {
    const Trace trace("gemm_vbatched, trans %d and %d, alpha %g, beta %g", trans_a, trans_b, alpha.real(), beta.real());
    const Products products(p, all, trans_a, trans_b, alpha, beta);
    const Batch<Operand> a = batch_of(p, products.a), b = batch_of(p, products.b), c = batch_of(p, products.c);
    const Integers m = sizes_of(c, &Operand::rows), n = sizes_of(c, &Operand::columns);
    const Integers k = sizes_of(a, trans_a == MagmaNoTrans ? &Operand::columns : &Operand::rows);
    const Integers lda = sizes_of(a, &Operand::ld), ldb = sizes_of(b, &Operand::ld), ldc = sizes_of(c, &Operand::ld);
    MAGMABLAS(gemm_vbatched)(p, trans_a, trans_b, m, n, k, Scalar{alpha}, a, lda, b, ldb, Scalar{beta}, c, ldc,
                             static_cast<int>(all.size()), queue);
    products.expect_in(c);
}

} // namespace

using Batched = PrecisionTest;
IN_EVERY_PRECISION(Batched);

TEST_P(Batched, EveryKind) {
    try_order(p, 6, 13);
    try_gesv(p, 5, 17, 2);
    try_cholesky(p, MagmaUpper, 5, 13, 2, false);
}

TEST_P(Batched, ChangesOfMethod) {
    for (const int n : {1, 2, 8, 9, 16, 17, 32, 33}) {
        try_order(p, n, 3);
    }
    try_gesv(p, 32, 9, 1);
}

TEST_P(Batched, TallWideAndEmpty) {
    for (const Shape shape : {Shape{20, 7}, {7, 20}, {40, 3}, {3, 40}, {260, 2}}) {
        try_getrf(p, mixed_cases(p, shape, 5, false));
        try_geqrf(p, shape, 5);
    }
    try_order(p, 0, 3);
    try_geqrf(p, {3, 0}, 3);
    try_lu_chain(p, 4, 3, MagmaNoTrans, 0);
    // An empty batch has no arrays.
    expect_status(MAGMA(getrf_batched)(p, 4, 4, nullptr, 4, nullptr, nullptr, 0, queue));
    expect_status(MAGMA(gesv_batched)(p, 4, 1, nullptr, 4, nullptr, nullptr, 4, nullptr, 0, queue));
    expect_status(MAGMA(posv_batched)(p, MagmaLower, 4, 1, nullptr, 4, nullptr, 4, nullptr, 0, queue));
    expect_status(MAGMA(geqrf_batched)(p, 4, 4, nullptr, 4, nullptr, nullptr, 0, queue));
}

TEST_P(Batched, TiesGoToTheFirstRow) {
    for (const Shape shape : {Shape{8, 8}, {16, 16}, {32, 32}, {200, 8}, {600, 4}}) {
        const int tied = std::min(shape.m / 4, shape.n);
        const Case c = {"tied pivots", tied_matrix(p, shape.m, shape.n, tied)};
        const BatchedLu lu = try_getrf(p, {c, c, c});
        for (const Integers &pivots : lu.pivots.members) {
            std::vector<int> found = pivots.read();
            found.resize(static_cast<size_t>(tied));
            expect_equal("the pivot", found, lapack_pivots(c.a.block(0, 0, shape.m, tied)));
        }
    }
}

TEST_P(Batched, Trsm) {
    for (int options = 0; options < 24; options++) {
        try_trsm(p, options & 1 ? MagmaLeft : MagmaRight, triangles[options >> 1 & 1], operations[options >> 3],
                 options & 4 ? MagmaUnit : MagmaNonUnit, {7, 4});
    }
    try_trsm(p, MagmaLeft, MagmaLower, MagmaNoTrans, MagmaNonUnit, {0, 4});
    try_trsm(p, MagmaRight, MagmaUpper, MagmaConjTrans, MagmaNonUnit, {2, 130});
}

TEST_P(Batched, Gemm) {
    const Number alpha = p.round({2, -1}), beta = p.round({-3, 2});
    const std::vector<Extents> varied = {{5, 3, 4}, {0, 4, 2},    {1, 1, 1}, {3, 0, 2},
                                         {4, 6, 0}, {35, 18, 17}, {0, 0, 0}};
    for (int options = 0; options < 9; options++) {
        try_gemm(p, operations[options % 3], operations[options / 3], {5, 3, 4}, alpha, options % 2 ? beta : 0);
        try_vbatched(p, operations[options % 3], operations[options / 3], varied, alpha, options % 2 ? 0 : beta);
    }
    try_gemm(p, MagmaNoTrans, MagmaTrans, {5, 3, 4}, 0, beta);
    try_gemm(p, MagmaNoTrans, MagmaNoTrans, {5, 3, 0}, alpha, beta);
    try_vbatched(p, MagmaNoTrans, MagmaNoTrans, varied, 0, beta);
    try_vbatched(p, MagmaNoTrans, MagmaNoTrans, {{0, 0, 0}, {0, 5, 5}}, alpha, beta);
    try_vbatched(p, MagmaNoTrans, MagmaNoTrans, {}, alpha, beta);
    try_vbatched(p, MagmaTrans, MagmaNoTrans, {{2, 2, 300}, {270, 3, 2}, {3, 140, 5}}, alpha, beta);
    // The deep one is a GEMM of its own, which the kernel of the others must pass over.
    try_vbatched(p, MagmaNoTrans, MagmaTrans, {{0, 1, 1}, {4, 3, 2}, {3, 2, 4000}, {33, 1, 5}, {2, 2, 2}}, alpha, beta);
}

TEST_P(Batched, SetPointer) {
    constexpr int count = 300, ld = 5, row = 2, column = 1, step = 11;
    const Operand matrices = output(p, count * step, 1);
    const Integers integers(count * step);
    const Memory array(on_device, count * sizeof(char *));
    const auto expect_steps = [&](const char *first, size_t element_bytes) {
        std::vector<const char *> found(count), expected;
        array.read(found.data());
        for (size_t i = 0; i < count; i++) {
            expected.push_back(first + (row + column * ld + i * step) * element_bytes);
        }
        expect_true("each pointer is a step past the last", found == expected);
    };
    MAGMA(set_pointer)(p, array, matrices, ld, row, column, step, count, queue);
    expect_steps(matrices, p.bytes());
    magma_iset_pointer(array, integers, ld, row, column, step, count, queue);
    expect_steps(integers, sizeof(int));
}

using LongBatched = PrecisionTest;
IN_EVERY_PRECISION(LongBatched);

TEST_P(LongBatched, EverySmallOrder) {
    for (int n = 1; n <= 33; n++) {
        try_order(p, n, 13);
        try_gesv(p, n, 1 + n % 7, 1);
        try_cholesky(p, triangles[1 - n % 2], n, 5, 40, n / 2 % 2 == 0);
    }
}

TEST_P(LongBatched, LargerOrdersAndCounts) {
    try_order(p, 64, 6);
    try_order(p, 131, 3);
    try_order(p, 3, 301);
    try_getrf(p, mixed_cases(p, {300, 40}, 3, false));
    try_geqrf(p, {300, 40}, 3);
    try_trsm(p, MagmaLeft, MagmaUpper, MagmaTrans, MagmaUnit, {260, 35});
    try_vbatched(p, MagmaNoTrans, MagmaConjTrans, {{1, 1, 1}, {200, 150, 90}, {0, 9, 9}, {64, 64, 64}}, 1, 1);
}

using LongestBatched = PrecisionTest;
IN_PRECISIONS(LongestBatched, precision_d);

// More members than a grid's second and third dimensions hold, side by side in one allocation.
TEST_P(LongestBatched, Getrf) {
    constexpr int n = 3, size = 66001;
    const Cases cases = mixed_cases(p, {n, n}, size, false);
    std::vector<Matrix> matrices;
    std::transform(cases.begin(), cases.end(), std::back_inserter(matrices), std::mem_fn(&Case::a));
    const Operand a(p, joined(matrices));
    const Integers pivots(n * size), infos(size);
    const Memory a_array(on_device, size * sizeof(void *)), pivot_array(on_device, size * sizeof(void *));
    MAGMA(set_pointer)(p, a_array, a, a.ld, 0, 0, (n + 1) * a.ld, size, queue);
    magma_iset_pointer(pivot_array, pivots, 1, 0, 0, n, size, queue);
    expect_status(MAGMA(getrf_batched)(p, n, n, a_array, a.ld, pivot_array, infos, size, queue));
    const Matrix factors = a.read();
    const std::vector<int> rows = pivots.read();
    check_each("getrf", cases, &infos, [&](const Case &c, size_t i) {
        expect_lu(p, c.a, factors.block(0, static_cast<int>(i) * (n + 1), n, n),
                  {rows.data() + i * n, rows.data() + (i + 1) * n});
    });
}

using FaultsBatched = PrecisionTest;
IN_PRECISIONS(FaultsBatched, precision_d);

TEST_P(FaultsBatched, Solvers) {
    survive_a_failure([&] { try_order(p, 33, 1); });
}

using HardwareBatched = HardwareTest;
IN_EVERY_PRECISION(HardwareBatched);

TEST_P(HardwareBatched, ManyAndLarge) {
    try_getrf(p, mixed_cases(p, {32, 32}, 5003, false));
    try_order(p, 17, 1001);
    try_order(p, 300, 13);
    // These take several cooperative launches a panel.
    try_getrf(p, mixed_cases(p, {600, 40}, 150, false));
    try_geqrf(p, {600, 40}, 150);
    try_vbatched(p, MagmaNoTrans, MagmaConjTrans, {{1, 1, 1}, {2000, 1500, 900}, {0, 9, 9}, {64, 64, 64}}, 1, 1);
}
