#include "launch.h"

#include "level1.h"
#include "level2.h"
#include "operands.h"
#include "rank_k.h"
#include "symm_trmm.h"
#include "trsm.h"

static bool has_trait(const netlib_call *call, unsigned traits) {
    return call->routine->traits & traits;
}

static croc_value value_of(const netlib_call *call, croc_scalar scalar) {
    return (croc_value){scalar, .type = call->routine->type};
}

static croc_view view_of(const netlib_call *call, netlib_role role) {
    croc_type type = netlib_type_of(call->routine, role);
    int64_t bytes = croc_types[type].bytes;
    return (croc_view){{(uintptr_t)call->arrays[role], 0, bytes, call->steps[role] * bytes, 0}, .type = type};
}

/* Under a negative increment the first entry is the last in memory. */
static croc_matrix vector_of(const netlib_call *call, netlib_role role, int64_t length) {
    croc_view view = croc_view_transposed(view_of(call, role));
    view.at.column_stride = 0;
    croc_view_advance(&view, call->steps[role] < 0 ? 1 - length : 0, 0, 0);
    return croc_matrix_dense(view, length, 1);
}

static croc_matrix conjugated_if(bool is_conjugated, croc_matrix matrix) {
    return is_conjugated ? croc_matrix_conjugated(matrix) : matrix;
}

static croc_matrix operated(char trans, croc_matrix matrix) {
    return trans == 'T' || trans == 'C' ? croc_matrix_transposed(conjugated_if(trans == 'C', matrix)) : matrix;
}

static croc_matrix dense_of(const netlib_call *call, netlib_role role) {
    const netlib_extents extents = netlib_extents_of(call, role);
    return croc_matrix_dense(view_of(call, role), extents.rows, extents.columns);
}

static croc_matrix general_of(const netlib_call *call) {
    const croc_matrix dense = croc_matrix_dense(view_of(call, NETLIB_A), call->m, call->n);
    return has_trait(call, CROC_BAND_CALL) ? croc_matrix_band(dense, call->kl, call->ku) : dense;
}

static croc_triangle triangle_of(const netlib_call *call) {
    return call->uplo == 'L' ? CROC_LOWER : call->uplo == 'U' ? CROC_UPPER : CROC_WHOLE;
}

/* Triangular in a routine that takes `diag`, and otherwise mirrored. */
static croc_matrix square_of(const netlib_call *call, netlib_role role) {
    int64_t order = netlib_extents_of(call, role).columns;
    croc_matrix matrix = croc_matrix_dense(view_of(call, role), order, order);
    croc_triangle triangle = triangle_of(call);
    if (has_trait(call, CROC_BAND_CALL)) {
        matrix = croc_matrix_band(matrix, triangle == CROC_LOWER ? call->k : 0, triangle == CROC_LOWER ? 0 : call->k);
    } else {
        matrix = (has_trait(call, CROC_PACKED_CALL) ? croc_matrix_packed : croc_matrix_triangle)(matrix, triangle);
    }
    if (!call->diag) {
        matrix.mirror = has_trait(call, CROC_HERMITIAN_CALL) ? CROC_HERMITIAN : CROC_SYMMETRIC;
    }
    matrix.has_unit_diagonal = call->diag == 'U';
    return matrix;
}

static croc_matrix second_vector_of(const netlib_call *call, int64_t length) {
    return vector_of(call, call->routine->roles >> NETLIB_Y & 1 ? NETLIB_Y : NETLIB_X, length);
}

static croc_result map(croc_context *context, const netlib_call *call) {
    static const croc_mapping mappings[] = {[NETLIB_AXPY] = CROC_AXPY,
                                            [NETLIB_SCAL] = CROC_SCAL,
                                            [NETLIB_COPY] = CROC_COPY,
                                            [NETLIB_SWAP] = CROC_SWAP,
                                            [NETLIB_ROT] = CROC_ROT};
    const croc_matrix x = vector_of(call, NETLIB_X, call->n);
    const croc_matrix y = second_vector_of(call, call->n);
    if (call->routine->kind == NETLIB_ROTM) {
        const croc_view parameters =
            croc_matrix_at((uintptr_t)call->rotation, x.view.type, CROC_ROTM_PARAMETERS, 1).view;
        return croc_rotm(context, 1, &x, &y, &parameters, true);
    }
    return croc_map(context, mappings[call->routine->kind], 1, value_of(call, call->alpha), value_of(call, call->beta),
                    &x, &y);
}

croc_result netlib_make_rotation(croc_context *context, const netlib_call *call, bool is_on_host) {
    croc_view cells[NETLIB_RESULT];
    for (netlib_role role = NETLIB_A; role < NETLIB_RESULT; role++) {
        cells[role] = view_of(call, role);
    }
    return croc_make_rotations(context, 1, cells, call->routine->kind == NETLIB_ROTMG, is_on_host);
}

static croc_result make_rotation(croc_context *context, const netlib_call *call) {
    return netlib_make_rotation(context, call, false);
}

static croc_result reduce(croc_context *context, const netlib_call *call) {
    static const croc_reduction reductions[] = {
        [NETLIB_DOT] = CROC_DOT, [NETLIB_ASUM] = CROC_ASUM, [NETLIB_NRM2] = CROC_NRM2, [NETLIB_IAMAX] = CROC_IAMAX};
    const netlib_routine *routine = call->routine;
    const croc_matrix x = conjugated_if(has_trait(call, CROC_CONJUGATE_CALL), vector_of(call, NETLIB_X, call->n));
    const croc_matrix y = second_vector_of(call, call->n);
    const croc_results results = {call->arrays[NETLIB_RESULT], routine->result_type,
                                  .bytes = croc_types[routine->result_type].bytes};
    croc_type sum = routine->kind == NETLIB_DOT ? routine->result_type : routine->type;
    return croc_reduce(context, reductions[routine->kind], sum, 1, &x, &y, &results);
}

static croc_result multiply_vector(croc_context *context, const netlib_call *call) {
    const croc_matrix stored = call->uplo ? square_of(call, NETLIB_A) : general_of(call);
    const croc_matrix a = conjugated_if(call->is_conjugated, operated(call->trans, stored));
    const croc_matrix x = vector_of(call, NETLIB_X, a.columns);
    if (call->diag) {
        return (call->routine->kind == NETLIB_TRMV ? croc_trmv : croc_trsv)(context, 1, &a, &x);
    }
    const croc_matrix y = vector_of(call, NETLIB_Y, a.rows);
    return croc_gemv(context, 1, value_of(call, call->alpha), &a, &x, value_of(call, call->beta), &y);
}

static croc_result update_by_vectors(croc_context *context, const netlib_call *call) {
    const croc_matrix a = call->uplo ? square_of(call, NETLIB_A) : general_of(call);
    const croc_matrix x = conjugated_if(call->is_conjugated, vector_of(call, NETLIB_X, a.rows));
    const croc_matrix y =
        conjugated_if(has_trait(call, CROC_CONJUGATE_CALL | CROC_HERMITIAN_CALL) && !call->is_conjugated,
                      second_vector_of(call, a.columns));
    return croc_rank_update(context, 1, value_of(call, call->alpha), &x, &y, &a, call->routine->kind == NETLIB_SYR2);
}

static croc_product product_of(const netlib_call *call, croc_matrix a, croc_matrix b, croc_matrix c) {
    const croc_scalar zero = {{0}};
    const croc_value alpha = value_of(call, netlib_multiplies(call) ? call->alpha : zero);
    return (croc_product){1, alpha, value_of(call, call->beta), call->routine->type, a, b, c};
}

static croc_result multiply_general(croc_context *context, const netlib_call *call) {
    const croc_product product =
        product_of(call, operated(call->trans, dense_of(call, NETLIB_A)),
                   operated(call->trans_b, dense_of(call, NETLIB_B)), dense_of(call, NETLIB_C));
    return croc_dense_product(context, &product, triangle_of(call));
}

/* A problem with A on the right is solved as its transpose. */
static croc_result multiply_square(croc_context *context, const netlib_call *call) {
    char turn = call->side == 'L' ? 'N' : 'T';
    const croc_product product = product_of(call, operated(turn, operated(call->trans, square_of(call, NETLIB_A))),
                                            operated(turn, dense_of(call, NETLIB_B)),
                                            operated(turn, dense_of(call, call->diag ? NETLIB_B : NETLIB_C)));
    return call->routine->kind == NETLIB_TRSM ? croc_trsm(context, 1, product.alpha, &product.a, &product.b)
                                              : croc_symm_trmm(context, &product);
}

static croc_result update_by_matrices(croc_context *context, const netlib_call *call) {
    bool has_b = call->routine->kind == NETLIB_SYR2K;
    const croc_matrix second = operated(call->trans, dense_of(call, has_b ? NETLIB_B : NETLIB_A));
    const croc_product product =
        product_of(call, operated(call->trans, dense_of(call, NETLIB_A)),
                   operated(has_trait(call, CROC_HERMITIAN_CALL) ? 'C' : 'T', second), square_of(call, NETLIB_C));
    return croc_rank_k(context, &product, has_b);
}

croc_result netlib_launch(croc_context *context, const netlib_call *call) {
    static croc_result (*const cores[NETLIB_KIND_COUNT])(croc_context *, const netlib_call *) = {
        [NETLIB_AXPY] = map,
        [NETLIB_SCAL] = map,
        [NETLIB_COPY] = map,
        [NETLIB_SWAP] = map,
        [NETLIB_ROT] = map,
        [NETLIB_ROTM] = map,
        [NETLIB_ROTG] = make_rotation,
        [NETLIB_ROTMG] = make_rotation,
        [NETLIB_DOT] = reduce,
        [NETLIB_ASUM] = reduce,
        [NETLIB_NRM2] = reduce,
        [NETLIB_IAMAX] = reduce,
        [NETLIB_GEMV] = multiply_vector,
        [NETLIB_SYMV] = multiply_vector,
        [NETLIB_TRMV] = multiply_vector,
        [NETLIB_TRSV] = multiply_vector,
        [NETLIB_GER] = update_by_vectors,
        [NETLIB_SYR] = update_by_vectors,
        [NETLIB_SYR2] = update_by_vectors,
        [NETLIB_GEMM] = multiply_general,
        [NETLIB_SYMM] = multiply_square,
        [NETLIB_SYRK] = update_by_matrices,
        [NETLIB_SYR2K] = update_by_matrices,
        [NETLIB_TRMM] = multiply_square,
        [NETLIB_TRSM] = multiply_square,
    };
    return cores[call->routine->kind](context, call);
}
