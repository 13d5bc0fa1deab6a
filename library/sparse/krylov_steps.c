#include "krylov_steps.h"

#include "level1.h"
#include "level2.h"
#include "teams.h"

#include <math.h>
#include <stdlib.h>

static croc_matrix column_at(const croc_krylov *k, uint64_t address, int64_t n) {
    return croc_matrix_at(address, k->a->type, n, 1);
}

static croc_matrix basis_at(const croc_krylov *k, uint64_t first, int64_t count) {
    croc_matrix basis = croc_matrix_at(first, k->a->type, k->a->rows, count);
    basis.view.at.column_stride = k->pitch;
    return basis;
}

static void launch(croc_krylov *k, const croc_portable *kernel, croc_grid *grid, size_t bytes, int64_t groups) {
    if (!k->result) {
        k->result = croc_portable_launch(&k->context->queue, kernel, k->a->type, grid, bytes, groups, 1);
    }
}

void croc_step_sum(croc_krylov *k, int64_t n, uint64_t z, const croc_term terms[CROC_MOST_TERMS]) {
    static const croc_portable kernel = {"solver_sparse", "croc_combine", croc_sparse_bundles};
    croc_combine_args args = {.n = n, z, croc_scalar_at(k, CROC_FAULT), {terms[0], terms[1], terms[2]}};
    launch(k, &kernel, &args.grid, sizeof args, croc_ceil(n, CROC_ELEMENTS_PER_GROUP));
}

void croc_step_add(croc_krylov *k, uint64_t z, croc_term term) {
    croc_step_sum(k, k->a->rows, z, (const croc_term[CROC_MOST_TERMS]){{.vector = z}, term});
}

void croc_step_assign(croc_krylov *k, uint64_t z, croc_term term) {
    croc_step_sum(k, k->a->rows, z, (const croc_term[CROC_MOST_TERMS]){term});
}

void croc_step_fill(croc_krylov *k, croc_sparse_fill_args args) {
    k->result = k->result ? k->result : croc_sparse_fill(&k->context->queue, k->a->type, args);
}

void croc_step_clear(croc_krylov *k, int64_t n, uint64_t z) {
    croc_step_fill(k, (croc_sparse_fill_args){.n = n, .step = 1, .z = z});
}

void croc_step_move(croc_krylov *k, croc_term term) {
    uint64_t from = k->d;
    if (from == k->best) {
        k->d = k->spare;
        k->spare = from;
    }
    croc_step_sum(k, k->a->rows, k->d, (const croc_term[CROC_MOST_TERMS]){{.vector = from}, term});
}

/* Three factors span the distance from the least number to the greatest. */
void croc_step_rescale(croc_krylov *k, int64_t n, uint64_t x, long double factor, uint64_t y, uint64_t z) {
    static const croc_portable kernel = {"solver_sparse", "croc_rescale", croc_sparse_bundles};
    int exponent = 0;
    double fraction = 2 * (double)frexpl(factor, &exponent);
    int64_t limit = 3 * (croc_exponent_limit(k->a->type) - (int64_t)4);
    exponent = (int)croc_max(croc_min(exponent - 1, limit), -limit);
    int third = exponent / 3;
    croc_rescale_args args = {
        .n = n, x, y, z, {ldexp(fraction, third), ldexp(1, third), ldexp(1, exponent - 2 * third)}};
    launch(k, &kernel, &args.grid, sizeof args, croc_ceil(n, CROC_ELEMENTS_PER_GROUP));
}

/* Half of the scaling comes before the product and half after, so that its terms stay far from the range's ends. */
void croc_step_multiply(croc_krylov *k, uint64_t x, uint64_t y) {
    int32_t half = k->scaling / 2;
    if (k->scaling) {
        croc_step_rescale(k, k->a->rows, x, ldexpl(1, half - k->scaling), 0, k->scaled);
    }
    const croc_value alpha = croc_sparse_value(k->a->type, ldexp(1, -half), 0);
    k->progress->products++;
    if (!k->result) {
        k->result = croc_plain_spmv(&k->context->queue, alpha, k->a, k->scaling ? k->scaled : x, (croc_value){0}, y);
    }
}

uint64_t croc_step_precondition(croc_krylov *k, uint64_t b, uint64_t room) {
    if (k->m->kind == CROC_UNPRECONDITIONED) {
        return b;
    }
    int32_t half = k->scaling / 2;
    if (k->scaling) {
        croc_step_rescale(k, k->a->rows, b, ldexpl(1, half), 0, room);
    }
    if (!k->result) {
        k->result = croc_precondition(&k->context->queue, k->m, CROC_BOTH_FACTORS, k->scaling ? room : b, room);
    }
    if (k->scaling) {
        croc_step_rescale(k, k->a->rows, room, ldexpl(1, k->scaling - half), 0, room);
    }
    return room;
}

typedef struct {
    croc_exact_report report;
    double norm;
} findings;

static findings find_residual(croc_krylov *k, uint64_t b, uint64_t x, bool surveys) {
    const croc_type_info *type = &croc_types[k->a->type];
    const croc_exact_args args = {.b = b, x, k->r, k->findings, k->shift, .surveys = surveys, .checks_x = x && k->plan};
    const croc_matrix parts =
        croc_matrix_at(k->r, croc_real_type(k->a->type), (int64_t)k->a->rows * (1 + type->is_complex), 1);
    const croc_results norm = {(void *)(k->findings + offsetof(findings, norm)), CROC_F64, .bytes = sizeof(double)};
    findings found = {.norm = 0};
    croc_queue *queue = &k->context->queue;
    croc_step_clear(k, croc_ceil_u32(sizeof found, type->bytes), k->findings);
    k->result = k->result ? k->result : croc_exact_residual(queue, k->a, args);
    k->result = k->result ? k->result : croc_reduce(k->context, CROC_NRM2, CROC_F64, 1, &parts, &parts, &norm);
    k->result = k->result ? k->result : croc_sparse_copy(queue, &found, (void *)k->findings, sizeof found, false);
    return found;
}

long double croc_step_residual(croc_krylov *k, uint64_t b, uint64_t x, bool surveys) {
    k->progress->products += x != 0;
    findings found = find_residual(k, b, x, surveys);
    k->survey = surveys ? found.report : k->survey;
    uint32_t biased_exponent = found.report.biased_exponent;
    if (biased_exponent >= CROC_EXPONENT_OF_INFINITY) {
        return biased_exponent == CROC_EXPONENT_OF_NAN ? NAN : INFINITY;
    }
    /* Near either end of the range, elements that matter may have been lost. */
    int32_t exponent = (int32_t)biased_exponent - CROC_EXPONENT_OF_ONE;
    if (biased_exponent && abs(exponent - k->shift) > 2 * croc_ordinary_exponent(k->a->type)) {
        k->shift = exponent;
        found = find_residual(k, b, x, false);
    }
    return k->result ? NAN : ldexpl(found.norm, k->shift);
}

static void reduce(croc_krylov *k, croc_reduction reduction, uint64_t x, uint64_t y, uint64_t result, croc_type type) {
    const croc_matrix left = croc_matrix_conjugated(column_at(k, x, k->a->rows));
    const croc_matrix right = column_at(k, y, k->a->rows);
    const croc_results results = {(void *)result, type, .bytes = croc_types[type].bytes};
    k->result = k->result ? k->result : croc_reduce(k->context, reduction, k->a->type, 1, &left, &right, &results);
}

void croc_step_dot(croc_krylov *k, uint64_t x, uint64_t y, uint64_t result) {
    reduce(k, CROC_DOT, x, y, result, k->a->type);
}

void croc_step_norm(croc_krylov *k, uint64_t x, uint64_t result) {
    reduce(k, CROC_NRM2, x, x, result, croc_real_type(k->a->type));
}

static void gemv(croc_krylov *k, croc_value alpha, croc_matrix a, uint64_t x, croc_value beta, uint64_t y) {
    const croc_matrix from = column_at(k, x, a.columns);
    const croc_matrix to = column_at(k, y, a.rows);
    k->result = k->result ? k->result : croc_gemv(k->context, 1, alpha, &a, &from, beta, &to);
}

void croc_step_project(croc_krylov *k, uint64_t first, int64_t count, uint64_t w, uint64_t h) {
    const croc_matrix adjoint = croc_matrix_conjugated(croc_matrix_transposed(basis_at(k, first, count)));
    gemv(k, croc_value_one(k->a->type), adjoint, w, (croc_value){0}, h);
}

void croc_step_expand(croc_krylov *k, uint64_t first, int64_t count, uint64_t h, bool is_subtracted, uint64_t w) {
    const croc_value one = croc_value_one(k->a->type);
    gemv(k, is_subtracted ? croc_value_minus_one(k->a->type) : one, basis_at(k, first, count), h, one, w);
}

void croc_step_solve(croc_krylov *k, uint64_t corner, int64_t n, croc_triangle triangle, uint64_t x) {
    croc_matrix square = croc_matrix_at(corner, k->a->type, n, n);
    square.view.at.column_stride = k->width * square.view.at.row_stride;
    const croc_matrix t = croc_matrix_triangle(square, triangle);
    const croc_matrix unknowns = column_at(k, x, n);
    k->result = k->result ? k->result : croc_trsv(k->context, 1, &t, &unknowns);
}

void croc_step_rotate(croc_krylov *k, croc_hessenberg_args args) {
    static const croc_portable kernel = {"solver_sparse", "croc_gmres_givens", croc_sparse_bundles};
    launch(k, &kernel, &args.grid, sizeof args, 1);
}

static void look(croc_krylov *k) {
    union {
        float singles[2 * CROC_FIRST_SCALAR];
        double doubles[2 * CROC_FIRST_SCALAR];
    } copy = {.doubles = {0}};
    const croc_type_info *type = &croc_types[k->a->type];
    if (!k->result) {
        k->result = croc_sparse_copy(&k->context->queue, &copy, (void *)k->scalars,
                                     (size_t)CROC_FIRST_SCALAR * type->bytes, false);
    }
    for (size_t i = 0; i < CROC_FIRST_SCALAR; i++) {
        size_t place = type->is_complex ? 2 * i : i;
        k->seen[i] = croc_is_single(k->a->type) ? copy.singles[place] : copy.doubles[place];
    }
}

bool croc_step_goes_on(croc_krylov *k) {
    look(k);
    if (k->result) {
        return false;
    }
    double residual = k->seen[CROC_RESIDUAL];
    k->progress->estimate = residual * k->scale;
    k->progress->iterations++;
    if (k->plan->observe) {
        k->plan->observe(k->plan->observer, k->progress->iterations, (double)k->progress->estimate);
    }
    if (residual < k->best_estimate) {
        k->best_estimate = residual;
        k->best = k->d;
    }
    /* An exact solution leaves 0 / 0 behind, which is no breakdown. */
    bool has_arrived = residual <= k->goal;
    bool is_broken = k->seen[CROC_FAULT] != 0 || !isfinite(residual);
    k->ending = has_arrived ? CROC_CONVERGED : is_broken ? CROC_BROKE_DOWN : CROC_OUT_OF_ITERATIONS;
    return !has_arrived && !is_broken && k->progress->iterations < k->plan->most_iterations;
}
