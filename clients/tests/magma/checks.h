// Checks that fail the running test, and say what was being tried.
#ifndef MAGMA_TESTS_CHECKS_H
#define MAGMA_TESTS_CHECKS_H

#include "matrix.h"

#include <memory>
#include <stdexcept>

// Adds a line to the failures in its scope.
class Trace {
  public:
    __attribute__((format(printf, 2, 3))) explicit Trace(const char *format, ...);

  private:
    std::shared_ptr<void> scope_;
};

// The checks are functions, since Google Test's macros take long to compile and to analyse. Each returns whether it
// held.

// LAPACK's ratio, error / (scale * epsilon), must be under 30. With a scale of 0, the error must be 0.
bool expect_small(const Precision &p, const char *what, double error, double scale);
bool expect_true(const char *what, bool condition);
bool expect_equal(const char *what, int64_t found, int64_t expected);
bool expect_equal(const char *what, const std::vector<int> &found, const std::vector<int> &expected);
// A NaN equals a NaN.
bool expect_equal(const char *what, const Matrix &found, const Matrix &expected);

struct DeviceFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The info of a routine, which it also returns: `Info info; info.expect(magma_dpotrf(..., info), 0);`
// A failure of the device, with the same code in both, is thrown as a DeviceFailure.
class Info {
  public:
    operator int *() const;
    bool expect(int returned, int expected = 0) const;

  private:
    mutable int value_ = INT32_MIN;
};

// Likewise for a routine that has only a returned value.
bool expect_status(int returned, int expected = 0);

// ||I - Q^H Q|| / (rows * epsilon)
bool expect_orthonormal_columns(const Precision &p, const Matrix &q);

#endif
