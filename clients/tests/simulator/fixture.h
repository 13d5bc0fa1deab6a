#ifndef SIM_TESTS_FIXTURE_H
#define SIM_TESTS_FIXTURE_H

#include "hip_api.h"

#include <gtest/gtest.h>

#define OK(call) ASSERT_EQ(call, hipSuccess)

constexpr size_t count = 100;
constexpr size_t bytes = count * sizeof(int);
constexpr int cooperative_launch_attribute = 10;

inline int hip_major() {
    int version = 0;
    hipRuntimeGetVersion(&version);
    return version / 10000000;
}

// The argument of the kernel `gather`.
struct gathering {
    int *counts;
    int groups, rounds;
};

// Has `values`, zeros on device 0. A test may read them directly, to see what has run so far.
class Hip : public testing::Test {
  protected:
    hipModule_t module = nullptr;
    hipStream_t first = nullptr, second = nullptr;
    hipEvent_t event = nullptr;
    int *values = nullptr;

    void SetUp() override {
        OK(hipSetDevice(0));
        OK(hipModuleLoad(&module, KERNEL_FOLDER "/gfx90a.co"));
        OK(hipStreamCreateWithFlags(&first, hipStreamNonBlocking));
        OK(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
        OK(hipEventCreate(&event));
        OK(hipMalloc(reinterpret_cast<void **>(&values), bytes));
        OK(hipMemset(values, 0, bytes));
        OK(hipDeviceSynchronize());
    }

    void TearDown() override {
        hipSetDevice(0);
        hipEventDestroy(event);
        hipModuleUnload(module);
        OK(hipDeviceReset());
    }

    hipFunction_t kernel(const char *name) {
        hipFunction_t function = nullptr;
        EXPECT_EQ(hipModuleGetFunction(&function, module, name), hipSuccess);
        return function;
    }

    hipError_t add(hipStream_t stream, char amount, int *to = nullptr) {
        long length = count;
        void *arguments[] = {static_cast<void *>(to ? &to : &values), &amount, &length};
        return hipModuleLaunchKernel(kernel("add"), 2, 1, 1, 64, 1, 1, 0, stream, arguments, nullptr);
    }

    hipError_t run(const char *name, void *argument) {
        void *arguments[] = {static_cast<void *>(&argument)};
        return hipModuleLaunchKernel(kernel(name), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
    }

    // Leaves `rounds` more in values[1] to values[groups]. values[0] must be zero.
    hipError_t gather(hipStream_t stream, int groups, int rounds) {
        gathering all = {values, groups, rounds};
        void *arguments[] = {&all};
        return hipModuleLaunchCooperativeKernel(kernel("gather"), static_cast<unsigned>(groups), 1, 1, 128, 1, 1, 0,
                                                stream, arguments);
    }

    hipError_t set(hipStream_t stream, int value) {
        return hipMemsetD32Async(values, value, count, stream);
    }

    void replay(hipGraph_t graph, int times) {
        hipGraphExec_t executable = nullptr;
        OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
        OK(hipGraphDestroy(graph));
        for (int i = 0; i < times; i++) {
            OK(hipGraphLaunch(executable, first));
        }
        OK(hipGraphExecDestroy(executable));
        OK(hipStreamSynchronize(first));
    }
};

#endif
