/* A preconditioner's struct: filling, applying and freeing it. */
#include "typed.h"

#include <stdlib.h>

static croc_preconditioning kind_of(sparse_call *call, const preconditioner *precond) {
    if (!precond || !precond->solver || precond->solver == Magma_NONE) {
        return CROC_UNPRECONDITIONED;
    }
    if (precond->solver == Magma_JACOBI) {
        return CROC_JACOBI;
    }
    if (precond->solver != Magma_ILU) {
        sparse_fail(call, MAGMA_ERR_NOT_SUPPORTED, "the preconditioner is %d, and must be NONE, JACOBI or ILU",
                    (int)precond->solver);
    } else if (precond->levels != 0) {
        sparse_fail(call, MAGMA_ERR_NOT_SUPPORTED, "ILU has levels = %d. Only ILU(0) exists", precond->levels);
    } else if (precond->trisolver && precond->trisolver != Magma_CUSOLVE && precond->trisolver != Magma_SYNCFREESOLVE) {
        sparse_fail(call, MAGMA_ERR_NOT_SUPPORTED, "the trisolver is %d, and must be CUSOLVE or SYNCFREESOLVE",
                    (int)precond->trisolver);
    }
    return CROC_ILU;
}

static croc_factor factor_of(const matrix *triangle, const magma_solve_info_t *info) {
    return (croc_factor){TYPED(operand_of)(triangle).lowered.at, info->descr, (uintptr_t)info->buffer};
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
        sparse_fail(call, MAGMA_ERR_BADPRECOND, "the preconditioner has not been set up for a matrix of %d rows", rows);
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
    sparse_call call = begin_call(__func__, queue);
    if (sparse_needs(&call, precond, "precond")) {
        MAGMA(mfree)(&precond->d, queue);
        MAGMA(mfree)(&precond->d2, queue);
        free_factor(&precond->L, &precond->cuinfoL, queue);
        free_factor(&precond->U, &precond->cuinfoU, queue);
    }
    return call.status;
}

static void keep_vector(sparse_call *call, uint64_t address, int32_t rows, matrix *target) {
    const sparse_operand made = {{SUM, rows, 1, rows, .values = (void *)address}, true, true};
    if (address) {
        TYPED(adopt)(call, target, &made, true);
    }
}

static void keep_factor(sparse_call *call, const croc_factor *factor, magma_uplo_t side, matrix *triangle,
                        magma_solve_info_t *info) {
    if (factor->levels) {
        TYPED(adopt)(call, triangle, &(sparse_operand){factor->matrix, .is_on_device = true}, true);
        triangle->fill_mode = side;
        triangle->diagorder_type = side == MagmaLower ? Magma_UNITY : Magma_VALUE;
        *info = (magma_solve_info_t){(void *)factor->levels, (void *)factor->order};
    }
}

magma_int_t MAGMA(_precondsetup)(matrix A, matrix b, solver_parameters *solver_par, preconditioner *precond,
                                 magma_queue_t queue) {
    (void)b, (void)solver_par;
    sparse_call call = begin_call(__func__, queue);
    const sparse_operand a = check_matrix(&call, TYPED(operand_of)(&A));
    croc_preconditioning kind = kind_of(&call, precond);
    if (kind != CROC_UNPRECONDITIONED && A.num_rows != A.num_cols) {
        sparse_fail(&call, MAGMA_ERR_NOT_SUPPORTED, "A is %d by %d, and must be square", A.num_rows, A.num_cols);
    }
    if (!sparse_needs(&call, precond, "precond") || kind == CROC_UNPRECONDITIONED || !sparse_enter(&call)) {
        return sparse_end(&call);
    }
    double start = magma_wtime();
    MAGMA(precondfree)(precond, queue);
    const croc_preconditioner m = sparse_make_preconditioner(&call, kind, &a);
    keep_vector(&call, m.reciprocals, m.rows, &precond->d);
    keep_vector(&call, m.diagonal, m.rows, &precond->d2);
    keep_factor(&call, &m.lower, MagmaLower, &precond->L, &precond->cuinfoL);
    keep_factor(&call, &m.upper, MagmaUpper, &precond->U, &precond->cuinfoU);
    precond->setuptime = magma_wtime() - start;
    return sparse_end(&call);
}

static magma_int_t apply(sparse_call call, magma_trans_t trans, croc_factors factors, const matrix *b, const matrix *x,
                         const preconditioner *precond) {
    if (trans != MagmaNoTrans) {
        sparse_fail(&call, MAGMA_ERR_NOT_SUPPORTED, "trans must be MagmaNoTrans");
    }
    if (!sparse_needs(&call, x, "x") || !sparse_needs(&call, precond, "precond")) {
        return call.status;
    }
    const sparse_operand read = check_vectors(&call, TYPED(vectors_of)(b), "b", b->num_rows, 1);
    const sparse_operand written = check_vectors(&call, TYPED(vectors_of)(x), "x", b->num_rows, 1);
    if (read.at.values != written.at.values) {
        sparse_check_apart(&call, &read, &written);
    }
    const croc_preconditioner m = TYPED(preconditioner_of)(&call, precond, b->num_rows);
    sparse_precondition(&call, &m, factors, &read, &written);
    return sparse_end(&call);
}

magma_int_t MAGMA(_applyprecond)(matrix A, matrix b, matrix *x, preconditioner *precond, magma_queue_t queue) {
    (void)A;
    return apply(begin_call(__func__, queue), MagmaNoTrans, CROC_BOTH_FACTORS, &b, x, precond);
}

magma_int_t MAGMA(_applyprecond_left)(magma_trans_t trans, matrix A, matrix b, matrix *x, preconditioner *precond,
                                      magma_queue_t queue) {
    (void)A;
    return apply(begin_call(__func__, queue), trans, CROC_LEFT_FACTOR, &b, x, precond);
}

magma_int_t MAGMA(_applyprecond_right)(magma_trans_t trans, matrix A, matrix b, matrix *x, preconditioner *precond,
                                       magma_queue_t queue) {
    (void)A;
    return apply(begin_call(__func__, queue), trans, CROC_RIGHT_FACTOR, &b, x, precond);
}
