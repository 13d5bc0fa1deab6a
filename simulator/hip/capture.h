/* Stream capture, with the rules of ROCm/clr's hip_graph.cpp and hip_internal.hpp. A broken rule invalidates the
 * capture. */
#ifndef SIM_CAPTURE_H
#define SIM_CAPTURE_H

#include "stream.h"

hipError_t capture_add(stream *target, work *item);
hipError_t capture_record(stream *target, event *recorded);
hipError_t capture_wait(stream *waiter, const event *awaited);
/* For a stream that is being destroyed. */
void capture_abandon(stream *target);

/* hipMalloc, hipFree and their like, which only the relaxed mode allows. */
hipError_t capture_check_unsafe_call(void);
/* Those that HIP 7 added to them, such as hipEventQuery. */
hipError_t capture_check_newly_unsafe_call(void);
/* hipMemcpy, hipMemset and hipDeviceSynchronize, which no mode allows. They fail with `refusal`. */
hipError_t capture_check_blocking_call(hipError_t refusal);
/* Work on the null stream would wait for a blocking stream that is being captured. */
hipError_t capture_check_null_stream(const stream *target);
/* The host waits for a stream or an event, or polls it. */
hipError_t capture_check_wait(stream *target);
hipError_t capture_check_event(const event *awaited);

/* The rules of hip_mempool.cpp. An older HIP that lets `call` through gives a finding where HIP 7 would refuse it. */
/* A pool's attributes, and trimming: only the relaxed mode allows them. */
hipError_t capture_check_pool_access(const char *call);
/* Creating, destroying or choosing a pool: the thread's mode does not help, only the capture's. */
hipError_t capture_check_pool_change(const char *call);
/* hipMallocAsync and hipFreeAsync outside a capture: no blocking stream of the device may be in one. */
hipError_t capture_check_pool_order(const char *call, const stream *target);

#endif
