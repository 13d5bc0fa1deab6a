/* GEMMs whose shape changes from call to call, as an inference server's do: the wall time of a loop of eager calls, and
 * what a shape costs the host when a handle meets it for the first time. */
#include "gpu.h"
#include "support.h"
#include "timing.h"

#include <rocblas/crocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 7 };

typedef struct {
    bench *bench;
    workload_spec *specs; /* one for each shape, in the order of the calls */
    long count;
    workload_spec whole; /* its operands reach as far as any shape's */
    int libraries;
    bool checks;
} series;

static int compare_shapes(const void *left, const void *right) {
    int64_t keys[2][6];
    for (int i = 0; i < 2; i++) {
        const blas_problem *p = &((const workload_spec *)(i ? right : left))->problem;
        memcpy(keys[i], (const int64_t[]){p->trans_a, p->trans_b, p->m, p->n, p->k, p->batch_count}, sizeof keys[i]);
    }
    return memcmp(keys[0], keys[1], sizeof keys[0]);
}

static bool has_same_types(const blas_problem *a, const blas_problem *b) {
    bool is_same = a->xf32 == b->xf32 && a->compute == b->compute;
    for (int operand = 0; operand < MATRIX_COUNT; operand++) {
        is_same &= a->operands[operand].type == b->operands[operand].type;
    }
    return is_same;
}

/* All shapes share one workload's memory and its scalars. */
static void require_alike(const bench_case *item, const blas_problem *first) {
    const blas_problem *p = &item->problem;
    if (!is_gemm(p) || p->form == FORM_BATCHED) {
        die_at(item->where, "--shuffle takes only GEMM, plain or strided");
    }
    if (!has_same_types(p, first) || p->routine != first->routine || p->separate_d != first->separate_d ||
        p->alpha.re != first->alpha.re || p->alpha.im != first->alpha.im || p->beta.re != first->beta.re ||
        p->beta.im != first->beta.im) {
        die_at(item->where, "the problems of --shuffle may differ only in their sizes, transposes and strides");
    }
}

/* Each shape once, so that its first call on a handle is a real first. The order is the same in every run. */
static void gather_shapes(series *self, const job_list *jobs) {
    workload_spec *specs = host_allocate((size_t)jobs->count, sizeof *specs);
    for (long i = 0; i < jobs->count; i++) {
        bench_case item = case_from_job(&jobs->items[i], false);
        bench_configure(self->bench, &item);
        specs[i] = (workload_spec){item.problem, table_data(item.options), .copies = 1, .libraries = self->libraries,
                                   .takes_few_samples = true};
        require_alike(&item, &specs[0].problem);
    }
    qsort(specs, (size_t)jobs->count, sizeof *specs, compare_shapes);
    for (long i = 0; i < jobs->count; i++) {
        if (i == 0 || compare_shapes(&specs[i], &specs[self->count - 1]) != 0) {
            specs[self->count++] = specs[i];
        }
    }
    if (self->count < 2) {
        die("--shuffle needs several shapes, from --shapes or --yaml");
    }
    uint64_t random = 1;
    for (long i = self->count - 1; i > 0; i--) {
        long other = (long)(random_next(&random) % (uint64_t)(i + 1));
        const workload_spec kept = specs[i];
        specs[i] = specs[other];
        specs[other] = kept;
    }
    self->specs = specs;
}

/* Every call gets an output of its own, to be checked after the loop. An input starts again at the beginning of its
 * memory once it has filled `flush_bytes`. */
static void place_operands(series *self, double flush_bytes) {
    int64_t next[OPERAND_COUNT] = {0};
    self->whole = self->specs[0];
    for (workload_spec *spec = self->specs; spec < self->specs + self->count; spec++) {
        const formula f = formula_of(&spec->problem);
        for (int operand = 0; operand < MATRIX_COUNT; operand++) {
            const operand_shape *s = &f.shapes[operand];
            bool is_full = (double)next[operand] * (double)elements[s->type].bytes >= flush_bytes;
            spec->offsets[operand] = is_full && !has_bit(f.writes, operand) ? 0 : next[operand];
            next[operand] = spec->offsets[operand] + workload_pitch(s);
            self->whole.offsets[operand] = croc_max(self->whole.offsets[operand], next[operand]);
        }
    }
}

/* Makes a shape the workload's, which moves no data. */
static contender select_shape(const series *self, long shape, library_id who) {
    workload_load(self->bench->workload, &self->specs[shape]);
    return (contender){.bench = self->bench, .problem = &self->specs[shape].problem, .library = who};
}

static void reset_outputs(const series *self, library_id who) {
    workload_load(self->bench->workload, &self->whole);
    workload_reset(self->bench->workload, (int)who);
}

static void check_outputs(const series *self, int libraries) {
    for (long shape = 0; shape < self->count && self->checks; shape++) {
        contender caller = select_shape(self, shape, LIBRARY_OURS);
        for (int who = 0; who < libraries; who++) {
            caller.library = (library_id)who;
            const trial_verdict verdict = contender_check(&caller, 1);
            if (!verdict.is_right) {
                die("%s is wrong on %s: %s", contender_name(&caller), problem_describe(caller.problem).text,
                    verdict.fault);
            }
        }
    }
}

/* Returns the wall time a call, from an idle device until the last result is there. */
static double time_loop(const series *self, library_id who) {
    bound_call *calls = host_allocate((size_t)self->count, sizeof *calls);
    contender caller = {0};
    for (long shape = 0; shape < self->count; shape++) {
        caller = select_shape(self, shape, who);
        contender_require(&caller, contender_bind(&caller, 0, &calls[shape]));
    }
    reset_outputs(self, who);
    contender_finish(&caller);
    double start = host_microseconds();
    for (long shape = 0; shape < self->count; shape++) {
        caller.problem = &self->specs[shape].problem;
        contender_require(&caller, contender_make(&caller, &calls[shape]));
    }
    contender_finish(&caller);
    double microseconds = host_microseconds() - start;
    free(calls);
    return microseconds / (double)self->count;
}

/* The host's part alone. The device is idle at the start, so the launch never waits for room in the queue. */
static double time_call(const contender *caller) {
    bound_call call;
    contender_require(caller, contender_bind(caller, 0, &call));
    double start = host_microseconds();
    const char *refusal = contender_make(caller, &call);
    double microseconds = host_microseconds() - start;
    contender_require(caller, refusal);
    contender_finish(caller);
    return microseconds;
}

/* A call that loads its kernel, or grows a buffer that later bindings refer to, must come before the timed ones. */
static void warm_up(const series *self, library_id who) {
    reset_outputs(self, who);
    for (long shape = 0; shape < self->count; shape++) {
        const contender caller = select_shape(self, shape, who);
        time_call(&caller);
    }
}

/* Sorts the times. */
static void print_times(const char *caller, const char *measure, double times[], long count) {
    double sum = 0;
    for (long i = 0; i < count; i++) {
        sum += times[i];
    }
    double median = median_of(times, (int)count);
    printf("%s,%s,%.2f,%.2f,%.2f\n", caller, measure, median, sum / (double)count, times[count - 1]);
}

static void report_loops(const series *self) {
    double times[WORKLOAD_MAX_LIBRARIES][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int who = 0; who < self->libraries; who++) {
            times[who][round] = time_loop(self, (library_id)who);
        }
    }
    check_outputs(self, self->libraries);
    for (int who = 0; who < self->libraries; who++) {
        print_times(contender_name(&(contender){.bench = self->bench, .library = (library_id)who}), "loop", times[who],
                    ROUNDS);
    }
}

/* The old handle outlives the making of the new one, so that the device's modules stay loaded. */
static void replace_handle(const series *self) {
    rocblas_handle old = self->bench->handle;
    self->bench->handle = bench_create_handle(self->bench, &self->whole.problem);
    rocblas_destroy_handle(old);
}

static void report_first_loops(const series *self) {
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        replace_handle(self);
        times[round] = time_loop(self, LIBRARY_OURS);
    }
    check_outputs(self, 1);
    print_times("crocBLAS", "loop on a new handle", times, ROUNDS);
}

/* A shape gets its median over several handles, which leaves out the host's interruptions. Each handle starts at
 * another shape, so that the median also leaves out what a handle does in its very first call. */
static void report_new_shapes(const series *self) {
    enum { NEW, REPEATED, EXTRA, MEASURE_COUNT };
    static const char *const names[MEASURE_COUNT] = {"new shape", "repeated shape", "new minus repeated"};
    double (*times)[MEASURE_COUNT][ROUNDS] = host_allocate((size_t)self->count, sizeof *times);
    for (int round = 0; round < ROUNDS; round++) {
        replace_handle(self);
        reset_outputs(self, LIBRARY_OURS);
        for (long i = 0; i < self->count; i++) {
            long shape = (i + round) % self->count;
            const contender caller = select_shape(self, shape, LIBRARY_OURS);
            times[shape][NEW][round] = time_call(&caller);
            times[shape][REPEATED][round] = time_call(&caller);
            times[shape][EXTRA][round] = times[shape][NEW][round] - times[shape][REPEATED][round];
        }
    }
    /* Two calls that add to D leave nothing to compare with. The loops have checked the same calls. */
    if (!workload_accumulates(self->bench->workload)) {
        check_outputs(self, 1);
    }
    double *medians = host_allocate((size_t)self->count, sizeof *medians);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        for (long shape = 0; shape < self->count; shape++) {
            medians[shape] = median_of(times[shape][measure], ROUNDS);
        }
        print_times("crocBLAS", names[measure], medians, self->count);
    }
    free(medians);
    free(times);
}

void shuffle_report(const bench_options *options, const job_list *jobs) {
    bench run = bench_open(options);
    series self = {&run, .libraries = options->compare ? 2 : 1, .checks = options->verify && !gpu_only_estimates()};
    gather_shapes(&self, jobs);
    place_operands(&self, options->flush_memory_size ? (double)options->flush_memory_size : cache_flush_bytes());
    bench_load(&run, &self.whole);
    bench_open_peer(&run, options);
    printf("# %ld shapes in a shuffled order\ncaller,measure,median_us,mean_us,worst_us\n", self.count);
    for (int who = 0; who < self.libraries; who++) {
        warm_up(&self, (library_id)who);
    }
    report_loops(&self);
    report_first_loops(&self);
    report_new_shapes(&self);
    free(self.specs);
    bench_close(&run);
}
