#include "operands.h"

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

/* A stride that no element is reached by may be any number, so this wraps around rather than overflow. */
static int64_t in_bytes(int64_t elements, uint32_t bytes) {
    return (int64_t)((uint64_t)elements * bytes);
}

croc_view croc_matrix_view(const croc_call *call, const croc_call_operand *matrix) {
    croc_type type = croc_type_of(call->handle, matrix->type);
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the checks have refused unknown types */
    uint32_t bytes = croc_types[type].bytes;
    const croc_view view = {
        {(uintptr_t)matrix->pointer, 0, bytes, in_bytes(matrix->step, bytes), in_bytes(matrix->stride, bytes)},
        type,
        .is_array = call->form == CROC_BATCHED,
        .is_conjugate = matrix->operation == rocblas_operation_conjugate_transpose && croc_types[type].is_complex,
    };
    return matrix->operation > rocblas_operation_none ? croc_view_transposed(view) : view;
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

static croc_value host_value(const void *pointer, croc_type type) {
    croc_value value = {0};
    memcpy(&value.bits, pointer, croc_types[type].bytes);
    if (type == CROC_F16) {
        value.bits.words[0] = widen_half((uint16_t)value.bits.words[0]);
    }
    return value;
}

croc_value croc_scalar_value(rocblas_handle handle, const void *pointer, croc_type type) {
    if (!pointer) {
        return (croc_value){0};
    }
    if (handle->pointer_mode == rocblas_pointer_mode_device) {
        return (croc_value){{{(uintptr_t)pointer}}, .is_address = true, .is_half = type == CROC_F16};
    }
    return host_value(pointer, type);
}

croc_result croc_scalar_fetch(rocblas_handle handle, croc_type type, croc_value *value) {
    const croc_queue *queue = &handle->context.queue;
    croc_place previous = {0};
    croc_result result = value->is_address ? croc_device_enter(queue->device, &previous) : CROC_OK;
    if (result || !value->is_address) {
        return result;
    }
    if (!croc_queue_is_capturing(queue)) {
        croc_scalar bits = {0};
        const croc_copy copy = {&bits, (const void *)value->bits.words[0], .width = croc_types[type].bytes,
                                .height = 1};
        result = croc_queue_copy(queue, &copy);
        result = result ? result : croc_queue_wait(queue);
        *value = host_value(&bits, type);
    }
    croc_device_leave(queue->device, &previous);
    return result;
}
