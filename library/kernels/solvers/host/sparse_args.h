/* The argument blocks of solver_sparse.c. Indices are 32 bits wide and count from 0, and vectors are contiguous. */
#ifndef CROC_SPARSE_ARGS_H
#define CROC_SPARSE_ARGS_H

#include "portable_args.h"

enum {
    CROC_SEAM_BYTES = 24,   /* of workspace, for each part of a CSR product */
    CROC_SEAMS_A_GROUP = 8, /* in croc_csr_join */
    CROC_MOST_TERMS = 3,
    CROC_ELEMENTS_A_GROUP = 4 * CROC_PORTABLE_THREADS /* in the kernels that take each element alone */
};

typedef struct {
    uint64_t starts, indices, values;
} croc_sparse_arrays;

/* z = alpha * A * x + beta * y */
typedef struct {
    croc_grid grid;
    croc_sparse_arrays a;
    uint64_t x, y, z, seams;
    croc_scalar alpha, beta;
    uint32_t rows, parts, slice_rows;
} croc_spmv_args;

/* A vector, times the scalars `over` and divided by those `under`. Each is a device address, or 0 for none. */
typedef struct {
    uint64_t vector;
    uint64_t over[2], under[2];
    bool is_subtracted;
} croc_term;

/* z = the sum of the terms. A factor that is not finite sets the scalar `fault`, and while that is set, z is kept. */
typedef struct {
    croc_grid grid;
    int64_t n;
    uint64_t z, fault;
    croc_term terms[CROC_MOST_TERMS];
} croc_combine_args;

/* Every step-th element of z becomes the value, or else noise that depends on its index alone. */
typedef struct {
    croc_grid grid;
    int64_t n, step;
    uint64_t z;
    croc_value value;
    bool is_noise;
} croc_sparse_fill_args;

/* z[i] = x[i] * y[i], or x[i] if there is no y. */
typedef struct {
    croc_grid grid;
    int64_t n;
    uint64_t x, y, z;
} croc_weigh_args;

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

/* `fault` is lowered to twice the row of an unusable pivot, plus 1 unless that is zero. Jacobi's set-up writes the
 * reciprocals of A's diagonal to upper.values. */
typedef struct {
    croc_grid grid;
    croc_level_range levels;
    croc_sparse_arrays a, lower, upper;
    uint64_t fault;
    uint32_t rows;
} croc_incomplete_args;

/* x = inverse(factor) * b, where x may be b. */
typedef struct {
    croc_grid grid;
    croc_level_range levels;
    croc_sparse_arrays factor;
    uint64_t b, x;
    bool is_upper;
} croc_sweep_args;

#endif
