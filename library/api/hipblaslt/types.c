/* HIP's types and hipBLAS's statuses, against the library's own. */
#include "product.h"

static const lt_type types[] = {
    {HIP_R_16BF, "bf16_r", 16, CROC_BF16, CROC_WHOLE_BYTES},
    {HIP_R_16F, "f16_r", 16, CROC_F16, CROC_WHOLE_BYTES},
    {HIP_R_32F, "f32_r", 32, CROC_F32, CROC_WHOLE_BYTES},
    {HIP_R_64F, "f64_r", 64, CROC_F64, CROC_WHOLE_BYTES},
    {HIP_R_8I, "i8_r", 8, CROC_I8, CROC_WHOLE_BYTES},
    {HIP_R_32I, "i32_r", 32, CROC_I32, CROC_WHOLE_BYTES},
    {HIP_R_8F_E4M3, "f8_r", 8, CROC_F8, CROC_WHOLE_BYTES},
    {HIP_R_8F_E5M2, "bf8_r", 8, CROC_BF8, CROC_WHOLE_BYTES},
    {HIP_R_8F_E4M3_FNUZ, "f8_fnuz_r", 8, CROC_F8_FNUZ, CROC_WHOLE_BYTES},
    {HIP_R_8F_E5M2_FNUZ, "bf8_fnuz_r", 8, CROC_BF8_FNUZ, CROC_WHOLE_BYTES},
    {(hipDataType)HIP_R_6F_E2M3_EXT, "f6_r", 6, CROC_F32, CROC_E2M3},
    {(hipDataType)HIP_R_6F_E3M2_EXT, "bf6_r", 6, CROC_F32, CROC_E3M2},
    {(hipDataType)HIP_R_4F_E2M1_EXT, "f4_r", 4, CROC_F32, CROC_E2M1},
};

#define NONE HIPBLASLT_DATATYPE_INVALID

static const lt_compute computes[] = {
    {"f32_r", HIPBLAS_COMPUTE_32F, CROC_F32, HIP_R_32F, {NONE, NONE}},
    {"f32_r", HIPBLAS_COMPUTE_32F_PEDANTIC, CROC_F32, HIP_R_32F, {NONE, NONE}},
    {"xf32_r", HIPBLAS_COMPUTE_32F_FAST_TF32, CROC_F32, HIP_R_32F, {NONE, NONE}},
    {"f32_f16_r", HIPBLAS_COMPUTE_32F_FAST_16F, CROC_F32, HIP_R_32F, {HIP_R_16F, HIP_R_16F}},
    {"f32_bf16_r", HIPBLAS_COMPUTE_32F_FAST_16BF, CROC_F32, HIP_R_32F, {HIP_R_16BF, HIP_R_16BF}},
    {"f16_r", HIPBLAS_COMPUTE_16F, CROC_F32, HIP_R_16F, {HIP_R_16F, HIP_R_16F}},
    {"f16_r", HIPBLAS_COMPUTE_16F_PEDANTIC, CROC_F32, HIP_R_16F, {HIP_R_16F, HIP_R_16F}},
    {"f64_r", HIPBLAS_COMPUTE_64F, CROC_F64, HIP_R_64F, {NONE, NONE}},
    {"f64_r", HIPBLAS_COMPUTE_64F_PEDANTIC, CROC_F64, HIP_R_64F, {NONE, NONE}},
    {"i32_r", HIPBLAS_COMPUTE_32I, CROC_I32, HIP_R_32I, {NONE, NONE}},
    {"i32_r", HIPBLAS_COMPUTE_32I_PEDANTIC, CROC_I32, HIP_R_32I, {NONE, NONE}},
    {"f32_r", HIPBLAS_COMPUTE_32F_FAST_8F_FNUZ, CROC_F32, HIP_R_32F, {HIP_R_8F_E4M3_FNUZ, HIP_R_8F_E4M3_FNUZ}},
    {"f32_r", HIPBLAS_COMPUTE_32F_FAST_8BF_FNUZ, CROC_F32, HIP_R_32F, {HIP_R_8F_E5M2_FNUZ, HIP_R_8F_E5M2_FNUZ}},
    {"f32_r", HIPBLAS_COMPUTE_32F_FAST_8F8BF_FNUZ, CROC_F32, HIP_R_32F, {HIP_R_8F_E4M3_FNUZ, HIP_R_8F_E5M2_FNUZ}},
    {"f32_r", HIPBLAS_COMPUTE_32F_FAST_8BF8F_FNUZ, CROC_F32, HIP_R_32F, {HIP_R_8F_E5M2_FNUZ, HIP_R_8F_E4M3_FNUZ}},
};

const lt_type *lt_type_of(hipDataType code) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (types[i].code == code) {
            return &types[i];
        }
    }
    return NULL;
}

const char *lt_type_name(hipDataType code) {
    const lt_type *type = lt_type_of(code);
    return type ? type->name : "unknown";
}

const lt_compute *lt_compute_of(hipblasComputeType_t code) {
    for (size_t i = 0; i < sizeof computes / sizeof *computes; i++) {
        if (computes[i].code == code) {
            return &computes[i];
        }
    }
    return NULL;
}

/* The table above croc_fused_problem. */
bool lt_can_have(croc_type accumulator, const lt_type *type, bool is_input) {
    if (!type || is_input) {
        return type && croc_types[type->type].accumulator == accumulator && type->type != CROC_I32;
    }
    bool is_wide_float = type->type == CROC_F32 || type->type == CROC_F64;
    bool is_integer = type->type == CROC_I8 || type->type == CROC_I32;
    return !type->packing && (accumulator == CROC_F32 ? type->type != CROC_F64
                                                      : is_wide_float || (is_integer && accumulator == CROC_I32));
}

hipblasStatus_t lt_status_of(croc_result result) {
    static const hipblasStatus_t statuses[CROC_RESULT_COUNT] = {
        [CROC_OK] = HIPBLAS_STATUS_SUCCESS,
        [CROC_FAILED] = HIPBLAS_STATUS_INTERNAL_ERROR,
        [CROC_NO_MEMORY] = HIPBLAS_STATUS_ALLOC_FAILED,
        [CROC_NO_CATALOG] = HIPBLAS_STATUS_ARCH_MISMATCH,
        [CROC_DAMAGED] = HIPBLAS_STATUS_INTERNAL_ERROR,
        [CROC_UNSUITED] = HIPBLAS_STATUS_NOT_SUPPORTED,
    };
    return statuses[result];
}
