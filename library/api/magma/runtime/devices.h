/* The runtime and the device on which MAGMA's routines run. Each function gives NULL after a message if there is none.
 */
#ifndef CROC_MAGMA_DEVICES_H
#define CROC_MAGMA_DEVICES_H

#include "staging.h"

/* HIP or CUDA. */
const croc_driver *magma_driver(void);

croc_device *magma_current_device(void);

/* Makes a device current. */
croc_device *magma_select_device(int ordinal);

#endif
