/* stedc: the eigenvectors of a tridiagonal matrix, by Cuppen's divide and conquer in double precision. LAPACK solves
 * the leaves and the secular equations, and the vectors are merged on the device. LAPACK's own merges are mostly
 * serial, and would take longer than all the rest of an eigenproblem. */
#ifndef CROC_STEDC_H
#define CROC_STEDC_H

#include "host_lapack.h"
#include "run.h"
#include "structure.h"

enum { CROC_LEAF_ORDER = 64 };

/* As stedc, but with the vectors in a dense square of any type on the device. Blocks between off-diagonal zeros are
 * solved apart, each to its own scale. The leaves must have been prepared. */
croc_result croc_stedc(croc_context *context, const croc_band_problem *problem, const croc_matrix *vectors,
                       int32_t *info);

/* Copies the sources of the columns, which are on the host, from a dense square of doubles to one of any type. */
croc_result croc_place_columns(croc_context *context, const croc_matrix *from, const croc_merged_column *columns,
                               const croc_matrix *to);

#endif
