/* Times and checks one problem for a table: with any kernel, and beside a peer if the options say so. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "timing.h"

typedef struct {
    const bench_case *item;
    contender ours, peer;
    bool has_peer, checks;
    double budget_microseconds;
    kernel_choice best; /* the fastest with a right result, as it was asked for */
    double best_microseconds;
    trial_verdict our_verdict, peer_verdict;
} measurement;

/* Whether the options ask for other kernels than the library's choice, and whether for those or other split-K counts.
 */
bool wants_kernels(const bench_options *options);
bool wants_sweep(const bench_options *options);

/* Whether a refusal of measure_try says only that the choice cannot serve the problem. */
bool is_unsuited(const char *refusal);

/* Loads the bench's workload with the case, which bench_configure has seen. */
measurement measure_begin(bench *self, const bench_case *item);

/* Makes a first call with a choice pinned, and tells what the library made of it. Returns null, or the refusal. */
const char *measure_try(measurement *entry, kernel_choice *choice);

/* Times and checks what has just been tried: sets the contenders' microseconds and the verdicts. */
void measure_time(measurement *entry);

typedef struct {
    double own, challenger;
} duel_times;

/* The least of many times is partly luck, and a GPU's clock drifts during a sweep. So this times the library's own
 * choice and another in turns, and for longer. Both must have been timed before, and neither is checked again. */
duel_times measure_duel(measurement *entry, kernel_choice challenger);

/* Unpins the kernel too. */
void measure_end(measurement *entry);

/* Whether the kernel is of the problem's type and layout. */
bool kernel_may_serve(const kernel_info *kernel, const blas_problem *p);

#endif
