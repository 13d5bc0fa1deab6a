/* gemm and gemmt, with the meaning that the BLAS gives to zeros and ones. */
#ifndef CROC_MULTIPLY_H
#define CROC_MULTIPLY_H

#include "run.h"
#include "skipped_zeros.h"

/* Drops what a problem need not read: A and B if alpha is 0, and C if beta is. */
void croc_multiply_simplify(croc_problem *problem);

/* Only factors of the accumulator's type can skip zeros, and others multiply theirs. */
void croc_multiply_skip_zeros(croc_problem *problem, croc_zeros zeros);

/* The same zeros, in the transpose of the product. */
static inline croc_zeros croc_zeros_transposed(croc_zeros zeros) {
    return (zeros & CROC_ZEROS_OF_A ? CROC_ZEROS_OF_B : 0) | (zeros & CROC_ZEROS_OF_B ? CROC_ZEROS_OF_A : 0);
}

/* The problem must be simplified. Like every routine of this layer, it needs the device to be current. */
croc_result croc_multiply(croc_context *context, const croc_problem *problem, croc_choice demanded);

enum { CROC_PACK = 4 };

/* A product of 8-bit integers, where an interleaved operand has each CROC_PACK successive k side by side. k is a
 * multiple of that. The problem is used up. */
croc_result croc_multiply_packed(croc_context *context, croc_problem *problem, bool interleaves_a, bool interleaves_b);

#endif
