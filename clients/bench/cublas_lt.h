/* cuBLASLt's share of the cuBLAS peer: the algorithms that its heuristic proposes for one GEMM. */
#ifndef BENCH_CUBLAS_LT_H
#define BENCH_CUBLAS_LT_H

#include "matmul_problem.h"
#include "peer.h"

/* A GEMM's options in cuBLAS's enumerators. */
typedef struct {
    int32_t trans_a, trans_b;
    int a_type, b_type, d_type, scalar_type, compute_type;
} cublas_options;

/* `cublas` is the loaded libcublas, which links libcublasLt. */
void cublas_lt_load(void *cublas);
void cublas_lt_close(void);

/* These are the peer's find_algorithms and bind. The call has its scalars already. */
int cublas_lt_find_algorithms(const blas_problem *problem, const cublas_options *options, size_t workspace_bytes);
void cublas_lt_bind(bound_call *call, const blas_pointers *pointers, int algorithm, const peer_resources *lent);

/* The same for one of hipBLASLt's products, whose default is the heuristic's first. Each returns null, or why cuBLASLt
 * does not serve it. */
const char *cublas_lt_describe(const matmul_problem *problem, const matmul_pointers *pointers, size_t workspace_bytes,
                               int *algorithms);
const char *cublas_lt_bind_matmul(bound_call *call, const matmul_problem *problem, const matmul_pointers *pointers,
                                  int algorithm, const peer_resources *lent);

#endif
