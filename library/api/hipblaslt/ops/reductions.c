/* Softmax, layer normalization and amax. They take AMD's types alone, since its tests demand that, but any size. */
#include "face.h"
#include "ops.h"

#include <hipblaslt/hipblaslt-ext-op.h>

static hipblasStatus_t refuse_type(const char *function, hipDataType type) {
    return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "type %s is not supported", lt_type_name(type));
}

/* Checks what all three have, and then borrows a context. */
static hipblasStatus_t begin(const char *function, const void *output, const void *input, uint32_t m, uint32_t n,
                             hipStream_t stream, lt_loan *loan) {
    lt_log(LT_API, function, "output=%p input=%p m=%u n=%u stream=%p", output, input, m, n, (void *)stream);
    if (!output || !input) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the input or the output is null");
    }
    if (!m || !n || (uint64_t)m * n > INT64_MAX / sizeof(float)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "%u by %u is empty, or too large for any memory", m,
                         n);
    }
    return lt_borrow(NULL, stream, NULL, CROC_DEFAULT_WORKSPACE_BYTES, loan);
}

hipblasStatus_t hipblasltExtSoftmax(hipDataType datatype, uint32_t m, uint32_t n, uint32_t dim, void *output,
                                    void *input, hipStream_t stream) {
    if (datatype != HIP_R_32F) {
        return refuse_type(__func__, datatype);
    }
    if (dim != 1) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, __func__, "dim is %u, and must be 1", dim);
    }
    lt_loan loan;
    hipblasStatus_t status = begin(__func__, output, input, m, n, stream, &loan);
    const croc_rows rows = {(uintptr_t)input, (uintptr_t)output, m, n};
    return status ? status : lt_return(&loan, croc_softmax(&loan.context->queue, rows));
}

hipblasStatus_t hipblasltExtLayerNorm(hipDataType datatype, void *output, void *mean, void *invvar, void *input,
                                      uint32_t m, uint32_t n, float eps, void *gamma, void *beta, hipStream_t stream) {
    if (datatype != HIP_R_32F) {
        return refuse_type(__func__, datatype);
    }
    if (!mean || !invvar) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "mean or invvar is null");
    }
    lt_loan loan;
    hipblasStatus_t status = begin(__func__, output, input, m, n, stream, &loan);
    const croc_rows rows = {(uintptr_t)input, (uintptr_t)output, m, n};
    const croc_normalization normalization = {(uintptr_t)gamma, (uintptr_t)beta, (uintptr_t)mean, (uintptr_t)invvar,
                                              eps};
    return status ? status : lt_return(&loan, croc_layer_norm(&loan.context->queue, rows, normalization));
}

hipblasStatus_t hipblasltExtAMax(hipDataType datatype, hipDataType outDatatype, void *output, void *input, uint32_t m,
                                 uint32_t n, hipStream_t stream) {
    if (datatype != HIP_R_32F && datatype != HIP_R_16F) {
        return refuse_type(__func__, datatype);
    }
    if (outDatatype != HIP_R_32F && outDatatype != HIP_R_16F) {
        return refuse_type(__func__, outDatatype);
    }
    lt_loan loan;
    hipblasStatus_t status = begin(__func__, output, input, m, n, stream, &loan);
    if (status) {
        return status;
    }
    return lt_return(&loan, croc_amax(&loan.context->queue, (int64_t)m * n, (uintptr_t)input,
                                      lt_type_of(datatype)->type, (uintptr_t)output, lt_type_of(outDatatype)->type));
}
