/* symm, hemm and trmm. A product from the right is the transpose of one from the left. */
#ifndef CROC_SYMM_TRMM_H
#define CROC_SYMM_TRMM_H

#include "block_product.h"

/* A is square, with one triangle stored. If it is triangular, beta is 0, C may be B, and the product must skip the
 * zeros of A, since some of those beside the triangle are written out. */
croc_result croc_symm_trmm(croc_context *context, const croc_product *product);

#endif
