#include "copier.h"

#include "minmax.h"
#include "threads.h"
#include "worker.h"

#include <string.h>

/* Threads claim a few columns at a time, so that one which wakes late holds up no other. */
enum { MOST_THREADS = 16, CHUNK_BYTES = 1 << 17, LEAST_PARALLEL_BYTES = 1 << 20 };

typedef struct {
    const offload_operand *operand;
    char *buffer;
    bool is_gather;
} job;

static void copy_column(void *state, int64_t column, int64_t thread) {
    (void)thread;
    const job *work = state;
    const offload_block *block = &work->operand->block;
    int64_t top = croc_min(croc_max(block->top + block->slope * column, 0), block->rows);
    int64_t bottom = croc_min(croc_max(block->bottom + block->slope * column, 0), block->rows);
    char *own = block->address + (column * block->ld + top) * block->element_bytes;
    char *copy = work->buffer + (column * work->operand->pitch + top) * block->element_bytes;
    memcpy(work->is_gather ? copy : own, work->is_gather ? own : copy, (size_t)((bottom - top) * block->element_bytes));
}

static croc_result copy_unless_abandoned(job *work) {
    if (!offload_begin_access()) {
        return OFFLOAD_ABANDONED;
    }
    const offload_operand *operand = work->operand;
    croc_parallel_for(
        &(croc_loop){copy_column, work, operand->block.columns,
                     .chunk = CHUNK_BYTES / (operand->pitch * operand->block.element_bytes) + 1,
                     .threads = operand->bytes < LEAST_PARALLEL_BYTES ? 1 : croc_thread_count(MOST_THREADS)});
    offload_end_access();
    return CROC_OK;
}

croc_result offload_gather(const offload_operand *operand, void *buffer) {
    return copy_unless_abandoned(&(job){operand, buffer, .is_gather = true});
}

croc_result offload_scatter(const offload_operand *operand, const void *buffer) {
    return copy_unless_abandoned(&(job){operand, (char *)buffer, .is_gather = false});
}
