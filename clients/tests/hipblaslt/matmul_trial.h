// One fused GEMM through hipBLASLt's API, checked against its definition in double precision.
#ifndef TESTS_MATMUL_TRIAL_H
#define TESTS_MATMUL_TRIAL_H

#include <gtest/gtest.h>
#include <hipblaslt/hipblaslt.h>

#include <cstdint>

constexpr auto no_scale = HIPBLASLT_MATMUL_MATRIX_SCALE_END;
constexpr auto no_type = static_cast<hipDataType>(255);
constexpr auto e2m3 = static_cast<hipDataType>(31);
constexpr auto e3m2 = static_cast<hipDataType>(32);
constexpr auto e2m1 = static_cast<hipDataType>(33);

struct Factor {
    hipDataType type = HIP_R_16BF;
    hipblasOperation_t operation = HIPBLAS_OP_N;
    hipblasLtMatmulMatrixScale_t scale = no_scale;
    hipblasLtOrder_t order = HIPBLASLT_ORDER_COL;
    hipDataType rounding = no_type; // the compute input type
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

    Matmul &everywhere(hipDataType type) {
        a.type = b.type = c = d = bias = aux = type;
        return *this;
    }
};

struct Outcome {
    int algorithms;
    bool is_portable; // the choice is the portable fused kernel
};

// What the call must not read is NaN, and what it must not write is checked too. Failures go to Google Test.
Outcome check(const Matmul &problem);

#endif
