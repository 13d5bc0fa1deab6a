/* The Fortran BLAS and CBLAS as data: the same rows in two spellings. */
#include "reference_table.h"

/* Beside those that every face of the reference BLAS has. */
static const api_family families[] = {
    {"?dot", "ds", "DOT", "n x incx y incy ->value:1"},
    {"s?dot", "ds", "DOT", "n sb x incx y incy ->sum_and_sb:1"},
    {"?gbmv", "s d c z", "GEMV", "layout trans m n kl ku alpha a lda x incx beta y! incy", .traits = BAND},
    {"?sbmv", "s d", "SYMV", "layout uplo n k alpha a lda x incx beta y! incy", .traits = BAND},
    {"?spmv", "s d", "SYMV", "layout uplo n alpha a x incx beta y! incy", .traits = PACKED},
    {"?hbmv", "c z", "SYMV", "layout uplo n k alpha a lda x incx beta y! incy", .traits = HERMITIAN | BAND},
    {"?hpmv", "c z", "SYMV", "layout uplo n alpha a x incx beta y! incy", .traits = HERMITIAN | PACKED},
    {"?tbmv", "s d c z", "TRMV", "layout uplo trans diag n k a lda x! incx", .traits = BAND},
    {"?tpmv", "s d c z", "TRMV", "layout uplo trans diag n a x! incx", .traits = PACKED},
    {"?tbsv", "s d c z", "TRSV", "layout uplo trans diag n k a lda x! incx", .traits = BAND},
    {"?tpsv", "s d c z", "TRSV", "layout uplo trans diag n a x! incx", .traits = PACKED},
    {"?spr", "s d", "SYR", "layout uplo n alpha x incx a!", .traits = PACKED},
    {"?hpr", "c z", "SYR", "layout uplo n alpha:1 x incx a!", .traits = HERMITIAN | PACKED},
    {"?spr2", "s d", "SYR2", "layout uplo n alpha x incx y incy a!", .traits = PACKED},
    {"?hpr2", "c z", "SYR2", "layout uplo n alpha x incx y incy a!", .traits = HERMITIAN | PACKED},
    {"?gemmtr", "s d c z", "GEMMT", "layout uplo trans trans_b n k alpha a lda b ldb beta c! ldc"},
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

static const api_family *const tables[] = {reference_families, families, NULL};

const api_face fortran_face = {"fortran",     "",    tables, {fortran_vocabulary, reference_vocabulary},
                               fortran_kinds, types, "void"};
const api_face cblas_face = {"cblas",     "cblas_", tables, {cblas_vocabulary, reference_vocabulary},
                             cblas_kinds, types,    "void"};
