/* Times the library, alone or in turns with a peer, on the problem that the workload holds. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "bench.h"

typedef enum { LIBRARY_OURS, LIBRARY_PEER } library_id;

typedef struct {
    bench *bench;
    const blas_problem *problem;
    library_id library;
    int64_t copies;
    kernel_choice pinned; /* ours */
    int algorithm;        /* the peer's */
    double microseconds;  /* of one call: a first estimate, and then the median */
    void *graph;          /* null on OpenCL, which has none: a replay makes the calls again */
    int64_t first_copy;   /* of a replay */
    int64_t calls;        /* in a replay; 0 until they are recorded */
} contender;

const char *contender_name(const contender *self);

/* Binds a call on a copy of the operands, makes a bound call, or does both. Each returns null, or the refusal. */
const char *contender_bind(const contender *self, int64_t copy, bound_call *call);
const char *contender_make(const contender *self, bound_call *call);
const char *contender_call(const contender *self, int64_t copy);

/* Ends the program if there is a refusal. */
void contender_require(const contender *self, const char *refusal);

/* Waits for the device, and ends the program if that reports a fault. */
void contender_finish(const contender *self);

/* Checks the first `copies` copies of the contender's outputs, after one call on each. */
trial_verdict contender_check(const contender *self, int64_t copies);

/* Times one call by itself, which includes its launch. */
const char *contender_probe(contender *self);

/* Records a graph of calls that goes through all copies, and is long enough for its launch not to count. */
void contender_record(contender *self, double budget_microseconds);
void contender_record_calls(contender *self, int64_t first_copy, int64_t calls);
void contender_release(contender *self);

/* Replays the contenders' graphs in turns, each for about the budget, and gives each its median. */
void contenders_race(contender *const contenders[], int count, double budget_microseconds);

/* What the foreign kernel takes in a graph of nothing else. */
double foreign_kernel_microseconds(bench *self);

#endif
