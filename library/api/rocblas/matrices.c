/* The checks of geam, dgmm and geam_ex. */
#include "operands.h"

static bool overlaps(const croc_call_operand *input, const croc_call_operand *output) {
    return input->pointer == output->pointer && (input->ld != output->ld || input->operation > rocblas_operation_none);
}

/* A null operand is excused if its scalar is 0. */
static rocblas_status read_scale(const croc_call *call, const void *pointer, croc_type type, bool has_operand,
                                 croc_value *value) {
    croc_type compute = croc_types[type].accumulator;
    *value = croc_scalar_value(call->handle, pointer, type, compute);
    croc_result result = has_operand ? CROC_OK : croc_scalar_fetch(call->handle, compute, value);
    return result || has_operand || croc_value_is_zero(value, compute) ? croc_status_of(result)
                                                                       : rocblas_status_invalid_pointer;
}

rocblas_status croc_api_geam(const croc_call *call) {
    int64_t m = call->m, n = call->n;
    if (!croc_is_operation(call->a.operation) || !croc_is_operation(call->b.operation)) {
        return rocblas_status_invalid_value;
    }
    bool is_short = croc_is_too_short(&call->a, m, n) || croc_is_too_short(&call->b, m, n) || call->c.ld < m;
    rocblas_status status =
        croc_check_sizes(call, m, is_short || overlaps(&call->a, &call->c) || overlaps(&call->b, &call->c));
    if (status != CONTINUE) {
        return status;
    }
    if (!call->c.pointer || !call->alpha.pointer || !call->beta.pointer) {
        return rocblas_status_invalid_pointer;
    }
    croc_type type = croc_type_of(call->handle, call->c.type);
    croc_scalars scalars = {.compute = type};
    status = read_scale(call, call->alpha.pointer, type, call->a.pointer, &scalars.alpha);
    status = status ? status : read_scale(call, call->beta.pointer, type, call->b.pointer, &scalars.beta);
    return status ? status : croc_api_run(call, CROC_BLAS_GEAM, &scalars);
}

rocblas_status croc_api_dgmm(const croc_call *call) {
    if (!croc_is_side(call->side)) {
        return rocblas_status_invalid_value;
    }
    rocblas_status status = croc_check_sizes(call, call->m, call->a.ld < call->m || call->c.ld < call->m);
    if (status != CONTINUE) {
        return status;
    }
    if (!call->a.pointer || !call->x.pointer || !call->c.pointer) {
        return rocblas_status_invalid_pointer;
    }
    return croc_api_run(call, CROC_BLAS_DGMM, &(croc_scalars){.compute = croc_type_of(call->handle, call->c.type)});
}

static rocblas_status check_geam_ex(const croc_call *call, croc_type type) {
    int64_t m = call->m, n = call->n, k = call->k;
    if (type != CROC_F16 && type != CROC_F32 && type != CROC_F64) {
        return rocblas_status_not_implemented;
    }
    if ((call->a.operation != rocblas_operation_none && call->a.operation != rocblas_operation_transpose) ||
        (call->b.operation != rocblas_operation_none && call->b.operation != rocblas_operation_transpose)) {
        return rocblas_status_invalid_value;
    }
    bool is_short =
        croc_is_too_short(&call->a, m, k) || croc_is_too_short(&call->b, k, n) || call->c.ld < m || call->d.ld < m;
    rocblas_status status = croc_check_sizes(call, m, is_short || overlaps(&call->c, &call->d));
    bool has_pointers = call->beta.pointer && call->d.pointer && (k == 0 || call->alpha.pointer);
    return status != CONTINUE || has_pointers ? status : rocblas_status_invalid_pointer;
}

rocblas_status croc_api_geam_ex(const croc_call *call) {
    rocblas_datatype datatype = call->compute_type;
    croc_type type = croc_type_of(call->handle, datatype);
    rocblas_status status = check_geam_ex(call, type);
    if (status != CONTINUE) {
        return status;
    }
    croc_scalars scalars = {.compute = croc_types[type].accumulator};
    status = read_scale(call, call->k ? call->alpha.pointer : NULL, type, call->a.pointer && call->b.pointer,
                        &scalars.alpha);
    status = status ? status : read_scale(call, call->beta.pointer, type, call->c.pointer, &scalars.beta);
    if (status) {
        return status;
    }
    if (call->a.type != datatype || call->b.type != datatype || call->c.type != datatype || call->d.type != datatype) {
        return rocblas_status_not_implemented;
    }
    if (call->geam_ex_op != rocblas_geam_ex_operation_min_plus &&
        call->geam_ex_op != rocblas_geam_ex_operation_plus_min) {
        return rocblas_status_invalid_value;
    }
    bool is_min_plus = call->geam_ex_op == rocblas_geam_ex_operation_min_plus;
    return croc_api_run(call, is_min_plus ? CROC_BLAS_MIN_PLUS : CROC_BLAS_PLUS_MIN, &scalars);
}
