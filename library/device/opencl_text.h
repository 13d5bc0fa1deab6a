/* The part of the OpenCL binding that C++ can include. */
#ifndef CROC_OPENCL_TEXT_H
#define CROC_OPENCL_TEXT_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CROC_DEVICE_TEXT_BYTES = 16384 };

/* One of a device's strings. It is empty if there is none. */
void croc_opencl_device_text(cl_device_id id, cl_device_info name, char text[CROC_DEVICE_TEXT_BYTES]);

#ifdef __cplusplus
}
#endif
#endif
