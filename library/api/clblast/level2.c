/* The cores of Level 2. */
#include "level2.h"
#include "job.h"

static croc_result multiply(face_job *job, const face_call *call, const croc_matrix *a) {
    const croc_matrix x = face_vector(job, &call->x, FACE_X, (size_t)a->columns);
    const croc_matrix y = face_vector(job, &call->y, FACE_Y | FACE_WRITTEN, (size_t)a->rows);
    return job->status ? CROC_OK : croc_gemv(job->context, 1, face_alpha(job, 0), a, &x, face_beta(job, 0), &y);
}

croc_result face_gemv(face_job *job, const face_call *call) {
    const croc_matrix a = face_operated(face_general(job, &call->a, FACE_A, call->m, call->n), call->a_transpose);
    return multiply(job, call, &a);
}

/* The kernels want the stored triangle by columns, and A is its own conjugate transpose. */
croc_result face_symv(face_job *job, const face_call *call) {
    const croc_matrix a = face_operated(face_square(job, &call->a, FACE_A, call->n),
                                        face_is_by_rows(call) ? CLBlastTransposeConjugate : CLBlastTransposeNo);
    return multiply(job, call, &a);
}

static croc_result run_triangular(face_job *job, const face_call *call, bool solves) {
    const croc_matrix a = face_operated(face_square(job, &call->a, FACE_A, call->n), call->a_transpose);
    const croc_matrix x = face_vector(job, &call->x, FACE_X | FACE_WRITTEN, call->n);
    return job->status ? CROC_OK : (solves ? croc_trsv : croc_trmv)(job->context, 1, &a, &x);
}

croc_result face_trmv(face_job *job, const face_call *call) {
    return run_triangular(job, call, false);
}

croc_result face_trsv(face_job *job, const face_call *call) {
    return run_triangular(job, call, true);
}

/* A matrix that is stored by rows is updated as its transpose. */
static croc_result update(face_job *job, const face_call *call, croc_matrix a, bool has_y) {
    const croc_matrix x = face_vector(job, &call->x, FACE_X, (size_t)a.rows);
    croc_matrix y = has_y ? face_vector(job, &call->y, FACE_Y, (size_t)a.columns) : x;
    y = call->traits & (FACE_CONJUGATE | FACE_HERMITIAN) ? croc_matrix_conjugated(y) : y;
    bool by_rows = face_is_by_rows(call);
    a = by_rows ? croc_matrix_transposed(a) : a;
    return job->status ? CROC_OK
                       : croc_rank_update(job->context, 1, face_alpha(job, 0), by_rows ? &y : &x, by_rows ? &x : &y, &a,
                                          has_y && a.mirror);
}

croc_result face_ger(face_job *job, const face_call *call) {
    return update(job, call, face_general(job, &call->a, FACE_A | FACE_WRITTEN, call->m, call->n), true);
}

croc_result face_syr(face_job *job, const face_call *call) {
    return update(job, call, face_square(job, &call->a, FACE_A | FACE_WRITTEN, call->n), false);
}

croc_result face_syr2(face_job *job, const face_call *call) {
    return update(job, call, face_square(job, &call->a, FACE_A | FACE_WRITTEN, call->n), true);
}
