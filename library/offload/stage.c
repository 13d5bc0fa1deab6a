#include "stage.h"

#include "minmax.h"
#include "settings.h"

/* The arena takes at most half of what is free, since ranks may share a device, and outlasts its call only if small. */
enum { FREE_SHARE = 2, KEPT_SHARE = 8, LEAST_ARENA_BYTES = 1 << 12, LEAST_GROWTH_BYTES = 1 << 16 };

static offload_stage only_stage;
static size_t kept_bytes;
static atomic_bool is_closed;
static _Atomic(const croc_device *) used_device;

static croc_result open_queues(offload_stage *stage) {
    croc_result result = croc_staging_open_queue(stage->device, &stage->context.queue);
    result = result ? result : croc_staging_open_queue(stage->device, &stage->uploads);
    return result ? result : croc_staging_open_queue(stage->device, &stage->downloads);
}

static croc_result enter(offload_stage *stage) {
    bool is_first = !stage->device;
    croc_result result = is_first ? croc_staging_choose(offload_read_settings()->local_rank, &stage->device) : CROC_OK;
    result = result ? result : croc_staging_enter(stage->device, &stage->visit);
    if (!result && is_first) {
        used_device = stage->device;
        result = open_queues(stage);
        if (result) {
            croc_staging_leave(stage->device, &stage->visit);
        }
    }
    return result;
}

static void let_go(offload_stage *stage, bool closes) {
    if (closes && !atomic_exchange(&is_closed, true)) {
        croc_fail(CROC_FAILED, "the system's BLAS does all the work from here on.");
    }
    fesetenv(&stage->floating_point);
    pthread_setcancelstate(stage->cancel_state, NULL);
}

bool offload_stage_is_open(void) {
    return !is_closed;
}

/* A runtime is no place to be cancelled in, nor to meet the floating-point traps that a Fortran program may set. */
offload_stage *offload_stage_hold(void) {
    if (is_closed) {
        return NULL;
    }
    offload_stage *stage = &only_stage;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &stage->cancel_state);
    feholdexcept(&stage->floating_point);
    if (enter(stage)) {
        let_go(stage, true);
        return NULL;
    }
    return stage;
}

static croc_result release_arena(offload_stage *stage) {
    croc_result result = stage->arena_bytes ? croc_staging_release(stage->device, stage->arena) : CROC_OK;
    stage->arena_bytes = 0;
    return result;
}

static croc_result drain(const offload_stage *stage) {
    croc_result result = croc_queue_wait(&stage->uploads);
    result = result ? result : croc_queue_wait(&stage->context.queue);
    return result ? result : croc_queue_wait(&stage->downloads);
}

void offload_stage_yield(offload_stage *stage, croc_result result) {
    static bool has_warned;
    if (result == CROC_NO_MEMORY && !has_warned) {
        has_warned = true;
        croc_fail(result, "memory is too short for a call on the device, so the system's BLAS takes it, and any like "
                          "it. Free some, or raise CROCBLAS_OFFLOAD_MEMORY if it is set.");
    }
    croc_result tidied = result ? drain(stage) : CROC_OK;
    result = result == OFFLOAD_ABANDONED ? CROC_OK : result;
    if (!tidied && (result || stage->arena_bytes > kept_bytes)) {
        tidied = release_arena(stage);
    }
    croc_staging_leave(stage->device, &stage->visit);
    let_go(stage, tidied || (result && result != CROC_NO_MEMORY));
}

/* Calls often grow step by step, and each new allocation waits for the whole device. */
static size_t with_room_to_grow(size_t bytes) {
    size_t grain = LEAST_GROWTH_BYTES;
    while (grain * 4 < bytes) {
        grain *= 2;
    }
    return bytes + -bytes % grain;
}

croc_result offload_stage_reserve(offload_stage *stage, size_t wanted) {
    size_t limit = offload_read_settings()->memory_bytes;
    if (stage->arena_bytes >= croc_min(wanted, limit)) {
        return CROC_OK;
    }
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    croc_result result = release_arena(stage);
    result = result ? result : croc_staging_measure(stage->device, &free_bytes, &total_bytes);
    if (result) {
        return result;
    }
    kept_bytes = total_bytes / KEPT_SHARE;
    limit = croc_min(limit, free_bytes / FREE_SHARE);
    for (size_t bytes = croc_min(with_room_to_grow(croc_min(wanted, limit)), limit); bytes >= LEAST_ARENA_BYTES;
         bytes /= 2) {
        if (croc_staging_allocate(stage->device, bytes, &stage->arena)) {
            stage->arena_bytes = bytes;
            break;
        }
    }
    return CROC_OK;
}

croc_result offload_stage_take_buffer(const offload_stage *stage, offload_buffer *buffer, size_t bytes) {
    croc_result result = buffer->copied ? croc_staging_await(stage->device, buffer->copied) : CROC_OK;
    if (result || buffer->bytes >= bytes) {
        return result;
    }
    result = buffer->bytes ? croc_staging_unpin(stage->device, buffer->memory) : CROC_OK;
    buffer->bytes = 0;
    if (!result && croc_staging_pin(stage->device, with_room_to_grow(bytes), &buffer->memory)) {
        buffer->bytes = with_room_to_grow(bytes);
    }
    return result || buffer->bytes ? result : CROC_NO_MEMORY;
}

const croc_device *offload_stage_device(void) {
    return used_device;
}
