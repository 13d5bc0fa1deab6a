// What the suites of magma-test share: fixtures, operands and checks.
#ifndef MAGMA_TESTS_HARNESS_H
#define MAGMA_TESTS_HARNESS_H

#include "checks.h"
#include "operands.h"

#include <functional>
#include <gtest/gtest.h>

// A suite is `using Name = PrecisionTest;`, its TEST_Ps, and IN_EVERY_PRECISION(Name). Its tests are Name.Test/s and so
// on. A test's matrices depend on its name, and on --gtest_random_seed.
class PrecisionTest : public testing::TestWithParam<Precision> {
  protected:
    void SetUp() override;

    const Precision p = GetParam();
};

// Too large to simulate. The names of these suites start with Hardware.
class HardwareTest : public PrecisionTest {
  protected:
    void SetUp() override;
};

void PrintTo(const Precision &p, std::ostream *stream);

// Runs a scenario again if the device fails in it, which faults_test.sh makes it do.
void survive_a_failure(const std::function<void()> &scenario);

#define IN_PRECISIONS(suite, ...)                                                                                      \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(std::vector<Precision>{__VA_ARGS__}),                          \
                             testing::PrintToStringParamName())
#define IN_EVERY_PRECISION(suite) IN_PRECISIONS(suite, precision_s, precision_d, precision_c, precision_z)

#endif
