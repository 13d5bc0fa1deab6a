/* The C++ function templates that rocSOLVER imports from rocBLAS. Each instance becomes a C function under its symbol.
 *
 * Types are spelt as the Itanium C++ ABI mangles them, without substitutions: P is a pointer, K const, T_ the first
 * template parameter and T0_ the second. `cpp` has the template's arguments: numbers, and the names in mangle.c. A
 * function without a core sizes workspace. */
#include "mangle.h"
#include "rocblas_table.h"

enum { BOTH = STRIDED | BATCHED };

/* Each takes the marks that a row gives its operands and scalars. "_" is a parameter that is not used. */
#define A(marks) " A" marks " offset_a lda stride_a "
#define B(marks) " B" marks " offset_b ldb stride_b "
#define C(marks) " C" marks " offset_c ldc stride_c "
#define X(marks) " x" marks " offset_x incx stride_x "
#define Y(marks) " y" marks " offset_y incy stride_y "
#define DOT(in, result, work) "handle n" X(in) Y(in) "batch_count result" result " _" work
#define GEMV(scalar, in, out, work)                                                                                    \
    " alpha" scalar " stride_alpha" A(in) X(in) "beta" scalar " stride_beta" Y("!" out) "batch_count _" work
#define GER(scalar, in, out) "handle m n alpha" scalar " stride_alpha" X(in) Y(in) A("!" out) "batch_count"
#define SYR2(scalar, in, out) "handle uplo n alpha" scalar X(in) Y(in) "A!" out " lda offset_a stride_a batch_count"
#define GEMM(alpha, in, beta, out) " alpha" alpha A(in) B(in) "beta" beta C("!" out) "batch_count"
#define SYRK(scalar, in, out) "handle uplo transA n k alpha" scalar A(in) "beta" scalar C("!" out) "batch_count"
#define TRIANGLE "handle side uplo transA diag m n "
#define TRMM(scalar, in, out) TRIANGLE "alpha" scalar " stride_alpha" A(in) B(in) C("!" out) "batch_count"
#define TRSM(scalar, in, out, inverse)                                                                                 \
    TRIANGLE "alpha" scalar A(in) B("!" out) "batch_count _=b _=Pv _=Pv _?=Pv _?=Pv _?" inverse " _? _?=l _?=l"
#define TRSM_SIZES " size size size size size"

/* Each problem has k matrices, whose strides travel in b and d. */
#define TRTRI(in, out, work) "handle uplo diag n" A(in) "stride_b" C("!" out) "stride_d batch_count k _" work

#define ROCM_5(arguments) .sonames = SO_0, .cpp = arguments
#define ROCM_6(arguments) .sonames = SINCE_SO_4, .cpp = arguments

static const api_family families[] = {
    {"axpy{|_batched}_template", "h s d c z", "api_axpy", "handle n alpha stride_alpha" X("") Y("!") "batch_count",
     ROCM_6("T")},
    {"scal{|_batched}_template", "s d c z", "api_scal", "handle n alpha=PKT0_ stride_alpha" X("!") "batch_count",
     .forms = BOTH | WITH_64, ROCM_6("T T")},
    {"scal{|_batched}_template", "c z", "api_scal", "handle n alpha:1=PKT0_ stride_alpha" X("!") "batch_count",
     .forms = BOTH | WITH_64, ROCM_6("T real")},
    {"dot{|_batched}_template", "s d c z", "api_dot", DOT("", "", "=PT0_"), ROCM_6("T T")},
    {"dotc{|_batched}_template", "c z", "api_dot", DOT("", "", "=PT0_"), .traits = CONJUGATE, ROCM_6("T T")},
    {"iamax{|_batched}_template", "s d c z", "api_iamax",
     "handle n" X("") "batch_count result=Pi _=P21rocblas_index_value_tIT0_E", ROCM_6("T real")},

    {"gemv{|_batched}_template", "s d c z", "api_gemv", "handle transA m n" GEMV("", "", "", "?=PT_"), ROCM_6("T")},
    {"symv{|_batched}_template", "s d", "api_symv", "handle uplo n" GEMV("", "", "", "=PT_"), ROCM_6("T")},
    {"hemv{|_batched}_template", "c z", "api_symv", "handle uplo n" GEMV("", "", "", "=PT_"), .traits = HERMITIAN,
     ROCM_6("T")},
    {"ger{|_batched}_template", "s d c z", "api_ger", GER("", "", ""), .forms = BOTH | WITH_64, ROCM_6("T")},
    {"gerc{|_batched}_template", "c z", "api_ger", GER("", "", ""), .traits = CONJUGATE, .forms = BOTH | WITH_64,
     ROCM_6("T")},
    {"syr2{|_batched}_template", "s d", "api_syr2", SYR2("", "", ""), ROCM_6("T")},
    {"her2{|_batched}_template", "c z", "api_syr2", SYR2("", "", ""), .traits = HERMITIAN, ROCM_6("T")},
    {"trmv{|_batched}_template", "s d c z", "api_trmv",
     "handle uplo transA diag n" A("") X("!") "_=PT_ _=l batch_count", ROCM_6("T")},
    {"trsv{|_batched}_template", "s d c z", "api_trsv", "handle uplo transA diag n" A("") X("!") "batch_count _=Pi",
     ROCM_6("T")},

    {"gemm{|_batched}_template", "h s d c z", "api_gemm", "handle transA transB m n k" GEMM("", "", "", ""),
     .traits = CROC_ANSWERS_QUERIES, .forms = BOTH | WITH_64, ROCM_6("T")},
    {"symm{|_batched}_template", "s d", "api_symm", "handle side uplo m n" GEMM("", "", "", ""), ROCM_6("T")},
    {"hemm{|_batched}_template", "c z", "api_symm", "handle side uplo m n" GEMM("", "", "", ""), .traits = HERMITIAN,
     ROCM_6("T")},
    {"syrk{|_batched}_template", "s d", "api_syrk", SYRK("", "", ""), ROCM_6("T")},
    {"herk{|_batched}_template", "c z", "api_syrk", SYRK(":1", "", ""), .traits = HERMITIAN, ROCM_6("T")},
    {"syr2k{|_batched}_template", "s d", "api_syr2k", "handle uplo transA n k" GEMM("", "", "", ""), ROCM_6("T")},
    {"her2k{|_batched}_template", "c z", "api_syr2k", "handle uplo transA n k" GEMM("", "", ":1", ""),
     .traits = HERMITIAN, ROCM_6("T")},
    {"trmm{|_batched}_template", "s d c z", "api_trmm", TRMM("", "", ""), ROCM_6("T")},
    {"trsm{|_batched}_template", "s d c z", "api_trsm", TRSM("", "", "", "={|PK}PKT_"), .forms = BOTH | WITH_64,
     ROCM_6("T")},
    {"trtri{|_batched}_template", "s d c z", "internal_trtri", TRTRI("", "", "={|PK}PT_"), ROCM_6("T")},

    {"trsm{|_batched}_workspace_size", "s d c z", NULL, "side transA m n batch_count _=i" TRSM_SIZES, ROCM_6("T")},
    {"trsm{|_batched}_workspace_size_64", "s d c z", NULL, "side transA _=l _=l _=l _=l _=l _=l" TRSM_SIZES,
     ROCM_6("T")},
    {"trsm{|_batched}_workspace_max_size_64", "s d c z", NULL, "side _=l _=l _=l size size size {|size size}",
     ROCM_6("T")},
    {"hemv_symv_kernel_workspace_size", "s d c z", NULL, "n batch_count?", .forms = STRIDED, .cpp = "T"},
    {"trtri_temp_elements", "s", NULL, "n batch_count", .forms = STRIDED, .sonames = SINCE_SO_4},

    /* In ROCm 5 the block sizes of AMD's kernels are arguments of the templates. */
    {"axpy_template", "s d c z", "api_axpy", "handle n alpha=PKT1_ stride_alpha" X("=T2_") Y("!=T3_") "batch_count",
     ROCM_5("256 T T in out")},
    {"scal_template", "s d c z", "api_scal", "handle n alpha=PKT1_ stride_alpha" X("!=T2_") "batch_count",
     ROCM_5("256 T T out")},
    {"dot_template", "s d", "api_dot", DOT("=T2_", "=PT1_", "=PT3_"), ROCM_5("512 false T in T")},
    {"dot_template", "c z", "api_dot", DOT("=T2_", "=PT1_", "=PT3_"), .traits = CONJUGATE, ROCM_5("512 true T in T")},

    {"gemv_template", "s d c z", "api_gemv", "handle transA m n" GEMV("=PKT0_", "=PKT1_", "=PT2_", "=PT_"),
     ROCM_5("T T *in_mutable *out")},
    {"hemv_symv_template", "s d", "api_symv", "handle uplo n" GEMV("=PKT0_", "=T1_", "=T2_", "=T3_"),
     ROCM_5("false T in out T*")},
    {"hemv_symv_template", "c z", "api_symv", "handle uplo n" GEMV("=PKT0_", "=T1_", "=T2_", "=T3_"),
     .traits = HERMITIAN, ROCM_5("true T in out T*")},
    {"ger_template", "s d c z", "api_ger", GER("=PKT2_", "=PKT1_", "=PT3_"), ROCM_5("false T *in_mutable T *out")},
    {"ger_template", "c z", "api_ger", GER("=PKT2_", "=PKT1_", "=PT3_"), .traits = CONJUGATE,
     ROCM_5("true T *in_mutable T *out")},
    {"syr2_template", "s d", "api_syr2", SYR2("=T_", "=T0_", "=T1_"), ROCM_5("const_T* in out")},
    {"her2_template", "c z", "api_syr2", SYR2("=T_", "=T0_", "=T1_"), .traits = HERMITIAN, ROCM_5("const_T* in out")},
    {"trmv_template", "s d c z", "api_trmv", "handle uplo transA diag n" A("=T_") X("!=T0_") "_=T1_ _=l batch_count",
     ROCM_5("in out T*")},
    {"trsv_substitution_template", "s d c", "internal_scaled_trsv",
     "handle uplo transA diag n" A("=T1_") "alpha=PKT0_" X("!=T2_") "batch_count _=Pi", ROCM_5("64 T in out")},
    {"trsv_substitution_template", "z", "internal_scaled_trsv",
     "handle uplo transA diag n" A("=T1_") "alpha=PKT0_" X("!=T2_") "batch_count _=Pi", ROCM_5("32 T in out")},

    {"gemm_template", "s d c z", "api_gemm", "handle transA transB m n k" GEMM("=PKT0_", "=PKT1_", "=PKT0_", "=PT2_"),
     .traits = CROC_ANSWERS_QUERIES, ROCM_5("is_batched T *in_mutable *out")},
    {"symm_template", "s d", "api_symm", "handle side uplo m n" GEMM("=T2_", "=T3_", "=T2_", "=T4_"),
     ROCM_5("is_batched false T const_T* in out")},
    {"symm_template", "c z", "api_symm", "handle side uplo m n" GEMM("=T2_", "=T3_", "=T2_", "=T4_"),
     .traits = HERMITIAN, ROCM_5("is_batched true T const_T* in out")},
    {"syrk_template", "s d", "api_syrk", SYRK("=T2_", "=T3_", "=T4_"), ROCM_5("{32|16} is_batched T const_T* in out")},
    {"herk_template", "c", "api_syrk", SYRK(":1=T2_", "=T3_", "=T4_"), .traits = HERMITIAN,
     ROCM_5("{64|8} is_batched T const_real* in out")},
    {"herk_template", "z", "api_syrk", SYRK(":1=T2_", "=T3_", "=T4_"), .traits = HERMITIAN,
     ROCM_5("{128|8} is_batched T const_real* in out")},
    {"syr2k_her2k_template", "s", "api_syr2k", "handle uplo transA n k" GEMM("=PKT3_", "=T5_", "=PKT4_", "=T6_"),
     ROCM_5("16 is_batched true false T T in out")},
    {"syr2k_her2k_template", "d", "api_syr2k", "handle uplo transA n k" GEMM("=PKT3_", "=T5_", "=PKT4_", "=T6_"),
     ROCM_5("{32|16} is_batched true false T T in out")},
    {"syr2k_her2k_template", "c z", "api_syr2k", "handle uplo transA n k" GEMM("=PKT3_", "=T5_", ":1=PKT4_", "=T6_"),
     .traits = HERMITIAN, ROCM_5("{32|8} is_batched true true T real in out")},
    {"trmm_template", "s d", "api_trmm", TRMM("=PT2_", "=PT3_", "=PT4_"), ROCM_5("32 is_batched T const_T *in *out")},
    {"trmm_template", "c z", "api_trmm", TRMM("=PT2_", "=PT3_", "=PT4_"), ROCM_5("16 is_batched T const_T *in *out")},
    {"trsm_template", "s d c", "api_trsm", TRSM("=PKT2_", "=T3_", "=T4_", "=T3_"),
     ROCM_5("128 64 is_batched T in out")},
    {"trsm_template", "z", "api_trsm", TRSM("=PKT2_", "=T3_", "=T4_", "=T3_"), ROCM_5("128 32 is_batched T in out")},
    {"trtri_template", "s d c z", "internal_trtri", TRTRI("=T3_", "=T4_", "=T4_"),
     ROCM_5("16 is_batched false T in out")},
    {"trtri_template", "s d c z", "internal_trtri", TRTRI("=T3_", "=T4_", "=T4_"), .forms = STRIDED,
     ROCM_5("16 false true T in out")},

    {"trsm_workspace_size", "s d c z", NULL, "side transA m n batch_count _=i" TRSM_SIZES, ROCM_5("128 is_batched T")},
    {"trtri_temp_size", "s", NULL, "n batch_count", .forms = STRIDED, ROCM_5("16")},
    {NULL},
};

#define POINTER_AND_TYPE "call.@member@.pointer = p@index@, call.@member@.type = rocblas_datatype_@datatype@;"
#define OPERAND_WORDS(name, member, spacing)                                                                           \
    {name, OPERAND, member}, {"offset_" member, FIXED, member ".offset"}, {spacing, INTEGER, member ".ld"},            \
        {"stride_" member, FIXED, member ".stride"}

static const api_parameter vocabulary[] = {
    {"handle", .type = "P15_rocblas_handle"},
    {"side", .type = "13rocblas_side_"},
    {"uplo", .type = "13rocblas_fill_"},
    {"diag", .type = "17rocblas_diagonal_"},
    {"transA", FIXED, "a.operation", .type = "18rocblas_operation_"},
    {"transB", FIXED, "b.operation", .type = "18rocblas_operation_"},
    {"m", INTEGER},
    {"n", INTEGER},
    {"k", INTEGER},
    {"batch_count", INTEGER},
    {"alpha", SCALAR},
    {"beta", SCALAR},
    {"result", SCALAR, .type = "PT_"},
    OPERAND_WORDS("A", "a", "lda"),
    OPERAND_WORDS("B", "b", "ldb"),
    OPERAND_WORDS("C", "c", "ldc"),
    OPERAND_WORDS("x", "x", "incx"),
    OPERAND_WORDS("y", "y", "incy"),
    {"stride_d", FIXED, "d.stride"},
    {"stride_alpha", FIXED, "alpha.stride"},
    {"stride_beta", FIXED, "beta.stride"},
    {"size", .type = "Pm", .reading = "", .spelling = ""},
    {"_", INTEGER, .reading = "", .spelling = ""},
    {NULL},
};

static const api_parameter kinds[API_KIND_COUNT] = {
    [FIXED] = {.type = "l", .reading = "call.@member@ = p@index@;"},
    [INTEGER] = {.type = "@if is_64@l@else@i@end@", .reading = "call.@member@ = p@index@;"},
    [SCALAR] = {.type = "PK@if is_second@N19rocblas_real_t_implIT_vE4typeE@else@T_@end@", .reading = POINTER_AND_TYPE},
    [OPERAND] = {.type = "@if is_batched@PK@end@P@if const@K@end@T_", .reading = POINTER_AND_TYPE},
};

static const api_type types[UNTYPED + 1] = {[CROC_F16] = {"DF16_", "f16_r"},
                                            [CROC_F32] = {"f", "f32_r"},
                                            [CROC_F64] = {"d", "f64_r"},
                                            [CROC_C32] = {"19rocblas_complex_numIfE", "f32_c"},
                                            [CROC_C64] = {"19rocblas_complex_numIdE", "f64_c"}};

const api_face rocblas_internal_face = {
    "rocblas_internal",
    "rocblas_internal_",
    (const api_family *const[]){families, NULL},
    {vocabulary},
    kinds,
    types,
    "@if core@rocblas_status@else@@if words=size@rocblas_status@else@size_t@end@@end@",
    .forms = BOTH,
    .sonames_with_64 = SINCE_SO_4,
    .bind = bind_mangled};
