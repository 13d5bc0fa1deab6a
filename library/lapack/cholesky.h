/* Cholesky's factorization. Each routine takes a dense square, and touches only one triangle of it. */
#ifndef CROC_CHOLESKY_H
#define CROC_CHOLESKY_H

#include "block_product.h"

/* A is not empty. Each batch's int32_t at `infos` becomes the order of the first minor that is not positive definite,
 * or 0. The factor is then lost from that column on. */
croc_result croc_potrf(croc_context *context, int64_t batches, const croc_matrix *a, croc_triangle triangle,
                       uint64_t infos);

/* B = inverse(A) * B. */
croc_result croc_potrs(croc_context *context, int64_t batches, const croc_matrix *factor, croc_triangle triangle,
                       const croc_matrix *b);

/* Replaces the factor with that triangle of A's inverse. */
croc_result croc_potri(croc_context *context, const croc_matrix *factor, croc_triangle triangle);

/* Replaces a triangle with its inverse. A unit diagonal is not touched. */
croc_result croc_trtri_in_place(croc_context *context, const croc_matrix *triangle);

#endif
