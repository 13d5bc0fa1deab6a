// The solvers and their preconditioners. Every residual is checked on the host.
#include "solver_fixture.h"

namespace {

using Doubles = std::vector<double>;

TYPED_TEST_SUITE(Solver, Precisions, );

TYPED_TEST(Solver, Poisson) {
    this->pose({{7, 6, 1}, false, 0});
    this->compare_preconditioners(Magma_PCG, 42);
    for (magma_solver_type method : methods) {
        this->iterations_of(method, Magma_JACOBI, method == Magma_PGMRES ? 84 : 56);
    }
}

TYPED_TEST(Solver, Convection) {
    this->pose({{7, 6, 1}, false, 0.6});
    for (magma_solver_type method : {Magma_PBICGSTAB, Magma_PGMRES, Magma_PIDR}) {
        this->compare_preconditioners(method, method == Magma_PGMRES ? 84 : 56);
    }
}

TYPED_TEST(Solver, LargeOnAGpu) {
    if (gpu_is_simulated()) {
        GTEST_SKIP() << "too large to simulate";
    }
    for (double convection : {0.0, 0.4}) {
        this->pose({{64, 60, 56}, false, convection});
        for (const auto *method = methods + (convection > 0); method < std::end(methods); method++) {
            this->iterations_of(*method, Magma_JACOBI, 20000);
            this->compare_preconditioners(*method, 20000);
        }
    }
}

template <class P> using Verified = Solver<P>;
TYPED_TEST_SUITE(Verified, LongTestPrecisions, );

// Laplace's equation with no boundary, and a right side outside its range. No residual is below 1 / sqrt(n).
TYPED_TEST(Verified, NeverReturnsAWorseIterate) {
    for (size_t n : {size_t{3}, size_t{14}}) {
        std::vector<Doubles> rows(n, Doubles(n));
        for (size_t i = 1; i < n; i++) {
            rows[i][i - 1] = rows[i - 1][i] = -1;
            rows[i][i]++;
            rows[i - 1][i - 1]++;
        }
        this->pose_dense(rows);
        this->b = this->reals({1});
        this->b.resize(n);
        for (magma_solver_type method : methods) {
            for (magma_solver_type preconditioner : {Magma_NONE, Magma_JACOBI}) {
                ASSERT_EQ(this->choose(method, preconditioner), MAGMA_SUCCESS);
                this->opts.solver_par.maxiter = 20;
                EXPECT_NE(this->solve_quietly(), MAGMA_SUCCESS);
                EXPECT_LE(this->residual, method == Magma_PGMRES ? 1.3 / std::sqrt(n) : 1);
            }
        }
    }
}

// In the type's own arithmetic the guess has no residual, since the first row loses its small term.
TYPED_TEST(Verified, RoundingNoiseIsNoSuccess) {
    const double huge = std::ldexp(16, elements[TypeParam::type].mantissa_bits);
    this->pose_dense({{1, 1, -1}, {0, 1, 0}, {1, 0, -1}});
    this->b = this->reals({0, 1, 0});
    for (magma_solver_type method : methods) {
        for (bool is_sliced : {false, true}) {
            this->matrix = this->moved(this->converted(this->lend(this->a), is_sliced ? Magma_SELLP : Magma_CSR));
            ASSERT_EQ(this->choose(method, Magma_NONE), MAGMA_SUCCESS);
            this->opts.solver_par.maxiter = 8;
            EXPECT_NE(this->solve_quietly(this->reals({huge, 1, huge})), MAGMA_SUCCESS);
            EXPECT_EQ(this->opts.solver_par.init_res, 1);
        }
    }
}

// The solution is made of integers, so its residual is 0, far below what rounding leaves of a computed one.
TYPED_TEST(Verified, MeetsAToleranceBelowTheRoundoff) {
    this->pose({{4, 3, 1}, false, 0});
    for (int row = 0; row < this->a.rows; row++) {
        for (int i = this->a.starts[row]; i < this->a.starts[row + 1]; i++) {
            static_cast<typename TypeParam::Scalar *>(this->a.values)[i] =
                this->scalar({this->a.indices[i] == row ? 5.0 : -1.0, 0});
        }
    }
    this->pose(this->a);
    const auto solution = this->integers(this->a.rows, 3);
    csr_multiply(&this->a, {1, 0}, solution.data(), {0, 0}, this->b.data());
    for (magma_solver_type method : methods) {
        ASSERT_EQ(this->choose(method, Magma_ILU), MAGMA_SUCCESS);
        this->opts.solver_par.rtol = 0;
        EXPECT_EQ(this->solve(), MAGMA_SUCCESS);
        EXPECT_EQ(first_difference(TypeParam::type, this->x.data(), solution.data(), this->a.rows), -1);
    }
}

class Outcome : public Solver<Double> {
  protected:
    Doubles dense_of(const Matrix &given) {
        const Matrix &m = moved(given, Magma_CPU);
        Doubles dense(static_cast<size_t>(m.num_rows) * static_cast<size_t>(m.num_rows));
        for (int row = 0; row < m.num_rows; row++) {
            for (int i = m.row[row]; i < m.row[row + 1]; i++) {
                dense.data()[row * m.num_rows + m.col[i]] += m.val[i];
            }
        }
        return dense;
    }
};

TEST_F(Outcome, NamedEntryPointsSolveOnHostSlices) {
    pose({{4, 3, 1}, false, 0});
    matrix = converted(lend(a), Magma_SELLP, 4, 2);
    ASSERT_EQ(choose(Magma_PIDR, Magma_ILU), MAGMA_SUCCESS);
    auto check = [&](auto routine, auto... preconditioner) {
        x.assign(b.size(), 1);
        ASSERT_EQ(routine(matrix, lend(b), &lend(x), &opts.solver_par, preconditioner..., queue), MAGMA_SUCCESS);
        double reported = 1;
        residual = csr_residual(&a, b.data(), x.data());
        EXPECT_LT(residual, 1e-9);
        EXPECT_EQ(magma_dresidual(matrix, lend(b), lend(x), &reported, queue), MAGMA_SUCCESS);
        expect_rounded(reported, residual);
    };
    for (auto routine : {magma_dcg, magma_dcg_res, magma_dcg_merge, magma_dbicgstab, magma_dbicgstab_merge, magma_didr,
                         magma_didr_merge}) {
        check(routine);
    }
    for (auto routine : {magma_dpcg, magma_dpcg_merge, magma_dpbicgstab, magma_dpbicgstab_merge, magma_dfgmres,
                         magma_dpidr, magma_dpidr_merge}) {
        check(routine, &opts.precond_par);
    }
}

TEST_F(Outcome, JacobiSolvesADiagonalInOneStepAtAnyScale) {
    pose_dense({{2, 0, 0}, {0, 50, 0}, {0, 0, 700}});
    for (double scale : {1.0, 1e-250, 1e250}) {
        b = {scale, -2 * scale, 3 * scale};
        for (magma_solver_type method : methods) {
            EXPECT_EQ(iterations_of(method, Magma_JACOBI), 1);
        }
    }
    b = {0, 0, 0};
    EXPECT_EQ(iterations_of(Magma_CG, Magma_NONE), 0);
}

TEST_F(Outcome, IluMatchesTheMatrixOnItsPattern) {
    pose({{4, 3, 3}, true, 0.3});
    const Doubles whole = dense_of(matrix);
    // The same matrix, with each row's entries reversed, and then given again, at half their values.
    const auto *given = static_cast<const double *>(a.values);
    starts = {0};
    for (int row = 0; row < a.rows; row++) {
        for (int length = a.starts[row + 1] - a.starts[row], i = 2 * length; i-- > 0;) {
            columns.push_back(a.indices[a.starts[row] + i % length]);
            values.push_back(given[a.starts[row] + i % length] / 2);
        }
        starts.push_back(static_cast<int>(columns.size()));
    }
    pose({F64, a.rows, a.rows, starts.data(), columns.data(), values.data()});
    ASSERT_EQ(choose(Magma_PGMRES, Magma_ILU), MAGMA_SUCCESS);
    const Doubles lower = dense_of(opts.precond_par.L);
    const Doubles upper = dense_of(opts.precond_par.U);
    for (size_t n = b.size(), at = 0; at < n * n; at++) {
        double product = 0;
        for (size_t k = 0; k < n; k++) {
            product += lower[at / n * n + k] * upper[k * n + at % n];
        }
        EXPECT_NEAR(whole[at] == 0 ? std::abs(lower[at]) + std::abs(upper[at]) : product, whole[at], 1e-13) << at;
    }
}

// ILU(0) of a tridiagonal matrix is exact. Blocks of three rows make wide levels, and one long block many narrow ones.
TEST_F(Outcome, IluSolvesWideAndNarrowLevels) {
    pose({{1000, 1, 1}, false, 0.5});
    for (int row = 0; row < a.rows; row++) {
        for (int i = a.starts[row]; i < a.starts[row + 1]; i++) {
            bool is_cut = std::min(row, a.indices[i]) < 900 && row / 3 != a.indices[i] / 3;
            if (!is_cut) {
                columns.push_back(a.indices[i]);
                values.push_back(static_cast<double *>(a.values)[i]);
            }
        }
        starts.push_back(static_cast<int>(columns.size()));
    }
    starts.insert(starts.begin(), 0);
    pose({F64, a.rows, a.rows, starts.data(), columns.data(), values.data()});
    EXPECT_EQ(iterations_of(Magma_PGMRES, Magma_ILU), 1);
    Matrix &halves = moved(lend(b));
    Matrix &whole = moved(halves);
    ASSERT_EQ(magma_d_applyprecond(matrix, halves, &whole, &opts.precond_par, queue), MAGMA_SUCCESS);
    ASSERT_EQ(magma_d_applyprecond_left(MagmaNoTrans, matrix, halves, &halves, &opts.precond_par, queue), 0);
    ASSERT_EQ(magma_d_applyprecond_right(MagmaNoTrans, matrix, halves, &halves, &opts.precond_par, queue), 0);
    EXPECT_LT(csr_residual(&a, b.data(), values_of(whole).data()), 1e-11);
    EXPECT_EQ(values_of(halves), values_of(whole));
}

TEST_F(Outcome, AnUnusablePivotIsNamed) {
    pose_dense({{1, 1, 0}, {1, 1, 1}, {0, 1, 1}});
    EXPECT_REFUSAL(choose(Magma_PGMRES, Magma_ILU), MAGMA_ERR_BADPRECOND, "row 1, counting from 0, is zero");
    EXPECT_REFUSAL(magma_d_solver(matrix, lend(b), &moved(lend(b)), &opts, queue), MAGMA_ERR_BADPRECOND,
                   "not been set up");
    pose_dense({{1, 1, 0}, {1, 2, 1}, {0, 1, 0}});
    EXPECT_REFUSAL(choose(Magma_PGMRES, Magma_ILU), MAGMA_ERR_BADPRECOND, "row 2, counting from 0, has no diagonal");
    EXPECT_REFUSAL(choose(Magma_PGMRES, Magma_JACOBI), MAGMA_ERR_BADPRECOND,
                   "row 2, counting from 0, is zero or missing");
    pose_dense({{1, 0}, {0, NAN}});
    EXPECT_REFUSAL(choose(Magma_PGMRES, Magma_ILU), MAGMA_ERR_BADPRECOND, "row 1, counting from 0, is not finite");
    pose_dense({{1e-309, 0}, {1, 1}});
    EXPECT_REFUSAL(choose(Magma_PGMRES, Magma_ILU), MAGMA_ERR_BADPRECOND,
                   "row 0, counting from 0, is not finite, or too");
}

TEST_F(Outcome, TooFewIterationsAreReported) {
    pose({{7, 6, 1}, false, 0});
    for (magma_solver_type method : methods) {
        ASSERT_EQ(choose(method, Magma_NONE, 1), MAGMA_SUCCESS);
        opts.solver_par.maxiter = 8;
        EXPECT_EQ(solve(), MAGMA_SLOW_CONVERGENCE);
        EXPECT_EQ(opts.solver_par.numiter, 8);
        EXPECT_EQ(opts.solver_par.res_vec[0], opts.solver_par.init_res);
        EXPECT_NEAR(*std::min_element(opts.solver_par.res_vec, opts.solver_par.res_vec + 9), opts.solver_par.final_res,
                    1e-10);
    }
    testing::internal::CaptureStdout();
    EXPECT_EQ(magma_dsolverinfo(&opts.solver_par, &opts.precond_par, queue), MAGMA_SUCCESS);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "in 8 iterations", testing::internal::GetCapturedStdout());
}

TEST_F(Outcome, TheHistoryStaysInItsArrays) {
    pose({{7, 6, 1}, false, 0});
    opts.solver_par.rtol = 1e-10;
    opts.solver_par.maxiter = 2;
    opts.solver_par.verbose = 1;
    ASSERT_EQ(magma_dsolverinfo_init(&opts.solver_par, &opts.precond_par, queue), MAGMA_SUCCESS);
    opts.solver_par.maxiter = 100;
    ASSERT_EQ(solve(), MAGMA_SUCCESS);
    ASSERT_GT(opts.solver_par.numiter, 10);
    testing::internal::CaptureStdout();
    EXPECT_EQ(magma_dsolverinfo(&opts.solver_par, &opts.precond_par, queue), MAGMA_SUCCESS);
    const std::string printed = testing::internal::GetCapturedStdout();
    EXPECT_EQ(std::count(printed.begin(), printed.end(), '\n'), 6) << printed;
}

TEST_F(Outcome, ARecurrenceBelowTheRoundoffIsNoSuccess) {
    pose({{4, 3, 1}, false, 0});
    ASSERT_EQ(choose(Magma_CG, Magma_NONE), MAGMA_SUCCESS);
    opts.solver_par.rtol = 1e-25;
    EXPECT_REFUSAL(solve(), MAGMA_SLOW_CONVERGENCE, "rounding");
    opts.solver_par.atol = 1e-12;
    EXPECT_EQ(solve(), MAGMA_SUCCESS);
}

TEST_F(Outcome, BreakdownsAreReported) {
    pose_dense({{0, 1}, {-1, 0}});
    b = {1, 0};
    ASSERT_EQ(choose(Magma_BICGSTAB, Magma_NONE), MAGMA_SUCCESS);
    EXPECT_REFUSAL(solve(), MAGMA_DIVERGENCE, "broken down");
    EXPECT_EQ(iterations_of(Magma_GMRES, Magma_NONE), 2);

    pose_dense({{1, 0}, {0, 0}});
    b = {0, 1};
    for (magma_solver_type method : {Magma_PBICGSTAB, Magma_PGMRES, Magma_PIDR}) {
        ASSERT_EQ(choose(method, Magma_NONE), MAGMA_SUCCESS);
        EXPECT_REFUSAL(solve(), MAGMA_DIVERGENCE, "broken down");
    }
    pose_dense({{1, 0, 0}, {0, -2, 0}, {0, 0, 3}});
    ASSERT_EQ(choose(Magma_CG, Magma_NONE), MAGMA_SUCCESS);
    EXPECT_REFUSAL(solve(), MAGMA_NONSPD, "definite");
    pose_dense({{-2, 1}, {1, -3}});
    EXPECT_EQ(iterations_of(Magma_CG, Magma_NONE), 2);
}

TEST_F(Outcome, NanIsReportedAndXIsKept) {
    for (bool is_in_a : {false, true}) {
        pose_dense({{2, is_in_a ? NAN : 1}, {1, 2}});
        b = {1, is_in_a ? 1 : INFINITY};
        for (magma_solver_type method : methods) {
            ASSERT_EQ(choose(method, Magma_JACOBI), MAGMA_SUCCESS);
            EXPECT_REFUSAL(solve(), MAGMA_ERR_NAN, "NaN");
            EXPECT_EQ(x, Doubles(2));
        }
    }
}

TEST_F(Outcome, WhatIsAbsentIsRefused) {
    pose_dense({{2, 1}, {1, 2}});
    auto run = [&] { return magma_d_solver(matrix, lend(b), &moved(lend(b)), &opts, queue); };
    EXPECT_REFUSAL(choose(Magma_PCG, Magma_ICC), MAGMA_ERR_NOT_SUPPORTED, "must be NONE, JACOBI or ILU");
    ASSERT_EQ(choose(Magma_QMR, Magma_ILU), MAGMA_SUCCESS);
    EXPECT_REFUSAL(run(), MAGMA_ERR_NOT_SUPPORTED, "must be a form of CG");
    opts.solver_par.solver = Magma_GMRES;
    opts.solver_par.restart = 4097;
    EXPECT_REFUSAL(run(), MAGMA_ERR_ILLEGAL_VALUE, "from 1 to 4096");
    opts.precond_par.levels = 1;
    EXPECT_REFUSAL(run(), MAGMA_ERR_NOT_SUPPORTED, "Only ILU(0)");
}

} // namespace
