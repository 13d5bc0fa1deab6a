/* MAGMA's BLAS, whose routines take Fortran's arguments, by value, and then a queue. */
#include "magma_table.h"
#include "reference_table.h"
#include "template.h"

/* Beside the reference BLAS's. */
static const api_family families[] = {
    {"?rot", "c z", "ROT", "n x! incx y! incy cosine:1 sine", "Rotates x and y by a cosine and a sine."},
    {"i?amin", "s d c z", "IAMIN", "n x incx ->index", "The place, from 1, of the first smallest |re| + |im|."},
    {"?symv", "c z", "SYMV", "uplo n alpha a lda x incx beta y! incy",
     "y = alpha * A * x + beta * y, for a symmetric A."},
    {"?syr", "c z", "SYR", "uplo n alpha x incx a! lda", "A += alpha * x * x^T, in one triangle."},
    {"?syr2", "c z", "SYR2", "uplo n alpha x incx y incy a! lda",
     "A += alpha * x * y^T and its transpose, in one triangle."},
    {NULL},
};

static const api_parameter vocabulary[] = {
    {"layout", OMITTED},
    {"sub", OMITTED},
    {"->complex", RETURNED, .type = "@element@"},
    {"->index", RETURNED, .type = "magma_int_t"},
    {NULL},
};

/* A twin is named magmablas_ in place of magma_. */
static void bind_queue_and_twin(const api_entry *entry, const api_argument *argument) {
    (void)entry;
    if (!argument) {
        api_bind("parameters", "@for parameter@@comma@@declaration@@end@, magma_queue_t queue");
        api_bind("has_twin", "@if core=SWAP|GEMV|SYMV|TRMV|TRSV|GEMM|SYMM|SYRK|SYR2K|TRMM|TRSM@1@end@");
        api_bind("twin_gives_info", "@if core=SYMV@1@end@");
    }
}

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
                                  (const api_family *const[]){reference_families, families, NULL},
                                  {vocabulary, reference_vocabulary},
                                  kinds,
                                  magma_types,
                                  "void",
                                  .bind = bind_queue_and_twin};
