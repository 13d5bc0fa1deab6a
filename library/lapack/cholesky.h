/* Cholesky's factorization. Each routine takes a dense square, and touches only one triangle of it. */
#ifndef CROC_CHOLESKY_H
#define CROC_CHOLESKY_H

#include "block_product.h"

/* A is not empty. Each batch's int32_t at `infos` becomes the order of the first minor that is not positive definite,
 * or 0. The factor is then lost from that column on. */
croc_result croc_cholesky(croc_context *context, int64_t batches, const croc_matrix *a, croc_triangle triangle,
                          uint64_t infos);

/* B = inverse(A) * B. */
croc_result croc_cholesky_solve(croc_context *context, int64_t batches, const croc_matrix *factor,
                                croc_triangle triangle, const croc_matrix *b);

/* Replaces the factor with that triangle of A's inverse. */
croc_result croc_cholesky_invert(croc_context *context, const croc_matrix *factor, croc_triangle triangle);

/* Replaces a triangle with its inverse. A unit diagonal is not touched. */
croc_result croc_invert_triangle(croc_context *context, const croc_matrix *triangle);

#endif
