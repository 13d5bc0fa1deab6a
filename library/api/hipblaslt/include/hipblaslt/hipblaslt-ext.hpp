/* hipBLASLt's C++ API. The layout of every class is part of its binary interface. */
#ifndef HIPBLASLT_EXT_HPP
#define HIPBLASLT_EXT_HPP

#include "hipblaslt.h"

#include <memory>
#include <string>
#include <vector>

namespace hipblaslt_ext {

class GemmInstance;
class Gemm;
class GroupedGemm;

#ifdef HIPBLASLT_HAS_HIP
using HipBufferDeleter = hipError_t (*)(void *);
using HipBufferPtr = std::unique_ptr<void, HipBufferDeleter>;
#endif

enum class GemmType { HIPBLASLT_GEMM = 1, HIPBLASLT_GROUPED_GEMM = 2 };

/** What a search for algorithms keeps within. */
class GemmPreference {
  public:
    HIPBLASLT_EXPORT GemmPreference();
    HIPBLASLT_EXPORT ~GemmPreference();
    HIPBLASLT_EXPORT GemmPreference(const GemmPreference &other);
    HIPBLASLT_EXPORT GemmPreference &operator=(const GemmPreference &other);
    HIPBLASLT_EXPORT GemmPreference(GemmPreference &&other);
    HIPBLASLT_EXPORT GemmPreference &operator=(GemmPreference &&other);

    HIPBLASLT_EXPORT void setMaxWorkspaceBytes(size_t workspaceBytes);
    HIPBLASLT_EXPORT size_t getMaxWorkspaceBytes() const;

  private:
    friend GemmInstance;
    class GemmPreferenceImpl;
    std::unique_ptr<GemmPreferenceImpl> pimpl;
};

class GemmProblemType {
  private:
    friend Gemm;
    friend GroupedGemm;
    class GemmProblemTypeImpl;
    std::unique_ptr<GemmProblemTypeImpl> pimpl;

  public:
    HIPBLASLT_EXPORT GemmProblemType();
    HIPBLASLT_EXPORT ~GemmProblemType();
    HIPBLASLT_EXPORT GemmProblemType(const GemmProblemType &other);
    HIPBLASLT_EXPORT GemmProblemType &operator=(const GemmProblemType &other);
    HIPBLASLT_EXPORT GemmProblemType(GemmProblemType &&other);
    HIPBLASLT_EXPORT GemmProblemType &operator=(GemmProblemType &&other);
    HIPBLASLT_EXPORT GemmProblemType(const GemmProblemTypeImpl &impl);
    HIPBLASLT_EXPORT GemmProblemType &operator=(const GemmProblemTypeImpl &impl);
    HIPBLASLT_EXPORT GemmProblemType(hipblasOperation_t opA, hipblasOperation_t opB, hipDataType typeA,
                                     hipDataType typeB, hipDataType typeC, hipDataType typeD,
                                     hipblasComputeType_t typeCompute);

    HIPBLASLT_EXPORT void setOpA(hipblasOperation_t op);
    HIPBLASLT_EXPORT void setOpB(hipblasOperation_t op);
    HIPBLASLT_EXPORT void setTypeA(hipDataType type);
    HIPBLASLT_EXPORT void setTypeB(hipDataType type);
    HIPBLASLT_EXPORT void setTypeC(hipDataType type);
    HIPBLASLT_EXPORT void setTypeD(hipDataType type);
    HIPBLASLT_EXPORT void setTypeCompute(hipblasComputeType_t type);
    HIPBLASLT_EXPORT void setOrderA(hipblasLtOrder_t order);
    HIPBLASLT_EXPORT void setOrderB(hipblasLtOrder_t order);

    HIPBLASLT_EXPORT hipblasOperation_t getOpA() const;
    HIPBLASLT_EXPORT hipblasOperation_t getOpB() const;
    HIPBLASLT_EXPORT hipDataType getTypeA() const;
    HIPBLASLT_EXPORT hipDataType getTypeB() const;
    HIPBLASLT_EXPORT hipDataType getTypeC() const;
    HIPBLASLT_EXPORT hipDataType getTypeD() const;
    HIPBLASLT_EXPORT hipblasComputeType_t getTypeCompute() const;
    HIPBLASLT_EXPORT hipblasLtOrder_t getOrderA() const;
    HIPBLASLT_EXPORT hipblasLtOrder_t getOrderB() const;
};

/** The epilogue's attributes, as a matmul descriptor has them. */
class GemmEpilogue {
  public:
    HIPBLASLT_EXPORT GemmEpilogue();
    HIPBLASLT_EXPORT ~GemmEpilogue();
    HIPBLASLT_EXPORT GemmEpilogue(const GemmEpilogue &other);
    HIPBLASLT_EXPORT GemmEpilogue &operator=(const GemmEpilogue &other);
    HIPBLASLT_EXPORT GemmEpilogue(GemmEpilogue &&other);
    HIPBLASLT_EXPORT GemmEpilogue &operator=(GemmEpilogue &&other);

    HIPBLASLT_EXPORT void setMode(hipblasLtEpilogue_t mode);
    HIPBLASLT_EXPORT void setBiasDataType(hipDataType biasDataType);
    HIPBLASLT_EXPORT void setAuxDataType(hipDataType auxDataType);
    HIPBLASLT_EXPORT void setAuxLeadingDimension(int auxLeadingDimension);
    HIPBLASLT_EXPORT void setAuxBatchStride(int auxBatchStride);
    HIPBLASLT_EXPORT void setScalingAType(hipblasLtMatmulMatrixScale_t scalingAType);
    HIPBLASLT_EXPORT void setScalingBType(hipblasLtMatmulMatrixScale_t scalingBType);
    HIPBLASLT_EXPORT void setAct0(float act0);
    HIPBLASLT_EXPORT void setAct1(float act1);

    HIPBLASLT_EXPORT hipblasLtEpilogue_t getMode() const;
    HIPBLASLT_EXPORT hipDataType getBiasDataType() const;
    HIPBLASLT_EXPORT hipDataType getAuxDataType() const;
    HIPBLASLT_EXPORT int getAuxLeadingDimension() const;
    HIPBLASLT_EXPORT int getAuxBatchStride() const;
    HIPBLASLT_EXPORT hipblasLtMatmulMatrixScale_t getScalingAType() const;
    HIPBLASLT_EXPORT hipblasLtMatmulMatrixScale_t getScalingBType() const;
    HIPBLASLT_EXPORT float getAct0();
    HIPBLASLT_EXPORT float getAct1();

  private:
    friend Gemm;
    friend GroupedGemm;
    class GemmEpilogueImpl;
    std::unique_ptr<GemmEpilogueImpl> pimpl;
};

/** Changes to an algorithm. */
struct GemmTuning {
    HIPBLASLT_EXPORT GemmTuning();
    HIPBLASLT_EXPORT ~GemmTuning();
    HIPBLASLT_EXPORT GemmTuning(const GemmTuning &other);
    HIPBLASLT_EXPORT GemmTuning &operator=(const GemmTuning &other);
    HIPBLASLT_EXPORT GemmTuning(GemmTuning &&other);
    HIPBLASLT_EXPORT GemmTuning &operator=(GemmTuning &&other);

    HIPBLASLT_EXPORT void setSplitK(uint16_t splitK); /**< 0 keeps the algorithm's own. */
    HIPBLASLT_EXPORT void setWgm(int16_t wgm);        /**< The workgroup mapping. It has no effect. */

    HIPBLASLT_EXPORT uint16_t getSplitK() const;
    HIPBLASLT_EXPORT int16_t getWgm() const;

  private:
    friend GemmInstance;
    class GemmTuningImpl;
    std::unique_ptr<GemmTuningImpl> pimpl;
};

/** Alpha and beta lie on the host, and all else on the device. */
class GemmInputs {
  public:
    HIPBLASLT_EXPORT GemmInputs();
    HIPBLASLT_EXPORT ~GemmInputs();
    HIPBLASLT_EXPORT GemmInputs(const GemmInputs &other);
    HIPBLASLT_EXPORT GemmInputs &operator=(const GemmInputs &other);
    HIPBLASLT_EXPORT GemmInputs(GemmInputs &&other);
    HIPBLASLT_EXPORT GemmInputs &operator=(GemmInputs &&other);

    HIPBLASLT_EXPORT void setA(const void *a);
    HIPBLASLT_EXPORT void setB(const void *b);
    HIPBLASLT_EXPORT void setC(const void *c);
    HIPBLASLT_EXPORT void setD(const void *d);
    HIPBLASLT_EXPORT void setAlpha(const void *alpha);
    HIPBLASLT_EXPORT void setBeta(const void *beta);
    HIPBLASLT_EXPORT void setBias(const void *bias);
    HIPBLASLT_EXPORT void setScaleA(const void *scaleA);
    HIPBLASLT_EXPORT void setScaleB(const void *scaleB);
    HIPBLASLT_EXPORT void setScaleC(const void *scaleC);
    HIPBLASLT_EXPORT void setScaleD(const void *scaleD);
    HIPBLASLT_EXPORT void setScaleAux(const void *scaleAux);
    HIPBLASLT_EXPORT void
    setScaleAlphaVec(const void *scaleAlphaVec); /**< An alpha for each row, which then stands for alpha. */
    HIPBLASLT_EXPORT void setAux(const void *aux);
    HIPBLASLT_EXPORT void setAmaxD(const void *amaxD);

    HIPBLASLT_EXPORT const void *getA() const;
    HIPBLASLT_EXPORT const void *getB() const;
    HIPBLASLT_EXPORT const void *getC() const;
    HIPBLASLT_EXPORT const void *getD() const;
    HIPBLASLT_EXPORT const void *getAlpha() const;
    HIPBLASLT_EXPORT const void *getBeta() const;
    HIPBLASLT_EXPORT const void *getBias() const;
    HIPBLASLT_EXPORT const void *getScaleA() const;
    HIPBLASLT_EXPORT const void *getScaleB() const;
    HIPBLASLT_EXPORT const void *getScaleC() const;
    HIPBLASLT_EXPORT const void *getScaleD() const;
    HIPBLASLT_EXPORT const void *getScaleAux() const;
    HIPBLASLT_EXPORT const void *getScaleAlphaVec() const;
    HIPBLASLT_EXPORT const void *getAux() const;
    HIPBLASLT_EXPORT const void *getAmaxD() const;

  private:
    friend Gemm;
    friend GroupedGemm;
    class GemmInputsImpl;
    std::unique_ptr<GemmInputsImpl> pimpl;
};

using GemmPreferenceV2 [[deprecated("Use GemmPreference.")]] = GemmPreference;
using GemmProblemTypeV2 [[deprecated("Use GemmProblemType.")]] = GemmProblemType;
using GemmEpilogueV2 [[deprecated("Use GemmEpilogue.")]] = GemmEpilogue;
using GemmTuningV2 [[deprecated("Use GemmTuning.")]] = GemmTuning;
using GemmInputsV2 [[deprecated("Use GemmInputs.")]] = GemmInputs;

/** One group of a grouped GEMM, for device memory. Stride 1 is the leading dimension, and stride 2 the batch stride. */
struct __attribute__((packed)) UserArguments {
    uint32_t m, n, batch, k;
    void *d, *c, *a, *b;
    uint32_t strideD1, strideD2, strideC1, strideC2, strideA1, strideA2, strideB1, strideB2;
    int8_t alpha[16], beta[16]; /**< The bytes of a value of the accumulator's type. */
    void *scaleA, *scaleB, *scaleC, *scaleD, *scaleAlphaVec, *bias;
    int biasType; /**< Tensile's code, not a hipDataType. */
    uint32_t reserved;
    void *e; /**< The aux matrix. */
    uint32_t strideE1, strideE2;
    float act0, act1;
    int activationType; /**< Tensile's code. */
};

/** A problem that is set, initialized with an algorithm, and then run any number of times. */
class GemmInstance {
  public:
    HIPBLASLT_EXPORT virtual ~GemmInstance() {
    }
    GemmInstance(const GemmInstance &other) = delete;
    GemmInstance &operator=(const GemmInstance &other) = delete;
    HIPBLASLT_EXPORT GemmInstance(GemmInstance &&other) noexcept;
    HIPBLASLT_EXPORT GemmInstance &operator=(GemmInstance &&other) noexcept;

    /** The fastest first. */
    HIPBLASLT_EXPORT hipblasStatus_t algoGetHeuristic(int requestedAlgoCount, const GemmPreference &pref,
                                                      std::vector<hipblasLtMatmulHeuristicResult_t> &heuristicResults);

    /** Succeeds if the algorithm serves the problem, and gives the workspace that it needs. */
    HIPBLASLT_EXPORT hipblasStatus_t isAlgoSupported(hipblasLtMatmulAlgo_t &algo, size_t &workspaceSizeInBytes);
    HIPBLASLT_EXPORT hipblasStatus_t isAlgoSupported(hipblasLtMatmulAlgo_t &algo, GemmTuning &tuning,
                                                     size_t &workspaceSizeInBytes);

    /** The size of the workspace that `initialize` will get. At first it is 0. */
    HIPBLASLT_EXPORT void setMaxWorkspaceBytes(size_t workspaceBytes);
    HIPBLASLT_EXPORT size_t getMaxWorkspaceBytes() const;

    /** Nothing is queued, so `useUserArgs` and `stream` have no effect. */
    HIPBLASLT_EXPORT hipblasStatus_t initialize(const hipblasLtMatmulAlgo_t &algo, void *workspace,
                                                bool useUserArgs = true, hipStream_t stream = nullptr);
    HIPBLASLT_EXPORT hipblasStatus_t initialize(const hipblasLtMatmulAlgo_t &algo, GemmTuning &tuning, void *workspace,
                                                bool useUserArgs = true, hipStream_t stream = nullptr);

    /** Records the events, if any, before and after. */
    HIPBLASLT_EXPORT hipblasStatus_t run(hipStream_t stream, hipEvent_t start = nullptr, hipEvent_t stop = nullptr);

    HIPBLASLT_EXPORT GemmType getGemmType();
    HIPBLASLT_EXPORT size_t getGemmCount();

    /** Empty until `initialize`. */
    HIPBLASLT_EXPORT std::string getSolutionName();
    HIPBLASLT_EXPORT std::string getKernelName();

  protected:
    HIPBLASLT_EXPORT explicit GemmInstance(hipblasLtHandle_t handle, GemmType type);

    GemmType m_gemm_type;
    size_t m_gemm_count = 0;
    std::vector<GemmProblemType> m_problem_types;
    hipblasLtHandle_t m_handle;
    std::shared_ptr<void> m_data;
    size_t m_workspace_bytes = 0;
};

/** `setProblem` copies what it is given, and reads alpha and beta if they lie on the host. */
class Gemm : public GemmInstance {
  public:
    HIPBLASLT_EXPORT explicit Gemm(hipblasLtHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB,
                                   hipDataType typeA, hipDataType typeB, hipDataType typeC, hipDataType typeD,
                                   hipblasComputeType_t typeCompute);
    HIPBLASLT_EXPORT explicit Gemm(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmul_descr, const void *alpha,
                                   const void *A, hipblasLtMatrixLayout_t matA, const void *B,
                                   hipblasLtMatrixLayout_t matB, const void *beta, const void *C,
                                   hipblasLtMatrixLayout_t matC, void *D, hipblasLtMatrixLayout_t matD);
    Gemm(const Gemm &other) = delete;
    Gemm &operator=(const Gemm &other) = delete;
    HIPBLASLT_EXPORT Gemm(Gemm &&other) noexcept;
    HIPBLASLT_EXPORT Gemm &operator=(Gemm &&other) noexcept;

    /** For matrices with no gaps, of the types that the object has. */
    HIPBLASLT_EXPORT hipblasStatus_t setProblem(int64_t m, int64_t n, int64_t k, int64_t batch_count,
                                                GemmEpilogue &epilogue, GemmInputs &inputs);
    HIPBLASLT_EXPORT hipblasStatus_t setProblem(int64_t m, int64_t n, int64_t k, int64_t batch_count, int64_t lda,
                                                int64_t ldb, int64_t ldc, int64_t ldd, int64_t strideA, int64_t strideB,
                                                int64_t strideC, int64_t strideD, GemmEpilogue &epilogue,
                                                GemmInputs &inputs, GemmProblemType &problemtype);
    HIPBLASLT_EXPORT hipblasStatus_t setProblem(hipblasLtMatmulDesc_t matmul_descr, const void *alpha, const void *A,
                                                hipblasLtMatrixLayout_t matA, const void *B,
                                                hipblasLtMatrixLayout_t matB, const void *beta, const void *C,
                                                hipblasLtMatrixLayout_t matC, void *D, hipblasLtMatrixLayout_t matD);

    HIPBLASLT_EXPORT GemmProblemType getProblemTypes();
};

/** As Gemm, with an element of each vector for each group. The last epilogue serves all groups that have none. */
class GroupedGemm : public GemmInstance {
  public:
    HIPBLASLT_EXPORT explicit GroupedGemm(hipblasLtHandle_t handle, hipblasOperation_t opA, hipblasOperation_t opB,
                                          hipDataType typeA, hipDataType typeB, hipDataType typeC, hipDataType typeD,
                                          hipblasComputeType_t typeCompute);
    HIPBLASLT_EXPORT explicit GroupedGemm(hipblasLtHandle_t handle, std::vector<hipblasLtMatmulDesc_t> &matmul_descr,
                                          std::vector<void *> &alpha, std::vector<void *> &A,
                                          std::vector<hipblasLtMatrixLayout_t> &matA, std::vector<void *> &B,
                                          std::vector<hipblasLtMatrixLayout_t> &matB, std::vector<void *> &beta,
                                          std::vector<void *> &C, std::vector<hipblasLtMatrixLayout_t> &matC,
                                          std::vector<void *> &D, std::vector<hipblasLtMatrixLayout_t> &matD);
    GroupedGemm(const GroupedGemm &other) = delete;
    GroupedGemm &operator=(const GroupedGemm &other) = delete;
    HIPBLASLT_EXPORT GroupedGemm(GroupedGemm &&other) noexcept;
    HIPBLASLT_EXPORT GroupedGemm &operator=(GroupedGemm &&other) noexcept;

    HIPBLASLT_EXPORT hipblasStatus_t setProblem(std::vector<int64_t> &m, std::vector<int64_t> &n,
                                                std::vector<int64_t> &k, std::vector<int64_t> &batch_count,
                                                std::vector<GemmEpilogue> &epilogue, std::vector<GemmInputs> &inputs);
    HIPBLASLT_EXPORT hipblasStatus_t setProblem(std::vector<int64_t> &m, std::vector<int64_t> &n,
                                                std::vector<int64_t> &k, std::vector<int64_t> &batch_count,
                                                std::vector<int64_t> &lda, std::vector<int64_t> &ldb,
                                                std::vector<int64_t> &ldc, std::vector<int64_t> &ldd,
                                                std::vector<int64_t> &strideA, std::vector<int64_t> &strideB,
                                                std::vector<int64_t> &strideC, std::vector<int64_t> &strideD,
                                                std::vector<GemmEpilogue> &epilogue, std::vector<GemmInputs> &inputs,
                                                GemmProblemType &problemtype);
    HIPBLASLT_EXPORT hipblasStatus_t setProblem(std::vector<hipblasLtMatmulDesc_t> &matmul_descr,
                                                std::vector<void *> &alpha, std::vector<void *> &A,
                                                std::vector<hipblasLtMatrixLayout_t> &matA, std::vector<void *> &B,
                                                std::vector<hipblasLtMatrixLayout_t> &matB, std::vector<void *> &beta,
                                                std::vector<void *> &C, std::vector<hipblasLtMatrixLayout_t> &matC,
                                                std::vector<void *> &D, std::vector<hipblasLtMatrixLayout_t> &matD);

    HIPBLASLT_EXPORT std::vector<GemmProblemType> getProblemTypes();

    /** Writes the problem as an array of UserArguments on the host. */
    HIPBLASLT_EXPORT hipblasStatus_t getDefaultValueForDeviceUserArguments(void *hostDeviceUserArgs);

    using GemmInstance::run;

    /** Runs the groups that an array of UserArguments on the device describes when its turn comes in the stream. */
    HIPBLASLT_EXPORT hipblasStatus_t run(void *deviceUserArgs, hipStream_t stream);
};

HIPBLASLT_EXPORT std::string gemmType2String(GemmType type);

/** The algorithms that may serve these types. Ask of each whether it supports a given problem. */
HIPBLASLT_EXPORT hipblasStatus_t getAllAlgos(hipblasLtHandle_t handle, GemmType typeGemm, hipblasOperation_t opA,
                                             hipblasOperation_t opB, hipDataType typeA, hipDataType typeB,
                                             hipDataType typeC, hipDataType typeD, hipblasComputeType_t typeCompute,
                                             std::vector<hipblasLtMatmulHeuristicResult_t> &heuristicResults);

/** An index numbers a kernel of this build for this kind of device, from 1. */
HIPBLASLT_EXPORT int getIndexFromAlgo(hipblasLtMatmulAlgo_t &algo);

/** Appends an algorithm for each index that has one. It is an error if none has. */
HIPBLASLT_EXPORT hipblasStatus_t getAlgosFromIndex(hipblasLtHandle_t handle, std::vector<int> &algoIndex,
                                                   std::vector<hipblasLtMatmulHeuristicResult_t> &heuristicResults);

/** Empty if there is no such algorithm. */
HIPBLASLT_EXPORT std::string getSolutionNameFromAlgo(hipblasLtHandle_t handle, hipblasLtMatmulAlgo_t &algo);
HIPBLASLT_EXPORT std::string getKernelNameFromAlgo(hipblasLtHandle_t handle, hipblasLtMatmulAlgo_t &algo);

/** Succeeds if the algorithm serves the problem, and gives the workspace that it needs. */
HIPBLASLT_EXPORT hipblasStatus_t matmulIsAlgoSupported(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc,
                                                       const void *alpha, hipblasLtMatrixLayout_t Adesc,
                                                       hipblasLtMatrixLayout_t Bdesc, const void *beta,
                                                       hipblasLtMatrixLayout_t Cdesc, hipblasLtMatrixLayout_t Ddesc,
                                                       hipblasLtMatmulAlgo_t &algo, size_t &workspaceSizeInBytes);

HIPBLASLT_EXPORT hipblasStatus_t copyMatmul(hipblasLtMatmulDesc_t src, hipblasLtMatmulDesc_t dst);

/** 1 if an override or an exact row chooses the problem's kernel, 0 if the cost model does, and -1 for a bad problem.
 */
HIPBLASLT_EXPORT int matmulIsTuned(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t matmulDesc,
                                   hipblasLtMatrixLayout_t Adesc, hipblasLtMatrixLayout_t Bdesc,
                                   hipblasLtMatrixLayout_t Cdesc, hipblasLtMatrixLayout_t Ddesc);

} // namespace hipblaslt_ext

#endif
