/* The steps that the Level 3 routines are made of. */
#ifndef CROC_BLOCK_PRODUCT_H
#define CROC_BLOCK_PRODUCT_H

#include "run.h"
#include "skipped_zeros.h"
#include "structure.h"

/* C = alpha * A * B + beta * C. What 0 scales is not read. */
typedef struct {
    int64_t batches;
    croc_value alpha, beta; /* of type `accumulator` */
    croc_type accumulator;
    croc_matrix a, b, c;
    croc_zeros skipped_zeros;
} croc_product;

/* By GEMM, which takes A and B to be dense. With `triangle`, C must be stored by columns. */
croc_result croc_dense_product(croc_context *context, const croc_product *product, croc_triangle triangle);

/* In one launch, with no workspace, and far slower than GEMM on large matrices. A may have any structure, and C may
 * have one triangle stored. C may be B if A is one tile. With a double accumulator, the matrices may be single. */
croc_result croc_tile_product(croc_context *context, const croc_product *product, bool conjugates_alpha);

/* Scalars as GEMM takes them. `one` and `minus_one` are 0 where alpha is, and so keep a step from reading anything. */
typedef struct {
    croc_value alpha, conjugate_alpha, beta, one, minus_one;
    croc_scratch scratch;
} croc_derived_scalars;

/* On success, the caller returns the scratch. It holds whatever depends on a scalar on the device. */
croc_result croc_derive_scalars(croc_context *context, const croc_product *product, croc_derived_scalars *derived);

/* A dense copy of a matrix, with aligned columns. Batches that share the matrix share the copy. */
typedef struct {
    croc_matrix matrix; /* at address 0 */
    int64_t batches;
    size_t bytes; /* SIZE_MAX if they cannot be counted */
} croc_copy_in_workspace;

croc_copy_in_workspace croc_plan_copy(const croc_matrix *matrix, croc_type type, int64_t batches);
croc_matrix croc_copy_at(const croc_copy_in_workspace *copy, uint64_t address);

/* Room for one copy after the other, if there is any. */
bool croc_take_copies(croc_context *context, const croc_copy_in_workspace *first, const croc_copy_in_workspace *second,
                      croc_scratch *scratch);

typedef struct {
    int64_t first, count;
} croc_range;

/* Halves a square with one triangle stored. The stored block off the diagonal has the rows of `late` and the columns
 * of `early`, so substitution finds the early rows first. */
typedef struct {
    croc_range early, late;
} croc_halves;

croc_halves croc_halves_of(const croc_matrix *square);
croc_matrix croc_block_of(const croc_matrix *matrix, croc_range rows, croc_range columns);
croc_matrix croc_rows_of(const croc_matrix *matrix, croc_range rows);

static inline bool croc_is_lower(const croc_matrix *square) {
    return square->above == 0;
}

#endif
