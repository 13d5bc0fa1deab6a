#include "operands.h"

#include "problem.h"

#include <limits.h>

enum { COLUMN_ALIGNMENT = 16 }; /* in bytes, which the fastest kernels need */

bool netlib_is_zero(croc_scalar scalar, croc_type type) {
    return croc_value_is_zero(&(croc_value){scalar, .type = type}, type);
}

bool netlib_is_one(croc_scalar scalar, croc_type type) {
    return croc_value_is_one(&(croc_value){scalar, .type = type}, type);
}

croc_scalar netlib_conjugate(croc_scalar scalar, croc_type type) {
    scalar.words[type == CROC_C64] ^= (uint64_t)croc_types[type].is_complex << 63;
    return scalar;
}

bool netlib_has_beta(const netlib_routine *routine) {
    return routine->kind == NETLIB_GEMV || routine->kind == NETLIB_SYMV ||
           (routine->kind >= NETLIB_LEVEL_3 && routine->roles >> NETLIB_C & 1);
}

bool netlib_multiplies(const netlib_call *call) {
    const netlib_routine *routine = call->routine;
    if (routine->kind < NETLIB_LEVEL_3) {
        return !netlib_has_beta(routine) || !netlib_is_zero(call->alpha, routine->type);
    }
    return (call->side || call->k > 0) && !netlib_is_zero(call->alpha, routine->type);
}

static netlib_extents stored(char trans, int64_t rows, int64_t columns) {
    return trans == 'N' ? (netlib_extents){rows, columns} : (netlib_extents){columns, rows};
}

netlib_extents netlib_extents_of(const netlib_call *call, netlib_role role) {
    const netlib_routine *routine = call->routine;
    int64_t m = routine->checked >> NETLIB_M & 1 ? call->m : call->n;
    if (routine->traits & CROC_BAND_CALL) {
        return (netlib_extents){(int64_t)call->k + call->kl + call->ku + 1, call->n};
    }
    if (routine->kind < NETLIB_LEVEL_3 || role == NETLIB_C || (call->side && role == NETLIB_B)) {
        return (netlib_extents){m, call->n};
    }
    if (call->side) {
        int64_t order = call->side == 'L' ? m : call->n;
        return (netlib_extents){order, order};
    }
    return call->trans_b && role == NETLIB_B ? stored(call->trans_b, call->k, call->n)
                                             : stored(call->trans, m, call->k);
}

croc_type netlib_type_of(const netlib_routine *routine, netlib_role role) {
    if (routine->kind == NETLIB_ROTG && role == NETLIB_C) {
        return croc_real_type(routine->type);
    }
    return role == NETLIB_RESULT ? routine->result_type : routine->type;
}

static int64_t pitch_of(int64_t rows, int64_t element_bytes) {
    int64_t grain = COLUMN_ALIGNMENT / element_bytes;
    return rows > INT_MAX - grain ? rows : (rows + grain - 1) / grain * grain;
}

static size_t aligned(int64_t elements, int64_t element_bytes) {
    size_t bytes = (size_t)elements * (size_t)element_bytes;
    return bytes + -bytes % OFFLOAD_ALIGNMENT;
}

size_t offload_copy_bytes(int64_t rows, int64_t columns, croc_type type) {
    return aligned(pitch_of(rows, croc_types[type].bytes) * columns, croc_types[type].bytes);
}

static void lay_out_run(offload_operand *operand, int64_t length) {
    operand->block.rows = operand->block.bottom = operand->block.step = operand->pitch = length;
    operand->block.columns = 1;
}

/* The copy keeps the elements in the order of their addresses, so only the increment's sign remains. */
static void lay_out_vector(offload_operand *operand, int64_t length, int64_t increment) {
    lay_out_run(operand, increment == 1 || increment == -1 ? length : 1);
    if (increment > 1 || increment < -1) {
        operand->block.columns = length;
        operand->block.step = increment < 0 ? -increment : increment;
    }
    operand->step = (increment > 0) - (increment < 0);
}

static void lay_out_matrix(offload_operand *operand, const netlib_call *call, netlib_role role) {
    const netlib_routine *routine = call->routine;
    const netlib_extents extents = netlib_extents_of(call, role);
    offload_block *block = &operand->block;
    block->rows = block->bottom = extents.rows;
    block->columns = extents.columns;
    block->step = call->steps[role];
    bool is_update = routine->kind >= NETLIB_LEVEL_3 && !call->side;
    if (routine->traits & CROC_BAND_CALL) {
        block->top = call->uplo == 'U' ? call->k : call->ku;
        block->bottom = block->top + (call->uplo ? call->n : call->m);
        block->slope = -1;
    } else if (call->uplo && role == (is_update ? NETLIB_C : NETLIB_A)) {
        block->top = call->uplo == 'U' ? -extents.rows : 0;
        block->bottom = call->uplo == 'U' ? 1 : extents.rows;
        block->slope = 1;
    }
    operand->pitch = pitch_of(extents.rows, block->element_bytes);
    operand->step = (int)operand->pitch;
}

static void lay_out(offload_operand *operand, const netlib_call *call, netlib_role role) {
    const netlib_routine *routine = call->routine;
    if (role == NETLIB_RESULT || routine->kind == NETLIB_ROTG || routine->kind == NETLIB_ROTMG) {
        enum { ROTATION_PARAMETERS = 5 };
        lay_out_run(operand, role == NETLIB_Y ? ROTATION_PARAMETERS : 1);
    } else if (role >= NETLIB_X) {
        bool is_general = routine->kind == NETLIB_GEMV || routine->kind == NETLIB_GER;
        bool spans_rows = is_general && (role == NETLIB_Y) == (call->trans == 'N');
        lay_out_vector(operand, spans_rows ? call->m : call->n, call->steps[role]);
    } else if (routine->traits & CROC_PACKED_CALL) {
        lay_out_run(operand, (int64_t)call->n * ((int64_t)call->n + 1) / 2);
    } else {
        lay_out_matrix(operand, call, role);
    }
}

offload_operand offload_operand_of(const netlib_call *call, netlib_role role) {
    const netlib_routine *routine = call->routine;
    offload_operand operand = {.is_written = routine->written_roles >> role & 1};
    if (!(routine->roles >> role & 1)) {
        return operand;
    }
    operand.block.address = call->arrays[role];
    operand.block.element_bytes = croc_types[netlib_type_of(routine, role)].bytes;
    lay_out(&operand, call, role);
    if (operand.is_written && netlib_has_beta(routine)) {
        operand.is_read = !netlib_is_zero(call->beta, routine->type);
    } else {
        operand.is_read = netlib_multiplies(call) && !(operand.is_written && routine->kind == NETLIB_COPY);
    }
    if (operand.is_read || operand.is_written) {
        operand.bytes = aligned(operand.pitch * operand.block.columns, operand.block.element_bytes);
    }
    return operand;
}
