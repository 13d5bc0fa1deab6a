// The rules for pools during a capture. gfxsim_test.sh provokes each; the remedies run with the other Hip tests.
#include "fixture.h"

#include <thread>

namespace {

using Provoke = Hip;

constexpr hipMemPoolProps pinned_on_device_0 = {1, 0, 1, 0};
constexpr int release_threshold = 4;

hipError_t refused_from(int major) {
    return hip_major() >= major ? hipErrorStreamCaptureUnsupported : hipSuccess;
}

hipError_t spoilt_from(int major) {
    return hip_major() >= major ? hipErrorStreamCaptureInvalidated : hipSuccess;
}

// Captures `stream` while `calls` run in the thread's mode `ours`, and gives the capture's status.
template <typename Calls>
hipError_t during_capture(hipStream_t stream, hipStreamCaptureMode theirs, hipStreamCaptureMode ours, Calls calls) {
    hipGraph_t graph = nullptr;
    EXPECT_EQ(hipStreamBeginCapture(stream, theirs), hipSuccess);
    EXPECT_EQ(hipThreadExchangeStreamCaptureMode(&ours), hipSuccess);
    calls();
    EXPECT_EQ(hipThreadExchangeStreamCaptureMode(&ours), hipSuccess);
    hipError_t status = hipStreamEndCapture(stream, &graph);
    hipGraphDestroy(graph);
    return status;
}

void change_pools(hipMemPool_t old, hipError_t expected) {
    hipMemPool_t fresh = nullptr;
    EXPECT_EQ(hipMemPoolCreate(&fresh, &pinned_on_device_0), expected);
    EXPECT_EQ(hipDeviceSetMemPool(0, old), expected);
    EXPECT_EQ(hipMemPoolDestroy(old), expected);
}

hipMemPool_t new_pool() {
    hipMemPool_t pool = nullptr;
    EXPECT_EQ(hipMemPoolCreate(&pool, &pinned_on_device_0), hipSuccess);
    return pool;
}

void tune(hipMemPool_t pool, hipError_t expected) {
    uint64_t threshold = 1 << 20;
    EXPECT_EQ(hipMemPoolTrimTo(pool, 0), expected);
    EXPECT_EQ(hipMemPoolSetAttribute(pool, release_threshold, &threshold), expected);
    EXPECT_EQ(hipMemPoolGetAttribute(pool, release_threshold, &threshold), expected);
}

TEST_F(Provoke, PoolChangedInACapture) {
    hipMemPool_t pools[] = {new_pool(), new_pool(), new_pool()};
    EXPECT_EQ(during_capture(first, hipStreamCaptureModeGlobal, hipStreamCaptureModeGlobal,
                             [&] { change_pools(pools[0], refused_from(7)); }),
              spoilt_from(7));
    OK(during_capture(first, hipStreamCaptureModeThreadLocal, hipStreamCaptureModeRelaxed,
                      [&] { change_pools(pools[1], refused_from(7)); }));
    OK(during_capture(first, hipStreamCaptureModeGlobal, hipStreamCaptureModeGlobal, [&] {
        std::thread([&] {
            hipStreamCaptureMode relaxed = hipStreamCaptureModeRelaxed;
            OK(hipThreadExchangeStreamCaptureMode(&relaxed));
            change_pools(pools[2], refused_from(7));
        }).join();
    }));
}

TEST_F(Hip, PoolsChangeInARelaxedCaptureOrBesideAnotherThreadsLocalOne) {
    auto change = [] { change_pools(new_pool(), hipSuccess); };
    OK(during_capture(first, hipStreamCaptureModeRelaxed, hipStreamCaptureModeGlobal, change));
    OK(during_capture(first, hipStreamCaptureModeThreadLocal, hipStreamCaptureModeGlobal,
                      [&] { std::thread(change).join(); }));
}

TEST_F(Provoke, PoolTunedInACapture) {
    hipMemPool_t pool = new_pool();
    EXPECT_EQ(during_capture(first, hipStreamCaptureModeGlobal, hipStreamCaptureModeGlobal,
                             [&] { tune(pool, refused_from(7)); }),
              spoilt_from(7));
}

TEST_F(Hip, ARelaxedThreadTunesAPoolDuringACapture) {
    hipMemPool_t pool = new_pool();
    OK(during_capture(first, hipStreamCaptureModeGlobal, hipStreamCaptureModeRelaxed, [&] { tune(pool, hipSuccess); }));
    OK(hipMemPoolDestroy(pool));
}

TEST_F(Provoke, PoolUsedBesideABlockingCapture) {
    hipStream_t blocking = nullptr;
    void *held = nullptr, *more = nullptr;
    OK(hipStreamCreate(&blocking));
    OK(hipMallocAsync(&held, bytes, first));
    OK(during_capture(blocking, hipStreamCaptureModeRelaxed, hipStreamCaptureModeRelaxed, [&] {
        EXPECT_EQ(hipMallocAsync(&more, bytes, first), refused_from(6));
        EXPECT_EQ(hipFreeAsync(held, first), refused_from(6));
    }));
}

TEST_F(Hip, APoolServesInsideACaptureAndBesideANonBlockingOne) {
    auto allocate_and_free = [](hipStream_t stream) {
        void *memory = nullptr;
        OK(hipMallocAsync(&memory, bytes, stream));
        OK(hipFreeAsync(memory, stream));
    };
    hipStream_t blocking = nullptr, on_other_device = nullptr;
    OK(hipSetDevice(1));
    OK(hipStreamCreate(&on_other_device));
    OK(hipSetDevice(0));
    OK(hipStreamCreate(&blocking));
    OK(during_capture(blocking, hipStreamCaptureModeGlobal, hipStreamCaptureModeGlobal, [&] {
        allocate_and_free(blocking);
        allocate_and_free(on_other_device);
    }));
    OK(during_capture(first, hipStreamCaptureModeGlobal, hipStreamCaptureModeGlobal,
                      [&] { allocate_and_free(second); }));
    OK(hipStreamDestroy(on_other_device));
}

} // namespace
