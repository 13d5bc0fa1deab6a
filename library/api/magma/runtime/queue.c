/* Queues, and the spare ones that serve calls with none between magma_init and magma_finalize. */
#include "queue.h"

#include "devices.h"
#include "magma_auxiliary.h"

#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t initializations;
static magma_queue_t idle_spares;

static magma_queue_t open_queue(croc_device *device) {
    magma_queue_t queue = calloc(1, sizeof *queue);
    if (!queue) {
        croc_fail(CROC_NO_MEMORY, "out of host memory.");
        return NULL;
    }
    croc_queue_open(&queue->context.queue, device);
    queue->device = device->place.ordinal;
    return queue;
}

void magma_queue_destroy(magma_queue_t queue) {
    if (queue) {
        croc_staging_close_queue(&queue->context.queue, queue->owns_stream);
        free(queue);
    }
}

magma_int_t magma_init(void) {
    pthread_mutex_lock(&lock);
    initializations++;
    pthread_mutex_unlock(&lock);
    return magma_driver() ? MAGMA_SUCCESS : MAGMA_ERR_NOT_SUPPORTED;
}

magma_int_t magma_finalize(void) {
    magma_queue_t spares = NULL;
    pthread_mutex_lock(&lock);
    bool is_matched = initializations > 0;
    if (is_matched && --initializations == 0) {
        spares = idle_spares;
        idle_spares = NULL;
    }
    pthread_mutex_unlock(&lock);
    while (spares) {
        magma_queue_t next = spares->next;
        magma_queue_destroy(spares);
        spares = next;
    }
    return is_matched ? MAGMA_SUCCESS : MAGMA_ERR_NOT_INITIALIZED;
}

static magma_queue_t borrow_spare(croc_device *device) {
    pthread_mutex_lock(&lock);
    magma_queue_t *link = &idle_spares;
    while (*link && (*link)->context.queue.device != device) {
        link = &(*link)->next;
    }
    magma_queue_t spare = *link;
    if (spare) {
        *link = spare->next;
    }
    pthread_mutex_unlock(&lock);
    spare = spare ? spare : open_queue(device);
    if (spare) {
        spare->is_spare = true;
    }
    return spare;
}

static void return_spare(magma_queue_t spare) {
    pthread_mutex_lock(&lock);
    bool is_kept = initializations > 0;
    if (is_kept) {
        spare->next = idle_spares;
        idle_spares = spare;
    }
    pthread_mutex_unlock(&lock);
    if (!is_kept) {
        magma_queue_destroy(spare);
    }
}

magma_int_t magma_enter(magma_queue_t queue, magma_visit *visit) {
    *visit = (magma_visit){0};
    if (queue) {
        visit->context = &queue->context;
        return magma_status_of(croc_device_enter(queue->context.queue.device, &visit->previous));
    }
    croc_device *device = magma_current_device();
    if (!device) {
        return MAGMA_ERR_NOT_INITIALIZED;
    }
    magma_queue_t spare = borrow_spare(device);
    visit->context = spare ? &spare->context : NULL;
    return spare ? MAGMA_SUCCESS : MAGMA_ERR_HOST_ALLOC;
}

void magma_leave(const magma_visit *visit) {
    magma_queue_t queue = (magma_queue_t)visit->context; /* which is the first member */
    if (queue->is_spare) {
        return_spare(queue);
    } else {
        croc_device_leave(queue->context.queue.device, &visit->previous);
    }
}

static magma_queue_t open_on_stream(magma_device_t ordinal, void *stream) {
    croc_device *device = magma_select_device(ordinal);
    magma_queue_t queue = device ? open_queue(device) : NULL;
    if (queue) {
        queue->context.queue.stream = stream;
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
    magma_device_t device = queue ? queue->device : 0;
    if (!queue) {
        magma_getdevice(&device);
    }
    return device;
}

void magma_queue_sync(magma_queue_t queue) {
    magma_visit visit;
    if (magma_enter(queue, &visit) == MAGMA_SUCCESS) {
        croc_queue_wait(&visit.context->queue);
        magma_leave(&visit);
    }
}
