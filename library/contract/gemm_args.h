/* The argument block of every GEMM kernel: D = alpha * A * B + beta * C, with A m by k and B k by n.
 *
 * A kernel owes its caller the following.
 * - It touches no byte outside the operands' elements, and writes nothing but the elements of D. A tensor map
 *   alone may read the rest of an element's aligned 16 bytes, and discards it.
 * - With alpha = 0 or k = 0 it reads neither A nor B, nor their pointer arrays, and D = beta * C.
 * - With beta = 0 it does not read C, nor its pointer array. C may be D.
 * - It accumulates in a fixed order, with no atomics. */
#ifndef CROC_GEMM_ARGS_H
#define CROC_GEMM_ARGS_H

#include <stdint.h>

/* Element (i, j) of batch b lies at start + offset + i * row_stride + j * column_stride. `start` is
 * base + b * batch_stride, or, for a pointer array, the b-th address at base. Everything counts in bytes.
 *
 * A generated kernel is built for a layout: the row stride of A is one element under N, and its column stride
 * under T; likewise for B. The row strides of C and D are one element. Its other strides are not negative, but for
 * batch strides. */
typedef struct {
    uint64_t base;
    int64_t offset;
    int64_t row_stride;
    int64_t column_stride;
    int64_t batch_stride;
} croc_operand;

/* The bits of a value of the input's accumulator type, or in words[0] the device address of one. */
typedef struct {
    uint64_t words[2];
} croc_scalar;

/* Division by multiplication with a magic number: for x < 2^31, x / value = high32(2 * x * magic) >> shift. */
typedef struct {
    uint32_t value;
    uint32_t magic;
    uint32_t shift;
} croc_divisor;

/* Bit numbers in croc_gemm_args.flags. */
typedef enum {
    CROC_GEMM_A_IS_ARRAY,
    CROC_GEMM_B_IS_ARRAY,
    CROC_GEMM_C_IS_ARRAY,
    CROC_GEMM_D_IS_ARRAY,
    CROC_GEMM_ALPHA_IS_ADDRESS,
    CROC_GEMM_BETA_IS_ADDRESS,
    CROC_GEMM_ADDRESSED_HALVES,   /* a scalar given by address is an f16; set only with f16 inputs */
    CROC_GEMM_ACCUMULATOR_OUTPUT, /* C and D have the input's accumulator type, not its output type */
    CROC_GEMM_CONJUGATE_A,
    CROC_GEMM_CONJUGATE_B,
    CROC_GEMM_LOWER,       /* only elements of C and D with i >= j are touched */
    CROC_GEMM_UPPER,       /* only those with i <= j */
    CROC_GEMM_D_IS_MAPPED, /* croc_gemm_mapped_args.d is valid; never set with a triangle or accumulator output */
    CROC_GEMM_C_IS_MAPPED, /* likewise, and never with a pointer array for A, B or C */
    CROC_GEMM_FOLDED,      /* see below; set only with a triangle, for a persistent kernel with square tiles */

    /* For a kernel with CROC_NARROWS: the type of C and D. */
    CROC_GEMM_F16_OUTPUT,
    CROC_GEMM_BF16_OUTPUT,

    /* For a kernel with CROC_FUSES: the parts of the croc_fusion in epilogue.h that are there. Under split-K it has
     * nothing but scales. */
    CROC_GEMM_FIRST_SCALAR,
    CROC_GEMM_SECOND_SCALAR,
    CROC_GEMM_ROW_SCALE,
    CROC_GEMM_COLUMN_SCALE,
    CROC_GEMM_BIAS,
    CROC_GEMM_ACTIVATION,

    /* For f32, f64 and complex inputs: a term whose factor from this operand is 0 is left out, so that 0 times an Inf
     * or a NaN makes no NaN. A kernel multiplies as ever, and then sums anew each accumulator that has a NaN in it. */
    CROC_GEMM_SKIPS_ZEROS_OF_A,
    CROC_GEMM_SKIPS_ZEROS_OF_B,

    /* For a kernel with CROC_MIXES. */
    CROC_GEMM_A_IS_E5M2,
    CROC_GEMM_B_IS_E5M2,

    /* For a kernel with CROC_QUANTIZES, and never under split-K: whether C and D are 8-bit floats, which are FNUZ if
     * the inputs are, and the parts of the croc_quantization in epilogue.h that are there. */
    CROC_GEMM_FP8_OUTPUT,
    CROC_GEMM_OUTPUT_IS_E5M2,
    CROC_GEMM_C_SCALE,
    CROC_GEMM_D_SCALE,
    CROC_GEMM_AMAX
} croc_gemm_flag;

/* The tile scheduler. A work item is one tile of D, for one split-K range and one batch. Tiles are numbered through
 * rasterization groups, here called bands, of band_height rows of tiles. Workgroup g takes item first_item + g:
 *
 *     rest  = item / tiles;        tile = item % tiles;
 *     batch = rest / splits;       split = rest % splits;
 *     band  = tile / band_tiles;   place = tile % band_tiles;
 *     height = band == full_bands ? last_band_height : band_height;
 *     tile_column = place / height;
 *     tile_row    = band * band_height + place % height;
 *
 * Tiles that run together thus share rows of A and columns of B in the cache. For a persistent kernel, tile_row and
 * tile_column trade places: its clusters share B, so neighbouring clusters should share A. A kernel may permute the
 * items of a launch among its groups. Under split-K the item accumulates over k from split * k_per_split, for at most
 * k_per_split, a range that is empty only if k is 0, and writes to D + split * split_stride. With several splits, beta
 * is 0, the output has the accumulator type, and D is workspace for a second kernel to reduce.
 *
 * A folded triangle of t tiles a side is numbered as t + e rows by (t + 1) / 2 columns, where e is 1 if t is even and
 * else 0, so that every item has work. Tile (i, j) then stands for (i - e, j) of the lower triangle, or if that is
 * above the diagonal, for (t - 1 - i, t - e - j). The upper triangle is the transpose of that. */
typedef struct {
    croc_operand a, b, c, d;
    croc_scalar alpha, beta;
    int64_t split_stride;
    uint32_t m, n, k; /* each at most CROC_GEMM_MAX_EXTENT; m and n are not 0 */
    uint32_t flags;
    uint32_t k_per_split; /* a multiple of the kernel's tile_k */
    uint32_t first_item;
    uint32_t item_count; /* of this launch; first_item + item_count < 2^31 */
    uint32_t full_bands;
    croc_divisor tiles, splits, band_tiles, band_height, last_band_height;
    uint32_t padding;
} croc_gemm_args;

enum { CROC_GEMM_MAX_EXTENT = 1 << 30 };

_Static_assert(sizeof(croc_gemm_args) == 296, "host and device compilers must agree on the block");

#endif
