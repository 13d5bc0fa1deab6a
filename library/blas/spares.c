#include "spares.h"

#include "staging.h"

#include <stdlib.h>

typedef struct spare {
    croc_context context;
    struct spare *next;
} spare;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t keeps;
static spare *idle;

static void close_all(spare *first) {
    while (first) {
        spare *next = first->next;
        croc_staging_close_queue(&first->context.queue, false);
        free(first);
        first = next;
    }
}

void croc_spares_keep(void) {
    pthread_mutex_lock(&lock);
    keeps++;
    pthread_mutex_unlock(&lock);
}

bool croc_spares_release(void) {
    spare *unwanted = NULL;
    pthread_mutex_lock(&lock);
    bool is_matched = keeps > 0;
    if (is_matched && --keeps == 0) {
        unwanted = idle;
        idle = NULL;
    }
    pthread_mutex_unlock(&lock);
    close_all(unwanted);
    return is_matched;
}

croc_context *croc_spare_borrow(croc_device *device) {
    pthread_mutex_lock(&lock);
    spare **link = &idle;
    while (*link && (*link)->context.queue.device != device) {
        link = &(*link)->next;
    }
    spare *found = *link;
    if (found) {
        *link = found->next;
    }
    pthread_mutex_unlock(&lock);
    if (found) {
        return &found->context;
    }
    spare *made = calloc(1, sizeof *made);
    if (!made) {
        croc_fail(CROC_NO_MEMORY, "out of host memory.");
        return NULL;
    }
    croc_queue_open(&made->context.queue, device);
    return &made->context;
}

void croc_spare_return(croc_context *context) {
    spare *used = (spare *)context; /* which is its first member */
    pthread_mutex_lock(&lock);
    bool is_kept = keeps > 0;
    used->next = is_kept ? idle : NULL;
    idle = is_kept ? used : idle;
    pthread_mutex_unlock(&lock);
    close_all(is_kept ? NULL : used);
}
