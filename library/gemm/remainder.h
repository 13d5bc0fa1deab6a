/* When the tiles fill the device a few times and a bit, most of it idles through the last round. Such a problem runs
 * faster as two: a bulk of whole rounds, and a remainder that is spread over the device by its own plan, with smaller
 * tiles or a split k. */
#ifndef CROC_REMAINDER_H
#define CROC_REMAINDER_H

#include "select.h"

typedef enum { CROC_ROWS, CROC_COLUMNS, CROC_BATCHES, CROC_AXIS_COUNT } croc_axis;

typedef struct {
    croc_axis axis;
    uint32_t bulk; /* where the remainder starts; 0 if the problem stays whole */
} croc_division;

/* The division, if any, that the cost model takes to beat the plan for the whole. */
croc_division croc_divide(const croc_catalog *catalog, uint32_t units, const croc_shape *shape, const croc_plan *whole);

#endif
