/* A product's buffers on the device. Each input repeats a pool of random values, from which the host knows it. All
 * copies hold the same values, so one reference serves them all. */
#ifndef BENCH_MATMUL_DATA_H
#define BENCH_MATMUL_DATA_H

#include "matmul_problem.h"
#include "region.h"
#include "workload.h"

/* A prime, so that no leading dimension falls in step with it. */
enum { MATMUL_POOL_SIZE = 65521 };

typedef struct {
    matmul_problem problem;
    int64_t copies;
    bool is_blank;
    struct {
        region memory[WORKLOAD_MAX_LIBRARIES]; /* an input has only the first */
        size_t pitch;                          /* bytes from one copy to the next */
        double *pool;
    } stores[BUFFER_COUNT];
} matmul_data;

/* Of the spec it takes the kind of data, the blankness, and the counts of copies and libraries. */
matmul_data matmul_data_create(const matmul_problem *problem, const workload_spec *spec);
void matmul_data_destroy(matmul_data *self);

/* Gives each copy of a library's outputs its initial value: data if the call reads it, else NaN. */
void matmul_data_reset(const matmul_data *self, int library);

/* Where C is not read, it is D if it has D's layout, and otherwise null. */
matmul_pointers matmul_data_pointers(const matmul_data *self, int library, int64_t copy);

/* An element of an input, as it was before any call. */
static inline double matmul_input(const matmul_data *self, int buffer, int64_t index) {
    return self->stores[buffer].pool[index % MATMUL_POOL_SIZE];
}

/* Reads adjacent elements of an output. */
void matmul_output(const matmul_data *self, int library, int64_t copy, int buffer, int64_t first, int64_t count,
                   double values[]);

/* The bytes of one copy. */
double matmul_footprint(const matmul_problem *problem);

#endif
