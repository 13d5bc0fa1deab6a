/* The cores of the routines on vectors. */
#include "level1.h"
#include "job.h"

static croc_view cell_of(face_job *job, const face_operand *operand) {
    return face_cells(job, operand, FACE_SCALAR, job->call->type, 1);
}

static croc_view rotation_of(face_job *job) {
    return face_cells(job, &job->call->c, FACE_SCALAR, job->call->type, CROC_ROTM_PARAMETERS);
}

croc_result face_rotg(face_job *job, const face_call *call) {
    const croc_view cells[] = {cell_of(job, &call->a), cell_of(job, &call->b), cell_of(job, &call->c),
                               cell_of(job, &call->x)};
    return job->status ? CROC_OK : croc_make_rotations(job->context, 1, cells, false, false);
}

croc_result face_rotmg(face_job *job, const face_call *call) {
    const croc_view cells[] = {cell_of(job, &call->a), cell_of(job, &call->b), cell_of(job, &call->x),
                               cell_of(job, &call->y), rotation_of(job)};
    return job->status ? CROC_OK : croc_make_rotations(job->context, 1, cells, true, false);
}

croc_result face_rotm(face_job *job, const face_call *call) {
    const croc_matrix x = face_vector(job, &call->x, FACE_X, call->n);
    const croc_matrix y = face_vector(job, &call->y, FACE_Y, call->n);
    const croc_view parameters = rotation_of(job);
    return job->status ? CROC_OK : croc_rotm(job->context, 1, &x, &y, &parameters, false);
}

static croc_value alphas_on_device(face_job *job, const face_call *call) {
    size_t bytes = croc_types[call->type].bytes;
    face_refuse(job, call->alpha ? CLBlastSuccess : CLBlastInvalidValue);
    return (croc_value){{{face_upload(job, call->alpha, call->batch_count * bytes), bytes}}, call->type, true};
}

static croc_result map(face_job *job, const face_call *call, croc_mapping mapping) {
    const croc_matrix x = face_vector(job, &call->x, FACE_X, call->n);
    const croc_matrix y = mapping == CROC_SCAL ? x : face_vector(job, &call->y, FACE_Y, call->n);
    croc_value alpha = call->traits & FACE_BATCHED ? alphas_on_device(job, call) : face_alpha(job, 0);
    return job->status ? CROC_OK : croc_map(job->context, mapping, job->batches, alpha, face_beta(job, 0), &x, &y);
}

croc_result face_rot(face_job *job, const face_call *call) {
    return map(job, call, CROC_ROT);
}

croc_result face_swap(face_job *job, const face_call *call) {
    return map(job, call, CROC_SWAP);
}

croc_result face_scal(face_job *job, const face_call *call) {
    return map(job, call, CROC_SCAL);
}

croc_result face_copy(face_job *job, const face_call *call) {
    return map(job, call, CROC_COPY);
}

croc_result face_axpy(face_job *job, const face_call *call) {
    return map(job, call, CROC_AXPY);
}

/* z has no statuses of its own. */
croc_result face_had(face_job *job, const face_call *call) {
    const croc_matrix x = face_vector(job, &call->x, FACE_X, call->n);
    const croc_matrix y = face_vector(job, &call->y, FACE_Y, call->n);
    const croc_matrix z = face_vector(job, &call->z, FACE_Y, call->n);
    return job->status ? CROC_OK : croc_add_products(job->context, face_alpha(job, 0), &x, &y, face_beta(job, 0), &z);
}

/* The result's offset counts elements of `cell`, of which the first `written` is set. */
static croc_result reduce(face_job *job, croc_reduction reduction, croc_type cell, croc_type written) {
    const face_call *call = job->call;
    croc_matrix x = face_vector(job, &call->x, FACE_X, call->n);
    const croc_matrix y = reduction == CROC_DOT ? face_vector(job, &call->y, FACE_Y, call->n) : x;
    x = call->traits & FACE_CONJUGATE ? croc_matrix_conjugated(x) : x;
    const croc_operand at = face_cells(job, &call->z, FACE_SCALAR, cell, 1).at;
    const croc_results results = {(void *)(at.base + (uint64_t)at.offset), written, croc_types[written].bytes,
                                  .counts_from_zero = true};
    return job->status ? CROC_OK : croc_reduce(job->context, reduction, job->sum, 1, &x, &y, &results);
}

croc_result face_dot(face_job *job, const face_call *call) {
    return reduce(job, CROC_DOT, call->type, call->type);
}

croc_result face_sum(face_job *job, const face_call *call) {
    return reduce(job, CROC_SUM, call->type, call->type);
}

croc_result face_nrm2(face_job *job, const face_call *call) {
    return reduce(job, CROC_NRM2, call->type, croc_real_type(call->type));
}

croc_result face_asum(face_job *job, const face_call *call) {
    return reduce(job, CROC_ASUM, call->type, croc_real_type(call->type));
}

static croc_result seek(face_job *job, const face_call *call, croc_reduction reduction) {
    face_refuse(job, call->n - 1 <= CL_UINT_MAX ? CLBlastSuccess : CLBlastInvalidDimension);
    return reduce(job, reduction, CROC_I32, CROC_I32);
}

croc_result face_amax(face_job *job, const face_call *call) {
    return seek(job, call, CROC_IAMAX);
}

croc_result face_amin(face_job *job, const face_call *call) {
    return seek(job, call, CROC_IAMIN);
}

croc_result face_max(face_job *job, const face_call *call) {
    return seek(job, call, CROC_IMAX);
}

croc_result face_min(face_job *job, const face_call *call) {
    return seek(job, call, CROC_IMIN);
}
