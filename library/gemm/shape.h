/* All that the selector sees of a problem. It holds no address, so that calls on other buffers share a plan, and no
 * padding, so that it can be compared as bytes. */
#ifndef CROC_SHAPE_H
#define CROC_SHAPE_H

#include "minmax.h"
#include "problem.h"

#include <stddef.h>

/* A line is a run of contiguous elements: a column, or a row of a transposed operand. */
enum { CROC_LINES_ARE_COLUMNS = 1, CROC_LINES_ARE_ROWS = 2 };

typedef struct {
    uint64_t line_stride;
    uint16_t alignment; /* of every line's address, if the addresses in a pointer array are aligned */
    uint8_t lines;      /* CROC_LINES_ARE_*: none, one or both */
    uint8_t type, rounding;
    bool is_shared; /* all batches use one matrix */
    bool is_array, is_mappable;
} croc_operand_shape;

/* Whether a problem has an ending, and whether a kernel with CROC_FUSES does it, or one with CROC_QUANTIZES. */
enum { CROC_NO_ENDING, CROC_FUSABLE_ENDING, CROC_STAGED_ENDING, CROC_QUANTIZING_ENDING };

typedef struct {
    croc_operand_shape operands[2]; /* A and B */
    uint64_t output_stride;         /* the longer column stride of C and D; UINT64_MAX unless their lines are columns */
    uint64_t workspace_bytes;
    uint32_t m, n, k, batches;
    uint32_t kernel, splits; /* as the caller demands them, or 0 */
    uint16_t modes;          /* among CROC_MODES */
    uint8_t output_type, ending;
    bool is_triangle, reads_c, allows_xf32, needs_portable;
} croc_shape;

_Static_assert(sizeof(croc_shape) == 80, "a shape must have no padding");

/* A batch stride that nothing uses is 0, and so breaks no alignment. */
static inline int64_t croc_batch_stride_of(const croc_view *view, int64_t batches) {
    return batches == 1 || view->is_array ? 0 : view->at.batch_stride;
}

croc_operand_shape croc_operand_shape_of(const croc_view *view, int64_t batches);

/* The CROC_MODES of a problem, or of its piece that starts at this row. `blocks` may be NULL. */
uint16_t croc_modes_of(bool allows_fast_sums, const croc_block_scales *blocks, uint16_t mx_modes, int64_t row);

/* The problem's extents must be at most CROC_GEMM_MAX_EXTENT. */
croc_shape croc_shape_of(const croc_problem *problem);

/* Matrices in workspace, each of `lines` aligned lines. A size that overflows is UINT64_MAX. */
typedef struct {
    uint64_t line_stride, matrix_stride, bytes;
} croc_padding;

croc_padding croc_pad(uint64_t line_bytes, uint64_t lines, uint64_t matrices, uint32_t alignment);

#endif
