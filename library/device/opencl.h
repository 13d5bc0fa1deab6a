/* What the OpenCL binding has beyond device.h. The loader is bound with dlopen, so nothing links it. */
#ifndef CROC_OPENCL_H
#define CROC_OPENCL_H

#include "device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

croc_result croc_opencl_id_of(cl_command_queue commands, cl_device_id *id);

/* The device of a command queue, within the queue's context. A croc_queue on it takes that queue as its stream, and
 * needs no croc_device_enter. It is good until croc_opencl_let_go. */
croc_result croc_opencl_device(cl_command_queue commands, croc_device **device);

/* The same, within any context that has it, or else a new one. */
croc_result croc_opencl_any_device(cl_device_id id, croc_device **device);

/* The device's kernels and workspace stay for later calls, until the program is seen to have released its context. */
void croc_opencl_let_go(const croc_device *device);

/* Chooses the device that croc_device_current gives this thread, in a context of the library's own. `commands` receives
 * the queue that a null stream stands for. Devices count from 0 across all platforms, the GPUs first. */
croc_result croc_opencl_select(int ordinal, cl_command_queue *commands);

/* False, with no message, unless it is a buffer of the queue's context. */
bool croc_opencl_size(const croc_queue *queue, cl_mem buffer, size_t *bytes);

/* The address that stands for the buffer's first byte, until it is revoked. Only kernels and copies can use it.
 *
 * An array of pointers cannot hold such addresses. It holds distances in bytes instead, and its view's offset is the
 * address that they count from. */
croc_result croc_opencl_lend(cl_mem buffer, uint64_t *address);
void croc_opencl_revoke(uint64_t address);

/* The buffer that an address lies in or near, and its distance from the start. NULL if none is lent there. */
cl_mem croc_opencl_buffer_at(uint64_t address, int64_t *distance);

/* Has the calling thread's launches make events, until its next croc_opencl_mark. */
void croc_opencl_watch(void);

/* Gives the caller an event that completes with all that is queued. After croc_opencl_watch it is the last launch's, if
 * there was one, and so has that kernel's times. A null `event` only ends the watch. */
croc_result croc_opencl_mark(const croc_queue *queue, cl_event *event);

/* OpenCL's code for the calling thread's last failure, or CL_SUCCESS. Reading clears it. */
cl_int croc_opencl_take_error(void);

/* Releases the kernels, workspace and contexts of all devices that are not in use. */
void croc_opencl_forget(void);

#endif
