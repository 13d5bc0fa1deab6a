/* Corrects the cost model by what a GPU has been seen to do. */
#ifndef CROC_CORRECTION_H
#define CROC_CORRECTION_H

#include "correction_format.h"
#include "select.h"

/* Only plans that the model puts near the best are corrected, and so surveyed: a kernel's own best split if it is
 * within the first ratio of the best plan, and its other splits within the second. */
#define CROC_RIVAL_RATIO 2.2
#define CROC_SPLIT_RATIO 1.5

static inline bool croc_is_rival(const croc_plan *plan, double best_cycles, bool has_best_splits) {
    return plan->cycles <= best_cycles * (has_best_splits ? CROC_RIVAL_RATIO : CROC_SPLIT_RATIO);
}

typedef struct {
    float features[CROC_FEATURES], first[CROC_FIRST_LAYER], second[CROC_SECOND_LAYER];
} croc_layers;

/* The plan has the model's cycles. */
void croc_features_of(const croc_machine *machine, uint32_t units, const croc_kernel *kernel, const croc_shape *shape,
                      const croc_plan *plan, float features[CROC_FEATURES]);

/* Fills in the layers from the features, and returns the network's output. */
float croc_network_run(const croc_shared_weights *shared, const croc_own_weights *own, croc_layers *layers);

/* The plan's cycles as they are, if its kernel has no weights. */
double croc_corrected_cycles(const croc_catalog *catalog, uint32_t units, const croc_shape *shape,
                             const croc_plan *plan);

#endif
