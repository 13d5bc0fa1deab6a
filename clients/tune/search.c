#include "search.h"

#include "api.h"
#include "support.h"

#include <rocblas/crocblas.h>
#include <string.h>

/* A smaller gain may be noise, and would tie the user to a kernel for nothing. */
#define WORTHWHILE_SHARE 0.97

enum { FINALISTS = 3 };

typedef struct {
    kernel_choice choice;
    double microseconds;
} lap;

typedef struct {
    measurement entry;
    double deadline;
    int candidates;
    lap best[FINALISTS]; /* the fastest first, each of another kernel */
} race;

static bool is_late(const race *state) {
    return host_microseconds() > state->deadline;
}

/* A choice that is refused or wrong takes for ever. */
static lap run_lap(race *state, kernel_choice choice) {
    measurement *entry = &state->entry;
    bench *self = entry->ours.bench;
    const char *name = choice.kernel ? crocblas_kernel_name(self->handle, choice.kernel) : "the library's choice";
    lap run = {choice, INFINITY};
    const char *refusal = is_late(state) ? "" : measure_try(entry, &run.choice);
    if (refusal) {
        if (*refusal && !choice.kernel) {
            bench_refuse(self, entry->item, refusal);
        } else if (*refusal && !is_unsuited(refusal)) {
            bench_fail(self, entry->ours.problem, name, refusal);
        }
        return run;
    }
    state->candidates++;
    trial_verdict verdict = entry->checks ? contender_check(&entry->ours, 1) : (trial_verdict){.is_right = true};
    if (verdict.is_right) {
        measure_time(entry);
        verdict = entry->our_verdict;
    }
    if (verdict.is_right) {
        run.microseconds = entry->ours.microseconds;
    } else {
        bench_fail(self, entry->ours.problem, name, verdict.fault);
    }
    return run;
}

static void rank(race *state, lap run) {
    for (size_t i = 0; i < FINALISTS; i++) {
        if (run.microseconds < state->best[i].microseconds) {
            const lap displaced = state->best[i];
            state->best[i] = run;
            run = displaced;
        }
    }
}

static bool is_wanted(const kernel_info *kernel, const bench_case *item) {
    const char *wanted = item->options->kernels;
    return !kernel->any_layout && (strcmp(wanted, "all") == 0 || strstr(kernel->name, wanted));
}

/* The library's own choice shows which kernels serve the problem, be it after repacking. */
static bool is_rival(const kernel_info *kernel, const kernel_info *chosen, const bench_case *item) {
    bool reads_in_place = kernel_may_serve(kernel, &item->problem);
    bool has_chosen_layout = kernel->trans_a == chosen->trans_a && kernel->trans_b == chosen->trans_b;
    return chosen->any_layout
               ? reads_in_place
               : kernel->type == chosen->type && kernel->xf32 == chosen->xf32 && (reads_in_place || has_chosen_layout);
}

/* Tries other split-K counts than the model's, or those that --splits lists. */
static lap vary_splits(race *state, lap start) {
    int64_t splits = start.choice.splits;
    const integer_list usual = {6, {1, splits / 2, splits * 3 / 4, (splits * 3 + 1) / 2, splits * 2, splits * 4}};
    const integer_list *asked = &state->entry.item->options->splits;
    const integer_list *list = asked->count ? asked : &usual;
    lap best = start;
    for (int64_t i = 0; i < list->count; i++) {
        int64_t wanted = list->values[i];
        if (wanted > 0 && wanted <= INT32_MAX && wanted != splits && (i == 0 || wanted != list->values[i - 1])) {
            lap run = run_lap(state, (kernel_choice){start.choice.kernel, (rocblas_int)wanted});
            best = run.microseconds < best.microseconds ? run : best;
        }
    }
    return best;
}

static void time_rivals(race *state, rocblas_int chosen_index) {
    const bench *self = state->entry.ours.bench;
    const bench_case *item = state->entry.item;
    kernel_info chosen;
    kernel_info kernel;
    if (!kernel_at(self->handle, chosen_index, &chosen)) {
        return;
    }
    /* hipBLASLt's heuristic lists the kernels that serve. */
    bool is_listed = is_matmul(item->options);
    for (int cursor = 0, index = 0; (index = is_listed ? self->api->next_kernel(self, item, &cursor) : index + 1);) {
        if (!kernel_at(self->handle, index, &kernel)) {
            break;
        }
        if (is_wanted(&kernel, item) && (is_listed || is_rival(&kernel, &chosen, item))) {
            rank(state, run_lap(state, (kernel_choice){index, 0}));
        }
    }
}

static lap find_best(race *state, rocblas_int chosen_index) {
    for (size_t i = 0; i < FINALISTS; i++) {
        state->best[i].microseconds = INFINITY;
    }
    time_rivals(state, chosen_index);
    lap winner = state->best[0];
    for (size_t i = 0; i < FINALISTS && isfinite(state->best[i].microseconds); i++) {
        lap run = vary_splits(state, state->best[i]);
        winner = run.microseconds < winner.microseconds ? run : winner;
    }
    return winner;
}

search_end search(bench *self, const bench_case *item, double deadline, search_result *result) {
    race state = {measure_begin(self, item), deadline, .candidates = 0};
    lap own = run_lap(&state, (kernel_choice){0});
    lap winner = isfinite(own.microseconds) ? find_best(&state, own.choice.kernel) : own;
    if (winner.microseconds < own.microseconds * WORTHWHILE_SHARE) {
        const duel_times times = measure_duel(&state.entry, winner.choice);
        own.microseconds = times.own;
        winner.microseconds = times.challenger;
    }
    measure_end(&state.entry);
    bool is_better = winner.microseconds < own.microseconds * WORTHWHILE_SHARE;
    *result = (search_result){is_better ? winner.choice : (kernel_choice){0}, (is_better ? winner : own).microseconds,
                              own.microseconds, state.candidates};
    if (is_late(&state)) {
        return SEARCH_OUT_OF_TIME;
    }
    return isfinite(own.microseconds) ? SEARCH_DONE : SEARCH_FAILED;
}
