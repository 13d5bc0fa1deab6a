/* A GEMM on views: D = alpha * A * B + beta * C, with A m by k and B k by n. */
#ifndef CROC_PROBLEM_H
#define CROC_PROBLEM_H

#include "portable_args.h"

typedef enum { CROC_WHOLE, CROC_LOWER, CROC_UPPER } croc_triangle;

/* All four types have one accumulator type, and C's is D's. A scalar on the device serves every batch, and is of the
 * accumulator type, or with f16 factors both may be f16. */
typedef struct {
    int64_t m, n, k, batches;
    croc_view a, b, c, d;
    croc_value alpha, beta;
    croc_triangle triangle;           /* of C and D, which are then square */
    croc_type a_rounding, b_rounding; /* the operand's own type, or a less precise one that it is rounded to first */
    croc_rounding_mode rounding_mode;
    bool allows_xf32;
} croc_problem;

croc_view croc_view_transposed(croc_view view);

/* Moves a view's first element to (row, column) of `batch`. */
void croc_view_advance(croc_view *view, int64_t row, int64_t column, int64_t batch);

croc_value croc_value_one(croc_type accumulator);
croc_value croc_value_minus_one(croc_type accumulator);

/* Both are false for a value on the device. */
bool croc_value_is_zero(const croc_value *value, croc_type accumulator);
bool croc_value_is_one(const croc_value *value, croc_type accumulator);

bool croc_reads_c(const croc_problem *problem);

#endif
