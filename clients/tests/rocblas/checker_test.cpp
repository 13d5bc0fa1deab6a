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

using Cut = double (*)(double);

// Hopper's FP8 units, cutting toward zero or downward. Each instruction aligns 32 products and the running sum to the
// largest of them, and keeps 13 bits of fraction. Each `run` terms go into a wider sum.
double truncated_sum(const std::vector<double> &products, size_t run, Cut cut) {
    const auto keep = [&](double value, double largest) {
        const double unit = std::ldexp(1, largest == 0 ? 0 : std::ilogb(largest) - 13);
        return cut(value / unit) * unit;
    };
    double total = 0;
    double sum = 0;
    for (size_t first = 0; first < products.size(); first += 32) {
        double largest = std::abs(sum);
        for (size_t i = first; i < first + 32; i++) {
            largest = std::fmax(largest, std::abs(products[i]));
        }
        sum = keep(sum, largest);
        for (size_t i = first; i < first + 32; i++) {
            sum += keep(products[i], largest);
        }
        sum = keep(sum, sum);
        if ((first + 32) % run == 0) {
            total += sum;
            sum = 0;
        }
    }
    return total + sum;
}

TEST(Truncation, BoundAdmitsShortRunsAndNoFastSum) {
    const blas_problem problem = Problem(F8, {1, 1, 1}).spec().problem;
    formula f = formula_of(&problem);
    f.may_truncate = true;
    uint64_t state = settings.seed;
    for (int round = 0; round < 600; round++) {
        const bool has_one_sign = round % 2;
        std::vector<double> products(round < 12 ? 8192 : size_t{32} << round / 2 % 5);
        expectation expected = {zero, 0, static_cast<int64_t>(products.size()), 0, 0};
        for (double &product : products) {
            product = element_random(F8, DATA_NORMAL, &state).re;
            product *= element_random(round % 3 ? F8 : BF8, DATA_NORMAL, &state).re;
            product = has_one_sign ? std::abs(product) : product;
            expected.exact.re += product;
            expected.magnitude += std::abs(product);
        }
        const double bound = reference_bound(&f, OPERAND_D, &expected);
        for (const Cut cut : {Cut{trunc}, Cut{floor}}) {
            EXPECT_NEAR(truncated_sum(products, LONGEST_TRUNCATED_RUN, cut), expected.exact.re, 0.75 * bound);
            if (has_one_sign && products.size() == 8192) {
                EXPECT_LT(truncated_sum(products, products.size(), cut), expected.exact.re - 3 * bound);
            }
        }
    }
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
