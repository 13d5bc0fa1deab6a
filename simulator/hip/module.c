#include "module.h"

#include "stream.h"

#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_functions(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const function *)left)->kernel;
    uintptr_t b = (uintptr_t)((const function *)right)->kernel;
    return (a > b) - (a < b);
}

static void withdraw_function(const void *slot, VISIT visit, int depth) {
    (void)visit;
    (void)depth;
    handle_remove(*(function *const *)slot);
}

void module_release(module *released) {
    if (--released->references == 0) {
        tdestroy(released->functions, free);
        free(released);
    }
}

static void discard(module *unloaded) {
    twalk(unloaded->functions, withdraw_function);
    if (unloaded->image) {
        heap_end_life(unloaded->image);
    }
    sim_module_free(unloaded->code);
    unloaded->code = NULL;
    module_release(unloaded);
}

void module_unload(module *unloaded) {
    handle_remove(unloaded);
    queue_run_device(unloaded->device);
    discard(unloaded);
}

hipError_t module_load(device *owner, const sim_arch *fallback, const void *bytes, size_t size, const char *origin,
                       module **result) {
    static const hipError_t statuses[] = {[SIM_NOT_A_CODE_OBJECT] = hipErrorInvalidImage,
                                          [SIM_WRONG_TARGET] = hipErrorNoBinaryForGpu,
                                          [SIM_OUT_OF_MEMORY] = hipErrorOutOfMemory};
    if (fault_due(FAULT_LOAD)) {
        return hipErrorSharedObjectInitFailed;
    }
    module *made = malloc(sizeof *made);
    if (!made) {
        return hipErrorOutOfMemory;
    }
    *made = (module){.references = 1, .device = owner};
    sim_error error;
    sim_load_status status = bundle_load(owner->arch, bytes, size, &made->code, &error);
    if (status == SIM_WRONG_TARGET && fallback) {
        status = bundle_load(fallback, bytes, size, &made->code, &error);
    }
    if (status != SIM_LOADED) {
        note("cannot load %s: %s", origin, error.text);
        free(made);
        return statuses[status];
    }
    uint64_t base = 0;
    uint64_t image_bytes = 0;
    sim_module_image(made->code, &base, &image_bytes);
    made->image = heap_adopt(owner, MEMORY_MODULE, (void *)(uintptr_t)base, image_bytes);
    if (!made->image || !handle_add(made, HANDLE_MODULE)) {
        discard(made);
        return hipErrorOutOfMemory;
    }
    *result = made;
    return hipSuccess;
}

hipError_t module_function(module *parent, const char *name, function **result) {
    function key = {.module = parent, .kernel = sim_module_kernel(parent->code, name)};
    if (!key.kernel) {
        return hipErrorNotFound;
    }
    function **known = (function **)tfind(&key, &parent->functions, compare_functions);
    if (known) {
        *result = *known;
        return hipSuccess;
    }
    function *made = malloc(sizeof *made);
    if (!made) {
        return hipErrorOutOfMemory;
    }
    *made = key;
    if (!handle_add(made, HANDLE_FUNCTION) || !tsearch(made, &parent->functions, compare_functions)) {
        handle_remove(made);
        free(made);
        return hipErrorOutOfMemory;
    }
    *result = made;
    return hipSuccess;
}

hipError_t module_variable(const module *parent, const char *name, region *result) {
    uint64_t address = 0;
    uint64_t bytes = 0;
    bool found = sim_module_global(parent->code, name, &address, &bytes);
    *result = region_of((void *)(uintptr_t)address, bytes);
    return found ? hipSuccess : hipErrorNotFound;
}

static hipError_t load_file(hipModule_t *result, const char *path) {
    struct stat about;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return hipErrorFileNotFound;
    }
    size_t size = fstat(file, &about) == 0 ? (size_t)about.st_size : 0;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (bytes == MAP_FAILED) {
        note("cannot load %s: it is empty, or not a plain file", path);
        return hipErrorInvalidImage;
    }
    hipError_t status = module_load(current_device(), NULL, bytes, size, path, result);
    munmap(bytes, size);
    return status;
}

hipError_t hipModuleLoad(hipModule_t *result, const char *path) {
    return leave(!enter() ? hipErrorNoDevice : result && path ? load_file(result, path) : hipErrorInvalidValue);
}

hipError_t hipModuleLoadData(hipModule_t *result, const void *image) {
    return leave(!enter()          ? hipErrorNoDevice
                 : result && image ? module_load(current_device(), NULL, image, SIZE_MAX, "a module in memory", result)
                                   : hipErrorInvalidValue);
}

/* HIP ignores the options too: they are for a compiler, and a code object is compiled already. */
hipError_t hipModuleLoadDataEx(hipModule_t *result, const void *image, unsigned count, const int *options,
                               void *const *values) {
    (void)count;
    (void)options;
    (void)values;
    return hipModuleLoadData(result, image);
}

hipError_t hipModuleUnload(hipModule_t unloaded) {
    if (!enter() || !handle_is(unloaded, HANDLE_MODULE)) {
        return leave(hipErrorInvalidHandle);
    }
    module_unload(unloaded);
    return leave(hipSuccess);
}

static hipError_t check_lookup(const module *parent, const char *name) {
    return !handle_is(parent, HANDLE_MODULE) ? hipErrorInvalidHandle : name ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipModuleGetFunction(hipFunction_t *result, hipModule_t parent, const char *name) {
    hipError_t status = enter() && result ? check_lookup(parent, name) : hipErrorInvalidValue;
    return leave(status ? status : module_function(parent, name, result));
}

hipError_t hipModuleGetGlobal(void **address, size_t *bytes, hipModule_t parent, const char *name) {
    region variable;
    hipError_t status = enter() ? check_lookup(parent, name) : hipErrorNoDevice;
    status = status ? status : module_variable(parent, name, &variable);
    if (!status) {
        give((void *)address, (const void *)&variable.start, sizeof *address);
        give(bytes, &variable.width, sizeof *bytes);
    }
    return leave(status);
}
