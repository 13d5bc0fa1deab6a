// A mixture-of-experts layer on hipblaslt_ext::GroupedGemm, behind C functions that compare.py can call.
#include <hipblaslt/hipblaslt-ext.hpp>

#include <cstdio>
#include <memory>
#include <vector>

// As compare.py's Description. Each expert has `outputs` rows of `inputs` weights. Tokens are rows too, in the order of
// their experts. With scales, one for each row, weights and tokens are E4M3, and otherwise bf16 as the result is.
struct Description {
    int64_t experts, outputs, inputs, fast_accum, workspace_bytes;
    const int64_t *counts;
    char *weights, *tokens, *result;
    float *weight_scales, *token_scales;
    void *workspace;
};

namespace {

constexpr int64_t result_bytes = 2;

struct Refusal {
    const char *action;
    hipblasStatus_t status;
};

void require(hipblasStatus_t status, const char *action) {
    if (status != HIPBLAS_STATUS_SUCCESS) {
        throw Refusal{action, status};
    }
}

template <typename Object> using Owned = std::unique_ptr<Object, hipblasStatus_t (*)(Object *)>;

Owned<hipblasLtMatrixLayoutOpaque_t> layout_of(hipDataType type, int64_t rows, int64_t columns) {
    hipblasLtMatrixLayout_t layout = nullptr;
    require(hipblasLtMatrixLayoutCreate(&layout, type, rows, columns, rows), "create a layout");
    return {layout, hipblasLtMatrixLayoutDestroy};
}

template <typename Value>
void set(hipblasLtMatmulDesc_t matmul, hipblasLtMatmulDescAttributes_t attribute, Value value) {
    require(hipblasLtMatmulDescSetAttribute(matmul, attribute, &value, sizeof value), "set an attribute");
}

Owned<hipblasLtMatmulDescOpaque_t> descriptor_of(const Description &layer) {
    hipblasLtMatmulDesc_t matmul = nullptr;
    require(hipblasLtMatmulDescCreate(&matmul, HIPBLAS_COMPUTE_32F, HIP_R_32F), "create a descriptor");
    Owned<hipblasLtMatmulDescOpaque_t> owned(matmul, hipblasLtMatmulDescDestroy);
    set(matmul, HIPBLASLT_MATMUL_DESC_TRANSA, HIPBLAS_OP_T);
    if (layer.weight_scales) {
        set(matmul, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE, HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
        set(matmul, HIPBLASLT_MATMUL_DESC_B_SCALE_MODE, HIPBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
        set(matmul, HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER, layer.weight_scales);
        set(matmul, HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER, layer.token_scales);
        set(matmul, CROCBLAS_MATMUL_DESC_FAST_ACCUM, static_cast<int32_t>(layer.fast_accum));
    }
    return owned;
}

// Only the device knows a router's choices, so the host tells the library no more than the mean count of tokens.
std::unique_ptr<hipblaslt_ext::GroupedGemm> plan(hipblasLtHandle_t handle, const Description &layer) {
    int64_t total = 0;
    for (int64_t expert = 0; expert < layer.experts; expert++) {
        total += layer.counts[expert];
    }
    const int64_t mean = (total + layer.experts - 1) / layer.experts;
    const hipDataType type = layer.weight_scales ? HIP_R_8F_E4M3 : HIP_R_16BF;
    const auto matmul = descriptor_of(layer);
    const auto of_a = layout_of(type, layer.inputs, layer.outputs);
    const auto of_b = layout_of(type, layer.inputs, mean);
    const auto of_d = layout_of(HIP_R_16BF, layer.outputs, mean);
    float alpha = 1;
    float beta = 0;
    const auto count = static_cast<size_t>(layer.experts);
    std::vector<hipblasLtMatmulDesc_t> matmuls(count, matmul.get());
    std::vector<hipblasLtMatrixLayout_t> a_layouts(count, of_a.get()), b_layouts(count, of_b.get()),
        d_layouts(count, of_d.get());
    std::vector<void *> alphas(count, &alpha), betas(count, &beta), a(count, layer.weights), b(count, layer.tokens),
        d(count, layer.result);
    auto gemm = std::make_unique<hipblaslt_ext::GroupedGemm>(handle, HIPBLAS_OP_T, HIPBLAS_OP_N, type, type, HIP_R_16BF,
                                                             HIP_R_16BF, HIPBLAS_COMPUTE_32F);
    require(gemm->setProblem(matmuls, alphas, a, a_layouts, b, b_layouts, betas, d, d_layouts, d, d_layouts),
            "set the problem");
    hipblaslt_ext::GemmPreference preference;
    preference.setMaxWorkspaceBytes(layer.workspace_bytes);
    std::vector<hipblasLtMatmulHeuristicResult_t> algorithms;
    require(gemm->algoGetHeuristic(1, preference, algorithms), "rank the algorithms");
    require(algorithms.empty() ? HIPBLAS_STATUS_NOT_SUPPORTED : HIPBLAS_STATUS_SUCCESS, "find an algorithm");
    gemm->setMaxWorkspaceBytes(layer.workspace_bytes);
    require(gemm->initialize(algorithms[0].algo, layer.workspace), "initialize");
    return gemm;
}

void route(const Description &layer, hipblaslt_ext::UserArguments *records) {
    const int64_t row_bytes = layer.inputs * (layer.weight_scales ? 1 : 2);
    int64_t first = 0;
    for (int64_t expert = 0; expert < layer.experts; first += layer.counts[expert++]) {
        hipblaslt_ext::UserArguments &record = records[expert];
        record.n = static_cast<uint32_t>(layer.counts[expert]);
        record.a = layer.weights + expert * layer.outputs * row_bytes;
        record.b = layer.tokens + first * row_bytes;
        record.c = record.d = layer.result + first * layer.outputs * result_bytes;
        if (layer.weight_scales) {
            record.scaleA = layer.weight_scales + expert * layer.outputs;
            record.scaleB = layer.token_scales + first;
        }
    }
}

} // namespace

extern "C" {

size_t layer_record_bytes() {
    return sizeof(hipblaslt_ext::UserArguments);
}

// Writes a record for each expert, for the caller to copy to the device. Null after a message.
hipblaslt_ext::GroupedGemm *layer_create(hipblasLtHandle_t handle, const Description *layer,
                                         hipblaslt_ext::UserArguments *records) {
    try {
        auto gemm = plan(handle, *layer);
        require(gemm->getDefaultValueForDeviceUserArguments(records), "write the records");
        route(*layer, records);
        return gemm.release();
    } catch (const Refusal &refusal) {
        std::fprintf(stderr, "hipBLASLt cannot %s: status %d\n", refusal.action, refusal.status);
        return nullptr;
    }
}

int layer_run(hipblaslt_ext::GroupedGemm *gemm, void *device_records, hipStream_t stream) {
    return gemm->run(device_records, stream);
}

void layer_destroy(hipblaslt_ext::GroupedGemm *gemm) {
    delete gemm;
}
}
