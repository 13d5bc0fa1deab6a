/* The arena is cut into slots, which keep the tiles that were used last. A tile goes up through a pinned buffer on one
 * stream, is used on a second, and if it is part of the result comes down on a third. It reaches the caller's memory
 * whole or not at all, and in order. */
#include "pipeline.h"

#include "copier.h"
#include "minmax.h"
#include "settings.h"
#include "worker.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGE_EDGE = 2048, /* a product of two such tiles fills a large GPU */
    SMALL_EDGE = 1024,
    OVERLAPPING_TILES = 16, /* with fewer, the first upload and the last download are much of the time */
    STEP_TILES = 3,
    LEAST_SLOTS = OFFLOAD_BUFFERS + STEP_TILES + 1,
    MOST_SLOTS = 2048
};

typedef struct {
    offload_block block; /* that it holds, or all 0 */
    int64_t last_step;   /* to use it, from 1 */
    bool is_dirty;       /* newer than the caller's memory, so it must stay */
} slot;

/* A tile of the result. */
typedef struct {
    offload_operand operand;
    slot *slot;
    int64_t tile;
} output;

typedef struct {
    offload_stage *stage;
    offload_progress *progress;
    slot *slots;
    int64_t slot_count;
    size_t slot_bytes;
    int64_t step, uploads, downloads, commits; /* counts of each */
    output current, downloading[OFFLOAD_BUFFERS];
} pipeline;

static uint64_t address_of(const pipeline *pipe, const slot *held) {
    return pipe->stage->arena + (size_t)(held - pipe->slots) * pipe->slot_bytes;
}

static void **event_of(const pipeline *pipe, int64_t step) {
    return &pipe->stage->step_events[step % OFFLOAD_STEP_EVENTS];
}

/* The slot that has the block, or else the best one to put it in. There are enough for one to be free. */
static slot *find_slot(const pipeline *pipe, const offload_block *block) {
    slot *best = NULL;
    for (slot *each = pipe->slots; each < pipe->slots + pipe->slot_count; each++) {
        if (each->block.address == block->address && memcmp(&each->block, block, sizeof *block) == 0) {
            return each;
        }
        if (each->is_dirty) {
            continue;
        }
        bool is_empty = !each->block.address;
        if (!best || (is_empty == !best->block.address ? each->last_step < best->last_step : is_empty)) {
            best = each;
        }
    }
    return best;
}

/* A step whose event has been used again is known to be complete. */
static croc_result upload(pipeline *pipe, const offload_operand *operand, const slot *target) {
    offload_stage *stage = pipe->stage;
    offload_buffer *buffer = &stage->inbound[pipe->uploads++ % OFFLOAD_BUFFERS];
    croc_result result = offload_stage_take_buffer(stage, buffer, operand->bytes);
    result = result ? result : offload_gather(operand, buffer->memory);
    if (result) {
        return result;
    }
    if (target->last_step && pipe->step - target->last_step < OFFLOAD_STEP_EVENTS) {
        result = croc_staging_follow(&stage->uploads, *event_of(pipe, target->last_step));
    }
    result = result
                 ? result
                 : croc_staging_copy(&stage->uploads, buffer->memory, address_of(pipe, target), operand->bytes, true);
    result = result ? result : croc_staging_record(&stage->uploads, &buffer->copied);
    return result ? result : croc_staging_follow(&stage->context.queue, buffer->copied);
}

static croc_result place(pipeline *pipe, const offload_operand *operand, const void **address) {
    slot *held = find_slot(pipe, &operand->block);
    if (!held) {
        return CROC_NO_MEMORY;
    }
    bool is_there = memcmp(&held->block, &operand->block, sizeof held->block) == 0;
    croc_result result = is_there || !operand->is_read ? CROC_OK : upload(pipe, operand, held);
    held->block = operand->block;
    held->last_step = pipe->step;
    if (operand->is_written) {
        held->is_dirty = true;
        pipe->current.operand = *operand;
        pipe->current.slot = held;
    }
    *address = (void *)address_of(pipe, held);
    return result;
}

static croc_result run_step(const croc_blas_call *step, void *state) {
    if (offload_is_abandoned()) {
        return OFFLOAD_ABANDONED;
    }
    pipeline *pipe = state;
    offload_stage *stage = pipe->stage;
    void **done = event_of(pipe, ++pipe->step);
    croc_result result = pipe->step > OFFLOAD_STEP_EVENTS ? croc_staging_await(stage->device, *done) : CROC_OK;
    croc_blas_call moved = *step;
    for (croc_role role = CROC_A; role <= CROC_C && !result; role++) {
        const offload_operand operand = offload_operand_of(step, role);
        moved.operands[role].pointer = (void *)stage->arena;
        moved.operands[role].ld = operand.ld;
        result = operand.bytes ? place(pipe, &operand, &moved.operands[role].pointer) : CROC_OK;
    }
    result = result ? result : croc_blas_run(&stage->context, &moved);
    return result ? result : croc_staging_record(&stage->context.queue, done);
}

/* Only a solve reads its result again. */
static croc_result commit(pipeline *pipe) {
    const output *oldest = &pipe->downloading[pipe->commits % OFFLOAD_BUFFERS];
    const offload_buffer *buffer = &pipe->stage->outbound[pipe->commits % OFFLOAD_BUFFERS];
    croc_result result = croc_staging_await(pipe->stage->device, buffer->copied);
    result = result ? result : offload_scatter(&oldest->operand, buffer->memory);
    if (result) {
        return result;
    }
    pipe->commits++;
    pipe->progress->finished = oldest->tile + 1;
    oldest->slot->is_dirty = false;
    if (pipe->progress->tiling.call->routine != CROC_BLAS_TRSM) {
        oldest->slot->block = (offload_block){0};
    }
    return CROC_OK;
}

static croc_result download(pipeline *pipe) {
    offload_stage *stage = pipe->stage;
    offload_buffer *buffer = &stage->outbound[pipe->downloads % OFFLOAD_BUFFERS];
    size_t bytes = pipe->current.operand.bytes;
    croc_result result = pipe->downloads - pipe->commits == OFFLOAD_BUFFERS ? commit(pipe) : CROC_OK;
    result = result ? result : offload_stage_take_buffer(stage, buffer, bytes);
    result = result ? result : croc_staging_follow(&stage->downloads, *event_of(pipe, pipe->step));
    result = result ? result
                    : croc_staging_copy(&stage->downloads, buffer->memory, address_of(pipe, pipe->current.slot), bytes,
                                        false);
    pipe->downloading[pipe->downloads++ % OFFLOAD_BUFFERS] = pipe->current;
    return result ? result : croc_staging_record(&stage->downloads, &buffer->copied);
}

static croc_result run_tiles(pipeline *pipe) {
    const offload_tiling *tiling = &pipe->progress->tiling;
    croc_result result = CROC_OK;
    for (int64_t tile = 0; tile < tiling->rows * tiling->columns && !result; tile++) {
        pipe->current = (output){.tile = tile};
        result = offload_visit_steps(tiling, tile, run_step, pipe);
        result = result || !pipe->current.slot ? result : download(pipe);
    }
    while (!result && pipe->commits < pipe->downloads) {
        result = commit(pipe);
    }
    return result;
}

/* The tiles that one row or one column of the result's tiles reads. */
static int64_t panel_tiles(const offload_tiling *tiling) {
    return tiling->depth * (tiling->call->routine == CROC_BLAS_SYR2K ? 2 : 1);
}

/* With so many, no tile is uploaded twice. */
static int64_t wanted_slots(const offload_tiling *tiling) {
    int64_t panels = croc_min(tiling->rows + tiling->columns, MOST_SLOTS);
    return croc_min(panels * panel_tiles(tiling) + LEAST_SLOTS, MOST_SLOTS);
}

static size_t largest_tile_bytes(const croc_blas_call *call, int64_t edge) {
    size_t largest = 0;
    for (croc_role role = CROC_A; role <= CROC_C; role++) {
        const croc_blas_shape shape = croc_blas_shape_of(call, role);
        size_t bytes = offload_copy_bytes(croc_min(shape.rows, edge), croc_min(shape.columns, edge), call->compute);
        largest = shape.structure && bytes > largest ? bytes : largest;
    }
    return largest;
}

static int64_t preferred_edge(const croc_blas_call *call) {
    if (offload_read_settings()->tile) {
        return offload_read_settings()->tile;
    }
    const offload_tiling large = offload_tiling_of(call, LARGE_EDGE);
    return large.rows * large.columns >= OVERLAPPING_TILES ? LARGE_EDGE : SMALL_EDGE;
}

/* Where the operands do not fit, a band's panels stay while the other operand's pass through, two at a time. */
static croc_result plan(pipeline *pipe, const croc_blas_call *call) {
    offload_tiling *tiling = &pipe->progress->tiling;
    *tiling = offload_tiling_of(call, preferred_edge(call));
    pipe->slot_bytes = largest_tile_bytes(call, tiling->edge);
    croc_result result = offload_stage_reserve(pipe->stage, (size_t)wanted_slots(tiling) * pipe->slot_bytes);
    size_t room = pipe->stage->arena_bytes;
    while (room / LEAST_SLOTS < pipe->slot_bytes && tiling->edge > 1) {
        *tiling = offload_tiling_of(call, tiling->edge / 2);
        pipe->slot_bytes = largest_tile_bytes(call, tiling->edge);
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the result has an element */
    pipe->slot_count = croc_min((int64_t)(room / pipe->slot_bytes), wanted_slots(tiling));
    int64_t band = (pipe->slot_count - LEAST_SLOTS) / panel_tiles(tiling) - 2;
    if (band < tiling->rows && (pipe->slot_count < wanted_slots(tiling) || pipe->slot_count == MOST_SLOTS)) {
        tiling->band = band > 1 ? band : 1;
    }
    return result || pipe->slot_count >= LEAST_SLOTS ? result : CROC_NO_MEMORY;
}

croc_result offload_run_tiled(offload_stage *stage, const croc_blas_call *call, offload_progress *progress) {
    pipeline pipe = {stage, .progress = progress};
    progress->finished = 0;
    croc_result result = plan(&pipe, call);
    if (result) {
        return result;
    }
    pipe.slots = calloc((size_t)pipe.slot_count, sizeof *pipe.slots);
    result = pipe.slots ? run_tiles(&pipe) : CROC_NO_MEMORY;
    free(pipe.slots);
    return result;
}
