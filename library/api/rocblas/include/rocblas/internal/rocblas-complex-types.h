/* Complex numbers: the real part, then the imaginary. HIP C++ gets arithmetic on them; other code sees a pair. */
#ifndef ROCBLAS_COMPLEX_TYPES_H
#define ROCBLAS_COMPLEX_TYPES_H

#if defined(ROCM_MATHLIBS_API_USE_HIP_COMPLEX)

#include <hip/hip_complex.h>
typedef hipFloatComplex rocblas_float_complex;
typedef hipDoubleComplex rocblas_double_complex;

#elif !defined(__cplusplus) || !defined(__HIPCC__)

typedef struct {
    float x, y;
} rocblas_float_complex;

typedef struct {
    double x, y;
} rocblas_double_complex;

#else

#include <complex>
#include <hip/hip_runtime.h>
#include <ostream>
#include <type_traits>

template <typename T> class rocblas_complex_num {
    using self = rocblas_complex_num;
    template <typename U> using if_real = typename std::enable_if<std::is_arithmetic<U>::value, int>::type;
    T x, y;

  public:
    using value_type = T;

    rocblas_complex_num() = default;
    __host__ __device__ constexpr rocblas_complex_num(T re, T im = 0) : x(re), y(im) {
    }
    __host__ __device__ constexpr rocblas_complex_num(const std::complex<T> &z) : x(z.real()), y(z.imag()) {
    }
    template <typename U>
    __host__ __device__ explicit constexpr rocblas_complex_num(const rocblas_complex_num<U> &z)
        : x(T(z.real())), y(T(z.imag())) {
    }

    __host__ __device__ constexpr operator std::complex<T>() const {
        return {x, y};
    }
    __host__ __device__ explicit constexpr operator bool() const {
        return x != 0 || y != 0;
    }
    __host__ __device__ constexpr T real() const {
        return x;
    }
    __host__ __device__ constexpr T imag() const {
        return y;
    }
    __host__ __device__ void real(T re) {
        x = re;
    }
    __host__ __device__ void imag(T im) {
        y = im;
    }

    friend __host__ __device__ constexpr self operator+(self a) {
        return a;
    }
    friend __host__ __device__ constexpr self operator-(self a) {
        return {-a.x, -a.y};
    }
    friend __host__ __device__ constexpr self operator+(self a, self b) {
        return {a.x + b.x, a.y + b.y};
    }
    friend __host__ __device__ constexpr self operator-(self a, self b) {
        return {a.x - b.x, a.y - b.y};
    }
    friend __host__ __device__ constexpr self operator*(self a, self b) {
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
    }
    /* A real factor scales each part alone, so that an infinite part does not turn the other into NaN. */
    template <typename U, if_real<U> = 0> friend __host__ __device__ constexpr self operator*(U a, self b) {
        return {T(a) * b.x, T(a) * b.y};
    }
    template <typename U, if_real<U> = 0> friend __host__ __device__ self &operator*=(self &a, U b) {
        return a = b * a;
    }
    template <typename U, if_real<U> = 0> friend __host__ __device__ self &operator/=(self &a, U b) {
        return a = {a.x / T(b), a.y / T(b)};
    }
    /* The divisor is scaled to about 1 first, so that its squares stay in range. */
    friend __host__ __device__ self operator/(self a, self b) {
        T re = b.x < 0 ? -b.x : b.x;
        T im = b.y < 0 ? -b.y : b.y;
        T scale = re > im ? re : im;
        self unit(b.x / scale, -b.y / scale);
        self top = a * unit;
        T bottom = b.x * unit.x - b.y * unit.y;
        return {top.x / bottom, top.y / bottom};
    }
    friend __host__ __device__ self &operator+=(self &a, self b) {
        return a = a + b;
    }
    friend __host__ __device__ self &operator-=(self &a, self b) {
        return a = a - b;
    }
    friend __host__ __device__ self &operator*=(self &a, self b) {
        return a = a * b;
    }
    friend __host__ __device__ self &operator/=(self &a, self b) {
        return a = a / b;
    }
    friend __host__ __device__ self &operator++(self &a) {
        return a += T(1);
    }
    friend __host__ __device__ self operator++(self &a, int) {
        self before = a;
        ++a;
        return before;
    }
    friend __host__ __device__ self &operator--(self &a) {
        return a -= T(1);
    }
    friend __host__ __device__ self operator--(self &a, int) {
        self before = a;
        --a;
        return before;
    }
    friend __host__ __device__ T asum(self z) {
        return (z.x < 0 ? -z.x : z.x) + (z.y < 0 ? -z.y : z.y);
    }
    friend __host__ __device__ constexpr bool operator==(self a, self b) {
        return a.x == b.x && a.y == b.y;
    }
    friend __host__ __device__ constexpr bool operator!=(self a, self b) {
        return !(a == b);
    }
    friend std::ostream &operator<<(std::ostream &out, self z) {
        return out << std::complex<T>(z.x, z.y);
    }
};

/* Code written for rocBLAS calls these by their standard names. */
namespace std {
template <typename T> __host__ __device__ constexpr T real(const rocblas_complex_num<T> &z) {
    return z.real();
}
template <typename T> __host__ __device__ constexpr T imag(const rocblas_complex_num<T> &z) {
    return z.imag();
}
template <typename T> __host__ __device__ constexpr rocblas_complex_num<T> conj(const rocblas_complex_num<T> &z) {
    return {z.real(), -z.imag()};
}
template <typename T> __host__ __device__ constexpr T norm(const rocblas_complex_num<T> &z) {
    return z.real() * z.real() + z.imag() * z.imag();
}
template <typename T> __host__ __device__ T abs(const rocblas_complex_num<T> &z) {
    return T(::hypot(z.real(), z.imag()));
}
} // namespace std

using rocblas_float_complex = rocblas_complex_num<float>;
using rocblas_double_complex = rocblas_complex_num<double>;

#if __cplusplus >= 201402L
template <typename T>
constexpr bool rocblas_is_complex =
    std::is_same<T, rocblas_float_complex>::value || std::is_same<T, rocblas_double_complex>::value;
#endif

#endif
#endif
