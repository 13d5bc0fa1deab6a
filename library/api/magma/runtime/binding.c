/* Signatures and constants are those of hip_runtime_api.h and cuda.h. */
#include "binding.h"

#include <dlfcn.h>

enum { HIP_DEVICE_TO_DEVICE = 3, CUDA_MEMORY_UNIFIED = 4 };

/* One side of a CUDA_MEMCPY2D. */
typedef struct {
    size_t origin[2];
    int memory_type;
    const void *host, *address, *array;
    size_t pitch;
} cuda_side;

typedef struct {
    cuda_side from, to;
    size_t width, height;
} cuda_rectangle;

static magma_binding binding;
static const char *missing;

static int (*hip_copy)(void *to, const void *from, size_t bytes, int kind, void *stream);
static int (*hip_copy_2d)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                          int kind, void *stream);
static int (*cuda_copy_2d)(const cuda_rectangle *rectangle, void *stream);

/* The process's driver, but that its copies stay on the device. */
static croc_driver inward_driver;
static croc_device inward_device = {.driver = &inward_driver};

static const croc_symbol hip_symbols[] = {
    {"hipStreamDestroy", .slot = &binding.destroy_stream},
    {"hipEventDestroy", .slot = &binding.destroy_event},
    {"hipMemsetD8Async", .slot = &binding.fill},
    {"hipMemcpyAsync", .slot = &hip_copy},
    {"hipMemcpy2DAsync", .slot = &hip_copy_2d},
    {.name = NULL},
};

static const croc_symbol cuda_symbols[] = {
    {"cuStreamDestroy_v2", .slot = &binding.destroy_stream},
    {"cuEventDestroy_v2", .slot = &binding.destroy_event},
    {"cuMemsetD8Async", .slot = &binding.fill},
    {"cuMemcpy2DAsync_v2", .slot = &cuda_copy_2d},
    {.name = NULL},
};

static int copy_hip_line(const croc_copy *copy, void *stream) {
    return hip_copy(copy->to, copy->from, copy->width, HIP_DEVICE_TO_DEVICE, stream);
}

static int copy_hip_lines(const croc_copy *copy, void *stream) {
    return hip_copy_2d(copy->to, copy->to_pitch, copy->from, copy->from_pitch, copy->width, copy->height,
                       HIP_DEVICE_TO_DEVICE, stream);
}

static int copy_cuda_lines(const croc_copy *copy, void *stream) {
    const cuda_rectangle rectangle = {
        {.memory_type = CUDA_MEMORY_UNIFIED, .address = copy->from, .pitch = copy->from_pitch},
        {.memory_type = CUDA_MEMORY_UNIFIED, .address = copy->to, .pitch = copy->to_pitch},
        copy->width,
        copy->height,
    };
    return cuda_copy_2d(&rectangle, stream);
}

/* The driver has been bound, and has found a device. */
static void bind_rest(void) {
    const croc_driver *driver = croc_driver_bind();
    bool is_hip = driver == &croc_hip_driver;
    inward_driver = *driver;
    inward_driver.copy_line = is_hip ? copy_hip_line : driver->copy_line;
    inward_driver.copy_lines = is_hip ? copy_hip_lines : copy_cuda_lines;

    binding.driver = driver;
    binding.staging = driver->staging;
    binding.runtime = croc_device_runtime(&inward_device);
    void *library = dlopen(binding.runtime.path, RTLD_LAZY | RTLD_NOLOAD);
    missing = driver->staging->bind();
    missing = missing ? missing : croc_bind_symbols(library, is_hip ? hip_symbols : cuda_symbols);
    if (!missing) {
        driver->staging->count_devices(&binding.device_count);
    }
}

const magma_binding *magma_bind(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const croc_driver *driver = croc_driver_bind();
    if (driver == &croc_opencl_driver) {
        croc_fail(CROC_FAILED, "MAGMA's routines do not run on OpenCL. Unset CROCBLAS_RUNTIME, or give hip or cuda.");
    }
    if (!driver || driver == &croc_opencl_driver) {
        return NULL;
    }
    pthread_once(&once, bind_rest);
    if (missing) {
        croc_fail(CROC_FAILED, "%s lacks %s. Install a newer one.", binding.runtime.path, missing);
    }
    return missing ? NULL : &binding;
}

croc_result magma_copy_within(const croc_queue *queue, const croc_copy *copy) {
    return croc_queue_copy(&(croc_queue){&inward_device, .stream = queue->stream}, copy);
}

croc_device *magma_current_device(void) {
    croc_device *device = NULL;
    return magma_bind() && croc_device_current(&device) == CROC_OK ? device : NULL;
}

croc_device *magma_select_device(int ordinal) {
    if (!magma_bind()) {
        return NULL;
    }
    if (ordinal < 0 || ordinal >= binding.device_count) {
        croc_fail(CROC_FAILED, "there is no device %d. Give a number from 0 to %d.", ordinal, binding.device_count - 1);
        return NULL;
    }
    croc_place place = {0};
    croc_place previous = {0};
    int error = binding.staging->find_place(ordinal, &place);
    error = error ? error : binding.driver->enter(&place, &previous);
    return croc_driver_check(binding.driver, error, "switch to the chosen device") ? NULL : magma_current_device();
}
