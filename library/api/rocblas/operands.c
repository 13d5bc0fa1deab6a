#include "operands.h"

#include "numerics.h"

#include <string.h>

croc_type croc_type_of(rocblas_handle handle, rocblas_datatype datatype) {
    switch (datatype) {
    case rocblas_datatype_f16_r:
        return CROC_F16;
    case rocblas_datatype_bf16_r:
        return CROC_BF16;
    case rocblas_datatype_f32_r:
        return CROC_F32;
    case rocblas_datatype_f64_r:
        return CROC_F64;
    case rocblas_datatype_f32_c:
        return CROC_C32;
    case rocblas_datatype_f64_c:
        return CROC_C64;
    case rocblas_datatype_i8_r:
        return CROC_I8;
    case rocblas_datatype_i32_r:
        return CROC_I32;
    case rocblas_datatype_f8_r:
        return croc_native_fp8(handle->context.queue.device, CROC_F8);
    case rocblas_datatype_bf8_r:
        return croc_native_fp8(handle->context.queue.device, CROC_BF8);
    default:
        return CROC_TYPE_COUNT;
    }
}

bool croc_is_operation(rocblas_operation operation) {
    return operation >= rocblas_operation_none && operation <= rocblas_operation_conjugate_transpose;
}

bool croc_is_triangle(rocblas_fill uplo) {
    return uplo == rocblas_fill_lower || uplo == rocblas_fill_upper;
}

bool croc_is_side(rocblas_side side) {
    return side == rocblas_side_left || side == rocblas_side_right;
}

bool croc_is_diagonal(rocblas_diagonal diag) {
    return diag == rocblas_diagonal_unit || diag == rocblas_diagonal_non_unit;
}

/* A stride that no element is reached by may be any number, so this wraps around rather than overflow. */
static int64_t in_bytes(int64_t elements, croc_type type) {
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the checks have refused unknown types */
    return (int64_t)((uint64_t)elements * croc_types[type].bytes);
}

static croc_view stored_view(const croc_call *call, const croc_call_operand *operand) {
    croc_type type = croc_type_of(call->handle, operand->type);
    return (croc_view){
        {(uintptr_t)operand->pointer, in_bytes(operand->offset, type), in_bytes(1, type), in_bytes(operand->step, type),
         in_bytes(operand->stride, type)},
        type,
        .is_array = call->form == CROC_BATCHED,
        .is_conjugate = operand->operation == rocblas_operation_conjugate_transpose && croc_types[type].is_complex,
    };
}

static void note(const croc_call *call, const croc_call_operand *operand, const croc_matrix *stored) {
    if (call->handle->census) {
        croc_census_add(call->handle->census, call, operand, stored);
    }
}

croc_view croc_view_of(const croc_call *call, const croc_call_operand *operand) {
    croc_view view = stored_view(call, operand);
    note(call, operand, &(croc_matrix){view, .rows = 0});
    return operand->operation > rocblas_operation_none ? croc_view_transposed(view) : view;
}

static croc_matrix operated(const croc_call *call, const croc_call_operand *operand, croc_matrix stored) {
    note(call, operand, &stored);
    return operand->operation > rocblas_operation_none ? croc_matrix_transposed(stored) : stored;
}

croc_matrix croc_general_of(const croc_call *call, const croc_call_operand *operand, int64_t rows, int64_t columns) {
    croc_matrix matrix = croc_matrix_dense(stored_view(call, operand), rows, columns);
    return operated(call, operand,
                    call->traits & CROC_BAND_CALL ? croc_matrix_band(matrix, call->kl, call->ku) : matrix);
}

void croc_read_dense(const croc_call *call, const croc_call_operand *operand, int64_t rows, int64_t columns,
                     croc_view *view) {
    *view = stored_view(call, operand);
    if (call->handle->census) {
        const croc_matrix stored = croc_matrix_dense(*view, rows, columns);
        note(call, operand, &stored);
    }
    if (operand->operation > rocblas_operation_none) {
        *view = croc_view_transposed(*view);
    }
}

static croc_matrix square_of(const croc_call *call, const croc_call_operand *operand, int64_t n, croc_mirror mirror) {
    bool is_lower = call->uplo == rocblas_fill_lower;
    croc_matrix matrix = croc_matrix_dense(stored_view(call, operand), n, n);
    if (call->traits & CROC_BAND_CALL) {
        matrix = croc_matrix_band(matrix, is_lower ? call->k : 0, is_lower ? 0 : call->k);
    } else if (call->traits & CROC_PACKED_CALL) {
        matrix = croc_matrix_packed(matrix, is_lower ? CROC_LOWER : CROC_UPPER);
    } else {
        matrix = croc_matrix_triangle(matrix, is_lower ? CROC_LOWER : CROC_UPPER);
    }
    matrix.mirror = mirror;
    matrix.has_unit_diagonal = call->diag == rocblas_diagonal_unit;
    return operated(call, operand, matrix);
}

croc_matrix croc_triangular_of(const croc_call *call, const croc_call_operand *operand, int64_t n) {
    return square_of(call, operand, n, CROC_NO_MIRROR);
}

croc_matrix croc_mirrored_of(const croc_call *call, const croc_call_operand *operand, int64_t n) {
    return square_of(call, operand, n, call->traits & CROC_HERMITIAN_CALL ? CROC_HERMITIAN : CROC_SYMMETRIC);
}

croc_matrix croc_vector_of(const croc_call *call, const croc_call_operand *operand, int64_t length) {
    croc_view view = stored_view(call, operand);
    view.at.row_stride = view.at.column_stride;
    view.at.column_stride = 0;
    if (operand->step < 0 && length > 0) {
        croc_view_advance(&view, 1 - length, 0, 0);
    }
    const croc_matrix vector = croc_matrix_dense(view, length, 1);
    note(call, operand, &vector);
    return vector;
}

static uint32_t widen_half(uint16_t half) {
    uint32_t sign = (half & 0x8000U) << 16;
    uint32_t magnitude = half & 0x7fffU;
    if (magnitude >= 0x400) {
        return sign | ((magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000));
    }
    float denormal = (float)magnitude * 0x1p-24F;
    memcpy(&magnitude, &denormal, sizeof magnitude);
    return sign | magnitude;
}

static croc_value host_value(const void *pointer, croc_type type, croc_type sum) {
    croc_value value = {.type = sum};
    memcpy(&value.bits, pointer, croc_types[type].bytes);
    if (type == CROC_F16) {
        value.bits.words[0] = widen_half((uint16_t)value.bits.words[0]);
    } else if (type == CROC_BF16) {
        value.bits.words[0] <<= 16;
    }
    if (croc_types[type].sum == CROC_F32 && sum == CROC_F64) {
        float single = 0;
        memcpy(&single, &value.bits, sizeof single);
        const double widened = single;
        memcpy(&value.bits, &widened, sizeof widened);
    }
    return value;
}

croc_value croc_scalar_value(rocblas_handle handle, const void *pointer, croc_type type, croc_type sum) {
    if (handle->is_query || (pointer && handle->pointer_mode == rocblas_pointer_mode_device)) {
        return (croc_value){{{(uintptr_t)pointer}}, type, .is_address = true};
    }
    return pointer ? host_value(pointer, type, sum) : (croc_value){.type = sum};
}

croc_value croc_value_of(const croc_call *call, const croc_call_scalar *scalar, croc_type sum) {
    croc_type type = croc_type_of(call->handle, scalar->type);
    if (type == CROC_TYPE_COUNT) {
        return (croc_value){.type = sum};
    }
    croc_value value = croc_scalar_value(call->handle, scalar->pointer, type, sum);
    if (value.is_address && call->batch_count > 1) {
        value.bits.words[1] = (uint64_t)in_bytes(scalar->stride, type);
    }
    return value;
}

croc_result croc_scalar_fetch(rocblas_handle handle, croc_type sum, croc_value *value) {
    const croc_queue *queue = &handle->context.queue;
    if (!value->is_address || value->bits.words[1] || handle->is_query || croc_queue_is_capturing(queue)) {
        return CROC_OK;
    }
    croc_scalar bits = {0};
    const croc_copy copy = {&bits, (const void *)value->bits.words[0], .width = croc_types[value->type].bytes,
                            .height = 1};
    croc_result result = croc_queue_copy(queue, &copy);
    result = result ? result : croc_queue_wait(queue);
    *value = host_value(&bits, value->type, sum);
    return result;
}
