/* The argument blocks of the kernels that use TMA. */
#ifndef CROC_MAPPED_ARGS_H
#define CROC_MAPPED_ARGS_H

#include "epilogue.h"
#include "tensor_map.h"

/* A tensor map, which is the TMA's descriptor, has four dimensions (contiguous, strided, low, high), the 128-byte
 * swizzle, zeros outside, and a box of 128 bytes by the number of lines that the table gives. Where the lines of A or B
 * run along k and are fewer than that, the box has only so many, since filling is slower than loading. The maps of A
 * and B are unset when k is 0.
 *
 * For a strided operand, low is the batch, or 0 if the batch stride is, and high is 0. The map of a pointer array spans
 * all memory: a matrix starts (low << CROC_MAP_LOW_SHIFT) + (high << CROC_MAP_HIGH_SHIFT) bytes, modulo 2^64, after the
 * array's own address, rounded down to a unit. Address 0 would not do: a box that lies wholly outside touches it. */
enum { CROC_MAP_LOW_SHIFT = 4, CROC_MAP_HIGH_SHIFT = 34, CROC_MAP_UNIT = 1 << CROC_MAP_LOW_SHIFT };

/* The bits in `flags` of the parts of a fusion and its quantization. */
#define CROC_FUSION_FLAGS                                                                                              \
    (((2U << CROC_GEMM_ACTIVATION) - (1U << CROC_GEMM_FIRST_SCALAR)) | 1U << CROC_GEMM_C_SCALE |                       \
     1U << CROC_GEMM_D_SCALE | 1U << CROC_GEMM_AMAX)

/* What a kernel takes when its table row has box sizes. A launch costs the host more for each byte, so a kernel ends
 * the block after the last member that it uses, and a fusion takes the place of C's map. C is then mapped only if it is
 * D. */
typedef struct {
    croc_gemm_args common;
    croc_tensor_map a, b;
    union {
        croc_tensor_map c; /* with the box of D */
        struct {
            croc_fusion fusion;
            croc_quantization quantization;
        };
    };
    croc_tensor_map d;
} croc_gemm_mapped_args;

/* With CROC_SCALES_BLOCKS. */
typedef struct {
    croc_gemm_mapped_args mapped;
    croc_block_scales blocks[2];
} croc_gemm_scaled_args;

#endif
