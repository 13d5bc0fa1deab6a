/* A GEMM too large, or too often repeated, to mirror on the host. Its operands are windows into device memory that
 * repeats one pool of random values, so the host knows every input without holding it, and checks samples of D. */
#ifndef CLIENTS_WORKLOAD_H
#define CLIENTS_WORKLOAD_H

#include "trial.h"

enum { WORKLOAD_MAX_LANES = 2 };

typedef struct {
    gemm_problem problem;
    data_kind data;
    bool is_blank;  /* leaves memory untouched, so that nothing can be checked */
    int64_t copies; /* of all operands, to take turns through the cache */
    int lanes;      /* sets of D, one for each library that is compared */
    bool is_exact;  /* the data and the scalars are such that only D is rounded */
} workload_spec;

/* Owns device memory, which it keeps from one problem to the next. */
typedef struct workload workload;

workload *workload_create(void);
void workload_destroy(workload *self);

/* Sets up a problem. Its lanes must be reset before their first use. */
void workload_load(workload *self, const workload_spec *spec);

/* Gives each copy of D in a lane its initial value: C if that is read in place, else NaN. */
void workload_reset(workload *self, int lane);

/* The scalars are on the host. */
gemm_pointers workload_pointers(const workload *self, int lane, int64_t copy);

/* Checks samples from each of the first `copies` copies of D, after one call on each. `slack` allows that many more
 * roundings to D's type of a typical partial sum. */
trial_verdict workload_check(workload *self, int lane, int64_t copies, double slack);

/* The bytes of one copy's elements, without padding. */
double workload_footprint(const gemm_problem *problem);

#endif
