/* Memory that devices may touch. Each allocation is a mapping of its own, between two that cannot be touched. */
#ifndef SIM_HEAP_H
#define SIM_HEAP_H

#include "runtime.h"

/* Fresh memory holds this byte, which makes a NaN in every floating-point type but FNUZ FP8. */
enum { POISON = 0xff };

typedef enum { MEMORY_DEVICE, MEMORY_PINNED, MEMORY_MANAGED, MEMORY_REGISTERED, MEMORY_MODULE } memory_kind;

typedef struct allocation {
    char *start, *end; /* with the guards */
    char *base;
    size_t bytes;
    memory_kind kind;
    device *device;
    unsigned flags;
    bool stream_ordered;
    bool has_own_pages; /* a copy has replaced most of the poison's */
    bool live;          /* between its allocation and its free, in stream order */
    int references; /* its being live, and each piece of work that begins or ends that; 0 once it is gone for good */
} allocation;

/* Not yet live, and with one reference, the caller's. NULL if the device or the host is full. */
allocation *heap_reserve(device *owner, memory_kind kind, size_t bytes);
/* Makes memory that something else owns live, until heap_end_life. NULL if it overlaps an allocation. */
allocation *heap_adopt(device *owner, memory_kind kind, void *base, size_t bytes);
void heap_begin_life(allocation *memory);
void heap_end_life(allocation *memory);
void heap_release(allocation *memory);
/* Ends the life of all that the program allocated on a device. */
void heap_clear(const device *owner);

/* The allocation at or just around `address`, even a lately freed one. NULL for ordinary host memory. */
allocation *heap_near(const void *address);
/* The allocation that holds all of the range, and that is live or may yet be. */
allocation *heap_holding(const void *address, size_t bytes);

bool heap_on_device(const allocation *memory);
uint64_t heap_capacity(const device *owner);

/* As memset, but a long run of zeros or poison gives its pages back. */
void heap_fill(void *start, uint8_t value, size_t bytes);
/* As memmove, but a first long copy takes large pages at once, which is much faster than a fault for each small one. */
void heap_copy(void *to, const void *from, size_t bytes);

#endif
