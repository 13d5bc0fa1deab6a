/* The argument blocks of fused/fused_ops.c. fused/ops.h says what its kernels compute. */
#ifndef CROC_OPS_ARGS_H
#define CROC_OPS_ARGS_H

#include "operand.h"

/* A thread of the row kernels and of croc_amax holds CROC_HELD_ELEMENTS at a time. */
enum { CROC_TRANSFORM_TILE = 64, CROC_HELD_ELEMENTS = 16 };

/* A work item is a tile, down the columns first. Threads write down the columns of C. */
typedef struct {
    croc_grid grid;
    croc_value alpha, beta;
    croc_view a, b, c;
    int64_t rows, columns;
} croc_transform_args;

/* Rows of f32 that follow one another with no gaps. */
typedef struct {
    uint64_t input, output;
    int64_t count, length;
} croc_rows;

/* Vectors of f32. Gamma and beta have an element for each column, and may be 0; the others have one for each row. */
typedef struct {
    uint64_t gamma, beta, means, inverse_deviations;
    float epsilon;
} croc_normalization;

/* A team of 2^team_bits neighbouring threads takes a row, and a work item is a row for each team. */
typedef struct {
    croc_grid grid;
    croc_rows rows;
    croc_normalization normalization;
    uint32_t team_bits;
} croc_rows_args;

/* Work item i writes element i of the output: the largest magnitude in its share of the input. */
typedef struct {
    croc_grid grid;
    uint64_t input, output;
    int64_t length, workgroups;
    croc_type input_type, output_type;
} croc_amax_args;

#endif
