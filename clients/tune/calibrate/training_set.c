#include "training_set.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t family_of(training_set *set, const croc_kernel *kernel) {
    const char *choices = croc_choices_in(kernel->name);
    uint32_t family = 0;
    while (family < set->family_count && strcmp(set->families[family], choices) != 0) {
        family++;
    }
    if (family == MOST_FAMILIES) {
        die("a type may have at most %d kernels in one layout", MOST_FAMILIES);
    }
    set->families[family] = choices;
    set->family_count += family == set->family_count;
    return family;
}

/* Returns false for a line that the selector would not plan so. */
static bool describe(training_set *set, const croc_catalog *catalog, const sample *line, timed_plan *out) {
    croc_shape shape = shape_of(&line->problem);
    shape.kernel = line->kernel;
    shape.splits = line->splits;
    croc_workload work;
    if (!croc_workload_of(catalog, line->problem.units, &shape, &work)) {
        return false;
    }
    const croc_kernel *kernel = &catalog->kernels[line->kernel - 1];
    *out = (timed_plan){.measured = croc_log2((float)line->nanoseconds), .family = family_of(set, kernel)};
    return croc_model_terms(&catalog->vectors[kernel->vector], kernel->lane, &work, out->terms) == line->splits &&
           isfinite(croc_total_cycles(out->terms));
}

/* The clock is taken to be the one at which the model is right on average. */
static void count_in_cycles(training_set *set, size_t count) {
    double gap = 0;
    for (size_t i = 0; i < count; i++) {
        gap += croc_log2(croc_total_cycles(set->plans[i].terms)) - set->plans[i].measured;
    }
    for (timed_problem *problem = set->problems; problem < set->problems + set->problem_count; problem++) {
        problem->best = INFINITY;
        for (timed_plan *plan = problem->first; plan < problem->end; plan++) {
            plan->measured += (float)(gap / (double)count);
            problem->best = croc_min(problem->best, plan->measured);
        }
    }
}

training_set training_set_of(const croc_catalog *catalog, const sample_list *samples, croc_type type) {
    training_set set = {.plans = host_allocate(samples->count, sizeof *set.plans)};
    const survey_problem *current = NULL;
    size_t count = 0;
    for (const sample *line = samples->items; line < samples->items + samples->count; line++) {
        if (line->problem.input != type || !describe(&set, catalog, line, &set.plans[count])) {
            continue;
        }
        if (!current || memcmp(current, &line->problem, sizeof *current) != 0) {
            const croc_shape shape = shape_of(&line->problem);
            set.problems = host_grow(set.problems, set.problem_count, sizeof *set.problems);
            croc_features_of(&shape, set.problems[set.problem_count].features);
            set.problems[set.problem_count++].first = &set.plans[count];
            current = &line->problem;
        }
        set.problems[set.problem_count - 1].end = &set.plans[++count];
    }
    count_in_cycles(&set, count);
    return set;
}

void training_set_free(training_set *set) {
    free(set->plans);
    free(set->problems);
}
