/* Workspace that calls have given back, kept for later calls on the same command queue. */
#include "binding.h"

#include <string.h>

enum { MOST_SPARES = 2 * CROC_MOST_SITES, MOST_OF_A_SITE = 8 };

static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static croc_spare spares[MOST_SPARES + 1]; /* the newest first */
static size_t spare_count;

static croc_spare remove_spare(size_t index) {
    const croc_spare removed = spares[index];
    memmove(&spares[index], &spares[index + 1], (--spare_count - index) * sizeof *spares);
    return removed;
}

/* A queue lives until its work is done, so a new one at its address has none to wait for. */
croc_spare croc_spare_take(croc_spare wanted) {
    pthread_mutex_lock(&spares_lock);
    size_t best = spare_count;
    for (size_t i = 0; i < spare_count; i++) {
        if (spares[i].site == wanted.site && spares[i].commands == wanted.commands && spares[i].bytes >= wanted.bytes &&
            (best == spare_count || spares[i].bytes < spares[best].bytes)) {
            best = i;
        }
    }
    const croc_spare taken = best < spare_count ? remove_spare(best) : wanted;
    pthread_mutex_unlock(&spares_lock);
    return taken;
}

/* All contexts of a device share its limit. OpenCL keeps a released buffer until the queued work is done with it. */
void croc_spare_keep(croc_spare spare) {
    pthread_mutex_lock(&spares_lock);
    memmove(&spares[1], &spares[0], spare_count++ * sizeof *spares);
    spares[0] = spare;
    size_t of_site = 0, of_device = 0;
    for (size_t i = 0; i < spare_count;) {
        size_t count = of_site + (spares[i].site == spare.site);
        size_t bytes = of_device + (spares[i].site->id == spare.site->id ? spares[i].bytes : 0);
        if (i == MOST_SPARES || count > MOST_OF_A_SITE || bytes > CROC_DEFAULT_WORKSPACE_BYTES) {
            croc_cl.release_buffer(remove_spare(i).buffer);
        } else {
            of_site = count;
            of_device = bytes;
            i++;
        }
    }
    pthread_mutex_unlock(&spares_lock);
}

croc_spare_census croc_spares_of(cl_context context) {
    croc_spare_census census = {0};
    pthread_mutex_lock(&spares_lock);
    for (size_t i = 0; i < spare_count; i++) {
        size_t first = 0;
        while (spares[first].commands != spares[i].commands) {
            first++;
        }
        census.buffers += spares[i].site->context == context;
        census.queues += spares[i].site->context == context && first == i;
    }
    pthread_mutex_unlock(&spares_lock);
    return census;
}

void croc_spare_drop_all(cl_context context) {
    pthread_mutex_lock(&spares_lock);
    for (size_t i = spare_count; i-- > 0;) {
        if (spares[i].site->context == context) {
            croc_cl.release_buffer(remove_spare(i).buffer);
        }
    }
    pthread_mutex_unlock(&spares_lock);
}
