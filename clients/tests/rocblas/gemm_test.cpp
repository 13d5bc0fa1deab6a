// Results of the GEMM family, with the kernel left to the library.
#include "harness.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr int64_t far = int64_t{1} << 20;

std::string type_name(const testing::TestParamInfo<element_type> &info) {
    return elements[info.param].name;
}

template <typename Base> class OfType : public Base, public testing::WithParamInterface<element_type> {
  protected:
    void SetUp() override {
        Base::SetUp();
        if (!this->handle) {
            return;
        }
        type = element_on_device(this->handle, GetParam());
        const std::vector<kernel_info> catalog = catalog_of(this->handle);
        const auto has_type = [&](const kernel_info &kernel) { return kernel.type == type; };
        if ((GetParam() == F8 || GetParam() == BF8) && std::none_of(catalog.begin(), catalog.end(), has_type)) {
            GTEST_SKIP() << "the device has no FP8";
        }
    }

    element_type type = NO_TYPE;
};

constexpr element_type input_types[] = {F16, BF16, F32, F64, C32, C64, I8, F8, BF8};

using Gemm = OfType<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Gemm, testing::ValuesIn(input_types), type_name);

TEST_P(Gemm, EveryTranspose) {
    for (const rocblas_operation a : {op_n, op_t, op_c}) {
        for (const rocblas_operation b : {op_n, op_t, op_c}) {
            EXPECT_TRUE(is_right(handle, Problem(type, {37, 21, 45}, a, b).scalars(two, minus_three)));
        }
    }
}

TEST_P(Gemm, RandomProblems) {
    Random random;
    const int64_t most = gpu_is_simulated() ? 120 : 600;
    for (int round = 0; round < std::max(settings.rounds, 16); round++) {
        const auto size = [&] { return random.between(1, random.pick<int64_t>({4, 40, most, most})); };
        const Shape shape = {size(), size(), size()};
        const rocblas_operation trans_a = random.pick({op_n, op_t, op_c});
        Problem problem(type, shape, trans_a, random.pick({op_n, op_t, op_c}));
        random.vary(problem);
        EXPECT_TRUE(is_right(handle, problem));
    }
}

TEST_P(Gemm, SharedAndReversedBatches) {
    trial_spec spec = Problem(type, {24, 16, 32}).scalars(two, one).batch(FORM_STRIDED, 3).separate_d().spec();
    blas_operand *operands = spec.problem.operands;
    operands[OPERAND_A].stride = 0;
    EXPECT_TRUE(is_right(handle, spec));
    operands[OPERAND_C].stride = 0;
    operands[OPERAND_B].stride *= -1;
    operands[OPERAND_D].stride *= -1;
    EXPECT_TRUE(is_right(handle, spec));
}

TEST_P(Gemm, EachOperandMisalignedAlone) {
    for (int operand = 0; operand < MATRIX_COUNT; operand++) {
        Problem problem(type, {64, 64, 64}, op_t);
        trial_spec spec = problem.scalars(two, one).batch(FORM_STRIDED, 2).separate_d().spec();
        spec.lead[operand] = 1;
        EXPECT_TRUE(is_right(handle, spec)) << "the address of operand " << operand;
        spec.lead[operand] = 0;
        spec.problem.operands[operand].stride += 1;
        EXPECT_TRUE(is_right(handle, spec)) << "the stride of operand " << operand;
    }
}

TEST_P(Gemm, EmptyProductScalesC) {
    for (const batch_form form : {FORM_PLAIN, FORM_BATCHED, FORM_STRIDED}) {
        for (const bool on_device : {false, true}) {
            for (const number beta : {zero, one, minus_three}) {
                Problem no_k = Problem(type, {9, 5, 0}).scalars(two, beta);
                Problem no_alpha = Problem(type, {9, 5, 7}).scalars(zero, beta);
                for (Problem *problem : {&no_k, &no_alpha}) {
                    problem->batch(form, 2).device_scalars(on_device).separate_d(form != FORM_PLAIN);
                    EXPECT_TRUE(is_right(handle, problem->null_unused()));
                }
            }
        }
    }
}

TEST_P(Gemm, SplitSumsIgnoreStaleOutput) {
    for (const bool on_device : {false, true}) {
        for (const batch_form form : {FORM_PLAIN, FORM_BATCHED}) {
            ASSERT_EQ(crocblas_pin_kernel(handle, 0, 4), rocblas_status_success);
            Problem problem(type, {18, 11, 2048}, op_t);
            EXPECT_TRUE(is_right(handle, problem.scalars(two, zero).batch(form, 2).device_scalars(on_device)));
            EXPECT_EQ(last_launch(handle).splits, 4);
            EXPECT_TRUE(is_right(handle, problem.scalars(zero, two).null_unused()));
        }
    }
}

TEST_P(Gemm, OffsetsBeyondFourGigabytes) {
    if (!has_gibibytes(5)) {
        GTEST_SKIP() << "needs 5 GiB";
    }
    for (int operand = 0; operand < MATRIX_COUNT; operand++) {
        for (const rocblas_operation trans : {op_n, op_t}) {
            trial_spec spec = Problem(type, {18, 18, 18}, trans, trans).scalars(two, one).separate_d().spec();
            blas_operand &spread = spec.problem.operands[operand];
            spread.ld = (int64_t{1} << 28) / static_cast<int64_t>(elements[spread.type].bytes);
            EXPECT_TRUE(is_right(handle, spec));
        }
    }
}

using Gemmt = OfType<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Gemmt, testing::Values(F32, F64, C32, C64), type_name);

TEST_P(Gemmt, TouchesOneTriangle) {
    Random random;
    for (const rocblas_fill uplo : {rocblas_fill_lower, rocblas_fill_upper}) {
        for (const Shape shape : {Shape{1, 1, 3}, {6, 6, 500}, {70, 70, 0}, {141, 141, 9}, {20, 20, 1000}}) {
            const rocblas_operation trans_a = random.pick({op_n, op_t, op_c});
            Problem problem(type, shape, trans_a, random.pick({op_n, op_t, op_c}));
            random.vary(problem);
            EXPECT_TRUE(is_right(handle, problem.triangle(uplo)));
        }
    }
}

using Fp8 = OfType<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Fp8, testing::Values(F8, BF8), type_name);

TEST_P(Fp8, MixedInputsAndNarrowOutputs) {
    const element_type other = element_on_device(handle, GetParam() == F8 ? BF8 : F8);
    const element_type bf8 = element_on_device(handle, BF8);
    const std::pair<element_type, element_type> b_and_d[] = {
        {other, F32}, {other, F16}, {other, bf8}, {type, F16}, {type, type}};
    for (const auto &[b, d] : b_and_d) {
        for (const int64_t k : {20, 1500}) {
            trial_spec spec = Problem(type, {33, 18, k}, op_t).scalars(one, two).spec();
            spec.problem.operands[OPERAND_B].type = b;
            spec.problem.operands[OPERAND_D].type = d;
            EXPECT_TRUE(is_right(handle, spec));
        }
    }
}

// Two tiles each way with edges, or on the simulator the least that has a tail in k.
trial_spec spec_for(const kernel_info &kernel, element_type a, element_type b, element_type d, int turn) {
    const Shape shape = gpu_is_simulated() ? Shape{9, 5, kernel.tile_k + 3}
                                           : Shape{kernel.tile_m + 19, kernel.tile_n + 5, 2 * kernel.tile_k + 35};
    blas_problem p = Problem(a, shape, kernel.trans_a, kernel.trans_b).spec().problem;
    p.operands[OPERAND_B].type = b;
    p.operands[OPERAND_C].type = p.operands[OPERAND_D].type = d;
    // Each of the three output types meets each of four variations.
    Problem problem = Problem(p, shape).scalars(two, turn % 4 == 1 || turn % 4 == 2 ? minus_three : zero);
    return problem.padding(aligned, turn % 4 == 2 ? unaligned : aligned).real_data(turn % 4 == 3).guarded().spec();
}

// A kernel may refuse what is not its own pair, unless it mixes.
TEST_P(Fp8, EachKernelWithEachPairAndOutput) {
    const element_type pair[] = {type, element_on_device(handle, GetParam() == F8 ? BF8 : F8)};
    const element_type outputs[] = {F32, F16, BF16};
    kernel_info kernel;
    for (int index = 1; kernel_at(handle, index, &kernel); index++) {
        const bool is_sampled = !gpu_is_simulated() || kernel.any_layout || index % 16 == 0;
        for (int turn = 0; turn < 12 && kernel.type == type && kernel.mode == KERNEL_PLAIN && is_sampled; turn++) {
            const int inputs = turn / 3;
            const trial_spec spec = spec_for(kernel, pair[inputs / 2], pair[inputs % 2], outputs[turn % 3], turn);
            const Trial run = make_trial(spec);
            ASSERT_EQ(crocblas_pin_kernel(handle, index, 1), rocblas_status_success);
            const rocblas_status status = trial_launch(run.get(), handle);
            if (status != rocblas_status_invalid_value || inputs == 0 || kernel.mixes) {
                EXPECT_TRUE(judge(handle, spec, status, trial_check(run.get()))) << kernel.name;
                EXPECT_EQ(last_launch(handle).kernel, index) << kernel.name;
            }
        }
    }
}

// With terms of one sign no truncation cancels, so that a kernel that sums fast is far out.
TEST_P(Fp8, LongSumsOfOneSignKeepTheirBits) {
    const trial_spec spec = Problem(type, {8, 4, 8192}, op_t).real_data().spec();
    const Trial run = make_trial(spec, [](element_place, number value) { return number{std::abs(value.re), 0}; });
    kernel_info kernel;
    for (int index = 0; index == 0 || kernel_at(handle, index, &kernel); index++) {
        if (index == 0 || (kernel.mixes && kernel.mode == KERNEL_PLAIN && !gpu_is_simulated())) {
            ASSERT_EQ(crocblas_pin_kernel(handle, index, 1), rocblas_status_success);
            trial_reset(run.get());
            const rocblas_status status = trial_launch(run.get(), handle);
            EXPECT_TRUE(judge(handle, spec, status, trial_check(run.get())));
        }
    }
}

using Solutions = DeviceTest;

TEST_F(Solutions, KernelsOfHipblasltAloneAreRefused) {
    kernel_info kernel;
    for (int index = 1; kernel_at(handle, index, &kernel); index++) {
        if (kernel.mode != KERNEL_PLAIN) {
            const Trial run = make_trial(Problem(kernel.type, {64, 64, 128}, kernel.trans_a, kernel.trans_b).spec());
            ASSERT_EQ(crocblas_pin_kernel(handle, index, 0), rocblas_status_success);
            EXPECT_EQ(trial_launch(run.get(), handle), rocblas_status_invalid_value) << kernel.name;
            EXPECT_TRUE(trial_is_untouched(run.get())) << kernel.name;
        }
    }
}

using Precision = DeviceTest;

TEST_F(Precision, HalfScalarsInGemmEx) {
    for (const bool on_device : {false, true}) {
        trial_spec spec = Problem(F16, {20, 9, 33}).scalars({1.5, 0}, {-0.25, 0}).device_scalars(on_device).spec();
        spec.problem.compute = F16;
        EXPECT_TRUE(is_right(handle, spec));
    }
}

TEST_F(Precision, Xf32OnlyWhenAsked) {
    Problem problem = Problem(F32, {256, 256, 64}, op_t).real_data();
    EXPECT_TRUE(is_right(handle, problem.xf32()));
    EXPECT_TRUE(is_right(handle, problem.xf32(false)));
    const std::vector<kernel_info> catalog = catalog_of(handle);
    const auto reduced = std::find_if(catalog.begin(), catalog.end(), [](const kernel_info &kernel) {
        return kernel.xf32 && kernel.trans_a == op_t && kernel.trans_b == op_n;
    });
    if (reduced != catalog.end()) {
        crocblas_pin_kernel(handle, static_cast<rocblas_int>(reduced - catalog.begin()) + 1, 0);
        EXPECT_EQ(trial_launch(make_trial(problem.spec()).get(), handle), rocblas_status_invalid_value);
    }
}

TEST_F(Precision, SameCallSameResult) {
    const Trial run = make_trial(Problem(F32, {33, 17, 6000}, op_t).real_data().spec());
    double errors[3] = {};
    for (double &error : errors) {
        trial_reset(run.get());
        ASSERT_EQ(trial_launch(run.get(), handle), rocblas_status_success);
        error = trial_check(run.get()).error;
    }
    EXPECT_GT(errors[0], 0);
    EXPECT_EQ(errors[0], errors[1]);
    EXPECT_EQ(errors[0], errors[2]);
}

// The tiles of the latest launch, times its splits.
int64_t work_items(rocblas_handle handle, int64_t m, int64_t n) {
    const Launch launch = last_launch(handle);
    kernel_info kernel;
    if (!kernel_at(handle, launch.kernel, &kernel)) {
        return 0;
    }
    return (m + kernel.tile_m - 1) / kernel.tile_m * ((n + kernel.tile_n - 1) / kernel.tile_n) * launch.splits;
}

// Each of these inputs has broken another GPU BLAS.
using Reported = DeviceTest;

TEST_F(Reported, MoreColumnsThanAGridDimension) {
    EXPECT_TRUE(is_right(handle, Problem(F32, {2, 600000, 2}).scalars(two, minus_three).classic()));
}

TEST_F(Reported, MoreBatchesThanAGridDimension) {
    EXPECT_TRUE(is_right(handle, Problem(F32, {2, 1, 1}).scalars(two, one).classic().batch(FORM_BATCHED, 65539)));
}

TEST_F(Reported, OffsetInAOverflows32Bits) {
    if (!has_gibibytes(3)) {
        GTEST_SKIP() << "needs 3 GiB";
    }
    trial_spec spec = Problem(BF16, {16, 16, 1025}).spec();
    spec.problem.operands[OPERAND_A].ld = far;
    EXPECT_TRUE(is_right(handle, spec));
}

TEST_F(Reported, OffsetInDOverflows32Bits) {
    if (!has_gibibytes(5)) {
        GTEST_SKIP() << "needs 5 GiB";
    }
    trial_spec spec = Problem(F32, {17, 1025, 8}).scalars(one, one).separate_d().spec();
    spec.problem.operands[OPERAND_D].ld = far;
    EXPECT_TRUE(is_right(handle, spec));
}

TEST_F(Reported, ReadPastTheEndOfATransposedB) {
    for (const int64_t k : {1, 31, 64, 100}) {
        EXPECT_TRUE(is_right(handle, Problem(BF16, {128, 8, k}, op_n, op_t)));
    }
}

TEST_F(Reported, OuterProductInInt8) {
    EXPECT_TRUE(is_right(handle, Problem(I8, {512, 512, 1})));
}

TEST_F(Reported, LongSumIsSpreadOverTheDevice) {
    EXPECT_TRUE(is_right(handle, Problem(F32, {144, 16, 30000}).classic()));
    // The tiles alone can occupy a chip of two units, and a sum this short need not occupy one of hundreds.
    EXPECT_GE(work_items(handle, 144, 16), std::min(gpu_compute_units(), 16));
}

// The paths beside the kernels themselves, in few enough launches for compute-sanitizer.
using Sanitizer = OfType<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Sanitizer, testing::ValuesIn(input_types), type_name);

TEST_P(Sanitizer, ExactBuffers) {
    EXPECT_TRUE(is_right(handle, Problem(type, {131, 67, 35}, op_n, op_t).scalars(two, one)));
    EXPECT_TRUE(is_right(handle, Problem(type, {9, 7, 2001}, op_t).separate_d().device_scalars()));
    EXPECT_TRUE(is_right(handle, Problem(type, {5, 6, 7}).batch(FORM_BATCHED, 9).padding(unaligned, unaligned)));
}

using Hardware = OfType<HardwareTest>;
INSTANTIATE_TEST_SUITE_P(, Hardware, testing::ValuesIn(input_types), type_name);

TEST_P(Hardware, LargeShapes) {
    EXPECT_TRUE(is_right(handle, Problem(type, {2561, 2307, 259}, op_t).scalars(two, minus_three).guarded()));
    EXPECT_TRUE(is_right(handle, Problem(type, {1024, 768, 2048}, op_n, op_t).real_data().guarded()));
    EXPECT_TRUE(is_right(handle, Problem(type, {27, 27, 27}).batch(FORM_BATCHED, 3000).scalars(one, one)));
    EXPECT_TRUE(samples_are_right(handle, Problem(type, {4096, 4096, 4096}, op_t, op_t)));
    EXPECT_TRUE(samples_are_right(handle, Problem(type, {8, 8, 8}).batch(FORM_STRIDED, 100000)));
    EXPECT_TRUE(samples_are_right(handle, Problem(type, {6144, 8, 4096}, op_t).scalars(two, one)));
    // A little more than one wave of tiles, along each axis, which the library runs as a bulk and a remainder.
    EXPECT_TRUE(is_right(handle, Problem(type, {8704, 512, 2048}, op_t).scalars(two, minus_three)));
    EXPECT_TRUE(is_right(handle, Problem(type, {512, 8704, 2048}).scalars(two, minus_three)));
    EXPECT_TRUE(is_right(handle, Problem(type, {256, 256, 2048}).batch(FORM_STRIDED, 68).scalars(two, one)));
}

class HardwareHuge : public HardwareTest {
  protected:
    void SetUp() override {
        HardwareTest::SetUp();
        if (handle && !has_gibibytes(16)) {
            GTEST_SKIP() << "needs 16 GiB";
        }
    }
};

TEST_F(HardwareHuge, EachOperandPastTwoBillionElements) {
    for (const int64_t odd : {0, 1}) {
        EXPECT_TRUE(samples_are_right(handle, Problem(BF16, {65536 + odd, 16, 33024})));
        EXPECT_TRUE(samples_are_right(handle, Problem(BF16, {16, 65536, 33024 + odd}, op_t)));
        EXPECT_TRUE(samples_are_right(handle, Problem(BF16, {65536 + odd, 33024, 16}).scalars(one, one)));
    }
    EXPECT_TRUE(samples_are_right(handle, Problem(BF16, {64, 64, 64}).batch(FORM_STRIDED, 530000)));
}

TEST_F(HardwareHuge, OneSizePastTwoBillion) {
    const int64_t size = (int64_t{1} << 31) + 77;
    EXPECT_TRUE(samples_are_right(handle, Problem(BF16, {size, 1, 1}).api_64()));
    EXPECT_TRUE(samples_are_right(handle, Problem(BF16, {1, size, 1}).api_64()));
}

TEST_F(HardwareHuge, LongSumIsSpreadOverTheDevice) {
    EXPECT_TRUE(samples_are_right(handle, Problem(BF16, {144, 16, 28600000}).accumulator_output()));
    EXPECT_GE(work_items(handle, 144, 16), std::min(gpu_compute_units(), 16));
}

} // namespace
