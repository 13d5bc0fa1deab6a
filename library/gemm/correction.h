/* Corrects the cost model by what a GPU has been seen to do: see correction_format.h. */
#ifndef CROC_CORRECTION_H
#define CROC_CORRECTION_H

#include "cost.h"
#include "shape.h"

#include <string.h>

/* A hidden layer. Most of its units are 0 for any one shape, and the next layer passes over those. */
typedef struct {
    float values[CROC_FIRST_LAYER];
    uint8_t active[CROC_FIRST_LAYER];
    size_t active_count;
} croc_layer;

typedef struct {
    float features[CROC_FEATURES];
    croc_layer first, second;
} croc_layers;

void croc_features_of(const croc_shape *shape, float features[CROC_FEATURES]);

/* Fills in the hidden layers from the features. */
void croc_run_hidden_layers(const croc_shared_weights *network, croc_layers *layers);

/* All are 1 for a vector without corrections, which does not read the layers. */
void croc_factors_of(const croc_kernel_vector *vector, const croc_layers *layers, croc_term_lanes *factors);

/* The eighth root of the factor for one of the network's outputs. Its bounds, which hold a factor between 1/60 and 60,
 * limit the harm where a problem is unlike any that was surveyed. */
#define CROC_LEAST_ROOT 0.6F
#define CROC_MOST_ROOT 1.67F

static inline float croc_factor_root(float output) {
    return croc_min(croc_max(1 + output / 8, CROC_LEAST_ROOT), CROC_MOST_ROOT);
}

static inline float croc_eighth_power(float root) {
    float square = root * root;
    return (square * square) * (square * square);
}

/* Within 0.00003, for a positive number. Unlike log2f it runs in SIMD lanes, and gives the same bits everywhere. */
static inline float croc_log2(float value) {
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    float fraction = (float)(bits & 0x7fffff) * 0x1p-23F;
    float bulge = 0.44174F + fraction * (-0.26603F + fraction * (0.14631F - 0.04400F * fraction));
    return (float)((bits >> 23) - 127) + fraction + fraction * (1 - fraction) * bulge;
}

#endif
