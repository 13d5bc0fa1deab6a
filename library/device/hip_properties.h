#ifndef CROC_HIP_PROPERTIES_H
#define CROC_HIP_PROPERTIES_H

#include "device.h"

/* The device's hipDeviceProp_t, in the layout of the process's HIP. It lasts as long as the device. On another runtime,
 * or on failure, this says why and returns NULL. */
const void *croc_hip_properties(const croc_device *device);

#endif
