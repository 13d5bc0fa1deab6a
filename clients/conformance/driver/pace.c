/* The simulator's own speed, in the processor time of the one thread that runs it. Each timed result is checked. */
#include "driver.h"

#include "gpu.h"
#include "support.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 5, LARGE = 512, SMALL = 16, SMALL_CALLS = 200 };

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_seconds(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

/* The median over the rounds of a call and the wait for it. A first round, which decodes the kernel, is left out. */
static double seconds_per_call(rocblas_handle handle, const blas_problem *problem, int calls) {
    trial *attempt = trial_create(&(trial_spec){.problem = *problem, .data = DATA_NORMAL, .seed = 1});
    double seconds[1 + ROUNDS];
    for (int round = 0; round <= ROUNDS; round++) {
        trial_reset(attempt);
        double start = processor_seconds();
        for (int call = 0; call < calls; call++) {
            if (trial_launch(attempt, handle) != rocblas_status_success || gpu_finish()) {
                die("%s failed", problem_describe(problem).text);
            }
        }
        seconds[round] = (processor_seconds() - start) / calls;
        trial_verdict verdict = trial_check(attempt);
        if (!verdict.is_right) {
            die("%s: %s", problem_describe(problem).text, verdict.fault);
        }
    }
    trial_destroy(attempt);
    qsort(seconds + 1, ROUNDS, sizeof seconds[0], compare_seconds);
    return seconds[1 + ROUNDS / 2];
}

void measure_simulator(const gemm_type *type) {
    rocblas_handle handle = open_handle();
    rocblas_operation none = rocblas_operation_none;
    blas_problem large = packed_problem(type, none, none, (int64_t[]){LARGE, LARGE, LARGE}, 1, 0);
    blas_problem small = packed_problem(type, none, none, (int64_t[]){SMALL, SMALL, SMALL}, 1, 0);
    double gflops = gemm_flops(&large) / seconds_per_call(handle, &large, 1) * 1e-9;
    printf("%.2f %.1f\n", gflops, seconds_per_call(handle, &small, SMALL_CALLS) * 1e6);
    rocblas_destroy_handle(handle);
}
