#include "report.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WEIGHTS_A_LINE = 24 };

/* Of base-2 logarithms of ratios of times. */
typedef struct {
    double sum, squares, most;
    size_t count, large;
} losses;

#define LARGE_PERCENT 15.0

static double percent(double logarithm) {
    return 100 * (exp2(logarithm) - 1);
}

static void add_loss(losses *all, double loss) {
    all->sum += loss;
    all->squares += loss * loss;
    all->most = fmax(all->most, loss);
    all->count++;
    all->large += percent(loss) > LARGE_PERCENT;
}

static void print_losses(FILE *out, const losses *all) {
    fprintf(out, "%5.2f%% on average, %5.1f%% at most, over %.0f%% on %zu of %zu problems\n",
            percent(all->sum / fmax((double)all->count, 1)), percent(all->most), LARGE_PERCENT, all->large, all->count);
}

/* With no weights, by the model alone. */
static void print_regret(FILE *out, const char *label, const training_set *set, const network *weights) {
    losses all = {0};
    double *each = host_allocate(set->problem_count + 1, sizeof *each);
    for (size_t i = 0; i < set->problem_count; i++) {
        const timed_problem *problem = &set->problems[i];
        if (is_held_out(i)) {
            each[all.count] = choice_of(weights, problem)->measured - problem->best;
            add_loss(&all, each[all.count]);
        }
    }
    fprintf(out, "  %-22s %5.2f%% at the median, ", label, all.count ? percent(median_of(each, (int)all.count)) : 0);
    print_losses(out, &all);
    free(each);
}

void report_regret(FILE *out, const training_set *set, const network *weights) {
    print_regret(out, "the model alone loses", set, NULL);
    print_regret(out, "with the corrections", set, weights);
}

static void print_list(FILE *out, const float *weights, size_t count) {
    fputc('[', out);
    for (size_t i = 0; i < count; i++) {
        float whole = fminf(fmaxf(weights[i] * CROC_WEIGHT_UNIT, -CROC_MOST_WEIGHT), CROC_MOST_WEIGHT);
        fprintf(out, "%s%s%ld", i ? "," : "", i % WEIGHTS_A_LINE ? "" : "\n          ", lroundf(whole));
    }
    fputs("]\n", out);
}

void report_weights(FILE *out, const training_set *set, const network *weights, uint64_t types) {
    const char *before = "  - types: [";
    for (croc_type type = CROC_F16; type < CROC_TYPE_COUNT; type++) {
        if (types >> type & 1) {
            fprintf(out, "%s%s", before, croc_types[type].name);
            before = ", ";
        }
    }
    fputs("]\n    shared: ", out);
    print_list(out, (const float *)&weights->shared, CROC_SHARED_WEIGHTS);
    fputs("    kernels:\n", out);
    for (size_t i = 0; i < set->family_count; i++) {
        fprintf(out, "      - name: %s\n        weights: ", set->families[i]);
        print_list(out, (const float *)&weights->own[i], CROC_OWN_WEIGHTS);
    }
}

/* A problem with no timed plan left is taken to get one that is half as fast. */
static losses losses_without(const training_set *set, const bool is_dropped[MOST_FAMILIES]) {
    losses all = {0};
    for (const timed_problem *each = set->problems; each < set->problems + set->problem_count; each++) {
        float best = each->best + 1;
        for (const timed_plan *plan = each->first; plan < each->end; plan++) {
            best = is_dropped[plan->family] ? best : fminf(best, plan->measured);
        }
        add_loss(&all, best - each->best);
    }
    return all;
}

/* The squares protect a kernel that few problems need, but need badly. */
static double harm_of(const losses *all) {
    return all->sum + 3 * all->squares;
}

void report_worth(FILE *out, const training_set *set) {
    bool is_dropped[MOST_FAMILIES] = {false};
    for (size_t left = set->family_count; left > 1; left--) {
        losses least = {.sum = INFINITY};
        size_t victim = 0;
        for (size_t family = 0; family < set->family_count; family++) {
            if (!is_dropped[family]) {
                is_dropped[family] = true;
                const losses all = losses_without(set, is_dropped);
                is_dropped[family] = false;
                victim = harm_of(&all) < harm_of(&least) ? family : victim;
                least = victim == family ? all : least;
            }
        }
        is_dropped[victim] = true;
        fprintf(out, "%4zu without %-44s", left - 1, set->families[victim]);
        print_losses(out, &least);
    }
}
