/* A layer of the OpenCL loader, named in OPENCL_LAYERS, that changes which precisions a device claims. It adds half
 * precision, which our kernels convert without the extension. Under CROCBLAS_TEST_SINGLE_ONLY it claims no extension.
 * It also counts kernels and buffers. */
#define CL_TARGET_OPENCL_VERSION 300
#include "layer.h"

#include <CL/cl_layer.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static const cl_icd_dispatch *next;
static atomic_long kernels_made, kernels_held, buffers_held;

static cl_int answer(const void *data, size_t bytes, size_t room, void *value, size_t *size) {
    if (value && room < bytes) {
        return CL_INVALID_VALUE;
    }
    if (value) {
        memcpy(value, data, bytes);
    }
    if (size) {
        *size = bytes;
    }
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size) {
    if (name != CL_DEVICE_EXTENSIONS) {
        return next->clGetDeviceInfo(device, name, room, value, size);
    }
    enum { ROOM = 16384 };
    char claimed[ROOM] = "";
    cl_int error = CL_SUCCESS;
    if (!getenv("CROCBLAS_TEST_SINGLE_ONLY")) {
        size_t length = (size_t)snprintf(claimed, ROOM, "cl_khr_fp16 ");
        error = next->clGetDeviceInfo(device, name, ROOM - length, claimed + length, NULL);
    }
    return error ? error : answer(claimed, strlen(claimed) + 1, room, value, size);
}

static long get_kernels_made(void) {
    return kernels_made;
}

static long get_kernels_held(void) {
    return kernels_held;
}

static long get_buffers_held(void) {
    return buffers_held;
}

EXPORTED layer_probe crocblas_layer_probe = {get_kernels_made, get_kernels_held, get_buffers_held, NULL};

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    cl_kernel kernel = next->clCreateKernel(program, name, error);
    kernels_made += kernel != NULL;
    kernels_held += kernel != NULL;
    return kernel;
}

static cl_int release_kernel(cl_kernel kernel) {
    kernels_held--;
    return next->clReleaseKernel(kernel);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *memory, cl_int *error) {
    cl_mem buffer = next->clCreateBuffer(context, flags, bytes, memory, error);
    buffers_held += buffer != NULL;
    return buffer;
}

static cl_int release_buffer(cl_mem buffer) {
    buffers_held--;
    return next->clReleaseMemObject(buffer);
}

static cl_int get_context_info(cl_context context, cl_context_info name, size_t room, void *value, size_t *size) {
    if (name != CL_CONTEXT_REFERENCE_COUNT || !crocblas_layer_probe.count_references) {
        return next->clGetContextInfo(context, name, room, value, size);
    }
    const cl_uint count = crocblas_layer_probe.count_references();
    return answer(&count, sizeof count, room, value, size);
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION
               ? answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret)
               : CL_INVALID_VALUE;
}

/* The loader passes on the calls that have no entry here. */
EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                            const cl_icd_dispatch **layer_dispatch_ret) {
    static const cl_icd_dispatch own = {.clGetDeviceInfo = get_device_info,
                                        .clGetContextInfo = get_context_info,
                                        .clCreateBuffer = create_buffer,
                                        .clReleaseMemObject = release_buffer,
                                        .clCreateKernel = create_kernel,
                                        .clReleaseKernel = release_kernel};
    const cl_uint count = sizeof own / sizeof own.clGetDeviceInfo;
    next = target_dispatch;
    *num_entries_ret = num_entries < count ? num_entries : count;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
