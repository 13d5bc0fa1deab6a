/* The argument blocks of modules/matrices.c. A work item is a square tile of the result, down the columns first. */
#ifndef CROC_MATRICES_ARGS_H
#define CROC_MATRICES_ARGS_H

#include "operand.h"

enum { CROC_MATRIX_TILE = 32 };

typedef struct {
    croc_grid grid;
    croc_value alpha, beta;
    croc_matrix a, b, c;
} croc_add_args;

typedef struct {
    croc_grid grid;
    croc_matrix a, b, c;
} croc_hadamard_args;

typedef struct {
    croc_grid grid;
    croc_value alpha, beta;
    croc_matrix a, b, c, d;
    bool sums_minima; /* rather than take the minimum of sums */
} croc_tropical_args;

#endif
