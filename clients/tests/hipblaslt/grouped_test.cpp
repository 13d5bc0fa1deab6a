// GroupedGemm, with sizes on the host and on the device. The simulator runs the same cases at small sizes.
#include "array.h"

#include <hipblaslt/hipblaslt-ext.hpp>

#include <deque>
#include <functional>
#include <map>

namespace {

namespace ext = hipblaslt_ext;

using Memory = std::unique_ptr<void, decltype(&gpu_free)>;
using Problems = std::vector<Matmul>;

constexpr size_t ample_bytes = size_t{32} << 20;
constexpr unsigned char stale = 0xA5;

// Products with their own D each, and the records that describe them.
struct Groups {
    std::deque<Prepared> products;
    std::vector<ext::UserArguments> records;

    Groups(hipblasLtHandle_t handle, const Problems &problems)
        : products(problems.begin(), problems.end()), records(problems.size()) {
        EXPECT_OK(gemm(handle).getDefaultValueForDeviceUserArguments(records.data()));
    }

    template <typename T> std::vector<T> each(T Prepared::*member) const {
        std::vector<T> values(products.size());
        std::transform(products.begin(), products.end(), values.begin(), std::mem_fn(member));
        return values;
    }

    ext::GroupedGemm gemm(hipblasLtHandle_t handle) const {
        auto descriptions = each(&Prepared::description);
        auto a = each(&Prepared::a), b = each(&Prepared::b), c = each(&Prepared::c), d = each(&Prepared::d);
        auto at_a = each(&Prepared::at_a), at_b = each(&Prepared::at_b), alpha = each(&Prepared::alpha);
        auto at_c = each(&Prepared::at_c), at_d = each(&Prepared::at_d), beta = each(&Prepared::beta);
        return ext::GroupedGemm(handle, descriptions, alpha, at_a, a, at_b, b, beta, at_c, c, at_d, d);
    }

    size_t record_bytes() const {
        return records.size() * sizeof records[0];
    }

    Memory upload() const {
        Memory memory(gpu_allocate(record_bytes()), gpu_free);
        gpu_upload(memory.get(), records.data(), record_bytes());
        return memory;
    }

    // A group whose record has been emptied must be untouched. Afterwards all are ready for another call.
    void judge(const char *call) const {
        for (size_t i = 0; i < products.size(); i++) {
            SCOPED_TRACE(testing::Message() << call << ", group " << i << " of " << products.size() << ": "
                                            << +records[i].m << " x " << +records[i].n << " x " << +records[i].k);
            if (records[i].n && records[i].batch) {
                products[i].judge();
            } else {
                products[i].expect_untouched();
            }
            products[i].reset();
        }
    }
};

class GroupsTest : public testing::Test {
  protected:
    const Handle owner = open_handle();
    const hipblasLtHandle_t handle = owner.get();
    const std::unique_ptr<void, decltype(&gpu_stream_destroy)> own_stream{gpu_stream_create(), gpu_stream_destroy};
    const hipStream_t stream = static_cast<hipStream_t>(own_stream.get());
    const Memory workspace{gpu_allocate(ample_bytes + guard_bytes), gpu_free};
    static constexpr size_t guard_bytes = 4096;

    static std::vector<hipblasLtMatmulHeuristicResult_t> rank(ext::GroupedGemm &gemm, size_t limit, int most = 1) {
        ext::GemmPreference preference;
        std::vector<hipblasLtMatmulHeuristicResult_t> ranked;
        preference.setMaxWorkspaceBytes(limit);
        EXPECT_OK(gemm.algoGetHeuristic(most, preference, ranked));
        return ranked;
    }

    // The workspace holds rubbish, as it would from another call.
    void initialize(ext::GroupedGemm &gemm, const hipblasLtMatmulAlgo_t &algo, size_t bytes) const {
        gpu_fill(workspace.get(), stale, gpu_is_simulated() ? std::min(bytes, guard_bytes) : bytes);
        gpu_fill(static_cast<char *>(workspace.get()) + bytes, stale, guard_bytes);
        gemm.setMaxWorkspaceBytes(bytes);
        EXPECT_OK(gemm.initialize(algo, bytes ? workspace.get() : nullptr));
    }

    ext::GroupedGemm first_choice(const Groups &groups, size_t bytes) const {
        ext::GroupedGemm gemm = groups.gemm(handle);
        initialize(gemm, rank(gemm, bytes).at(0).algo, bytes);
        return gemm;
    }

    void run_both(Groups &groups, const hipblasLtMatmulAlgo_t &algo, size_t bytes,
                  const Kernel *kernel = nullptr) const {
        SCOPED_TRACE(testing::Message() << bytes << " bytes of workspace");
        ext::GroupedGemm gemm = groups.gemm(handle);
        const Memory records = groups.upload();
        for (const bool is_on_device : {false, true}) {
            const char *call = is_on_device ? "run(deviceUserArgs, stream)" : "run(stream)";
            initialize(gemm, algo, bytes);
            take_runs();
            EXPECT_OK(is_on_device ? gemm.run(records.get(), stream) : gemm.run(stream));
            groups.judge(call);
            const std::vector<Launch> runs = take_runs();
            EXPECT_TRUE(!kernel || (runs.size() == 1 && runs[0].kernel == kernel->name))
                << call << " logged " << runs.size() << " kernels. " << (runs.empty() ? "" : runs[0].kernel);
            std::vector<unsigned char> guard(guard_bytes);
            gpu_download(guard.data(), static_cast<char *>(workspace.get()) + bytes, guard_bytes);
            EXPECT_TRUE(guard == std::vector(guard_bytes, stale)) << call << " wrote past its workspace";
        }
    }

    // With ample workspace, with just what the heuristic asks for, and with none.
    void run_each_way(const Problems &problems) const {
        Groups groups(handle, problems);
        ext::GroupedGemm gemm = groups.gemm(handle);
        const hipblasLtMatmulHeuristicResult_t best = rank(gemm, ample_bytes).at(0);
        ASSERT_LE(best.workspaceSize, ample_bytes);
        run_both(groups, best.algo, ample_bytes);
        if (best.workspaceSize && !gpu_is_simulated()) {
            run_both(groups, best.algo, best.workspaceSize);
        }
        run_both(groups, rank(gemm, 0).at(0).algo, 0);
    }
};

struct Form {
    const char *name, *kernel_type;
    hipDataType a, b, d;
    hipblasOperation_t operation; // of A
};

constexpr Form forms[] = {{"bf16_TN", "bf16", HIP_R_16BF, HIP_R_16BF, HIP_R_16BF, HIPBLAS_OP_T},
                          {"bf16_NN", "bf16", HIP_R_16BF, HIP_R_16BF, HIP_R_16BF, HIPBLAS_OP_N},
                          {"bf16_TN_f32", "bf16", HIP_R_16BF, HIP_R_16BF, HIP_R_32F, HIPBLAS_OP_T},
                          {"f16_TN", "f16", HIP_R_16F, HIP_R_16F, HIP_R_16F, HIPBLAS_OP_T},
                          {"f16_NN", "f16", HIP_R_16F, HIP_R_16F, HIP_R_16F, HIPBLAS_OP_N},
                          {"f8_TN", "f8", HIP_R_8F_E4M3, HIP_R_8F_E4M3, HIP_R_16BF, HIPBLAS_OP_T},
                          {"f8_NN", "f8", HIP_R_8F_E4M3, HIP_R_8F_E4M3, HIP_R_16BF, HIPBLAS_OP_N},
                          {"bf8_f8_TN_f16", "f8", HIP_R_8F_E5M2, HIP_R_8F_E4M3, HIP_R_16F, HIPBLAS_OP_T},
                          {"f8_bf8_TN_f32", "f8", HIP_R_8F_E4M3, HIP_R_8F_E5M2, HIP_R_32F, HIPBLAS_OP_T},
                          {"bf8_TN", "f8", HIP_R_8F_E5M2, HIP_R_8F_E5M2, HIP_R_16BF, HIPBLAS_OP_T},
                          {"f8fnuz_TN", "f8fnuz", HIP_R_8F_E4M3_FNUZ, HIP_R_8F_E4M3_FNUZ, HIP_R_16BF, HIPBLAS_OP_T},
                          {"bf8fnuz_NN", "f8fnuz", HIP_R_8F_E5M2_FNUZ, HIP_R_8F_E5M2_FNUZ, HIP_R_16F, HIPBLAS_OP_N}};

class Grouped : public GroupsTest, public testing::WithParamInterface<Form> {
  protected:
    static int64_t sized(int64_t extent) {
        return gpu_is_simulated() ? (extent + 15) / 16 : extent;
    }

    Matmul group(int64_t m, int64_t n, int64_t k, uint32_t epilogue = HIPBLASLT_EPILOGUE_DEFAULT,
                 double beta = 0) const {
        const auto scale = form.a == HIP_R_16BF || form.a == HIP_R_16F ? no_scale : outer;
        Matmul p = {sized(m), sized(n), sized(k), 1, {form.a, form.operation, scale}, {form.b, b_operation, scale}};
        p.a.placing = p.b.placing = p.output_placing = Placing::aligned;
        p.c = p.d = form.d;
        p.epilogue = epilogue;
        p.beta = beta;
        return p;
    }

    // A layer of experts, of which every fifth has no tokens.
    Problems experts(int64_t count, int64_t m, int64_t most_tokens, int64_t k) const {
        Problems all;
        for (int64_t i = 1; i <= count; i++) {
            all.push_back(group(m, i % 5 == 2 ? 0 : most_tokens - (i - 1) * 37 % most_tokens, k));
        }
        return all;
    }

    // The first group has no bias, which the others must get all the same.
    Problems varied() const {
        Problems all = {group(70, 3, 17),
                        group(267, 139, 1419, HIPBLASLT_EPILOGUE_BIAS, 0.5),
                        group(0, 40, 30, HIPBLASLT_EPILOGUE_RELU_BIAS, 0.5),
                        group(139, 267, 75, HIPBLASLT_EPILOGUE_GELU_BIAS),
                        group(131, 70, 0, HIPBLASLT_EPILOGUE_RELU_BIAS, -1),
                        group(1, 1, 1, HIPBLASLT_EPILOGUE_SIGMOID_BIAS_EXT, 0.5),
                        group(75, 140, 139, HIPBLASLT_EPILOGUE_SWISH_BIAS_EXT, 2),
                        group(256, 256, 128, HIPBLASLT_EPILOGUE_CLAMP_BIAS_EXT, 1),
                        group(40, 0, 30, HIPBLASLT_EPILOGUE_BIAS),
                        group(33, 20, 64, HIPBLASLT_EPILOGUE_GELU_BIAS, 0.5),
                        group(20, 9, 0),
                        group(3, 300, 200, HIPBLASLT_EPILOGUE_RELU, 0.5)};
        const hipDataType biases[] = {HIP_R_16BF, HIP_R_32F, HIP_R_16F, HIP_R_16F};
        for (size_t i = 0; i < all.size(); i++) {
            all[i].bias = biases[i % 4];
            all[i].alpha = i % 2 ? 0.03125 : -0.0625;
        }
        all[4].batches = 2;
        all[6].batches = 3;
        all[7].is_in_place = true;
        all[9].alpha = 0;
        all[11].a.scale = all[11].b.scale = no_scale;
        return all;
    }

    // Each matrix in each way alone, between aligned groups.
    Problems misaligned() const {
        Problems all(12, group(139, 75, 139, HIPBLASLT_EPILOGUE_RELU_BIAS, 0.5));
        for (size_t i = 0; i < 6; i++) {
            Matmul &p = all[2 * i + i % 2];
            Placing *const placings[] = {&p.a.placing, &p.b.placing, &p.output_placing};
            *placings[i / 2] = i % 2 ? Placing::odd_stride : Placing::odd_address;
            p.batches = 1 + int64_t(i % 3 == 1);
        }
        return all;
    }

    // The same groups as experts, which a kernel reaches through one set of tensor maps. The last three only resemble
    // the others: their lines have the same stride but not the same length, or the other way round.
    Problems alike(int64_t most_tokens = INT64_MAX) const {
        Problems all = varied();
        for (Matmul &p : all) {
            p.m = sized(139);
            p.n = std::min(p.n, most_tokens);
            p.k = sized(139);
        }
        all[9].alpha = 0.125;
        all[9].m += 2;
        all[10].k += 2;
        all[11].gap += 16;
        return all;
    }

    // Calls `test` with each kernel that takes groups of this form, having set B's operation to suit it.
    void for_each_kernel(const std::function<void(const Kernel &)> &test) {
        const std::string start =
            std::string("gemm_") + form.kernel_type + (form.operation == HIPBLAS_OP_T ? "_T" : "_N");
        const std::vector<Kernel> kernels = kernels_named(start, KERNEL_TAKES_GROUPS);
        if (kernels.empty()) {
            GTEST_SKIP() << "the device has no such kernel";
        }
        for (const Kernel &kernel : kernels) {
            SCOPED_TRACE(kernel.name);
            b_operation = kernel.name[start.size()] == 'T' ? HIPBLAS_OP_T : HIPBLAS_OP_N;
            test(kernel);
        }
    }

    const Form &form = GetParam();
    hipblasOperation_t b_operation = HIPBLAS_OP_N;
};

TEST_P(Grouped, UnevenAndEmptyExperts) {
    run_each_way(experts(1, 267, 139, 203));
    run_each_way(experts(2, 139, 300, 75));
    run_each_way(Problems(3, group(64, 0, 64)));
    run_each_way(experts(gpu_is_simulated() ? 5 : 33, 139, 150, 75));
}

TEST_P(Grouped, ThreeHundredExperts) {
    if (gpu_is_simulated()) {
        GTEST_SKIP() << "too long to simulate";
    }
    run_each_way(experts(300, 40, 45, 139));
}

TEST_P(Grouped, GroupsThatDiffer) {
    run_each_way(varied());
    run_each_way(alike());
}

TEST_P(Grouped, MisalignedGroups) {
    const Problems all = misaligned();
    run_each_way(all);
    for (const size_t first : {3U, 7U, 11U}) {
        run_each_way({all[first], all[1]});
    }
}

TEST_P(Grouped, RecordsThatExceedTheProblemAndChangeUnderAGraph) {
    Groups small(handle, alike(1)), grown(handle, alike()), large(handle, varied()), odd(handle, misaligned());
    odd.records[1].n = 0;
    odd.records[10].batch = 0;
    for (const size_t bytes : {ample_bytes, size_t{0}}) {
        SCOPED_TRACE(testing::Message() << bytes << " bytes of workspace");
        const Memory records = large.upload();
        ext::GroupedGemm gemm = first_choice(small, bytes);
        gpu_capture_begin(stream);
        EXPECT_OK(gemm.run(records.get(), stream));
        void *graph = gpu_capture_end(stream);
        large.products[1].expect_untouched();
        EXPECT_OK(gemm.run(records.get(), stream));
        large.judge("a call");
        for (const Groups *groups : {&grown, &odd, &small, &large}) {
            gpu_upload(records.get(), groups->records.data(), groups->record_bytes());
            gpu_graph_launch(graph, stream);
            ASSERT_EQ(gpu_finish(), nullptr);
            groups->judge("a replay");
        }
        small.products[0].expect_untouched();
        odd.products[0].expect_untouched();
        gpu_graph_destroy(graph);
    }
}

// The graph needs neither the object nor what an earlier call has left in the workspace.
TEST_P(Grouped, SizesOnTheHostUnderAGraph) {
    Groups groups(handle, experts(5, 139, 150, 75)), other(handle, experts(3, 20, 30, 16));
    for (const size_t bytes : {ample_bytes, size_t{0}}) {
        SCOPED_TRACE(testing::Message() << bytes << " bytes of workspace");
        ext::GroupedGemm gemm = first_choice(groups, bytes);
        gpu_capture_begin(stream);
        EXPECT_OK(gemm.run(stream));
        void *graph = gpu_capture_end(stream);
        groups.products[0].expect_untouched();
        for (int replay = 0; replay < 2; replay++) {
            gemm = first_choice(other, bytes);
            EXPECT_OK(gemm.run(stream));
            gpu_graph_launch(graph, stream);
            groups.judge("a replay");
            other.judge("a call before the replay");
        }
        gpu_graph_destroy(graph);
    }
}

// Aligned groups must run in one launch of the very kernel. The others need only be right.
TEST_P(Grouped, EachKernelThatTakesGroups) {
    const std::string start = std::string("gemm_") + form.kernel_type + (form.operation == HIPBLAS_OP_T ? "_T" : "_N");
    if (kernels_named(start, KERNEL_TAKES_GROUPS).empty()) {
        GTEST_SKIP() << "the device has no such kernel";
    }
    for (const hipblasOperation_t operation : {HIPBLAS_OP_N, HIPBLAS_OP_T}) {
        const std::vector<Kernel> kernels =
            kernels_named(start + (operation == HIPBLAS_OP_T ? 'T' : 'N'), KERNEL_TAKES_GROUPS);
        if (kernels.empty()) {
            continue;
        }
        b_operation = operation;
        // More tiles than compute units, so that a workgroup passes from group to group.
        Problems problems = experts(9, 267, 150, 139);
        problems[2].copies = problems[7].copies = 50;
        Groups many(handle, problems), deep(handle, experts(3, 139, 40, 2699));
        Groups similar(handle, alike()), different(handle, varied()), odd(handle, misaligned());
        for (const Kernel &kernel : kernels) {
            SCOPED_TRACE(kernel.name);
            hipblasLtMatmulAlgo_t algo = algorithm_of(handle, kernel);
            size_t bytes = 0;
            EXPECT_OK(many.gemm(handle).isAlgoSupported(algo, bytes));
            run_both(many, algo, std::min(bytes, ample_bytes), &kernel);
            run_both(deep, algo, ample_bytes, &kernel);
            for (Groups *groups : {&similar, &different, &odd}) {
                run_both(*groups, algo, ample_bytes);
            }
        }
    }
}

// At the simulator's sizes a group is one tile, and a wave's lanes hold all records. So these are not scaled.
TEST_P(Grouped, BandsOfTilesAmongManyRecords) {
    for_each_kernel([this](const Kernel &kernel) {
        Problems all(133, group(0, 1, 1));
        all[0] = all[63] = all[64] = all[132] = group(40, 30, 20, HIPBLASLT_EPILOGUE_CLAMP_BIAS_EXT, 1);
        all[63].bias = HIP_R_32I;
        all[64].bias = HIP_R_8I;
        all[132].m = 587;
        all[132].n = 35;
        all[132].batches = 2;
        all[132].row_step = 5;
        all[0].n = 263;
        Groups groups(handle, all);
        run_both(groups, algorithm_of(handle, kernel), ample_bytes, &kernel);
    });
}

constexpr size_t far_lines = 2;

void copy_lines(void *to, size_t to_stride, const void *from, size_t from_stride, size_t bytes) {
    std::vector<char> line(bytes);
    for (size_t i = 0; i < far_lines; i++) {
        gpu_download(line.data(), static_cast<const char *>(from) + i * from_stride, bytes);
        gpu_upload(static_cast<char *>(to) + i * to_stride, line.data(), bytes);
    }
}

// Buffer offsets cannot reach across a tile of such a matrix. Only the simulator has room for a stride of 2^32 bytes.
TEST_P(Grouped, LongStridesInRecords) {
    for_each_kernel([this](const Kernel &kernel) {
        Matmul p = group(1, 1, 1, HIPBLASLT_EPILOGUE_BIAS, 0.5);
        p.m = p.n = p.k = far_lines;
        Groups groups(handle, Problems(2, p));
        ext::GroupedGemm gemm = groups.gemm(handle);
        initialize(gemm, algorithm_of(handle, kernel), 0);
        const ext::UserArguments near = groups.records[0];
        void *const matrices[] = {near.a, near.b, near.c, near.d};
        const size_t strides[] = {near.strideA1, near.strideB1, near.strideC1, near.strideD1};
        for (size_t i = 0; i < std::size(matrices); i++) {
            const size_t bytes = size_t(format_of(i < 2 ? form.a : form.d).bits) / 8;
            const auto ld = uint32_t((size_t{1} << (gpu_is_simulated() ? 31 : 27)) / (bytes > 2 ? 2 : 1) + 16);
            const Memory far(gpu_allocate(((far_lines - 1) * ld + far_lines) * bytes), gpu_free);
            copy_lines(far.get(), ld * bytes, matrices[i], strides[i] * bytes, far_lines * bytes);
            ext::UserArguments &record = groups.records[0] = near;
            record.a = i == 0 ? far.get() : near.a, record.strideA1 = i == 0 ? ld : near.strideA1;
            record.b = i == 1 ? far.get() : near.b, record.strideB1 = i == 1 ? ld : near.strideB1;
            record.c = i == 2 ? far.get() : near.c, record.strideC1 = i == 2 ? ld : near.strideC1;
            record.d = i == 3 ? far.get() : near.d, record.strideD1 = i == 3 ? ld : near.strideD1;
            const Memory records = groups.upload();
            take_runs();
            EXPECT_OK(gemm.run(records.get(), stream));
            ASSERT_EQ(gpu_finish(), nullptr);
            EXPECT_EQ(take_runs().at(0).kernel, kernel.name);
            copy_lines(matrices[i], strides[i] * bytes, far.get(), ld * bytes, far_lines * bytes);
            groups.judge(std::string{"a long stride of "}.append(1, "ABCD"[i]).c_str());
        }
    });
}

INSTANTIATE_TEST_SUITE_P(, Grouped, testing::ValuesIn(forms), [](const auto &named) { return named.param.name; });

using GroupedApi = GroupsTest;

TEST_F(GroupedApi, SizesInVectorsAndRecords) {
    std::vector<int64_t> m{5, 70, 9, 0, 12}, n{0, 3, 66, 4, 2}, k{8, 17, 5, 3, 0}, batches(5, 1);
    Problems problems;
    for (size_t i = 0; i < m.size(); i++) {
        Matmul p = {m[i], n[i], k[i], 1, {}, {}};
        p.everywhere(HIP_R_32F).epilogue = HIPBLASLT_EPILOGUE_RELU_BIAS;
        p.alpha = double(i);
        p.gap = 0;
        problems.push_back(p);
    }
    Groups groups(handle, problems);
    std::vector<ext::GemmEpilogue> epilogues(1);
    std::vector<ext::GemmInputs> inputs;
    epilogues[0].setMode(HIPBLASLT_EPILOGUE_RELU_BIAS);
    for (const Prepared &x : groups.products) {
        ext::GemmInputs &made = inputs.emplace_back();
        made.setA(x.at_a);
        made.setB(x.at_b);
        made.setC(x.at_c);
        made.setD(x.at_d);
        made.setBias(x.at_bias);
        made.setAlpha(x.alpha);
        made.setBeta(x.beta);
    }
    ext::GroupedGemm gemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, HIP_R_32F, HIP_R_32F, HIP_R_32F, HIP_R_32F,
                          HIPBLAS_COMPUTE_32F);
    ASSERT_EQ(gemm.setProblem(m, n, k, batches, epilogues, inputs), HIPBLAS_STATUS_SUCCESS);
    EXPECT_EQ(gemm.getGemmCount(), m.size());
    EXPECT_OK(gemm.getDefaultValueForDeviceUserArguments(groups.records.data()));
    const ext::UserArguments second = groups.records[1];
    EXPECT_TRUE(second.strideB1 == 17 && second.activationType == 5 && second.biasType == 0);
    const Memory records = groups.upload();
    EXPECT_EQ(gemm.run(records.get(), stream), HIPBLAS_STATUS_INVALID_VALUE);
    for (hipblasLtMatmulHeuristicResult_t &ranked : rank(gemm, ample_bytes, 2)) {
        size_t bytes = 0;
        EXPECT_OK(gemm.isAlgoSupported(ranked.algo, bytes));
        EXPECT_EQ(bytes, ranked.workspaceSize);
        initialize(gemm, ranked.algo, bytes);
        EXPECT_OK(gemm.run(stream));
        groups.judge("run(stream)");
        EXPECT_OK(gemm.run(records.get(), stream));
        groups.judge("run(deviceUserArgs, stream)");
    }

    inputs[2].setAmaxD(workspace.get());
    EXPECT_OK(gemm.setProblem(m, n, k, batches, epilogues, inputs));
    EXPECT_EQ(gemm.getDefaultValueForDeviceUserArguments(groups.records.data()), HIPBLAS_STATUS_NOT_SUPPORTED);
    k.pop_back();
    EXPECT_EQ(gemm.setProblem(m, n, k, batches, epilogues, inputs), HIPBLAS_STATUS_INVALID_VALUE);
}

// A matrix of zeros, followed by NaN. Its first row or its first column holds all that a test writes or reads.
struct Strip {
    static constexpr int64_t guard = 300;
    const element_type type;
    const size_t bytes = elements[type].bytes;
    int64_t ld = 0, line_step = 0;
    Memory memory{nullptr, gpu_free};

    Strip(hipDataType given, int64_t rows, int64_t columns, unsigned char filling) : type(format_of(given).element) {
        ld = rows > 16 ? ceiling(rows, 16) * 16 : rows;
        line_step = columns > rows ? ld : 1;
        const size_t used = size_t((columns - 1) * ld + rows) * bytes, more = size_t(guard * line_step) * bytes;
        memory.reset(gpu_allocate(used + more));
        gpu_fill(memory.get(), filling, used);
        gpu_fill(static_cast<char *>(memory.get()) + used, 0xff, more);
    }

    char *at(int64_t place) const {
        return static_cast<char *>(memory.get()) + size_t(place * line_step) * bytes;
    }

    void write(int64_t place, double value) const {
        number bits;
        element_write(type, &bits, {value, 0});
        gpu_upload(at(place), &bits, bytes);
    }

    double read(int64_t place) const {
        number bits;
        gpu_download(&bits, at(place), bytes);
        return element_read(type, &bits).re;
    }
};

// A record with one extent beyond 2^30, between two small groups. The simulator takes 2^8 for that.
class HardwareHugeGrouped : public GroupsTest {
  protected:
    enum Axis { along_m, along_n, along_k };
    const int64_t unit = int64_t{1} << (gpu_is_simulated() ? 8 : 30);

    // The other two extents are `side`, as are all of the small groups', whose tensor maps may then suit it.
    void check_long(hipDataType type, hipblasOperation_t operation, Axis axis, int64_t length, int64_t side) const {
        SCOPED_TRACE(testing::Message() << "mnk"[axis] << " = " << length << ", operation " << operation);
        Matmul p = {side, side, side, 1, {type, operation}, {type}};
        p.gap = 0;
        p.alpha = 1;
        p.beta = 0;
        Groups groups(handle, Problems(3, p));
        const int64_t m = axis == along_m ? length : side, n = axis == along_n ? length : side;
        const int64_t k = axis == along_k ? length : side;
        const bool is_plain = operation == HIPBLAS_OP_N;
        const Strip a(type, is_plain ? m : k, is_plain ? k : m, 0), b(type, k, n, 0), d(p.d, m, n, 0xff);
        ext::UserArguments &record = groups.records[1];
        record.m = uint32_t(m), record.n = uint32_t(n), record.k = uint32_t(k);
        record.a = a.memory.get(), record.b = b.memory.get(), record.d = d.memory.get();
        record.strideA1 = uint32_t(a.ld), record.strideB1 = uint32_t(b.ld), record.strideD1 = uint32_t(d.ld);

        std::map<int64_t, double> wanted;
        double value = 0;
        for (const int64_t mark : {int64_t{0}, unit - 1, unit, 2 * unit - 1, 2 * unit, length - 1}) {
            if (mark < length) {
                a.write(axis == along_n ? 0 : mark, axis == along_n ? 1 : ++value);
                b.write(axis == along_m ? 0 : mark, axis == along_n ? ++value : 1);
                wanted[axis == along_k ? 0 : mark] += value;
            }
        }
        const Memory records = groups.upload();
        ext::GroupedGemm gemm = groups.gemm(handle);
        const std::string start =
            std::string(type == HIP_R_16BF ? "gemm_bf16_" : "gemm_f8_") + (is_plain ? "NN" : "TN");
        std::vector<hipblasLtMatmulAlgo_t> algos;
        for (const Kernel &kernel : kernels_named(start, KERNEL_TAKES_GROUPS)) {
            algos.push_back(algorithm_of(handle, kernel));
        }
        algos.resize(algos.empty() || axis == along_k ? 1 : algos.size(), rank(gemm, 0).at(0).algo);
        for (const hipblasLtMatmulAlgo_t &algo : algos) {
            initialize(gemm, algo, 0);
            EXPECT_OK(gemm.run(records.get(), stream));
            ASSERT_EQ(gpu_finish(), nullptr);
            judge_around(wanted, d, axis == along_k ? 1 : length);
            groups.products[0].judge();
            groups.products[2].judge();
        }
    }

    // It leaves NaN where it has looked.
    static void judge_around(const std::map<int64_t, double> &wanted, const Strip &d, int64_t length) {
        const int64_t end = length + 3; // before the next column
        int64_t place = 0;
        for (const auto &[mark, value] : wanted) {
            for (place = std::max(place, mark - Strip::guard); place < std::min(mark + Strip::guard, end); place++) {
                const double found = d.read(place), own = wanted.count(place) ? wanted.at(place) : 0;
                ASSERT_TRUE(place < length ? found == own : std::isnan(found)) << found << " at " << place;
                gpu_fill(d.at(place), 0xff, d.bytes);
            }
        }
    }
};

// It takes 33 GiB.
TEST_F(HardwareHugeGrouped, RowsAndColumns) {
    for (const hipblasOperation_t operation : {HIPBLAS_OP_T, HIPBLAS_OP_N}) {
        for (const Axis axis : {along_m, along_n}) {
            check_long(HIP_R_16BF, operation, axis, unit + 75, 8);
            check_long(HIP_R_16BF, operation, axis, 4 * unit - 19, 1);
        }
    }
}

// One workgroup takes all of k, for about a minute.
TEST_F(HardwareHugeGrouped, Sums) {
    check_long(HIP_R_8F_E4M3, HIPBLAS_OP_T, along_k, 2 * unit + 75, 1);
}

} // namespace
