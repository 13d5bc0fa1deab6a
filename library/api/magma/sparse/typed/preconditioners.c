/* A preconditioner's struct: filling, applying and freeing it. */
#include "typed.h"

#include <stdlib.h>

static croc_preconditioning kind_of(sparse_call *call, const preconditioner *precond) {
    if (!precond || !precond->solver || precond->solver == Magma_NONE) {
        return CROC_IDENTITY;
    }
    if (precond->solver == Magma_JACOBI) {
        return CROC_JACOBI;
    }
    if (precond->solver != Magma_ILU) {
        call_fail(call, MAGMA_ERR_NOT_SUPPORTED, "the preconditioner is %d, and must be NONE, JACOBI or ILU",
                  (int)precond->solver);
    } else if (precond->levels != 0) {
        call_fail(call, MAGMA_ERR_NOT_SUPPORTED, "ILU has levels = %d. Only ILU(0) exists", precond->levels);
    } else if (precond->trisolver && precond->trisolver != Magma_CUSOLVE && precond->trisolver != Magma_SYNCFREESOLVE) {
        call_fail(call, MAGMA_ERR_NOT_SUPPORTED, "the trisolver is %d, and must be CUSOLVE or SYNCFREESOLVE",
                  (int)precond->trisolver);
    }
    return CROC_ILU;
}

static croc_factor factor_of(const matrix *triangle, const magma_solve_info_t *info) {
    return (croc_factor){TYPED(operand_of)(triangle).at, info->descr, (uintptr_t)info->buffer};
}

static bool fits(const matrix *part, int32_t rows) {
    return part->dval && part->memory_location == Magma_DEV && part->num_rows == rows;
}

croc_preconditioner TYPED(preconditioner_of)(sparse_call *call, const preconditioner *precond, int32_t rows) {
    croc_preconditioner m = {kind_of(call, precond), SUM, .rows = rows};
    bool is_ready = true;
    if (precond && m.kind == CROC_JACOBI) {
        m.reciprocals = (uintptr_t)precond->d.dval;
        m.diagonal = fits(&precond->d2, rows) ? (uintptr_t)precond->d2.dval : 0;
        is_ready = fits(&precond->d, rows);
    } else if (precond && m.kind == CROC_ILU) {
        m.lower = factor_of(&precond->L, &precond->cuinfoL);
        m.upper = factor_of(&precond->U, &precond->cuinfoU);
        is_ready = fits(&precond->L, rows) && fits(&precond->U, rows) && m.lower.levels && m.upper.levels;
    }
    if (!is_ready) {
        call_fail(call, MAGMA_ERR_BADPRECOND, "the preconditioner has not been set up for a matrix of %d rows", rows);
    }
    return m;
}

static void free_factor(matrix *triangle, magma_solve_info_t *info, magma_queue_t queue) {
    MAGMA(mfree)(triangle, queue);
    free(info->descr);
    magma_free(info->buffer);
    *info = (magma_solve_info_t){0};
}

magma_int_t MAGMA(precondfree)(preconditioner *precond, magma_queue_t queue) {
    sparse_call call = {__func__, .queue = queue};
    if (call_needs(&call, precond, "precond")) {
        MAGMA(mfree)(&precond->d, queue);
        MAGMA(mfree)(&precond->d2, queue);
        free_factor(&precond->L, &precond->cuinfoL, queue);
        free_factor(&precond->U, &precond->cuinfoU, queue);
    }
    return call.status;
}

static void place_factor(sparse_call *call, const croc_sparse *pattern, magma_uplo_t side, matrix *triangle,
                         magma_solve_info_t *info) {
    const operand placed = operand_copy(call, (operand){*pattern, Magma_CSR, Magma_CPU}, Magma_DEV);
    TYPED(adopt)(call, triangle, &placed, true);
    if (call->status) {
        return;
    }
    triangle->fill_mode = side;
    triangle->diagorder_type = side == MagmaLower ? Magma_UNITY : Magma_VALUE;
    croc_levels *levels = info->descr = croc_find_levels(pattern, side == MagmaUpper);
    if (!levels) {
        call_on_host(call, CROC_NO_MEMORY);
        return;
    }
    if (magma_malloc(&info->buffer, croc_levels_bytes(levels))) {
        call_fail(call, MAGMA_ERR_DEVICE_ALLOC, "cannot allocate %zu bytes on the device", croc_levels_bytes(levels));
    }
    call_move(call, info->buffer, Magma_DEV, levels->order, Magma_CPU, croc_levels_bytes(levels));
}

static void place_factors(sparse_call *call, const operand *a, preconditioner *precond) {
    operand on_host = operand_copy(call, *a, Magma_CPU);
    croc_sparse lower = {0};
    croc_sparse upper = {0};
    croc_result result = call->status ? CROC_OK : croc_split_pattern(&on_host.at, &lower, &upper);
    operand_free(&on_host);
    if (result == CROC_UNSUITED) {
        call->status = MAGMA_ERR_BADPRECOND;
    }
    if (call_on_host(call, result)) {
        place_factor(call, &lower, MagmaLower, &precond->L, &precond->cuinfoL);
        place_factor(call, &upper, MagmaUpper, &precond->U, &precond->cuinfoU);
    }
    croc_sparse_free(&lower);
    croc_sparse_free(&upper);
}

static void place_vector(sparse_call *call, int32_t rows, matrix *target) {
    const operand made = operand_allocate(call, (operand){{SUM, rows, 1, .entries = rows}, Magma_DENSE, Magma_DEV});
    TYPED(adopt)(call, target, &made, true);
}

/* Returns whether Jacobi needs the diagonal itself. */
static bool factorize(sparse_call *call, const operand *a, const preconditioner *precond) {
    const croc_preconditioner m = TYPED(preconditioner_of)(call, precond, a->at.rows);
    bool needs_diagonal = false;
    if (call_enter(call)) {
        croc_result result = croc_preconditioner_set_up(&call->context->queue, &m, &a->at, &needs_diagonal);
        call->status = result == CROC_UNSUITED ? MAGMA_ERR_BADPRECOND : MAGMA_SUCCESS;
        call_on_device(call, result);
    }
    return needs_diagonal;
}

static void set_up(sparse_call *call, croc_preconditioning kind, const operand *given, preconditioner *precond) {
    const operand a = given->format == Magma_CSR ? operand_stage(call, given)
                                                 : call_hold(call, operand_convert(call, given, 0, 1, Magma_DEV));
    if (kind == CROC_JACOBI) {
        place_vector(call, a.at.rows, &precond->d);
    } else {
        place_factors(call, &a, precond);
    }
    if (factorize(call, &a, precond)) {
        place_vector(call, a.at.rows, &precond->d2);
        factorize(call, &a, precond);
    }
}

magma_int_t MAGMA(_precondsetup)(matrix A, matrix b, solver_parameters *solver_par, preconditioner *precond,
                                 magma_queue_t queue) {
    (void)b, (void)solver_par;
    sparse_call call = {__func__, .queue = queue};
    const operand a = TYPED(operand_of)(&A);
    operand_check_matrix(&call, &a);
    croc_preconditioning kind = kind_of(&call, precond);
    if (kind != CROC_IDENTITY && A.num_rows != A.num_cols) {
        call_fail(&call, MAGMA_ERR_NOT_SUPPORTED, "A is %d by %d, and must be square", A.num_rows, A.num_cols);
    }
    if (!call_needs(&call, precond, "precond") || kind == CROC_IDENTITY || !call_enter(&call)) {
        return call_end(&call);
    }
    double start = magma_wtime();
    MAGMA(precondfree)(precond, queue);
    set_up(&call, kind, &a, precond);
    if (call.status) {
        MAGMA(precondfree)(precond, queue);
    }
    precond->setuptime = magma_wtime() - start;
    return call_end(&call);
}

static magma_int_t apply(sparse_call *call, magma_trans_t trans, croc_factors factors, const matrix *b, const matrix *x,
                         const preconditioner *precond) {
    if (trans != MagmaNoTrans) {
        call_fail(call, MAGMA_ERR_NOT_SUPPORTED, "trans must be MagmaNoTrans");
    }
    if (!call_needs(call, x, "x") || !call_needs(call, precond, "precond")) {
        return call->status;
    }
    const operand read = TYPED(vectors_of)(b);
    const operand written = TYPED(vectors_of)(x);
    operand_check_vectors(call, &read, "b", b->num_rows, 1);
    operand_check_vectors(call, &written, "x", b->num_rows, 1);
    if (read.at.values != written.at.values) {
        operand_check_apart(call, &read, &written);
    }
    const croc_preconditioner m = TYPED(preconditioner_of)(call, precond, b->num_rows);
    const operand from = operand_stage(call, &read);
    const operand to = operand_stage(call, &written);
    if (call_enter(call)) {
        call_on_device(call, croc_precondition(&call->context->queue, &m, factors, (uintptr_t)from.at.values,
                                               (uintptr_t)to.at.values));
    }
    operand_assign(call, &written, &to);
    return call_end(call);
}

magma_int_t MAGMA(_applyprecond)(matrix A, matrix b, matrix *x, preconditioner *precond, magma_queue_t queue) {
    (void)A;
    return apply(&(sparse_call){__func__, .queue = queue}, MagmaNoTrans, CROC_BOTH_FACTORS, &b, x, precond);
}

magma_int_t MAGMA(_applyprecond_left)(magma_trans_t trans, matrix A, matrix b, matrix *x, preconditioner *precond,
                                      magma_queue_t queue) {
    (void)A;
    return apply(&(sparse_call){__func__, .queue = queue}, trans, CROC_LEFT_FACTOR, &b, x, precond);
}

magma_int_t MAGMA(_applyprecond_right)(magma_trans_t trans, matrix A, matrix b, matrix *x, preconditioner *precond,
                                       magma_queue_t queue) {
    (void)A;
    return apply(&(sparse_call){__func__, .queue = queue}, trans, CROC_RIGHT_FACTOR, &b, x, precond);
}
