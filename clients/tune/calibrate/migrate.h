/* Carries over what release 0.1.0 knew of a GPU: the costs in a logic file, and corrections of version 1. It asks that
 * release's selector for the times of random problems, and those stand in for a survey. */
#ifndef CALIBRATE_MIGRATE_H
#define CALIBRATE_MIGRATE_H

#include "logic.h"
#include "sample.h"

/* `old` has the files' contents. The times are in cycles, and only of the types that have anything to carry over. */
sample_list migration_samples(const croc_catalog *catalog, const logic *old, uint32_t units);

/* Gives the plans of list_candidates the cycles that release 0.1.0 chose by. */
void price_as_version1(const croc_catalog *catalog, const logic *old, const survey_problem *problem, croc_plan plans[],
                       size_t count);

#endif
