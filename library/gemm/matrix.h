/* Passes over one matrix, before and after a GEMM kernel. Each takes its operands from a problem. */
#ifndef CROC_MATRIX_H
#define CROC_MATRIX_H

#include "catalog.h"
#include "problem.h"

/* The split-K reduction: D = beta * C + the sum of `parts` matrices that start at A and lie `part_stride` apart. They
 * are in workspace that croc_pad has laid out. */
croc_result croc_matrix_map(const croc_queue *queue, croc_catalog *catalog, const croc_problem *problem, uint32_t parts,
                            int64_t part_stride);

/* D = A, rounded and converted, unless alpha is 0. D is in workspace that croc_pad has laid out. */
croc_result croc_matrix_pack(const croc_queue *queue, croc_catalog *catalog, const croc_problem *problem);

#endif
