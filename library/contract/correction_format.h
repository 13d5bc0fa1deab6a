/* The network that corrects the cost model. It runs once for a shape: two hidden layers, which a type's kernels share,
 * and then each kernel's own output layer, which gives a factor for each term of that kernel's modelled time.
 *
 * Files of corrections hold these members in this order, so a change to them, or to the features, is a new version. */
#ifndef CROC_CORRECTION_FORMAT_H
#define CROC_CORRECTION_FORMAT_H

enum { CROC_CORRECTIONS_VERSION = 2, CROC_FEATURES = 32, CROC_FIRST_LAYER = 64, CROC_SECOND_LAYER = 32 };

/* The parts of a plan's time. The first five add up, and compute overlaps with traffic. */
typedef enum {
    CROC_TERM_LAUNCH,
    CROC_TERM_PACKING,
    CROC_TERM_EPILOGUE,         /* and the prologue */
    CROC_TERM_REDUCTION_LAUNCH, /* of the kernel that ends a split-K plan */
    CROC_TERM_REDUCTION_MEMORY,
    CROC_TERM_MAINLOOP, /* compute: the steps of the busiest compute unit */
    CROC_TERM_STALLS,   /* compute: the latency that its resident workgroups do not hide */
    CROC_TERM_MEMORY,   /* traffic: each operand once */
    CROC_TERM_CACHE,    /* traffic: every tile's loads, from the L2 */
    CROC_TERM_COUNT
} croc_cost_term;

/* A layer has a row for each input, and then one of biases. */
typedef struct {
    float first[CROC_FEATURES + 1][CROC_FIRST_LAYER];
    float second[CROC_FIRST_LAYER + 1][CROC_SECOND_LAYER];
} croc_shared_weights;

typedef struct {
    float output[CROC_SECOND_LAYER + 1][CROC_TERM_COUNT];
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
