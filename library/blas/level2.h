/* Level 2. A matrix may be any block of any structure, unless a routine says otherwise, but its rows or its columns
 * must be contiguous, and its columns if it is mirrored or updated. A vector is a matrix of one column. All are right
 * with no workspace. */
#ifndef CROC_LEVEL2_H
#define CROC_LEVEL2_H

#include "run.h"
#include "structure.h"

/* y = alpha * A * x + beta * y. What 0 scales is not read. A and x have one type. With f32 sums that may be f16 or
 * bf16 if A is not mirrored, and so may y's. */
croc_result croc_gemv(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                      const croc_matrix *x, croc_value beta, const croc_matrix *y);

/* x = A * x, and x = inverse(A) * x. A is a triangle, or a block on the diagonal of one. */
croc_result croc_trmv(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *x);
croc_result croc_trsv(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *x);

/* A += alpha * x * y^T, on A's stored elements, where x and y may be conjugated but A is not. Rank 2 adds the mirror
 * image of that product too. If alpha is 0, nothing is touched. */
croc_result croc_rank_update(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *x,
                             const croc_matrix *y, const croc_matrix *a, bool is_rank_2);

#endif
