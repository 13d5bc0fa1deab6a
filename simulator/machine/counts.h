/* The simulator's own arithmetic on counts, since it includes nothing from the library. */
#ifndef SIM_COUNTS_H
#define SIM_COUNTS_H

#include <stdint.h>

static inline uint32_t sim_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t sim_ceil(uint32_t value, uint32_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint32_t sim_round_up(uint32_t value, uint32_t divisor) {
    return sim_ceil(value, divisor) * divisor;
}

#endif
