#include "structure.h"

croc_matrix croc_matrix_dense(croc_view view, int64_t rows, int64_t columns) {
    return (croc_matrix){view, .rows = rows, .columns = columns, .below = INT64_MAX, .above = INT64_MAX};
}

croc_matrix croc_matrix_triangle(croc_matrix dense, croc_triangle triangle) {
    dense.below = triangle == CROC_UPPER ? 0 : INT64_MAX;
    dense.above = triangle == CROC_LOWER ? 0 : INT64_MAX;
    return dense;
}

/* Element (i, j) is in row above + i - j of column j. */
croc_matrix croc_matrix_band(croc_matrix dense, int64_t below, int64_t above) {
    croc_operand *at = &dense.view.at;
    croc_view_advance(&dense.view, above, 0, 0);
    at->column_stride = (int64_t)((uint64_t)at->column_stride - (uint64_t)at->row_stride);
    dense.below = below;
    dense.above = above;
    return dense;
}

/* Element (i, j) is the (i + j * (j + 1) / 2)th of an upper triangle, and the (i + j * n - j * (j + 1) / 2)th of a
 * lower one. */
croc_matrix croc_matrix_packed(croc_matrix dense, croc_triangle triangle) {
    int32_t bytes = (int32_t)croc_types[dense.view.type].bytes;
    dense.view.at.column_stride = triangle == CROC_LOWER ? (int64_t)((uint64_t)dense.rows * (uint64_t)bytes) : 0;
    dense.column_curve = triangle == CROC_LOWER ? -bytes : bytes;
    return croc_matrix_triangle(dense, triangle);
}

croc_matrix croc_matrix_transposed(croc_matrix matrix) {
    return (croc_matrix){croc_view_transposed(matrix.view),
                         .first_row = matrix.first_column,
                         .first_column = matrix.first_row,
                         .rows = matrix.columns,
                         .columns = matrix.rows,
                         .below = matrix.above,
                         .above = matrix.below,
                         .row_curve = matrix.column_curve,
                         .column_curve = matrix.row_curve,
                         .mirror = matrix.mirror,
                         .has_unit_diagonal = matrix.has_unit_diagonal};
}

croc_matrix croc_matrix_conjugated(croc_matrix matrix) {
    matrix.view.is_conjugate = !matrix.view.is_conjugate && croc_types[matrix.view.type].is_complex;
    return matrix;
}

croc_matrix croc_matrix_block(croc_matrix matrix, int64_t row, int64_t column, int64_t rows, int64_t columns) {
    matrix.first_row += row;
    matrix.first_column += column;
    matrix.rows = rows;
    matrix.columns = columns;
    return matrix;
}

croc_view croc_matrix_view(const croc_matrix *matrix) {
    croc_view view = matrix->view;
    croc_view_advance(&view, matrix->first_row, matrix->first_column, 0);
    return view;
}

croc_matrix croc_matrix_at(uint64_t address, croc_type type, int64_t rows, int64_t columns) {
    int64_t bytes = croc_types[type].bytes;
    const croc_view view = {{address, 0, bytes, rows * bytes, rows * columns * bytes}, .type = type};
    return croc_matrix_dense(view, rows, columns);
}
