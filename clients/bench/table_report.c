/* The CSV table of --shapes, --compare, --kernels and --splits. */
#include "measure.h"

#include "api.h"
#include "counts.h"
#include "csv.h"
#include "support.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void mean_add(geometric_mean *mean, double value) {
    if (isnormal(value)) {
        mean->log_sum += log(value);
        mean->count++;
    }
}

static double mean_value(const geometric_mean *mean) {
    return exp(mean->log_sum / (double)mean->count);
}

void table_begin(bench *self, const bench_options *options, const job_list *jobs) {
    for (long i = 0; i < jobs->count; i++) {
        const bench_case item = case_from_job(&jobs->items[i], false);
        self->has_other_routines |= !is_gemm(&item.problem);
    }
    bench_open_peer(self, options);
    if (self->foreign_kernel) {
        printf("# strict method: each time includes the foreign kernel after the call. Alone that takes %.2f us\n",
               foreign_kernel_microseconds(self));
    }
    printf("group,type,transa,transb,m,n,k,batch,pinned,kernel,splits,us,tflops,error");
    if (options->compare) {
        printf(",%s_us,%s_tflops,%s_error,ratio", self->peer->column, self->peer->column, self->peer->column);
    }
    printf("%s", self->has_other_routines ? ",function,options,gbps" : "");
    puts(options->compare == PEER_CUBLAS ? ",cublas_algorithm" : "");
}

static void add_ratio(bench *self, double ratio, const blas_problem *problem) {
    if (!isnormal(ratio)) {
        return;
    }
    if (!self->ratio.count || ratio < self->worst_ratio) {
        self->worst_ratio = ratio;
        self->worst = bench_describe(self, problem);
    }
    self->ratios = host_grow(self->ratios, (size_t)self->ratio.count, sizeof *self->ratios);
    self->ratios[self->ratio.count] = ratio;
    mean_add(&self->ratio, ratio);
}

void table_end(const bench *self, const bench_options *options) {
    long count = self->ratio.count;
    if (count) {
        const char *peer = self->peer->name;
        printf("# median of %ld: %.3f times the speed of %s\n", count, median_of(self->ratios, (int)count), peer);
        printf("# worst of %ld: %.3f times the speed of %s, on %s\n", count, self->worst_ratio, peer, self->worst.text);
        printf("# geometric mean of %ld: %.3f times the speed of %s\n", count, mean_value(&self->ratio), peer);
    }
    if (self->peer_refusals) {
        printf("# %s refused %ld of the problems, which are in no ratio\n", self->peer->name, self->peer_refusals);
    }
    if (self->tflops.count && !self->has_other_routines) {
        printf("# geometric mean of %ld: %.4g TFLOP/s\n", self->tflops.count, mean_value(&self->tflops));
    }
    if (self->best_gain.count && wants_sweep(options)) {
        printf("# geometric mean of %ld: the best line is %.3f times as fast as the library's choice\n",
               self->best_gain.count, mean_value(&self->best_gain));
        printf("# %.3f times at the median, and at most %.3f times, on %s\n",
               median_of(self->gains, (int)self->best_gain.count), self->largest_gain, self->most_improved.text);
    }
}

static double tflops(const contender *who) {
    return who->microseconds > 0 ? fmax(problem_flops(who->problem), 0) / who->microseconds / 1e6 : 0;
}

/* A wrong result gets no time, so that nothing is tuned on it. */
static void print_result(const measurement *entry, const contender *who, const trial_verdict *verdict) {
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
    const blas_problem *p = &item->problem;
    croc_csv_write_text(stdout, item->options->name);
    if (is_matmul(item->options) && item->matmul.buffers[OPERAND_A].type > NO_TYPE) {
        const char *name = matmul_types[item->matmul.buffers[OPERAND_A].type].name;
        printf(",%.*s", (int)strcspn(name, "_"), name);
    } else {
        printf(",%s%s", p->xf32 ? "x" : "", elements[p->operands[entry_first_operand(item->entry)->operand].type].name);
    }
    const struct {
        argument_role role;
        int operand;
        int64_t value;
    } fields[] = {{ROLE_OPERATION, OPERAND_A, p->trans_a},
                  {ROLE_OPERATION, OPERAND_B, p->trans_b},
                  {ROLE_M, NO_OPERAND, p->m},
                  {ROLE_N, NO_OPERAND, p->n},
                  {ROLE_K, NO_OPERAND, p->k}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        putchar(',');
        if (!is_gemm(p) && !entry_find(item->entry, fields[i].role, fields[i].operand)) {
            continue;
        }
        if (fields[i].role == ROLE_OPERATION) {
            putchar(option_letter(fields[i].value));
        } else {
            printf("%" PRId64, fields[i].value);
        }
    }
    printf(",%" PRId64, p->batch_count);
}

/* The columns that only a table with other routines than GEMM has. */
static void print_routine(const measurement *entry) {
    const blas_problem *p = &entry->item->problem;
    const blas_entry *function = entry->item->entry;
    printf(",%s,", function->name);
    const int64_t options[] = {[ROLE_UPLO] = p->uplo, [ROLE_SIDE] = p->side, [ROLE_DIAG] = p->diag};
    for (const entry_argument *each = function->arguments; each < function->arguments + function->count; each++) {
        if (each->role >= ROLE_UPLO && each->role <= ROLE_DIAG) {
            putchar(option_letter(options[each->role]));
        }
    }
    putchar(',');
    if (entry->our_verdict.is_right && problem_bytes(p) >= 0 && entry->ours.microseconds > 0) {
        printf("%.4g", problem_bytes(p) / entry->ours.microseconds / 1e3);
    }
}

static void print_algorithm(const measurement *entry) {
    if (entry->peer.algorithm) {
        printf(",lt%d", entry->peer.algorithm);
    } else {
        printf(",%s", entry->has_peer ? "default" : "refused");
    }
}

/* Times, checks and prints what has just been probed. Returns whether our result was right. */
static bool report_line(measurement *entry, kernel_choice used, bool is_pinned) {
    bench *self = entry->ours.bench;
    measure_time(entry);
    const char *name = bench_kernel_name(self, used.kernel);
    const trial_verdict ours = entry->our_verdict;
    const trial_verdict peer = entry->peer_verdict;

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
        add_ratio(self, is_pinned ? 0 : ratio, entry->ours.problem);
    }
    if (self->has_other_routines) {
        print_routine(entry);
    }
    if (entry->item->options->compare == PEER_CUBLAS) {
        print_algorithm(entry);
    }
    putchar('\n');
    if (!ours.is_right) {
        bench_fail(self, entry->ours.problem, *name ? name : "the check", ours.fault);
    }
    if (!peer.is_right) {
        bench_fail(self, entry->ours.problem, self->peer->name, peer.fault);
    }
    return ours.is_right;
}

/* Kernel 0 is the library's choice. Split-K counts that come to the same get one line. */
static void sweep_splits(measurement *entry, rocblas_int kernel) {
    const integer_list *asked = &entry->item->options->splits;
    kernel_choice previous = {0};
    for (int64_t i = 0; i < asked->count || i == 0; i++) {
        kernel_choice choice = {kernel, (rocblas_int)asked->values[i]};
        const char *refusal = measure_try(entry, &choice);
        if (refusal && !is_unsuited(refusal)) {
            bench *self = entry->ours.bench;
            bench_fail(self, entry->ours.problem, kernel ? bench_kernel_name(self, kernel) : "the call", refusal);
        }
        if (!refusal && (choice.kernel != previous.kernel || choice.splits != previous.splits)) {
            report_line(entry, choice, true);
            previous = choice;
        }
    }
}

static void sweep(measurement *entry) {
    const bench_options *o = entry->item->options;
    const bench *self = entry->ours.bench;
    if (!wants_kernels(o)) {
        if (o->splits.count) {
            sweep_splits(entry, 0);
        }
        return;
    }
    int cursor = 0;
    for (rocblas_int kernel; (kernel = self->api->next_kernel(self, entry->item, &cursor));) {
        if (!o->kernels || strcmp(o->kernels, "all") == 0 || strstr(bench_kernel_name(self, kernel), o->kernels)) {
            sweep_splits(entry, kernel);
        }
    }
}

static void judge_choice(measurement *entry) {
    bench *self = entry->ours.bench;
    double gain = 1;
    if (entry->best.kernel || entry->best.splits) {
        const duel_times times = measure_duel(entry, entry->best);
        gain = fmax(times.own / times.challenger, 1);
    }
    self->gains = host_grow(self->gains, (size_t)self->best_gain.count, sizeof *self->gains);
    self->gains[self->best_gain.count] = gain;
    mean_add(&self->best_gain, gain);
    if (gain > self->largest_gain) {
        self->largest_gain = gain;
        self->most_improved = bench_describe(self, entry->ours.problem);
    }
}

void table_report(bench *self, const bench_case *item) {
    measurement entry = measure_begin(self, item);
    kernel_choice choice = {0};
    const char *refusal = measure_try(&entry, &choice);
    if (refusal) {
        bench_refuse(self, item, refusal);
        measure_end(&entry);
        return;
    }
    bool is_right = report_line(&entry, choice, false);
    if (is_right) {
        mean_add(&self->tflops, tflops(&entry.ours));
    }
    sweep(&entry);
    if (is_right) {
        judge_choice(&entry);
    }
    measure_end(&entry);
}
