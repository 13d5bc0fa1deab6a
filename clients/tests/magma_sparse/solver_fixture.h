// Poses a system, solves it, and holds what the solver reports against the exact residual.
#ifndef CLIENTS_SPARSE_SOLVER_FIXTURE_H
#define CLIENTS_SPARSE_SOLVER_FIXTURE_H

#include "fixture.h"

#include <algorithm>

const magma_solver_type methods[] = {Magma_PCG, Magma_PBICGSTAB, Magma_PGMRES, Magma_PIDR};
const magma_solver_type preconditioners[] = {Magma_NONE, Magma_JACOBI, Magma_ILU};

// All precisions. clang-tidy takes seconds over each copy of a long test, so it is shown one.
#ifdef __clang_analyzer__
using LongTestPrecisions = testing::Types<Complex>;
#else
using LongTestPrecisions = Precisions;
#endif

// NOLINTBEGIN(bugprone-invalid-enum-default-initialization): MAGMA's structs start as zeros
template <class P> class Solver : public Sparse<P> {
  protected:
    using typename Sparse<P>::Matrix;
    using typename Sparse<P>::Values;
    using Real = typename P::Real;

    void TearDown() override {
        P::solverinfo_free(&opts.solver_par, &opts.precond_par, this->queue);
        Sparse<P>::TearDown();
    }

    void pose(const host_csr &problem) {
        a = problem;
        matrix = this->moved(this->lend(a));
        b = this->integers(a.rows, 7);
    }

    void pose(grid shape) {
        pose(this->keep(csr_of_grid(P::type, shape)));
    }

    // By rows, with zeros left out.
    void pose_dense(const std::vector<std::vector<double>> &rows) {
        starts = {0};
        columns.clear();
        values.clear();
        for (const std::vector<double> &row : rows) {
            for (size_t column = 0; column < row.size(); column++) {
                if (row[column] != 0) {
                    columns.push_back(static_cast<int>(column));
                    values.push_back(this->scalar({row[column], 0}));
                }
            }
            starts.push_back(static_cast<int>(columns.size()));
        }
        int n = static_cast<int>(rows.size());
        pose({P::type, n, n, starts.data(), columns.data(), values.data()});
    }

    static Values reals(const std::vector<double> &numbers) {
        Values made;
        for (double each : numbers) {
            made.push_back(Sparse<P>::scalar({each, 0}));
        }
        return made;
    }

    int choose(magma_solver_type method, magma_solver_type preconditioner, int verbose = 0) {
        P::solverinfo_free(&opts.solver_par, &opts.precond_par, this->queue);
        opts = {};
        opts.solver_par.solver = method;
        opts.solver_par.rtol = static_cast<typename P::Real>(sizeof(typename P::Real) == 4 ? 1e-4 : 1e-10);
        opts.solver_par.restart = method == Magma_PIDR ? 3 : 12;
        opts.solver_par.verbose = verbose;
        opts.precond_par.solver = preconditioner;
        EXPECT_EQ(P::solverinfo_init(&opts.solver_par, &opts.precond_par, this->queue), MAGMA_SUCCESS);
        return P::precondsetup(matrix, this->lend(b), &opts.solver_par, &opts.precond_par, this->queue);
    }

    // An empty guess is 0. Whatever the status, the reported residuals must be true, x must be no worse than the guess,
    // and success must be true.
    int solve(Values guess = {}) {
        guess.resize(b.size());
        Matrix &on_device = this->moved(this->lend(guess));
        int status = P::solver(matrix, this->moved(this->lend(b)), &on_device, &opts, this->queue);
        x = this->values_of(on_device);
        long double first = csr_residual(&a, b.data(), guess.data());
        residual = csr_residual(&a, b.data(), x.data());
        EXPECT_EQ(opts.solver_par.info, status);
        this->expect_rounded(opts.solver_par.init_res, first);
        this->expect_rounded(opts.solver_par.final_res, residual);
        if (status == MAGMA_SUCCESS) {
            long double size = csr_residual(&a, b.data(), nullptr);
            EXPECT_LE(residual, std::max<long double>(opts.solver_par.rtol * (size ? size : 1), opts.solver_par.atol));
        } else if (std::isfinite(first)) {
            EXPECT_LE(residual, first);
            EXPECT_EQ(opts.solver_par.iter_res, opts.solver_par.final_res);
        } else {
            EXPECT_EQ(status, MAGMA_ERR_NAN);
            EXPECT_EQ(first_difference(P::type, x.data(), guess.data(), a.rows), -1);
        }
        return status;
    }

    // For a call that may print why it fails.
    int solve_quietly(const Values &guess = {}) {
        int status = 0;
        errors_of([&] { status = solve(guess); });
        return status;
    }

    int iterations_of(magma_solver_type method, magma_solver_type preconditioner, int most = 1000) {
        SCOPED_TRACE("solver " + std::to_string(method) + ", preconditioner " + std::to_string(preconditioner));
        EXPECT_EQ(choose(method, preconditioner), MAGMA_SUCCESS);
        opts.solver_par.maxiter = most;
        EXPECT_EQ(solve(), MAGMA_SUCCESS);
        return opts.solver_par.numiter;
    }

    // The cycles would get a faulty method to the tolerance in the end, so the counts are bounded too.
    void compare_preconditioners(magma_solver_type method, int most) {
        int plain = iterations_of(method, Magma_NONE, most);
        EXPECT_LT(iterations_of(method, Magma_ILU, most), plain * 2 / 3);
    }

    host_csr a{};
    Matrix matrix{};
    std::vector<int> starts, columns;
    Values values, b, x;
    long double residual = 0; // of x
    typename P::Options opts{};
};
// NOLINTEND(bugprone-invalid-enum-default-initialization)

#endif
