/* Norms of one matrix of any structure. Each waits for the queue, and a NaN in the matrix gives NaN. */
#ifndef CROC_NORMS_H
#define CROC_NORMS_H

#include "run.h"
#include "structure.h"

/* The infinity norm is the one norm of the transpose. Frobenius's is for a dense matrix alone. */
typedef enum { CROC_MAX_NORM, CROC_ONE_NORM, CROC_FROBENIUS_NORM } croc_norm_kind;

croc_result croc_norm(croc_context *context, croc_norm_kind kind, const croc_matrix *a, double *norm);

/* The largest magnitude in each column of a matrix of double precision. */
croc_result croc_column_maxima(croc_context *context, const croc_matrix *a, double *maxima);

#endif
