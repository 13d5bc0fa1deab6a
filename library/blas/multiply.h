/* gemm and gemmt, with the meaning that the BLAS gives to zeros and ones. */
#ifndef CROC_MULTIPLY_H
#define CROC_MULTIPLY_H

#include "run.h"

/* Drops what a problem need not read: A and B if alpha is 0, and C if beta is. */
void croc_multiply_simplify(croc_problem *problem);

/* The problem must be simplified. Like every routine of this layer, it needs the device to be current. */
croc_result croc_multiply(croc_context *context, const croc_problem *problem, croc_choice demanded);

enum { CROC_PACK = 4 };

/* A product of 8-bit integers, where an interleaved operand has each CROC_PACK successive k side by side. k is a
 * multiple of that. The problem is used up. */
croc_result croc_multiply_packed(croc_context *context, croc_problem *problem, bool interleaves_a, bool interleaves_b);

#endif
