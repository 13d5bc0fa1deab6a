// A HIP program as it is written for rocBLAS: its own kernel fills two matrices, and sgemm multiplies them on the same
// stream. Build it with: hipcc example_hip.hip -lrocblas
#include <hip/hip_runtime.h>
#include <rocblas/rocblas.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

static void require(hipError_t error) {
    if (error != hipSuccess) {
        std::fprintf(stderr, "HIP: %s\n", hipGetErrorString(error));
        std::exit(EXIT_FAILURE);
    }
}

static void require(rocblas_status status) {
    if (status != rocblas_status_success) {
        std::fprintf(stderr, "rocBLAS: %s\n", rocblas_status_to_string(status));
        std::exit(EXIT_FAILURE);
    }
}

// Small integers, so that the product is exact.
__host__ __device__ static float element(int index, int period) {
    const int centered = index % period - period / 2;
    return static_cast<float>(centered);
}

__global__ static void fill(float *matrix, int count, int period) {
    const int index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (index < count) {
        matrix[index] = element(index, period);
    }
}

static float *filled_matrix(int count, int period, hipStream_t stream) {
    constexpr int threads = 256;
    float *matrix = nullptr;
    require(hipMalloc(&matrix, count * sizeof(float)));
    fill<<<(count + threads - 1) / threads, threads, 0, stream>>>(matrix, count, period);
    require(hipGetLastError());
    return matrix;
}

int main() {
    constexpr int m = 100, n = 60, k = 80;
    constexpr int a_period = 7, b_period = 11, c_period = 13;
    const float alpha = 2, beta = -1;

    hipStream_t stream = nullptr;
    rocblas_handle handle = nullptr;
    require(hipStreamCreate(&stream));
    require(rocblas_create_handle(&handle));
    require(rocblas_set_stream(handle, stream));

    float *a = filled_matrix(m * k, a_period, stream);
    float *b = filled_matrix(k * n, b_period, stream);
    float *c = filled_matrix(m * n, c_period, stream);
    require(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, m, n, k, &alpha, a, m, b, k, &beta, c,
                          m));

    std::vector<float> result(size_t{m} * n);
    require(hipMemcpyAsync(result.data(), c, result.size() * sizeof(float), hipMemcpyDeviceToHost, stream));
    require(hipStreamSynchronize(stream));

    int wrong = 0;
    for (int index = 0; index < m * n; index++) {
        float sum = 0;
        for (int l = 0; l < k; l++) {
            sum += element(index % m + l * m, a_period) * element(l + index / m * k, b_period);
        }
        wrong += result[index] != alpha * sum + beta * element(index, c_period);
    }
    std::printf("%d of %d elements are wrong\n", wrong, m * n);

    require(rocblas_destroy_handle(handle));
    for (float *matrix : {a, b, c}) {
        require(hipFree(matrix));
    }
    require(hipStreamDestroy(stream));
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
