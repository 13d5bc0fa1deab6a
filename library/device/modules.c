/* Loads a device's modules: from the catalog, or for portable kernels that it lacks, from the cache or the compiler. */
#include "driver.h"
#include "kernel_cache.h"
#include "packed_module.h"
#include "seal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct croc_module {
    const char *file;
    void *loaded; /* NULL for generated kernels whose file is lost */
    bool is_compiled;
    void *image; /* a runtime may go on reading what it has loaded from memory */
    struct croc_module *next;
} croc_module;

croc_result croc_device_judge_fault(croc_device *device, const char *file, const char *fault) {
    if (errno == ENOMEM || errno == EMFILE || errno == ENFILE) {
        return croc_fail(CROC_NO_MEMORY, "cannot read %s/%s: %s. Free some memory or close some files, and call again.",
                         device->folder, file, strerror(errno));
    }
    if (!atomic_exchange(&device->has_warned, true)) {
        /* Every build has OpenCL's tables. */
        bool is_opencl = device->driver->build;
        croc_fail(
            CROC_DAMAGED,
            "cannot use %s/%s: %s. Slower kernels will stand in, and may be compiled now. Install crocBLAS anew%s%s.",
            device->folder, file, fault,
            is_opencl ? "" : ", built with -DGPU_TARGETS=", is_opencl ? "" : device->target);
    }
    return CROC_DAMAGED;
}

static void catalog_path(const croc_device *device, const croc_function *function, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", device->folder, function->file);
}

const char *croc_device_check(const croc_device *device, const croc_function *function) {
    char path[PATH_MAX];
    catalog_path(device, function, path);
    return device->driver->build ? NULL : croc_seal_check(path, function->file, function->table_checksum);
}

static croc_result check_load(const croc_device *device, const croc_function *function, int error) {
    if (!error) {
        return CROC_OK;
    }
    croc_succeeds_quietly(device->driver, error);
    bool lacks_memory = error == DRIVER_OUT_OF_MEMORY;
    return croc_fail(lacks_memory ? CROC_NO_MEMORY : CROC_FAILED, "cannot load %s from %s/%s: %s. %s",
                     function->symbol ? function->symbol : "kernels", device->folder, function->file,
                     device->driver->explain(error), lacks_memory ? "Free some memory." : "Update the GPU's runtime.");
}

static croc_result compile(const croc_device *device, const croc_function *function, croc_module *module) {
    const croc_driver *driver = device->driver;
    const croc_bundle *bundle = (function->bundles ? function->bundles : driver->blas_bundles) + driver->language;
    char path[PATH_MAX];
    bool has_cache = croc_cache_path(bundle, function->file, path);
    module->is_compiled = true;
    size_t bytes = 0;
    module->image = has_cache ? croc_cache_fetch(path, function->file, &bytes) : NULL;
    /* A cache that machines share may hold what a newer runtime has made. */
    if (module->image && croc_succeeds_quietly(driver, driver->load_image(&module->loaded, module->image))) {
        return CROC_OK;
    }
    free(module->image);
    module->image = NULL;
    char *files = croc_bundle_unpack(bundle);
    if (!files) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    croc_compilation job = {files, function->module, croc_types[function->accumulator].name, device->target,
                            .image = NULL};
    driver->compile(&job);
    free(files);
    if (!job.image) {
        return croc_fail(CROC_NO_CATALOG, "cannot compile kernels for %s: %s. Build crocBLAS with -DGPU_TARGETS=%s.",
                         device->name, job.fault, device->target);
    }
    if (has_cache) {
        croc_cache_store(path, function->file, job.image, job.image_bytes);
    }
    module->image = job.image;
    return check_load(device, function, driver->load_image(&module->loaded, job.image));
}

static croc_result fill(croc_device *device, const croc_function *function, croc_module *module) {
    char path[PATH_MAX];
    catalog_path(device, function, path);
    errno = 0;
    const char *fault = croc_device_check(device, function);
    fault = fault ? fault : croc_module_unpack(path, &module->image);
    if (!fault) {
        return check_load(device, function,
                          module->image ? device->driver->load_image(&module->loaded, module->image)
                                        : device->driver->load_module(&module->loaded, path));
    }
    croc_result result = croc_device_judge_fault(device, function->file, fault);
    if (result != CROC_DAMAGED) {
        return result;
    }
    return function->module ? compile(device, function, module) : CROC_OK;
}

static croc_result load_function(croc_device *device, croc_function *function) {
    croc_module *module = device->modules;
    while (module && strcmp(module->file, function->file) != 0) {
        module = module->next;
    }
    if (!module) {
        module = malloc(sizeof *module);
        if (!module) {
            return croc_fail(CROC_NO_MEMORY, "out of host memory.");
        }
        *module = (croc_module){function->file, .next = device->modules};
        croc_result result = fill(device, function, module);
        if (result) {
            free(module->image);
            free(module);
            return result;
        }
        device->modules = module;
    }
    void *loaded = module->loaded;
    if (!loaded) {
        return CROC_DAMAGED;
    }
    int error = function->symbol ? device->driver->get_function(module->loaded, function, &loaded) : 0;
    if (!error) {
        function->is_dependent_launch = !module->is_compiled && !function->starts_late;
        function->loaded = loaded;
    }
    return check_load(device, function, error);
}

croc_result croc_device_load(croc_device *device, croc_function *function) {
    if (function->loaded) {
        return CROC_OK;
    }
    pthread_mutex_lock(&device->lock);
    int mode = croc_capture_relax(device->driver);
    croc_result result = CROC_OK;
    if (!function->loaded) {
        result = (device->driver->build ? device->driver->build : load_function)(device, function);
    }
    croc_capture_restore(device->driver, mode);
    pthread_mutex_unlock(&device->lock);
    return result;
}
