/* The argument blocks of fused/fused_gemm.c. Its f32 module serves f32 accumulators, and its f64 module both f64 and
 * integer ones, whose sums are exact there. */
#ifndef CROC_FUSED_ARGS_H
#define CROC_FUSED_ARGS_H

#include "epilogue.h"
#include "operand.h"

enum { CROC_FUSED_TILE = 64, CROC_SUMMED_LINES = 16 };

/* OCP's microscaling formats of less than a byte. Elements follow one another from a byte's low bits up. */
typedef enum { CROC_WHOLE_BYTES, CROC_E2M1, CROC_E2M3, CROC_E3M2 } croc_packing;

/* A, or the transpose of B: lines by k. Each element is decoded, scaled by its block, rounded, and then multiplied. */
typedef struct {
    croc_view view;   /* never a pointer array. If packed, its offset and strides count bits, and its type is f32 */
    uint32_t packing; /* a croc_packing */
    uint32_t
        rounding; /* a croc_type: the view's own for none, or f16, bf16 or an 8-bit float. To nearest, ties to even */
    uint32_t swizzle; /* 0, or the elements in a run of the order below. Then the view's row stride is that of a line
                       * padded to 4 runs, and its column stride is one element */
    croc_block_scales scales;
} croc_input;

/* A swizzled input lies in panels of 16 lines. A panel holds the first run of each of its lines, then the second. */
enum { CROC_SWIZZLE_LINES = 16 };

/* contract/epilogue.h says what is computed. C and D may have different types, and are never pointer arrays.
 *
 * | accumulator | A and B                           | C, D, aux and the vectors         |
 * | f32         | f32, f16, bf16, 8-bit, or packed  | f32, f16, bf16, 8-bit, i32 or i8  |
 * | f64         | f64                               | f64 or f32                        |
 * | i32         | i8                                | i32, i8, f32 or f64               | */
typedef struct {
    int64_t m, n, k, batches;
    croc_input a, b;
    croc_view c, d;
    croc_value alpha,
        beta; /* `type` is set in both. On the host it is the accumulator's; on the device it may be f16 */
    croc_epilogue epilogue;
    croc_type accumulator;
    bool allows_xf32, allows_fast_sums;
} croc_fused_problem;

/* One problem of a grouped GEMM, in device memory. The layout is that of hipBLASLt's UserArguments, which programs
 * write. Strides count elements: the leading dimension, and then the batch stride. */
typedef struct __attribute__((packed, aligned(4))) {
    uint32_t m, n, batches, k;
    uint64_t d, c, a, b;
    uint32_t d_strides[2], c_strides[2], a_strides[2], b_strides[2];
    uint32_t alpha[4], beta[4];
    uint64_t a_scale, b_scale, c_scale, d_scale, alpha_scale, bias;
    uint32_t bias_type, reserved;
    uint64_t aux;
    uint32_t aux_strides[2];
    float limits[2];
    uint32_t activation;
} croc_group;

/* The groups take their sizes, strides, addresses, scalars, bias type and activation from their records, and all else
 * from a model problem. Only the parts that the model has are used, and of those only where the record has an address.
 * In each of the model's matrices, the stride that stands for the leading dimension is 0. */
typedef struct {
    uint64_t records; /* `count` of croc_group */
    uint32_t count;
    uint64_t bias_types, activations; /* bits 4c to 4c + 3 hold the croc_type or croc_activation of a record's code c */
} croc_groups;

/* For croc_fused_gemm, whose workgroups share out all tiles, and croc_finish, whose work item is one tile, down the
 * columns first. */
typedef struct {
    croc_grid grid;
    croc_fused_problem problem;
    croc_operand row_sums; /* under CROC_SUMS_OF_D: a column of sums for each column of tiles */

    croc_groups groups; /* croc_fused_gemm's, where `count` is not 0 */
    uint32_t workgroups;

    /* croc_finish has P for a piece of D, as the sum of `parts` matrices of the accumulator's type. The piece ends at
     * the problem's m and n. */
    uint32_t parts;
    croc_operand product;
    int64_t part_stride;
    int64_t first_row, first_column, first_batch, tile_rows;
} croc_fused_args;

/* croc_expand writes an input's elements, as they are multiplied, into a matrix of lines by k. A work item is a tile.
 */
typedef struct {
    croc_grid grid;
    croc_input from;
    croc_view to;
    int64_t lines, k;
    int64_t first_line, first_batch; /* in the input */
} croc_expand_args;

/* croc_sum_lines sums along k, in a fixed order. A work item is CROC_SUMMED_LINES lines. */
typedef struct {
    croc_grid grid;
    croc_input from;
    croc_broadcast to;
    int64_t lines, k, first_batch;
} croc_sum_args;

#endif
