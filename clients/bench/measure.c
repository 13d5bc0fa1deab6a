#include "measure.h"

#include "api.h"
#include "gpu.h"
#include "peer_search.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_MILLISECONDS = 60,
    SWEEP_MILLISECONDS = 10,
    DUEL_TIME_FACTOR = 4,
    /* A pinned kernel is timed by one call if that takes this long, and this many times as long as the best. */
    HOPELESS_MICROSECONDS = 1000,
    HOPELESS_FACTOR = 3
};

bool wants_kernels(const bench_options *options) {
    const matmul_options *o = &options->matmul;
    return options->kernels || o->algo_method == ALGO_ALL ||
           (o->algo_method == ALGO_HEURISTIC && o->requested_solutions > 1);
}

bool wants_sweep(const bench_options *options) {
    return wants_kernels(options) || options->splits.count;
}

bool is_unsuited(const char *refusal) {
    return refusal == unsuited_kernel || strcmp(refusal, rocblas_status_to_string(rocblas_status_invalid_value)) == 0;
}

measurement measure_begin(bench *self, const bench_case *item) {
    const bench_options *o = item->options;
    int64_t milliseconds = o->time_ms;
    if (milliseconds == NOT_GIVEN) {
        milliseconds = wants_sweep(o) ? SWEEP_MILLISECONDS : DEFAULT_MILLISECONDS;
        milliseconds = gpu_is_simulated() ? 0 : milliseconds;
    }
    int64_t copies = item->copies;
    if (!copies) {
        copies = milliseconds ? copies_to_fill(&item->problem, cache_flush_bytes()) : 1;
    }
    bool checks_unasked = o->compare || (wants_sweep(o) && !gpu_only_estimates());
    measurement entry = {
        .item = item,
        .ours = {.bench = self, .problem = &item->problem, .library = LIBRARY_OURS, .copies = copies},
        .peer = {.bench = self, .problem = &item->problem, .library = LIBRARY_PEER, .copies = copies},
        .checks = o->unit_check || (o->verify == NOT_GIVEN ? checks_unasked : o->verify != 0),
        .budget_microseconds = 1e3 * (double)milliseconds,
        .best_microseconds = INFINITY,
    };
    bool is_blank = gpu_is_simulated() && !entry.checks;
    self->api->load(self, item,
                    &(workload_spec){item->problem, table_data(o), is_blank, copies, .libraries = o->compare ? 2 : 1});
    if (o->compare) {
        self->api->reset(self, LIBRARY_PEER);
        bool has_choice = self->peer->find_algorithms && wants_strict_method(o);
        const char *refusal =
            has_choice ? peer_choose_fastest(&entry.peer, entry.budget_microseconds) : contender_probe(&entry.peer);
        entry.has_peer = !refusal;
        if (refusal) {
            fprintf(stderr, "%s is left out of %s: %s\n", self->peer->name, bench_describe(self, &item->problem).text,
                    refusal);
            self->peer_refusals++;
        }
    }
    return entry;
}

const char *measure_try(measurement *entry, kernel_choice *choice) {
    bench *self = entry->ours.bench;
    const char *refusal = self->api->pin(self, *choice);
    if (refusal) {
        return refusal;
    }
    entry->ours.pinned = *choice;
    self->api->reset(self, LIBRARY_OURS);
    refusal = contender_probe(&entry->ours);
    const blas_problem *p = entry->ours.problem;
    *choice = self->api->last_kernel(self);
    if (!is_gemm(p) || !p->m || !p->n || !p->batch_count) {
        *choice = (kernel_choice){0};
    }
    return refusal;
}

static void race(measurement *entry) {
    contender *const contenders[] = {&entry->ours, &entry->peer};
    int count = entry->has_peer ? 2 : 1;
    for (int i = 0; i < count; i++) {
        if (!contenders[i]->calls) {
            /* The first call has loaded the kernel, so this one gives a fair estimate. */
            contender_probe(contenders[i]);
            contender_record(contenders[i], entry->budget_microseconds);
        }
        entry->ours.bench->api->reset(entry->ours.bench, (library_id)i);
    }
    contenders_race(contenders, count, entry->budget_microseconds);
}

static bool is_hopeless(const measurement *entry) {
    return entry->ours.microseconds > fmax(HOPELESS_MICROSECONDS, HOPELESS_FACTOR * entry->best_microseconds);
}

/* Checks what the timed calls left. Where a call changes its inputs, it starts again with one call on each copy. */
static trial_verdict check(const measurement *entry, const contender *who) {
    if (!entry->checks) {
        return (trial_verdict){.is_right = true};
    }
    bench *self = who->bench;
    int64_t copies = who->calls ? who->copies : 1;
    if (self->api->accumulates(self)) {
        self->api->reset(self, who->library);
        for (int64_t copy = 0; copy < copies; copy++) {
            contender_call(who, copy);
        }
    }
    return contender_check(who, copies);
}

void measure_time(measurement *entry) {
    bench *self = entry->ours.bench;
    if (is_hopeless(entry) && entry->budget_microseconds > 0) {
        /* That call may have waited for its kernel to load. */
        self->api->reset(self, LIBRARY_OURS);
        contender_probe(&entry->ours);
    }
    if (entry->budget_microseconds > 0 && !is_hopeless(entry)) {
        race(entry);
    }
    entry->our_verdict = check(entry, &entry->ours);
    entry->peer_verdict = entry->has_peer ? check(entry, &entry->peer) : (trial_verdict){.is_right = true};
    contender_release(&entry->ours);
    if (entry->our_verdict.is_right && entry->ours.microseconds < entry->best_microseconds) {
        entry->best_microseconds = entry->ours.microseconds;
        entry->best = entry->ours.pinned;
    }
}

duel_times measure_duel(measurement *entry, kernel_choice challenger) {
    contender rivals[] = {entry->ours, entry->ours};
    const kernel_choice choices[] = {{0}, challenger};
    double budget_microseconds = DUEL_TIME_FACTOR * entry->budget_microseconds;
    for (int i = 0; i < 2; i++) {
        entry->ours.bench->api->pin(entry->ours.bench, choices[i]);
        rivals[i].pinned = choices[i];
        contender_probe(&rivals[i]);
        if (budget_microseconds > 0) {
            contender_record(&rivals[i], entry->budget_microseconds);
        }
    }
    if (budget_microseconds > 0) {
        contenders_race((contender *const[]){&rivals[0], &rivals[1]}, 2, budget_microseconds);
    }
    contender_release(&rivals[0]);
    contender_release(&rivals[1]);
    return (duel_times){rivals[0].microseconds, rivals[1].microseconds};
}

void measure_end(measurement *entry) {
    entry->ours.bench->api->pin(entry->ours.bench, (kernel_choice){0});
    contender_release(&entry->peer);
}

bool kernel_may_serve(const kernel_info *kernel, const blas_problem *p) {
    bool has_layout = (kernel->trans_a == rocblas_operation_none) == (p->trans_a == rocblas_operation_none) &&
                      (kernel->trans_b == rocblas_operation_none) == (p->trans_b == rocblas_operation_none);
    return kernel->type == p->operands[OPERAND_A].type && (p->xf32 || !kernel->xf32) &&
           (has_layout || kernel->any_layout);
}
