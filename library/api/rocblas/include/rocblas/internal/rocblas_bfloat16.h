/* The upper half of an IEEE binary32. HIP C++ gets arithmetic on it; other code sees the bits alone. */
#ifndef ROCBLAS_BFLOAT16_H
#define ROCBLAS_BFLOAT16_H

#include <stdint.h>

#if !defined(__cplusplus) || !defined(__HIPCC__)

typedef struct {
    uint16_t data;
} rocblas_bfloat16;

#else

#include "rocblas_narrow_float.h"

struct rocblas_bfloat16 : rocblas_narrow_float<rocblas_bfloat16> {
    uint16_t data;

    enum rocblas_truncate_t { rocblas_truncate, rocblas_round_near_zero, rocblas_round_near_even };

    rocblas_bfloat16() = default;

    explicit __host__ __device__ rocblas_bfloat16(float value, rocblas_truncate_t rounding = rocblas_round_near_even) {
        uint32_t bits = 0;
        __builtin_memcpy(&bits, &value, sizeof bits);
        if ((bits & 0x7fffffff) > 0x7f800000) {
            bits |= (bits & 0xffff) != 0 ? 0x10000 : 0; /* a NaN must not be cut down to an infinity */
        } else if (rounding != rocblas_truncate) {
            bits += 0x7fff + (rounding == rocblas_round_near_even ? (bits >> 16) & 1 : 0);
        }
        data = uint16_t(bits >> 16);
    }

    __host__ __device__ operator float() const {
        uint32_t bits = uint32_t(data) << 16;
        float value = 0;
        __builtin_memcpy(&value, &bits, sizeof value);
        return value;
    }

    explicit __host__ __device__ operator bool() const {
        return (data & 0x7fff) != 0;
    }
};

/* Code written for rocBLAS calls these by their standard names. */
namespace std {
__host__ __device__ constexpr bool isinf(rocblas_bfloat16 a) {
    return (a.data & 0x7fff) == 0x7f80;
}
__host__ __device__ constexpr bool isnan(rocblas_bfloat16 a) {
    return (a.data & 0x7fff) > 0x7f80;
}
__host__ __device__ constexpr bool iszero(rocblas_bfloat16 a) {
    return (a.data & 0x7fff) == 0;
}
__host__ __device__ constexpr rocblas_bfloat16 real(const rocblas_bfloat16 &a) {
    return a;
}
} // namespace std

#endif
#endif
