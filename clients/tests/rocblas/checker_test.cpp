// The checks themselves: they must pass what is right, and see what is wrong.
#include "routines.h"

#include <cmath>

namespace {

using CheckerOf = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, CheckerOf, testing::ValuesIn(routines_that(is_any)), routine_name);

TEST_P(CheckerOf, SeesACallThatWasNotMade) {
    for (const bool is_real : {false, true}) {
        const blas_problem &variant = variants.back();
        Problem problem = varied(variant, {9, 8, 3}).scalars(two, minus_three).batch(variant.form, 5);
        const trial_spec spec = problem.real_data(is_real).spec();
        EXPECT_FALSE(trial_check(make_trial(spec).get()).is_right) << problem_describe(&spec.problem).text;
    }
}

using Checker = DeviceTest;

TEST_F(Checker, SeesAStrayWriteAndAnErrorOfOnePartInAThousand) {
    for (const char *name : {"ssyrk", "strsm"}) {
        const trial_spec spec = problem_named(name, {6, 6, 4}).padding(aligned, aligned).real_data().spec();
        const Trial run = make_trial(spec);
        const int output = spec.problem.routine == routine_named("trsm") ? OPERAND_B : OPERAND_D;
        auto *first = static_cast<float *>(trial_pointers(run.get()).operands[output]);
        // An element, what is the other triangle for syrk, and the gap after the column.
        for (float *place : {first, first + 1, first + 6}) {
            trial_reset(run.get());
            ASSERT_EQ(trial_launch(run.get(), handle), rocblas_status_success);
            EXPECT_TRUE(trial_check(run.get()).is_right);
            float value = 0;
            gpu_download(&value, place, sizeof value);
            value *= 1.001F;
            gpu_upload(place, &value, sizeof value);
            EXPECT_FALSE(trial_check(run.get()).is_right) << name << " " << place - first;
        }
    }
}

TEST_F(Checker, SamplesAgreeWithTheLibrary) {
    Problem problem = Problem(C32, {30, 20, 10}, op_c, op_t).scalars(two, minus_three).batch(FORM_BATCHED, 3);
    EXPECT_TRUE(samples_are_right(handle, problem));
    EXPECT_TRUE(samples_are_right(handle, problem.separate_d()));
}

TEST_F(Checker, SeesACallThatWasNotMadeOrWasMadeTwice) {
    for (const bool is_real : {false, true}) {
        const Trial run = make_trial(Problem(F32, {5, 4, 3}).scalars(one, one).real_data(is_real).spec());
        for (const bool is_due : {false, true, false}) {
            EXPECT_EQ(trial_check(run.get()).is_right, is_due);
            ASSERT_EQ(trial_launch(run.get(), handle), rocblas_status_success);
        }
        EXPECT_EQ(gpu_finish(), nullptr);
    }
}

TEST_F(Checker, SamplesSeeACallThatWasNotMade) {
    const std::unique_ptr<workload, decltype(&workload_destroy)> data(workload_create(), workload_destroy);
    const workload_spec load = {Problem(BF16, {40, 30, 20}).spec().problem, DATA_NORMAL, false, 3, 1, false, false, {}};
    workload_load(data.get(), &load);
    workload_reset(data.get(), 0);
    for (int64_t copy = 0; copy < load.copies; copy++) {
        EXPECT_FALSE(workload_check(data.get(), 0, load.copies, 0).is_right);
        const blas_pointers pointers = workload_pointers(data.get(), 0, copy);
        ASSERT_EQ(blas_call(handle, &load.problem, &pointers), rocblas_status_success);
    }
    EXPECT_TRUE(workload_check(data.get(), 0, load.copies, 0).is_right);
}

// The values are those of IEEE 754 and of the OCP and FNUZ definitions of FP8.
TEST(Element, KnownBits) {
    const struct {
        element_type type;
        uint16_t bits;
        double value;
    } known[] = {{F16, 0x3C00, 1},     {F16, 0xFBFF, -65504}, {F16, 0x0001, 0x1p-24},    {F16, 0x7C00, INFINITY},
                 {BF16, 0xC040, -3},   {F8, 0x7E, 448},       {F8, 0x01, 0x1p-9},        {BF8, 0x7B, 57344},
                 {F8_FNUZ, 0x7F, 240}, {F8_FNUZ, 0xC0, -1},   {BF8_FNUZ, 0x01, 0x1p-17}, {I8, 0x80, -128}};
    for (const auto &each : known) {
        uint16_t bits = 0;
        element_write(each.type, &bits, {each.value, 0});
        EXPECT_EQ(bits, each.bits) << elements[each.type].name << " " << each.value;
        EXPECT_EQ(element_read(each.type, &each.bits).re, each.value) << elements[each.type].name;
    }
    EXPECT_EQ(element_round(BF16, {257, 0}).re, 256);
    EXPECT_EQ(element_round(BF16, {259, 0}).re, 260);
    for (const element_type type : {F16, BF16, F32, F64, F8, BF8, F8_FNUZ, BF8_FNUZ}) {
        const std::vector<unsigned char> poison(elements[type].bytes, element_poison(type));
        EXPECT_TRUE(std::isnan(element_read(type, poison.data()).re)) << elements[type].name;
    }
}

} // namespace
