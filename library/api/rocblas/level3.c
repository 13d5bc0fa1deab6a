/* The checks of Level 3, but for GEMM. */
#include "operands.h"

/* `c` is the matrix that is written. */
static rocblas_status check_sided(const croc_call *call, const croc_call_operand *c) {
    if (!croc_is_side(call->side) || !croc_is_triangle(call->uplo)) {
        return rocblas_status_invalid_value;
    }
    int64_t order = call->side == rocblas_side_left ? call->m : call->n;
    return croc_check_sizes(call, call->m, call->a.ld < order || call->b.ld < call->m || c->ld < call->m);
}

/* Reads the scalars, and excuses the null operands that they make needless. A routine that lacks beta has 0. */
static rocblas_status check_operands(const croc_call *call, bool has_inputs, const void *c, croc_scalars *scalars) {
    rocblas_status status = has_inputs && c ? CONTINUE : croc_scalars_fetch(call->handle, scalars);
    if (status != CONTINUE) {
        return status;
    }
    bool multiplies = !croc_value_is_zero(&scalars->alpha, scalars->compute);
    if (!multiplies && croc_value_is_one(&scalars->beta, scalars->compute)) {
        return rocblas_status_success;
    }
    return c && (has_inputs || !multiplies) ? CONTINUE : rocblas_status_invalid_pointer;
}

static croc_scalars scalars_of(const croc_call *call, croc_type compute, bool has_alpha, bool has_beta) {
    const croc_value zero = {.type = compute};
    return (croc_scalars){compute, has_alpha ? croc_value_of(call, &call->alpha, compute) : zero,
                          has_beta ? croc_value_of(call, &call->beta, compute) : zero};
}

rocblas_status croc_api_symm(const croc_call *call) {
    rocblas_status status = check_sided(call, &call->c);
    if (status != CONTINUE) {
        return status;
    }
    if (!call->alpha.pointer || !call->beta.pointer) {
        return rocblas_status_invalid_pointer;
    }
    croc_scalars scalars = scalars_of(call, croc_type_of(call->handle, call->c.type), true, true);
    status = check_operands(call, call->a.pointer && call->b.pointer, call->c.pointer, &scalars);
    return status == CONTINUE ? croc_api_run(call, CROC_BLAS_SYMM, &scalars) : status;
}

/* All the checks of trmm and trsm, which write `c`, but for those of types. */
static rocblas_status check_triangular(const croc_call *call, const croc_call_operand *c, croc_scalars *scalars) {
    if (!croc_is_operation(call->a.operation) || !croc_is_diagonal(call->diag)) {
        return rocblas_status_invalid_value;
    }
    rocblas_status status = check_sided(call, c);
    if (status != CONTINUE) {
        return status;
    }
    if (!call->alpha.pointer || !c->pointer) {
        return rocblas_status_invalid_pointer;
    }
    *scalars = scalars_of(call, croc_type_of(call->handle, c->type), true, false);
    return check_operands(call, call->a.pointer && call->b.pointer, c->pointer, scalars);
}

rocblas_status croc_api_trmm(const croc_call *call) {
    croc_scalars scalars;
    rocblas_status status = check_triangular(call, &call->c, &scalars);
    if (status != CONTINUE) {
        return status;
    }
    if (call->b.pointer == call->c.pointer && call->b.offset == call->c.offset && call->b.ld != call->c.ld) {
        return rocblas_status_invalid_value;
    }
    return croc_api_run(call, CROC_BLAS_TRMM_TO_C, &scalars);
}

rocblas_status croc_api_trsm(const croc_call *call) {
    croc_scalars scalars;
    rocblas_status status = check_triangular(call, &call->b, &scalars);
    return status == CONTINUE ? croc_api_run(call, CROC_BLAS_TRSM, &scalars) : status;
}

/* invA only spares rocBLAS the inversion of A's diagonal blocks, which substitution has no use for. */
rocblas_status croc_api_trsm_ex(const croc_call *call) {
    croc_type type = croc_type_of(call->handle, call->compute_type);
    if (type != CROC_F32 && type != CROC_F64 && type != CROC_C32 && type != CROC_C64) {
        return rocblas_status_not_implemented;
    }
    croc_call typed = *call;
    typed.alpha.type = typed.a.type = typed.b.type = call->compute_type;
    return croc_api_trsm(&typed);
}

rocblas_status croc_api_trtri(const croc_call *call) {
    if (!croc_is_triangle(call->uplo) || !croc_is_diagonal(call->diag)) {
        return rocblas_status_invalid_value;
    }
    rocblas_status status = croc_check_sizes(call, call->n, call->a.ld < call->n || call->c.ld < call->n);
    if (status != CONTINUE) {
        return status;
    }
    if (!call->a.pointer || !call->c.pointer) {
        return rocblas_status_invalid_pointer;
    }
    return croc_api_run(call, CROC_BLAS_TRTRI, &(croc_scalars){.compute = croc_type_of(call->handle, call->a.type)});
}

/* Only real types take both kinds of transpose. `b` is A in syrk. */
static rocblas_status check_update(const croc_call *call, const croc_call_operand *b) {
    rocblas_operation operation = call->a.operation;
    bool is_complex = call->a.type == rocblas_datatype_f32_c || call->a.type == rocblas_datatype_f64_c;
    bool is_refused = call->traits & CROC_HERMITIAN_CALL
                          ? operation == rocblas_operation_transpose
                          : is_complex && operation == rocblas_operation_conjugate_transpose;
    if (!croc_is_triangle(call->uplo) || !croc_is_operation(operation) || is_refused) {
        return rocblas_status_invalid_value;
    }
    int64_t rows = operation == rocblas_operation_none ? call->n : call->k;
    rocblas_status status = croc_check_sizes(call, call->n, call->a.ld < rows || b->ld < rows || call->c.ld < call->n);
    bool has_scalars = call->beta.pointer && (call->alpha.pointer || !call->k);
    return status != CONTINUE || has_scalars ? status : rocblas_status_invalid_pointer;
}

static rocblas_status run_update(const croc_call *call, croc_blas_routine routine, croc_type compute) {
    croc_scalars scalars = scalars_of(call, compute, call->k > 0, true);
    bool has_inputs = !call->k || (call->a.pointer && (routine == CROC_BLAS_SYRK || call->b.pointer));
    rocblas_status status = check_operands(call, has_inputs, call->c.pointer, &scalars);
    return status == CONTINUE ? croc_api_run(call, routine, &scalars) : status;
}

rocblas_status croc_api_rank_k(const croc_call *call, croc_blas_routine routine) {
    rocblas_status status = check_update(call, routine == CROC_BLAS_SYRK ? &call->a : &call->b);
    return status == CONTINUE ? run_update(call, routine, croc_type_of(call->handle, call->c.type)) : status;
}

/* C has the type of A, or the compute type. */
rocblas_status croc_api_syrk_ex(const croc_call *call) {
    static const struct {
        rocblas_datatype input, compute, scalar;
        unsigned traits;
    } combinations[] = {
        {rocblas_datatype_f16_r, rocblas_datatype_f32_r, rocblas_datatype_f32_r, 0},
        {rocblas_datatype_bf16_r, rocblas_datatype_f32_r, rocblas_datatype_f32_r, 0},
        {rocblas_datatype_f32_r, rocblas_datatype_f64_r, rocblas_datatype_f64_r, 0},
        {rocblas_datatype_f32_c, rocblas_datatype_f64_c, rocblas_datatype_f64_r, CROC_HERMITIAN_CALL},
    };
    rocblas_status status = check_update(call, &call->a);
    if (status != CONTINUE) {
        return status;
    }
    for (size_t i = 0; i < sizeof combinations / sizeof *combinations; i++) {
        if (combinations[i].input == call->a.type && combinations[i].compute == call->compute_type &&
            combinations[i].traits == (call->traits & CROC_HERMITIAN_CALL) &&
            (call->c.type == call->a.type || call->c.type == call->compute_type)) {
            croc_call typed = *call;
            typed.alpha.type = typed.beta.type = combinations[i].scalar;
            return run_update(&typed, CROC_BLAS_SYRK, croc_type_of(call->handle, call->compute_type));
        }
    }
    return call->c.pointer ? rocblas_status_not_implemented : rocblas_status_invalid_pointer;
}
