/* Families that only the oldest or the newest library has, or that rocBLAS keeps for old programs. */
#include "api_table.h"

#include <stddef.h>

const api_family api_versioned_families[] = {
    {"?trmm%", "s d c z", EVERY_BATCH, SO_0, "croc_api_trmm_in_place",
     "handle side uplo transA diag m n alpha A lda stride_a B! ldb stride_b batch_count",
     .doc = "B = alpha * op(A) * B, or with B * op(A), where A is triangular and B is m by n."},
    {"?trmm_outofplace%", "s d c z", EVERY_BATCH, SO_0, "croc_api_trmm",
     "handle side uplo transA diag m n alpha A lda stride_a B ldb stride_b C! ldc stride_c batch_count",
     .doc = "The trmm of later versions."},
    {"gemm%_ex", "-", EVERY_BATCH, SO_0, "croc_api_gemm_ex_packed",
     "handle transA transB m n k alpha A a_type lda stride_a B b_type ldb stride_b beta C c_type ldc stride_c "
     "D! d_type ldd stride_d batch_count compute_type algo solution_index flags",
     .doc = "The gemm_ex of later versions, with rocblas_gemm_flags_pack_int8x4 too.", .traits = CROC_ANSWERS_QUERIES},
    {"gemm_ext2", "-", PLAIN, SO_0, "croc_api_gemm_ext2",
     "handle m n k alpha A a_type row_stride_a col_stride_a B b_type row_stride_b col_stride_b "
     "beta C c_type row_stride_c col_stride_c D! d_type row_stride_d col_stride_d "
     "compute_type algo solution_index flags",
     .doc = "gemm_ex with any strides between rows and between columns.", .traits = CROC_ANSWERS_QUERIES},
    {"?gemm_kernel_name", "h s d", STRIDED, EVERY_SO, "croc_api_gemm_kernel_name",
     "handle transA transB m n k alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count",
     .doc = "Returns rocblas_status_not_implemented, as in rocBLAS. crocblas_last_kernel says which kernel ran.",
     .traits = CROC_ANSWERS_QUERIES},
    {.name = NULL},
};
