// What the rocBLAS API has of its own under CROCBLAS_RUNTIME=opencl.
#include "harness.h"

#include <array>

class OpenCl : public DeviceTest {
    void SetUp() override {
        if (!gpu_is_opencl()) {
            GTEST_SKIP() << "the runtime is not OpenCL";
        }
        DeviceTest::SetUp();
    }
};

TEST_F(OpenCl, PointersLeadBackToTheirBuffers) {
    const DeviceMemory memory = make_memory(64);
    void *buffer = crocblas_opencl_buffer(memory.get(), nullptr);
    ASSERT_NE(buffer, nullptr);
    std::array<void *, 200> pointers = {};
    for (void *&pointer : pointers) {
        ASSERT_EQ(crocblas_opencl_lend(buffer, &pointer), rocblas_status_success);
    }
    for (void *pointer : pointers) {
        size_t offset = 0;
        EXPECT_EQ(crocblas_opencl_buffer(static_cast<char *>(pointer) + 24, &offset), buffer);
        EXPECT_EQ(offset, 24U);
        crocblas_opencl_revoke(pointer);
        EXPECT_EQ(crocblas_opencl_buffer(pointer, nullptr), nullptr);
    }
    EXPECT_EQ(crocblas_opencl_buffer(pointers.data(), nullptr), nullptr);
}

TEST_F(OpenCl, RefusesWhatNoKernelCanReach) {
    const DeviceMemory memory = make_memory(64);
    auto *x = static_cast<float *>(memory.get());
    auto *array = static_cast<float **>(memory.get());
    const float alpha = 2;
    std::array<float, 2> values = {1, 3};
    gpu_upload(x, values.data(), sizeof values);
    EXPECT_EQ(rocblas_saxpy(handle, 1, &alpha, values.data(), 1, x, 1), rocblas_status_internal_error);
    EXPECT_EQ(rocblas_saxpy_batched(handle, 1, &alpha, array, 1, array, 1, 1), rocblas_status_internal_error);
    ASSERT_EQ(rocblas_saxpy(handle, 1, &alpha, x, 1, x + 1, 1), rocblas_status_success);
    gpu_download(values.data(), x, sizeof values);
    EXPECT_EQ(values, (std::array<float, 2>{1, 5}));
}

TEST_F(OpenCl, RefusesBadArguments) {
    void *result = nullptr;
    EXPECT_EQ(crocblas_opencl_select(0, nullptr), rocblas_status_invalid_pointer);
    EXPECT_EQ(crocblas_opencl_select(-1, &result), rocblas_status_internal_error);
    EXPECT_EQ(crocblas_opencl_select(settings.devices, &result), rocblas_status_internal_error);
    EXPECT_EQ(crocblas_opencl_lend(nullptr, &result), rocblas_status_invalid_pointer);
    EXPECT_EQ(crocblas_preload(nullptr), rocblas_status_invalid_handle);
}
