#ifndef CROC_PRELOAD_H
#define CROC_PRELOAD_H

#include "device.h"

/* Loads every kernel that the device can run. What must be compiled goes into the disk cache. */
croc_result croc_preload(croc_device *device);

#endif
