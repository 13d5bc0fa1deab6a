/* The solvers that have a routine of their own. A core is the magma_solver_type that it stands for. */
#include "magma_table.h"

#define PLAIN_SOLVER "A b x solver_par queue"
#define PRECONDITIONED "A b x solver_par precond queue"

static const api_family families[] = {
    {"?cg", "s d c z", "CG", PLAIN_SOLVER},
    {"?cg_res", "s d c z", "CG", PLAIN_SOLVER},
    {"?cg_merge", "s d c z", "CGMERGE", PLAIN_SOLVER},
    {"?bicgstab", "s d c z", "BICGSTAB", PLAIN_SOLVER},
    {"?bicgstab_merge", "s d c z", "BICGSTABMERGE", PLAIN_SOLVER},
    {"?idr", "s d c z", "IDR", PLAIN_SOLVER},
    {"?idr_merge", "s d c z", "IDRMERGE", PLAIN_SOLVER},
    {"?pcg", "s d c z", "PCG", PRECONDITIONED},
    {"?pcg_merge", "s d c z", "PCGMERGE", PRECONDITIONED},
    {"?pbicgstab", "s d c z", "PBICGSTAB", PRECONDITIONED},
    {"?pbicgstab_merge", "s d c z", "PBICGSTABMERGE", PRECONDITIONED},
    {"?fgmres", "s d c z", "PGMRES", PRECONDITIONED},
    {"?pidr", "s d c z", "PIDR", PRECONDITIONED},
    {"?pidr_merge", "s d c z", "PIDRMERGE", PRECONDITIONED},
    {NULL},
};

static const api_parameter vocabulary[] = {
    {"A", .type = "magma_@precision@_matrix"},
    {"b", .type = "magma_@precision@_matrix"},
    {"x", .type = "magma_@precision@_matrix *"},
    {"solver_par", .type = "magma_@precision@_solver_par *"},
    {"precond", .type = "magma_@precision@_preconditioner *"},
    {"queue", .type = "magma_queue_t"},
    {NULL},
};

const api_face magma_sparse_face = {"magma_sparse",
                                    "magma_",
                                    (const api_family *const[]){families, NULL},
                                    {vocabulary},
                                    (const api_parameter[API_KIND_COUNT]){{NULL}},
                                    magma_types,
                                    "magma_int_t"};
