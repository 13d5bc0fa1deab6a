/* What only the GEMM family has: a catalog of kernels. */
#ifndef CLIENTS_GEMM_H
#define CLIENTS_GEMM_H

#include "blas_problem.h"

bool is_gemm(const blas_problem *problem);

double gemm_flops(const blas_problem *problem);

/* Only hipBLASLt's API reaches a kernel that is not plain. */
typedef enum {
    KERNEL_PLAIN,
    KERNEL_SUMS_FAST,
    KERNEL_SCALES_BLOCKS,
    KERNEL_MICROSCALES,
    KERNEL_TAKES_GROUPS
} kernel_mode;

/* KERNEL_PLAIN for what is no kernel's name. */
kernel_mode kernel_mode_of(const char *name);

/* What a kernel's name says of it. */
typedef struct {
    const char *name;
    element_type type;
    kernel_mode mode;
    bool xf32;
    bool mixes; /* its type is F8, and A and B may each be BF8 instead */
    bool any_layout;
    rocblas_operation trans_a, trans_b;
    int64_t tile_m, tile_n, tile_k;
} kernel_info;

/* False past the catalog's end. */
bool kernel_at(rocblas_handle handle, int index, kernel_info *kernel);

/* Whether the handle's latest GEMM ran a generated kernel for 8-bit floats. */
bool ran_on_fp8_units(rocblas_handle handle);

/* The type that a rocblas_datatype means on this device: FP8 has two encodings. */
element_type element_on_device(rocblas_handle handle, element_type type);

#endif
