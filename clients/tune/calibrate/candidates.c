#include "candidates.h"

#include "draw.h"
#include "support.h"

#include <float.h>

/* A plan's chance of being kept, by its cycles over the best's. The slow ones teach the fit what to avoid. */
static const struct {
    float most_ratio, chance_with_best_split, chance_with_others;
} chances[][4] = {
    {{1.5F, 1, 0.35F}, {2.2F, 1, 0.05F}, {3, 0.3F, 0.02F}, {6, 0.12F, 0}},
    {{1.12F, 1, 0.6F}, {1.3F, 0.65F, 0.15F}, {1.8F, 0.2F, 0.03F}, {6, 0.06F, 0.004F}},
};

size_t list_candidates(const croc_catalog *catalog, const survey_problem *problem, croc_plan plans[MOST_CANDIDATES]) {
    croc_shape shape = shape_of(problem);
    size_t count = 0;
    for (shape.kernel = 1; shape.kernel <= catalog->count; shape.kernel++) {
        const croc_kernel *kernel = &catalog->kernels[shape.kernel - 1];
        croc_workload work;
        if (kernel->type != problem->input || !croc_workload_of(catalog, problem->units, &shape, &work)) {
            continue;
        }
        uint32_t splits[CROC_SPLIT_CHOICES];
        size_t choices = croc_split_choices(&catalog->vectors[kernel->vector], kernel->lane, &work, splits);
        for (size_t i = 0; i < choices && count < MOST_CANDIDATES; i++) {
            shape.splits = splits[i];
            plans[count] = croc_select(catalog, problem->units, &shape, NULL);
            count += plans[count].kernel != 0;
        }
    }
    return count;
}

bool has_best_split(const croc_plan plans[], size_t count, size_t index) {
    size_t first = index - croc_min(index, CROC_SPLIT_CHOICES);
    for (size_t i = first; i < count && i < index + CROC_SPLIT_CHOICES; i++) {
        if (plans[i].kernel == plans[index].kernel && plans[i].cycles < plans[index].cycles) {
            return false;
        }
    }
    return true;
}

float least_cycles(const croc_plan plans[], size_t count) {
    float least = FLT_MAX;
    for (size_t i = 0; i < count; i++) {
        least = croc_min(least, plans[i].cycles);
    }
    return least;
}

size_t thin_out(croc_plan plans[], size_t count, bool is_corrected, uint64_t *random) {
    float best = least_cycles(plans, count);
    bool is_kept[MOST_CANDIDATES] = {false};
    for (size_t i = 0; i < count; i++) {
        size_t row = 0;
        while (row < COUNT_OF(*chances) && plans[i].cycles > best * chances[is_corrected][row].most_ratio) {
            row++;
        }
        is_kept[i] =
            row < COUNT_OF(*chances) &&
            draw_fraction(random) < (has_best_split(plans, count, i) ? chances[is_corrected][row].chance_with_best_split
                                                                     : chances[is_corrected][row].chance_with_others);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < MOST_PLANS; i++) {
        plans[kept] = plans[i];
        kept += is_kept[i];
    }
    return kept;
}
