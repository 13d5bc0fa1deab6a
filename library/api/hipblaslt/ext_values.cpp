// The C++ API's classes that only hold values.
#include <hipblaslt/hipblaslt-ext.hpp>

// NOLINTBEGIN(performance-noexcept-move-constructor): AMD's header declares them so
namespace hipblaslt_ext {
namespace {

// An object that was moved from has none.
template <typename Values> std::unique_ptr<Values> copy_of(const std::unique_ptr<Values> &values) {
    return values ? std::make_unique<Values>(*values) : std::make_unique<Values>();
}

} // namespace

class GemmPreference::GemmPreferenceImpl {
  public:
    size_t workspace_bytes = 0;
};

GemmPreference::GemmPreference() : pimpl(std::make_unique<GemmPreferenceImpl>()) {
}
GemmPreference::GemmPreference(const GemmPreference &other) : pimpl(copy_of(other.pimpl)) {
}
GemmPreference::GemmPreference(GemmPreference &&other) = default;
GemmPreference::~GemmPreference() = default;
GemmPreference &GemmPreference::operator=(GemmPreference &&other) = default;

GemmPreference &GemmPreference::operator=(const GemmPreference &other) {
    return *this = GemmPreference(other);
}

void GemmPreference::setMaxWorkspaceBytes(size_t workspaceBytes) {
    pimpl->workspace_bytes = workspaceBytes;
}

size_t GemmPreference::getMaxWorkspaceBytes() const {
    return pimpl->workspace_bytes;
}

class GemmTuning::GemmTuningImpl {
  public:
    uint16_t split_k = 0;
    int16_t wgm = 0;
};

GemmTuning::GemmTuning() : pimpl(std::make_unique<GemmTuningImpl>()) {
}
GemmTuning::GemmTuning(const GemmTuning &other) : pimpl(copy_of(other.pimpl)) {
}
GemmTuning::GemmTuning(GemmTuning &&other) = default;
GemmTuning::~GemmTuning() = default;
GemmTuning &GemmTuning::operator=(GemmTuning &&other) = default;

GemmTuning &GemmTuning::operator=(const GemmTuning &other) {
    return *this = GemmTuning(other);
}

void GemmTuning::setSplitK(uint16_t splitK) {
    pimpl->split_k = splitK;
}

uint16_t GemmTuning::getSplitK() const {
    return pimpl->split_k;
}

void GemmTuning::setWgm(int16_t wgm) {
    pimpl->wgm = wgm;
}

int16_t GemmTuning::getWgm() const {
    return pimpl->wgm;
}

class GemmProblemType::GemmProblemTypeImpl {
  public:
    hipblasOperation_t op_a = HIPBLAS_OP_N, op_b = HIPBLAS_OP_N;
    hipDataType type_a = HIP_R_32F, type_b = HIP_R_32F, type_c = HIP_R_32F, type_d = HIP_R_32F;
    hipblasComputeType_t compute = HIPBLAS_COMPUTE_32F;
    hipblasLtOrder_t order_a = HIPBLASLT_ORDER_COL, order_b = HIPBLASLT_ORDER_COL;
};

GemmProblemType::GemmProblemType() : pimpl(std::make_unique<GemmProblemTypeImpl>()) {
}
GemmProblemType::GemmProblemType(const GemmProblemType &other) : pimpl(copy_of(other.pimpl)) {
}
GemmProblemType::GemmProblemType(GemmProblemType &&other) = default;
GemmProblemType::~GemmProblemType() = default;
GemmProblemType &GemmProblemType::operator=(GemmProblemType &&other) = default;

GemmProblemType &GemmProblemType::operator=(const GemmProblemType &other) {
    return *this = GemmProblemType(other);
}

GemmProblemType::GemmProblemType(const GemmProblemTypeImpl &impl) : pimpl(std::make_unique<GemmProblemTypeImpl>(impl)) {
}

GemmProblemType::GemmProblemType(hipblasOperation_t opA, hipblasOperation_t opB, hipDataType typeA, hipDataType typeB,
                                 hipDataType typeC, hipDataType typeD, hipblasComputeType_t typeCompute)
    : GemmProblemType(GemmProblemTypeImpl{opA, opB, typeA, typeB, typeC, typeD, typeCompute}) {
}

GemmProblemType &GemmProblemType::operator=(const GemmProblemTypeImpl &impl) {
    return *this = GemmProblemType(impl);
}

void GemmProblemType::setOpA(hipblasOperation_t op) {
    pimpl->op_a = op;
}

hipblasOperation_t GemmProblemType::getOpA() const {
    return pimpl->op_a;
}

void GemmProblemType::setOpB(hipblasOperation_t op) {
    pimpl->op_b = op;
}

hipblasOperation_t GemmProblemType::getOpB() const {
    return pimpl->op_b;
}

void GemmProblemType::setTypeA(hipDataType type) {
    pimpl->type_a = type;
}

hipDataType GemmProblemType::getTypeA() const {
    return pimpl->type_a;
}

void GemmProblemType::setTypeB(hipDataType type) {
    pimpl->type_b = type;
}

hipDataType GemmProblemType::getTypeB() const {
    return pimpl->type_b;
}

void GemmProblemType::setTypeC(hipDataType type) {
    pimpl->type_c = type;
}

hipDataType GemmProblemType::getTypeC() const {
    return pimpl->type_c;
}

void GemmProblemType::setTypeD(hipDataType type) {
    pimpl->type_d = type;
}

hipDataType GemmProblemType::getTypeD() const {
    return pimpl->type_d;
}

void GemmProblemType::setTypeCompute(hipblasComputeType_t type) {
    pimpl->compute = type;
}

hipblasComputeType_t GemmProblemType::getTypeCompute() const {
    return pimpl->compute;
}

void GemmProblemType::setOrderA(hipblasLtOrder_t order) {
    pimpl->order_a = order;
}

hipblasLtOrder_t GemmProblemType::getOrderA() const {
    return pimpl->order_a;
}

void GemmProblemType::setOrderB(hipblasLtOrder_t order) {
    pimpl->order_b = order;
}

hipblasLtOrder_t GemmProblemType::getOrderB() const {
    return pimpl->order_b;
}

class GemmEpilogue::GemmEpilogueImpl {
  public:
    hipblasLtEpilogue_t mode = HIPBLASLT_EPILOGUE_DEFAULT;
    hipDataType bias_type = HIPBLASLT_DATATYPE_INVALID, aux_type = HIPBLASLT_DATATYPE_INVALID;
    int aux_ld = 0, aux_stride = 0;
    hipblasLtMatmulMatrixScale_t a_scaling = HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F;
    hipblasLtMatmulMatrixScale_t b_scaling = HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F;
    float act0 = 0, act1 = 0;
};

GemmEpilogue::GemmEpilogue() : pimpl(std::make_unique<GemmEpilogueImpl>()) {
}
GemmEpilogue::GemmEpilogue(const GemmEpilogue &other) : pimpl(copy_of(other.pimpl)) {
}
GemmEpilogue::GemmEpilogue(GemmEpilogue &&other) = default;
GemmEpilogue::~GemmEpilogue() = default;
GemmEpilogue &GemmEpilogue::operator=(GemmEpilogue &&other) = default;

GemmEpilogue &GemmEpilogue::operator=(const GemmEpilogue &other) {
    return *this = GemmEpilogue(other);
}

void GemmEpilogue::setMode(hipblasLtEpilogue_t mode) {
    pimpl->mode = mode;
}

hipblasLtEpilogue_t GemmEpilogue::getMode() const {
    return pimpl->mode;
}

void GemmEpilogue::setBiasDataType(hipDataType biasDataType) {
    pimpl->bias_type = biasDataType;
}

hipDataType GemmEpilogue::getBiasDataType() const {
    return pimpl->bias_type;
}

void GemmEpilogue::setAuxDataType(hipDataType auxDataType) {
    pimpl->aux_type = auxDataType;
}

hipDataType GemmEpilogue::getAuxDataType() const {
    return pimpl->aux_type;
}

void GemmEpilogue::setAuxLeadingDimension(int auxLeadingDimension) {
    pimpl->aux_ld = auxLeadingDimension;
}

int GemmEpilogue::getAuxLeadingDimension() const {
    return pimpl->aux_ld;
}

void GemmEpilogue::setAuxBatchStride(int auxBatchStride) {
    pimpl->aux_stride = auxBatchStride;
}

int GemmEpilogue::getAuxBatchStride() const {
    return pimpl->aux_stride;
}

void GemmEpilogue::setScalingAType(hipblasLtMatmulMatrixScale_t scalingAType) {
    pimpl->a_scaling = scalingAType;
}

hipblasLtMatmulMatrixScale_t GemmEpilogue::getScalingAType() const {
    return pimpl->a_scaling;
}

void GemmEpilogue::setScalingBType(hipblasLtMatmulMatrixScale_t scalingBType) {
    pimpl->b_scaling = scalingBType;
}

hipblasLtMatmulMatrixScale_t GemmEpilogue::getScalingBType() const {
    return pimpl->b_scaling;
}

void GemmEpilogue::setAct0(float act0) {
    pimpl->act0 = act0;
}

float GemmEpilogue::getAct0() {
    return pimpl->act0;
}

void GemmEpilogue::setAct1(float act1) {
    pimpl->act1 = act1;
}

float GemmEpilogue::getAct1() {
    return pimpl->act1;
}

class GemmInputs::GemmInputsImpl {
  public:
    const void *a{}, *b{}, *c{}, *d{}, *alpha{}, *beta{}, *bias{}, *scale_a{}, *scale_b{}, *scale_c{}, *scale_d{},
        *scale_aux{}, *scale_alpha_vec{}, *aux{}, *amax_d{};
};

GemmInputs::GemmInputs() : pimpl(std::make_unique<GemmInputsImpl>()) {
}
GemmInputs::GemmInputs(const GemmInputs &other) : pimpl(copy_of(other.pimpl)) {
}
GemmInputs::GemmInputs(GemmInputs &&other) = default;
GemmInputs::~GemmInputs() = default;
GemmInputs &GemmInputs::operator=(GemmInputs &&other) = default;

GemmInputs &GemmInputs::operator=(const GemmInputs &other) {
    return *this = GemmInputs(other);
}

void GemmInputs::setA(const void *a) {
    pimpl->a = a;
}

const void *GemmInputs::getA() const {
    return pimpl->a;
}

void GemmInputs::setB(const void *b) {
    pimpl->b = b;
}

const void *GemmInputs::getB() const {
    return pimpl->b;
}

void GemmInputs::setC(const void *c) {
    pimpl->c = c;
}

const void *GemmInputs::getC() const {
    return pimpl->c;
}

void GemmInputs::setD(const void *d) {
    pimpl->d = d;
}

const void *GemmInputs::getD() const {
    return pimpl->d;
}

void GemmInputs::setAlpha(const void *alpha) {
    pimpl->alpha = alpha;
}

const void *GemmInputs::getAlpha() const {
    return pimpl->alpha;
}

void GemmInputs::setBeta(const void *beta) {
    pimpl->beta = beta;
}

const void *GemmInputs::getBeta() const {
    return pimpl->beta;
}

void GemmInputs::setBias(const void *bias) {
    pimpl->bias = bias;
}

const void *GemmInputs::getBias() const {
    return pimpl->bias;
}

void GemmInputs::setScaleA(const void *scaleA) {
    pimpl->scale_a = scaleA;
}

const void *GemmInputs::getScaleA() const {
    return pimpl->scale_a;
}

void GemmInputs::setScaleB(const void *scaleB) {
    pimpl->scale_b = scaleB;
}

const void *GemmInputs::getScaleB() const {
    return pimpl->scale_b;
}

void GemmInputs::setScaleC(const void *scaleC) {
    pimpl->scale_c = scaleC;
}

const void *GemmInputs::getScaleC() const {
    return pimpl->scale_c;
}

void GemmInputs::setScaleD(const void *scaleD) {
    pimpl->scale_d = scaleD;
}

const void *GemmInputs::getScaleD() const {
    return pimpl->scale_d;
}

void GemmInputs::setScaleAux(const void *scaleAux) {
    pimpl->scale_aux = scaleAux;
}

const void *GemmInputs::getScaleAux() const {
    return pimpl->scale_aux;
}

void GemmInputs::setScaleAlphaVec(const void *scaleAlphaVec) {
    pimpl->scale_alpha_vec = scaleAlphaVec;
}

const void *GemmInputs::getScaleAlphaVec() const {
    return pimpl->scale_alpha_vec;
}

void GemmInputs::setAux(const void *aux) {
    pimpl->aux = aux;
}

const void *GemmInputs::getAux() const {
    return pimpl->aux;
}

void GemmInputs::setAmaxD(const void *amaxD) {
    pimpl->amax_d = amaxD;
}

const void *GemmInputs::getAmaxD() const {
    return pimpl->amax_d;
}

} // namespace hipblaslt_ext
// NOLINTEND(performance-noexcept-move-constructor)
