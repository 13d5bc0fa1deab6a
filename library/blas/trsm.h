/* trsm and trtri. A is triangular, and a zero on its diagonal gives infinities or NaN. */
#ifndef CROC_TRSM_H
#define CROC_TRSM_H

#include "block_product.h"

/* B = alpha * inverse(A) * B. A solve from the right is the transpose of this. Alpha is the same in every batch.
 * The zeros of B that it may skip are the unknowns that come out as 0, and then it does not divide a 0 either. */
croc_result croc_trsm(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                      const croc_matrix *b, croc_zeros skipped);

/* What the reference skips in a solve from the left. */
static inline croc_zeros croc_zeros_of_solve(bool is_transposed) {
    return is_transposed ? CROC_NO_ZEROS : CROC_ZEROS_OF_B;
}

/* `inverse` is dense, and may lie where A does. Its other triangle becomes 0. All zeros are skipped. */
croc_result croc_trtri(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *inverse);

#endif
