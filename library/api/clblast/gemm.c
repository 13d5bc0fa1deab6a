/* GEMM, with CLBlast's workspace and its scalars for each problem. */
#include "batches.h"
#include "job.h"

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
        face_refuse(job, face_status_of(croc_blas_measure(job->context, &job->blas, &queue->workspace_bytes)));
        queue->workspace = face_borrow(job, call->temp_buffer, FACE_TEMP, queue->workspace_bytes);
    }
    if (job->status) {
        return CROC_OK;
    }
    if (traits & FACE_SIZE_QUERY) {
        return croc_blas_measure(job->context, &job->blas, call->temp_buffer_size);
    }
    return traits & FACE_BATCHED
               ? croc_blas_run_with_scalars(job->context, &job->blas, call->alpha.values, call->beta.values, call->type)
               : croc_blas_run(job->context, &job->blas);
}
