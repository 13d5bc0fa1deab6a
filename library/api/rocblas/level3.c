/* The cores of Level 3, but for GEMM. */
#include "operands.h"
#include "rank_k.h"
#include "symm_trmm.h"
#include "trsm.h"

#define CONTINUE rocblas_status_continue

static croc_context *context_of(const croc_call *call) {
    return &call->handle->context;
}

static int64_t order_of(const croc_call *call) {
    return call->side == rocblas_side_left ? call->m : call->n;
}

/* A problem with A on the right is solved as its transpose. */
static croc_matrix from_left(const croc_call *call, croc_matrix matrix) {
    return call->side == rocblas_side_left ? matrix : croc_matrix_transposed(matrix);
}

static croc_matrix rectangle_of(const croc_call *call, const croc_call_operand *operand) {
    return from_left(call, croc_general_of(call, operand, call->m, call->n));
}

/* `c` is the matrix that is written. */
static rocblas_status check_sided(const croc_call *call, const croc_call_operand *c) {
    if (!croc_is_side(call->side) || !croc_is_triangle(call->uplo)) {
        return rocblas_status_invalid_value;
    }
    if (call->m < 0 || call->n < 0 || call->batch_count < 0 || call->a.step < order_of(call) ||
        call->b.step < call->m || c->step < call->m) {
        return rocblas_status_invalid_size;
    }
    return call->m && call->n && call->batch_count ? CONTINUE : rocblas_status_success;
}

/* Reads the scalars, and excuses the null operands that they make needless. A routine that lacks beta has 0. */
static rocblas_status check_operands(const croc_call *call, bool has_factors, const void *c, croc_product *product) {
    if (!has_factors || !c) {
        croc_result result = croc_scalar_fetch(call->handle, product->sum, &product->alpha);
        result = result ? result : croc_scalar_fetch(call->handle, product->sum, &product->beta);
        if (result) {
            return croc_status_of(result);
        }
    }
    bool multiplies = !croc_value_is_zero(&product->alpha, product->sum);
    if (!multiplies && croc_value_is_one(&product->beta, product->sum)) {
        return rocblas_status_success;
    }
    return c && (has_factors || !multiplies) ? CONTINUE : rocblas_status_invalid_pointer;
}

static croc_product product_of(const croc_call *call, croc_type sum, bool has_alpha, bool has_beta) {
    const croc_value zero = {.type = sum};
    return (croc_product){call->batch_count, has_alpha ? croc_value_of(call, &call->alpha, sum) : zero,
                          has_beta ? croc_value_of(call, &call->beta, sum) : zero, .sum = sum};
}

rocblas_status croc_api_symm(const croc_call *call) {
    rocblas_status status = check_sided(call, &call->c);
    if (status != CONTINUE) {
        return status;
    }
    if (!call->alpha.pointer || !call->beta.pointer) {
        return rocblas_status_invalid_pointer;
    }
    croc_product product = product_of(call, croc_type_of(call->handle, call->c.type), true, true);
    status = check_operands(call, call->a.pointer && call->b.pointer, call->c.pointer, &product);
    if (status != CONTINUE) {
        return status;
    }
    product.a = from_left(call, croc_mirrored_of(call, &call->a, order_of(call)));
    product.b = rectangle_of(call, &call->b);
    product.c = rectangle_of(call, &call->c);
    return croc_status_of(croc_symm_trmm(context_of(call), &product));
}

/* All the checks of trmm and trsm, which write `c`, but for those of types. */
static rocblas_status check_triangular(const croc_call *call, const croc_call_operand *c, croc_product *product) {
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
    *product = product_of(call, croc_type_of(call->handle, c->type), true, false);
    return check_operands(call, call->a.pointer && call->b.pointer, c->pointer, product);
}

rocblas_status croc_api_trmm(const croc_call *call) {
    croc_product product;
    rocblas_status status = check_triangular(call, &call->c, &product);
    if (status != CONTINUE) {
        return status;
    }
    if (call->b.pointer == call->c.pointer && call->b.offset == call->c.offset && call->b.step != call->c.step) {
        return rocblas_status_invalid_value;
    }
    product.a = from_left(call, croc_triangular_of(call, &call->a, order_of(call)));
    product.b = rectangle_of(call, &call->b);
    product.c = rectangle_of(call, &call->c);
    return croc_status_of(croc_symm_trmm(context_of(call), &product));
}

rocblas_status croc_api_trsm(const croc_call *call) {
    croc_product product;
    rocblas_status status = check_triangular(call, &call->b, &product);
    if (status != CONTINUE) {
        return status;
    }
    const croc_matrix a = from_left(call, croc_triangular_of(call, &call->a, order_of(call)));
    const croc_matrix b = rectangle_of(call, &call->b);
    return croc_status_of(croc_trsm(context_of(call), call->batch_count, product.alpha, &a, &b));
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
    if (call->n < 0 || call->batch_count < 0 || call->a.step < call->n || call->c.step < call->n) {
        return rocblas_status_invalid_size;
    }
    if (!call->n || !call->batch_count) {
        return rocblas_status_success;
    }
    if (!call->a.pointer || !call->c.pointer) {
        return rocblas_status_invalid_pointer;
    }
    const croc_matrix a = croc_triangular_of(call, &call->a, call->n);
    const croc_matrix inverse = croc_general_of(call, &call->c, call->n, call->n);
    return croc_status_of(croc_trtri(context_of(call), call->batch_count, &a, &inverse));
}

/* Only real types take both kinds of transpose. `b` is the second factor, which may be A. */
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
    if (call->n < 0 || call->k < 0 || call->batch_count < 0 || call->a.step < rows || b->step < rows ||
        call->c.step < call->n) {
        return rocblas_status_invalid_size;
    }
    if (!call->n || !call->batch_count) {
        return rocblas_status_success;
    }
    return call->beta.pointer && (call->alpha.pointer || !call->k) ? CONTINUE : rocblas_status_invalid_pointer;
}

/* op(operand), which is n by k. Both factors take transA. */
static croc_matrix factor_of(const croc_call *call, const croc_call_operand *operand) {
    bool is_plain = call->a.operation == rocblas_operation_none;
    croc_matrix factor = croc_general_of(call, operand, is_plain ? call->n : call->k, is_plain ? call->k : call->n);
    if (is_plain || operand == &call->a) {
        return factor;
    }
    return croc_matrix_transposed(call->traits & CROC_HERMITIAN_CALL ? croc_matrix_conjugated(factor) : factor);
}

static rocblas_status run_update(const croc_call *call, const croc_call_operand *b, croc_type sum, bool adds_mirror) {
    croc_product product = product_of(call, sum, call->k > 0, true);
    rocblas_status status =
        check_operands(call, !call->k || (call->a.pointer && b->pointer), call->c.pointer, &product);
    if (status != CONTINUE) {
        return status;
    }
    product.a = factor_of(call, &call->a);
    const croc_matrix second = b == &call->a ? product.a : factor_of(call, b);
    product.b = croc_matrix_transposed(call->traits & CROC_HERMITIAN_CALL ? croc_matrix_conjugated(second) : second);
    product.c = croc_mirrored_of(call, &call->c, call->n);
    return croc_status_of(croc_types[product.a.view.type].sum == sum
                              ? croc_rank_k(context_of(call), &product, adds_mirror)
                              : croc_rank_k_widened(context_of(call), &product));
}

static rocblas_status update(const croc_call *call, const croc_call_operand *b, bool adds_mirror) {
    rocblas_status status = check_update(call, b);
    return status == CONTINUE ? run_update(call, b, croc_type_of(call->handle, call->c.type), adds_mirror) : status;
}

rocblas_status croc_api_syrk(const croc_call *call) {
    return update(call, &call->a, false);
}

rocblas_status croc_api_syrkx(const croc_call *call) {
    return update(call, &call->b, false);
}

rocblas_status croc_api_syr2k(const croc_call *call) {
    return update(call, &call->b, true);
}

/* C has the type of A, or that of the sums. */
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
    if (!call->c.pointer) {
        return rocblas_status_invalid_pointer;
    }
    for (size_t i = 0; i < sizeof combinations / sizeof *combinations; i++) {
        if (combinations[i].input == call->a.type && combinations[i].compute == call->compute_type &&
            combinations[i].traits == (call->traits & CROC_HERMITIAN_CALL) &&
            (call->c.type == call->a.type || call->c.type == call->compute_type)) {
            croc_call typed = *call;
            typed.alpha.type = typed.beta.type = combinations[i].scalar;
            return run_update(&typed, &typed.a, croc_type_of(call->handle, call->compute_type), false);
        }
    }
    return rocblas_status_not_implemented;
}
