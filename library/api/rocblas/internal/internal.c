#include "internal.h"

#include "handle.h"

#include <stdlib.h>

rocblas_status croc_internal_sizes(size_t *const *sizes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!sizes[i]) {
            return rocblas_status_invalid_pointer;
        }
        *sizes[i] = CROC_CALLERS_WORKSPACE;
    }
    return rocblas_status_success;
}

static bool is_refusal(rocblas_status status) {
    return status == rocblas_status_invalid_size || status == rocblas_status_invalid_pointer ||
           status == rocblas_status_invalid_value;
}

rocblas_status croc_internal_dispatch(const char *name, croc_api_core *core, croc_call *call) {
    int64_t *const extents[] = {&call->m, &call->n, &call->k, &call->batch_count};
    for (size_t i = 0; i < sizeof extents / sizeof *extents; i++) {
        *extents[i] = *extents[i] < 0 ? 0 : *extents[i];
    }
    croc_call_operand *const operands[] = {&call->a, &call->b, &call->c, &call->x, &call->y};
    for (size_t i = 0; i < sizeof operands / sizeof *operands; i++) {
        if (call->form == CROC_BATCHED && operands[i]->pointer) {
            operands[i]->stride = 0;
        }
    }
    rocblas_status status = croc_dispatch(core, call);
    if (is_refusal(status)) { /* rocSOLVER before ROCm 7 ignores the status, and would go on with wrong numbers */
        croc_fail(CROC_FAILED, "%s refused its arguments with %s, so its caller's result is wrong.", name,
                  rocblas_status_to_string(status));
    }
    return status;
}

static bool has_failed(rocblas_status status) {
    return status != rocblas_status_success && status != rocblas_status_size_unchanged &&
           status != rocblas_status_size_increased;
}

rocblas_status croc_internal_trtri(const croc_call *call) {
    rocblas_status status = rocblas_status_success;
    croc_call part = *call;
    for (int64_t i = 0; i < call->k && !has_failed(status); i++) {
        status = croc_api_trtri(&part);
        part.a.offset += call->b.stride;
        part.c.offset += call->d.stride;
    }
    return status;
}

rocblas_status croc_internal_scaled_trsv(const croc_call *call) {
    croc_call scaling = *call;
    scaling.x.inc = llabs(call->x.inc); /* scal ignores a vector that runs backwards */
    rocblas_status status = call->alpha.pointer ? croc_api_scal(&scaling) : rocblas_status_success;
    return has_failed(status) ? status : croc_api_trsv(call);
}
