// What a process that must not die asks of the library: failures that pass, many threads, and no growth.
#include "routines.h"

#include <malloc.h>
#include <thread>
#include <utility>

namespace {

constexpr rocblas_status success = rocblas_status_success;

using Faults = OfRoutine<DeviceTest>;
INSTANTIATE_TEST_SUITE_P(, Faults, testing::ValuesIn(routines_that(takes_a_handle)), routine_name);

// faults_test.sh runs this with each allocation, load and launch failing in turn.
TEST_P(Faults, OneLeavesTheHandleUsable) {
    Problem problem = varied(by_level({0, 9000, 0}, {300, 290, 20}, {140, 135, 150}));
    const batch_form form = problem.spec().problem.form;
    trial_spec spec = problem.batch(form, 1).scalars(two, minus_three).spec();
    spec.device_scalars |= !has_argument(spec.problem, ROLE_N); // or rotg and rotmg would not use the device
    const Trial run = make_trial(spec);
    // So that the handle below is the last, which gives the workspace back.
    ASSERT_EQ(rocblas_destroy_handle(std::exchange(handle, nullptr)), success);
    const size_t available = gpu_available_bytes();
    {
        const Handle own = make_handle();
        rocblas_status status = trial_launch(run.get(), own.get());
        if (status == rocblas_status_memory_error || status == rocblas_status_internal_error) {
            ASSERT_EQ(gpu_finish(), nullptr);
            trial_reset(run.get());
            status = trial_launch(run.get(), own.get());
        }
        EXPECT_TRUE(judge(own.get(), spec, status, trial_check(run.get())));
    }
    ASSERT_EQ(gpu_finish(), nullptr);
    // A real runtime also counts the code that it has loaded.
    EXPECT_TRUE(!gpu_is_simulated() || gpu_available_bytes() == available);
}

TEST(Devices, ManyThreads) {
    constexpr int thread_count = 32;
    ASSERT_GT(settings.devices, 0);
    const Problem problems[] = {Problem(F16, {20, 10, 700}), Problem(C64, {9, 17, 5}),
                                problem_named("ddot", {0, 9000, 0}), problem_named("sgemv", {70, 50, 0}),
                                problem_named("ssymm", {40, 9, 0})};
    std::vector<std::thread> threads(thread_count);
    for (int i = 0; i < thread_count; i++) {
        threads[static_cast<size_t>(i)] = std::thread([&problems, i] {
            gpu_select(i % settings.devices);
            const Handle own = make_handle();
            for (const Problem &problem : problems) {
                EXPECT_TRUE(is_right(own.get(), problem)) << crocblas_device_target(own.get());
            }
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}

class Endurance : public DeviceTest {
  protected:
    // The first tenth of the steps may fill caches. After it, even a byte for each step would show.
    template <typename Step> static void expect_no_growth(int steps, Step step) {
        const auto host_bytes = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
        size_t host = 0;
        size_t device = 0;
        for (int i = 1; i <= steps && !HasFailure(); i++) {
            step(i);
            if (i % (steps / 100) == 0) {
                ASSERT_EQ(gpu_finish(), nullptr);
            }
            if (i == steps / 10) {
                host = host_bytes();
                device = gpu_available_bytes();
            }
        }
        // A real runtime's own memory comes and goes.
        if (gpu_is_simulated()) {
            EXPECT_LT(host_bytes(), host + static_cast<size_t>(steps) / 2);
            EXPECT_EQ(gpu_available_bytes(), device);
        }
    }

    // With split-K, so that each call takes workspace. No two calls in a row have one shape.
    void multiply(rocblas_handle own, int step) const {
        const float alpha = 1;
        const float beta = 0;
        const int k = 20 + step % 41;
        EXPECT_EQ(crocblas_pin_kernel(own, 0, 2), success);
        EXPECT_EQ(rocblas_sgemm(own, op_n, op_n, 1 + step % 3, 1, k, &alpha, ones.get(), 3, ones.get(), k, &beta,
                                product.get(), 3),
                  success);
    }

    const DeviceArray<float> ones{std::vector<float>(180, 1)};
    const DeviceArray<float> product{std::vector<float>(3)};
};

TEST_F(Endurance, ManyCalls) {
    constexpr int calls = 100000;
    expect_no_growth(calls, [&](int step) { multiply(handle, step); });
    EXPECT_EQ(product.read()[0], 20 + calls % 41);
}

TEST_F(Endurance, ManyHandles) {
    constexpr int handles = 10000;
    expect_no_growth(handles, [&](int step) { multiply(make_handle().get(), step); });
    EXPECT_EQ(product.read()[0], 20 + handles % 41);
}

} // namespace
