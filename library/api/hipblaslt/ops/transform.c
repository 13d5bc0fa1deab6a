/* hipblasLtMatrixTransform, and its descriptor. */
#include "blas_call.h"
#include "face.h"
#include "ops.h"

static const char function[] = "hipblasLtMatrixTransform";

/* What a hipblasLtMatrixTransformDesc_t points to. */
typedef struct {
    hipDataType scale_type;
    hipblasLtPointerMode_t pointer_mode;
    hipblasOperation_t a_operation, b_operation;
} descriptor;

/* A or B, as the caller gave it. */
typedef struct {
    const char *name;
    const void *factor, *matrix;
    const lt_layout *layout;
    hipblasOperation_t operation;
} term;

static const lt_attribute attributes[] = {
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, descriptor, scale_type),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, descriptor, pointer_mode),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, descriptor, a_operation),
    LT_ATTRIBUTE(HIPBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, descriptor, b_operation),
    {0},
};

hipblasStatus_t hipblasLtMatrixTransformDescCreate(hipblasLtMatrixTransformDesc_t *transformDesc,
                                                   hipDataType scaleType) {
    /* The header gives the opaque struct's size, so a program may copy that much. */
    const union {
        descriptor described;
        hipblasLtMatrixTransformDescOpaque_t opaque;
    } initial = {{scaleType, HIPBLASLT_POINTER_MODE_HOST, HIPBLAS_OP_N, HIPBLAS_OP_N}};
    return lt_create(__func__, (void *)transformDesc, &initial, sizeof initial);
}

hipblasStatus_t hipblasLtMatrixTransformDescDestroy(hipblasLtMatrixTransformDesc_t transformDesc) {
    return transformDesc ? lt_destroy(__func__, transformDesc) : HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtMatrixTransformDescSetAttribute(hipblasLtMatrixTransformDesc_t transformDesc,
                                                         hipblasLtMatrixTransformDescAttributes_t attr, const void *buf,
                                                         size_t sizeInBytes) {
    return lt_set_attribute(__func__, attributes, transformDesc, (int)attr, buf, sizeInBytes);
}

hipblasStatus_t hipblasLtMatrixTransformDescGetAttribute(hipblasLtMatrixTransformDesc_t transformDesc,
                                                         hipblasLtMatrixTransformDescAttributes_t attr, void *buf,
                                                         size_t sizeInBytes, size_t *sizeWritten) {
    return lt_get_attribute(__func__, attributes, transformDesc, (int)attr, buf, sizeInBytes, sizeWritten);
}

static bool needs_f64(const lt_layout *layout) {
    return layout && (layout->type == HIP_R_64F || layout->type == HIP_R_32I);
}

static hipblasStatus_t check_scalars(const descriptor *described, croc_type accumulator) {
    if (described->pointer_mode != HIPBLASLT_POINTER_MODE_HOST &&
        described->pointer_mode != HIPBLASLT_POINTER_MODE_DEVICE) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "pointer mode %d is not supported",
                         (int)described->pointer_mode);
    }
    if (described->scale_type != HIP_R_32F &&
        described->scale_type != (accumulator == CROC_F64 ? HIP_R_64F : HIP_R_16F)) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "scalars of type %s do not go with these matrices",
                         lt_type_name(described->scale_type));
    }
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t view_of(const char *name, const void *matrix, const lt_layout *layout, bool is_output,
                               croc_type accumulator, croc_view *view) {
    hipblasStatus_t status = lt_view_of(function, name, layout, is_output, view);
    if (status) {
        return status;
    }
    if (lt_swizzle_of(layout->order)) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "%s has a swizzled order", name);
    }
    if (lt_type_of(layout->type)->packing || !croc_transform_serves(accumulator, view->type)) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_SUPPORTED, function, "%s has type %s, which is not supported with %s sums",
                         name, lt_type_name(layout->type), croc_types[accumulator].name);
    }
    view->at.base = (uintptr_t)matrix;
    return HIPBLAS_STATUS_SUCCESS;
}

/* Whether each element of an input is where that of C will be written. */
static bool coincides_with_c(const croc_view *view, const croc_transformation *problem) {
    const croc_view *c = &problem->c;
    return croc_types[view->type].bytes == croc_types[c->type].bytes &&
           (problem->rows <= 1 || view->at.row_stride == c->at.row_stride) &&
           (problem->columns <= 1 || view->at.column_stride == c->at.column_stride) &&
           view->at.batch_stride == c->at.batch_stride;
}

/* As in AMD's library, a null scalar is 0 on the host and 1 on the device. */
static croc_value scalar_at(const descriptor *described, const void *scalar, croc_type accumulator) {
    croc_type type = lt_type_of(described->scale_type)->type;
    if (described->pointer_mode == HIPBLASLT_POINTER_MODE_HOST) {
        return scalar ? croc_value_at(scalar, type, accumulator) : (croc_value){.type = accumulator};
    }
    return scalar ? (croc_value){{{(uintptr_t)scalar}}, type, .is_address = true} : croc_value_one(accumulator);
}

/* The problem has its C already. A null matrix leaves the term out. */
static hipblasStatus_t read_term(const descriptor *described, const term *given, const croc_transformation *problem,
                                 croc_value *factor, croc_view *view) {
    *factor = given->matrix ? scalar_at(described, given->factor, problem->accumulator)
                            : (croc_value){.type = problem->accumulator};
    if (croc_value_is_zero(factor, problem->accumulator)) {
        return HIPBLAS_STATUS_SUCCESS;
    }
    bool is_transposed = given->operation == HIPBLAS_OP_T || given->operation == HIPBLAS_OP_C;
    if (!is_transposed && given->operation != HIPBLAS_OP_N) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "%s has an unknown operation, %d", given->name,
                         (int)given->operation);
    }
    const lt_layout *layout = given->layout;
    hipblasStatus_t status = view_of(given->name, given->matrix, layout, false, problem->accumulator, view);
    if (status) {
        return status;
    }
    *view = is_transposed ? croc_view_transposed(*view) : *view;
    if ((int64_t)(is_transposed ? layout->columns : layout->rows) != problem->rows ||
        (int64_t)(is_transposed ? layout->rows : layout->columns) != problem->columns ||
        layout->batches != problem->batches) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "op(%s) and C differ in shape or batch count",
                         given->name);
    }
    if (view->at.base == problem->c.at.base && !coincides_with_c(view, problem)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function,
                         "C is %s in another layout, and would overwrite elements before they are read", given->name);
    }
    return HIPBLAS_STATUS_SUCCESS;
}

static hipblasStatus_t read_problem(const descriptor *described, const term *a, const term *b, void *c,
                                    const lt_layout *c_layout, croc_transformation *problem) {
    if ((a->matrix && !a->layout) || (b->matrix && !b->layout) || (!a->layout && !b->layout)) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "A or B lacks its layout");
    }
    /* An i32 has more bits than an f32 can carry. */
    bool is_f64 =
        needs_f64(a->layout) || needs_f64(b->layout) || needs_f64(c_layout) || described->scale_type == HIP_R_64F;
    *problem = (croc_transformation){(int64_t)c_layout->rows, (int64_t)c_layout->columns, c_layout->batches,
                                     .accumulator = is_f64 ? CROC_F64 : CROC_F32};
    hipblasStatus_t status = check_scalars(described, problem->accumulator);
    status = status ? status : view_of("C", c, c_layout, true, problem->accumulator, &problem->c);
    status = status ? status : read_term(described, a, problem, &problem->alpha, &problem->a);
    return status ? status : read_term(described, b, problem, &problem->beta, &problem->b);
}

hipblasStatus_t hipblasLtMatrixTransform(hipblasLtHandle_t lightHandle, hipblasLtMatrixTransformDesc_t transformDesc,
                                         const void *alpha, const void *A, hipblasLtMatrixLayout_t Adesc,
                                         const void *beta, const void *B, hipblasLtMatrixLayout_t Bdesc, void *C,
                                         hipblasLtMatrixLayout_t Cdesc, hipStream_t stream) {
    lt_log(LT_API, function, "A=%p B=%p C=%p stream=%p", A, B, C, (void *)stream);
    if (!lightHandle) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, function, "the handle is null");
    }
    if (!transformDesc || !C || !Cdesc) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the descriptor, C or its layout is null");
    }
    const descriptor *described = (const descriptor *)transformDesc;
    const term a = {"A", alpha, A, lt_layout_of(Adesc), described->a_operation};
    const term b = {"B", beta, B, lt_layout_of(Bdesc), described->b_operation};
    croc_transformation problem;
    lt_loan loan;
    hipblasStatus_t status = read_problem(described, &a, &b, C, lt_layout_of(Cdesc), &problem);
    status = status ? status : lt_borrow(lightHandle, stream, NULL, 0, &loan);
    return status ? status : lt_return(&loan, croc_transform(&loan.context->queue, &problem));
}
