/* The solvers' parameters, and what they report. */
#include "typed.h"

#include <stdlib.h>

/* MAGMA's IDR takes its testers' usual restart to mean that none was chosen. */
enum { USUAL_ITERATIONS = 1000, USUAL_RESTART = 30, UNCHOSEN_SHADOW_SPACE = 50 };

typedef struct {
    magma_solver_type solver;
    croc_method method;
    bool is_preconditioned;
} solver_row;

static const solver_row *find_solver(magma_solver_type solver) {
    static const solver_row rows[] = {
        {Magma_CG, CROC_CG, false},
        {Magma_CGMERGE, CROC_CG, false},
        {Magma_PCG, CROC_CG, true},
        {Magma_PCGMERGE, CROC_CG, true},
        {Magma_BICGSTAB, CROC_BICGSTAB, false},
        {Magma_BICGSTABMERGE, CROC_BICGSTAB, false},
        {Magma_PBICGSTAB, CROC_BICGSTAB, true},
        {Magma_PBICGSTABMERGE, CROC_BICGSTAB, true},
        {Magma_GMRES, CROC_GMRES, true},
        {Magma_PGMRES, CROC_GMRES, true},
        {Magma_IDR, CROC_IDR, false},
        {Magma_IDRMERGE, CROC_IDR, false},
        {Magma_PIDR, CROC_IDR, true},
        {Magma_PIDRMERGE, CROC_IDR, true},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (rows[i].solver == solver) {
            return &rows[i];
        }
    }
    return NULL;
}

typedef struct {
    solver_parameters *parameters;
    double start;
} history;

static bool keeps_history(const solver_parameters *parameters) {
    return parameters->verbose > 0 && parameters->res_vec && parameters->timing;
}

/* A program may change maxiter or verbose once the arrays are made, or bring its own. */
static bool has_room(const solver_parameters *parameters, int32_t index) {
    return parameters->history_length <= 0 || index < parameters->history_length;
}

static void record(void *observer, int32_t iteration, double residual) {
    const history *kept = observer;
    solver_parameters *parameters = kept->parameters;
    if (iteration % parameters->verbose == 0 && has_room(parameters, iteration / parameters->verbose)) {
        parameters->res_vec[iteration / parameters->verbose] = residual;
        parameters->timing[iteration / parameters->verbose] = magma_wtime() - kept->start;
    }
}

static croc_iteration plan_of(sparse_call *call, croc_method method, const solver_parameters *parameters) {
    croc_iteration plan = {method, 1, parameters->maxiter, parameters->rtol, .absolute = parameters->atol};
    if (method == CROC_GMRES || (method == CROC_IDR && parameters->restart != UNCHOSEN_SHADOW_SPACE)) {
        plan.width = parameters->restart;
    }
    if (plan.width < 1 || plan.width > CROC_MOST_SUBSPACE_VECTORS) {
        sparse_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "restart is %d, and must be from 1 to %d", plan.width,
                    CROC_MOST_SUBSPACE_VECTORS);
    }
    if (plan.most_iterations < 0) {
        sparse_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "maxiter is %d", plan.most_iterations);
    }
    if (!(plan.relative >= 0 || plan.absolute >= 0)) {
        sparse_fail(call, MAGMA_ERR_ILLEGAL_VALUE, "neither rtol nor atol is 0 or more");
    }
    return plan;
}

static void report(sparse_call *call, const croc_progress *progress, solver_parameters *parameters) {
    static const struct {
        magma_int_t status;
        const char *cause;
    } outcomes[] = {
        [CROC_STALLED] = {MAGMA_SLOW_CONVERGENCE, "rounding keeps the residual from falling"},
        [CROC_BROKE_DOWN] = {MAGMA_DIVERGENCE, "the method has broken down"},
        [CROC_INDEFINITE] = {MAGMA_NONSPD, "CG needs a definite matrix"},
        [CROC_NOT_FINITE] = {MAGMA_ERR_NAN, "a residual is infinite or NaN"},
    };
    parameters->numiter = progress->iterations;
    parameters->spmv_count = (magma_int_t)(progress->products < INT32_MAX ? progress->products : INT32_MAX);
    parameters->init_res = (REAL)progress->first_residual;
    parameters->iter_res = (REAL)progress->estimate;
    parameters->final_res = (REAL)progress->final_residual;
    /* Programs that smooth with a few iterations reach maxiter on purpose, so that is only a status. */
    if (progress->outcome == CROC_OUT_OF_ITERATIONS && !call->status) {
        call->status = progress->final_residual < progress->first_residual ? MAGMA_SLOW_CONVERGENCE : MAGMA_DIVERGENCE;
    } else if (progress->outcome != CROC_CONVERGED) {
        sparse_fail(call, outcomes[progress->outcome].status,
                    "%s. After %d iterations the residual is %Lg, and the tolerance %Lg",
                    outcomes[progress->outcome].cause, progress->iterations, progress->final_residual,
                    progress->tolerance);
    }
}

static void run(sparse_call *call, croc_iteration plan, const sparse_operand given[3], const croc_preconditioner *m,
                solver_parameters *parameters) {
    const sparse_operand a = sparse_stage(call, &given[0]);
    const sparse_operand b = sparse_stage(call, &given[1]);
    const sparse_operand x = sparse_stage(call, &given[2]);
    if (!sparse_enter(call)) {
        return;
    }
    croc_queue_wait(&call->context->queue); /* the clock starts after the work that is queued */
    history kept = {parameters, magma_wtime()};
    plan.observe = keeps_history(parameters) ? record : NULL;
    plan.observer = &kept;
    croc_progress progress;
    if (sparse_on_device(call, croc_krylov_solve(call->context, &plan, &a.at, m, (uintptr_t)b.at.values,
                                                 (uintptr_t)x.at.values, &progress))) {
        parameters->runtime = magma_wtime() - kept.start;
        sparse_assign(call, &given[2], &x);
        report(call, &progress, parameters);
    }
}

magma_int_t TYPED(solve)(const char *routine, magma_solver_type solver, const matrix *a, const matrix *b,
                         const matrix *x, solver_parameters *parameters, const preconditioner *precond,
                         magma_queue_t queue) {
    sparse_call call = begin_call(routine, queue);
    if (!sparse_needs(&call, parameters, "solver_par")) {
        return call.status;
    }
    parameters->solver = solver;
    parameters->numiter = parameters->spmv_count = 0;
    parameters->init_res = parameters->iter_res = parameters->final_res = (REAL)NAN;
    const solver_row *row = find_solver(solver);
    if (!row) {
        sparse_fail(&call, MAGMA_ERR_NOT_SUPPORTED,
                    "the solver is %d, and must be a form of CG, BICGSTAB, GMRES or IDR", (int)solver);
    } else if (sparse_needs(&call, x, "x")) {
        sparse_operand given[3] = {check_matrix(&call, TYPED(operand_of)(a))};
        if (a->num_rows != a->num_cols) {
            sparse_fail(&call, MAGMA_ERR_NOT_SUPPORTED, "A is %d by %d, and must be square", a->num_rows, a->num_cols);
        }
        given[1] = check_vectors(&call, TYPED(vectors_of)(b), "b", a->num_rows, 1);
        given[2] = check_vectors(&call, TYPED(vectors_of)(x), "x", a->num_rows, 1);
        sparse_check_apart(&call, &given[1], &given[2]);
        const croc_preconditioner m =
            TYPED(preconditioner_of)(&call, row->is_preconditioned ? precond : NULL, a->num_rows);
        run(&call, plan_of(&call, row->method, parameters), given, &m, parameters);
    }
    return parameters->info = sparse_end(&call);
}

magma_int_t MAGMA(_solver)(matrix A, matrix b, matrix *x, MAGMA(opts) * opts, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    if (!sparse_needs(&call, opts, "opts")) {
        return call.status;
    }
    return TYPED(solve)(__func__, opts->solver_par.solver, &A, &b, x, &opts->solver_par, &opts->precond_par, queue);
}

magma_int_t MAGMA(solverinfo_init)(solver_parameters *solver_par, preconditioner *precond, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    if (!sparse_needs(&call, solver_par, "solver_par") || !sparse_needs(&call, precond, "precond")) {
        return call.status;
    }
    /* Programs set a few choices in structs that they have not cleared, so only the choices are kept. */
    const solver_parameters chosen = *solver_par;
    *solver_par = (solver_parameters){.solver = chosen.solver ? chosen.solver : Magma_CG,
                                      .version = chosen.version,
                                      .atol = chosen.atol,
                                      .rtol = chosen.rtol,
                                      .maxiter = chosen.maxiter ? chosen.maxiter : USUAL_ITERATIONS,
                                      .restart = chosen.restart ? chosen.restart : USUAL_RESTART,
                                      .ortho = chosen.ortho,
                                      .verbose = chosen.verbose};
    precond->numiter = precond->spmv_count = 0;
    precond->runtime = precond->setuptime = 0;
    /* NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): MAGMA's structs start as zeros */
    precond->d = precond->d2 = precond->L = precond->U = (matrix){.storage_type = Magma_CSR};
    precond->cuinfoL = precond->cuinfoU = (magma_solve_info_t){0};
    if (solver_par->verbose > 0 && solver_par->maxiter > 0) {
        size_t count = (size_t)(solver_par->maxiter / solver_par->verbose) + 1;
        solver_par->history_length = (magma_int_t)(count < INT32_MAX ? count : 0);
        solver_par->res_vec = croc_sparse_calloc(count, sizeof(real_Double_t));
        solver_par->timing = croc_sparse_calloc(count, sizeof(real_Double_t));
        sparse_on_host(&call, keeps_history(solver_par) ? CROC_OK : CROC_NO_MEMORY);
    }
    return call.status;
}

magma_int_t MAGMA(solverinfo_free)(solver_parameters *solver_par, preconditioner *precond, magma_queue_t queue) {
    sparse_call call = begin_call(__func__, queue);
    if (!sparse_needs(&call, solver_par, "solver_par")) {
        return call.status;
    }
    free(solver_par->res_vec);
    free(solver_par->timing);
    solver_par->res_vec = solver_par->timing = NULL;
    solver_par->history_length = 0;
    solver_par->init_res = solver_par->iter_res = solver_par->final_res = 0;
    return MAGMA(precondfree)(precond, queue);
}

magma_int_t MAGMA(solverinfo)(solver_parameters *solver_par, preconditioner *precond, magma_queue_t queue) {
    static const char *const methods[] = {
        [CROC_CG] = "CG", [CROC_BICGSTAB] = "BiCGSTAB", [CROC_GMRES] = "GMRES", [CROC_IDR] = "IDR"};
    sparse_call call = begin_call(__func__, queue);
    if (!sparse_needs(&call, solver_par, "solver_par") || !sparse_needs(&call, precond, "precond")) {
        return call.status;
    }
    if (keeps_history(solver_par)) {
        printf("%% iteration      residual     seconds\n");
        for (int32_t i = 0; i <= solver_par->numiter / solver_par->verbose && has_room(solver_par, i); i++) {
            printf("%11d  %12.6e  %10.6f\n", i * solver_par->verbose, solver_par->res_vec[i], solver_par->timing[i]);
        }
    }
    const solver_row *row = find_solver(solver_par->solver);
    magma_solver_type used = row && row->is_preconditioned ? precond->solver : Magma_NONE;
    printf("%% %s%s%s: %s\n", row ? methods[row->method] : "no solver", used == Magma_JACOBI ? " with Jacobi" : "",
           used == Magma_ILU ? " with ILU(0)" : "", magma_strerror(solver_par->info));
    printf("%% residual from %e to %e, in %d iterations, %d products and %.6f seconds\n", (double)solver_par->init_res,
           (double)solver_par->final_res, solver_par->numiter, solver_par->spmv_count, solver_par->runtime);
    return MAGMA_SUCCESS;
}
