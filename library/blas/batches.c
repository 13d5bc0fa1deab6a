#include "batches.h"

#include <string.h>

bool croc_blas_take_offsets(croc_blas_operand *operand, const size_t *offsets, size_t count) {
    size_t stride = count > 1 ? offsets[1] - offsets[0] : 0;
    for (size_t i = 1; i < count; i++) {
        if (offsets[i] - offsets[i - 1] != stride) {
            return false;
        }
    }
    operand->offset_bytes = (int64_t)(offsets[0] * croc_types[operand->type].bytes);
    operand->stride = (int64_t)stride;
    return true;
}

/* A GEMM has one alpha and one beta for all its problems, so each run of equal scalars is a call. */
croc_result croc_blas_run_with_scalars(croc_context *context, const croc_blas_call *call, const void *alphas,
                                       const void *betas, croc_type type) {
    size_t bytes = croc_types[type].bytes, count = (size_t)call->batch_count;
    croc_blas_call run = *call;
    croc_result result = CROC_OK;
    for (size_t first = 0; first < count && !result; first += (size_t)run.batch_count) {
        const char *alpha = (const char *)alphas + first * bytes, *beta = (const char *)betas + first * bytes;
        size_t length = 1;
        while (first + length < count && memcmp(alpha, alpha + length * bytes, bytes) == 0 &&
               memcmp(beta, beta + length * bytes, bytes) == 0) {
            length++;
        }
        run.alpha = croc_value_at(alpha, type, call->compute);
        run.beta = croc_value_at(beta, type, call->compute);
        run.batch_count = (int64_t)length;
        result = croc_blas_run(context, &run);
        croc_blas_skip_problems(&run, run.batch_count);
    }
    return result;
}
