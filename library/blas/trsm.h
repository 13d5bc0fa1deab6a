/* trsm and trtri. A is triangular, and a zero on its diagonal gives infinities or NaN. */
#ifndef CROC_TRSM_H
#define CROC_TRSM_H

#include "block_product.h"

/* B = alpha * inverse(A) * B. A solve from the right is the transpose of this. Alpha is the same in every batch. */
croc_result croc_trsm(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                      const croc_matrix *b);

/* `inverse` is dense, and may lie where A does. Its other triangle becomes 0. */
croc_result croc_trtri(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *inverse);

#endif
