/* The host's share of a GEMM: a new handle with its first call, and a repeated call beside a bare launch. */
#include "gpu.h"
#include "region.h"
#include "support.h"
#include "timing.h"

#include <rocblas/crocblas.h>
#include <stdio.h>

/* A burst is short enough for the runtime's queue to take it without waiting. */
enum { BURST = 100, ROUNDS = 101, SIMULATED_BURST = 2, PEER_WORKSPACE_BYTES = 32 << 20 };

typedef struct {
    bench bench;
    blas_problem problem;
    blas_pointers pointers[WORKLOAD_MAX_LANES];
    void *empty_kernel;
} setup;

static void require(const char *failure) {
    if (failure) {
        die("a call failed: %s", failure);
    }
}

/* The bench's own way to an entry point goes through libffi, which would count against the library. */
static void call_ours(const setup *self) {
    const blas_problem *p = &self->problem;
    const blas_pointers *at = &self->pointers[LANE_OURS];
    const blas_operand *a = &p->operands[OPERAND_A];
    const blas_operand *b = &p->operands[OPERAND_B];
    const blas_operand *d = &p->operands[OPERAND_D];
    rocblas_datatype output = elements[d->type].datatype;
    rocblas_status status = rocblas_gemm_strided_batched_ex_64(
        self->bench.handle, p->trans_a, p->trans_b, p->m, p->n, p->k, at->alpha, at->operands[OPERAND_A],
        elements[a->type].datatype, a->ld, a->stride, at->operands[OPERAND_B], elements[b->type].datatype, b->ld,
        b->stride, at->beta, at->operands[OPERAND_D], output, d->ld, d->stride, at->operands[OPERAND_D], output, d->ld,
        d->stride, p->batch_count, elements[p->compute].datatype, rocblas_gemm_algo_standard, 0, 0);
    require(status ? rocblas_status_to_string(status) : NULL);
}

static void call_peer(const setup *self) {
    require(self->bench.peer->call(&self->problem, &self->pointers[LANE_PEER], rocblas_pointer_mode_host));
}

static void launch_bare(const setup *self) {
    gpu_launch(self->empty_kernel, self->bench.stream);
}

static void open_ours(setup *self) {
    rocblas_status status = rocblas_create_handle(&self->bench.handle);
    status = status ? status : rocblas_set_stream(self->bench.handle, self->bench.stream);
    require(status ? rocblas_status_to_string(status) : NULL);
}

static void open_peer(setup *self) {
    self->bench.peer->open(self->bench.stream, PEER_WORKSPACE_BYTES);
}

static const struct {
    const char *name;
    void (*open)(setup *self);
    void (*call)(const setup *self);
} callers[] = {[LANE_OURS] = {"crocBLAS", open_ours, call_ours},
               [LANE_PEER] = {NULL, open_peer, call_peer},
               {"bare launch", NULL, launch_bare}};

enum { BARE = COUNT_OF(callers) - 1 };

static const char *name_of(const setup *self, int who) {
    return who == LANE_PEER ? self->bench.peer->name : callers[who].name;
}

static double time_first_call(setup *self, int who) {
    workload_reset(self->bench.workload, who);
    self->pointers[who] = workload_pointers(self->bench.workload, who, 0);
    require(gpu_finish());
    double start = host_microseconds();
    callers[who].open(self);
    callers[who].call(self);
    require(gpu_finish());
    double microseconds = host_microseconds() - start;
    if (!gpu_only_estimates() &&
        !workload_check(self->bench.workload, who, 1, who ? self->bench.peer->slack : 0).is_right) {
        die("the result of %s is wrong", name_of(self, who));
    }
    return microseconds;
}

static double time_burst(const setup *self, int who) {
    int calls = gpu_is_simulated() ? SIMULATED_BURST : BURST;
    double start = host_microseconds();
    for (int i = 0; i < calls; i++) {
        callers[who].call(self);
    }
    double microseconds = host_microseconds() - start;
    require(gpu_finish());
    return microseconds / calls;
}

void latency_report(const job_list *jobs) {
    const bench_options *options = &jobs->items[0].options;
    setup self = {.problem = case_from_job(&jobs->items[0], false).problem};
    if (jobs->count > 1 || self.problem.routine != GEMM_EX || self.problem.form == FORM_BATCHED ||
        self.problem.separate_d) {
        die("--latency takes one problem of gemm_ex or gemm_strided_batched_ex, with D in place");
    }
    if (!gpu_open()) {
        die("no GPU was found");
    }
    gpu_select((int)options->device);
    self.bench =
        (bench){.stream = gpu_stream_create(), .peer = peer_of(options->compare), .workload = workload_create()};
    region_use_managed_memory(options->managed);
    workload_load(self.bench.workload,
                  &(workload_spec){self.problem, DATA_NORMAL, .copies = 1, .lanes = options->compare ? 2 : 1});
    const bool takes_part[] = {[LANE_OURS] = true, [LANE_PEER] = options->compare, [BARE] = gpu_is_nvidia()};
    if (takes_part[BARE]) {
        self.empty_kernel = gpu_empty_kernel();
    }
    double first[BARE] = {time_first_call(&self, LANE_OURS)};
    if (takes_part[LANE_PEER]) {
        self.bench.peer->load();
        first[LANE_PEER] = time_first_call(&self, LANE_PEER);
    }
    double times[COUNT_OF(callers)][ROUNDS] = {{0}};
    for (int round = 0; round < ROUNDS; round++) {
        for (int who = 0; who <= BARE; who++) {
            times[who][round] = takes_part[who] ? time_burst(&self, who) : 0;
        }
    }
    printf("# Device ID %d : %s %s\ncaller,first_call_ms,repeated_call_us\n", (int)options->device,
           crocblas_device_name(self.bench.handle), crocblas_device_target(self.bench.handle));
    for (int who = 0; who <= BARE; who++) {
        if (takes_part[who]) {
            printf("%s,", name_of(&self, who));
            if (who != BARE) {
                printf("%.2f", first[who] / 1e3);
            }
            printf(",%.2f\n", median_of(times[who], ROUNDS));
        }
    }
    if (takes_part[LANE_PEER]) {
        self.bench.peer->close();
    }
    bench_close(&self.bench);
}
