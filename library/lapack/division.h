/* The eigenvectors of a tridiagonal matrix, by Cuppen's division and in double precision. LAPACK solves the leaves and
 * the secular equations, and the vectors are merged on the device. LAPACK's own merges are mostly serial, and would
 * take longer than all the rest of an eigenproblem. */
#ifndef CROC_DIVISION_H
#define CROC_DIVISION_H

#include "run.h"
#include "structure.h"
#include "system_lapack.h"

enum { CROC_LEAF_ORDER = 64 };

/* As stedc, but with the vectors in a dense square of any type on the device. The leaves must have been admitted. */
croc_result croc_divide_and_conquer(croc_context *context, const croc_band_problem *problem, const croc_matrix *vectors,
                                    int32_t *info);

/* Copies a dense square of doubles to one of any type. Unless `columns` is 0, it is the address of an array of
 * croc_merged_column, whose sources are taken in turn. */
croc_result croc_gather_columns(croc_context *context, const croc_matrix *from, uint64_t columns,
                                const croc_matrix *to);

/* From a matrix with no gaps, which may be changed or freed afterwards. */
croc_result croc_upload_and_wait(croc_context *context, const void *host, const croc_matrix *matrix);

#endif
