// The header's 8-bit floats, on the host and in a kernel, against what the library reads and writes on each device.
#include <rocblas/rocblas.h>

#include <cstdio>

namespace {

constexpr int codes = 256;
constexpr int samples = 4096;

template <typename T> struct Results {
    T every_code[codes], unit;
    float values[samples], decoded[2][codes];
    T encoded[2][samples];
};

enum { by_kernel, by_library };

template <typename T> __global__ void convert(Results<T> *r) {
    for (int i = 0; i < codes; i++) {
        r->decoded[by_kernel][i] = float(r->every_code[i]);
    }
    for (int i = 0; i < samples; i++) {
        r->encoded[by_kernel][i] = T(r->values[i]);
    }
}

// A product of 0 loses its sign in the sum.
bool are_same(float a, float b) {
    return a == b || (a != a && b != b);
}

template <typename T> bool are_same(T a, T b) {
    return a == b || (a.is_nan() && b.is_nan());
}

template <typename T> bool agrees(rocblas_handle handle, rocblas_datatype type, rocblas_computetype rounding) {
    Results<T> *r = nullptr;
    if (hipHostMalloc(&r, sizeof *r) != hipSuccess) {
        return false;
    }
    r->unit = T(1);
    for (int i = 0; i < codes; i++) {
        r->every_code[i].data = uint8_t(i);
    }
    // Each exponent with three more bits, which is to say each tie of bf8; in the formats' range, f8's too.
    for (uint32_t i = 0; i < samples; i++) {
        uint32_t bits = i << 20 | (i % 3 == 0) << 19;
        __builtin_memcpy(&r->values[i], &bits, sizeof bits);
    }
    const float alpha = 1;
    const float beta = 0;
    const rocblas_operation n = rocblas_operation_none;
    const rocblas_datatype f32 = rocblas_datatype_f32_r;
    float *decoded = r->decoded[by_library];
    T *encoded = r->encoded[by_library];
    convert<<<1, 1>>>(r);
    bool is_right =
        !rocblas_gemm_ex3(handle, n, n, codes, 1, 1, &alpha, r->every_code, type, codes, &r->unit, type, 1, &beta,
                          decoded, f32, codes, decoded, f32, codes, rocblas_compute_type_f32,
                          rocblas_gemm_algo_standard, 0, 0) &&
        !rocblas_gemm_ex3(handle, n, n, samples, 1, 1, &alpha, r->values, f32, samples, &r->unit, type, 1, &beta,
                          encoded, type, samples, encoded, type, samples, rounding, rocblas_gemm_algo_standard, 0, 0) &&
        hipDeviceSynchronize() == hipSuccess;
    for (int i = 0; i < codes; i++) {
        is_right &= are_same(float(r->every_code[i]), decoded[i]) && are_same(r->decoded[by_kernel][i], decoded[i]);
    }
    for (int i = 0; i < samples; i++) {
        is_right &= are_same(T(r->values[i]), encoded[i]) && are_same(r->encoded[by_kernel][i], encoded[i]);
    }
    is_right &= decoded[r->unit.data] == 1;
    return hipHostFree(r) == hipSuccess && is_right;
}

} // namespace

int main() {
    int count = 0;
    int failures = hipGetDeviceCount(&count) != hipSuccess;
    for (int device = 0; device < count; device++) {
        rocblas_handle handle = nullptr;
        if (hipSetDevice(device) != hipSuccess || rocblas_create_handle(&handle) ||
            !agrees<rocblas_f8>(handle, rocblas_datatype_f8_r, rocblas_compute_type_f8_f8_f32) ||
            !agrees<rocblas_bf8>(handle, rocblas_datatype_bf8_r, rocblas_compute_type_bf8_bf8_f32)) {
            std::printf("the header and the library disagree on device %d\n", device);
            failures++;
        }
        rocblas_destroy_handle(handle);
    }
    return failures != 0;
}
