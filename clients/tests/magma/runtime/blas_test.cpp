// The BLAS wrappers. Netlib's suites test the launches that they share, so these test each way of passing an argument
// or a value, and the routines that Netlib lacks. All the sums are exact.
#include "fixture.h"

#include <complex>

using Blas = WithQueue;
using Reals = std::vector<double>;
using Complex = std::complex<double>;
using Complexes = std::vector<Complex>;
using namespace std::complex_literals;

static magmaDoubleComplex *z(Complex *values) {
    return reinterpret_cast<magmaDoubleComplex *>(values);
}

TEST_F(Blas, FunctionsGiveTheirValues) {
    const float *x = upload(std::vector<float>{3, 0, -4, 0, 1, 0, -1});
    EXPECT_EQ(magma_snrm2(2, x, 2, queue), 5);
    EXPECT_EQ(magma_sasum(4, x, 2, queue), 9);
    EXPECT_EQ(magma_sdot(2, x, 2, x, -2, queue), -24);
    EXPECT_EQ(magma_isamax(4, x, 2, queue), 2);
    EXPECT_EQ(magma_isamin(4, x, 2, queue), 3);
    EXPECT_EQ(magma_isamin(0, x, 1, queue), 0);

    const magmaFloatComplex *c = upload(std::vector<magmaFloatComplex>{{1, 2}, {3, 4}});
    EXPECT_TRUE(MAGMA_C_EQUAL(magma_cdotu(1, c, 1, c + 1, 1, queue), MAGMA_C_MAKE(-5, 10)));
    const magmaDoubleComplex *w = z(upload(Complexes{1. + 2i, 3. + 4i}));
    EXPECT_TRUE(MAGMA_Z_EQUAL(magma_zdotc(1, w, 1, w + 1, 1, queue), MAGMA_Z_MAKE(11, -2)));
    EXPECT_EQ(magma_dzasum(2, w, 1, queue), 10);
    EXPECT_EQ(magma_izamin(2, w, 1, queue), 1);
}

TEST_F(Blas, RotationsAreOnTheHost) {
    double a = 3;
    double b = 4;
    double cosine = 0;
    double sine = 0;
    magma_drotg(&a, &b, &cosine, &sine, queue);
    EXPECT_DOUBLE_EQ(a, 5);
    EXPECT_DOUBLE_EQ(cosine, 0.6);
    EXPECT_DOUBLE_EQ(sine, 0.8);

    Complexes cells = {3, 4i, 0};
    Reals guarded = {0, 7};
    magma_zrotg(z(&cells[0]), z(&cells[1]), guarded.data(), z(&cells[2]), queue);
    EXPECT_DOUBLE_EQ(guarded[0], 0.6);
    EXPECT_EQ(guarded[1], 7);
    EXPECT_DOUBLE_EQ(cells[2].imag(), -0.8);

    Reals inputs = {1, 1, 4, 2};
    Reals parameters(5);
    magma_drotmg(&inputs[0], &inputs[1], &inputs[2], &inputs[3], parameters.data(), queue);
    double *pair = upload(Reals{4, 2});
    magma_drotm(1, pair, 1, pair + 1, 1, parameters.data(), queue);
    EXPECT_EQ(download(pair, 2), (Reals{5, 0}));
}

TEST_F(Blas, ComplexFormsThatNetlibLacks) {
    Complex *x = upload(Complexes{1, 1i});
    magma_zrot(1, z(x), 1, z(x + 1), 1, 2, MAGMA_Z_MAKE(0, 3), queue);
    ASSERT_EQ(download(x, 2), (Complexes{-1, 5i}));

    Complex *a = upload(Complexes{1i, 2i, 99, 3});
    Complex *y = upload(Complexes{1, 1});
    EXPECT_EQ(magmablas_zsymv(MagmaLower, 2, MAGMA_Z_ONE, z(a), 2, z(x), 1, MAGMA_Z_MAKE(0, 1), z(y), 1, queue), 0);
    ASSERT_EQ(download(y, 2), (Complexes{-10, 14i}));
    magma_zsyr(MagmaLower, 2, MAGMA_Z_MAKE(0, 1), z(x), 1, z(a), 2, queue);
    EXPECT_EQ(download(a, 4), (Complexes{2i, 5. + 2i, 99, 3. - 25i}));
    magma_zsyr2(MagmaLower, 2, MAGMA_Z_ONE, z(x), 1, z(y), 1, z(a), 2, queue);
    EXPECT_EQ(download(a, 4), (Complexes{20. + 2i, 5. - 62i, 99, -137. - 25i}));
}

TEST_F(Blas, Level3) {
    const double *a = upload(Reals{1, 2, 0, 3, 4, 0});
    const double *b = upload(Reals{1, 0, 1, 1});
    double *c = upload(Reals{1, 1, 1, 1});
    magma_dgemm(MagmaTrans, MagmaNoTrans, 2, 2, 2, 2, a, 3, b, 2, -1, c, 2, queue);
    ASSERT_EQ(download(c, 4), (Reals{1, 5, 5, 13}));
    magma_dtrmm(MagmaRight, MagmaLower, MagmaTrans, MagmaUnit, 2, 2, 2, a, 3, c, 2, queue);
    ASSERT_EQ(download(c, 4), (Reals{2, 10, 14, 46}));
    magmablas_dtrsm(MagmaRight, MagmaLower, MagmaTrans, MagmaUnit, 2, 2, 0.5, a, 3, c, 2, nullptr);
    EXPECT_EQ(download(c, 4), (Reals{1, 5, 5, 13}));

    Complex *h = upload(Complexes{1, 99, 1i, 1});
    magma_zherk(MagmaUpper, MagmaNoTrans, 2, 1, 2, z(upload(Complexes{1, 1i})), 2, 3, z(h), 2, queue);
    EXPECT_EQ(download(h, 4), (Complexes{5, 99, 1i, 5}));
}

TEST_F(Blas, BadArgumentsChangeNothing) {
    double *a = upload(Reals{1, 2, 3, 4});
    EXPECT_SAYS(magma_dgemm(MagmaNoTrans, MagmaNoTrans, 2, 2, 2, 1, a, 2, a, 1, 0, a, 2, queue),
                "magma_dgemm, parameter 10 ");
    EXPECT_SAYS(magma_dtrsv(MagmaFull, MagmaNoTrans, MagmaUnit, 2, a, 2, a, 1, queue), "magma_dtrsv, parameter 1 ");
    EXPECT_SAYS(EXPECT_EQ(magmablas_dsymv(MagmaLower, 2, 1, a, 2, a, 0, 0, a, 1, queue), -7),
                "magmablas_dsymv, parameter 7 ");
    EXPECT_EQ(download(a, 4), (Reals{1, 2, 3, 4}));
}
