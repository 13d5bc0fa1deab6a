/* HIP C++'s arithmetic on a type that converts to float, and rounds from it. */
#ifndef ROCBLAS_NARROW_FLOAT_H
#define ROCBLAS_NARROW_FLOAT_H
#if defined(__cplusplus) && defined(__HIPCC__)

#include <cmath>
#include <hip/hip_runtime.h>
#include <ostream>

template <typename self> struct rocblas_narrow_float {
    friend __host__ __device__ self operator+(self a) {
        return a;
    }
    friend __host__ __device__ self operator-(self a) {
        return self(-float(a));
    }
    friend __host__ __device__ self operator+(self a, self b) {
        return self(float(a) + float(b));
    }
    friend __host__ __device__ self operator-(self a, self b) {
        return self(float(a) - float(b));
    }
    friend __host__ __device__ self operator*(self a, self b) {
        return self(float(a) * float(b));
    }
    friend __host__ __device__ self operator*(float a, self b) {
        return self(a * float(b));
    }
    friend __host__ __device__ self operator/(self a, self b) {
        return self(float(a) / float(b));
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
        return a += self(1.0F);
    }
    friend __host__ __device__ self operator++(self &a, int) {
        self before = a;
        ++a;
        return before;
    }
    friend __host__ __device__ self &operator--(self &a) {
        return a -= self(1.0F);
    }
    friend __host__ __device__ self operator--(self &a, int) {
        self before = a;
        --a;
        return before;
    }
    friend std::ostream &operator<<(std::ostream &out, self a) {
        return out << float(a);
    }
};

namespace std {
template <typename self> self sin(const rocblas_narrow_float<self> &a) {
    return self(::sinf(static_cast<const self &>(a)));
}
template <typename self> self cos(const rocblas_narrow_float<self> &a) {
    return self(::cosf(static_cast<const self &>(a)));
}
} // namespace std

#endif
#endif
