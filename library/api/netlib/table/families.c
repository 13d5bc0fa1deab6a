/* The Fortran BLAS and CBLAS as data: the same rows in two spellings. */
#include "reference_table.h"

static const api_family families[] = {
    {"?axpy", "s d c z", "AXPY", "n alpha x incx y! incy"},
    {"?scal", "s d c z", "SCAL", "n alpha x! incx"},
    {"?scal", "cs zd", "SCAL", "n alpha:1 x! incx"},
    {"?copy", "s d c z", "COPY", "n x incx y! incy"},
    {"?swap", "s d c z", "SWAP", "n x! incx y! incy"},
    {"?rot", "s d cs zd", "ROT", "n x! incx y! incy cosine:1 sine:1"},
    {"?rotm", "s d", "ROTM", "n x! incx y! incy param"},
    {"?rotg", "s d", "ROTG", "a! b! c!:1 s!"},
    {"?rotg", "c z", "ROTG", "a! b c!:1 s!"},
    {"?rotmg", "s d", "ROTMG", "d1! d2! x1! y1 param!"},
    {"?dot", "s d ds", "DOT", "n x incx y incy ->value:1"},
    {"s?dot", "ds", "DOT", "n sb x incx y incy ->sum_and_sb:1"},
    {"?dotu", "c z", "DOT", "n x incx y incy sub ->complex"},
    {"?dotc", "c z", "DOT", "n x incx y incy sub ->complex", .traits = CONJUGATE},
    {"?asum", "s d sc dz", "ASUM", "n x incx ->value:1"},
    {"?nrm2", "s d sc dz", "NRM2", "n x incx ->value:1"},
    {"i?amax", "s d c z", "IAMAX", "n x incx ->index"},

    {"?gemv", "s d c z", "GEMV", "layout trans m n alpha a lda x incx beta y! incy"},
    {"?gbmv", "s d c z", "GEMV", "layout trans m n kl ku alpha a lda x incx beta y! incy", .traits = BAND},
    {"?symv", "s d", "SYMV", "layout uplo n alpha a lda x incx beta y! incy"},
    {"?sbmv", "s d", "SYMV", "layout uplo n k alpha a lda x incx beta y! incy", .traits = BAND},
    {"?spmv", "s d", "SYMV", "layout uplo n alpha a x incx beta y! incy", .traits = PACKED},
    {"?hemv", "c z", "SYMV", "layout uplo n alpha a lda x incx beta y! incy", .traits = HERMITIAN},
    {"?hbmv", "c z", "SYMV", "layout uplo n k alpha a lda x incx beta y! incy", .traits = HERMITIAN | BAND},
    {"?hpmv", "c z", "SYMV", "layout uplo n alpha a x incx beta y! incy", .traits = HERMITIAN | PACKED},
    {"?trmv", "s d c z", "TRMV", "layout uplo trans diag n a lda x! incx"},
    {"?tbmv", "s d c z", "TRMV", "layout uplo trans diag n k a lda x! incx", .traits = BAND},
    {"?tpmv", "s d c z", "TRMV", "layout uplo trans diag n a x! incx", .traits = PACKED},
    {"?trsv", "s d c z", "TRSV", "layout uplo trans diag n a lda x! incx"},
    {"?tbsv", "s d c z", "TRSV", "layout uplo trans diag n k a lda x! incx", .traits = BAND},
    {"?tpsv", "s d c z", "TRSV", "layout uplo trans diag n a x! incx", .traits = PACKED},
    {"?ger", "s d", "GER", "layout m n alpha x incx y incy a! lda"},
    {"?geru", "c z", "GER", "layout m n alpha x incx y incy a! lda"},
    {"?gerc", "c z", "GER", "layout m n alpha x incx y incy a! lda", .traits = CONJUGATE},
    {"?syr", "s d", "SYR", "layout uplo n alpha x incx a! lda"},
    {"?spr", "s d", "SYR", "layout uplo n alpha x incx a!", .traits = PACKED},
    {"?her", "c z", "SYR", "layout uplo n alpha:1 x incx a! lda", .traits = HERMITIAN},
    {"?hpr", "c z", "SYR", "layout uplo n alpha:1 x incx a!", .traits = HERMITIAN | PACKED},
    {"?syr2", "s d", "SYR2", "layout uplo n alpha x incx y incy a! lda"},
    {"?spr2", "s d", "SYR2", "layout uplo n alpha x incx y incy a!", .traits = PACKED},
    {"?her2", "c z", "SYR2", "layout uplo n alpha x incx y incy a! lda", .traits = HERMITIAN},
    {"?hpr2", "c z", "SYR2", "layout uplo n alpha x incx y incy a!", .traits = HERMITIAN | PACKED},

    {"?gemm", "s d c z", "GEMM", "layout trans trans_b m n k alpha a lda b ldb beta c! ldc"},
    {"?gemmtr", "s d c z", "GEMMT", "layout uplo trans trans_b n k alpha a lda b ldb beta c! ldc"},
    {"?symm", "s d c z", "SYMM", "layout side uplo m n alpha a lda b ldb beta c! ldc"},
    {"?hemm", "c z", "SYMM", "layout side uplo m n alpha a lda b ldb beta c! ldc", .traits = HERMITIAN},
    {"?syrk", "s d c z", "SYRK", "layout uplo trans n k alpha a lda beta c! ldc"},
    {"?herk", "c z", "SYRK", "layout uplo trans n k alpha:1 a lda beta:1 c! ldc", .traits = HERMITIAN},
    {"?syr2k", "s d c z", "SYR2K", "layout uplo trans n k alpha a lda b ldb beta c! ldc"},
    {"?her2k", "c z", "SYR2K", "layout uplo trans n k alpha a lda b ldb beta:1 c! ldc", .traits = HERMITIAN},
    {"?trmm", "s d c z", "TRMM", "layout side uplo trans diag m n alpha a lda b! ldb"},
    {"?trsm", "s d c z", "TRSM", "layout side uplo trans diag m n alpha a lda b! ldb"},
    {NULL},
};

static const api_parameter fortran_vocabulary[] = {
    {"layout", OMITTED},
    {"sub", OMITTED},
    {"sb", .type = "const float *"},
    {"->sum_and_sb", RETURNED, .type = "float", .reading = "return (float)(result + *sb);"},
    {"->complex", RETURNED, .type = "@element@"},
    {"->index", RETURNED, .type = "int"},
    {NULL},
};

static const api_parameter fortran_kinds[API_KIND_COUNT] = {
    [OPTION] = {.type = "const char *", .reading = "call.@member@ = netlib_option(@check@, *@name@);"},
    [INTEGER] = {.type = "const int *", .reading = "call.@member@ = *@name@;"},
    [SCALAR] = {.type = "const @element@ *", .reading = SCALAR_AT("@name@")},
    [OPERAND] = {.type = "@const@@element@ *", .reading = OPERAND_AT("@name@")},
    [RETURNED] = {.reading = "return result;"},
};

/* CBLAS gives a complex value through one more argument, and counts an index from 0. */
static const api_parameter cblas_vocabulary[] = {
    {"layout", OPTION, "order"},
    {"sub", .type = "@element@ *"},
    {"sb", .type = "float"},
    {"y1", OPERAND, "y", .type = "@element@", .reading = OPERAND_AT("&y1")},
    {"->sum_and_sb", RETURNED, .type = "float", .reading = "return (float)(result + sb);"},
    {"->complex", RETURNED, .type = "void", .reading = "*sub = result;"},
    {"->index", RETURNED, .type = "size_t", .reading = "return result > 0 ? (size_t)result - 1 : 0;"},
    {NULL},
};

static const api_parameter cblas_kinds[API_KIND_COUNT] = {
    [OPTION] = {.type = "int", .reading = "call.@member@ = (unsigned)@name@;"},
    [INTEGER] = {.type = "int", .reading = BY_VALUE},
    [SCALAR] = {.type = "const @element@@if is_complex@ *@end@", .reading = SCALAR_AT("@if !is_complex@&@end@@name@")},
    [OPERAND] = {.type = "@const@@element@ *", .reading = OPERAND_AT("@name@")},
    [RETURNED] = {.reading = "return result;"},
};

static const api_type types[UNTYPED + 1] = {
    [CROC_F32] = {"float"}, [CROC_F64] = {"double"}, [CROC_C32] = {"float _Complex"}, [CROC_C64] = {"double _Complex"}};

static const api_family *const tables[] = {families, NULL};

const api_face fortran_face = {"fortran",     "",    tables, {fortran_vocabulary, reference_vocabulary},
                               fortran_kinds, types, "void"};
const api_face cblas_face = {"cblas",     "cblas_", tables, {cblas_vocabulary, reference_vocabulary},
                             cblas_kinds, types,    "void"};
