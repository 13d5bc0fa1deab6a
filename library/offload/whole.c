#include "whole.h"

#include "copier.h"

#include <stdlib.h>

enum { MOST_PINNED_BYTES = 1 << 25 };

/* The operands lie one after another, those that are written last. */
typedef struct {
    offload_operand operands[CROC_ROLE_COUNT];
    size_t offsets[CROC_ROLE_COUNT];
    size_t first_written, bytes;
} layout;

static layout layout_of(const croc_blas_call *call) {
    layout laid = {0};
    for (croc_role role = CROC_A; role < CROC_ROLE_COUNT; role++) {
        laid.operands[role] = offload_operand_of(call, role);
        laid.first_written += laid.operands[role].is_written ? 0 : laid.operands[role].bytes;
    }
    size_t next_read = 0;
    laid.bytes = laid.first_written;
    for (croc_role role = CROC_A; role < CROC_ROLE_COUNT; role++) {
        size_t *next = laid.operands[role].is_written ? &laid.bytes : &next_read;
        laid.offsets[role] = *next;
        *next += laid.operands[role].bytes;
    }
    return laid;
}

size_t offload_whole_bytes(const croc_blas_call *call) {
    return layout_of(call).bytes;
}

static croc_result run_through(offload_stage *stage, const croc_blas_call *call, const layout *laid, char *buffer) {
    const croc_queue *queue = &stage->context.queue;
    croc_blas_call moved = *call;
    for (croc_role role = CROC_A; role < CROC_ROLE_COUNT; role++) {
        moved.operands[role].pointer = (void *)(stage->arena + laid->offsets[role]);
        moved.operands[role].ld = laid->operands[role].ld;
        if (laid->operands[role].is_read && offload_gather(&laid->operands[role], buffer + laid->offsets[role])) {
            return OFFLOAD_ABANDONED;
        }
    }
    size_t first = laid->first_written;
    croc_result result = croc_staging_copy(queue, buffer, stage->arena, laid->bytes, true);
    result = result ? result : croc_blas_run(&stage->context, &moved);
    result =
        result ? result : croc_staging_copy(queue, buffer + first, stage->arena + first, laid->bytes - first, false);

    /* Even after a failure, since a queued copy may still use the buffer. */
    croc_result waited = croc_queue_wait(queue);
    result = waited ? waited : result;
    for (croc_role role = CROC_A; role < CROC_ROLE_COUNT && !result; role++) {
        if (laid->operands[role].is_written) {
            result = offload_scatter(&laid->operands[role], buffer + laid->offsets[role]);
        }
    }
    return result;
}

croc_result offload_run_whole(offload_stage *stage, const croc_blas_call *call) {
    const layout laid = layout_of(call);
    croc_result result = offload_stage_reserve(stage, laid.bytes);
    if (result || stage->arena_bytes < laid.bytes) {
        return result ? result : CROC_NO_MEMORY;
    }
    if (laid.bytes <= MOST_PINNED_BYTES) {
        result = offload_stage_take_buffer(stage, stage->inbound, laid.bytes);
        return result ? result : run_through(stage, call, &laid, stage->inbound->memory);
    }
    char *buffer = malloc(laid.bytes);
    result = buffer ? run_through(stage, call, &laid, buffer) : CROC_NO_MEMORY;
    free(buffer);
    return result;
}
