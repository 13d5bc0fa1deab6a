/* A user's program, as PyTorch runs a Linear layer with a ReLU. Under WITHOUT_BIAS it leaves the bias null. */
#include <hipblaslt/hipblaslt.h>

#include <stdio.h>
#include <stdlib.h>

#ifndef HIPBLASLT_HAS_HIP
enum { hipMemcpyDefault = 4 };
int hipMalloc(void **memory, size_t bytes);
int hipMemcpy(void *to, const void *from, size_t bytes, int kind);
#endif

int main(void) {
    enum { A = 0, B = 4, BIAS = 8, D = 12, WORKSPACE = 64, COUNT = 1 << 14 };
    static float host[COUNT] = {1, 2, 3, 4, 5, 6, 7, 8, -30, 1};
    const size_t workspace_bytes = (COUNT - WORKSPACE) * sizeof(float);
    const float one = 1;
    const float zero = 0;
    const hipblasLtEpilogue_t epilogue = HIPBLASLT_EPILOGUE_RELU_BIAS;
    float *device = NULL;
    hipblasLtHandle_t handle = NULL;
    hipblasLtMatrixLayout_t layout = NULL;
    hipblasLtMatmulDesc_t matmul = NULL;
    hipblasLtMatmulPreference_t preference = NULL;
    hipblasLtMatmulHeuristicResult_t best;
    int count = 0;
    if (hipMalloc((void **)&device, sizeof host) || hipMemcpy(device, host, sizeof host, hipMemcpyDefault)) {
        return 1;
    }
    const float *bias = getenv("WITHOUT_BIAS") ? NULL : device + BIAS;
    int failed =
        hipblasLtCreate(&handle) || hipblasLtMatrixLayoutCreate(&layout, HIP_R_32F, 2, 2, 2) ||
        hipblasLtMatmulDescCreate(&matmul, HIPBLAS_COMPUTE_32F, HIP_R_32F) ||
        hipblasLtMatmulDescSetAttribute(matmul, HIPBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue) ||
        hipblasLtMatmulDescSetAttribute(matmul, HIPBLASLT_MATMUL_DESC_BIAS_POINTER, (const void *)&bias, sizeof bias) ||
        hipblasLtMatmulPreferenceCreate(&preference) ||
        hipblasLtMatmulPreferenceSetAttribute(preference, HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_bytes,
                                              sizeof workspace_bytes) ||
        hipblasLtMatmulAlgoGetHeuristic(handle, matmul, layout, layout, layout, layout, preference, 1, &best, &count) ||
        count != 1 ||
        hipblasLtMatmul(handle, matmul, &one, device + A, layout, device + B, layout, &zero, NULL, layout, device + D,
                        layout, &best.algo, device + WORKSPACE, workspace_bytes, NULL) ||
        hipMemcpy(host, device, WORKSPACE * sizeof(float), hipMemcpyDefault);
    printf("product %g %g %g %g\n", host[D], host[D + 1], host[D + 2], host[D + 3]);
    return hipblasLtMatmulPreferenceDestroy(preference) || hipblasLtMatmulDescDestroy(matmul) ||
           hipblasLtMatrixLayoutDestroy(layout) || hipblasLtDestroy(handle) || failed;
}
