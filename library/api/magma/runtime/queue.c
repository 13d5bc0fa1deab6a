/* Queues. Calls with none share spare contexts between magma_init and magma_finalize. */
#include "queue.h"

#include "devices.h"
#include "magma_auxiliary.h"
#include "spares.h"

#include <stdlib.h>

void magma_queue_destroy(magma_queue_t queue) {
    if (queue) {
        croc_staging_close_queue(&queue->context.queue, queue->owns_stream);
        free(queue);
    }
}

magma_int_t magma_init(void) {
    croc_spares_keep();
    return magma_driver() ? MAGMA_SUCCESS : MAGMA_ERR_NOT_SUPPORTED;
}

magma_int_t magma_finalize(void) {
    return croc_spares_release() ? MAGMA_SUCCESS : MAGMA_ERR_NOT_INITIALIZED;
}

static magma_int_t status_of(croc_result result) {
    return result == CROC_OK ? MAGMA_SUCCESS : result == CROC_NO_MEMORY ? MAGMA_ERR_DEVICE_ALLOC : MAGMA_ERR_UNKNOWN;
}

magma_int_t magma_enter(magma_queue_t queue, magma_visit *visit) {
    *visit = (magma_visit){.is_spare = !queue};
    if (queue) {
        visit->context = &queue->context;
        return status_of(croc_device_enter(queue->context.queue.device, &visit->previous));
    }
    croc_device *device = magma_current_device();
    if (!device) {
        return MAGMA_ERR_NOT_INITIALIZED;
    }
    visit->context = croc_spare_borrow(device);
    return visit->context ? MAGMA_SUCCESS : MAGMA_ERR_HOST_ALLOC;
}

magma_int_t magma_leave(const magma_visit *visit, croc_result result) {
    if (visit->is_spare) {
        croc_spare_return(visit->context);
    } else {
        croc_device_leave(visit->context->queue.device, &visit->previous);
    }
    return status_of(result);
}

static magma_queue_t open_on_stream(magma_device_t ordinal, void *stream) {
    croc_device *device = magma_select_device(ordinal);
    magma_queue_t queue = device ? calloc(1, sizeof *queue) : NULL;
    if (queue) {
        croc_queue_open(&queue->context.queue, device);
        queue->context.queue.stream = stream;
    } else if (device) {
        croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    return queue;
}

void magma_queue_create(magma_device_t device, magma_queue_t *queue) {
    enum { ORDERED_WITH_NULL_STREAM = 0 };
    *queue = open_on_stream(device, NULL);
    if (!*queue) {
        return;
    }
    (*queue)->owns_stream = croc_staging_create_stream(&(*queue)->context.queue, ORDERED_WITH_NULL_STREAM) == CROC_OK;
    if (!(*queue)->owns_stream) {
        magma_queue_destroy(*queue);
        *queue = NULL;
    }
}

/* One runtime would take the other's stream for a wild pointer. */
static bool runs_on(const croc_driver *driver, const char *routine) {
    const croc_driver *bound = magma_driver();
    if (bound && bound != driver) {
        croc_fail(CROC_FAILED, "%s does not suit %s, on which MAGMA runs. Set CROCBLAS_RUNTIME to choose another.",
                  routine, croc_driver_runtime(bound).path);
    }
    return bound == driver;
}

void magma_queue_create_from_hip(magma_device_t device, struct ihipStream_t *stream, void *blas_handle,
                                 void *sparse_handle, magma_queue_t *queue) {
    (void)blas_handle, (void)sparse_handle;
    *queue = runs_on(&croc_hip_driver, __func__) ? open_on_stream(device, stream) : NULL;
}

void magma_queue_create_from_cuda(magma_device_t device, struct CUstream_st *stream, void *blas_handle,
                                  void *sparse_handle, magma_queue_t *queue) {
    (void)blas_handle, (void)sparse_handle;
    *queue = runs_on(&croc_cuda_driver, __func__) ? open_on_stream(device, stream) : NULL;
}

struct ihipStream_t *magma_queue_get_hip_stream(magma_queue_t queue) {
    return queue && runs_on(&croc_hip_driver, __func__) ? queue->context.queue.stream : NULL;
}

struct CUstream_st *magma_queue_get_cuda_stream(magma_queue_t queue) {
    return queue && runs_on(&croc_cuda_driver, __func__) ? queue->context.queue.stream : NULL;
}

magma_int_t magma_queue_get_device(magma_queue_t queue) {
    const croc_device *device = queue ? queue->context.queue.device : magma_current_device();
    return device ? device->place.ordinal : 0;
}

void magma_queue_sync(magma_queue_t queue) {
    magma_visit visit;
    if (magma_enter(queue, &visit) == MAGMA_SUCCESS) {
        magma_leave(&visit, croc_queue_wait(&visit.context->queue));
    }
}
