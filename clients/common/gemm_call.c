/* Spells a gemm_problem as the call that it stands for. The compiler checks each call against the public header. */
#include "gemm.h"

/* Argument lists, for the integer type I. */
#define MATRIX(I, x) at->operands[x], (I)p->operands[x].ld
#define TYPED_MATRIX(I, x) at->operands[x], elements[p->operands[x].type].datatype, (I)p->operands[x].ld
#define NO_STRIDE(x)
#define STRIDE(x) , p->operands[x].stride
#define NO_COUNT(I)
#define COUNT(I) , (I)p->batch_count

#define PRODUCT(I, M, S) at->alpha, M(I, OPERAND_A) S(OPERAND_A), M(I, OPERAND_B) S(OPERAND_B), at->beta
#define SHAPE(I) handle, p->trans_a, p->trans_b, (I)p->m, (I)p->n, (I)p->k
#define CLASSIC(I, S, N) SHAPE(I), PRODUCT(I, MATRIX, S), MATRIX(I, OPERAND_D) S(OPERAND_D) N(I)
#define TRIANGLE(I, S, N)                                                                                              \
    handle, p->uplo, p->trans_a, p->trans_b, (I)p->n, (I)p->k, PRODUCT(I, MATRIX, S),                                  \
        MATRIX(I, OPERAND_D) S(OPERAND_D) N(I)
#define TYPED(I, S, N)                                                                                                 \
    SHAPE(I), PRODUCT(I, TYPED_MATRIX, S), TYPED_MATRIX(I, OPERAND_C) S(OPERAND_C),                                    \
        TYPED_MATRIX(I, OPERAND_D) S(OPERAND_D) N(I)
#define EX(I, S, N) TYPED(I, S, N), elements[p->compute].datatype, p->algo, p->solution_index, p->flags
#define EX3(I, S, N) TYPED(I, S, N), p->composite_compute, p->algo, p->solution_index, p->flags

#define BY_FORM(stem, suffix, ARGUMENTS, I)                                                                            \
    (p->form == FORM_PLAIN     ? stem##suffix(ARGUMENTS(I, NO_STRIDE, NO_COUNT))                                       \
     : p->form == FORM_BATCHED ? stem##_batched##suffix(ARGUMENTS(I, NO_STRIDE, COUNT))                                \
                               : stem##_strided_batched##suffix(ARGUMENTS(I, STRIDE, COUNT)))
#define BY_WIDTH(stem, ARGUMENTS)                                                                                      \
    (p->is_64 ? BY_FORM(stem, _64, ARGUMENTS, int64_t) : BY_FORM(stem, , ARGUMENTS, rocblas_int))

static rocblas_status call_classic(rocblas_handle handle, const gemm_problem *p, const gemm_pointers *at) {
    switch (p->operands[OPERAND_A].type) {
    case F16:
        return BY_WIDTH(rocblas_hgemm, CLASSIC);
    case F32:
        return BY_WIDTH(rocblas_sgemm, CLASSIC);
    case F64:
        return BY_WIDTH(rocblas_dgemm, CLASSIC);
    case C32:
        return BY_WIDTH(rocblas_cgemm, CLASSIC);
    case C64:
        return BY_WIDTH(rocblas_zgemm, CLASSIC);
    default:
        return rocblas_status_not_implemented;
    }
}

static rocblas_status call_triangle(rocblas_handle handle, const gemm_problem *p, const gemm_pointers *at) {
    switch (p->operands[OPERAND_A].type) {
    case F32:
        return BY_WIDTH(rocblas_sgemmt, TRIANGLE);
    case F64:
        return BY_WIDTH(rocblas_dgemmt, TRIANGLE);
    case C32:
        return BY_WIDTH(rocblas_cgemmt, TRIANGLE);
    case C64:
        return BY_WIDTH(rocblas_zgemmt, TRIANGLE);
    default:
        return rocblas_status_not_implemented;
    }
}

rocblas_status gemm_call(rocblas_handle handle, const gemm_problem *problem, const gemm_pointers *pointers) {
    const gemm_problem *p = problem;
    const gemm_pointers *at = pointers;
    switch (p->routine) {
    case GEMM_CLASSIC:
        return call_classic(handle, p, at);
    case GEMM_TRIANGLE:
        return call_triangle(handle, p, at);
    case GEMM_EX:
        return p->is_64 ? BY_FORM(rocblas_gemm, _ex_64, EX, int64_t) : BY_FORM(rocblas_gemm, _ex, EX, rocblas_int);
    default:
        return p->is_64 ? rocblas_status_not_implemented : BY_FORM(rocblas_gemm, _ex3, EX3, rocblas_int);
    }
}
