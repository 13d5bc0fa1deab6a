/* The cores of Level 2. Each checks its enums, then its sizes, returns if it is empty, and then checks its pointers. */
#include "level2.h"
#include "operands.h"

#define CONTINUE rocblas_status_continue

/* `diagonals` is what a band has beside the main one. */
static bool has_bad_step(const croc_call *call, int64_t rows, uint64_t diagonals) {
    if (call->traits & CROC_PACKED_CALL) {
        return false;
    }
    return call->a.step < 1 ||
           (call->traits & CROC_BAND_CALL ? (uint64_t)call->a.step <= diagonals : call->a.step < rows);
}

static rocblas_status check_sizes(const croc_call *call, int64_t rows, bool has_y) {
    if (rows < 0 || call->n < 0 || call->k < 0 || call->kl < 0 || call->ku < 0 || call->batch_count < 0 ||
        call->x.step == 0 || (has_y && call->y.step == 0) ||
        has_bad_step(call, rows, (uint64_t)call->k + (uint64_t)call->kl + (uint64_t)call->ku)) {
        return rocblas_status_invalid_size;
    }
    return rows == 0 || call->n == 0 || call->batch_count == 0 ? rocblas_status_success : CONTINUE;
}

static rocblas_status check_square(const croc_call *call, bool has_y) {
    return croc_is_triangle(call->uplo) ? check_sizes(call, call->n, has_y) : rocblas_status_invalid_value;
}

/* Last of all, rocBLAS refuses extents beyond 32 bits, in every routine but gemv and ger. */
static rocblas_status check_extents(const croc_call *call) {
    bool is_general = !call->uplo && !(call->traits & CROC_BAND_CALL);
    return is_general || (call->m | call->n | call->k | call->kl | call->ku) <= INT32_MAX ? CONTINUE
                                                                                          : rocblas_status_invalid_size;
}

static croc_type sum_of(const croc_call *call) {
    return croc_types[croc_type_of(call->handle, call->a.type)].sum;
}

/* A scalar on the device is fetched only to learn whether it excuses a null operand. */
static rocblas_status read_scalar(const croc_call *call, const croc_call_scalar *scalar, bool has_operands,
                                  croc_value *value) {
    if (!scalar->pointer) {
        return rocblas_status_invalid_pointer;
    }
    *value = croc_value_of(call, scalar, sum_of(call));
    croc_result result = has_operands ? CROC_OK : croc_scalar_fetch(call->handle, sum_of(call), value);
    return result ? croc_status_of(result) : CONTINUE;
}

static rocblas_status check_product(const croc_call *call, croc_value *alpha, croc_value *beta) {
    bool has_factors = call->a.pointer && call->x.pointer;
    rocblas_status status = read_scalar(call, &call->alpha, has_factors && call->y.pointer, alpha);
    status = status == CONTINUE ? read_scalar(call, &call->beta, call->y.pointer, beta) : status;
    if (status != CONTINUE) {
        return status;
    }
    bool multiplies = !croc_value_is_zero(alpha, sum_of(call));
    if (!multiplies && croc_value_is_one(beta, sum_of(call))) {
        return rocblas_status_success;
    }
    return !call->y.pointer || (multiplies && !has_factors) ? rocblas_status_invalid_pointer : check_extents(call);
}

static rocblas_status run_product(const croc_call *call, rocblas_status status) {
    croc_value alpha, beta;
    status = status == CONTINUE ? check_product(call, &alpha, &beta) : status;
    if (status != CONTINUE) {
        return status;
    }
    const croc_matrix a =
        call->uplo ? croc_mirrored_of(call, &call->a, call->n) : croc_general_of(call, &call->a, call->m, call->n);
    const croc_matrix x = croc_vector_of(call, &call->x, a.columns);
    const croc_matrix y = croc_vector_of(call, &call->y, a.rows);
    return croc_status_of(croc_gemv(&call->handle->context, call->batch_count, alpha, &a, &x, beta, &y));
}

rocblas_status croc_api_gemv(const croc_call *call) {
    return run_product(call, croc_is_operation(call->a.operation) ? check_sizes(call, call->m, true)
                                                                  : rocblas_status_invalid_value);
}

rocblas_status croc_api_symv(const croc_call *call) {
    return run_product(call, check_square(call, true));
}

typedef croc_result triangular_routine(croc_context *context, int64_t batches, const croc_matrix *a,
                                       const croc_matrix *x);

static rocblas_status run_triangular(const croc_call *call, triangular_routine *routine) {
    if (!croc_is_operation(call->a.operation) || !croc_is_diagonal(call->diag)) {
        return rocblas_status_invalid_value;
    }
    rocblas_status status = check_square(call, false);
    if (status == CONTINUE) {
        status = call->a.pointer && call->x.pointer ? check_extents(call) : rocblas_status_invalid_pointer;
    }
    if (status != CONTINUE) {
        return status;
    }
    const croc_matrix a = croc_triangular_of(call, &call->a, call->n);
    const croc_matrix x = croc_vector_of(call, &call->x, call->n);
    return croc_status_of(routine(&call->handle->context, call->batch_count, &a, &x));
}

rocblas_status croc_api_trmv(const croc_call *call) {
    return run_triangular(call, croc_trmv);
}

rocblas_status croc_api_trsv(const croc_call *call) {
    return run_triangular(call, croc_trsv);
}

static rocblas_status check_update(const croc_call *call, bool has_y, croc_value *alpha) {
    bool has_operands = call->a.pointer && call->x.pointer && (!has_y || call->y.pointer);
    rocblas_status status = read_scalar(call, &call->alpha, has_operands, alpha);
    if (status != CONTINUE) {
        return status;
    }
    if (croc_value_is_zero(alpha, sum_of(call))) {
        return rocblas_status_success;
    }
    return has_operands ? check_extents(call) : rocblas_status_invalid_pointer;
}

static rocblas_status run_update(const croc_call *call, rocblas_status status, bool has_y) {
    croc_value alpha;
    status = status == CONTINUE ? check_update(call, has_y, &alpha) : status;
    if (status != CONTINUE) {
        return status;
    }
    const croc_matrix a =
        call->uplo ? croc_mirrored_of(call, &call->a, call->n) : croc_general_of(call, &call->a, call->m, call->n);
    const croc_matrix x = croc_vector_of(call, &call->x, a.rows);
    croc_matrix y = has_y ? croc_vector_of(call, &call->y, a.columns) : x;
    if (call->traits & (CROC_CONJUGATE_CALL | CROC_HERMITIAN_CALL)) {
        y = croc_matrix_conjugated(y);
    }
    return croc_status_of(
        croc_rank_update(&call->handle->context, call->batch_count, alpha, &x, &y, &a, has_y && a.mirror));
}

rocblas_status croc_api_ger(const croc_call *call) {
    return run_update(call, check_sizes(call, call->m, true), true);
}

rocblas_status croc_api_syr(const croc_call *call) {
    return run_update(call, check_square(call, false), false);
}

rocblas_status croc_api_syr2(const croc_call *call) {
    return run_update(call, check_square(call, true), true);
}
