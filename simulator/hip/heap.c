#include "heap.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    GUARD_BYTES = 1 << 16, /* a multiple of any page size */
    REMAP_BYTES = 1 << 20, /* below this, writing is cheaper than mapping */
    POISON_BYTES = 1 << 24,
    QUARANTINE_SLOTS = 256,
    SPARES_PER_SIZE = 32
};

/* Small mappings keep their pages for a later allocation, since faulting them in costs more than a small kernel. */
typedef struct {
    char *starts[SPARES_PER_SIZE];
    size_t count;
} spare_mappings;

static void *allocations;

static int compare_ranges(const void *left, const void *right) {
    const allocation *a = left;
    const allocation *b = right;
    return ((uintptr_t)a->start >= (uintptr_t)b->end) - ((uintptr_t)a->end <= (uintptr_t)b->start);
}

static bool owns_mapping(const allocation *memory) {
    return memory->kind != MEMORY_REGISTERED && memory->kind != MEMORY_MODULE;
}

static char *map_zeros(void *start, size_t bytes, int protection) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (start ? MAP_FIXED : 0);
    char *mapping = mmap(start, bytes, protection, flags, -1, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

/* A file of poison that is at least `bytes` long, or -1. */
static int poison_file(size_t bytes) {
    static int file = -1;
    static size_t filled;
    static char block[GUARD_BYTES];
    static struct stat made;
    struct stat now;
    /* The program may have closed the descriptor, and have the number for a file of its own. */
    if (file < 0 || fstat(file, &now) != 0 || now.st_ino != made.st_ino || now.st_dev != made.st_dev) {
        file = memfd_create("gfxsim-poison", MFD_CLOEXEC);
        filled = 0;
        memset(block, POISON, sizeof block);
        if (file < 0 || fstat(file, &made) != 0) {
            return -1;
        }
    }
    for (; filled < bytes; filled += sizeof block) {
        if (pwrite(file, block, sizeof block, (off_t)filled) != (ssize_t)sizeof block) {
            return -1;
        }
    }
    return file;
}

/* Private mappings of one file give any amount of poison for the price of the pages that are then written. */
static bool map_poison(char *start, size_t bytes) {
    for (size_t done = 0; done < bytes; done += POISON_BYTES) {
        size_t part = bytes - done < POISON_BYTES ? bytes - done : POISON_BYTES;
        int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE;
        if (mmap(start + done, part, PROT_READ | PROT_WRITE, flags, poison_file(part), 0) == MAP_FAILED) {
            return false;
        }
    }
    return true;
}

void heap_fill(void *start, uint8_t value, size_t bytes) {
    const allocation *memory = bytes >= REMAP_BYTES ? heap_holding(start, bytes) : NULL;
    if (memory && owns_mapping(memory) && (value == 0 || value == POISON)) {
        size_t head = -(uintptr_t)start % GUARD_BYTES;
        size_t body = (bytes - head) / GUARD_BYTES * GUARD_BYTES;
        char *middle = (char *)start + head;
        if (value ? map_poison(middle, body) : map_zeros(middle, body, PROT_READ | PROT_WRITE) != NULL) {
            memset(start, value, head);
            memset(middle + body, value, bytes - head - body);
            return;
        }
    }
    memset(start, value, bytes);
}

void heap_copy(void *to, const void *from, size_t bytes) {
    allocation *memory = bytes >= REMAP_BYTES ? heap_holding(to, bytes) : NULL;
    if (memory && !memory->has_own_pages && owns_mapping(memory) && heap_near(from) != memory) {
        memory->has_own_pages = bytes > memory->bytes / 2;
        size_t head = -(uintptr_t)to % GUARD_BYTES;
        size_t body = (bytes - head) / GUARD_BYTES * GUARD_BYTES;
        if (map_zeros((char *)to + head, body, PROT_READ | PROT_WRITE)) {
            madvise((char *)to + head, body, MADV_HUGEPAGE);
            madvise((char *)to + head, body, MADV_POPULATE_WRITE);
        }
    }
    memmove(to, from, bytes);
}

static allocation *insert(allocation value) {
    allocation *memory = malloc(sizeof *memory);
    if (memory) {
        *memory = value;
        allocation **slot = tsearch(memory, &allocations, compare_ranges);
        if (slot && *slot == memory) {
            return memory;
        }
    }
    free(memory);
    return NULL;
}

/* NULL if the size is not small. */
static spare_mappings *spares_for(size_t bytes) {
    static spare_mappings spares[REMAP_BYTES / GUARD_BYTES + 1];
    return bytes < REMAP_BYTES ? &spares[(bytes + GUARD_BYTES - 1) / GUARD_BYTES] : NULL;
}

static void forget(allocation *memory) {
    tdelete(memory, &allocations, compare_ranges);
    spare_mappings *spares = spares_for(memory->bytes);
    if (owns_mapping(memory) && spares && spares->count < SPARES_PER_SIZE) {
        spares->starts[spares->count++] = memory->start;
    } else if (owns_mapping(memory)) {
        munmap(memory->start, (size_t)(memory->end - memory->start));
    }
    free(memory);
}

uint64_t heap_capacity(const device *owner) {
    return (uint64_t)owner->arch->memory_gib << 30;
}

allocation *heap_reserve(device *owner, memory_kind kind, size_t bytes) {
    if (bytes > heap_capacity(owner) - (kind == MEMORY_DEVICE ? owner->used_bytes : 0)) {
        return NULL;
    }
    size_t mapped = bytes + (size_t)2 * GUARD_BYTES + -bytes % GUARD_BYTES;
    spare_mappings *spares = spares_for(bytes);
    char *start = spares && spares->count ? spares->starts[--spares->count] : map_zeros(NULL, mapped, PROT_NONE);
    if (!start) {
        return NULL;
    }
    allocation value = {start, start + mapped, start + GUARD_BYTES, bytes, kind, owner, .references = 1};
    allocation *memory = mprotect(value.base, bytes, PROT_READ | PROT_WRITE) == 0 ? insert(value) : NULL;
    if (!memory) {
        munmap(start, mapped);
        return NULL;
    }
    owner->used_bytes += kind == MEMORY_DEVICE ? bytes : 0;
    return memory;
}

allocation *heap_adopt(device *owner, memory_kind kind, void *base, size_t bytes) {
    return insert((allocation){base, (char *)base + bytes, base, bytes, kind, owner, .live = true, .references = 1});
}

void heap_begin_life(allocation *memory) {
    memory->references += !memory->live;
    memory->live = true;
    heap_fill(memory->base, POISON, memory->bytes);
}

void heap_end_life(allocation *memory) {
    memory->live = false;
    heap_release(memory);
}

void heap_release(allocation *memory) {
    /* Freed addresses stay out of use for a while, so that a stale pointer does not find a new allocation. */
    static allocation *quarantine[QUARANTINE_SLOTS];
    static size_t next;
    if (--memory->references > 0) {
        return;
    }
    if (!owns_mapping(memory)) {
        forget(memory);
        return;
    }
    memory->device->used_bytes -= memory->kind == MEMORY_DEVICE ? memory->bytes : 0;
    if (spares_for(memory->bytes)) {
        mprotect(memory->base, memory->bytes, PROT_NONE);
    } else {
        map_zeros(memory->start, (size_t)(memory->end - memory->start), PROT_NONE);
    }
    if (quarantine[next]) {
        forget(quarantine[next]);
    }
    quarantine[next] = memory;
    next = (next + 1) % QUARANTINE_SLOTS;
}

typedef struct {
    const device *owner;
    allocation *found;
} live_search;

static void find_live(const void *slot, VISIT visit, void *context) {
    (void)visit;
    allocation *memory = *(allocation *const *)slot;
    live_search *search = context;
    if (memory->live && memory->device == search->owner && memory->kind == MEMORY_DEVICE) {
        search->found = memory;
    }
}

void heap_clear(const device *owner) {
    for (;;) {
        live_search search = {owner, NULL};
        twalk_r(allocations, find_live, &search);
        if (!search.found) {
            return;
        }
        heap_end_life(search.found);
    }
}

allocation *heap_near(const void *address) {
    allocation key = {.start = (char *)address, .end = (char *)((uintptr_t)address + 1)};
    allocation **slot = tfind(&key, &allocations, compare_ranges);
    return slot ? *slot : NULL;
}

allocation *heap_holding(const void *address, size_t bytes) {
    allocation *memory = heap_near(address);
    if (!memory || memory->references == 0) {
        return NULL;
    }
    size_t offset = (uintptr_t)address - (uintptr_t)memory->base;
    return offset < memory->bytes && bytes <= memory->bytes - offset ? memory : NULL;
}

bool heap_on_device(const allocation *memory) {
    return memory && (memory->kind == MEMORY_DEVICE || memory->kind == MEMORY_MODULE);
}
