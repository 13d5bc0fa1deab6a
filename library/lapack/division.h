/* The eigenvectors of a tridiagonal matrix, by Cuppen's division and in double precision. LAPACK solves the leaves and
 * the secular equations, and the vectors are merged on the device. LAPACK's own merges are mostly serial, and would
 * take longer than all the rest of an eigenproblem. */
#ifndef CROC_DIVISION_H
#define CROC_DIVISION_H

#include "run.h"
#include "structure.h"
#include "system_lapack.h"

enum { CROC_LEAF_ORDER = 64 };

/* As stedc, but with the vectors in a dense square of any type on the device. Blocks between neighbours of 0 are solved
 * apart, each to its own scale. The leaves must have been admitted. */
croc_result croc_divide_and_conquer(croc_context *context, const croc_band_problem *problem, const croc_matrix *vectors,
                                    int32_t *info);

/* Copies the sources of the columns, which are on the host, from a dense square of doubles to one of any type. */
croc_result croc_place_columns(croc_context *context, const croc_matrix *from, const croc_merged_column *columns,
                               const croc_matrix *to);

#endif
