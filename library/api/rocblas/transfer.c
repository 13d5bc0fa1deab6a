/* Copies of vectors and matrices between the host and the current device. */
#include "call.h"
#include "handle.h"

static rocblas_status transfer(const croc_call *call, int64_t rows, const croc_call_operand *from,
                               const croc_call_operand *to) {
    if (rows == 0 || call->n == 0) {
        return rocblas_status_success;
    }
    int64_t span = 0;
    if (rows < 0 || call->n < 0 || from->ld < rows || to->ld < rows || call->element_bytes <= 0 ||
        __builtin_mul_overflow(from->ld > to->ld ? from->ld : to->ld, call->n - 1, &span) ||
        __builtin_add_overflow(span, rows, &span) || __builtin_mul_overflow(span, call->element_bytes, &span)) {
        return rocblas_status_invalid_size;
    }
    if (!from->pointer || !to->pointer) {
        return rocblas_status_invalid_pointer;
    }
    size_t bytes = (size_t)call->element_bytes;
    const croc_copy copy = {.to = (void *)to->pointer,
                            .from = from->pointer,
                            .to_pitch = (size_t)to->ld * bytes,
                            .from_pitch = (size_t)from->ld * bytes,
                            .width = (size_t)rows * bytes,
                            .height = (size_t)call->n,
                            .is_upload = call->traits & CROC_UPLOADS};
    croc_queue queue = {.stream = call->stream};
    croc_result result = croc_device_current(&queue.device);
    result = result ? result : croc_queue_copy(&queue, &copy);
    return croc_status_of(result || !(call->traits & CROC_WAITS) ? result : croc_queue_wait(&queue));
}

/* A vector is a matrix of one row. */
rocblas_status croc_api_copy_vector(const croc_call *call) {
    return transfer(call, 1, &call->x, &call->y);
}

rocblas_status croc_api_copy_matrix(const croc_call *call) {
    return transfer(call, call->m, &call->a, &call->b);
}
