/* An IEEE binary32 with 10 bits of mantissa. HIP C++ gets arithmetic on it; other code sees the float alone. */
#ifndef ROCBLAS_XFLOAT32_H
#define ROCBLAS_XFLOAT32_H

#include <stdint.h>

#if !defined(__cplusplus) || !defined(__HIPCC__)

typedef struct {
    float data;
} rocblas_xfloat32;

#else

#include "rocblas_narrow_float.h"

struct rocblas_xfloat32 : rocblas_narrow_float<rocblas_xfloat32> {
    float data;

    enum round_t { round_up };

    rocblas_xfloat32() = default;

    /** Truncates. */
    explicit __host__ __device__ rocblas_xfloat32(float value) : data(narrow(value, false)) {
    }
    /** Rounds to nearest even. */
    explicit __host__ __device__ rocblas_xfloat32(float value, round_t) : data(narrow(value, true)) {
    }

    __host__ __device__ operator float() const {
        return data;
    }

  private:
    static __host__ __device__ float narrow(float value, bool rounds) {
        uint32_t bits = 0;
        __builtin_memcpy(&bits, &value, sizeof bits);
        if (__builtin_isnan(value)) {
            bits |= 0x400000; /* it must not be cut down to an infinity */
        } else if (rounds) {
            bits += 0xfff + (bits >> 13 & 1);
        }
        bits &= ~0x1fffU;
        __builtin_memcpy(&value, &bits, sizeof value);
        return value;
    }
};

/* Code written for rocBLAS calls these by their standard names. */
namespace std {
__host__ __device__ constexpr bool isinf(rocblas_xfloat32 a) {
    return __builtin_isinf(a.data);
}
__host__ __device__ constexpr bool isnan(rocblas_xfloat32 a) {
    return __builtin_isnan(a.data);
}
__host__ __device__ constexpr bool iszero(rocblas_xfloat32 a) {
    return a.data == 0;
}
__host__ __device__ constexpr rocblas_xfloat32 real(const rocblas_xfloat32 &a) {
    return a;
}
} // namespace std

#endif
#endif
