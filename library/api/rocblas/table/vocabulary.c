/* The words that the rows of the families are made of. Their members are croc_call's, and each check is a
 * croc_parameter_kind. */
#include "rocblas_table.h"

const api_type rocblas_types[] = {[CROC_F16] = {"rocblas_half", "f16_r"},
                                  [CROC_BF16] = {"rocblas_bfloat16", "bf16_r"},
                                  [CROC_F32] = {"float", "f32_r"},
                                  [CROC_F64] = {"double", "f64_r"},
                                  [CROC_C32] = {"rocblas_float_complex", "f32_c"},
                                  [CROC_C64] = {"rocblas_double_complex", "f64_c"},
                                  [UNTYPED] = {"void"}};

#define ASSIGNED .reading = "call.@member@ = @name@;"
#define POINTED_AT                                                                                                     \
    .reading =                                                                                                         \
        "call.@member@.pointer = @name@;@if datatype@ call.@member@.type = CROC_DATATYPE(variant, @is_second@);@end@"

/* Where the types are arguments, an array of pointers is a plain void *. */
const api_parameter rocblas_kinds[API_KIND_COUNT] = {
    [FIXED] = {.check = "WORD", ASSIGNED},
    [INTEGER] = {.type = ROCBLAS_INTEGER, .check = "INTEGER", ASSIGNED},
    [STRIDE] = {.type = "rocblas_stride", .check = "STRIDE", ASSIGNED},
    [COUNT] = {.type = ROCBLAS_INTEGER, .check = "COUNT", ASSIGNED},
    [SCALAR] = {.type = "@const@@element@ *", .check = "SCALAR", POINTED_AT},
    [INDEX] = {.type = ROCBLAS_INTEGER " *", .check = "SCALAR", POINTED_AT},
    [OPERAND] = {.type = "@const@@element@ *@if is_batched@@if datatype@const *@end@@end@",
                 .check = "OPERAND",
                 POINTED_AT},
    [POINTER_ARRAY] = {.type = "@const@@element@ *const *", ASSIGNED},
};

/* clang-format off */
#define BATCH_AND_TYPE(X, x) \
    {"stride_" x, STRIDE, x ".stride", "elements from one " X " to the next"}, \
    {x "_type", FIXED, x ".type", "the type of " X, "rocblas_datatype", "TYPE"}
#define VECTOR(x) \
    {x, OPERAND, x, "a vector"}, BATCH_AND_TYPE(x, x), \
    {"inc" x, INTEGER, x ".inc", "elements from one entry of " x " to the next"}
#define MATRIX(X, x) \
    {X, OPERAND, x, "a column-major matrix"}, BATCH_AND_TYPE(X, x), \
    {"ld" x, INTEGER, x ".ld", "elements from one column of " X " to the next, at least its rows"}, \
    {"row_stride_" x, FIXED, x ".stride", "elements from one row of " X " to the next", "rocblas_stride", "INTEGER"}, \
    {"col_stride_" x, FIXED, x ".ld", "elements from one column of " X " to the next", "rocblas_stride", "INTEGER"}
/* clang-format on */

const api_parameter rocblas_vocabulary[] = {
    {"handle", FIXED, "handle", "the device, stream and modes to use", "rocblas_handle", "POINTER"},
    {"stream", FIXED, "stream", "the stream that orders the work", "hipStream_t", "POINTER"},
    {"uplo", FIXED, "uplo", "which triangle is used", "rocblas_fill", "LETTER"},
    {"side", FIXED, "side", "on which side of the product the square matrix stands", "rocblas_side", "LETTER"},
    {"diag", FIXED, "diag", "whether A's diagonal is read, or taken to be all ones", "rocblas_diagonal", "LETTER"},
    {"transA", FIXED, "a.operation", "op(A): A, its transpose or its conjugate transpose", "rocblas_operation",
     "LETTER"},
    {"transB", FIXED, "b.operation", "op(B), likewise", "rocblas_operation", "LETTER"},

    {"m", INTEGER, "m", "an extent, 0 or more"},
    {"n", INTEGER, "n", "an extent, 0 or more"},
    {"k", INTEGER, "k", "an extent, 0 or more"},
    {"kl", INTEGER, "kl", "the number of diagonals below the main one"},
    {"ku", INTEGER, "ku", "the number of diagonals above the main one"},
    {"band", INTEGER, "k", "the number of diagonals beside the main one", .spelling = "k"},
    {"rows", INTEGER, "m", "the number of rows"},
    {"cols", INTEGER, "n", "the number of columns"},
    {"elem_size", INTEGER, "element_bytes", "the bytes in one element"},
    {"batch_count", COUNT, "batch_count", "the number of problems"},

    {"alpha", SCALAR, "alpha", "a scalar, on the host or the device as the pointer mode says"},
    {"beta", SCALAR, "beta", "a scalar, likewise; where it is 0, what it scales is not read"},

    {"cosine", SCALAR, "alpha", "the cosine, where the pointer mode says", .spelling = "c"},
    {"sine", SCALAR, "beta", "the sine, likewise", .spelling = "s"},
    {"result", SCALAR, "result", "one value a problem, where the pointer mode says"},
    {"index", INDEX, "result", "one index a problem, from 1, where the pointer mode says", .spelling = "result"},

    MATRIX("A", "a"),
    MATRIX("B", "b"),
    MATRIX("C", "c"),
    MATRIX("D", "d"),
    VECTOR("x"),
    VECTOR("y"),
    {"AP", OPERAND, "a", "one triangle of a matrix, column after column with no gaps"},
    {"invA", OPERAND, "c", "the inverse, a column-major matrix"},
    {"band_lda", INTEGER, "a.ld", "elements from one column of A to the next, at least its diagonals",
     .spelling = "lda"},
    {"ldinvA", INTEGER, "c.ld", "elements from one column of invA to the next, at least n"},
    {"stride_invA", STRIDE, "c.stride", "elements from one invA to the next"},

    {"givens_a", OPERAND, "a", "the entry to keep, which becomes r", .spelling = "a"},
    {"givens_b", OPERAND, "b", "the entry to clear; if real, it becomes z, which encodes c and s", .spelling = "b"},
    {"givens_c", OPERAND, "c", "the cosine", .spelling = "c"},
    {"givens_s", OPERAND, "d", "the sine", .spelling = "s"},
    {"stride_s", STRIDE, "d.stride", "elements from one s to the next"},
    {"d1", OPERAND, "a", "the squared scale of x1"},
    {"d2", OPERAND, "b", "the squared scale of y1"},
    {"x1", OPERAND, "x", "the entry to keep"},
    {"y1", OPERAND, "y", "the entry to clear"},
    {"param", OPERAND, "c", "five numbers: a flag that says which entries of H are implied, then H by columns"},
    {"stride_d1", STRIDE, "a.stride", "elements from one d1 to the next"},
    {"stride_d2", STRIDE, "b.stride", "elements from one d2 to the next"},
    {"stride_x1", STRIDE, "x.stride", "elements from one x1 to the next"},
    {"stride_y1", STRIDE, "y.stride", "elements from one y1 to the next"},
    {"stride_param", STRIDE, "c.stride", "elements from one param to the next"},

    {"alpha_type", FIXED, "alpha.type", "the type of alpha", "rocblas_datatype", "TYPE"},
    {"cs_type", FIXED, "alpha.type", "the type of c and s", "rocblas_datatype", "TYPE"},
    {"result_type", FIXED, "result.type", "the type of the result", "rocblas_datatype", "TYPE"},
    {"execution_type", FIXED, "compute_type", "the type of the arithmetic", "rocblas_datatype", "TYPE"},
    {"input_type", FIXED, "a.type", "the type of A and B", "rocblas_datatype", "TYPE"},
    {"output_type", FIXED, "d.type", "the type of C and D", "rocblas_datatype", "TYPE"},
    {"compute_type", FIXED, "compute_type", "the type of alpha and beta", "rocblas_datatype", "TYPE"},
    {"fp8_compute_type", FIXED, "fp8_compute_type", "what A and B are rounded to before they are multiplied",
     "rocblas_computetype", "TYPE", .spelling = "compute_type"},

    {"invA_size", INTEGER, "c.ld", "the elements in invA"},
    {"geam_ex_op", FIXED, "geam_ex_op", "which product is formed", "rocblas_geam_ex_operation"},
    {"algo", FIXED, "algo", "whether solution_index counts", "rocblas_gemm_algo"},
    {"solution_index", FIXED, "solution_index", "the kernel to use, or 0 for the library's choice", "int32_t"},
    {"flags", FIXED, "flags", "bits of rocblas_gemm_flags", "uint32_t"},
    {"list_array", FIXED, "list_array", "receives the indices; NULL asks for their number", "rocblas_int *", "POINTER"},
    {"list_size", FIXED, "list_size", "the room in list_array, or receives the number", "rocblas_int *", "POINTER"},
    {NULL},
};

static const api_family *const tables[] = {rocblas_level1_families, rocblas_level2_families, rocblas_level3_families,
                                           rocblas_transfer_families, NULL};

const api_face rocblas_face = {"rocblas",
                               "rocblas_",
                               tables,
                               {rocblas_vocabulary},
                               rocblas_kinds,
                               rocblas_types,
                               "rocblas_status",
                               .forms = EVERY_FORM,
                               .sonames_with_64 = SINCE_SO_4,
                               .traits = (const api_trait[]){{"has_scalar_strides", CROC_STRIDES_SCALARS}, {NULL}}};
