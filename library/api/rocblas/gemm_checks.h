/* The argument checks of the GEMM families, in rocBLAS's order. */
#ifndef CROC_GEMM_CHECKS_H
#define CROC_GEMM_CHECKS_H

#include "operands.h"

/* Each takes a call with a handle, and returns rocblas_status_continue and a simplified problem if there is work to do.
 * In a size query, pointers are neither checked nor read. */
rocblas_status croc_check_gemm(const croc_call *call, croc_problem *problem);
rocblas_status croc_check_gemmt(const croc_call *call, croc_problem *problem);
rocblas_status croc_check_gemm_ex(const croc_call *call, croc_problem *problem);
rocblas_status croc_check_gemm_ex3(const croc_call *call, croc_problem *problem);

/* The type in which gemm_ex multiplies. gfx90a's matrix unit flushes f16's denormals, so there a flag asks for bf16. */
croc_type croc_multiplied_type(const croc_call *call);

/* Whether gemm_ex has this combination. */
bool croc_is_gemm_ex_type(croc_type input, croc_type output, croc_type compute);

#endif
