#include "matrix.h"

#include <algorithm>
#include <cblas.h>
#include <cfloat>
#include <stdexcept>
#include <string>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapack.h>

namespace {

lapack_int random_state[4] = {0, 0, 0, 1};

size_t area(int rows, int columns) {
    return static_cast<size_t>(rows) * static_cast<size_t>(columns);
}

int leading(const Matrix &a) {
    return std::max(a.rows, 1);
}

void require(bool condition, const char *what) {
    if (!condition) {
        throw std::logic_error(std::string("the test's own ") + what + " failed");
    }
}

// Calls visit(i, j) for the elements that a triangle leaves out.
template <typename Visit> void outside_triangle(magma_uplo_t uplo, const Matrix &a, Visit visit) {
    for (int j = 0; j < a.columns; j++) {
        const int end = uplo == MagmaUpper ? a.rows : std::min(j, a.rows);
        for (int i = uplo == MagmaUpper ? j + 1 : 0; i < end; i++) {
            visit(i, j);
        }
    }
}

// For LAPACK's blocked routines on a matrix.
std::vector<Number> workspace(const Matrix &a) {
    return std::vector<Number>(area(std::max(a.rows, a.columns) + 128, 64));
}

std::vector<int> factor_lu(Matrix &a) {
    std::vector<int> pivots(static_cast<size_t>(std::min(a.rows, a.columns)));
    const int lda = leading(a);
    int info = 0;
    LAPACK_zgetrf(&a.rows, &a.columns, a.values.data(), &lda, pivots.data(), &info);
    require(info >= 0, "getrf");
    return pivots;
}

} // namespace

size_t Precision::bytes() const {
    return (is_single ? sizeof(float) : sizeof(double)) * (is_complex ? 2 : 1);
}

double Precision::epsilon() const {
    return (is_single ? FLT_EPSILON : DBL_EPSILON) / 2;
}

double Precision::tiny() const {
    return (is_single ? FLT_MIN : DBL_MIN) / (2 * epsilon()) / 4;
}

double Precision::least() const {
    return is_single ? FLT_TRUE_MIN : DBL_TRUE_MIN;
}

double Precision::largest() const {
    return is_single ? FLT_MAX : DBL_MAX;
}

Precision Precision::real() const {
    return is_single ? precision_s : precision_d;
}

Precision Precision::single() const {
    return is_complex ? precision_c : precision_s;
}

Number Precision::round(Number value) const {
    // GCC 12 drops the rounding of a pair when it vectorizes it.
    const auto part = [&](double exact) {
        const volatile auto narrow = static_cast<float>(exact);
        return is_single ? narrow : exact;
    };
    return {part(value.real()), is_complex ? part(value.imag()) : 0};
}

magma_trans_t Precision::adjoint() const {
    return is_complex ? MagmaConjTrans : MagmaTrans;
}

Matrix::Matrix(int row_count, int column_count, Number value)
    : rows(row_count), columns(column_count), values(area(row_count, column_count), value) {
}

Number &Matrix::operator()(int row, int column) {
    return values[static_cast<size_t>(row) + area(rows, column)];
}

const Number &Matrix::operator()(int row, int column) const {
    return values[static_cast<size_t>(row) + area(rows, column)];
}

Matrix Matrix::block(int row, int column, int row_count, int column_count) const {
    require(row + row_count <= rows && column + column_count <= columns, "block");
    Matrix part(row_count, column_count);
    for (int j = 0; j < column_count && row_count; j++) {
        std::copy_n(&(*this)(row, column + j), row_count, &part(0, j));
    }
    return part;
}

void Matrix::set_block(int row, int column, const Matrix &source) {
    require(row + source.rows <= rows && column + source.columns <= columns, "block");
    for (int j = 0; j < source.columns && source.rows; j++) {
        std::copy_n(&source(0, j), source.rows, &(*this)(row, column + j));
    }
}

Matrix identity(int rows, int columns) {
    return triangle(MagmaUpper, Matrix(rows, columns), MagmaUnit);
}

Matrix operator+(Matrix a, const Matrix &b) {
    require(a.rows == b.rows && a.columns == b.columns, "sum");
    std::transform(a.values.begin(), a.values.end(), b.values.begin(), a.values.begin(), std::plus<>());
    return a;
}

Matrix operator-(Matrix a, const Matrix &b) {
    return std::move(a) + -1.0 * b;
}

Matrix operator*(Number factor, Matrix a) {
    for (Number &value : a.values) {
        value *= factor;
    }
    return a;
}

Matrix product(magma_trans_t trans, const Matrix &a, const Matrix &b) {
    const bool is_plain = trans == MagmaNoTrans;
    require((is_plain ? a.columns : a.rows) == b.rows, "product");
    const CBLAS_TRANSPOSE transposed = trans == MagmaTrans ? CblasTrans : CblasConjTrans;
    const Number one = 1;
    Matrix c(is_plain ? a.rows : a.columns, b.columns);
    cblas_zgemm(CblasColMajor, is_plain ? CblasNoTrans : transposed, CblasNoTrans, c.rows, c.columns, b.rows, &one,
                a.values.data(), leading(a), b.values.data(), leading(b), &one, c.values.data(), leading(c));
    return c;
}

Matrix operator*(const Matrix &a, const Matrix &b) {
    return product(MagmaNoTrans, a, b);
}

Matrix op(magma_trans_t trans, const Matrix &a) {
    if (trans == MagmaNoTrans) {
        return a;
    }
    Matrix result(a.columns, a.rows);
    for (int j = 0; j < a.columns; j++) {
        for (int i = 0; i < a.rows; i++) {
            result(j, i) = trans == MagmaTrans ? a(i, j) : std::conj(a(i, j));
        }
    }
    return result;
}

Matrix adjoint(const Matrix &a) {
    return op(MagmaConjTrans, a);
}

Matrix rounded(const Precision &p, Matrix a) {
    for (Number &value : a.values) {
        value = p.round(value);
    }
    return a;
}

Matrix triangle(magma_uplo_t uplo, Matrix a, magma_diag_t diag) {
    outside_triangle(uplo, a, [&](int i, int j) { a(i, j) = 0; });
    for (int i = 0; i < std::min(a.rows, a.columns) && diag == MagmaUnit; i++) {
        a(i, i) = 1;
    }
    return a;
}

Matrix hermitian(magma_uplo_t uplo, Matrix a) {
    outside_triangle(uplo, a, [&](int i, int j) { a(i, j) = std::conj(a(j, i)); });
    for (int i = 0; i < a.rows; i++) {
        a(i, i).imag(0);
    }
    return a;
}

Matrix merged(magma_uplo_t uplo, const Matrix &inside, Matrix outside) {
    for (int j = 0; j < inside.columns; j++) {
        const int end = uplo == MagmaUpper ? std::min(j + 1, inside.rows) : inside.rows;
        for (int i = uplo == MagmaLower ? j : 0; i < end; i++) {
            outside(i, j) = inside(i, j);
        }
    }
    return outside;
}

Matrix only_triangle(magma_uplo_t uplo, const Matrix &a) {
    Matrix result = a;
    outside_triangle(uplo, a, [&](int i, int j) { result(i, j) = (i + j) % 2 ? NAN : -7.5; });
    return result;
}

double norm(const Matrix &a, magma_norm_t kind) {
    const char *letter = kind == MagmaOneNorm ? "1" : kind == MagmaInfNorm ? "I" : kind == MagmaMaxNorm ? "M" : "F";
    const int lda = leading(a);
    std::vector<double> sums(static_cast<size_t>(lda));
    return LAPACK_zlange(letter, &a.rows, &a.columns, a.values.data(), &lda, sums.data());
}

Matrix rows_swapped(Matrix a, const std::vector<int> &pivots) {
    const int lda = leading(a), first = 1, last = static_cast<int>(pivots.size());
    LAPACK_zlaswp(&a.columns, a.values.data(), &lda, &first, &last, pivots.data(), &first);
    return a;
}

std::vector<int> lapack_pivots(Matrix a) {
    return factor_lu(a);
}

double lapack_condition(Matrix a) {
    const double one = 1, scale = 1 / norm(a);
    a = scale * std::move(a);
    factor_lu(a);
    std::vector<Number> work(area(2, a.rows));
    std::vector<double> real_work(work.size());
    const int lda = leading(a);
    double reciprocal = 0;
    int info = 0;
    LAPACK_zgecon("1", &a.rows, a.values.data(), &lda, &one, &reciprocal, work.data(), real_work.data(), &info);
    require(info == 0, "gecon");
    return 1 / reciprocal;
}

Matrix lapack_qr(const Precision &p, Matrix &a) {
    Matrix tau(std::min(a.rows, a.columns), 1);
    std::vector<Number> work = workspace(a);
    const int lda = leading(a), lwork = static_cast<int>(work.size());
    int info = 0;
    LAPACK_zgeqrf(&a.rows, &a.columns, a.values.data(), &lda, tau.values.data(), work.data(), &lwork, &info);
    require(info == 0, "geqrf");
    a = rounded(p, a);
    return rounded(p, tau);
}

Matrix lapack_apply_q(magma_side_t side, magma_trans_t trans, const Matrix &factors, const Matrix &tau, Matrix c) {
    require(factors.rows == (side == MagmaLeft ? c.rows : c.columns), "unmqr");
    std::vector<Number> work = workspace(c);
    const int lda = leading(factors), ldc = leading(c), lwork = static_cast<int>(work.size());
    int info = 0;
    LAPACK_zunmqr(side == MagmaLeft ? "L" : "R", trans == MagmaNoTrans ? "N" : "C", &c.rows, &c.columns, &tau.rows,
                  factors.values.data(), &lda, tau.values.data(), c.values.data(), &ldc, work.data(), &lwork, &info);
    require(info == 0, "unmqr");
    return c;
}

void seed_matrices(unsigned seed) {
    // Each word has 12 bits, and the last is odd.
    for (int i = 0; i < 3; i++) {
        random_state[i] = static_cast<lapack_int>(seed >> (12 * i) & 4095);
    }
    random_state[3] = 1991;
}

Matrix random_matrix(const Precision &p, int rows, int columns) {
    const int uniform = 2;
    Matrix a(rows, columns);
    for (int j = 0; j < columns && rows; j++) {
        LAPACK_zlarnv(&uniform, random_state, &rows, &a(0, j));
    }
    return rounded(p, std::move(a));
}

Matrix integer_matrix(const Precision &p, int rows, int columns) {
    Matrix a = random_matrix(p, rows, columns);
    for (Number &value : a.values) {
        value = {std::round(3 * value.real()), std::round(3 * value.imag())};
    }
    return a;
}

Matrix latms(const Precision &p, int rows, int columns, const Spectrum &spectrum, std::vector<double> *values) {
    const Spectrum &s = spectrum;
    const int below = s.below < 0 ? std::max(rows - 1, 0) : s.below;
    const int above = s.above < 0 ? std::max(columns - 1, 0) : s.above;
    Matrix a(rows, columns);
    std::vector<double> chosen(static_cast<size_t>(std::min(rows, columns)));
    const int lda = leading(a);
    int info = 0;
    if (p.is_complex) {
        std::vector<Number> work(area(3, rows + columns));
        LAPACK_zlatms(&rows, &columns, "S", random_state, &s.symmetry, chosen.data(), &s.mode, &s.condition, &s.largest,
                      &below, &above, "N", a.values.data(), &lda, work.data(), &info);
    } else {
        std::vector<double> work(area(3, rows + columns)), real(a.values.size());
        LAPACK_dlatms(&rows, &columns, "S", random_state, &s.symmetry, chosen.data(), &s.mode, &s.condition, &s.largest,
                      &below, &above, "N", real.data(), &lda, work.data(), &info);
        a.values.assign(real.begin(), real.end());
    }
    require(info == 0, "latms");
    if (values) {
        *values = chosen;
    }
    return rounded(p, std::move(a));
}

Matrix large_latms(const Precision &p, int rows, int columns, const Spectrum &spectrum) {
    const int height = static_cast<int>(std::ceil(std::sqrt(rows)));
    const int width = static_cast<int>(std::ceil(std::sqrt(columns)));
    Spectrum root = spectrum;
    root.condition = std::sqrt(spectrum.condition);
    root.largest = std::sqrt(spectrum.largest);
    const Precision wide = p.is_complex ? precision_z : precision_d;
    const Matrix outer = latms(wide, height, width, root), inner = latms(wide, height, width, root);
    Matrix a(rows, columns);
    for (int j = 0; j < columns; j++) {
        for (int i = 0; i < rows; i++) {
            a(i, j) = p.round(outer(i / height, j / width) * inner(i % height, j % width));
        }
    }
    return a;
}
