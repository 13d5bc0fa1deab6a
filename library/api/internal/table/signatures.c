#include "signatures.h"

#include <stddef.h>

/* $ is the precision's type, and # that of its real part. */
const signature_word signature_arguments[] = {
    {"T", "$"},
    {"real", "#"},
    {"false", "Lb0E"},
    {"true", "Lb1E"},
    {"is_batched", "Lb{0|1}E"},
    {"const_T", "K$"},
    {"T*", "P$"},
    {"const_T*", "PK$"},
    {"const_real*", "PK#"},
    {"in", "{|PK}PK$"},
    {"out", "{|PK}P$"},
    {"*in", "{|KP}K$"},
    {"*in_mutable", "{|PK}$"},
    {"*out", "{|KP}$"},
    {NULL, NULL},
};

#define REAL_PART "PKN19rocblas_real_t_implIT_vE4typeE"

/* By the name's last part. */
const signature_word signature_members[] = {
    {"handle", "P15_rocblas_handle"},
    {"side", "13rocblas_side_"},
    {"uplo", "13rocblas_fill_"},
    {"diag", "17rocblas_diagonal_"},
    {"operation", "18rocblas_operation_"},
    {"m", "I"},
    {"n", "I"},
    {"k", "I"},
    {"batch_count", "I"},
    {"alpha", "PKT_"},
    {"beta", "PKT_"},
    {"alpha~", REAL_PART},
    {"beta~", REAL_PART},
    {"result", "PT_"},
    {"pointer", "{|PK}PKT_"},
    {"pointer!", "{|PK}PT_"},
    {"offset", "l"},
    {"step", "I"},
    {"stride", "l"},
    {NULL, NULL},
};

enum { BOTH = STRIDED | BATCHED };

/* Each takes the types that a row gives its operands and scalars, where they are not the usual ones. */
#define DOT(in, result, work) "handle n x" in " y" in " batch_count result" result " " work
#define GEMV(scalar, in, out, work)                                                                                    \
    " alpha" scalar " alpha.stride a" in " x" in " beta" scalar " beta.stride y!" out " batch_count " work
#define GER(scalar, in, out) "handle m n alpha" scalar " alpha.stride x" in " y" in " a!" out " batch_count"
#define SYR2(scalar, in, out)                                                                                          \
    "handle uplo n alpha" scalar " x" in " y" in " a.pointer!" out " a.step a.offset a.stride batch_count"
#define GEMM(alpha, in, beta, out) " alpha" alpha " a" in " b" in " beta" beta " c!" out " batch_count"
#define SYRK(scalar, in, out) "handle uplo a.operation n k alpha" scalar " a" in " beta" scalar " c!" out " batch_count"
#define TRIANGLE "handle side uplo a.operation diag m n "
#define TRMM(scalar, in, out) TRIANGLE "alpha" scalar " alpha.stride a" in " b" in " c!" out " batch_count"
#define TRSM(scalar, in, out, inverse)                                                                                 \
    TRIANGLE "alpha" scalar " a" in " b!" out " batch_count =b =Pv =Pv =Pv:0 =Pv:0 " inverse ":0 =I:0 =l:0 =l:0"
#define TRSM_SIZES " =Pm =Pm =Pm =Pm =Pm"

/* Each problem has k matrices, whose strides travel in b and d. */
#define TRTRI(in, out, work) "handle uplo diag n a" in " b.stride c!" out " d.stride batch_count k " work

#define FORM "_{|batched_}"
#define HERMITIAN .traits = CROC_HERMITIAN_CALL
#define CONJUGATE .traits = CROC_CONJUGATE_CALL

const signature signatures[] = {
    {"axpy" FORM "template", "hsdcz", BOTH, SINCE_SO_4, "T", "handle n alpha alpha.stride x y! batch_count",
     .core = "croc_api_axpy"},
    {"scal" FORM "template", "sdcz", BOTH | WIDE, SINCE_SO_4, "T T", "handle n alpha=PKT0_ alpha.stride x! batch_count",
     .core = "croc_api_scal"},
    {"scal" FORM "template", "cz", BOTH | WIDE, SINCE_SO_4, "T real",
     "handle n alpha~=PKT0_ alpha.stride x! batch_count", .core = "croc_api_scal"},
    {"dot" FORM "template", "sdcz", BOTH, SINCE_SO_4, "T T", DOT("", "", "=PT0_"), .core = "croc_api_dot"},
    {"dotc" FORM "template", "cz", BOTH, SINCE_SO_4, "T T", DOT("", "", "=PT0_"), "croc_api_dot", CONJUGATE},
    {"iamax" FORM "template", "sdcz", BOTH, SINCE_SO_4, "T real",
     "handle n x batch_count result=Pi =P21rocblas_index_value_tIT0_E", .core = "croc_api_iamax"},

    {"gemv" FORM "template", "sdcz", BOTH, SINCE_SO_4, "T", "handle a.operation m n" GEMV("", "", "", "=PT_:0"),
     .core = "croc_api_gemv"},
    {"symv" FORM "template", "sd", BOTH, SINCE_SO_4, "T", "handle uplo n" GEMV("", "", "", "=PT_"),
     .core = "croc_api_symv"},
    {"hemv" FORM "template", "cz", BOTH, SINCE_SO_4, "T", "handle uplo n" GEMV("", "", "", "=PT_"), "croc_api_symv",
     HERMITIAN},
    {"ger" FORM "template", "sdcz", BOTH | WIDE, SINCE_SO_4, "T", GER("", "", ""), .core = "croc_api_ger"},
    {"gerc" FORM "template", "cz", BOTH | WIDE, SINCE_SO_4, "T", GER("", "", ""), "croc_api_ger", CONJUGATE},
    {"syr2" FORM "template", "sd", BOTH, SINCE_SO_4, "T", SYR2("", "", ""), .core = "croc_api_syr2"},
    {"her2" FORM "template", "cz", BOTH, SINCE_SO_4, "T", SYR2("", "", ""), "croc_api_syr2", HERMITIAN},
    {"trmv" FORM "template", "sdcz", BOTH, SINCE_SO_4, "T", "handle uplo a.operation diag n a x! =PT_ =l batch_count",
     .core = "croc_api_trmv"},
    {"trsv" FORM "template", "sdcz", BOTH, SINCE_SO_4, "T", "handle uplo a.operation diag n a x! batch_count =Pi",
     .core = "croc_api_trsv"},

    {"gemm" FORM "template", "hsdcz", BOTH | WIDE, SINCE_SO_4, "T",
     "handle a.operation b.operation m n k" GEMM("", "", "", ""), "croc_api_gemm", .traits = CROC_ANSWERS_QUERIES},
    {"symm" FORM "template", "sd", BOTH, SINCE_SO_4, "T", "handle side uplo m n" GEMM("", "", "", ""),
     .core = "croc_api_symm"},
    {"hemm" FORM "template", "cz", BOTH, SINCE_SO_4, "T", "handle side uplo m n" GEMM("", "", "", ""), "croc_api_symm",
     HERMITIAN},
    {"syrk" FORM "template", "sd", BOTH, SINCE_SO_4, "T", SYRK("", "", ""), .core = "croc_api_syrk"},
    {"herk" FORM "template", "cz", BOTH, SINCE_SO_4, "T", SYRK("~", "", ""), "croc_api_syrk", HERMITIAN},
    {"syr2k" FORM "template", "sd", BOTH, SINCE_SO_4, "T", "handle uplo a.operation n k" GEMM("", "", "", ""),
     .core = "croc_api_syr2k"},
    {"her2k" FORM "template", "cz", BOTH, SINCE_SO_4, "T", "handle uplo a.operation n k" GEMM("", "", "~", ""),
     "croc_api_syr2k", HERMITIAN},
    {"trmm" FORM "template", "sdcz", BOTH, SINCE_SO_4, "T", TRMM("", "", ""), .core = "croc_api_trmm"},
    {"trsm" FORM "template", "sdcz", BOTH | WIDE, SINCE_SO_4, "T", TRSM("", "", "", "={|PK}PKT_"),
     .core = "croc_api_trsm"},
    {"trtri" FORM "template", "sdcz", BOTH, SINCE_SO_4, "T", TRTRI("", "", "={|PK}PT_"), .core = "croc_internal_trtri"},

    {"trsm" FORM "workspace_size", "sdcz", BOTH, SINCE_SO_4, "T", "side a.operation m n batch_count =i" TRSM_SIZES,
     .core = NULL},
    {"trsm" FORM "workspace_size_64", "sdcz", BOTH, SINCE_SO_4, "T", "side a.operation =l =l =l =l =l =l" TRSM_SIZES,
     .core = NULL},
    {"trsm" FORM "workspace_max_size_64", "sdcz", BOTH, SINCE_SO_4, "T", "side =l =l =l =Pm =Pm =Pm{| =Pm =Pm}",
     .core = NULL},
    {"hemv_symv_kernel_workspace_size", "sdcz", STRIDED, EVERY_SO, "T", "n batch_count:1", .core = NULL},
    {"trtri_temp_elements", "s", STRIDED, SINCE_SO_4, "", "n batch_count", .core = NULL},

    /* In ROCm 5 the block sizes of AMD's kernels are arguments of the templates. */
    {"axpy_template", "sdcz", BOTH, SO_0, "256 T T in out",
     "handle n alpha=PKT1_ alpha.stride x=T2_ y!=T3_ batch_count", .core = "croc_api_axpy"},
    {"scal_template", "sdcz", BOTH, SO_0, "256 T T out", "handle n alpha=PKT1_ alpha.stride x!=T2_ batch_count",
     .core = "croc_api_scal"},
    {"dot_template", "sd", BOTH, SO_0, "512 false T in T", DOT("=T2_", "=PT1_", "=PT3_"), .core = "croc_api_dot"},
    {"dot_template", "cz", BOTH, SO_0, "512 true T in T", DOT("=T2_", "=PT1_", "=PT3_"), "croc_api_dot", CONJUGATE},

    {"gemv_template", "sdcz", BOTH, SO_0, "T T *in_mutable *out",
     "handle a.operation m n" GEMV("=PKT0_", "=PKT1_", "=PT2_", "=PT_"), .core = "croc_api_gemv"},
    {"hemv_symv_template", "sd", BOTH, SO_0, "false T in out T*",
     "handle uplo n" GEMV("=PKT0_", "=T1_", "=T2_", "=T3_"), .core = "croc_api_symv"},
    {"hemv_symv_template", "cz", BOTH, SO_0, "true T in out T*", "handle uplo n" GEMV("=PKT0_", "=T1_", "=T2_", "=T3_"),
     "croc_api_symv", HERMITIAN},
    {"ger_template", "sdcz", BOTH, SO_0, "false T *in_mutable T *out", GER("=PKT2_", "=PKT1_", "=PT3_"),
     .core = "croc_api_ger"},
    {"ger_template", "cz", BOTH, SO_0, "true T *in_mutable T *out", GER("=PKT2_", "=PKT1_", "=PT3_"), "croc_api_ger",
     CONJUGATE},
    {"syr2_template", "sd", BOTH, SO_0, "const_T* in out", SYR2("=T_", "=T0_", "=T1_"), .core = "croc_api_syr2"},
    {"her2_template", "cz", BOTH, SO_0, "const_T* in out", SYR2("=T_", "=T0_", "=T1_"), "croc_api_syr2", HERMITIAN},
    {"trmv_template", "sdcz", BOTH, SO_0, "in out T*", "handle uplo a.operation diag n a=T_ x!=T0_ =T1_ =l batch_count",
     .core = "croc_api_trmv"},
    {"trsv_substitution_template", "sdc", BOTH, SO_0, "64 T in out",
     "handle uplo a.operation diag n a=T1_ alpha=PKT0_ x!=T2_ batch_count =Pi", .core = "croc_internal_scaled_trsv"},
    {"trsv_substitution_template", "z", BOTH, SO_0, "32 T in out",
     "handle uplo a.operation diag n a=T1_ alpha=PKT0_ x!=T2_ batch_count =Pi", .core = "croc_internal_scaled_trsv"},

    {"gemm_template", "sdcz", BOTH, SO_0, "is_batched T *in_mutable *out",
     "handle a.operation b.operation m n k" GEMM("=PKT0_", "=PKT1_", "=PKT0_", "=PT2_"), "croc_api_gemm",
     .traits = CROC_ANSWERS_QUERIES},
    {"symm_template", "sd", BOTH, SO_0, "is_batched false T const_T* in out",
     "handle side uplo m n" GEMM("=T2_", "=T3_", "=T2_", "=T4_"), .core = "croc_api_symm"},
    {"symm_template", "cz", BOTH, SO_0, "is_batched true T const_T* in out",
     "handle side uplo m n" GEMM("=T2_", "=T3_", "=T2_", "=T4_"), "croc_api_symm", HERMITIAN},
    {"syrk_template", "sd", BOTH, SO_0, "{32|16} is_batched T const_T* in out", SYRK("=T2_", "=T3_", "=T4_"),
     .core = "croc_api_syrk"},
    {"herk_template", "c", BOTH, SO_0, "{64|8} is_batched T const_real* in out", SYRK("~=T2_", "=T3_", "=T4_"),
     "croc_api_syrk", HERMITIAN},
    {"herk_template", "z", BOTH, SO_0, "{128|8} is_batched T const_real* in out", SYRK("~=T2_", "=T3_", "=T4_"),
     "croc_api_syrk", HERMITIAN},
    {"syr2k_her2k_template", "s", BOTH, SO_0, "16 is_batched true false T T in out",
     "handle uplo a.operation n k" GEMM("=PKT3_", "=T5_", "=PKT4_", "=T6_"), .core = "croc_api_syr2k"},
    {"syr2k_her2k_template", "d", BOTH, SO_0, "{32|16} is_batched true false T T in out",
     "handle uplo a.operation n k" GEMM("=PKT3_", "=T5_", "=PKT4_", "=T6_"), .core = "croc_api_syr2k"},
    {"syr2k_her2k_template", "cz", BOTH, SO_0, "{32|8} is_batched true true T real in out",
     "handle uplo a.operation n k" GEMM("=PKT3_", "=T5_", "~=PKT4_", "=T6_"), "croc_api_syr2k", HERMITIAN},
    {"trmm_template", "sd", BOTH, SO_0, "32 is_batched T const_T *in *out", TRMM("=PT2_", "=PT3_", "=PT4_"),
     .core = "croc_api_trmm"},
    {"trmm_template", "cz", BOTH, SO_0, "16 is_batched T const_T *in *out", TRMM("=PT2_", "=PT3_", "=PT4_"),
     .core = "croc_api_trmm"},
    {"trsm_template", "sdc", BOTH, SO_0, "128 64 is_batched T in out", TRSM("=PKT2_", "=T3_", "=T4_", "=T3_"),
     .core = "croc_api_trsm"},
    {"trsm_template", "z", BOTH, SO_0, "128 32 is_batched T in out", TRSM("=PKT2_", "=T3_", "=T4_", "=T3_"),
     .core = "croc_api_trsm"},
    {"trtri_template", "sdcz", BOTH, SO_0, "16 is_batched false T in out", TRTRI("=T3_", "=T4_", "=T4_"),
     .core = "croc_internal_trtri"},
    {"trtri_template", "sdcz", STRIDED, SO_0, "16 false true T in out", TRTRI("=T3_", "=T4_", "=T4_"),
     .core = "croc_internal_trtri"},

    {"trsm_workspace_size", "sdcz", BOTH, SO_0, "128 is_batched T", "side a.operation m n batch_count =i" TRSM_SIZES,
     .core = NULL},
    {"trtri_temp_size", "s", STRIDED, SO_0, "16", "n batch_count", .core = NULL},
    {.name = NULL},
};
