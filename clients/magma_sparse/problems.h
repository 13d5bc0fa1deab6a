/* Matrices for the sparse tests and benchmark, and the host's arithmetic on them. */
#ifndef CLIENTS_SPARSE_PROBLEMS_H
#define CLIENTS_SPARSE_PROBLEMS_H

#include "element.h"

typedef struct {
    element_type type;
    int32_t rows, columns;
    int32_t *starts, *indices;
    void *values;
} host_csr;

/* Each point of a grid with its neighbours across faces, or with `has_corners` all of them. With no convection the
 * matrix is Hermitian and positive definite, and complex if its type is. */
typedef struct {
    int32_t extents[3];
    bool has_corners;
    double convection; /* half the cell's Peclet number, in central differences */
} grid;

host_csr csr_of_grid(element_type type, grid shape);

/* Rows of these lengths, in random columns, with integers for values. If the columns are skewed, their use follows a
 * power law. */
host_csr csr_of_lengths(element_type type, int32_t rows, int32_t columns, const int32_t lengths[], bool is_skewed);

/* Square, with lengths from Pareto's distribution, of which about one in eight is 0. */
host_csr csr_of_power_law(element_type type, int32_t rows, double mean_length, bool is_skewed);

void csr_free(host_csr *a);

/* Small integers other than 0, so that a product is exact in any order, and no term can be missed. */
void fill_with_integers(element_type type, void *values, int64_t count, uint64_t seed);

/* Its range holds any product of three doubles. */
typedef struct {
    long double re, im;
    long double size; /* the sum of the terms' */
} row_sum;

/* A row of b - A * x, rounded from the exact sum. A null b is 0. */
row_sum csr_row_residual(const host_csr *a, int32_t row, const void *b, const void *x);

/* The 2-norm of the exact b - A * x. A null x is 0. */
long double csr_residual(const host_csr *a, const void *b, const void *x);

/* y = alpha * A * x + beta * y, summed in long double. */
void csr_multiply(const host_csr *a, number alpha, const void *x, number beta, void *y);

/* Multiplies by 2^exponent, and rounds. */
void scale_values(element_type type, void *values, int64_t count, int exponent);

/* The index of the first elements that differ in value, or -1. NaN equals NaN. */
int64_t first_difference(element_type type, const void *left, const void *right, int64_t count);

#endif
