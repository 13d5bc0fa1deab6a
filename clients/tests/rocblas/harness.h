// What the suites share: a fixture with a handle, and ways to state a problem and to check it.
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <gtest/gtest.h>
#include <rocblas/crocblas.h>

extern "C" {
#include "gemm.h"
#include "gpu.h"
#include "trial.h"
#include "workload.h"
}

#include <functional>
#include <memory>
#include <string>
#include <vector>

struct Settings {
    int devices = 0;
    uint64_t seed = 1;
    int rounds = -1; // of random problems for each kernel; -1 leaves it to the suite
};

extern Settings settings;

constexpr rocblas_operation op_n = rocblas_operation_none;
constexpr rocblas_operation op_t = rocblas_operation_transpose;
constexpr rocblas_operation op_c = rocblas_operation_conjugate_transpose;

// Scalars. A real type drops the imaginary part.
constexpr number zero = {0, 0};
constexpr number one = {1, 0};
constexpr number two = {2, -1};
constexpr number minus_three = {-3, 2};

struct Shape {
    int64_t m, n, k;
};

enum Padding {
    tight,
    aligned,  // columns and batches have gaps, and start at multiples of 16 bytes
    unaligned // odd leading dimensions and strides, from an odd element
};

// A problem on integer data, whose operands are laid out when it is asked for its spec.
class Problem {
  public:
    // With alpha = 1 and beta = 0, in place, through gemm_ex or for FP8 gemm_ex3.
    Problem(element_type type, Shape shape, rocblas_operation trans_a = op_n, rocblas_operation trans_b = op_n);
    // Of any routine, with increments of 1.
    Problem(const blas_problem &problem, Shape shape);

    // A general band has k diagonals below the main one, and half as many above.
    Problem &extents(Shape shape);
    Problem &increments(int64_t x, int64_t y);
    Problem &scalars(number alpha, number beta);
    // The side, triangle, diagonal and transposes of another, and whether it is in place.
    Problem &options_of(const blas_problem &other);
    Problem &classic();
    Problem &triangle(rocblas_fill uplo);
    Problem &batch(batch_form form, int64_t count);
    Problem &accumulator_output(bool value = true);
    Problem &separate_d(bool value = true);
    Problem &real_data(bool value = true);
    Problem &device_scalars(bool value = true);
    Problem &api_64(bool value = true);
    Problem &xf32(bool value = true);
    Problem &null_unused();
    Problem &padding(Padding inputs, Padding outputs);
    // Leaves room after each output, where a real device would not notice a stray write.
    Problem &guarded();

    trial_spec spec() const;

  private:
    trial_spec spec_ = trial_empty_spec();
    Padding paddings_[2] = {tight, tight};
    bool is_guarded_ = false;
};

class Random {
  public:
    // The sequence depends on --seed and on the running test's name.
    Random();
    int64_t between(int64_t least, int64_t most);
    bool coin();
    template <typename T> T pick(std::initializer_list<T> choices) {
        return choices.begin()[between(0, static_cast<int64_t>(choices.size()) - 1)];
    }
    template <typename T> T among(const std::vector<T> &choices) {
        return choices[static_cast<size_t>(between(0, static_cast<int64_t>(choices.size()) - 1))];
    }
    // Varies all of a GEMM but its type, its shape and its transposes.
    void vary(Problem &problem);

  private:
    uint64_t state_;
};

using Trial = std::unique_ptr<trial, decltype(&trial_destroy)>;
using Handle = std::unique_ptr<std::remove_pointer_t<rocblas_handle>, decltype(&rocblas_destroy_handle)>;
using DeviceMemory = std::unique_ptr<void, decltype(&gpu_free)>;
using Stream = std::unique_ptr<void, decltype(&gpu_stream_destroy)>;

using Alteration = std::function<number(element_place at, number random_value)>;
using Outputs = std::vector<std::pair<element_place, number>>;

Trial make_trial(const trial_spec &spec);
Trial make_trial(const trial_spec &spec, const Alteration &alter);
Outputs outputs_of(trial *run);
// In the same order, or none if the system's BLAS has no such routine.
Outputs netlib_outputs_of(trial *run);
Handle make_handle();
DeviceMemory make_memory(size_t bytes);
Stream make_stream();

template <typename T> class DeviceArray {
  public:
    explicit DeviceArray(const std::vector<T> &values)
        : count_(values.size()), memory_(make_memory(count_ * sizeof(T))) {
        gpu_upload(get(), values.data(), count_ * sizeof(T));
    }

    T *get() const {
        return static_cast<T *>(memory_.get());
    }

    std::vector<T> read() const {
        std::vector<T> values(count_);
        gpu_download(values.data(), get(), count_ * sizeof(T));
        return values;
    }

  private:
    size_t count_;
    DeviceMemory memory_;
};

bool has_gibibytes(size_t count);

struct Launch {
    rocblas_int kernel = 0, splits = 0;
};

Launch last_launch(rocblas_handle handle);
std::vector<kernel_info> catalog_of(rocblas_handle handle);

// Fails with the kernel, the problem and the first wrong element.
testing::AssertionResult judge(rocblas_handle handle, const trial_spec &spec, rocblas_status status,
                               const trial_verdict &verdict);
testing::AssertionResult is_right(rocblas_handle handle, const trial_spec &spec);
testing::AssertionResult is_right(rocblas_handle handle, const Problem &problem);
// For a problem too large for the host. Its scalars are on the host.
testing::AssertionResult samples_are_right(rocblas_handle handle, const Problem &problem);

class DeviceTest : public testing::Test {
  protected:
    void SetUp() override;
    void TearDown() override;

    rocblas_handle handle = nullptr;
};

// Too large to simulate.
class HardwareTest : public DeviceTest {
  protected:
    void SetUp() override;
};

void register_kernel_tests(const std::vector<kernel_info> &catalog);

#endif
