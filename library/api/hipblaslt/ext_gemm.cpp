// The C++ API's products and algorithms, on the C core.
#include <hipblaslt/hipblaslt-ext.hpp>

extern "C" {
#include "instance.h"
#include "log.h"
}

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <exception>

namespace hipblaslt_ext {
namespace {

static_assert(sizeof(UserArguments) == 196, "this is croc_group");

using Calls = std::vector<lt_call>;
using Layouts = std::vector<hipblasLtMatrixLayout_t>;
using Pointers = std::vector<void *>;
using Results = std::vector<hipblasLtMatmulHeuristicResult_t>;
using Sizes = std::vector<int64_t>;
using Instance = std::unique_ptr<lt_instance, void (*)(void *)>;

// All that can throw here is an allocation.
template <typename Body> hipblasStatus_t guarded(const Body &body) noexcept {
    try {
        return body();
    } catch (const std::exception &) {
        return HIPBLAS_STATUS_ALLOC_FAILED;
    }
}

lt_instance *instance_in(const std::shared_ptr<void> &data) {
    return static_cast<lt_instance *>(data.get());
}

std::string text_of(const char *name) {
    return name ? name : "";
}

struct Shape {
    int64_t m, n, k, batches;
    std::array<int64_t, LT_OPERAND_COUNT> lds, strides;
};

// A negative size becomes one too large for any memory.
lt_layout layout_of(const Shape &shape, size_t operand, const GemmProblemType &type) {
    const bool turns_a = type.getOpA() != HIPBLAS_OP_N;
    const bool turns_b = type.getOpB() != HIPBLAS_OP_N;
    const std::array rows{turns_a ? shape.k : shape.m, turns_b ? shape.n : shape.k, shape.m, shape.m};
    const std::array columns{turns_a ? shape.m : shape.k, turns_b ? shape.k : shape.n, shape.n, shape.n};
    const std::array types{type.getTypeA(), type.getTypeB(), type.getTypeC(), type.getTypeD()};
    const std::array orders{type.getOrderA(), type.getOrderB(), HIPBLASLT_ORDER_COL, HIPBLASLT_ORDER_COL};
    const auto batches = static_cast<int32_t>(shape.batches);
    return {static_cast<uint64_t>(rows[operand]),
            static_cast<uint64_t>(columns[operand]),
            shape.lds[operand],
            shape.strides[operand],
            batches == shape.batches ? batches : 0,
            types[operand],
            orders[operand]};
}

Shape packed_shape(int64_t m, int64_t n, int64_t k, int64_t batches, const GemmProblemType &type) {
    Shape shape{m, n, k, batches, {}, {}};
    for (size_t i = 0; i < LT_OPERAND_COUNT; i++) {
        const lt_layout layout = layout_of(shape, i, type);
        shape.lds[i] = static_cast<int64_t>(layout.order == HIPBLASLT_ORDER_ROW ? layout.columns : layout.rows);
        shape.strides[i] = lt_packed_stride(&layout);
    }
    return shape;
}

lt_call blank_call(hipblasComputeType_t compute = HIPBLAS_COMPUTE_32F) {
    return {lt_default_matmul(compute), {}, {}, nullptr, nullptr, false};
}

lt_call call_of(const Shape &shape, GemmEpilogue &epilogue, const GemmInputs &inputs, const GemmProblemType &type) {
    lt_call call = blank_call(type.getTypeCompute());
    for (size_t i = 0; i < LT_OPERAND_COUNT; i++) {
        call.layouts[i] = layout_of(shape, i, type);
    }
    lt_matmul &matmul = call.matmul;
    matmul.operations[LT_A] = type.getOpA();
    matmul.operations[LT_B] = type.getOpB();
    matmul.epilogue = epilogue.getMode();
    matmul.bias_type = epilogue.getBiasDataType();
    matmul.aux_type = epilogue.getAuxDataType();
    matmul.aux_ld = epilogue.getAuxLeadingDimension();
    matmul.aux_stride = epilogue.getAuxBatchStride();
    matmul.scale_modes[LT_A] = epilogue.getScalingAType();
    matmul.scale_modes[LT_B] = epilogue.getScalingBType();
    matmul.limits[0] = epilogue.getAct0();
    matmul.limits[1] = epilogue.getAct1();
    matmul.scales[LT_A] = inputs.getScaleA();
    matmul.scales[LT_B] = inputs.getScaleB();
    matmul.scales[LT_C] = inputs.getScaleC();
    matmul.scales[LT_D] = inputs.getScaleD();
    matmul.aux_scale = inputs.getScaleAux();
    matmul.bias = inputs.getBias();
    matmul.aux = inputs.getAux();
    matmul.amax = inputs.getAmaxD();
    const void *alphas = inputs.getScaleAlphaVec();
    matmul.pointer_mode = alphas ? HIPBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST : HIPBLASLT_POINTER_MODE_HOST;
    lt_place(&call, alphas ? alphas : inputs.getAlpha(), inputs.getA(), inputs.getB(), inputs.getBeta(), inputs.getC(),
             inputs.getD());
    return call;
}

GemmProblemType type_of(const lt_call &call) {
    const lt_layout *layouts = call.layouts;
    GemmProblemType type(call.matmul.operations[LT_A], call.matmul.operations[LT_B], layouts[LT_A].type,
                         layouts[LT_B].type, layouts[LT_C].type, layouts[LT_D].type, call.matmul.compute);
    type.setOrderA(layouts[LT_A].order);
    type.setOrderB(layouts[LT_B].order);
    return type;
}

hipblasStatus_t create(hipblasLtHandle_t handle, const lt_call *calls, size_t count, Instance &instance) {
    lt_instance *made = nullptr;
    const hipblasStatus_t status = lt_instance_create(handle, calls, count, &made);
    instance.reset(made);
    return status;
}

// The members of a GemmInstance that setProblem changes.
struct Problem {
    hipblasLtHandle_t handle;
    std::shared_ptr<void> &data;
    size_t &count;
    std::vector<GemmProblemType> &types;

    // `list` fills in the calls. A failure leaves no problem set, so that an earlier one cannot run by mistake.
    template <typename List> hipblasStatus_t set(const List &list) const noexcept {
        data.reset();
        count = 0;
        return guarded([&] {
            Calls calls;
            const hipblasStatus_t status = list(calls);
            return status ? status : adopt(calls);
        });
    }

    [[nodiscard]] hipblasStatus_t adopt(const Calls &calls) const {
        Instance instance(nullptr, std::free);
        const hipblasStatus_t status = create(handle, calls.data(), calls.size(), instance);
        if (!status) {
            types = {type_of(calls[0])};
            data = std::move(instance);
            count = calls.size();
        }
        return status;
    }
};

hipblasStatus_t check_lengths(size_t count, std::initializer_list<size_t> lengths, size_t epilogues) {
    if (epilogues == 0 || std::min(lengths) < count) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, "setProblem", "a vector is too short for %zu groups", count);
    }
    return HIPBLAS_STATUS_SUCCESS;
}

// An object that was moved from, or whose constructor failed, has none.
GemmProblemType first_of(const std::vector<GemmProblemType> &types) {
    return types.empty() ? GemmProblemType() : types[0];
}

hipblasStatus_t create_query(hipblasLtHandle_t handle, lt_call &call, Instance &instance) {
    call.is_query = true;
    return create(handle, &call, 1, instance);
}

} // namespace

GemmInstance::GemmInstance(hipblasLtHandle_t handle, GemmType type) : m_gemm_type(type), m_handle(handle) {
}
GemmInstance::GemmInstance(GemmInstance &&other) noexcept = default;
GemmInstance &GemmInstance::operator=(GemmInstance &&other) noexcept = default;

hipblasStatus_t GemmInstance::algoGetHeuristic(int requestedAlgoCount, const GemmPreference &pref,
                                               Results &heuristicResults) {
    return guarded([&] {
        const lt_instance *instance = instance_in(m_data);
        heuristicResults.resize(
            static_cast<size_t>(std::clamp(requestedAlgoCount, 0, lt_instance_kernel_count(instance))));
        int count = 0;
        const hipblasStatus_t status = lt_instance_rank(instance, pref.getMaxWorkspaceBytes(), requestedAlgoCount,
                                                        heuristicResults.data(), &count);
        heuristicResults.resize(static_cast<size_t>(count));
        return status;
    });
}

hipblasStatus_t GemmInstance::isAlgoSupported(hipblasLtMatmulAlgo_t &algo, size_t &workspaceSizeInBytes) {
    return lt_instance_measure(instance_in(m_data), &algo, 0, &workspaceSizeInBytes);
}

hipblasStatus_t GemmInstance::isAlgoSupported(hipblasLtMatmulAlgo_t &algo, GemmTuning &tuning,
                                              size_t &workspaceSizeInBytes) {
    return lt_instance_measure(instance_in(m_data), &algo, tuning.getSplitK(), &workspaceSizeInBytes);
}

void GemmInstance::setMaxWorkspaceBytes(size_t workspaceBytes) {
    m_workspace_bytes = workspaceBytes;
}

size_t GemmInstance::getMaxWorkspaceBytes() const {
    return m_workspace_bytes;
}

hipblasStatus_t GemmInstance::initialize(const hipblasLtMatmulAlgo_t &algo, void *workspace, bool /*useUserArgs*/,
                                         hipStream_t /*stream*/) {
    return lt_instance_initialize(instance_in(m_data), &algo, 0, workspace, m_workspace_bytes);
}

hipblasStatus_t GemmInstance::initialize(const hipblasLtMatmulAlgo_t &algo, GemmTuning &tuning, void *workspace,
                                         bool /*useUserArgs*/, hipStream_t /*stream*/) {
    return lt_instance_initialize(instance_in(m_data), &algo, tuning.getSplitK(), workspace, m_workspace_bytes);
}

hipblasStatus_t GemmInstance::run(hipStream_t stream, hipEvent_t start, hipEvent_t stop) {
    return lt_instance_run(instance_in(m_data), stream, start, stop);
}

GemmType GemmInstance::getGemmType() {
    return m_gemm_type;
}

size_t GemmInstance::getGemmCount() {
    return m_gemm_count;
}

std::string GemmInstance::getSolutionName() {
    return getKernelName();
}

std::string GemmInstance::getKernelName() {
    return text_of(lt_instance_kernel_name(instance_in(m_data)));
}

Gemm::Gemm(hipblasLtHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, hipDataType typeA,
           hipDataType typeB, hipDataType typeC, hipDataType typeD, hipblasComputeType_t typeCompute)
    : GemmInstance(handle, GemmType::HIPBLASLT_GEMM) {
    m_problem_types.emplace_back(opA, opB, typeA, typeB, typeC, typeD, typeCompute);
}

Gemm::Gemm(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmul_descr, const void *alpha, const void *A,
           hipblasLtMatrixLayout_t matA, const void *B, hipblasLtMatrixLayout_t matB, const void *beta, const void *C,
           hipblasLtMatrixLayout_t matC, void *D, hipblasLtMatrixLayout_t matD)
    : GemmInstance(handle, GemmType::HIPBLASLT_GEMM) {
    setProblem(matmul_descr, alpha, A, matA, B, matB, beta, C, matC, D, matD);
}

Gemm::Gemm(Gemm &&other) noexcept = default;
Gemm &Gemm::operator=(Gemm &&other) noexcept = default;

hipblasStatus_t Gemm::setProblem(int64_t m, int64_t n, int64_t k, int64_t batch_count, GemmEpilogue &epilogue,
                                 GemmInputs &inputs) {
    return Problem{m_handle, m_data, m_gemm_count, m_problem_types}.set([&](Calls &calls) {
        const GemmProblemType type = first_of(m_problem_types);
        calls.push_back(call_of(packed_shape(m, n, k, batch_count, type), epilogue, inputs, type));
        return HIPBLAS_STATUS_SUCCESS;
    });
}

hipblasStatus_t Gemm::setProblem(int64_t m, int64_t n, int64_t k, int64_t batch_count, int64_t lda, int64_t ldb,
                                 int64_t ldc, int64_t ldd, int64_t strideA, int64_t strideB, int64_t strideC,
                                 int64_t strideD, GemmEpilogue &epilogue, GemmInputs &inputs,
                                 GemmProblemType &problemtype) {
    return Problem{m_handle, m_data, m_gemm_count, m_problem_types}.set([&](Calls &calls) {
        const Shape shape{m, n, k, batch_count, {lda, ldb, ldc, ldd}, {strideA, strideB, strideC, strideD}};
        calls.push_back(call_of(shape, epilogue, inputs, problemtype));
        return HIPBLAS_STATUS_SUCCESS;
    });
}

hipblasStatus_t Gemm::setProblem(hipblasLtMatmulDesc_t matmul_descr, const void *alpha, const void *A,
                                 hipblasLtMatrixLayout_t matA, const void *B, hipblasLtMatrixLayout_t matB,
                                 const void *beta, const void *C, hipblasLtMatrixLayout_t matC, void *D,
                                 hipblasLtMatrixLayout_t matD) {
    return Problem{m_handle, m_data, m_gemm_count, m_problem_types}.set([&](Calls &calls) {
        const hipblasStatus_t status =
            lt_call_of("setProblem", matmul_descr, matA, matB, matC, matD, &calls.emplace_back());
        lt_place(&calls.back(), alpha, A, B, beta, C, D);
        return status;
    });
}

GemmProblemType Gemm::getProblemTypes() {
    return first_of(m_problem_types);
}

GroupedGemm::GroupedGemm(hipblasLtHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB, hipDataType typeA,
                         hipDataType typeB, hipDataType typeC, hipDataType typeD, hipblasComputeType_t typeCompute)
    : GemmInstance(handle, GemmType::HIPBLASLT_GROUPED_GEMM) {
    m_problem_types.emplace_back(opA, opB, typeA, typeB, typeC, typeD, typeCompute);
}

GroupedGemm::GroupedGemm(hipblasLtHandle_t handle, std::vector<hipblasLtMatmulDesc_t> &matmul_descr, Pointers &alpha,
                         Pointers &A, Layouts &matA, Pointers &B, Layouts &matB, Pointers &beta, Pointers &C,
                         Layouts &matC, Pointers &D, Layouts &matD)
    : GemmInstance(handle, GemmType::HIPBLASLT_GROUPED_GEMM) {
    setProblem(matmul_descr, alpha, A, matA, B, matB, beta, C, matC, D, matD);
}

GroupedGemm::GroupedGemm(GroupedGemm &&other) noexcept = default;
GroupedGemm &GroupedGemm::operator=(GroupedGemm &&other) noexcept = default;

hipblasStatus_t GroupedGemm::setProblem(Sizes &m, Sizes &n, Sizes &k, Sizes &batch_count,
                                        std::vector<GemmEpilogue> &epilogue, std::vector<GemmInputs> &inputs) {
    return Problem{m_handle, m_data, m_gemm_count, m_problem_types}.set([&](Calls &calls) {
        const GemmProblemType type = first_of(m_problem_types);
        const hipblasStatus_t status =
            check_lengths(m.size(), {n.size(), k.size(), batch_count.size(), inputs.size()}, epilogue.size());
        for (size_t i = 0; i < m.size() && !status; i++) {
            const Shape shape = packed_shape(m[i], n[i], k[i], batch_count[i], type);
            calls.push_back(call_of(shape, epilogue[std::min(i, epilogue.size() - 1)], inputs[i], type));
        }
        return status;
    });
}

hipblasStatus_t GroupedGemm::setProblem(Sizes &m, Sizes &n, Sizes &k, Sizes &batch_count, Sizes &lda, Sizes &ldb,
                                        Sizes &ldc, Sizes &ldd, Sizes &strideA, Sizes &strideB, Sizes &strideC,
                                        Sizes &strideD, std::vector<GemmEpilogue> &epilogue,
                                        std::vector<GemmInputs> &inputs, GemmProblemType &problemtype) {
    return Problem{m_handle, m_data, m_gemm_count, m_problem_types}.set([&](Calls &calls) {
        const hipblasStatus_t status =
            check_lengths(m.size(),
                          {n.size(), k.size(), batch_count.size(), lda.size(), ldb.size(), ldc.size(), ldd.size(),
                           strideA.size(), strideB.size(), strideC.size(), strideD.size(), inputs.size()},
                          epilogue.size());
        for (size_t i = 0; i < m.size() && !status; i++) {
            const Shape shape{m[i],
                              n[i],
                              k[i],
                              batch_count[i],
                              {lda[i], ldb[i], ldc[i], ldd[i]},
                              {strideA[i], strideB[i], strideC[i], strideD[i]}};
            calls.push_back(call_of(shape, epilogue[std::min(i, epilogue.size() - 1)], inputs[i], problemtype));
        }
        return status;
    });
}

hipblasStatus_t GroupedGemm::setProblem(std::vector<hipblasLtMatmulDesc_t> &matmul_descr, Pointers &alpha, Pointers &A,
                                        Layouts &matA, Pointers &B, Layouts &matB, Pointers &beta, Pointers &C,
                                        Layouts &matC, Pointers &D, Layouts &matD) {
    return Problem{m_handle, m_data, m_gemm_count, m_problem_types}.set([&](Calls &calls) {
        hipblasStatus_t status = check_lengths(matmul_descr.size(),
                                               {alpha.size(), A.size(), matA.size(), B.size(), matB.size(), beta.size(),
                                                C.size(), matC.size(), D.size(), matD.size()},
                                               1);
        for (size_t i = 0; i < matmul_descr.size() && !status; i++) {
            status =
                lt_call_of("setProblem", matmul_descr[i], matA[i], matB[i], matC[i], matD[i], &calls.emplace_back());
            lt_place(&calls.back(), alpha[i], A[i], B[i], beta[i], C[i], D[i]);
        }
        return status;
    });
}

std::vector<GemmProblemType> GroupedGemm::getProblemTypes() {
    return m_problem_types;
}

hipblasStatus_t GroupedGemm::getDefaultValueForDeviceUserArguments(void *hostDeviceUserArgs) {
    return lt_instance_write_records(instance_in(m_data), hostDeviceUserArgs);
}

hipblasStatus_t GroupedGemm::run(void *deviceUserArgs, hipStream_t stream) {
    return lt_instance_run_records(instance_in(m_data), deviceUserArgs, stream);
}

std::string gemmType2String(GemmType type) {
    return type == GemmType::HIPBLASLT_GEMM ? "gemm" : "grouped gemm";
}

// These are the algorithms of a problem that no kernel is too large or too small for.
hipblasStatus_t getAllAlgos(hipblasLtHandle_t handle, GemmType /*typeGemm*/, hipblasOperation_t opA,
                            hipblasOperation_t opB, hipDataType typeA, hipDataType typeB, hipDataType typeC,
                            hipDataType typeD, hipblasComputeType_t typeCompute, Results &heuristicResults) {
    heuristicResults.clear();
    const hipblasStatus_t status = guarded([&] {
        constexpr int64_t order = 1024;
        const GemmProblemType type(opA, opB, typeA, typeB, typeC, typeD, typeCompute);
        GemmEpilogue epilogue;
        lt_call call = call_of(packed_shape(order, order, order, 1, type), epilogue, GemmInputs(), type);
        Instance instance(nullptr, std::free);
        const hipblasStatus_t created = create_query(handle, call, instance);
        const int most = lt_instance_kernel_count(instance.get());
        heuristicResults.resize(static_cast<size_t>(most));
        int count = 0;
        const hipblasStatus_t ranked =
            created ? created : lt_instance_rank(instance.get(), SIZE_MAX, most, heuristicResults.data(), &count);
        heuristicResults.resize(static_cast<size_t>(count));
        return ranked;
    });
    for (hipblasLtMatmulHeuristicResult_t &result : heuristicResults) {
        result = lt_result_at(lt_index_of(&result.algo));
    }
    return status;
}

int getIndexFromAlgo(hipblasLtMatmulAlgo_t &algo) {
    return lt_index_of(&algo);
}

// Programs ask for ranges of indices, from 0 on, until a range fails.
hipblasStatus_t getAlgosFromIndex(hipblasLtHandle_t handle, std::vector<int> &algoIndex, Results &heuristicResults) {
    if (!handle) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, __func__, "the handle is null");
    }
    const size_t before = heuristicResults.size();
    const hipblasStatus_t status = guarded([&] {
        for (const int index : algoIndex) {
            if (lt_kernel_name(handle, index)) {
                heuristicResults.push_back(lt_result_at(index));
            }
        }
        return HIPBLAS_STATUS_SUCCESS;
    });
    return status || heuristicResults.size() > before
               ? status
               : LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "none of these indices has an algorithm");
}

std::string getSolutionNameFromAlgo(hipblasLtHandle_t handle, hipblasLtMatmulAlgo_t &algo) {
    return getKernelNameFromAlgo(handle, algo);
}

std::string getKernelNameFromAlgo(hipblasLtHandle_t handle, hipblasLtMatmulAlgo_t &algo) {
    return text_of(lt_kernel_name(handle, lt_index_of(&algo)));
}

hipblasStatus_t matmulIsAlgoSupported(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc, const void *alpha,
                                      hipblasLtMatrixLayout_t Adesc, hipblasLtMatrixLayout_t Bdesc, const void *beta,
                                      hipblasLtMatrixLayout_t Cdesc, hipblasLtMatrixLayout_t Ddesc,
                                      hipblasLtMatmulAlgo_t &algo, size_t &workspaceSizeInBytes) {
    lt_call call = blank_call();
    Instance instance(nullptr, std::free);
    hipblasStatus_t status = lt_call_of(__func__, matmulDesc, Adesc, Bdesc, Cdesc, Ddesc, &call);
    call.alpha = alpha;
    call.beta = beta;
    status = status ? status : create_query(handle, call, instance);
    return status ? status : lt_instance_measure(instance.get(), &algo, 0, &workspaceSizeInBytes);
}

hipblasStatus_t copyMatmul(hipblasLtMatmulDesc_t src, hipblasLtMatmulDesc_t dst) {
    if (!src || !dst) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "a descriptor is null");
    }
    std::memmove(dst, src, sizeof(lt_matmul));
    return HIPBLAS_STATUS_SUCCESS;
}

int matmulIsTuned(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc, hipblasLtMatrixLayout_t Adesc,
                  hipblasLtMatrixLayout_t Bdesc, hipblasLtMatrixLayout_t Cdesc, hipblasLtMatrixLayout_t Ddesc) {
    lt_call call = blank_call();
    Instance instance(nullptr, std::free);
    bool is_tuned = false;
    hipblasStatus_t status = lt_call_of(__func__, matmulDesc, Adesc, Bdesc, Cdesc, Ddesc, &call);
    status = status ? status : create_query(handle, call, instance);
    status = status ? status : lt_instance_is_tuned(instance.get(), &is_tuned);
    return status ? -1 : static_cast<int>(is_tuned);
}

} // namespace hipblaslt_ext
