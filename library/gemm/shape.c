#include "shape.h"

#include "catalog.h"
#include "portable_args.h"

/* cuda.h, at cuTensorMapEncodeTiled. */
#define MAPPED_STRIDE_LIMIT ((uint64_t)1 << 40)

/* Lines of this length or more start on a cache line. */
enum { LONG_LINE_BYTES = 4 * CROC_MAX_ALIGNMENT };

croc_operand_shape croc_operand_shape_of(const croc_view *view, int64_t batches) {
    const croc_operand *at = &view->at;
    int64_t bytes = croc_types[view->type].bytes;
    bool by_columns = at->row_stride == bytes && at->column_stride >= 0;
    bool by_rows = at->column_stride == bytes && at->row_stride >= 0;
    uint64_t line_stride = (uint64_t)(by_columns ? at->column_stride : at->row_stride);
    uint64_t batch_stride = (uint64_t)croc_batch_stride_of(view, batches);
    uint64_t address = (view->is_array ? 0 : at->base) + (uint64_t)at->offset;
    uint64_t bits = address | line_stride | batch_stride | CROC_MAX_ALIGNMENT;
    return (croc_operand_shape){
        .line_stride = line_stride,
        .alignment = (uint16_t)(bits & -bits),
        .lines = (uint8_t)(by_columns * CROC_LINES_ARE_COLUMNS | by_rows * CROC_LINES_ARE_ROWS),
        .type = (uint8_t)view->type,
        .rounding = (uint8_t)view->type,
        .is_shared = !view->is_array && batch_stride == 0,
        .is_array = view->is_array,
        .is_mappable = line_stride < MAPPED_STRIDE_LIMIT && batch_stride < MAPPED_STRIDE_LIMIT,
    };
}

static uint64_t column_stride(const croc_view *view) {
    bool by_columns = view->at.row_stride == croc_types[view->type].bytes && view->at.column_stride >= 0;
    return by_columns ? (uint64_t)view->at.column_stride : UINT64_MAX;
}

uint16_t croc_modes_of(bool allows_fast_sums, const croc_block_scales *blocks, uint16_t mx_modes, int64_t row) {
    if (mx_modes) {
        return mx_modes;
    }
    bool has_squares =
        blocks && blocks[0].line_shift >= CROC_SCALED_DEPTH_SHIFT && row % (1 << CROC_SCALED_DEPTH_SHIFT) == 0;
    return (allows_fast_sums ? CROC_SUMS_FAST : 0) | (blocks ? CROC_SCALES_BLOCKS : 0) |
           (has_squares ? CROC_SCALES_SQUARES : 0);
}

croc_shape croc_shape_of(const croc_problem *problem) {
    bool reads_c = croc_reads_c(problem);
    croc_shape shape = {
        .operands = {croc_operand_shape_of(&problem->a, problem->batches),
                     croc_operand_shape_of(&problem->b, problem->batches)},
        .output_stride = croc_max(column_stride(&problem->d), reads_c ? column_stride(&problem->c) : 0),
        .m = (uint32_t)problem->m,
        .n = (uint32_t)problem->n,
        .k = (uint32_t)problem->k,
        .batches = (uint32_t)problem->batches,
        .modes = croc_modes_of(problem->allows_fast_sums, problem->blocks, problem->mx_modes, problem->corner.row),
        .output_type = (uint8_t)problem->d.type,
        .is_triangle = problem->triangle != CROC_WHOLE,
        .reads_c = reads_c,
        .allows_xf32 = problem->allows_xf32,
    };
    shape.operands[0].rounding = (uint8_t)problem->a_rounding;
    shape.operands[1].rounding = (uint8_t)problem->b_rounding;
    if (problem->ending) {
        shape.ending = !problem->ending->fusion        ? CROC_STAGED_ENDING
                       : problem->ending->quantization ? CROC_QUANTIZING_ENDING
                                                       : CROC_FUSABLE_ENDING;
    }
    return shape;
}

croc_padding croc_pad(uint64_t line_bytes, uint64_t lines, uint64_t matrices, uint32_t alignment) {
    uint64_t unit = line_bytes >= LONG_LINE_BYTES ? CROC_MAX_ALIGNMENT : croc_max(alignment, CROC_CHUNK_BYTES);
    croc_padding padded = {.line_stride = line_bytes + -line_bytes % unit};
    if (__builtin_mul_overflow(padded.line_stride, lines, &padded.matrix_stride) ||
        __builtin_mul_overflow(padded.matrix_stride, matrices, &padded.bytes) || padded.bytes > INT64_MAX) {
        padded.bytes = UINT64_MAX;
    } else {
        padded.bytes += -padded.bytes % CROC_WORKSPACE_ALIGNMENT;
    }
    return padded;
}
