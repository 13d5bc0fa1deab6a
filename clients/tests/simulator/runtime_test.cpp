// Runs under gfxsim --arch gfx90a,gfx1100, once on each libamdhip64.
#include "fixture.h"

#include <atomic>
#include <dlfcn.h>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

namespace {

std::string contents(const std::string &name) {
    std::ifstream file(KERNEL_FOLDER "/" + name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

size_t resident_bytes() {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

TEST_F(Hip, DescribesEachDeviceInBothLayouts) {
    int devices = 0;
    OK(hipGetDeviceCount(&devices));
    EXPECT_EQ(devices, 2);
    EXPECT_EQ(hipSetDevice(2), hipErrorInvalidDevice);
    std::vector<char> properties(1473, '#');
    OK(hipGetDeviceProperties(properties.data(), 0));
    EXPECT_STREQ(&properties[396], "gfx90a:sramecc+:xnack-");
    EXPECT_EQ(properties[792], '#');
    auto newer =
        reinterpret_cast<hipError_t (*)(void *, int)>(dlvsym(RTLD_DEFAULT, "hipGetDevicePropertiesR0600", "hip_6.0"));
    ASSERT_EQ(newer != nullptr, hip_major() >= 6);
    if (newer) {
        OK(newer(properties.data(), 1));
        EXPECT_STREQ(&properties[1160], "gfx1100");
        EXPECT_EQ(properties[1472], '#');
    }
    int warp_size = 0;
    OK(hipDeviceGetAttribute(&warp_size, 87, 1));
    EXPECT_EQ(warp_size, 32);
    EXPECT_EQ(hipDeviceGetAttribute(&warp_size, 5000, 1), hipErrorInvalidValue);
    EXPECT_NE(dlvsym(RTLD_DEFAULT, "hipMallocAsync", "hip_5.1"), nullptr);
}

TEST_F(Hip, FollowsItsVersionOnPointersAndTheLastError) {
    bool old = hip_major() == 5;
    hipPointerAttribute_t about;
    OK(hipPointerGetAttributes(&about, values + 3));
    EXPECT_EQ(about.type, old ? 1 : 2);
    EXPECT_EQ(hipPointerGetAttributes(&about, &old), old ? hipErrorInvalidValue : hipSuccess);
    EXPECT_EQ(hipFree(values + 1), hipErrorInvalidValue);
    OK(hipSetDevice(0));
    EXPECT_EQ(hipGetLastError(), hip_major() < 7 ? hipSuccess : hipErrorInvalidValue);
    EXPECT_EQ(hipGetLastError(), hipSuccess);
    EXPECT_STREQ(hipGetErrorName(hipErrorNotReady), "hipErrorNotReady");
}

TEST_F(Hip, KeepsTheLastCallsStatusApartFromTheLastError) {
    auto last_status = reinterpret_cast<hipError_t (*)()>(dlvsym(RTLD_DEFAULT, "hipExtGetLastError", "hip_6.0"));
    ASSERT_EQ(last_status != nullptr, hip_major() >= 6);
    bool errors_stay = hip_major() >= 7;
    EXPECT_EQ(hipSetDevice(2), hipErrorInvalidDevice);
    if (last_status) {
        EXPECT_EQ(last_status(), hipErrorInvalidDevice);
        EXPECT_EQ(last_status(), hipSuccess);
    }
    EXPECT_EQ(hipPeekAtLastError(), hipErrorInvalidDevice);
    std::thread([] { EXPECT_EQ(hipPeekAtLastError(), hipSuccess); }).join();
    OK(add(first, 1));
    EXPECT_EQ(hipStreamQuery(first), hipErrorNotReady);
    if (last_status) {
        EXPECT_EQ(last_status(), hipErrorNotReady);
    }
    EXPECT_EQ(hipGetLastError(), errors_stay ? hipErrorInvalidDevice : hipErrorNotReady);
    EXPECT_EQ(hipPeekAtLastError(), hipSuccess);
}

TEST_F(Hip, ChecksACachePreferenceAndKeepsNone) {
    int preference = -1;
    OK(hipDeviceSetCacheConfig(1));
    OK(hipDeviceGetCacheConfig(&preference));
    EXPECT_EQ(preference, 0);
    EXPECT_EQ(hipDeviceSetCacheConfig(4), hip_major() < 6 ? hipSuccess : hipErrorInvalidValue);
}

TEST_F(Hip, RefusesTheProfilerAsHipDoes) {
    EXPECT_EQ(hipProfilerStart(), hipErrorNotSupported);
    EXPECT_EQ(hipProfilerStop(), hipErrorNotSupported);
}

TEST_F(Hip, LargeMemoryIsPoisonAndCostsOnlyWhatIsTouched) {
    constexpr size_t large = size_t{40} << 30;
    size_t before = resident_bytes();
    char *memory = nullptr;
    void *more = nullptr;
    int word = 0;
    OK(hipMalloc(reinterpret_cast<void **>(&memory), large));
    EXPECT_EQ(hipMalloc(&more, large), hipErrorOutOfMemory);
    OK(hipMemcpyDtoH(&word, memory + large - 4, 4));
    EXPECT_EQ(word, -1);
    OK(hipMemset(memory + 2, 0, large - 3));
    OK(hipMemcpyDtoH(&word, memory, 4));
    EXPECT_EQ(word, 0xffff);
    OK(hipMemcpyDtoH(&word, memory + large - 4, 4));
    EXPECT_EQ(word, -0x1000000);
    EXPECT_LT(resident_bytes(), before + (32 << 20));
    OK(hipFreeAsync(memory, first));
    OK(hipMallocAsync(&more, large, first));
}

TEST_F(Hip, ReusedMemoryIsPoisonAgain) {
    std::vector<int> host(count);
    for (int round = 0; round < 1000; round++) {
        void *memory = nullptr;
        OK(hipMalloc(&memory, bytes));
        OK(hipMemcpyDtoH(host.data(), memory, bytes));
        ASSERT_EQ(host, std::vector<int>(count, -1));
        OK(hipMemset(memory, 0, bytes));
        OK(hipFree(memory));
    }
}

TEST_F(Hip, ALongCopyWritesItsBytesAndNoOthers) {
    constexpr size_t size = 5 << 20;
    std::vector<char> expected(size, '\xff'), found(size);
    std::fill(expected.begin() + 3, expected.end() - 5, 7);
    char *memory = nullptr;
    OK(hipMalloc(reinterpret_cast<void **>(&memory), size));
    OK(hipMemcpyHtoD(memory + 3, &expected[3], size - 8));
    OK(hipMemcpyDtoH(found.data(), memory, size));
    EXPECT_TRUE(found == expected);
    OK(hipFree(memory));
}

TEST_F(Hip, RefusesCopiesThatLeaveTheirAllocation) {
    std::vector<int> host(count + 1, 7);
    EXPECT_EQ(hipMemcpyHtoD(values, host.data(), bytes + 1), hipErrorInvalidValue);
    EXPECT_EQ(hipMemcpyDtoH(host.data(), values + count, 1), hipErrorInvalidValue);
    EXPECT_EQ(hipMemset(values - 1, 0, 1), hipErrorInvalidValue);
    EXPECT_EQ(hipMemsetD32(values, 0, SIZE_MAX / 4 + 2), hipErrorInvalidValue);
    EXPECT_EQ(hipMemcpy2D(values, 4, host.data(), 8, 8, 2, hipMemcpyDefault), hipErrorInvalidPitchValue);
    EXPECT_EQ(hipMemcpy2D(values, 44, host.data(), 8, 8, 10, hipMemcpyDefault), hipErrorInvalidValue);
    OK(hipMemcpy2D(values, 44, host.data(), 4, 4, 10, hipMemcpyDefault));
    EXPECT_EQ(values[98], 0);
    EXPECT_EQ(values[99], 7);
    OK(hipFree(values));
    EXPECT_EQ(hipFree(values), hipErrorInvalidValue);
    EXPECT_EQ(hipMemcpyDtoH(host.data(), values, 4), hipErrorInvalidValue);
}

TEST_F(Hip, WorkWaitsUntilSomethingWaitsForIt) {
    int *pinned = nullptr;
    OK(hipHostMalloc(reinterpret_cast<void **>(&pinned), bytes, 0));
    OK(add(first, 3));
    OK(hipMemcpyDtoHAsync(pinned, values, bytes, first));
    OK(hipStreamSynchronize(second));
    OK(hipStreamSynchronize(nullptr));
    EXPECT_EQ(hipStreamQuery(first), hipErrorNotReady);
    EXPECT_EQ(pinned[count - 1], -1);
    OK(hipStreamQuery(first));
    EXPECT_EQ(pinned[count - 1], 3);
    OK(hipHostFree(pinned));
}

TEST_F(Hip, PageableMemoryIsDoneWithWhenACopyReturns) {
    int word = 11;
    OK(hipMemcpyHtoDAsync(values, &word, 4, first));
    word = 0;
    OK(hipMemcpyDtoHAsync(&word, values, 4, first));
    EXPECT_EQ(word, 11);
}

TEST_F(Hip, StreamsRunInTheWorstOrderUnlessAnEventJoinsThem) {
    OK(set(first, 10));
    OK(add(second, 1));
    OK(hipDeviceSynchronize());
    EXPECT_EQ(values[0], 10);
    OK(set(first, 20));
    OK(hipEventRecord(event, first));
    OK(set(first, 30));
    OK(hipStreamWaitEvent(second, event, 0));
    OK(hipEventRecord(event, first));
    OK(add(second, 1));
    OK(hipStreamSynchronize(second));
    EXPECT_EQ(values[0], 21);
    float milliseconds = 0;
    EXPECT_EQ(hipEventElapsedTime(&milliseconds, event, event), hipErrorNotReady);
    OK(hipEventSynchronize(event));
    EXPECT_EQ(values[0], 30);
}

TEST_F(Hip, TheNullStreamOrdersBlockingStreams) {
    hipStream_t blocking = nullptr;
    OK(hipStreamCreate(&blocking));
    OK(set(blocking, 10));
    OK(add(nullptr, 1));
    OK(add(hipStreamPerThread, 2));
    OK(hipStreamSynchronize(hipStreamPerThread));
    EXPECT_EQ(values[0], 13);
    OK(hipStreamDestroy(blocking));
}

TEST_F(Hip, AHostFunctionMayWaitForAThreadThatCallsHip) {
    static std::atomic<int> stage;
    stage = 0;
    auto meet = [](void *) {
        for (stage = 1; stage != 2;) {
            std::this_thread::yield();
        }
    };
    OK(hipLaunchHostFunc(first, meet, nullptr));
    OK(add(first, 1));
    std::thread other([&] {
        while (stage != 1) {
            std::this_thread::yield();
        }
        EXPECT_EQ(set(second, 5), hipSuccess);
        EXPECT_EQ(hipStreamSynchronize(second), hipSuccess);
        stage = 2;
        EXPECT_EQ(hipStreamSynchronize(first), hipSuccess);
    });
    EXPECT_EQ(hipStreamSynchronize(first), hipSuccess);
    other.join();
    EXPECT_EQ(values[0], 6);
}

TEST_F(Hip, ManyThreadsLoseNoWork) {
    std::vector<std::thread> threads(4);
    for (auto &thread : threads) {
        thread = std::thread([&] {
            for (int i = 0; i < 50; i++) {
                void *scratch = nullptr;
                OK(hipMallocAsync(&scratch, 64, hipStreamPerThread));
                OK(add(hipStreamPerThread, 1));
                OK(hipFreeAsync(scratch, hipStreamPerThread));
                OK(i % 7 ? hipSuccess : hipStreamSynchronize(hipStreamPerThread));
            }
        });
    }
    for (auto &thread : threads) {
        thread.join();
    }
    OK(hipDeviceSynchronize());
    EXPECT_EQ(values[count - 1], 200);
}

TEST_F(Hip, KeepsToTheLaunchLimits) {
    auto launch = [&](dim3 groups, unsigned size, unsigned lds) {
        return hipModuleLaunchKernel(kernel("narrow"), groups.x, groups.y, groups.z, size, 1, 1, lds, first, nullptr,
                                     nullptr);
    };
    hipError_t bad_size = hip_major() < 7 ? hipErrorInvalidValue : hipErrorInvalidConfiguration;
    EXPECT_EQ(launch({0, 1, 1}, 64, 0), hipErrorInvalidValue);
    EXPECT_EQ(launch({1, 1, 1}, 1025, 0), bad_size);
    EXPECT_EQ(launch({1, 1, 1}, 65, 0), hipErrorLaunchFailure);
    EXPECT_EQ(launch({1 << 26, 1, 1}, 64, 0), hipErrorInvalidConfiguration);
    EXPECT_EQ(launch({1, 65537, 1}, 64, 0), hipErrorInvalidValue);
    EXPECT_EQ(launch({1, 1, 1}, 64, 65537), hipErrorInvalidValue);
    OK(launch({1, 2, 3}, 64, 65536));
    int groups = 0;
    OK(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&groups, kernel("narrow"), 64, 20000));
    EXPECT_EQ(groups, 3);
}

TEST_F(Hip, OffersCooperativeLaunches) {
    int cooperates = 0;
    OK(hipDeviceGetAttribute(&cooperates, cooperative_launch_attribute, 0));
    EXPECT_EQ(cooperates, 1);
    std::vector<int> properties(1472 / sizeof(int));
    OK(hipGetDeviceProperties(properties.data(), 0));
    EXPECT_EQ(properties[656 / sizeof(int)], 1);
    auto newer = reinterpret_cast<hipError_t (*)(void *, int)>(dlsym(RTLD_DEFAULT, "hipGetDevicePropertiesR0600"));
    if (newer) {
        OK(newer(properties.data(), 0));
        EXPECT_EQ(properties[688 / sizeof(int)], 1);
    }
    EXPECT_NE(dlvsym(RTLD_DEFAULT, "hipModuleLaunchCooperativeKernel", "hip_5.5"), nullptr);
}

TEST_F(Hip, CooperatingWorkgroupsWaitForEachOtherInTheStreamsOrder) {
    OK(set(nullptr, 1000));
    OK(hipDeviceSynchronize());
    OK(set(first, 0));
    OK(gather(first, count - 1, 4));
    OK(add(first, 1));
    OK(hipStreamSynchronize(first));
    EXPECT_EQ(values[0], 4 * (count - 1) + 1);
    EXPECT_EQ(std::vector<int>(values + 1, values + count), std::vector<int>(count - 1, 5));
}

TEST_F(Hip, ACooperativeLaunchMustFitTheDevice) {
    auto launch = [&](dim3 groups, unsigned lds) {
        return hipModuleLaunchCooperativeKernel(kernel("narrow"), groups.x, groups.y, groups.z, 64, 1, 1, lds, first,
                                                nullptr);
    };
    constexpr unsigned units = 104;
    OK(launch({units * 3, 1, 1}, 20000));
    EXPECT_EQ(launch({units * 3 + 1, 1, 1}, 20000), hipErrorCooperativeLaunchTooLarge);
    OK(launch({units / 4, 2, 2}, 65536));
    EXPECT_EQ(launch({units / 4 + 1, 2, 2}, 65536), hipErrorCooperativeLaunchTooLarge);
    EXPECT_EQ(launch({units * 32 + 1, 1, 1}, 0), hipErrorCooperativeLaunchTooLarge);
    EXPECT_EQ(launch({1 << 22, 1 << 21, 1 << 21}, 0), hipErrorCooperativeLaunchTooLarge);
    EXPECT_EQ(launch({0, 1, 1}, 0), hipErrorInvalidValue);
    OK(hipStreamSynchronize(first));
}

TEST_F(Hip, AGraphKeepsALaunchCooperative) {
    if (hip_major() < 7) {
        GTEST_SKIP() << "see Provoke.CooperativeLaunchInACapture";
    }
    hipGraph_t graph = nullptr;
    OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    OK(hipMemsetAsync(values, 0, sizeof(int), first));
    OK(gather(first, 3, 2));
    OK(hipStreamEndCapture(first, &graph));
    replay(graph, 3);
    EXPECT_EQ(values[3], 6);
}

TEST_F(Hip, ARegisteredKernelCooperatesToo) {
    std::string image = contents("plain.bundle");
    const struct {
        uint32_t magic, version;
        const char *bundle;
    } wrapper = {0x48495046, 1, image.data()};
    void *binary = register_fat_binary(&wrapper);
    register_function(binary, &wrapper, "gather", "gather");
    gathering all = {values, 3, 2};
    void *arguments[] = {&all};
    auto launch = [&](unsigned groups) {
        return hipLaunchCooperativeKernel(&wrapper, {groups, 1, 1}, {128, 1, 1}, arguments, 0, first);
    };
    EXPECT_EQ(launch(1 << 20), hipErrorCooperativeLaunchTooLarge);
    OK(launch(3));
    OK(hipStreamSynchronize(first));
    EXPECT_EQ(values[3], 2);
    if (hip_major() >= 6) {
        hipGraph_t graph = nullptr;
        OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
        OK(hipMemsetAsync(values, 0, sizeof(int), first));
        OK(launch(3));
        OK(hipStreamEndCapture(first, &graph));
        replay(graph, 2);
        EXPECT_EQ(values[3], 6);
    }
    unregister_fat_binary(binary);
}

TEST_F(Hip, TakesArgumentsInOneBufferAndCopiesThemAtOnce) {
    struct {
        int *values;
        char amount;
        long length;
    } block = {values, 9, 3};
    size_t size = sizeof block;
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &block, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     HIP_LAUNCH_PARAM_END};
    OK(hipModuleLaunchKernel(kernel("add"), 1, 1, 1, 64, 1, 1, 0, first, nullptr, extra));
    block = {};
    OK(hipStreamSynchronize(first));
    EXPECT_EQ(values[2], 9);
    EXPECT_EQ(values[3], 0);
}

TEST_F(Hip, ModulesHaveVariablesAndBelongToADevice) {
    void *bias = nullptr;
    size_t size = 0;
    OK(hipModuleGetGlobal(&bias, &size, module, "bias"));
    EXPECT_EQ(size, 4U);
    OK(run("read_bias", values));
    OK(hipMemsetD32(bias, 8, 1));
    OK(run("read_bias", values + 1));
    OK(hipDeviceSynchronize());
    EXPECT_EQ(values[0], 5);
    EXPECT_EQ(values[1], 8);
    hipFunction_t missing = nullptr;
    EXPECT_EQ(hipModuleGetFunction(&missing, module, "absent"), hipErrorNotFound);
    OK(hipSetDevice(1));
    EXPECT_EQ(add(nullptr, 1), hipErrorInvalidDevice);
    hipModule_t other = nullptr;
    EXPECT_EQ(hipModuleLoad(&other, KERNEL_FOLDER "/gfx90a.co"), hipErrorNoBinaryForGpu);
    EXPECT_EQ(hipModuleLoad(&other, KERNEL_FOLDER "/absent.co"), hipErrorFileNotFound);
    EXPECT_EQ(hipModuleLoad(&other, KERNEL_FOLDER), hipErrorInvalidImage);
    EXPECT_EQ(hipModuleLoad(&other, KERNEL_FOLDER "/CTestTestfile.cmake"), hipErrorInvalidImage);
}

TEST_F(Hip, EachDeviceFindsItsCodeInABundle) {
    OK(hipSetDevice(1));
    OK(hipDeviceEnablePeerAccess(0, 0));
    int expected = 0;
    for (const char *name : {"plain.bundle", "compressed.bundle"}) {
        std::string image = contents(name);
        for (int device : {0, 1}) {
            OK(hipSetDevice(device));
            OK(hipModuleUnload(module));
            OK(hipModuleLoadData(&module, image.data()));
            OK(add(nullptr, 1));
            OK(hipDeviceSynchronize());
            EXPECT_EQ(values[count - 1], ++expected);
        }
        std::string cut = testing::TempDir() + "cut." + std::to_string(getpid());
        for (size_t size : {size_t{0}, size_t{6}, size_t{30}, size_t{100}, image.size() / 4}) {
            std::ofstream(cut) << image.substr(0, size);
            hipModule_t broken = nullptr;
            EXPECT_EQ(hipModuleLoad(&broken, cut.c_str()), hipErrorInvalidImage) << name << size;
        }
        unlink(cut.c_str());
    }
    OK(hipDeviceDisablePeerAccess(0));
}

TEST_F(Hip, ACaptureForksJoinsAllocatesAndReplays) {
    int *scratch = nullptr;
    hipGraph_t graph = nullptr;
    OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    OK(hipMallocAsync(reinterpret_cast<void **>(&scratch), bytes, first));
    OK(hipMemcpyDtoDAsync(scratch, values, bytes, first));
    OK(hipEventRecord(event, first));
    OK(hipStreamWaitEvent(second, event, 0));
    OK(add(second, 2, scratch));
    OK(hipEventRecord(event, second));
    OK(hipStreamWaitEvent(first, event, 0));
    OK(hipMemcpyDtoDAsync(values, scratch, bytes, first));
    OK(hipFreeAsync(scratch, first));
    OK(hipStreamEndCapture(first, &graph));
    OK(hipDeviceSynchronize());
    EXPECT_EQ(values[0], 0);
    replay(graph, 3);
    EXPECT_EQ(values[0], 6);
}

TEST_F(Hip, BrokenRulesSpoilACapture) {
    void *memory = nullptr;
    hipGraph_t graph = nullptr;
    auto expect_spoilt = [&](hipError_t status, hipError_t expected) {
        EXPECT_EQ(status, expected);
        EXPECT_EQ(add(first, 1), hipErrorStreamCaptureInvalidated);
        EXPECT_EQ(hipStreamEndCapture(first, &graph), hipErrorStreamCaptureInvalidated);
        OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    };
    EXPECT_EQ(hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal), hipErrorStreamCaptureUnsupported);
    OK(hipEventRecord(event, second));
    OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    expect_spoilt(hipMalloc(&memory, 4), hipErrorStreamCaptureUnsupported);
    expect_spoilt(hipMemset(values, 0, 4), hipErrorStreamCaptureImplicit);
    expect_spoilt(hipStreamSynchronize(first), hipErrorStreamCaptureUnsupported);
    expect_spoilt(hipDeviceSynchronize(), hipErrorStreamCaptureUnsupported);
    expect_spoilt(hipStreamWaitEvent(first, event, 0), hipErrorStreamCaptureIsolation);
    OK(hipEventRecord(event, first));
    expect_spoilt(hipEventQuery(event), hipErrorCapturedEvent);

    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    OK(hipThreadExchangeStreamCaptureMode(&mode));
    OK(hipMalloc(&memory, 4));
    OK(hipThreadExchangeStreamCaptureMode(&mode));
    std::thread([&] { EXPECT_EQ(hipStreamEndCapture(first, &graph), hipErrorStreamCaptureWrongThread); }).join();
    OK(hipEventRecord(event, first));
    OK(hipStreamWaitEvent(second, event, 0));
    OK(add(second, 1));
    EXPECT_EQ(hipStreamEndCapture(second, &graph), hipErrorStreamCaptureUnmatched);
    EXPECT_EQ(hipStreamEndCapture(first, &graph), hipErrorStreamCaptureUnjoined);
}

TEST_F(Hip, AGraphKeepsItsEdgesAndNoOtherOrder) {
    for (bool with_edge : {false, true}) {
        hipGraph_t graph = nullptr;
        hipGraphNode_t nodes[2];
        OK(hipGraphCreate(&graph, 0));
        for (unsigned i = 0; i < 2; i++) {
            hipMemsetParams fill = {values, 4, 1, 0, i + 1, count};
            OK(hipGraphAddMemsetNode(&nodes[i], graph, nodes, with_edge ? i : 0, &fill));
        }
        hipGraph_t clone = nullptr;
        OK(hipGraphClone(&clone, graph));
        replay(clone, 1);
        EXPECT_EQ(values[0], with_edge ? 2 : 1);
        OK(hipGraphAddDependencies(graph, &nodes[1], &nodes[0], 1));
        hipGraphExec_t executable = nullptr;
        EXPECT_EQ(hipGraphInstantiateWithFlags(&executable, graph, 0), with_edge ? hipErrorInvalidValue : hipSuccess);
        hipGraphExecDestroy(executable);
        OK(hipGraphDestroy(graph));
    }
}

TEST_F(Hip, AnExecutableGraphTakesNewArguments) {
    hipGraph_t graphs[3];
    for (int i = 0; i < 3; i++) {
        OK(hipStreamBeginCapture(first, hipStreamCaptureModeThreadLocal));
        OK(i < 2 ? add(first, static_cast<char>(i + 1)) : set(first, 0));
        OK(hipStreamEndCapture(first, &graphs[i]));
    }
    hipGraphExec_t executable = nullptr;
    hipGraphNode_t culprit = nullptr;
    hipGraphExecUpdateResult result{};
    OK(hipGraphInstantiate(&executable, graphs[0], nullptr, nullptr, 0));
    OK(hipGraphLaunch(executable, first));
    OK(hipGraphExecUpdate(executable, graphs[1], &culprit, &result));
    EXPECT_EQ(hipGraphExecUpdate(executable, graphs[2], &culprit, &result), hipErrorGraphExecUpdateFailure);
    EXPECT_EQ(result, hipGraphExecUpdateErrorNodeTypeChanged);
    OK(hipGraphLaunch(executable, first));
    OK(hipStreamSynchronize(first));
    EXPECT_EQ(values[0], 3);
}

} // namespace
