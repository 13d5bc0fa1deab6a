/* Compiles a module of portable kernels with ROCm's code object manager, versions 2 and 3. Signatures and constants are
 * those of amd_comgr.h, whose handles are structs of one 64-bit word. */
#include "driver.h"
#include "portable_args.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KIND_SOURCE = 1, KIND_INCLUDE = 2, KIND_LOG = 5, KIND_EXECUTABLE = 8, LANGUAGE_OPENCL_1_2 = 1 };
enum { STEP_COUNT = 3, ERROR = 1, TEXT_BYTES = 96 };

typedef struct {
    uint64_t word;
} handle;

/* Version 3 numbers the actions anew: source to bitcode, that to an object, and that to an executable. */
static const struct {
    const char *name;
    int actions[STEP_COUNT];
} versions[] = {{"libamd_comgr.so.3", {2, 4, 7}}, {"libamd_comgr.so.2", {2, 6, 9}}};

static struct {
    const int *actions; /* NULL until the library is bound */
    int (*create_data)(int kind, handle *data);
    int (*set_data)(handle data, size_t size, const char *bytes);
    int (*set_data_name)(handle data, const char *name);
    int (*get_data)(handle data, size_t *size, char *bytes);
    int (*release_data)(handle data);
    int (*create_set)(handle *set);
    int (*add_to_set)(handle set, handle data);
    int (*get_from_set)(handle set, int kind, size_t index, handle *data);
    int (*destroy_set)(handle set);
    int (*create_settings)(handle *settings);
    int (*set_isa)(handle settings, const char *name);
    int (*set_language)(handle settings, int language);
    int (*set_logging)(handle settings, bool logs);
    int (*set_options)(handle settings, const char *const *options, size_t count);
    int (*destroy_settings)(handle settings);
    int (*act)(int action, handle settings, handle inputs, handle outputs);
} comgr;

static const croc_symbol symbols[] = {
    {"amd_comgr_create_data", .slot = &comgr.create_data},
    {"amd_comgr_set_data", .slot = &comgr.set_data},
    {"amd_comgr_set_data_name", .slot = &comgr.set_data_name},
    {"amd_comgr_get_data", .slot = &comgr.get_data},
    {"amd_comgr_release_data", .slot = &comgr.release_data},
    {"amd_comgr_create_data_set", .slot = &comgr.create_set},
    {"amd_comgr_data_set_add", .slot = &comgr.add_to_set},
    {"amd_comgr_action_data_get_data", .slot = &comgr.get_from_set},
    {"amd_comgr_destroy_data_set", .slot = &comgr.destroy_set},
    {"amd_comgr_create_action_info", .slot = &comgr.create_settings},
    {"amd_comgr_action_info_set_isa_name", .slot = &comgr.set_isa},
    {"amd_comgr_action_info_set_language", .slot = &comgr.set_language},
    {"amd_comgr_action_info_set_logging", .slot = &comgr.set_logging},
    {"amd_comgr_action_info_set_option_list", .slot = &comgr.set_options},
    {"amd_comgr_destroy_action_info", .slot = &comgr.destroy_settings},
    {"amd_comgr_do_action", .slot = &comgr.act},
    {.name = NULL},
};

/* The one that HIP has loaded comes first, since two copies of LLVM may not get along. */
static void bind_comgr(void) {
    enum { COUNT = sizeof versions / sizeof *versions };
    for (int i = 0; i < 2 * COUNT && !comgr.actions; i++) {
        void *library = croc_open_library(versions[i % COUNT].name, RTLD_LAZY | (i < COUNT ? RTLD_NOLOAD : 0));
        comgr.actions = library && !croc_bind_symbols(library, symbols) ? versions[i % COUNT].actions : NULL;
    }
}

static int add_text(handle set, int kind, const char *name, const char *text) {
    handle data;
    int error = comgr.create_data(kind, &data);
    if (error) {
        return error;
    }
    error = comgr.set_data(data, strlen(text), text);
    error = error ? error : comgr.set_data_name(data, name);
    error = error ? error : comgr.add_to_set(set, data);
    comgr.release_data(data);
    return error;
}

static int add_sources(handle set, const croc_compilation *job) {
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "#define ACC_%s\n#include \"%s.c\"\n", job->accumulator, job->module);
    int error = add_text(set, KIND_SOURCE, "module.c", text);
    for (const char *name = job->files; *name && !error; name = croc_next_string(croc_next_string(name))) {
        error = add_text(set, KIND_INCLUDE, name, croc_next_string(name));
    }
    return error;
}

/* The set's first item of a kind, with a null after it, for the caller to free. NULL if there is none. */
static char *copy_of(handle set, int kind, size_t *size) {
    handle data;
    if (comgr.get_from_set(set, kind, 0, &data)) {
        return NULL;
    }
    char *bytes = comgr.get_data(data, size, NULL) ? NULL : calloc(*size + 1, 1);
    if (bytes && comgr.get_data(data, size, bytes)) {
        free(bytes);
        bytes = NULL;
    }
    comgr.release_data(data);
    return bytes;
}

static void quote_first_error(handle set, croc_compilation *job) {
    size_t size = 0;
    char *log = copy_of(set, KIND_LOG, &size);
    const char *error = log ? strcasestr(log, "error") : NULL;
    if (error) {
        snprintf(job->fault, sizeof job->fault, "comgr says '%.*s'", (int)strcspn(error, "\n"), error);
    }
    free(log);
}

/* comgr knows no C, but hands options to clang after its own. The macro keeps out the OpenCL header that it may add. */
static int set_options(handle settings, size_t step) {
    char group[TEXT_BYTES];
    snprintf(group, sizeof group, "amdgpu-flat-work-group-size=%d,%d", CROC_PORTABLE_THREADS, CROC_PORTABLE_THREADS);
    const char *const options[] = {"-O2",
                                   "-xc",
                                   "-std=c11",
                                   "-ffreestanding",
                                   "-fno-math-errno",
                                   "-nogpulib",
                                   "-D_OPENCL_BASE_H_",
                                   "-Xclang",
                                   "-default-function-attr",
                                   "-Xclang",
                                   group};
    const size_t counts[STEP_COUNT] = {sizeof options / sizeof *options, 1, 0};
    return comgr.set_options(settings, options, counts[step]);
}

static void run_steps(handle settings, croc_compilation *job) {
    handle sets[STEP_COUNT + 1];
    size_t made = 0;
    while (made <= STEP_COUNT && !comgr.create_set(&sets[made])) {
        made++;
    }
    int error = made > STEP_COUNT ? add_sources(sets[0], job) : ERROR;
    for (size_t step = 0; step < STEP_COUNT && !error; step++) {
        error = set_options(settings, step);
        error = error ? error : comgr.act(comgr.actions[step], settings, sets[step], sets[step + 1]);
        if (error) {
            quote_first_error(sets[step + 1], job);
        }
    }
    job->image = error ? NULL : copy_of(sets[STEP_COUNT], KIND_EXECUTABLE, &job->image_bytes);
    while (made > 0) {
        comgr.destroy_set(sets[--made]);
    }
}

static void compile(croc_compilation *job) {
    bind_comgr();
    snprintf(job->fault, sizeof job->fault, comgr.actions ? "comgr fails" : "ROCm's libamd_comgr cannot be loaded");
    handle settings;
    if (!comgr.actions || comgr.create_settings(&settings)) {
        return;
    }
    char isa[TEXT_BYTES];
    snprintf(isa, sizeof isa, "amdgcn-amd-amdhsa--%s", job->target);
    if (comgr.set_isa(settings, isa)) {
        snprintf(job->fault, sizeof job->fault, "this ROCm's comgr does not know the GPU");
    } else if (!comgr.set_language(settings, LANGUAGE_OPENCL_1_2) && !comgr.set_logging(settings, true)) {
        run_steps(settings, job);
    }
    comgr.destroy_settings(settings);
}

/* One at a time, for all devices: comgr sets LLVM's global options, and older versions take no lock for that. */
void croc_comgr_compile(croc_compilation *job) {
    static pthread_mutex_t compiling = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&compiling);
    compile(job);
    pthread_mutex_unlock(&compiling);
}
