/* Products and preconditioners on operands that may lie anywhere. */
#include "sparse_call.h"

#include <stdlib.h>

static uint64_t column_of(const sparse_operand *vectors, int32_t column) {
    const croc_sparse *at = &vectors->at;
    return (uintptr_t)at->values + (uint64_t)column * (uint64_t)at->rows * croc_types[at->type].bytes;
}

typedef struct {
    sparse_operand a, x, y;
} product;

static product stage_product(sparse_call *call, const sparse_operand *a, const sparse_operand *x,
                             const sparse_operand *y) {
    sparse_enter(call);
    return (product){sparse_stage(call, a), sparse_stage(call, x), sparse_stage(call, y)};
}

void sparse_multiply(sparse_call *call, croc_value alpha, const sparse_operand *a, const sparse_operand *x,
                     croc_value beta, const sparse_operand *y) {
    const product staged = stage_product(call, a, x, y);
    for (int32_t i = 0; i < x->at.columns && sparse_enter(call); i++) {
        sparse_on_device(call, croc_spmv(&call->context->queue, alpha, &staged.a.at, column_of(&staged.x, i), beta,
                                         column_of(&staged.y, i)));
    }
    sparse_assign(call, y, &staged.y);
}

void sparse_residuals(sparse_call *call, const sparse_operand *a, const sparse_operand *x, const sparse_operand *b,
                      void *norms) {
    const product staged = stage_product(call, a, x, b);
    for (int32_t i = 0; i < x->at.columns && sparse_enter(call); i++) {
        double norm = 0;
        if (!sparse_on_device(call, croc_residual_norm(call->context, &staged.a.at, column_of(&staged.y, i),
                                                       column_of(&staged.x, i), &norm))) {
            return;
        }
        if (croc_is_single(a->at.type)) {
            ((float *)norms)[i] = (float)norm;
        } else {
            ((double *)norms)[i] = norm;
        }
    }
}

static croc_factor place_factor(sparse_call *call, const croc_sparse *pattern, bool is_upper) {
    croc_factor factor = {.matrix = sparse_copy(call, (sparse_operand){.at = *pattern}, true).at};
    factor.levels = call->status ? NULL : croc_find_levels(pattern, is_upper);
    if (factor.levels) {
        factor.order = (uintptr_t)sparse_upload(call, factor.levels->order, croc_levels_bytes(factor.levels));
    } else {
        sparse_on_host(call, CROC_NO_MEMORY);
    }
    return factor;
}

static void place_factors(sparse_call *call, const sparse_operand *a, croc_preconditioner *m) {
    sparse_operand on_host = sparse_copy(call, *a, false);
    croc_sparse lower = {0};
    croc_sparse upper = {0};
    croc_result result = call->status ? CROC_OK : croc_split_pattern(&on_host.at, &lower, &upper);
    sparse_free(call, &on_host);
    if (result == CROC_UNSUITED) {
        call->status = call->face->bad_pivot;
    }
    if (sparse_on_host(call, result)) {
        m->lower = place_factor(call, &lower, false);
        m->upper = place_factor(call, &upper, true);
    }
    croc_sparse_free(&lower);
    croc_sparse_free(&upper);
}

static uint64_t place_vector(sparse_call *call, const croc_preconditioner *m) {
    const sparse_operand shape = {{m->type, m->rows, 1, .entries = m->rows}, .is_dense = true, .is_on_device = true};
    return (uintptr_t)sparse_allocate(call, shape).at.values;
}

/* Returns whether Jacobi needs the diagonal itself. */
static bool factorize(sparse_call *call, const sparse_operand *a, const croc_preconditioner *m) {
    bool needs_diagonal = false;
    if (sparse_enter(call)) {
        croc_result result = croc_preconditioner_set_up(&call->context->queue, m, &a->at, &needs_diagonal);
        call->status = result == CROC_UNSUITED ? call->face->bad_pivot : 0;
        sparse_on_device(call, result);
    }
    return needs_diagonal;
}

static void free_factor(const sparse_call *call, const croc_factor *factor) {
    sparse_free(call, &(sparse_operand){factor->matrix, .is_on_device = true});
    free((void *)factor->levels);
    call->face->device.release((void *)factor->order);
}

croc_preconditioner sparse_make_preconditioner(sparse_call *call, croc_preconditioning kind, const sparse_operand *a) {
    const croc_preconditioner empty = {kind, a->at.type, .rows = a->at.rows};
    const sparse_operand in_csr = a->at.slice_rows ? sparse_hold(call, sparse_convert(call, *a, 0, 1)) : *a;
    const sparse_operand staged = sparse_stage(call, &in_csr);
    croc_preconditioner m = empty;
    if (kind == CROC_JACOBI) {
        m.reciprocals = place_vector(call, &m);
    } else {
        place_factors(call, &staged, &m);
    }
    if (factorize(call, &staged, &m)) {
        m.diagonal = place_vector(call, &m);
        factorize(call, &staged, &m);
    }
    if (!call->status) {
        return m;
    }
    call->face->device.release((void *)m.reciprocals);
    call->face->device.release((void *)m.diagonal);
    free_factor(call, &m.lower);
    free_factor(call, &m.upper);
    return empty;
}

void sparse_precondition(sparse_call *call, const croc_preconditioner *m, croc_factors factors, const sparse_operand *b,
                         const sparse_operand *x) {
    const sparse_operand from = sparse_stage(call, b);
    const sparse_operand to = sparse_stage(call, x);
    if (sparse_enter(call)) {
        sparse_on_device(call, croc_precondition(&call->context->queue, m, factors, (uintptr_t)from.at.values,
                                                 (uintptr_t)to.at.values));
    }
    sparse_assign(call, x, &to);
}
