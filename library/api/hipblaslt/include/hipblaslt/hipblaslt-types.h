/* Element types, and what the API takes from HIP. A program that is not built for HIP needs none of HIP's headers. */
#ifndef HIPBLASLT_TYPES_H
#define HIPBLASLT_TYPES_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_HCC__)
#if __has_include(<hip/hip_runtime.h>)
#define HIPBLASLT_HAS_HIP
#endif
#endif

#ifdef HIPBLASLT_HAS_HIP

#include <hip/hip_runtime.h>

#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_version.h>

typedef hip_bfloat16 hipblasLtBfloat16;

/* Older releases of HIP lack some of these. */
#if HIP_VERSION_MAJOR < 6
#define HIP_R_8I ((hipDataType)3)
#define HIP_R_32I ((hipDataType)10)
#define HIP_R_16BF ((hipDataType)14)
#define HIP_R_8F_E4M3_FNUZ ((hipDataType)1000)
#define HIP_R_8F_E5M2_FNUZ ((hipDataType)1001)
#endif
#if HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR < 603
#define HIP_R_8F_E4M3 ((hipDataType)28)
#define HIP_R_8F_E5M2 ((hipDataType)29)
#endif

#else

/* The same as HIP's own declarations. On NVIDIA GPUs, cast a CUDA stream or event. */
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;

typedef enum hipDataType {
    HIP_R_32F = 0,
    HIP_R_64F = 1,
    HIP_R_16F = 2,
    HIP_R_8I = 3,
    HIP_C_32F = 4,
    HIP_C_64F = 5,
    HIP_C_16F = 6,
    HIP_R_8U = 8,
    HIP_R_32I = 10,
    HIP_R_16BF = 14,
    HIP_R_8F_E4M3 = 28,
    HIP_R_8F_E5M2 = 29,
    HIP_R_8F_UE8M0 = 30,
    HIP_R_6F_E2M3 = 31,
    HIP_R_6F_E3M2 = 32,
    HIP_R_4F_E2M1 = 33,
    HIP_R_8F_E4M3_FNUZ = 1000,
    HIP_R_8F_E5M2_FNUZ = 1001
} hipDataType;

typedef struct {
    uint16_t data;
} hipblasLtBfloat16;

#endif

#include "hipblaslt_float8.h"

/** FP6 and FP4, for a HIP whose hipDataType lacks them. Elements follow one another from a byte's low bits up. */
#ifdef __cplusplus
const int HIP_R_6F_E2M3_EXT = 31, HIP_R_6F_E3M2_EXT = 32, HIP_R_4F_E2M1_EXT = 33;
#else
enum { HIP_R_6F_E2M3_EXT = 31, HIP_R_6F_E3M2_EXT = 32, HIP_R_4F_E2M1_EXT = 33 };
#endif

typedef float hipblasLtFloat;
typedef int8_t hipblasLtInt8;
typedef int32_t hipblasLtInt32;

/** IEEE binary16. */
#ifdef ROCM_USE_FLOAT16
typedef _Float16 hipblasLtHalf;
#else
typedef struct _hipblasLtHalf { /* NOLINT(bugprone-reserved-identifier): C++ symbols spell the tag */
    uint16_t data;
} hipblasLtHalf;
#endif

#endif
