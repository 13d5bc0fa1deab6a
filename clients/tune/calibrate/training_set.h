/* A survey's lines of one type, as the fit and the reports take them. */
#ifndef CALIBRATE_TRAINING_SET_H
#define CALIBRATE_TRAINING_SET_H

#include "correction.h"
#include "sample.h"

enum { MOST_FAMILIES = 256 };

/* A family is the kernels that differ only in layout. */
typedef struct {
    float terms[CROC_TERM_COUNT];
    float measured; /* the base-2 logarithm of its cycles */
    uint32_t family;
} timed_plan;

typedef struct {
    float features[CROC_FEATURES];
    timed_plan *first, *end;
    float best; /* measured */
} timed_problem;

typedef struct {
    timed_plan *plans;
    timed_problem *problems;
    size_t problem_count, family_count;
    const char *families[MOST_FAMILIES];
} training_set;

training_set training_set_of(const croc_catalog *catalog, const sample_list *samples, croc_type type);
void training_set_free(training_set *set);

#endif
