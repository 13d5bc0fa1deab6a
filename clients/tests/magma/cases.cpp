#include "cases.h"

#include <algorithm>

namespace {

// LAPACK's latb4.
Case generate(const Precision &p, int rows, int columns, Kind kind, char symmetry) {
    const double worst = 0.1 / (2 * p.epsilon());
    const struct {
        const char *name;
        Spectrum spectrum;
    } kinds[] = {
        {"well conditioned", {symmetry}},
        {"first column zero", {symmetry}},
        {"diagonal", {symmetry, 2, 1, 0, 0}},
        {"ill conditioned", {symmetry, std::sqrt(worst)}},
        {"nearly singular", {symmetry, worst}},
        {"last column zero", {symmetry}},
        {"near underflow", {symmetry, 2, p.tiny()}},
        {"near overflow", {symmetry, 2, 1 / p.tiny()}},
        {"zero from the middle", {symmetry}},
        {"upper triangular", {symmetry, 2, 1, 0, -1}},
        {"lower triangular", {symmetry, 2, 1, -1, 0}},
        {"a negative diagonal element", {symmetry}},
        {"indefinite", {symmetry}},
        {"NaN on the diagonal", {symmetry}},
    };
    const Spectrum &spectrum = kinds[kind].spectrum;
    const bool is_large =
        std::min(rows, columns) > largest_full_order || std::max(rows, columns) > 4 * largest_full_order;
    return {kinds[kind].name, is_large ? large_latms(p, rows, columns, spectrum) : latms(p, rows, columns, spectrum)};
}

// Counted from 1, or 0 for none.
int first_zero_column(Kind kind, int order) {
    if (order == 0 || (kind != zero_first_column && kind != zero_last_column && kind != zero_half)) {
        return 0;
    }
    return kind == zero_first_column ? 1 : kind == zero_last_column ? order : order / 2 + 1;
}

} // namespace

Case general_case(const Precision &p, int rows, int columns, Kind kind) {
    Case c = generate(p, rows, columns, kind, 'N');
    c.info = first_zero_column(kind, std::min(rows, columns));
    if (c.info) {
        c.a.set_block(0, c.info - 1, Matrix(rows, kind == zero_half ? columns - c.info + 1 : 1));
    }
    return c;
}

Case hermitian_case(const Precision &p, int order, Kind kind) {
    Case c = generate(p, order, order, kind, 'P');
    c.info = first_zero_column(kind, order);
    const int late = order * 3 / 4;
    if (c.info) {
        c.a.set_block(0, c.info - 1, Matrix(order, 1));
        c.a.set_block(c.info - 1, 0, Matrix(1, order));
    } else if (kind == indefinite && late > 0) {
        c.a(late, 0) = c.a(0, late) = 4;
        c.info = late + 1;
    } else if ((kind == negative_diagonal || kind == nan_diagonal) && order > 0) {
        c.a(late, late) = kind == nan_diagonal ? NAN : -1;
        c.info = late + 1;
    }
    return c;
}

Matrix hermitian_input(const Precision &p, magma_uplo_t uplo, const Matrix &a) {
    Matrix input = only_triangle(uplo, a);
    for (int i = 0; i < a.rows && p.is_complex; i++) {
        input(i, i).imag(3);
    }
    return input;
}

Matrix tied_matrix(const Precision &p, int rows, int columns, int tied) {
    // A complex pivot is chosen by |re| + |im|, which is not the modulus.
    const Number ties[] = {p.is_complex ? Number(2, -2) : 4, -4, p.is_complex ? Number(0, 4) : -4};
    Matrix a = random_matrix(p, rows, columns);
    a.set_block(0, 0, Matrix(rows, tied));
    // Each row belongs to one of these columns, so that none updates another. A column's ties start lower than the
    // last's.
    for (int i = 0; i < rows; i++) {
        const int j = tied - 1 - i % tied;
        a(i, j) = i < j * (rows - 2 * tied) / tied ? 1 : ties[(i / tied + j) % 3];
    }
    return a;
}

System::System(const Precision &p, const Matrix &a, int count, magma_trans_t operation)
    : trans(operation), x(random_matrix(p, a.columns, count)), b(rounded(p, product(trans, a, x))) {
}
