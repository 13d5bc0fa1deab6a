/* Finds OpenCL's devices, and keeps a croc_device for each context that they are used in. */
#include "binding.h"
#include "opencl_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };
enum { CALLS_A_SWEEP = 64, MOST_DOUBTFUL = 2 };

static pthread_mutex_t contexts_lock = PTHREAD_MUTEX_INITIALIZER;
static croc_cl_context *entries;

static cl_device_id listed[MOST_DEVICES];
static cl_uint listed_count, gpu_count;
static croc_cl_context *own_contexts[MOST_DEVICES];

static _Thread_local int chosen_ordinal;
static _Thread_local croc_cl_context *entered;

/* A machine with no platform answers with an error, which only means that it has no device. */
static void list_devices(void) {
    static const cl_device_type kinds[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CPU};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    croc_cl.get_platforms(MOST_PLATFORMS, platforms, &platform_count);
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS; i++) {
            cl_uint room = MOST_DEVICES - listed_count;
            cl_uint count = 0;
            if (room && !croc_cl.get_devices(platforms[i], kinds[kind], room, listed + listed_count, &count)) {
                listed_count += count < room ? count : room;
            }
        }
        gpu_count = kinds[kind] == CL_DEVICE_TYPE_CPU ? gpu_count : listed_count;
    }
}

int croc_cl_context_count_devices(void *library, int *device_count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)library;
    pthread_once(&once, list_devices);
    *device_count = (int)listed_count;
    return 0;
}

int croc_cl_context_count_gpus(void) {
    int count = 0;
    croc_cl_context_count_devices(NULL, &count);
    return (int)gpu_count;
}

static const char *vendor_named(cl_uint id) {
    /* PCI's numbers, which OpenCL reports where a vendor has one. */
    static const struct {
        cl_uint id;
        const char *name;
    } vendors[] = {{0x1002, "amd"}, {0x10de, "nvidia"}, {0x8086, "intel"}, {0x13b5, "arm"}, {0x5143, "qualcomm"}};
    for (size_t i = 0; i < sizeof vendors / sizeof *vendors; i++) {
        if (vendors[i].id == id) {
            return vendors[i].name;
        }
    }
    return "";
}

void croc_opencl_device_text(cl_device_id id, cl_device_info name, char text[CROC_DEVICE_TEXT_BYTES]) {
    if (croc_opencl_bind() || croc_cl.get_device_info(id, name, CROC_DEVICE_TEXT_BYTES, text, NULL)) {
        *text = '\0';
    }
}

int croc_cl_context_describe(croc_device *device) {
    croc_cl_context *entry = device->place.context;
    char extensions[CROC_DEVICE_TEXT_BYTES] = "";
    cl_uint vendor = 0;
    cl_device_type kind = 0;
    size_t threads = 0;
    cl_ulong shared_bytes = 0;
    const struct {
        cl_device_info name;
        size_t bytes;
        void *value;
    } queries[] = {{CL_DEVICE_NAME, sizeof device->name, device->name},
                   {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof device->units, &device->units},
                   {CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor},
                   {CL_DEVICE_TYPE, sizeof kind, &kind},
                   {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof threads, &threads},
                   {CL_DEVICE_LOCAL_MEM_SIZE, sizeof shared_bytes, &shared_bytes},
                   {CL_DEVICE_EXTENSIONS, sizeof extensions, extensions}};
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < sizeof queries / sizeof *queries && !error; i++) {
        error = croc_cl.get_device_info(entry->id, queries[i].name, queries[i].bytes, queries[i].value, NULL);
    }
    snprintf(device->target, sizeof device->target, "opencl");
    device->module_suffix = "";
    /* What suits a vendor's GPUs does not suit its CPUs. */
    device->vendor = kind & CL_DEVICE_TYPE_CPU ? "" : vendor_named(vendor);
    device->is_cpu = kind & CL_DEVICE_TYPE_CPU;
    device->max_threads = (uint32_t)threads;
    device->shared_bytes = (uint32_t)shared_bytes;
    device->has_f16 = strstr(extensions, "cl_khr_fp16");
    device->has_f64 = strstr(extensions, "cl_khr_fp64");
    device->lacks_warps = true;
    device->pool = entry;
    return croc_opencl_note(error);
}

static croc_place place_of(croc_cl_context *entry, int ordinal) {
    return (croc_place){(uintptr_t)entry, ordinal, entry};
}

/* Under contexts_lock. */
static void forget(croc_cl_context *entry) {
    if (!entry->context || entry->users) {
        return;
    }
    pthread_mutex_lock(&entry->device->lock);
    if (!entry->device->open_queues) {
        croc_program_drop_all(entry);
        croc_buffer_cache_drop(entry->context);
        if (!entry->commands) {
            croc_cl.release_context(entry->context);
            entry->context = NULL;
        }
    }
    pthread_mutex_unlock(&entry->device->lock);
}

static cl_uint references_to(cl_context context) {
    cl_uint count = 0;
    croc_cl.get_context_info(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

static bool counts_objects(cl_context context, size_t references) {
    cl_mem probe = croc_cl.create_buffer(context, CL_MEM_READ_WRITE, 1, NULL, NULL);
    bool has_risen = probe && references_to(context) > references;
    if (probe) {
        croc_cl.release_buffer(probe);
    }
    return has_risen;
}

typedef enum { HELD, DOUBTFUL, RELEASED } standing;

/* OpenCL does not say when a program releases a context, but it gives the count of references. Some drivers count each
 * object of the context. Others count only explicit references, and then the program may still have a queue there. A
 * wrong guess costs only the time to load the kernels again. */
static standing standing_of(cl_context context) {
    size_t holds = 0, programs = 0;
    for (const croc_cl_context *entry = entries; entry; entry = entry->next) {
        holds += entry->context == context;
        programs += entry->context == context ? entry->program_count : 0;
    }
    const croc_cache_census cache = croc_buffer_cache_count(context);
    size_t references = references_to(context), own = holds + programs + cache.buffers;
    if (references >= own && references <= own + cache.queues && counts_objects(context, references)) {
        /* In PoCL a buffer holds on to the queue that used it last. */
        croc_buffer_cache_drop(context);
        return references_to(context) == holds + programs ? RELEASED : HELD;
    }
    return references == holds ? DOUBTFUL : HELD;
}

/* Under contexts_lock. Forgets what the program has released, and beyond a limit what it has used least recently. */
static void sweep(size_t most) {
    size_t kept = 0, doubtful = 0;
    for (croc_cl_context *entry = entries; entry; entry = entry->next) {
        if (!entry->context || entry->commands) {
            continue;
        }
        standing found = entry->users ? HELD : standing_of(entry->context);
        if (kept >= most || found == RELEASED || (found == DOUBTFUL && ++doubtful > MOST_DOUBTFUL)) {
            forget(entry);
        }
        kept += entry->context != NULL;
    }
}

/* Under contexts_lock. */
static croc_device *hold(croc_cl_context *entry) {
    static unsigned calls;
    croc_cl_context **link = &entries;
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = entry->next;
    entry->next = entries;
    entries = entry;
    entry->users++;
    if (++calls % CALLS_A_SWEEP == 0) {
        sweep(CROC_MOST_CONTEXTS);
    }
    return entry->device;
}

void croc_opencl_let_go(const croc_device *device) {
    croc_cl_context *entry = device->place.context;
    pthread_mutex_lock(&contexts_lock);
    entry->users--;
    pthread_mutex_unlock(&contexts_lock);
}

/* Under contexts_lock. Reusing a forgotten entry keeps a program that makes many contexts from growing. */
static croc_result add_context(cl_device_id id, cl_context context, int ordinal, croc_cl_context **settled) {
    sweep(CROC_MOST_CONTEXTS - 1);
    croc_cl_context *entry = entries;
    while (entry && (entry->id != id || entry->context)) {
        entry = entry->next;
    }
    if (!entry) {
        entry = malloc(sizeof *entry);
        if (!entry) {
            return croc_fail(CROC_NO_MEMORY, "out of host memory.");
        }
        *entry = (croc_cl_context){.id = id, .next = entries};
        const croc_place place = place_of(entry, ordinal);
        croc_result result = croc_device_at(&croc_opencl_driver, &place, &entry->device);
        if (result) {
            free(entry);
            return result;
        }
        entries = entry;
    }
    croc_cl.retain_context(context);
    entry->context = context;
    *settled = entry;
    return CROC_OK;
}

static croc_result check(cl_int error, const char *action) {
    return croc_driver_check(&croc_opencl_driver, croc_opencl_note(error), action);
}

static croc_result ask_queue(cl_command_queue commands, cl_command_queue_info name, void *handle) {
    croc_result result = croc_opencl_bind();
    return result ? result
                  : check(croc_cl.get_queue_info(commands, name, sizeof(void *), handle, NULL),
                          "find the command queue's device");
}

croc_result croc_opencl_id_of(cl_command_queue commands, cl_device_id *id) {
    return ask_queue(commands, CL_QUEUE_DEVICE, (void *)id);
}

croc_result croc_opencl_device(cl_command_queue commands, croc_device **device) {
    cl_device_id id = NULL;
    cl_context context = NULL;
    croc_result result = croc_opencl_id_of(commands, &id);
    result = result ? result : ask_queue(commands, CL_QUEUE_CONTEXT, (void *)&context);
    if (result) {
        return result;
    }
    pthread_mutex_lock(&contexts_lock);
    croc_cl_context *entry = entries;
    while (entry && (entry->id != id || entry->context != context)) {
        entry = entry->next;
    }
    result = entry ? CROC_OK : add_context(id, context, 0, &entry);
    *device = entry ? hold(entry) : NULL;
    pthread_mutex_unlock(&contexts_lock);
    return result;
}

croc_result croc_opencl_any_device(cl_device_id id, croc_device **device) {
    croc_result result = croc_opencl_bind();
    pthread_mutex_lock(&contexts_lock);
    croc_cl_context *entry = entries;
    while (entry && (entry->id != id || !entry->context)) {
        entry = entry->next;
    }
    if (!entry && !result) {
        cl_int error = CL_SUCCESS;
        cl_context context = croc_cl.create_context(NULL, 1, &id, NULL, NULL, &error);
        result = error ? check(error, "open the device") : add_context(id, context, 0, &entry);
        if (!error) {
            croc_cl.release_context(context);
        }
    }
    *device = entry ? hold(entry) : NULL;
    pthread_mutex_unlock(&contexts_lock);
    return result;
}

/* Under contexts_lock. */
static int open_own_context(int ordinal) {
    cl_int error = CL_SUCCESS;
    cl_context context = croc_cl.create_context(NULL, 1, &listed[ordinal], NULL, NULL, &error);
    if (error) {
        return croc_opencl_note(error);
    }
    croc_cl_context *entry = NULL;
    if (add_context(listed[ordinal], context, ordinal, &entry) == CROC_OK && entry) {
        entry->commands = croc_cl.create_queue(context, listed[ordinal], CL_QUEUE_PROFILING_ENABLE, &error);
        own_contexts[ordinal] = error ? NULL : entry;
    } else {
        error = CL_OUT_OF_HOST_MEMORY;
    }
    croc_cl.release_context(context);
    return croc_opencl_note(error);
}

static int find_own_context(int ordinal, croc_cl_context **entry) {
    int count = 0;
    croc_cl_context_count_devices(NULL, &count);
    if (ordinal < 0 || ordinal >= count) {
        return croc_opencl_note(CL_INVALID_DEVICE);
    }
    pthread_mutex_lock(&contexts_lock);
    int error = own_contexts[ordinal] ? 0 : open_own_context(ordinal);
    *entry = own_contexts[ordinal];
    pthread_mutex_unlock(&contexts_lock);
    return error;
}

croc_result croc_opencl_select(int ordinal, cl_command_queue *commands) {
    croc_cl_context *entry = NULL;
    croc_result result = croc_opencl_bind();
    result =
        result ? result : croc_driver_check(&croc_opencl_driver, find_own_context(ordinal, &entry), "open the device");
    if (entry) {
        chosen_ordinal = ordinal;
        *commands = entry->commands;
    }
    return result;
}

int croc_cl_context_locate(croc_place *place) {
    croc_cl_context *entry = NULL;
    int error = find_own_context(chosen_ordinal, &entry);
    *place = place_of(entry, chosen_ordinal);
    return error;
}

int croc_cl_context_enter(const croc_place *place, croc_place *previous) {
    previous->context = entered;
    entered = place->context;
    return 0;
}

int croc_cl_context_leave(const croc_place *place, const croc_place *previous) {
    (void)place;
    entered = previous->context;
    return 0;
}

int croc_in_order_queue(void *stream, cl_command_queue *commands) {
    if (!stream) {
        croc_cl_context *entry = entered;
        int error = entry ? 0 : find_own_context(chosen_ordinal, &entry);
        *commands = entry ? entry->commands : NULL;
        return error;
    }
    *commands = stream;
    cl_command_queue_properties properties = 0;
    cl_int error = croc_cl.get_queue_info(*commands, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    bool is_unordered = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return croc_opencl_note(is_unordered ? croc_cl.barrier(*commands, 0, NULL, NULL) : error);
}

void croc_opencl_forget(void) {
    pthread_mutex_lock(&contexts_lock);
    for (croc_cl_context *entry = entries; entry; entry = entry->next) {
        forget(entry);
    }
    pthread_mutex_unlock(&contexts_lock);
}
