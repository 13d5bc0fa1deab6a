/* The HIP runtime, versions 5 to 7. Signatures and constants are those of hip_runtime_api.h. */
#include "staging.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum {
    ATTRIBUTE_COOPERATIVE_LAUNCH = 10,
    ATTRIBUTE_MULTIPROCESSOR_COUNT = 63,
    COPY_HOST_TO_DEVICE = 1,
    COPY_DEVICE_TO_HOST = 2,
    COPY_DEVICE_TO_DEVICE = 3,
    LAUNCH_BUFFER_POINTER = 1,
    LAUNCH_BUFFER_SIZE = 2,
    LAUNCH_END = 3,

    /* hipDeviceProp_t starts with the name, and HIP 6 moved gcnArchName. */
    PROPERTIES_BYTES = 1472,
    ARCHITECTURE_AT_HIP_5 = 396,
    ARCHITECTURE_AT_HIP_6 = 1160
};

static const char properties_of_hip_6[] = "hipGetDevicePropertiesR0600";
static size_t architecture_at;
static void *runtime;

static struct {
    int (*get_device_count)(int *count);
    int (*get_device)(int *ordinal);
    int (*set_device)(int ordinal);
    int (*get_properties)(void *properties, int ordinal);
    int (*get_attribute)(int *value, int attribute, int ordinal);
    int (*get_function)(void **function, void *module, const char *name);
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                  unsigned block_z, unsigned shared_bytes, void *stream, void **parameters, void **extra);
    int (*launch_cooperative)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                              unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
                              void **parameters);
    int (*copy)(void *to, const void *from, size_t bytes, int kind, void *stream);
    int (*copy_2d)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                   int kind, void *stream);
    int (*allocate)(uint64_t *address, size_t bytes, void *stream);
} hip;

static const croc_symbol symbols[] = {
    {"hipGetDeviceCount", .slot = &hip.get_device_count},
    {"hipGetDevice", .slot = &hip.get_device},
    {"hipSetDevice", .slot = &hip.set_device},
    {properties_of_hip_6, .slot = &hip.get_properties, .older_name = "hipGetDeviceProperties"},
    {"hipDeviceGetAttribute", .slot = &hip.get_attribute},
    {"hipModuleGetFunction", .slot = &hip.get_function},
    {"hipModuleLaunchKernel", .slot = &hip.launch},
    {"hipMemcpyAsync", .slot = &hip.copy},
    {"hipMemcpy2DAsync", .slot = &hip.copy_2d},
    {"hipGetErrorString", .slot = &croc_hip_driver.explain},
    {"hipModuleLoad", .slot = &croc_hip_driver.load_module},
    {"hipModuleLoadData", .slot = &croc_hip_driver.load_image},
    {"hipRuntimeGetVersion", .slot = &croc_hip_driver.get_version},
    {"hipThreadExchangeStreamCaptureMode", .slot = &croc_hip_driver.exchange_capture_mode},
    {"hipStreamIsCapturing", .slot = &croc_hip_driver.is_capturing},
    {"hipStreamSynchronize", .slot = &croc_hip_driver.synchronize},
    {"hipEventRecord", .slot = &croc_hip_driver.record_event},
    {"hipPointerGetAttribute", .slot = &croc_hip_driver.get_pointer_attribute},
    {"hipStreamGetCaptureInfo", .slot = &croc_hip_driver.identify_capture},
    {"hipMalloc", .slot = &croc_hip_driver.allocate_plain},
    {"hipFree", .slot = &croc_hip_driver.free_plain},
    {"hipMallocAsync", .slot = &hip.allocate},
    {"hipFreeAsync", .slot = &croc_hip_driver.release},
    {"hipGetLastError", .slot = &croc_hip_driver.forget_error},
    {.name = NULL},
};

static int start(void *library, int *device_count) {
    runtime = library;
    architecture_at = dlsym(library, properties_of_hip_6) ? ARCHITECTURE_AT_HIP_6 : ARCHITECTURE_AT_HIP_5;
    /* HIP has had this since 5.5, and the library does without it. */
    croc_bind_symbols(
        library,
        (const croc_symbol[]){{"hipModuleLaunchCooperativeKernel", .slot = &hip.launch_cooperative}, {.name = NULL}});
    return hip.get_device_count(device_count);
}

static int locate(croc_place *place) {
    int error = hip.get_device(&place->ordinal);
    place->id = (uint64_t)place->ordinal;
    return error;
}

static int describe(croc_device *device) {
    _Alignas(8) char properties[PROPERTIES_BYTES] = {0};
    int units = 0;
    int cooperates = 0;
    int error = hip.get_properties(properties, device->place.ordinal);
    error = error ? error : hip.get_attribute(&units, ATTRIBUTE_MULTIPROCESSOR_COUNT, device->place.ordinal);
    error = error ? error : hip.get_attribute(&cooperates, ATTRIBUTE_COOPERATIVE_LAUNCH, device->place.ordinal);

    /* One code object serves all the feature settings that follow a colon. */
    const char *architecture = properties + architecture_at;
    snprintf(device->target, sizeof device->target, "%.*s", (int)strcspn(architecture, ":"), architecture);
    memcpy(device->name, properties, sizeof device->name - 1);
    device->units = (uint32_t)units;
    device->has_cooperative_launch = cooperates && hip.launch_cooperative;
    device->module_suffix = ".co";
    return error;
}

static int enter(const croc_place *place, croc_place *previous) {
    int error = hip.get_device(&previous->ordinal);
    return error || previous->ordinal == place->ordinal ? error : hip.set_device(place->ordinal);
}

static int leave(const croc_place *place, const croc_place *previous) {
    return previous->ordinal == place->ordinal ? 0 : hip.set_device(previous->ordinal);
}

static int get_function(void *module, const croc_function *function, void **loaded) {
    return hip.get_function(loaded, module, function->symbol);
}

static int launch(const croc_function *function, uint32_t groups, void *stream, void *arguments, size_t bytes) {
    if (function->is_cooperative) {
        return hip.launch_cooperative(function->loaded, groups, 1, 1, function->threads, 1, 1,
                                      function->dynamic_shared_bytes, stream, &arguments);
    }
    void *extra[] = {(void *)LAUNCH_BUFFER_POINTER, arguments, (void *)LAUNCH_BUFFER_SIZE, &bytes, (void *)LAUNCH_END};
    return hip.launch(function->loaded, groups, 1, 1, function->threads, 1, 1, function->dynamic_shared_bytes, stream,
                      NULL, extra);
}

static int direction(const croc_copy *copy) {
    if (copy->is_device_to_device) {
        return COPY_DEVICE_TO_DEVICE;
    }
    return copy->is_upload ? COPY_HOST_TO_DEVICE : COPY_DEVICE_TO_HOST;
}

static int copy_line(const croc_copy *copy, void *stream) {
    return hip.copy(copy->to, copy->from, copy->width, direction(copy), stream);
}

static int copy_lines(const croc_copy *copy, void *stream) {
    return hip.copy_2d(copy->to, copy->to_pitch, copy->from, copy->from_pitch, copy->width, copy->height,
                       direction(copy), stream);
}

static int allocate(uint64_t *address, size_t bytes, void *pool, void *stream) {
    (void)pool;
    return hip.allocate(address, bytes, stream);
}

static int find_place(int ordinal, croc_place *place) {
    place->ordinal = ordinal;
    return 0;
}

static const char *bind_staging(void);

static croc_staging staging = {.bind = bind_staging, .find_place = find_place};

static const char *bind_staging(void) {
    static const croc_symbol needed[] = {
        {"hipGetDeviceCount", .slot = &staging.count_devices},
        {"hipMemGetInfo", .slot = &staging.measure_memory},
        {"hipMalloc", .slot = &staging.allocate},
        {"hipFree", .slot = &staging.release},
        {"hipHostMalloc", .slot = &staging.pin},
        {"hipHostFree", .slot = &staging.unpin},
        {"hipStreamCreateWithFlags", .slot = &staging.create_stream},
        {"hipEventCreateWithFlags", .slot = &staging.create_event},
        {"hipEventRecord", .slot = &staging.record_event},
        {"hipStreamWaitEvent", .slot = &staging.stream_wait_event},
        {"hipEventSynchronize", .slot = &staging.synchronize_event},
        {"hipStreamDestroy", .slot = &staging.destroy_stream},
        {"hipEventDestroy", .slot = &staging.destroy_event},
        {"hipMemsetD8Async", .slot = &staging.fill},
        {.name = NULL},
    };
    return croc_bind_symbols(runtime, needed);
}

/* It cannot watch a graph. hipGraphExecUpdate gives an executable graph the addresses of another without its user
 * objects, and before ROCm 6.2 so does instantiation. */
croc_driver croc_hip_driver = {
    .libraries = (const char *const[]){"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", NULL},
    .symbols = symbols,
    .staging = &staging,
    .blas_bundles = croc_blas_bundles,
    .language = CROC_BUNDLE_C,
    .compile = croc_comgr_compile,
    .start = start,
    .locate = locate,
    .describe = describe,
    .enter = enter,
    .leave = leave,
    .get_function = get_function,
    .launch = launch,
    .copy_line = copy_line,
    .copy_lines = copy_lines,
    .allocate = allocate,
    .shares_last_error = true,
};
