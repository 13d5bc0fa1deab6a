/* The cores of Level 3, but for GEMM, and of omatcopy. */
#include "job.h"
#include "matrices.h"
#include "rank_k.h"
#include "symm_trmm.h"
#include "trsm.h"

/* A problem with A on the right is solved as its transpose. */
static croc_matrix from_left(const face_call *call, croc_matrix matrix) {
    return call->side == CLBlastSideLeft ? matrix : croc_matrix_transposed(matrix);
}

/* Without C, B is written in its place. */
static croc_product sided_product(face_job *job, const face_call *call, bool has_c) {
    croc_product product = {1, face_alpha(job, 0), face_beta(job, 0), .sum = job->sum};
    const croc_matrix a = face_square(job, &call->a, FACE_A, call->side == CLBlastSideLeft ? call->m : call->n);
    product.a = from_left(call, face_operated(a, call->a_transpose));
    product.b = from_left(call, face_general(job, &call->b, has_c ? FACE_B : FACE_B | FACE_WRITTEN, call->m, call->n));
    product.c =
        has_c ? from_left(call, face_general(job, &call->c, FACE_C | FACE_WRITTEN, call->m, call->n)) : product.b;
    return product;
}

croc_result face_symm(face_job *job, const face_call *call) {
    const croc_product product = sided_product(job, call, true);
    return job->status ? CROC_OK : croc_symm_trmm(job->context, &product);
}

croc_result face_trmm(face_job *job, const face_call *call) {
    const croc_product product = sided_product(job, call, false);
    return job->status ? CROC_OK : croc_symm_trmm(job->context, &product);
}

croc_result face_trsm(face_job *job, const face_call *call) {
    const croc_product product = sided_product(job, call, false);
    return job->status ? CROC_OK : croc_trsm(job->context, 1, product.alpha, &product.a, &product.b);
}

/* As in CLBlast, either kind of transpose means the one that suits the routine. */
static croc_result update(face_job *job, const face_call *call, bool has_b) {
    CLBlastTranspose mirror = call->traits & FACE_HERMITIAN ? CLBlastTransposeConjugate : CLBlastTransposeYes;
    CLBlastTranspose transpose = call->a_transpose == CLBlastTransposeNo ? CLBlastTransposeNo : mirror;
    const croc_matrix a = face_factor(job, &call->a, FACE_A, transpose, call->n, call->k);
    const croc_matrix b =
        face_operated(has_b ? face_factor(job, &call->b, FACE_B, transpose, call->n, call->k) : a, mirror);
    const croc_matrix c = face_square(job, &call->c, FACE_C | FACE_WRITTEN, call->n);
    croc_product product = {1, face_alpha(job, 0), face_beta(job, 0), job->sum, a, b, c};
    if (face_is_by_rows(call)) {
        product.a = croc_matrix_transposed(b);
        product.b = croc_matrix_transposed(a);
        product.c = croc_matrix_transposed(c);
    }
    return job->status ? CROC_OK : croc_rank_k(job->context, &product, has_b);
}

croc_result face_syrk(face_job *job, const face_call *call) {
    return update(job, call, false);
}

croc_result face_syr2k(face_job *job, const face_call *call) {
    return update(job, call, true);
}

croc_result face_omatcopy(face_job *job, const face_call *call) {
    const croc_matrix a = face_operated(face_general(job, &call->a, FACE_A, call->m, call->n), call->a_transpose);
    const croc_matrix b = face_general(job, &call->b, FACE_B | FACE_WRITTEN, (size_t)a.rows, (size_t)a.columns);
    return job->status ? CROC_OK : croc_assign(job->context, 1, face_alpha(job, 0), &a, &b);
}
