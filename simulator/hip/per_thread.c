/* The entry points that -fgpu-default-stream=per-thread selects, in which the null stream is the thread's own. */
#include "hip_api.h"

static hipStream_t own(hipStream_t handle) {
    return handle ? handle : hipStreamPerThread;
}

hipError_t hipMemcpy_spt(void *to, const void *from, size_t bytes, hipMemcpyKind kind) {
    return hipMemcpyWithStream(to, from, bytes, kind, hipStreamPerThread);
}

hipError_t hipMemcpyAsync_spt(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t target) {
    return hipMemcpyAsync(to, from, bytes, kind, own(target));
}

hipError_t hipMemset_spt(void *to, int value, size_t bytes) {
    hipError_t status = hipMemsetAsync(to, value, bytes, hipStreamPerThread);
    return status ? status : hipStreamSynchronize(hipStreamPerThread);
}

hipError_t hipMemsetAsync_spt(void *to, int value, size_t bytes, hipStream_t target) {
    return hipMemsetAsync(to, value, bytes, own(target));
}

hipError_t hipLaunchKernel_spt(const void *host_address, dim3 groups, dim3 group, void **arguments, size_t lds_bytes,
                               hipStream_t target) {
    return hipLaunchKernel(host_address, groups, group, arguments, lds_bytes, own(target));
}

hipError_t hipStreamSynchronize_spt(hipStream_t handle) {
    return hipStreamSynchronize(own(handle));
}

hipError_t hipStreamQuery_spt(hipStream_t handle) {
    return hipStreamQuery(own(handle));
}

hipError_t hipStreamWaitEvent_spt(hipStream_t waiter, hipEvent_t handle, unsigned flags) {
    return hipStreamWaitEvent(own(waiter), handle, flags);
}

hipError_t hipEventRecord_spt(hipEvent_t handle, hipStream_t target) {
    return hipEventRecord(handle, own(target));
}

hipError_t hipStreamBeginCapture_spt(hipStream_t handle, hipStreamCaptureMode mode) {
    return hipStreamBeginCapture(own(handle), mode);
}

hipError_t hipStreamEndCapture_spt(hipStream_t handle, hipGraph_t *result) {
    return hipStreamEndCapture(own(handle), result);
}

hipError_t hipStreamIsCapturing_spt(hipStream_t handle, hipStreamCaptureStatus *state) {
    return hipStreamIsCapturing(own(handle), state);
}

hipError_t hipGraphLaunch_spt(hipGraphExec_t launched, hipStream_t target) {
    return hipGraphLaunch(launched, own(target));
}
