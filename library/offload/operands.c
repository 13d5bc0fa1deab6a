#include "operands.h"

#include "minmax.h"

enum { COLUMN_ALIGNMENT = 16 }; /* in bytes, which the fastest kernels need */

static int64_t pitch_of(int64_t rows, int64_t element_bytes) {
    int64_t grain = COLUMN_ALIGNMENT / element_bytes;
    return croc_round_up(rows, grain);
}

static size_t aligned(int64_t elements, int64_t element_bytes) {
    size_t bytes = (size_t)elements * (size_t)element_bytes;
    return bytes + -bytes % OFFLOAD_ALIGNMENT;
}

size_t offload_copy_bytes(int64_t rows, int64_t columns, croc_type type) {
    return aligned(pitch_of(rows, croc_types[type].bytes) * columns, croc_types[type].bytes);
}

static void lay_out_run(offload_operand *operand, int64_t length) {
    operand->block.rows = operand->block.bottom = operand->block.ld = operand->pitch = length;
    operand->block.columns = 1;
}

/* The copy keeps the elements in the order of their addresses, so only the increment's sign remains. */
static void lay_out_vector(offload_operand *operand, int64_t length, int64_t increment) {
    lay_out_run(operand, increment == 1 || increment == -1 ? length : 1);
    if (increment > 1 || increment < -1) {
        operand->block.columns = length;
        operand->block.ld = increment < 0 ? -increment : increment;
    }
    operand->ld = (increment > 0) - (increment < 0);
}

static void lay_out_matrix(offload_operand *operand, const croc_blas_shape *shape, int64_t ld, bool is_upper) {
    offload_block *block = &operand->block;
    block->rows = block->bottom = shape->rows;
    block->columns = shape->columns;
    block->ld = ld;
    if (shape->storage == CROC_BAND_STORAGE) {
        block->rows = shape->below + shape->above + 1;
        block->top = shape->above;
        block->bottom = shape->above + shape->rows;
        block->slope = -1;
    } else if (shape->structure != CROC_GENERAL) {
        block->top = is_upper ? -shape->rows : 0;
        block->bottom = is_upper ? 1 : shape->rows;
        block->slope = 1;
    }
    operand->ld = operand->pitch = pitch_of(block->rows, block->element_bytes);
}

offload_operand offload_operand_of(const croc_blas_call *call, croc_role role) {
    const croc_blas_shape shape = croc_blas_shape_of(call, role);
    const croc_blas_operand *given = &call->operands[role];
    offload_operand operand = {.is_read = croc_blas_reads(call, role), .is_written = shape.is_written};
    if (!shape.structure) {
        return operand;
    }
    operand.block.address = (char *)given->pointer;
    operand.block.element_bytes = croc_types[given->type].bytes;
    if (shape.structure == CROC_NUMBERS) {
        lay_out_run(&operand, shape.rows);
    } else if (shape.structure == CROC_VECTOR) {
        lay_out_vector(&operand, shape.rows, given->inc);
    } else if (shape.storage == CROC_PACKED_STORAGE) {
        lay_out_run(&operand, shape.rows * (shape.rows + 1) / 2);
    } else {
        lay_out_matrix(&operand, &shape, given->ld, call->uplo == CROC_UPLO_UPPER);
    }
    if (operand.is_read || operand.is_written) {
        operand.bytes = aligned(operand.pitch * operand.block.columns, operand.block.element_bytes);
    }
    return operand;
}
