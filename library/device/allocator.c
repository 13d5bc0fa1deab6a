#include "allocator.h"

#include "driver.h"

#include <stdlib.h>

enum {
    MEBIBYTE = 1 << 20,
    LEAST_BYTES = MEBIBYTE / 4,
    LEAST_CAPTURED_BYTES = 4096,
    COARSEST_STEP = 64 * MEBIBYTE,
    /* A block serves no request so small that a larger one, nested in it, would likely need another block. */
    MOST_EXCESS = 16,
    IDLE_BLOCKS_A_QUEUE = 8,
    LEAST_IDLE_BLOCKS = 128,
    MOST_COUNTED_QUEUES = 4,
    MOST_UNRECLAIMED_BYTES = 256 * MEBIBYTE
};

/* Work that runs in order: a stream's own, or what it adds to one graph. */
typedef struct {
    uint64_t stream, capture;
    bool is_captured;
} ordering;

struct croc_allocation {
    uint64_t address;
    size_t bytes;
    ordering last;       /* of the work that used it last */
    bool is_lent;        /* kept only for captured blocks */
    atomic_bool is_left; /* by a graph, whose work on it is all done */
    struct croc_allocation *next;
};

/* One handle stands for another stream in each thread, which is destroyed with it. No address has the top bit. */
static uint64_t name_stream(const void *stream) {
    return (uintptr_t)stream == DRIVER_STREAM_PER_THREAD ? (uint64_t)pthread_self() | (uint64_t)1 << 63
                                                         : (uintptr_t)stream;
}

static int find_ordering(const croc_driver *driver, void *stream, ordering *order) {
    int status = 0;
    int error = driver->is_capturing(stream, &status);
    *order = (ordering){name_stream(stream), .is_captured = status != 0};
    if (!error && order->is_captured) {
        return driver->identify_capture(stream, &status, &order->capture);
    }
    return error || !driver->identify_stream ? error : driver->identify_stream(stream, &order->stream);
}

static bool are_same(const ordering *a, const ordering *b) {
    return a->stream == b->stream && a->capture == b->capture && a->is_captured == b->is_captured;
}

/* Sizes come in few classes, so that a program whose problems grow allocates seldom. */
static size_t size_class(size_t bytes, const ordering *order) {
    if (bytes > COARSEST_STEP) {
        return bytes > SIZE_MAX / 2 ? bytes : bytes + -bytes % COARSEST_STEP;
    }
    size_t rounded = order->is_captured ? LEAST_CAPTURED_BYTES : LEAST_BYTES;
    while (rounded < bytes) {
        rounded *= 2;
    }
    return rounded;
}

static croc_allocation **best_fit(croc_allocation **list, const ordering *order, size_t bytes) {
    size_t most = size_class(bytes, order);
    croc_allocation **best = NULL;
    for (croc_allocation **link = list; *link; link = &(*link)->next) {
        const croc_allocation *block = *link;
        bool fits = block->bytes >= bytes && block->bytes / MOST_EXCESS <= most;
        if (fits && !block->is_lent && (block->is_left || are_same(&block->last, order)) &&
            (!best || block->bytes < (*best)->bytes)) {
            best = link;
        }
    }
    return best;
}

static croc_allocation *detach(croc_allocation **link) {
    croc_allocation *block = *link;
    *link = block->next;
    return block;
}

static void push(croc_allocation **list, croc_allocation *block) {
    block->next = *list;
    *list = block;
}

static void reclaim_from_graphs(croc_allocator *allocator) {
    for (croc_allocation **link = &allocator->captured; *link;) {
        if ((*link)->is_left && !(*link)->is_lent) {
            push(&allocator->idle, detach(link));
        } else {
            link = &(*link)->next;
        }
    }
}

/* Unlinks the idle blocks beyond the bounds, the longest unused first. */
static croc_allocation *evict(croc_allocator *allocator, size_t most_bytes, size_t most_blocks) {
    croc_allocation *evicted = NULL;
    size_t count = 0;
    for (const croc_allocation *block = allocator->idle; block; block = block->next) {
        count++;
    }
    /* Freeing waits for the device, so a program that keeps making streams pays for that once in many. */
    size_t blocks = count > most_blocks ? most_blocks / 2 : count;
    for (croc_allocation **link = &allocator->idle; *link;) {
        if (blocks && (*link)->bytes <= most_bytes) {
            blocks--;
            most_bytes -= (*link)->bytes;
            link = &(*link)->next;
        } else {
            push(&evicted, detach(link));
        }
    }
    return evicted;
}

static croc_allocation *evict_excess(croc_device *device) {
    size_t queues = device->open_queues;
    size_t counted = queues < MOST_COUNTED_QUEUES ? queues : MOST_COUNTED_QUEUES;
    return evict(&device->allocator, counted * CROC_DEFAULT_WORKSPACE_BYTES,
                 LEAST_IDLE_BLOCKS + queues * IDLE_BLOCKS_A_QUEUE);
}

/* Failure is not reported, since handles are often destroyed at exit, after the runtime has shut down. */
static void free_blocks(const croc_device *device, croc_allocation *list) {
    const croc_driver *driver = device->driver;
    if (!list) {
        return;
    }
    croc_place previous = {0};
    bool has_entered = croc_succeeds_quietly(driver, driver->enter(&device->place, &previous));
    int mode = croc_capture_relax(driver);
    while (list) {
        croc_allocation *block = detach(&list);
        if (has_entered) {
            croc_succeeds_quietly(driver, driver->free_plain(block->address));
        }
        free(block);
    }
    croc_capture_restore(driver, mode);
    if (has_entered) {
        croc_succeeds_quietly(driver, driver->leave(&device->place, &previous));
    }
}

void croc_allocator_trim(croc_device *device) {
    croc_allocator *allocator = &device->allocator;
    pthread_mutex_lock(&allocator->lock);
    reclaim_from_graphs(allocator);
    croc_allocation *excess = evict_excess(device);
    pthread_mutex_unlock(&allocator->lock);
    free_blocks(device, excess);
}

/* When memory is short, the idle blocks go first, and the new one gets no room to grow. */
static int allocate(croc_device *device, size_t bytes, croc_allocation *block) {
    const croc_driver *driver = device->driver;
    int mode = croc_capture_relax(driver);
    int error = driver->allocate_plain(&block->address, block->bytes);
    if (error == DRIVER_OUT_OF_MEMORY) {
        croc_succeeds_quietly(driver, error);
        pthread_mutex_lock(&device->allocator.lock);
        croc_allocation *idle = evict(&device->allocator, 0, 0);
        pthread_mutex_unlock(&device->allocator.lock);
        free_blocks(device, idle);
        block->bytes = bytes;
        error = driver->allocate_plain(&block->address, bytes);
    }
    croc_capture_restore(driver, mode);
    return error;
}

static int create(croc_device *device, size_t bytes, const ordering *order, croc_allocation **made) {
    croc_allocation *block = malloc(sizeof *block);
    if (!block) {
        return DRIVER_OUT_OF_MEMORY;
    }
    *block = (croc_allocation){.bytes = size_class(bytes, order)};
    int error = allocate(device, bytes, block);
    if (error) {
        free(block);
    }
    *made = error ? NULL : block;
    return error;
}

/* The runtime calls this on a thread of its own, where none of its functions may be used. */
static void leave_block(void *block) {
    ((croc_allocation *)block)->is_left = true;
}

/* Makes a lent block that is on no list follow `order`. Under capture it then belongs to the graph. */
static void assign(croc_device *device, void *stream, const ordering *order, croc_allocation *block) {
    const croc_driver *driver = device->driver;
    block->last = *order;
    block->is_left = false;
    if (!order->is_captured) {
        return;
    }
    bool is_watched = driver->watch_graph && driver->watch_graph(stream, leave_block, block) == 0;
    pthread_mutex_lock(&device->allocator.lock);
    block->is_lent = true;
    push(&device->allocator.captured, block);
    device->allocator.unreclaimed_bytes += is_watched ? 0 : block->bytes;
    pthread_mutex_unlock(&device->allocator.lock);
}

static croc_allocation *find_in_capture(croc_allocator *allocator, const ordering *order, size_t bytes) {
    pthread_mutex_lock(&allocator->lock);
    reclaim_from_graphs(allocator);
    croc_allocation **link = best_fit(&allocator->captured, order, bytes);
    /* One that its graph has left just now is for the next search. */
    croc_allocation *block = link && are_same(&(*link)->last, order) ? *link : NULL;
    if (block) {
        block->is_lent = true;
    }
    pthread_mutex_unlock(&allocator->lock);
    return block;
}

static croc_allocation *find_idle(croc_allocator *allocator, const ordering *order, size_t bytes) {
    pthread_mutex_lock(&allocator->lock);
    croc_allocation **link = best_fit(&allocator->idle, order, bytes);
    if (!link) {
        reclaim_from_graphs(allocator);
        link = best_fit(&allocator->idle, order, bytes);
    }
    croc_allocation *block = link ? detach(link) : NULL;
    pthread_mutex_unlock(&allocator->lock);
    return block;
}

static bool may_graph_keep(croc_device *device, size_t bytes) {
    pthread_mutex_lock(&device->allocator.lock);
    size_t kept = device->allocator.unreclaimed_bytes;
    pthread_mutex_unlock(&device->allocator.lock);
    return device->driver->watch_graph || (kept <= MOST_UNRECLAIMED_BYTES && bytes <= MOST_UNRECLAIMED_BYTES - kept);
}

int croc_allocator_take(croc_device *device, void *stream, size_t bytes, bool is_optional, croc_allocation **block,
                        uint64_t *address) {
    ordering order;
    int error = find_ordering(device->driver, stream, &order);
    if (error) {
        return error;
    }
    *block = order.is_captured ? find_in_capture(&device->allocator, &order, bytes) : NULL;
    if (!*block) {
        if (order.is_captured && is_optional && !may_graph_keep(device, size_class(bytes, &order))) {
            return DRIVER_OUT_OF_MEMORY;
        }
        *block = find_idle(&device->allocator, &order, bytes);
        error = *block ? 0 : create(device, bytes, &order, block);
        if (error) {
            return error;
        }
        assign(device, stream, &order, *block);
    }
    /* At the block's end, where a checker sees an overrun. */
    *address = (*block)->address + ((*block)->bytes - bytes);
    return 0;
}

int croc_allocator_follow(croc_device *device, void *stream, croc_allocation *block) {
    ordering order;
    int error = find_ordering(device->driver, stream, &order);
    if (error) {
        return error;
    }
    if (!block->last.is_captured) {
        assign(device, stream, &order, block);
    } else if (!are_same(&block->last, &order)) {
        /* It stays its graph's, and no later work of that capture is known to come after this. */
        pthread_mutex_lock(&device->allocator.lock);
        block->last.stream = UINT64_MAX;
        pthread_mutex_unlock(&device->allocator.lock);
    }
    return 0;
}

void croc_allocator_return(croc_device *device, croc_allocation *block) {
    croc_allocator *allocator = &device->allocator;
    croc_allocation *excess = NULL;
    pthread_mutex_lock(&allocator->lock);
    block->is_lent = false;
    if (!block->last.is_captured) {
        push(&allocator->idle, block);
        excess = evict_excess(device);
    }
    pthread_mutex_unlock(&allocator->lock);
    free_blocks(device, excess);
}
