/* The part of HIP's runtime interface that the simulator implements. HIP's own manual describes each function. */
#ifndef SIM_HIP_API_H
#define SIM_HIP_API_H

#include "hip_types.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Statuses */
const char *hipGetErrorName(hipError_t status);
const char *hipGetErrorString(hipError_t status);
hipError_t hipDrvGetErrorName(hipError_t status, const char **name);
hipError_t hipDrvGetErrorString(hipError_t status, const char **text);
hipError_t hipPeekAtLastError(void);
hipError_t hipGetLastError(void);
hipError_t hipExtGetLastError(void);

/* Devices */
hipError_t hipInit(unsigned flags);
hipError_t hipRuntimeGetVersion(int *version);
hipError_t hipDriverGetVersion(int *version);
hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDevice(int *id);
hipError_t hipSetDevice(int id);
hipError_t hipDeviceGet(int *handle, int id);
hipError_t hipDeviceSynchronize(void);
hipError_t hipDeviceReset(void);
hipError_t hipSetDeviceFlags(unsigned flags);
hipError_t hipGetDeviceFlags(unsigned *flags);
hipError_t hipDeviceSetLimit(int limit, size_t value);
hipError_t hipDeviceGetLimit(size_t *value, int limit);
hipError_t hipDeviceSetCacheConfig(int preference);
hipError_t hipDeviceGetCacheConfig(int *preference);
hipError_t hipProfilerStart(void);
hipError_t hipProfilerStop(void);
hipError_t hipDeviceCanAccessPeer(int *can, int id, int peer);
hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags);
hipError_t hipDeviceDisablePeerAccess(int peer);
hipError_t hipGetDeviceProperties(void *result, int id);
hipError_t hipGetDevicePropertiesR0000(void *result, int id);
hipError_t hipGetDevicePropertiesR0600(void *result, int id);
hipError_t hipDeviceGetAttribute(int *value, int attribute, int id);
hipError_t hipDeviceGetName(char *name, int bytes, int id);
hipError_t hipDeviceGetUuid(char *uuid, int id);
hipError_t hipDeviceGetPCIBusId(char *text, int bytes, int id);
hipError_t hipDeviceTotalMem(size_t *bytes, int id);
hipError_t hipDeviceComputeCapability(int *major, int *minor, int id);

/* Memory */
hipError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags);
hipError_t hipMalloc(void **pointer, size_t bytes);
hipError_t hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned flags);
hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags);
hipError_t hipHostAlloc(void **pointer, size_t bytes, unsigned flags);
hipError_t hipMallocHost(void **pointer, size_t bytes);
hipError_t hipFree(void *pointer);
hipError_t hipHostFree(void *pointer);
hipError_t hipFreeHost(void *pointer);
hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned flags);
hipError_t hipHostUnregister(void *pointer);
hipError_t hipMallocAsync(void **pointer, size_t bytes, hipStream_t target);
hipError_t hipMallocFromPoolAsync(void **pointer, size_t bytes, hipMemPool_t source, hipStream_t target);
hipError_t hipFreeAsync(void *pointer, hipStream_t target);
hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *result, int id);
hipError_t hipDeviceGetMemPool(hipMemPool_t *result, int id);
hipError_t hipDeviceSetMemPool(int id, hipMemPool_t chosen);
hipError_t hipMemPoolCreate(hipMemPool_t *result, const hipMemPoolProps *wanted);
hipError_t hipMemPoolDestroy(hipMemPool_t freed);
hipError_t hipMemPoolTrimTo(hipMemPool_t trimmed, size_t kept_bytes);
hipError_t hipMemPoolSetAttribute(hipMemPool_t changed, int attribute, const void *value);
hipError_t hipMemPoolGetAttribute(hipMemPool_t asked, int attribute, void *value);
hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes);
hipError_t hipMemGetAddressRange(void **base, size_t *bytes, void *pointer);
hipError_t hipMemPtrGetInfo(void *pointer, size_t *bytes);
hipError_t hipHostGetDevicePointer(void **on_device, void *pointer, unsigned flags);
hipError_t hipHostGetFlags(unsigned *flags, void *pointer);
hipError_t hipMemAdvise(const void *pointer, size_t bytes, int advice, int id);
hipError_t hipMemPrefetchAsync(const void *pointer, size_t bytes, int id, hipStream_t target);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *result, const void *pointer);
hipError_t hipPointerGetAttribute(void *value, int attribute, void *pointer);

/* Copies and fills */
hipError_t hipMemcpyWithStream(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t target);
hipError_t hipMemcpy(void *to, const void *from, size_t bytes, hipMemcpyKind kind);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t target);
hipError_t hipMemcpyHtoD(void *to, const void *from, size_t bytes);
hipError_t hipMemcpyDtoH(void *to, const void *from, size_t bytes);
hipError_t hipMemcpyDtoD(void *to, const void *from, size_t bytes);
hipError_t hipMemcpyHtoDAsync(void *to, const void *from, size_t bytes, hipStream_t target);
hipError_t hipMemcpyDtoHAsync(void *to, const void *from, size_t bytes, hipStream_t target);
hipError_t hipMemcpyDtoDAsync(void *to, const void *from, size_t bytes, hipStream_t target);
hipError_t hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                              hipStream_t target);
hipError_t hipMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes);
hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                       hipMemcpyKind kind);
hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t target);
hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind);
hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind,
                                  hipStream_t target);
hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind);
hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind,
                                    hipStream_t target);
hipError_t hipMemset(void *to, int value, size_t bytes);
hipError_t hipMemsetAsync(void *to, int value, size_t bytes, hipStream_t target);
hipError_t hipMemsetD8(void *to, unsigned char value, size_t count);
hipError_t hipMemsetD8Async(void *to, unsigned char value, size_t count, hipStream_t target);
hipError_t hipMemsetD16(void *to, unsigned short value, size_t count);
hipError_t hipMemsetD16Async(void *to, unsigned short value, size_t count, hipStream_t target);
hipError_t hipMemsetD32(void *to, int value, size_t count);
hipError_t hipMemsetD32Async(void *to, int value, size_t count, hipStream_t target);
hipError_t hipMemset2D(void *to, size_t pitch, int value, size_t width, size_t height);
hipError_t hipMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, hipStream_t target);

/* Streams and events */
hipError_t hipStreamCreateWithPriority(hipStream_t *handle, unsigned flags, int priority);
hipError_t hipStreamCreateWithFlags(hipStream_t *handle, unsigned flags);
hipError_t hipStreamCreate(hipStream_t *handle);
hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest);
hipError_t hipStreamDestroy(hipStream_t handle);
hipError_t hipStreamSynchronize(hipStream_t handle);
hipError_t hipStreamQuery(hipStream_t handle);
hipError_t hipStreamGetFlags(hipStream_t handle, unsigned *flags);
hipError_t hipStreamGetPriority(hipStream_t handle, int *priority);
hipError_t hipStreamGetDevice(hipStream_t handle, int *id);
int hipGetStreamDeviceId(hipStream_t handle);
hipError_t hipLaunchHostFunc(hipStream_t handle, hipHostFn_t function, void *data);
hipError_t hipStreamAddCallback(hipStream_t handle, hipStreamCallback_t callback, void *data, unsigned flags);
hipError_t hipEventCreateWithFlags(hipEvent_t *handle, unsigned flags);
hipError_t hipEventCreate(hipEvent_t *handle);
hipError_t hipEventDestroy(hipEvent_t handle);
hipError_t hipEventRecord(hipEvent_t handle, hipStream_t target);
hipError_t hipEventSynchronize(hipEvent_t handle);
hipError_t hipEventQuery(hipEvent_t handle);
hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop);
hipError_t hipStreamWaitEvent(hipStream_t waiter, hipEvent_t handle, unsigned flags);

/* Modules and kernels */
hipError_t hipModuleLoad(hipModule_t *result, const char *path);
hipError_t hipModuleLoadData(hipModule_t *result, const void *image);
hipError_t hipModuleLoadDataEx(hipModule_t *result, const void *image, unsigned count, const int *options,
                               void *const *values);
hipError_t hipModuleUnload(hipModule_t unloaded);
hipError_t hipModuleGetFunction(hipFunction_t *result, hipModule_t parent, const char *name);
hipError_t hipModuleGetGlobal(void **address, size_t *bytes, hipModule_t parent, const char *name);
hipError_t hipGetSymbolAddress(void **address, const void *host_address);
hipError_t hipGetSymbolSize(size_t *bytes, const void *host_address);
hipError_t hipGetFuncBySymbol(hipFunction_t *result, const void *host_address);
const char *hipKernelNameRefByPtr(const void *host_address, hipStream_t target);
hipError_t hipModuleLaunchKernel(hipFunction_t launched, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                                 unsigned group_x, unsigned group_y, unsigned group_z, unsigned lds_bytes,
                                 hipStream_t target, void **arguments, void **extra);
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t launched, unsigned groups_x, unsigned groups_y,
                                            unsigned groups_z, unsigned group_x, unsigned group_y, unsigned group_z,
                                            unsigned lds_bytes, hipStream_t target, void **arguments);
hipError_t hipExtModuleLaunchKernel(hipFunction_t launched, uint32_t items_x, uint32_t items_y, uint32_t items_z,
                                    uint32_t group_x, uint32_t group_y, uint32_t group_z, size_t lds_bytes,
                                    hipStream_t target, void **arguments, void **extra, hipEvent_t start,
                                    hipEvent_t stop, uint32_t flags);
hipError_t hipExtLaunchKernel(const void *host_address, dim3 groups, dim3 group, void **arguments, size_t lds_bytes,
                              hipStream_t handle, hipEvent_t start, hipEvent_t stop, int flags);
hipError_t hipLaunchKernel(const void *host_address, dim3 groups, dim3 group, void **arguments, size_t lds_bytes,
                           hipStream_t target);
hipError_t hipLaunchCooperativeKernel(const void *host_address, dim3 groups, dim3 group, void **arguments,
                                      unsigned lds_bytes, hipStream_t handle);
hipError_t hipFuncGetAttribute(int *value, int attribute, hipFunction_t asked);
hipError_t hipFuncGetAttributes(hipFuncAttributes *result, const void *host_address);
hipError_t hipFuncSetAttribute(const void *host_address, int attribute, int value);
hipError_t hipFuncSetCacheConfig(const void *host_address, int preference);
const char *hipKernelNameRef(hipFunction_t asked);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, hipFunction_t asked, int group_size,
                                                              size_t lds_bytes);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, const void *host_address, int group_size,
                                                        size_t lds_bytes);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *groups, const void *host_address, int group_size,
                                                                 size_t lds_bytes, unsigned flags);
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *groups, int *group_size, hipFunction_t asked, size_t lds_bytes,
                                                   int size_limit);
hipError_t hipOccupancyMaxPotentialBlockSize(int *groups, int *group_size, const void *host_address, size_t lds_bytes,
                                             int size_limit);

/* Capture and graphs */
hipError_t hipStreamBeginCapture(hipStream_t handle, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture(hipStream_t handle, hipGraph_t *result);
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t handle, hipStreamCaptureStatus *state, unsigned long long *id,
                                      hipGraph_t *partial, const hipGraphNode_t **last_nodes, size_t *last_count);
hipError_t hipStreamGetCaptureInfo(hipStream_t handle, hipStreamCaptureStatus *state, unsigned long long *id);
hipError_t hipStreamIsCapturing(hipStream_t handle, hipStreamCaptureStatus *state);
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode);
hipError_t hipGraphCreate(hipGraph_t *result, unsigned flags);
hipError_t hipGraphDestroy(hipGraph_t freed);
hipError_t hipGraphExecDestroy(hipGraphExec_t freed);
hipError_t hipGraphClone(hipGraph_t *result, hipGraph_t source);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *result, hipGraph_t source, unsigned long long flags);
hipError_t hipGraphInstantiate(hipGraphExec_t *result, hipGraph_t source, hipGraphNode_t *culprit, char *log,
                               size_t log_bytes);
hipError_t hipGraphLaunch(hipGraphExec_t launched, hipStream_t target);
hipError_t hipGraphUpload(hipGraphExec_t uploaded, hipStream_t target);
hipError_t hipGraphAddEmptyNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count);
hipError_t hipGraphAddKernelNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                                 const hipKernelNodeParams *kernel);
hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                                   void *to, const void *from, size_t bytes, hipMemcpyKind kind);
hipError_t hipGraphAddMemsetNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                                 const hipMemsetParams *fill);
hipError_t hipGraphAddHostNode(hipGraphNode_t *result, hipGraph_t parent, const hipGraphNode_t *needs, size_t count,
                               const hipHostNodeParams *host);
hipError_t hipGraphAddDependencies(hipGraph_t parent, const hipGraphNode_t *from, const hipGraphNode_t *to,
                                   size_t count);
hipError_t hipGraphGetNodes(hipGraph_t parent, hipGraphNode_t *list, size_t *count);
hipError_t hipGraphNodeGetDependencies(hipGraphNode_t member, hipGraphNode_t *list, size_t *count);
hipError_t hipGraphNodeGetType(hipGraphNode_t member, hipGraphNodeType *type);
hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t member, const hipKernelNodeParams *kernel);
hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t parent, hipGraphNode_t original,
                                           const hipKernelNodeParams *kernel);
hipError_t hipGraphExecUpdate(hipGraphExec_t updated, hipGraph_t source, hipGraphNode_t *culprit,
                              hipGraphExecUpdateResult *result);

/* With a default stream for each thread */
hipError_t hipMemcpy_spt(void *to, const void *from, size_t bytes, hipMemcpyKind kind);
hipError_t hipMemcpyAsync_spt(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t target);
hipError_t hipMemset_spt(void *to, int value, size_t bytes);
hipError_t hipMemsetAsync_spt(void *to, int value, size_t bytes, hipStream_t target);
hipError_t hipLaunchKernel_spt(const void *host_address, dim3 groups, dim3 group, void **arguments, size_t lds_bytes,
                               hipStream_t target);
hipError_t hipStreamSynchronize_spt(hipStream_t handle);
hipError_t hipStreamQuery_spt(hipStream_t handle);
hipError_t hipStreamWaitEvent_spt(hipStream_t waiter, hipEvent_t handle, unsigned flags);
hipError_t hipEventRecord_spt(hipEvent_t handle, hipStream_t target);
hipError_t hipStreamBeginCapture_spt(hipStream_t handle, hipStreamCaptureMode mode);
hipError_t hipStreamEndCapture_spt(hipStream_t handle, hipGraph_t *result);
hipError_t hipStreamIsCapturing_spt(hipStream_t handle, hipStreamCaptureStatus *state);
hipError_t hipGraphLaunch_spt(hipGraphExec_t launched, hipStream_t target);

/* What the compiler calls. It passes more arguments than these, which say nothing that the code object does not. */
void *register_fat_binary(const void *wrapper) __asm__("__hipRegisterFatBinary");
void unregister_fat_binary(void *handle) __asm__("__hipUnregisterFatBinary");
void register_function(void *binary, const void *host_address, const char *device_function,
                       const char *name) __asm__("__hipRegisterFunction");
void register_variable(void *binary, const void *host_address, const char *host_name,
                       const char *name) __asm__("__hipRegisterVar");
void register_managed_variable(void *binary, void **pointer, void *initial, const char *name,
                               size_t bytes) __asm__("__hipRegisterManagedVar");
hipError_t push_configuration(dim3 groups, dim3 group, size_t lds_bytes,
                              hipStream_t target) __asm__("__hipPushCallConfiguration");
hipError_t pop_configuration(dim3 *groups, dim3 *group, size_t *lds_bytes,
                             hipStream_t *target) __asm__("__hipPopCallConfiguration");

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
