/* Stands in for the CUDA driver, cuBLAS, cuBLASLt, librocblas and libhipblaslt, so that the bench's comparisons can be
 * tested without a GPU. It is compiled against NVIDIA's headers, and so holds the bench's own prototypes and constants
 * to them.
 *
 * A GEMM is computed on the host, and moves a virtual clock by a time that depends only on who runs it. The
 * algorithm whose number is in MOCK_WRONG gives a wrong result; 0 is cuBLAS's default, and -1 is librocblas. */
#include "mock.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <rocblas/crocblas.h>

#include <string.h>
#include <threads.h>

/* The parameters' names are not the headers', and most are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */

enum { L2_BYTES = 16 << 10 };

struct CUgraph_st {
    kernel *kernels;
    size_t count;
};

struct CUevent_st {
    double microseconds;
};

static double now;
static CUgraph capture;
static int last_caller = FOREIGN;

/* Ours gains 5 us where it follows another GEMM, as with programmatic dependent launch. */
static double microseconds_of(int who) {
    if (who < 0) {
        return who == FOREIGN ? 1 : 19 - 5 * (last_caller != FOREIGN);
    }
    return who == 0 ? 42 : 24 + abs(who - FASTEST) * abs(who - FASTEST) * 2;
}

void launch(kernel next) {
    if (capture) {
        kernel *grown = reallocarray(capture->kernels, capture->count + 1, sizeof next);
        REQUIRE(grown);
        grown[capture->count++] = next;
        capture->kernels = grown;
        return;
    }
    multiply(&next);
    now += microseconds_of(next.who);
    last_caller = next.who;
}

static layout layout_of(bool is_transposed, int rows, int columns, int ld, int64_t stride, int batches) {
    return (layout){is_transposed ? columns : rows, is_transposed ? rows : columns, ld, stride, batches, CUDA_R_32F};
}

/* The CUDA driver. */

static void *address_of(CUdeviceptr pointer) {
    return (void *)(uintptr_t)pointer;
}

CUresult cuDeviceGetCount(int *count) {
    *count = 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    REQUIRE(attribute == CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    *value = L2_BYTES;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
    *available = *total = 1 << 30;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t bytes) {
    void *memory = NULL;
    REQUIRE(!capture && posix_memalign(&memory, 256, bytes) == 0);
    *pointer = (uintptr_t)memory;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr pointer) {
    free(address_of(pointer));
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
    REQUIRE(!capture);
    memcpy(to, address_of(from), bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
    return cuMemcpyDtoH(address_of(to), (uintptr_t)from, bytes);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return cuMemcpyDtoH(address_of(to), from, bytes);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t bytes) {
    memset(address_of(to), value, bytes);
    return CUDA_SUCCESS;
}

char the_stream;

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    *stream = (CUstream)&the_stream;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    *event = calloc(1, sizeof **event);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    event->microseconds = now;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
    free(event);
    return CUDA_SUCCESS;
}

/* The header renames this to its second version, which the bench does not need. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop);
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop) {
    *milliseconds = (float)((stop->microseconds - start->microseconds) / 1e3);
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    capture = calloc(1, sizeof *capture);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    *graph = capture;
    capture = NULL;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
    *executable = (CUgraphExec)graph;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    for (size_t i = 0; i < ((CUgraph)executable)->count; i++) {
        launch(((CUgraph)executable)->kernels[i]);
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    free(((CUgraph)executable)->kernels);
    free(executable);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    *function = (CUfunction)&the_stream;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                        unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    REQUIRE(stream == (CUstream)&the_stream);
    launch((kernel){.who = FOREIGN});
    return CUDA_SUCCESS;
}

/* cuBLAS. */

size_t lent_bytes;

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version) {
    *version = 10203;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusName(cublasStatus_t status) {
    return "the mock's refusal";
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes) {
    lent_bytes = bytes;
    printf("# mock: cuBLAS has %zu MiB\n", bytes >> 20);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t trans_a, cublasOperation_t trans_b,
                                          int m, int n, int k, const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, long long stride_a, const void *b, cudaDataType b_type, int ldb,
                                          long long stride_b, const void *beta, void *d, cudaDataType d_type, int ldd,
                                          long long stride_d, int batches, cublasComputeType_t compute,
                                          cublasGemmAlgo_t algorithm) {
    REQUIRE(a_type == CUDA_R_32F && b_type == CUDA_R_32F && d_type == CUDA_R_32F);
    REQUIRE(compute == CUBLAS_COMPUTE_32F && algorithm == CUBLAS_GEMM_DEFAULT);
    launch((kernel){0, trans_a == CUBLAS_OP_T, trans_b == CUBLAS_OP_T, *(const float *)alpha, *(const float *)beta, a,
                    b, d, layout_of(trans_a, m, k, lda, stride_a, batches),
                    layout_of(trans_b, k, n, ldb, stride_b, batches),
                    .of_d = layout_of(false, m, n, ldd, stride_d, batches)});
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t trans_a, cublasOperation_t trans_b, int m, int n,
                            int k, const void *alpha, const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *d, cudaDataType d_type, int ldd,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    return cublasGemmStridedBatchedEx(handle, trans_a, trans_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0,
                                      beta, d, d_type, ldd, 0, 1, compute, algorithm);
}

/* librocblas. A handle's first call of each n keeps the host busy for a millisecond. */

enum { MOST_COLUMNS = 64 };

struct _rocblas_handle { /* NOLINT(bugprone-reserved-identifier) */
    bool has_seen[MOST_COLUMNS];
};

rocblas_status rocblas_create_handle(rocblas_handle *handle) {
    *handle = calloc(1, sizeof **handle);
    return rocblas_status_success;
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle) {
    free(handle);
    return rocblas_status_success;
}

rocblas_status rocblas_set_workspace(rocblas_handle handle, void *workspace, size_t bytes) {
    printf("# mock: crocBLAS has %zu MiB\n", bytes >> 20);
    return rocblas_status_success;
}

const char *crocblas_device_name(rocblas_handle handle) {
    return "Mock";
}

const char *crocblas_device_target(rocblas_handle handle) {
    return "sm_90a";
}

rocblas_status rocblas_gemm_strided_batched_ex(
    rocblas_handle handle, rocblas_operation trans_a, rocblas_operation trans_b, rocblas_int m, rocblas_int n,
    rocblas_int k, const void *alpha, const void *a, rocblas_datatype a_type, rocblas_int lda, rocblas_stride stride_a,
    const void *b, rocblas_datatype b_type, rocblas_int ldb, rocblas_stride stride_b, const void *beta, const void *c,
    rocblas_datatype c_type, rocblas_int ldc, rocblas_stride stride_c, void *d, rocblas_datatype d_type,
    rocblas_int ldd, rocblas_stride stride_d, rocblas_int batches, rocblas_datatype compute,
    rocblas_gemm_algo algorithm, int32_t solution, uint32_t flags) {
    REQUIRE(n < MOST_COLUMNS);
    if (!handle->has_seen[n]) {
        handle->has_seen[n] = true;
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    bool turns_a = trans_a != rocblas_operation_none;
    bool turns_b = trans_b != rocblas_operation_none;
    launch((kernel){OURS, turns_a, turns_b, *(const float *)alpha, *(const float *)beta, a, b, d,
                    layout_of(turns_a, m, k, lda, stride_a, batches), layout_of(turns_b, k, n, ldb, stride_b, batches),
                    .of_d = layout_of(false, m, n, ldd, stride_d, batches)});
    return rocblas_status_success;
}

/* The linker gives this the names of the calls that need only succeed. */
int mock_succeed(void);
int mock_succeed(void) {
    return 0;
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */
