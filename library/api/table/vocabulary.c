/* The words that the rows of families.c are made of. */
#include "api_table.h"

#include <stddef.h>

static const api_type untyped = {"void", NULL};
static const api_type f16 = {"rocblas_half", "f16_r"};
static const api_type f32 = {"float", "f32_r"};
static const api_type f64 = {"double", "f64_r"};
static const api_type c32 = {"rocblas_float_complex", "f32_c"};
static const api_type c64 = {"rocblas_double_complex", "f64_c"};

const api_precision api_precisions[] = {
    {"-", {&untyped, &untyped}}, {"h", {&f16, &f16}}, {"s", {&f32, &f32}},  {"d", {&f64, &f64}},
    {"c", {&c32, &f32}},         {"z", {&c64, &f64}}, {NULL, {NULL, NULL}},
};

const api_parameter api_parameters[] = {
    {"handle", FIXED, "handle", .doc = "the device, stream and modes to use", .type = "rocblas_handle"},
    {"stream", FIXED, "stream", .doc = "the stream that orders the work", .type = "hipStream_t"},
    {"uplo", FIXED, "uplo", .doc = "which triangle is used", .type = "rocblas_fill"},
    {"transA", FIXED, "a.operation", .doc = "op(A): A, its transpose or its conjugate transpose",
     .type = "rocblas_operation"},
    {"transB", FIXED, "b.operation", .doc = "op(B), likewise", .type = "rocblas_operation"},

    {"m", INTEGER, "m", .doc = "an extent, 0 or more"},
    {"n", INTEGER, "n", .doc = "an extent, 0 or more"},
    {"k", INTEGER, "k", .doc = "an extent, 0 or more"},
    {"rows", INTEGER, "m", .doc = "the number of rows"},
    {"cols", INTEGER, "n", .doc = "the number of columns"},
    {"elem_size", INTEGER, "element_bytes", .doc = "the bytes in one element"},
    {"batch_count", COUNT, "batch_count", .doc = "the number of problems"},

    {"alpha", SCALAR, "alpha", .doc = "a scalar, on the host or the device as the pointer mode says"},
    {"beta", SCALAR, "beta", .doc = "a scalar, likewise; where it is 0, what it scales is not read"},

    {"A", OPERAND, "a", .doc = "a column-major matrix"},
    {"B", OPERAND, "b", .doc = "a column-major matrix"},
    {"C", OPERAND, "c", .doc = "a column-major matrix"},
    {"D", OPERAND, "d", .doc = "a column-major matrix"},
    {"x", OPERAND, "x", .doc = "a vector"},
    {"y", OPERAND, "y", .doc = "a vector"},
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

    {"a_type", FIXED, "a.type", .doc = "the type of A", .type = "rocblas_datatype"},
    {"b_type", FIXED, "b.type", .doc = "the type of B", .type = "rocblas_datatype"},
    {"c_type", FIXED, "c.type", .doc = "the type of C", .type = "rocblas_datatype"},
    {"d_type", FIXED, "d.type", .doc = "the type of D", .type = "rocblas_datatype"},
    {"input_type", FIXED, "a.type", .doc = "the type of A and B", .type = "rocblas_datatype"},
    {"output_type", FIXED, "d.type", .doc = "the type of C and D", .type = "rocblas_datatype"},
    {"compute_type", FIXED, "compute_type", .doc = "the type of alpha and beta", .type = "rocblas_datatype"},
    {"fp8_compute_type", FIXED, "fp8_compute_type", .doc = "what A and B are rounded to before they are multiplied",
     .type = "rocblas_computetype", .spelling = "compute_type"},

    {"algo", FIXED, "algo", .doc = "whether solution_index counts", .type = "rocblas_gemm_algo"},
    {"solution_index", FIXED, "solution_index", .doc = "the kernel to use, or 0 for the library's choice",
     .type = "int32_t"},
    {"flags", FIXED, "flags", .doc = "bits of rocblas_gemm_flags", .type = "uint32_t"},
    {"list_array", FIXED, "list_array", .doc = "receives the indices; NULL asks for their number",
     .type = "rocblas_int *"},
    {"list_size", FIXED, "list_size", .doc = "the room in list_array, or receives the number", .type = "rocblas_int *"},
    {.name = NULL},
};
