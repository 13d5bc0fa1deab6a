#include "widen.h"

#include "block_product.h"
#include "matrices.h"

typedef struct {
    croc_matrix narrow, wide;
    croc_scratch scratch;
} twins;

/* The elements that memory holds, with nothing implied. A band's diagonals are the rows of a dense matrix. */
static croc_matrix elements_of(const croc_blas_call *call, croc_role role, const croc_blas_shape *shape) {
    if (shape->storage == CROC_BAND_STORAGE) {
        return croc_matrix_dense(croc_blas_memory(&call->operands[role]), shape->below + shape->above + 1,
                                 shape->columns);
    }
    croc_matrix stored = croc_blas_stored(call, role);
    stored.mirror = CROC_NO_MIRROR;
    stored.has_unit_diagonal = false;
    return stored;
}

/* Copies an operand, and makes the call use the copy. The caller returns the scratch, after a failure too. */
static croc_result widen(croc_context *context, croc_blas_call *call, croc_role role, twins *pair) {
    const croc_blas_shape shape = croc_blas_shape_of(call, role);
    int64_t element_bytes = croc_types[call->compute].bytes;
    pair->narrow = elements_of(call, role, &shape);
    const croc_copy_in_workspace copy = croc_plan_copy(&pair->narrow, call->compute, 1);
    bool is_packed = shape.storage == CROC_PACKED_STORAGE;
    size_t bytes = is_packed ? (size_t)(shape.rows * (shape.rows + 1) / 2 * element_bytes) : copy.bytes;
    croc_result result = croc_workspace_insist(&context->queue, bytes, &pair->scratch);

    croc_blas_operand *operand = &call->operands[role];
    operand->pointer = (const void *)pair->scratch.address;
    operand->offset_bytes = 0;
    operand->ld = shape.structure == CROC_VECTOR ? 1 : copy.matrix.view.at.column_stride / element_bytes;
    operand->type = call->compute;
    pair->wide = elements_of(call, role, &shape);
    return result ? result : croc_assign(context, 1, croc_value_one(call->compute), &pair->narrow, &pair->wide);
}

croc_result croc_run_widened(croc_context *context, const croc_blas_call *call) {
    croc_blas_call wide = *call;
    twins pairs[CROC_ROLE_COUNT] = {0};
    const twins *output = pairs;
    croc_result result = CROC_OK;
    for (croc_role role = CROC_A; role < CROC_ROLE_COUNT && !result; role++) {
        const croc_blas_shape shape = croc_blas_shape_of(call, role);
        result = shape.structure ? widen(context, &wide, role, &pairs[role]) : CROC_OK;
        output = shape.is_written ? &pairs[role] : output;
    }
    result = result ? result : croc_blas_run(context, &wide);
    result = result ? result : croc_assign(context, 1, croc_value_one(call->compute), &output->wide, &output->narrow);
    for (size_t role = CROC_ROLE_COUNT; role-- > 0;) {
        result = croc_return_after(&context->queue, &pairs[role].scratch, result);
    }
    return result;
}
