/* symm, hemm and trmm. A product from the right is the transpose of one from the left. */
#ifndef CROC_SQUARE_PRODUCT_H
#define CROC_SQUARE_PRODUCT_H

#include "block_product.h"

/* A is square, with one triangle stored. If it is triangular, beta is 0 and C may be B. */
croc_result croc_square_product(croc_context *context, const croc_product *product);

#endif
