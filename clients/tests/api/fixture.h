// What these suites share. A handle reads the environment when it is made, so each test makes its own.
#ifndef API_TESTS_FIXTURE_H
#define API_TESTS_FIXTURE_H

#include <gtest/gtest.h>
#include <rocblas/rocblas.h>

extern "C" {
#include "gpu.h"
}

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#define EXPECT_OK(call) EXPECT_EQ(call, rocblas_status_success)

constexpr rocblas_operation op_n = rocblas_operation_none;

class HandleTest : public testing::Test {
  protected:
    void SetUp() override {
        static const int devices = gpu_open();
        ASSERT_GT(devices, 0);
    }

    void TearDown() override {
        EXPECT_STREQ(gpu_finish(), nullptr);
        for (rocblas_handle handle : handles_) {
            rocblas_destroy_handle(handle);
        }
        for (void *memory : memories_) {
            gpu_free(memory);
        }
    }

    rocblas_handle handle_with(const std::map<const char *, std::string> &variables = {}) {
        for (const auto &[name, value] : variables) {
            setenv(name, value.c_str(), 1);
        }
        EXPECT_OK(rocblas_create_handle(&handles_.emplace_back()));
        for (const auto &variable : variables) {
            unsetenv(variable.first);
        }
        return handles_.back();
    }

    template <typename T> T *on_device(const std::vector<T> &values) {
        void *memory = memories_.emplace_back(gpu_allocate(values.size() * sizeof(T)));
        gpu_upload(memory, static_cast<const void *>(values.data()), values.size() * sizeof(T));
        return static_cast<T *>(memory);
    }

    float *floats(const std::vector<float> &values) {
        return on_device(values);
    }

    static std::vector<float> read(const void *memory, size_t count) {
        std::vector<float> values(count);
        gpu_download(values.data(), memory, count * sizeof(float));
        return values;
    }

  private:
    std::vector<rocblas_handle> handles_;
    std::vector<void *> memories_;
};

template <typename Action> std::string stderr_of(Action action) {
    testing::internal::CaptureStderr();
    action();
    return testing::internal::GetCapturedStderr();
}

#endif
