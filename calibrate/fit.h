/* Fits the network of correction_format.h to a training set. */
#ifndef CALIBRATE_FIT_H
#define CALIBRATE_FIT_H

#include "training_set.h"

typedef struct {
    croc_shared_weights shared;
    croc_own_weights own[MOST_FAMILIES];
} network;

/* Every tenth problem is kept from the fit, to judge it by. */
static inline bool is_held_out(size_t race_index) {
    return race_index % 10 == 9;
}

/* The same set gives the same weights. The caller frees them. */
network *fit(const training_set *set);

/* A base-2 logarithm of cycles. */
float predict(const network *weights, const example *plan, croc_layers *layers);

#endif
