/* The plans that the selector chooses among for a problem, and a random share of them that is worth studying. */
#ifndef CALIBRATE_CANDIDATES_H
#define CALIBRATE_CANDIDATES_H

#include "cost.h"
#include "sample.h"

enum { MOST_CANDIDATES = 4 * MOST_PLANS };

/* Each kernel's splits of k, one after another. Returns their count. */
size_t list_candidates(const croc_catalog *catalog, const survey_problem *problem, croc_plan plans[MOST_CANDIDATES]);

/* Whether no other split of that plan's kernel has fewer cycles. */
bool has_best_split(const croc_plan plans[], size_t count, size_t index);

float least_cycles(const croc_plan plans[], size_t count);

/* Keeps at most MOST_PLANS, and the fewer the further their cycles are from the best. Cycles that have been corrected
 * are trusted more. Returns the new count. */
size_t thin_out(croc_plan plans[], size_t count, bool is_corrected, uint64_t *random);

#endif
