#include "copier.h"

#include "worker.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

enum { MOST_THREADS = 16, SHARE_BYTES = 1 << 17, LEAST_SHARED_BYTES = 1 << 20 };

/* Threads claim a few columns at a time, so that one which wakes late holds up no other. */
typedef struct {
    const offload_operand *operand;
    char *buffer;
    bool is_gather;
    int64_t share;
    _Atomic int64_t next_column;
} job;

static struct {
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t posted, left;
    job *job;
    uint64_t jobs_posted;
    int working;
} crew = {.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER, .left = PTHREAD_COND_INITIALIZER};

static int64_t clamp(int64_t number, int64_t most) {
    return number < 0 ? 0 : number > most ? most : number;
}

static void copy_column(const job *work, int64_t column) {
    const offload_block *block = &work->operand->block;
    int64_t top = clamp(block->top + block->slope * column, block->rows);
    int64_t bottom = clamp(block->bottom + block->slope * column, block->rows);
    char *own = block->address + (column * block->step + top) * block->element_bytes;
    char *copy = work->buffer + (column * work->operand->pitch + top) * block->element_bytes;
    memcpy(work->is_gather ? copy : own, work->is_gather ? own : copy, (size_t)((bottom - top) * block->element_bytes));
}

static void take_part(job *work) {
    int64_t columns = work->operand->block.columns;
    for (int64_t first = 0; (first = atomic_fetch_add(&work->next_column, work->share)) < columns;) {
        for (int64_t column = first; column < first + work->share && column < columns; column++) {
            copy_column(work, column);
        }
    }
}

static _Noreturn void *help(void *unused) {
    (void)unused;
    pthread_mutex_lock(&crew.lock);
    for (uint64_t seen = 0;;) {
        while (!crew.job || seen == crew.jobs_posted) {
            pthread_cond_wait(&crew.posted, &crew.lock);
        }
        job *work = crew.job;
        seen = crew.jobs_posted;
        crew.working++;
        pthread_mutex_unlock(&crew.lock);
        take_part(work);
        pthread_mutex_lock(&crew.lock);
        if (--crew.working == 0) {
            pthread_cond_signal(&crew.left);
        }
    }
}

/* As many as the processors that this thread may use, which for a rank are its own. They inherit its blocked signals.
 */
static void hire(void) {
    cpu_set_t processors;
    int count = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : MOST_THREADS;
    pthread_t thread;
    for (int i = 1; i < count && i < MOST_THREADS && pthread_create(&thread, NULL, help, NULL) == 0; i++) {
        pthread_detach(thread);
    }
}

static void copy(job *work) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    work->share = SHARE_BYTES / (work->operand->pitch * work->operand->block.element_bytes) + 1;
    if (work->operand->bytes < LEAST_SHARED_BYTES) {
        take_part(work);
        return;
    }
    pthread_once(&once, hire);
    pthread_mutex_lock(&crew.lock);
    crew.job = work;
    crew.jobs_posted++;
    pthread_mutex_unlock(&crew.lock);
    pthread_cond_broadcast(&crew.posted);
    take_part(work);
    pthread_mutex_lock(&crew.lock);
    crew.job = NULL;
    while (crew.working) {
        pthread_cond_wait(&crew.left, &crew.lock);
    }
    pthread_mutex_unlock(&crew.lock);
}

static croc_result copy_unless_abandoned(job *work) {
    if (!offload_begin_access()) {
        return OFFLOAD_ABANDONED;
    }
    copy(work);
    offload_end_access();
    return CROC_OK;
}

croc_result offload_gather(const offload_operand *operand, void *buffer) {
    return copy_unless_abandoned(&(job){operand, buffer, .is_gather = true});
}

croc_result offload_scatter(const offload_operand *operand, const void *buffer) {
    return copy_unless_abandoned(&(job){operand, (char *)buffer, .is_gather = false});
}
