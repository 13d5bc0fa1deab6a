#include "arena.h"

#include "minmax.h"
#include "saturating.h"

#include <stdlib.h>

enum { PIECE_ALIGNMENT = 64 };

void croc_arena_set(croc_arena *arena, uint64_t address, size_t bytes, bool is_sized) {
    arena->address = arena->queue->workspace = address;
    arena->bytes = arena->queue->workspace_bytes = bytes;
    arena->is_sized = is_sized;
}

static size_t total_of(size_t count, va_list sizes) {
    va_list unread;
    va_copy(unread, sizes);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total = croc_size_padded(croc_size_plus(total, va_arg(unread, size_t)), PIECE_ALIGNMENT);
    }
    va_end(unread);
    return total;
}

void croc_lease_note(croc_queue *queue, size_t count, va_list sizes) {
    queue->peak_bytes = croc_max(queue->peak_bytes, croc_size_padded(total_of(count, sizes), CROC_WORKSPACE_ALIGNMENT));
}

/* The callers cannot do without, so only a limit that the program has set holds them back.
 *
 * A workspace that is leased was sized for the leases alone, and hipSOLVER lends more bytes than it has. So they lie
 * exactly where rocBLAS's would, and from here on the routines take the library's own memory. */
static croc_result take(croc_arena *arena, size_t bytes, croc_lease *made) {
    arena->queue->workspace = 0;
    arena->queue->workspace_bytes = arena->own_bytes;
    made->counted_bytes = arena->address || arena->is_sized ? bytes : 0;
    if (made->counted_bytes > arena->bytes - arena->taken_bytes) {
        return croc_fail(CROC_NO_MEMORY, "%zu bytes do not fit in the handle's workspace of %zu. Give it more.", bytes,
                         arena->bytes);
    }
    croc_result result = CROC_OK;
    if (arena->address) {
        made->scratch.address = arena->address + arena->taken_bytes;
    } else {
        croc_queue queue = *arena->queue;
        queue.is_dry = false;
        queue.workspace_bytes = 0;
        result = croc_workspace_insist(&queue, bytes, &made->scratch);
    }
    arena->taken_bytes += result ? 0 : made->counted_bytes;
    return result;
}

croc_result croc_lease_begin(croc_arena *arena, size_t count, va_list sizes, croc_lease **lease) {
    croc_lease *made = count > CROC_MOST_PIECES ? NULL : malloc(sizeof *made + count * sizeof *made->pieces);
    if (!made) {
        return croc_fail(CROC_NO_MEMORY, "out of host memory.");
    }
    *made = (croc_lease){arena, arena->leases, .count = count};
    croc_place previous = {0};
    croc_result result = croc_device_enter(arena->queue->device, &previous);
    if (!result) {
        result = take(arena, total_of(count, sizes), made);
        croc_device_leave(arena->queue->device, &previous);
    }
    if (result) {
        free(made);
        return result;
    }
    for (size_t i = 0, offset = 0; i < count; i++) {
        size_t bytes = va_arg(sizes, size_t);
        made->pieces[i] = bytes ? (void *)(made->scratch.address + offset) : NULL;
        offset = croc_size_padded(offset + bytes, PIECE_ALIGNMENT);
    }
    *lease = arena->leases = made;
    return CROC_OK;
}

/* A program may destroy its stream before its handle, so an abandoned lease does not look at the stream. */
static croc_result give_back(croc_arena *arena, const croc_lease *used, bool is_abandoned) {
    croc_queue *queue = arena->queue;
    arena->taken_bytes -= used->counted_bytes;
    croc_place previous = {0};
    croc_result result = croc_device_enter(queue->device, &previous);
    if (!result) {
        result = croc_return_after(queue, &used->scratch,
                                   is_abandoned ? CROC_OK : croc_workspace_follow(queue, &used->scratch));
        croc_device_leave(queue->device, &previous);
    }
    return result;
}

/* The program's memory is a stack, so an ended lease stays in it until the newer ones are gone. */
croc_result croc_lease_end(croc_lease *lease) {
    if (!lease || !lease->arena) {
        free(lease);
        return CROC_OK;
    }
    croc_arena *arena = lease->arena;
    lease->is_ended = true;
    croc_result result = CROC_OK;
    for (croc_lease **link = &arena->leases; *link;) {
        croc_lease *used = *link;
        if (used->is_ended && (used == arena->leases || !arena->address)) {
            croc_result returned = give_back(arena, used, false);
            result = result ? result : returned;
            *link = used->older;
            free(used);
        } else {
            link = &used->older;
        }
    }
    return result;
}

/* Only a stream's order protects the library's own memory from the work that used it before. */
croc_result croc_arena_follow(const croc_arena *arena, void *stream) {
    croc_queue queue = *arena->queue;
    croc_place previous = {0};
    if (!arena->leases || arena->address || stream == queue.stream) {
        return CROC_OK;
    }
    croc_result result = croc_device_enter(queue.device, &previous);
    if (result) {
        return result;
    }
    result = croc_queue_is_capturing(&queue) ? CROC_OK : croc_queue_wait(&queue);
    queue.stream = stream;
    for (const croc_lease *used = arena->leases; used && !result; used = used->older) {
        result = croc_workspace_follow(&queue, &used->scratch);
    }
    croc_device_leave(queue.device, &previous);
    return result;
}

void croc_arena_close(croc_arena *arena) {
    while (arena->leases) {
        croc_lease *used = arena->leases;
        arena->leases = used->older;
        give_back(arena, used, true);
        used->arena = NULL;
        if (used->is_ended) {
            free(used);
        }
    }
}
