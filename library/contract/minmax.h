/* Minimum, maximum, division that rounds up, and rounding up to a multiple, for all host code but the simulator's.
 *
 * croc_min, croc_max, croc_ceil and croc_round_up give 64 bits, so that a product of results has room. The result is
 * unsigned where C would add the two arguments as unsigned, and -Wsign-conversion reports a mixture. Arithmetic that
 * stays within 32 bits, as the generator's does, calls the _u32 functions by name. */
#ifndef CROC_MINMAX_H
#define CROC_MINMAX_H

#include <stdint.h>

static inline int64_t croc_min_i64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t croc_max_i64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* In all of these, `value` is not negative and `divisor` is positive. */
static inline int64_t croc_ceil_i64(int64_t value, int64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline int64_t croc_round_up_i64(int64_t value, int64_t divisor) {
    return croc_ceil_i64(value, divisor) * divisor;
}

static inline uint64_t croc_min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t croc_max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t croc_ceil_u64(uint64_t value, uint64_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t croc_round_up_u64(uint64_t value, uint64_t divisor) {
    return croc_ceil_u64(value, divisor) * divisor;
}

static inline uint32_t croc_min_u32(uint32_t a, uint32_t b) {
    return (uint32_t)croc_min_u64(a, b);
}

static inline uint32_t croc_max_u32(uint32_t a, uint32_t b) {
    return (uint32_t)croc_max_u64(a, b);
}

static inline uint32_t croc_ceil_u32(uint32_t value, uint32_t divisor) {
    return (uint32_t)croc_ceil_u64(value, divisor);
}

static inline uint32_t croc_round_up_u32(uint32_t value, uint32_t divisor) {
    return (uint32_t)croc_round_up_u64(value, divisor);
}

/* Unlike fmin and fmax, these are one instruction and no call. A NaN gives `b`. */
static inline double croc_min_f64(double a, double b) {
    return a < b ? a : b;
}

static inline double croc_max_f64(double a, double b) {
    return a > b ? a : b;
}

static inline float croc_min_f32(float a, float b) {
    return a < b ? a : b;
}

static inline float croc_max_f32(float a, float b) {
    return a > b ? a : b;
}

/* clang-format off */
#define CROC_INTEGER_FORMS(name) \
    int: name##_i64, long: name##_i64, long long: name##_i64, \
    unsigned: name##_u64, unsigned long: name##_u64, unsigned long long: name##_u64

#define croc_min(a, b) _Generic((a) + (b), CROC_INTEGER_FORMS(croc_min), float: croc_min_f32, double: croc_min_f64)(a, b)
#define croc_max(a, b) _Generic((a) + (b), CROC_INTEGER_FORMS(croc_max), float: croc_max_f32, double: croc_max_f64)(a, b)
#define croc_ceil(value, divisor) _Generic((value) + (divisor), CROC_INTEGER_FORMS(croc_ceil))(value, divisor)
#define croc_round_up(value, divisor) _Generic((value) + (divisor), CROC_INTEGER_FORMS(croc_round_up))(value, divisor)
/* clang-format on */

#endif
