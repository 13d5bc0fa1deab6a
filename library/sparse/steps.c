#include "steps.h"

#include "matrix_vector.h"
#include "portable.h"
#include "vectors.h"

#include <math.h>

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
    static const croc_portable kernel = {"solver_sparse", "croc_combine"};
    croc_combine_args args = {.n = n, z, croc_scalar_at(k, CROC_FAULT), {terms[0], terms[1], terms[2]}};
    launch(k, &kernel, &args.grid, sizeof args, croc_pieces(n, CROC_ELEMENTS_A_GROUP));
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

static void multiply_add(croc_krylov *k, croc_value alpha, uint64_t x, croc_value beta, uint64_t y, uint64_t z) {
    k->progress->products++;
    k->result = k->result ? k->result : croc_spmv(&k->context->queue, alpha, k->a, x, beta, y, z);
}

void croc_step_multiply(croc_krylov *k, uint64_t x, uint64_t y) {
    multiply_add(k, croc_value_one(k->a->type), x, (croc_value){0}, y, y);
}

void croc_step_residual(croc_krylov *k, uint64_t b, uint64_t x, uint64_t r) {
    multiply_add(k, croc_value_minus_one(k->a->type), x, croc_value_one(k->a->type), b, r);
}

uint64_t croc_step_precondition(croc_krylov *k, uint64_t b, uint64_t room) {
    if (k->m->kind == CROC_IDENTITY) {
        return b;
    }
    k->result = k->result ? k->result : croc_precondition(&k->context->queue, k->m, CROC_BOTH_FACTORS, b, room);
    return room;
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
    static const croc_portable kernel = {"solver_sparse", "croc_reduce_hessenberg"};
    launch(k, &kernel, &args.grid, sizeof args, 1);
}

void croc_step_look(croc_krylov *k) {
    union {
        float singles[2 * CROC_SCALE];
        double doubles[2 * CROC_SCALE];
    } copy = {.doubles = {0}};
    const croc_type_info *type = &croc_types[k->a->type];
    if (!k->result) {
        k->result =
            croc_sparse_copy(&k->context->queue, &copy, (void *)k->scalars, (size_t)CROC_SCALE * type->bytes, false);
    }
    for (size_t i = 0; i < CROC_SCALE; i++) {
        size_t place = type->is_complex ? 2 * i : i;
        k->seen[i] = croc_is_single(k->a->type) ? copy.singles[place] : copy.doubles[place];
    }
}

bool croc_step_goes_on(croc_krylov *k) {
    croc_step_look(k);
    if (k->result) {
        return false;
    }
    double residual = k->seen[CROC_RESIDUAL];
    k->progress->estimate = residual * k->scale;
    k->progress->iterations++;
    if (k->plan->observe) {
        k->plan->observe(k->plan->observer, k->progress->iterations, k->progress->estimate);
    }
    /* An exact solution leaves 0 / 0 behind, which is no breakdown. */
    bool has_arrived = residual <= k->goal;
    bool is_broken = k->seen[CROC_FAULT] != 0 || !isfinite(residual);
    k->ending = has_arrived ? CROC_CONVERGED : is_broken ? CROC_BROKE_DOWN : CROC_OUT_OF_ITERATIONS;
    return !has_arrived && !is_broken && k->progress->iterations < k->plan->most_iterations;
}
