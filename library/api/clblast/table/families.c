#include "clblast_table.h"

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
#define QUEUED " queue event?"
#define TRIANGULAR "layout triangle a_transpose diagonal n "
#define SIDED "layout side triangle a_transpose diagonal m n alpha"
#define PRODUCT "layout a_transpose b_transpose m n k "
#define WINDOW                                                                                                         \
    "kernel_mode channels height width kernel_h kernel_w pad_h pad_w stride_h stride_w dilation_h dilation_w "

#define ALL "S D C Z H"
#define REAL "S D H"
#define COMPLEX "C Z"

const api_family clblast_families[] = {
    {"?rotg", "S D", "ROTG", AT(sa) AT(sb) AT(sc) AT(ss) QUEUED,
     "Finds the rotation (c, s) that turns (a, b) into (r, 0). a becomes r, and b encodes the rotation."},
    {"?rotmg", "S D", "ROTMG", AT(sd1) AT(sd2) AT(sx1) AT(sy1) AT(sparam) QUEUED,
     "Finds the five parameters of the modified rotation that clears y1."},
    {"?rot", "S D", "ROT", "n" X Y "cos sin" QUEUED, "(x, y) = (cos * x + sin * y, cos * y - sin * x)."},
    {"?rotm", "S D", "ROTM", "n" X Y AT(sparam) QUEUED, "Applies a modified rotation to x and y."},
    {"?swap", ALL, "SWAP", "n" X Y QUEUED, "Exchanges x and y."},
    {"?scal", ALL, "SCAL", "n alpha" X QUEUED, "x = alpha * x."},
    {"?copy", ALL, "COPY", "n" X Y QUEUED, "y = x."},
    {"?axpy", ALL, "AXPY", "n alpha" X Y QUEUED, "y = alpha * x + y."},
    {"?dot", REAL, "DOT", "n" AT(dot) X Y QUEUED, "The sum of x[i] * y[i]."},
    {"?dotu", COMPLEX, "DOT", "n" AT(dot) X Y QUEUED, "The sum of x[i] * y[i]."},
    {"?dotc", COMPLEX, "DOT", "n" AT(dot) X Y QUEUED, "The sum of conj(x[i]) * y[i].", CONJUGATE},
    {"?nrm2", "S D Sc Dz H", "NRM2", "n" AT(nrm2) X QUEUED,
     "The Euclidean length of x. Of a complex result only the real part is written."},
    {"?asum", "S D Sc Dz H", "ASUM", "n" AT(asum) X QUEUED,
     "The sum of |re| + |im|. Of a complex result only the real part is written."},
    {"?sum", "S D Sc Dz H", "SUM", "n" AT(sum) X QUEUED, "The sum of x[i]."},
    {"i?amax", ALL, "IAMAX", "n" AT(imax) X QUEUED,
     "The first i with the largest |re| + |im|, as a cl_uint that counts from 0."},
    {"i?amin", ALL, "IAMIN", "n" AT(imin) X QUEUED, "Likewise, with the smallest."},
    {"i?max", ALL, "IMAX", "n" AT(imax) X QUEUED, "Likewise, with the largest real part."},
    {"i?min", ALL, "IMIN", "n" AT(imin) X QUEUED, "Likewise, with the smallest real part."},

    {"?gemv", ALL, "GEMV", "layout a_transpose m n alpha" A X "beta" Y QUEUED,
     "y = alpha * op(A) * x + beta * y, where A is m by n."},
    {"?gbmv", ALL, "GEMV", "layout a_transpose m n kl ku alpha" A X "beta" Y QUEUED,
     "gemv on a band, with kl diagonals below the main one and ku above.", BAND},
    {"?hemv", COMPLEX, "SYMV", "layout triangle n alpha" A X "beta" Y QUEUED,
     "y = alpha * A * x + beta * y, where A is Hermitian.", HERMITIAN},
    {"?hbmv", COMPLEX, "SYMV", "layout triangle n k alpha" A X "beta" Y QUEUED,
     "hemv on a band, with k diagonals on each side.", HERMITIAN | BAND},
    {"?hpmv", COMPLEX, "SYMV", "layout triangle n alpha" AP X "beta" Y QUEUED, "hemv on a packed triangle.",
     HERMITIAN | PACKED},
    {"?symv", REAL, "SYMV", "layout triangle n alpha" A X "beta" Y QUEUED,
     "y = alpha * A * x + beta * y, where A is symmetric."},
    {"?sbmv", REAL, "SYMV", "layout triangle n k alpha" A X "beta" Y QUEUED,
     "symv on a band, with k diagonals on each side.", BAND},
    {"?spmv", REAL, "SYMV", "layout triangle n alpha" AP X "beta" Y QUEUED, "symv on a packed triangle.", PACKED},
    {"?trmv", ALL, "TRMV", TRIANGULAR A X QUEUED, "x = op(A) * x, where A is triangular."},
    {"?tbmv", ALL, "TRMV", TRIANGULAR "k" A X QUEUED, "trmv on a band, with k diagonals beside the main one.", BAND},
    {"?tpmv", ALL, "TRMV", TRIANGULAR AP X QUEUED, "trmv on a packed triangle.", PACKED},
    {"?trsv", "S D C Z", "TRSV", TRIANGULAR A X QUEUED, "x = inverse(op(A)) * x, where A is triangular."},
    {"?tbsv", "S D C Z", "TRSV", TRIANGULAR "k" A X QUEUED, "trsv on a band, with k diagonals beside the main one.",
     BAND},
    {"?tpsv", "S D C Z", "TRSV", TRIANGULAR AP X QUEUED, "trsv on a packed triangle.", PACKED},
    {"?ger", REAL, "GER", "layout m n alpha" X Y A QUEUED, "A += alpha * x * y^T."},
    {"?geru", COMPLEX, "GER", "layout m n alpha" X Y A QUEUED, "A += alpha * x * y^T."},
    {"?gerc", COMPLEX, "GER", "layout m n alpha" X Y A QUEUED, "A += alpha * x * y^H.", CONJUGATE},
    {"?her", COMPLEX, "SYR", "layout triangle n alpha:1" X A QUEUED, "A += alpha * x * x^H, on one triangle.",
     HERMITIAN},
    {"?hpr", COMPLEX, "SYR", "layout triangle n alpha:1" X AP QUEUED, "her on a packed triangle.", HERMITIAN | PACKED},
    {"?her2", COMPLEX, "SYR2", "layout triangle n alpha" X Y A QUEUED,
     "A += alpha * x * y^H + conj(alpha) * y * x^H, on one triangle.", HERMITIAN},
    {"?hpr2", COMPLEX, "SYR2", "layout triangle n alpha" X Y AP QUEUED, "her2 on a packed triangle.",
     HERMITIAN | PACKED},
    {"?syr", REAL, "SYR", "layout triangle n alpha" X A QUEUED, "A += alpha * x * x^T, on one triangle."},
    {"?spr", REAL, "SYR", "layout triangle n alpha" X AP QUEUED, "syr on a packed triangle.", PACKED},
    {"?syr2", REAL, "SYR2", "layout triangle n alpha" X Y A QUEUED,
     "A += alpha * (x * y^T + y * x^T), on one triangle."},
    {"?spr2", REAL, "SYR2", "layout triangle n alpha" X Y AP QUEUED, "syr2 on a packed triangle.", PACKED},

    {"?gemm", ALL, "GEMM", PRODUCT "alpha" A B "beta" C QUEUED,
     "C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n.", .cpp = ""},
    {"?gemmWithTempBuffer", ALL, "GEMM", PRODUCT "alpha" A B "beta" C QUEUED " temp_buffer?",
     "C = alpha * op(A) * op(B) + beta * C, with the caller's workspace unless that is null.", .cpp = "Gemm"},
    {"?GemmTempBufferSize", ALL, "GEMM", PRODUCT "a_offset a_ld b_offset b_ld c_offset c_ld queue temp_buffer_size",
     "The bytes of workspace that such a gemm takes, which may be 0.", FACE_SIZE_QUERY},
    {"?symm", ALL, "SYMM", "layout side triangle m n alpha" A B "beta" C QUEUED,
     "C = alpha * A * B + beta * C, or with A on the right, where A is symmetric."},
    {"?hemm", COMPLEX, "SYMM", "layout side triangle m n alpha" A B "beta" C QUEUED, "symm with a Hermitian A.",
     HERMITIAN},
    {"?syrk", ALL, "SYRK", "layout triangle a_transpose n k alpha" A "beta" C QUEUED,
     "C = alpha * op(A) * op(A)^T + beta * C, on one triangle, where op(A) is n by k."},
    {"?herk", COMPLEX, "SYRK", "layout triangle a_transpose n k alpha:1" A "beta:1" C QUEUED,
     "syrk with conjugate transposes.", HERMITIAN},
    {"?syr2k", ALL, "SYR2K", "layout triangle ab_transpose n k alpha" A B "beta" C QUEUED,
     "C = P + P^T + beta * C, on one triangle, where P = alpha * op(A) * op(B)^T."},
    {"?her2k", COMPLEX, "SYR2K", "layout triangle ab_transpose n k alpha" A B "beta:1" C QUEUED,
     "syr2k with conjugate transposes.", HERMITIAN},
    {"?trmm", ALL, "TRMM", SIDED A B QUEUED, "B = alpha * op(A) * B, or with A on the right, where A is triangular."},
    {"?trsm", "S D C Z", "TRSM", SIDED A B QUEUED, "trmm with the inverse of op(A)."},

    {"?had", ALL, "HAD", "n alpha" X Y "beta" VECTOR(z) QUEUED, "z[i] = alpha * x[i] * y[i] + beta * z[i]."},
    {"?omatcopy", ALL, "OMATCOPY", "layout a_transpose m n alpha" A B QUEUED, "B = alpha * op(A), where A is m by n."},
    {"?im2col", ALL, "im2col", WINDOW AT(im) AT(col) QUEUED,
     "Unfolds im[channel][row][column] into col[channel][kernel row][kernel column][window]."},
    {"?col2im", ALL, "col2im", WINDOW AT(col) AT(im) QUEUED,
     "Adds each element of col to the pixel that im2col would take it from."},
    {"?convgemm", REAL, "convgemm", WINDOW "num_kernels batch_count" AT(im) AT(kernel) AT(result) QUEUED,
     "result[image][kernel][window] = the sum over the window and all channels of pixel times weight."},
    {"?axpyBatched", ALL, "AXPY", "n alphas" VECTORS(x) VECTORS(y) "batch_count" QUEUED,
     "axpy for each element of the host arrays.", FACE_BATCHED},
    {"?gemmBatched", ALL, "GEMM", PRODUCT "alphas" MATRICES(a) MATRICES(b) "betas" MATRICES(c) "batch_count" QUEUED,
     "gemm for each element of the host arrays.", FACE_BATCHED},
    {"?gemmStridedBatched", ALL, "GEMM", PRODUCT "alpha" A "a_stride" B "b_stride beta" C "c_stride batch_count" QUEUED,
     "gemm on matrices that lie a stride apart.", FACE_STRIDED},
    {NULL},
};

#define TUNER(kernel, extents, others) {kernel, ALL, "\"" kernel "\"" others, "queue " extents " fraction parameters"}

const api_family clblast_tuners[] = {
    TUNER("Xaxpy", "n", ""),
    TUNER("Xdot", "n", ""),
    TUNER("Xgemv", "m n", ", \"XgemvFast\", \"XgemvFastRot\""),
    TUNER("Xger", "m n", ""),
    TUNER("Xgemm", "m n k", ""),
    TUNER("XgemmDirect", "m n k", ""),
    TUNER("Copy", "m n", ""),
    TUNER("Pad", "m n", ""),
    TUNER("Transpose", "m n", ""),
    TUNER("Padtranspose", "m n", ""),
    TUNER("Invert", "m n k", ""),
    {NULL},
};
