/* How the kernels in modules/ find their work, their scalars, and the elements of a croc_matrix. */
#ifndef CROC_ACCESS_H
#define CROC_ACCESS_H

#include "address.h"
#include "arithmetic.h"

enum { THREADS = CROC_PORTABLE_THREADS };

INLINE acc_t read_value(const croc_value *value, int64_t batch) {
    if (value->is_address) {
        return read_element(value->bits.words[0] + (uint64_t)batch * value->bits.words[1], value->type);
    }
    acc_t number;
    __builtin_memcpy(&number, &value->bits, sizeof number);
    return number;
}

/* The `start` of the functions below, whose rows and columns count from the block's first. It reads a pointer array. */
INLINE uint64_t start_of(const croc_view *view, int64_t batch) {
    return origin(&view->at, view->is_array, (uint64_t)batch);
}

INLINE uint64_t offset_along(int64_t index, int64_t stride, int32_t curve) {
    uint64_t i = (uint64_t)index;
    return i * (uint64_t)stride + (curve ? i * (i + 1) / 2 * (uint64_t)(int64_t)curve : 0);
}

INLINE uint64_t address_of(const croc_matrix *matrix, uint64_t start, int64_t row, int64_t column) {
    return start + offset_along(matrix->first_row + row, matrix->view.at.row_stride, matrix->row_curve) +
           offset_along(matrix->first_column + column, matrix->view.at.column_stride, matrix->column_curve);
}

/* How far below the whole's main diagonal an element lies. */
INLINE int64_t diagonal_of(const croc_matrix *matrix, int64_t row, int64_t column) {
    return matrix->first_row + row - matrix->first_column - column;
}

INLINE bool is_stored(const croc_matrix *matrix, int64_t diagonal) {
    return diagonal <= matrix->below && -diagonal <= matrix->above;
}

/* The value of any element of the block, whatever the structure. */
INLINE acc_t element_of(const croc_matrix *matrix, uint64_t start, int64_t row, int64_t column) {
    int64_t diagonal = diagonal_of(matrix, row, column);
    bool is_mirrored = !is_stored(matrix, diagonal);
    if (is_mirrored && !(matrix->mirror && is_stored(matrix, -diagonal))) {
        return from_real(0);
    }
    if (diagonal == 0 && matrix->has_unit_diagonal) {
        return from_real(1);
    }
    int64_t shift = is_mirrored ? diagonal : 0;
    acc_t value = read_element(address_of(matrix, start, row - shift, column + shift), matrix->view.type);
    bool is_hermitian = matrix->mirror == CROC_HERMITIAN;
    if (is_hermitian && diagonal == 0) {
        return from_real(real_part(value));
    }
    return conjugate_if(matrix->view.is_conjugate != (is_hermitian && is_mirrored), value);
}

#endif
