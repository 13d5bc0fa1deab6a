#include "gpu.h"

#include "gpu_runtime.h"
#include "support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef enum { HIP, CUDA, OPENCL, VENDOR_COUNT } vendor;

static const char *const vendor_names[VENDOR_COUNT] = {"hip", "cuda", "opencl"};

static const struct {
    size_t offset;
    const char *name[VENDOR_COUNT];
} symbols[] = {
    {offsetof(runtime_calls, init), {"hipInit", "cuInit"}},
    {offsetof(runtime_calls, device_count), {"hipGetDeviceCount", "cuDeviceGetCount"}},
    {offsetof(runtime_calls, attribute), {"hipDeviceGetAttribute", "cuDeviceGetAttribute"}},
    {offsetof(runtime_calls, memory_info), {"hipMemGetInfo", "cuMemGetInfo_v2"}},
    {offsetof(runtime_calls, allocate), {"hipMalloc", "cuMemAlloc_v2"}},
    {offsetof(runtime_calls, allocate_managed), {"hipMallocManaged", "cuMemAllocManaged"}},
    {offsetof(runtime_calls, free), {"hipFree", "cuMemFree_v2"}},
    {offsetof(runtime_calls, upload), {"hipMemcpyHtoD", "cuMemcpyHtoD_v2"}},
    {offsetof(runtime_calls, download), {"hipMemcpyDtoH", "cuMemcpyDtoH_v2"}},
    {offsetof(runtime_calls, copy), {"hipMemcpyDtoD", "cuMemcpyDtoD_v2"}},
    {offsetof(runtime_calls, fill), {"hipMemsetD8", "cuMemsetD8_v2"}},
    {offsetof(runtime_calls, finish), {"hipDeviceSynchronize", "cuCtxSynchronize"}},
    {offsetof(runtime_calls, stream_create), {"hipStreamCreateWithFlags", "cuStreamCreate"}},
    {offsetof(runtime_calls, stream_destroy), {"hipStreamDestroy", "cuStreamDestroy_v2"}},
    {offsetof(runtime_calls, event_create), {"hipEventCreateWithFlags", "cuEventCreate"}},
    {offsetof(runtime_calls, event_record), {"hipEventRecord", "cuEventRecord"}},
    {offsetof(runtime_calls, event_elapsed), {"hipEventElapsedTime", "cuEventElapsedTime"}},
    {offsetof(runtime_calls, event_destroy), {"hipEventDestroy", "cuEventDestroy_v2"}},
    {offsetof(runtime_calls, capture_begin), {"hipStreamBeginCapture", "cuStreamBeginCapture_v2"}},
    {offsetof(runtime_calls, capture_end), {"hipStreamEndCapture", "cuStreamEndCapture"}},
    {offsetof(runtime_calls, instantiate), {"hipGraphInstantiateWithFlags", "cuGraphInstantiateWithFlags"}},
    {offsetof(runtime_calls, graph_destroy), {"hipGraphDestroy", "cuGraphDestroy"}},
    {offsetof(runtime_calls, launch), {"hipGraphLaunch", "cuGraphLaunch"}},
    {offsetof(runtime_calls, executable_destroy), {"hipGraphExecDestroy", "cuGraphExecDestroy"}},
    {offsetof(runtime_calls, hip_set_device), {"hipSetDevice", NULL}},
    {offsetof(runtime_calls, hip_error_name), {"hipGetErrorName", NULL}},
    {offsetof(runtime_calls, cuda_device), {NULL, "cuDeviceGet"}},
    {offsetof(runtime_calls, cuda_retain_context), {NULL, "cuDevicePrimaryCtxRetain"}},
    {offsetof(runtime_calls, cuda_set_context), {NULL, "cuCtxSetCurrent"}},
    {offsetof(runtime_calls, cuda_error_name), {NULL, "cuGetErrorName"}},
    {offsetof(runtime_calls, cuda_load_module), {NULL, "cuModuleLoadData"}},
    {offsetof(runtime_calls, cuda_function), {NULL, "cuModuleGetFunction"}},
    {offsetof(runtime_calls, cuda_launch), {NULL, "cuLaunchKernel"}},
};

static const struct {
    const char *file;
    vendor vendor;
} runtimes[] = {
    {"libamdhip64.so.7", HIP}, {"libamdhip64.so.6", HIP}, {"libamdhip64.so.5", HIP}, {"libcuda.so.1", CUDA}};

/* hipDeviceAttribute_t in hip_runtime_api.h, and CUdevice_attribute in cuda.h. */
static const int l2_attribute[VENDOR_COUNT] = {19, 38, OPENCL_CACHE_BYTES};
static const int compute_units_attribute[VENDOR_COUNT] = {63, 16, OPENCL_COMPUTE_UNITS};
enum { CAPTURE_MODE_GLOBAL = 0, MEMORY_ATTACH_GLOBAL = 1 };

static runtime_calls calls;
static vendor bound_vendor;
static int device_count;
static _Thread_local int current_device;

static const char *error_name(int error) {
    const char *name = NULL;
    if (bound_vendor == OPENCL) {
        static _Thread_local char text[sizeof "OpenCL's error -2147483648"];
        snprintf(text, sizeof text, "OpenCL's error %d", error);
        name = text;
    } else if (bound_vendor == HIP) {
        name = calls.hip_error_name(error);
    } else {
        calls.cuda_error_name(error, &name);
    }
    return name ? name : "an unknown error";
}

static void check(int error, const char *action) {
    if (error) {
        die("cannot %s: %s", action, error_name(error));
    }
}

/* The variable binds the library to one runtime, and is the only way to OpenCL. */
static bool is_allowed(vendor which) {
    const char *chosen = getenv("CROCBLAS_RUNTIME");
    return chosen && *chosen ? strcasecmp(chosen, vendor_names[which]) == 0 : which != OPENCL;
}

static void bind_runtime(size_t index, int mode) {
    void *library = is_allowed(runtimes[index].vendor) ? dlopen(runtimes[index].file, RTLD_NOW | mode) : NULL;
    if (!library) {
        return;
    }
    bound_vendor = runtimes[index].vendor;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        const char *name = symbols[i].name[bound_vendor];
        if (name) {
            bind_symbol(library, name, (char *)&calls + symbols[i].offset);
        }
    }
    if (calls.init(0) || calls.device_count(&device_count)) {
        device_count = 0;
    }
}

int gpu_open(void) {
    if (is_allowed(OPENCL)) {
        bound_vendor = OPENCL;
        device_count = opencl_open(&calls);
    }
    /* A runtime that is loaded already comes first, as it does in the library. */
    const int modes[] = {RTLD_NOLOAD, 0};
    for (size_t pass = 0; pass < COUNT_OF(modes); pass++) {
        for (size_t i = 0; i < COUNT_OF(runtimes) && !device_count; i++) {
            bind_runtime(i, modes[pass]);
        }
    }
    if (device_count) {
        gpu_select(0);
    }
    return device_count;
}

void gpu_select(int device) {
    if (device < 0 || device >= device_count) {
        die("there is no device %d: the runtime has %d", device, device_count);
    }
    if (bound_vendor == OPENCL) {
        opencl_select(device);
        return;
    }
    if (bound_vendor == HIP) {
        check(calls.hip_set_device(device), "select the device");
        current_device = device;
        return;
    }
    void *context = NULL;
    check(calls.cuda_device(&current_device, device), "find the device");
    check(calls.cuda_retain_context(&context, current_device), "open the device's primary context");
    check(calls.cuda_set_context(context), "select the device");
}

bool gpu_is_nvidia(void) {
    return bound_vendor == CUDA;
}

bool gpu_truncates_fp8_sums(void) {
    enum { COMPUTE_CAPABILITY_MAJOR = 75, HOPPER = 9 };
    int major = 0;
    if (gpu_is_nvidia() && device_count) {
        check(calls.attribute(&major, COMPUTE_CAPABILITY_MAJOR, current_device), "query the compute capability");
    }
    return major == HOPPER;
}

bool gpu_is_opencl(void) {
    return bound_vendor == OPENCL;
}

bool gpu_is_simulated(void) {
    return bound_vendor == HIP && getenv("GFXSIM_ARCH");
}

bool gpu_times_are_modelled(void) {
    return gpu_only_estimates() || (gpu_is_simulated() && getenv("GFXSIM_PROFILE"));
}

bool gpu_only_estimates(void) {
    return gpu_is_simulated() && getenv("GFXSIM_ESTIMATE");
}

size_t gpu_l2_bytes(void) {
    int bytes = 0;
    check(calls.attribute(&bytes, l2_attribute[bound_vendor], current_device), "query the device's cache");
    return (size_t)bytes;
}

int gpu_compute_units(void) {
    int count = 0;
    check(calls.attribute(&count, compute_units_attribute[bound_vendor], current_device), "count the compute units");
    return count;
}

size_t gpu_available_bytes(void) {
    size_t available = 0;
    size_t total = 0;
    check(calls.memory_info(&available, &total), "query the device's memory");
    return available;
}

void *gpu_allocate(size_t bytes) {
    void *memory = NULL;
    int error = bytes ? calls.allocate(&memory, bytes) : 0;
    if (error) {
        die("cannot allocate %zu bytes on the device: %s", bytes, error_name(error));
    }
    return memory;
}

void *gpu_allocate_managed(size_t bytes) {
    if (gpu_is_opencl()) {
        die("OpenCL has no managed memory");
    }
    void *memory = NULL;
    check(bytes ? calls.allocate_managed(&memory, bytes, MEMORY_ATTACH_GLOBAL) : 0, "allocate managed memory");
    return memory;
}

void gpu_free(void *memory) {
    check(memory ? calls.free(memory) : 0, "free device memory");
}

void gpu_upload(void *device, const void *host, size_t bytes) {
    check(bytes ? calls.upload(device, host, bytes) : 0, "copy to the device");
}

void gpu_download(void *host, const void *device, size_t bytes) {
    check(bytes ? calls.download(host, device, bytes) : 0, "copy from the device");
}

void gpu_copy(void *to, const void *from, size_t bytes) {
    check(bytes ? calls.copy(to, from, bytes) : 0, "copy within the device");
}

void gpu_fill(void *device, unsigned char value, size_t bytes) {
    check(bytes ? calls.fill(device, value, bytes) : 0, "fill device memory");
}

const char *gpu_finish(void) {
    int error = calls.finish();
    return error ? error_name(error) : NULL;
}

void *gpu_stream_create(void) {
    void *stream = NULL;
    check(calls.stream_create(&stream, 0), "create a stream");
    return stream;
}

void gpu_stream_destroy(void *stream) {
    check(calls.stream_destroy(stream), "destroy a stream");
}

void *gpu_empty_kernel(void) {
    static const char ptx[] = ".version 7.0\n.target sm_80\n.address_size 64\n.visible .entry empty() { ret; }\n";
    void *module = NULL;
    void *kernel = NULL;
    check(calls.cuda_load_module(&module, ptx), "compile an empty kernel");
    check(calls.cuda_function(&kernel, module, "empty"), "find the empty kernel");
    return kernel;
}

void gpu_launch(void *kernel, void *stream) {
    check(calls.cuda_launch(kernel, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL), "launch a kernel");
}

void *gpu_event_create(void) {
    void *event = NULL;
    check(calls.event_create(&event, 0), "create an event");
    return event;
}

void gpu_event_record(void *event, void *stream) {
    check(calls.event_record(event, stream), "record an event");
}

double gpu_microseconds_between(void *start, void *stop) {
    float milliseconds = 0;
    check(calls.event_elapsed(&milliseconds, start, stop), "read the time between two events");
    return 1e3 * milliseconds;
}

void gpu_event_destroy(void *event) {
    check(calls.event_destroy(event), "destroy an event");
}

void gpu_capture_begin(void *stream) {
    if (gpu_is_opencl()) {
        die("OpenCL has no graphs");
    }
    check(calls.capture_begin(stream, CAPTURE_MODE_GLOBAL), "begin a capture");
}

void *gpu_capture_end(void *stream) {
    void *graph = NULL;
    void *executable = NULL;
    check(calls.capture_end(stream, &graph), "end a capture");
    check(calls.instantiate(&executable, graph, 0), "instantiate a graph");
    check(calls.graph_destroy(graph), "destroy a graph");
    return executable;
}

void gpu_graph_launch(void *graph, void *stream) {
    check(calls.launch(graph, stream), "launch a graph");
}

void gpu_graph_destroy(void *graph) {
    check(calls.executable_destroy(graph), "destroy a graph");
}
