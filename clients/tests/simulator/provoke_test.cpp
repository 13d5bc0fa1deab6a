// Faults and findings, which gfxsim_test.sh provokes one at a time.
#include "fixture.h"

#include <cstdlib>

namespace {

using Provoke = Hip;

TEST_F(Provoke, OneBytePastTheEnd) {
    OK(run("store_byte", reinterpret_cast<char *>(values) + bytes - 1));
    OK(hipDeviceSynchronize());
    OK(run("store_byte", values + count));
    EXPECT_EQ(hipDeviceSynchronize(), hipErrorIllegalAddress);
}

TEST_F(Provoke, FreedMemory) {
    void *fresh = nullptr;
    OK(hipFree(values));
    OK(hipMalloc(&fresh, bytes));
    OK(add(first, 1));
    EXPECT_EQ(hipStreamSynchronize(first), hipErrorIllegalAddress);
}

TEST_F(Provoke, DestroyedStream) {
    OK(hipStreamDestroy(first));
    EXPECT_EQ(hipStreamSynchronize(first), hipErrorContextIsDestroyed);
}

TEST_F(Provoke, AllocationOnAnotherStream) {
    OK(hipMallocAsync(reinterpret_cast<void **>(&values), bytes, first));
    OK(set(second, 1));
    EXPECT_EQ(hipDeviceSynchronize(), hipErrorIllegalAddress);
}

TEST_F(Provoke, PeerWithoutAccess) {
    OK(hipSetDevice(1));
    OK(hipModuleLoad(&module, KERNEL_FOLDER "/plain.bundle"));
    OK(add(nullptr, 1));
    EXPECT_EQ(hipDeviceSynchronize(), hipErrorIllegalAddress);
}

TEST_F(Provoke, WorkLeftAtExit) {
    OK(run("store_byte", nullptr));
    exit(0);
}

TEST_F(Provoke, EndlessLoop) {
    OK(set(nullptr, 1));
    OK(run("spin", values));
    EXPECT_NE(hipDeviceSynchronize(), hipSuccess);
}

TEST_F(Provoke, CooperativeLaunchInACapture) {
    hipGraph_t graph = nullptr;
    OK(hipStreamBeginCapture(first, hipStreamCaptureModeGlobal));
    OK(gather(first, 3, 2));
    OK(hipStreamEndCapture(first, &graph));
    replay(graph, 3);
    EXPECT_EQ(values[3], 2);
}

// For --arch gfx90a:cooperative-,gfx1010,gfx1010:cooperative+.
TEST_F(Provoke, NoCooperativeLaunches) {
    for (int device : {0, 1, 2}) {
        int cooperates = -1;
        OK(hipDeviceGetAttribute(&cooperates, cooperative_launch_attribute, device));
        EXPECT_EQ(cooperates, device == 2);
    }
    EXPECT_EQ(gather(first, 1, 1), hipErrorLaunchFailure);
}

// For --fail alloc:3,load:2,launch:2+. The fixture has made the first allocation and the first load.
TEST_F(Provoke, InjectedFailures) {
    void *memory = nullptr;
    OK(hipMalloc(&memory, 4));
    EXPECT_EQ(hipMallocAsync(&memory, 4, first), hipErrorOutOfMemory);
    OK(hipMalloc(&memory, 4));
    hipModule_t other = nullptr;
    EXPECT_EQ(hipModuleLoad(&other, KERNEL_FOLDER "/gfx90a.co"), hipErrorSharedObjectInitFailed);
    OK(hipModuleLoad(&other, KERNEL_FOLDER "/gfx90a.co"));
    OK(add(first, 1));
    EXPECT_EQ(add(first, 1), hipErrorLaunchFailure);
    EXPECT_EQ(add(first, 1), hipErrorLaunchFailure);
    OK(hipDeviceSynchronize());
    EXPECT_EQ(values[0], 1);
}

// For --fail cooperative:1.
TEST_F(Provoke, RefusedCooperativeLaunch) {
    int cooperates = 0;
    OK(hipDeviceGetAttribute(&cooperates, cooperative_launch_attribute, 0));
    EXPECT_EQ(cooperates, 1);
    OK(add(first, 0));
    EXPECT_EQ(gather(first, 3, 2), hipErrorCooperativeLaunchTooLarge);
    OK(gather(first, 3, 2));
    OK(hipStreamSynchronize(first));
    EXPECT_EQ(values[3], 2);
}

TEST_F(Provoke, UnsynchronisedRead) {
    OK(add(first, 1));
    EXPECT_EQ(values[0], 1);
}

// For --profile: the result is whole, though the model has run the same workgroups too.
TEST_F(Provoke, ModelledTime) {
    hipEvent_t stop = nullptr;
    OK(hipEventCreate(&stop));
    OK(hipEventRecord(event, first));
    OK(add(first, 1));
    OK(hipEventRecord(stop, first));
    OK(hipEventSynchronize(stop));
    float milliseconds = 0;
    OK(hipEventElapsedTime(&milliseconds, event, stop));
    EXPECT_GT(milliseconds, 0);
    EXPECT_LT(milliseconds, 0.02);
    EXPECT_EQ(values[count - 1], 1);
}

} // namespace
