// Products, residuals and solvers at both ends of the range, and with an Inf, a NaN or a subnormal among their inputs.
// For other seeds, run with --gtest_shuffle --gtest_random_seed=FIRST --gtest_repeat=COUNT.
#include "solver_fixture.h"

#include <numeric>

namespace {

using Integers = std::vector<int>;
using Doubles = std::vector<double>;

template <class P> class Range : public Solver<P> {
  protected:
    using typename Sparse<P>::Matrix;
    using typename Sparse<P>::Scalar;
    using typename Sparse<P>::Values;
    using Real = typename P::Real;
    using Limits = std::numeric_limits<Real>;
    using Solver<P>::a;
    using Solver<P>::b;
    using Solver<P>::opts;
    using Solver<P>::x;

    // Exponents: of the largest number, the least normal one and the least of all. Up to the last, nothing is scaled.
    static constexpr int top = Limits::max_exponent - 1, bottom = Limits::min_exponent - 1;
    static constexpr int least = bottom - Limits::digits + 1, ordinary = Limits::max_exponent / 3;

    int draw(int lowest, int highest) {
        return lowest + static_cast<int>(random_next(&state) % static_cast<uint64_t>(highest - lowest + 1));
    }

    // Mostly at or near a limit, and sometimes 0.
    int draw_exponent(int lowest, int highest) {
        int near = draw(0, std::min(highest - lowest, Limits::digits));
        const int choices[] = {lowest, highest, lowest + near, highest - near, draw(lowest, highest), 0};
        return std::clamp(choices[draw(0, 5)], lowest, highest);
    }

    // Each part is from 1/2 to 1 in size, times 2^exponent.
    Scalar draw_scalar(int exponent) {
        auto part = [&] {
            return std::ldexp(draw(0, 1) - 0.5, exponent) *
                   (1 + static_cast<double>(random_next(&state) >> 12) * 0x1p-52);
        };
        return this->scalar({part(), part()});
    }

    Values draw_values(int count, int exponent) {
        Values drawn(static_cast<size_t>(count));
        for (Scalar &each : drawn) {
            each = draw_scalar(exponent);
        }
        return drawn;
    }

    Scalar draw_special() {
        const double choices[] = {INFINITY,           -INFINITY,         NAN, Limits::denorm_min(),
                                  Limits::min() / -3, Limits::min() / 99};
        return this->scalar({choices[draw(0, 5)], 0});
    }

    Scalar &any_of(Scalar *first, int count) {
        return first[draw(0, count - 1)];
    }

    Scalar *entries() {
        return static_cast<Scalar *>(a.values);
    }

    void upload(bool is_sliced) {
        const Matrix &lent = this->lend(a);
        this->matrix = this->moved(is_sliced ? this->converted(lent, Magma_SELLP, draw(1, 9), draw(1, 3)) : lent);
    }

    void check_residual() {
        Real norm = -1;
        ASSERT_EQ(P::residual(this->matrix, this->lend(b), this->lend(x), &norm, this->queue), MAGMA_SUCCESS);
        this->expect_rounded(norm, csr_residual(&a, b.data(), x.data()));
    }

    // b serves as y.
    void check_product(number alpha, number beta) {
        Values y = b;
        ASSERT_EQ(
            P::spmv(this->scalar(alpha), this->matrix, this->lend(x), this->scalar(beta), this->lend(y), this->queue),
            MAGMA_SUCCESS);
        for (int row = 0; row < a.rows; row++) {
            const row_sum sum = csr_row_residual(&a, row, nullptr, number_size(alpha) == 0 ? nullptr : x.data());
            const number old = number_size(beta) == 0 ? beta : this->number_of(b.data()[row]);
            const number kept = number_product(beta, old);
            const number found = this->number_of(y.data()[row]);
            long double re = kept.re - (alpha.re * sum.re - alpha.im * sum.im);
            long double im = kept.im - (alpha.re * sum.im + alpha.im * sum.re);
            long double underflow = Limits::denorm_min() *
                                    (1 + (std::ilogb(number_size(alpha) + 1) > ordinary + 1 ? 0 : number_size(alpha)));
            long double bound = (a.starts[row + 1] - a.starts[row] + 4) * 2 *
                                (Limits::epsilon() * (number_size(alpha) * sum.size + number_size(kept)) + underflow);
            if (std::abs(re) + std::abs(im) + bound < Limits::max()) {
                ASSERT_LE(std::abs(found.re - re) + std::abs(found.im - im), bound)
                    << "row " << row << " is not " << re;
            } else if (!std::isfinite(re + im)) {
                ASSERT_FALSE(std::isfinite(found.re) && std::isfinite(found.im)) << "row " << row;
            }
        }
    }

    void try_product() {
        Integers lengths(static_cast<size_t>(draw(1, 60)));
        int longest = 1 << draw(0, 6);
        for (int &length : lengths) {
            length = draw(0, longest);
        }
        lengths[0] = draw(0, 5) ? 1 : draw(60, 3000);
        a = this->keep(csr_of_lengths(P::type, static_cast<int>(lengths.size()), draw(1, 50), lengths.data(), false));
        // The result has room for its sums. So has A x alone, unless alpha is far from 1.
        const int high = top - 16;
        int of_a = draw_exponent(least + 1, top);
        int of_x = draw_exponent(least + 1, top);
        int of_alpha = draw(-3, 3);
        if (draw(0, 1) && std::abs(of_a + of_x) > 2 * ordinary && std::abs(of_a + of_x) < 2 * high) {
            of_alpha = std::clamp(-of_a - of_x, -high, high);
        } else {
            of_x = draw_exponent(std::max(least - of_a, least + 1), std::min(high - of_a, top));
        }
        SCOPED_TRACE(testing::Message() << "exponents of A, x and alpha: " << of_a << " " << of_x << " " << of_alpha);
        const Values drawn = draw_values(a.starts[a.rows], of_a);
        std::copy(drawn.begin(), drawn.end(), entries());
        x = draw_values(a.columns, of_x);
        b = draw_values(a.rows, std::clamp(of_a + of_x + of_alpha, least, high));
        Scalar *places[] = {&any_of(entries(), a.starts[a.rows]), x.data(), &any_of(x.data(), a.columns),
                            &any_of(b.data(), a.rows)};
        if (int place = draw(0, 5); place < 4) {
            *places[place] = draw_special();
        }
        upload(draw(0, 1));
        check_product(draw(0, 7) ? this->number_of(draw_scalar(of_alpha)) : number{0, 0},
                      draw(0, 2) ? this->number_of(draw_scalar(0)) : number{0, 0});
        check_residual();
        csr_multiply(&a, {1, 0}, x.data(), {0, 0}, b.data());
        check_residual();
    }

    // Off the diagonal, the mirror image changes too, which keeps the matrix definite. Returns whether it is.
    bool replace_entry(Scalar value) {
        int row = draw(0, a.rows - 1);
        int entry = draw(a.starts[row], a.starts[row + 1] - 1);
        int column = a.indices[entry];
        entries()[entry] =
            entries()[std::find(a.indices + a.starts[column], a.indices + a.starts[column + 1], row) - a.indices] =
                value;
        return row != column;
    }

    void try_solver(magma_solver_type method) {
        magma_solver_type preconditioner = preconditioners[draw(0, 2)];
        a = this->keep(csr_of_grid(P::type, {{draw(2, 4), draw(2, 3), 1}, false, method == Magma_PCG ? 0 : 0.3}));
        int of_a = draw_exponent(least + 4, top - 2);
        int of_x = draw_exponent(std::max(least + 4 - of_a, bottom + 2), std::min(top - 3 - of_a, top - 1));
        scale_values(P::type, a.values, a.starts[a.rows], of_a);
        int place = draw(0, 5);
        const Scalar special = draw_special();
        bool is_solvable = place > 2 || std::isfinite(this->number_of(special).re);
        SCOPED_TRACE(testing::Message() << "solver " << method << ", preconditioner " << preconditioner
                                        << ", exponents " << of_a << " " << of_x << ", " << this->number_of(special).re
                                        << " in place " << place);
        // Beside subnormal neighbours, a subnormal may be large.
        if (place == 0) {
            is_solvable &= replace_entry(special) && of_a >= bottom;
        }
        b.resize(static_cast<size_t>(a.rows));
        csr_multiply(&a, {1, 0}, draw_values(a.rows, of_x).data(), {0, 0}, b.data());
        Values guess = draw(0, 1) ? draw_values(a.rows, of_x) : Values(b.size());
        if (place == 1 || place == 2) {
            any_of(place == 1 ? b.data() : guess.data(), a.rows) = special;
        }
        upload(draw(0, 1));
        int status = 0;
        errors_of([&] { status = this->choose(method, preconditioner); });
        if (status == MAGMA_SUCCESS) {
            opts.solver_par.maxiter = is_solvable ? 200 : 15;
            opts.solver_par.rtol = std::ldexp(Limits::epsilon(), draw(4, 12));
            status = this->solve_quietly(guess);
        }
        EXPECT_TRUE(status == MAGMA_SUCCESS || !is_solvable) << "status " << status;
    }

    // Singular or nearly, with rows and columns of any size. The solver may fail, but must say what is true.
    void try_hard_system(magma_solver_type method) {
        auto n = static_cast<size_t>(draw(2, 6));
        std::vector<Doubles> rows(n, Doubles(n));
        int spread = draw(0, 1) * draw(0, top / 2 - 3);
        Integers exponents(n);
        for (size_t i = 0; i < n; i++) {
            exponents[i] = draw(-spread, spread);
            for (size_t j = 0; j < i; j++) {
                rows[i][j] = rows[j][i] = -draw(0, 3);
                rows[i][i] -= rows[i][j];
                rows[j][j] -= rows[i][j];
            }
        }
        rows[0][0] *= 1 + static_cast<Real>(draw(0, 4)) * Limits::epsilon();
        for (size_t at = 0; at < n * n; at++) {
            rows[at / n][at % n] = std::ldexp(rows[at / n][at % n], exponents[at / n] + exponents[at % n]);
        }
        this->pose_dense(rows);
        b = draw_values(a.rows, draw_exponent(least + 1, top));
        int status = 0;
        errors_of([&] { status = this->choose(method, preconditioners[draw(0, 2)]); });
        if (status == MAGMA_SUCCESS) {
            opts.solver_par.maxiter = draw(1, 25);
            opts.solver_par.rtol = std::ldexp(Real{1}, -draw(1, Limits::digits));
            this->solve_quietly();
        }
    }

    int seed = testing::GTEST_FLAG(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
    uint64_t state = static_cast<uint64_t>(seed) << 40 | uint64_t{P::type} << 32;
};

TYPED_TEST_SUITE(Range, LongTestPrecisions, );

TYPED_TEST(Range, RandomProducts) {
    SCOPED_TRACE(testing::Message() << "seed " << this->seed);
    for (int trial = 0; trial < 24; trial++) {
        this->try_product();
    }
}

TYPED_TEST(Range, RandomSystems) {
    SCOPED_TRACE(testing::Message() << "seed " << this->seed);
    for (int trial = 0; trial < 16; trial++) {
        this->try_solver(methods[trial % 4]);
    }
    for (magma_solver_type method : methods) {
        this->try_hard_system(method);
    }
}

// The terms cancel in pairs that lie all over the range, and leave a 3. The lengths are on both sides of where a row
// gets more threads: by the mean length, and among short rows by its own.
TYPED_TEST(Range, ResidualsAreExact) {
    const int shapes[][2] = {{15, 0}, {17, 0}, {135, 0}, {137, 0}, {2047, 0}, {2049, 0}, {63, 300}, {65, 300}};
    for (const auto &[length, empty_rows] : shapes) {
        this->columns.resize(static_cast<size_t>(length));
        this->values.resize(this->columns.size());
        this->x = this->values;
        for (size_t i = 0, half = this->x.size() / 2; i < half; i++) {
            int spread = length > 1000 ? 40 : this->top;
            this->values[i] = this->values[half + 1 + i] = this->draw_scalar(this->draw_exponent(-spread, spread));
            const number element =
                this->number_of(this->x[i] = this->draw_scalar(this->draw_exponent(-spread, spread)));
            this->x[half + 1 + i] = this->scalar({-element.re, -element.im});
        }
        this->values[this->x.size() / 2] = this->scalar({3, 0});
        this->x[this->x.size() / 2] = this->scalar({1, 0});
        std::iota(this->columns.begin(), this->columns.end(), 0);
        this->starts.assign(static_cast<size_t>(empty_rows) + 1, 0);
        this->starts.push_back(length);
        this->a = {TypeParam::type,     empty_rows + 1,       length,
                   this->starts.data(), this->columns.data(), this->values.data()};
        this->b.assign(this->starts.size() - 1, {});
        this->upload(length % 4 == 1);
        typename TypeParam::Real norm = 0;
        ASSERT_EQ(TypeParam::residual(this->matrix, this->lend(this->b), this->lend(this->x), &norm, this->queue),
                  MAGMA_SUCCESS);
        EXPECT_EQ(norm, 3) << length;
    }
}

// From a row's start its sums are -H, 0, H and 0 in turn, while two neighbours alone may overflow. The longer rows span
// threads, tiles and workgroups, and every other row is harmless.
TYPED_TEST(Range, RowsWhosePiecesOverflow) {
    const double huge = std::ldexp(1.5, this->top);
    for (const int length : {22, 302, 5002}) {
        const Integers lengths(length < 100 ? 600 : 6, length);
        this->a =
            this->keep(csr_of_lengths(TypeParam::type, static_cast<int>(lengths.size()), 1, lengths.data(), false));
        for (int entry = 0; entry < this->a.starts[this->a.rows]; entry++) {
            const int place = entry % length;
            const double term = entry / length % 2 ? 1 : place % 4 % 3 ? huge : -huge;
            this->entries()[entry] = this->scalar({place < length - 2 ? term : 0, 0});
        }
        this->x = this->reals({1});
        this->b.assign(lengths.size(), this->scalar({3, 0}));
        this->upload(false);
        const auto one = this->scalar({1, 0});
        ASSERT_EQ(TypeParam::spmv(one, this->matrix, this->lend(this->x), one, this->lend(this->b), this->queue),
                  MAGMA_SUCCESS);
        for (size_t row = 0; row < lengths.size(); row++) {
            ASSERT_EQ(this->number_of(this->b[row]).re, 3 + (row % 2 ? length - 2 : 0))
                << "row " << row << " of length " << length;
        }
    }
}

// Powers of 2 round nothing, so the steps must be the same. The first pairs lie on both sides of where A is scaled.
TYPED_TEST(Range, AScaledSystemIsSolvedAlike) {
    const int past = this->ordinary + 1;
    const int far = this->top - 4;
    const int exponents[][2] = {{past - 3, 0}, {past, 0},    {-past - 1, -past}, {-past - 2, 0},
                                {far, far},    {-far, -far}, {0, far},           {-far, -8}};
    for (int turn = 0; turn < 4; turn++) {
        magma_solver_type preconditioner = preconditioners[(turn + static_cast<int>(TypeParam::type)) % 3];
        this->pose({{3, 2, 1}, false, 0});
        int iterations = this->iterations_of(methods[turn], preconditioner);
        const auto solution = this->x;
        for (const auto &[of_a, of_b] : exponents) {
            SCOPED_TRACE(testing::Message() << "exponents " << of_a << " " << of_b);
            this->pose({{3, 2, 1}, false, 0});
            scale_values(TypeParam::type, this->a.values, this->a.starts[this->a.rows], of_a);
            this->pose(this->a);
            scale_values(TypeParam::type, this->b.data(), this->a.rows, of_b);
            EXPECT_EQ(this->iterations_of(methods[turn], preconditioner), iterations);
            scale_values(TypeParam::type, this->x.data(), this->a.rows, of_a - of_b);
            for (size_t i = 0; i < solution.size(); i++) {
                EXPECT_NEAR(this->number_of(this->x[i]).re, this->number_of(solution[i]).re,
                            64 * element_roundoff(TypeParam::type));
            }
        }
    }
}

// The reciprocal of the first pivot overflows, and that of the second is subnormal. So do the squares of their parts.
TYPED_TEST(Range, PivotsAreDividedBy) {
    const auto ones = this->reals({1, 1, 1});
    for (int exponent : {this->bottom - 5, this->top}) {
        for (int turn = 0; turn < 8; turn++) {
            magma_solver_type method = methods[turn / 2];
            magma_solver_type preconditioner = turn % 2 ? Magma_ILU : Magma_JACOBI;
            double part = std::ldexp(1.5, exponent);
            this->pose_dense({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
            this->values[1] = this->scalar({part, method == Magma_PCG ? 0 : part});
            this->pose(this->a);
            this->b = this->values;
            EXPECT_EQ(this->iterations_of(method, preconditioner), 1);
            EXPECT_NEAR(this->number_of(this->x[1]).re, 1, 1e-4);
            ASSERT_EQ(TypeParam::applyprecond(this->matrix, this->lend(this->b), &this->lend(this->x),
                                              &this->opts.precond_par, this->queue),
                      MAGMA_SUCCESS);
            EXPECT_EQ(first_difference(TypeParam::type, this->x.data(), ones.data(), 3), -1);
            // The solution for this b is in range, and that for one of length 1 is not.
            this->b = ones;
            scale_values(TypeParam::type, this->b.data(), 3, exponent < 0 ? -10 : 10);
            this->iterations_of(method, preconditioner, 10);
        }
    }
}

} // namespace
