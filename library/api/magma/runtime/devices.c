/* The devices, and what the library says of itself. */
#include "devices.h"
#include "magma_auxiliary.h"
#include "minmax.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const croc_driver *bind_and_count(int *device_count) {
    const croc_driver *driver = croc_driver_bind();
    if (driver == &croc_opencl_driver) {
        croc_fail(CROC_FAILED, "MAGMA's routines do not run on OpenCL. Unset CROCBLAS_RUNTIME, or give hip or cuda.");
        return NULL;
    }
    return driver && croc_staging_bind(driver, device_count) == CROC_OK ? driver : NULL;
}

const croc_driver *magma_driver(void) {
    return bind_and_count(&(int){0});
}

croc_device *magma_current_device(void) {
    croc_device *device = NULL;
    return magma_driver() && croc_device_current(&device) == CROC_OK ? device : NULL;
}

croc_device *magma_select_device(int ordinal) {
    const croc_driver *driver = magma_driver();
    return driver && croc_staging_select(driver, ordinal) == CROC_OK ? magma_current_device() : NULL;
}

void magma_version(magma_int_t *major, magma_int_t *minor, magma_int_t *micro) {
    magma_int_t *const parts[] = {major, minor, micro};
    const magma_int_t values[] = {MAGMA_VERSION_MAJOR, MAGMA_VERSION_MINOR, MAGMA_VERSION_MICRO};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (parts[i]) {
            *parts[i] = values[i];
        }
    }
}

void magma_print_environment(void) {
    printf("%% MAGMA %d.%d.%d, as crocBLAS %s provides it, with 32-bit integers.\n", MAGMA_VERSION_MAJOR,
           MAGMA_VERSION_MINOR, MAGMA_VERSION_MICRO, CROC_VERSION);
    int count = 0;
    const croc_driver *driver = bind_and_count(&count);
    if (!driver) {
        return;
    }
    const croc_runtime runtime = croc_driver_runtime(driver);
    printf("%% runtime: %s, version %d\n", runtime.path, runtime.version);
    for (int ordinal = 0; ordinal < count; ordinal++) {
        croc_device *device = NULL;
        if (croc_staging_choose((uint32_t)ordinal, &device) == CROC_OK) {
            printf("%% device %d: %s, %s, %u compute units\n", ordinal, device->name, device->target, device->units);
        }
    }
}

static int count_devices(int most) {
    int count = 0;
    return bind_and_count(&count) && most > 0 ? (int)croc_min(count, most) : 0;
}

void magma_getdevices(magma_device_t *devices, magma_int_t room, magma_int_t *count) {
    *count = count_devices(room);
    for (magma_device_t device = 0; device < *count; device++) {
        devices[device] = device;
    }
}

magma_int_t magma_num_gpus(void) {
    const char *text = getenv("MAGMA_NUM_GPUS");
    if (!text || !*text) {
        return 1;
    }
    char *end = NULL;
    long wanted = strtol(text, &end, 10);
    int most = count_devices(MagmaMaxGPUs);
    bool is_number = !*end && wanted >= 1;
    if (is_number && wanted <= most) {
        return (magma_int_t)wanted;
    }
    int given = is_number && most > 1 ? most : 1;
    croc_fail(CROC_FAILED, "MAGMA_NUM_GPUS is '%s', and %d devices can be used. Going on with %d.", text, most, given);
    return given;
}

void magma_getdevice(magma_device_t *device) {
    *device = magma_queue_get_device(NULL);
}

void magma_setdevice(magma_device_t device) {
    magma_select_device(device);
}

/* An AMD target ends in two hexadecimal digits, so gfx90a is 910, as HIP's gcnArch has it. */
magma_int_t magma_getdevice_arch(void) {
    const croc_device *device = magma_current_device();
    if (!device) {
        return 0;
    }
    const char *digits = device->target + strcspn(device->target, "0123456789");
    if (device->driver == &croc_cuda_driver) {
        return (magma_int_t)strtol(digits, NULL, 10) * 10;
    }
    long code = strtol(digits, NULL, 16);
    return (magma_int_t)((code >> 12) * 1000 + (code >> 8 & 15) * 100 + (code >> 4 & 15) * 10 + (code & 15));
}

magma_int_t magma_getdevice_multiprocessor_count(void) {
    const croc_device *device = magma_current_device();
    return device ? (magma_int_t)device->units : 0;
}
