/* Sums that leave out zeros. Only a sum with a NaN in it, or under an alpha that is not finite, can differ for that. So
 * kernels multiply as if there were no such rule, and then make those few sums anew. */
#ifndef CROC_SKIPPING_H
#define CROC_SKIPPING_H

#include "arithmetic.h"
#include "skipped_zeros.h"

INLINE bool has_nan(acc_t a) {
    return __builtin_isnan(real_part(a)) || __builtin_isnan(imaginary_part(a));
}

/* alpha as two factors. One that is not finite must scale each term, or it would spoil a sum whose terms are all
 * skipped. */
typedef struct {
    real of_terms;
    acc_t of_sum;
} scaling;

INLINE scaling scaling_by(uint32_t skipped, acc_t alpha) {
    return skipped && !is_finite(alpha) ? (scaling){real_part(alpha) + imaginary_part(alpha), from_real(1)}
                                        : (scaling){1, alpha};
}

/* total + weight * a * b, unless `skipped` has the zero that is a or b. */
INLINE acc_t add_term(uint32_t skipped, real weight, acc_t a, acc_t b, acc_t total) {
    bool is_skipped = (skipped & CROC_ZEROS_OF_A && is_zero(a)) || (skipped & CROC_ZEROS_OF_B && is_zero(b));
    return is_skipped ? total : multiply_add(multiply_by_real(weight, a), b, total);
}

/* A row of A or a column of B, in global memory. */
typedef struct {
    uint64_t address;
    int64_t stride;
    bool is_conjugate;
} factors;

/* Stops once all is NaN, as it soon is if much of an operand is. */
INLINE acc_t add_terms(uint32_t skipped, real weight, factors a, factors b, uint32_t count, acc_t total) {
#pragma unroll 1
    for (; count > 0 && !is_all_nan(total); count--) {
        total = add_term(skipped, weight, conjugate_if(a.is_conjugate, read_element(a.address, ACC_TYPE)),
                         conjugate_if(b.is_conjugate, read_element(b.address, ACC_TYPE)), total);
        a.address += (uint64_t)a.stride;
        b.address += (uint64_t)b.stride;
    }
    return total;
}

#endif
