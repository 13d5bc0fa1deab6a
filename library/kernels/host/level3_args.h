/* The argument blocks of modules/level3.c. */
#ifndef CROC_LEVEL3_ARGS_H
#define CROC_LEVEL3_ARGS_H

#include "operand.h"
#include "skipped_zeros.h"

enum {
    CROC_LEVEL3_TILE = 32,
    CROC_PANEL_ORDER = 128, /* the most that croc_solve_strips takes */
    CROC_THREAD_ORDER = 16, /* and croc_solve_columns */

    /* The columns of a tile of croc_small_triangle_product and of the large one, and its rows in real numbers. */
    CROC_SMALL_TRIANGLE_TILE = 32,
    CROC_LARGE_TRIANGLE_TILE = 64
};

/* C = alpha * A * B + beta * C. A has any structure, B is dense, and C is dense or has one triangle stored. A work item
 * is a tile of C, down the columns first, and reads all that it needs before it writes. The zeros that A does not store
 * count as stored ones.
 *
 * For the triangle products, A is a whole triangle, beta is 0, and C is not B. The work items go along the rows first.
 */
typedef struct {
    croc_grid grid;
    croc_value alpha, beta;
    croc_matrix a, c;
    croc_view b;
    int64_t tile_rows;
    bool conjugates_alpha;
    uint8_t skipped_zeros;     /* a croc_zeros */
    croc_divisor tile_columns; /* only for the triangle products */
} croc_tile_product_args;

/* B = alpha * inverse(A) * B, where A is lower triangular. A work item of croc_solve_strips is CROC_LEVEL3_TILE
 * columns. croc_solve_columns is launched as one batch, and each thread takes one column of one of the `batches`.
 *
 * In croc_invert_strips, one work item makes B the inverse of A, which it may overwrite. Above the diagonal it clears
 * only the tiles that the diagonal crosses. */
typedef struct {
    croc_grid grid;
    croc_value alpha;
    croc_view a, b;
    int64_t columns, batches;
    uint32_t order;
    bool has_unit_diagonal;
    uint8_t skipped_zeros; /* a croc_zeros, as croc_trsm takes it. An inverse must skip both */
} croc_leaf_solve_args;

/* What croc_derive_scalars writes. The last two are 0 where alpha is. */
typedef enum {
    CROC_DERIVED_ALPHA,
    CROC_DERIVED_CONJUGATE,
    CROC_DERIVED_BETA,
    CROC_DERIVED_ONE,
    CROC_DERIVED_MINUS_ONE,
    CROC_DERIVED_COUNT
} croc_derived;

typedef struct {
    croc_grid grid;
    croc_value alpha, beta;
    uint64_t derived; /* the address of CROC_DERIVED_COUNT scalars of the accumulator type */
} croc_derive_scalars_args;

/* Copies the stored elements of `to` between single and double precision. A work item is a piece of a column. */
typedef struct {
    croc_grid grid;
    croc_matrix from, to;
    int64_t pieces; /* of a column */
} croc_convert_args;

/* Makes the diagonal of C real, unless alpha is 0 and beta is 1. Each thread takes one element. */
typedef struct {
    croc_grid grid;
    croc_value alpha, beta;
    croc_view c;
    int64_t order;
} croc_real_diagonal_args;

#endif
