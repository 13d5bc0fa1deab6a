// Files, formats and products.
#include "fixture.h"

#include <clocale>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace {

using Integers = std::vector<int>;
using Doubles = std::vector<double>;
using namespace std::string_literals;

class Market : public Sparse<DoubleComplex> {
  protected:
    template <class P = DoubleComplex> int read(const std::string &text, typename P::Matrix *into) {
        int file = memfd_create("matrix", 0);
        EXPECT_EQ(write(file, text.data(), text.size()), static_cast<ssize_t>(text.size()));
        int status = P::read(into, ("/proc/self/fd/" + std::to_string(file)).c_str(), queue);
        close(file);
        return status;
    }

    // The matrix by rows, with each element's two parts.
    std::string shown(const std::string &text) {
        Matrix &a = fresh();
        std::ostringstream out;
        EXPECT_EQ(read(text, &a), MAGMA_SUCCESS) << text;
        out << a.num_rows << "x" << a.num_cols;
        for (int row = 0; row < a.num_rows; row++) {
            out << " |";
            for (int i = a.row[row]; i < a.row[row + 1]; i++) {
                out << " " << a.col[i] << ":" << a.val[i].x;
                if (a.val[i].y != 0) {
                    out << "," << a.val[i].y;
                }
            }
        }
        return out.str();
    }
};

std::string file(const char *kind, const std::string &rest) {
    return "%%MatrixMarket matrix "s + kind + "\n" + rest;
}

std::string general(const std::string &rest) {
    return file("coordinate real general", rest);
}

TEST_F(Market, ReadsEveryKind) {
    const std::pair<std::string, const char *> cases[] = {
        {general("3 4 4\n3 4 1.5\n1 2 -2e1\n3 1 .25\n1 1 0\n"), "3x4 | 0:0 1:-20 | | 0:0.25 3:1.5"},
        {general("2 2 4\n2 1 1\n1 1 7\n2 1 2\n2 1 4\n"), "2x2 | 0:7 | 0:7"},
        {general("0 0 0\n"), "0x0"},
        {general("1 2 2\n1 1 1.5D+02\n1 2 -inf\n"), "1x2 | 0:150 1:-inf"},
        {file("coordinate integer symmetric", "2 2 2\n1 1 4\n2 1 -1\n"), "2x2 | 0:4 1:-1 | 0:-1"},
        {file("coordinate double symmetric", "2 2 1\n1 2 3\n"), "2x2 | 1:3 | 0:3"},
        {file("coordinate real skew-symmetric", "2 2 1\n2 1 3\n"), "2x2 | 1:-3 | 0:3"},
        {file("coordinate pattern symmetric", "2 2 2\n2 1\n2 2\n"), "2x2 | 1:1 | 0:1 1:1"},
        {file("coordinate complex symmetric", "2 2 1\n2 1 1 2\n"), "2x2 | 1:1,2 | 0:1,2"},
        {file("coordinate complex skew-symmetric", "2 2 1\n2 1 1 2\n"), "2x2 | 1:-1,-2 | 0:1,2"},
        {file("coordinate complex hermitian", "2 2 2\n1 1 5 0\n2 1 1 2\n"), "2x2 | 0:5 1:1,-2 | 0:1,2"},
        {file("array real general", "2 3\n1\n2\n0\n4\n5\n6\n"), "2x3 | 0:1 2:5 | 0:2 1:4 2:6"},
        {file("array real symmetric", "2 2\n1\n2\n3\n"), "2x2 | 0:1 1:2 | 0:2 1:3"},
        {file("array real skew-symmetric", "3 3\n1\n2\n3\n"), "3x3 | 1:-1 2:-2 | 0:1 2:-3 | 0:2 1:3"},
    };
    for (const auto &[text, expected] : cases) {
        EXPECT_EQ(shown(text), expected) << text;
    }
}

TEST_F(Market, ReadsWhatOtherProgramsWrite) {
    const std::pair<std::string, const char *> cases[] = {
        // SciPy
        {file("coordinate unsigned-integer general", "%\n1 2 2\n1 1 7\n1 2 18446744073709551615\n"),
         "1x2 | 0:7 1:1.84467e+19"},
        {file("array unsigned-integer symmetric", "%\n2 2\n1\n2\n0\n"), "2x2 | 0:1 1:2 | 0:2"},
        {file("coordinate pattern skew-symmetric", "%\n2 2 1\n2 1\n"), "2x2 | 1:-1 | 0:1"},
        {file("coordinate integer hermitian", "%\n2 2 1\n2 1 3\n"), "2x2 | 1:3 | 0:3"},
        {file("array real skew-symmetric", "%\n4 4\n1\n0\n3\n4\n0\n6\n"),
         "4x4 | 1:-1 3:-3 | 0:1 2:-4 | 1:4 3:-6 | 0:3 2:6"},
        // fast_matrix_market
        {"%%MatrixMarket vector coordinate real general\n3 2\n3 1.5\n1 2\n", "3x1 | 0:2 | | 0:1.5"},
        {"%%MatrixMarket vector array complex general\n2\n1 2\n3 0\n", "2x1 | 0:1,2 | 0:3"},
        // NIST's mmwrite.m, for MATLAB
        {"%%MatrixMarket mtx array real general\n1 2\n 1\n-Inf\n", "1x2 | 0:1 1:-inf"},
        {"%%MatrixMarket mtx array real skew-symmetric\n3 3\n 0\n 1\n 2\n 0\n 3\n 0\n",
         "3x3 | 1:-1 2:-2 | 0:1 2:-3 | 0:2 1:3"},
        {"%%MatrixMarket mtx array real skew-symmetric\n2 2\n 0.6\n 0.8\n 0.6\n", "2x2 | 0:0.6 1:-0.8 | 0:0.8 1:0.6"},
        // Eigen
        {file("coordinate  real symmetric", "2 2 3\n1 1 4e+00\n2 1 -1e+00\n1 2 -1e+00\n"), "2x2 | 0:4 1:-1 | 0:-1"},
        {file("coordinate  complex Hermitian", "2 2 2\n2 1 1 2\n1 2 1 -2\n"), "2x2 | 1:1,-2 | 0:1,2"},
        // CHOLMOD, for R and the SuiteSparse collection
        {file("coordinate complex Hermitian", "%---\n2 2 2\n1 1 -.5 0\n2 1 1e308 .25\n"),
         "2x2 | 0:-0.5 1:1e+308,-0.25 | 0:1e+308,0.25"},
    };
    for (const auto &[text, expected] : cases) {
        EXPECT_EQ(shown(text), expected) << text;
    }
}

TEST_F(Market, ReadsEverySpelling) {
    const std::string spellings[] = {
        general("% \u00e9\n\n%" + std::string(5000, 'x') + "\n2 2 2\n\n% b\n1 1 1.5 % c\n 2\t1  +2 \n\n% d"),
        "\xef\xbb\xbf%%MatrixMarket matrix coordinate real general\r\n2 2 2\r\n1 1 1.5\r\n2 1 2\r\n",
        "%%MatrixMarket matrix coordinate real general\r2 2 2\r1 1 1.5\r2 1 2\r",
        "\n%%MATRIXMARKET Matrix COORDINATE Real General \n2 2 2\n1 1 15E-1\n2 1 2",
    };
    for (const std::string &text : spellings) {
        EXPECT_EQ(shown(text), "2x2 | 0:1.5 | 0:2") << text;
    }
}

// Turkish has a decimal comma, and its capital I is not that of i.
TEST_F(Market, IgnoresTheLocale) {
    if (!setlocale(LC_ALL, "tr_TR.ISO-8859-9")) {
        GTEST_SKIP() << "the locale is not installed";
    }
    const std::string result = shown("%%MATRIXMARKET MATRIX COORDINATE REAL SYMMETRIC\n1 1 1\n1 1 1.5\n");
    EXPECT_STREQ(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
    EXPECT_EQ(result, "1x1 | 0:1.5");
}

TEST_F(Market, NamesTheLineAndTheCause) {
    const std::pair<std::string, const char *> cases[] = {
        {"", "line 1: the file is empty"},
        {"2 2 1\n1 1 1\n", "line 1: expected a header"},
        {"\x1f\x8b\x08\0"s, "line 1: this is not plain text"},
        {file("coordinate quaternion general", ""), "line 1: the field is \"quaternion\""},
        {file("array pattern general", ""), "line 1: a pattern cannot"},
        {general("% none\n"), "line 2: expected the numbers of rows"},
        {general("-2 2 1\n"), "line 2: the number of rows is \"-2\""},
        {general("2147483647 1 0\n"), "from 0 to 2147483646"},
        {general("1 1 99999999999999999999\n"), "line 2: the number of entries"},
        {file("array real general", "50000 50000\n"), "line 2: the array has more than 2147483646"},
        {file("coordinate real symmetric", "2 3 0\n"), "line 2: a matrix with a symmetry must be square"},
        {general("2 2 2000000000\r\n1 1 1\r\n"), "line 3: the file ends after 1 of its 2000000000"},
        {general("2 2 1\n1 1 1\n\n2 2 1\n"), "line 5: the file has more than the 1"},
        {general("2 2 1\n0 1 1\n"), "line 3: the row is \"0\""},
        {general("2 2 1\n1 3 1\n"), "line 3: the column is \"3\""},
        {general("2 2 1\n1 1.5 1\n"), "line 3: the column is \"1.5\""},
        {general("2 2 1\n1 1\n"), "line 3: expected a row, a column and a value, and found 2"},
        {general("2 2 1\n1 1 1 1\n"), "and found 4"},
        {general("2 2 1\n1 1 1,5\n"), "line 3: \"1,5\" is not a number. Write a decimal point"},
        {general("2 2 1\n1\u00a01 1\n"), "line 3: byte 2 is 0xc2"},
        {general("2 2 1\n1 1 1e999\n"), "line 3: 1e999 is too large"},
        {general("2 2 2\n1 1 1e308\n1 1 1e308\n"), "line 4: the sum with the entry on line 3 overflows"},
        {general("2 2 1\n1 1 " + std::string(1100, '1')), "line 3: the line is longer than 1024"},
        {file("coordinate integer general", "1 1 1\n1 1 0.5\n"), "line 3: 0.5 is not an integer"},
        {file("coordinate real skew-symmetric", "1 1 1\n1 1 1\n"), "line 3: the diagonal of a skew"},
        {file("coordinate complex hermitian", "1 1 1\n1 1 1 1\n"), "line 3: the diagonal of a Hermitian"},
        {file("coordinate real symmetric", "2 2 2\n2 1 1\n1 2 2\n"), "line 4: line 3 has this entry's mirror"},
        {file("coordinate real symmetric", "3 3 3\n2 1 1\n1 2 1\n3 1 1\n"),
         "line 4: this entry's mirror image is listed"},
        {file("coordinate unsigned-integer general", "1 1 1\n1 1 -1\n"), "line 3: -1 is negative"},
        {file("coordinate unsigned-integer skew-symmetric", "2 2 1\n2 1 254\n"), "line 1: unsigned integers are skew"},
        {file("array real skew-symmetric", "3 3\n1\n2\n"), "line 4: the file ends after 2 of its 3"},
        {file("array real skew-symmetric", "3 3\n1\n2\n3\n4\n"), "line 6: the file ends after 4 of its 6"},
    };
    Matrix &a = fresh();
    ASSERT_EQ(read(general("1 1 1\n1 1 7\n"), &a), MAGMA_SUCCESS);
    for (const auto &each : cases) {
        EXPECT_REFUSAL(read(each.first, &a), MAGMA_ERR_NOT_SUPPORTED, each.second);
    }
    EXPECT_REFUSAL(magma_z_csr_mtx(&a, "absent.mtx", queue), MAGMA_ERR_NOT_FOUND, "cannot open absent.mtx");
    EXPECT_REFUSAL(magma_z_csr_mtx(&a, ".", queue), MAGMA_ERR_FILESYSTEM, "Is a directory");
    ASSERT_EQ(a.nnz, 1) << "a failure keeps what the matrix had";
    EXPECT_EQ(a.val[0].x, 7);
}

TEST_F(Market, RefusesWhatThePrecisionCannotHold) {
    magma_s_matrix a{}; // NOLINT(bugprone-invalid-enum-default-initialization): MAGMA's structs start as zeros
    EXPECT_REFUSAL(read<Single>(general("1 1 1\n1 1 1e39\n"), &a), MAGMA_ERR_NOT_SUPPORTED, "for single precision");
    EXPECT_REFUSAL(read<Single>(file("coordinate complex general", "1 1 1\n1 1 1 2\n"), &a), MAGMA_ERR_NOT_SUPPORTED,
                   "line 3: the entry has an imaginary part");
    ASSERT_EQ(read<Single>(file("coordinate complex hermitian", "2 2 1\n2 1 0.1 0\n"), &a), MAGMA_SUCCESS);
    EXPECT_EQ(std::vector<float>(a.val, a.val + a.nnz), (std::vector<float>{0.1F, 0.1F}));
    EXPECT_EQ(a.sym, Magma_SYMMETRIC);
    magma_smfree(&a, queue);
}

class Formats : public Sparse<Double> {
  protected:
    Integers starts = {0, 1, 4, 4}, columns = {2, 0, 1, 2};
    Doubles values = {1, 2, 0, 4};
    host_csr small = {F64, 3, 3, starts.data(), columns.data(), values.data()};
};

TEST_F(Formats, SlicesAreLaidOutAsInMagma) {
    const Matrix &sliced = moved(converted(moved(lend(small)), Magma_SELLP, 2, 2), Magma_CPU);
    ASSERT_EQ(Integers(sliced.row, sliced.row + sliced.numblocks + 1), (Integers{0, 8, 8}));
    EXPECT_EQ(Integers(sliced.col, sliced.col + sliced.nnz), (Integers{2, 0, 0, 1, 0, 2, 0, 0}));
    EXPECT_EQ(Doubles(sliced.val, sliced.val + sliced.nnz), (Doubles{1, 2, 0, 0, 0, 4, 0, 0}));
    EXPECT_EQ((Integers{sliced.blocksize, sliced.alignment, sliced.max_nnz_row, sliced.true_nnz}),
              (Integers{2, 2, 4, 4}));
}

TEST_F(Formats, ConversionsAndTransfersLoseNothing) {
    const host_csr &a = keep(csr_of_power_law(F64, 333, 6, false));
    int entries = a.starts[a.rows];
    for (int blocksize : {0, 1, 7, 512}) {
        Matrix &sliced = moved(moved(converted(lend(a), Magma_SELLP, blocksize, 3)));
        ASSERT_EQ(magma_dmconvert(sliced, &sliced, Magma_SELLP, Magma_SELLP, queue), MAGMA_SUCCESS);
        host_csr back{};
        double *got = nullptr;
        ASSERT_EQ(magma_dcsrget(sliced, &back.rows, &back.columns, &back.starts, &back.indices, &got, queue), 0);
        back.values = got;
        keep(back);
        ASSERT_EQ(Integers(back.starts, back.starts + back.rows + 1), Integers(a.starts, a.starts + a.rows + 1));
        EXPECT_EQ(Integers(back.indices, back.indices + entries), Integers(a.indices, a.indices + entries));
        EXPECT_EQ(first_difference(F64, got, a.values, entries), -1);
    }
}

TEST_F(Formats, AStoredZeroIsNotTakenForPadding) {
    columns = {0, 1, 0, 0};
    values = {0, 2, 0, 0};
    small = {F64, 3, 3, starts.data(), columns.data(), values.data()};
    const Matrix &back = converted(converted(lend(small), Magma_SELLP, 2, 2), Magma_CSR);
    ASSERT_EQ(Integers(back.row, back.row + 4), starts);
    EXPECT_EQ(Integers(back.col, back.col + 4), columns);
    EXPECT_EQ(Doubles(back.val, back.val + 4), values);
}

TEST_F(Formats, ArraysThatAreLentBackAreNotFreed) {
    Matrix &a = moved(lend(small), Magma_CPU);
    EXPECT_EQ(magma_dcsrset(3, 3, a.row, a.col, a.val, &a, queue), MAGMA_SUCCESS);
    EXPECT_REFUSAL(magma_dcsrset(3, 3, a.row, a.col, values.data(), &a, queue), MAGMA_ERR_ILLEGAL_VALUE, "only some");
    EXPECT_EQ(Integers(a.col, a.col + 4), columns);
}

TEST_F(Formats, VectorsAreLentOrCopied) {
    int rows = 0;
    int count = 0;
    double *got = nullptr;
    ASSERT_EQ(magma_dvget(lend(values, 2), &rows, &count, &got, queue), MAGMA_SUCCESS);
    EXPECT_EQ(got, values.data());
    EXPECT_EQ((Integers{rows, count}), (Integers{2, 2}));

    Matrix &filled = fresh();
    ASSERT_EQ(magma_dvinit(&filled, Magma_CPU, 2, 2, 9, queue), MAGMA_SUCCESS);
    ASSERT_EQ(magma_dvget_dev(filled, &rows, &count, &got, queue), MAGMA_SUCCESS);
    Matrix &lent = fresh();
    ASSERT_EQ(magma_dvset_dev(4, 1, got, &lent, queue), MAGMA_SUCCESS);
    EXPECT_EQ(values_of(lent), Doubles(4, 9));
    ASSERT_EQ(magma_dvcopy_dev(lend(values), &rows, &count, got, queue), MAGMA_SUCCESS);
    EXPECT_EQ(values_of(lent), values);
    EXPECT_EQ(magma_free(got), MAGMA_SUCCESS);
}

TEST_F(Formats, BadArgumentsAreNamed) {
    Matrix &a = moved(lend(small));
    Matrix &x = moved(lend(values));
    Matrix &b = fresh();
    EXPECT_REFUSAL(magma_d_spmv(1, a, x, 0, moved(x), queue), MAGMA_ERR_ILLEGAL_VALUE,
                   "x is 4 by 1, and must be 3 by 1");
    x.num_rows = 3;
    EXPECT_REFUSAL(magma_d_spmv(1, a, x, 0, x, queue), MAGMA_ERR_ILLEGAL_VALUE, "overlaps");
    EXPECT_REFUSAL(magma_d_spmv(1, a, x, 0, moved(x), nullptr), MAGMA_ERR_INVALID_PTR, "the queue is null");
    EXPECT_REFUSAL(magma_dmconvert(a, &b, Magma_CSR, Magma_ELL, queue), MAGMA_ERR_NOT_SUPPORTED, "new_format");
    EXPECT_REFUSAL(magma_dmtransfer(a, &b, Magma_CPU, Magma_DEV, queue), MAGMA_ERR_ILLEGAL_VALUE, "src is");
    EXPECT_REFUSAL(magma_dvinit(&b, Magma_DEV, 65536, 65536, 0, queue), MAGMA_ERR_ILLEGAL_VALUE, "4294967296 entries");
    b.alignment = 1 << 30;
    EXPECT_REFUSAL(magma_dmconvert(a, &b, Magma_CSR, Magma_SELLP, queue), MAGMA_ERR_ILLEGAL_VALUE, "Keep to CSR");
    columns[3] = 3;
    EXPECT_REFUSAL(magma_dmtransfer(lend(small), &b, Magma_CPU, Magma_DEV, queue), MAGMA_ERR_ILLEGAL_VALUE,
                   "row 1 of the matrix has column 3");
    starts[0] = 1;
    EXPECT_REFUSAL(magma_dmtransfer(lend(small), &b, Magma_CPU, Magma_DEV, queue), MAGMA_ERR_ILLEGAL_VALUE,
                   "must start at 0");
}

template <class P> class Product : public Sparse<P> {
  protected:
    using typename Sparse<P>::Matrix;
    using typename Sparse<P>::Values;

    // With beta = 0, y starts as NaN.
    void check(const host_csr &a, const Matrix &given, Values x, number beta) {
        const number alpha = element_round(P::type, {2, -1});
        beta = element_round(P::type, beta);
        Values y =
            beta.re == 0 ? Values(static_cast<size_t>(a.rows), this->scalar({NAN, 0})) : this->integers(a.rows, 6);
        const Matrix &result = this->moved(this->lend(y));
        ASSERT_EQ(
            P::spmv(this->scalar(alpha), given, this->moved(this->lend(x)), this->scalar(beta), result, this->queue),
            MAGMA_SUCCESS);
        csr_multiply(&a, alpha, x.data(), beta, y.data());
        EXPECT_EQ(first_difference(P::type, this->values_of(result).data(), y.data(), a.rows), -1);
    }

    void check(const host_csr &a, bool slices_too = true) {
        SCOPED_TRACE(std::to_string(a.rows) + " rows, " + std::to_string(a.starts[a.rows]) + " entries");
        const Matrix &lent = this->lend(this->keep(a));
        Values x = this->integers(a.columns, 5);
        check(a, this->moved(lent), x, {-1, 3});
        x[0] = this->scalar({NAN, 0});
        check(a, this->moved(lent), x, {0, 0});
        if (slices_too) {
            check(a, this->moved(this->converted(lent, Magma_SELLP, 8, 2)), x, {-1, 3});
        }
    }

    // Only the last row has a residual.
    void check_residual(const host_csr &a) {
        Values x = this->integers(a.columns, 5);
        Values b(static_cast<size_t>(a.rows));
        csr_multiply(&a, {1, 0}, x.data(), {0, 0}, b.data());
        const number last = this->number_of(b.back());
        b.back() = this->scalar({last.re + 3, last.im});
        typename P::Real norm = 0;
        ASSERT_EQ(P::residual(this->lend(a), this->lend(b), this->lend(x), &norm, this->queue), MAGMA_SUCCESS);
        EXPECT_EQ(norm, 3);
    }

    static host_csr of_lengths(const Integers &lengths, int columns = 3001) {
        return csr_of_lengths(P::type, static_cast<int>(lengths.size()), columns, lengths.data(), false);
    }
};

TYPED_TEST_SUITE(Product, Precisions, );

TYPED_TEST(Product, Regular) {
    this->check(this->of_lengths({1}, 1));
    for (int length : {1, 5, 8, 27, 256, 2048}) {
        this->check(this->of_lengths(Integers(static_cast<size_t>(16384 / length), length)), length < 100);
    }
}

TYPED_TEST(Product, EmptyRows) {
    this->check(this->of_lengths({}));
    Integers lengths(9000);
    this->check(this->of_lengths(lengths));
    lengths[4000] = 2048;
    lengths[4001] = 3;
    lengths[8000] = 32;
    this->check(this->of_lengths(lengths));
}

TYPED_TEST(Product, OneHugeRow) {
    this->check(this->of_lengths({3, 0, 90001, 1, 0}, 100000), false);
    this->check(this->of_lengths({5000}), false);
}

TYPED_TEST(Product, PowerLaw) {
    this->check(csr_of_power_law(TypeParam::type, 4000, 9, true));
    this->check_residual(this->keep(csr_of_power_law(TypeParam::type, 8500, 2, true)));
}

TYPED_TEST(Product, LargeOnAGpu) {
    if (gpu_is_simulated()) {
        GTEST_SKIP() << "too large to simulate";
    }
    const host_csr skewed = csr_of_power_law(TypeParam::type, 1 << 20, 12, true);
    this->check(skewed, false);
    this->check_residual(skewed);
    this->check(this->of_lengths(Integers(17000000, 1), 1 << 20));
    this->check(this->of_lengths({7, 20000000, 0, 9}, 1 << 25), false);
}

using DoubleProduct = Product<Double>;

TEST_F(DoubleProduct, SearchesThreeDigitsOfRows) {
    Integers lengths(70000);
    for (size_t row = 0; row < lengths.size(); row += 9) {
        lengths[row] = 2;
    }
    check(of_lengths(lengths), false);
}

TEST_F(DoubleProduct, FollowsArraysThatChangeInPlace) {
    Integers lengths(600, 10);
    Matrix &a = moved(lend(keep(of_lengths(lengths))));
    check(keep(of_lengths(lengths)), a, integers(3001, 1), {0, 0});
    std::fill(lengths.begin(), lengths.end(), 1);
    lengths[77] = 2900;
    const host_csr &other = keep(of_lengths(lengths));
    magma_index_setvector(other.rows + 1, other.starts, 1, a.drow, 1, queue);
    magma_index_setvector(other.starts[other.rows], other.indices, 1, a.dcol, 1, queue);
    check(other, a, integers(3001, 1), {0, 0});
    a.nnz = 0;
    check(other, a, integers(3001, 1), {0, 0});
}

TEST_F(DoubleProduct, RepeatsBitForBitOnSeveralHostColumns) {
    const host_csr &a = keep(csr_of_power_law(F64, 2000, 9, false));
    Doubles x(4000);
    for (size_t i = 0; i < x.size(); i++) {
        x[i] = std::sin(static_cast<double>(i % 2000));
    }
    Doubles y(4000);
    ASSERT_EQ(magma_d_spmv(1, lend(a), lend(x, 2), 0, lend(y, 2), queue), MAGMA_SUCCESS);
    EXPECT_EQ(Doubles(y.begin(), y.begin() + 2000), Doubles(y.begin() + 2000, y.end()));
    for (int row = 0; row < a.rows; row++) {
        const row_sum error = csr_row_residual(&a, row, y.data(), x.data());
        EXPECT_LE(std::abs(error.re), (a.starts[row + 1] - a.starts[row]) * element_roundoff(F64) * error.size);
    }
}

} // namespace
