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
static bool describe(training_set *set, const croc_catalog *catalog, const sample *line, double best_cycles,
                     example *out) {
    uint32_t units = line->problem.units;
    croc_shape shape = shape_of(&line->problem);
    shape.kernel = line->kernel;
    uint32_t own_splits = croc_select_by_model(catalog, units, &shape).splits;
    shape.splits = line->splits;
    const croc_plan plan = croc_select_by_model(catalog, units, &shape);
    if (!plan.kernel || plan.splits != line->splits) {
        return false;
    }
    const croc_kernel *kernel = &catalog->kernels[plan.kernel - 1];
    *out = (example){.modelled = log2f((float)plan.cycles),
                     .measured = log2f((float)line->nanoseconds),
                     .family = family_of(set, kernel),
                     .is_rival = croc_is_rival(&plan, best_cycles, plan.splits == own_splits)};
    croc_features_of(&catalog->machine, units, kernel, &shape, &plan, out->features);
    return true;
}

/* The clock is taken to be the one at which the model is right on average. */
static void count_in_cycles(training_set *set, size_t count) {
    double gap = 0;
    for (size_t i = 0; i < count; i++) {
        gap += set->examples[i].modelled - set->examples[i].measured;
    }
    for (race *each = set->races; each < set->races + set->race_count; each++) {
        each->best = INFINITY;
        for (example *plan = each->first; plan < each->end; plan++) {
            plan->measured += (float)(gap / (double)count);
            each->best = fminf(each->best, plan->measured);
        }
    }
}

training_set training_set_of(const croc_catalog *catalog, const sample_list *samples, croc_type type) {
    training_set set = {host_allocate(samples->count, sizeof *set.examples),
                        host_allocate(samples->count, sizeof *set.races), .race_count = 0};
    const survey_problem *current = NULL;
    double best_cycles = 0;
    size_t count = 0;
    for (const sample *line = samples->items; line < samples->items + samples->count; line++) {
        if (line->problem.input != type) {
            continue;
        }
        bool is_new = !current || memcmp(current, &line->problem, sizeof *current) != 0;
        if (is_new) {
            const croc_shape shape = shape_of(&line->problem);
            best_cycles = croc_select_by_model(catalog, line->problem.units, &shape).cycles;
        }
        if (describe(&set, catalog, line, best_cycles, &set.examples[count])) {
            if (is_new) {
                set.races[set.race_count++].first = &set.examples[count];
            }
            set.races[set.race_count - 1].end = &set.examples[++count];
            current = &line->problem;
        }
    }
    count_in_cycles(&set, count);
    return set;
}

void training_set_free(training_set *set) {
    free(set->examples);
    free(set->races);
}
