#include "hip_properties.h"

#include "driver.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct known_device {
    const croc_device *device;
    struct known_device *next;
    _Alignas(8) char properties[1472]; /* the size since HIP 6; HIP 5's is smaller */
} known_device;

static croc_result ask_runtime(const croc_device *device, void *properties) {
    int (*get_properties)(void *properties, int ordinal) = NULL;
    const croc_symbol symbols[] = {
        {"hipGetDevicePropertiesR0600", .slot = (void *)&get_properties, .older_name = "hipGetDeviceProperties"},
        {.name = NULL}};
    void *runtime = dlopen(croc_device_runtime(device).path, RTLD_LAZY | RTLD_NOLOAD);
    if (!runtime || croc_bind_symbols(runtime, symbols)) {
        return croc_fail(CROC_FAILED, "the caller asks for HIP's properties of %s, which is no HIP device.",
                         device->name);
    }
    return croc_driver_check(device->driver, get_properties(properties, device->place.ordinal), "describe the device");
}

static known_device *learn(const croc_device *device, known_device **list) {
    known_device *known = calloc(1, sizeof *known);
    if (!known) {
        croc_fail(CROC_NO_MEMORY, "out of host memory.");
        return NULL;
    }
    if (ask_runtime(device, known->properties) != CROC_OK) {
        free(known);
        return NULL;
    }
    known->device = device;
    known->next = *list;
    return *list = known;
}

const void *croc_hip_properties(const croc_device *device) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static known_device *list;
    pthread_mutex_lock(&lock);
    known_device *known = list;
    while (known && known->device != device) {
        known = known->next;
    }
    known = known ? known : learn(device, &list);
    pthread_mutex_unlock(&lock);
    return known ? known->properties : NULL;
}
