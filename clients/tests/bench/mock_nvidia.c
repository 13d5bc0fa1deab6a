/* Stands in for the CUDA driver, cuBLAS, cuBLASLt and librocblas, so that the bench's comparisons can be tested without
 * a GPU. It is compiled against NVIDIA's headers, and so holds the bench's own prototypes and constants to them.
 *
 * An f32 GEMM is computed on the host, and moves a virtual clock by a time that depends only on who runs it. The
 * algorithm whose number is in MOCK_WRONG gives a wrong result; 0 is cuBLAS's default, and -1 is librocblas. */
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <rocblas/crocblas.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>

/* The parameters' names are not the headers', and most are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */

enum { OURS = -1, FOREIGN = -2, ALGORITHMS = 16, FASTEST = 11, REFUSED = 3, L2_BYTES = 16 << 10 };

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs("mock: not so: " #condition "\n", stderr), abort()))

typedef struct {
    int64_t rows, columns, ld, stride;
    int32_t batches;
} layout;

typedef struct {
    int who;
    bool trans_a, trans_b;
    float alpha, beta;
    const float *a, *b;
    float *d;
    layout of_a, of_b, of_d;
} kernel;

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

static float element(const float *x, const layout *of, bool is_transposed, int64_t batch, int64_t i, int64_t j) {
    return x[batch * of->stride + (is_transposed ? j + i * of->ld : i + j * of->ld)];
}

static void multiply(const kernel *g) {
    const char *wrong = getenv("MOCK_WRONG");
    int64_t k = g->trans_a ? g->of_a.rows : g->of_a.columns;
    for (int64_t batch = 0; batch < g->of_d.batches; batch++) {
        for (int64_t place = 0; place < g->of_d.rows * g->of_d.columns; place++) {
            int64_t i = place % g->of_d.rows;
            int64_t j = place / g->of_d.rows;
            float sum = wrong && strtol(wrong, NULL, 10) == g->who ? 1 : 0;
            for (int64_t l = 0; l < k; l++) {
                sum +=
                    element(g->a, &g->of_a, g->trans_a, batch, i, l) * element(g->b, &g->of_b, g->trans_b, batch, l, j);
            }
            float *d = &g->d[batch * g->of_d.stride + i + j * g->of_d.ld];
            *d = g->alpha * sum + (g->beta == 0 ? 0 : g->beta * *d);
        }
    }
}

static void launch(kernel next) {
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
    return (layout){is_transposed ? columns : rows, is_transposed ? rows : columns, ld, stride, batches};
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

static char the_stream;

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

static size_t lent_bytes;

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
                    layout_of(trans_b, k, n, ldb, stride_b, batches), layout_of(false, m, n, ldd, stride_d, batches)});
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t trans_a, cublasOperation_t trans_b, int m, int n,
                            int k, const void *alpha, const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *d, cudaDataType d_type, int ldd,
                            cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    return cublasGemmStridedBatchedEx(handle, trans_a, trans_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb, 0,
                                      beta, d, d_type, ldd, 0, 1, compute, algorithm);
}

/* cuBLASLt. Each descriptor keeps its attributes by their numbers, a layout its extents too. */

static cublasStatus_t set_attribute(uint64_t data[], unsigned slot, const void *value, size_t bytes, size_t expected) {
    REQUIRE(bytes == expected);
    memcpy(&data[slot], value, bytes);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *descriptor, cublasComputeType_t compute,
                                        cudaDataType_t scalar_type) {
    REQUIRE(compute == CUBLAS_COMPUTE_32F && scalar_type == CUDA_R_32F);
    *descriptor = calloc(1, sizeof **descriptor);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t descriptor, cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes) {
    return set_attribute(descriptor->data, attribute, value, bytes, sizeof(int32_t));
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *matrix, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
    *matrix = malloc(sizeof **matrix);
    REQUIRE(*matrix && type == CUDA_R_32F);
    **matrix = (cublasLtMatrixLayoutOpaque_t){{[CUBLASLT_MATRIX_LAYOUT_ROWS] = rows,
                                               [CUBLASLT_MATRIX_LAYOUT_COLS] = columns,
                                               [CUBLASLT_MATRIX_LAYOUT_LD] = (uint64_t)ld}};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t matrix,
                                                cublasLtMatrixLayoutAttribute_t attribute, const void *value,
                                                size_t bytes) {
    bool is_stride = attribute == CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET;
    REQUIRE(is_stride || attribute == CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
    return set_attribute(matrix->data, attribute, value, bytes, is_stride ? sizeof(int64_t) : sizeof(int32_t));
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
    *preference = calloc(2, sizeof **preference);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute, const void *value,
                                                    size_t bytes) {
    bool is_limit = attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES;
    return set_attribute((uint64_t *)preference, attribute, value, bytes,
                         is_limit ? sizeof(uint64_t) : sizeof(uint32_t));
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t descriptor) {
    free(descriptor);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t matrix) {
    free(matrix);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
    free(preference);
    return CUBLAS_STATUS_SUCCESS;
}

static layout read_layout(const cublasLtMatrixLayoutOpaque_t *matrix) {
    const int64_t *data = (const int64_t *)matrix->data;
    return (layout){data[CUBLASLT_MATRIX_LAYOUT_ROWS], data[CUBLASLT_MATRIX_LAYOUT_COLS],
                    data[CUBLASLT_MATRIX_LAYOUT_LD], data[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET],
                    (int32_t)data[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT]};
}

/* It serves no problem of one row. */
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *count) {
    const uint64_t *preferred = (const uint64_t *)preference;
    REQUIRE(wanted == ALGORITHMS && preferred[CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] == lent_bytes);
    REQUIRE(memcmp(c, d, sizeof *d) == 0);
    REQUIRE((uint64_t)read_layout(a).stride * sizeof(float) % preferred[CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES] ==
            0);
    REQUIRE((uint64_t)read_layout(d).stride * sizeof(float) % preferred[CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES] ==
            0);
    if (read_layout(d).rows == 1) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    for (*count = 0; *count < wanted; ++*count) {
        results[*count] = (cublasLtMatmulHeuristicResult_t){{{[7] = (uint64_t)*count + 1}}, .wavesCount = 1};
    }
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void *alpha,
                              const void *a, cublasLtMatrixLayout_t of_a, const void *b, cublasLtMatrixLayout_t of_b,
                              const void *beta, const void *c, cublasLtMatrixLayout_t of_c, void *d,
                              cublasLtMatrixLayout_t of_d, const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                              size_t bytes, cudaStream_t stream) {
    REQUIRE(c == d && of_c == of_d && workspace && bytes == lent_bytes && stream == (cudaStream_t)&the_stream);
    if (algorithm->data[7] == REFUSED) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    launch((kernel){(int)algorithm->data[7], descriptor->data[CUBLASLT_MATMUL_DESC_TRANSA] == CUBLAS_OP_T,
                    descriptor->data[CUBLASLT_MATMUL_DESC_TRANSB] == CUBLAS_OP_T, *(const float *)alpha,
                    *(const float *)beta, a, b, d, read_layout(of_a), read_layout(of_b), read_layout(of_d)});
    return CUBLAS_STATUS_SUCCESS;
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
                    layout_of(false, m, n, ldd, stride_d, batches)});
    return rocblas_status_success;
}

/* The linker gives this the names of the calls that need only succeed. */
int mock_succeed(void);
int mock_succeed(void) {
    return 0;
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */
