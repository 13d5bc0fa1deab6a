/* gpu.h on OpenCL, in the library's own context. */
#include "gpu.h"
#include "gpu_runtime.h"
#include "support.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <rocblas/crocblas.h>
#include <stdlib.h>

enum { MOST_PLATFORMS = 16, MOST_STREAMS = 256 };

static struct {
    __typeof__(clGetPlatformIDs) *get_platforms;
    __typeof__(clGetDeviceIDs) *get_devices;
    __typeof__(clGetDeviceInfo) *get_device_info;
    __typeof__(clGetCommandQueueInfo) *get_queue_info;
    __typeof__(clCreateCommandQueue) *create_queue;
    __typeof__(clReleaseCommandQueue) *release_queue;
    __typeof__(clFinish) *finish;
    __typeof__(clCreateBuffer) *create_buffer;
    __typeof__(clReleaseMemObject) *release_buffer;
    __typeof__(clEnqueueWriteBuffer) *write;
    __typeof__(clEnqueueReadBuffer) *read;
    __typeof__(clEnqueueCopyBuffer) *copy;
    __typeof__(clEnqueueFillBuffer) *fill;
    __typeof__(clEnqueueMarkerWithWaitList) *marker;
    __typeof__(clGetEventProfilingInfo) *get_time;
    __typeof__(clReleaseEvent) *release_event;
} cl;

static const struct {
    const char *name;
    void *slot;
} symbols[] = {
    {"clGetPlatformIDs", &cl.get_platforms},
    {"clGetDeviceIDs", &cl.get_devices},
    {"clGetDeviceInfo", &cl.get_device_info},
    {"clGetCommandQueueInfo", &cl.get_queue_info},
    {"clCreateCommandQueue", &cl.create_queue},
    {"clReleaseCommandQueue", &cl.release_queue},
    {"clFinish", &cl.finish},
    {"clCreateBuffer", &cl.create_buffer},
    {"clReleaseMemObject", &cl.release_buffer},
    {"clEnqueueWriteBuffer", &cl.write},
    {"clEnqueueReadBuffer", &cl.read},
    {"clEnqueueCopyBuffer", &cl.copy},
    {"clEnqueueFillBuffer", &cl.fill},
    {"clEnqueueMarkerWithWaitList", &cl.marker},
    {"clGetEventProfilingInfo", &cl.get_time},
    {"clReleaseEvent", &cl.release_event},
};

/* Found by name, since a program that checks hipBLAS must not link our library. */
static struct {
    __typeof__(crocblas_opencl_select) *select;
    __typeof__(crocblas_opencl_lend) *lend;
    __typeof__(crocblas_opencl_buffer) *buffer;
    __typeof__(crocblas_opencl_revoke) *revoke;
} ours;

static _Thread_local struct {
    cl_command_queue commands;
    cl_context context;
    cl_device_id id;
} selected;

static pthread_mutex_t streams_lock = PTHREAD_MUTEX_INITIALIZER;
static cl_command_queue streams[MOST_STREAMS];

void opencl_select(int device) {
    void *commands = NULL;
    if (ours.select(device, &commands) ||
        cl.get_queue_info(commands, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&selected.context, NULL) ||
        cl.get_queue_info(commands, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&selected.id, NULL)) {
        die("cannot select OpenCL's device %d", device);
    }
    selected.commands = commands;
}

/* As in HIP, a thread starts on device 0. */
static cl_command_queue commands_of(void *stream) {
    if (!selected.commands) {
        opencl_select(0);
    }
    return stream ? stream : selected.commands;
}

static cl_ulong device_number(cl_device_info name) {
    cl_ulong value = 0;
    commands_of(NULL);
    cl.get_device_info(selected.id, name, sizeof value, &value, NULL);
    return value;
}

static int attribute(int *value, int name, int device) {
    /* NVIDIA's driver gives the sum of the first-level caches, so no cache is taken to be smaller than an H100's. */
    enum { LEAST_CACHE_BYTES = 50 << 20, MOST_CACHE_BYTES = 1 << 30 };
    (void)device;
    cl_ulong cache = device_number(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    cache = cache < LEAST_CACHE_BYTES ? LEAST_CACHE_BYTES : cache;
    *value = (int)(name == OPENCL_COMPUTE_UNITS ? device_number(CL_DEVICE_MAX_COMPUTE_UNITS)
                                                : (cache < MOST_CACHE_BYTES ? cache : MOST_CACHE_BYTES));
    return CL_SUCCESS;
}

/* OpenCL does not say what is free, so this is the largest buffer. */
static int memory_info(size_t *available, size_t *total) {
    *available = device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    *total = device_number(CL_DEVICE_GLOBAL_MEM_SIZE);
    return CL_SUCCESS;
}

static int finish(void) {
    cl_int error = cl.finish(commands_of(NULL));
    pthread_mutex_lock(&streams_lock);
    for (size_t i = 0; i < MOST_STREAMS && !error; i++) {
        error = streams[i] ? cl.finish(streams[i]) : CL_SUCCESS;
    }
    pthread_mutex_unlock(&streams_lock);
    return error;
}

static int allocate(void **memory, size_t bytes) {
    cl_int error = CL_SUCCESS;
    commands_of(NULL);
    cl_mem buffer = cl.create_buffer(selected.context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    return error || !ours.lend(buffer, memory) ? error : CL_OUT_OF_HOST_MEMORY;
}

static int release(void *memory) {
    cl_mem buffer = ours.buffer(memory, NULL);
    ours.revoke(memory);
    return cl.release_buffer(buffer);
}

static int upload(void *device, const void *host, size_t bytes) {
    size_t offset = 0;
    cl_mem buffer = ours.buffer(device, &offset);
    cl_int error = finish();
    error = error ? error : cl.write(selected.commands, buffer, CL_TRUE, offset, bytes, host, 0, NULL, NULL);
    return error ? error : finish();
}

static int download(void *host, const void *device, size_t bytes) {
    size_t offset = 0;
    cl_mem buffer = ours.buffer(device, &offset);
    cl_int error = finish();
    return error ? error : cl.read(selected.commands, buffer, CL_TRUE, offset, bytes, host, 0, NULL, NULL);
}

static int copy(void *to, const void *from, size_t bytes) {
    size_t to_offset = 0;
    size_t from_offset = 0;
    cl_mem target = ours.buffer(to, &to_offset);
    cl_mem source = ours.buffer(from, &from_offset);
    cl_int error = finish();
    error = error ? error : cl.copy(selected.commands, source, target, from_offset, to_offset, bytes, 0, NULL, NULL);
    return error ? error : finish();
}

static int fill(void *device, unsigned char value, size_t bytes) {
    size_t offset = 0;
    cl_mem buffer = ours.buffer(device, &offset);
    cl_int error = finish();
    error = error ? error : cl.fill(selected.commands, buffer, &value, 1, offset, bytes, 0, NULL, NULL);
    return error ? error : finish();
}

static bool replace_stream(cl_command_queue old, cl_command_queue replacement) {
    size_t i = 0;
    pthread_mutex_lock(&streams_lock);
    while (i < MOST_STREAMS && streams[i] != old) {
        i++;
    }
    if (i < MOST_STREAMS) {
        streams[i] = replacement;
    }
    pthread_mutex_unlock(&streams_lock);
    return i < MOST_STREAMS;
}

static int stream_create(void **stream, unsigned flags) {
    cl_int error = CL_SUCCESS;
    (void)flags;
    commands_of(NULL);
    *stream = cl.create_queue(selected.context, selected.id, CL_QUEUE_PROFILING_ENABLE, &error);
    return error || replace_stream(NULL, *stream) ? error : CL_OUT_OF_RESOURCES;
}

static int stream_destroy(void *stream) {
    cl_int error = cl.finish(stream);
    replace_stream(stream, NULL);
    return error ? error : cl.release_queue(stream);
}

/* OpenCL makes an event for each record, so ours is a place for the latest. */
static int event_create(void **event, unsigned flags) {
    (void)flags;
    *event = host_allocate(1, sizeof(cl_event));
    *(cl_event *)*event = NULL;
    return CL_SUCCESS;
}

static int release_latest(cl_event latest) {
    return latest ? cl.release_event(latest) : CL_SUCCESS;
}

static int event_record(void *event, void *stream) {
    cl_int error = release_latest(*(cl_event *)event);
    return error ? error : cl.marker(commands_of(stream), 0, NULL, (cl_event *)event);
}

static int event_elapsed(float *milliseconds, void *start, void *stop) {
    cl_ulong first = 0;
    cl_ulong last = 0;
    cl_int error = cl.get_time(*(cl_event *)start, CL_PROFILING_COMMAND_END, sizeof first, &first, NULL);
    error = error ? error : cl.get_time(*(cl_event *)stop, CL_PROFILING_COMMAND_END, sizeof last, &last, NULL);
    *milliseconds = (float)(last - first) * 1e-6F;
    return error;
}

static int event_destroy(void *event) {
    cl_int error = release_latest(*(cl_event *)event);
    free(event);
    return error;
}

int opencl_open(runtime_calls *calls) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!library) {
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        bind_symbol(library, symbols[i].name, symbols[i].slot);
    }
    bind_symbol(RTLD_DEFAULT, "crocblas_opencl_select", (void *)&ours.select);
    bind_symbol(RTLD_DEFAULT, "crocblas_opencl_lend", (void *)&ours.lend);
    bind_symbol(RTLD_DEFAULT, "crocblas_opencl_buffer", (void *)&ours.buffer);
    bind_symbol(RTLD_DEFAULT, "crocblas_opencl_revoke", (void *)&ours.revoke);
    *calls = (runtime_calls){.attribute = attribute,
                             .memory_info = memory_info,
                             .allocate = allocate,
                             .free = release,
                             .upload = upload,
                             .download = download,
                             .copy = copy,
                             .fill = fill,
                             .finish = finish,
                             .stream_create = stream_create,
                             .stream_destroy = stream_destroy,
                             .event_create = event_create,
                             .event_record = event_record,
                             .event_elapsed = event_elapsed,
                             .event_destroy = event_destroy};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    cl.get_platforms(MOST_PLATFORMS, platforms, &platform_count);
    int total = 0;
    for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS; i++) {
        cl_uint count = 0;
        total += cl.get_devices(platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &count) ? 0 : (int)count;
    }
    return total;
}

void *gpu_opencl_queue(void *stream) {
    return commands_of(stream);
}
