/* The operands that each routine has, and how a call's arguments describe them. */
#include "blas_call.h"

#include "level1_args.h"
#include "structure.h"

#include <string.h>

typedef enum { ONE, FIVE, M, N, K, ORDER, A_ROWS, A_COLUMNS, EXTENT_COUNT } extent;

/* SCALED is read unless beta is 0. */
typedef enum { READ, WRITTEN, UPDATED, SCALED } access;

/* The extents are those of op(operand). */
typedef struct {
    uint8_t structure, access, rows, columns;
} rule;

/* clang-format off */
#define NUMBER(access) {CROC_NUMBERS, access, ONE, ONE}
#define ROTATION(access) {CROC_NUMBERS, access, FIVE, ONE}
#define VECTOR(access, length) {CROC_VECTOR, access, length, ONE}
#define GENERAL(access, rows, columns) {CROC_GENERAL, access, rows, columns}
#define TRIANGULAR(access, order) {CROC_TRIANGULAR, access, order, order}
#define MIRRORED(access, order) {CROC_MIRRORED, access, order, order}
#define REDUCTION {[CROC_X] = VECTOR(READ, N), [CROC_RESULT] = NUMBER(WRITTEN)}
#define PRODUCT_TO_D {GENERAL(READ, M, K), GENERAL(READ, K, N), GENERAL(READ, M, N), GENERAL(WRITTEN, M, N)}

static const rule rules[CROC_BLAS_ROUTINE_COUNT][CROC_ROLE_COUNT] = {
    [CROC_BLAS_AXPY] = {[CROC_X] = VECTOR(READ, N), VECTOR(UPDATED, N)},
    [CROC_BLAS_SCAL] = {[CROC_X] = VECTOR(UPDATED, N)},
    [CROC_BLAS_COPY] = {[CROC_X] = VECTOR(READ, N), VECTOR(WRITTEN, N)},
    [CROC_BLAS_SWAP] = {[CROC_X] = VECTOR(UPDATED, N), VECTOR(UPDATED, N)},
    [CROC_BLAS_ROT] = {[CROC_X] = VECTOR(UPDATED, N), VECTOR(UPDATED, N)},
    [CROC_BLAS_ROTM] = {[CROC_C] = ROTATION(READ), [CROC_X] = VECTOR(UPDATED, N), VECTOR(UPDATED, N)},
    [CROC_BLAS_ROTG] = {NUMBER(UPDATED), NUMBER(UPDATED), NUMBER(UPDATED), NUMBER(UPDATED)},
    [CROC_BLAS_ROTMG] = {NUMBER(UPDATED), NUMBER(UPDATED), ROTATION(UPDATED), [CROC_X] = NUMBER(UPDATED), NUMBER(READ)},
    [CROC_BLAS_DOT] = {[CROC_X] = VECTOR(READ, N), VECTOR(READ, N), NUMBER(WRITTEN)},
    [CROC_BLAS_ASUM] = REDUCTION,
    [CROC_BLAS_NRM2] = REDUCTION,
    [CROC_BLAS_IAMAX] = REDUCTION,
    [CROC_BLAS_IAMIN] = REDUCTION,
    [CROC_BLAS_SUM] = REDUCTION,
    [CROC_BLAS_IMAX] = REDUCTION,
    [CROC_BLAS_IMIN] = REDUCTION,
    [CROC_BLAS_HAD] = {[CROC_C] = VECTOR(SCALED, N), [CROC_X] = VECTOR(READ, N), VECTOR(READ, N)},

    [CROC_BLAS_GEMV] = {GENERAL(READ, A_ROWS, A_COLUMNS), [CROC_X] = VECTOR(READ, A_COLUMNS), VECTOR(SCALED, A_ROWS)},
    [CROC_BLAS_SYMV] = {MIRRORED(READ, N), [CROC_X] = VECTOR(READ, N), VECTOR(SCALED, N)},
    [CROC_BLAS_TRMV] = {TRIANGULAR(READ, N), [CROC_X] = VECTOR(UPDATED, N)},
    [CROC_BLAS_TRSV] = {TRIANGULAR(READ, N), [CROC_X] = VECTOR(UPDATED, N)},
    [CROC_BLAS_GER] = {GENERAL(UPDATED, M, N), [CROC_X] = VECTOR(READ, M), VECTOR(READ, N)},
    [CROC_BLAS_SYR] = {MIRRORED(UPDATED, N), [CROC_X] = VECTOR(READ, N)},
    [CROC_BLAS_SYR2] = {MIRRORED(UPDATED, N), [CROC_X] = VECTOR(READ, N), VECTOR(READ, N)},

    [CROC_BLAS_GEMM] = {GENERAL(READ, M, K), GENERAL(READ, K, N), GENERAL(SCALED, M, N)},
    [CROC_BLAS_GEMM_TO_D] = PRODUCT_TO_D,
    [CROC_BLAS_GEMMT] = {GENERAL(READ, N, K), GENERAL(READ, K, N), TRIANGULAR(SCALED, N)},
    [CROC_BLAS_SYMM] = {MIRRORED(READ, ORDER), GENERAL(READ, M, N), GENERAL(SCALED, M, N)},
    [CROC_BLAS_SYRK] = {GENERAL(READ, N, K), [CROC_C] = MIRRORED(SCALED, N)},
    [CROC_BLAS_SYRKX] = {GENERAL(READ, N, K), GENERAL(READ, N, K), MIRRORED(SCALED, N)},
    [CROC_BLAS_SYR2K] = {GENERAL(READ, N, K), GENERAL(READ, N, K), MIRRORED(SCALED, N)},
    [CROC_BLAS_TRMM] = {TRIANGULAR(READ, ORDER), GENERAL(UPDATED, M, N)},
    [CROC_BLAS_TRMM_TO_C] = {TRIANGULAR(READ, ORDER), GENERAL(READ, M, N), GENERAL(WRITTEN, M, N)},
    [CROC_BLAS_TRSM] = {TRIANGULAR(READ, ORDER), GENERAL(UPDATED, M, N)},
    [CROC_BLAS_TRTRI] = {TRIANGULAR(READ, N), [CROC_C] = GENERAL(WRITTEN, N, N)},
    [CROC_BLAS_GEAM] = {GENERAL(READ, M, N), GENERAL(READ, M, N), GENERAL(WRITTEN, M, N)},
    [CROC_BLAS_OMATCOPY] = {GENERAL(READ, A_ROWS, A_COLUMNS), GENERAL(WRITTEN, A_ROWS, A_COLUMNS)},
    [CROC_BLAS_DGMM] = {GENERAL(READ, M, N), [CROC_C] = GENERAL(WRITTEN, M, N), [CROC_X] = VECTOR(READ, ORDER)},
    [CROC_BLAS_MIN_PLUS] = PRODUCT_TO_D,
    [CROC_BLAS_PLUS_MIN] = PRODUCT_TO_D,
};
/* clang-format on */

static bool is_rank_k(const croc_blas_call *call) {
    return call->routine >= CROC_BLAS_SYRK && call->routine <= CROC_BLAS_SYR2K;
}

static croc_operation mirroring(const croc_blas_call *call) {
    return call->traits & CROC_HERMITIAN_CALL ? CROC_CONJ_TRANS : CROC_TRANS;
}

/* In a rank-k update B takes A's operation, and either kind of transpose means the one that suits the routine. */
static croc_operation operation_of(const croc_blas_call *call, croc_role role) {
    if (role <= CROC_B && is_rank_k(call)) {
        return call->a.operation > CROC_NO_TRANS ? mirroring(call) : CROC_NO_TRANS;
    }
    return call->operands[role].operation;
}

croc_blas_shape croc_blas_shape_of(const croc_blas_call *call, croc_role role) {
    const rule *own = &rules[call->routine][role];
    int64_t m = call->m, n = call->n;
    bool turns_a = call->a.operation > CROC_NO_TRANS;
    const int64_t extents[EXTENT_COUNT] = {
        1, CROC_ROTM_PARAMETERS, m, n, call->k, call->side == CROC_SIDE_LEFT ? m : n, turns_a ? n : m, turns_a ? m : n};
    bool by_rows = call->order == CROC_ROW_MAJOR && own->structure >= CROC_GENERAL;
    bool turns = (operation_of(call, role) > CROC_NO_TRANS) != by_rows;
    croc_blas_shape shape = {own->structure, .is_written = own->access != READ,
                             .rows = extents[turns ? own->columns : own->rows],
                             .columns = extents[turns ? own->rows : own->columns]};
    if (role == CROC_A && call->traits & CROC_BAND_CALL) {
        int64_t below = !call->uplo ? call->kl : call->uplo == CROC_UPLO_LOWER ? call->k : 0;
        int64_t above = !call->uplo ? call->ku : call->uplo == CROC_UPLO_LOWER ? 0 : call->k;
        shape.storage = CROC_BAND_STORAGE;
        shape.below = by_rows ? above : below;
        shape.above = by_rows ? below : above;
    } else if (role == CROC_A && call->traits & CROC_PACKED_CALL) {
        shape.storage = CROC_PACKED_STORAGE;
    } else if (role == CROC_B && call->routine == CROC_BLAS_ROTG) {
        shape.is_written = !croc_types[call->compute].is_complex; /* only a real b becomes z */
    }
    return shape;
}

bool croc_blas_has_beta(croc_blas_routine routine) {
    return rules[routine][CROC_C].access == SCALED || rules[routine][CROC_Y].access == SCALED;
}

bool croc_blas_multiplies(const croc_blas_call *call) {
    const rule *own = rules[call->routine];
    bool scales_product = croc_blas_has_beta(call->routine) || own[CROC_A].rows == ORDER || own[CROC_A].columns == K;
    return !scales_product ||
           ((own[CROC_A].columns != K || call->k > 0) && !croc_value_is_zero(&call->alpha, call->compute));
}

bool croc_blas_reads(const croc_blas_call *call, croc_role role) {
    const rule *own = &rules[call->routine][role];
    if (own->access == SCALED || (role == CROC_C && rules[call->routine][CROC_D].access == WRITTEN)) {
        return !croc_value_is_zero(&call->beta, call->compute);
    }
    return own->structure && own->access != WRITTEN && croc_blas_multiplies(call);
}

/* The reference tests a number that scales a column which it adds, and never a factor of a dot product. */
croc_zeros croc_blas_skipped_zeros(const croc_blas_call *call) {
    croc_zeros from_left = call->a.operation > CROC_NO_TRANS ? CROC_NO_ZEROS : CROC_ZEROS_OF_B;
    croc_zeros by_side = call->side == CROC_SIDE_RIGHT ? CROC_ZEROS_OF_A : from_left;
    switch (call->routine) {
    case CROC_BLAS_SYRK:
    case CROC_BLAS_SYR2K:
    case CROC_BLAS_TRSM:
        return by_side;
    case CROC_BLAS_TRMM:
    case CROC_BLAS_TRMM_TO_C:
        return by_side | CROC_ZEROS_OF_A;
    default:
        return CROC_NO_ZEROS;
    }
}

static void exchange_integers(int64_t *first, int64_t *second) {
    int64_t kept = *first;
    *first = *second;
    *second = kept;
}

static void exchange_operands(croc_blas_operand *first, croc_blas_operand *second) {
    const croc_blas_operand kept = *first;
    *first = *second;
    *second = kept;
}

/* Memory that holds a matrix by rows holds its transpose by columns. */
void croc_blas_make_column_major(croc_blas_call *call) {
    if (call->order != CROC_ROW_MAJOR || call->routine < CROC_BLAS_LEVEL_2) {
        return;
    }
    const rule *own = rules[call->routine];
    bool conjugates = call->traits & (CROC_HERMITIAN_CALL | CROC_CONJUGATE_CALL);
    call->order = CROC_COLUMN_MAJOR;
    if (own[CROC_A].rows != N) {
        exchange_integers(&call->m, &call->n);
        exchange_integers(&call->kl, &call->ku);
    }
    if (call->side) {
        call->side = call->side == CROC_SIDE_LEFT ? CROC_SIDE_RIGHT : CROC_SIDE_LEFT;
    }
    if (call->uplo) {
        call->uplo = call->uplo == CROC_UPLO_LOWER ? CROC_UPLO_UPPER : CROC_UPLO_LOWER;
    }
    if (is_rank_k(call)) {
        call->a.operation = call->b.operation = call->a.operation > CROC_NO_TRANS ? CROC_NO_TRANS : mirroring(call);
    }
    if (own[CROC_A].columns == K && own[CROC_B].structure) {
        exchange_operands(&call->a, &call->b);
    } else if (call->routine < CROC_BLAS_LEVEL_3 && own[CROC_A].access == UPDATED) {
        call->x.is_conjugate = call->y.is_conjugate = conjugates;
        if (own[CROC_Y].structure) {
            exchange_operands(&call->x, &call->y);
        }
    } else if (call->routine < CROC_BLAS_LEVEL_3) {
        call->a.is_conjugate = conjugates || call->a.operation == CROC_CONJ_TRANS;
        if (call->a.operation) {
            call->a.operation = call->a.operation == CROC_NO_TRANS ? CROC_TRANS : CROC_NO_TRANS;
        }
    }
}

/* A stride that no element is reached by may be any number, so this wraps around rather than overflow. */
static int64_t in_bytes(int64_t elements, croc_type type) {
    return (int64_t)((uint64_t)elements * croc_types[type].bytes);
}

croc_view croc_blas_memory(const croc_blas_operand *operand) {
    croc_type type = operand->type;
    return (croc_view){{(uintptr_t)operand->pointer, operand->offset_bytes, in_bytes(1, type),
                        in_bytes(operand->ld, type), in_bytes(operand->stride, type)},
                       type,
                       .is_array = operand->is_array};
}

croc_matrix croc_blas_vector(const croc_blas_operand *operand, int64_t length) {
    croc_view view = croc_blas_memory(operand);
    view.at.row_stride = view.at.column_stride;
    view.at.column_stride = 0;
    /* Under a negative increment the first entry is the last in memory. */
    if (operand->inc < 0 && length > 0) {
        croc_view_advance(&view, 1 - length, 0, 0);
    }
    return croc_matrix_dense(view, length, 1);
}

croc_matrix croc_blas_stored(const croc_blas_call *call, croc_role role) {
    const croc_blas_shape shape = croc_blas_shape_of(call, role);
    if (shape.structure == CROC_VECTOR) {
        return croc_blas_vector(&call->operands[role], shape.rows);
    }
    croc_triangle triangle = call->uplo == CROC_UPLO_LOWER ? CROC_LOWER : CROC_UPPER;
    croc_matrix matrix = croc_matrix_dense(croc_blas_memory(&call->operands[role]), shape.rows, shape.columns);
    if (shape.storage == CROC_BAND_STORAGE) {
        matrix = croc_matrix_band(matrix, shape.below, shape.above);
    } else if (shape.storage == CROC_PACKED_STORAGE) {
        matrix = croc_matrix_packed(matrix, triangle);
    } else if (shape.structure >= CROC_TRIANGULAR) {
        matrix = croc_matrix_triangle(matrix, triangle);
    }
    if (shape.structure == CROC_MIRRORED) {
        matrix.mirror = call->traits & CROC_HERMITIAN_CALL ? CROC_HERMITIAN : CROC_SYMMETRIC;
    }
    matrix.has_unit_diagonal = shape.structure == CROC_TRIANGULAR && call->diag == CROC_DIAG_UNIT;
    return matrix;
}

croc_matrix croc_blas_matrix(const croc_blas_call *call, croc_role role) {
    croc_operation operation = operation_of(call, role);
    croc_matrix matrix = croc_blas_stored(call, role);
    if ((operation == CROC_CONJ_TRANS) != call->operands[role].is_conjugate) {
        matrix = croc_matrix_conjugated(matrix);
    }
    return operation > CROC_NO_TRANS ? croc_matrix_transposed(matrix) : matrix;
}

void croc_blas_skip_problems(croc_blas_call *call, int64_t count) {
    for (croc_blas_operand *operand = call->operands; operand < call->operands + CROC_ROLE_COUNT; operand++) {
        croc_view view = croc_blas_memory(operand);
        croc_view_advance(&view, 0, 0, count);
        operand->pointer = (const void *)view.at.base;
        operand->offset_bytes = view.at.offset;
    }
}

static uint32_t widen_half(uint16_t half) {
    uint32_t sign = (half & 0x8000U) << 16;
    uint32_t magnitude = half & 0x7fffU;
    if (magnitude >= 0x400) {
        return sign | ((magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000));
    }
    float denormal = (float)magnitude * 0x1p-24F;
    memcpy(&magnitude, &denormal, sizeof magnitude);
    return sign | magnitude;
}

croc_value croc_value_at(const void *pointer, croc_type type, croc_type compute) {
    croc_value value = {.type = compute};
    memcpy(&value.bits, pointer, croc_types[type].bytes);
    if (type == CROC_F16) {
        value.bits.words[0] = widen_half((uint16_t)value.bits.words[0]);
    } else if (type == CROC_BF16) {
        value.bits.words[0] <<= 16;
    }
    if (croc_types[type].accumulator == CROC_F32 && compute == CROC_F64) {
        float single = 0;
        memcpy(&single, &value.bits, sizeof single);
        const double widened = single;
        memcpy(&value.bits, &widened, sizeof widened);
    }
    return value;
}

croc_result croc_value_fetch(const croc_queue *queue, croc_type compute, croc_value *value) {
    if (!value->is_address || value->bits.words[1] || croc_queue_is_capturing(queue)) {
        return CROC_OK;
    }
    croc_scalar bits = {0};
    const croc_copy copy = {&bits, (const void *)value->bits.words[0], .width = croc_types[value->type].bytes,
                            .height = 1};
    croc_result result = croc_queue_copy(queue, &copy);
    result = result ? result : croc_queue_wait(queue);
    *value = croc_value_at(&bits, value->type, compute);
    return result;
}

/* The sign of the imaginary part is the last bit of a complex number. */
croc_value croc_value_conjugated(croc_value value, croc_type compute) {
    value.bits.words[compute == CROC_C64] ^= (uint64_t)croc_types[compute].is_complex << 63;
    return value;
}
