// Inputs that have broken other GPU BLAS libraries outside GEMM, and others whose right values are known.
#include "routines.h"

#include <cfloat>
#include <cmath>

namespace {

constexpr rocblas_status success = rocblas_status_success;

using Reported = DeviceTest;

TEST_F(Reported, MoreTriangularSystemsThanAGridDimension) {
    EXPECT_TRUE(is_right(handle, problem_named("strsm_batched", {8, 1, 0}).batch(FORM_BATCHED, 65539)));
}

TEST_F(Reported, ReadPastTheEndOfAStridedVector) {
    for (const char *name : {"strmv", "stbmv", "stpmv", "strsv"}) {
        for (const int64_t n : {1, 7, 70}) {
            EXPECT_TRUE(is_right(handle, problem_named(name, {0, n, 3}).increments(7, 1)));
        }
    }
}

TEST_F(Reported, GemvIgnoresStaleOutput) {
    for (const Shape shape : {Shape{3, 5000, 0}, {5000, 3, 0}}) {
        trial_spec spec = problem_named("sgemv", shape).spec();
        EXPECT_TRUE(is_right(handle, spec));
        spec.problem.trans_a = op_t;
        EXPECT_TRUE(is_right(handle, spec));
    }
}

// What an f16 `factor` counts as in a product with 2^-20, which is a denormal.
float beside_denormal(rocblas_handle handle, uint32_t flags, uint16_t factor) {
    constexpr int depth = 64;
    const DeviceArray<uint16_t> a(std::vector<uint16_t>(size_t{depth} * depth, 0x0010));
    const DeviceArray<uint16_t> b(std::vector<uint16_t>(size_t{depth} * depth, factor));
    const DeviceArray<float> d(std::vector<float>(size_t{depth} * depth));
    const float scalars[] = {0x1p20F / depth, 0};
    const rocblas_datatype f16 = rocblas_datatype_f16_r;
    const rocblas_datatype f32 = rocblas_datatype_f32_r;
    EXPECT_EQ(rocblas_gemm_ex(handle, op_t, op_n, depth, depth, depth, &scalars[0], a.get(), f16, depth, b.get(), f16,
                              depth, &scalars[1], d.get(), f32, depth, d.get(), f32, depth, f32,
                              rocblas_gemm_algo_standard, 0, flags),
              success);
    return d.read().back();
}

TEST_F(Reported, AlternateHalvesKeepDenormals) {
    if (std::string(crocblas_device_target(handle)) != "gfx90a") {
        GTEST_SKIP() << "the flags are for gfx90a";
    }
    const uint32_t truncates = rocblas_gemm_flags_fp16_alt_impl;
    const uint32_t rounds = truncates | rocblas_gemm_flags_fp16_alt_impl_rnz;
    // Halves from 0x6400 count up from 1024, where bf16 has every eighth number.
    const auto expect_roundings = [&] {
        EXPECT_EQ(beside_denormal(handle, truncates, 0x6407), 1024);
        EXPECT_EQ(beside_denormal(handle, rounds, 0x6405), 1032);
        EXPECT_EQ(beside_denormal(handle, rounds, 0xe40c), -1032);
        EXPECT_TRUE(std::isnan(beside_denormal(handle, truncates, 0x7c01)));
    };
    expect_roundings();
    const DeviceMemory too_little = make_memory(256);
    ASSERT_EQ(rocblas_set_workspace(handle, too_little.get(), 256), success);
    expect_roundings();
    ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);

    setenv("ROCBLAS_INTERNAL_FP16_ALT_IMPL", "1", 1);
    EXPECT_EQ(beside_denormal(make_handle().get(), 0, 0x6407), 1024);
    unsetenv("ROCBLAS_INTERNAL_FP16_ALT_IMPL");
}

TEST_F(Reported, DotRunsBackwards) {
    const DeviceArray<float> x({1, 2, 3});
    const DeviceArray<float> y({4, 5, 6});
    float result = 0;
    EXPECT_EQ(rocblas_sdot(handle, 3, x.get(), -1, y.get(), 1, &result), success);
    EXPECT_EQ(result, 28);
}

TEST_F(Reported, TwoUpdatesShareAnArray) {
    constexpr int n = 6;
    constexpr int k = 500;
    // The lower triangle starts one row down, so that the two have no diagonal in common.
    constexpr int ld = n + 1;
    const DeviceArray<float> ones(std::vector<float>(size_t{n} * k, 1));
    const DeviceArray<float> c(std::vector<float>(size_t{ld} * n, 7));
    const Stream streams[] = {make_stream(), make_stream()};
    const float scalars[] = {1, 2};
    for (const int lower : {0, 1}) {
        ASSERT_EQ(rocblas_set_stream(handle, static_cast<hipStream_t>(streams[lower].get())), success);
        EXPECT_EQ(rocblas_ssyrk(handle, lower ? rocblas_fill_lower : rocblas_fill_upper, op_n, n, k, &scalars[lower],
                                ones.get(), n, &scalars[0], c.get() + lower, ld),
                  success);
    }
    ASSERT_EQ(gpu_finish(), nullptr);
    const std::vector<float> found = c.read();
    for (size_t i = 0; i < found.size(); i++) {
        EXPECT_EQ(found[i], i % ld > i / ld ? 1007 : 507) << i;
    }
    ASSERT_EQ(rocblas_set_stream(handle, nullptr), success);
}

TEST_F(Reported, TheFirstOfEqualsWins) {
    rocblas_int index = 0;
    EXPECT_EQ(rocblas_isamax(handle, 3, DeviceArray<float>({3, 1, 3}).get(), 1, &index), success);
    EXPECT_EQ(index, 1);
    // The ties lie in different lanes, waves and workgroups.
    std::vector<double> values(30000, 2);
    for (const size_t place : {size_t{9001}, size_t{9003}, size_t{9216}, size_t{16384}, size_t{29998}}) {
        values[place] = place == 9001 ? -3 : 3;
        values[place + 1] = 1;
    }
    const DeviceArray<double> x(values);
    EXPECT_EQ(rocblas_idamax(handle, 30000, x.get(), 1, &index), success);
    EXPECT_EQ(index, 9002);
    EXPECT_EQ(rocblas_idamin(handle, 30000, x.get(), 1, &index), success);
    EXPECT_EQ(index, 9003);
}

TEST_F(Reported, NormsKeepTheirRange) {
    const auto single = [&](const std::vector<float> &x) {
        float result = 0;
        EXPECT_EQ(rocblas_snrm2(handle, static_cast<int>(x.size()), DeviceArray<float>(x).get(), 1, &result), success);
        return result;
    };
    const auto twice = [&](const std::vector<double> &x) {
        double result = 0;
        EXPECT_EQ(rocblas_dnrm2(handle, static_cast<int>(x.size()), DeviceArray<double>(x).get(), 1, &result), success);
        return result;
    };
    EXPECT_FLOAT_EQ(single({1e20F}), 1e20F);
    EXPECT_FLOAT_EQ(single({3e-30F, -4e-30F}), 5e-30F);
    EXPECT_EQ(twice({0, 0, -INFINITY, 0}), INFINITY);
    EXPECT_DOUBLE_EQ(twice({3e200, 1, 4e200}), 5e200);
    EXPECT_DOUBLE_EQ(twice({3e-200, 0, 4e-200}), 5e-200);
    EXPECT_TRUE(std::isnan(twice({1, NAN, INFINITY})));
}

TEST_F(Reported, RotationsKeepTheirRange) {
    float a = 3e30F;
    float b = 4e30F;
    float c = 0;
    float s = 0;
    EXPECT_EQ(rocblas_srotg(handle, &a, &b, &c, &s), success);
    EXPECT_FLOAT_EQ(a, 5e30F);
    EXPECT_FLOAT_EQ(c, 0.6F);
    EXPECT_FLOAT_EQ(s, 0.8F);

    // These scales must be brought into range. H still clears y and keeps the weighted length.
    double d[] = {1e-12, 3e12};
    double x = 5e12;
    const double y = 2;
    double h[5] = {};
    const double length = d[0] * x * x + d[1] * y * y;
    EXPECT_EQ(rocblas_drotmg(handle, &d[0], &d[1], &x, &y, h), success);
    EXPECT_EQ(h[0], -1);
    EXPECT_NEAR((h[1] * 5e12 + h[3] * y) / x, 1, 1e-14);
    EXPECT_NEAR(h[2] * 5e12 / (h[4] * y), -1, 1e-14);
    EXPECT_NEAR(d[0] * x * x / length, 1, 1e-14);
    for (const double scale : d) {
        EXPECT_LE(std::fabs(std::log2(scale)), 24);
    }
}

TEST_F(Reported, BatchedSolveInALentWorkspace) {
    const size_t bytes = size_t{32} << 20;
    const DeviceMemory memory = make_memory(bytes);
    ASSERT_EQ(rocblas_set_workspace(handle, memory.get(), bytes), success);
    const Shape shape = {425, gpu_is_simulated() ? 4 : 425, 0};
    EXPECT_TRUE(is_right(handle, problem_named("dtrsm_batched", shape).batch(FORM_BATCHED, 20)));
    ASSERT_EQ(rocblas_set_workspace(handle, nullptr, 0), success);
}

TEST_F(Reported, SyrkExThatChangesNothingNeedsNoOperands) {
    const auto update = [&](int k, float alpha, float beta) {
        return rocblas_syrk_ex(handle, rocblas_fill_upper, op_n, 4, k, &alpha, nullptr, rocblas_datatype_f16_r, 4,
                               &beta, nullptr, rocblas_datatype_f32_r, 4, rocblas_datatype_f32_r);
    };
    EXPECT_EQ(update(0, 2, 1), success);
    EXPECT_EQ(update(3, 0, 1), success);
    EXPECT_EQ(update(3, 0, 2), rocblas_status_invalid_pointer);
}

} // namespace
