/* 8-bit floating point, with 4 exponent bits (f8) or 5 (bf8). Other code than HIP C++ sees the bits alone.
 *
 * HIP C++ gets conversions and arithmetic for the FNUZ formats, as in rocBLAS 6. Devices that use OCP's formats
 * (gfx950, gfx12 and NVIDIA's) read the same bits differently. */
#ifndef ROCBLAS_FLOAT8_H
#define ROCBLAS_FLOAT8_H

#include "rocblas_bfloat16.h"

#if !defined(__cplusplus) || !defined(__HIPCC__)

typedef struct rocblas_f8 {
    uint8_t data;
} rocblas_f8;

typedef struct rocblas_bf8 {
    uint8_t data;
} rocblas_bf8;

#else

#include <type_traits>

template <typename self, int mantissa_bits> struct rocblas_float8 {
    uint8_t data;

    enum class rocblas_hip_f8_rounding_mode { standard, stochastic };

    rocblas_float8() = default;

    /** Finite values saturate, and the rest become NaN. Stochastic rounding takes its noise from `rng`. */
    template <typename T, typename = decltype(float(T()))>
    explicit __host__ __device__ rocblas_float8(
        T value, rocblas_hip_f8_rounding_mode mode = rocblas_hip_f8_rounding_mode::standard, uint32_t rng = 0)
        : data(encode(float(value), mode == rocblas_hip_f8_rounding_mode::stochastic, rng)) {
    }

    explicit __host__ __device__ operator float() const {
        int exponent = (data & 0x7f) >> mantissa_bits;
        int significand = (data & ((1 << mantissa_bits) - 1)) + (exponent ? 1 << mantissa_bits : 0);
        float magnitude =
            float(significand) * float(1U << (exponent ? exponent : 1)) / float(1 << (bias + mantissa_bits));
        return is_nan() ? __builtin_nanf("") : data & 0x80 ? -magnitude : magnitude;
    }
    explicit __host__ __device__ operator _Float16() const {
        return _Float16(float(*this));
    }
    explicit __host__ __device__ operator rocblas_bfloat16() const {
        return rocblas_bfloat16(float(*this));
    }

    __host__ __device__ bool is_zero() const {
        return data == 0;
    }
    __host__ __device__ bool is_nan() const {
        return data == 0x80;
    }
    /** An infinity is stored as NaN. */
    __host__ __device__ bool is_inf() const {
        return is_nan();
    }

    /* The sum and the difference of two of one type have that type. Every other result is a float. */
    friend __host__ __device__ self operator+(self a, self b) {
        return self(float(a) + float(b));
    }
    friend __host__ __device__ self operator-(self a, self b) {
        return self(float(a) - float(b));
    }
    friend __host__ __device__ self &operator+=(self &a, self b) {
        return a = a + b;
    }
    friend __host__ __device__ self &operator-=(self &a, self b) {
        return a = a - b;
    }
    friend __host__ __device__ bool operator==(self a, self b) {
        return a.data == b.data;
    }
    friend __host__ __device__ bool operator!=(self a, self b) {
        return a.data != b.data;
    }
    friend std::ostream &operator<<(std::ostream &out, self a) {
        return out << float(a);
    }

  private:
    static constexpr int bias = 1 << (6 - mantissa_bits);

    static __host__ __device__ uint8_t encode(float value, bool is_stochastic, uint32_t noise) {
        uint32_t bits = 0;
        __builtin_memcpy(&bits, &value, sizeof bits);
        int exponent = int(bits >> 23 & 0xff) - 127 + bias;
        int dropped_bits = 23 - mantissa_bits + (exponent < 1 ? 1 - exponent : 0);
        if (exponent == 128 + bias || dropped_bits > 31) {
            return exponent > 0 ? 0x80 : 0;
        }
        uint32_t significand = (bits & 0x7fffff) | 0x800000;
        uint32_t dropped = (1U << dropped_bits) - 1;
        significand += is_stochastic ? noise & dropped : dropped / 2 + (significand >> dropped_bits & 1);
        uint32_t code = (significand >> dropped_bits) + (exponent < 1 ? 0 : uint32_t(exponent - 1) << mantissa_bits);
        return uint8_t(code == 0 ? 0 : (code < 0x7f ? code : 0x7f) | (bits >> 24 & 0x80));
    }
};

struct rocblas_f8 : rocblas_float8<rocblas_f8, 3> {
    using rocblas_float8::rocblas_float8;
};

struct rocblas_bf8 : rocblas_float8<rocblas_bf8, 2> {
    using rocblas_float8::rocblas_float8;
};

template <typename T>
using rocblas_is_float8 =
    std::integral_constant<bool, std::is_same<T, rocblas_f8>::value || std::is_same<T, rocblas_bf8>::value>;

template <typename A, typename B>
using rocblas_float8_result =
    typename std::enable_if<rocblas_is_float8<A>::value || rocblas_is_float8<B>::value, float>::type;

template <typename A, typename B> __host__ __device__ rocblas_float8_result<A, B> operator+(A a, B b) {
    return float(a) + float(b);
}
template <typename A, typename B> __host__ __device__ rocblas_float8_result<A, B> operator-(A a, B b) {
    return float(a) - float(b);
}
template <typename A, typename B> __host__ __device__ rocblas_float8_result<A, B> operator*(A a, B b) {
    return float(a) * float(b);
}
template <typename A, typename B> __host__ __device__ rocblas_float8_result<A, B> operator/(A a, B b) {
    return float(a) / float(b);
}

namespace std {
__host__ __device__ constexpr rocblas_f8 real(const rocblas_f8 &a) {
    return a;
}
__host__ __device__ constexpr rocblas_bf8 real(const rocblas_bf8 &a) {
    return a;
}
template <typename self, int bits> self sin(rocblas_float8<self, bits> a) {
    return self(::sinf(float(a)));
}
template <typename self, int bits> self cos(rocblas_float8<self, bits> a) {
    return self(::cosf(float(a)));
}
} // namespace std

#endif
#endif
