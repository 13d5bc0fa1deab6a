/* The devices that the process has used, and the modules loaded on each. */
#include "driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* HIP takes fewer than 2^32 threads a launch, and a workgroup has at most 1,024. */
enum { MAX_GROUPS = (1 << 22) - 1, LEAST_TEST_LIMIT = 16 };

typedef struct croc_module {
    const char *file;
    void *loaded;
    struct croc_module *next;
} croc_module;

static pthread_mutex_t devices_lock = PTHREAD_MUTEX_INITIALIZER;
static croc_device *devices;
static char library_folder[PATH_MAX];

/* At load time, since the loader's path may be relative to a folder that the program then leaves. */
__attribute__((constructor)) static void find_library_folder(void) {
    Dl_info library;
    if (dladdr(library_folder, &library) && realpath(library.dli_fname, library_folder)) {
        *strrchr(library_folder, '/') = '\0';
    }
}

static char *catalog_folder(void) {
    const char *chosen = secure_getenv("CROCBLAS_CATALOG");
    if (chosen && *chosen) {
        return strdup(chosen);
    }
    char *folder = NULL;
    return asprintf(&folder, "%s/rocblas/library", library_folder) < 0 ? NULL : folder;
}

static croc_result set_limits(croc_device *device) {
    device->max_extent = CROC_GEMM_MAX_EXTENT;
    device->max_items = INT32_MAX;
    device->max_groups = MAX_GROUPS;
    const char *text = getenv("CROCBLAS_TEST_LIMIT");
    if (!text || !*text) {
        return CROC_OK;
    }
    char *end = NULL;
    long limit = strtol(text, &end, 10);
    if (*end || limit < LEAST_TEST_LIMIT || limit > MAX_GROUPS) {
        return croc_fail(CROC_FAILED, "CROCBLAS_TEST_LIMIT is '%s'. Unset it, or give a number from %d to %d.", text,
                         LEAST_TEST_LIMIT, MAX_GROUPS);
    }
    device->max_extent = device->max_items = (uint32_t)limit;
    device->max_groups = (uint32_t)limit / LEAST_TEST_LIMIT;
    return CROC_OK;
}

static croc_result add_device(const croc_driver *driver, const croc_place *place) {
    croc_device *device = malloc(sizeof *device);
    char *folder = catalog_folder();
    croc_result result = CROC_NO_MEMORY;
    if (device && folder) {
        *device = (croc_device){.folder = folder, .driver = driver, .place = *place, .next = devices};
        result = croc_driver_check(driver, driver->describe(device), "read the device's properties");
        result = result ? result : set_limits(device);
    } else {
        croc_fail(result, "out of host memory.");
    }
    if (result) {
        free(device);
        free(folder);
        return result;
    }
    pthread_mutex_init(&device->lock, NULL);
    devices = device;
    return CROC_OK;
}

croc_result croc_device_current(croc_device **device) {
    const croc_driver *driver = croc_driver_bind();
    if (!driver) {
        return CROC_FAILED;
    }
    int mode = croc_capture_relax(driver);
    croc_place place = {0};
    croc_result result = croc_driver_check(driver, driver->locate(&place), "find the current device");
    pthread_mutex_lock(&devices_lock);
    croc_device *known = devices;
    while (known && known->place.id != place.id) {
        known = known->next;
    }
    if (!result && !known) {
        result = add_device(driver, &place);
        known = devices;
    }
    pthread_mutex_unlock(&devices_lock);
    croc_capture_restore(driver, mode);
    *device = result ? NULL : known;
    return result;
}

croc_result croc_device_enter(const croc_device *device, croc_place *previous) {
    return croc_driver_check(device->driver, device->driver->enter(&device->place, previous),
                             "switch to the handle's device");
}

void croc_device_leave(const croc_device *device, const croc_place *previous) {
    croc_driver_check(device->driver, device->driver->leave(&device->place, previous),
                      "switch back to the caller's device");
}

static croc_result report_unloadable(const croc_device *device, const croc_function *function, int error,
                                     const char *reason) {
    croc_result result = error == DRIVER_OUT_OF_MEMORY ? CROC_NO_MEMORY : CROC_FAILED;
    croc_fail(result, "cannot load %s from %s/%s: %s. %s", function->symbol ? function->symbol : "kernels",
              device->folder, function->file, reason,
              result == CROC_NO_MEMORY ? "Free some memory." : "Reinstall crocBLAS.");
    return result;
}

static croc_result add_module(croc_device *device, const croc_function *function) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", device->folder, function->file);
    if (access(path, R_OK) != 0) {
        return report_unloadable(device, function, 0, strerror(errno));
    }
    croc_module *module = malloc(sizeof *module);
    int error = module ? device->driver->load_module(&module->loaded, path) : DRIVER_OUT_OF_MEMORY;
    if (error) {
        free(module);
        return report_unloadable(device, function, error, device->driver->explain(error));
    }
    module->file = function->file;
    module->next = device->modules;
    device->modules = module;
    return CROC_OK;
}

static croc_result load_function(croc_device *device, croc_function *function) {
    const croc_module *module = device->modules;
    while (module && strcmp(module->file, function->file) != 0) {
        module = module->next;
    }
    if (!module) {
        croc_result result = add_module(device, function);
        if (result) {
            return result;
        }
        module = device->modules;
    }
    void *loaded = module->loaded;
    int error = function->symbol ? device->driver->get_function(module->loaded, function, &loaded) : 0;
    if (error) {
        return report_unloadable(device, function, error, device->driver->explain(error));
    }
    function->loaded = loaded;
    return CROC_OK;
}

croc_result croc_device_load(croc_device *device, croc_function *function) {
    if (function->loaded) {
        return CROC_OK;
    }
    pthread_mutex_lock(&device->lock);
    int mode = croc_capture_relax(device->driver);
    croc_result result = function->loaded ? CROC_OK : load_function(device, function);
    croc_capture_restore(device->driver, mode);
    pthread_mutex_unlock(&device->lock);
    return result;
}

croc_result croc_device_map(const croc_device *device, const croc_tensor *tensor, croc_tensor_map *map) {
    const croc_driver *driver = device->driver;
    return croc_driver_check(driver, driver->map ? driver->map(tensor, map) : DRIVER_NOT_SUPPORTED,
                             "make a tensor map");
}
