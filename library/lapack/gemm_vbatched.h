/* Variable-size batched GEMM. */
#ifndef CROC_GEMM_VBATCHED_H
#define CROC_GEMM_VBATCHED_H

#include "block_product.h"
#include "dense_args.h"

/* The product's views are of pointer arrays, and each has a stride of 0 that stands for the product's own leading
 * dimension. Its extents are not read. `addresses` has the sizes on the device, and `sizes` a copy of one array after
 * the other. */
croc_result croc_gemm_vbatched(croc_context *context, const croc_product *product,
                               const uint64_t addresses[CROC_VBATCHED_COUNT], const int32_t *sizes);

#endif
