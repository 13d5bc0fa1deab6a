/* The argument blocks of solver_sparse.c. Indices are 32 bits wide and count from 0, and vectors are contiguous. */
#ifndef CROC_SPARSE_ARGS_H
#define CROC_SPARSE_ARGS_H

#include "portable_args.h"

enum {
    CROC_CARRY_BYTES = 40,      /* of workspace, for each part of a CSR product */
    CROC_CARRIES_PER_GROUP = 8, /* in croc_csr_fixup */
    CROC_MOST_TERMS = 3,
    CROC_ELEMENTS_PER_GROUP = 4 * CROC_PORTABLE_THREADS /* in the kernels that take each element alone */
};

typedef struct {
    uint64_t starts, indices, values;
} croc_sparse_arrays;

/* z = alpha * A * x + beta * y */
typedef struct {
    croc_grid grid;
    croc_sparse_arrays a;
    uint64_t x, y, z, carries;
    croc_scalar alpha, beta;
    uint32_t rows, parts, slice_rows;
} croc_spmv_args;

/* A biased exponent is the binary exponent of a magnitude plus CROC_EXPONENT_OF_ONE, or 0 for zero. */
enum { CROC_EXPONENT_OF_ONE = 1 << 12, CROC_EXPONENT_OF_INFINITY = 1 << 13, CROC_EXPONENT_OF_NAN };

/* It starts as zeros. */
typedef struct {
    uint32_t biased_exponent; /* the highest in the exact b - A * x */
    /* A survey finds the highest biased exponent of A's finite entries, and how far below CROC_EXPONENT_OF_INFINITY the
     * lowest lies that a row may depend on: that of a diagonal entry, or of a row's largest. */
    uint32_t entry_exponent, pivot_depth;
} croc_exact_report;

/* r = (b - A * x) / 2^shift, rounded from the exact sum. A missing b or x counts as 0, and the report is optional. */
typedef struct {
    croc_grid grid;
    croc_sparse_arrays a;
    uint64_t b, x, r, report;
    int32_t shift;
    uint32_t rows, slice_rows;
    uint32_t groups, team_bits; /* 2^team_bits threads, at most a warp, share a row */
    bool surveys;
    bool checks_x; /* A is square, and an element of x that is not finite counts even where A has no entry */
} croc_exact_args;

/* z = y + x * factors[0] * factors[1] * factors[2], where y may be missing. */
typedef struct {
    croc_grid grid;
    int64_t n;
    uint64_t x, y, z;
    double factors[3];
} croc_rescale_args;

/* A vector, times the scalars `numerator` and divided by those `denominator`. Each is a device address, or 0 for none.
 */
typedef struct {
    uint64_t vector;
    uint64_t numerator[2], denominator[2];
    bool is_subtracted;
} croc_term;

/* z = the sum of the terms. A factor that is not finite sets the scalar `fault`, and while that is set, z is kept. */
typedef struct {
    croc_grid grid;
    int64_t n;
    uint64_t z, fault;
    croc_term terms[CROC_MOST_TERMS];
} croc_combine_args;

/* Every step-th element of z becomes the value, or else a random number that depends on its index alone. */
typedef struct {
    croc_grid grid;
    int64_t n, step;
    uint64_t z;
    croc_value value;
    bool is_random;
} croc_sparse_fill_args;

/* z[i] = x[i] * y[i], or x[i] if there is no y. In croc_divide_each, it is x[i] / y[i]. */
typedef struct {
    croc_grid grid;
    int64_t n;
    uint64_t x, y, z;
} croc_elementwise_args;

/* Turns column `step` of GMRES's Hessenberg matrix into one of a triangle. The column is the sum of `column` and
 * `correction`, with `length` below. The right side starts as (1, 0, ...), and `residual` gets its last magnitude. */
typedef struct {
    croc_grid grid;
    uint64_t column, correction, length, rotations, right_side, residual, fault;
    uint32_t step;
} croc_hessenberg_args;

/* Rows order[bounds[l]] up to order[bounds[l + 1]] are level l, and need only rows of earlier levels. A launch with
 * several levels has one workgroup. */
typedef struct {
    uint64_t order, bounds;
    uint32_t first, end;
} croc_level_range;

typedef struct {
    uint32_t fault;          /* lowered to twice the row of an unusable pivot, plus 1 unless that is zero */
    uint32_t needs_division; /* set if a reciprocal of Jacobi's overflows or is subnormal */
} croc_pivot_report;

/* Jacobi's set-up writes the reciprocals of A's diagonal to upper.values, and the diagonal to any lower.values. */
typedef struct {
    croc_grid grid;
    croc_level_range levels;
    croc_sparse_arrays a, lower, upper;
    uint64_t report;
    uint32_t rows;
} croc_factor_args;

/* x = inverse(factor) * b, where x may be b. */
typedef struct {
    croc_grid grid;
    croc_level_range levels;
    croc_sparse_arrays factor;
    uint64_t b, x;
    bool is_upper;
} croc_sptrsv_args;

#endif
