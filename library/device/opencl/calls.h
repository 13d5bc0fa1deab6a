/* The ICD loader's functions, and how their errors become a driver's. */
#ifndef CROC_OPENCL_CALLS_H
#define CROC_OPENCL_CALLS_H

#include "driver.h"
#include "opencl.h"

typedef struct {
    __typeof__(clGetPlatformIDs) *get_platforms;
    __typeof__(clGetDeviceIDs) *get_devices;
    __typeof__(clGetDeviceInfo) *get_device_info;
    __typeof__(clCreateContext) *create_context;
    __typeof__(clGetContextInfo) *get_context_info;
    __typeof__(clRetainContext) *retain_context;
    __typeof__(clReleaseContext) *release_context;
    __typeof__(clCreateCommandQueue) *create_queue;
    __typeof__(clGetCommandQueueInfo) *get_queue_info;
    __typeof__(clFinish) *finish;
    __typeof__(clEnqueueBarrierWithWaitList) *barrier;
    __typeof__(clEnqueueMarkerWithWaitList) *marker;
    __typeof__(clCreateBuffer) *create_buffer;
    __typeof__(clGetMemObjectInfo) *get_buffer_info;
    __typeof__(clReleaseMemObject) *release_buffer;
    __typeof__(clEnqueueCopyBuffer) *copy_line;
    __typeof__(clEnqueueReadBuffer) *read_line;
    __typeof__(clFlush) *flush;
    __typeof__(clEnqueueWriteBuffer) *write_line;
    __typeof__(clEnqueueMapBuffer) *map;
    __typeof__(clEnqueueUnmapMemObject) *unmap;
    __typeof__(clWaitForEvents) *await;
    __typeof__(clReleaseEvent) *release_event;
    __typeof__(clCreateProgramWithSource) *program_of_source;
    __typeof__(clCreateProgramWithBinary) *program_of_binary;
    __typeof__(clBuildProgram) *build_program;
    __typeof__(clGetProgramInfo) *get_program_info;
    __typeof__(clGetProgramBuildInfo) *get_build_info;
    __typeof__(clReleaseProgram) *release_program;
    __typeof__(clCreateKernel) *create_kernel;
    __typeof__(clSetKernelArg) *set_argument;
    __typeof__(clEnqueueNDRangeKernel) *launch;
    __typeof__(clReleaseKernel) *release_kernel;
} croc_opencl_calls;

extern croc_opencl_calls croc_cl;
extern const char *const croc_opencl_libraries[];

/* Binds the loader, whatever the process's runtime is. Without one, it says why. */
croc_result croc_opencl_bind(void);

/* Keeps a failure for croc_opencl_take_error, and returns it as croc_driver's functions do. */
int croc_opencl_note(cl_int error);
const char *croc_opencl_explain(int error);

#endif
