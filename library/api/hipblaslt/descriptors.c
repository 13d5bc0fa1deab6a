/* Matmul descriptors and preferences. */
#include "product.h"

static const lt_attribute matmul_attributes[] = {
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_TRANSA, lt_matmul, operations[LT_A]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_TRANSB, lt_matmul, operations[LT_B]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE, lt_matmul, epilogue),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_BIAS_POINTER, lt_matmul, bias),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, lt_matmul, bias_type),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER, lt_matmul, scales[LT_A]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER, lt_matmul, scales[LT_B]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_C_SCALE_POINTER, lt_matmul, scales[LT_C]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_D_SCALE_POINTER, lt_matmul, scales[LT_D]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, lt_matmul, aux_scale),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, lt_matmul, aux),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, lt_matmul, aux_ld),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, lt_matmul, aux_stride),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_POINTER_MODE, lt_matmul, pointer_mode),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER, lt_matmul, amax),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, lt_matmul, aux_type),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, lt_matmul, bias_stride),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_A_SCALE_MODE, lt_matmul, scale_modes[LT_A]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_B_SCALE_MODE, lt_matmul, scale_modes[LT_B]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_A_EXT, lt_matmul, input_types[LT_A]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_COMPUTE_INPUT_TYPE_B_EXT, lt_matmul, input_types[LT_B]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG0_EXT, lt_matmul, limits[0]),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_DESC_EPILOGUE_ACT_ARG1_EXT, lt_matmul, limits[1]),
    LT_ATTRIBUTE(CROCBLAS_MATMUL_DESC_FAST_ACCUM, lt_matmul, fast_sums),
    {0},
};

static const lt_attribute preference_attributes[] = {
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_PREF_SEARCH_MODE, lt_preference, search_mode),
    LT_ATTRIBUTE(HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, lt_preference, workspace_bytes),
    {0},
};

lt_matmul lt_default_matmul(hipblasComputeType_t compute) {
    return (lt_matmul){
        .compute = compute,
        .operations = {HIPBLAS_OP_N, HIPBLAS_OP_N},
        .input_types = {HIPBLASLT_DATATYPE_INVALID, HIPBLASLT_DATATYPE_INVALID},
        .scale_modes = {HIPBLASLT_MATMUL_MATRIX_SCALE_END, HIPBLASLT_MATMUL_MATRIX_SCALE_END},
        .epilogue = HIPBLASLT_EPILOGUE_DEFAULT,
        .bias_type = HIPBLASLT_DATATYPE_INVALID,
        .aux_type = HIPBLASLT_DATATYPE_INVALID,
    };
}

hipblasStatus_t lt_call_of(const char *function, hipblasLtMatmulDesc_t matmul, hipblasLtMatrixLayout_t a,
                           hipblasLtMatrixLayout_t b, hipblasLtMatrixLayout_t c, hipblasLtMatrixLayout_t d,
                           lt_call *call) {
    if (!matmul || !a || !b || !c || !d) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, function, "a descriptor is null");
    }
    *call = (lt_call){.matmul = *(const lt_matmul *)matmul,
                      .layouts = {*lt_layout_of(a), *lt_layout_of(b), *lt_layout_of(c), *lt_layout_of(d)}};
    return HIPBLAS_STATUS_SUCCESS;
}

void lt_place(lt_call *call, const void *alpha, const void *a, const void *b, const void *beta, const void *c,
              const void *d) {
    call->alpha = alpha;
    call->beta = beta;
    call->matrices[LT_A] = a;
    call->matrices[LT_B] = b;
    call->matrices[LT_C] = c;
    call->matrices[LT_D] = d;
}

/* As in hipBLASLt, the compute type alone says what alpha and beta are, and programs pass HIP_R_32F with any. */
hipblasStatus_t hipblasLtMatmulDescCreate(hipblasLtMatmulDesc_t *matmulDesc, hipblasComputeType_t computeType,
                                          hipDataType scaleType) {
    if (matmulDesc) {
        *matmulDesc = NULL;
    }
    const lt_compute *compute = lt_compute_of(computeType);
    if (!compute) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "there is no compute type %d", (int)computeType);
    }
    if (scaleType != compute->scalar) {
        if (scaleType != HIP_R_32F && scaleType != HIP_R_64F && scaleType != HIP_R_32I) {
            return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "%d is not a scale type", (int)scaleType);
        }
        lt_log(LT_HINTS, __func__, "the scale type is %s, but this compute type reads alpha and beta as %s",
               lt_type_name(scaleType), lt_type_name(compute->scalar));
    }
    const lt_matmul matmul = lt_default_matmul(computeType);
    return lt_create(__func__, (void *)matmulDesc, &matmul, sizeof matmul);
}

hipblasStatus_t hipblasLtMatmulDescDestroy(hipblasLtMatmulDesc_t matmulDesc) {
    return lt_destroy(__func__, matmulDesc);
}

/* NULL if the attribute is not A's or the one after it, B's. */
static hipblasLtMatmulMatrixScale_t *scale_mode_of(hipblasLtMatmulDesc_t matmul,
                                                   hipblasLtMatmulDescAttributes_t attribute,
                                                   hipblasLtMatmulDescAttributes_t of_a) {
    uint32_t side = (uint32_t)attribute - (uint32_t)of_a;
    return matmul && side <= LT_B ? &((lt_matmul *)matmul)->scale_modes[side] : NULL;
}

hipblasStatus_t hipblasLtMatmulDescSetAttribute(hipblasLtMatmulDesc_t matmulDesc, hipblasLtMatmulDescAttributes_t attr,
                                                const void *buf, size_t sizeInBytes) {
    hipblasLtMatmulMatrixScale_t *mode = scale_mode_of(matmulDesc, attr, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE);
    hipblasLtMatmulMatrixScale_t before = mode ? *mode : HIPBLASLT_MATMUL_MATRIX_SCALE_END;
    hipblasStatus_t status = lt_set_attribute(__func__, matmul_attributes, matmulDesc, (int)attr, buf, sizeInBytes);
    if (status) {
        return status;
    }
    if (mode && (*mode == HIPBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3 || *mode >= HIPBLASLT_MATMUL_MATRIX_SCALE_END)) {
        int refused = (int)*mode;
        *mode = before;
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "scale mode %d is not supported", refused);
    }
    mode = scale_mode_of(matmulDesc, attr, HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER);
    if (mode && *mode == HIPBLASLT_MATMUL_MATRIX_SCALE_END) {
        *mode = HIPBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F;
    }
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatmulDescGetAttribute(hipblasLtMatmulDesc_t matmulDesc, hipblasLtMatmulDescAttributes_t attr,
                                                void *buf, size_t sizeInBytes, size_t *sizeWritten) {
    const hipblasLtMatmulMatrixScale_t *mode = scale_mode_of(matmulDesc, attr, HIPBLASLT_MATMUL_DESC_A_SCALE_MODE);
    if (mode && *mode == HIPBLASLT_MATMUL_MATRIX_SCALE_END) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "neither a scale nor its mode has been set");
    }
    return lt_get_attribute(__func__, matmul_attributes, matmulDesc, (int)attr, buf, sizeInBytes, sizeWritten);
}

hipblasStatus_t hipblasLtMatmulPreferenceCreate(hipblasLtMatmulPreference_t *pref) {
    const lt_preference preference = {0};
    return lt_create(__func__, (void *)pref, &preference, sizeof preference);
}

hipblasStatus_t hipblasLtMatmulPreferenceDestroy(hipblasLtMatmulPreference_t pref) {
    return lt_destroy(__func__, pref);
}

/* Unlike any other null descriptor, a null preference is an invalid value. */
hipblasStatus_t hipblasLtMatmulPreferenceSetAttribute(hipblasLtMatmulPreference_t pref,
                                                      hipblasLtMatmulPreferenceAttributes_t attr, const void *buf,
                                                      size_t sizeInBytes) {
    hipblasStatus_t status = lt_set_attribute(__func__, preference_attributes, pref, (int)attr, buf, sizeInBytes);
    return pref ? status : HIPBLAS_STATUS_INVALID_VALUE;
}

hipblasStatus_t hipblasLtMatmulPreferenceGetAttribute(hipblasLtMatmulPreference_t pref,
                                                      hipblasLtMatmulPreferenceAttributes_t attr, void *buf,
                                                      size_t sizeInBytes, size_t *sizeWritten) {
    hipblasStatus_t status =
        lt_get_attribute(__func__, preference_attributes, pref, (int)attr, buf, sizeInBytes, sizeWritten);
    return pref ? status : HIPBLAS_STATUS_INVALID_VALUE;
}
