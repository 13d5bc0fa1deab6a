/* A call too large, or too often repeated, to mirror on the host. Its operands are windows into memory that repeats one
 * pool of random values, so the host knows every input without holding it, and checks samples of the outputs. */
#ifndef CLIENTS_WORKLOAD_H
#define CLIENTS_WORKLOAD_H

#include "reference.h"

enum { WORKLOAD_MAX_LIBRARIES = 2, WORKLOAD_ALIGNMENT = 256 /* of each copy, in elements */ };

typedef struct {
    blas_problem problem;
    data_kind data;
    bool is_blank;          /* leaves memory untouched, so that nothing can be checked */
    int64_t copies;         /* of all operands, to take turns through the cache */
    int libraries;          /* that are compared: each has its own outputs */
    bool is_exact;          /* the data and the scalars are such that only the outputs are rounded */
    bool takes_few_samples; /* since it is one of many problems that are checked together */
    /* Elements before each operand's first copy, so that several problems can lie side by side. */
    int64_t offsets[OPERAND_COUNT];
} workload_spec;

/* Owns device memory, which it keeps from one problem to the next. */
typedef struct workload workload;

workload *workload_create(void);
void workload_destroy(workload *self);

/* Sets up a problem. Each library's outputs must be reset before their first use. */
void workload_load(workload *self, const workload_spec *spec);

/* Gives each copy of a library's outputs its initial value: data if the call reads it, else NaN. */
void workload_reset(workload *self, int library);

/* Whether a call changes its own inputs, so that a second one on the same copy cannot be checked. */
bool workload_accumulates(const workload *self);

/* The mode that the pointers are for. Alpha and beta are on the host, but results stay on the device. */
rocblas_pointer_mode workload_pointer_mode(const workload *self);
blas_pointers workload_pointers(const workload *self, int library, int64_t copy);

/* Checks samples from each of the first `copies` copies of the outputs, after one call on each. `slack` allows that
 * many more roundings to the output's type of a typical partial sum. */
trial_verdict workload_check(workload *self, int library, int64_t copies, double slack);

/* The elements from one copy of an operand to the next. */
int64_t workload_pitch(const operand_shape *shape);

/* The bytes of one copy's elements, without padding. */
double workload_footprint(const blas_problem *problem);

#endif
