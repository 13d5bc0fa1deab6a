/* Sums that leave out zeros. Only a sum with a NaN in it can differ for that, so kernels multiply as if there were no
 * such rule, and then make those few sums anew. */
#ifndef CROC_SKIPPING_H
#define CROC_SKIPPING_H

#include "arithmetic.h"
#include "skipped_zeros.h"

INLINE bool has_nan(acc_t a) {
    return __builtin_isnan(real_part(a)) || __builtin_isnan(imaginary_part(a));
}

/* total + a * b, unless `skipped` has the zero that is one of them. */
INLINE acc_t add_term(uint32_t skipped, acc_t a, acc_t b, acc_t total) {
    bool is_skipped = (skipped & CROC_ZEROS_OF_A && is_zero(a)) || (skipped & CROC_ZEROS_OF_B && is_zero(b));
    return is_skipped ? total : multiply_add(a, b, total);
}

/* A row of A or a column of B, in global memory. */
typedef struct {
    uint64_t address;
    int64_t stride;
    bool is_conjugate;
} factors;

/* Stops once all is NaN, as it soon is if much of an operand is. */
INLINE acc_t add_terms(uint32_t skipped, factors a, factors b, uint32_t count, acc_t total) {
#pragma unroll 1
    for (; count > 0 && !is_all_nan(total); count--) {
        total = add_term(skipped, conjugate_if(a.is_conjugate, read_element(a.address, ACC_TYPE)),
                         conjugate_if(b.is_conjugate, read_element(b.address, ACC_TYPE)), total);
        a.address += (uint64_t)a.stride;
        b.address += (uint64_t)b.stride;
    }
    return total;
}

#endif
