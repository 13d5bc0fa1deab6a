/* Norms of one matrix of any structure. Each waits for the queue, and a NaN in the matrix gives NaN. */
#ifndef CROC_NORMS_H
#define CROC_NORMS_H

#include "run.h"
#include "structure.h"

/* The infinity norm is the one norm of the transpose. Frobenius's is for a dense matrix alone. The last
 * is the max norm of the elements that are not NaN. */
typedef enum { CROC_MAX_NORM, CROC_ONE_NORM, CROC_FROBENIUS_NORM, CROC_LARGEST_NUMBER } croc_norm_kind;

croc_result croc_lange(croc_context *context, croc_norm_kind kind, const croc_matrix *a, double *norm);

/* The exponent of the power of 2, nearest to 1, that brings a norm's own exponent into a range. It is 0 for a norm that
 * is 0 or not finite. */
int croc_exponent_into(double norm, int least, int most);

/* The largest magnitude in each column of a matrix of double precision. */
croc_result croc_column_maxima(croc_context *context, const croc_matrix *a, double *maxima);

/* B = A, from double precision to single, where both are dense and stored by columns. `info` is 1 if that overflows. */
croc_result croc_lag2s(croc_context *context, const croc_matrix *a, const croc_matrix *b, int32_t *info);

#endif
