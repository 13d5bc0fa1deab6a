/* The GEMM families. */
#include "api_table.h"

#include <stddef.h>

#define GEMM_OPERANDS "alpha A lda stride_a B ldb stride_b beta C! ldc stride_c batch_count"
#define GEMM_EX_PROBLEM                                                                                                \
    "handle transA transB m n k alpha A a_type lda stride_a B b_type ldb stride_b beta C c_type ldc stride_c "         \
    "D! d_type ldd stride_d batch_count "

const api_family api_gemm_families[] = {
    {"?gemm%", "h s d c z", EVERY_FORM, EVERY_SO, "croc_api_gemm", "handle transA transB m n k " GEMM_OPERANDS,
     .doc = "C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n.",
     .traits = CROC_ANSWERS_QUERIES},
    {"?gemmt%", "s d c z", EVERY_FORM, SINCE_SO_4, "croc_api_gemmt", "handle uplo transA transB n k " GEMM_OPERANDS,
     .doc = "C = alpha * op(A) * op(B) + beta * C on one triangle of C, where op(A) is n by k and op(B) is k by n.",
     .traits = CROC_ANSWERS_QUERIES},
    {"gemm%_ex", "-", EVERY_FORM, SINCE_SO_4, "croc_api_gemm_ex",
     GEMM_EX_PROBLEM "compute_type algo solution_index flags",
     .doc =
         "D = alpha * op(A) * op(B) + beta * C in mixed types, where op(A) is m by k and op(B) is k by n. C may be D.",
     .traits = CROC_ANSWERS_QUERIES},
    {"gemm%_ex3", "-", EVERY_BATCH, SINCE_SO_4, "croc_api_gemm_ex3",
     GEMM_EX_PROBLEM "fp8_compute_type algo solution_index flags",
     .doc = "D = alpha * op(A) * op(B) + beta * C, with 8-bit floating-point factors and with f32 scalars and sums.",
     .traits = CROC_ANSWERS_QUERIES},
    {"gemm%_ex_get_solutions", "-", EVERY_BATCH, EVERY_SO, "croc_api_gemm_solutions",
     GEMM_EX_PROBLEM "compute_type algo flags list_array list_size",
     .doc = "Lists the solution indices that serve this problem.", .traits = CROC_ANSWERS_QUERIES},
    {"gemm%_ex_get_solutions_by_type", "-", PLAIN | BATCHED, SINCE_SO_4, "croc_api_gemm_solutions_by_type",
     "handle input_type output_type compute_type flags list_array list_size",
     .doc = "Lists the solution indices that serve some problem of these types.", .traits = CROC_ANSWERS_QUERIES},
    {.name = NULL},
};
