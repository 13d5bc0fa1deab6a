/* Fits the network of correction_format.h to a survey. The same survey gives the same weights on every host. */
#ifndef CALIBRATE_FIT_H
#define CALIBRATE_FIT_H

#include "training_set.h"

typedef struct {
    croc_shared_weights shared;
    croc_own_weights own[MOST_FAMILIES];
} network;

/* The fit never sees these problems, so that they can judge it. */
static inline bool is_held_out(size_t problem) {
    return problem % 10 == 9;
}

/* The caller frees the result. */
network *fit(const training_set *set);

/* The timed plan that the selector would take. With no weights, by the model alone. */
const timed_plan *choice_of(const network *weights, const timed_problem *problem);

#endif
