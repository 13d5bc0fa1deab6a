/* The host's share of a GEMM: a new handle with its first call, and a repeated call beside a bare launch. */
#include "api.h"
#include "gpu.h"
#include "region.h"
#include "support.h"
#include "timing.h"

#include <rocblas/crocblas.h>
#include <stdio.h>

/* A burst is short enough for the runtime's queue to take it without waiting. */
enum { BURST = 100, ROUNDS = 101, SIMULATED_BURST = 2, BARE = LIBRARY_PEER + 1, CALLER_COUNT };

typedef struct {
    bench bench;
    blas_problem problem;
    contender contenders[WORKLOAD_MAX_LIBRARIES];
    bound_call calls[WORKLOAD_MAX_LIBRARIES];
    void *empty_kernel;
} setup;

static const char *name_of(const setup *self, int who) {
    return who == BARE ? "bare launch" : contender_name(&self->contenders[who]);
}

/* The shared library is loaded, and its workspace allocated, before the clock starts. */
static double time_first_call(setup *self, library_id who) {
    contender *caller = &self->contenders[who];
    *caller = (contender){.bench = &self->bench, .problem = &self->problem, .library = who};
    workload_reset(self->bench.workload, (int)who);
    contender_finish(caller);
    double start = host_microseconds();
    if (who == LIBRARY_PEER) {
        self->bench.peer->open(&self->bench.lent);
    } else {
        self->bench.handle = bench_create_handle(&self->bench, &self->problem);
    }
    contender_require(caller, contender_bind(caller, 0, &self->calls[who]));
    contender_require(caller, contender_make(caller, &self->calls[who]));
    contender_finish(caller);
    double microseconds = host_microseconds() - start;
    if (!gpu_only_estimates() && !contender_check(caller, 1).is_right) {
        die("the result of %s is wrong", contender_name(caller));
    }
    return microseconds;
}

static double time_burst(setup *self, int who) {
    int calls = gpu_is_simulated() ? SIMULATED_BURST : BURST;
    double start = host_microseconds();
    for (int i = 0; i < calls; i++) {
        if (who == BARE) {
            gpu_launch(self->empty_kernel, self->bench.stream);
        } else {
            contender_require(&self->contenders[who], contender_make(&self->contenders[who], &self->calls[who]));
        }
    }
    double microseconds = host_microseconds() - start;
    contender_finish(&self->contenders[LIBRARY_OURS]);
    return microseconds / calls;
}

void latency_report(const job_list *jobs) {
    const bench_options *options = &jobs->items[0].options;
    setup self = {.problem = case_from_job(&jobs->items[0], false).problem};
    if (jobs->count > 1 || (self.problem.routine != GEMM_CLASSIC && self.problem.routine != GEMM_EX)) {
        die("--latency takes one problem of gemm or gemm_ex, in any batch form; --shuffle takes several");
    }
    if (!gpu_open()) {
        die("no GPU was found");
    }
    gpu_select((int)options->device);
    self.bench = (bench){.api = &rocblas_api,
                         .stream = gpu_stream_create(),
                         .peer = peer_of(options->compare),
                         .workload = workload_create(),
                         .workspace_bytes = workspace_bytes_of(options)};
    self.bench.workspace = gpu_allocate((size_t)self.bench.workspace_bytes);
    region_use_managed_memory(options->managed);
    workload_load(self.bench.workload,
                  &(workload_spec){self.problem, DATA_NORMAL, .copies = 1, .libraries = options->compare ? 2 : 1});
    const bool takes_part[] = {[LIBRARY_OURS] = true, [LIBRARY_PEER] = options->compare, [BARE] = gpu_is_nvidia()};
    if (takes_part[BARE]) {
        self.empty_kernel = gpu_empty_kernel();
    }
    double first[BARE] = {time_first_call(&self, LIBRARY_OURS)};
    if (takes_part[LIBRARY_PEER]) {
        bench_load_peer(&self.bench, options);
        first[LIBRARY_PEER] = time_first_call(&self, LIBRARY_PEER);
    }
    double times[CALLER_COUNT][ROUNDS] = {{0}};
    for (int round = 0; round < ROUNDS; round++) {
        for (int who = 0; who < CALLER_COUNT; who++) {
            times[who][round] = takes_part[who] ? time_burst(&self, who) : 0;
        }
    }
    printf("# Device ID %d : %s %s\ncaller,first_call_ms,repeated_call_us\n", (int)options->device,
           crocblas_device_name(self.bench.handle), crocblas_device_target(self.bench.handle));
    for (int who = 0; who < CALLER_COUNT; who++) {
        if (takes_part[who]) {
            printf("%s,", name_of(&self, who));
            if (who != BARE) {
                printf("%.2f", first[who] / 1e3);
            }
            printf(",%.2f\n", median_of(times[who], ROUNDS));
        }
    }
    bench_close(&self.bench);
}
