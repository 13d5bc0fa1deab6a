/* CROC_GEMM_SKIPS_ZEROS_OF_A and _B, for the GEMMs that are written in C. */
#ifndef CROC_GEMM_SKIPPING_H
#define CROC_GEMM_SKIPPING_H

#include "item.h"
#include "skipping.h"

INLINE uint32_t skipped_zeros(const croc_gemm_args *args) {
    return (has(args, CROC_GEMM_SKIPS_ZEROS_OF_A) ? CROC_ZEROS_OF_A : 0U) |
           (has(args, CROC_GEMM_SKIPS_ZEROS_OF_B) ? CROC_ZEROS_OF_B : 0U);
}

/* An accumulator of the item, summed anew if it has a NaN or its terms have a weight. */
INLINE acc_t without_zeros(const croc_gemm_args *args, item work, uint32_t row, uint32_t column, real weight,
                           acc_t accumulator) {
    if ((!has_nan(accumulator) && weight == 1) || !is_touched(args, row, column)) {
        return accumulator;
    }
    uint32_t first = work.split * args->k_per_split, left = args->k - first;
    uint64_t a = origin(&args->a, has(args, CROC_GEMM_A_IS_ARRAY), work.batch) + distance(&args->a, row, first);
    uint64_t b = origin(&args->b, has(args, CROC_GEMM_B_IS_ARRAY), work.batch) + distance(&args->b, first, column);
    return add_terms(skipped_zeros(args), weight, (factors){a, args->a.column_stride, has(args, CROC_GEMM_CONJUGATE_A)},
                     (factors){b, args->b.row_stride, has(args, CROC_GEMM_CONJUGATE_B)},
                     left < args->k_per_split ? left : args->k_per_split, from_real(0));
}

#endif
