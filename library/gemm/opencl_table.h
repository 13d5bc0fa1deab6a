/* Which table an OpenCL device gets, and which of its rows. */
#ifndef CROC_OPENCL_TABLE_H
#define CROC_OPENCL_TABLE_H

#include "catalog.h"

/* The first table in the device's folder among: the words of its name, fewer and fewer of them, and its vendor. So
 * "NVIDIA H100 PCIe" tries opencl-nvidia-h100-pcie, opencl-nvidia-h100 and opencl-nvidia. A processor
 * tries opencl-cpu alone. Failing all, the default. */
void croc_opencl_table_find(const croc_device *device, char target[CROC_TABLE_TARGET_BYTES]);

/* Drops the kernels that are beyond the device, with their exact rows. */
void croc_opencl_table_trim(const croc_device *device, croc_catalog *catalog);

#endif
