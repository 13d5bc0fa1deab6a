/* What librocblas.so.0 has and later versions dropped. */
#include "gemm_checks.h"
#include "numerics.h"

#include <string.h>

/* rocBLAS exports these functions, and answers every call so. */
rocblas_status croc_api_gemm_kernel_name(const croc_call *call) {
    (void)call;
    return rocblas_status_not_implemented;
}

#if CROC_SONAME == 0

rocblas_status croc_api_trmm_in_place(const croc_call *call) {
    croc_call in_place = *call;
    in_place.c = call->b;
    return croc_api_trmm(&in_place);
}

/* Packing gains nothing here, but hipBLAS's callers lay out their data for rocBLAS's answer. */
rocblas_status rocblas_query_int8_layout_flag(rocblas_handle handle, rocblas_gemm_flags *flag) {
    rocblas_status status = croc_check_getter(handle, flag);
    if (status) {
        return status;
    }
    switch (handle->int8_type) {
    case rocblas_int8_type_for_hipblas_default:
        *flag = strcmp(handle->context.queue.device->target, "gfx908") ? rocblas_gemm_flags_pack_int8x4
                                                                       : rocblas_gemm_flags_none;
        return rocblas_status_success;
    case rocblas_int8_type_for_hipblas_int8:
        *flag &= ~(unsigned)rocblas_gemm_flags_pack_int8x4;
        return rocblas_status_success;
    case rocblas_int8_type_for_hipblas_pack_int8x4:
        *flag |= rocblas_gemm_flags_pack_int8x4;
        return rocblas_status_success;
    default:
        return rocblas_status_invalid_value;
    }
}

static bool is_packed(const croc_call *call) {
    return (call->flags & rocblas_gemm_flags_pack_int8x4) && call->a.type == rocblas_datatype_i8_r;
}

static bool has_whole_packs(const croc_call *call, const croc_call_operand *operand, bool is_interleaved) {
    return (is_interleaved || operand->ld % CROC_PACK == 0) &&
           (call->batch_count <= 1 || operand->stride % CROC_PACK == 0);
}

static rocblas_status run(const croc_call *call, croc_problem *problem, bool interleaves_a, bool interleaves_b) {
    rocblas_handle handle = call->handle;
    size_t peak = handle->context.queue.peak_bytes;
    if (!is_packed(call)) {
        return croc_status_after(handle, croc_multiply(&handle->context, problem, handle->pinned), peak);
    }
    if (call->k % CROC_PACK || !has_whole_packs(call, &call->a, interleaves_a) ||
        !has_whole_packs(call, &call->b, interleaves_b)) {
        return rocblas_status_invalid_size;
    }
    return croc_status_after(handle, croc_multiply_packed(&handle->context, problem, interleaves_a, interleaves_b),
                             peak);
}

rocblas_status croc_api_gemm_ex_packed(const croc_call *call) {
    croc_problem problem;
    if (!is_packed(call) || (call->flags & rocblas_gemm_flags_check_solution_index) ||
        croc_check_gemm_ex(call, &problem) != CONTINUE) {
        return croc_api_gemm_ex(call);
    }
    return run(call, &problem, call->a.operation == rocblas_operation_none,
               call->b.operation != rocblas_operation_none);
}

/* Each operand's ld is its column stride, and its stride is that of its rows. */
rocblas_status croc_api_gemm_ext2(const croc_call *call) {
    /* gemm_ex's checks serve once the layouts are plain. */
    croc_call plain = *call;
    const croc_call_operand *const given[] = {&call->a, &call->b, &call->c, &call->d};
    croc_call_operand *const operands[] = {&plain.a, &plain.b, &plain.c, &plain.d};
    for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
        *operands[i] = (croc_call_operand){given[i]->pointer, .ld = INT32_MAX, .type = given[i]->type,
                                           .operation = rocblas_operation_none};
    }
    croc_problem problem;
    if (croc_check_gemm_ex(&plain, &problem) != CONTINUE) {
        return croc_api_gemm_ex(&plain);
    }
    croc_view *const views[] = {&problem.a, &problem.b, &problem.c, &problem.d};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        croc_type type = croc_type_of(call->handle, given[i]->type);
        *views[i] = croc_blas_memory(
            &(croc_blas_operand){given[i]->pointer, .ld = given[i]->ld, .stride = given[i]->stride, .type = type});
        views[i]->at.row_stride = views[i]->at.batch_stride;
        views[i]->at.batch_stride = 0;
    }
    if (call->handle->census) {
        croc_census_forget(call->handle->census);
    }
    croc_multiply_simplify(&problem);

    plain.a.ld = call->a.stride; /* the strides across k */
    plain.b.ld = call->b.ld;
    return run(&plain, &problem, call->a.ld != 1, call->b.stride != 1);
}

#endif
