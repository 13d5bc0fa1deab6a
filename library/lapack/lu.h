/* LU with partial pivoting, in LAPACK's layout. Pivots are a vector of int32_t, and count from 1. */
#ifndef CROC_LU_H
#define CROC_LU_H

#include "block_product.h"

/* A is not empty. Each batch's int32_t at `infos` becomes the place of the first 0 on U's diagonal, or 0. */
croc_result croc_getrf(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *pivots,
                       uint64_t infos);

/* Swaps each row from `first` with the one that the next of the pivots names. */
croc_result croc_laswp(croc_context *context, int64_t batches, const croc_matrix *a, int64_t first,
                       const croc_matrix *pivots, bool is_backward);

/* B = inverse(A) * B. With `is_transposed`, the factors have been transposed since, and A is the transpose. They may be
 * conjugated too. */
croc_result croc_getrs(croc_context *context, int64_t batches, const croc_matrix *factors, const croc_matrix *pivots,
                       bool is_transposed, const croc_matrix *b);

/* `inverse` lies apart from the factors. */
croc_result croc_getri(croc_context *context, int64_t batches, const croc_matrix *factors, const croc_matrix *pivots,
                       const croc_matrix *inverse);

/* Row i of the factors is row permutation[i] of A, counting from 0, or the other way round. Waits for the queue. */
croc_result croc_pivots_to_permutation(croc_context *context, const croc_matrix *pivots, bool is_inverse,
                                       uint64_t permutation);

#endif
