/* The types of the rocBLAS API. Every name and number here is part of its binary interface. */
#ifndef ROCBLAS_TYPES_H
#define ROCBLAS_TYPES_H

#include "rocblas-complex-types.h"
#include "rocblas-macros.h"
#include "rocblas_bfloat16.h"
#include "rocblas_float8.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A device, a stream and the modes that calls run under. One thread may use it at a time. */
typedef struct _rocblas_handle *rocblas_handle; /* NOLINT(bugprone-reserved-identifier): C++ symbols spell the tag */

/** A block of workspace, from rocblas_device_malloc_alloc. */
struct rocblas_device_malloc_base;

/* The same as HIP's own declarations. On NVIDIA GPUs, cast a CUDA stream or event. */
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;

typedef int32_t rocblas_int;
typedef int64_t rocblas_stride; /**< Elements from one matrix or vector of a batch to the next. */
typedef float rocblas_float;
typedef double rocblas_double;

/** IEEE binary16. */
#ifdef ROCM_USE_FLOAT16
typedef _Float16 rocblas_half;
#else
typedef struct rocblas_half {
    uint16_t data;
} rocblas_half;
#endif

#if defined(__cplusplus) && defined(__HIPCC__)

namespace std {
__host__ __device__ constexpr rocblas_half real(const rocblas_half &a) {
    return a;
}
} // namespace std

/** An element and its place, as rocSOLVER passes them. */
template <typename T> struct rocblas_index_value_t {
    rocblas_int index;
    T value;
};

template <typename T> struct rocblas_index_64_value_t {
    int64_t index;
    T value;
};

#endif

/** Room for a scalar of any compute type. */
typedef union rocblas_union_u {
    rocblas_half h;
    float s;
    double d;
    int32_t i;
    rocblas_float_complex c;
    rocblas_double_complex z;
} rocblas_union_t;

typedef enum rocblas_operation_ {
    rocblas_operation_none = 111,
    rocblas_operation_transpose = 112,
    rocblas_operation_conjugate_transpose = 113
} rocblas_operation;

typedef enum rocblas_fill_ { rocblas_fill_upper = 121, rocblas_fill_lower = 122, rocblas_fill_full = 123 } rocblas_fill;

typedef enum rocblas_diagonal_ { rocblas_diagonal_non_unit = 131, rocblas_diagonal_unit = 132 } rocblas_diagonal;

typedef enum rocblas_side_ { rocblas_side_left = 141, rocblas_side_right = 142, rocblas_side_both = 143 } rocblas_side;

/** An element type. The suffix says real or complex. */
typedef enum rocblas_datatype_ {
    rocblas_datatype_f16_r = 150,
    rocblas_datatype_f32_r = 151,
    rocblas_datatype_f64_r = 152,
    rocblas_datatype_f16_c = 153,
    rocblas_datatype_f32_c = 154,
    rocblas_datatype_f64_c = 155,
    rocblas_datatype_i8_r = 160,
    rocblas_datatype_u8_r = 161,
    rocblas_datatype_i32_r = 162,
    rocblas_datatype_u32_r = 163,
    rocblas_datatype_i8_c = 164,
    rocblas_datatype_u8_c = 165,
    rocblas_datatype_i32_c = 166,
    rocblas_datatype_u32_c = 167,
    rocblas_datatype_bf16_r = 168,
    rocblas_datatype_bf16_c = 169,
    rocblas_datatype_f8_r = 170,
    rocblas_datatype_bf8_r = 171,
    rocblas_datatype_invalid = 255
} rocblas_datatype;

/** For rocblas_gemm_ex3: the types that A and B are rounded to, if any, and then the type of the sums. */
typedef enum rocblas_computetype_ {
    rocblas_compute_type_f32 = 300,
    rocblas_compute_type_f8_f8_f32 = 301,
    rocblas_compute_type_f8_bf8_f32 = 302,
    rocblas_compute_type_bf8_f8_f32 = 303,
    rocblas_compute_type_bf8_bf8_f32 = 304,
    rocblas_compute_type_invalid = 455
} rocblas_computetype;

typedef enum rocblas_status_ {
    rocblas_status_success = 0,
    rocblas_status_invalid_handle = 1,
    rocblas_status_not_implemented = 2, /**< Such as a combination of types that has no kernel. */
    rocblas_status_invalid_pointer = 3,
    rocblas_status_invalid_size = 4,
    rocblas_status_memory_error = 5,
    rocblas_status_internal_error = 6, /**< A line on stderr gives the cause. */
    rocblas_status_perf_degraded = 7,
    rocblas_status_size_query_mismatch = 8, /**< A size query was started twice, or stopped with none started. */
    rocblas_status_size_increased = 9,      /**< In a size query: this call needs the most workspace so far. */
    rocblas_status_size_unchanged = 10,     /**< In a size query: it needs no more than an earlier one. */
    rocblas_status_invalid_value = 11,
    rocblas_status_continue = 12, /**< Never returned. */
    rocblas_status_check_numerics_fail = 13,
    rocblas_status_excluded_from_build = 14,
    rocblas_status_arch_mismatch = 15
} rocblas_status;

/** Where scalars such as alpha and beta lie. */
typedef enum rocblas_pointer_mode_ {
    rocblas_pointer_mode_host = 0,
    rocblas_pointer_mode_device = 1
} rocblas_pointer_mode;

typedef enum rocblas_atomics_mode_ {
    rocblas_atomics_not_allowed = 0,
    rocblas_atomics_allowed = 1
} rocblas_atomics_mode;

/** Under rocblas_xf32_xdl_math_op, f32 products may be formed from 10-bit mantissas. */
typedef enum rocblas_math_mode_ { rocblas_default_math = 0, rocblas_xf32_xdl_math_op = 1 } rocblas_math_mode;

typedef enum rocblas_performance_metric_ {
    rocblas_default_performance_metric = 0,
    rocblas_device_efficiency_performance_metric = 1,
    rocblas_cu_efficiency_performance_metric = 2
} rocblas_performance_metric;

typedef enum rocblas_layer_mode_ {
    rocblas_layer_mode_none = 0x0,
    rocblas_layer_mode_log_trace = 0x1,
    rocblas_layer_mode_log_bench = 0x2,
    rocblas_layer_mode_log_profile = 0x4,
    rocblas_layer_mode_log_internal = 0x8 /**< Accepted, and logs nothing. */
} rocblas_layer_mode;

typedef enum rocblas_check_numerics_mode_ {
    rocblas_check_numerics_mode_no_check = 0x0,
    rocblas_check_numerics_mode_info = 0x1,
    rocblas_check_numerics_mode_warn = 0x2,
    rocblas_check_numerics_mode_fail = 0x4,
    rocblas_check_numerics_mode_only_nan_inf = 0x8
} rocblas_check_numerics_mode;

/** Whether the solution_index argument counts. */
typedef enum rocblas_gemm_algo_ {
    rocblas_gemm_algo_standard = 0,
    rocblas_gemm_algo_solution_index = 1
} rocblas_gemm_algo;

typedef enum rocblas_gemm_flags_ {
    rocblas_gemm_flags_none = 0x0,
    rocblas_gemm_flags_pack_int8x4 = 0x1, /**< Only librocblas.so.0 honours it. */
    rocblas_gemm_flags_use_cu_efficiency = 0x2,
    rocblas_gemm_flags_fp16_alt_impl =
        0x4, /**< On gfx90a, which flushes f16's denormals, truncate f16 factors to bf16. */
    rocblas_gemm_flags_check_solution_index = 0x8, /**< Only say whether the solution serves the problem. */
    rocblas_gemm_flags_fp16_alt_impl_rnz =
        0x10, /**< With that flag, round them to nearest instead, ties toward zero. */
    rocblas_gemm_flags_stochastic_rounding = 0x20
} rocblas_gemm_flags;

/** Which layout librocblas.so.0 recommends for 8-bit integers. */
typedef enum rocblas_int8_type_for_hipblas_ {
    rocblas_int8_type_for_hipblas_default = 0x0,
    rocblas_int8_type_for_hipblas_int8 = 0x1,
    rocblas_int8_type_for_hipblas_pack_int8x4 = 0x2
} rocblas_int8_type_for_hipblas;

typedef enum rocblas_geam_ex_operation_ {
    rocblas_geam_ex_operation_min_plus = 0,
    rocblas_geam_ex_operation_plus_min = 1
} rocblas_geam_ex_operation;

#endif
