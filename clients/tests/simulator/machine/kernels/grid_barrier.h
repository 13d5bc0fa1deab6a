/* What the kernel of grid_barrier.c and its test share. */
#ifndef SIM_TEST_GRID_BARRIER_H
#define SIM_TEST_GRID_BARRIER_H

#include <stdint.h>

enum { GRID_BARRIER_GROUP_SIZE = 128, GRID_BARRIER_ROUNDS = 5 };

/* The ways in which the kernel can differ from a good one. */
enum {
    GRID_BARRIER_SPINS = 1,
    GRID_BARRIER_REUSES_SLOTS = 2,
    GRID_BARRIER_LACKS_LOCAL_BARRIER = 4,
    GRID_BARRIER_AWAITS_ONE_TOO_MANY = 8
};

typedef struct {
    uint32_t *arrivals; /* one word, zero at first */
    uint32_t *slots;    /* two for each workgroup */
    uint32_t *results;  /* one for each work-item */
    uint32_t groups, flaws;
} grid_barrier;

#endif
