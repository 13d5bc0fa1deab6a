/* 8-bit floating point, with 4 exponent bits (f8) or 5 (bf8). Other code than HIP C++ sees the bits alone.
 *
 * HIP C++ gets conversions and arithmetic in the format that the library reads: OCP's on gfx950, gfx12 and NVIDIA's
 * devices, and FNUZ on all others. Host code follows the calling thread's current device. */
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

#include <cstring>
#include <type_traits>
#include <vector>

namespace crocblas_detail {

#if defined(__CUDACC__)

inline __host__ __device__ bool float8_is_ocp() {
    return true;
}

#else

#if defined(__gfx9_4_generic__) || defined(__SPIRV__)
__device__ bool float8_is_ocp() __attribute__((error("rocblas_f8's format differs among this target's devices")));
#else
inline __device__ bool float8_is_ocp() {
#if defined(__gfx950__) || defined(__GFX12__)
    return true;
#else
    return false;
#endif
}
#endif

/* One for each device, or one for all where they agree. */
inline __host__ std::vector<bool> find_ocp_devices() {
    int count = 0;
    std::vector<bool> found;
    bool differ = false;
    for (int device = 0; (device || hipGetDeviceCount(&count) == hipSuccess) && device < count; device++) {
        hipDeviceProp_t properties{};
        const char *name = hipGetDeviceProperties(&properties, device) == hipSuccess ? properties.gcnArchName : "";
        found.push_back(std::strncmp(name, "gfx95", 5) == 0 || std::strncmp(name, "gfx12", 5) == 0);
        differ = differ || found.back() != found.front();
    }
    found.resize(differ ? found.size() : 1);
    return found;
}

inline __host__ bool float8_is_ocp() {
    static const std::vector<bool> *const devices = new std::vector<bool>(find_ocp_devices()); /* it outlives exit */
    int device = 0;
    return (*devices)[devices->size() > 1 && hipGetDevice(&device) == hipSuccess ? size_t(device) : 0];
}

#endif

} // namespace crocblas_detail

template <typename self, int mantissa_bits> struct rocblas_float8 {
    uint8_t data;

    enum class rocblas_hip_f8_rounding_mode { standard, stochastic };

    rocblas_float8() = default;

    /** Finite values saturate. Only OCP's bf8 keeps an infinity. Stochastic rounding takes its noise from `rng`. */
    template <typename T, typename = decltype(float(T()))>
    explicit __host__ __device__ rocblas_float8(
        T value, rocblas_hip_f8_rounding_mode mode = rocblas_hip_f8_rounding_mode::standard, uint32_t rng = 0)
        : data(encode(float(value), mode == rocblas_hip_f8_rounding_mode::stochastic, rng)) {
    }

    explicit __host__ __device__ operator float() const {
        int exponent = (data & 0x7f) >> mantissa_bits;
        int significand = (data & ((1 << mantissa_bits) - 1)) + (exponent ? 1 << mantissa_bits : 0);
        float magnitude =
            float(significand) * float(1U << (exponent ? exponent : 1)) / float(1 << (bias() + mantissa_bits));
        magnitude = is_inf() ? __builtin_inff() : magnitude;
        return is_nan() ? __builtin_nanf("") : data & 0x80 ? -magnitude : magnitude;
    }
    explicit __host__ __device__ operator _Float16() const {
        return _Float16(float(*this));
    }
    explicit __host__ __device__ operator rocblas_bfloat16() const {
        return rocblas_bfloat16(float(*this));
    }

    __host__ __device__ bool is_zero() const {
        return (is_ocp() ? data & 0x7f : data) == 0;
    }
    __host__ __device__ bool is_nan() const {
        return is_ocp() ? (data & 0x7fU) > largest() + has_infinity() : data == 0x80;
    }
    /** A format with no infinity stores it as NaN. */
    __host__ __device__ bool is_inf() const {
        return has_infinity() ? (data & 0x7fU) == largest() + 1 : is_nan();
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
        return a.data == b.data || (a.is_zero() && b.is_zero());
    }
    friend __host__ __device__ bool operator!=(self a, self b) {
        return !(a == b);
    }
    friend std::ostream &operator<<(std::ostream &out, self a) {
        return out << float(a);
    }

  private:
    static __host__ __device__ bool is_ocp() {
        return crocblas_detail::float8_is_ocp();
    }
    static __host__ __device__ bool has_infinity() {
        return mantissa_bits == 2 && is_ocp();
    }
    static __host__ __device__ int bias() {
        return (1 << (6 - mantissa_bits)) - is_ocp();
    }
    /* The code of the largest finite value. */
    static __host__ __device__ uint32_t largest() {
        return !is_ocp() ? 0x7f : mantissa_bits == 3 ? 0x7e : 0x7b;
    }

    static __host__ __device__ uint8_t encode(float value, bool is_stochastic, uint32_t noise) {
        uint32_t bits = 0;
        __builtin_memcpy(&bits, &value, sizeof bits);
        uint32_t sign = bits >> 24 & 0x80;
        if ((bits & 0x7fffffff) >= 0x7f800000) {
            return uint8_t(!is_ocp() ? 0x80 : sign | (has_infinity() && !(bits & 0x7fffff) ? largest() + 1 : 0x7f));
        }
        int exponent = int(bits >> 23 & 0xff) - 127 + bias();
        int dropped_bits = 23 - mantissa_bits + (exponent < 1 ? 1 - exponent : 0);
        uint32_t code = 0;
        if (dropped_bits < 32) {
            uint32_t significand = (bits & 0x7fffff) | 0x800000;
            uint32_t dropped = (1U << dropped_bits) - 1;
            significand += is_stochastic ? noise & dropped : dropped / 2 + (significand >> dropped_bits & 1);
            code = (significand >> dropped_bits) + (exponent < 1 ? 0 : uint32_t(exponent - 1) << mantissa_bits);
        }
        return uint8_t(code == 0 && !is_ocp() ? 0 : (code < largest() ? code : largest()) | sign);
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
