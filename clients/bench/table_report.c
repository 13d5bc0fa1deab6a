/* The CSV table of --shapes, --compare, --kernels and --splits. */
#include "timing.h"

#include "cublas.h"
#include "gpu.h"

#include <inttypes.h>
#include <math.h>
#include <rocblas/crocblas.h>
#include <stdio.h>
#include <string.h>

enum {
    CACHE_MULTIPLE = 3, /* the copies of the operands fill the L2 cache this many times */
    DEFAULT_MILLISECONDS = 60,
    SWEEP_MILLISECONDS = 10,
    /* A pinned kernel is timed by one call if that takes this long, and this many times as long as the best. */
    HOPELESS_MICROSECONDS = 1000,
    HOPELESS_FACTOR = 3,
    /* By default cuBLAS may add up the parts of a split sum in the output's type. */
    CUBLAS_SLACK = 32
};

typedef struct {
    const bench_case *item;
    contender ours, peer;
    bool has_peer, checks;
    double budget_microseconds;
    double best_microseconds;
} table_entry;

typedef struct {
    rocblas_int kernel, splits;
} kernel_choice;

static bool sweeps(const bench_options *options) {
    return options->kernels || options->splits.count;
}

static void mean_add(geometric_mean *mean, double value) {
    if (isnormal(value)) {
        mean->log_sum += log(value);
        mean->count++;
    }
}

static double mean_value(const geometric_mean *mean) {
    return exp(mean->log_sum / (double)mean->count);
}

void table_begin(bench *self, const bench_options *options) {
    if (options->compare) {
        bool is_larger = options->workspace > TABLE_WORKSPACE_BYTES;
        int version = cublas_open(self->stream, is_larger ? (size_t)options->workspace : TABLE_WORKSPACE_BYTES);
        printf("# cuBLAS %d.%d.%d\n", version / 10000, version / 100 % 100, version % 100);
    }
    printf("group,type,transa,transb,m,n,k,batch,pinned,kernel,splits,us,tflops,error%s\n",
           options->compare ? ",cublas_us,cublas_tflops,cublas_error,ratio" : "");
}

void table_end(const bench *self, const bench_options *options) {
    if (self->tflops.count) {
        printf("# geometric mean of %ld: %.4g TFLOP/s\n", self->tflops.count, mean_value(&self->tflops));
    }
    if (self->ratio.count) {
        printf("# geometric mean of %ld: %.3f times the speed of cuBLAS\n", self->ratio.count,
               mean_value(&self->ratio));
    }
    if (self->best_gain.count && sweeps(options)) {
        printf("# geometric mean of %ld: the best line is %.3f times as fast as the library's choice\n",
               self->best_gain.count, mean_value(&self->best_gain));
    }
    if (options->compare) {
        cublas_close();
    }
}

/* Checks what the timed calls left. Where each call adds to D, it starts again with one call on each copy. */
static trial_verdict check(const table_entry *entry, const contender *who) {
    if (!entry->checks) {
        return (trial_verdict){.is_right = true};
    }
    workload *data = who->bench->workload;
    int64_t copies = who->graph ? who->copies : 1;
    if (!who->problem->separate_d && number_size(who->problem->beta) != 0) {
        workload_reset(data, (int)who->lane);
        for (int64_t copy = 0; copy < copies; copy++) {
            contender_call(who, copy);
        }
    }
    return workload_check(data, (int)who->lane, copies, who->lane == LANE_CUBLAS ? CUBLAS_SLACK : 0);
}

static double tflops(const contender *who) {
    return who->microseconds > 0 ? gemm_flops(who->problem) / who->microseconds / 1e6 : 0;
}

/* A wrong result gets no time, so that nothing is tuned on it. */
static void print_result(const table_entry *entry, const contender *who, const trial_verdict *verdict) {
    if (!verdict->is_right) {
        printf(",,,WRONG");
        return;
    }
    printf(",%.2f,%.4g,", who->microseconds, tflops(who));
    if (entry->checks) {
        printf("%.1e", verdict->error);
    }
}

static void print_problem(const bench_case *item) {
    const gemm_problem *p = &item->problem;
    const char *group = item->options->name;
    const char *quote = strpbrk(group, ",\"#\r\n") ? "\"" : "";
    fputs(quote, stdout);
    for (; *group; group++) {
        printf(*group == '"' ? "\"%c" : "%c", *group);
    }
    printf("%s,%s%s,%c,%c,%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64, quote, p->xf32 ? "x" : "",
           elements[p->operands[OPERAND_A].type].name, gemm_operation_letter(p->trans_a),
           gemm_operation_letter(p->trans_b), p->m, p->n, p->k, p->batch_count);
}

static void race(table_entry *entry) {
    contender *const contenders[] = {&entry->ours, &entry->peer};
    int count = entry->has_peer ? 2 : 1;
    for (int i = 0; i < count; i++) {
        if (!contenders[i]->graph) {
            /* The first call has loaded the kernel, so this one gives a fair estimate. */
            contender_probe(contenders[i]);
            contender_record(contenders[i], entry->budget_microseconds);
        }
        workload_reset(entry->ours.bench->workload, i);
    }
    contenders_race(contenders, count, entry->budget_microseconds);
}

static bool is_hopeless(const table_entry *entry) {
    return entry->ours.microseconds > fmax(HOPELESS_MICROSECONDS, HOPELESS_FACTOR * entry->best_microseconds);
}

/* Times, checks and prints what has just been probed. Returns whether our result was right. */
static bool report_line(table_entry *entry, kernel_choice used, bool is_pinned) {
    bench *self = entry->ours.bench;
    if (is_hopeless(entry) && entry->budget_microseconds > 0) {
        /* That call may have waited for its kernel to load. */
        workload_reset(self->workload, LANE_OURS);
        contender_probe(&entry->ours);
    }
    if (entry->budget_microseconds > 0 && !is_hopeless(entry)) {
        race(entry);
    }
    const char *name = used.kernel ? crocblas_kernel_name(self->handle, used.kernel) : "";
    trial_verdict ours = check(entry, &entry->ours);
    trial_verdict peer = entry->has_peer ? check(entry, &entry->peer) : (trial_verdict){.is_right = true};
    contender_release(&entry->ours);

    print_problem(entry->item);
    printf(",%d,%s,%d", is_pinned, name, used.splits);
    print_result(entry, &entry->ours, &ours);
    if (entry->has_peer) {
        print_result(entry, &entry->peer, &peer);
        putchar(',');
    } else if (entry->item->options->compare) {
        printf(",,,,");
    }
    double ratio = entry->peer.microseconds / entry->ours.microseconds;
    if (entry->has_peer && ours.is_right && peer.is_right) {
        printf("%.3f", ratio);
        mean_add(&self->ratio, is_pinned ? 0 : ratio);
    }
    putchar('\n');
    if (ours.is_right) {
        entry->best_microseconds = fmin(entry->best_microseconds, entry->ours.microseconds);
    } else {
        bench_fail(self, entry->ours.problem, name, ours.fault);
    }
    if (!peer.is_right) {
        bench_fail(self, entry->ours.problem, "cuBLAS", peer.fault);
    }
    return ours.is_right;
}

/* Makes a first call with a choice pinned, and tells what the library made of it. */
static const char *try_choice(table_entry *entry, kernel_choice *choice) {
    bench *self = entry->ours.bench;
    rocblas_status status = crocblas_pin_kernel(self->handle, choice->kernel, choice->splits);
    if (status != rocblas_status_success) {
        return rocblas_status_to_string(status);
    }
    workload_reset(self->workload, LANE_OURS);
    const char *refusal = contender_probe(&entry->ours);
    crocblas_last_kernel(self->handle, &choice->kernel, &choice->splits);
    if (!gemm_extent(entry->ours.problem, OPERAND_D)) {
        *choice = (kernel_choice){0};
    }
    return refusal;
}

/* Kernel 0 is the library's choice. Counts of splits that come to the same get one line. */
static void sweep_splits(table_entry *entry, rocblas_int kernel) {
    const integer_list *asked = &entry->item->options->splits;
    kernel_choice previous = {0};
    for (int64_t i = 0; i < asked->count || i == 0; i++) {
        kernel_choice choice = {kernel, (rocblas_int)asked->values[i]};
        const char *refusal = try_choice(entry, &choice);
        if (refusal && strcmp(refusal, rocblas_status_to_string(rocblas_status_invalid_value)) != 0) {
            bench *self = entry->ours.bench;
            bench_fail(self, entry->ours.problem, kernel ? crocblas_kernel_name(self->handle, kernel) : "the call",
                       refusal);
        }
        if (!refusal && (choice.kernel != previous.kernel || choice.splits != previous.splits)) {
            report_line(entry, choice, true);
            previous = choice;
        }
    }
}

static bool may_serve(const kernel_info *kernel, const gemm_problem *p) {
    bool has_layout = (kernel->trans_a == rocblas_operation_none) == (p->trans_a == rocblas_operation_none) &&
                      (kernel->trans_b == rocblas_operation_none) == (p->trans_b == rocblas_operation_none);
    return kernel->type == p->operands[OPERAND_A].type && (p->xf32 || !kernel->xf32) &&
           (has_layout || kernel->any_layout);
}

static void sweep(table_entry *entry) {
    const bench_options *o = entry->item->options;
    rocblas_handle handle = entry->ours.bench->handle;
    if (!o->kernels && o->splits.count) {
        sweep_splits(entry, 0);
    }
    kernel_info kernel;
    for (int index = 1; o->kernels && kernel_at(handle, index, &kernel); index++) {
        if (may_serve(&kernel, entry->ours.problem) &&
            (strcmp(o->kernels, "all") == 0 || strstr(kernel.name, o->kernels))) {
            sweep_splits(entry, index);
        }
    }
    crocblas_pin_kernel(handle, 0, 0);
}

static table_entry prepare(bench *self, const bench_case *item) {
    const bench_options *o = item->options;
    int64_t milliseconds = o->time_ms;
    if (milliseconds == NOT_GIVEN) {
        milliseconds = sweeps(o) ? SWEEP_MILLISECONDS : DEFAULT_MILLISECONDS;
        milliseconds = gpu_is_simulated() ? 0 : milliseconds;
    }
    int64_t copies = item->copies;
    if (!copies) {
        copies = milliseconds ? copies_to_fill(&item->problem, CACHE_MULTIPLE * (double)gpu_l2_bytes()) : 1;
    }
    bool checks_unasked = o->compare || (sweeps(o) && !gpu_only_estimates());
    table_entry entry = {
        .item = item,
        .ours = {.bench = self, .problem = &item->problem, .lane = LANE_OURS, .copies = copies},
        .peer = {.bench = self, .problem = &item->problem, .lane = LANE_CUBLAS, .copies = copies},
        .checks = o->unit_check || (o->verify == NOT_GIVEN ? checks_unasked : o->verify != 0),
        .budget_microseconds = 1e3 * (double)milliseconds,
        .best_microseconds = INFINITY,
    };
    data_kind data = o->initialization == NOT_GIVEN ? DATA_NORMAL : (data_kind)o->initialization;
    bool is_blank = gpu_is_simulated() && !entry.checks;
    workload_load(self->workload, &(workload_spec){item->problem, data, is_blank, copies, o->compare ? 2 : 1, false});
    if (o->compare) {
        workload_reset(self->workload, LANE_CUBLAS);
        const char *refusal = contender_probe(&entry.peer);
        entry.has_peer = !refusal;
        if (refusal) {
            fprintf(stderr, "cuBLAS is left out of %s: %s\n", gemm_describe(&item->problem).text, refusal);
        }
    }
    return entry;
}

void table_report(bench *self, const bench_case *item) {
    table_entry entry = prepare(self, item);
    kernel_choice choice = {0};
    const char *refusal = try_choice(&entry, &choice);
    if (refusal) {
        bench_fail(self, &item->problem, "the call", refusal);
        return;
    }
    double chosen_microseconds = 0;
    if (report_line(&entry, choice, false)) {
        chosen_microseconds = entry.ours.microseconds;
        mean_add(&self->tflops, tflops(&entry.ours));
    }
    sweep(&entry);
    mean_add(&self->best_gain, chosen_microseconds / entry.best_microseconds);
    contender_release(&entry.peer);
}
