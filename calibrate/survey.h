/* Times the plans that come near the best, on as many random problems as the time allows. */
#ifndef CALIBRATE_SURVEY_H
#define CALIBRATE_SURVEY_H

#include "sample.h"

/* `catalog` must be the table that the library uses on device 0. */
void survey(const croc_catalog *catalog, croc_type input, double seconds, uint64_t seed, FILE *out);

#endif
