/* syrk, herk, and their rank-2k forms. */
#ifndef CROC_RANK_K_H
#define CROC_RANK_K_H

#include "block_product.h"

/* With P = alpha * A * B, the stored triangle of C becomes P + beta * C, and if `adds_mirror` also gains the transpose
 * of P. Where C is Hermitian, that is the conjugate transpose, beta is real, and the diagonal comes out real unless the
 * call changes nothing. Alpha must be 0 where A has no columns. */
croc_result croc_rank_k(croc_context *context, const croc_product *product, bool adds_mirror);

/* The same for one batch with no mirror added, where B is the mirror of A, A is single and the sums are double. */
croc_result croc_rank_k_widened(croc_context *context, const croc_product *product);

#endif
