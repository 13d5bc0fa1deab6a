/* Times the plans that come near the best, on as many random problems as the time allows. */
#ifndef CALIBRATE_SURVEY_H
#define CALIBRATE_SURVEY_H

#include "sample.h"

typedef struct {
    croc_type input;
    double seconds;
    uint64_t seed;
    size_t most_lines;
    const char *folder; /* of the table */
} survey_plan;

/* `catalog` must be the table that the library uses on device 0. */
void survey(const croc_catalog *catalog, const survey_plan *plan, FILE *out);

#endif
