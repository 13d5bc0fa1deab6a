/* cuBLAS, loaded at run time, as the peer that rocblas-bench times beside the library. */
#ifndef BENCH_CUBLAS_H
#define BENCH_CUBLAS_H

#include "gemm.h"

/* For workload_check: by default cuBLAS may add up the parts of a split sum in the output's type. */
enum { CUBLAS_SLACK = 32 };

/* Loads the shared library, which cublas_open does too. Ends the program if there is none. */
void cublas_load(void);

/* Returns its version, as 10000 * major + 100 * minor + patch. */
int cublas_open(void *stream, size_t workspace_bytes);
void cublas_close(void);

/* Returns null, or why cuBLAS did not make the call. */
const char *cublas_call(const blas_problem *problem, const blas_pointers *pointers, rocblas_pointer_mode mode);

#endif
