/* Wave quantization: when the tiles fill the device a few times and a bit, most of it idles through the last wave. Such
 * a problem runs faster as two: a bulk of full waves, and a tail that is spread over the device by its own plan, with
 * smaller tiles or split-K. */
#ifndef CROC_TAIL_H
#define CROC_TAIL_H

#include "select.h"

typedef enum { CROC_ROWS, CROC_COLUMNS, CROC_BATCHES, CROC_AXIS_COUNT } croc_axis;

typedef struct {
    croc_axis axis;
    uint32_t start; /* 0 if the problem stays whole */
} croc_tail;

/* The tail, if any, whose removal beats the plan for the whole. `whole` and `bulk` are from croc_select. */
croc_tail croc_find_tail(const croc_catalog *catalog, uint32_t units, const croc_shape *shape, const croc_plan *whole,
                         const croc_bulk *bulk);

#endif
