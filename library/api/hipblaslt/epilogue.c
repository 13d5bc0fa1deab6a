/* Checks and lowers a call's epilogue. */
#include "product.h"

#include "saturating.h"

enum { ADDS_BIAS = 1, WRITES_AUX = 2, READS_AUX = 4 };

typedef struct {
    hipblasLtEpilogue_t code;
    croc_activation activation;
    uint32_t flags;
    croc_sums sums;
} epilogue_kind;

static const epilogue_kind kinds[] = {
    {HIPBLASLT_EPILOGUE_DEFAULT, CROC_IDENTITY, 0, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_BIAS, CROC_IDENTITY, ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_RELU, CROC_RELU, 0, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_RELU_BIAS, CROC_RELU, ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_RELU_AUX, CROC_RELU, WRITES_AUX, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_RELU_AUX_BIAS, CROC_RELU, WRITES_AUX | ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_DRELU, CROC_RELU, READS_AUX, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_DRELU_BGRAD, CROC_RELU, READS_AUX, CROC_SUMS_OF_D},
    {HIPBLASLT_EPILOGUE_GELU, CROC_GELU, 0, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_GELU_BIAS, CROC_GELU, ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_GELU_AUX, CROC_GELU, WRITES_AUX, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_GELU_AUX_BIAS, CROC_GELU, WRITES_AUX | ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_DGELU, CROC_GELU, READS_AUX, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_DGELU_BGRAD, CROC_GELU, READS_AUX, CROC_SUMS_OF_D},
    {HIPBLASLT_EPILOGUE_BGRADA, CROC_IDENTITY, 0, CROC_SUMS_OF_A},
    {HIPBLASLT_EPILOGUE_BGRADB, CROC_IDENTITY, 0, CROC_SUMS_OF_B},
    {HIPBLASLT_EPILOGUE_SWISH_EXT, CROC_SWISH, 0, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_SWISH_BIAS_EXT, CROC_SWISH, ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_CLAMP_EXT, CROC_CLAMP, 0, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_CLAMP_BIAS_EXT, CROC_CLAMP, ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_CLAMP_AUX_EXT, CROC_CLAMP, WRITES_AUX, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_CLAMP_AUX_BIAS_EXT, CROC_CLAMP, WRITES_AUX | ADDS_BIAS, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_SIGMOID, CROC_SIGMOID, 0, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_SIGMOID_EXT, CROC_SIGMOID, 0, CROC_NO_SUMS},
    {HIPBLASLT_EPILOGUE_SIGMOID_BIAS_EXT, CROC_SIGMOID, ADDS_BIAS, CROC_NO_SUMS},
};

static const epilogue_kind *kind_of(hipblasLtEpilogue_t code) {
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (kinds[i].code == code) {
            return &kinds[i];
        }
    }
    return NULL;
}

static bool is_fp8(hipDataType type) {
    return type != HIP_R_8I && lt_type_of(type)->bits == 8;
}

/* The defaults are hipBLASLt's. */
hipDataType lt_bias_type(const lt_call *call) {
    hipDataType d = call->layouts[LT_D].type;
    if (call->matmul.bias_type != HIPBLASLT_DATATYPE_INVALID) {
        return call->matmul.bias_type;
    }
    if (call->layouts[LT_A].type == HIP_R_8I) {
        return HIP_R_32I;
    }
    if (d == HIP_R_32F && is_fp8(call->layouts[LT_A].type) && is_fp8(call->layouts[LT_B].type)) {
        return HIP_R_16BF;
    }
    return is_fp8(d) ? HIP_R_16F : d;
}

lt_layout lt_aux_layout(const lt_call *call) {
    const lt_matmul *matmul = &call->matmul;
    lt_layout aux = call->layouts[LT_D];
    bool is_row_major = aux.order == HIPBLASLT_ORDER_ROW;
    aux.type = matmul->aux_type == HIPBLASLT_DATATYPE_INVALID ? aux.type : matmul->aux_type;
    aux.ld = matmul->aux_ld > 0 ? matmul->aux_ld : (int64_t)(is_row_major ? aux.columns : aux.rows);
    size_t elements = croc_size_times((size_t)aux.ld, is_row_major ? aux.rows : aux.columns);
    aux.batch_stride = matmul->aux_stride > 0 ? matmul->aux_stride : (int64_t)croc_min(elements, (size_t)INT64_MAX);
    return aux;
}

/* Finds the address of a buffer that the epilogue needs, and checks its type. */
static hipblasStatus_t locate(const char *function, const lt_product *product, const char *name, const void *buffer,
                              hipDataType type, uint64_t *address) {
    if (!lt_can_have(product->problem.accumulator, lt_type_of(type), false)) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function,
                         "the %s has type %s (%d), which this compute type does not take", name, lt_type_name(type),
                         (int)type);
    }
    if (!buffer && !product->call.is_query && !lt_is_empty(product)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the epilogue's %s is null", name);
    }
    *address = buffer ? (uintptr_t)buffer : LT_PLACEHOLDER;
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t lower_bias(const char *function, lt_product *product) {
    croc_fused_problem *problem = &product->problem;
    croc_sums sums = problem->epilogue.sums;
    croc_broadcast *bias = sums ? &problem->epilogue.bias_gradient : &problem->epilogue.bias;
    hipDataType type = lt_bias_type(&product->call);
    hipblasStatus_t status = locate(function, product, "bias", product->call.matmul.bias, type, &bias->address);
    if (status) {
        return status;
    }
    int64_t stride = problem->batches > 1 ? product->call.matmul.bias_stride : 0;
    if (stride < 0 || (sums && stride && stride < (sums == CROC_SUMS_OF_B ? problem->n : problem->m))) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function,
                         "the bias's batch stride is negative, or makes its gradients overlap");
    }
    bias->type = lt_type_of(type)->type;
    bias->increment = croc_types[bias->type].bytes;
    bias->batch_stride = stride * bias->increment;
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t lower_aux(const char *function, lt_product *product) {
    croc_epilogue *parts = &product->problem.epilogue;
    const lt_layout layout = lt_aux_layout(&product->call);
    croc_view view = {0};
    hipblasStatus_t status = lt_view_of(function, "aux", &layout, !parts->is_gradient, &view);
    status = status ? status : locate(function, product, "aux", product->call.matmul.aux, layout.type, &view.at.base);
    parts->aux = view.at;
    parts->aux_type = view.type;
    return status;
}

hipblasStatus_t lt_lower_epilogue(const char *function, lt_product *product) {
    const lt_matmul *matmul = &product->call.matmul;
    const epilogue_kind *kind = kind_of(matmul->epilogue);
    croc_type accumulator = product->problem.accumulator;
    if (!kind) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "there is no epilogue %d", (int)matmul->epilogue);
    }
    if (matmul->amax && accumulator == CROC_I32) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "an integer product has no amax");
    }
    croc_epilogue *parts = &product->problem.epilogue;
    parts->activation = kind->activation;
    parts->is_gradient = (kind->flags & READS_AUX) != 0;
    parts->sums = kind->sums;
    parts->limits[0] = matmul->limits[0];
    parts->limits[1] = matmul->limits[1];
    parts->amax = (uintptr_t)matmul->amax;
    parts->c_scale = (croc_broadcast){(uintptr_t)matmul->scales[LT_C], .type = accumulator};
    parts->d_scale = (croc_broadcast){(uintptr_t)matmul->scales[LT_D], .type = accumulator};
    parts->aux_scale =
        (croc_broadcast){kind->flags & WRITES_AUX ? (uintptr_t)matmul->aux_scale : 0, .type = accumulator};
    hipblasStatus_t status =
        kind->flags & ADDS_BIAS || kind->sums ? lower_bias(function, product) : HIPBLAS_STATUS_SUCCESS;
    return !status && kind->flags & (WRITES_AUX | READS_AUX) ? lower_aux(function, product) : status;
}
