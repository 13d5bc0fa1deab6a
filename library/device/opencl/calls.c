#include "calls.h"

#include <dlfcn.h>

croc_opencl_calls croc_cl;

const char *const croc_opencl_libraries[] = {"libOpenCL.so.1", NULL};

static const croc_symbol symbols[] = {
    {"clGetPlatformIDs", .slot = &croc_cl.get_platforms},
    {"clGetDeviceIDs", .slot = &croc_cl.get_devices},
    {"clGetDeviceInfo", .slot = &croc_cl.get_device_info},
    {"clCreateContext", .slot = &croc_cl.create_context},
    {"clGetContextInfo", .slot = &croc_cl.get_context_info},
    {"clRetainContext", .slot = &croc_cl.retain_context},
    {"clReleaseContext", .slot = &croc_cl.release_context},
    {"clCreateCommandQueue", .slot = &croc_cl.create_queue},
    {"clGetCommandQueueInfo", .slot = &croc_cl.get_queue_info},
    {"clFinish", .slot = &croc_cl.finish},
    {"clEnqueueBarrierWithWaitList", .slot = &croc_cl.barrier},
    {"clEnqueueMarkerWithWaitList", .slot = &croc_cl.marker},
    {"clCreateBuffer", .slot = &croc_cl.create_buffer},
    {"clGetMemObjectInfo", .slot = &croc_cl.get_buffer_info},
    {"clReleaseMemObject", .slot = &croc_cl.release_buffer},
    {"clEnqueueCopyBuffer", .slot = &croc_cl.copy_line},
    {"clEnqueueReadBuffer", .slot = &croc_cl.read_line},
    {"clFlush", .slot = &croc_cl.flush},
    {"clEnqueueWriteBuffer", .slot = &croc_cl.write_line},
    {"clEnqueueMapBuffer", .slot = &croc_cl.map},
    {"clEnqueueUnmapMemObject", .slot = &croc_cl.unmap},
    {"clWaitForEvents", .slot = &croc_cl.await},
    {"clReleaseEvent", .slot = &croc_cl.release_event},
    {"clCreateProgramWithSource", .slot = &croc_cl.program_of_source},
    {"clCreateProgramWithBinary", .slot = &croc_cl.program_of_binary},
    {"clBuildProgram", .slot = &croc_cl.build_program},
    {"clGetProgramInfo", .slot = &croc_cl.get_program_info},
    {"clGetProgramBuildInfo", .slot = &croc_cl.get_build_info},
    {"clReleaseProgram", .slot = &croc_cl.release_program},
    {"clCreateKernel", .slot = &croc_cl.create_kernel},
    {"clSetKernelArg", .slot = &croc_cl.set_argument},
    {"clEnqueueNDRangeKernel", .slot = &croc_cl.launch},
    {"clReleaseKernel", .slot = &croc_cl.release_kernel},
    {.name = NULL},
};

static const char *missing;
static _Thread_local cl_int last_error;

static void bind_loader(void) {
    void *library = dlopen(croc_opencl_libraries[0], RTLD_LAZY);
    missing = library ? croc_bind_symbols(library, symbols) : croc_opencl_libraries[0];
}

croc_result croc_opencl_bind(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, bind_loader);
    return missing ? croc_fail(CROC_FAILED, "cannot find %s. Install a loader for OpenCL 1.2 or newer.", missing)
                   : CROC_OK;
}

int croc_opencl_note(cl_int error) {
    if (error) {
        last_error = error;
    }
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ? DRIVER_OUT_OF_MEMORY : error;
}

cl_int croc_opencl_take_error(void) {
    cl_int error = last_error;
    last_error = CL_SUCCESS;
    return error;
}

const char *croc_opencl_explain(int error) {
    static const struct {
        int error;
        const char *meaning;
    } meanings[] = {
        {DRIVER_OUT_OF_MEMORY, "out of memory"},
        {DRIVER_NOT_SUPPORTED, "the OpenCL binding has no such operation"},
        {CL_OUT_OF_RESOURCES, "the device is out of resources"},
        {CL_INVALID_DEVICE, "there is no such OpenCL device"},
        {CL_INVALID_CONTEXT, "a buffer belongs to another context"},
        {CL_INVALID_COMMAND_QUEUE, "that is no command queue"},
        {CL_INVALID_MEM_OBJECT, "an operand is not in an OpenCL buffer"},
        {CL_INVALID_OPERATION, "OpenCL has no arrays of pointers, so use the strided form"},
        {CL_INVALID_WORK_GROUP_SIZE, "the device cannot run so large a workgroup"},
    };
    for (size_t i = 0; i < sizeof meanings / sizeof *meanings; i++) {
        if (meanings[i].error == error) {
            return meanings[i].meaning;
        }
    }
    return "OpenCL has refused it";
}
