/* Entry points that allocate, free and describe memory. */
#include "capture.h"

#include <stdlib.h>

enum { PITCH_ALIGNMENT = 256 };

enum { POOL_FIRST_ATTRIBUTE = 1, POOL_RELEASE_THRESHOLD = 4 };

static allocation *reserve(device *owner, memory_kind kind, size_t bytes) {
    if (fault_due(FAULT_ALLOC)) {
        return NULL;
    }
    allocation *memory = heap_reserve(owner, kind, bytes);
    if (!memory && bytes <= heap_capacity(owner)) {
        /* Frees that wait in streams may make room. */
        queue_run_device(owner);
        memory = heap_reserve(owner, kind, bytes);
    }
    return memory;
}

static hipError_t allocate(void **pointer, size_t bytes, memory_kind kind, unsigned flags) {
    if (!pointer) {
        return hipErrorInvalidValue;
    }
    *pointer = NULL;
    hipError_t status = capture_check_unsafe_call();
    if (status || bytes == 0) {
        return status;
    }
    allocation *memory = reserve(current_device(), kind, bytes);
    if (!memory) {
        return hipErrorOutOfMemory;
    }
    memory->flags = flags;
    *pointer = memory->base;
    heap_begin_life(memory);
    heap_release(memory);
    return hipSuccess;
}

hipError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags) {
    return leave(enter() ? allocate(pointer, bytes, MEMORY_DEVICE, flags) : hipErrorNoDevice);
}

hipError_t hipMalloc(void **pointer, size_t bytes) {
    return hipExtMallocWithFlags(pointer, bytes, 0);
}

hipError_t hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    size_t padded = width + -width % PITCH_ALIGNMENT;
    size_t bytes = padded < width ? SIZE_MAX : region_span((region){NULL, padded, padded, height});
    return hipMalloc(give(pitch, &padded, sizeof padded) ? NULL : pointer, bytes);
}

hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    return leave(enter() ? allocate(pointer, bytes, MEMORY_MANAGED, flags) : hipErrorNoDevice);
}

hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags) {
    return leave(enter() ? allocate(pointer, bytes, MEMORY_PINNED, flags) : hipErrorNoDevice);
}

hipError_t hipHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    return hipHostMalloc(pointer, bytes, flags);
}

hipError_t hipMallocHost(void **pointer, size_t bytes) {
    return hipHostMalloc(pointer, bytes, 0);
}

/* The allocation that starts at `pointer`, if it is of one of the `kinds`, a bit for each. */
static allocation *starting_at(const void *pointer, unsigned kinds) {
    allocation *memory = heap_holding(pointer, 1);
    return memory && memory->base == pointer && (kinds >> memory->kind & 1) ? memory : NULL;
}

static hipError_t release(void *pointer, unsigned kinds, hipError_t if_unknown) {
    hipError_t status = capture_check_unsafe_call();
    if (status || !pointer) {
        return status;
    }
    allocation *memory = starting_at(pointer, kinds);
    /* HIP 7 no longer waits for the device before it frees what hipMallocAsync gave. */
    bool waits = !(hip_major >= 7 && memory && memory->stream_ordered && memory->live);
    for (int id = 0; waits && memory && id < settings.device_count; id++) {
        if (memory->kind != MEMORY_DEVICE || memory->device->id == id) {
            queue_run_device(&devices[id]);
            memory = starting_at(pointer, kinds);
        }
    }
    if (!memory || !memory->live) {
        return if_unknown;
    }
    heap_end_life(memory);
    return hipSuccess;
}

hipError_t hipFree(void *pointer) {
    unsigned kinds = 1U << MEMORY_DEVICE | 1U << MEMORY_MANAGED | 1U << MEMORY_PINNED;
    return leave(enter() ? release(pointer, kinds, hipErrorInvalidValue) : hipErrorNoDevice);
}

hipError_t hipHostFree(void *pointer) {
    return leave(enter() ? release(pointer, 1U << MEMORY_PINNED, hipErrorInvalidValue) : hipErrorNoDevice);
}

hipError_t hipFreeHost(void *pointer) {
    return hipHostFree(pointer);
}

static hipError_t register_host(void *pointer, size_t bytes, unsigned flags) {
    hipError_t status = capture_check_unsafe_call();
    if (status || !pointer || bytes == 0 || bytes > UINTPTR_MAX - (uintptr_t)pointer) {
        return status ? status : hipErrorInvalidValue;
    }
    allocation *memory = heap_adopt(current_device(), MEMORY_REGISTERED, pointer, bytes);
    if (!memory) {
        return hipErrorHostMemoryAlreadyRegistered;
    }
    memory->flags = flags;
    return hipSuccess;
}

hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned flags) {
    return leave(enter() ? register_host(pointer, bytes, flags) : hipErrorNoDevice);
}

hipError_t hipHostUnregister(void *pointer) {
    return leave(enter() ? release(pointer, 1U << MEMORY_REGISTERED, hipErrorHostMemoryNotRegistered)
                         : hipErrorNoDevice);
}

static hipError_t allocate_in_order(void **pointer, size_t bytes, const pool *source, stream *target) {
    if (!pointer || !target) {
        return pointer ? hipErrorInvalidHandle : hipErrorInvalidValue;
    }
    *pointer = NULL;
    allocation *memory = bytes ? reserve(source ? source->device : target->device, MEMORY_DEVICE, bytes) : NULL;
    if (!memory) {
        return bytes ? hipErrorOutOfMemory : hipSuccess;
    }
    memory->stream_ordered = true;
    hipError_t status = stream_submit(target, (work){hipGraphNodeTypeMemAlloc, .memory = memory});
    *pointer = status ? NULL : memory->base;
    heap_release(memory);
    return status;
}

hipError_t hipMallocAsync(void **pointer, size_t bytes, hipStream_t target) {
    if (!enter()) {
        return leave(hipErrorNoDevice);
    }
    stream *ordering = stream_named(target);
    hipError_t status = pointer && bytes ? capture_check_pool_order(__func__, ordering) : hipSuccess;
    return leave(status ? status : allocate_in_order(pointer, bytes, NULL, ordering));
}

hipError_t hipMallocFromPoolAsync(void **pointer, size_t bytes, hipMemPool_t source, hipStream_t target) {
    bool valid = enter() && handle_is(source, HANDLE_POOL);
    return leave(valid ? allocate_in_order(pointer, bytes, source, stream_named(target)) : hipErrorInvalidValue);
}

hipError_t hipFreeAsync(void *pointer, hipStream_t target) {
    allocation *memory = enter() ? starting_at(pointer, 1U << MEMORY_DEVICE) : NULL;
    if (!memory) {
        return leave(hipErrorInvalidValue);
    }
    stream *ordering = stream_named(target);
    hipError_t status = capture_check_pool_order(__func__, ordering);
    return leave(status ? status : stream_submit(ordering, (work){hipGraphNodeTypeMemFree, .memory = memory}));
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *result, int id) {
    device *owner = enter() ? device_numbered(id) : NULL;
    return leave(owner ? give((void *)result, &(pool *){&owner->default_pool}, sizeof(pool *)) : hipErrorInvalidDevice);
}

hipError_t hipDeviceGetMemPool(hipMemPool_t *result, int id) {
    const device *owner = enter() ? device_numbered(id) : NULL;
    return leave(owner ? give((void *)result, (const void *)&owner->current_pool, sizeof(pool *))
                       : hipErrorInvalidDevice);
}

hipError_t hipDeviceSetMemPool(int id, hipMemPool_t chosen) {
    bool valid = enter() && handle_is(chosen, HANDLE_POOL) && chosen->device->id == id;
    hipError_t status = valid ? capture_check_pool_change(__func__) : hipErrorInvalidValue;
    if (!status) {
        chosen->device->current_pool = chosen;
    }
    return leave(status);
}

hipError_t hipMemPoolCreate(hipMemPool_t *result, const hipMemPoolProps *wanted) {
    device *owner = enter() && result && wanted ? device_numbered(wanted->locationId) : NULL;
    hipError_t status = owner ? capture_check_pool_change(__func__) : hipErrorInvalidValue;
    pool *made = status ? NULL : calloc(1, sizeof *made);
    if (!made || !handle_add(made, HANDLE_POOL)) {
        free(made);
        return leave(status ? status : hipErrorOutOfMemory);
    }
    made->device = owner;
    *result = made;
    return leave(hipSuccess);
}

hipError_t hipMemPoolDestroy(hipMemPool_t freed) {
    bool valid = enter() && handle_is(freed, HANDLE_POOL) && freed != &freed->device->default_pool;
    hipError_t status = valid ? capture_check_pool_change(__func__) : hipErrorInvalidValue;
    if (status) {
        return leave(status);
    }
    if (freed->device->current_pool == freed) {
        freed->device->current_pool = &freed->device->default_pool;
    }
    handle_remove(freed);
    free(freed);
    return leave(hipSuccess);
}

/* A pool keeps no freed memory, so there is nothing to trim, and its policies change nothing. */
hipError_t hipMemPoolTrimTo(hipMemPool_t trimmed, size_t kept_bytes) {
    (void)kept_bytes;
    return leave(enter() && handle_is(trimmed, HANDLE_POOL) ? capture_check_pool_access(__func__)
                                                            : hipErrorInvalidValue);
}

static hipError_t check_policy(const char *call, const pool *asked, int attribute) {
    if (!handle_is(asked, HANDLE_POOL) || attribute < POOL_FIRST_ATTRIBUTE) {
        return hipErrorInvalidValue;
    }
    return attribute > POOL_RELEASE_THRESHOLD ? hipErrorNotSupported : capture_check_pool_access(call);
}

static size_t policy_bytes(int attribute) {
    return attribute == POOL_RELEASE_THRESHOLD ? sizeof(uint64_t) : sizeof(int);
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t changed, int attribute, const void *value) {
    hipError_t status = enter() && value ? check_policy(__func__, changed, attribute) : hipErrorInvalidValue;
    return leave(status ? status : give(&changed->policies[attribute], value, policy_bytes(attribute)));
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t asked, int attribute, void *value) {
    hipError_t status = enter() ? check_policy(__func__, asked, attribute) : hipErrorInvalidValue;
    return leave(status ? status : give(value, &asked->policies[attribute], policy_bytes(attribute)));
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    if (!enter()) {
        return leave(hipErrorNoDevice);
    }
    size_t total = heap_capacity(current_device());
    give(free_bytes, &(size_t){total - current_device()->used_bytes}, sizeof total);
    give(total_bytes, &total, sizeof total);
    return leave(hipSuccess);
}

hipError_t hipMemGetAddressRange(void **base, size_t *bytes, void *pointer) {
    const allocation *memory = enter() ? heap_holding(pointer, 1) : NULL;
    if (memory) {
        give((void *)base, (const void *)&memory->base, sizeof *base);
        give(bytes, &memory->bytes, sizeof *bytes);
    }
    return leave(memory ? hipSuccess : hipErrorNotFound);
}

hipError_t hipMemPtrGetInfo(void *pointer, size_t *bytes) {
    const allocation *memory = enter() ? heap_holding(pointer, 1) : NULL;
    return leave(memory ? give(bytes, &memory->bytes, sizeof *bytes) : hipErrorInvalidValue);
}

static const allocation *on_host(const void *pointer) {
    const allocation *memory = heap_holding(pointer, 1);
    return heap_on_device(memory) ? NULL : memory;
}

hipError_t hipHostGetDevicePointer(void **on_device, void *pointer, unsigned flags) {
    bool valid = enter() && on_host(pointer) && !flags;
    return leave(valid ? give((void *)on_device, (const void *)&pointer, sizeof pointer) : hipErrorInvalidValue);
}

hipError_t hipHostGetFlags(unsigned *flags, void *pointer) {
    const allocation *memory = enter() ? on_host(pointer) : NULL;
    return leave(memory ? give(flags, &memory->flags, sizeof *flags) : hipErrorInvalidValue);
}

/* Managed memory never moves here, so advice on where it should be is only checked. */
hipError_t hipMemAdvise(const void *pointer, size_t bytes, int advice, int id) {
    (void)advice;
    bool valid = enter() && bytes > 0 && heap_holding(pointer, bytes);
    return leave(!valid ? hipErrorInvalidValue : id < settings.device_count ? hipSuccess : hipErrorInvalidDevice);
}

hipError_t hipMemPrefetchAsync(const void *pointer, size_t bytes, int id, hipStream_t target) {
    (void)target;
    return hipMemAdvise(pointer, bytes, 0, id);
}

static hipError_t describe(hipPointerAttribute_t *result, const void *pointer) {
    static const int types[2][MEMORY_MODULE + 1] = {
        {[MEMORY_DEVICE] = 1, [MEMORY_MODULE] = 1, [MEMORY_PINNED] = 0, [MEMORY_REGISTERED] = 0, [MEMORY_MANAGED] = 4},
        {[MEMORY_DEVICE] = 2, [MEMORY_MODULE] = 2, [MEMORY_PINNED] = 1, [MEMORY_REGISTERED] = 1, [MEMORY_MANAGED] = 3}};
    if (!result || (!pointer && hip_major < 7)) {
        return hipErrorInvalidValue;
    }
    const allocation *memory = heap_holding(pointer, 1);
    if (!memory) {
        *result = (hipPointerAttribute_t){.device = hipInvalidDeviceId};
        return hip_major < 6 ? hipErrorInvalidValue : hipSuccess;
    }
    *result = (hipPointerAttribute_t){.type = types[hip_major >= 6][memory->kind],
                                      .device = memory->device->id,
                                      .devicePointer = (void *)pointer,
                                      .hostPointer = heap_on_device(memory) ? NULL : (void *)pointer,
                                      .isManaged = memory->kind == MEMORY_MANAGED,
                                      .allocationFlags = memory->flags};
    return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *result, const void *pointer) {
    return leave(enter() ? describe(result, pointer) : hipErrorNoDevice);
}

hipError_t hipPointerGetAttribute(void *value, int attribute, void *pointer) {
    hipPointerAttribute_t all;
    const allocation *memory = enter() ? heap_holding(pointer, 1) : NULL;
    if (!memory || describe(&all, pointer)) {
        return leave(hipErrorInvalidValue);
    }
    /* Indexed by hipPointer_attribute. */
    const struct {
        const void *value;
        size_t bytes;
    } answers[] = {[2] = {&all.type, sizeof(int)},
                   [3] = {(void *)&all.devicePointer, sizeof(void *)},
                   [4] = {(void *)&all.hostPointer, sizeof(void *)},
                   [8] = {&all.isManaged, sizeof(int)},
                   [9] = {&all.device, sizeof(int)},
                   [11] = {(const void *)&memory->base, sizeof(void *)},
                   [12] = {&memory->bytes, sizeof(size_t)}};
    bool known = (size_t)attribute < sizeof answers / sizeof answers[0] && answers[attribute].value;
    return leave(known ? give(value, answers[attribute].value, answers[attribute].bytes) : hipErrorNotSupported);
}
