/* The CUDA driver, version 12 or newer. Signatures and constants are those of cuda.h. */
#include "staging.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    ATTRIBUTE_CAPABILITY_MAJOR = 75,
    ATTRIBUTE_CAPABILITY_MINOR = 76,
    ATTRIBUTE_COOPERATIVE_LAUNCH = 95,
    FUNCTION_MAX_DYNAMIC_SHARED_BYTES = 8,
    LAUNCH_COOPERATIVE = 2,
    LAUNCH_PROGRAMMATIC_STREAM_SERIALIZATION = 6,
    LINKER_INPUT_PTX = 1,
    OBJECT_NO_DESTRUCTOR_SYNC = 1,
    OBJECT_MOVE = 1,
    MEMORY_HOST = 1,
    MEMORY_DEVICE = 2,
    MEMORY_UNIFIED = 4,
    MAP_UINT8 = 0,
    MAP_UINT16 = 1,
    MAP_UINT32 = 2,
    MAP_UINT64 = 4,
    MAP_TFLOAT32 = 11,
    MAP_INTERLEAVE_NONE = 0,
    MAP_SWIZZLE_128B = 3,
    MAP_L2_PROMOTION_128B = 2,
    MAP_L2_PROMOTION_256B = 3,
    MAP_FILL_ZERO = 0,
    MAP_BOX_BYTES = 128,
    KEPT_MAPS = 24
};

/* CUDA_MEMCPY2D. */
typedef struct {
    struct {
        size_t x_bytes, y;
        int memory_type;
        const void *host, *device, *array;
        size_t pitch;
    } from, to;
    size_t width, height;
} copy_2d;

/* CUlaunchAttribute. */
typedef struct {
    int id;
    _Alignas(8) int value[16];
} launch_attribute;

/* CUlaunchConfig. */
typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    launch_attribute *attributes;
    unsigned attribute_count;
} launch_config;

static void *runtime;

static struct {
    int (*init)(unsigned flags);
    int (*get_error_string)(int error, const char **text);
    int (*get_device_count)(int *count);
    int (*get_device)(int *device, int ordinal);
    int (*get_name)(char *name, int bytes, int device);
    int (*get_attribute)(int *value, int attribute, int device);
    int (*retain_primary)(void **context, int device);
    int (*get_context)(void **context);
    int (*set_context)(void *context);
    int (*get_context_device)(int *device);
    int (*get_context_id)(void *context, unsigned long long *id);
    int (*get_function)(void **function, void *module, const char *name);
    int (*set_function_attribute)(void *function, int attribute, int value);
    int (*launch)(const launch_config *config, void *function, void **parameters, void **extra);
    int (*copy)(void *to, const void *from, size_t bytes, void *stream);
    int (*copy_2d)(const copy_2d *copy, void *stream);
    int (*encode_tiled)(croc_tensor_map *map, int type, uint32_t rank, uint64_t address, const uint64_t *extents,
                        const uint64_t *strides, const uint32_t *box, const uint32_t *steps, int interleave,
                        int swizzle, int promotion, int fill);
    int (*create_linker)(unsigned option_count, int *options, void **values, void **linker);
    int (*add_to_linker)(void *linker, int type, const void *data, size_t bytes, const char *name,
                         unsigned option_count, int *options, void **values);
    int (*link)(void *linker, void **cubin, size_t *bytes);
    int (*destroy_linker)(void *linker);
    int (*allocate)(uint64_t *address, size_t bytes, void *stream);
    int (*get_capture)(void *stream, int *status, uint64_t *id, void **graph, void **nodes, size_t *node_count);
    int (*create_object)(void **object, void *state, void (*destroy)(void *state), unsigned references, unsigned flags);
    int (*give_object)(void *graph, void *object, unsigned references, unsigned flags);
} cuda;

static const croc_symbol symbols[] = {
    {"cuInit", .slot = &cuda.init},
    {"cuGetErrorString", .slot = &cuda.get_error_string},
    {"cuDeviceGetCount", .slot = &cuda.get_device_count},
    {"cuDeviceGet", .slot = &cuda.get_device},
    {"cuDeviceGetName", .slot = &cuda.get_name},
    {"cuDeviceGetAttribute", .slot = &cuda.get_attribute},
    {"cuDevicePrimaryCtxRetain", .slot = &cuda.retain_primary},
    {"cuCtxGetCurrent", .slot = &cuda.get_context},
    {"cuCtxSetCurrent", .slot = &cuda.set_context},
    {"cuCtxGetDevice", .slot = &cuda.get_context_device},
    {"cuCtxGetId", .slot = &cuda.get_context_id},
    {"cuModuleGetFunction", .slot = &cuda.get_function},
    {"cuFuncSetAttribute", .slot = &cuda.set_function_attribute},
    {"cuLaunchKernelEx", .slot = &cuda.launch},
    {"cuMemcpyAsync", .slot = &cuda.copy},
    {"cuMemcpy2DAsync_v2", .slot = &cuda.copy_2d},
    {"cuTensorMapEncodeTiled", .slot = &cuda.encode_tiled},
    {"cuLinkCreate_v2", .slot = &cuda.create_linker},
    {"cuLinkAddData_v2", .slot = &cuda.add_to_linker},
    {"cuLinkComplete", .slot = &cuda.link},
    {"cuLinkDestroy", .slot = &cuda.destroy_linker},
    {"cuMemAllocAsync", .slot = &cuda.allocate},
    {"cuStreamGetCaptureInfo_v2", .slot = &cuda.get_capture},
    {"cuUserObjectCreate", .slot = &cuda.create_object},
    {"cuGraphRetainUserObject", .slot = &cuda.give_object},
    {"cuModuleLoad", .slot = &croc_cuda_driver.load_module},
    {"cuModuleLoadData", .slot = &croc_cuda_driver.load_image},
    {"cuDriverGetVersion", .slot = &croc_cuda_driver.get_version},
    {"cuThreadExchangeStreamCaptureMode", .slot = &croc_cuda_driver.exchange_capture_mode},
    {"cuStreamIsCapturing", .slot = &croc_cuda_driver.is_capturing},
    {"cuStreamSynchronize", .slot = &croc_cuda_driver.synchronize},
    {"cuEventRecord", .slot = &croc_cuda_driver.record_event},
    {"cuPointerGetAttribute", .slot = &croc_cuda_driver.get_pointer_attribute},
    {"cuStreamGetCaptureInfo", .slot = &croc_cuda_driver.identify_capture},
    {"cuStreamGetId", .slot = &croc_cuda_driver.identify_stream},
    {"cuMemAlloc_v2", .slot = &croc_cuda_driver.allocate_plain},
    {"cuMemFree_v2", .slot = &croc_cuda_driver.free_plain},
    {"cuMemFreeAsync", .slot = &croc_cuda_driver.release},
    {.name = NULL},
};

static int start(void *library, int *device_count) {
    runtime = library;
    int error = cuda.init(0);
    return error ? error : cuda.get_device_count(device_count);
}

static const char *explain(int error) {
    const char *text = NULL;
    cuda.get_error_string(error, &text);
    return text ? text : "unknown error";
}

static int find_place(int ordinal, croc_place *place) {
    int error = cuda.get_device(&place->ordinal, ordinal);
    return error ? error : cuda.retain_primary(&place->context, place->ordinal);
}

/* A thread with no context gets the first device's primary one, as it would from CUDA's runtime. Modules die with
 * their context, whose address may be used again, so a place goes by the context's id. */
static int locate(croc_place *place) {
    int error = cuda.get_context(&place->context);
    if (!error && !place->context) {
        error = find_place(0, place);
        error = error ? error : cuda.set_context(place->context);
    }
    unsigned long long id = 0;
    error = error ? error : cuda.get_context_device(&place->ordinal);
    error = error ? error : cuda.get_context_id(place->context, &id);
    place->id = id;
    return error;
}

static int describe(croc_device *device) {
    int ordinal = device->place.ordinal;
    int units = 0;
    int major = 0;
    int minor = 0;
    int cooperates = 0;
    int error = cuda.get_name(device->name, sizeof device->name - 1, ordinal);
    error = error ? error : cuda.get_attribute(&units, ATTRIBUTE_MULTIPROCESSOR_COUNT, ordinal);
    error = error ? error : cuda.get_attribute(&major, ATTRIBUTE_CAPABILITY_MAJOR, ordinal);
    error = error ? error : cuda.get_attribute(&minor, ATTRIBUTE_CAPABILITY_MINOR, ordinal);
    error = error ? error : cuda.get_attribute(&cooperates, ATTRIBUTE_COOPERATIVE_LAUNCH, ordinal);

    /* wgmma exists only in Hopper's own target. */
    snprintf(device->target, sizeof device->target, "sm_%d%d%s", major, minor, major == 9 && minor == 0 ? "a" : "");
    device->units = (uint32_t)units;
    device->has_cooperative_launch = cooperates;
    device->module_suffix = CROC_NVIDIA_SUFFIX;
    return error;
}

static int enter(const croc_place *place, croc_place *previous) {
    int error = cuda.get_context(&previous->context);
    return error || previous->context == place->context ? error : cuda.set_context(place->context);
}

/* Setting a null context would pop the thread's stack, which undoes enter() on an empty one. */
static int leave(const croc_place *place, const croc_place *previous) {
    return previous->context == place->context ? 0 : cuda.set_context(previous->context);
}

static int get_function(void *module, const croc_function *function, void **loaded) {
    int error = cuda.get_function(loaded, module, function->symbol);
    if (error || function->dynamic_shared_bytes == 0) {
        return error;
    }
    return cuda.set_function_attribute(*loaded, FUNCTION_MAX_DYNAMIC_SHARED_BYTES, (int)function->dynamic_shared_bytes);
}

/* Every kernel has one parameter, whose size the driver knows. Those of the catalog use programmatic dependent launch:
 * they wait for the kernel before them, with griddepcontrol, before they touch memory. The embedded ones cannot, since
 * they are for sm_80. */
static int launch(const croc_function *function, uint32_t groups, void *stream, void *arguments, size_t bytes) {
    (void)bytes;
    launch_attribute attribute = {
        function->is_cooperative ? LAUNCH_COOPERATIVE : LAUNCH_PROGRAMMATIC_STREAM_SERIALIZATION, {1}};
    const launch_config config = {{groups, 1, 1},
                                  {function->threads, 1, 1},
                                  function->dynamic_shared_bytes,
                                  stream,
                                  &attribute,
                                  function->is_cooperative || function->is_dependent_launch};
    return cuda.launch(&config, function->loaded, &arguments, NULL);
}

static int copy_line(const croc_copy *copy, void *stream) {
    return cuda.copy(copy->to, copy->from, copy->width, stream);
}

static int memory_type(const croc_copy *copy, bool is_host_side) {
    if (copy->is_device_to_device) {
        return MEMORY_UNIFIED;
    }
    return is_host_side ? MEMORY_HOST : MEMORY_DEVICE;
}

static int copy_lines(const croc_copy *copy, void *stream) {
    /* The memory type says which of a side's two addresses counts. */
    const copy_2d request = {
        {0, 0, memory_type(copy, copy->is_upload), copy->from, copy->from, NULL, copy->from_pitch},
        {0, 0, memory_type(copy, !copy->is_upload), copy->to, copy->to, NULL, copy->to_pitch},
        copy->width,
        copy->height,
    };
    return cuda.copy_2d(&request, stream);
}

static int allocate(uint64_t *address, size_t bytes, void *pool, void *stream) {
    (void)pool;
    return cuda.allocate(address, bytes, stream);
}

/* Clones, executable graphs, their updates and their launches in flight all hold a graph's user objects. */
static int watch_graph(void *stream, void (*done)(void *state), void *state) {
    int status = 0;
    void *graph = NULL;
    void *object = NULL;
    int error = cuda.get_capture(stream, &status, NULL, &graph, NULL, NULL);
    error = error ? error : cuda.create_object(&object, state, done, 1, OBJECT_NO_DESTRUCTOR_SYNC);
    return error ? error : cuda.give_object(graph, object, 1, OBJECT_MOVE);
}

/* Bits are moved as they are, but that xf32 is rounded on its way in. A 16-byte element counts as two. */
static int encode(const croc_tensor *tensor, croc_tensor_map *encoded) {
    static const int types_by_bytes[] = {[1] = MAP_UINT8, [2] = MAP_UINT16, [4] = MAP_UINT32, [8] = MAP_UINT64};
    uint32_t bytes = croc_types[tensor->type].bytes;
    uint32_t parts = bytes > 8 ? 2 : 1;
    const uint64_t extents[] = {tensor->extents[0] * parts, tensor->extents[1], tensor->extents[2], tensor->extents[3]};
    const uint32_t box[] = {MAP_BOX_BYTES * parts / bytes, tensor->box_lines, 1, 1};
    const uint32_t steps[] = {1, 1, 1, 1};
    int type = tensor->type == CROC_XF32 ? MAP_TFLOAT32 : types_by_bytes[bytes / parts];
    return cuda.encode_tiled(encoded, type, 4, tensor->address, extents, tensor->strides, box, steps,
                             MAP_INTERLEAVE_NONE, MAP_SWIZZLE_128B,
                             tensor->fetches_ahead ? MAP_L2_PROMOTION_256B : MAP_L2_PROMOTION_128B, MAP_FILL_ZERO);
}

static bool are_same(const croc_tensor *a, const croc_tensor *b) {
    return a->address == b->address && a->type == b->type && a->box_lines == b->box_lines &&
           a->fetches_ahead == b->fetches_ahead && memcmp(a->extents, b->extents, sizeof a->extents) == 0 &&
           memcmp(a->strides, b->strides, sizeof a->strides) == 0;
}

typedef struct {
    croc_tensor tensors[KEPT_MAPS];
    char maps[KEPT_MAPS][sizeof(croc_tensor_map)];
    size_t next;
} kept_maps;

/* Inlined, it would look the thread's storage up at each use. */
__attribute__((noinline)) static kept_maps *maps_of_thread(void) {
    static _Thread_local kept_maps kept;
    return &kept;
}

/* A map depends on its description alone, and programs repeat their calls, so each thread keeps its latest few. */
static int map(const croc_tensor *tensor, croc_tensor_map *encoded) {
    kept_maps *kept = maps_of_thread();
    for (size_t i = 0; i < KEPT_MAPS; i++) {
        if (are_same(&kept->tensors[i], tensor)) {
            memcpy(encoded, kept->maps[i], sizeof *encoded);
            return 0;
        }
    }
    int error = encode(tensor, encoded);
    if (!error) {
        size_t i = kept->next++ % KEPT_MAPS;
        kept->tensors[i] = *tensor;
        memcpy(kept->maps[i], encoded, sizeof *encoded);
    }
    return error;
}

static int assemble(const char *name, const char *ptx, croc_compilation *job) {
    void *linker = NULL;
    int error = cuda.create_linker(0, NULL, NULL, &linker);
    if (error) {
        return error;
    }
    void *cubin = NULL;
    error = cuda.add_to_linker(linker, LINKER_INPUT_PTX, ptx, strlen(ptx) + 1, name, 0, NULL, NULL);
    error = error ? error : cuda.link(linker, &cubin, &job->image_bytes);
    job->image = error ? NULL : malloc(job->image_bytes);
    if (job->image) {
        memcpy(job->image, cubin, job->image_bytes);
    }
    cuda.destroy_linker(linker);
    return error || job->image ? error : DRIVER_OUT_OF_MEMORY;
}

static void compile(croc_compilation *job) {
    char wanted[CROC_NAME_BYTES];
    snprintf(wanted, sizeof wanted, "%s-%s", job->module, job->accumulator);
    const char *name = job->files;
    while (*name && strcmp(name, wanted) != 0) {
        name = croc_next_string(croc_next_string(name));
    }
    if (*name) {
        snprintf(job->fault, sizeof job->fault, "%s; it must be sm_80 or newer",
                 explain(assemble(name, croc_next_string(name), job)));
    } else {
        snprintf(job->fault, sizeof job->fault, "the LLVM that built this library cannot write PTX");
    }
}

static const char *bind_staging(void);

static croc_staging staging = {.bind = bind_staging, .find_place = find_place};

static const char *bind_staging(void) {
    static const croc_symbol needed[] = {
        {"cuDeviceGetCount", .slot = &staging.count_devices},
        {"cuMemGetInfo_v2", .slot = &staging.measure_memory},
        {"cuMemAlloc_v2", .slot = &staging.allocate},
        {"cuMemFree_v2", .slot = &staging.release},
        {"cuMemHostAlloc", .slot = &staging.pin},
        {"cuMemFreeHost", .slot = &staging.unpin},
        {"cuStreamCreate", .slot = &staging.create_stream},
        {"cuEventCreate", .slot = &staging.create_event},
        {"cuEventRecord", .slot = &staging.record_event},
        {"cuStreamWaitEvent", .slot = &staging.stream_wait_event},
        {"cuEventSynchronize", .slot = &staging.synchronize_event},
        {"cuStreamDestroy_v2", .slot = &staging.destroy_stream},
        {"cuEventDestroy_v2", .slot = &staging.destroy_event},
        {"cuMemsetD8Async", .slot = &staging.fill},
        {.name = NULL},
    };
    return croc_bind_symbols(runtime, needed);
}

croc_driver croc_cuda_driver = {
    .libraries = (const char *const[]){"libcuda.so.1", NULL},
    .symbols = symbols,
    .staging = &staging,
    .blas_bundles = croc_blas_bundles,
    .language = CROC_BUNDLE_PTX,
    .compile = compile,
    .start = start,
    .explain = explain,
    .locate = locate,
    .describe = describe,
    .enter = enter,
    .leave = leave,
    .get_function = get_function,
    .launch = launch,
    .copy_line = copy_line,
    .copy_lines = copy_lines,
    .map = map,
    .allocate = allocate,
    .watch_graph = watch_graph,
};
