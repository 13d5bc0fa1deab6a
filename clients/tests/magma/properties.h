// Compares the solvers with LAPACK's on random inputs that reach the ends of the range, or hold one odd number.
#ifndef MAGMA_TESTS_PROPERTIES_H
#define MAGMA_TESTS_PROPERTIES_H

#include "cases.h"

// From 0 to count - 1, on the matrices' sequence.
int random_below(int count);

template <typename List> auto random_of(const List &list) {
    return std::data(list)[random_below(static_cast<int>(std::size(list)))];
}

// 2^exponent * A, rounded.
Matrix scaled(const Precision &p, Matrix a, int exponent);

// Near either end of the range, or 0. 2^exponent is at most 2^-margin of the least power that overflows.
int random_exponent(const Precision &p, int margin);

// Inf, -Inf, NaN or a subnormal number.
double random_odd_number(const Precision &p);

// Tries each solver of equations `rounds` times, with extents from the list. Where LAPACK's results are finite ours
// must be, and as near to them as LAPACK's own are when its input is changed by a rounding error.
void try_solvers_beside_lapack(const Precision &p, const std::vector<int> &extents, int rounds);

#endif
