/* What device/ asks of a vendor's runtime. Each function that returns int gives the runtime's own error code. */
#ifndef CROC_DRIVER_H
#define CROC_DRIVER_H

#include "device.h"

/* HIP copied these from CUDA; the values are those of cuda.h and hip_runtime_api.h. */
enum {
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NO_DEVICE = 100,
    DRIVER_INVALID_HANDLE = 400,
    DRIVER_CONTEXT_IS_DESTROYED = 709,
    DRIVER_NOT_SUPPORTED = 801,
    DRIVER_CAPTURE_RELAXED = 2,
    DRIVER_POINTER_ON_DEVICE = 3,
    DRIVER_STREAM_PER_THREAD = 2
};

/* A symbol, and the function pointer that receives it. A null name ends a list. */
typedef struct {
    const char *name;
    void *slot;
    const char *older_name; /* tried second, if not NULL */
} croc_symbol;

/* One module of portable kernels, to be compiled in process. */
typedef struct {
    const char *files; /* its bundle, unpacked */
    const char *module, *accumulator, *target;
    char *image; /* the result, for the caller to free; or NULL, and then why */
    size_t image_bytes;
    char fault[256];
} croc_compilation;

typedef struct croc_driver {
    const char *const *libraries; /* null-ended, the newest first */
    const croc_symbol *symbols;
    const croc_bundle *blas_bundles;
    croc_bundle_language language;      /* that `compile` takes */
    const struct croc_staging *staging; /* what only callers with host operands need */

    int (*start)(void *library, int *device_count);
    const char *(*explain)(int error);
    int (*locate)(croc_place *place);
    int (*describe)(croc_device *device);
    int (*enter)(const croc_place *place, croc_place *previous);
    int (*leave)(const croc_place *place, const croc_place *previous);
    int (*get_function)(void *module, const croc_function *function, void **loaded);
    int (*launch)(const croc_function *function, uint32_t groups, void *stream, void *arguments, size_t bytes);
    int (*copy_line)(const croc_copy *copy, void *stream);
    int (*copy_lines)(const croc_copy *copy, void *stream); /* or NULL */
    int (*map)(const croc_tensor *tensor, croc_tensor_map *map);
    void (*compile)(croc_compilation *job);
    croc_result (*build)(croc_device *device, croc_function *function);         /* for a runtime that has no modules */
    int (*allocate)(uint64_t *address, size_t bytes, void *pool, void *stream); /* in stream order */
    /* Has `done` called once the graph that `stream` is capturing, and all made from it, can run no more. Or NULL. */
    int (*watch_graph)(void *stream, void (*done)(void *state), void *state);

    /* Bound straight to the runtime's own functions. */
    int (*load_module)(void **module, const char *path);
    int (*load_image)(void **module, const void *image);
    int (*get_version)(int *version);
    int (*exchange_capture_mode)(int *mode);
    int (*is_capturing)(void *stream, int *status);
    int (*synchronize)(void *stream);
    int (*record_event)(void *event, void *stream);
    int (*get_pointer_attribute)(void *value, int attribute, const void *pointer);
    int (*identify_capture)(void *stream, int *status, uint64_t *id);
    /* NULL where destroying a stream waits for its work, so that a new one at its address has none to follow. */
    int (*identify_stream)(void *stream, uint64_t *id);
    int (*allocate_plain)(uint64_t *address, size_t bytes); /* NULL where `describe` gives a pool */
    int (*free_plain)(uint64_t address);                    /* it waits for the device */
    int (*release)(uint64_t address, void *stream);         /* what `allocate` gave */
    int (*forget_error)(void);                              /* NULL where the runtime keeps no last error */
    bool shares_last_error;                                 /* with the program */
} croc_driver;

extern croc_driver croc_hip_driver, croc_cuda_driver, croc_opencl_driver;

/* The process's runtime, bound on the first call. Without one, it says why and returns NULL. */
const croc_driver *croc_driver_bind(void);

/* The same for a caller that gives out no device pointers, to whom an OpenCL GPU is as good as any. */
const croc_driver *croc_driver_bind_any(void);
bool croc_opencl_has_gpu(void);

croc_runtime croc_driver_runtime(const croc_driver *driver);

/* The device at a place, which is added if it is new. */
croc_result croc_device_at(const croc_driver *driver, const croc_place *place, croc_device **device);

/* dlopen, but that it also looks beside librocblas, where ROCm installs its libraries off the loader's path. */
void *croc_open_library(const char *name, int flags);

/* Returns NULL, or the first name that the library lacks. */
const char *croc_bind_symbols(void *library, const croc_symbol *symbols);

void croc_comgr_compile(croc_compilation *job);

/* An error that we get over must not stay behind, or the program would blame its next launch. */
bool croc_succeeds_quietly(const croc_driver *driver, int error);

/* CROC_OK for 0; otherwise says that `action` failed, and why. */
croc_result croc_driver_check(const croc_driver *driver, int error, const char *action);

/* The same for an action on a stream, where the stream itself may be at fault. */
croc_result croc_stream_check(const croc_driver *driver, void *stream, int error, const char *action);

/* While any thread captures a graph, the runtime refuses calls that are not stream work, and spoils the capture,
 * unless the calling thread's mode is relaxed. */
int croc_capture_relax(const croc_driver *driver);
void croc_capture_restore(const croc_driver *driver, int mode);

#endif
