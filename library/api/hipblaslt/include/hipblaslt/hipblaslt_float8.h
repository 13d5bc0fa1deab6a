/* The 8-bit floats: f8 is E4M3 and bf8 is E5M2. HIP C++ gets arithmetic on them, where its release has <hip_fp8.h>;
 * other code sees the bits alone. */
#ifndef HIPBLASLT_FLOAT8_H
#define HIPBLASLT_FLOAT8_H

#include <stdint.h>

#if !defined(__cplusplus) || !defined(__HIPCC__) || !__has_include(<hip/hip_fp8.h>)

/* NOLINTBEGIN(bugprone-reserved-identifier): HIP's types name the member */
typedef struct {
    uint8_t __x;
} hipblaslt_f8;

typedef struct {
    uint8_t __x;
} hipblaslt_bf8;

typedef struct {
    uint8_t __x;
} hipblaslt_f8_fnuz;

typedef struct {
    uint8_t __x;
} hipblaslt_bf8_fnuz;
/* NOLINTEND(bugprone-reserved-identifier) */

#else

#include <cmath>
#include <hip/hip_fp8.h>
#include <ostream>
#include <type_traits>

/** One of HIP's 8-bit floats. Magnitudes beyond the bits `largest` are not finite; with 0x7f it is FNUZ. */
template <typename base, uint8_t largest> struct hipblaslt_float8 : base {
    using self = hipblaslt_float8;
    using base::base;

    hipblaslt_float8() = default;
    __host__ __device__ hipblaslt_float8(_Float16 value) : base(float(value)) {
    }
    __host__ __device__ operator _Float16() const {
        return _Float16(widened());
    }

    __host__ __device__ float widened() const {
        return float(static_cast<const base &>(*this));
    }
    __host__ __device__ bool is_zero() const {
        return (this->__x & 0x7f) == 0 && !is_nan();
    }
    __host__ __device__ bool is_inf() const {
        return largest == 0x7b && (this->__x & 0x7f) == 0x7c;
    }
    __host__ __device__ bool is_nan() const {
        return largest == 0x7f ? this->__x == 0x80 : (this->__x & 0x7f) > largest && !is_inf();
    }

    /* A sum of two of a kind is rounded. All other arithmetic gives a float. */
    friend __host__ __device__ self operator+(self a, self b) {
        return self(a.widened() + b.widened());
    }
    friend __host__ __device__ self &operator+=(self &a, self b) {
        return a = a + b;
    }
    friend __host__ __device__ float operator+(float a, self b) {
        return a + b.widened();
    }
    friend __host__ __device__ float operator+(self a, float b) {
        return a.widened() + b;
    }
    friend __host__ __device__ float operator*(self a, self b) {
        return a.widened() * b.widened();
    }
    friend __host__ __device__ float operator*(self a, float b) {
        return a.widened() * b;
    }
    friend __host__ __device__ float operator*(float a, self b) {
        return a * b.widened();
    }
    friend __host__ __device__ float operator*(double a, self b) {
        return float(a) * b.widened();
    }
    friend __host__ __device__ float operator*(int32_t a, self b) {
        return float(a) * b.widened();
    }
    friend __host__ __device__ bool operator==(self a, self b) {
        return a.__x == b.__x;
    }
    friend __host__ __device__ bool operator!=(self a, self b) {
        return a.__x != b.__x;
    }
    friend __host__ __device__ bool operator>(self a, self b) {
        return a.widened() > b.widened();
    }
    friend __host__ __device__ bool operator>=(self a, self b) {
        return a.widened() >= b.widened();
    }
    friend std::ostream &operator<<(std::ostream &out, self a) {
        return out << a.widened();
    }

    template <typename other, uint8_t its_largest, std::enable_if_t<!std::is_same<base, other>::value, int> = 0>
    __host__ __device__ float operator+(hipblaslt_float8<other, its_largest> b) const {
        return widened() + b.widened();
    }
    template <typename other, uint8_t its_largest, std::enable_if_t<!std::is_same<base, other>::value, int> = 0>
    __host__ __device__ float operator*(hipblaslt_float8<other, its_largest> b) const {
        return widened() * b.widened();
    }
};

using hipblaslt_f8 = hipblaslt_float8<__hip_fp8_e4m3, 0x7e>;
using hipblaslt_bf8 = hipblaslt_float8<__hip_fp8_e5m2, 0x7b>;
using hipblaslt_f8_fnuz = hipblaslt_float8<__hip_fp8_e4m3_fnuz, 0x7f>;
using hipblaslt_bf8_fnuz = hipblaslt_float8<__hip_fp8_e5m2_fnuz, 0x7f>;

/* Code written for hipBLASLt calls these by their standard names. */
namespace std {
template <typename base, uint8_t largest> auto sin(hipblaslt_float8<base, largest> a) {
    return decltype(a)(::sinf(a.widened()));
}
template <typename base, uint8_t largest> auto cos(hipblaslt_float8<base, largest> a) {
    return decltype(a)(::cosf(a.widened()));
}
template <typename base, uint8_t largest>
__host__ __device__ constexpr auto real(const hipblaslt_float8<base, largest> &a) {
    return a;
}
} // namespace std

#endif
#endif
