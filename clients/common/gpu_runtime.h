/* What gpu.c asks of a runtime. Each function returns the runtime's own error code. */
#ifndef CLIENTS_GPU_RUNTIME_H
#define CLIENTS_GPU_RUNTIME_H

#include <stddef.h>

/* HIP and CUDA agree on these signatures, given that a CUdeviceptr is passed as a pointer is. */
typedef struct {
    int (*init)(unsigned flags);
    int (*device_count)(int *count);
    int (*attribute)(int *value, int attribute, int device);
    int (*memory_info)(size_t *available, size_t *total);
    int (*allocate)(void **memory, size_t bytes);
    int (*allocate_managed)(void **memory, size_t bytes, unsigned flags); /* null on OpenCL */
    int (*free)(void *memory);
    int (*upload)(void *device, const void *host, size_t bytes);
    int (*download)(void *host, const void *device, size_t bytes);
    int (*copy)(void *to, const void *from, size_t bytes);
    int (*fill)(void *device, unsigned char value, size_t bytes);
    int (*finish)(void);
    int (*stream_create)(void **stream, unsigned flags);
    int (*stream_destroy)(void *stream);
    int (*event_create)(void **event, unsigned flags);
    int (*event_record)(void *event, void *stream);
    int (*event_elapsed)(float *milliseconds, void *start, void *stop);
    int (*event_destroy)(void *event);
    int (*capture_begin)(void *stream, int mode);
    int (*capture_end)(void *stream, void **graph);
    int (*instantiate)(void **executable, void *graph, unsigned long long flags);
    int (*graph_destroy)(void *graph);
    int (*launch)(void *executable, void *stream);
    int (*executable_destroy)(void *executable);

    int (*hip_set_device)(int device);
    const char *(*hip_error_name)(int error);

    int (*cuda_device)(int *device, int ordinal);
    int (*cuda_retain_context)(void **context, int device);
    int (*cuda_set_context)(void *context);
    int (*cuda_error_name)(int error, const char **name);
    int (*cuda_load_module)(void **module, const char *ptx);
    int (*cuda_function)(void **function, void *module, const char *name);
    int (*cuda_launch)(void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z, unsigned threads_x,
                       unsigned threads_y, unsigned threads_z, unsigned shared_bytes, void *stream, void **parameters,
                       void **extra);
} runtime_calls;

enum { OPENCL_CACHE_BYTES, OPENCL_COMPUTE_UNITS }; /* its attributes */

/* Fills in all but the vendors' own calls and those for graphs. Returns the number of devices. */
int opencl_open(runtime_calls *calls);
void opencl_select(int device);

#endif
