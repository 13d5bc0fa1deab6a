/* What a fused GEMM does with each element of its product P = A * B, all in the accumulator's precision:
 *
 *     x = alpha * row_scales(i) * column_scale(j) * P + beta * c_scale * C + bias(i)
 *     y = activation(x), and aux = aux_scale * x;    or, for a gradient, y = x * activation'(aux)
 *     D = d_scale * y, rounded once
 *     amax = the largest |y| of all batches, or NaN if there is one
 *
 * A part whose address is 0 is left out. With alpha = 0, P and its scales count for nothing, even if they are not
 * finite; with beta = 0, C is not read. A finite value saturates in an integer or an 8-bit float. */
#ifndef CROC_EPILOGUE_H
#define CROC_EPILOGUE_H

#include "gemm_args.h"

typedef enum {
    CROC_IDENTITY,
    CROC_RELU,
    CROC_GELU, /* the tanh form */
    CROC_SWISH,
    CROC_SIGMOID,
    CROC_CLAMP, /* max(limits[0], min(x, limits[1])) */
    CROC_ACTIVATION_COUNT
} croc_activation;

/* GELU is x times the sigmoid of x (a + b x^2), which is the tanh form without its cancellation below 0. */
#define CROC_GELU_LINEAR 1.5957691216057308
#define CROC_GELU_CUBIC 0.07135481627260025

/* What a bias gradient sums: each row of A or column of B, as it is multiplied, or each row of D before rounding. */
typedef enum { CROC_NO_SUMS, CROC_SUMS_OF_A, CROC_SUMS_OF_B, CROC_SUMS_OF_D } croc_sums;

/* Element i of batch b lies at address + i * increment + b * batch_stride, all in bytes. A scalar has neither. */
typedef struct {
    uint64_t address;
    int64_t batch_stride;
    uint32_t increment;
    uint32_t type; /* a croc_type */
} croc_broadcast;

typedef struct {
    croc_broadcast row_scales[2], column_scale; /* A's, alpha's and B's */
    croc_broadcast c_scale, d_scale, aux_scale; /* scalars */
    croc_broadcast bias;
    croc_broadcast bias_gradient; /* an output. With no batch stride, it gets the sums of the last batch */
    croc_operand aux;             /* never a pointer array */
    uint64_t amax;                /* an f32, or with f64 or integer accumulators an f64 */
    float limits[2];
    uint32_t aux_type;    /* a croc_type */
    uint32_t activation;  /* a croc_activation */
    uint32_t is_gradient; /* of CROC_RELU or CROC_GELU; it needs aux */
    uint32_t sums;        /* a croc_sums, for bias_gradient */
} croc_epilogue;

/* The part of that which a generated kernel with CROC_FUSES does, in f32:
 *
 *     D = activation(alpha * scalars * row_scale(i) * column_scale(j) * P + beta * C + bias(i)) */
typedef struct {
    uint64_t scalars[2];                    /* the addresses of f32 values */
    croc_broadcast row_scale, column_scale; /* f32 */
    croc_broadcast bias;                    /* f32, f16 or bf16 */
    float limits[2];                        /* in order */
    uint32_t activation;                    /* never CROC_RELU, which is a clamp here */
    uint32_t padding;
} croc_fusion;

/* What such a kernel takes. */
typedef struct {
    croc_gemm_args common;
    croc_fusion fusion;
} croc_gemm_fused_args;

/* The rest of the epilogue that a kernel with CROC_QUANTIZES does. Each is the address of an f32. The kernel raises
 * amax with an atomic maximum, which is the same in any order. */
typedef struct {
    uint64_t c_scale, d_scale, amax;
} croc_quantization;

typedef struct {
    croc_gemm_fused_args fused;
    croc_quantization quantization;
} croc_gemm_quantizing_args;

/* A line is a row of A or a column of B. Its element l is multiplied by the scale of block
 * ((first_line + line) >> line_shift, l >> depth_shift). A shift of 63 makes one block of all. */
typedef struct {
    croc_operand at; /* a base of 0 means no scales */
    uint32_t line_shift, depth_shift;
    uint32_t is_exponent; /* E8M0, a byte b that stands for 2^(b - 127), or NaN if it is 255; or else f32 */
    uint32_t first_line;  /* 0 but for a generated kernel */
} croc_block_scales;

/* What a kernel with CROC_SCALES_BLOCKS needs of both operands: f32 scales, with this depth_shift. */
enum { CROC_SCALED_DEPTH_SHIFT = 7 };

enum { CROC_MX_DEPTH_SHIFT = 5, CROC_MX_BLOCK = 1 << CROC_MX_DEPTH_SHIFT };

/* With CROC_MICROSCALES. An operand has no scales, or an exponent for each CROC_MX_BLOCK of each line. Those of a line
 * are adjacent, and their lines do not overlap.
 *
 * An operand of 6 or 4 bits passes for an 8-bit float whose lines run along k. Its elements follow one another from a
 * byte's low bits up, and k is then a multiple of the block. E3M2 has the flag of E5M2. */
typedef struct {
    croc_gemm_quantizing_args quantizing;
    croc_block_scales blocks[2];
} croc_gemm_mx_args;

#endif
