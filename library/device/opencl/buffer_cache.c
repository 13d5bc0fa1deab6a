/* Workspace that calls have given back, kept for later calls on the same command queue. */
#include "binding.h"

#include <string.h>

enum { MOST_CACHED = 2 * CROC_MOST_CONTEXTS, MOST_OF_A_CONTEXT = 8 };

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static croc_cached_buffer cache[MOST_CACHED + 1]; /* the newest first */
static size_t cache_count;

static croc_cached_buffer remove_cached(size_t index) {
    const croc_cached_buffer removed = cache[index];
    memmove(&cache[index], &cache[index + 1], (--cache_count - index) * sizeof *cache);
    return removed;
}

/* A queue lives until its work is done, so a new one at its address has none to wait for. */
croc_cached_buffer croc_buffer_cache_take(croc_cached_buffer wanted) {
    pthread_mutex_lock(&cache_lock);
    size_t best = cache_count;
    for (size_t i = 0; i < cache_count; i++) {
        if (cache[i].entry == wanted.entry && cache[i].commands == wanted.commands && cache[i].bytes >= wanted.bytes &&
            (best == cache_count || cache[i].bytes < cache[best].bytes)) {
            best = i;
        }
    }
    const croc_cached_buffer taken = best < cache_count ? remove_cached(best) : wanted;
    pthread_mutex_unlock(&cache_lock);
    return taken;
}

/* All contexts of a device share its limit. OpenCL keeps a released buffer until the queued work is done with it. */
void croc_buffer_cache_put(croc_cached_buffer cached) {
    pthread_mutex_lock(&cache_lock);
    memmove(&cache[1], &cache[0], cache_count++ * sizeof *cache);
    cache[0] = cached;
    size_t of_context = 0, of_device = 0;
    for (size_t i = 0; i < cache_count;) {
        size_t count = of_context + (cache[i].entry == cached.entry);
        size_t bytes = of_device + (cache[i].entry->id == cached.entry->id ? cache[i].bytes : 0);
        if (i == MOST_CACHED || count > MOST_OF_A_CONTEXT || bytes > CROC_DEFAULT_WORKSPACE_BYTES) {
            croc_cl.release_buffer(remove_cached(i).buffer);
        } else {
            of_context = count;
            of_device = bytes;
            i++;
        }
    }
    pthread_mutex_unlock(&cache_lock);
}

croc_cache_census croc_buffer_cache_count(cl_context context) {
    croc_cache_census census = {0};
    pthread_mutex_lock(&cache_lock);
    for (size_t i = 0; i < cache_count; i++) {
        size_t first = 0;
        while (cache[first].commands != cache[i].commands) {
            first++;
        }
        census.buffers += cache[i].entry->context == context;
        census.queues += cache[i].entry->context == context && first == i;
    }
    pthread_mutex_unlock(&cache_lock);
    return census;
}

void croc_buffer_cache_drop(cl_context context) {
    pthread_mutex_lock(&cache_lock);
    for (size_t i = cache_count; i-- > 0;) {
        if (cache[i].entry->context == context) {
            croc_cl.release_buffer(remove_cached(i).buffer);
        }
    }
    pthread_mutex_unlock(&cache_lock);
}
