/* A queue's workspace as its program has set it, and leases on it that last across calls, for libraries that build on a
 * face, as rocSOLVER does. */
#ifndef CROC_ARENA_H
#define CROC_ARENA_H

#include "device.h"

#include <stdarg.h>

#define CROC_MOST_PIECES (SIZE_MAX / 2 / sizeof(void *))

typedef struct croc_lease {
    struct croc_arena *arena; /* NULL once that is closed */
    struct croc_lease *older;
    size_t counted_bytes; /* against the arena's size */
    croc_scratch scratch;
    bool is_ended;
    size_t count;
    void *pieces[]; /* NULL for an empty one */
} croc_lease;

/* The routines work in it too, until there is a lease. */
typedef struct croc_arena {
    croc_queue *queue;
    uint64_t address; /* the program's memory, or 0 */
    size_t bytes, taken_bytes;
    bool is_sized;      /* by the program, so that `bytes` limits leases on the library's memory too */
    size_t own_bytes;   /* the most that the routines take once there has been a lease */
    croc_lease *leases; /* the newest first */
} croc_arena;

/* There must be no lease. */
void croc_arena_set(croc_arena *arena, uint64_t address, size_t bytes, bool is_sized);

/* Call this before the queue changes its stream. */
croc_result croc_arena_follow(const croc_arena *arena, void *stream);

/* Takes back the memory of every lease. Each must still be ended. */
void croc_arena_close(croc_arena *arena);

/* In both, `sizes` has a size_t for each of `count` pieces. The first only raises the queue's peak, for a size query.
 * The memory of the second is real in a size query too. */
void croc_lease_note(croc_queue *queue, size_t count, va_list sizes);
croc_result croc_lease_begin(croc_arena *arena, size_t count, va_list sizes, croc_lease **lease);

/* In any order. It takes NULL. */
croc_result croc_lease_end(croc_lease *lease);

#endif
