/* What the host must know of the portable kernels. They are built once for each accumulator type, take the types of
 * their operands as arguments, and number their work items as contract/gemm_args.h says.
 *
 *     croc_gemm  the contract's GEMM, for any strides
 *     croc_map   the split-K reduction: D = the sum of `parts` matrices + beta * C. They start at A, lie split_stride
 *                apart, have the accumulator type, and have contiguous columns that are aligned and padded to chunks
 *     croc_pack  D = A in another type or layout; nothing if alpha is 0
 *     croc_copy  the same for one type, where both have contiguous columns, and D's are aligned and padded */
#ifndef CROC_PORTABLE_ARGS_H
#define CROC_PORTABLE_ARGS_H

#include "operand.h"

enum {
    CROC_PORTABLE_THREADS = 256,
    CROC_PORTABLE_TILE = 64, /* of croc_gemm, each way */
    CROC_PORTABLE_TILE_K = 16,
    CROC_PACK_TILE = 32,
    CROC_CHUNK_BYTES = 16 /* the part of a column that one thread of croc_map or croc_copy takes */
};

/* To nearest, with ties to even; at random, for 8-bit types; and two ways for an A or a B that becomes bf16. */
typedef enum { CROC_TO_EVEN, CROC_STOCHASTIC, CROC_TRUNCATED, CROC_TIES_TO_ZERO } croc_rounding_mode;

typedef struct {
    croc_gemm_args common;
    uint32_t a_type, b_type, output_type; /* each a croc_type */
    uint32_t a_rounding, b_rounding; /* the operand's own type, or a less precise one that it is rounded to first */
    uint32_t rounding_mode;          /* a croc_rounding_mode */
    uint32_t parts;

    /* In croc_map and croc_copy, a thread's number is, from its low bits up: row_bits for the chunk, then the
     * column, then team_bits for the team. Team t of T sums parts t, t + T and so on. */
    uint32_t row_bits, team_bits;
    uint32_t padding;
} croc_portable_args;

#endif
