/* Level 3: products, sums and scalings of matrices. */
#include "rocblas_table.h"

#define PRODUCT "alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count"
#define GEMM_EX_PROBLEM                                                                                                \
    "handle transA transB m n k alpha A a_type lda stride_a B b_type ldb stride_b beta C c_type ldc stride_c "         \
    "D! d_type ldd stride_d batch_count "

const api_family rocblas_level3_families[] = {
    {"?symm%", "s d c z", "symm", "handle side uplo m n " PRODUCT,
     "C = alpha * A * B + beta * C, or with B * A, where A is symmetric and C is m by n."},
    {"?hemm%", "c z", "symm", "handle side uplo m n " PRODUCT,
     "C = alpha * A * B + beta * C, or with B * A, where A is Hermitian and C is m by n.", HERMITIAN},

    {"?syrk%", "s d c z", "syrk", "handle uplo transA n k alpha A lda stride_a beta C! ldc stride_c batch_count",
     "C = alpha * op(A) * op(A)^T + beta * C on one triangle, where op(A) is n by k."},
    {"?herk%", "c z", "syrk", "handle uplo transA n k alpha:1 A lda stride_a beta:1 C! ldc stride_c batch_count",
     "C = alpha * op(A) * op(A)^H + beta * C on one triangle, where op(A) is n by k.", HERMITIAN},
    {"syrk_ex", "-", "syrk_ex", "handle uplo transA n k alpha A a_type lda beta C! c_type ldc compute_type",
     "syrk with f16 or bf16 summed in f32, or f32 in f64. C has either of the two types.", .forms = PLAIN,
     .sonames = SO_5},
    {"herk_ex", "-", "syrk_ex", "handle uplo transA n k alpha A a_type lda beta C! c_type ldc compute_type",
     "herk with f32_c summed in f64_c. C has either type, and the scalars are f64_r.", HERMITIAN, .forms = PLAIN,
     .sonames = SO_5},
    {"?syrkx%", "s d c z", "syrkx", "handle uplo transA n k " PRODUCT,
     "C = alpha * op(A) * op(B)^T + beta * C on one triangle, where A and B both take transA and are then n by k."},
    {"?herkx%", "c z", "syrkx",
     "handle uplo transA n k alpha A lda stride_a B ldb stride_b beta:1 C! ldc stride_c batch_count",
     "C = alpha * op(A) * op(B)^H + beta * C on one triangle, where A and B both take transA and are then n by k.",
     HERMITIAN},
    {"?syr2k%", "s d c z", "syr2k", "handle uplo transA n k " PRODUCT,
     "C = P + P^T + beta * C on one triangle, where P = alpha * op(A) * op(B)^T, as in syrkx."},
    {"?her2k%", "c z", "syr2k",
     "handle uplo transA n k alpha A lda stride_a B ldb stride_b beta:1 C! ldc stride_c batch_count",
     "C = P + P^H + beta * C on one triangle, where P = alpha * op(A) * op(B)^H, as in herkx.", HERMITIAN},

    {"?trmm%", "s d c z", "trmm",
     "handle side uplo transA diag m n alpha A lda stride_a B ldb stride_b C! ldc stride_c batch_count",
     "C = alpha * op(A) * B, or with B * op(A), where A is triangular and C is m by n. C may be B.",
     .sonames = SINCE_SO_4},
    {"?trsm%", "s d c z", "trsm", "handle side uplo transA diag m n alpha A lda stride_a B! ldb stride_b batch_count",
     "Solves op(A) * X = alpha * B, or with X * op(A), and puts X in B. A is triangular and B is m by n."},
    {"trsm%_ex", "-", "trsm_ex",
     "handle side uplo transA diag m n alpha A lda stride_a B! ldb stride_b batch_count invA invA_size stride_invA "
     "compute_type",
     "trsm in any of its four types. invA is not read.", .forms = EVERY_BATCH},
    {"?trtri%", "s d c z", "trtri", "handle uplo diag n A lda stride_a invA! ldinvA stride_invA batch_count",
     "Inverts a triangular matrix, and clears the other triangle of invA, which may be A.", .forms = EVERY_BATCH},

    {"?gemm%", "h s d c z", "gemm", "handle transA transB m n k " PRODUCT,
     "C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n.",
     CROC_ANSWERS_QUERIES | CROC_PROFILES_SCALARS},
    {"?gemmt%", "s d c z", "gemmt", "handle uplo transA transB n k " PRODUCT,
     "C = alpha * op(A) * op(B) + beta * C on one triangle of C, where op(A) is n by k and op(B) is k by n.",
     CROC_ANSWERS_QUERIES | CROC_PROFILES_SCALARS, .sonames = SINCE_SO_4},
    {"gemm%_ex", "-", "gemm_ex", GEMM_EX_PROBLEM "compute_type algo solution_index flags",
     "D = alpha * op(A) * op(B) + beta * C in mixed types, where op(A) is m by k and op(B) is k by n. C may be D.",
     CROC_ANSWERS_QUERIES | CROC_PROFILES_SCALARS, .sonames = SINCE_SO_4},
    {"gemm%_ex3", "-", "gemm_ex3", GEMM_EX_PROBLEM "fp8_compute_type algo solution_index flags",
     "D = alpha * op(A) * op(B) + beta * C, with A and B in 8-bit floating point, and with f32 scalars and sums.",
     CROC_ANSWERS_QUERIES | CROC_PROFILES_SCALARS, .forms = EVERY_BATCH, .sonames = SINCE_SO_4},
    {"gemm%_ex_get_solutions", "-", "gemm_solutions", GEMM_EX_PROBLEM "compute_type algo flags list_array list_size",
     "Lists the solution indices that serve this problem.", CROC_ANSWERS_QUERIES | CROC_ONLY_ASKS,
     .forms = EVERY_BATCH},
    {"gemm%_ex_get_solutions_by_type", "-", "gemm_solutions_by_type",
     "handle input_type output_type compute_type flags list_array list_size",
     "Lists the solution indices that serve some problem of these types.", CROC_ANSWERS_QUERIES | CROC_ONLY_ASKS,
     .forms = PLAIN | BATCHED, .sonames = SINCE_SO_4},

    {"?geam%", "s d c z", "geam",
     "handle transA transB m n alpha A lda stride_a beta B ldb stride_b C! ldc stride_c batch_count",
     "C = alpha * op(A) + beta * op(B), where C is m by n. C may be an operand that is not transposed."},
    {"?dgmm%", "s d c z", "dgmm", "handle side m n A lda stride_a x incx stride_x C! ldc stride_c batch_count",
     "C = diag(x) * A, or A * diag(x), where C is m by n."},
    {"geam_ex", "-", "geam_ex",
     "handle transA transB m n k alpha A a_type lda B b_type ldb beta C c_type ldc D! d_type ldd compute_type "
     "geam_ex_op",
     "D = min(beta * C, min over k of alpha * (a + b)), or D = beta * C + the sum over k of min(alpha * a, "
     "alpha * b).",
     CROC_PROFILES_SCALARS, .forms = PLAIN},

    /* What only the oldest library has, or rocBLAS keeps for old programs. */
    {"?trmm%", "s d c z", "trmm_in_place",
     "handle side uplo transA diag m n alpha A lda stride_a B! ldb stride_b batch_count",
     "B = alpha * op(A) * B, or with B * op(A), where A is triangular and B is m by n.", .forms = EVERY_BATCH,
     .sonames = SO_0},
    {"?trmm_outofplace%", "s d c z", "trmm",
     "handle side uplo transA diag m n alpha A lda stride_a B ldb stride_b C! ldc stride_c batch_count",
     "The trmm of later versions.", .forms = EVERY_BATCH, .sonames = SO_0},
    {"gemm%_ex", "-", "gemm_ex_packed", GEMM_EX_PROBLEM "compute_type algo solution_index flags",
     "The gemm_ex of later versions, with rocblas_gemm_flags_pack_int8x4 too.",
     CROC_ANSWERS_QUERIES | CROC_PROFILES_SCALARS, .forms = EVERY_BATCH, .sonames = SO_0},
    {"gemm_ext2", "-", "gemm_ext2",
     "handle m n k alpha A a_type row_stride_a col_stride_a B b_type row_stride_b col_stride_b "
     "beta C c_type row_stride_c col_stride_c D! d_type row_stride_d col_stride_d "
     "compute_type algo solution_index flags",
     "gemm_ex with any strides between rows and between columns.", CROC_ANSWERS_QUERIES, .forms = PLAIN,
     .sonames = SO_0},
    {"?gemm_kernel_name", "h s d", "gemm_kernel_name", "handle transA transB m n k " PRODUCT,
     "Returns rocblas_status_not_implemented, as in rocBLAS. crocblas_last_kernel says which kernel ran.",
     CROC_ANSWERS_QUERIES | CROC_ONLY_ASKS, .forms = STRIDED},
    {NULL},
};
