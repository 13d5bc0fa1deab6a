/* The choices that overrule the cost model: the user's overrides, and then the table's exact rows. */
#ifndef CROC_TUNED_H
#define CROC_TUNED_H

#include "select.h"

/* Reads the override file, and readies the rows for lookup. Whatever is wrong with the file costs only a warning. */
void croc_tuned_prepare(const croc_device *device, croc_catalog *catalog);

/* The plan of the first row that matches the shape, can serve it and is not cancelled. Its kernel is 0 if there is
 * none. */
croc_plan croc_tuned_plan(const croc_catalog *catalog, uint32_t units, const croc_shape *shape);

#endif
