#include "preload.h"

#include "catalog.h"
#include "portable.h"

static croc_result load(croc_device *device, croc_function *function, void *state) {
    (void)state;
    croc_result result =
        croc_device_can_accumulate(device, function->accumulator) ? croc_device_load(device, function) : CROC_OK;
    return result == CROC_DAMAGED ? CROC_OK : result;
}

croc_result croc_preload(croc_device *device) {
    croc_result result = croc_catalog_visit(device, load, NULL);
    return result ? result : croc_portable_visit(device, load, NULL);
}
