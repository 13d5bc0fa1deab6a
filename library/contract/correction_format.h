/* The small network that corrects the cost model. It turns a plan's features into the base-2 logarithm of the plan's
 * time over its modelled time, through two layers that are cut off below 0. A type's kernels share the layers' weights,
 * and each has its own first biases and its own way of summing the second layer.
 *
 * Files of corrections hold these members in this order, so a change to them, or to the features, is a new version. */
#ifndef CROC_CORRECTION_FORMAT_H
#define CROC_CORRECTION_FORMAT_H

enum { CROC_FEATURES = 36, CROC_FIRST_LAYER = 64, CROC_SECOND_LAYER = 32 };

typedef struct {
    float first[CROC_FEATURES][CROC_FIRST_LAYER];
    float second[CROC_FIRST_LAYER][CROC_SECOND_LAYER], second_biases[CROC_SECOND_LAYER];
} croc_shared_weights;

typedef struct {
    float first_biases[CROC_FIRST_LAYER];
    float last[CROC_SECOND_LAYER], last_bias;
} croc_own_weights;

/* Files hold whole numbers, in which CROC_WEIGHT_UNIT stands for 1. */
enum {
    CROC_SHARED_WEIGHTS = sizeof(croc_shared_weights) / sizeof(float),
    CROC_OWN_WEIGHTS = sizeof(croc_own_weights) / sizeof(float),
    CROC_WEIGHT_UNIT = 512,
    CROC_MOST_WEIGHT = 32767,
    CROC_MOST_WEIGHTS = 1 << 17
};

#endif
