/* Finds OpenCL's devices, and keeps a croc_device for each context that they are used in. */
#include "binding.h"
#include "opencl_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };
enum { CALLS_A_SWEEP = 64, MOST_DOUBTFUL = 2 };

static pthread_mutex_t sites_lock = PTHREAD_MUTEX_INITIALIZER;
static croc_site *sites;

static cl_device_id listed[MOST_DEVICES];
static cl_uint listed_count, gpu_count;
static croc_site *own_sites[MOST_DEVICES];

static _Thread_local int chosen_ordinal;
static _Thread_local croc_site *entered;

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

int croc_site_count(void *library, int *device_count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)library;
    pthread_once(&once, list_devices);
    *device_count = (int)listed_count;
    return 0;
}

int croc_site_count_gpus(void) {
    int count = 0;
    croc_site_count(NULL, &count);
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

int croc_site_describe(croc_device *device) {
    croc_site *site = device->place.context;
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
        error = croc_cl.get_device_info(site->id, queries[i].name, queries[i].bytes, queries[i].value, NULL);
    }
    snprintf(device->target, sizeof device->target, "opencl");
    device->module_suffix = "";
    /* What suits a vendor's GPUs does not suit its processors. */
    device->vendor = kind & CL_DEVICE_TYPE_CPU ? "" : vendor_named(vendor);
    device->is_processor = kind & CL_DEVICE_TYPE_CPU;
    device->max_threads = (uint32_t)threads;
    device->shared_bytes = (uint32_t)shared_bytes;
    device->has_f16 = strstr(extensions, "cl_khr_fp16");
    device->has_f64 = strstr(extensions, "cl_khr_fp64");
    device->lacks_warps = true;
    device->pool = site;
    return croc_opencl_note(error);
}

static croc_place place_of(croc_site *site, int ordinal) {
    return (croc_place){(uintptr_t)site, ordinal, site};
}

/* Under sites_lock. */
static void forget(croc_site *site) {
    if (!site->context || site->users) {
        return;
    }
    pthread_mutex_lock(&site->device->lock);
    if (!site->device->open_queues) {
        croc_program_drop_all(site);
        croc_spare_drop_all(site->context);
        if (!site->commands) {
            croc_cl.release_context(site->context);
            site->context = NULL;
        }
    }
    pthread_mutex_unlock(&site->device->lock);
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
    for (const croc_site *site = sites; site; site = site->next) {
        holds += site->context == context;
        programs += site->context == context ? site->program_count : 0;
    }
    const croc_spare_census spares = croc_spares_of(context);
    size_t references = references_to(context), own = holds + programs + spares.buffers;
    if (references >= own && references <= own + spares.queues && counts_objects(context, references)) {
        /* In PoCL a buffer holds on to the queue that used it last. */
        croc_spare_drop_all(context);
        return references_to(context) == holds + programs ? RELEASED : HELD;
    }
    return references == holds ? DOUBTFUL : HELD;
}

/* Under sites_lock. Forgets what the program has released, and beyond a limit what it has used least recently. */
static void sweep(size_t most) {
    size_t kept = 0, doubtful = 0;
    for (croc_site *site = sites; site; site = site->next) {
        if (!site->context || site->commands) {
            continue;
        }
        standing found = site->users ? HELD : standing_of(site->context);
        if (kept >= most || found == RELEASED || (found == DOUBTFUL && ++doubtful > MOST_DOUBTFUL)) {
            forget(site);
        }
        kept += site->context != NULL;
    }
}

/* Under sites_lock. */
static croc_device *hold(croc_site *site) {
    static unsigned calls;
    croc_site **link = &sites;
    while (*link != site) {
        link = &(*link)->next;
    }
    *link = site->next;
    site->next = sites;
    sites = site;
    site->users++;
    if (++calls % CALLS_A_SWEEP == 0) {
        sweep(CROC_MOST_SITES);
    }
    return site->device;
}

void croc_opencl_let_go(const croc_device *device) {
    croc_site *site = device->place.context;
    pthread_mutex_lock(&sites_lock);
    site->users--;
    pthread_mutex_unlock(&sites_lock);
}

/* Under sites_lock. Reusing a forgotten site keeps a program that makes many contexts from growing. */
static croc_result settle(cl_device_id id, cl_context context, int ordinal, croc_site **settled) {
    sweep(CROC_MOST_SITES - 1);
    croc_site *site = sites;
    while (site && (site->id != id || site->context)) {
        site = site->next;
    }
    if (!site) {
        site = malloc(sizeof *site);
        if (!site) {
            return croc_fail(CROC_NO_MEMORY, "out of host memory.");
        }
        *site = (croc_site){.id = id, .next = sites};
        const croc_place place = place_of(site, ordinal);
        croc_result result = croc_device_at(&croc_opencl_driver, &place, &site->device);
        if (result) {
            free(site);
            return result;
        }
        sites = site;
    }
    croc_cl.retain_context(context);
    site->context = context;
    *settled = site;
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
    pthread_mutex_lock(&sites_lock);
    croc_site *site = sites;
    while (site && (site->id != id || site->context != context)) {
        site = site->next;
    }
    result = site ? CROC_OK : settle(id, context, 0, &site);
    *device = site ? hold(site) : NULL;
    pthread_mutex_unlock(&sites_lock);
    return result;
}

croc_result croc_opencl_any_device(cl_device_id id, croc_device **device) {
    croc_result result = croc_opencl_bind();
    pthread_mutex_lock(&sites_lock);
    croc_site *site = sites;
    while (site && (site->id != id || !site->context)) {
        site = site->next;
    }
    if (!site && !result) {
        cl_int error = CL_SUCCESS;
        cl_context context = croc_cl.create_context(NULL, 1, &id, NULL, NULL, &error);
        result = error ? check(error, "open the device") : settle(id, context, 0, &site);
        if (!error) {
            croc_cl.release_context(context);
        }
    }
    *device = site ? hold(site) : NULL;
    pthread_mutex_unlock(&sites_lock);
    return result;
}

/* Under sites_lock. */
static int open_own_site(int ordinal) {
    cl_int error = CL_SUCCESS;
    cl_context context = croc_cl.create_context(NULL, 1, &listed[ordinal], NULL, NULL, &error);
    if (error) {
        return croc_opencl_note(error);
    }
    croc_site *site = NULL;
    if (settle(listed[ordinal], context, ordinal, &site) == CROC_OK && site) {
        site->commands = croc_cl.create_queue(context, listed[ordinal], CL_QUEUE_PROFILING_ENABLE, &error);
        own_sites[ordinal] = error ? NULL : site;
    } else {
        error = CL_OUT_OF_HOST_MEMORY;
    }
    croc_cl.release_context(context);
    return croc_opencl_note(error);
}

static int find_own_site(int ordinal, croc_site **site) {
    int count = 0;
    croc_site_count(NULL, &count);
    if (ordinal < 0 || ordinal >= count) {
        return croc_opencl_note(CL_INVALID_DEVICE);
    }
    pthread_mutex_lock(&sites_lock);
    int error = own_sites[ordinal] ? 0 : open_own_site(ordinal);
    *site = own_sites[ordinal];
    pthread_mutex_unlock(&sites_lock);
    return error;
}

croc_result croc_opencl_select(int ordinal, cl_command_queue *commands) {
    croc_site *site = NULL;
    croc_result result = croc_opencl_bind();
    result = result ? result : croc_driver_check(&croc_opencl_driver, find_own_site(ordinal, &site), "open the device");
    if (site) {
        chosen_ordinal = ordinal;
        *commands = site->commands;
    }
    return result;
}

int croc_site_locate(croc_place *place) {
    croc_site *site = NULL;
    int error = find_own_site(chosen_ordinal, &site);
    *place = place_of(site, chosen_ordinal);
    return error;
}

int croc_site_enter(const croc_place *place, croc_place *previous) {
    previous->context = entered;
    entered = place->context;
    return 0;
}

int croc_site_leave(const croc_place *place, const croc_place *previous) {
    (void)place;
    entered = previous->context;
    return 0;
}

int croc_site_line_up(void *stream, cl_command_queue *commands) {
    if (!stream) {
        croc_site *site = entered;
        int error = site ? 0 : find_own_site(chosen_ordinal, &site);
        *commands = site ? site->commands : NULL;
        return error;
    }
    *commands = stream;
    cl_command_queue_properties properties = 0;
    cl_int error = croc_cl.get_queue_info(*commands, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    bool is_unordered = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    return croc_opencl_note(is_unordered ? croc_cl.barrier(*commands, 0, NULL, NULL) : error);
}

void croc_opencl_forget(void) {
    pthread_mutex_lock(&sites_lock);
    for (croc_site *site = sites; site; site = site->next) {
        forget(site);
    }
    pthread_mutex_unlock(&sites_lock);
}
