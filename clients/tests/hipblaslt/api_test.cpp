// hipBLASLt's statuses, attributes, algorithms and C++ classes. The products are of small integers, and so exact.
#include <gtest/gtest.h>
#include <hipblaslt/hipblaslt-ext-op.h>
#include <hipblaslt/hipblaslt-ext.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <thread>

extern "C" {
#include "gpu.h"
}

namespace {

namespace ext = hipblaslt_ext;
using Result = hipblasLtMatmulHeuristicResult_t;

constexpr hipblasStatus_t success = HIPBLAS_STATUS_SUCCESS, invalid = HIPBLAS_STATUS_INVALID_VALUE,
                          unsupported = HIPBLAS_STATUS_NOT_SUPPORTED, uninitialized = HIPBLAS_STATUS_NOT_INITIALIZED;
constexpr size_t workspace_bytes = 1 << 20;
constexpr float unwritten = -777;
enum { A, B, C, D };

std::shared_ptr<void> allocate(size_t bytes) {
    return {gpu_allocate(bytes), gpu_free};
}

struct Floats {
    std::vector<float> host;
    std::shared_ptr<void> memory;

    Floats(int64_t count, size_t period) : host(static_cast<size_t>(count) + 1), memory(allocate(host.size() * 4)) {
        for (size_t i = 0; i < host.size(); i++) {
            host[i] = period ? static_cast<float>(i * i % period) - 2 : unwritten;
        }
        gpu_upload(get(), host.data(), host.size() * 4);
    }
    [[nodiscard]] void *get() const {
        return memory.get();
    }
    float operator[](int64_t i) const {
        return host[static_cast<size_t>(i)];
    }
};

// D = ReLU(alpha * A * B + beta * C + bias) in f32, with its descriptors.
struct Product {
    int64_t m, n, k;
    float alpha = 2, beta = -1;
    Floats a{m * k, 7}, b{k * n, 5}, c{m * n, 11}, d{m * n, 0}, bias{m, 13};
    void *matrices[4] = {a.get(), b.get(), c.get(), d.get()};
    hipblasLtMatrixLayout_t layouts[4] = {};
    hipblasLtMatmulDesc_t matmul = nullptr;
    std::vector<std::shared_ptr<void>> owned;

    explicit Product(int64_t rows = 20, int64_t columns = 9, int64_t depth = 16,
                     hipblasComputeType_t compute = HIPBLAS_COMPUTE_32F)
        : m(rows), n(columns), k(depth) {
        const int64_t sizes[4][2] = {{m, k}, {k, n}, {m, n}, {m, n}};
        for (int i = A; i <= D; i++) {
            const int64_t *size = sizes[i];
            EXPECT_EQ(hipblasLtMatrixLayoutCreate(&layouts[i], HIP_R_32F, static_cast<uint64_t>(size[0]),
                                                  static_cast<uint64_t>(size[1]), size[0]),
                      success);
            owned.emplace_back(layouts[i], hipblasLtMatrixLayoutDestroy);
        }
        EXPECT_EQ(hipblasLtMatmulDescCreate(&matmul, compute, HIP_R_32F), success);
        owned.emplace_back(matmul, hipblasLtMatmulDescDestroy);
        set(HIPBLASLT_MATMUL_DESC_EPILOGUE, HIPBLASLT_EPILOGUE_RELU_BIAS);
        set(HIPBLASLT_MATMUL_DESC_BIAS_POINTER, reinterpret_cast<intptr_t>(bias.get()));
    }

    // A buffer may be wider than its attribute, whose bytes are then the low ones.
    void set(hipblasLtMatmulDescAttributes_t attribute, int64_t value) const {
        EXPECT_EQ(hipblasLtMatmulDescSetAttribute(matmul, attribute, &value, sizeof value), success);
    }
    void set(int operand, hipblasLtMatrixLayoutAttribute_t attribute, int64_t value) const {
        EXPECT_EQ(hipblasLtMatrixLayoutSetAttribute(layouts[operand], attribute, &value, sizeof value), success);
    }
    void set_all(hipblasLtMatrixLayoutAttribute_t attribute, int64_t value) const {
        for (int i = A; i <= D; i++) {
            set(i, attribute, value);
        }
    }

    [[nodiscard]] ext::GemmInputs inputs() const {
        ext::GemmInputs made;
        made.setA(a.get());
        made.setB(b.get());
        made.setC(c.get());
        made.setD(d.get());
        made.setBias(bias.get());
        made.setAlpha(&alpha);
        made.setBeta(&beta);
        return made;
    }

    [[nodiscard]] float expected(int64_t i, int64_t j) const {
        float sum = 0;
        for (int64_t l = 0; l < k; l++) {
            sum += a[i + (l * m)] * b[l + (j * k)];
        }
        return std::fmax(0.0F, (alpha * sum) + (beta * c[i + (j * m)]) + bias[i]);
    }

    // Whether just so many columns of D were written, and rightly. D is then made unwritten again.
    [[nodiscard]] bool has_written(int64_t columns) const {
        std::vector<float> found(d.host.size());
        gpu_download(found.data(), d.get(), found.size() * 4);
        gpu_upload(d.get(), d.host.data(), found.size() * 4);
        std::vector<float> wanted = d.host;
        for (int64_t place = 0; place < m * columns; place++) {
            wanted[static_cast<size_t>(place)] = expected(place % m, place / m);
        }
        return found == wanted;
    }
    [[nodiscard]] bool is_right() const {
        return has_written(n);
    }
};

ext::GemmEpilogue relu_bias() {
    ext::GemmEpilogue epilogue;
    epilogue.setMode(HIPBLASLT_EPILOGUE_RELU_BIAS);
    return epilogue;
}

class LtApi : public testing::Test {
  protected:
    hipblasLtHandle_t handle = nullptr;
    hipblasLtMatmulPreference_t preference = nullptr;
    std::shared_ptr<void> workspace;

    void SetUp() override {
        ASSERT_GT(gpu_open(), 0);
        ASSERT_EQ(hipblasLtCreate(&handle), success);
        ASSERT_EQ(hipblasLtMatmulPreferenceCreate(&preference), success);
        workspace = allocate(workspace_bytes);
    }
    void TearDown() override {
        EXPECT_EQ(gpu_finish(), nullptr);
        EXPECT_EQ(hipblasLtMatmulPreferenceDestroy(preference), success);
        EXPECT_EQ(hipblasLtDestroy(handle), success);
    }

    hipblasStatus_t run(const Product &p, const hipblasLtMatmulAlgo_t *algo = nullptr, void *memory = nullptr,
                        size_t bytes = 0, void *stream = nullptr) const {
        return hipblasLtMatmul(handle, p.matmul, &p.alpha, p.matrices[A], p.layouts[A], p.matrices[B], p.layouts[B],
                               &p.beta, p.matrices[C], p.layouts[C], p.matrices[D], p.layouts[D], algo, memory, bytes,
                               static_cast<hipStream_t>(stream));
    }
    hipblasStatus_t ask(const Product &p, int most, Result *results, int *count) const {
        return hipblasLtMatmulAlgoGetHeuristic(handle, p.matmul, p.layouts[A], p.layouts[B], p.layouts[C], p.layouts[D],
                                               preference, most, results, count);
    }
    [[nodiscard]] std::vector<Result> rank(const Product &p, uint64_t limit, int most) const {
        std::vector<Result> results(static_cast<size_t>(most));
        int count = 0;
        EXPECT_EQ(
            hipblasLtMatmulPreferenceSetAttribute(preference, HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &limit, 8),
            success);
        EXPECT_EQ(ask(p, most, results.data(), &count), success);
        results.resize(static_cast<size_t>(count));
        return results;
    }
    hipblasStatus_t supports(const Product &p, hipblasLtMatmulAlgo_t &algo, size_t &bytes) const {
        return ext::matmulIsAlgoSupported(handle, p.matmul, &p.alpha, p.layouts[A], p.layouts[B], &p.beta, p.layouts[C],
                                          p.layouts[D], algo, bytes);
    }
    template <typename Instance> [[nodiscard]] Instance in_f32() const {
        return Instance(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, HIP_R_32F, HIP_R_32F, HIP_R_32F, HIP_R_32F,
                        HIPBLAS_COMPUTE_32F);
    }
    static std::vector<Result> rank(ext::GemmInstance &instance, int most) {
        ext::GemmPreference limit;
        limit.setMaxWorkspaceBytes(workspace_bytes);
        std::vector<Result> results(3);
        EXPECT_EQ(instance.algoGetHeuristic(most, limit, results), success);
        return results;
    }
    hipblasStatus_t initialize(ext::GemmInstance &instance, const Result &result) const {
        instance.setMaxWorkspaceBytes(result.workspaceSize);
        return instance.initialize(result.algo, workspace.get());
    }
};

TEST_F(LtApi, TellsItsVersionAndTarget) {
    int version = 0;
    char revision[16] = "";
    char *target = nullptr;
    EXPECT_EQ(hipblasLtGetVersion(handle, &version), success);
    EXPECT_EQ(version, 100202);
    EXPECT_EQ(hipblasLtGetGitRevision(handle, revision), success);
    EXPECT_EQ(std::strncmp(revision, "croc-", 5), 0);
    ASSERT_EQ(hipblasLtGetArchName(&target), success);
    EXPECT_EQ(std::strncmp(target, gpu_is_nvidia() ? "sm_" : "gfx", 3), 0);
    std::free(target);
}

TEST_F(LtApi, RefusesNullArguments) {
    Product p;
    Result result;
    int number = 0;
    hipblasLtMatmulDesc_t made = nullptr;
    const hipblasStatus_t invalid_ones[] = {
        hipblasLtCreate(nullptr),
        hipblasLtDestroy(nullptr),
        hipblasLtGetVersion(handle, nullptr),
        hipblasLtGetArchName(nullptr),
        hipblasLtMatrixLayoutCreate(nullptr, HIP_R_32F, 1, 1, 1),
        hipblasLtMatrixLayoutDestroy(nullptr),
        hipblasLtMatmulDescCreate(nullptr, HIPBLAS_COMPUTE_32F, HIP_R_32F),
        hipblasLtMatmulDescCreate(&made, static_cast<hipblasComputeType_t>(11), HIP_R_32F),
        hipblasLtMatmulDescCreate(&made, HIPBLAS_COMPUTE_32F, HIP_R_16F),
        hipblasLtMatmulDescSetAttribute(p.matmul, HIPBLASLT_MATMUL_DESC_TRANSA, nullptr, 4),
        hipblasLtMatmulDescSetAttribute(p.matmul, HIPBLASLT_MATMUL_DESC_MAX, &number, 4),
        hipblasLtMatmulPreferenceSetAttribute(nullptr, HIPBLASLT_MATMUL_PREF_SEARCH_MODE, &number, 4),
        ext::copyMatmul(p.matmul, nullptr),
        ask(p, 0, &result, &number),
        ask(p, 1, nullptr, &number),
        ask(p, 1, &result, nullptr),
        run(p, nullptr, nullptr, 256),
    };
    for (const hipblasStatus_t &status : invalid_ones) {
        EXPECT_EQ(status, invalid) << &status - invalid_ones;
    }
    EXPECT_EQ(hipblasLtGetVersion(nullptr, &number), uninitialized);
    EXPECT_EQ(hipblasLtMatrixLayoutGetAttribute(nullptr, HIPBLASLT_MATRIX_LAYOUT_TYPE, &number, 4, nullptr),
              uninitialized);
    p.layouts[C] = nullptr;
    EXPECT_EQ(run(p), uninitialized);
    EXPECT_EQ(ask(p, 1, &result, &number), uninitialized);
}

// Every attribute keeps a value of its own, and takes no shorter buffer.
template <typename Descriptor, typename Id>
void round_trip(Descriptor descriptor, hipblasStatus_t (*set)(Descriptor, Id, const void *, size_t),
                hipblasStatus_t (*get)(Descriptor, Id, void *, size_t, size_t *), const std::set<int> &narrow,
                const std::set<int> &wide) {
    for (const bool is_setting : {true, false}) {
        for (const std::set<int> *ids : {&narrow, &wide}) {
            for (const int number : *ids) {
                const size_t bytes = ids == &wide ? 8 : 4;
                const uint64_t value = (0x0101010101010101U * static_cast<uint64_t>(number + 1)) >> (64 - (8 * bytes));
                const auto id = static_cast<Id>(number);
                uint64_t found = 0;
                size_t written = 0;
                EXPECT_EQ(is_setting ? set(descriptor, id, &value, bytes) : success, success) << number;
                EXPECT_EQ(set(descriptor, id, &found, bytes - 1), invalid) << number;
                EXPECT_EQ(get(descriptor, id, &found, bytes - 1, nullptr), invalid) << number;
                EXPECT_EQ(get(descriptor, id, &found, 8, &written), success) << number;
                EXPECT_TRUE(found == value && written == bytes) << number;
            }
        }
    }
}

TEST_F(LtApi, AttributesRoundTrip) {
    const Product p;
    round_trip(p.layouts[A], hipblasLtMatrixLayoutSetAttribute, hipblasLtMatrixLayoutGetAttribute, {0, 2, 3},
               {1, 4, 5, 6});
    round_trip(p.matmul, hipblasLtMatmulDescSetAttribute, hipblasLtMatmulDescGetAttribute,
               {0, 1, 2, 4, 13, 22, 23, 100, 101, 102, 103, CROCBLAS_MATMUL_DESC_FAST_ACCUM},
               {3, 5, 6, 7, 8, 9, 10, 11, 12, 14});
    round_trip(preference, hipblasLtMatmulPreferenceSetAttribute, hipblasLtMatmulPreferenceGetAttribute, {0}, {1});
}

TEST_F(LtApi, FastAccumulationIsOffAtFirst) {
    int32_t value = -1;
    EXPECT_EQ(hipblasLtMatmulDescGetAttribute(Product().matmul, CROCBLAS_MATMUL_DESC_FAST_ACCUM, &value, 4, nullptr),
              success);
    EXPECT_EQ(value, 0);
}

TEST_F(LtApi, AScaleModeIsUnsetUntilItOrItsPointerIsSet) {
    const Product p;
    const Product copy;
    auto mode_of = [](const Product &of, hipblasLtMatmulDescAttributes_t id) {
        int mode = -1;
        return hipblasLtMatmulDescGetAttribute(of.matmul, id, &mode, 4, nullptr) ? -1 : mode;
    };
    p.set(HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER, 256);
    EXPECT_EQ(mode_of(p, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE), -1);
    EXPECT_EQ(mode_of(p, HIPBLASLT_MATMUL_DESC_B_SCALE_MODE), 0);
    p.set(HIPBLASLT_MATMUL_DESC_A_SCALE_MODE, 3);
    p.set(HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER, 256);
    for (const int mode : {1, 6, -1}) {
        EXPECT_EQ(hipblasLtMatmulDescSetAttribute(p.matmul, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE, &mode, 4), invalid);
    }
    EXPECT_EQ(ext::copyMatmul(p.matmul, copy.matmul), success);
    EXPECT_EQ(mode_of(copy, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE), 3);
}

// A change to a layout, or to the matmul descriptor.
struct Change {
    int operand, attribute;
    int64_t value;
};

enum { ALL = D + 1, MATMUL };
enum { BATCHES, STRIDE, TYPE, ORDER, ROWS, COLUMNS, LD };
constexpr int epilogue_id = HIPBLASLT_MATMUL_DESC_EPILOGUE, aux_id = HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER;

struct Fault {
    const char *name;
    hipblasStatus_t status;
    Change changes[4];
};

// Of a product of 20 by 9 by 16.
const Fault faults[] = {
    {"complex", unsupported, {{ALL, TYPE, HIP_C_32F}}},
    {"f64 with an f32 accumulator", unsupported, {{B, TYPE, HIP_R_64F}}},
    {"int8 with an f32 accumulator", unsupported, {{A, TYPE, HIP_R_8I}}},
    {"FP4 output", unsupported, {{D, TYPE, HIP_R_4F_E2M1_EXT}}},
    {"bias type", unsupported, {{MATMUL, HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, HIP_R_64F}}},
    {"rounding to integers", unsupported, {{MATMUL, HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_A_EXT, HIP_R_8I}}},
    {"rounding to no type", unsupported, {{MATMUL, HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_B_EXT, 77}}},
    {"swizzled D", unsupported, {{D, ORDER, HIPBLASLT_ORDER_COL16_4R8}}},
    {"swizzled A under N", invalid, {{A, ORDER, HIPBLASLT_ORDER_COL16_4R8}}},
    {"no room for padding", invalid, {{ALL, BATCHES, 2}, {ALL, STRIDE, 180}, {B, ORDER, HIPBLASLT_ORDER_COL16_4R8}}},
    {"order", invalid, {{B, ORDER, 2}}},
    {"operation", invalid, {{MATMUL, HIPBLASLT_MATMUL_DESC_TRANSB, 0}}},
    {"epilogue", invalid, {{MATMUL, epilogue_id, 34}}},
    {"pointer mode", invalid, {{MATMUL, HIPBLASLT_MATMUL_DESC_POINTER_MODE, 2}}},
    {"m", invalid, {{A, ROWS, 19}}},
    {"n", invalid, {{C, COLUMNS, 8}}},
    {"k", invalid, {{B, ROWS, 15}}},
    {"transposed sizes", invalid, {{MATMUL, HIPBLASLT_MATMUL_DESC_TRANSA, HIPBLAS_OP_T}}},
    {"short ld", invalid, {{A, LD, 19}}},
    {"negative ld", invalid, {{C, LD, -20}}},
    {"short ld of rows", invalid, {{D, ORDER, HIPBLASLT_ORDER_ROW}, {D, LD, 8}}},
    {"huge ld", invalid, {{B, LD, INT64_MAX / 4}}},
    {"huge n", invalid, {{B, COLUMNS, -1}, {C, COLUMNS, -1}, {D, COLUMNS, -1}}},
    {"huge stride", invalid, {{ALL, BATCHES, 3}, {ALL, STRIDE, INT64_MAX}}},
    {"negative stride", invalid, {{A, STRIDE, -1}}},
    {"no batches", invalid, {{ALL, BATCHES, 0}}},
    {"batch counts", invalid, {{B, BATCHES, 2}}},
    {"one D for all batches", invalid, {{ALL, BATCHES, 2}}},
    {"overlapping batches", invalid, {{ALL, BATCHES, 2}, {D, STRIDE, 179}}},
    {"colliding batches", invalid, {{ALL, BATCHES, 3}, {D, LD, 59}, {D, STRIDE, 20}}},
    {"short aux ld",
     invalid,
     {{MATMUL, epilogue_id, HIPBLASLT_EPILOGUE_GELU_AUX},
      {MATMUL, aux_id, 256},
      {MATMUL, HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, 19}}},
    {"overlapping gradients",
     invalid,
     {{ALL, BATCHES, 2},
      {D, STRIDE, 180},
      {MATMUL, epilogue_id, HIPBLASLT_EPILOGUE_BGRADA},
      {MATMUL, HIPBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, 19}}},
};

void apply(const Product &p, const Change &change) {
    const auto attribute =
        static_cast<hipblasLtMatrixLayoutAttribute_t>(change.operand == MATMUL ? 0 : change.attribute);
    if (change.operand == MATMUL) {
        p.set(static_cast<hipblasLtMatmulDescAttributes_t>(change.attribute), change.value);
    } else if (change.operand == ALL) {
        p.set_all(attribute, change.value);
    } else if (change.operand != A || change.attribute != BATCHES) { // which is what an unused change reads as
        p.set(change.operand, attribute, change.value);
    }
}

TEST_F(LtApi, EachFaultHasItsStatusAndNoAlgorithm) {
    for (const Fault &fault : faults) {
        const Product p;
        for (const Change &change : fault.changes) {
            apply(p, change);
        }
        Result result;
        int count = -1;
        EXPECT_EQ(run(p), fault.status) << fault.name;
        EXPECT_EQ(ask(p, 1, &result, &count), fault.status == unsupported ? success : fault.status) << fault.name;
        EXPECT_TRUE(count == 0 && p.has_written(0)) << fault.name;
    }
}

TEST_F(LtApi, BatchesMayInterleave) {
    const Product p;
    for (const Change &change : {Change{ALL, BATCHES, 3}, Change{D, LD, 60}, Change{D, STRIDE, 20}}) {
        apply(p, change);
    }
    EXPECT_EQ(rank(p, 0, 1).size(), 1U);
}

TEST_F(LtApi, OnlyWhatIsUsedNeedsAnAddress) {
    for (int i = A; i <= D; i++) {
        Product p;
        p.matrices[i] = nullptr;
        EXPECT_EQ(run(p), invalid) << i;
        (i == C ? p.beta : p.alpha) = 0;
        EXPECT_EQ(run(p), i == D ? invalid : success) << i;
        EXPECT_TRUE(p.has_written(i == D ? 0 : p.n)) << i;
    }
    Product p;
    p.matrices[C] = p.matrices[D];
    p.set(C, HIPBLASLT_MATRIX_LAYOUT_LD, 21);
    EXPECT_EQ(run(p), invalid);
    for (const int epilogue : {HIPBLASLT_EPILOGUE_BIAS, HIPBLASLT_EPILOGUE_BGRADB, HIPBLASLT_EPILOGUE_DGELU}) {
        const Product lacking;
        lacking.set(HIPBLASLT_MATMUL_DESC_BIAS_POINTER, 0);
        lacking.set(HIPBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        EXPECT_EQ(run(lacking), invalid);
        EXPECT_EQ(rank(lacking, 0, 1).size(), 1U);
    }
    Product empty(20, 0);
    empty.matrices[B] = empty.matrices[C] = empty.matrices[D] = nullptr;
    EXPECT_EQ(run(empty, &rank(empty, 0, 1).at(0).algo), success);
    empty.set(HIPBLASLT_MATMUL_DESC_EPILOGUE, HIPBLASLT_EPILOGUE_BGRADA);
    empty.set(HIPBLASLT_MATMUL_DESC_BIAS_POINTER, 0);
    EXPECT_EQ(run(empty), success);
    EXPECT_EQ(gpu_finish(), nullptr);
}

TEST_F(LtApi, HeuristicsKeepOneOrderAndTheirLimit) {
    const Product p(70, 33, 512);
    for (const uint64_t limit : {size_t{0}, size_t{4096}, workspace_bytes, SIZE_MAX}) {
        std::vector<Result> all = rank(p, limit, 1000);
        const std::vector<Result> first = rank(p, limit, 2);
        ASSERT_GE(all.size(), limit < workspace_bytes ? 1U : 3U);
        std::set<int> indices;
        for (size_t i = 0; i < all.size(); i++) {
            size_t bytes = SIZE_MAX;
            EXPECT_TRUE(all[i].state == success && all[i].wavesCount > 0 && all[i].workspaceSize <= limit);
            EXPECT_TRUE(indices.insert(ext::getIndexFromAlgo(all[i].algo)).second);
            EXPECT_TRUE(i >= 2 || std::memcmp(all[i].algo.data, first.at(i).algo.data, 16) == 0);
            EXPECT_TRUE(supports(p, all[i].algo, bytes) == success && bytes == all[i].workspaceSize) << i;
        }
    }
    EXPECT_EQ(ext::matmulIsTuned(handle, p.matmul, p.layouts[A], p.layouts[B], p.layouts[C], p.layouts[D]), 0);
    EXPECT_EQ(ext::matmulIsTuned(handle, nullptr, p.layouts[A], p.layouts[B], p.layouts[C], p.layouts[D]), -1);
}

// The simulator reports any access beyond a workspace of just the size asked for.
TEST_F(LtApi, SavedAlgorithmsRunInTheirWorkspaceAndInNone) {
    const Product p;
    const std::vector<Result> all = rank(p, workspace_bytes, 1000);
    for (const Result &result : {all.at(0), all.at(1), all.back()}) {
        hipblasLtMatmulAlgo_t saved;
        std::memcpy(saved.data, result.algo.data, 16);
        const std::shared_ptr<void> exact = allocate(result.workspaceSize);
        EXPECT_TRUE(run(p, &saved, exact.get(), result.workspaceSize) == success && p.is_right());
        EXPECT_TRUE(run(p, &saved) == success && p.is_right());
    }
}

TEST_F(LtApi, IndicesNameKernels) {
    const Product p;
    std::vector<Result> all;
    ASSERT_EQ(ext::getAllAlgos(handle, ext::GemmType::HIPBLASLT_GEMM, HIPBLAS_OP_N, HIPBLAS_OP_N, HIP_R_32F, HIP_R_32F,
                               HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F, all),
              success);
    std::vector<int> indices{0, -5, 1 << 20};
    std::vector<Result> found;
    EXPECT_EQ(ext::getAlgosFromIndex(handle, indices, found), invalid);
    for (const int index : indices) {
        hipblasLtMatmulAlgo_t algo;
        size_t bytes = 0;
        std::memcpy(algo.data, &index, sizeof index);
        EXPECT_TRUE(run(p, &algo) == invalid && supports(p, algo, bytes) == invalid);
        EXPECT_EQ(ext::getKernelNameFromAlgo(handle, algo), "");
    }
    std::set<std::string> names;
    for (Result &result : all) {
        indices.push_back(ext::getIndexFromAlgo(result.algo));
        names.insert(ext::getSolutionNameFromAlgo(handle, result.algo));
    }
    ASSERT_EQ(ext::getAlgosFromIndex(handle, indices, found), success);
    ASSERT_TRUE(all.size() > 2 && found.size() == all.size() && names.size() == all.size() && !names.count(""));
    for (Result &ranked : rank(p, workspace_bytes, 1000)) {
        EXPECT_TRUE(names.count(ext::getKernelNameFromAlgo(handle, ranked.algo)));
    }
    size_t bytes = 0;
    ASSERT_EQ(supports(p, found[1].algo, bytes), success);
    EXPECT_TRUE(run(p, &found[1].algo, workspace.get(), bytes) == success && p.is_right());

    p.set_all(HIPBLASLT_MATRIX_LAYOUT_TYPE, HIP_R_16F);
    EXPECT_EQ(supports(p, found[0].algo, bytes), invalid);
    EXPECT_EQ(ext::getAllAlgos(handle, ext::GemmType::HIPBLASLT_GEMM, HIPBLAS_OP_N, HIPBLAS_OP_N, HIP_R_64F, HIP_R_32F,
                               HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F, all),
              unsupported);
    EXPECT_TRUE(all.empty());
}

TEST_F(LtApi, CountersDescribeTheLatestProduct) {
    const Product p(80, 16, 4);
    EXPECT_EQ(run(p, &rank(p, workspace_bytes, 1000).back().algo), success); // the portable kernel, with tiles of 64
    EXPECT_EQ(hipblasltGetTile0Granularity(), 80.0 / 128);
    EXPECT_EQ(hipblasltGetTile1Granularity(), 16.0 / 64);
    EXPECT_EQ(hipblasltGetTilesPerCuValue(), 2.0 / hipblasltGetCUs());
    EXPECT_DOUBLE_EQ(hipblasltGetTotalGranularityValue(), 80.0 * 16 / 64 / 64 / hipblasltGetCUs());
    EXPECT_EQ(hipblasltGetMemReadBytes(), 4U * ((80 * 4) + (4 * 16) + (80 * 16)));
    EXPECT_EQ(hipblasltGetMemWriteBytesD(), 4U * 80 * 16);
}

TEST_F(LtApi, ValuesCopyDeeply) {
    ext::GemmEpilogue first = relu_bias();
    ext::GemmEpilogue copy = first;
    first.setAct1(6);
    const ext::GemmEpilogue moved = std::move(first);
    first = copy;
    EXPECT_TRUE(first.getAct1() == 0 && first.getMode() == HIPBLASLT_EPILOGUE_RELU_BIAS);
    copy = moved;
    EXPECT_TRUE(copy.getAct1() == 6 && copy.getBiasDataType() == HIPBLASLT_DATATYPE_INVALID);
    EXPECT_EQ(ext::gemmType2String(ext::GemmType::HIPBLASLT_GROUPED_GEMM), "grouped gemm");
}

TEST_F(LtApi, AGemmRunsWhatWasSet) {
    Product p;
    auto first = in_f32<ext::Gemm>();
    ext::GemmEpilogue epilogue = relu_bias();
    ext::GemmInputs inputs = p.inputs();
    EXPECT_EQ(first.run(nullptr), invalid);
    ASSERT_EQ(first.setProblem(p.m, p.n, p.k, 1, epilogue, inputs), success);
    EXPECT_TRUE(first.run(nullptr) == invalid && first.getKernelName().empty());
    Result best = rank(first, 1).at(0);
    ASSERT_EQ(initialize(first, best), success);

    ext::Gemm gemm = std::move(first);
    p.alpha += 1; // too late to count
    void *events[] = {gpu_event_create(), gpu_event_create()};
    EXPECT_EQ(gemm.run(nullptr, static_cast<hipEvent_t>(events[0]), static_cast<hipEvent_t>(events[1])), success);
    p.alpha -= 1;
    EXPECT_TRUE(p.is_right() && gpu_microseconds_between(events[0], events[1]) > 0);
    EXPECT_TRUE(gemm.getGemmCount() == 1 && gemm.getSolutionName() == ext::getKernelNameFromAlgo(handle, best.algo));
    gpu_event_destroy(events[0]);
    gpu_event_destroy(events[1]);

    EXPECT_EQ(gemm.setProblem(p.m, -1, p.k, 1, epilogue, inputs), invalid);
    EXPECT_EQ(gemm.setProblem(p.m, p.n, p.k, (int64_t{1} << 32) + 1, epilogue, inputs), invalid);
    EXPECT_TRUE(gemm.run(nullptr) == invalid && gemm.getGemmCount() == 0);
}

TEST_F(LtApi, TuningSetsSplitK) {
    const Product p(20, 9, 1024);
    ext::Gemm gemm(handle, p.matmul, &p.alpha, p.a.get(), p.layouts[A], p.b.get(), p.layouts[B], &p.beta, p.c.get(),
                   p.layouts[C], p.d.get(), p.layouts[D]);
    Result best = rank(gemm, 1).at(0);
    ext::GemmTuning tuning;
    size_t bytes[2] = {};
    double tiles[2] = {};
    for (const int i : {0, 1}) {
        tuning.setSplitK(i ? 4 : 1);
        ASSERT_EQ(gemm.isAlgoSupported(best.algo, tuning, bytes[i]), success);
        gemm.setMaxWorkspaceBytes(bytes[i]);
        ASSERT_EQ(gemm.initialize(best.algo, tuning, workspace.get()), success);
        EXPECT_TRUE(gemm.run(nullptr) == success && p.is_right());
        tiles[i] = hipblasltGetTilesPerCuValue();
    }
    EXPECT_TRUE(bytes[1] > bytes[0] && tiles[1] == 4 * tiles[0]);
}

TEST_F(LtApi, AHeuristicAndAProductCanBeCaptured) {
    const Product p;
    void *stream = gpu_stream_create();
    for (const size_t bytes : {workspace_bytes, size_t{0}}) {
        gpu_capture_begin(stream);
        EXPECT_EQ(run(p, &rank(p, bytes, 1).at(0).algo, workspace.get(), bytes, stream), success);
        void *graph = gpu_capture_end(stream);
        EXPECT_TRUE(p.has_written(0));
        for (int i = 0; i < 2; i++) {
            gpu_graph_launch(graph, stream);
            EXPECT_TRUE(p.is_right());
        }
        gpu_graph_destroy(graph);
    }
    gpu_stream_destroy(stream);
}

TEST_F(LtApi, ThreadsShareAHandle) {
    std::thread threads[4];
    for (std::thread &thread : threads) {
        thread = std::thread([this, number = &thread - threads] {
            gpu_select(0);
            const Product p(10 + number, 7, 24);
            const std::shared_ptr<void> memory = allocate(workspace_bytes);
            void *stream = gpu_stream_create();
            for (int i = 0; i < 4; i++) {
                Result best;
                int count = 0;
                EXPECT_TRUE(ask(p, 1, &best, &count) == success &&
                            run(p, &best.algo, memory.get(), workspace_bytes, stream) == success && p.is_right());
            }
            gpu_stream_destroy(stream);
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}

} // namespace
