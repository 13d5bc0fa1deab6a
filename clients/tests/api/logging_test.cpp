// ROCBLAS_LAYER. The lines expected here are in rocBLAS's formats.
#include "fixture.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

namespace {

using Lines = std::vector<std::string>;

constexpr float half = 0.5;
constexpr rocblas_datatype f32 = rocblas_datatype_f32_r;

class Logging : public HandleTest {
  protected:
    void TearDown() override {
        HandleTest::TearDown();
        std::filesystem::remove(path);
    }

    rocblas_handle logging(const char *layers) {
        return handle_with({{"ROCBLAS_LAYER", layers}, {"ROCBLAS_LOG_PATH", path}});
    }

    Lines lines() const {
        Lines all;
        std::ifstream file(path);
        for (std::string line; std::getline(file, line);) {
            all.push_back(line);
        }
        return all;
    }

    const std::string path = testing::TempDir() + "crocblas-" + std::to_string(getpid()) + "-" +
                             testing::UnitTest::GetInstance()->current_test_info()->name();
};

rocblas_status small_gemm_ex(rocblas_handle handle, const float *alpha, float *c, uint32_t flags) {
    return rocblas_gemm_ex(handle, op_n, rocblas_operation_transpose, 1, 1, 0, alpha, nullptr, f32, 1, nullptr, f32, 2,
                           alpha, c, f32, 3, c, f32, 3, f32, rocblas_gemm_algo_standard, 0, flags);
}

TEST_F(Logging, TraceHasEveryArgumentButTheResult) {
    rocblas_handle handle = logging("1");
    auto *z = on_device(std::vector<rocblas_float_complex>(4));
    const rocblas_float_complex *alpha = on_device<rocblas_float_complex>({{1.5, -2}});
    float sum = 0;
    EXPECT_OK(rocblas_sasum_64(handle, 0, nullptr, 1LL << 40, &sum));
    EXPECT_EQ(rocblas_sscal(handle, 1, nullptr, nullptr, -1), rocblas_status_success);
    EXPECT_OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    EXPECT_OK(rocblas_set_atomics_mode(handle, rocblas_atomics_allowed));
    EXPECT_OK(rocblas_cscal_strided_batched(handle, 2, alpha, z, 1, 2, 2));
    std::ostringstream address;
    address << z;
    EXPECT_EQ(
        lines(),
        (Lines{"rocblas_create_handle,atomics_not_allowed", "rocblas_sasum_64,0,0,1099511627776,atomics_not_allowed",
               "rocblas_sscal,1,nan,0,-1,atomics_not_allowed", "rocblas_set_pointer_mode,1,atomics_not_allowed",
               "rocblas_set_atomics_mode,atomics_allowed,atomics_not_allowed",
               "rocblas_cscal_strided_batched,2,(1.5,-2)," + address.str() + ",1,2,2,atomics_allowed"}));
}

TEST_F(Logging, BenchLinesNameTypesAsTheBenchDoes) {
    rocblas_handle handle = logging("2");
    const rocblas_double_complex alpha = {1, 2};
    rocblas_float_complex result;
    EXPECT_OK(rocblas_zaxpy_batched_64(handle, 0, &alpha, nullptr, 1, nullptr, -1, 3));
    EXPECT_OK(rocblas_cdotu(handle, 0, nullptr, 1, nullptr, 1, &result));
    EXPECT_OK(rocblas_csscal(handle, 0, &half, nullptr, 1));
    EXPECT_OK(rocblas_crot(handle, 0, nullptr, 1, nullptr, 1, &half, &result));
    EXPECT_OK(rocblas_nrm2_ex(handle, 0, nullptr, f32, 1, &result, f32, f32));
    EXPECT_OK(rocblas_tssgemv_batched(handle, op_n, 0, 0, &half, nullptr, 1, nullptr, 1, &half, nullptr, 1, 1));
    EXPECT_OK(rocblas_set_atomics_mode(handle, rocblas_atomics_allowed));
    EXPECT_OK(small_gemm_ex(handle, &half, floats({1}), rocblas_gemm_flags_fp16_alt_impl));
    EXPECT_EQ(
        lines(),
        (Lines{("./rocblas-bench --api 1 -f axpy_batched -r f64_c -n 0 --alpha 1 --alphai 2 --incx 1 --incy -1 "
                "--batch_count 3 "),
               "./rocblas-bench -f dot -r f32_c -n 0 --incx 1 --incy 1 ",
               "./rocblas-bench -f scal --a_type f32_c --b_type f32_r -n 0 --alpha 0.5 --incx 1 ",
               "./rocblas-bench -f rot --a_type f32_c --b_type f32_r --c_type f32_c -n 0 --incx 1 --incy 1 ",
               "./rocblas-bench -f nrm2_ex -n 0 --a_type f32_r --incx 1 --b_type f32_r --compute_type f32_r ",
               ("./rocblas-bench -f gemv_batched --a_type bf16_r --c_type f32_r --compute_type f32_r --transposeA N "
                "-m 0 -n 0 --alpha 0.5 --lda 1 --incx 1 --beta 0.5 --incy 1 --batch_count 1 "),
               ("./rocblas-bench -f gemm_ex --transposeA N --transposeB T -m 1 -n 1 -k 0 --alpha 0.5 --a_type f32_r "
                "--lda 1 --b_type f32_r --ldb 2 --beta 0.5 --c_type f32_r --ldc 3 --d_type f32_r --ldd 3 "
                "--compute_type f32_r --algo 0 --solution_index 0 --flags 4 --atomics_allowed")}));
}

TEST_F(Logging, ProfileCountsLikeCallsOfAllHandles) {
    float *c = floats({1});
    for (const float alpha : {0.5F, 3.0F}) {
        rocblas_handle handle = logging("4");
        EXPECT_OK(small_gemm_ex(handle, &alpha, c, 0));
        EXPECT_OK(rocblas_sscal(handle, alpha < 1 ? 0 : 1, &alpha, c, 1));
    }
    EXPECT_EQ(lines(), Lines{});
    rocblas_shutdown();
    rocblas_shutdown();
    const std::string scal = R"(- { rocblas_function: "rocblas_sscal", atomics_mode: atomics_not_allowed, N: )";
    EXPECT_EQ(lines(),
              (Lines{(R"(- { rocblas_function: "rocblas_gemm_ex", atomics_mode: atomics_not_allowed, a_type: "f32_r", )"
                      R"(b_type: "f32_r", c_type: "f32_r", d_type: "f32_r", compute_type: "f32_r", transA: 'N', )"
                      "transB: 'T', M: 1, N: 1, K: 0, alpha: 2.0, lda: 1, ldb: 2, beta: 2.0, ldc: 3, ldd: 3, algo: 0, "
                      "solution_index: 0, flags: none, call_count: 2 }"),
                     scal + "0, incx: 1, call_count: 1 }", scal + "1, incx: 1, call_count: 1 }"}));
}

TEST_F(Logging, ProfileIsWrittenHoweverTheProgramEnds) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    auto call = [&] { rocblas_sscal(handle_with({{"ROCBLAS_LAYER", "4"}}), 0, &half, nullptr, 1); };
    EXPECT_EXIT((call(), std::exit(0)), testing::ExitedWithCode(0), "rocblas_sscal.*call_count: 1");
    EXPECT_EXIT((call(), std::quick_exit(0)), testing::ExitedWithCode(0), "rocblas_sscal.*call_count: 1");
    EXPECT_EXIT((call(), rocblas_abort()), testing::KilledBySignal(SIGABRT), "rocblas_sscal.*call_count: 1");
}

TEST_F(Logging, ThreadsWriteWholeLinesToAFileThatIsEmptiedOnce) {
    std::ofstream(path) << "stale\n";
    std::vector<std::thread> threads(4);
    for (std::thread &thread : threads) {
        thread = std::thread([handle = logging("6")] {
            for (int call = 0; call < 500; call++) {
                rocblas_scopy(handle, 0, nullptr, 1, nullptr, 1);
            }
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
    rocblas_shutdown();
    Lines expected(2000, "./rocblas-bench -f copy -r f32_r -n 0 --incx 1 --incy 1 ");
    expected.emplace_back(R"(- { rocblas_function: "rocblas_scopy", atomics_mode: atomics_not_allowed, N: 0, )"
                          "incx: 1, incy: 1, call_count: 2000 }");
    EXPECT_TRUE(lines() == expected);
}

TEST_F(Logging, LayersOwnPathComesFirstAndABadOneIsNamed) {
    std::string said = stderr_of([&] {
        rocblas_handle handle = handle_with(
            {{"ROCBLAS_LAYER", "3"}, {"ROCBLAS_LOG_PATH", path + "/none"}, {"ROCBLAS_LOG_TRACE_PATH", path}});
        rocblas_scopy(handle, 0, nullptr, 1, nullptr, 1);
    });
    EXPECT_EQ(said, "crocBLAS: cannot open " + path +
                        "/none, which ROCBLAS_LOG_PATH names: Not a directory. The log goes to stderr.\n"
                        "./rocblas-bench -f copy -r f32_r -n 0 --incx 1 --incy 1 \n");
    EXPECT_EQ(lines().size(), 2U);
}

TEST_F(Logging, CaptureIsNotSpoiledAndQueriesAreNotLogged) {
    rocblas_handle handle = logging("2");
    float *x = floats({3});
    const float *alpha = floats({2});
    size_t bytes = 0;
    EXPECT_OK(rocblas_start_device_memory_size_query(handle));
    EXPECT_EQ(rocblas_sscal(handle, 1, alpha, x, 1), rocblas_status_size_unchanged);
    EXPECT_OK(rocblas_stop_device_memory_size_query(handle, &bytes));

    void *stream = gpu_stream_create();
    EXPECT_OK(rocblas_set_stream(handle, static_cast<hipStream_t>(stream)));
    EXPECT_OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    gpu_capture_begin(stream);
    EXPECT_OK(rocblas_sscal(handle, 1, alpha, x, 1));
    void *graph = gpu_capture_end(stream);
    gpu_graph_launch(graph, stream);
    EXPECT_EQ(read(x, 1)[0], 6);
    EXPECT_EQ(lines(), Lines{"./rocblas-bench -f scal --a_type f32_r --b_type f32_r -n 1 --incx 1 "});
    gpu_graph_destroy(graph);
    gpu_stream_destroy(stream);
}

} // namespace
