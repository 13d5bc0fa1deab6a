// The routines of each precision under one set of names, and a queue for each test.
#ifndef CLIENTS_SPARSE_FIXTURE_H
#define CLIENTS_SPARSE_FIXTURE_H

#include "magma_v2.h"
#include "magmasparse.h"

#include <gtest/gtest.h>
#include <limits>
#include <list>
#include <string>
#include <vector>

extern "C" {
#include "gpu.h"
#include "problems.h"
}

#define ROUTINE(p, name) static constexpr auto name = magma_##p##name
#define PRECISION(Name, p, Element, Part, element)                                                                     \
    struct Name {                                                                                                      \
        using Scalar = Element;                                                                                        \
        using Real = Part;                                                                                             \
        using Matrix = magma_##p##_matrix;                                                                             \
        using Options = magma_##p##opts;                                                                               \
        static constexpr element_type type = element;                                                                  \
        static constexpr auto read = magma_##p##_csr_mtx;                                                              \
        static constexpr auto spmv = magma_##p##_spmv;                                                                 \
        static constexpr auto solver = magma_##p##_solver;                                                             \
        static constexpr auto precondsetup = magma_##p##_precondsetup;                                                 \
        static constexpr auto applyprecond = magma_##p##_applyprecond;                                                 \
        ROUTINE(p, csrset);                                                                                            \
        ROUTINE(p, vset);                                                                                              \
        ROUTINE(p, vinit);                                                                                             \
        ROUTINE(p, vcopy);                                                                                             \
        ROUTINE(p, mtransfer);                                                                                         \
        ROUTINE(p, mconvert);                                                                                          \
        ROUTINE(p, mfree);                                                                                             \
        ROUTINE(p, residual);                                                                                          \
        ROUTINE(p, solverinfo_init);                                                                                   \
        ROUTINE(p, solverinfo_free);                                                                                   \
    }

PRECISION(Single, s, float, float, F32);
PRECISION(Double, d, double, double, F64);
PRECISION(Complex, c, magmaFloatComplex, float, C32);
PRECISION(DoubleComplex, z, magmaDoubleComplex, double, C64);
using Precisions = testing::Types<Single, Double, Complex, DoubleComplex>;

template <class Action> std::string errors_of(Action action) {
    testing::internal::CaptureStderr();
    action();
    return testing::internal::GetCapturedStderr();
}

// Checks a call's status, and some words of its message.
#define EXPECT_REFUSAL(call, status, words)                                                                            \
    EXPECT_PRED_FORMAT2(testing::IsSubstring, words, errors_of([&] { EXPECT_EQ(call, status); }))

template <class P> class Sparse : public testing::Test {
  protected:
    using Matrix = typename P::Matrix;
    using Scalar = typename P::Scalar;
    using Values = std::vector<Scalar>;

    void SetUp() override {
        ASSERT_GT(gpu_open(), 0);
        ASSERT_EQ(magma_init(), MAGMA_SUCCESS);
        magma_queue_create(0, &queue);
        ASSERT_NE(queue, nullptr);
    }

    void TearDown() override {
        for (Matrix &each : matrices) {
            EXPECT_EQ(P::mfree(&each, queue), MAGMA_SUCCESS);
        }
        for (host_csr &each : problems) {
            csr_free(&each);
        }
        magma_queue_destroy(queue);
        magma_finalize();
    }

    // What these give lasts as long as the test.
    Matrix &fresh() {
        return matrices.emplace_back();
    }

    host_csr &keep(host_csr a) {
        return problems.emplace_back(a);
    }

    Matrix &lend(const host_csr &a) {
        Matrix &lent = fresh();
        EXPECT_EQ(P::csrset(a.rows, a.columns, a.starts, a.indices, static_cast<Scalar *>(a.values), &lent, queue), 0);
        return lent;
    }

    Matrix &lend(Values &values, int columns = 1) {
        Matrix &lent = fresh();
        EXPECT_EQ(P::vset(static_cast<int>(values.size()) / columns, columns, values.data(), &lent, queue), 0);
        return lent;
    }

    Matrix &moved(const Matrix &from, magma_location_t location = Magma_DEV) {
        Matrix &to = fresh();
        EXPECT_EQ(P::mtransfer(from, &to, from.memory_location, location, queue), MAGMA_SUCCESS);
        return to;
    }

    Matrix &converted(const Matrix &from, magma_storage_t format, int blocksize = 0, int alignment = 0) {
        Matrix &to = fresh();
        to.blocksize = blocksize;
        to.alignment = alignment;
        EXPECT_EQ(P::mconvert(from, &to, from.storage_type, format, queue), MAGMA_SUCCESS);
        return to;
    }

    Values values_of(const Matrix &vectors) {
        Values values(static_cast<size_t>(vectors.num_rows) * static_cast<size_t>(vectors.num_cols));
        int rows = 0;
        int columns = 0;
        EXPECT_EQ(P::vcopy(vectors, &rows, &columns, values.data(), queue), MAGMA_SUCCESS);
        return values;
    }

    static Values integers(int count, uint64_t seed) {
        Values values(static_cast<size_t>(count));
        fill_with_integers(P::type, values.data(), count, seed);
        return values;
    }

    static Scalar scalar(number value) {
        Scalar result;
        element_write(P::type, &result, value);
        return result;
    }

    static number number_of(const Scalar &value) {
        return element_read(P::type, &value);
    }

    static void expect_rounded(typename P::Real norm, long double exact) {
        using Limits = std::numeric_limits<typename P::Real>;
        if (exact <= Limits::max()) {
            EXPECT_LE(std::abs(norm - exact), exact * (2 * Limits::epsilon() + 1e-14L) + Limits::denorm_min())
                << norm << " is not " << exact;
        } else {
            EXPECT_FALSE(std::isfinite(norm)) << norm << " is not " << exact;
        }
    }

    magma_queue_t queue = nullptr;

  private:
    std::list<Matrix> matrices;
    std::list<host_csr> problems;
};

#endif
