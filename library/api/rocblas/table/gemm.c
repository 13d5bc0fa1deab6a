/* The GEMM families. */
#include "rocblas_table.h"

#define GEMM_OPERANDS "alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count"
#define GEMM_EX_PROBLEM                                                                                                \
    "handle transA transB m n k alpha A a_type lda stride_a B b_type ldb stride_b beta C c_type ldc stride_c "         \
    "D! d_type ldd stride_d batch_count "

const api_family rocblas_gemm_families[] = {
    {"?gemm%", "h s d c z", "gemm", "handle transA transB m n k " GEMM_OPERANDS,
     "C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n.",
     CROC_ANSWERS_QUERIES | CROC_PROFILES_SCALARS},
    {"?gemmt%", "s d c z", "gemmt", "handle uplo transA transB n k " GEMM_OPERANDS,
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
    {NULL},
};
