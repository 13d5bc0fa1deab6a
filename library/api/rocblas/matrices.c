/* The cores of geam, dgmm and geam_ex. */
#include "matrices.h"
#include "operands.h"

static bool is_transposed(const croc_call_operand *matrix) {
    return matrix->operation > rocblas_operation_none;
}

/* These two take the shape of op(matrix). */
static bool is_too_short(const croc_call_operand *matrix, int64_t rows, int64_t columns) {
    return matrix->step < (is_transposed(matrix) ? columns : rows);
}

static croc_matrix operand_of(const croc_call *call, const croc_call_operand *matrix, int64_t rows, int64_t columns) {
    return is_transposed(matrix) ? croc_general_of(call, matrix, columns, rows)
                                 : croc_general_of(call, matrix, rows, columns);
}

static bool overlaps(const croc_call_operand *input, const croc_call_operand *output) {
    return input->pointer == output->pointer && (input->step != output->step || is_transposed(input));
}

/* A null operand is excused if its scalar is 0. */
static rocblas_status read_factor(const croc_call *call, const void *pointer, croc_type type, bool has_operand,
                                  croc_value *value) {
    croc_type sum = croc_types[type].sum;
    *value = croc_scalar_value(call->handle, pointer, type, sum);
    croc_result result = has_operand ? CROC_OK : croc_scalar_fetch(call->handle, sum, value);
    return result || has_operand || croc_value_is_zero(value, sum) ? croc_status_of(result)
                                                                   : rocblas_status_invalid_pointer;
}

rocblas_status croc_api_geam(const croc_call *call) {
    int64_t m = call->m, n = call->n;
    if (!croc_is_operation(call->a.operation) || !croc_is_operation(call->b.operation)) {
        return rocblas_status_invalid_value;
    }
    if (m < 0 || n < 0 || call->batch_count < 0 || is_too_short(&call->a, m, n) || is_too_short(&call->b, m, n) ||
        call->c.step < m || overlaps(&call->a, &call->c) || overlaps(&call->b, &call->c)) {
        return rocblas_status_invalid_size;
    }
    if (m == 0 || n == 0 || call->batch_count == 0) {
        return rocblas_status_success;
    }
    if (!call->c.pointer || !call->alpha.pointer || !call->beta.pointer) {
        return rocblas_status_invalid_pointer;
    }
    croc_type type = croc_type_of(call->handle, call->c.type);
    croc_value alpha, beta;
    rocblas_status status = read_factor(call, call->alpha.pointer, type, call->a.pointer, &alpha);
    status = status ? status : read_factor(call, call->beta.pointer, type, call->b.pointer, &beta);
    if (status) {
        return status;
    }
    const croc_matrix a = operand_of(call, &call->a, m, n);
    const croc_matrix b = operand_of(call, &call->b, m, n);
    const croc_matrix c = operand_of(call, &call->c, m, n);
    return croc_status_of(croc_add(&call->handle->context, call->batch_count, alpha, &a, beta, &b, &c));
}

rocblas_status croc_api_dgmm(const croc_call *call) {
    int64_t m = call->m, n = call->n;
    if (!croc_is_side(call->side)) {
        return rocblas_status_invalid_value;
    }
    if (m < 0 || n < 0 || call->batch_count < 0 || call->a.step < m || call->c.step < m) {
        return rocblas_status_invalid_size;
    }
    if (m == 0 || n == 0 || call->batch_count == 0) {
        return rocblas_status_success;
    }
    if (!call->a.pointer || !call->x.pointer || !call->c.pointer) {
        return rocblas_status_invalid_pointer;
    }
    /* A vector's column stride is 0, so it repeats in every column. */
    bool is_left = call->side == rocblas_side_left;
    croc_matrix x = croc_vector_of(call, &call->x, is_left ? m : n);
    x = croc_matrix_block(is_left ? x : croc_matrix_transposed(x), 0, 0, m, n);
    const croc_matrix a = operand_of(call, &call->a, m, n);
    const croc_matrix c = operand_of(call, &call->c, m, n);
    return croc_status_of(croc_hadamard(&call->handle->context, call->batch_count, &a, &x, &c));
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
    if (m < 0 || n < 0 || k < 0 || is_too_short(&call->a, m, k) || is_too_short(&call->b, k, n) || call->c.step < m ||
        call->d.step < m || overlaps(&call->c, &call->d)) {
        return rocblas_status_invalid_size;
    }
    if (m == 0 || n == 0) {
        return rocblas_status_success;
    }
    return !call->beta.pointer || !call->d.pointer || (k > 0 && !call->alpha.pointer) ? rocblas_status_invalid_pointer
                                                                                      : rocblas_status_continue;
}

rocblas_status croc_api_geam_ex(const croc_call *call) {
    rocblas_datatype datatype = call->compute_type;
    croc_type type = croc_type_of(call->handle, datatype);
    rocblas_status status = check_geam_ex(call, type);
    if (status != rocblas_status_continue) {
        return status;
    }
    croc_value alpha, beta;
    status = read_factor(call, call->k ? call->alpha.pointer : NULL, type, call->a.pointer && call->b.pointer, &alpha);
    status = status ? status : read_factor(call, call->beta.pointer, type, call->c.pointer, &beta);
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
    const croc_matrix a = operand_of(call, &call->a, call->m, call->k);
    const croc_matrix b = operand_of(call, &call->b, call->k, call->n);
    const croc_matrix c = operand_of(call, &call->c, call->m, call->n);
    const croc_matrix d = operand_of(call, &call->d, call->m, call->n);
    croc_semiring semiring = call->geam_ex_op == rocblas_geam_ex_operation_min_plus ? CROC_MIN_PLUS : CROC_PLUS_MIN;
    return croc_status_of(croc_tropical(&call->handle->context, semiring, alpha, &a, &b, beta, &c, &d));
}
