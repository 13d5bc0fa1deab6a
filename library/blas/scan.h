/* Finds the values in an operand that hint at numerical trouble. */
#ifndef CROC_SCAN_H
#define CROC_SCAN_H

#include "numerics_args.h"
#include "run.h"

/* Whether the type can hold any. */
bool croc_is_scannable(croc_type type);

/* Sets bit n of `found` if the stored elements have croc_value_class n, but for batches whose `scale` lies on the
 * device and is 0. The matrix is a whole one, not a block. Waits for the stream. */
croc_result croc_scan(croc_context *context, int64_t batches, croc_value scale, const croc_matrix *matrix,
                      uint32_t *found);

/* The same bits for each batch's first element, where the view is of host memory. */
uint32_t croc_scan_host(int64_t batches, const croc_view *view);

#endif
