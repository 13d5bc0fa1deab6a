/* Routines that make each element of a matrix on its own. Their operands may have any structure, and types that differ
 * within one accumulator type. They write only the stored elements of the result, whose shape the others have. */
#ifndef CROC_MATRICES_H
#define CROC_MATRICES_H

#include "run.h"
#include "structure.h"

/* C = alpha * A + beta * B. What 0 scales is not read. C may be A or B. */
croc_result croc_add(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a, croc_value beta,
                     const croc_matrix *b, const croc_matrix *c);

/* C = alpha * A. */
croc_result croc_assign(croc_context *context, int64_t batches, croc_value alpha, const croc_matrix *a,
                        const croc_matrix *c);

/* C = A times B, element by element. */
croc_result croc_hadamard(croc_context *context, int64_t batches, const croc_matrix *a, const croc_matrix *b,
                          const croc_matrix *c);

typedef enum {
    CROC_MIN_PLUS, /* D = min(beta * C, the least over k of alpha * a + alpha * b) */
    CROC_PLUS_MIN  /* D = beta * C + the sum over k of min(alpha * a, alpha * b) */
} croc_semiring;

/* A product of real matrices, with A m by k and B k by n. */
croc_result croc_tropical(croc_context *context, croc_semiring semiring, croc_value alpha, const croc_matrix *a,
                          const croc_matrix *b, croc_value beta, const croc_matrix *c, const croc_matrix *d);

#endif
