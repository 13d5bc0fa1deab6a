/* MAGMA's BLAS, whose routines take Fortran's arguments, by value, and then a queue. */
#include "magma_table.h"
#include "reference_table.h"

/* A twin is named magmablas_ in place of magma_. */
enum { TWIN = CROC_FIRST_FACE_TRAIT, INFO = CROC_FIRST_FACE_TRAIT << 1, TWIN_WITH_INFO = TWIN | INFO };

static const api_family families[] = {
    {"?axpy", "s d c z", "AXPY", "n alpha x incx y! incy queue", "y += alpha * x."},
    {"?scal", "s d c z", "SCAL", "n alpha x! incx queue", "x *= alpha."},
    {"?scal", "cs zd", "SCAL", "n alpha:1 x! incx queue"},
    {"?copy", "s d c z", "COPY", "n x incx y! incy queue", "y = x."},
    {"?swap", "s d c z", "SWAP", "n x! incx y! incy queue", "Exchanges x and y.", TWIN},
    {"?rot", "s d cs zd", "ROT", "n x! incx y! incy cosine:1 sine:1 queue", "Rotates x and y by a cosine and a sine."},
    {"?rot", "c z", "ROT", "n x! incx y! incy cosine:1 sine queue"},
    {"?rotm", "s d", "ROTM", "n x! incx y! incy param queue",
     "Applies a modified rotation, whose parameters are on the host."},
    {"?rotg", "s d", "ROTG", "a! b! c!:1 s! queue",
     "Makes the rotation that takes b to 0: the cosine c and the sine s. All are on the host."},
    {"?rotg", "c z", "ROTG", "a! b c!:1 s! queue"},
    {"?rotmg", "s d", "ROTMG", "d1! d2! x1! y1 param! queue",
     "Makes a modified rotation from d1, d2, x1 and y1. All are on the host."},
    {"?dot", "s d", "DOT", "n x incx y incy queue ->value:1", "Waits for the sum of x[i] * y[i]."},
    {"?dotu", "c z", "DOT", "n x incx y incy queue ->value", "Waits for the sum of x[i] * y[i]."},
    {"?dotc", "c z", "DOT", "n x incx y incy queue ->value", "Waits for the sum of conj(x[i]) * y[i].", CONJUGATE},
    {"?asum", "s d sc dz", "ASUM", "n x incx queue ->value:1", "Waits for the sum of |re| + |im|."},
    {"?nrm2", "s d sc dz", "NRM2", "n x incx queue ->value:1", "Waits for the Euclidean norm."},
    {"i?amax", "s d c z", "IAMAX", "n x incx queue ->index",
     "Waits for the place, from 1, of the first largest |re| + |im|."},
    {"i?amin", "s d c z", "IAMIN", "n x incx queue ->index",
     "Waits for the place, from 1, of the first smallest |re| + |im|."},

    {"?gemv", "s d c z", "GEMV", "trans m n alpha a lda x incx beta y! incy queue", "y = alpha * op(A) * x + beta * y.",
     TWIN},
    {"?symv", "s d c z", "SYMV", "uplo n alpha a lda x incx beta y! incy queue",
     "y = alpha * A * x + beta * y, for a symmetric A.", TWIN_WITH_INFO},
    {"?hemv", "c z", "SYMV", "uplo n alpha a lda x incx beta y! incy queue",
     "y = alpha * A * x + beta * y, for a Hermitian A.", HERMITIAN | TWIN_WITH_INFO},
    {"?trmv", "s d c z", "TRMV", "uplo trans diag n a lda x! incx queue", "x = op(A) * x, for a triangular A.", TWIN},
    {"?trsv", "s d c z", "TRSV", "uplo trans diag n a lda x! incx queue", "x = inverse(op(A)) * x, for a triangular A.",
     TWIN},
    {"?ger", "s d", "GER", "m n alpha x incx y incy a! lda queue", "A += alpha * x * y^T."},
    {"?geru", "c z", "GER", "m n alpha x incx y incy a! lda queue", "A += alpha * x * y^T."},
    {"?gerc", "c z", "GER", "m n alpha x incx y incy a! lda queue", "A += alpha * x * y^H.", CONJUGATE},
    {"?syr", "s d c z", "SYR", "uplo n alpha x incx a! lda queue", "A += alpha * x * x^T, in one triangle."},
    {"?her", "c z", "SYR", "uplo n alpha:1 x incx a! lda queue", "A += alpha * x * x^H, in one triangle.", HERMITIAN},
    {"?syr2", "s d c z", "SYR2", "uplo n alpha x incx y incy a! lda queue",
     "A += alpha * x * y^T and its transpose, in one triangle."},
    {"?her2", "c z", "SYR2", "uplo n alpha x incx y incy a! lda queue",
     "A += alpha * x * y^H and its conjugate transpose, in one triangle.", HERMITIAN},

    {"?gemm", "s d c z", "GEMM", "trans trans_b m n k alpha a lda b ldb beta c! ldc queue",
     "C = alpha * op(A) * op(B) + beta * C.", TWIN},
    {"?symm", "s d c z", "SYMM", "side uplo m n alpha a lda b ldb beta c! ldc queue",
     "C = alpha * (A * B or B * A) + beta * C, for a symmetric A.", TWIN},
    {"?hemm", "c z", "SYMM", "side uplo m n alpha a lda b ldb beta c! ldc queue",
     "C = alpha * (A * B or B * A) + beta * C, for a Hermitian A.", HERMITIAN | TWIN},
    {"?syrk", "s d c z", "SYRK", "uplo trans n k alpha a lda beta c! ldc queue",
     "C = alpha * op(A) * op(A)^T + beta * C, in one triangle.", TWIN},
    {"?herk", "c z", "SYRK", "uplo trans n k alpha:1 a lda beta:1 c! ldc queue",
     "C = alpha * op(A) * op(A)^H + beta * C, in one triangle.", HERMITIAN | TWIN},
    {"?syr2k", "s d c z", "SYR2K", "uplo trans n k alpha a lda b ldb beta c! ldc queue",
     "C = alpha * op(A) * op(B)^T + its transpose + beta * C, in one triangle.", TWIN},
    {"?her2k", "c z", "SYR2K", "uplo trans n k alpha a lda b ldb beta:1 c! ldc queue",
     "C = alpha * op(A) * op(B)^H + its conjugate transpose + beta * C, in one triangle.", HERMITIAN | TWIN},
    {"?trmm", "s d c z", "TRMM", "side uplo trans diag m n alpha a lda b! ldb queue",
     "B = alpha * (op(A) * B or B * op(A)), for a triangular A.", TWIN},
    {"?trsm", "s d c z", "TRSM", "side uplo trans diag m n alpha a lda b! ldb queue",
     "Solves op(A) * X or X * op(A) = alpha * B in place, for a triangular A.", TWIN},
    {NULL},
};

static const api_parameter vocabulary[] = {
    {"queue", .type = "magma_queue_t"},
    {"->index", RETURNED, .type = "magma_int_t"},
    {NULL},
};

static const api_parameter kinds[API_KIND_COUNT] = {
    [OPTION] = {.type = "magma_@if name=trans_b@trans@else@@name@@end@_t",
                .reading = "call.@member@ = (unsigned)@name@;"},
    [INTEGER] = {.type = "magma_int_t", .reading = BY_VALUE},
    [SCALAR] = {.type = "@element@", .reading = SCALAR_AT("&@name@")},
    [OPERAND] = {.type = "@const@@element@ *", .reading = OPERAND_AT("@name@")},
};

const api_type magma_types[UNTYPED + 1] = {[CROC_F32] = {"float"},
                                           [CROC_F64] = {"double"},
                                           [CROC_C32] = {"magmaFloatComplex"},
                                           [CROC_C64] = {"magmaDoubleComplex"},
                                           [CROC_I32] = {"magma_int_t"}};

const api_face magma_blas_face = {"magma_blas",
                                  "magma_",
                                  (const api_family *const[]){families, NULL},
                                  {vocabulary, reference_vocabulary},
                                  kinds,
                                  magma_types,
                                  "void",
                                  .traits = (const api_trait[]){{"has_twin", TWIN}, {"twin_gives_info", INFO}, {NULL}}};
