/* What crocblas-calibrate says of a survey. */
#ifndef CALIBRATE_REPORT_H
#define CALIBRATE_REPORT_H

#include "fit.h"

/* How much slower the selector's choice is than the best plan, on the problems that the fit has not seen. */
void report_regret(FILE *out, const training_set *set, const network *weights);

/* One row of a file's `corrections`, for the types that have a bit in `types`. */
void report_weights(FILE *out, const training_set *set, const network *weights, uint64_t types);

/* The kernels in the order in which they are best dropped, and what the problems then lose. */
void report_worth(FILE *out, const training_set *set);

#endif
