/* The checks of Level 2. Each core checks its enums, then its sizes, returns if it is empty, and then checks its
 * pointers. */
#include "operands.h"

/* `diagonals` is what a band has beside the main one. */
static bool has_bad_ld(const croc_call *call, int64_t rows, uint64_t diagonals) {
    if (call->traits & CROC_PACKED_CALL) {
        return false;
    }
    return call->a.ld < 1 || (call->traits & CROC_BAND_CALL ? (uint64_t)call->a.ld <= diagonals : call->a.ld < rows);
}

static rocblas_status check_sizes(const croc_call *call, int64_t rows, bool has_y) {
    uint64_t diagonals = (uint64_t)call->k + (uint64_t)call->kl + (uint64_t)call->ku;
    bool has_bad_increment = call->x.inc == 0 || (has_y && call->y.inc == 0);
    return croc_check_sizes(call, rows,
                            call->kl < 0 || call->ku < 0 || has_bad_increment || has_bad_ld(call, rows, diagonals));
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

static croc_type compute_of(const croc_call *call) {
    return croc_types[croc_type_of(call->handle, call->a.type)].accumulator;
}

/* A scalar on the device is fetched only to learn whether it excuses a null operand. */
static rocblas_status read_scalar(const croc_call *call, const croc_call_scalar *scalar, bool has_operands,
                                  croc_value *value) {
    if (!scalar->pointer) {
        return rocblas_status_invalid_pointer;
    }
    *value = croc_value_of(call, scalar, compute_of(call));
    croc_result result = has_operands ? CROC_OK : croc_scalar_fetch(call->handle, compute_of(call), value);
    return result ? croc_status_of(result) : CONTINUE;
}

static rocblas_status check_product(const croc_call *call, croc_value *alpha, croc_value *beta) {
    bool has_inputs = call->a.pointer && call->x.pointer;
    rocblas_status status = read_scalar(call, &call->alpha, has_inputs && call->y.pointer, alpha);
    status = status == CONTINUE ? read_scalar(call, &call->beta, call->y.pointer, beta) : status;
    if (status != CONTINUE) {
        return status;
    }
    bool multiplies = !croc_value_is_zero(alpha, compute_of(call));
    if (!multiplies && croc_value_is_one(beta, compute_of(call))) {
        return rocblas_status_success;
    }
    return !call->y.pointer || (multiplies && !has_inputs) ? rocblas_status_invalid_pointer : check_extents(call);
}

rocblas_status croc_api_vector_product(const croc_call *call, croc_blas_routine routine) {
    rocblas_status status = routine == CROC_BLAS_SYMV              ? check_square(call, true)
                            : croc_is_operation(call->a.operation) ? check_sizes(call, call->m, true)
                                                                   : rocblas_status_invalid_value;
    croc_scalars scalars = {.compute = compute_of(call)};
    status = status == CONTINUE ? check_product(call, &scalars.alpha, &scalars.beta) : status;
    return status == CONTINUE ? croc_api_run(call, routine, &scalars) : status;
}

rocblas_status croc_api_triangular(const croc_call *call, croc_blas_routine routine) {
    if (!croc_is_operation(call->a.operation) || !croc_is_diagonal(call->diag)) {
        return rocblas_status_invalid_value;
    }
    rocblas_status status = check_square(call, false);
    if (status == CONTINUE) {
        status = call->a.pointer && call->x.pointer ? check_extents(call) : rocblas_status_invalid_pointer;
    }
    return status == CONTINUE ? croc_api_run(call, routine, &(croc_scalars){.compute = compute_of(call)}) : status;
}

static rocblas_status check_update(const croc_call *call, bool has_y, croc_value *alpha) {
    bool has_operands = call->a.pointer && call->x.pointer && (!has_y || call->y.pointer);
    rocblas_status status = read_scalar(call, &call->alpha, has_operands, alpha);
    if (status != CONTINUE) {
        return status;
    }
    if (croc_value_is_zero(alpha, compute_of(call))) {
        return rocblas_status_success;
    }
    return has_operands ? check_extents(call) : rocblas_status_invalid_pointer;
}

rocblas_status croc_api_rank_update(const croc_call *call, croc_blas_routine routine) {
    bool has_y = routine != CROC_BLAS_SYR;
    rocblas_status status = routine == CROC_BLAS_GER ? check_sizes(call, call->m, has_y) : check_square(call, has_y);
    croc_scalars scalars = {.compute = compute_of(call)};
    status = status == CONTINUE ? check_update(call, has_y, &scalars.alpha) : status;
    return status == CONTINUE ? croc_api_run(call, routine, &scalars) : status;
}
