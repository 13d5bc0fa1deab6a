/* Matrices as text. */
#ifndef CROC_MATRIX_TEXT_H
#define CROC_MATRIX_TEXT_H

#include "types.h"

#include <stdio.h>

/* Prints a column-major matrix of f32, f64, c32 or c64 from the host's memory, in MATLAB's syntax. */
void croc_print_matrix(FILE *out, croc_type type, size_t m, size_t n, const void *a, size_t ld);

#endif
