// One fused GEMM through hipBLASLt's API, checked against its definition in double precision.
#ifndef TESTS_MATMUL_TRIAL_H
#define TESTS_MATMUL_TRIAL_H

#include <gtest/gtest.h>
#include <hipblaslt/hipblaslt.h>

extern "C" {
#include "gemm.h"
}

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#define EXPECT_OK(call) EXPECT_EQ(call, HIPBLAS_STATUS_SUCCESS)

constexpr auto no_scale = HIPBLASLT_MATMUL_MATRIX_SCALE_END;
constexpr auto scalar = HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F;
constexpr auto outer = HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F;
constexpr auto mx = HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0;
constexpr auto lines_128 = HIPBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F;
constexpr auto blocks_128 = HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F;
constexpr auto no_type = static_cast<hipDataType>(255);
constexpr auto e2m3 = static_cast<hipDataType>(31);
constexpr auto e3m2 = static_cast<hipDataType>(32);
constexpr auto e2m1 = static_cast<hipDataType>(33);

// All but the first give C and D guards before and after.
enum class Placing {
    by_gap,
    aligned,    // each line starts at a multiple of 16 bytes
    odd_stride, // only the first does
    odd_address // each starts one element later, as do the matrix's scales or bias
};

enum class Data { small_integers, normal, positive };

struct Factor {
    hipDataType type = HIP_R_16BF;
    hipblasOperation_t operation = HIPBLAS_OP_N;
    hipblasLtMatmulMatrixScale_t scale = no_scale;
    hipblasLtOrder_t order = HIPBLASLT_ORDER_COL;
    hipDataType rounding = no_type; // the compute input type
    Placing placing = Placing::by_gap;
};

struct Matmul {
    int64_t m = 70, n = 67, k = 40, batches = 1;
    Factor a = {HIP_R_16BF, HIPBLAS_OP_T}, b = {};
    hipDataType c = HIP_R_16BF, d = HIP_R_16BF, bias = HIP_R_16BF, aux = HIP_R_16BF;
    hipblasLtOrder_t c_order = HIPBLASLT_ORDER_COL, d_order = HIPBLASLT_ORDER_COL;
    hipblasComputeType_t compute = HIPBLAS_COMPUTE_32F;
    uint32_t epilogue = HIPBLASLT_EPILOGUE_DEFAULT;
    hipblasLtPointerMode_t pointer_mode = HIPBLASLT_POINTER_MODE_HOST;
    double alpha = 0.0625, beta = 0.5;
    bool scales_c = false, scales_d = false, has_amax = false;
    int64_t gap = 8; // between lines, and between batches
    size_t workspace_bytes = size_t{32} << 20;
    uint16_t splits = 0;    // of k, demanded through the C++ API
    int algorithms = 1;     // the most of the heuristic's to try
    bool holds_nan = false; // in A's first row
    bool sums_fast = false, is_in_place = false;
    Placing output_placing = Placing::by_gap;
    Data data = Data::small_integers; // of A and B

    // These two spare the host in a large problem.
    int64_t copies = 1;   // of all batches, which follow as further ones and must get the same bits
    int64_t row_step = 1; // between the rows of D and aux that are judged

    Matmul &everywhere(hipDataType type) {
        a.type = b.type = c = d = bias = aux = type;
        return *this;
    }
};

struct Outcome {
    int algorithms;
    bool is_portable;   // the choice is the portable fused kernel
    std::string kernel; // that the first algorithm ran
};

// What the call must not read is NaN, and what it must not write is checked too. Failures go to Google Test.
Outcome check(const Matmul &problem);

struct Kernel {
    int index;
    std::string name;
};

// The device's kernels of this mode whose names start so.
std::vector<Kernel> kernels_named(const std::string &start, kernel_mode mode);
hipblasLtMatmulAlgo_t algorithm_of(hipblasLtHandle_t handle, const Kernel &kernel);

// Each kernel must serve and run, with k split or not as the problem says. Returns the most workspace that one took.
size_t check_kernels(const Matmul &problem, const std::vector<Kernel> &kernels);

struct Launch {
    std::string kernel;
    int splits;
};

// What the library has logged since the last call.
std::vector<Launch> take_runs();

using Handle = std::unique_ptr<void, decltype(&hipblasLtDestroy)>;
Handle open_handle();

struct Trial;

// A problem on the device, with its descriptors.
class Prepared {
    const std::unique_ptr<const Trial> trial;

  public:
    explicit Prepared(const Matmul &problem);
    Prepared(const Prepared &) = delete;
    Prepared &operator=(const Prepared &) = delete;
    ~Prepared();

    // Puts the outputs back as they were before a call.
    void reset() const;
    void judge() const;
    void expect_untouched() const;

    hipblasLtMatmulDesc_t description;
    hipblasLtMatrixLayout_t a, b, c, d;
    void *alpha, *beta, *at_a, *at_b, *at_c, *at_d, *at_bias;
};

#endif
