/* Handles, and the context that each call borrows, since threads share a handle. */
#include "face.h"

#include "spares.h"

#include <stdlib.h>
#include <string.h>

hipblasStatus_t hipblasLtCreate(hipblasLtHandle_t *handle) {
    if (!handle) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "the pointer for the handle is null");
    }
    *handle = NULL;
    lt_handle made = {0};
    croc_result result = croc_device_current(&made.device);
    result = result ? result : croc_catalog_of(made.device, &made.catalog);
    hipblasStatus_t status = result ? lt_status_of(result) : lt_create(__func__, (void *)handle, &made, sizeof made);
    if (status) {
        return status;
    }
    croc_spares_keep();
    if (getenv("HIPBLASLT_TUNING_OVERRIDE_FILE")) {
        lt_log(LT_HINTS, __func__,
               "HIPBLASLT_TUNING_OVERRIDE_FILE is ignored, since it holds indices of AMD's kernels");
    }
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasLtDestroy(hipblasLtHandle_t handle) {
    hipblasStatus_t status = lt_destroy(__func__, handle);
    if (!status) {
        croc_spares_release();
    }
    return status;
}

static hipblasStatus_t check_query(const char *function, hipblasLtHandle_t handle, const void *answer) {
    if (!handle) {
        return LT_REFUSE(HIPBLAS_STATUS_NOT_INITIALIZED, function, "the handle is null");
    }
    return answer ? HIPBLAS_STATUS_SUCCESS
                  : LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, function, "the pointer for the answer is null");
}

hipblasStatus_t hipblasLtGetVersion(hipblasLtHandle_t handle, int *version) {
    hipblasStatus_t status = check_query(__func__, handle, version);
    if (!status) {
        *version = (HIPBLASLT_VERSION_MAJOR * 100000) + (HIPBLASLT_VERSION_MINOR * 100) + HIPBLASLT_VERSION_PATCH;
    }
    return status;
}

/* PyTorch keeps this beside the algorithm indices that it has tuned, and drops them if it changes. */
hipblasStatus_t hipblasLtGetGitRevision(hipblasLtHandle_t handle, char *rev) {
    static const char revision[] = "croc-" CROC_VERSION;
    _Static_assert(sizeof revision <= 16, "the header promises this");
    hipblasStatus_t status = check_query(__func__, handle, rev);
    if (!status) {
        memcpy(rev, revision, sizeof revision);
    }
    return status;
}

hipblasStatus_t hipblasLtGetArchName(char **archName) {
    if (!archName) {
        return LT_REFUSE(HIPBLAS_STATUS_INVALID_VALUE, __func__, "the pointer for the name is null");
    }
    *archName = NULL;
    croc_device *device = NULL;
    croc_result result = croc_device_current(&device);
    return result ? lt_status_of(result) : lt_create(__func__, (void *)archName, device->target, sizeof device->target);
}

hipblasStatus_t lt_borrow(const lt_handle *handle, hipStream_t stream, void *workspace, size_t workspace_bytes,
                          lt_loan *loan) {
    croc_device *device = handle ? handle->device : NULL;
    croc_result result = CROC_OK;
    if (!handle) {
        /* No handle's end tells when such calls are over, so their contexts stay open. */
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, croc_spares_keep);
        result = croc_device_current(&device);
    }
    result = result ? result : croc_device_enter(device, &loan->previous);
    if (result) {
        return lt_status_of(result);
    }
    loan->context = croc_spare_borrow(device);
    if (!loan->context) {
        croc_device_leave(device, &loan->previous);
        return HIPBLAS_STATUS_ALLOC_FAILED;
    }
    croc_queue *queue = &loan->context->queue;
    queue->stream = stream;
    queue->workspace = (uintptr_t)workspace;
    queue->workspace_bytes = workspace_bytes;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t lt_return(lt_loan *loan, croc_result result) {
    const croc_device *device = loan->context->queue.device;
    loan->context->queue.stream = NULL;
    loan->context->queue.workspace = 0;
    croc_spare_return(loan->context);
    croc_device_leave(device, &loan->previous);
    return lt_status_of(result);
}
