/* Families that only the oldest or the newest library has, or that rocBLAS keeps for old programs. */
#include "rocblas_table.h"

const api_family rocblas_versioned_families[] = {
    {"?trmm%", "s d c z", "trmm_in_place",
     "handle side uplo transA diag m n alpha A lda stride_a B! ldb stride_b batch_count",
     "B = alpha * op(A) * B, or with B * op(A), where A is triangular and B is m by n.", .forms = EVERY_BATCH,
     .sonames = SO_0},
    {"?trmm_outofplace%", "s d c z", "trmm",
     "handle side uplo transA diag m n alpha A lda stride_a B ldb stride_b C! ldc stride_c batch_count",
     "The trmm of later versions.", .forms = EVERY_BATCH, .sonames = SO_0},
    {"gemm%_ex", "-", "gemm_ex_packed",
     "handle transA transB m n k alpha A a_type lda stride_a B b_type ldb stride_b beta C c_type ldc stride_c "
     "D! d_type ldd stride_d batch_count compute_type algo solution_index flags",
     "The gemm_ex of later versions, with rocblas_gemm_flags_pack_int8x4 too.",
     CROC_ANSWERS_QUERIES | CROC_PROFILES_SCALARS, .forms = EVERY_BATCH, .sonames = SO_0},
    {"gemm_ext2", "-", "gemm_ext2",
     "handle m n k alpha A a_type row_stride_a col_stride_a B b_type row_stride_b col_stride_b "
     "beta C c_type row_stride_c col_stride_c D! d_type row_stride_d col_stride_d "
     "compute_type algo solution_index flags",
     "gemm_ex with any strides between rows and between columns.", CROC_ANSWERS_QUERIES, .forms = PLAIN,
     .sonames = SO_0},
    {"?gemm_kernel_name", "h s d", "gemm_kernel_name",
     "handle transA transB m n k alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count",
     "Returns rocblas_status_not_implemented, as in rocBLAS. crocblas_last_kernel says which kernel ran.",
     CROC_ANSWERS_QUERIES | CROC_ONLY_ASKS, .forms = STRIDED},
    {NULL},
};
