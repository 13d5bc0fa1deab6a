/* Runs one sgemm, checks it against the system's BLAS, and says where and how it ran. */
#include "gpu.h"
#include "support.h"

#include <cblas.h>
#include <math.h>
#include <rocblas/crocblas.h>
#include <rocblas/rocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { M = 300, N = 200, K = 150 };

/* Well above the rounding of K terms in f32, and far below one wrong term. */
static const double tolerance = 1e-5;

static void require(rocblas_status status, const char *function) {
    if (status != rocblas_status_success) {
        die("%s returned %s", function, rocblas_status_to_string(status));
    }
}

static float *random_matrix(int rows, int columns) {
    float *matrix = host_allocate((size_t)rows * (size_t)columns, sizeof *matrix);
    for (int i = 0; i < rows * columns; i++) {
        matrix[i] = (float)(drand48() - 0.5);
    }
    return matrix;
}

/* A HIP program would call hipMalloc here. This one binds its runtime late, to run on NVIDIA's too. */
static float *to_device(const float *host, int rows, int columns) {
    float *device = gpu_allocate((size_t)rows * (size_t)columns * sizeof *device);
    require(rocblas_set_matrix(rows, columns, sizeof *host, host, rows, device, rows), "rocblas_set_matrix");
    return device;
}

static double relative_error(const float *found, const float *expected) {
    double error_squares = 0;
    double squares = 0;
    for (int i = 0; i < M * N; i++) {
        error_squares += pow(found[i] - expected[i], 2);
        squares += pow(expected[i], 2);
    }
    return sqrt(error_squares / squares);
}

static double multiply_and_compare(rocblas_handle handle) {
    const float alpha = 1.5F;
    const float beta = -0.5F;
    float *a = random_matrix(M, K);
    float *b = random_matrix(K, N);
    float *c = random_matrix(M, N);
    float *result = host_allocate((size_t)M * N, sizeof *result);
    float *device_a = to_device(a, M, K);
    float *device_b = to_device(b, K, N);
    float *device_c = to_device(c, M, N);

    require(rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_none, M, N, K, &alpha, device_a, M,
                          device_b, K, &beta, device_c, M),
            "rocblas_sgemm");
    require(rocblas_get_matrix(M, N, sizeof *result, device_c, M, result, M), "rocblas_get_matrix");

    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, M, N, K, alpha, a, M, b, K, beta, c, M);
    double error = relative_error(result, c);

    gpu_free(device_a);
    gpu_free(device_b);
    gpu_free(device_c);
    free(a);
    free(b);
    free(c);
    free(result);
    return error;
}

int main(int argc, char **argv) {
    bool only_target = argc == 2 && strcmp(argv[1], "--target") == 0;
    if (argc > 1 && !only_target) {
        die("the only option is --target, which prints the device's target");
    }
    int devices = gpu_open();
    rocblas_handle handle = NULL;
    require(rocblas_create_handle(&handle), "rocblas_create_handle");
    if (!devices) {
        die("neither HIP nor the CUDA driver has a device");
    }
    bool is_right = true;
    if (only_target) {
        puts(crocblas_device_target(handle));
    } else {
        double error = multiply_and_compare(handle);
        rocblas_int kernel = 0;
        require(crocblas_last_kernel(handle, &kernel, NULL), "crocblas_last_kernel");
        is_right = error <= tolerance;
        printf("Device:  %s, %s\n", crocblas_device_name(handle), crocblas_device_target(handle));
        printf("Problem: sgemm, m = %d, n = %d, k = %d\n", M, N, K);
        printf("Kernel:  %s\n", crocblas_kernel_name(handle, kernel));
        printf("Error:   %.1e against the reference BLAS: %s\n", error, is_right ? "right" : "WRONG");
    }
    require(rocblas_destroy_handle(handle), "rocblas_destroy_handle");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
