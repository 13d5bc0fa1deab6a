// Each generated kernel that fuses, by its algorithm's index. Kernels of one type and layout share their problems,
// whose reference takes far longer than they do. The simulator runs a sample, at small sizes.
#include "matmul_trial.h"

#include <hipblaslt/hipblaslt-ext.hpp>

extern "C" {
#include "gpu.h"
}

#include <algorithm>
#include <cstring>

namespace {

using Scale = hipblasLtMatmulMatrixScale_t;

constexpr hipDataType bf16 = HIP_R_16BF, f16 = HIP_R_16F, f32 = HIP_R_32F, e4m3 = HIP_R_8F_E4M3, e5m2 = HIP_R_8F_E5M2;
constexpr auto on_host = HIPBLASLT_POINTER_MODE_HOST, on_device = HIPBLASLT_POINTER_MODE_DEVICE,
               by_row = HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;

struct Family {
    std::string name; // starts as in the kernels' names
    hipDataType type;
    kernel_mode mode = KERNEL_PLAIN;
    Scale blocks[2] = {no_scale, no_scale};
};

std::vector<Family> families() {
    const Family types[] = {{"f16", f16},
                            {"bf16", bf16},
                            {"f32", f32},
                            {"xf32", f32},
                            {"f8", e4m3},
                            {"bf8", e5m2},
                            {"f8fnuz", HIP_R_8F_E4M3_FNUZ},
                            {"bf8fnuz", HIP_R_8F_E5M2_FNUZ}};
    std::vector<Family> all = {{"f8_TN_fast", e4m3, KERNEL_SUMS_FAST},
                               {"f8_TN_lines_lines", e4m3, KERNEL_SCALES_BLOCKS, {lines_128, lines_128}},
                               {"f8_TN_lines_squares", e4m3, KERNEL_SCALES_BLOCKS, {lines_128, blocks_128}},
                               {"f8_TN_squares_lines", e4m3, KERNEL_SCALES_BLOCKS, {blocks_128, lines_128}},
                               {"f8_TN_squares_squares", e4m3, KERNEL_SCALES_BLOCKS, {blocks_128, blocks_128}}};
    for (const Family &type : types) {
        for (const char *layout : {"_NN", "_NT", "_TN", "_TT"}) {
            all.push_back({type.name + layout, type.type});
        }
    }
    return all;
}

struct Shape {
    int64_t m, n, k;
};

class Kernels : public testing::TestWithParam<Family> {
  protected:
    void SetUp() override {
        kernels = kernels_named("gemm_" + family.name.substr(0, layout_at + 2), family.mode);
        if (kernels.empty()) {
            GTEST_SKIP() << "the device has no such kernel";
        }
        takes_two_e5m2 = kernels_named("gemm_b" + family.name.substr(0, layout_at) + "TN", KERNEL_PLAIN).empty();
    }

    // In twelve turns, each pair of inputs meets each output.
    Matmul problem(Shape real, Shape simulated, uint32_t epilogue, Scale a = no_scale, Scale b = no_scale) {
        const hipDataType outputs[] = {is_fp8 ? bf16 : family.type, is_fp8 ? f16 : family.type, f32};
        const bool has_blocks = family.mode == KERNEL_SCALES_BLOCKS;
        const Shape shape = gpu_is_simulated() ? simulated : real;
        Matmul p = {shape.m, shape.n, shape.k};
        const size_t pair = turn % 4 == 3 && !takes_two_e5m2 ? 0 : turn % 4;
        p.a = {pair & 2 ? other_type : family.type, operation(0), has_blocks ? family.blocks[0] : a};
        p.b = {pair & 1 ? other_type : family.type, operation(1), has_blocks ? family.blocks[1] : b};
        p.a.placing = p.b.placing = p.output_placing = Placing::aligned;
        p.c = p.d = outputs[turn++ % 3];
        p.epilogue = epilogue;
        p.compute = family.name[0] == 'x' ? HIPBLAS_COMPUTE_32F_FAST_TF32 : HIPBLAS_COMPUTE_32F;
        p.sums_fast = family.mode == KERNEL_SUMS_FAST;
        return p;
    }

    // Some kernels need squares of scales in the operand that gives D's lines their length.
    std::vector<Kernel> kernels_for(const Matmul &p) const {
        const bool has_squares = family.blocks[p.d_order == HIPBLASLT_ORDER_ROW] == blocks_128;
        std::vector<Kernel> serving;
        std::copy_if(kernels.begin(), kernels.end(), std::back_inserter(serving), [&](const Kernel &kernel) {
            return has_squares || kernel.name.find("_squares") == std::string::npos;
        });
        return serving;
    }

    // With nothing to repack or to reduce, a kernel that does the whole epilogue needs no workspace.
    void run(const Matmul &p) const {
        SCOPED_TRACE(testing::Message() << "problem " << turn << ": " << p.m << " x " << p.n << " x " << p.k
                                        << ", epilogue " << p.epilogue << ", types " << p.a.type << ", " << p.b.type
                                        << " and " << p.d << ", beta " << p.beta);
        const size_t place = size_t(kernels[0].index) + turn;
        if (gpu_is_simulated() && place % 4) {
            return;
        }
        const size_t bytes =
            check_kernels(p, gpu_is_simulated() ? std::vector{kernels[place % kernels.size()]} : kernels_for(p));
        const bool is_read_in_place = p.a.placing == Placing::aligned && p.b.placing == Placing::aligned &&
                                      p.a.operation == operation(0) && p.b.operation == operation(1);
        EXPECT_TRUE(bytes == 0 || !is_read_in_place || p.splits) << "a kernel took " << bytes << " bytes of workspace";
    }

    hipblasOperation_t operation(size_t side) const {
        return family.name[layout_at + side] == 'T' ? HIPBLAS_OP_T : HIPBLAS_OP_N;
    }

    // A row-major D swaps the factors, which only TN and NT survive.
    Matmul &by_rows(Matmul &p) const {
        p.c_order = p.d_order = operation(0) != operation(1) ? HIPBLASLT_ORDER_ROW : HIPBLASLT_ORDER_COL;
        return p;
    }

    const Family &family = GetParam();
    const size_t layout_at = family.name.find('_') + 1;
    const bool is_fp8 = family.name.find('8') < layout_at;
    const hipDataType other_type = family.type == e4m3                 ? e5m2
                                   : family.type == HIP_R_8F_E4M3_FNUZ ? HIP_R_8F_E5M2_FNUZ
                                                                       : family.type;
    const int64_t step = is_fp8 ? 128 : family.type == f32 ? 32 : 64; // the usual tile's depth
    std::vector<Kernel> kernels;
    bool takes_two_e5m2 = false; // or else those have kernels of their own
    size_t turn = 0;
};

TEST_P(Kernels, EachEpilogueOverRaggedTiles) {
    const struct {
        uint32_t epilogue;
        hipDataType bias;
        Scale a, b;
        double alpha, beta;
        hipblasLtPointerMode_t pointer_mode;
        Placing output;
    } rows[] = {
        {HIPBLASLT_EPILOGUE_GELU_BIAS, bf16, no_scale, no_scale, 0.0625, 0, on_host, Placing::aligned},
        {HIPBLASLT_EPILOGUE_BIAS, f16, scalar, scalar, 0.0625, 0.5, on_host, Placing::aligned},
        {HIPBLASLT_EPILOGUE_RELU_BIAS, f32, outer, outer, 0.0625, -1, on_host, Placing::aligned},
        {HIPBLASLT_EPILOGUE_SWISH_BIAS_EXT, f16, outer, scalar, 0.03125, 0.5, on_device, Placing::aligned},
        {HIPBLASLT_EPILOGUE_CLAMP_BIAS_EXT, f32, scalar, outer, 0.015625, 0.5, on_host, Placing::odd_stride},
        {HIPBLASLT_EPILOGUE_SIGMOID_BIAS_EXT, bf16, no_scale, outer, 0.015625, 0, by_row, Placing::aligned},
        {HIPBLASLT_EPILOGUE_DEFAULT, bf16, outer, outer, 1, 1, on_host, Placing::aligned},
        {HIPBLASLT_EPILOGUE_GELU_BIAS, f16, outer, outer, -0.03125, 2, on_host, Placing::odd_address},
        {HIPBLASLT_EPILOGUE_DEFAULT, bf16, no_scale, no_scale, 1, 0, on_host, Placing::aligned},
        {HIPBLASLT_EPILOGUE_GELU, bf16, outer, scalar, 0.03125, 0.5, on_host, Placing::aligned},
        {HIPBLASLT_EPILOGUE_RELU_BIAS, bf16, scalar, outer, 0, 0.5, on_device, Placing::aligned},
        {HIPBLASLT_EPILOGUE_BIAS, f32, outer, no_scale, 0.5, 0, on_device, Placing::odd_address},
    };
    for (const auto &row : rows) {
        Matmul p = problem({523, 267, step + step / 2 + 11}, {37, 21, 27}, row.epilogue, row.a, row.b);
        p.bias = row.bias;
        p.alpha = row.alpha;
        p.beta = row.beta;
        p.pointer_mode = row.pointer_mode;
        p.output_placing = row.output;
        p.is_in_place = row.beta == 1;
        run(row.epilogue == HIPBLASLT_EPILOGUE_GELU ? by_rows(p) : p);
    }
}

TEST_P(Kernels, DepthsSplitsAndBatches) {
    // Longer than any pipeline, with a tail.
    run(problem({267, 139, 21 * step + 11}, {9, 5, 300}, HIPBLASLT_EPILOGUE_BIAS, outer, outer));
    Matmul p = problem({139, 131, 5 * step + 11}, {9, 5, 40}, HIPBLASLT_EPILOGUE_RELU, outer, outer);
    p.batches = 3;
    run(by_rows(p));
    for (const uint32_t epilogue : {HIPBLASLT_EPILOGUE_GELU_BIAS, HIPBLASLT_EPILOGUE_DEFAULT}) {
        p = problem({139, 75, 11 * step + 11}, {9, 5, 300}, epilogue, scalar, outer);
        p.batches = 2;
        p.splits = 3;
        run(p);
    }
    // Whole tiles, and matrices that are smaller than a tensor map's box.
    for (const Shape shape : {Shape{768, 256, 2 * step}, {300, 3, 5}, {3, 300, step}, {1, 1, 1}}) {
        run(problem(shape, {1, 1, 1}, HIPBLASLT_EPILOGUE_SWISH_BIAS_EXT, outer, outer));
    }
    for (const bool has_bias : {true, false}) {
        p = problem({139, 131, 3 * step + 11}, {9, 5, 40},
                    has_bias ? HIPBLASLT_EPILOGUE_BIAS : HIPBLASLT_EPILOGUE_DEFAULT);
        p.batches = 2;
        p.data = is_fp8 ? Data::normal : p.data;
        run(p);
    }
}

TEST_P(Kernels, RepackedInputs) {
    const bool has_one_layout = kernels_named("gemm_" + family.name.substr(0, layout_at) + "NN", KERNEL_PLAIN).empty();
    for (int layout = 0; layout < (has_one_layout ? 4 : 1); layout++) {
        Matmul p = problem({139, 131, step + 11}, {9, 5, 19}, HIPBLASLT_EPILOGUE_RELU_BIAS, outer, outer);
        p.batches = 2;
        if (layout == 0) {
            p.a.placing = Placing::odd_address;
            p.b.placing = Placing::odd_stride;
        }
        p.a.operation = layout & 2 ? HIPBLAS_OP_N : p.a.operation;
        p.b.operation = layout & 1 ? HIPBLAS_OP_T : p.b.operation;
        run(p);
    }
}

// A persistent kernel loops. One step is too few for the stores that it defers.
TEST_P(Kernels, MoreTilesThanComputeUnits) {
    for (const int64_t k : {step / 2, 4 * step + 11}) {
        const bool is_short = k < step;
        Matmul p = problem({549, 523, k}, {9, 5, 19},
                           is_short ? HIPBLASLT_EPILOGUE_RELU_BIAS : HIPBLASLT_EPILOGUE_GELU_BIAS, outer, outer);
        p.beta = is_short ? p.beta : 0;
        p.copies = gpu_is_simulated() ? 3 : 32;
        run(p);
    }
}

// With terms of one sign no truncation cancels, so that a kernel that wrongly sums fast is far out.
TEST_P(Kernels, LongSumsOfOneSign) {
    if (!is_fp8 || gpu_is_simulated()) {
        GTEST_SKIP() << "it is for FP8 on a real GPU";
    }
    Matmul p = problem({20, 12, 8192}, {}, HIPBLASLT_EPILOGUE_DEFAULT);
    p.c = p.d = f32;
    p.data = Data::positive;
    run(p);
}

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::ValuesIn(families()), [](const auto &named) { return named.param.name; });

Matmul of_fp8(Shape shape, Scale a, Scale b) {
    Matmul p = {shape.m, shape.n, shape.k, 1, {e4m3, HIPBLAS_OP_T, a}, {e4m3, HIPBLAS_OP_N, b}};
    p.a.placing = p.b.placing = p.output_placing = Placing::aligned;
    return p;
}

// `check` fails a kernel that sums fast unasked.
TEST(FastSums, ServeOnlyWhenAsked) {
    Matmul p = of_fp8({20, 12, gpu_open() && gpu_is_simulated() ? 256 : 8192}, scalar, scalar);
    p.c = p.d = f32;
    p.data = Data::positive;
    p.algorithms = gpu_is_simulated() ? 1 : 1000;
    check(p);
    p.sums_fast = true;
    check(p);
}

TEST(Modes, NoKernelServesAProblemOfAnotherMode) {
    const Handle handle = open_handle();
    for (const Scale b : {no_scale, outer, lines_128}) {
        // Block scales on one side are not enough.
        const Prepared x(of_fp8({16, 16, 128}, no_scale, b));
        for (const kernel_mode mode :
             {KERNEL_SUMS_FAST, KERNEL_SCALES_BLOCKS, KERNEL_MICROSCALES, KERNEL_TAKES_GROUPS}) {
            for (const Kernel &kernel : kernels_named("gemm_f8_", mode)) {
                hipblasLtMatmulAlgo_t algo = algorithm_of(handle.get(), kernel);
                size_t bytes = 0;
                EXPECT_EQ(hipblaslt_ext::matmulIsAlgoSupported(handle.get(), x.description, x.alpha, x.a, x.b, x.beta,
                                                               x.c, x.d, algo, bytes),
                          HIPBLAS_STATUS_INVALID_VALUE)
                    << kernel.name;
            }
        }
    }
}

// Under CROCBLAS_TEST_LIMIT=208, the pieces start within blocks.
TEST(BlockScales, AreServedByTheirKernels) {
    if (kernels_named("gemm_f8_", KERNEL_SCALES_BLOCKS).empty()) {
        GTEST_SKIP() << "the device has no kernel that scales blocks";
    }
    for (int choice = 0; choice < 8; choice++) {
        SCOPED_TRACE(choice);
        Matmul p = of_fp8({523, 459, 203}, choice & 1 ? blocks_128 : lines_128, choice & 2 ? blocks_128 : lines_128);
        p.c_order = p.d_order = choice & 4 ? HIPBLASLT_ORDER_ROW : HIPBLASLT_ORDER_COL;
        p.batches = 2;
        p.row_step = 3;
        p.sums_fast = choice % 3 == 0;
        EXPECT_EQ(kernel_mode_of(check(p).kernel.c_str()), KERNEL_SCALES_BLOCKS);
    }
}

hipDataType mx_format(char bits, bool is_second) {
    return bits == '4' ? e2m1 : bits == '6' ? (is_second ? e3m2 : e2m3) : is_second ? e5m2 : e4m3;
}

// The kernel's name says how many bits A and B have, and the turn which of their formats.
Matmul of_mx(const Kernel &kernel, Shape shape, size_t turn) {
    const char *bits = &kernel.name[kernel.name.find("_mx") + std::strlen("_mx")];
    const hipDataType outputs[] = {f32, bf16, f16};
    Matmul p = of_fp8(shape, mx, mx);
    p.a.type = mx_format(bits[0], turn & 1);
    p.b.type = mx_format(bits[2], turn & 2);
    p.k -= bits[0] == '8' && bits[2] == '8' ? 5 : 0;
    p.c = p.d = outputs[turn % 3];
    p.alpha = 0x1p-8;
    return p;
}

class Microscaling : public testing::Test {
  protected:
    void SetUp() override {
        if (kernels.empty()) {
            GTEST_SKIP() << "the device has no kernel for MX operands";
        }
    }

    // A chunk of scales covers 1,024 or 2,048 of k.
    static void run(const Kernel &kernel, size_t turn, int64_t m, int64_t n) {
        const Shape shapes[] = {{m, n, 96}, {m, n, 2144}, {m - 1, n + 1, 1280}, {m, n, 1120}, {3, 1, 512}, {m, n, 672}};
        const size_t way = turn % std::size(shapes);
        Matmul p = of_mx(kernel, shapes[way], turn + turn / std::size(shapes));
        SCOPED_TRACE(testing::Message() << "way " << way << ", types " << p.a.type << " and " << p.b.type);
        p.epilogue = turn % 2 ? HIPBLASLT_EPILOGUE_GELU_BIAS : HIPBLASLT_EPILOGUE_DEFAULT;
        p.a.scale = way == 2 ? outer : p.a.scale;
        p.b.scale = way == 5 ? no_scale : p.b.scale;
        p.batches = way == 0 || way == 3 ? 2 : 1;
        p.splits = way == 3 ? 3 : 0;
        p.a.placing = way == 5 && p.a.type == e4m3 ? Placing::odd_address : p.a.placing;
        EXPECT_TRUE(check_kernels(p, {kernel}) == 0 || p.splits) << "the kernel took workspace";
    }

    const std::vector<Kernel> kernels = kernels_named("gemm_f8_", KERNEL_MICROSCALES);
};

TEST_F(Microscaling, EachKernel) {
    for (size_t i = 0; i < kernels.size(); i++) {
        run(kernels[i], i + i / 6, 37, 19);
    }
}

TEST_F(Microscaling, PackedOperandsNeedNoScales) {
    Matmul p = of_fp8({20, 12, 160}, no_scale, scalar);
    p.a.type = e2m1;
    p.b.type = e3m2;
    EXPECT_NE(check(p).kernel.find("_mx4x6"), std::string::npos);
    p.c_order = p.d_order = HIPBLASLT_ORDER_ROW;
    EXPECT_NE(check(p).kernel.find("_mx6x4"), std::string::npos);
}

// What does not lie along k in whole bytes and blocks becomes FP8 that does, and keeps its scales.
TEST_F(Microscaling, OtherOperandsAreCopied) {
    const struct {
        hipDataType a;
        hipblasOperation_t operations[2];
        Placing placing;
        int64_t m, k;
        const char *kernel;
    } rows[] = {{e3m2, {HIPBLAS_OP_N, HIPBLAS_OP_N}, Placing::aligned, 37, 160, "_mx8x4"},
                {e5m2, {HIPBLAS_OP_N, HIPBLAS_OP_T}, Placing::aligned, 37, 288, "_mx8x8"},
                {e4m3, {HIPBLAS_OP_N, HIPBLAS_OP_N}, Placing::aligned, 1, 672, "_mx8x4"},
                {e2m3, {HIPBLAS_OP_T, HIPBLAS_OP_N}, Placing::odd_stride, 37, 160, "_mx8x4"},
                {e2m3, {HIPBLAS_OP_T, HIPBLAS_OP_N}, Placing::aligned, 37, 147, "_mx8x8"}};
    for (const auto &row : rows) {
        SCOPED_TRACE(&row - rows);
        Matmul p = {row.m, 21, row.k, 2, {row.a, row.operations[0], mx}, {e2m1, row.operations[1], mx}};
        p.a.placing = row.placing;
        p.b.placing = Placing::aligned;
        EXPECT_NE(check(p).kernel.find(row.kernel), std::string::npos);
    }
}

// The workspace holds only a part of a copied A. Under CROCBLAS_TEST_LIMIT=112, pieces are cut from the panels too.
TEST_F(Microscaling, PanelsKeepTheirScales) {
    for (const hipDataType type : {e2m3, e4m3}) {
        Matmul p = {293, 131, 96, 2, {type, HIPBLAS_OP_N, mx}, {e2m1, HIPBLAS_OP_N, mx}};
        p.b.placing = Placing::aligned;
        p.row_step = 3;
        p.workspace_bytes = 24 << 10;
        const Outcome outcome = check(p);
        EXPECT_TRUE(gpu_compute_units() > 32 || outcome.kernel.find("_mx8x4") != std::string::npos) << outcome.kernel;
    }
}

using LongMicroscaling = Microscaling;

TEST_F(LongMicroscaling, EachKernelInEachWayOnSeveralTiles) {
    for (const Kernel &kernel : kernels) {
        for (size_t turn = 0; turn < 12; turn++) {
            run(kernel, turn, 293, 275);
        }
    }
}

} // namespace
