/* The words that the rows of the families are made of. */
#include "api_table.h"

#include <stddef.h>

const api_family *const api_tables[] = {
    api_level1_families, api_level2_families,   api_level3_families,    api_gemm_families,
    api_matrix_families, api_transfer_families, api_versioned_families, NULL};

static const api_type untyped = {"void", NULL};
static const api_type f16 = {"rocblas_half", "f16_r"};
static const api_type bf16 = {"rocblas_bfloat16", "bf16_r"};
static const api_type f32 = {"float", "f32_r"};
static const api_type f64 = {"double", "f64_r"};
static const api_type c32 = {"rocblas_float_complex", "f32_c"};
static const api_type c64 = {"rocblas_double_complex", "f64_c"};

const api_precision api_precisions[] = {
    {"-", {&untyped, &untyped}}, {"h", {&f16, &f16}},    {"s", {&f32, &f32}},    {"d", {&f64, &f64}},
    {"c", {&c32, &f32}},         {"z", {&c64, &f64}},    {"bf", {&bf16, &bf16}}, {"cs", {&c32, &f32}},
    {"zd", {&c64, &f64}},        {"sc", {&c32, &f32}},   {"dz", {&c64, &f64}},   {"hsh", {&f16, &f32}},
    {"hss", {&f16, &f32}},       {"tst", {&bf16, &f32}}, {"tss", {&bf16, &f32}}, {NULL, {NULL, NULL}},
};

const api_parameter api_parameters[] = {
    {"handle", FIXED, "handle", .doc = "the device, stream and modes to use", .type = "rocblas_handle"},
    {"stream", FIXED, "stream", .doc = "the stream that orders the work", .type = "hipStream_t"},
    {"uplo", FIXED, "uplo", .doc = "which triangle is used", .type = "rocblas_fill"},
    {"side", FIXED, "side", .doc = "on which side of the product the square matrix stands", .type = "rocblas_side"},
    {"diag", FIXED, "diag", .doc = "whether A's diagonal is read, or taken to be all ones", .type = "rocblas_diagonal"},
    {"transA", FIXED, "a.operation", .doc = "op(A): A, its transpose or its conjugate transpose",
     .type = "rocblas_operation"},
    {"transB", FIXED, "b.operation", .doc = "op(B), likewise", .type = "rocblas_operation"},

    {"m", INTEGER, "m", .doc = "an extent, 0 or more"},
    {"n", INTEGER, "n", .doc = "an extent, 0 or more"},
    {"k", INTEGER, "k", .doc = "an extent, 0 or more"},
    {"kl", INTEGER, "kl", .doc = "the number of diagonals below the main one"},
    {"ku", INTEGER, "ku", .doc = "the number of diagonals above the main one"},
    {"band", INTEGER, "k", .doc = "the number of diagonals beside the main one", .spelling = "k"},
    {"rows", INTEGER, "m", .doc = "the number of rows"},
    {"cols", INTEGER, "n", .doc = "the number of columns"},
    {"elem_size", INTEGER, "element_bytes", .doc = "the bytes in one element"},
    {"batch_count", COUNT, "batch_count", .doc = "the number of problems"},

    {"alpha", SCALAR, "alpha", .doc = "a scalar, on the host or the device as the pointer mode says"},
    {"beta", SCALAR, "beta", .doc = "a scalar, likewise; where it is 0, what it scales is not read"},

    {"cosine", SCALAR, "alpha", .doc = "the cosine, where the pointer mode says", .spelling = "c"},
    {"sine", SCALAR, "beta", .doc = "the sine, likewise", .spelling = "s"},
    {"result", SCALAR, "result", .doc = "one value a problem, where the pointer mode says"},
    {"index", INDEX, "result", .doc = "one index a problem, from 1, where the pointer mode says", .spelling = "result"},

    {"A", OPERAND, "a", .doc = "a column-major matrix"},
    {"B", OPERAND, "b", .doc = "a column-major matrix"},
    {"C", OPERAND, "c", .doc = "a column-major matrix"},
    {"D", OPERAND, "d", .doc = "a column-major matrix"},
    {"AP", OPERAND, "a", .doc = "one triangle of a matrix, column after column with no gaps"},
    {"invA", OPERAND, "c", .doc = "the inverse, a column-major matrix"},
    {"x", OPERAND, "x", .doc = "a vector"},
    {"y", OPERAND, "y", .doc = "a vector"},
    {"band_lda", INTEGER, "a.step", .doc = "elements from one column of A to the next, at least its diagonals",
     .spelling = "lda"},
    {"ldinvA", INTEGER, "c.step", .doc = "elements from one column of invA to the next, at least n"},
    {"lda", INTEGER, "a.step", .doc = "elements from one column of A to the next, at least its rows"},
    {"ldb", INTEGER, "b.step", .doc = "elements from one column of B to the next, at least its rows"},
    {"ldc", INTEGER, "c.step", .doc = "elements from one column of C to the next, at least its rows"},
    {"ldd", INTEGER, "d.step", .doc = "elements from one column of D to the next, at least its rows"},
    {"incx", INTEGER, "x.step", .doc = "elements from one entry of x to the next"},
    {"incy", INTEGER, "y.step", .doc = "elements from one entry of y to the next"},
    {"stride_a", STRIDE, "a.stride", .doc = "elements from one A to the next"},
    {"stride_b", STRIDE, "b.stride", .doc = "elements from one B to the next"},
    {"stride_c", STRIDE, "c.stride", .doc = "elements from one C to the next"},
    {"stride_d", STRIDE, "d.stride", .doc = "elements from one D to the next"},
    {"stride_x", STRIDE, "x.stride", .doc = "elements from one x to the next"},
    {"stride_y", STRIDE, "y.stride", .doc = "elements from one y to the next"},
    {"stride_invA", STRIDE, "c.stride", .doc = "elements from one invA to the next"},
    {"row_stride_a", FIXED, "a.stride", .doc = "elements from one row of A to the next", .type = "rocblas_stride"},
    {"col_stride_a", FIXED, "a.step", .doc = "elements from one column of A to the next", .type = "rocblas_stride"},
    {"row_stride_b", FIXED, "b.stride", .doc = "elements from one row of B to the next", .type = "rocblas_stride"},
    {"col_stride_b", FIXED, "b.step", .doc = "elements from one column of B to the next", .type = "rocblas_stride"},
    {"row_stride_c", FIXED, "c.stride", .doc = "elements from one row of C to the next", .type = "rocblas_stride"},
    {"col_stride_c", FIXED, "c.step", .doc = "elements from one column of C to the next", .type = "rocblas_stride"},
    {"row_stride_d", FIXED, "d.stride", .doc = "elements from one row of D to the next", .type = "rocblas_stride"},
    {"col_stride_d", FIXED, "d.step", .doc = "elements from one column of D to the next", .type = "rocblas_stride"},

    {"givens_a", OPERAND, "a", .doc = "the entry to keep, which becomes r", .spelling = "a"},
    {"givens_b", OPERAND, "b", .doc = "the entry to clear; if real, it becomes z, which encodes c and s",
     .spelling = "b"},
    {"givens_c", OPERAND, "c", .doc = "the cosine", .spelling = "c"},
    {"givens_s", OPERAND, "d", .doc = "the sine", .spelling = "s"},
    {"stride_s", STRIDE, "d.stride", .doc = "elements from one s to the next"},
    {"d1", OPERAND, "a", .doc = "the squared scale of x1"},
    {"d2", OPERAND, "b", .doc = "the squared scale of y1"},
    {"x1", OPERAND, "x", .doc = "the entry to keep"},
    {"y1", OPERAND, "y", .doc = "the entry to clear"},
    {"param", OPERAND, "c", .doc = "five numbers: a flag that says which entries of H are implied, then H by columns"},
    {"stride_d1", STRIDE, "a.stride", .doc = "elements from one d1 to the next"},
    {"stride_d2", STRIDE, "b.stride", .doc = "elements from one d2 to the next"},
    {"stride_x1", STRIDE, "x.stride", .doc = "elements from one x1 to the next"},
    {"stride_y1", STRIDE, "y.stride", .doc = "elements from one y1 to the next"},
    {"stride_param", STRIDE, "c.stride", .doc = "elements from one param to the next"},

    {"x_type", FIXED, "x.type", .doc = "the type of x", .type = "rocblas_datatype"},
    {"y_type", FIXED, "y.type", .doc = "the type of y", .type = "rocblas_datatype"},
    {"alpha_type", FIXED, "alpha.type", .doc = "the type of alpha", .type = "rocblas_datatype"},
    {"cs_type", FIXED, "alpha.type", .doc = "the type of c and s", .type = "rocblas_datatype"},
    {"result_type", FIXED, "result.type", .doc = "the type of the result", .type = "rocblas_datatype"},
    {"execution_type", FIXED, "compute_type", .doc = "the type of the arithmetic", .type = "rocblas_datatype"},
    {"a_type", FIXED, "a.type", .doc = "the type of A", .type = "rocblas_datatype"},
    {"b_type", FIXED, "b.type", .doc = "the type of B", .type = "rocblas_datatype"},
    {"c_type", FIXED, "c.type", .doc = "the type of C", .type = "rocblas_datatype"},
    {"d_type", FIXED, "d.type", .doc = "the type of D", .type = "rocblas_datatype"},
    {"input_type", FIXED, "a.type", .doc = "the type of A and B", .type = "rocblas_datatype"},
    {"output_type", FIXED, "d.type", .doc = "the type of C and D", .type = "rocblas_datatype"},
    {"compute_type", FIXED, "compute_type", .doc = "the type of alpha and beta", .type = "rocblas_datatype"},
    {"fp8_compute_type", FIXED, "fp8_compute_type", .doc = "what A and B are rounded to before they are multiplied",
     .type = "rocblas_computetype", .spelling = "compute_type"},

    {"invA_size", INTEGER, "c.step", .doc = "the elements in invA"},
    {"geam_ex_op", FIXED, "geam_ex_op", .doc = "which product is formed", .type = "rocblas_geam_ex_operation"},
    {"algo", FIXED, "algo", .doc = "whether solution_index counts", .type = "rocblas_gemm_algo"},
    {"solution_index", FIXED, "solution_index", .doc = "the kernel to use, or 0 for the library's choice",
     .type = "int32_t"},
    {"flags", FIXED, "flags", .doc = "bits of rocblas_gemm_flags", .type = "uint32_t"},
    {"list_array", FIXED, "list_array", .doc = "receives the indices; NULL asks for their number",
     .type = "rocblas_int *"},
    {"list_size", FIXED, "list_size", .doc = "the room in list_array, or receives the number", .type = "rocblas_int *"},
    {.name = NULL},
};
