/* Sums and scalings of matrices. */
#include "rocblas_table.h"

const api_family rocblas_matrix_families[] = {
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
    {NULL},
};
