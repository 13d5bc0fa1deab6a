// The handle's settings, blocks of workspace, and what differs between the sonames.
#include "fixture.h"

#include <rocblas/crocblas.h>
#include <rocblas/internal/rocblas_device_malloc.hpp>

#include <dlfcn.h>
#include <sys/resource.h>

namespace {

using Auxiliary = HandleTest;
using Blocks = HandleTest;
using Floats = std::vector<float>;

constexpr float one = 1;
constexpr size_t mebibyte = 1 << 20;

size_t workspace_of(rocblas_handle handle) {
    size_t bytes = 0;
    EXPECT_OK(rocblas_get_device_memory_size(handle, &bytes));
    return bytes;
}

TEST_F(Auxiliary, EachSonameHasItsVersionAndItsAtomics) {
    const std::tuple<const char *, std::string, rocblas_atomics_mode> libraries[] = {
        {"0", "2.47.0.", rocblas_atomics_allowed},
        {"4", "4.4.1.", rocblas_atomics_allowed},
        {"5", "5.2.0.", rocblas_atomics_not_allowed}};
    for (const auto &[soname, version, atomics] : libraries) {
        void *library = dlopen((std::string(LIBRARY_FOLDER "/librocblas.so.") + soname).c_str(), RTLD_NOW);
        ASSERT_NE(library, nullptr) << dlerror();
#define FIND(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))
        char text[64] = "";
        EXPECT_OK(FIND(rocblas_get_version_string)(text, sizeof text));
        EXPECT_EQ(std::string(text, version.size()), version);
        rocblas_handle handle = nullptr;
        rocblas_atomics_mode mode{};
        EXPECT_OK(FIND(rocblas_create_handle)(&handle));
        EXPECT_OK(FIND(rocblas_get_atomics_mode)(handle, &mode));
        EXPECT_EQ(mode, atomics);
        float *x = floats({3});
        EXPECT_OK(FIND(rocblas_saxpy)(handle, 1, &one, x, 1, x, 1));
        EXPECT_EQ(read(x, 1), Floats{6});
        EXPECT_OK(FIND(rocblas_destroy_handle)(handle));
    }
}

// Each soname has kernels of its own, and no other test runs gemv on these two.
TEST_F(Auxiliary, AfterPreloadingACallOpensNoFile) {
    for (const std::string soname : {"0", "4"}) {
        void *library = dlopen((LIBRARY_FOLDER "/librocblas.so." + soname).c_str(), RTLD_NOW);
        ASSERT_NE(library, nullptr) << dlerror();
        rocblas_handle own = nullptr;
        EXPECT_OK(FIND(rocblas_create_handle)(&own));
        if (soname == "0") {
            FIND(rocblas_initialize)();
        } else {
            EXPECT_OK(FIND(crocblas_preload)(own));
        }
        float *a = floats({2}), *x = floats({3}), *y = floats({4});
        rlimit usual = {};
        ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
        const rlimit no_files = {0, usual.rlim_max};
        ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &no_files), 0);
        EXPECT_OK(FIND(rocblas_sgemv)(own, rocblas_operation_none, 1, 1, &one, a, 1, x, 1, &one, y, 1));
        ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
        EXPECT_EQ(read(y, 1), Floats{10});
        EXPECT_OK(FIND(rocblas_destroy_handle)(own));
    }
}

TEST_F(Auxiliary, CommitIsAHash) {
    size_t bytes = 0;
    char text[80] = "";
    EXPECT_OK(rocblas_get_commit_hash_string_size(&bytes));
    EXPECT_EQ(rocblas_get_commit_hash_string(text, bytes - 1), rocblas_status_invalid_size);
    EXPECT_EQ(rocblas_get_commit_hash_string(nullptr, bytes), rocblas_status_invalid_pointer);
    EXPECT_OK(rocblas_get_commit_hash_string(text, bytes));
    EXPECT_EQ(strlen(text) + 1, bytes);
    EXPECT_TRUE(strspn(text, "0123456789abcdef") >= 40 || strcmp(text, "unknown") == 0) << text;
}

TEST_F(Auxiliary, VersionNeedsRoomForItsEnd) {
    size_t bytes = 0;
    char text[64] = "";
    EXPECT_OK(rocblas_get_version_string_size(&bytes));
    EXPECT_EQ(rocblas_get_version_string(text, bytes - 1), rocblas_status_invalid_size);
    EXPECT_OK(rocblas_get_version_string(text, bytes));
    EXPECT_EQ(strlen(text) + 1, bytes);
}

TEST_F(Auxiliary, PerformanceMetricIsKept) {
    rocblas_handle handle = handle_with({});
    rocblas_performance_metric metric = rocblas_cu_efficiency_performance_metric;
    EXPECT_OK(rocblas_get_performance_metric(handle, &metric));
    EXPECT_EQ(metric, rocblas_default_performance_metric);
    EXPECT_OK(rocblas_set_performance_metric(handle, rocblas_cu_efficiency_performance_metric));
    EXPECT_OK(rocblas_get_performance_metric(handle, &metric));
    EXPECT_EQ(metric, rocblas_cu_efficiency_performance_metric);
}

TEST_F(Auxiliary, PointerTellsItsMode) {
    float on_host = 0;
    EXPECT_EQ(rocblas_pointer_to_mode(floats({1, 2}) + 1), rocblas_pointer_mode_device);
    EXPECT_EQ(rocblas_pointer_to_mode(&on_host), rocblas_pointer_mode_host);
    EXPECT_EQ(rocblas_pointer_to_mode(nullptr), rocblas_pointer_mode_host);
}

TEST_F(Auxiliary, VariablesSetTheDefaults) {
    rocblas_handle handle =
        handle_with({{"ROCBLAS_DEFAULT_ATOMICS_MODE", "1"}, {"ROCBLAS_DEVICE_MEMORY_SIZE", "0x100000"}});
    rocblas_atomics_mode mode{};
    EXPECT_OK(rocblas_get_atomics_mode(handle, &mode));
    EXPECT_EQ(mode, rocblas_atomics_allowed);
    EXPECT_EQ(workspace_of(handle), mebibyte);
    EXPECT_TRUE(rocblas_is_user_managing_device_memory(handle));
    EXPECT_TRUE(rocblas_is_managing_device_memory(handle_with({{"ROCBLAS_DEVICE_MEMORY_SIZE", "0"}})));

    rocblas_device_malloc_set_default_memory_size(2048 * mebibyte);
    EXPECT_EQ(workspace_of(handle_with()), 2048 * mebibyte);
    EXPECT_EQ(workspace_of(handle_with()), 1024 * mebibyte);
}

TEST_F(Auxiliary, BadVariableIsNamedAndIgnored) {
    for (const char *name :
         {"ROCBLAS_DEFAULT_ATOMICS_MODE", "ROCBLAS_DEVICE_MEMORY_SIZE", "ROCBLAS_LAYER", "ROCBLAS_CHECK_NUMERICS"}) {
        for (const char *value : {"-1", "32M", "yes", "99999999999999999999"}) {
            std::string said =
                stderr_of([&] { EXPECT_TRUE(rocblas_is_managing_device_memory(handle_with({{name, value}}))); });
            EXPECT_EQ(said.find(std::string("crocBLAS: ") + name + " is '" + value + "', and is ignored."), 0U) << said;
        }
    }
}

TEST_F(Auxiliary, EventsEncloseARoutine) {
    rocblas_handle handle = handle_with();
    void *start = gpu_event_create();
    void *stop = gpu_event_create();
    float *x = floats(Floats(1000, 1));
    ROCBLAS_INVOKE_START_STOP_EVENTS(handle, static_cast<hipEvent_t>(start), static_cast<hipEvent_t>(stop),
                                     EXPECT_OK(rocblas_saxpy(handle, 1000, &one, x, 1, x, 1)));
    ASSERT_STREQ(gpu_finish(), nullptr);
    double between = gpu_microseconds_between(start, stop); // ends the program if either was not recorded
    EXPECT_GT(between, 0);
    EXPECT_OK(rocblas_saxpy(handle, 1000, &one, x, 1, x, 1));
    ASSERT_STREQ(gpu_finish(), nullptr);
    EXPECT_EQ(gpu_microseconds_between(start, stop), between);
    gpu_event_destroy(start);
    gpu_event_destroy(stop);
}

TEST_F(Auxiliary, FitnessQueryComputesNothing) {
    rocblas_handle handle = handle_with();
    float *a = floats({3});
    float *c = floats({1});
    double fitness = 1;
    EXPECT_OK(rocblas_set_solution_fitness_query(handle, &fitness));
    EXPECT_EQ(fitness, -DBL_MAX);
    for (float expected : {1.0F, 10.0F}) {
        EXPECT_OK(rocblas_sgemm(handle, op_n, op_n, 1, 1, 1, &one, a, 1, a, 1, &one, c, 1));
        EXPECT_EQ(read(c, 1), Floats{expected});
        EXPECT_EQ(fitness, 0);
        EXPECT_OK(rocblas_set_solution_fitness_query(handle, nullptr));
    }
}

TEST_F(Auxiliary, ScalarStridesApplyOnTheDeviceToTheRoutinesThatHaveThem) {
    rocblas_handle handle = handle_with();
    EXPECT_OK(rocblas_set_batch_alpha_stride(handle, 2));
    EXPECT_OK(rocblas_set_batch_beta_stride(handle, 1));
    rocblas_stride strides[2] = {};
    EXPECT_OK(rocblas_get_batch_alpha_stride(handle, &strides[0]));
    EXPECT_OK(rocblas_get_batch_beta_stride(handle, &strides[1]));
    EXPECT_EQ(strides[0] * 10 + strides[1], 21);

    const Floats scalars = {2, 0, 5};
    const float *s = floats(scalars);
    const float *x = floats({1, 1});
    auto result_of = [&](auto routine) {
        float *y = floats({10, 10});
        EXPECT_OK(routine(y));
        return read(y, 2);
    };
    auto scal = [&](float *y) { return rocblas_sscal_strided_batched(handle, 1, s, y, 1, 1, 2); };
    auto axpy = [&](float *y) { return rocblas_saxpy_strided_batched(handle, 1, s, x, 1, 1, y, 1, 1, 2); };
    auto gemv = [&](float *y) {
        return rocblas_sgemv_strided_batched(handle, op_n, 1, 1, s, x, 1, 1, x, 1, 1, s, y, 1, 1, 2);
    };
    auto symv = [&](float *y) {
        return rocblas_ssymv_strided_batched(handle, rocblas_fill_lower, 1, s, x, 1, 1, x, 1, 1, s, y, 1, 1, 2);
    };
    auto ger = [&](float *y) { return rocblas_sger_strided_batched(handle, 1, 1, s, x, 1, 1, x, 1, 1, y, 1, 1, 2); };
    auto gemm = [&](float *y) {
        return rocblas_sgemm_strided_batched(handle, op_n, op_n, 1, 1, 1, s, x, 1, 1, x, 1, 1, s, y, 1, 1, 2);
    };
    EXPECT_OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    EXPECT_EQ(result_of(scal), (Floats{20, 50}));
    EXPECT_EQ(result_of(axpy), (Floats{12, 15}));
    EXPECT_EQ(result_of(gemv), (Floats{22, 5}));
    EXPECT_EQ(result_of(symv), (Floats{22, 5}));
    EXPECT_EQ(result_of(ger), (Floats{12, 15}));
    EXPECT_EQ(result_of(gemm), (Floats{22, 22}));
    EXPECT_OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host));
    s = scalars.data();
    EXPECT_EQ(result_of(gemv), (Floats{22, 22}));
}

TEST_F(Blocks, QueriedSizeIsEnough) {
    rocblas_handle handle = handle_with();
    size_t bytes = 0;
    EXPECT_EQ(rocblas_set_optimal_device_memory_size(handle, 1), rocblas_status_size_query_mismatch);
    EXPECT_OK(rocblas_start_device_memory_size_query(handle));
    EXPECT_EQ(rocblas_set_optimal_device_memory_size(handle, 1, 0, 300), rocblas_status_size_increased);
    EXPECT_EQ(rocblas_set_optimal_device_memory_size(handle, 300), rocblas_status_size_unchanged);
    EXPECT_OK(rocblas_stop_device_memory_size_query(handle, &bytes));
    char *workspace = on_device(std::vector<char>(bytes));
    EXPECT_OK(rocblas_set_workspace(handle, workspace, bytes));

    rocblas_device_malloc block(handle, 1, 0, 300);
    EXPECT_EQ(block[0], workspace);
    EXPECT_EQ(block[1], nullptr);
    EXPECT_EQ(block[2], workspace + 64);
    EXPECT_EQ(static_cast<char *>(block), nullptr);
    EXPECT_EQ(rocblas_device_malloc(handle, bytes - 384)[0], workspace + 384);
    EXPECT_NE(stderr_of([&] { EXPECT_FALSE(rocblas_device_malloc(handle, bytes - 383)); }).find("do not fit"),
              std::string::npos);
    stderr_of([&] { EXPECT_EQ(rocblas_set_workspace(handle, nullptr, 0), rocblas_status_internal_error); });
}

TEST_F(Blocks, BadArgumentsAreRefused) {
    rocblas_handle handle = handle_with();
    rocblas_device_malloc_base *block = nullptr;
    void *piece = nullptr;
    EXPECT_EQ(rocblas_device_malloc_alloc(nullptr, &block, 1, mebibyte), rocblas_status_invalid_handle);
    EXPECT_EQ(rocblas_device_malloc_alloc(handle, nullptr, 1, mebibyte), rocblas_status_invalid_pointer);
    EXPECT_EQ(rocblas_device_malloc_alloc(handle, &block, 0), rocblas_status_invalid_size);
    stderr_of([&] {
        EXPECT_EQ(rocblas_device_malloc_alloc(handle, &block, 2, SIZE_MAX - 63, size_t{128}),
                  rocblas_status_memory_error);
    });
    EXPECT_FALSE(rocblas_device_malloc_success(block));
    EXPECT_EQ(rocblas_device_malloc_ptr(block, &piece), rocblas_status_invalid_pointer);
    EXPECT_OK(rocblas_device_malloc_free(block));
}

TEST_F(Blocks, OnlyTheProgramsLimitHoldsThemBack) {
    rocblas_handle handle = handle_with({{"ROCBLAS_DEVICE_MEMORY_SIZE", "4096"}});
    stderr_of([&] { EXPECT_FALSE(rocblas_device_malloc(handle, 4097)); });
    EXPECT_TRUE(rocblas_device_malloc(handle, 4096));
    EXPECT_TRUE(rocblas_device_malloc(handle, 4096));
    EXPECT_OK(rocblas_set_device_memory_size(handle, 0));
    EXPECT_TRUE(rocblas_device_malloc(handle, workspace_of(handle) + 1));
}

// A long dot product takes workspace for its partial sums.
TEST_F(Blocks, RoutinesAndLaterBlocksLeaveThemAlone) {
    const int n = 100000;
    const float *x = floats(Floats(n, 1));
    rocblas_handle handle = handle_with();
    char *workspace = on_device(std::vector<char>(mebibyte));
    EXPECT_OK(rocblas_set_workspace(handle, workspace, mebibyte));
    rocblas_device_malloc older(handle, 4096);
    rocblas_device_malloc newer(handle, 4096);
    gpu_fill(newer[0], 0, 4096);
    older = rocblas_device_malloc(handle);

    float sum = 0;
    EXPECT_OK(rocblas_sdot(handle, n, x, 1, x, 1, &sum));
    EXPECT_EQ(sum, n);
    EXPECT_EQ(read(newer[0], 1024), Floats(1024));
    EXPECT_EQ(rocblas_device_malloc(handle, 1)[0], workspace + 8192);
    newer = rocblas_device_malloc(handle);
    EXPECT_EQ(rocblas_device_malloc(handle, mebibyte)[0], workspace);
}

TEST_F(Blocks, FollowTheHandleToAnotherStream) {
    rocblas_handle handle = handle_with();
    void *streams[] = {gpu_stream_create(), gpu_stream_create()};
    float *x = floats({1, 2});
    EXPECT_OK(rocblas_set_stream(handle, static_cast<hipStream_t>(streams[0])));
    {
        rocblas_device_malloc block(handle, 2 * sizeof(float));
        EXPECT_OK(rocblas_scopy(handle, 2, x, 1, static_cast<float *>(block), 1));
        EXPECT_OK(rocblas_set_stream(handle, static_cast<hipStream_t>(streams[1])));
        EXPECT_OK(rocblas_saxpy(handle, 2, &one, static_cast<float *>(block), 1, x, 1));
    }
    EXPECT_EQ(read(x, 2), (Floats{2, 4}));
    gpu_stream_destroy(streams[0]);
    gpu_stream_destroy(streams[1]);
}

TEST_F(Blocks, MayOutliveTheirHandle) {
    rocblas_handle handle = nullptr;
    EXPECT_OK(rocblas_create_handle(&handle));
    rocblas_device_malloc block(handle, 64);
    EXPECT_TRUE(block);
    EXPECT_OK(rocblas_destroy_handle(handle));
    EXPECT_FALSE(block);
}

} // namespace
