/* The settings that only hipblaslt-bench has. Where AMD numbers a choice, these are its numbers. */
#ifndef BENCH_MATMUL_OPTIONS_H
#define BENCH_MATMUL_OPTIONS_H

#include "element.h"

/* The values of a type's option after those of element_type: stored types, then those of --compute_type alone. */
enum { TYPE_F6 = NO_TYPE + 1, TYPE_BF6, TYPE_F4, TYPE_E8M0, TYPE_XF32, TYPE_FAST_F16, TYPE_FAST_BF16, TYPE_COUNT };

typedef enum { SCALE_NONE, SCALE_SCALAR, SCALE_VECTOR, SCALE_MX, SCALE_128, SCALE_128X128 } scale_mode;

typedef enum {
    ACTIVATION_NONE,
    ACTIVATION_RELU,
    ACTIVATION_GELU,
    ACTIVATION_SWISH,
    ACTIVATION_CLAMP,
    ACTIVATION_SIGMOID
} activation_kind;

typedef enum { ALGO_HEURISTIC, ALGO_ALL, ALGO_INDEX } algo_method;

/* A pair is for A and B. */
typedef struct {
    int64_t input_types[2], scale_modes[2], swizzles[2], scale_blocks[2][2];
    int64_t scale_type, bias_type, aux_type, lde, stride_e;
    int64_t activation, bias_vector, bias_source, use_e, gradient;
    double limits[2];
    int64_t scale_c, scale_d, scale_e, alpha_vector, amax, fast_accum, c_equal_d;
    int64_t algo_method, requested_solutions, split_k, rotating_mib, print_kernel_info;
    double skip_ratio;
} matmul_options;

#endif
