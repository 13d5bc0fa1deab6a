/* GEMM, with CLBlast's workspace and its scalars for each problem. */
#include "job.h"

#include <string.h>

/* No scalar is 0 here, so that the size serves any. */
static croc_result measure(croc_context *context, croc_blas_call blas, size_t *bytes) {
    blas.alpha = blas.beta = croc_value_one(blas.compute);
    context->queue.is_dry = true;
    croc_result result = croc_blas_run(context, &blas);
    context->queue.is_dry = false;
    *bytes = context->queue.peak_bytes;
    return result;
}

static bool has_scalars(const face_job *job, const croc_blas_call *run, int64_t batch) {
    const croc_value alpha = face_scalar(job, &job->call->alpha, batch),
                     beta = face_scalar(job, &job->call->beta, batch);
    return memcmp(&alpha.bits, &run->alpha.bits, sizeof alpha.bits) == 0 &&
           memcmp(&beta.bits, &run->beta.bits, sizeof beta.bits) == 0;
}

/* A GEMM has one alpha and one beta for all its problems, so each run of equal scalars is a call. */
static croc_result multiply_runs(face_job *job) {
    croc_blas_call run = job->blas;
    croc_result result = CROC_OK;
    for (int64_t first = 0, end = 0; first < job->blas.batch_count && !result; first = end) {
        run.alpha = face_scalar(job, &job->call->alpha, first);
        run.beta = face_scalar(job, &job->call->beta, first);
        while (end < job->blas.batch_count && has_scalars(job, &run, end)) {
            end++;
        }
        run.batch_count = end - first;
        result = croc_blas_run(job->context, &run);
        croc_blas_skip_problems(&run, end - first);
    }
    return result;
}

croc_result face_gemm(face_job *job, const face_call *call) {
    unsigned traits = call->blas.traits;
    if (traits & FACE_STRIDED && !call->blas.c.stride) {
        face_refuse(job, CLBlastInvalidDimension);
    }
    if (traits & FACE_SIZE_QUERY ? !call->temp_buffer_size : !call->alpha.values || !call->beta.values) {
        face_refuse(job, CLBlastInvalidValue);
        return CROC_OK;
    }
    face_place_operands(job);
    if (!job->status && call->temp_buffer) {
        croc_queue *queue = &job->context->queue;
        face_refuse(job, face_status_of(measure(job->context, job->blas, &queue->workspace_bytes)));
        queue->workspace = face_borrow(job, call->temp_buffer, FACE_TEMP, queue->workspace_bytes);
    }
    if (job->status) {
        return CROC_OK;
    }
    if (traits & FACE_SIZE_QUERY) {
        return measure(job->context, job->blas, call->temp_buffer_size);
    }
    return traits & FACE_BATCHED ? multiply_runs(job) : croc_blas_run(job->context, &job->blas);
}
