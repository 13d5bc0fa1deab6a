/* The hipBLASLt API, as crocBLAS serves it. Every name and number here is part of its binary interface. */
#ifndef HIPBLASLT_H
#define HIPBLASLT_H

#include "hipblaslt-common.h"
#include "hipblaslt-export.h"
#include "hipblaslt-types.h"
#include "hipblaslt-version.h"

/* Programs count on AMD's header to bring these in. */
#if defined(__cplusplus) && defined(HIPBLASLT_HAS_HIP)
#include <memory>
#include <regex>
#include <vector>
#endif

#define HIPBLASLT_DATATYPE_INVALID ((hipDataType)255) /**< As an attribute: the default type. */
#define HIPBLASLT_COMPUTE_TYPE_INVALID ((hipblasComputeType_t)0)
#define HIPBLASLT_OPERATION_INVALID ((hipblasOperation_t)0)

/** What follows x = alpha * A * B + beta * C. BIAS adds a value to each row of x, AUX then stores x, and the
 * activation comes last. */
typedef enum {
    HIPBLASLT_EPILOGUE_DEFAULT = 1,
    HIPBLASLT_EPILOGUE_RELU = 2,
    HIPBLASLT_EPILOGUE_BIAS = 4,
    HIPBLASLT_EPILOGUE_RELU_BIAS = 6,
    HIPBLASLT_EPILOGUE_GELU = 32, /**< The tanh form. */
    HIPBLASLT_EPILOGUE_GELU_BIAS = 36,
    HIPBLASLT_EPILOGUE_RELU_AUX = 130,
    HIPBLASLT_EPILOGUE_RELU_AUX_BIAS = 134,
    HIPBLASLT_EPILOGUE_DRELU = 136,       /**< x * ReLU'(aux). Newer than hipBLASLt 1.2. */
    HIPBLASLT_EPILOGUE_DRELU_BGRAD = 152, /**< The same, and the bias vector gets the sum of each row. */
    HIPBLASLT_EPILOGUE_GELU_AUX = 160,
    HIPBLASLT_EPILOGUE_GELU_AUX_BIAS = 164,
    HIPBLASLT_EPILOGUE_DGELU = 192,       /**< x * GELU'(aux). */
    HIPBLASLT_EPILOGUE_DGELU_BGRAD = 208, /**< The same, and the bias vector gets the sum of each row. */
    HIPBLASLT_EPILOGUE_BGRADA = 256,      /**< The bias vector gets A's m sums along k. */
    HIPBLASLT_EPILOGUE_BGRADB = 512,      /**< The bias vector gets B's n sums along k. */
    HIPBLASLT_EPILOGUE_SIGMOID = 1024,    /**< SIGMOID_EXT, as newer releases number it. */
    HIPBLASLT_EPILOGUE_SWISH_EXT = 65536, /**< x * sigmoid(x). */
    HIPBLASLT_EPILOGUE_SWISH_BIAS_EXT = 65540,
    HIPBLASLT_EPILOGUE_CLAMP_EXT = 131072, /**< max(ACT_ARG0, min(x, ACT_ARG1)). */
    HIPBLASLT_EPILOGUE_CLAMP_BIAS_EXT = 131076,
    HIPBLASLT_EPILOGUE_CLAMP_AUX_EXT = 131200,
    HIPBLASLT_EPILOGUE_CLAMP_AUX_BIAS_EXT = 131204,
    HIPBLASLT_EPILOGUE_SIGMOID_EXT = 262144,
    HIPBLASLT_EPILOGUE_SIGMOID_BIAS_EXT = 262148
} hipblasLtEpilogue_t;

/** Sizes and strides count elements. */
typedef enum {
    HIPBLASLT_MATRIX_LAYOUT_BATCH_COUNT = 0,          /**< int32_t, at first 1. */
    HIPBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET = 1, /**< int64_t, at first 0. */
    HIPBLASLT_MATRIX_LAYOUT_TYPE = 2,                 /**< hipDataType. */
    HIPBLASLT_MATRIX_LAYOUT_ORDER = 3,                /**< hipblasLtOrder_t, at first column-major. */
    HIPBLASLT_MATRIX_LAYOUT_ROWS = 4,                 /**< uint64_t, before any transpose. */
    HIPBLASLT_MATRIX_LAYOUT_COLS = 5,                 /**< uint64_t. */
    HIPBLASLT_MATRIX_LAYOUT_LD = 6                    /**< int64_t. */
} hipblasLtMatrixLayoutAttribute_t;

/** Where alpha and beta lie. */
typedef enum {
    HIPBLASLT_POINTER_MODE_HOST = 0,
    HIPBLASLT_POINTER_MODE_DEVICE = 1,
    HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST = 4 /**< An alpha for each row of D. */
} hipblasLtPointerMode_t;

/** What A's or B's scale pointer leads to. A line is a row of op(A) or a column of op(B). */
typedef enum {
    HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F = 0,
    HIPBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3 = 1,    /**< Refused. */
    HIPBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0 = 2,    /**< An exponent for every 32 of a line, in the matrix's order. */
    HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F = 3,  /**< A float for each line. */
    HIPBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F = 4,     /**< A float for every 128 of a line; adjacent across lines. */
    HIPBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F = 5, /**< A float a block; adjacent along k, and padded to fours. */
    HIPBLASLT_MATMUL_MATRIX_SCALE_END
} hipblasLtMatmulMatrixScale_t;

/** Every pointer is to device memory, and a null scale stands for 1. */
typedef enum {
    HIPBLASLT_MATMUL_DESC_TRANSA = 0,       /**< hipblasOperation_t. */
    HIPBLASLT_MATMUL_DESC_TRANSB = 1,       /**< hipblasOperation_t. */
    HIPBLASLT_MATMUL_DESC_EPILOGUE = 2,     /**< hipblasLtEpilogue_t. */
    HIPBLASLT_MATMUL_DESC_BIAS_POINTER = 3, /**< The bias, or its gradient. */
    HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 4,
    HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER = 5,
    HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER = 6,
    HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER = 7,
    HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER = 8,
    HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER = 9,
    HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 10,      /**< A matrix of D's size and order. */
    HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD = 11,           /**< int64_t; 0 for no gaps. */
    HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE = 12, /**< int64_t; 0 for no gaps. */
    HIPBLASLT_MATMUL_DESC_POINTER_MODE = 13,              /**< hipblasLtPointerMode_t. */
    HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER = 14,            /**< Gets D's largest magnitude, before D's scale. */
    HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE = 22,    /**< By default D's. */
    HIPBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE = 23,         /**< int32_t, at first 0. Newer than hipBLASLt 1.2. */
    HIPBLASLT_MATMUL_DESC_A_SCALE_MODE = 31,              /**< hipblasLtMatmulMatrixScale_t. */
    HIPBLASLT_MATMUL_DESC_B_SCALE_MODE = 32,
    HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_A_EXT = 100, /**< The hipDataType that A is rounded to. */
    HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_B_EXT = 101,
    HIPBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG0_EXT = 102, /**< float. */
    HIPBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG1_EXT = 103, /**< float. */
    HIPBLASLT_MATMUL_DESC_MAX,

    /** int32_t, at first 0. Any other value lets FP8 products be summed with fewer bits, where that is faster. */
    CROCBLAS_MATMUL_DESC_FAST_ACCUM = 1000
} hipblasLtMatmulDescAttributes_t;

typedef enum {
    HIPBLASLT_MATMUL_PREF_SEARCH_MODE = 0,         /**< uint32_t. It has no effect. */
    HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1, /**< uint64_t, at first 0. */
    HIPBLASLT_MATMUL_PREF_MAX = 2
} hipblasLtMatmulPreferenceAttributes_t;

/** In COL16_4Rr, a matrix is padded to multiples of 16 columns and 4r rows, and has no leading dimension. A panel of
 * 16 columns holds the first r rows of each, then the next r. */
typedef enum {
    HIPBLASLT_ORDER_COL = 0,
    HIPBLASLT_ORDER_ROW = 1,
    HIPBLASLT_ORDER_COL16_4R16 = 100,
    HIPBLASLT_ORDER_COL16_4R8 = 101,
    HIPBLASLT_ORDER_COL16_4R4 = 102,
    HIPBLASLT_ORDER_COL16_4R2 = 103
} hipblasLtOrder_t;

typedef enum {
    HIPBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE,   /**< The hipDataType of alpha and beta. */
    HIPBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, /**< hipblasLtPointerMode_t. */
    HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA,       /**< hipblasOperation_t. */
    HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB
} hipblasLtMatrixTransformDescAttributes_t;

/* Only the library makes these, and they are larger than they seem. */
typedef struct {
    uint64_t data[4];
} hipblasLtMatmulDescOpaque_t;

typedef struct {
    uint64_t data[4];
} hipblasLtMatrixLayoutOpaque_t;

typedef struct {
    uint64_t data[5];
} hipblasLtMatmulPreferenceOpaque_t;

typedef struct {
    uint64_t data[8];
} hipblasLtMatrixTransformDescOpaque_t;

/** Belongs to the device that was current when it was made. Threads may share it. */
typedef void *hipblasLtHandle_t;
typedef hipblasLtMatmulDescOpaque_t *hipblasLtMatmulDesc_t;
typedef hipblasLtMatrixLayoutOpaque_t *hipblasLtMatrixLayout_t;
typedef hipblasLtMatmulPreferenceOpaque_t *hipblasLtMatmulPreference_t;
typedef hipblasLtMatrixTransformDescOpaque_t *hipblasLtMatrixTransformDesc_t;

#ifdef __cplusplus
#define HIPBLASLT_AT_FIRST(value) {value}
#else
#define HIPBLASLT_AT_FIRST(value)
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier): C++ symbols spell the tags */
/** May be saved, and used again with the same build on the same kind of device. */
typedef struct _hipblasLtMatmulAlgo_t {
    uint8_t data[16] HIPBLASLT_AT_FIRST(0);
    size_t max_workspace_bytes HIPBLASLT_AT_FIRST(0); /**< The limit that it was found under. */
} hipblasLtMatmulAlgo_t;

typedef struct _hipblasLtMatmulHeuristicResult_t {
    hipblasLtMatmulAlgo_t algo;
    size_t workspaceSize HIPBLASLT_AT_FIRST(0);
    hipblasStatus_t state HIPBLASLT_AT_FIRST(HIPBLAS_STATUS_SUCCESS);
    float wavesCount HIPBLASLT_AT_FIRST(1); /**< How many times its workgroups fill the device. */
    int reserved[4];
} hipblasLtMatmulHeuristicResult_t;
/* NOLINTEND(bugprone-reserved-identifier) */

#undef HIPBLASLT_AT_FIRST

#ifdef __cplusplus
extern "C" {
#endif

HIPBLASLT_EXPORT hipblasStatus_t hipblasLtCreate(hipblasLtHandle_t *handle);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtDestroy(hipblasLtHandle_t handle);

/** major * 100000 + minor * 100 + patch. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtGetVersion(hipblasLtHandle_t handle, int *version);
/** Writes a string of at most 16 bytes. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtGetGitRevision(hipblasLtHandle_t handle, char *rev);
/** The current device's target, such as "gfx942". The caller frees it. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtGetArchName(char **archName);

/* A buffer may be larger than its attribute. `sizeWritten` may be null. */

HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixLayoutCreate(hipblasLtMatrixLayout_t *matLayout, hipDataType type,
                                                             uint64_t rows, uint64_t cols, int64_t ld);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixLayoutDestroy(hipblasLtMatrixLayout_t matLayout);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixLayoutSetAttribute(hipblasLtMatrixLayout_t matLayout,
                                                                   hipblasLtMatrixLayoutAttribute_t attr,
                                                                   const void *buf, size_t sizeInBytes);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixLayoutGetAttribute(hipblasLtMatrixLayout_t matLayout,
                                                                   hipblasLtMatrixLayoutAttribute_t attr, void *buf,
                                                                   size_t sizeInBytes, size_t *sizeWritten);

/** `scaleType` is that of alpha and beta. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulDescCreate(hipblasLtMatmulDesc_t *matmulDesc,
                                                           hipblasComputeType_t computeType, hipDataType scaleType);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulDescDestroy(hipblasLtMatmulDesc_t matmulDesc);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t matmulDesc,
                                                                 hipblasLtMatmulDescAttributes_t attr, const void *buf,
                                                                 size_t sizeInBytes);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulDescGetAttribute(hipblasLtMatmulDesc_t matmulDesc,
                                                                 hipblasLtMatmulDescAttributes_t attr, void *buf,
                                                                 size_t sizeInBytes, size_t *sizeWritten);

HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulPreferenceCreate(hipblasLtMatmulPreference_t *pref);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulPreferenceDestroy(hipblasLtMatmulPreference_t pref);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulPreferenceSetAttribute(hipblasLtMatmulPreference_t pref,
                                                                       hipblasLtMatmulPreferenceAttributes_t attr,
                                                                       const void *buf, size_t sizeInBytes);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulPreferenceGetAttribute(hipblasLtMatmulPreference_t pref,
                                                                       hipblasLtMatmulPreferenceAttributes_t attr,
                                                                       void *buf, size_t sizeInBytes,
                                                                       size_t *sizeWritten);

/** The algorithms that fit the preference's workspace, the fastest first. An unsupported problem has none. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmulAlgoGetHeuristic(
    hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc, hipblasLtMatrixLayout_t Adesc,
    hipblasLtMatrixLayout_t Bdesc, hipblasLtMatrixLayout_t Cdesc, hipblasLtMatrixLayout_t Ddesc,
    hipblasLtMatmulPreference_t pref, int requestedAlgoCount, hipblasLtMatmulHeuristicResult_t heuristicResultsArray[],
    int *returnAlgoCount);

/** D = epilogue(alpha * op(A) * op(B) + beta * C). C may be D. `algo` and `workspace` may be null, as may C if beta is
 * 0 on the host, and A and B if alpha is. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatmul(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc,
                                                 const void *alpha, const void *A, hipblasLtMatrixLayout_t Adesc,
                                                 const void *B, hipblasLtMatrixLayout_t Bdesc, const void *beta,
                                                 const void *C, hipblasLtMatrixLayout_t Cdesc, void *D,
                                                 hipblasLtMatrixLayout_t Ddesc, const hipblasLtMatmulAlgo_t *algo,
                                                 void *workspace, size_t workspaceSizeInBytes, hipStream_t stream);

HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixTransformDescCreate(hipblasLtMatrixTransformDesc_t *transformDesc,
                                                                    hipDataType scaleType);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixTransformDescDestroy(hipblasLtMatrixTransformDesc_t transformDesc);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixTransformDescSetAttribute(hipblasLtMatrixTransformDesc_t transformDesc,
                                                                          hipblasLtMatrixTransformDescAttributes_t attr,
                                                                          const void *buf, size_t sizeInBytes);
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixTransformDescGetAttribute(hipblasLtMatrixTransformDesc_t transformDesc,
                                                                          hipblasLtMatrixTransformDescAttributes_t attr,
                                                                          void *buf, size_t sizeInBytes,
                                                                          size_t *sizeWritten);

/** C = alpha * op(A) + beta * op(B), each in its own order. */
HIPBLASLT_EXPORT hipblasStatus_t hipblasLtMatrixTransform(hipblasLtHandle_t lightHandle,
                                                          hipblasLtMatrixTransformDesc_t transformDesc,
                                                          const void *alpha, const void *A,
                                                          hipblasLtMatrixLayout_t Adesc, const void *beta,
                                                          const void *B, hipblasLtMatrixLayout_t Bdesc, void *C,
                                                          hipblasLtMatrixLayout_t Cdesc, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
