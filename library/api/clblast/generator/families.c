#include "table.h"

#define AT(name) " " #name "_buffer " #name "_offset "
#define VECTOR(name) AT(name) #name "_inc "
#define MATRIX(name) AT(name) #name "_ld "
#define VECTORS(name) " " #name "_buffer " #name "_offsets " #name "_inc "
#define MATRICES(name) " " #name "_buffer " #name "_offsets " #name "_ld "
#define X VECTOR(x)
#define Y VECTOR(y)
#define A MATRIX(a)
#define B MATRIX(b)
#define C MATRIX(c)
#define AP AT(ap)
#define QUEUED " queue event"
#define TRIANGULAR "layout triangle a_transpose diagonal n "
#define SIDED "layout side triangle a_transpose diagonal m n alpha"
#define PRODUCT "layout a_transpose b_transpose m n k "
#define WINDOW                                                                                                         \
    "kernel_mode channels height width kernel_h kernel_w pad_h pad_w stride_h stride_w dilation_h dilation_w "

#define ALL "SDCZH"
#define REAL "SDH"
#define COMPLEX "CZ"

enum { SYMMETRIC = FACE_SYMMETRIC | FACE_WIDENS, HERMITIAN = FACE_HERMITIAN };

const family families[] = {
    {"?rotg", "SD", "Rotg", "rotg", AT(sa) AT(sb) AT(sc) AT(ss) QUEUED,
     .doc = "Finds the rotation (c, s) that turns (a, b) into (r, 0). a becomes r, and b encodes the rotation."},
    {"?rotmg", "SD", "Rotmg", "rotmg", AT(sd1) AT(sd2) AT(sx1) AT(sy1) AT(sparam) QUEUED,
     .doc = "Finds the five parameters of the modified rotation that clears y1."},
    {"?rot", "SD", "Rot", "rot", "n" X Y "cos sin" QUEUED, .doc = "(x, y) = (cos * x + sin * y, cos * y - sin * x)."},
    {"?rotm", "SD", "Rotm", "rotm", "n" X Y AT(sparam) QUEUED, .doc = "Applies a modified rotation to x and y."},
    {"?swap", ALL, "Swap", "swap", "n" X Y QUEUED, .doc = "Exchanges x and y."},
    {"?scal", ALL, "Scal", "scal", "n alpha" X QUEUED, .doc = "x = alpha * x."},
    {"?copy", ALL, "Copy", "copy", "n" X Y QUEUED, .doc = "y = x."},
    {"?axpy", ALL, "Axpy", "axpy", "n alpha" X Y QUEUED, .doc = "y = alpha * x + y."},
    {"?dot", REAL, "Dot", "dot", "n" AT(dot) X Y QUEUED, .doc = "The sum of x[i] * y[i]."},
    {"?dotu", COMPLEX, "Dotu", "dot", "n" AT(dot) X Y QUEUED, .doc = "The sum of x[i] * y[i]."},
    {"?dotc", COMPLEX, "Dotc", "dot", "n" AT(dot) X Y QUEUED, "The sum of conj(x[i]) * y[i].", FACE_CONJUGATE},
    {"#nrm2", ALL, "Nrm2", "nrm2", "n" AT(nrm2) X QUEUED,
     .doc = "The Euclidean length of x. Of a complex result only the real part is written."},
    {"#asum", ALL, "Asum", "asum", "n" AT(asum) X QUEUED,
     .doc = "The sum of |re| + |im|. Of a complex result only the real part is written."},
    {"#sum", ALL, "Sum", "sum", "n" AT(sum) X QUEUED, .doc = "The sum of x[i]."},
    {"i?amax", ALL, "Amax", "amax", "n" AT(imax) X QUEUED,
     .doc = "The first i with the largest |re| + |im|, as a cl_uint that counts from 0."},
    {"i?amin", ALL, "Amin", "amin", "n" AT(imin) X QUEUED, .doc = "Likewise, with the smallest."},
    {"i?max", ALL, "Max", "max", "n" AT(imax) X QUEUED, .doc = "Likewise, with the largest real part."},
    {"i?min", ALL, "Min", "min", "n" AT(imin) X QUEUED, .doc = "Likewise, with the smallest real part."},

    {"?gemv", ALL, "Gemv", "gemv", "layout a_transpose m n alpha" A X "beta" Y QUEUED,
     .doc = "y = alpha * op(A) * x + beta * y, where A is m by n."},
    {"?gbmv", ALL, "Gbmv", "gemv", "layout a_transpose m n kl ku alpha" A X "beta" Y QUEUED,
     "gemv on a band, with kl diagonals below the main one and ku above.", FACE_BAND},
    {"?hemv", COMPLEX, "Hemv", "symv", "layout triangle n alpha" A X "beta" Y QUEUED,
     "y = alpha * A * x + beta * y, where A is Hermitian.", HERMITIAN},
    {"?hbmv", COMPLEX, "Hbmv", "symv", "layout triangle n k alpha" A X "beta" Y QUEUED,
     "hemv on a band, with k diagonals on each side.", HERMITIAN | FACE_BAND},
    {"?hpmv", COMPLEX, "Hpmv", "symv", "layout triangle n alpha" AP X "beta" Y QUEUED, "hemv on a packed triangle.",
     HERMITIAN | FACE_PACKED},
    {"?symv", REAL, "Symv", "symv", "layout triangle n alpha" A X "beta" Y QUEUED,
     "y = alpha * A * x + beta * y, where A is symmetric.", SYMMETRIC},
    {"?sbmv", REAL, "Sbmv", "symv", "layout triangle n k alpha" A X "beta" Y QUEUED,
     "symv on a band, with k diagonals on each side.", SYMMETRIC | FACE_BAND},
    {"?spmv", REAL, "Spmv", "symv", "layout triangle n alpha" AP X "beta" Y QUEUED, "symv on a packed triangle.",
     SYMMETRIC | FACE_PACKED},
    {"?trmv", ALL, "Trmv", "trmv", TRIANGULAR A X QUEUED, "x = op(A) * x, where A is triangular.", FACE_WIDENS},
    {"?tbmv", ALL, "Tbmv", "trmv", TRIANGULAR "k" A X QUEUED, "trmv on a band, with k diagonals beside the main one.",
     FACE_WIDENS | FACE_BAND},
    {"?tpmv", ALL, "Tpmv", "trmv", TRIANGULAR AP X QUEUED, "trmv on a packed triangle.", FACE_WIDENS | FACE_PACKED},
    {"?trsv", "SDCZ", "Trsv", "trsv", TRIANGULAR A X QUEUED, .doc = "x = inverse(op(A)) * x, where A is triangular."},
    {"?tbsv", "SDCZ", "Tbsv", "trsv", TRIANGULAR "k" A X QUEUED,
     "trsv on a band, with k diagonals beside the main one.", FACE_BAND},
    {"?tpsv", "SDCZ", "Tpsv", "trsv", TRIANGULAR AP X QUEUED, "trsv on a packed triangle.", FACE_PACKED},
    {"?ger", REAL, "Ger", "ger", "layout m n alpha" X Y A QUEUED, "A += alpha * x * y^T.", FACE_WIDENS},
    {"?geru", COMPLEX, "Geru", "ger", "layout m n alpha" X Y A QUEUED, .doc = "A += alpha * x * y^T."},
    {"?gerc", COMPLEX, "Gerc", "ger", "layout m n alpha" X Y A QUEUED, "A += alpha * x * y^H.", FACE_CONJUGATE},
    {"?her", COMPLEX, "Her", "syr", "layout triangle n alpha" X A QUEUED, "A += alpha * x * x^H, on one triangle.",
     HERMITIAN | FACE_REAL_ALPHA},
    {"?hpr", COMPLEX, "Hpr", "syr", "layout triangle n alpha" X AP QUEUED, "her on a packed triangle.",
     HERMITIAN | FACE_REAL_ALPHA | FACE_PACKED},
    {"?her2", COMPLEX, "Her2", "syr2", "layout triangle n alpha" X Y A QUEUED,
     "A += alpha * x * y^H + conj(alpha) * y * x^H, on one triangle.", HERMITIAN},
    {"?hpr2", COMPLEX, "Hpr2", "syr2", "layout triangle n alpha" X Y AP QUEUED, "her2 on a packed triangle.",
     HERMITIAN | FACE_PACKED},
    {"?syr", REAL, "Syr", "syr", "layout triangle n alpha" X A QUEUED, "A += alpha * x * x^T, on one triangle.",
     SYMMETRIC},
    {"?spr", REAL, "Spr", "syr", "layout triangle n alpha" X AP QUEUED, "syr on a packed triangle.",
     SYMMETRIC | FACE_PACKED},
    {"?syr2", REAL, "Syr2", "syr2", "layout triangle n alpha" X Y A QUEUED,
     "A += alpha * (x * y^T + y * x^T), on one triangle.", SYMMETRIC},
    {"?spr2", REAL, "Spr2", "syr2", "layout triangle n alpha" X Y AP QUEUED, "syr2 on a packed triangle.",
     SYMMETRIC | FACE_PACKED},

    {"?gemm", ALL, NULL, "gemm", PRODUCT "alpha" A B "beta" C QUEUED,
     .doc = "C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n."},
    {"?gemmWithTempBuffer", ALL, "Gemm", "gemm", PRODUCT "alpha" A B "beta" C QUEUED " temp_buffer",
     .doc = "C = alpha * op(A) * op(B) + beta * C, with the caller's workspace unless that is null."},
    {"?GemmTempBufferSize", ALL, "GemmTempBufferSize", "gemm_temp_size",
     PRODUCT "a_offset a_ld b_offset b_ld c_offset c_ld queue temp_buffer_size",
     .doc = "The bytes of workspace that such a gemm takes, which may be 0."},
    {"?symm", ALL, "Symm", "symm", "layout side triangle m n alpha" A B "beta" C QUEUED,
     "C = alpha * A * B + beta * C, or with A on the right, where A is symmetric.", SYMMETRIC},
    {"?hemm", COMPLEX, "Hemm", "symm", "layout side triangle m n alpha" A B "beta" C QUEUED, "symm with a Hermitian A.",
     HERMITIAN},
    {"?syrk", ALL, "Syrk", "syrk", "layout triangle a_transpose n k alpha" A "beta" C QUEUED,
     "C = alpha * op(A) * op(A)^T + beta * C, on one triangle, where op(A) is n by k.", FACE_SYMMETRIC},
    {"?herk", COMPLEX, "Herk", "syrk", "layout triangle a_transpose n k alpha" A "beta" C QUEUED,
     "syrk with conjugate transposes.", HERMITIAN | FACE_REAL_ALPHA | FACE_REAL_BETA},
    {"?syr2k", ALL, "Syr2k", "syr2k", "layout triangle ab_transpose n k alpha" A B "beta" C QUEUED,
     "C = P + P^T + beta * C, on one triangle, where P = alpha * op(A) * op(B)^T.", SYMMETRIC},
    {"?her2k", COMPLEX, "Her2k", "syr2k", "layout triangle ab_transpose n k alpha" A B "beta" C QUEUED,
     "syr2k with conjugate transposes.", HERMITIAN | FACE_REAL_BETA},
    {"?trmm", ALL, "Trmm", "trmm", SIDED A B QUEUED,
     "B = alpha * op(A) * B, or with A on the right, where A is triangular.", FACE_WIDENS},
    {"?trsm", "SDCZ", "Trsm", "trsm", SIDED A B QUEUED, .doc = "trmm with the inverse of op(A)."},

    {"?had", ALL, "Had", "had", "n alpha" X Y "beta" VECTOR(z) QUEUED,
     .doc = "z[i] = alpha * x[i] * y[i] + beta * z[i]."},
    {"?omatcopy", ALL, "Omatcopy", "omatcopy", "layout a_transpose m n alpha" A B QUEUED,
     .doc = "B = alpha * op(A), where A is m by n."},
    {"?im2col", ALL, "Im2col", "im2col", WINDOW AT(im) AT(col) QUEUED,
     .doc = "Unfolds im[channel][row][column] into col[channel][kernel row][kernel column][window]."},
    {"?col2im", ALL, "Col2im", "col2im", WINDOW AT(col) AT(im) QUEUED,
     .doc = "Adds each element of col to the pixel that im2col would take it from."},
    {"?convgemm", REAL, "Convgemm", "convgemm", WINDOW "num_kernels batch_count" AT(im) AT(kernel) AT(result) QUEUED,
     .doc = "result[image][kernel][window] = the sum over the window and all channels of pixel times weight."},
    {"?axpyBatched", ALL, "AxpyBatched", "axpy", "n alphas" VECTORS(x) VECTORS(y) "batch_count" QUEUED,
     "axpy for each element of the host arrays.", FACE_BATCHED},
    {"?gemmBatched", ALL, "GemmBatched", "gemm",
     PRODUCT "alphas" MATRICES(a) MATRICES(b) "betas" MATRICES(c) "batch_count" QUEUED,
     "gemm for each element of the host arrays.", FACE_BATCHED},
    {"?gemmStridedBatched", ALL, "GemmStridedBatched", "gemm_strided",
     PRODUCT "alpha" A "a_stride" B "b_stride beta" C "c_stride batch_count" QUEUED,
     .doc = "gemm on matrices that lie a stride apart."},
    {0},
};

const tuner tuners[] = {
    {"Xaxpy", "n", NULL},         {"Xdot", "n", NULL},     {"Xgemv", "mn", ", \"XgemvFast\", \"XgemvFastRot\""},
    {"Xger", "mn", NULL},         {"Xgemm", "mnk", NULL},  {"XgemmDirect", "mnk", NULL},
    {"Copy", "mn", NULL},         {"Pad", "mn", NULL},     {"Transpose", "mn", NULL},
    {"Padtranspose", "mn", NULL}, {"Invert", "mnk", NULL}, {0},
};
