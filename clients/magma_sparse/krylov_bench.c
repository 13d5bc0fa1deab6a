/* crocblas-krylov-bench: times whole solves in f64, from a guess of 0, and checks each residual on the host. */
#include "gpu.h"
#include "magma_v2.h"
#include "magmasparse.h"
#include "problems.h"
#include "support.h"
#include "timing.h"
#include "tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 5 };

static const char usage[] = "usage: crocblas-krylov-bench\n"
                            "Times each sparse solver in f64 on a 7-point stencil, for 10 and for 100 iterations.\n";

typedef struct {
    const char *name;
    magma_solver_type method, preconditioner;
    int restart;
} solver_recipe;

static const solver_recipe recipes[] = {
    {"CG", Magma_CG, Magma_NONE, 0},
    {"CG+Jacobi", Magma_PCG, Magma_JACOBI, 0},
    {"CG+ILU", Magma_PCG, Magma_ILU, 0},
    {"BiCGSTAB", Magma_BICGSTAB, Magma_NONE, 0},
    {"GMRES(30)", Magma_GMRES, Magma_NONE, 30},
    {"IDR(4)", Magma_IDR, Magma_NONE, 4},
};

typedef struct {
    magma_queue_t queue;
    host_csr a;
    double *b, *x;
    magma_d_matrix device_a, device_b, device_x;
} linear_system;

static void need(magma_int_t status) {
    if (status) {
        die("a call fails: %s", magma_strerror(status));
    }
}

static double time_solve(linear_system *s, magma_dopts *opts) {
    need(magma_dvinit(&s->device_x, Magma_DEV, s->a.rows, 1, 0, s->queue));
    double start = magma_sync_wtime(s->queue);
    magma_int_t status = magma_d_solver(s->device_a, s->device_b, &s->device_x, opts, s->queue);
    double seconds = magma_sync_wtime(s->queue) - start;
    need(status == MAGMA_SLOW_CONVERGENCE || status == MAGMA_DIVERGENCE ? MAGMA_SUCCESS : status);
    return seconds;
}

/* The exact sums would take longer than the solves. */
static void check(linear_system *s, double reported, double first) {
    int rows = 0;
    int columns = 0;
    need(magma_dvcopy(s->device_x, &rows, &columns, s->x, s->queue));
    const double *values = s->a.values;
    double squares = 0;
    for (int32_t row = 0; row < rows; row++) {
        double rest = s->b[row];
        for (int32_t entry = s->a.starts[row]; entry < s->a.starts[row + 1]; entry++) {
            rest -= values[entry] * s->x[s->a.indices[entry]];
        }
        squares += rest * rest;
    }
    if (!(fabs(sqrt(squares) - reported) <= 1e-12 * first)) {
        die("the residual is %.17g, and the solver reports %.17g", sqrt(squares), reported);
    }
}

/* NOLINTBEGIN(bugprone-invalid-enum-default-initialization): MAGMA's structs start as zeros */
static void time_solver(linear_system *s, const solver_recipe *recipe) {
    magma_dopts opts = {.solver_par = {.solver = recipe->method, .rtol = 1e-12, .restart = recipe->restart},
                        .precond_par.solver = recipe->preconditioner};
    need(magma_dsolverinfo_init(&opts.solver_par, &opts.precond_par, s->queue));
    need(magma_d_precondsetup(s->device_a, s->device_b, &opts.solver_par, &opts.precond_par, s->queue));
    int rounds = gpu_is_simulated() ? 1 : MOST_ROUNDS;
    for (int iterations = 10; iterations <= 100; iterations *= 10) {
        double times[MOST_ROUNDS];
        opts.solver_par.maxiter = iterations;
        for (int round = 0; round < rounds; round++) {
            times[round] = time_solve(s, &opts);
        }
        check(s, opts.solver_par.final_res, opts.solver_par.init_res);
        printf("%s,%d,%d,%.3f,%.2e\n", recipe->name, s->a.rows, opts.solver_par.numiter, median_of(times, rounds) * 1e3,
               opts.solver_par.final_res / opts.solver_par.init_res);
    }
    need(magma_dsolverinfo_free(&opts.solver_par, &opts.precond_par, s->queue));
}

static void time_system(magma_queue_t queue, int32_t side) {
    linear_system s = {queue, .a = csr_of_grid(F64, (grid){.extents = {side, side, side}})};
    s.b = host_allocate((size_t)s.a.rows, sizeof *s.b);
    s.x = host_allocate((size_t)s.a.rows, sizeof *s.x);
    fill_with_integers(F64, s.b, s.a.rows, 1);
    need(magma_dcsrset(s.a.rows, s.a.rows, s.a.starts, s.a.indices, s.a.values, &s.device_a, queue));
    need(magma_dmtransfer(s.device_a, &s.device_a, Magma_CPU, Magma_DEV, queue));
    need(magma_dvset(s.a.rows, 1, s.b, &s.device_b, queue));
    need(magma_dmtransfer(s.device_b, &s.device_b, Magma_CPU, Magma_DEV, queue));
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        time_solver(&s, &recipes[i]);
    }
    need(magma_dmfree(&s.device_a, queue));
    need(magma_dmfree(&s.device_b, queue));
    need(magma_dmfree(&s.device_x, queue));
    csr_free(&s.a);
    free(s.b);
    free(s.x);
}
/* NOLINTEND(bugprone-invalid-enum-default-initialization) */

int main(int argc, char **argv) {
    croc_tool_begin();
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        croc_tool_print_version("crocblas-krylov-bench");
        return EXIT_SUCCESS;
    }
    if (argc > 1) {
        die("%s is no option; see --help", argv[1]);
    }
    magma_queue_t queue = NULL;
    if (gpu_open() && magma_init() == MAGMA_SUCCESS) {
        magma_queue_create(0, &queue);
    }
    if (!queue) {
        die("there is no GPU; gfxsim simulates one");
    }
    if (gpu_is_simulated()) {
        printf("# simulated, on a small matrix: these are no GPU's times\n");
    }
    printf("solver,rows,iterations,ms,relative_residual\n");
    time_system(queue, gpu_is_simulated() ? 3 : 48);
    if (!gpu_is_simulated()) {
        time_system(queue, 160);
    }
    magma_queue_destroy(queue);
    return magma_finalize() == MAGMA_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
