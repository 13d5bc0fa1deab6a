#include "operands.h"

#include "numerics.h"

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

/* A stride that no element is reached by may be any number, so this wraps around rather than overflow. */
static int64_t in_bytes(int64_t elements, croc_type type) {
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the checks have refused unknown types */
    return (int64_t)((uint64_t)elements * croc_types[type].bytes);
}

static inline void translate_operand(const croc_call *call, const croc_call_operand *given,
                                     croc_blas_operand *operand) {
    if (!given->type) {
        *operand = (croc_blas_operand){0};
        return;
    }
    croc_type type = croc_type_of(call->handle, given->type);
    *operand = (croc_blas_operand){given->pointer,
                                   given->offset ? in_bytes(given->offset, type) : 0,
                                   {given->ld},
                                   given->stride,
                                   type,
                                   (croc_operation)given->operation,
                                   .is_array = call->form == CROC_BATCHED};
}

/* The options have the same values on both sides. */
void croc_translate(const croc_call *call, croc_blas_routine routine, const croc_scalars *scalars,
                    croc_blas_call *blas) {
    bool has_host_numbers = call->handle->pointer_mode != rocblas_pointer_mode_device;
    blas->routine = routine;
    blas->traits = call->traits | (has_host_numbers ? CROC_HOST_NUMBERS : 0);
    blas->compute = scalars->compute;
    blas->order = CROC_COLUMN_MAJOR;
    blas->side = (croc_side)call->side;
    blas->uplo = (croc_uplo)call->uplo;
    blas->diag = (croc_diag)call->diag;
    blas->skipped_zeros = CROC_NO_ZEROS;
    blas->m = call->m;
    blas->n = call->n;
    blas->k = call->k;
    blas->kl = call->kl;
    blas->ku = call->ku;
    blas->batch_count = call->batch_count;
    blas->alpha = scalars->alpha;
    blas->beta = scalars->beta;
    translate_operand(call, &call->a, &blas->a);
    translate_operand(call, &call->b, &blas->b);
    translate_operand(call, &call->c, &blas->c);
    translate_operand(call, &call->d, &blas->d);
    translate_operand(call, &call->x, &blas->x);
    translate_operand(call, &call->y, &blas->y);
    blas->result = (croc_blas_operand){call->result.pointer, .type = CROC_I32};
    if (routine == CROC_BLAS_IAMAX || routine == CROC_BLAS_IAMIN) {
        blas->traits |= call->is_64 ? CROC_64_BIT_INDEX : 0;
    } else if (call->result.type) {
        blas->result.type = croc_type_of(call->handle, call->result.type);
    }
    if (call->handle->census) {
        croc_census_take(call->handle->census, blas);
    }
}

rocblas_status croc_api_run(const croc_call *call, croc_blas_routine routine, const croc_scalars *scalars) {
    croc_blas_call blas;
    croc_translate(call, routine, scalars, &blas);
    return croc_status_of(croc_blas_run(&call->handle->context, &blas));
}

croc_value croc_scalar_value(rocblas_handle handle, const void *pointer, croc_type type, croc_type compute) {
    if (handle->is_query || (pointer && handle->pointer_mode == rocblas_pointer_mode_device)) {
        return (croc_value){{{(uintptr_t)pointer}}, type, .is_address = true};
    }
    return pointer ? croc_value_at(pointer, type, compute) : (croc_value){.type = compute};
}

croc_value croc_value_of(const croc_call *call, const croc_call_scalar *scalar, croc_type compute) {
    croc_type type = croc_type_of(call->handle, scalar->type);
    if (type == CROC_TYPE_COUNT) {
        return (croc_value){.type = compute};
    }
    croc_value value = croc_scalar_value(call->handle, scalar->pointer, type, compute);
    if (value.is_address && call->batch_count > 1) {
        value.bits.words[1] = (uint64_t)in_bytes(scalar->stride, type);
    }
    return value;
}

croc_result croc_scalar_fetch(rocblas_handle handle, croc_type compute, croc_value *value) {
    return handle->is_query ? CROC_OK : croc_value_fetch(&handle->context.queue, compute, value);
}

rocblas_status croc_scalars_fetch(rocblas_handle handle, croc_scalars *scalars) {
    croc_result result = croc_scalar_fetch(handle, scalars->compute, &scalars->alpha);
    result = result ? result : croc_scalar_fetch(handle, scalars->compute, &scalars->beta);
    return result ? croc_status_of(result) : CONTINUE;
}
