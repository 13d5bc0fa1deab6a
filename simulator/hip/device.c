/* Entry points that choose, set up and wait for devices. */
#include "capture.h"

#include <stdlib.h>

enum { CACHE_PREFER_NONE = 0, CACHE_PREFERENCE_COUNT = 4 };

hipError_t hipInit(unsigned flags) {
    return leave(!enter() ? hipErrorNoDevice : flags ? hipErrorInvalidValue : hipSuccess);
}

hipError_t hipRuntimeGetVersion(int *version) {
    static const int minors[] = {[5] = 7, [6] = 4, [7] = 2};
    enter();
    return leave(give_int(version, hip_major * 10000000 + minors[hip_major] * 100000));
}

hipError_t hipDriverGetVersion(int *version) {
    return hipRuntimeGetVersion(version);
}

hipError_t hipGetDeviceCount(int *count) {
    bool any = enter();
    hipError_t status = give_int(count, settings.device_count);
    return leave(status || any ? status : hipErrorNoDevice);
}

hipError_t hipGetDevice(int *id) {
    return leave(enter() ? give_int(id, this_thread.device) : hipErrorNoDevice);
}

static hipError_t check_device(int id) {
    return settings.device_count == 0 ? hipErrorNoDevice : device_numbered(id) ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipSetDevice(int id) {
    enter();
    hipError_t status = check_device(id);
    this_thread.device = status ? this_thread.device : id;
    return leave(status);
}

hipError_t hipDeviceGet(int *handle, int id) {
    enter();
    hipError_t status = check_device(id);
    return leave(status ? status : give_int(handle, id));
}

static hipError_t synchronize(void) {
    hipError_t status = capture_check_blocking_call(hipErrorStreamCaptureUnsupported);
    if (status) {
        return status;
    }
    queue_run_device(current_device());
    return take_fault(current_device());
}

hipError_t hipDeviceSynchronize(void) {
    return leave(enter() ? synchronize() : hipErrorNoDevice);
}

hipError_t hipDeviceReset(void) {
    if (!enter()) {
        return leave(hipErrorNoDevice);
    }
    device *reset = current_device();
    queue_run_device(reset);
    for (stream *other = streams; other; other = other->next) {
        if (other->device == reset && !other->head) {
            capture_abandon(other);
            other->role = STREAM_DESTROYED;
        }
    }
    heap_clear(reset);
    reset->fault = hipSuccess;
    reset->flags = reset->peers = 0;
    return leave(hipSuccess);
}

hipError_t hipSetDeviceFlags(unsigned flags) {
    return leave(enter() ? give(&current_device()->flags, &flags, sizeof flags) : hipErrorNoDevice);
}

hipError_t hipGetDeviceFlags(unsigned *flags) {
    return leave(enter() ? give(flags, &current_device()->flags, sizeof *flags) : hipErrorNoDevice);
}

hipError_t hipDeviceSetLimit(int limit, size_t value) {
    bool known = enter() && (unsigned)limit < LIMIT_COUNT;
    return leave(known ? give(&current_device()->limits[limit], &value, sizeof value) : hipErrorUnsupportedLimit);
}

hipError_t hipDeviceGetLimit(size_t *value, int limit) {
    bool known = enter() && (unsigned)limit < LIMIT_COUNT;
    return leave(known ? give(value, &current_device()->limits[limit], sizeof *value) : hipErrorUnsupportedLimit);
}

/* LDS and the L1 cache are separate on AMD GPUs, so HIP checks the preference and keeps none. */
hipError_t hipDeviceSetCacheConfig(int preference) {
    if (!enter()) {
        return leave(hipErrorNoDevice);
    }
    bool valid = hip_major < 6 || (unsigned)preference < CACHE_PREFERENCE_COUNT;
    return leave(valid ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipDeviceGetCacheConfig(int *preference) {
    return leave(enter() ? give_int(preference, CACHE_PREFER_NONE) : hipErrorNoDevice);
}

/* HIP exports these two, which MAGMA imports, and refuses them. */
hipError_t hipProfilerStart(void) {
    return leave(enter() ? hipErrorNotSupported : hipErrorNoDevice);
}

hipError_t hipProfilerStop(void) {
    return hipProfilerStart();
}

hipError_t hipDeviceCanAccessPeer(int *can, int id, int peer) {
    bool valid = enter() && device_numbered(id) && device_numbered(peer);
    return leave(valid ? give_int(can, id != peer) : hipErrorInvalidDevice);
}

static hipError_t set_peer_access(int peer, bool allowed) {
    if (!device_numbered(peer) || peer == this_thread.device) {
        return hipErrorInvalidDevice;
    }
    if ((current_device()->peers >> peer & 1) == allowed) {
        return allowed ? hipErrorPeerAccessAlreadyEnabled : hipErrorPeerAccessNotEnabled;
    }
    /* Work that is already submitted runs under the old setting. */
    queue_run_device(current_device());
    current_device()->peers ^= 1U << peer;
    return hipSuccess;
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
    return leave(!enter() ? hipErrorNoDevice : flags ? hipErrorInvalidValue : set_peer_access(peer, true));
}

hipError_t hipDeviceDisablePeerAccess(int peer) {
    return leave(enter() ? set_peer_access(peer, false) : hipErrorNoDevice);
}
