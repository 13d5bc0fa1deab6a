// The memory that the library keeps for workspace, as a program meets it.
#include "routines.h"

#include <rocblas/internal/rocblas_device_malloc.hpp>

#include <dlfcn.h>
#include <functional>
#include <thread>

namespace {

constexpr rocblas_status success = rocblas_status_success;

class OwnWorkspace : public testing::Test {
  protected:
    void SetUp() override {
        ASSERT_GT(settings.devices, 0);
        if (gpu_is_opencl()) {
            GTEST_SKIP() << "OpenCL's workspace is its own buffers";
        }
    }
};

// A product of ones that is added to D. It uses split-K, so it takes workspace for twice its result.
class SplitProduct {
  public:
    static constexpr int k = 128;

    explicit SplitProduct(int order)
        : order_(order), ones_(std::vector<float>(static_cast<size_t>(order) * k, 1)),
          d_(std::vector<float>(static_cast<size_t>(order) * static_cast<size_t>(order))) {
    }

    void add(rocblas_handle handle, void *stream, float alpha) const {
        const float beta = 1;
        EXPECT_EQ(rocblas_set_stream(handle, static_cast<hipStream_t>(stream)), success);
        EXPECT_EQ(crocblas_pin_kernel(handle, 0, 2), success);
        EXPECT_EQ(rocblas_sgemm(handle, op_n, op_t, order_, order_, k, &alpha, ones_.get(), order_, ones_.get(), order_,
                                &beta, d_.get(), order_),
                  success);
        EXPECT_EQ(last_launch(handle).splits, 2);
    }

    bool holds(int times) const {
        const std::vector<float> d = d_.read();
        return d == std::vector<float>(d.size(), static_cast<float>(times * k));
    }

  private:
    int order_;
    DeviceArray<float> ones_, d_;
};

// A real runtime's own memory comes and goes.
bool has_available(size_t least, size_t most) {
    return !gpu_is_simulated() || (gpu_available_bytes() >= least && gpu_available_bytes() <= most);
}

TEST_F(OwnWorkspace, IsKeptUntilTheLastHandleGoes) {
    const SplitProduct product(8);
    const size_t before = gpu_available_bytes();
    Handle last = make_handle();
    product.add(make_handle().get(), nullptr, 1);
    ASSERT_EQ(gpu_finish(), nullptr);
    const size_t kept = gpu_available_bytes();
    EXPECT_TRUE(has_available(0, before - 1));
    product.add(last.get(), nullptr, 1);
    EXPECT_TRUE(has_available(kept, kept));
    last.reset();
    EXPECT_TRUE(has_available(before, before));
    EXPECT_TRUE(product.holds(2));
}

TEST_F(OwnWorkspace, AVariableAsksForThePool) {
    const SplitProduct product(8);
    const size_t before = gpu_available_bytes();
    setenv("ROCBLAS_STREAM_ORDER_ALLOC", "1", 1);
    const Handle handle = make_handle();
    unsetenv("ROCBLAS_STREAM_ORDER_ALLOC");
    product.add(handle.get(), nullptr, 1);
    EXPECT_TRUE(product.holds(1));
    EXPECT_TRUE(has_available(before, before));
}

TEST_F(OwnWorkspace, IsBoundedOverManyStreams) {
    constexpr size_t count = 300;
    const Handle handle = make_handle();
    std::vector<SplitProduct> products;
    std::vector<Stream> streams;
    for (size_t i = 0; i < count; i++) {
        products.emplace_back(4);
        streams.push_back(make_stream());
    }
    const size_t before = gpu_available_bytes();
    for (size_t i = 0; i < count; i++) {
        products[i].add(handle.get(), streams[i].get(), static_cast<float>(i + 1));
    }
    EXPECT_TRUE(has_available(before - (size_t{34} << 20), before));
    for (size_t i = 0; i < count; i++) {
        EXPECT_TRUE(products[i].holds(static_cast<int>(i + 1))) << i;
    }
}

TEST_F(OwnWorkspace, GraphsOutliveGrowthAndTheHandle) {
    const SplitProduct products[] = {SplitProduct(16), SplitProduct(16)};
    const SplitProduct larger(200);
    const Stream streams[] = {make_stream(), make_stream()};
    Handle handle = make_handle();
    SplitProduct(16).add(handle.get(), streams[0].get(), 1);
    ASSERT_EQ(gpu_finish(), nullptr);
    void *graphs[2] = {};
    for (int i = 0; i < 2; i++) {
        gpu_capture_begin(streams[0].get());
        products[i].add(handle.get(), streams[0].get(), static_cast<float>(i + 1));
        graphs[i] = gpu_capture_end(streams[0].get());
    }
    for (int replays = 1; replays <= 3; replays++) {
        gpu_graph_launch(graphs[0], streams[0].get());
        gpu_graph_launch(graphs[1], streams[1].get());
        if (replays == 1) {
            larger.add(handle.get(), streams[0].get(), 1);
        } else {
            handle.reset();
        }
        EXPECT_TRUE(products[0].holds(replays) && products[1].holds(2 * replays));
    }
    EXPECT_TRUE(larger.holds(1));
    gpu_graph_destroy(graphs[0]);
    gpu_graph_destroy(graphs[1]);
}

TEST_F(OwnWorkspace, GraphsGiveTheirsBackOnNvidia) {
    if (!gpu_is_nvidia()) {
        GTEST_SKIP() << "HIP does not tell when a graph's memory is free";
    }
    constexpr int captures = 200;
    const SplitProduct product(2048);
    const Stream stream = make_stream();
    const Handle handle = make_handle();
    const size_t before = gpu_available_bytes();
    for (int i = 0; i < captures; i++) {
        gpu_capture_begin(stream.get());
        product.add(handle.get(), stream.get(), 1);
        void *graph = gpu_capture_end(stream.get());
        gpu_graph_launch(graph, stream.get());
        gpu_graph_destroy(graph);
        ASSERT_EQ(gpu_finish(), nullptr);
    }
    EXPECT_TRUE(product.holds(captures));
    EXPECT_GT(gpu_available_bytes(), before - (size_t{1} << 30));
}

// The last handle frees its memory while a graph is being captured.
TEST_F(OwnWorkspace, HandlesComeAndGoBesideACapture) {
    const SplitProduct captured(8);
    const SplitProduct eager(8);
    const Stream streams[] = {make_stream(), make_stream()};
    gpu_capture_begin(streams[0].get());
    captured.add(make_handle().get(), streams[0].get(), 1);
    eager.add(make_handle().get(), streams[1].get(), 2);
    captured.add(make_handle().get(), streams[0].get(), 3);
    void *graph = gpu_capture_end(streams[0].get());
    gpu_graph_launch(graph, streams[0].get());
    EXPECT_TRUE(captured.holds(4) && eager.holds(2));
    gpu_graph_destroy(graph);
}

// NVIDIA's driver 580 crashes after a pool is destroyed while frees on several streams are still queued.
TEST_F(OwnWorkspace, ThreadsRenewHandlesWithWorkInFlight) {
    constexpr size_t thread_count = 12;
    const int rounds = gpu_is_simulated() ? 2 : 10;
    const int handles = gpu_is_simulated() ? 4 : 25;
    std::vector<SplitProduct> products;
    std::vector<Stream> streams;
    for (size_t i = 0; i < thread_count; i++) {
        products.emplace_back(gpu_is_simulated() ? 8 : 2048);
        streams.push_back(make_stream());
    }
    const auto renew = [&](size_t i) {
        gpu_select(0);
        for (int made = 0; made < handles; made++) {
            products[i].add(make_handle().get(), streams[i].get(), 1);
        }
    };
    for (int round = 0; round < rounds; round++) {
        std::vector<std::thread> threads(thread_count);
        for (size_t i = 0; i < thread_count; i++) {
            threads[i] = std::thread(renew, i);
        }
        std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
        ASSERT_EQ(gpu_finish(), nullptr);
    }
    for (const SplitProduct &product : products) {
        EXPECT_TRUE(product.holds(rounds * handles));
    }
}

// hipSOLVER's syevd keeps the first n elements of the caller's buffer, and lends the rest under the size of the whole.
TEST_F(OwnWorkspace, ServesUnderASolverThatLendsTooMuch) {
    const SplitProduct product(16);
    for (const size_t kept_bytes : {size_t{4}, size_t{2048}, size_t{1} << 16}) {
        const Handle handle = make_handle();
        constexpr size_t solvers_bytes = 1024;
        const size_t bytes = kept_bytes + solvers_bytes;
        const DeviceArray<char> buffer(std::vector<char>(2 * bytes, 7));
        ASSERT_EQ(rocblas_set_workspace(handle.get(), buffer.get() + kept_bytes, bytes), success);
        {
            const rocblas_device_malloc block(handle.get(), solvers_bytes);
            EXPECT_EQ(block[0], buffer.get() + kept_bytes);
            product.add(handle.get(), nullptr, 1);
        }
        product.add(handle.get(), nullptr, 1);
        EXPECT_TRUE(is_right(handle.get(), problem_named("dgemv", {8192, 32, 0})));
        EXPECT_EQ(buffer.read(), std::vector<char>(2 * bytes, 7));
    }
    // With no buffer, it sets the size that the solver needs.
    const Handle handle = make_handle();
    ASSERT_EQ(rocblas_set_device_memory_size(handle.get(), 1024), success);
    const rocblas_device_malloc block(handle.get(), 1024);
    product.add(handle.get(), nullptr, 1);
    EXPECT_TRUE(product.holds(7));
}

// The first of these that is loaded, unless the device is NVIDIA's.
void *hip_among(std::initializer_list<const char *> names) {
    void *runtime = nullptr;
    for (const char *name : names) {
        runtime = runtime || gpu_is_nvidia() ? runtime : dlopen(name, RTLD_NOW | RTLD_NOLOAD);
    }
    return runtime;
}

// CUDA's driver keeps none.
int take_last_error() {
    void *runtime = hip_among({"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"});
    return runtime ? reinterpret_cast<int (*)()>(dlsym(runtime, "hipGetLastError"))() : 0;
}

TEST_F(OwnWorkspace, AShortageLeavesNoErrorBehind) {
    const Handle handle = make_handle();
    take_last_error();
    testing::internal::CaptureStderr();
    EXPECT_FALSE(rocblas_device_malloc(handle.get(), size_t{1} << 50));
    EXPECT_NE(testing::internal::GetCapturedStderr().find("cannot allocate"), std::string::npos);
    EXPECT_EQ(take_last_error(), 0);
}

// Only HIP 5 and 6 look a stream up. To the others it is freed memory.
TEST_F(OwnWorkspace, ADestroyedStreamIsNamed) {
    if (!hip_among({"libamdhip64.so.6", "libamdhip64.so.5"})) {
        GTEST_SKIP() << "needs HIP 5 or 6";
    }
    const DeviceArray<double> x(std::vector<double>(4, 1));
    const Handle handle = make_handle();
    ASSERT_EQ(rocblas_set_stream(handle.get(), static_cast<hipStream_t>(make_stream().get())), success);
    double number = 2;
    for (const bool takes_workspace : {true, false}) {
        testing::internal::CaptureStderr();
        EXPECT_EQ(takes_workspace ? rocblas_dnrm2(handle.get(), 4, x.get(), 1, &number)
                                  : rocblas_dscal(handle.get(), 4, &number, x.get(), 1),
                  rocblas_status_internal_error);
        EXPECT_NE(testing::internal::GetCapturedStderr().find("stream has been destroyed"), std::string::npos);
        EXPECT_EQ(take_last_error(), 0);
    }
    ASSERT_EQ(rocblas_set_stream(handle.get(), nullptr), success);
    EXPECT_EQ(rocblas_dnrm2(handle.get(), 4, x.get(), 1, &number), success);
    EXPECT_EQ(number, 2);
}

} // namespace
