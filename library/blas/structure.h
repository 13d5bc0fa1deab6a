/* Makes and reshapes the descriptions of matrices. Nothing here touches their elements. */
#ifndef CROC_STRUCTURE_H
#define CROC_STRUCTURE_H

#include "problem.h"

croc_matrix croc_matrix_dense(croc_view view, int64_t rows, int64_t columns);

/* Each reads a dense matrix's memory in another way: one triangle of it, or the BLAS's band or packed storage. */
croc_matrix croc_matrix_triangle(croc_matrix dense, croc_triangle triangle);
croc_matrix croc_matrix_band(croc_matrix dense, int64_t below, int64_t above);
croc_matrix croc_matrix_packed(croc_matrix dense, croc_triangle triangle);

croc_matrix croc_matrix_transposed(croc_matrix matrix);
croc_matrix croc_matrix_conjugated(croc_matrix matrix);
croc_matrix croc_matrix_block(croc_matrix matrix, int64_t row, int64_t column, int64_t rows, int64_t columns);

/* The view that starts at the block's first element. The matrix must not be packed. */
croc_view croc_matrix_view(const croc_matrix *matrix);

/* Dense matrices that lie one after another from `address`, with no gaps. */
croc_matrix croc_matrix_at(uint64_t address, croc_type type, int64_t rows, int64_t columns);

#endif
