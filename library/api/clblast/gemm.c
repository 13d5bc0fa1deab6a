/* The cores of the GEMM families. */
#include "block_product.h"
#include "job.h"

#include <string.h>

static croc_product product_of(face_job *job, const face_call *call) {
    croc_product product = {job->batches, face_alpha(job, 0), face_beta(job, 0), .sum = job->sum};
    product.a = face_factor(job, &call->a, FACE_A, call->a_transpose, call->m, call->k);
    product.b = face_factor(job, &call->b, FACE_B, call->b_transpose, call->k, call->n);
    product.c = face_general(job, &call->c, FACE_C | FACE_WRITTEN, call->m, call->n);
    return product;
}

/* No scalar is 0 here, so that the size serves any. */
static croc_result measure(croc_context *context, croc_product product, size_t *bytes) {
    product.alpha = product.beta = croc_value_one(product.sum);
    context->queue.is_dry = true;
    croc_result result = croc_dense_product(context, &product, CROC_WHOLE);
    context->queue.is_dry = false;
    *bytes = context->queue.peak_bytes;
    return result;
}

static bool has_same_scalars(const face_job *job, const croc_product *product, size_t batch) {
    const croc_value alpha = face_alpha(job, batch), beta = face_beta(job, batch);
    return memcmp(&alpha.bits, &product->alpha.bits, sizeof alpha.bits) == 0 &&
           memcmp(&beta.bits, &product->beta.bits, sizeof beta.bits) == 0;
}

/* A GEMM has one alpha and one beta for all its batches. */
static croc_result multiply_runs(face_job *job, croc_product product) {
    size_t count = job->call->batch_count;
    croc_result result = CROC_OK;
    for (size_t first = 0, end = 0; first < count && !result; first = end) {
        product.alpha = face_alpha(job, first);
        product.beta = face_beta(job, first);
        while (end < count && has_same_scalars(job, &product, end)) {
            end++;
        }
        product.batches = (int64_t)(end - first);
        result = croc_dense_product(job->context, &product, CROC_WHOLE);
        croc_view_advance(&product.a.view, 0, 0, product.batches);
        croc_view_advance(&product.b.view, 0, 0, product.batches);
        croc_view_advance(&product.c.view, 0, 0, product.batches);
    }
    return result;
}

croc_result face_gemm(face_job *job, const face_call *call) {
    face_refuse(job, call->alpha && call->beta ? CLBlastSuccess : CLBlastInvalidValue);
    const croc_product product = product_of(job, call);
    if (!job->status && call->temp.buffer) {
        croc_queue *queue = &job->context->queue;
        face_refuse(job, face_status_of(measure(job->context, product, &queue->workspace_bytes)));
        queue->workspace = face_borrow(job, call->temp.buffer, FACE_TEMP, queue->workspace_bytes);
    }
    if (job->status) {
        return CROC_OK;
    }
    return call->traits & FACE_BATCHED ? multiply_runs(job, product)
                                       : croc_dense_product(job->context, &product, CROC_WHOLE);
}

croc_result face_gemm_strided(face_job *job, const face_call *call) {
    face_refuse(job, call->c.stride ? CLBlastSuccess : CLBlastInvalidDimension);
    return face_gemm(job, call);
}

croc_result face_gemm_temp_size(face_job *job, const face_call *call) {
    if (!call->temp_buffer_size) {
        face_refuse(job, CLBlastInvalidValue);
        return CROC_OK;
    }
    job->is_query = true;
    const croc_product product = product_of(job, call);
    return job->status ? CROC_OK : measure(job->context, product, call->temp_buffer_size);
}
