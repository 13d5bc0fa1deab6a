// Bad arguments. None of these calls may write anything.
#include "harness.h"

#include <deque>

using namespace clblast;
using S = StatusCode;

namespace {

const Kind &f32 = kind<float>;
constexpr Layout by_columns = Layout::kColMajor;
constexpr Transpose plain = Transpose::kNo;

struct Given {
    cl_mem buffer;
    size_t offset, step;
};

using Call = std::function<S(const Given *)>;

// Spoils each operand of a good call in each way. `roles` has a letter for each, with a P for a packed A.
void spoil(const char *roles, const std::vector<Shape> &shapes, const Call &call) {
    const std::string letters = "ABCXYPS";
    const S statuses[][3] = {{S::kInvalidMatrixA, S::kInsufficientMemoryA, S::kInvalidLeadDimA},
                             {S::kInvalidMatrixB, S::kInsufficientMemoryB, S::kInvalidLeadDimB},
                             {S::kInvalidMatrixC, S::kInsufficientMemoryC, S::kInvalidLeadDimC},
                             {S::kInvalidVectorX, S::kInsufficientMemoryX, S::kInvalidIncrementX},
                             {S::kInvalidVectorY, S::kInsufficientMemoryY, S::kInvalidIncrementY},
                             {S::kInvalidMatrixA, S::kInsufficientMemoryA, S::kSuccess},
                             {S::kInvalidVectorScalar, S::kInsufficientMemoryScalar, S::kSuccess}};
    std::deque<Operand> operands;
    std::vector<Given> good;
    for (const Shape &shape : shapes) {
        const Operand &made = operands.emplace_back(f32, shape);
        good.push_back({ALL(made)});
    }
    Queue foreign;
    for (size_t i = 0; roles[i]; i++) {
        SCOPED_TRACE(testing::Message() << roles << ", operand " << i);
        const S *expected = statuses[letters.find(roles[i])];
        auto with = [&](cl_mem buffer, size_t offset, size_t step) {
            std::vector<Given> all = good;
            all[i] = {buffer, offset, step};
            return call(all.data());
        };
        const Given &g = good[i];
        const Operand stranger(f32, shapes[i], nullptr, foreign);
        EXPECT_EQ(with(nullptr, g.offset, g.step), expected[0]);
        EXPECT_EQ(with(stranger.buffer, g.offset, g.step), expected[0]);
        for (size_t offset : {g.offset + 1, SIZE_MAX, SIZE_MAX / 4 + 1}) {
            EXPECT_EQ(with(g.buffer, offset, g.step), expected[1]);
        }
        if (expected[2] != S::kSuccess) {
            EXPECT_EQ(with(g.buffer, g.offset, g.step - shapes[i].spare - 1), expected[2]);
            EXPECT_EQ(with(g.buffer, g.offset, SIZE_MAX), expected[1]);
        }
    }
    for (const Operand &operand : operands) {
        EXPECT_TRUE(operand.is(std::cref(operand)));
    }
}

TEST(Status, Vectors) {
    const Shape x = vector(4, 2), y = vector(4), one = vector(1), five = vector(5);
    spoil("XY", {x, y}, [](auto *g) { return Axpy(4, 1.F, ALL(g[0]), ALL(g[1]), queue()); });
    spoil("XYY", {x, y, x}, [](auto *g) { return Had(4, 1.F, ALL(g[0]), ALL(g[1]), 1.F, ALL(g[2]), queue()); });
    spoil("SXY", {one, x, y}, [](auto *g) { return Dot<float>(4, AT(g[0]), ALL(g[1]), ALL(g[2]), queue()); });
    spoil("SX", {one, x}, [](auto *g) { return Min<float>(4, AT(g[0]), ALL(g[1]), queue()); });
    spoil("XYS", {x, y, five}, [](auto *g) { return Rotm<float>(4, ALL(g[0]), ALL(g[1]), AT(g[2]), queue()); });
    spoil("SSSS", {one, one, one, one},
          [](auto *g) { return Rotg<float>(AT(g[0]), AT(g[1]), AT(g[2]), AT(g[3]), queue()); });
    spoil("SSSSS", {one, one, one, one, five},
          [](auto *g) { return Rotmg<float>(AT(g[0]), AT(g[1]), AT(g[2]), AT(g[3]), AT(g[4]), queue()); });
}

TEST(Status, Matrices) {
    for (const Options &o : options(false)) {
        const Layout l = o.layout;
        const Shape x = vector(4, 2), y = vector(6), wide = {4, 6, l}, tall = {6, 4, l}, four = {4, 4, l};
        const Transpose yes = Transpose::kYes;
        spoil("AXY", {wide, x, y},
              [&](auto *g) { return Gemv(l, yes, 4, 6, 1.F, ALL(g[0]), ALL(g[1]), 1.F, ALL(g[2]), queue()); });
        spoil("AXY", {{6, 4, l, Storage::kBand, 1, 2}, x, y},
              [&](auto *g) { return Gbmv(l, plain, 6, 4, 1, 2, 1.F, ALL(g[0]), ALL(g[1]), 1.F, ALL(g[2]), queue()); });
        spoil("AX", {square(4, l, o.triangle, Storage::kBand, 2), x}, [&](auto *g) {
            return Tbsv<float>(l, o.triangle, yes, o.diagonal, 4, 2, ALL(g[0]), ALL(g[1]), queue());
        });
        spoil("PX", {square(4, l, o.triangle, Storage::kPacked), x},
              [&](auto *g) { return Tpsv<float>(l, o.triangle, yes, o.diagonal, 4, AT(g[0]), ALL(g[1]), queue()); });
        spoil("XYA", {x, y, wide},
              [&](auto *g) { return Ger(l, 4, 6, 1.F, ALL(g[0]), ALL(g[1]), ALL(g[2]), queue()); });
        spoil("ABC", {tall, tall, four}, [&](auto *g) {
            return Gemm(l, yes, plain, 4, 4, 6, 1.F, ALL(g[0]), ALL(g[1]), 1.F, ALL(g[2]), queue());
        });
        spoil("ABC", {four, tall, tall}, [&](auto *g) {
            return Symm(l, Side::kRight, o.triangle, 6, 4, 1.F, ALL(g[0]), ALL(g[1]), 1.F, ALL(g[2]), queue());
        });
        spoil("ABC", {tall, tall, four}, [&](auto *g) {
            return Syr2k(l, o.triangle, yes, 4, 6, 1.F, ALL(g[0]), ALL(g[1]), 1.F, ALL(g[2]), queue());
        });
        spoil("AB", {four, wide}, [&](auto *g) {
            return Trsm(l, Side::kLeft, o.triangle, yes, o.diagonal, 4, 6, 1.F, ALL(g[0]), ALL(g[1]), queue());
        });
        spoil("AB", {wide, tall}, [&](auto *g) { return Omatcopy(l, yes, 4, 6, 1.F, ALL(g[0]), ALL(g[1]), queue()); });
    }
}

TEST(Status, SizesOptionsAndQueues) {
    const Operand a(f32, {4, 4});
    cl_event event = nullptr;
    auto gemm = [&](Layout layout, Transpose t, size_t m, size_t n, size_t k, cl_command_queue *on) {
        return Gemm(layout, plain, t, m, n, k, 1.F, ALL(a), ALL(a), 1.F, ALL(a), on, &event);
    };
    cl_command_queue none = nullptr;
    EXPECT_EQ(gemm(by_columns, plain, 0, 4, 4, queue()), S::kInvalidDimension);
    EXPECT_EQ(gemm(by_columns, plain, 4, 0, 4, queue()), S::kInvalidDimension);
    EXPECT_EQ(gemm(by_columns, plain, 4, 4, 0, queue()), S::kInvalidDimension);
    EXPECT_EQ(gemm(by_columns, plain, 4, SIZE_MAX, 4, queue()), S::kInsufficientMemoryB);
    EXPECT_EQ(gemm(Layout{100}, plain, 4, 4, 4, queue()), S::kInvalidValue);
    EXPECT_EQ(gemm(by_columns, Transpose{114}, 4, 4, 4, queue()), S::kInvalidValue);
    EXPECT_EQ(gemm(by_columns, plain, 4, 4, 4, &none), S::kInvalidCommandQueue);
    EXPECT_EQ(gemm(by_columns, plain, 4, 4, 4, nullptr), S::kInvalidCommandQueue);
    EXPECT_EQ(event, nullptr);
    EXPECT_EQ(Tpmv<float>(by_columns, Triangle::kLower, plain, Diagonal::kUnit, SIZE_MAX, AT(a), AT(a), 1, queue()),
              S::kInsufficientMemoryA);
    EXPECT_EQ(Gbmv(by_columns, plain, 2, 2, SIZE_MAX, 1, 1.F, ALL(a), AT(a), 1, 1.F, AT(a), 1, queue()),
              S::kInvalidLeadDimA);
}

TEST(Status, Batches) {
    const Operand a(f32, vector(8));
    const float ones[] = {1, 1, 1};
    const size_t fitting[] = {0, 9, 4}, beyond[] = {0, 10, 4};
    auto axpy = [&](const float *alphas, const size_t *offsets, size_t count) {
        return AxpyBatched(4, alphas, a.buffer, fitting, 1, a.buffer, offsets, 1, count, queue());
    };
    EXPECT_EQ(axpy(ones, fitting, 0), S::kInvalidBatchCount);
    EXPECT_EQ(axpy(ones, beyond, 3), S::kInsufficientMemoryY);
    EXPECT_EQ(axpy(ones, nullptr, 3), S::kInvalidValue);
    EXPECT_EQ(axpy(nullptr, fitting, 3), S::kInvalidValue);
    auto gemm = [&](const float *betas, const size_t *offsets) {
        return GemmBatched(by_columns, plain, plain, 2, 2, 2, ones, a.buffer, fitting, 2, a.buffer, offsets, 2, betas,
                           a.buffer, fitting, 2, 3, queue());
    };
    EXPECT_EQ(gemm(ones, beyond), S::kInsufficientMemoryB);
    EXPECT_EQ(gemm(nullptr, fitting), S::kInvalidValue);
    auto strided = [&](size_t stride, size_t count) {
        return GemmStridedBatched(by_columns, plain, plain, 2, 2, 2, 1.F, AT(a), 2, 0, AT(a), 2, 0, 1.F, AT(a), 2,
                                  stride, count, queue());
    };
    EXPECT_EQ(strided(4, 0), S::kInvalidBatchCount);
    EXPECT_EQ(strided(0, 2), S::kInvalidDimension);
    EXPECT_EQ(strided(5, 2), S::kInsufficientMemoryC);
    EXPECT_EQ(strided(SIZE_MAX / 2 + 1, 3), S::kInsufficientMemoryC);
    EXPECT_TRUE(a.is(std::cref(a)));
}

// A precision is refused before the size is.
TEST(Status, Precisions) {
    const Operand x(kind<Number>, vector(1));
    const S without_doubles = device_has("cl_khr_fp64") ? S::kInvalidDimension : S::kNoDoublePrecision;
    ASSERT_TRUE(!getenv("CROCBLAS_TEST_SINGLE_ONLY") || without_doubles == S::kNoDoublePrecision);
    EXPECT_EQ(Scal(0, 2.0, ALL(x), queue()), without_doubles);
    EXPECT_EQ(Scal(0, Number(2), ALL(x), queue()), without_doubles);
    EXPECT_EQ(Scal(0, FloatToHalf(2), ALL(x), queue()),
              device_has("cl_khr_fp16") ? S::kInvalidDimension : S::kNoHalfPrecision);
    EXPECT_EQ(Scal(0, std::complex<float>(2), ALL(x), queue()), S::kInvalidDimension);
}

TEST(Status, Overrides) {
    auto set = [](const char *kernel, const std::unordered_map<std::string, size_t> &parameters) {
        return OverrideParameters(device(), kernel, Precision::kSingle, parameters);
    };
    EXPECT_EQ(set("Xdot", {{"WGS2", 32}, {"WGS1", 64}, {"PRECISION", 32}}), S::kSuccess);
    EXPECT_EQ(set("Xdot", {{"WGS1", 64}, {"WGS", 32}, {"WGS22", 32}}), S::kMissingOverrideParameter);
    EXPECT_EQ(set("Xdot", {}), S::kMissingOverrideParameter);
    EXPECT_EQ(set("Xdo", {{"WGS2", 32}, {"WGS1", 64}}), S::kInvalidOverrideKernel);
    EXPECT_EQ(CLBlastOverrideParameters(device(), "Xdot", CLBlastPrecisionHalf, 2, nullptr, nullptr),
              CLBlastInvalidValue);
    EXPECT_EQ(static_cast<int>(FillCache(nullptr)), CL_INVALID_DEVICE);
}

TEST(Status, ParametersComeBack) {
    using Parameters = std::unordered_map<std::string, size_t>;
    const Parameters chosen = {{"WGS1", 128}, {"WPT1", 2}};
    Parameters found, tuned;
    ASSERT_OK(OverrideParameters(device(), "Xgemv", Precision::kDouble, chosen));
    EXPECT_EQ(OverrideParameters(device(), "Xgemv", Precision::kDouble, {{"WGS1", 1}}), S::kMissingOverrideParameter);
    ASSERT_OK(RetrieveParameters(device(), "Xgemv", Precision::kDouble, found));
    EXPECT_EQ(found, chosen);
    ASSERT_OK(RetrieveParameters(device(), "Xgemv", Precision::kHalf, found));
    EXPECT_NE(found, chosen);
    EXPECT_EQ(RetrieveParameters(device(), "Xgem", Precision::kHalf, found), S::kDatabaseError);
    ASSERT_OK(TuneXgemv<double>(queue(), 8, 8, 1, tuned));
    EXPECT_EQ(tuned["WGS1"], 128U);
    ASSERT_OK(OverrideParameters(device(), "XgemvFastRot", Precision::kDouble, tuned));
    EXPECT_EQ(TuneXdot<float>(nullptr, 8, 1, tuned), S::kInvalidCommandQueue);
}

} // namespace
