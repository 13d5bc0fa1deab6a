/* What MAGMA's API asks of HIP or CUDA beyond staging.h. */
#ifndef CROC_MAGMA_BINDING_H
#define CROC_MAGMA_BINDING_H

#include "staging.h"

/* Each function gives the runtime's own error code. */
typedef struct {
    const croc_driver *driver;
    const croc_staging *staging;
    croc_runtime runtime;
    int device_count;
    int (*destroy_stream)(void *stream);
    int (*destroy_event)(void *event);
    int (*fill)(void *memory, unsigned char value, size_t bytes, void *stream);
} magma_binding;

/* Binds on the first call. With neither HIP nor CUDA, it says why and returns NULL. */
const magma_binding *magma_bind(void);

/* croc_queue_copy between two addresses on devices. */
croc_result magma_copy_within(const croc_queue *queue, const croc_copy *copy);

/* The calling thread's device, or NULL after a message. */
croc_device *magma_current_device(void);

/* Makes a device current, and returns it, or NULL after a message. */
croc_device *magma_select_device(int ordinal);

#endif
