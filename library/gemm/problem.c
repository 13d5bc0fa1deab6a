#include "problem.h"

/* How croc_scalar holds each accumulator type; the parts that a type lacks are 0. */
typedef union {
    croc_scalar bits;
    float singles[2];
    double doubles[2];
    int32_t integer;
} scalar_parts;

croc_view croc_view_transposed(croc_view view) {
    int64_t row_stride = view.at.row_stride;
    view.at.row_stride = view.at.column_stride;
    view.at.column_stride = row_stride;
    return view;
}

void croc_view_advance(croc_view *view, int64_t row, int64_t column, int64_t batch) {
    uint64_t bytes =
        (uint64_t)row * (uint64_t)view->at.row_stride + (uint64_t)column * (uint64_t)view->at.column_stride;
    if (view->is_array) {
        view->at.base += (uint64_t)batch * sizeof(uint64_t);
    } else {
        bytes += (uint64_t)batch * (uint64_t)view->at.batch_stride;
    }
    view->at.offset = (int64_t)((uint64_t)view->at.offset + bytes);
}

void croc_problem_advance(croc_problem *problem, croc_corner by) {
    croc_view_advance(&problem->a, by.row, 0, by.batch);
    croc_view_advance(&problem->b, 0, by.column, by.batch);
    croc_view_advance(&problem->c, by.row, by.column, by.batch);
    croc_view_advance(&problem->d, by.row, by.column, by.batch);
    problem->corner.row += by.row;
    problem->corner.column += by.column;
    problem->corner.batch += by.batch;
}

bool croc_next_corner(croc_corner *at, croc_corner whole, croc_corner piece) {
    int64_t *const digits[] = {&at->row, &at->column, &at->batch};
    const int64_t extents[] = {whole.row, whole.column, whole.batch};
    const int64_t steps[] = {piece.row, piece.column, piece.batch};
    for (size_t i = 0; i < sizeof extents / sizeof *extents; i++) {
        if (extents[i] - *digits[i] > steps[i]) {
            *digits[i] += steps[i];
            return true;
        }
        *digits[i] = 0;
    }
    return false;
}

static bool is_double(croc_type accumulator) {
    return accumulator == CROC_F64 || accumulator == CROC_C64;
}

static croc_value value_of(croc_type accumulator, int8_t number) {
    scalar_parts parts = {0};
    if (accumulator == CROC_I32) {
        parts.integer = (int32_t)number;
    } else if (is_double(accumulator)) {
        parts.doubles[0] = number;
    } else {
        parts.singles[0] = number;
    }
    return (croc_value){parts.bits, .type = accumulator};
}

croc_value croc_value_one(croc_type accumulator) {
    return value_of(accumulator, 1);
}

croc_value croc_value_minus_one(croc_type accumulator) {
    return value_of(accumulator, -1);
}

static bool equals(const croc_value *value, croc_type accumulator, int8_t number) {
    const scalar_parts parts = {value->bits};
    if (value->is_address) {
        return false;
    }
    if (accumulator == CROC_I32) {
        return parts.integer == number;
    }
    return is_double(accumulator) ? parts.doubles[0] == number && parts.doubles[1] == 0
                                  : parts.singles[0] == (float)number && parts.singles[1] == 0;
}

bool croc_value_is_zero(const croc_value *value, croc_type accumulator) {
    return equals(value, accumulator, 0);
}

bool croc_value_is_one(const croc_value *value, croc_type accumulator) {
    return equals(value, accumulator, 1);
}

bool croc_reads_c(const croc_problem *problem) {
    return !croc_value_is_zero(&problem->beta, croc_types[problem->d.type].accumulator);
}
