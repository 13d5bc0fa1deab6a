/* The devices that the process has used. */
#include "driver.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* HIP takes fewer than 2^32 threads a launch, and a workgroup has at most 1,024. */
enum { MAX_GROUPS = (1 << 22) - 1, LEAST_TEST_LIMIT = 16 };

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

static const char *way_to_libraries = "";

void croc_set_way_to_libraries(const char *way) {
    way_to_libraries = way;
}

void *croc_open_library(const char *name, int flags) {
    void *library = dlopen(name, flags);
    char path[PATH_MAX];
    bool has_path = snprintf(path, sizeof path, "%s/%s%s", library_folder, way_to_libraries, name) < PATH_MAX;
    return library || !has_path || !*library_folder ? library : dlopen(path, flags);
}

static char *catalog_folder(void) {
    const char *chosen = secure_getenv("CROCBLAS_CATALOG");
    if (chosen && *chosen) {
        return strdup(chosen);
    }
    char *folder = NULL;
    return asprintf(&folder, "%s/%srocblas/library", library_folder, way_to_libraries) < 0 ? NULL : folder;
}

static croc_result set_limits(croc_device *device) {
    device->max_extent = CROC_MAX_EXTENT;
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
    pthread_mutex_init(&device->allocator.lock, NULL);
    devices = device;
    return CROC_OK;
}

croc_result croc_device_at(const croc_driver *driver, const croc_place *place, croc_device **device) {
    pthread_mutex_lock(&devices_lock);
    croc_device *known = devices;
    while (known && (known->driver != driver || known->place.id != place->id)) {
        known = known->next;
    }
    croc_result result = known ? CROC_OK : add_device(driver, place);
    if (!result) {
        *device = known ? known : devices;
    }
    pthread_mutex_unlock(&devices_lock);
    return result;
}

croc_result croc_device_current(croc_device **device) {
    *device = NULL;
    const croc_driver *driver = croc_driver_bind();
    if (!driver) {
        return CROC_FAILED;
    }
    int mode = croc_capture_relax(driver);
    croc_place place = {0};
    croc_result result = croc_driver_check(driver, driver->locate(&place), "find the current device");
    result = result ? result : croc_device_at(driver, &place, device);
    croc_capture_restore(driver, mode);
    return result;
}

bool croc_device_can_accumulate(const croc_device *device, croc_type accumulator) {
    return !device->driver->build || device->has_f64 || (accumulator != CROC_F64 && accumulator != CROC_C64);
}

croc_result croc_device_enter(const croc_device *device, croc_place *previous) {
    return croc_driver_check(device->driver, device->driver->enter(&device->place, previous),
                             "switch to the handle's device");
}

void croc_device_leave(const croc_device *device, const croc_place *previous) {
    croc_driver_check(device->driver, device->driver->leave(&device->place, previous),
                      "switch back to the caller's device");
}

croc_runtime croc_driver_runtime(const croc_driver *driver) {
    croc_runtime runtime = {"unknown", 0};
    driver->get_version(&runtime.version);
    void *address = NULL;
    memcpy((void *)&address, (const void *)&driver->get_version, sizeof address);
    Dl_info library;
    if (driver->build) {
        runtime.path = driver->libraries[0];
    } else if (dladdr(address, &library)) {
        runtime.path = library.dli_fname;
    }
    return runtime;
}

croc_runtime croc_device_runtime(const croc_device *device) {
    return croc_driver_runtime(device->driver);
}

croc_result croc_device_map(const croc_device *device, const croc_tensor *tensor, croc_tensor_map *map) {
    const croc_driver *driver = device->driver;
    return croc_driver_check(driver, driver->map ? driver->map(tensor, map) : DRIVER_NOT_SUPPORTED,
                             "make a tensor map");
}
