/* What only the GEMM family has: a catalog of kernels. */
#ifndef CLIENTS_GEMM_H
#define CLIENTS_GEMM_H

#include "blas_problem.h"

bool is_gemm(const blas_problem *problem);

double gemm_flops(const blas_problem *problem);

/* What a kernel's name says of it. */
typedef struct {
    const char *name;
    element_type type;
    bool xf32;
    bool any_layout;
    rocblas_operation trans_a, trans_b;
    int64_t tile_m, tile_n, tile_k;
} kernel_info;

/* False past the catalog's end. */
bool kernel_at(rocblas_handle handle, int index, kernel_info *kernel);

/* The type that a rocblas_datatype means on this device: FP8 has two encodings. */
element_type element_on_device(rocblas_handle handle, element_type type);

#endif
