/* A survey's lines of one type, as the network and the reports take them. */
#ifndef CALIBRATE_TRAINING_SET_H
#define CALIBRATE_TRAINING_SET_H

#include "correction.h"
#include "sample.h"

enum { MOST_FAMILIES = 256 };

/* A family is the kernels that differ only in layout. */
typedef struct {
    float features[CROC_FEATURES];
    float modelled, measured; /* base-2 logarithms of cycles */
    uint32_t family;
    bool is_rival; /* the selector would correct it */
} example;

/* The plans of one problem. */
typedef struct {
    example *first, *end;
    float best; /* measured */
} race;

typedef struct {
    example *examples;
    race *races;
    size_t race_count, family_count;
    const char *families[MOST_FAMILIES];
} training_set;

training_set training_set_of(const croc_catalog *catalog, const sample_list *samples, croc_type type);
void training_set_free(training_set *set);

#endif
