/* Level 3, but for GEMM. */
#include "api_table.h"

#include <stddef.h>

const api_family api_level3_families[] = {
    {"?symm%", "s d c z", EVERY_FORM, EVERY_SO, "croc_api_symm",
     "handle side uplo m n alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count",
     .doc = "C = alpha * A * B + beta * C, or with B * A, where A is symmetric and C is m by n."},
    {"?hemm%", "c z", EVERY_FORM, EVERY_SO, "croc_api_symm",
     "handle side uplo m n alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count",
     .doc = "C = alpha * A * B + beta * C, or with B * A, where A is Hermitian and C is m by n.",
     .traits = CROC_HERMITIAN_CALL},

    {"?syrk%", "s d c z", EVERY_FORM, EVERY_SO, "croc_api_syrk",
     "handle uplo transA n k alpha A lda stride_a beta C! ldc stride_c batch_count",
     .doc = "C = alpha * op(A) * op(A)^T + beta * C on one triangle, where op(A) is n by k."},
    {"?herk%", "c z", EVERY_FORM, EVERY_SO, "croc_api_syrk",
     "handle uplo transA n k alpha:1 A lda stride_a beta:1 C! ldc stride_c batch_count",
     .doc = "C = alpha * op(A) * op(A)^H + beta * C on one triangle, where op(A) is n by k.",
     .traits = CROC_HERMITIAN_CALL},
    {"syrk_ex", "-", PLAIN, SO_5, "croc_api_syrk_ex",
     "handle uplo transA n k alpha A a_type lda beta C! c_type ldc compute_type",
     .doc = "syrk with f16 or bf16 summed in f32, or f32 in f64. C has either of the two types."},
    {"herk_ex", "-", PLAIN, SO_5, "croc_api_syrk_ex",
     "handle uplo transA n k alpha A a_type lda beta C! c_type ldc compute_type",
     .doc = "herk with f32_c summed in f64_c. C has either type, and the scalars are f64_r.",
     .traits = CROC_HERMITIAN_CALL},
    {"?syrkx%", "s d c z", EVERY_FORM, EVERY_SO, "croc_api_syrkx",
     "handle uplo transA n k alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count",
     .doc =
         "C = alpha * op(A) * op(B)^T + beta * C on one triangle, where both factors take transA and are then n by k."},
    {"?herkx%", "c z", EVERY_FORM, EVERY_SO, "croc_api_syrkx",
     "handle uplo transA n k alpha A lda stride_a B ldb stride_b beta:1 C! ldc stride_c batch_count",
     .doc =
         "C = alpha * op(A) * op(B)^H + beta * C on one triangle, where both factors take transA and are then n by k.",
     .traits = CROC_HERMITIAN_CALL},
    {"?syr2k%", "s d c z", EVERY_FORM, EVERY_SO, "croc_api_syr2k",
     "handle uplo transA n k alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count",
     .doc = "C = P + P^T + beta * C on one triangle, where P = alpha * op(A) * op(B)^T, as in syrkx."},
    {"?her2k%", "c z", EVERY_FORM, EVERY_SO, "croc_api_syr2k",
     "handle uplo transA n k alpha A lda stride_a B ldb stride_b beta:1 C! ldc stride_c batch_count",
     .doc = "C = P + P^H + beta * C on one triangle, where P = alpha * op(A) * op(B)^H, as in herkx.",
     .traits = CROC_HERMITIAN_CALL},

    {"?trmm%", "s d c z", EVERY_FORM, SINCE_SO_4, "croc_api_trmm",
     "handle side uplo transA diag m n alpha A lda stride_a B ldb stride_b C! ldc stride_c batch_count",
     .doc = "C = alpha * op(A) * B, or with B * op(A), where A is triangular and C is m by n. C may be B."},
    {"?trsm%", "s d c z", EVERY_FORM, EVERY_SO, "croc_api_trsm",
     "handle side uplo transA diag m n alpha A lda stride_a B! ldb stride_b batch_count",
     .doc = "Solves op(A) * X = alpha * B, or with X * op(A), and puts X in B. A is triangular and B is m by n."},
    {"trsm%_ex", "-", EVERY_BATCH, EVERY_SO, "croc_api_trsm_ex",
     "handle side uplo transA diag m n alpha A lda stride_a B! ldb stride_b batch_count invA invA_size stride_invA "
     "compute_type",
     .doc = "trsm in any of its four types. invA is not read."},
    {"?trtri%", "s d c z", EVERY_BATCH, EVERY_SO, "croc_api_trtri",
     "handle uplo diag n A lda stride_a invA! ldinvA stride_invA batch_count",
     .doc = "Inverts a triangular matrix, and clears the other triangle of invA, which may be A."},
    {.name = NULL},
};
