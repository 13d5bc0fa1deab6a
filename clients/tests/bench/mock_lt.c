/* The mock's cuBLASLt and libhipblaslt. A descriptor is a kernel that lacks its operands. */
#include "mock.h"

#include <hipblaslt/hipblaslt.h>
#include <string.h>

/* The parameters' names are not the headers', and most are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */

static void take(void *member, size_t expected, const void *value, size_t bytes) {
    REQUIRE(bytes == expected);
    memcpy(member, value, bytes);
}

static int32_t word_of(const void *value, size_t bytes) {
    int32_t word = 0;
    take(&word, sizeof word, value, bytes);
    return word;
}

/* Both libraries' Matmul, with its arguments in their order. */
static void launch_product(int who, const void *descriptor, const void *alpha, const void *a, const void *of_a,
                           const void *b, const void *of_b, const void *beta, void *d, const void *of_d) {
    kernel g = *(const kernel *)descriptor;
    g.who = who;
    g.alpha = *(const float *)alpha;
    g.beta = *(const float *)beta;
    g.a = a;
    g.b = b;
    g.d = d;
    g.of_a = *(const layout *)of_a;
    g.of_b = *(const layout *)of_b;
    g.of_d = *(const layout *)of_d;
    launch(g);
}

static bool is_lent(const void *workspace, size_t bytes, const void *stream) {
    return workspace && bytes == lent_bytes && stream == &the_stream;
}

/* The linker gives this the names of the calls that destroy. */
int mock_free(void *object);
int mock_free(void *object) {
    free(object);
    return 0;
}

/* cuBLASLt. */

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *descriptor, cublasComputeType_t compute,
                                        cudaDataType_t scalar_type) {
    REQUIRE(compute == CUBLAS_COMPUTE_32F && scalar_type == CUDA_R_32F);
    *descriptor = calloc(1, sizeof(kernel) + sizeof **descriptor);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t descriptor, cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes) {
    kernel *g = (kernel *)descriptor;
    switch (attribute) {
    case CUBLASLT_MATMUL_DESC_TRANSA:
        g->trans_a = word_of(value, bytes) == CUBLAS_OP_T;
        break;
    case CUBLASLT_MATMUL_DESC_TRANSB:
        g->trans_b = word_of(value, bytes) == CUBLAS_OP_T;
        break;
    case CUBLASLT_MATMUL_DESC_EPILOGUE:
        take(&g->epilogue, sizeof(uint32_t), value, bytes);
        break;
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER:
        take((void *)&g->bias, sizeof(void *), value, bytes);
        break;
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE:
        REQUIRE(word_of(value, bytes) == CUDA_R_16BF);
        break;
    case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER:
    case CUBLASLT_MATMUL_DESC_B_SCALE_POINTER:
        take((void *)&g->scales[attribute == CUBLASLT_MATMUL_DESC_B_SCALE_POINTER], sizeof(void *), value, bytes);
        break;
    case CUBLASLT_MATMUL_DESC_A_SCALE_MODE:
    case CUBLASLT_MATMUL_DESC_B_SCALE_MODE:
        take(&g->scale_modes[attribute == CUBLASLT_MATMUL_DESC_B_SCALE_MODE], sizeof(int32_t), value, bytes);
        break;
    case CUBLASLT_MATMUL_DESC_FAST_ACCUM:
        take(&g->fast_accum, sizeof(int8_t), value, bytes);
        puts("# mock: cuBLASLt sums fast");
        break;
    default:
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    return CUBLAS_STATUS_SUCCESS;
}

/* The linker gives this hipBLASLt's name too. */
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *matrix, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
    layout *made = malloc(sizeof *made);
    REQUIRE(made);
    *made = (layout){(int64_t)rows, (int64_t)columns, ld, 0, 1, type};
    *matrix = (cublasLtMatrixLayout_t)made;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t matrix,
                                                cublasLtMatrixLayoutAttribute_t attribute, const void *value,
                                                size_t bytes) {
    if (attribute == CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET) {
        take(&((layout *)matrix)->stride, sizeof(int64_t), value, bytes);
    } else {
        REQUIRE(attribute == CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT);
        ((layout *)matrix)->batches = word_of(value, bytes);
    }
    return CUBLAS_STATUS_SUCCESS;
}

/* A preference keeps its attributes by their numbers. */
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
    *preference = calloc(2, sizeof **preference);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute, const void *value,
                                                    size_t bytes) {
    bool is_limit = attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES;
    take((uint64_t *)preference + attribute, is_limit ? sizeof(uint64_t) : sizeof(uint32_t), value, bytes);
    return CUBLAS_STATUS_SUCCESS;
}

/* It serves no problem of one row, and FP8 only as TN. */
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *count) {
    const uint64_t *preferred = (const uint64_t *)preference;
    const kernel *g = (const kernel *)descriptor;
    const layout *of_a = (const layout *)a;
    const layout *of_d = (const layout *)d;
    REQUIRE(wanted == ALGORITHMS && preferred[CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] == lent_bytes);
    REQUIRE(memcmp(c, d, sizeof *of_d) == 0);
    REQUIRE((uint64_t)of_a->stride * sizeof(float) % preferred[CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES] == 0);
    REQUIRE((uint64_t)of_d->stride * sizeof(float) % preferred[CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES] == 0);
    REQUIRE((g->scales[0] || !g->scale_modes[0]) && (g->bias || !(g->epilogue & CUBLASLT_EPILOGUE_BIAS)));
    if (of_d->rows == 1 || (of_a->type >= CUDA_R_8F_E4M3 && (!g->trans_a || g->trans_b))) {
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
    REQUIRE(c == d && of_c == of_d && is_lent(workspace, bytes, stream));
    if (algorithm->data[7] == REFUSED) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    launch_product((int)algorithm->data[7], descriptor, alpha, a, of_a, b, of_b, beta, d, of_d);
    return CUBLAS_STATUS_SUCCESS;
}

/* libhipblaslt, with one algorithm. */

hipblasStatus_t hipblasLtGetGitRevision(hipblasLtHandle_t handle, char *revision) {
    memcpy(revision, getenv("MOCK_AMD") ? "abcde" : "croc-", sizeof "croc-");
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatmulDescCreate(hipblasLtMatmulDesc_t *descriptor, hipblasComputeType_t compute,
                                          hipDataType scalar_type) {
    *descriptor = calloc(1, sizeof(kernel) + sizeof **descriptor);
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t descriptor,
                                                hipblasLtMatmulDescAttributes_t attribute, const void *value,
                                                size_t bytes) {
    static const cublasLtMatmulDescAttributes_t counterparts[CROCBLAS_MATMUL_DESC_FAST_ACCUM + 1] = {
        [HIPBLASLT_MATMUL_DESC_EPILOGUE] = CUBLASLT_MATMUL_DESC_EPILOGUE,
        [HIPBLASLT_MATMUL_DESC_BIAS_POINTER] = CUBLASLT_MATMUL_DESC_BIAS_POINTER,
        [HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER] = CUBLASLT_MATMUL_DESC_A_SCALE_POINTER,
        [HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER] = CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
        [HIPBLASLT_MATMUL_DESC_A_SCALE_MODE] = CUBLASLT_MATMUL_DESC_A_SCALE_MODE,
        [HIPBLASLT_MATMUL_DESC_B_SCALE_MODE] = CUBLASLT_MATMUL_DESC_B_SCALE_MODE};
    kernel *g = (kernel *)descriptor;
    if (attribute <= HIPBLASLT_MATMUL_DESC_TRANSB) {
        *(attribute ? &g->trans_b : &g->trans_a) = word_of(value, bytes) == HIPBLAS_OP_T;
    } else if (attribute == CROCBLAS_MATMUL_DESC_FAST_ACCUM && word_of(value, bytes)) {
        g->fast_accum = true;
        puts("# mock: hipBLASLt sums fast");
    } else if (counterparts[attribute]) {
        cublasLtMatmulDescSetAttribute((cublasLtMatmulDesc_t)descriptor, counterparts[attribute], value, bytes);
    }
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatmulAlgoGetHeuristic(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t descriptor,
                                                hipblasLtMatrixLayout_t a, hipblasLtMatrixLayout_t b,
                                                hipblasLtMatrixLayout_t c, hipblasLtMatrixLayout_t d,
                                                hipblasLtMatmulPreference_t preference, int wanted,
                                                hipblasLtMatmulHeuristicResult_t results[], int *count) {
    results[0] = (hipblasLtMatmulHeuristicResult_t){.wavesCount = 1};
    *count = 1;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatmul(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t descriptor, const void *alpha,
                                const void *a, hipblasLtMatrixLayout_t of_a, const void *b,
                                hipblasLtMatrixLayout_t of_b, const void *beta, const void *c,
                                hipblasLtMatrixLayout_t of_c, void *d, hipblasLtMatrixLayout_t of_d,
                                const hipblasLtMatmulAlgo_t *algorithm, void *workspace, size_t bytes,
                                hipStream_t stream) {
    REQUIRE(c == d && is_lent(workspace, bytes, stream));
    launch_product(OURS, descriptor, alpha, a, of_a, b, of_b, beta, d, of_d);
    return HIPBLAS_STATUS_SUCCESS;
}

/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter,readability-inconsistent-declaration-parameter-name)
 */
