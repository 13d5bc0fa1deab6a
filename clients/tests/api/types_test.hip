// The arithmetic that HIP C++ gets on rocBLAS's types, on the host and in a kernel.
#include <rocblas/internal/rocblas_device_malloc.hpp>
#include <rocblas/internal/rocblas_xfloat32.h>
#include <rocblas/rocblas.h>

#include <cstdio>
#include <sstream>

namespace {

#define CHECK(condition) failed_line = failed_line || (condition) ? failed_line : __LINE__

static_assert(std::is_trivial<rocblas_f8>() && std::is_trivial<rocblas_bfloat16>() &&
              std::is_trivial<rocblas_double_complex>() && std::is_standard_layout<rocblas_bf8>());
static_assert(sizeof(rocblas_f8) == 1 && sizeof(rocblas_bfloat16) == 2 && sizeof(rocblas_double_complex) == 16);
static_assert(rocblas_is_complex<rocblas_float_complex> && !rocblas_is_complex<float>);
static_assert(std::is_same<decltype(rocblas_f8() + rocblas_f8()), rocblas_f8>() &&
              std::is_same<decltype(rocblas_f8() * rocblas_bf8()), float>());

// Every code converts back to itself, and what lies halfway to the next goes to the even one.
template <typename T> __host__ __device__ bool rounds_every_code(float least, float largest) {
    T a{}, b{};
    bool is_right = true;
    for (int code = 0; code < 0x7f; code++) {
        a.data = uint8_t(code);
        b.data = uint8_t(code + 1);
        float halfway = (float(a) + float(b)) / 2;
        is_right &= T(float(b)) == b && T(-float(b)).data == (b.data | 0x80) && T(halfway) == (code % 2 ? b : a) &&
                    T(halfway, T::rocblas_hip_f8_rounding_mode::stochastic, 0) == a &&
                    T(halfway, T::rocblas_hip_f8_rounding_mode::stochastic, ~0U) == b;
    }
    return is_right && float(b) == largest && T(1e30F) == b && T(least).data == 1 && T(-1e-30F).is_zero() &&
           T(__builtin_inff()).is_nan();
}

// `two` is an argument, so that the compiler leaves the work to the device.
__host__ __device__ int first_failure(float two) {
    int failed_line = 0;
    rocblas_float_complex z(two, 1);
    CHECK(z * z == rocblas_float_complex(3, 4) && z * z / z == z && 2 * z - z * 1.0 == z && 5 / z == std::conj(z));
    CHECK(std::norm(z) == 5 && asum(-z) == 3);
    CHECK(std::real(z++) == 2);
    CHECK(std::imag(--z) == 1);
    CHECK(z != 2);
    CHECK(std::imag(two * rocblas_float_complex(__builtin_inff(), 1)) == 2);
    CHECK(rocblas_double_complex(z /= 2) == rocblas_double_complex(1, 0.5));

    rocblas_bfloat16 b(two);
    CHECK(b.data == 0x4000 && b * b == 4 && 3.0F * b > b);
    CHECK(float(++b) == 3);
    CHECK(b && !rocblas_bfloat16(-0.0F));
    CHECK(rocblas_bfloat16(two + 0x1p-7F).data == 0x4000 && rocblas_bfloat16(two + 0x3p-7F).data == 0x4002);
    CHECK(std::isinf(rocblas_bfloat16(two * 3e38F)) && !std::isnan(b) && std::iszero(b - b));

    rocblas_xfloat32 x(two + 0x3p-10F);
    CHECK(x == 2 + 0x1p-9F && rocblas_xfloat32(two + 0x3p-10F, rocblas_xfloat32::round_up) == 2 + 0x1p-8F);
    CHECK((x * x).data == 4 + 0x1p-7F && std::iszero(x + -x) && !std::isnan(x));

    rocblas_f8 f(two);
    CHECK(f.data == 0x48 && float(f + f) == 4 && f * rocblas_bf8(3) == 6 && 1.0F / f == 0.5F && f - 0.5F == 1.5F);
    CHECK(rounds_every_code<rocblas_f8>(two * 0x1p-11F, 240));
    CHECK(rounds_every_code<rocblas_bf8>(two * 0x1p-18F, 57344));
    return failed_line;
}

__global__ void check_on_device(float two, int *failed_line) {
    *failed_line = first_failure(two);
}

int first_failure_on_device(rocblas_handle handle) {
    int failed_line = 0;
    rocblas_device_malloc memory(handle, sizeof(int));
    CHECK(memory && static_cast<int *>(memory) == memory[0] && memory[1] == nullptr);
    check_on_device<<<1, 1>>>(2, static_cast<int *>(memory));
    int on_device = -1;
    CHECK(hipMemcpy(&on_device, memory[0], sizeof on_device, hipMemcpyDeviceToHost) == hipSuccess);
    CHECK(rocblas_set_optimal_device_memory_size(handle, 1, 2) == rocblas_status_size_query_mismatch);
    return failed_line ? failed_line : on_device;
}

} // namespace

int main() {
    int failed_line = first_failure(2);
    std::ostringstream text;
    text << rocblas_double_complex(1, -2) << rocblas_bfloat16(0.5F) << ' ' << rocblas_bf8(3);
    CHECK(text.str() == "(1,-2)0.5 3");
    CHECK(std::cos(rocblas_bfloat16(0.0F)).data == 0x3f80 && std::sin(rocblas_f8(0)).is_zero());
    rocblas_handle handle = nullptr;
    CHECK(rocblas_create_handle(&handle) == rocblas_status_success);
    failed_line = failed_line ? failed_line : first_failure_on_device(handle);
    rocblas_destroy_handle(handle);
    if (failed_line) {
        std::printf("%s:%d: failed\n", __FILE__, failed_line);
    }
    return failed_line != 0;
}
