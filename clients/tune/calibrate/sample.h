/* A problem, a plan for it and its time: one line of a survey. */
#ifndef CALIBRATE_SAMPLE_H
#define CALIBRATE_SAMPLE_H

#include "select.h"

#include <stdio.h>

enum { SURVEY_VERSION = 2, SURVEY_WORKSPACE_BYTES = 512 << 20, MOST_PLANS = 256 /* of one problem */ };

/* Batches follow each other with no gap, and D is C. */
typedef struct {
    uint32_t m, n, k, batches;
    uint32_t lda, ldb, ldc;
    uint32_t layout;        /* a croc_layout */
    uint32_t input, output; /* each a croc_type */
    uint32_t beta;          /* 0 or 1 */
    uint32_t triangle;      /* 1 for the lower one of D alone */
    uint32_t units;         /* of the device */
    uint32_t modes;         /* 0, CROC_SUMS_FAST or CROC_SCALES_BLOCKS */
} survey_problem;

typedef struct {
    survey_problem problem;
    uint32_t kernel, splits, nanoseconds;
} sample;

/* With every base address 0. Block scales are placeholders, which will do for a plan. */
croc_problem problem_of(const survey_problem *problem);
croc_shape shape_of(const survey_problem *problem);

void samples_write_header(FILE *out, croc_type input);
void sample_write(FILE *out, const croc_catalog *catalog, const sample *line);

typedef struct {
    sample *items;
    size_t count;
} sample_list;

void samples_add(sample_list *list, const sample *line);

/* Adds a survey's lines, but for those whose kernel the table lacks. At a fault it says so, and returns false. */
bool samples_read(sample_list *list, const char *path, const croc_catalog *catalog);

#endif
