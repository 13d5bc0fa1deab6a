/* trmm in one launch. Where GEMM would be brief, that beats writing the triangle out for it. */
#ifndef CROC_BLAS_TRIANGLE_PRODUCT_H
#define CROC_BLAS_TRIANGLE_PRODUCT_H

#include "block_product.h"

bool croc_suits_triangle_product(const croc_device *device, const croc_product *product);

/* The product must suit it. Beta is 0, and C is not B. */
croc_result croc_triangle_product(croc_context *context, const croc_product *product);

#endif
