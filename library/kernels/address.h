/* The address arithmetic that all kernels share. */
#ifndef CROC_ADDRESS_H
#define CROC_ADDRESS_H

#include "gpu.h"

INLINE uint32_t divide(uint32_t x, croc_divisor by) {
    return (uint32_t)((uint64_t)(2 * x) * by.magic >> 32) >> by.shift;
}

typedef struct {
    int64_t item, batch;
} task;

/* Keeps the next kernel from starting before this one ends. */
INLINE task begin_alone(const croc_grid *grid) {
    grid_dependency_wait();
    uint32_t batch = divide(group_id(), grid->items);
    return (task){grid->first_item + (group_id() - batch * grid->items.value), grid->first_batch + batch};
}

/* Every kernel calls this first, or else begin_alone. */
INLINE task begin(const croc_grid *grid) {
    task work = begin_alone(grid);
    launch_dependents();
    return work;
}

/* The address of element (0, 0) of a batch. */
INLINE uint64_t origin(const croc_operand *operand, bool is_array, uint64_t batch) {
    uint64_t start = is_array ? ((GLOBAL const uint64_t *)operand->base)[batch]
                              : operand->base + batch * (uint64_t)operand->batch_stride;
    return start + (uint64_t)operand->offset;
}

INLINE uint64_t magnitude_of(int64_t stride) {
    return (uint64_t)(stride < 0 ? -stride : stride);
}

#endif
