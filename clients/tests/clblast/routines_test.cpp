// Each precision, on what CLBlast's own tests lack: whole routines, exact buffers, and sizes past each change of
// method.
#include "harness.h"

using namespace clblast;
using std::cref;

namespace {

using Reals = testing::Types<float, double>;
TYPED_SUITE(Vectors, EveryType);
TYPED_SUITE(Rotations, Reals);
TYPED_SUITE(Level2, EveryType);
TYPED_SUITE(Level3, EveryType);
TYPED_SUITE(Batches, EveryType);

template <typename Call> void expect_index(Call call, const Operand &x, size_t n, double (*rank)(Number)) {
    size_t best = 0;
    for (size_t i = 0; i < n; i++) {
        best = rank(x(i)) > rank(x(best)) ? i : best;
    }
    const Operand index(kind<cl_uint>, vector(1), constant(7));
    ASSERT_OK(call(n, AT(index), ALL(x), queue(), nullptr));
    EXPECT_TRUE(index.is(constant(static_cast<double>(best))));
}

double size_of(Number x) {
    return std::abs(x.real()) + std::abs(x.imag());
}

TYPED_TEST(Vectors, SumsAndIndices) {
    using T = TypeParam;
    for (size_t n : {1U, 77U, 20011U}) {
        const Operand noise(kind<T>, vector(n));
        auto peaked = [&](size_t i, size_t) {
            return i == n / 2 || i == n - 1 ? Number(9, 1) : i == n / 3 ? Number(-8, 7) : noise(i);
        };
        const Operand x(kind<T>, vector(n, n % 2 + n % 3), peaked), total(kind<T>, vector(1));
        ASSERT_OK(Sum<T>(n, AT(total), ALL(x), queue()));
        EXPECT_TRUE(total.is(product(constant(1), cref(x), n)));
        expect_index(Amax<T>, x, n, size_of);
        expect_index(Amin<T>, x, n, [](Number v) { return -size_of(v); });
        expect_index(Max<T>, x, n, [](Number v) { return v.real(); });
        expect_index(Min<T>, x, n, [](Number v) { return -v.real(); });
    }
}

TYPED_TEST(Vectors, Hadamard) {
    using T = TypeParam;
    const size_t n = 700;
    const Operand x(kind<T>, vector(n, 2)), y(kind<T>, vector(n)), z(kind<T>, vector(n, 3));
    const Operand stale(kind<T>, vector(n), constant(NAN));
    auto products = [&](size_t i, size_t) { return x(i) * y(i); };
    ASSERT_OK(Had(n, to<T>(alpha<T>), ALL(x), ALL(y), to<T>(beta<T>), ALL(z), queue()));
    EXPECT_TRUE(z.is(scaled(alpha<T>, products, beta<T>, cref(z))));
    ASSERT_OK(Had(n, to<T>(alpha<T>), ALL(x), ALL(y), to<T>(0), ALL(stale), queue()));
    EXPECT_TRUE(stale.is(scaled(alpha<T>, products)));
}

TYPED_TEST(Rotations, Rot) {
    using T = TypeParam;
    const Operand x(kind<T>, vector(3000, 2)), y(kind<T>, vector(3000));
    ASSERT_OK(Rot<T>(3000, ALL(x), ALL(y), 0.5, -0.75, queue()));
    EXPECT_TRUE(x.is(scaled(0.5, cref(x), -0.75, cref(y))));
    EXPECT_TRUE(y.is(scaled(0.5, cref(y), 0.75, cref(x))));
}

TYPED_TEST(Rotations, Rotg) {
    using T = TypeParam;
    // a and b, and then r, z, c and s as the reference BLAS gives them.
    const double cases[][6] = {{3, 4, 5, 1 / 0.6, 0.6, 0.8},
                               {-4, 3, -5, -0.6, 0.8, -0.6},
                               {0, 0, 0, 0, 1, 0},
                               {0, 2, 2, 1, 0, 1},
                               {4e30, 3e30, 5e30, 0.6, 0.8, 0.6}};
    for (const double *row : cases) {
        const Operand cells[] = {{kind<T>, vector(1), constant(row[0])},
                                 {kind<T>, vector(1), constant(row[1])},
                                 {kind<T>, vector(1)},
                                 {kind<T>, vector(1)}};
        ASSERT_OK(Rotg<T>(AT(cells[0]), AT(cells[1]), AT(cells[2]), AT(cells[3]), queue()));
        for (size_t i = 0; i < 4; i++) {
            EXPECT_NEAR(cells[i].now().real(), row[2 + i],
                        4 * std::numeric_limits<T>::epsilon() * std::abs(row[2 + i]));
        }
    }
}

TYPED_TEST(Rotations, Rotm) {
    using T = TypeParam;
    // The parameters, and then H by columns.
    const std::vector<double> cases[] = {{-2, NAN, NAN, NAN, NAN, 1, 0, 0, 1},
                                         {-1, 2, 3, 4, 5, 2, 3, 4, 5},
                                         {0, NAN, 3, 4, NAN, 1, 3, 4, 1},
                                         {1, 2, NAN, NAN, 5, 2, -1, 1, 5}};
    for (const auto &row : cases) {
        const Operand x(kind<T>, vector(300)), y(kind<T>, vector(300, 3)), parameters(kind<T>, vector(5), listed(row));
        ASSERT_OK(Rotm<T>(300, ALL(x), ALL(y), AT(parameters), queue()));
        EXPECT_TRUE(x.is(scaled(row[5], cref(x), row[7], cref(y))));
        EXPECT_TRUE(y.is(scaled(row[6], cref(x), row[8], cref(y))));
    }
}

// The rotation must clear y1, and keep d1 * x1^2 + d2 * y1^2.
TYPED_TEST(Rotations, Rotmg) {
    using T = TypeParam;
    const double cases[][4] = {{2, 3, 5, 1}, {2, 3, 1, 5}, {0x1p-30, 0x1p-31, 3, 1}, {1, 1, 4, 0}};
    const double tolerance = 16 * std::numeric_limits<T>::epsilon();
    for (const double *row : cases) {
        auto cell = [&](size_t i) { return Operand(kind<T>, vector(1), constant(row[i])); };
        const Operand d1 = cell(0), d2 = cell(1), x1 = cell(2), y1 = cell(3), x = cell(2), y = cell(3);
        const Operand parameters(kind<T>, vector(5), constant(NAN));
        ASSERT_OK(Rotmg<T>(AT(d1), AT(d2), AT(x1), AT(y1), AT(parameters), queue()));
        ASSERT_OK(Rotm<T>(1, ALL(x), ALL(y), AT(parameters), queue()));
        double length = row[0] * row[2] * row[2] + row[1] * row[3] * row[3];
        EXPECT_NEAR((d1.now() * x1.now() * x1.now()).real(), length, tolerance * length);
        EXPECT_NEAR(x.now().real(), x1.now().real(), tolerance * std::abs(x1.now()));
        EXPECT_NEAR(y.now().real(), 0, tolerance * std::abs(x1.now()));
        EXPECT_TRUE(y1.is(cref(y1)));
    }
}

template <typename T>
StatusCode run_triangular(bool solves, const Options &o, const Shape &shape, const Operand &a, const Operand &x) {
    size_t n = shape.rows, k = shape.below + shape.above;
    auto full = Trmv<T>;
    auto band = Tbmv<T>;
    auto packed = Tpmv<T>;
    if constexpr (!is_half<T>) {
        if (solves) {
            full = Trsv<T>, band = Tbsv<T>, packed = Tpsv<T>;
        }
    }
    if (shape.storage == Storage::kBand) {
        return band(o.layout, o.triangle, o.transpose, o.diagonal, n, k, ALL(a), ALL(x), queue(), nullptr);
    }
    return shape.storage == Storage::kFull
               ? full(o.layout, o.triangle, o.transpose, o.diagonal, n, ALL(a), ALL(x), queue(), nullptr)
               : packed(o.layout, o.triangle, o.transpose, o.diagonal, n, AT(a), ALL(x), queue(), nullptr);
}

TYPED_TEST(Level2, TriangularProductsAndSolves) {
    using T = TypeParam;
    for (auto [n, k] : {std::pair<size_t, size_t>{1, 0}, {6, 9}, {40, 0}, {270, 5}, {270, 260}}) {
        for (Storage storage : storages) {
            for (const Options &o : options(true)) {
                SCOPED_TRACE(testing::Message() << o << ", n " << n << ", storage " << static_cast<int>(storage));
                const Shape shape = square(n, o.layout, o.triangle, storage, k);
                const Operand a(kind<T>, shape, triangular_elements(kind<T>, o.diagonal)), x(kind<T>, vector(n, 2));
                ASSERT_OK(run_triangular<T>(false, o, shape, a, x));
                ASSERT_TRUE(x.is(product(operated(with_diagonal(a, o.diagonal), o.transpose), cref(x), n)));
                if (!is_half<T>) {
                    ASSERT_OK(run_triangular<T>(true, o, shape, a, x));
                    ASSERT_TRUE(x.is(cref(x)));
                }
            }
        }
    }
}

template <typename T> struct Mirrored {
    static constexpr auto mv = Symv<T>;
    static constexpr auto bmv = Sbmv<T>;
    static constexpr auto pmv = Spmv<T>;
    static constexpr auto r2 = Syr2<T>;
    static constexpr auto pr2 = Spr2<T>;
    static constexpr auto mm = Symm<T>;
};

template <typename R> struct Mirrored<std::complex<R>> {
    using T = std::complex<R>;
    static constexpr auto mv = Hemv<T>;
    static constexpr auto bmv = Hbmv<T>;
    static constexpr auto pmv = Hpmv<T>;
    static constexpr auto r2 = Her2<T>;
    static constexpr auto pr2 = Hpr2<T>;
    static constexpr auto mm = Hemm<T>;
};

Formula mirrored(const Operand &a) {
    return [&a](size_t i, size_t j) { return a.mirrored(i, j); };
}

TYPED_TEST(Level2, MirroredProductsAndUpdates) {
    using T = TypeParam;
    using M = Mirrored<T>;
    const size_t n = 270, k = 7;
    const T p = to<T>(alpha<T>), q = to<T>(beta<T>);
    for (Storage storage : storages) {
        for (const Options &o : options(false)) {
            SCOPED_TRACE(testing::Message() << o << ", storage " << static_cast<int>(storage));
            const Operand a(kind<T>, square(n, o.layout, o.triangle, storage, k));
            const Operand x(kind<T>, vector(n, 2)), y(kind<T>, vector(n, 3)), z(kind<T>, vector(n));
            if (storage == Storage::kFull) {
                ASSERT_OK(M::mv(o.layout, o.triangle, n, p, ALL(a), ALL(x), q, ALL(y), queue(), nullptr));
                ASSERT_OK(M::r2(o.layout, o.triangle, n, p, ALL(x), ALL(z), ALL(a), queue(), nullptr));
            } else if (storage == Storage::kPacked) {
                ASSERT_OK(M::pmv(o.layout, o.triangle, n, p, AT(a), ALL(x), q, ALL(y), queue(), nullptr));
                ASSERT_OK(M::pr2(o.layout, o.triangle, n, p, ALL(x), ALL(z), AT(a), queue(), nullptr));
            } else {
                ASSERT_OK(M::bmv(o.layout, o.triangle, n, k, p, ALL(a), ALL(x), q, ALL(y), queue(), nullptr));
            }
            ASSERT_TRUE(y.is(scaled(alpha<T>, product(mirrored(a), cref(x), n), beta<T>, cref(y))));
            const Formula outer = scaled(alpha<T>, product(cref(x), operated(cref(z), Transpose::kConjugate), 1));
            const Formula both = scaled(1, outer, 1, operated(outer, Transpose::kConjugate));
            ASSERT_TRUE(a.is(storage == Storage::kBand ? Formula(cref(a)) : scaled(1, both, 1, mirrored(a))));
        }
    }
}

TYPED_TEST(Level3, Sided) {
    using T = TypeParam;
    const size_t order = 140, other = 3;
    for (Side side : {Side::kLeft, Side::kRight}) {
        for (const Options &o : options(true)) {
            SCOPED_TRACE(testing::Message() << o << ", side " << static_cast<int>(side));
            size_t m = side == Side::kLeft ? order : other, n = order + other - m;
            const Shape shape = square(order, o.layout, o.triangle);
            const Operand a(kind<T>, shape, triangular_elements(kind<T>, o.diagonal)), s(kind<T>, shape);
            const Operand b(kind<T>, {m, n, o.layout}), c(kind<T>, {m, n, o.layout});
            auto times_b = [&](const Formula &f) {
                return side == Side::kLeft ? product(f, cref(b), order) : product(cref(b), f, order);
            };
            ASSERT_OK(Mirrored<T>::mm(o.layout, side, o.triangle, m, n, to<T>(alpha<T>), ALL(s), ALL(b), to<T>(beta<T>),
                                      ALL(c), queue(), nullptr));
            ASSERT_TRUE(c.is(scaled(alpha<T>, times_b(mirrored(s)), beta<T>, cref(c))));
            ASSERT_OK(
                Trmm(o.layout, side, o.triangle, o.transpose, o.diagonal, m, n, to<T>(2), ALL(a), ALL(b), queue()));
            ASSERT_TRUE(b.is(scaled(2, times_b(operated(with_diagonal(a, o.diagonal), o.transpose)))));
            if constexpr (!is_half<T>) {
                ASSERT_OK(Trsm(o.layout, side, o.triangle, o.transpose, o.diagonal, m, n, to<T>(alpha<T>), ALL(a),
                               ALL(b), queue()));
                ASSERT_TRUE(b.is(scaled(2.0 * alpha<T>, cref(b))));
            }
        }
    }
}

// The matrices of a batch lie one under another in a tall one, and are taken in these orders.
constexpr size_t orders[][5] = {{0, 1, 2, 3, 4}, {4, 3, 2, 1, 0}, {3, 0, 4, 1, 2}};

std::vector<size_t> offsets_of(const size_t order[5], size_t rows, size_t row_step) {
    std::vector<size_t> offsets(5);
    for (size_t i = 0; i < 5; i++) {
        offsets[i] = Operand::offset + order[i] * rows * row_step;
    }
    return offsets;
}

TYPED_TEST(Batches, UnevenOffsetsAndScalars) {
    using T = TypeParam;
    const size_t m = 9, n = 6, k = 11;
    const T alphas[] = {to<T>(1), to<T>(1), to<T>(1), to<T>(0), to<T>(alpha<T>)};
    const T betas[] = {to<T>(beta<T>), to<T>(0), to<T>(0), to<T>(2), to<T>(2)};
    for (const size_t *from_order : orders) {
        for (const size_t *to_order : orders) {
            auto batch_at = [&](size_t row) { return std::find(to_order, to_order + 5, row / m) - to_order; };
            auto source_of = [&](size_t row) { return from_order[batch_at(row)] * m + row % m; };
            const Operand x(kind<T>, vector(5 * m, 2)), y(kind<T>, vector(5 * m));
            ASSERT_OK(AxpyBatched(m, alphas, x.buffer, offsets_of(from_order, m, 2).data(), 2, y.buffer,
                                  offsets_of(to_order, m, 1).data(), 1, 5, queue()));
            EXPECT_TRUE(y.is([&](size_t i, size_t) { return y(i) + from(alphas[batch_at(i)]) * x(source_of(i)); }));
            for (Layout layout : layouts) {
                const Operand a(kind<T>, {5 * m, k, layout}), b(kind<T>, {k, n, layout}),
                    c(kind<T>, {5 * m, n, layout});
                bool by_rows = layout == Layout::kRowMajor;
                ASSERT_OK(GemmBatched(layout, Transpose::kNo, Transpose::kNo, m, n, k, alphas, a.buffer,
                                      offsets_of(from_order, m, by_rows ? a.step : 1).data(), a.step, b.buffer,
                                      offsets_of(from_order, 0, 0).data(), b.step, betas, c.buffer,
                                      offsets_of(to_order, m, by_rows ? c.step : 1).data(), c.step, 5, queue()));
                EXPECT_TRUE(c.is([&](size_t i, size_t j) {
                    return from(alphas[batch_at(i)]) * product(cref(a), cref(b), k)(source_of(i), j) +
                           from(betas[batch_at(i)]) * c(i, j);
                }));
            }
        }
    }
}

} // namespace
