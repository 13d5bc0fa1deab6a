/* A caching allocator for workspace. HIP's stream-ordered pools have open reports of silent corruption, so it is built
 * on plain allocations. A block is reused only on the stream that used it last, whose order then protects it, and
 * leaves that stream only by being freed, which waits for the device. So a call records no event: that would part its
 * kernels from the next call's, and HIP reads an event's stream even after the program has destroyed it. */
#ifndef CROC_ALLOCATOR_H
#define CROC_ALLOCATOR_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct croc_device;
typedef struct croc_allocation croc_allocation;

/* All zeros but for the lock is an empty one. */
typedef struct {
    pthread_mutex_t lock;
    croc_allocation *idle;     /* the latest returned first */
    croc_allocation *captured; /* those that graphs hold, lent or not */
    size_t unreclaimed_bytes;  /* of the captured blocks whose graphs' end the runtime will not report */
} croc_allocator;

/* Frees the idle blocks beyond what the device's open queues may keep, which with none open is all. */
void croc_allocator_trim(struct croc_device *device);

/* For work on `stream`, until it is returned. The device must be current. Gives the runtime's error code, which is
 * DRIVER_OUT_OF_MEMORY too if an optional block would be one more than graphs may keep. */
int croc_allocator_take(struct croc_device *device, void *stream, size_t bytes, bool is_optional,
                        croc_allocation **block, uint64_t *address);

/* For a block that is held across calls: the last work on it is on `stream` as that is now. */
int croc_allocator_follow(struct croc_device *device, void *stream, croc_allocation *block);

void croc_allocator_return(struct croc_device *device, croc_allocation *block);

#endif
