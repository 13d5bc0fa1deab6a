// Every epilogue, scale mode, type and order of hipblasLtMatmul, on each way that a fused GEMM can run.
#include "matmul_trial.h"

#include <hipblaslt/hipblaslt-ext.hpp>
#include <rocblas/crocblas.h>

extern "C" {
#include "gpu.h"
}

#include <cstring>
#include <string>
#include <vector>

namespace {

constexpr uint32_t aux_bit = 128, drelu = 136, drelu_bgrad = 152;

constexpr hipDataType fp8_types[] = {HIP_R_8F_E4M3, HIP_R_8F_E5M2, HIP_R_8F_E4M3_FNUZ, HIP_R_8F_E5M2_FNUZ};

constexpr uint32_t epilogues[] = {HIPBLASLT_EPILOGUE_DEFAULT,
                                  HIPBLASLT_EPILOGUE_RELU,
                                  HIPBLASLT_EPILOGUE_BIAS,
                                  HIPBLASLT_EPILOGUE_RELU_BIAS,
                                  HIPBLASLT_EPILOGUE_GELU,
                                  HIPBLASLT_EPILOGUE_GELU_BIAS,
                                  HIPBLASLT_EPILOGUE_RELU_AUX,
                                  HIPBLASLT_EPILOGUE_RELU_AUX_BIAS,
                                  HIPBLASLT_EPILOGUE_GELU_AUX,
                                  HIPBLASLT_EPILOGUE_GELU_AUX_BIAS,
                                  HIPBLASLT_EPILOGUE_DGELU,
                                  HIPBLASLT_EPILOGUE_DGELU_BGRAD,
                                  HIPBLASLT_EPILOGUE_BGRADA,
                                  HIPBLASLT_EPILOGUE_BGRADB,
                                  HIPBLASLT_EPILOGUE_SWISH_EXT,
                                  HIPBLASLT_EPILOGUE_SWISH_BIAS_EXT,
                                  HIPBLASLT_EPILOGUE_CLAMP_EXT,
                                  HIPBLASLT_EPILOGUE_CLAMP_BIAS_EXT,
                                  HIPBLASLT_EPILOGUE_CLAMP_AUX_EXT,
                                  HIPBLASLT_EPILOGUE_CLAMP_AUX_BIAS_EXT,
                                  HIPBLASLT_EPILOGUE_SIGMOID_EXT,
                                  HIPBLASLT_EPILOGUE_SIGMOID_BIAS_EXT,
                                  drelu,
                                  drelu_bgrad};

struct Variant {
    std::string name;
    Matmul problem;
    hipDataType multiplied; // the type of the kernel under it
    bool is_fusable = false;
};

Matmul scaled(hipDataType a, hipblasLtMatmulMatrixScale_t a_scale, hipDataType b,
              hipblasLtMatmulMatrixScale_t b_scale) {
    Matmul p;
    p.a = {a, HIPBLAS_OP_T, a_scale};
    p.b = {b, HIPBLAS_OP_N, b_scale};
    p.epilogue = HIPBLASLT_EPILOGUE_BIAS;
    return p;
}

// The epilogues are in f32, whose tails are worth cutting off at the smallest sizes.
std::vector<Variant> variants() {
    std::vector<Variant> all;
    for (uint32_t epilogue : epilogues) {
        Matmul p;
        p.everywhere(HIP_R_32F).epilogue = epilogue;
        p.beta = epilogue == HIPBLASLT_EPILOGUE_BIAS ? 0 : p.beta;
        all.push_back({"epilogue_" + std::to_string(epilogue), p, HIP_R_32F, !(epilogue & aux_bit)});
    }
    Matmul p = scaled(HIP_R_32F, scalar, HIP_R_32F, scalar);
    p.scales_c = p.scales_d = p.has_amax = true;
    p.d = HIP_R_8F_E4M3;
    all.push_back({"scalar_scales", p, HIP_R_32F});
    p = scaled(HIP_R_32F, outer, HIP_R_32F, outer);
    p.pointer_mode = HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    all.push_back({"outer_scales", p, HIP_R_32F});
    all.push_back({"mx_scales", scaled(HIP_R_8F_E4M3, mx, e2m1, mx), HIP_R_16BF, true});
    all.push_back({"block_scales", scaled(HIP_R_8F_E4M3, blocks_128, HIP_R_8F_E5M2, lines_128), HIP_R_32F});
    return all;
}

// An aligned operand, for a call that only plans.
alignas(256) char any[1];

// Whether the selector cuts a tail off this product into f32, as rocBLAS's face on the same core explains it.
bool has_fused_tail(const Matmul &p, hipDataType type) {
    rocblas_handle handle = nullptr;
    char *text = nullptr;
    size_t bytes = 0;
    FILE *explanation = open_memstream(&text, &bytes);
    auto factor = type == HIP_R_32F ? rocblas_datatype_f32_r : rocblas_datatype_bf16_r;
    const float alpha = 1, beta = 0;
    EXPECT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
    crocblas_explain(handle, explanation);
    rocblas_start_device_memory_size_query(handle);
    rocblas_gemm_ex_64(handle, rocblas_operation_transpose, rocblas_operation_none, p.m, p.n, p.k, &alpha, any, factor,
                       p.k, any, factor, p.k, &beta, any, rocblas_datatype_f32_r, p.m, any, rocblas_datatype_f32_r, p.m,
                       rocblas_datatype_f32_r, rocblas_gemm_algo_standard, 0, 0);
    rocblas_destroy_handle(handle);
    fclose(explanation);
    bool is_cut = std::strstr(text, "run apart");
    free(text);
    return is_cut;
}

// With ample workspace, only a tail's cut makes the accumulators under an aux output take less than all of D.
bool has_staged_tail(const Matmul &p, hipDataType type) {
    hipblasLtHandle_t handle = nullptr;
    EXPECT_EQ(hipblasLtCreate(&handle), HIPBLAS_STATUS_SUCCESS);
    const bool scales_blocks = type == HIP_R_8F_E4M3;
    const hipDataType output = scales_blocks ? p.d : type;
    hipblaslt_ext::Gemm gemm(handle, HIPBLAS_OP_T, HIPBLAS_OP_N, type, type, output, output, HIPBLAS_COMPUTE_32F);
    hipblaslt_ext::GemmEpilogue epilogue;
    hipblaslt_ext::GemmInputs inputs;
    hipblaslt_ext::GemmPreference preference;
    std::vector<hipblasLtMatmulHeuristicResult_t> best;
    const float alpha = 1, beta = 0;
    epilogue.setMode(HIPBLASLT_EPILOGUE_RELU_AUX);
    inputs.setAlpha(&alpha);
    inputs.setBeta(&beta);
    inputs.setA(any);
    inputs.setB(any);
    inputs.setD(any);
    inputs.setAux(any);
    if (scales_blocks) {
        epilogue.setScalingAType(p.a.scale);
        epilogue.setScalingBType(p.b.scale);
        inputs.setScaleA(any);
        inputs.setScaleB(any);
    }
    preference.setMaxWorkspaceBytes(p.workspace_bytes);
    EXPECT_EQ(gemm.setProblem(p.m, p.n, p.k, 1, epilogue, inputs), HIPBLAS_STATUS_SUCCESS);
    EXPECT_EQ(gemm.algoGetHeuristic(1, preference, best), HIPBLAS_STATUS_SUCCESS);
    EXPECT_EQ(hipblasLtDestroy(handle), HIPBLAS_STATUS_SUCCESS);
    return best.at(0).workspaceSize < size_t(p.m * p.n) * sizeof(float);
}

class Ways : public testing::TestWithParam<Variant> {
  protected:
    void SetUp() override {
        ASSERT_GT(gpu_open(), 0);
    }
    Matmul p = GetParam().problem;
};

TEST_P(Ways, Batches) {
    p.batches = 3;
    p.k = 160;
    EXPECT_FALSE(check(p).is_portable);
}

TEST_P(Ways, NoWorkspace) {
    p.batches = 2;
    p.k = 160;
    p.workspace_bytes = 0;
    check(p);
}

TEST_P(Ways, SplitK) {
    p.batches = 2;
    p.k = p.a.scale == mx ? 1056 : 416; // more than any tile's
    p.splits = 3;
    check(p);
}

// The workspace holds a part of one batch, on any device.
TEST_P(Ways, Panels) {
    int64_t side = 64;
    while (side * side * 8 < int64_t{gpu_compute_units()} * 64 * 64) {
        side *= 2;
    }
    p.m = p.n = 2 * side + 3;
    p.k = 32;
    p.batches = 2;
    p.workspace_bytes = size_t(side * side * 12);
    EXPECT_FALSE(check(p).is_portable);
}

// Gives the problem the least work at which the selector cuts off a tail.
bool find_tail(Matmul &p, hipDataType type, bool (*has_tail)(const Matmul &, hipDataType)) {
    p.gap = 0;
    p.workspace_bytes = size_t{1} << 30;
    for (int64_t work = 1 << 24; work <= int64_t{1} << 38; work += work / 4) {
        for (p.k = 4096; p.k >= 256; p.k /= 2) {
            for (p.m = 64; p.m <= 4096; p.m += p.m / (p.m % 3 ? 2 : 3)) {
                p.n = work / p.k / p.m / 16 * 16;
                if (p.n >= p.m && has_tail(p, type)) {
                    return true;
                }
            }
        }
    }
    return false;
}

// The two kinds of epilogue are priced apart, and so have their tails at different shapes.
TEST_P(Ways, RemainderCut) {
    ASSERT_TRUE(find_tail(p, GetParam().multiplied, GetParam().is_fusable ? has_fused_tail : has_staged_tail));
    check(p);
}

INSTANTIATE_TEST_SUITE_P(Matmul, Ways, testing::ValuesIn(variants()),
                         [](const auto &named) { return named.param.name; });

void check_tail_of_block_scales(hipblasLtMatmulMatrixScale_t a, hipblasLtMatmulMatrixScale_t b) {
    if (kernels_named("gemm_f8_", KERNEL_SCALES_BLOCKS).empty()) {
        GTEST_SKIP() << "the device has no kernel that scales blocks";
    }
    Matmul p = scaled(HIP_R_8F_E4M3, a, HIP_R_8F_E4M3, b);
    p.epilogue = HIPBLASLT_EPILOGUE_RELU_AUX;
    p.beta = 0;
    p.row_step = 61;
    ASSERT_TRUE(find_tail(p, HIP_R_8F_E4M3, has_staged_tail));
    EXPECT_EQ(kernel_mode_of(check(p).kernel.c_str()), KERNEL_SCALES_BLOCKS);
}

TEST(BlockScales, TailCutsLines) {
    check_tail_of_block_scales(blocks_128, lines_128);
}

TEST(BlockScales, TailCutsSquares) {
    check_tail_of_block_scales(lines_128, blocks_128);
}

// In stages, and in the portable kernel.
void check_both(Matmul p) {
    check(p);
    p.workspace_bytes = 0;
    check(p);
}

Matmul layer(hipDataType type) {
    Matmul p;
    p.everywhere(type).epilogue = HIPBLASLT_EPILOGUE_GELU_AUX_BIAS;
    p.compute = type == HIP_R_64F ? HIPBLAS_COMPUTE_64F : HIPBLAS_COMPUTE_32F;
    p.has_amax = true;
    return p;
}

TEST(Matmul, EachFloatingType) {
    for (hipDataType type : {HIP_R_16F, HIP_R_16BF, HIP_R_64F}) {
        for (uint32_t epilogue : {HIPBLASLT_EPILOGUE_DEFAULT, HIPBLASLT_EPILOGUE_BIAS, HIPBLASLT_EPILOGUE_GELU_AUX_BIAS,
                                  HIPBLASLT_EPILOGUE_DGELU_BGRAD, HIPBLASLT_EPILOGUE_BGRADB}) {
            SCOPED_TRACE(testing::Message() << "type " << type << ", epilogue " << epilogue);
            Matmul p = layer(type);
            p.epilogue = epilogue;
            p.has_amax = epilogue > HIPBLASLT_EPILOGUE_BIAS;
            check_both(p);
        }
    }
}

TEST(Matmul, ManySplitsOfK) {
    for (uint32_t epilogue : {HIPBLASLT_EPILOGUE_GELU_BIAS, HIPBLASLT_EPILOGUE_DGELU_BGRAD}) {
        Matmul p;
        p.epilogue = epilogue;
        p.k = 2560;
        p.splits = 20;
        check(p);
    }
}

TEST(Matmul, IntegersSaturate) {
    for (hipDataType output : {HIP_R_8I, HIP_R_32I}) {
        for (uint32_t epilogue : {HIPBLASLT_EPILOGUE_DEFAULT, HIPBLASLT_EPILOGUE_RELU_BIAS}) {
            Matmul p;
            p.everywhere(HIP_R_8I).compute = HIPBLAS_COMPUTE_32I;
            p.c = p.d = output;
            p.bias = HIP_R_32I;
            p.epilogue = epilogue;
            p.alpha = 5;
            p.beta = -2;
            check_both(p);
        }
    }
}

TEST(Matmul, EachPairOf8BitFloats) {
    for (hipDataType a : fp8_types) {
        for (hipDataType b : fp8_types) {
            SCOPED_TRACE(testing::Message() << a << " times " << b);
            Matmul p = scaled(a, scalar, b, outer);
            p.d = a == b ? a : HIP_R_16F;
            p.scales_d = p.has_amax = true;
            p.alpha = a == b ? 2 : p.alpha; // so that E4M3 saturates
            check_both(p);
        }
    }
}

TEST(Matmul, EachMicroscalingFormat) {
    for (hipDataType a : {e2m1, e2m3, e3m2, HIP_R_8F_E5M2}) {
        for (hipblasOperation_t operation : {HIPBLAS_OP_N, HIPBLAS_OP_T}) {
            SCOPED_TRACE(testing::Message() << "type " << a << ", operation " << operation);
            Matmul p = scaled(a, mx, a == e2m3 ? e3m2 : a, mx);
            p.a.operation = p.b.operation = operation;
            p.m = p.n = 68;
            p.k = 96;
            p.d = p.c = HIP_R_32F;
            p.batches = 2;
            check_both(p);
        }
    }
}

TEST(Matmul, BlocksOf128WithEdges) {
    for (auto [a, b] : {std::pair{lines_128, lines_128}, {lines_128, blocks_128}, {blocks_128, lines_128}}) {
        Matmul p = scaled(HIP_R_8F_E4M3, a, HIP_R_8F_E4M3, b);
        p.m = 132;
        p.n = 136;
        p.k = 300;
        check_both(p);
    }
}

TEST(Matmul, MixedAndRoundedInputs) {
    check_both(scaled(HIP_R_16F, no_scale, HIP_R_8F_E4M3_FNUZ, scalar));
    check_both(scaled(HIP_R_8F_E5M2, outer, HIP_R_16BF, no_scale));
    for (hipDataType rounding : fp8_types) {
        Matmul p = scaled(HIP_R_16F, scalar, rounding, scalar);
        p.a.rounding = rounding;
        check_both(p);
    }
}

TEST(Matmul, EachOrderAndTranspose) {
    for (int choice = 0; choice < 64; choice++) {
        SCOPED_TRACE(choice);
        const uint32_t some[] = {HIPBLASLT_EPILOGUE_BIAS, HIPBLASLT_EPILOGUE_RELU_AUX_BIAS,
                                 HIPBLASLT_EPILOGUE_DGELU_BGRAD, HIPBLASLT_EPILOGUE_DEFAULT, HIPBLASLT_EPILOGUE_BGRADA};
        Matmul p;
        p.m = 21;
        p.k = 19;
        p.gap = choice % 3;
        p.epilogue = some[choice % 5];
        p.beta = choice % 7 < 2 ? 0 : p.beta;
        p.a.operation = choice & 1 ? HIPBLAS_OP_T : HIPBLAS_OP_N;
        p.b.operation = choice & 2 ? HIPBLAS_OP_T : HIPBLAS_OP_N;
        int bit = 2;
        for (hipblasLtOrder_t *order : {&p.a.order, &p.b.order, &p.c_order, &p.d_order}) {
            *order = choice >> bit++ & 1 ? HIPBLASLT_ORDER_ROW : HIPBLASLT_ORDER_COL;
        }
        check_both(p);
    }
}

TEST(Matmul, SwizzledWeights) {
    Matmul p = layer(HIP_R_16F);
    p.batches = 2;
    p.a.order = HIPBLASLT_ORDER_COL16_4R8;
    check_both(p);
    p = scaled(HIP_R_8F_E4M3_FNUZ, outer, HIP_R_8F_E4M3_FNUZ, outer);
    p.k = 100;
    p.a.order = p.b.order = HIPBLASLT_ORDER_COL16_4R16;
    check_both(p);
}

TEST(Matmul, ZeroScalarsReadNothing) {
    for (auto mode : {HIPBLASLT_POINTER_MODE_HOST, HIPBLASLT_POINTER_MODE_DEVICE}) {
        for (int zeros = 0; zeros < 8; zeros++) {
            SCOPED_TRACE(testing::Message() << "pointer mode " << mode << ", case " << zeros);
            Matmul p = zeros & 4 ? layer(HIP_R_16BF) : Matmul{};
            p.pointer_mode = mode;
            p.alpha = zeros & 1 ? 0 : p.alpha;
            p.beta = zeros & 2 ? 0 : p.beta;
            check_both(p);
        }
    }
}

TEST(Matmul, EmptyAndSingleExtents) {
    for (int choice = 0; choice < 27; choice++) {
        SCOPED_TRACE(choice);
        const int64_t extents[] = {0, 1, 5};
        Matmul p = layer(HIP_R_32F);
        p.m = extents[choice % 3];
        p.n = extents[choice / 3 % 3];
        p.k = extents[choice / 9];
        p.gap = 0;
        p.epilogue = choice % 2 ? HIPBLASLT_EPILOGUE_DGELU_BGRAD : HIPBLASLT_EPILOGUE_SIGMOID_BIAS_EXT;
        check_both(p);
    }
}

TEST(Matmul, NanPassesThroughAndLargeValuesDoNotMakeOne) {
    for (uint32_t epilogue : epilogues) {
        SCOPED_TRACE(epilogue);
        Matmul p = layer(HIP_R_32F);
        p.m = p.n = 9;
        p.epilogue = epilogue;
        p.alpha = 0x1p60;
        check(p);
        p.holds_nan = true;
        check(p);
    }
}

TEST(Matmul, EveryRankedAlgorithm) {
    Matmul p = layer(HIP_R_16BF);
    p.algorithms = 1000;
    EXPECT_GT(check(p).algorithms, 2);
}

// With no workspace, a kernel is ranked only if it does the whole epilogue itself.
void check_fusing_kernels(hipDataType type, int layout, int64_t extent) {
    SCOPED_TRACE(testing::Message() << "type " << type << ", layout " << layout << ", extent " << extent);
    const uint32_t activations[] = {HIPBLASLT_EPILOGUE_GELU_BIAS, HIPBLASLT_EPILOGUE_CLAMP_BIAS_EXT,
                                    HIPBLASLT_EPILOGUE_SWISH_BIAS_EXT, HIPBLASLT_EPILOGUE_SIGMOID_BIAS_EXT};
    const hipDataType outputs[] = {HIP_R_16BF, HIP_R_16F, HIP_R_32F};
    bool is_fp8 = type != HIP_R_16F && type != HIP_R_16BF && type != HIP_R_32F;
    bool is_ragged = extent % 2;
    Matmul p = scaled(type, is_ragged || layout & 1 ? outer : scalar, type, is_ragged || layout & 2 ? outer : scalar);
    p.a.operation = layout & 2 ? HIPBLAS_OP_T : HIPBLAS_OP_N;
    p.b.operation = layout & 1 ? HIPBLAS_OP_T : HIPBLAS_OP_N;
    p.m = extent;
    p.n = is_ragged ? extent - 2 : extent + 16;
    p.k = 24;
    p.epilogue = activations[(layout + is_ragged) % 4];
    p.bias = outputs[(layout + is_ragged) % 3];
    p.c = p.d = is_fp8 ? outputs[layout % 3] : layout == 3 ? HIP_R_32F : type;
    p.compute = type == HIP_R_32F ? HIPBLAS_COMPUTE_32F_FAST_TF32 : p.compute;
    p.workspace_bytes = 0;
    p.algorithms = 1000;
    const Outcome outcome = check(p);
    EXPECT_TRUE(!outcome.is_portable || is_fp8);
}

TEST(Fusion, KernelsOfOneLayout) {
    for (hipDataType type : {HIP_R_16F, HIP_R_8F_E4M3, HIP_R_8F_E4M3_FNUZ}) {
        check_fusing_kernels(type, 2, 48);
        check_fusing_kernels(type, 1, 37);
    }
}

TEST(LongFusion, EveryKernelOnSeveralTiles) {
    for (hipDataType type :
         {HIP_R_16F, HIP_R_16BF, HIP_R_32F, fp8_types[0], fp8_types[1], fp8_types[2], fp8_types[3]}) {
        for (int layout = 0; layout < 4; layout++) {
            check_fusing_kernels(type, layout, 272);
            check_fusing_kernels(type, layout, 263);
        }
    }
}

// The rows beyond a ragged edge hold a bias too, which must not count for amax. A large alpha saturates D, and an
// infinite one does not.
void check_quantizing_kernels(Matmul p, size_t turn) {
    SCOPED_TRACE(testing::Message() << "turn " << turn << ", type " << p.a.type << ", " << p.m << " x " << p.n);
    const size_t kind = p.a.type == HIP_R_8F_E4M3_FNUZ || p.a.type == HIP_R_8F_E5M2_FNUZ ? 2 : 0;
    const hipDataType outputs[] = {fp8_types[kind], fp8_types[kind + 1], HIP_R_16BF};
    p.c = p.d = outputs[turn % 3];
    p.k = 32;
    p.epilogue = turn % 4 < 2 && turn < 9 ? HIPBLASLT_EPILOGUE_RELU_BIAS : HIPBLASLT_EPILOGUE_DEFAULT;
    p.alpha = turn < 6 ? 0.0625 : turn < 9 ? 4096 : INFINITY;
    p.beta = turn % 4 == 2 ? 0 : -4;
    p.scales_c = turn % 5 < 3 && turn != 7;
    p.scales_d = turn % 5 > 0 && turn != 7;
    p.has_amax = turn > 0 && turn != 7;
    p.holds_nan = turn == 6;
    p.batches = turn == 4 ? 2 : 1;
    p.workspace_bytes = 0;
    p.output_placing = turn % 3 == 2 ? Placing::aligned : Placing::by_gap;
    if (gpu_is_nvidia()) { // Hopper's FP8 kernels read nothing else in place
        p.a.operation = HIPBLAS_OP_T;
        p.b.operation = HIPBLAS_OP_N;
        p.a.placing = p.b.placing = Placing::aligned;
    }
    EXPECT_FALSE(check(p).is_portable);
}

constexpr size_t quantizing_turns = 11;

// The E4M3 and E5M2 of the device's kernels, if those quantize.
std::vector<hipDataType> quantizing_types() {
    if (gpu_open() && !kernels_named("gemm_f8_TN", KERNEL_PLAIN).empty()) {
        return {fp8_types[0], fp8_types[1]};
    }
    return kernels_named("gemm_f8fnuz_TN", KERNEL_PLAIN).empty() ? std::vector<hipDataType>{}
                                                                 : std::vector{fp8_types[2], fp8_types[3]};
}

TEST(Fusion, QuantizedOutputs) {
    const std::vector<hipDataType> types = quantizing_types();
    if (types.empty()) {
        GTEST_SKIP() << "the device has no kernel that quantizes";
    }
    Matmul p = scaled(types[0], scalar, types[1], scalar);
    for (size_t turn = 0; turn < quantizing_turns; turn++) {
        p.a.operation = turn % 5 < 2 ? HIPBLAS_OP_N : HIPBLAS_OP_T;
        p.m = turn % 2 ? 48 : 37;
        p.n = 21;
        p.algorithms = 3;
        check_quantizing_kernels(p, turn);
    }
    p.c = p.d = types[0];
    p.scales_c = p.scales_d = p.has_amax = true;
    p.epilogue = HIPBLASLT_EPILOGUE_DEFAULT;
    p.k = 600;
    p.splits = 3;
    check(p);
}

TEST(LongFusion, EveryQuantizingKernel) {
    for (hipDataType type : quantizing_types()) {
        for (size_t turn = 0; turn < 5 * quantizing_turns; turn++) {
            const size_t layout = turn / quantizing_turns;
            const bool is_mx = layout == 4 && !kernels_named("gemm_f8_", KERNEL_MICROSCALES).empty();
            Matmul p = is_mx ? scaled(type, mx, e2m1, mx) : scaled(type, outer, type, scalar);
            if (layout > 2 && !kernels_named("gemm_f8_", KERNEL_SCALES_BLOCKS).empty()) {
                p = scaled(type, layout == 3 ? lines_128 : blocks_128, type, lines_128);
            }
            p.sums_fast = layout == 2;
            p.a.operation = layout & 1 ? HIPBLAS_OP_N : HIPBLAS_OP_T;
            p.b.operation = layout & 2 ? HIPBLAS_OP_T : HIPBLAS_OP_N;
            p.m = turn % 2 ? 272 : 139;
            p.n = turn % 2 ? 48 : 75;
            p.algorithms = 1000;
            check_quantizing_kernels(p, turn % quantizing_turns);
        }
    }
}

TEST(Matmul, ABiasAloneNeedsNoStage) {
    Matmul p;
    p.epilogue = HIPBLASLT_EPILOGUE_BIAS;
    p.beta = 0;
    p.m = p.n = 320;
    p.k = 64;
    p.batches = 2;
    p.workspace_bytes = 0;
    EXPECT_FALSE(check(p).is_portable);
}

TEST(HardwareMatmul, LayersOfAModel) {
    if (gpu_open() == 0 || gpu_is_simulated()) {
        GTEST_SKIP() << "it needs a real GPU";
    }
    Matmul bias_alone;
    bias_alone.epilogue = HIPBLASLT_EPILOGUE_BIAS;
    for (Matmul p : {bias_alone, layer(HIP_R_16BF), scaled(HIP_R_8F_E4M3, outer, HIP_R_8F_E4M3, outer)}) {
        p.m = 3072;
        p.n = 1500;
        p.k = 768;
        p.beta = 0;
        p.workspace_bytes = size_t{8} << 20;
        EXPECT_FALSE(check(p).is_portable);
    }
}

} // namespace
